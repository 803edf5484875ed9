"""The Anderson-Darling, Durbin-Watson and runs tests: each gives a statistic and a p-value."""

import numpy as np
from scipy import special

from testimator.adequacy.residuals import Regression
from testimator.arrays import Array, Numbers, squared_norm


def anderson_darling(values: Array) -> tuple[Numbers, Numbers]:
    """Normality with unknown mean and variance."""
    n = values.shape[-1]
    scores = np.sort(values, axis=-1)
    scores -= scores.mean(axis=-1, keepdims=True)
    scores /= np.sqrt(squared_norm(scores) / (n - 1))[..., None]
    # Logarithms of the tails keep an outlier finite; the nearer tail follows from the farther.
    far = special.log_ndtr(-np.abs(scores))
    near = np.log1p(-np.exp(far))
    below = np.arange(1.0, 2 * n, 2)
    weight_of_far = np.where(scores < 0, below, 2 * n - below)
    statistic = -n - 2 * near.sum(axis=-1) - np.vecdot(weight_of_far, far - near) / n
    return statistic, anderson_darling_p(statistic, n)


def anderson_darling_p(statistic: Numbers, n: int) -> Numbers:
    """D'Agostino and Stephens (1986), table 4.9; its last parabola turns at 153."""
    a = np.minimum(statistic * (1 + 0.75 / n + 2.25 / n**2), 153)
    return np.select(
        [a < 0.2, a < 0.34, a < 0.6],
        [
            -np.expm1(-13.436 + 101.14 * a - 223.73 * a**2),
            -np.expm1(-8.318 + 42.796 * a - 59.938 * a**2),
            np.exp(0.9177 - 4.279 * a - 1.38 * a**2),
        ],
        np.exp(1.2937 - 5.709 * a + 0.0186 * a**2),
    )


def durbin_watson(fitted: Regression, follows: Array | None = None) -> tuple[Numbers, Numbers]:
    """Two-sided, from the beta law with the statistic's exact mean and variance on this design.

    `follows` says, for every row but the first, whether it comes right after the one before.
    """
    follows = np.ones(fitted.n - 1, bool) if follows is None else follows
    df, pairs = fitted.residual_df, follows.sum()
    statistic = squared_norm(np.diff(fitted.standardised) * follows) / df
    # The statistic is u'D'Du / u'u, for the matrix D of differences.
    steps = np.diff(fitted.basis())
    steps[..., ~follows] = 0
    gram = steps @ steps.mT
    explained = np.trace(gram, axis1=-2, axis2=-1)
    neighbours = np.vecdot(steps[..., 1:], steps[..., :-1]).sum(axis=-1)
    trace = 2 * pairs - explained
    square_trace = 4 * pairs + 2 * np.count_nonzero(follows[1:] & follows[:-1])
    square_trace += np.square(gram).sum(axis=(-2, -1)) - 4 * (explained - neighbours)
    mean = trace / df / 4
    variance = 2 * (square_trace - trace**2 / df) / (df * (df + 2)) / 16
    size = mean * (1 - mean) / variance - 1
    a, b = mean * size, (1 - mean) * size
    # From the nearer end, so that a tiny p-value keeps its digits.
    is_low = statistic / 4 < mean
    tail = special.betainc(*np.where(is_low, [a, b, statistic / 4], [b, a, 1 - statistic / 4]))
    # Scaled for the pairs that gaps took away, so that 2 still means independence.
    return statistic * (fitted.n - 1) / pairs, 2 * np.minimum(tail, 1 - tail)


def runs(standardised: Array, expected: float = 0.0) -> tuple[Numbers, Numbers]:
    """Wald and Wolfowitz's z for the runs of signs, beyond the `expected` excess of them.

    The p-value has a continuity correction.
    """
    n = standardised.shape[-1]
    positive = standardised > -1e-6  # A residual of zero must not take the sign of its rounding.
    mixed = 2.0 * positive.sum(axis=-1) * (~positive).sum(axis=-1)
    excess = np.count_nonzero(np.diff(positive), axis=-1) - mixed / n - expected
    sd = np.sqrt(np.maximum(mixed * (mixed - n) / (n**2 * (n - 1.0)), 1e-300))
    return excess / sd, np.minimum(2 * special.ndtr((0.5 - np.abs(excess)) / sd), 1)
