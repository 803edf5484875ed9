"""Follow the regression rules across n0, and run the chains (34)-(36)."""

from testimator.papers.goutis_robert.example2 import Replication
from testimator.pipeline.step import Step, run

INPUTS = {
    "example": "An example.yaml of kind regression",
}
OUTPUTS = {
    "switches": "Where the rules switch",
    "curves": "Each rule's estimates and loss across n0",
    "peaks": "Where the reported losses peak",
    "least_squares": "Least squares and the F test",
    "control_points": "The control rule at each row of the data",
    "chains": "Chains of tests (34)-(36)",
    "collinearity": "Collinearity of the predictors",
}


def main(step: Step) -> None:
    settings, example = step.settings["example2"], step.example(step.file("example"))
    replication = Replication(example, settings["log10_bayes_factor"], settings["switch_range"])
    switches = step.make("switches", replication.switches)
    step.make("curves", replication.curves, switches)
    step.make("peaks", replication.peaks)
    step.make("least_squares", replication.least_squares)
    step.make("control_points", replication.control_points)
    step.make("chains", replication.chains, settings["chain_n0"])
    step.make("collinearity", replication.collinearity)


if __name__ == "__main__":
    run(main, INPUTS, OUTPUTS)
