"""Apply the entropy rule to the published tables, and check (26)-(29)."""

from testimator.papers.goutis_robert import example3, remarks
from testimator.pipeline.step import Step, run

INPUTS = {
    "examples": "The example.yaml of each table",
}
OUTPUTS = {
    "tables": "The entropy rule across the prior weight",
    "expected_log": "E[p log p]: the sum (26), the closed form and the integral",
    "identity": "Both sides of (29)",
    "bayes_estimates": "Bayes estimates under the entropy loss",
    "printed_sums": "The sums (27) and (28), beside their definitions",
    "parametrisations": "The entropy rule in two parametrisations",
}


def main(step: Step) -> None:
    settings = step.settings["example3"]
    named = {path.parent.name: step.example(path) for path in step.files("examples")}
    step.make("tables", example3.tables, named)
    step.make("expected_log", example3.expected_log, settings["beta_weights"])
    step.make("identity", example3.identity, **settings["identity"])
    counts, events, exposures = map(settings["identity"].get, ("counts", "events", "exposures"))
    step.make("bayes_estimates", example3.bayes_estimates, counts)
    step.make("printed_sums", example3.printed_sums, counts)
    step.make("parametrisations", remarks.parametrisations, events, exposures)


if __name__ == "__main__":
    run(main, INPUTS, OUTPUTS)
