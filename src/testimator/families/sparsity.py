"""Whether a table is so sparse that the prior, not the data, would decide it.

Under independence the rule's margin has a mean near zero in a well-filled table. Empty cells and
the prior's own pattern move that mean; once it is far from zero, the outcome is foregone.
"""

from functools import cache

import numpy as np
from scipy import special

from testimator.arrays import Array, Numbers
from testimator.families.table import Table, TablePosterior, cell_sum, row_sums
from testimator.losses import digamma_gap, divergence

DEFAULT_ALPHA = 0.5
FOREGONE = 1.5
"""Standard deviations of drift past which the rule's level leaves about 5% to 90%."""

_EXPECTED = np.geomspace(1e-3, 50, 60)


@cache
def _cell_moments() -> tuple[Array, Array]:
    """Mean and variance of one Poisson cell's part in loss_reduced - loss_full, at `_EXPECTED`."""
    counts, expected = np.arange(150.0), _EXPECTED[:, None]
    chances = np.exp(special.xlogy(counts, expected) - expected - special.gammaln(counts + 1))
    weights = counts + DEFAULT_ALPHA
    part = weights * divergence((expected + DEFAULT_ALPHA) / weights - 1) - digamma_gap(weights)
    mean = (chances * part).sum(axis=1)
    return mean, (chances * part**2).sum(axis=1) - mean**2


def drift(table: Table) -> Numbers:
    """The lean towards dependence under independence, in standard deviations of the margin."""
    present = table.expected > 0
    mean, variance = (
        cell_sum(np.interp(table.expected, _EXPECTED, moment) * present)
        for moment in _cell_moments()
    )
    free = table.df / np.maximum(np.count_nonzero(present, axis=(-2, -1)), 1)
    ideal = TablePosterior(Table(table.expected), DEFAULT_ALPHA)
    from_prior = ideal.compare().selection_reduced * ideal.weights.n / np.maximum(table.n, 1)
    return (free * mean + from_prior) / np.sqrt(np.maximum(free * variance, 1e-300))


def prior_decides(table: Table) -> Array:
    # Where every margin is well filled, the drift is negligible and not worth computing.
    scarce_rows, scarce_columns = (
        row_sums(1 / np.where(margin > 0, margin, np.inf)) for margin in (table.rows, table.columns)
    )
    doubtful = np.asarray(table.n * scarce_rows * scarce_columns > 2 * np.sqrt(table.df))
    decides = np.zeros(doubtful.shape, bool)
    if doubtful.any():
        decides[doubtful] = np.abs(drift(Table(table.counts[doubtful]))) > FOREGONE
    return decides


def is_foregone(margins: Array) -> bool:
    """The same for strata, from replays: drifts too slight to matter in one add up over many."""
    return bool(abs(margins.mean()) > FOREGONE * margins.std(ddof=1))
