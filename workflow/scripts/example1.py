"""Tabulate the thresholds of (8), and confirm them against the general rule and (5)."""

from testimator.papers.goutis_robert import example1, remarks
from testimator.pipeline.step import Step, run
from testimator.simulation.tally import generator

OUTPUTS = {
    "thresholds": "The printed and the consistent threshold",
    "confirmation": "Agreement of each threshold with the general rule",
    "worked_case": "The reduced model's loss in one worked case",
    "conditioning": "The common mean, under two ways to condition the prior",
}


def main(step: Step) -> None:
    settings, rng = step.settings["example1"], generator(step.settings["seed"], "example1")
    grid = settings["groups"], settings["prior_variances"]
    step.make("thresholds", example1.thresholds, *grid)
    step.make("confirmation", example1.confirmation, rng, *grid, settings["cases"])
    step.make("worked_case", example1.worked_case, rng, **settings["worked_case"])
    case = (settings["worked_case"][key] for key in ("y", "prior_mean", "prior_variance"))
    step.make("conditioning", remarks.conditioning, *case)


if __name__ == "__main__":
    run(main, {}, OUTPUTS)
