"""Compute the t-test's exact error rates under Markov dependence."""

from testimator.papers.spanos import t_test
from testimator.pipeline.step import Step, run


def main(step: Step) -> None:
    step.save("error_rates.csv", t_test.error_rates(step.table("t_test.csv")))
    step.save("numerical_example.csv", t_test.numerical_example())


if __name__ == "__main__":
    run(main)
