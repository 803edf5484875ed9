"""Draw Figures 1-5, and the pictures of the other examples."""

from testimator.papers.goutis_robert import figures
from testimator.pipeline.step import Step, run


def main(step: Step) -> None:
    curves, least_squares = step.table("curves.csv"), step.table("least_squares.csv")
    for index in range(1, 5):
        step.save(f"figure{index}", figures.coefficient(curves, least_squares, index))
    step.save("figure5", figures.losses(curves, least_squares, **step.settings["figure5"]))
    step.save("thresholds", figures.thresholds(step.table("thresholds.csv")))
    n0_range = curves["n0"].min(), curves["n0"].max()
    step.save("control_points", figures.control_points(step.table("control_points.csv"), n0_range))
    step.save("chains", figures.chains(step.table("chains.csv")))
    step.save("entropy", figures.entropy(step.table("tables.csv")))
    step.save("asymptotics", figures.asymptotics(step.table("asymptotics.csv")))


if __name__ == "__main__":
    run(main)
