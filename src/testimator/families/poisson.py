"""Counts, with the log link. A row of weight w is the mean of w counts."""

import numpy as np
from scipy import special

from testimator.arrays import Array, Numbers
from testimator.families.exponential import LARGEST_ETA, Family


class Poisson(Family):
    name, most = "poisson", np.inf

    def link(self, mean: Numbers) -> Numbers:
        return np.log(mean)

    def mean(self, eta: Array) -> Array:
        return np.exp(np.minimum(eta, LARGEST_ETA))

    def moments(self, eta: Array) -> tuple[Array, Array, Array]:
        mean = self.mean(eta)
        return mean, mean, mean

    def shape(self, mean: Array) -> tuple[Numbers, Numbers]:
        return 1.0, 1.0

    def log_ways(self, y: Array, weights: Array) -> Array:
        return -weights * special.gammaln(y + 1)

    def draw(self, mean: Array, weights: Array, times: int, rng: np.random.Generator) -> Array:
        return rng.poisson(mean * weights, (times, len(mean))) / weights

    def cdf(self, count: Array, mean: Array, weights: Array) -> Array:
        return special.gammaincc(count + 1, mean * weights)

    def divergence(self, eta: Array, other: Array) -> Array:
        """In a form that loses no digits to large counts."""
        change = np.minimum(other - eta, LARGEST_ETA)
        return self.mean(eta) * (np.expm1(change) - change)
