"""Rule (14) on draws, with each squared error divided by the full model's posterior variance.

The full model then loses 1 for each parameter, and the reduced one (v0 + d²)/v1. With means over N
independent normal draws in place of these moments, that ratio is about 4/N too large. Over
thousands of parameters the excess would decide the choice, so it is removed, to first order.
"""

from dataclasses import dataclass

import numpy as np

from testimator.arrays import Array
from testimator.families.draws import Draws, Outcome
from testimator.rule import Comparison

BATCHES = 4
"""Few and long, so that autocorrelation hardly biases them. Their noise is of second order."""
ROUNDING = 1e-13


def is_constant(values: Array) -> Array:
    """For each column, whether it varies by no more than rounding."""
    low, high = values.min(axis=0), values.max(axis=0)
    return high - low <= np.maximum(ROUNDING * np.abs(high), 1e-100)


@dataclass(frozen=True)
class _Moments:
    """Each parameter's mean and variance without their bias, and their Monte Carlo errors."""

    mean: Array
    variance: Array
    mean_noise: Array
    variance_noise: Array
    joint_noise: Array


def _moments(draws: Draws, unit: Array) -> _Moments:
    """In multiples of `unit`, with the errors from batch means."""
    shares, firsts, seconds = [], [], []
    variance = draws.variance / unit**2
    for weights, deviations in zip(
        np.array_split(draws.weights, BATCHES),
        np.array_split(draws.deviations, BATCHES),
        strict=True,
    ):
        squares = np.einsum("i,ij,ij->j", weights, deviations, deviations) / unit**2
        shares.append([weights.sum() - len(weights) / len(draws.weights)])
        firsts.append(weights @ deviations / unit)
        seconds.append(squares - weights.sum() * variance)

    def covariance(these: list, those: list) -> Array:
        return np.multiply(these, those).sum(axis=0) * BATCHES / (BATCHES - 1)

    # The terms in `shares` allow for dividing by the weights' own sum.
    mean_noise = covariance(firsts, firsts)
    return _Moments(
        draws.mean / unit + covariance(shares, firsts),
        variance + mean_noise + covariance(shares, seconds),
        mean_noise,
        covariance(seconds, seconds),
        covariance(firsts, seconds),
    )


def compare(reduced: Draws, full: Draws) -> Outcome:
    """No parameter may be constant under the full model."""
    unit = np.sqrt(full.variance)
    small, large = _moments(reduced, unit), _moments(full, unit)
    precision = 1 / (large.variance + large.variance_noise)
    distance = large.mean - small.mean
    squared_distance = (
        distance**2 - small.mean_noise - large.mean_noise + 2 * distance * large.joint_noise
    )
    total = (small.variance + squared_distance) @ precision
    selection = max(squared_distance @ precision, 0.0)  # The total stays unbiased.
    comparison = Comparison(max(total - selection, 0.0), selection, float(len(unit)))

    def noise(draws: Draws, linear: Array, square: Array) -> float:
        deviations = draws.deviations
        squares = np.einsum("ij,ij,j->i", deviations, deviations, square / unit**2)
        return draws.error_variance(deviations @ (linear / unit) + squares)

    variance = noise(reduced, -2 * distance, np.ones_like(unit))
    variance += noise(full, 2 * distance, -(small.variance + distance**2))
    return Outcome(comparison, reduced.mean, full.mean, variance**0.5)
