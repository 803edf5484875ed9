"""Draw the operating characteristics."""

from testimator.pipeline.step import Step, run
from testimator.plots import behaviour


def main(step: Step) -> None:
    rules = step.table("rules.csv")
    step.save("rules_hald", behaviour.rules(rules, design="example"))
    step.save("rules_larger", behaviour.rules(rules, design="larger"))
    step.save("rules_by_loss", behaviour.rules_by_loss(rules))
    step.save("searches", behaviour.searches(step.table("searches.csv")))
    step.save("dependence", behaviour.dependence(step.table("dependence.csv")))
    step.save("adequacy", behaviour.adequacy(step.table("adequacy.csv")))


if __name__ == "__main__":
    run(main)
