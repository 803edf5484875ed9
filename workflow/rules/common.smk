import os
import shlex
import sys
from contextlib import contextmanager
from pathlib import Path

sys.path.insert(0, "src")

from testimator import InputError, schemas
from testimator.errors import CONFIG
from testimator.pipeline import catalogue
from testimator.pipeline.plan import Plan, any_of


report: "../report/workflow.rst"


# Scripts run through the shell, as they would by hand: that is quick, and safe in any path.
PYTHON = f"PYTHONPATH=src {shlex.quote(sys.executable)}"
RUN = "{PYTHON} {input:q} --outputs {output:q} > {log:q} 2>&1"
RESOURCES = {"mem_mb": 1000, "runtime": 10}  # A shard's size is fixed, so these hold for it too.

SIMULATED_DRAWS = expand("results/simulated/poisson_{model}.csv", model=["full", "reduced"])
EXAMPLES, REFUSED = catalogue.survey(generated=SIMULATED_DRAWS)


@contextmanager
def naming_mistakes():
    try:
        yield
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr, flush=True)
        os._exit(2)  # Snakemake would bury the message in a traceback.


with naming_mistakes():
    schemas.read_yaml(Path(CONFIG))


configfile: CONFIG


with naming_mistakes():
    schema = schemas.read_yaml(Path("workflow/schemas/config.schema.yaml"))
    config.update(schemas.with_numbers(config))
    schemas.validate(config, schemas.closed(schema), CONFIG)
    PAPER_EXAMPLES = [config["example2"]["example"], *config["example3"]["examples"]]
    if absent := set(PAPER_EXAMPLES) - set(EXAMPLES):
        raise InputError(f"{CONFIG}: there is no examples/{min(absent)}/example.yaml")

plan = Plan()


def settings(*keys):
    """The parts of the config that a job depends on."""
    return {key: config[key] for key in keys}


def tables(folder, *names):
    return [f"results/{folder}/{name}.csv" for name in names]


def figures(category, *names):
    """Each as a PNG, with its caption for Snakemake's own report, and as a PDF."""
    files = []
    for name in names:
        image = report(f"results/figures/{name}.png", f"../report/{name}.rst", category)
        files += [image, f"results/figures/{name}.pdf"]
    return files
