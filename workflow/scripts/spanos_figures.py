"""Draw the figures for Spanos's note."""

from testimator.papers.spanos import figures
from testimator.pipeline.step import Step, run


def main(step: Step) -> None:
    step.save("t_plots", figures.t_plots(step.table("series.csv")))
    step.save("t_test", figures.t_test(step.table("error_rates.csv")))
    step.save("combined", figures.combined(step.table("distributions.csv")))


if __name__ == "__main__":
    run(main)
