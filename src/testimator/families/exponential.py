"""Exponential families with their canonical links, and the entropy loss of (29)-(33).

A row with weight w and linear predictor eta has the log likelihood w (y eta - b(eta)).
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from testimator.arrays import Array, Numbers

LARGEST_ETA = 300
"""Far past any real mean, and short of overflow."""


class Family(ABC):
    name: str
    most: float
    """The upper end of the response's range; the lower end is zero."""

    @abstractmethod
    def link(self, mean: Numbers) -> Numbers: ...

    @abstractmethod
    def mean(self, eta: Array) -> Array: ...

    @abstractmethod
    def moments(self, eta: Array) -> tuple[Array, Array, Array]:
        """b(eta) and its first two derivatives, which are the mean and the variance."""

    @abstractmethod
    def shape(self, mean: Array) -> tuple[Numbers, Numbers]:
        """The third and fourth cumulants, each over the variance."""

    @abstractmethod
    def log_ways(self, y: Array, weights: Array) -> Array:
        """The part of each row's log likelihood that is free of eta."""

    @abstractmethod
    def draw(self, mean: Array, weights: Array, times: int, rng: np.random.Generator) -> Array:
        """Responses, with the replicates along the first axis."""

    @abstractmethod
    def cdf(self, count: Array, mean: Array, weights: Array) -> Array:
        """The chance of this count or less; a count is a response times its weight."""

    def divergence(self, eta: Array, other: Array) -> Array:
        """Each row's Kullback-Leibler divergence, with the expectation taken under `eta`."""
        cumulant, mean, _ = self.moments(eta)
        return self.moments(other)[0] - cumulant - mean * (other - eta)


@dataclass(frozen=True)
class Sample:
    """A response, or a batch of them along a first axis, with what else its likelihood needs."""

    family: Family
    y: Array
    weights: Array
    offset: Array

    @classmethod
    def of(
        cls, family: Family, y: Array, weights: Array | None = None, offset: Array | None = None
    ) -> "Sample":
        n = np.shape(y)[-1]
        return cls(
            family,
            np.asarray(y, float),
            np.broadcast_to(1.0, n) if weights is None else np.asarray(weights, float),
            np.broadcast_to(0.0, n) if offset is None else np.asarray(offset, float),
        )

    @property
    def n(self) -> int:
        return len(self.weights)

    def rows(self, rows: slice | Array) -> "Sample":
        return Sample(self.family, self.y[..., rows], self.weights[rows], self.offset[rows])

    def with_response(self, y: Array) -> "Sample":
        return replace(self, y=y)

    def scaled(self, factor: float) -> "Sample":
        """The sample whose log likelihood is `factor` times this one's."""
        return self if factor == 1 else replace(self, weights=self.weights * factor)

    def entropy_loss(self, eta: Array, other: Array) -> Numbers:
        """The loss (20) of `other` as an estimate of `eta`, summed over the rows."""
        total = sum(
            np.vecdot(self.family.divergence(eta[..., rows], other[..., rows]), self.weights[rows])
            for rows in blocks(self.n)
        )
        return np.maximum(total, 0)

    def log_likelihood(self, eta: Array) -> float:
        return float(self.weights @ (self.y * eta - self.family.moments(eta)[0]) + self._log_ways)

    @cached_property
    def _log_ways(self) -> float:
        return float(self.family.log_ways(self.y, self.weights).sum())

    def pearson(self, eta: Array) -> float:
        _, mean, variance = self.family.moments(eta)
        return float(self.weights @ (np.square(self.y - mean) / np.maximum(variance, 1e-300)))


def blocks(n: int, rows: int = 16_384) -> list[slice]:
    """Runs of rows few enough to stay in the processor's cache."""
    return [slice(start, min(start + rows, n)) for start in range(0, n, rows)]
