"""Draw Figures 1-5, and the pictures of the other examples."""

from testimator.papers.goutis_robert import figures, hald_figures
from testimator.pipeline.step import Step, run

INPUTS = {
    "curves": "From example2.py",
    "wide_curves": "From example2.py",
    "readings_table": "From example2.py",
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
    "readings": "Which statements hold under which reading",
    "wide_range": "The rules over a wide range of n0",
    "thresholds": "The thresholds of Example 1",
    "control_points": "The control rule at each point",
    "chains": "Chains of tests",
    "entropy": "The entropy rule on two tables",
    "asymptotics": "The rule in large samples",
}


def main(step: Step) -> None:
    curves, least_squares = step.table("curves"), step.table("least_squares")
    wide, points = step.table("wide_curves"), step.table("control_points_table")
    for index in range(1, 5):
        step.make(f"figure{index}", hald_figures.coefficient, curves, least_squares, index)
    step.make("figure5", hald_figures.losses, curves, least_squares, **step.settings["figure5"])
    step.make("readings", hald_figures.readings, step.table("readings_table"))
    step.make("wide_range", hald_figures.wide_range, wide, curves)
    step.make("control_points", hald_figures.control_points, points, wide)
    step.make("chains", hald_figures.chains, step.table("chains_table"))
    step.make("thresholds", figures.thresholds, step.table("thresholds_table"))
    step.make("entropy", figures.entropy, step.table("tables"))
    step.make("asymptotics", figures.asymptotics, step.table("asymptotics_table"))


if __name__ == "__main__":
    run(main, INPUTS, OUTPUTS)
