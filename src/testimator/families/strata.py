"""Independence within strata, which lie along the axis before a table's own two.

The strata's totals are fixed and their priors independent, so their losses add up.
"""

from typing import NamedTuple

import numpy as np
from scipy import special

from testimator.arrays import Array
from testimator.families.table import EXACT_FROM, Table, TablePosterior
from testimator.replay import replay
from testimator.rule import Comparison

LARGEST_URN = 1e9
"""NumPy's limit for hypergeometric draws."""
MOST_DEALT_CELLS = 2500


def summed(strata: Comparison) -> Comparison:
    parts = strata.estimation_reduced, strata.selection_reduced, strata.estimation_full
    return Comparison(*(part.sum(axis=-1) for part in parts))


class CommonOddsRatio(NamedTuple):
    """Mantel and Haenszel's test and estimate, for strata of two rows and two columns."""

    statistic: float
    p_value: float
    corrected_statistic: float
    """With the continuity correction, as R gives it by default."""
    corrected_p_value: float
    odds_ratio: float
    interval: list[float]
    """At 95%, from the variance of Robins, Breslow and Greenland."""


def mantel_haenszel(strata: Table) -> CommonOddsRatio:
    table = Table(strata.counts[strata.df > 0])
    (a, b), (c, d) = np.moveaxis(table.counts, 0, -1)
    n, surplus = table.n, abs(table.surplus()[:, 0, 0].sum())
    variance = (table.rows.prod(axis=1) * table.columns.prod(axis=1) / (n**2 * (n - 1))).sum()
    plain, corrected = np.square([surplus, surplus - 0.5 * (surplus >= 0.5)]) / variance
    along, against, agreeing = a * d / n, b * c / n, (a + d) / n
    with np.errstate(divide="ignore", invalid="ignore"):  # An empty diagonal gives 0 or infinity.
        ratio = along.sum() / against.sum()
        mixture = agreeing / along.sum() + (1 - agreeing) / against.sum()
        log_variance = mixture @ (along / along.sum() + against / against.sum()) / 2
        interval = ratio * np.exp(special.ndtri([0.025, 0.975]) * np.sqrt(log_variance))
    tests = (float(x) for each in (plain, corrected) for x in (each, special.chdtrc(1, each)))
    return CommonOddsRatio._make([*tests, float(ratio), interval.tolist()])


def margins_under_independence(strata: Table, priors: Array) -> Array:
    """What the reduced model saves, in a row for each replay and a column for each prior."""
    table = Table(strata.counts[strata.df > 0])  # The others lose the same under both models.
    # Drawing a small stratum's margins afresh would make it sparser than it is.
    keeps_margins = len(strata.counts) > 1 and table.n.max() < LARGEST_URN
    simulate = _dealt if keeps_margins and table.counts[0].size <= MOST_DEALT_CELLS else _drawn

    def margins(counts: Array) -> Array:
        replays = Table(counts)
        each = [TablePosterior(replays, prior).compare().margin.sum(axis=-1) for prior in priors]
        return np.column_stack(each)

    cells = table.counts.size
    times = int(np.clip((1e6 if len(table.counts) > 1 else 2e5) / cells, 20, 4000))
    batch = max(200_000 // cells, 1)
    return replay(lambda size, rng: simulate(table, size, rng), margins, times, batch)


def _drawn(table: Table, replays: int, rng: np.random.Generator) -> Array:
    """Tables of the same sizes, with the observed margins as probabilities."""
    chances = (table.expected / table.expected.sum(axis=(1, 2), keepdims=True)).reshape(
        len(table.n), -1
    )
    # Beyond this size the rule's behaviour no longer changes, and doubles still suffice.
    sizes = np.minimum(table.n, EXACT_FROM / 10).astype(np.int64)
    counts = rng.multinomial(sizes, chances, size=(replays, len(sizes)))
    return counts.reshape(replays, *table.counts.shape).astype(float)


def _dealt(table: Table, replays: int, rng: np.random.Generator) -> Array:
    """Tables with the same margins: each row draws its cases from those that are left."""
    counts = np.empty((replays, *table.counts.shape))
    left = np.tile(table.columns.astype(np.int64), (replays, 1, 1))
    for row in range(counts.shape[2] - 1):
        wanted, beyond = table.rows[:, row].astype(np.int64), left.sum(axis=-1)
        for column in range(counts.shape[3]):
            beyond = beyond - left[..., column]
            is_last = column == counts.shape[3] - 1
            taken = wanted if is_last else rng.hypergeometric(left[..., column], beyond, wanted)
            counts[..., row, column], wanted = taken, wanted - taken
            left[..., column] -= taken
    counts[..., -1, :] = left
    return counts
