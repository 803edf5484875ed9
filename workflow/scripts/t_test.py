"""Compute the t-test's exact error rates under Markov dependence."""

from testimator.papers.spanos import t_test
from testimator.pipeline.step import Step, run

INPUTS = {
    "simulated": "The simulated rates, from pool.py",
}
OUTPUTS = {
    "error_rates": "The t-test's exact and simulated error rates",
    "numerical_example": "The note's numerical example",
    "curves": "The t-test's size and power, on a fine grid",
}


def main(step: Step) -> None:
    step.make("error_rates", t_test.error_rates, step.table("simulated"))
    step.make("numerical_example", t_test.numerical_example)
    step.make("curves", t_test.curves)


if __name__ == "__main__":
    run(main, INPUTS, OUTPUTS)
