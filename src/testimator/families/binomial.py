"""Proportions of successes, with the logit link. A row's weight is its number of trials."""

import numpy as np
from scipy import special

from testimator.arrays import Array, Numbers
from testimator.families.exponential import LARGEST_ETA, Family


class Binomial(Family):
    name, most = "binomial", 1.0

    def link(self, mean: Numbers) -> Numbers:
        return special.logit(mean)

    def mean(self, eta: Array) -> Array:
        return 1 / (1 + np.exp(np.minimum(-eta, LARGEST_ETA)))

    def moments(self, eta: Array) -> tuple[Array, Array, Array]:
        bounded = np.minimum(eta, LARGEST_ETA)
        odds = np.exp(bounded)
        failure = 1 / (1 + odds)
        mean = odds * failure
        return np.log1p(odds) + (eta - bounded), mean, mean * failure

    def shape(self, mean: Array) -> tuple[Numbers, Numbers]:
        return 1 - 2 * mean, 1 - 6 * mean * (1 - mean)

    def log_ways(self, y: Array, weights: Array) -> Array:
        return -np.log1p(weights) - special.betaln(y * weights + 1, (1 - y) * weights + 1)

    def draw(self, mean: Array, weights: Array, times: int, rng: np.random.Generator) -> Array:
        if (weights == 1).all():
            return (rng.random((times, len(mean))) < mean).astype(float)
        trials = np.maximum(np.rint(weights), 1)
        return rng.binomial(trials.astype(np.int64), mean, (times, len(mean))) / trials

    def cdf(self, count: Array, mean: Array, weights: Array) -> Array:
        return np.where(count < weights, special.betainc(weights - count, count + 1, 1 - mean), 1)
