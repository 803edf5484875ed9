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

    def compare(self) -> Comparison:
        """Rule (4). As in (5), the common mean's variance counts once in every coordinate."""
        groups = self.separate.shape[-1]
        return Comparison(
            estimation_reduced=groups * self.common_variance,
            selection_reduced=squared_norm(self.separate - self.common[..., None]),
            estimation_full=self.separate_variance.sum(axis=-1),
        )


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
