"""Draw the figures for Spanos's note."""

from testimator.papers.spanos import figures
from testimator.pipeline.step import Step, run

INPUTS = {
    "series": "From series.py",
    "curves": "From t_test.py",
    "probing_table": "From pool.py",
    "mixing_table": "From pool.py",
    "combined_table": "From pool.py",
    "distributions": "From pool.py",
}
OUTPUTS = {
    "t_plots": "The two series",
    "t_test": "The t-test under dependence",
    "probing": "What two ways of testing detect",
    "mixing": "The combined estimator when one model is adequate",
    "combined": "The combined estimator when neither model is adequate",
}


def main(step: Step) -> None:
    step.make("t_plots", figures.t_plots, step.table("series"))
    step.make("t_test", figures.t_test, step.table("curves"))
    step.make("probing", figures.probing, step.table("probing_table"))
    step.make("mixing", figures.mixing, step.table("mixing_table"))
    step.make(
        "combined", figures.combined, step.table("combined_table"), step.table("distributions")
    )


if __name__ == "__main__":
    run(main, INPUTS, OUTPUTS)
