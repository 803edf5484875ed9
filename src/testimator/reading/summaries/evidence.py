"""How strongly the numbers of a row say that it summarises other rows, and is no case."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from testimator.arrays import Array

Statistic = Callable[[Array], Array]
"""From rows by columns, with NaN for empty cells, to a number for each column."""


def zeroed(values: Array) -> Array:
    """With zeros for the empty cells; a large table that has none is not copied."""
    is_empty = np.isnan(values)
    return np.where(is_empty, 0, values) if is_empty.any() else values


def total(parts: Array) -> Array:
    sums = zeroed(parts).sum(axis=0)
    # Each of the doses 1, 2, 4, 8, ... is all but the sum of those before it.
    is_doubling = len(parts) > 3 and (parts[-1] == 2 * parts[-2]) & (parts[-2] == 2 * parts[-3])
    return np.where(is_doubling, np.nan, sums)


def mean(parts: Array) -> Array:
    return np.nanmean(parts, axis=0)


def _count(parts: Array) -> Array:
    return np.array([np.count_nonzero(np.isfinite(column)) for column in parts.T])


def _sd(parts: Array) -> Array:
    return np.nanstd(parts, axis=0, ddof=1)


def _quantile(share: float) -> Statistic:
    return lambda parts: np.nanquantile(parts, share, axis=0)


USUAL: list[Statistic] = [total, mean]
BY_NAME: dict[str, list[Statistic]] = {
    r"(sub)?total[es]?|sum[ms]?[ae]?|(ins)?gesamt|overall|pooled|combined|^all$": USUAL,
    r"mean|average|avg": [mean],
    r"median|quartile": [_quantile(0.25), _quantile(0.5), _quantile(0.75)],
    r"^min(imum)?$": [_quantile(0)],
    r"^max(imum)?$": [_quantile(1)],
    r"^(n|count)$": [_count],
    r"^(sd|std)$|st(d|andard)?\W*dev\w*": [_sd, lambda parts: np.nanstd(parts, axis=0)],
    r"^sem?$|standard error": [lambda parts: _sd(parts) / np.sqrt(_count(parts))],
    r"^var(iance)?$": [lambda parts: _sd(parts) ** 2],
}
"""The statistics that a label may name, by a pattern for its words."""
EVERY = list(dict.fromkeys(each for some in BY_NAME.values() for each in some))
_SHARES = np.array([[0.3], [0.9]])
"""Of its cells, a summary row has few or most from one statistic; the rest may be rates."""


@dataclass(frozen=True)
class Evidence:
    strength: float = 0.0
    """The log10 of the likelihood ratio of a summary to a case."""
    agreeing: int = 0
    cells: int = 0
    is_total: bool = False

    @property
    def is_unanimous(self) -> bool:
        return self.agreeing == self.cells > 0


def half_unit(values: Array) -> Array:
    """Half a unit of the last digit that each value shows."""
    scaled = np.abs(values)[..., None] * 10.0 ** np.arange(10)
    is_whole = np.abs(scaled - np.round(scaled)) <= 1e-13 * scaled
    digits = np.where(is_whole.any(axis=-1), is_whole.argmax(axis=-1), 10)
    return 0.5 * 10.0**-digits


def tolerance(shown: Array, parts: Array | int = 0) -> Array:
    """How far a statistic may be from what is shown, which was rounded like a total's parts."""
    unit = half_unit(shown)
    of_parts = np.minimum(2 * unit * np.sqrt(parts), 0.004 * np.abs(shown))
    return 1.001 * unit + of_parts + 1e-6 * np.abs(shown)


