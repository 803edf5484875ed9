"""The normal approximation to a posterior on the scale of the link, and what it predicts."""

import numpy as np
from scipy import special

from testimator.arrays import Array, Numbers
from testimator.errors import InputError
from testimator.families import posterior
from testimator.families.exponential import Family, blocks
from testimator.least_squares import Model

NODES = np.linspace(-4.5, 4.5, 73)
MASSES = np.exp(-(NODES**2) / 2) / np.exp(-(NODES**2) / 2).sum()
LARGEST_COUNT = 2.0**52


class Posterior(posterior.Posterior):
    """`why_no_prediction` is the reason, if a new response has no known law."""

    def __init__(
        self,
        model: Model,
        mean: Array,
        root: Array,
        family: Family,
        why_no_prediction: str,
        df: float,
    ) -> None:
        super().__init__(model, mean, root, df=df)
        self.family, self.why_no_prediction = family, why_no_prediction

    def reach(self, level: float) -> float:
        """A quasi family's standard errors rest on an estimated dispersion, hence the t law."""
        return special.stdtrit(self.df, (1 + level) / 2)

    def mean_response(self, linear: Array) -> Array:
        return self.family.mean(linear)

    def predictive(
        self, linear: Array, sd: Array, weights: Numbers, level: float
    ) -> tuple[Array, Array]:
        """Quantiles of a new count, over its weight. Counts are whole, so they cover a bit more."""
        if self.why_no_prediction:
            raise InputError(f"there is no prediction interval: {self.why_no_prediction}")
        weights, ends = np.broadcast_to(weights, linear.shape), np.empty((2, len(linear)))
        for rows in blocks(len(linear)):
            means = self.mean_response(linear[rows, None] + sd[rows, None] * NODES)
            for end, chance in zip(ends, ((1 - level) / 2, (1 + level) / 2), strict=True):
                end[rows] = self._quantile(means, weights[rows], chance) / weights[rows]
        return ends[0], ends[1]

    def _quantile(self, means: Array, weights: Array, chance: float) -> Array:
        """By bisection, for the mixture over each row's `means`."""
        largest = np.minimum(means[:, -1] * weights, LARGEST_COUNT)
        above = np.ceil(np.minimum(largest + 8 * np.sqrt(largest) + 8, self.family.most * weights))
        below = np.full(len(means), -1.0)
        while (rows := np.flatnonzero(above - below > 1)).size:
            middle = np.floor((above[rows] + below[rows]) / 2)
            reaches = (
                self.family.cdf(middle[:, None], means[rows], weights[rows, None]) @ MASSES
                >= chance
            )
            above[rows[reaches]], below[rows[~reaches]] = middle[reaches], middle[~reaches]
        return above
