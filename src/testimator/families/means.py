"""Normal means with known standard errors: Example 1, with unequal errors allowed."""

from dataclasses import dataclass

import numpy as np

from testimator.arrays import Array, Numbers, squared_norm
from testimator.rule import Comparison


@dataclass(frozen=True)
class MeansPosterior:
    """The posteriors of separate means (7) and of a common one (6); groups on the last axis."""

    separate: Array
    separate_variance: Array
    common: Array
    common_variance: Array

    def compare(self, weights: Numbers = 1.0) -> Comparison:
        """Rule (4), with a weight on each group's squared error; the paper's are all 1.

        As in (5), the common mean's variance counts once in every coordinate.
        """
        weights = np.broadcast_to(weights, self.separate.shape[-1])
        return Comparison(
            estimation_reduced=weights.sum() * self.common_variance,
            selection_reduced=np.square(self.separate - self.common[..., None]) @ weights,
            estimation_full=self.separate_variance @ weights,
        )


def precision_weights(se: Array) -> Array:
    """They average 1. Under the flat prior the rule then keeps one mean when Q <= groups - 1."""
    precision = (se.min() / se) ** 2
    return precision / precision.mean()


def posterior(
    values: Array, se: Numbers = 1.0, prior_mean: Numbers = 0.0, prior_variance: float = np.inf
) -> MeansPosterior:
    """Independent normal priors, and under the null the same prior given that the means agree."""
    precision = np.ones(values.shape[-1]) / se**2 + 1 / prior_variance
    separate = values + (prior_mean - values) / (prior_variance * precision)
    total = precision.sum(axis=-1)
    return MeansPosterior(separate, 1 / precision, separate @ precision / total, 1 / total)


def cochran_q(values: Array, se: Array) -> Numbers:
    """The classical statistic for equal means, chi-square on one fewer than there are groups."""
    return squared_norm((values - posterior(values, se).common[..., None]) / se)


def pooled_so_far(values: Array, se: Array) -> list[tuple[Array, Array]]:
    """The estimates and standard errors that pool the first 1, 2, ... groups.

    With a fixed effect, and with DerSimonian and Laird's random effects for the last few.
    """
    weights, centred = (se.min() / se) ** 2, values - values[0]
    total = np.cumsum(weights)
    with np.errstate(all="ignore"):
        fixed = values[0] + np.cumsum(weights * centred) / total, se.min() / np.sqrt(total)
    random = np.full((2, len(values)), np.nan)
    for groups in range(max(3, len(values) - 5), len(values)):
        random[:, groups - 1] = _random_effects(values[:groups], se[:groups])
    return [fixed, (random[0], random[1])]


def _random_effects(values: Array, se: Array) -> tuple[Numbers, Numbers]:
    share = precision_weights(se) / len(se)
    excess = max(cochran_q(values, se) - (len(se) - 1), 0)
    between = excess * posterior(values, se).common_variance / max(1 - share @ share, 1e-12)
    pooled = posterior(values, np.sqrt(se**2 + between))
    return pooled.common, np.sqrt(pooled.common_variance)
