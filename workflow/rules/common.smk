import json
import os
import re
import sys
from contextlib import contextmanager
from pathlib import Path

sys.path.insert(0, "src")

from testimator import InputError, schemas
from testimator.errors import CONFIG
from testimator.pipeline import catalogue, housekeeping
from testimator.pipeline.provenance import joint_checksum, versions


report: "../report/workflow.rst"


# A job's `python` is this one, unless conda supplies another, and it imports the library in src/.
os.environ.update(PATH=os.pathsep.join([os.path.dirname(sys.executable), os.getenv("PATH", "")]))
shell.prefix('set -euo pipefail; export PYTHONPATH="$PWD/src"; ')

ENVIRONMENT = "../envs/jobs.yaml"
SIMULATED_DRAWS = expand("results/simulated/poisson_{model}.csv", model=["full", "reduced"])

# Names under results/ that no example can take.
RESERVED = {
    *("example1", "example2", "example3", "spanos", "t_test", "simulations", "figures"),
    *("audit-trail", "logs", "provenance", "reference", "shards", "simulated"),
    *("claims.csv", "claims.md", "manifest.json", "report.html", "walkthrough.ipynb"),
}
EXAMPLES, REFUSED = catalogue.survey(SIMULATED_DRAWS, RESERVED)


@contextmanager
def naming_mistakes():
    try:
        yield
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr, flush=True)
        os._exit(2)  # Snakemake would bury the message in a traceback.


with naming_mistakes():
    catalogue.refuse_data_among_results(EXAMPLES.values(), SIMULATED_DRAWS)
    schemas.read_config(Path(CONFIG))


configfile: CONFIG


with naming_mistakes():
    schema = schemas.read_config(Path("workflow/schemas/config.schema.yaml"))
    config.update(schemas.with_numbers(config))
    schemas.validate(config, schemas.closed(schema), CONFIG)
    PAPER_EXAMPLES = [config["example2"]["example"], *config["example3"]["examples"]]
    if absent := set(PAPER_EXAMPLES) - set(EXAMPLES):
        raise InputError(f"{CONFIG}: there is no examples/{min(absent)}/example.yaml")


def settings(*keys):
    """The parts of the config that a job depends on, as JSON. A function keeps its braces whole."""
    return lambda wildcards: json.dumps({key: config[key] for key in keys})


def example_files(*names):
    """The example.yaml of each, and the data that it names."""
    return [file for name in names for file in (EXAMPLES[name].settings, *EXAMPLES[name].files)]


def example_checksum(*names):
    return joint_checksum(set(example_files(*names)) - set(SIMULATED_DRAWS))


def example_memory(wildcards, input):
    return 1000 + 8 * int(input.size_mb)


def figure(name, category):
    """As a PNG, with its caption for Snakemake's own report, and as a PDF."""
    image = report(f"results/figures/{name}.png", f"../report/{name}.rst", category)
    return [image, f"results/figures/{name}.pdf"]
