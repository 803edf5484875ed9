"""Summarise and draw the operating characteristics."""

from testimator.pipeline.step import Step, run
from testimator.plots import behaviour
from testimator.simulation import summary

INPUTS = {
    "rules": "From pool.py",
    "searches_table": "From pool.py",
    "logistic_table": "From pool.py",
    "dependence_table": "From pool.py",
    "adequacy_table": "From pool.py",
}
OUTPUTS = {
    "rules_summary": "The study of two models, by rule and loss",
    "rules_hald": "The rules on Hald's design",
    "rules_larger": "The rules on a larger design",
    "rules_by_loss": "The rules under each loss",
    "searches": "Searches among submodels",
    "logistic": "The rules on a logistic design",
    "dependence": "The rule under dependent errors",
    "adequacy": "What the check catches",
}


def main(step: Step) -> None:
    rules = step.table("rules")
    step.make("rules_summary", summary.by_rule, rules)
    step.make("rules_hald", behaviour.rules_hald, rules)
    step.make("rules_larger", behaviour.rules_larger, rules)
    step.make("rules_by_loss", behaviour.rules_by_loss, rules)
    step.make("searches", behaviour.searches, step.table("searches_table"))
    step.make("logistic", behaviour.logistic, step.table("logistic_table"))
    step.make("dependence", behaviour.dependence, step.table("dependence_table"))
    step.make("adequacy", behaviour.adequacy, step.table("adequacy_table"))


if __name__ == "__main__":
    run(main, INPUTS, OUTPUTS)
