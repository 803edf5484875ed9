"""Draw Figures 1-5, and the pictures of the other examples."""

from testimator.papers.goutis_robert import figures
from testimator.pipeline.step import Step, run

INPUTS = {
    "curves": "From example2.py",
    "least_squares": "From example2.py",
    "thresholds_table": "From example1.py",
    "control_points_table": "From example2.py",
    "chains_table": "From example2.py",
    "tables": "From example3.py",
    "asymptotics_table": "From pool.py",
}
OUTPUTS = {
    "figure1": "Estimates of coefficient 1 against n0",
    "figure2": "Estimates of coefficient 2 against n0",
    "figure3": "Estimates of coefficient 3 against n0",
    "figure4": "Estimates of coefficient 4 against n0",
    "figure5": "Reported losses against n0",
    "thresholds": "The thresholds of Example 1",
    "control_points": "The control rule at each point",
    "chains": "Chains of tests",
    "entropy": "The entropy rule on two tables",
    "asymptotics": "The rule in large samples",
}


def main(step: Step) -> None:
    curves, least_squares = step.table("curves"), step.table("least_squares")
    for index in range(1, 5):
        step.make(f"figure{index}", figures.coefficient, curves, least_squares, index)
    step.make("figure5", figures.losses, curves, least_squares, **step.settings["figure5"])
    step.make("thresholds", figures.thresholds, step.table("thresholds_table"))
    n0_range = curves["n0"].min(), curves["n0"].max()
    step.make(
        "control_points", figures.control_points, step.table("control_points_table"), n0_range
    )
    step.make("chains", figures.chains, step.table("chains_table"))
    step.make("entropy", figures.entropy, step.table("tables"))
    step.make("asymptotics", figures.asymptotics, step.table("asymptotics_table"))


if __name__ == "__main__":
    run(main, INPUTS, OUTPUTS)
