"""Simulate counts and sample two posteriors, for the example of kind `draws`."""

from testimator.pipeline.step import Step, run
from testimator.simulation import poisson_draws, tally

OUTPUTS = {
    "full": "Draws under the full model",
    "reduced": "Draws under the reduced model",
}


def main(step: Step) -> None:
    rng = tally.generator(step.settings["seed"], "poisson_draws")
    full, reduced = poisson_draws.sample(rng, **step.settings["poisson_draws"])
    step.save("full", full, by=poisson_draws.sample)
    step.save("reduced", reduced, by=poisson_draws.sample)


if __name__ == "__main__":
    run(main, {}, OUTPUTS)