def weigh(row: Array, parts: Array, cases: Array, statistics: list[Statistic]) -> Evidence:
    """The evidence that the row holds one of these statistics of the parts.

    A cell that agrees counts for as much as it is unlikely that one of the `cases` would come as
    close. So a 0 that is the rounded mean of zeros and ones counts for nothing.
    """
    filled = np.isfinite(row) & np.isfinite(parts).any(axis=0)
    if not filled.any():
        return Evidence()
    row, parts, cases = row[filled], parts[:, filled], cases[:: len(cases) // 500 + 1, filled]
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")  # Of columns with a single value.
        finest = np.minimum(half_unit(row), half_unit(np.nan_to_num(cases[:20])).min(axis=0))
        found = {}
        for statistic in statistics:
            miss = np.abs(row - statistic(parts))
            agrees = miss <= tolerance(row, len(parts) if statistic is total else 0)
            width = np.fmax(np.fmax(miss, finest), 1e-9 * np.abs(row))
            found[statistic] = agrees, _chance(row, np.where(agrees, width, finest), cases)
        weighed = [_combine(*found[each], cases, each is total) for each in statistics]
        if total in found and mean in found:  # Totals of amounts, beside means of rates.
            (sums, sum_chance), (means, mean_chance) = found[total], found[mean]
            if sums.any() and means.any():
                chance = 2 * np.where(sums, sum_chance, mean_chance)
                weighed.append(_combine(sums | means, chance, cases, True))
    return max(weighed, key=lambda each: each.strength)


def _chance(row: Array, width: Array, cases: Array) -> Array:
    """That a case lies within `width` of the row's value, by a kernel with heavy tails."""
    distance = np.abs(cases - row)
    band = np.fmax(np.nanstd(cases, axis=0) * (0.5 + 2 / len(cases)), width)
    density = np.nanmean(band / (np.pi * (band**2 + distance**2)), axis=0)
    share = np.mean(distance <= width, axis=0)
    return np.clip(np.nan_to_num(np.fmax(2 * width * density, share), nan=1), 1e-12, 0.9)


def _combine(agrees: Array, chance: Array, cases: Array, is_total: bool) -> Evidence:
    chance = np.minimum(chance, 0.9)
    if agrees.sum() > 1:
        chance[agrees] = _given_the_others(chance[agrees], cases[:, agrees])
    as_summary = np.maximum(_SHARES, chance)
    ratios = np.where(agrees, as_summary / chance, (1 - as_summary) / (1 - chance))
    strength = float(np.log10(ratios).sum(axis=1).max())
    return Evidence(strength, int(agrees.sum()), len(agrees), is_total)


def _given_the_others(chance: Array, cases: Array) -> Array:
    """A column that follows from a more telling one is bound to agree when that one does."""
    ranks = cases.argsort(axis=0, kind="stable").argsort(axis=0) - (len(cases) - 1) / 2
    unit = np.nan_to_num(ranks / np.linalg.norm(ranks, axis=0))
    order = np.argsort(chance)
    shared = np.tril((unit.T @ unit)[np.ix_(order, order)] ** 2, -1).max(axis=1)
    # Given the other, its spread shrinks by this factor; a few cases are correlated by chance.
    shrinking = np.sqrt(np.clip(1 - shared, 1e-4, 1)) ** (1 - 2 / max(len(cases), 2))
    return np.minimum(chance / shrinking[np.argsort(order)], 0.9)


def matches_above(values: Array, start: int) -> Array:
    """A quick sieve: whether each row from `start` is near the sum or mean of those above."""
    top, rest = values[: start - 1], values[start - 1 :]
    sums = zeroed(top).sum(axis=0) + np.nancumsum(rest[:-1], axis=0)
    counts = _count(top) + np.isfinite(rest[:-1]).cumsum(axis=0)
    shown = rest[1:]
    allowed = tolerance(shown, counts)
    is_sum, is_mean = np.abs(shown - sums) <= allowed, np.abs(shown - sums / counts) <= allowed
    cells = np.isfinite(shown).sum(axis=1)
    is_near = (4 * is_sum.sum(axis=1) >= cells) | (4 * is_mean.sum(axis=1) >= 3 * cells)
    # Among codes such as 0 and 1, rows match all the time; only an uncommon value tells.
    near, sample = np.flatnonzero(is_near), values[:: len(values) // 100 + 1]
    is_rare = (shown[near, None] == sample).sum(axis=1) <= max(2, len(sample) / 10)
    is_near[near] = (is_rare & (is_sum | is_mean)[near]).any(axis=1)
    return is_near
