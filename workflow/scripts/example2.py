"""Follow the regression rules across n0, search Example 2's readings, and test its remarks."""

from testimator.papers.goutis_robert import readings, remarks
from testimator.papers.goutis_robert.example2 import Replication
from testimator.pipeline.step import Step, run

INPUTS = {
    "example": "An example.yaml of kind regression",
}
OUTPUTS = {
    "switches": "Where the rules switch",
    "curves": "Each rule's estimates and loss across n0",
    "wide_curves": "The same over the wide range of n0",
    "readings": "Which statements hold under each reading",
    "peaks": "Where the reported losses peak",
    "least_squares": "Least squares and the F test",
    "control_points": "The control rule at each row of the data",
    "chains": "Chains of tests (34)-(36)",
    "collinearity": "Collinearity of the predictors",
    "pairs": "Rule (4) for every two submodels",
    "vague_priors": "Rule (4) and the Bayes factor as the prior flattens",
    "units": "Rule (17) with percentages and with fractions",
}


def main(step: Step) -> None:
    settings, example = step.settings["example2"], step.example(step.file("example"))
    replication = Replication(example, settings["log10_bayes_factor"], settings["switch_range"])
    switches = step.make("switches", replication.switches)
    step.make("curves", replication.curves, readings.grid(settings["range"]), switches)
    step.make("wide_curves", replication.curves, replication.grid, switches)
    step.make("peaks", replication.peaks)
    step.make("least_squares", replication.least_squares)
    step.make("control_points", replication.control_points)
    step.make("chains", replication.chains, settings["chain_n0"])
    step.make("collinearity", replication.collinearity)

    data = replication.ingredients()
    step.make("readings", readings.search, data, settings, step.settings["tolerances"]["most"])
    step.make("pairs", remarks.pairs, data, settings["remark_n0"])
    step.make("vague_priors", remarks.vague_priors, data)
    step.make("units", remarks.units, data, settings["remark_n0"])


if __name__ == "__main__":
    run(main, INPUTS, OUTPUTS)
