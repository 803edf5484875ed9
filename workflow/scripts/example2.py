"""Follow the regression rules across n0, and run the chains (34)-(36)."""

from testimator import examples
from testimator.papers.goutis_robert.example2 import Replication
from testimator.pipeline.step import Step, run


def main(step: Step) -> None:
    settings, example = step.settings["example2"], examples.restore(step.input("example.json"))
    replication = Replication(example, settings["log10_bayes_factor"], settings["switch_range"])
    switches = replication.switches()
    step.save("switches.csv", switches)
    step.save("curves.csv", replication.curves(switches))
    step.save("peaks.csv", replication.peaks())
    step.save("least_squares.csv", replication.least_squares())
    step.save("control_points.csv", replication.control_points())
    step.save("chains.csv", replication.chains(settings["chain_n0"]))
    step.save("collinearity.csv", replication.collinearity())


if __name__ == "__main__":
    run(main)
