"""The posterior expectation of the entropy loss at the Bayes estimate.

For k coefficients and the log likelihood l it is exactly k - E[l(estimate) - l(beta) | y], which
is k/2 - c for a small c. A series gives c; where its next term could matter, c is integrated.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from testimator.arrays import Array, squared_norm
from testimator.glm.integration import integrate
from testimator.glm.newton import MANY_ROWS, Fit

MOST_PAIRED_ROWS = 1000
NEGLIGIBLE = 1e-3

WELL_KNOWN, ENOUGH_ROWS = 0.02, 6000
"""If no linear predictor has a larger variance, no row stands out, and so many rows serve."""

NEXT_TERM = 0.01
"""The series' error is under this times the sum of w Z_ii^3, in benchmarks/families_errors.py."""


class Estimation(NamedTuple):
    loss: float
    error: float
    """About the most by which the loss may be off."""

    @property
    def is_accurate(self) -> bool:
        return self.error <= tolerance(self.loss)


def tolerance(loss: float) -> float:
    return max(0.01, 0.002 * loss)


def estimation_loss(fit: Fit, ceiling: float = np.inf) -> Estimation:
    """A loss that is sure to pass `ceiling` is left rough."""
    half = fit.design.size / 2
    if fit.design.n >= MANY_ROWS and _largest_spread(fit) < WELL_KNOWN:
        rows = np.random.default_rng(0).integers(fit.design.n, size=ENOUGH_ROWS)
        sample = fit.sample.rows(rows).scaled(fit.design.n / ENOUGH_ROWS)
        return Estimation(
            half - series(replace(fit, design=fit.design.rows(rows), sample=sample))[0], NEGLIGIBLE
        )
    correction, error, spread = series(fit)
    if error <= tolerance(half) or half - correction - error > ceiling:
        return Estimation(max(half - correction, 0.0), error)
    # A row whose linear predictor is well known is as good as normal, and the series serves for it.
    uncertain = np.flatnonzero(spread > min(WELL_KNOWN / 2, spread.max() / 100))
    rest = correction - series(fit, uncertain)[0] if len(uncertain) < len(spread) else 0.0
    integrated, standard_error = integrate(fit, uncertain, tolerance(half) / 4)
    if 3 * standard_error > error:
        return Estimation(max(half - correction, 0.0), error)
    return Estimation(max(half - integrated - rest, 0.0), 3 * standard_error)


def _largest_spread(fit: Fit) -> float:
    """A bound on the variance of every row's linear predictor, without a pass over the rows."""
    stretch = np.linalg.norm(fit.design.reach[:, None] * fit.inverse_root, 2)
    return float(fit.design.size * stretch**2)


def series(fit: Fit, among: Array | None = None) -> tuple[float, float, Array]:
    """c to second order, a gauge of its error, and Z_ii, the variance of each linear predictor.

    With Z = X (X'WX)^-1 X', and the rows' third and fourth cumulants a and b,
    c = -1/8 sum b_i Z_ii^2 + 1/8 sum a_i a_j Z_ii Z_ij Z_jj + 1/12 sum a_i a_j Z_ij^3.
    """
    design, sample = fit.design, fit.sample
    if among is not None:
        design, sample = design.rows(among), sample.rows(among)
    spread, third = np.empty((2, design.n))
    kurtosis, skew, gauge = 0.0, np.zeros(design.size), 0.0
    for rows, block in design:
        _, mean, variance = sample.family.moments(fit.effects @ block + sample.offset[rows])
        variance, (a, b) = variance * sample.weights[rows], sample.family.shape(mean)
        whitened = fit.inverse_root.T @ block
        spread[rows] = own = np.einsum("ji,ji->i", whitened, whitened)
        third[rows], leverage = a * variance, variance * own
        kurtosis += (b * leverage) @ own
        skew += whitened @ (a * leverage)
        gauge += leverage @ np.square(own)
    paired, weights = _paired_rows(third, spread)
    whitened = design.rows(paired).whole().T @ fit.inverse_root
    # The diagonal is known for every row, so only the other pairs are estimated.
    diagonal = np.square(third * spread) @ spread - np.square(weights) @ spread[paired] ** 3
    cubes = _sum_of_cubes(whitened, weights) + diagonal
    return float((skew @ skew - kurtosis) / 8 + cubes / 12), float(NEXT_TERM * gauge), spread


def _paired_rows(third: Array, spread: Array) -> tuple[Array, Array]:
    """Rows that stand for all in the sum over pairs, with their weighted third cumulants."""
    if len(third) <= MOST_PAIRED_ROWS:
        return np.arange(len(third)), third
    size = np.abs(third) * spread * np.sqrt(spread)
    if size.sum() ** 2 / 12 < NEGLIGIBLE:
        return np.arange(1), third[:1]
    # A systematic sample in order of size takes a rare level's rows in their due proportion.
    order = np.argsort(size)
    chance = np.minimum(size[order] * (MOST_PAIRED_ROWS / size.sum()), 1)
    taken = np.diff(np.floor(chance.cumsum() + 0.5), prepend=0) > 0
    return order[taken], third[order[taken]] / chance[taken]


def _sum_of_cubes(whitened: Array, third: Array) -> float:
    """The sum of a_i a_j Z_ij^3, as the squared length of the whitened third derivatives."""
    n, size = whitened.shape
    if size**2 > 4 * n:
        products = whitened @ whitened.T
        return float(third @ (np.square(products) * products) @ third)
    first, second = np.triu_indices(size)
    columns = np.ascontiguousarray(whitened.T)
    derivatives = (columns[first] * columns[second]) @ (whitened * third[:, None])
    return float(np.where(first == second, 1, 2) @ squared_norm(derivatives))
