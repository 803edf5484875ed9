"""Samples simulated from a fit, and what stands in for them when a sample is as good as normal."""

from collections.abc import Callable

import numpy as np

from testimator.arrays import Array, squared_norm
from testimator.errors import counted
from testimator.families.exponential import Sample
from testimator.glm.newton import maximise
from testimator.glm.problem import Problem
from testimator.glm.separation import chance_of_a_blank_level
from testimator.least_squares import Model, Response
from testimator.replay import replay

MOST_SEPARATED = 0.01
MOST_CELLS = 200_000
"""Rows times coefficients, past which replays take too long."""

NEARLY_NORMAL = 0.01
"""The share by which an estimation loss may fall short of half the number of coefficients."""

ENDLESS = 10**9
"""Rows enough that a normal model's variance is known."""


class Unreplayable(Exception):
    """The message says why replays give no answer."""


def needs_replays(flat: Problem) -> bool:
    """Whether the normal approximation will not do, and the family's own samples can be had."""
    size = flat.largest.size
    if not flat.has_estimate:
        raise Unreplayable("the data are separated, so there is no fit to simulate from")
    if flat.dispersion or flat.sample.n * size > MOST_CELLS:
        return False
    return flat.estimation(flat.largest) < (1 - NEARLY_NORMAL) * size / 2


def replay_fit(
    flat: Problem, truth: Model, procedure: Callable[[Sample], Array], most: int = 2000
) -> Array:
    """The outcomes on samples from one model's fit. A sample with no estimate gives NaN."""
    sample, cells = flat.sample, flat.sample.n * flat.largest.size
    mean, times = sample.family.mean(flat.fit(truth).eta), int(np.clip(2e6 // cells, 200, most))

    def simulate(count: int, rng: np.random.Generator) -> Sample:
        return sample.with_response(sample.family.draw(mean, sample.weights, count, rng))

    def too_many_fail(outcomes: Array) -> bool:
        return bool(np.isnan(outcomes[:, 0]).sum() > MOST_SEPARATED * times)

    outcomes = replay(simulate, procedure, times, int(np.clip(1e5 // cells, 4, 200)), too_many_fail)
    failed = np.isnan(outcomes[:, 0])
    if too_many_fail(outcomes):
        raise Unreplayable(
            f"{failed.sum()} of {counted(len(outcomes), 'sample')} simulated from the fit are "
            "separated, and have no estimate"
        )
    return outcomes[~failed]


def real_over_reported(flat: Problem, truth: Model) -> float:
    """For the largest model, on samples from the fit of `truth`."""
    eta, start = flat.fit(truth).eta, flat.around(truth).fit(flat.largest)

    def real(simulated: Sample) -> Array:
        fits = maximise(start.design, simulated, start.effects)
        # The quadratic loss of the first Newton step has a known mean, and takes out the scatter.
        score = (
            (simulated.y - simulated.family.mean(eta)) * simulated.weights @ start.design.whole().T
        )
        scatter = (squared_norm(score @ start.inverse_root) - flat.largest.size) / 2
        losses = simulated.entropy_loss(eta, fits.eta) - scatter
        return np.where(fits.converged, losses, np.nan)[:, None]

    return float(replay_fit(flat, truth, real, most=400).mean() / flat.estimation(flat.largest))


def require_no_rare_level(flat: Problem, truth: Model) -> None:
    """The separation that can be foreseen without replays."""
    columns = [flat.columns[column] for column in flat.largest.columns if column]
    chance = 0.0 if flat.dispersion else chance_of_a_blank_level(flat.fit(truth), columns)
    if chance > MOST_SEPARATED:
        raise Unreplayable(
            f"{chance:.0%} of samples from the fit would be separated, and have no estimate"
        )


def as_normal(flat: Problem) -> tuple[Array, Response]:
    """A triangle and a response whose `fit` loss is the entropy loss, to second order."""
    fit, largest, width = flat.fit(flat.largest), flat.largest, len(flat.columns)
    columns = fit.whitened(largest.combinations(range(width)).T)
    compressed = np.linalg.qr(np.column_stack([columns, fit.whitened(fit.coefficients)]), mode="r")
    triangle = np.zeros((width, width + 1))
    triangle[: len(compressed)] = compressed
    n = flat.sample.n if flat.dispersion else ENDLESS
    variance = n / 2
    coordinates = triangle[:, -1] * np.sqrt(variance)
    return triangle[:, :-1], Response(n, coordinates, variance * (n - largest.size))
