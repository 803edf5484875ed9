import dataclasses
import json
import re
import time

from testimator import analyses
from testimator.pipeline import housekeeping

WALKTHROUGH = "workflow/notebooks/walkthrough.ipynb"
WALKTHROUGH_DATA = set(re.findall(r"examples/\w+/\w+\.csv", Path(WALKTHROUGH).read_text()))
STARTED = time.time()


rule claims:
    input:
        plan.step("claims", config),
        EXAMPLES[config["example2"]["example"]].loaded,
        rules.derivation.output,
        rules.example1.output,
        rules.example2.output,
        rules.example3.output,
        rules.series.output,
        rules.t_test.output,
        rules.pool.output,
    output:
        report("results/claims.csv", caption="../report/claims.rst", category="Claims"),
        "results/claims.md",
    log:
        "results/logs/claims.log",
    resources:
        **RESOURCES,
    shell:
        RUN


if all(Path(file).is_file() for file in WALKTHROUGH_DATA):

    rule notebook:
        input:
            plan.step(
                "notebook",
                modules=[f"testimator.analyses.{kind}" for kind in analyses.KINDS],
                sources=[WALKTHROUGH, *sorted(WALKTHROUGH_DATA)],
            ),
        output:
            "results/walkthrough.ipynb",
        log:
            "results/logs/notebook.log",
        priority: 9
        resources:
            **RESOURCES,
        shell:
            RUN


COMPUTED = [dataclasses.asdict(job) for job in plan.resolve(rules)]


rule report:
    input:
        plan.step(
            "report",
            {"jobs": COMPUTED, "examples": list(EXAMPLES)},
            sources=[*sorted(Path("workflow/report").glob("*.*")), "pyproject.toml"],
        ),
        [file for job in COMPUTED for file in job["outputs"]],
    output:
        "results/manifest.json",
        "results/report.html",
    log:
        "results/logs/report.log",
    resources:
        **RESOURCES,
    shell:
        # Its recipe lists the inputs, which would overflow a command line.
        "{PYTHON} {input[0]} {input[1]} --outputs {output} > {log} 2>&1"


onstart:
    housekeeping.clear_leftovers(plan.jobs)
    housekeeping.compile_library()


onerror:
    failed = housekeeping.failures(plan.jobs, since=STARTED)
    housekeeping.remove_dependents(plan.jobs, [job for job, _ in failed])
    messages = {job.subject: message for job, message in failed}
    if failed and set(messages) <= {*EXAMPLES, "examples/", "notebook"} - set(PAPER_EXAMPLES):
        # The replication stands, so the reader gets a report that names what is missing.
        script, recipe, *_ = rules.report.input
        outputs, failures = rules.report.output, json.dumps(messages)
        shell("TESTIMATOR_FAILURES={failures:q} {PYTHON} {script} {recipe} --outputs {outputs}")
    for message in dict.fromkeys(messages.values()):
        subjects = [subject for subject in messages if messages[subject] == message]
        print(f"\nError in {', '.join(subjects)}: {message}", file=sys.stderr)
