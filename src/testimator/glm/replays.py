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


def needs_replays(flat: Problem, has_prior: bool = False) -> bool:
    """Whether the normal approximation will not do, and the family's own samples can be had."""
    size = flat.largest.size
    if not flat.has_estimate:
        raise Unreplayable("the data are separated, so there is no fit to simulate from")
    if flat.dispersion or flat.sample.n * size > MOST_CELLS:
        return False
    # A prior moves the fit far, where the loss is no longer quadratic.
    return has_prior or flat.estimation(flat.largest) < (1 - NEARLY_NORMAL) * size / 2


def replay_fit(
    flat: Problem, truth: Model, procedure: Callable[[Sample], Array], most: int
) -> Array:
    """Replicates by outcomes, on samples from one model's fit. One with no estimate gives NaN."""
    sample, cells = flat.sample, flat.sample.n * flat.largest.size
    around = flat.around(truth).fit(flat.largest)
    mean, times = around.sample.y, int(np.clip(2e6 // cells, min(200, most), most))
    whitened = (around.design.whole() * sample.weights).T @ around.inverse_root

    def simulate(count: int, rng: np.random.Generator) -> Sample:
        return sample.with_response(sample.family.draw(mean, sample.weights, count, rng))

    def with_score(simulated: Sample) -> Array:
        score = squared_norm((simulated.y - mean) @ whitened)
        return np.column_stack([procedure(simulated), score])

    def too_many_fail(outcomes: Array) -> bool:
        return bool(np.isnan(outcomes[:, 0]).sum() > MOST_SEPARATED * times)

    found = replay(simulate, with_score, times, int(np.clip(1e5 // cells, 4, 200)), too_many_fail)
    failed = np.isnan(found[:, 0])
    if too_many_fail(found):
        raise Unreplayable(
            f"{failed.sum()} of {counted(len(found), 'sample')} simulated from the fit are "
            "separated, and have no estimate"
        )
    # Rao's statistic has a known mean. Regressing on it takes out most of the seed's luck.
    outcomes, score = found[~failed, :-1], found[~failed, -1]
    slopes = (score - score.mean()) @ outcomes / (score.var() * len(score) or 1)
    return outcomes - np.outer(score - flat.largest.size, slopes)


def real_over_reported(flat: Problem, truth: Model) -> float:
    """For the largest model, on samples from the fit of `truth`."""
    start = flat.around(truth).fit(flat.largest)

    def real(simulated: Sample) -> Array:
        fits = maximise(start.design, simulated, start.effects)
        return np.where(fits.converged, simulated.entropy_loss(start.eta, fits.eta), np.nan)

    return float(replay_fit(flat, truth, real, most=200).mean() / flat.estimation(flat.largest))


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
