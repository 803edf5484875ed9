"""The general rule (12)-(15), with expectations taken over posterior draws."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from testimator.arrays import Array
from testimator.losses import DrawLoss
from testimator.rule import Comparison


@dataclass(frozen=True)
class Draws:
    """A row for each draw, chain after chain, and a column for each parameter."""

    values: Array
    weights: Array
    """They sum to one."""
    chain_lengths: Sequence[int]

    @cached_property
    def mean(self) -> Array:
        return self.weights @ self.values

    @cached_property
    def deviations(self) -> Array:
        return self.values - self.mean

    @cached_property
    def variance(self) -> Array:
        return np.einsum("i,ij,ij->j", self.weights, self.deviations, self.deviations)

    @property
    def sd(self) -> Array:
        return np.sqrt(self.variance / (1 - self.weights @ self.weights))

    def error_variance(self, terms: Array) -> float:
        """The Monte Carlo variance of the weighted mean of `terms`, one for each draw."""
        contributions = len(terms) * self.weights * (terms - self.weights @ terms)
        return variance_of_mean(np.split(contributions, np.cumsum(self.chain_lengths)[:-1]))


class Outcome(NamedTuple):
    comparison: Comparison
    reduced_estimate: Array
    full_estimate: Array
    margin_se: float
    """The margin's Monte Carlo standard error, by the delta method."""


def compare(reduced: Draws, full: Draws, loss: DrawLoss) -> Outcome:
    """Rule (14). The selection loss is that of the full estimate, were the reduced one true."""

    def selection(truth: Array, estimate: Array) -> float:
        return float(loss.value(truth[None], estimate)[0])

    def expectation(draws: Draws, estimate: Array, slope: Array) -> tuple[float, float]:
        """The mean loss; and the variance of that plus `slope` times the estimate."""
        losses = loss.value(draws.values, estimate)
        pull = loss.influence(draws.values, draws.weights, estimate) @ slope
        return float(draws.weights @ losses), draws.error_variance(losses + pull)

    small, large = (loss.minimiser(each.values, each.weights) for each in (reduced, full))
    if loss.slope:
        in_small, in_large = loss.slope(small - large), -loss.slope(small - large)
    else:
        in_small = _gradient(lambda at: selection(at, large), small, reduced.sd)
        in_large = _gradient(lambda at: selection(small, at), large, full.sd)
    loss_reduced, reduced_noise = expectation(reduced, small, in_small)
    loss_full, full_noise = expectation(full, large, -in_large)
    comparison = Comparison(loss_reduced, selection(small, large), loss_full)
    return Outcome(comparison, small, large, (reduced_noise + full_noise) ** 0.5)


def _gradient(function: Callable[[Array], float], at: Array, scale: Array) -> Array:
    gradient = np.zeros_like(scale)
    for index in np.flatnonzero(scale):
        step = np.zeros_like(gradient)
        step[index] = 1e-4 * scale[index]
        gradient[index] = (function(at + step) - function(at - step)) / (2 * step[index])
    return gradient


def variance_of_mean(chains: Sequence[Array]) -> float:
    """Geyer's (1992) initial monotone sequence estimate.

    Autocovariances are taken about the mean of all chains, so chains that disagree widen it.
    """
    pooled = np.concatenate(chains)
    length = 2 * max(map(len, chains))
    power = sum(np.abs(np.fft.rfft(chain - pooled.mean(), 2 * length)) ** 2 for chain in chains)
    autocovariance = np.fft.irfft(power)[:length] / len(pooled)
    pairs = np.minimum.accumulate(autocovariance.reshape(-1, 2).sum(axis=1))
    long_run = 2 * pairs[pairs > 0].sum() - autocovariance[0]
    return float(max(long_run, autocovariance[0] / np.log10(len(pooled))) / len(pooled))
