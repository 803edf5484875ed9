"""Simulate counts and sample two posteriors, for the example of kind `draws`."""

from testimator.pipeline.step import Step, run
from testimator.simulation import poisson_draws, tally


def main(step: Step) -> None:
    rng = tally.generator(step.settings["seed"], "poisson_draws")
    full, reduced = poisson_draws.sample(rng, **step.settings["poisson_draws"])
    step.save("poisson_full.csv", full)
    step.save("poisson_reduced.csv", reduced)


if __name__ == "__main__":
    run(main)
