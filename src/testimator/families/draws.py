"""The general rule (12)-(15), with expectations taken over posterior draws."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from testimator.arrays import Array
from testimator.losses import DrawLoss
from testimator.rule import Comparison


class DrawsPosterior:
    """Chains of draws, each with a row per draw and a column per parameter, under one loss."""

    def __init__(self, chains: Sequence[Array], loss: DrawLoss) -> None:
        self.draws, self.loss = np.concatenate(chains), loss
        self.chain_starts = np.cumsum([len(chain) for chain in chains])[:-1]
        self.estimate = loss.minimiser(self.draws)
        self.sd = self.draws.std(axis=0, ddof=1)
        self.losses = loss.value(self.draws, self.estimate)

    def error_variance(self, slope: Array) -> float:
        """The Monte Carlo variance of the mean loss plus `slope` times the estimate."""
        contributions = self.losses + self.loss.influence(self.draws, self.estimate) @ slope
        return variance_of_mean(np.split(contributions, self.chain_starts))


def compare(reduced: DrawsPosterior, full: DrawsPosterior) -> Comparison:
    """Rule (14). The selection loss is that of the full estimate, were the reduced one true."""
    selection = _selection(full.loss, reduced.estimate, full.estimate)
    return Comparison(reduced.losses.mean(), selection, full.losses.mean())


def margin_error(reduced: DrawsPosterior, full: DrawsPosterior) -> float:
    """The Monte Carlo standard error of the margin, by the delta method."""

    def slope(function: partial[float], posterior: DrawsPosterior) -> Array:
        gradient = np.zeros_like(posterior.sd)
        for index in np.flatnonzero(posterior.sd):
            step = np.zeros_like(gradient)
            step[index] = 1e-4 * posterior.sd[index]
            change = function(posterior.estimate + step) - function(posterior.estimate - step)
            gradient[index] = change / (2 * step[index])
        return gradient

    in_reduced = slope(partial(_selection, full.loss, estimate=full.estimate), reduced)
    in_full = slope(partial(_selection, full.loss, reduced.estimate), full)
    return float(np.sqrt(reduced.error_variance(in_reduced) + full.error_variance(-in_full)))


def _selection(loss: DrawLoss, truth: Array, estimate: Array) -> float:
    return float(loss.value(truth[None], estimate)[0])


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
