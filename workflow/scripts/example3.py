"""Apply the entropy rule to the published tables, and check (26) and (29)."""

from testimator import examples
from testimator.papers.goutis_robert import example3
from testimator.pipeline.step import Step, run


def main(step: Step) -> None:
    settings = step.settings["example3"]
    named = {
        name: examples.restore(step.input(f"{name}/example.json")) for name in settings["examples"]
    }
    step.save("tables.csv", example3.tables(named))
    step.save("expected_log.csv", example3.expected_log(settings["beta_weights"]))
    step.save("identity.csv", example3.identity(**settings["identity"]))
    step.save("bayes_estimates.csv", example3.bayes_estimates(settings["identity"]["counts"]))


if __name__ == "__main__":
    run(main)
