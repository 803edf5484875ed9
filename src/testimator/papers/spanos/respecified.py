"""`respecify` under the truths of the combined estimator's study: how often does it cover?

Its interval is that of the general model, and the reduction can only stretch it. Nineteen times in
twenty the first model tried is the general one, and that much is done for many samples at once.
"""

from collections.abc import Iterator

import numpy as np
from scipy import special

from testimator.adequacy.calibration import LEVEL
from testimator.adequacy.examination import examine_many
from testimator.adequacy.linear import LinearModel
from testimator.adequacy.residuals import Regression
from testimator.analyses._respecifying.candidates import Problem
from testimator.analyses._respecifying.effects import coefficients
from testimator.analyses._respecifying.widening import widen
from testimator.arrays import Array
from testimator.reading.files import as_data
from testimator.simulation.processes import markov, recursion
from testimator.simulation.tally import Observation

REPLICATES_PER_DESIGN = 8000
BURN_IN = 50

NEAR_AN_END = 0.4
"""Of an interval's half width. Widening seldom carries the slope across an end that is farther."""


def first_models(x: Array, y: Array) -> tuple[Array, Array]:
    """For each row of y: whether (25) fails the check, and its interval for the slope of x."""
    now, before = y[:, 1:], y[:, :-1]
    first = Regression.of_batch(now, x[1:], x[:-1], before)
    half = special.stdtrit(first.residual_df, 1 - LEVEL / 2) * first.standard_errors[:, 1]
    model = LinearModel.of_series(len(x) - 1, x[1:], x[:-1], lags=[1])
    return examine_many(model, now, [before]), first.coefficients[:, 1:2] + np.outer(half, [-1, 1])


def widened(x: Array, y: Array) -> Array | None:
    """The interval once the model is widened until it passes; None if it never does."""
    general = widen(Problem(as_data({"x": x, "y": y}), "y ~ x"))[-1].candidate
    ends = coefficients(general, general).loc["x", ["lower", "upper"]]
    return np.array(ends) if general.adequacy.adequate else None


def outcomes(x: Array, y: Array, slope: float, per_stratum: int) -> dict[str, Array]:
    """The mean of `coverage` is the share that cover, among the runs that give an estimate.

    Widening is slow, so the samples that fail fall in two strata, by whether the slope lies near
    an end of the first interval. A few of each are widened, and what that changes counts for their
    whole stratum. That adds no bias, and the standard errors allow for it.
    """
    fails, ends = first_models(x, y)
    distance = np.abs(slope - ends.mean(axis=1)) / (np.ptp(ends, axis=1) / 2)
    covers, estimates = 1.0 * (distance <= 1), np.ones(len(y))
    is_near = np.abs(distance - 1) < NEAR_AN_END
    for stratum in np.flatnonzero(fails & is_near), np.flatnonzero(fails & ~is_near):
        for row in (chosen := stratum[:per_stratum]):
            found, weight = widened(x, y[row]), len(stratum) / len(chosen)
            now_covers = found is not None and found[0] <= slope <= found[1]
            covers[row] += weight * (now_covers - covers[row])
            estimates[row] -= weight * (found is None)
    share = covers.sum() / estimates.sum()  # A ratio, linearised so that it has a standard error.
    coverage = share + (covers - share * estimates) / estimates.mean()
    return {"coverage": coverage, "gives_estimate": estimates, "is_widened": fails}


def simulate(
    rng: np.random.Generator,
    replicates: int,
    n: int,
    predictor_rho: float,
    truths: dict[str, list[float]],
    per_stratum: int,
) -> Iterator[Observation]:
    """The truths are the coefficients of (25). Each design is one series x."""
    for truth, (a1, a2, a3) in truths.items():
        for start in range(0, replicates, REPLICATES_PER_DESIGN):
            x = markov(rng.standard_normal(n + BURN_IN + 1), predictor_rho)
            count = min(REPLICATES_PER_DESIGN, replicates - start)
            shocks = rng.standard_normal((count, n + BURN_IN))
            y = recursion(1 + a1 * x[1:] + a2 * x[:-1] + shocks, a3)
            values = outcomes(x[-n - 1 :], y[:, -n - 1 :], a1, per_stratum)
            yield Observation("respecified", {"truth": truth}, values)
