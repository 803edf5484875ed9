"""What any family's posterior for a regression has: a mean, a covariance root and intervals."""

import numpy as np
from scipy import special

from testimator.arrays import Array, Numbers, squared_norm
from testimator.least_squares import Model


class Posterior:
    """A t law on `df` for a model's coefficients, with covariance `variance` * root @ root.T.

    Leading axes run over a grid of priors, or a batch of responses.
    """

    def __init__(
        self, model: Model, mean: Array, root: Array, variance: Numbers = 1.0, df: float = np.inf
    ) -> None:
        self.model, self._mean, self.root, self.variance, self.df = model, mean, root, variance, df

    @property
    def coefficients(self) -> Array:
        return self._mean

    @property
    def sd(self) -> Array:
        return np.sqrt(np.expand_dims(self.variance, -1) * squared_norm(self.root))

    def reach(self, level: float) -> float:
        """How many posterior sds a central interval extends to each side."""
        return special.stdtrit(self.df, (1 + level) / 2) * np.sqrt(1 - 2 / self.df)

    def linear(self, rows: Array, offset: Numbers) -> tuple[Array, Array]:
        """The mean and sd of the linear predictor, for rows with every column of the triangle."""
        own = rows[:, self.model.columns]
        sd = np.sqrt(self.variance * squared_norm(own @ self.root))
        return own @ self.coefficients + offset, sd

    def mean_response(self, linear: Array) -> Array:
        """The inverse of the link."""
        return linear

    def interval(self, linear: Array, sd: Array, level: float) -> tuple[Array, Array]:
        """For the mean response, where the linear predictor has this mean and sd."""
        half = self.reach(level) * sd
        return self.mean_response(linear - half), self.mean_response(linear + half)

    def predictive(
        self, linear: Array, sd: Array, weights: Numbers, level: float
    ) -> tuple[Array, Array]:
        """The same for a new response with these weights, as the user gives them."""
        raise NotImplementedError
