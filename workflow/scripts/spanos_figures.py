"""Draw the figures for Spanos's note."""

from testimator.papers.spanos import figures
from testimator.pipeline.step import Step, run

INPUTS = {
    "series": "From series.py",
    "error_rates": "From t_test.py",
    "distributions": "From pool.py",
}
OUTPUTS = {
    "t_plots": "The two series",
    "t_test": "The t-test under dependence",
    "combined": "The combined estimator",
}


def main(step: Step) -> None:
    step.make("t_plots", figures.t_plots, step.table("series"))
    step.make("t_test", figures.t_test, step.table("error_rates"))
    step.make("combined", figures.combined, step.table("distributions"))


if __name__ == "__main__":
    run(main, INPUTS, OUTPUTS)
