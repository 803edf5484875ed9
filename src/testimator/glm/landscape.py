"""A posterior around its peak, and the estimate of c from draws of it.

Let D be the fall of the log likelihood from its peak, and S its slope along the ray from there.
Under the posterior E[S] = k exactly, and for a normal posterior D = S/2. So c = E[D - S/2] is the
mean of something small, and S serves as a control variate besides.
"""

import numpy as np

from testimator.arrays import Array, squared_norm
from testimator.families.exponential import blocks
from testimator.glm.newton import Fit

ONE_SIDED = 10
"""The variance of a row's linear predictor past which a plateau is looked for beside it."""

DISTANCES = 2.0 ** np.arange(2, 23)


class Landscape:
    """In coordinates where the information is the identity; rows not `among` these are normal."""

    def __init__(self, fit: Fit, among: Array) -> None:
        self.sample, self.eta, self.size = fit.sample.rows(among), fit.eta[among], fit.design.size
        self.columns = fit.inverse_root.T @ fit.design.rows(among).whole()
        self.cumulant, self.mean, variance = self.sample.family.moments(self.eta)
        own = (self.columns * (variance * self.sample.weights)) @ self.columns.T
        self.others = (np.eye(self.size) - own) * (len(among) < fit.design.n)

    @property
    def cost(self) -> float:
        """Of one point, in evaluations of a row."""
        return (self.sample.n + self.size) * (1 + self.size / 100)

    def at(self, points: Array) -> tuple[Array, Array]:
        """D and its gradient, whose product with the point is S."""
        gradient, weights = points @ self.others, self.sample.weights
        fall = np.vecdot(gradient, points) / 2
        for some in blocks(len(points), 1 + 16_000 // len(weights)):
            change = points[some] @ self.columns
            cumulant, mean, _ = self.sample.family.moments(self.eta + change)
            fall[some] += (cumulant - self.cumulant - self.mean * change) @ weights
            gradient[some] += ((mean - self.mean) * weights) @ self.columns.T
        return fall, gradient

    def plateaus(self) -> Array:
        """Far points at which D is still under 1, one in each direction that has such.

        The information can rest on rows that bound the posterior on one side only, as an extreme
        value or a level with no events does. It then says nothing of the other side.
        """
        axes, found = self.columns.T, np.zeros((0, self.size))
        while (spreads := squared_norm(axes)).max(initial=0) > ONE_SIDED:
            axis = axes[spreads.argmax()] / np.sqrt(spreads.max())
            for side in axis, -axis:
                is_past = self.at(np.outer(DISTANCES, side))[0] > 1
                if (last := is_past.argmax() - 1) >= 0:
                    found = np.vstack([found, DISTANCES[last] * side])
            axes = axes - np.outer(axes @ axis, axis)
        return found

    def correction(self, weights: Array, fall: Array, slope: Array) -> tuple[float, float]:
        """c and its standard error. The arrays' columns are independent, and `weights` sum to 1."""

        def mean_and_errors(values: Array) -> tuple[float, Array]:
            mean = (weights * values).sum()
            return mean, (weights * (values - mean)).sum(axis=0)

        (mean_fall, fall_errors), (mean_slope, slope_errors) = map(mean_and_errors, (fall, slope))
        share = (fall_errors @ slope_errors) / (slope_errors @ slope_errors or 1)
        error = np.linalg.norm(fall_errors - share * slope_errors)
        return float(mean_fall - share * (mean_slope - self.size) - self.size / 2), float(error)
