"""Counts by stratum, row and column, from long counts or one row per case."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from testimator.arrays import Array
from testimator.errors import InputError, listing
from testimator.reading.data import Data

COUNT_NAMES = re.compile(r"freq(uency)?|counts?|n", re.IGNORECASE)
MOST_CELLS = 1_000_000
MOST_COUNT = 1e18
_NO_COUNT = "the cell is empty or marked as missing; if nothing was counted, write 0"


class Counts(NamedTuple):
    values: Array
    """By stratum, row and column. A plain two-way table is one stratum."""
    labels: tuple[list[str], ...]
    """For each of those axes."""

    @classmethod
    def of(cls, table: pd.DataFrame) -> "Counts":
        return cls(table.to_numpy(float)[None], ([""], list(table.index), list(table.columns)))

    def keeping(self, axis: int, kept: Array) -> "Counts":
        labels = list(self.labels)
        labels[axis] = [label for label, is_kept in zip(labels[axis], kept, strict=True) if is_kept]
        return Counts(self.values.compress(kept, axis), tuple(labels))


def invalid_counts(values: Array) -> Array:
    return ~((values >= 0) & (values <= MOST_COUNT) & (values == np.floor(values)))


def count_complaint(value: float) -> str:
    return f"{value:g} is not a count; counts are whole numbers from 0 to 1e18, not percentages"


def read_counts(data: Data, name: str, needed: Array | bool = True) -> Array:
    values = data.numbers(name, decimal=".")  # A count has no decimal comma.
    for row in np.flatnonzero(invalid_counts(values) & needed).tolist():
        cause = _NO_COUNT if np.isnan(values[row]) else count_complaint(values[row])
        raise data.error(cause, name, row)
    return values


def tabulate(
    data: Data, rows: str, columns: str, count: str | None, given: Sequence[str]
) -> Counts:
    """Cross two columns within the strata of others, adding up `count`, or else the cases."""
    keys = [data.find(name) for name in (*given, rows, columns)]
    named = keys if count is None else [*keys, data.find(count)]
    if twice := [name for name in named if named.count(name) > 1]:
        raise InputError(f"two of rows, columns, count and given both name {twice[0]!r}")
    levels = [data.labels(name) for name in keys]
    kept = data.complete_rows({name: each.isna() for name, each in zip(keys, levels, strict=True)})
    weights = np.ones(len(kept)) if count is None else read_counts(data, count, kept)
    if count is not None:
        kept &= ~_grand_total(data, levels, np.where(kept, weights, 0))
    stratum, strata = strata_of([each[kept] for each in levels[:-2]], int(kept.sum()))
    down, across = levels[-2:]
    shape = len(strata), len(down.categories), len(across.categories)
    require_few_cells(data, shape)
    cells = np.ravel_multi_index((stratum, down.codes[kept], across.codes[kept]), shape)
    is_summed = np.bincount(cells).max() > 1
    if count is None and (likely := _unnamed_count(data, keys, is_summed)):
        raise data.error(f"each row seems to be a cell, not a case; add count {likely!r}")
    if count is not None and is_summed:
        _note_the_sum(data, named, cells, kept)
    counts = np.bincount(cells, weights[kept], int(np.prod(shape))).reshape(shape)
    return Counts(counts, (strata, *([*map(str, each.categories)] for each in (down, across))))


def strata_of(levels: Sequence[pd.Categorical], rows: int) -> tuple[Array, list[str]]:
    """Each row's stratum, and the strata's labels: the combinations of levels that occur."""
    codes, first = np.zeros(rows, np.int64), np.zeros(1, int)
    for each in levels:
        combined = codes * len(each.categories) + each.codes
        _, first, codes = np.unique(combined, return_index=True, return_inverse=True)
    names = [[*map(str, each[first])] for each in levels]
    return codes, [", ".join(parts) for parts in zip(*names, strict=True)] or [""]


def require_few_cells(data: Data, shape: tuple[int, ...]) -> None:
    if np.prod(shape, dtype=float) > MOST_CELLS:
        size = " by ".join(f"{length:,}" for length in shape[shape[0] == 1 :])
        raise data.error(f"a table of {size} is past the limit of 1e6 cells")


def _grand_total(data: Data, levels: Sequence[pd.Categorical], counts: Array) -> Array:
    """A row that has half of all the counts, under labels that no other row has."""
    is_total = (2 * counts == counts.sum()) & (np.count_nonzero(counts) > 3)
    for row in np.flatnonzero(is_total):
        is_total[row] = all((each.codes == each.codes[row]).sum() == 1 for each in levels)
    if is_total.any():
        data.notice(f"Dropped row {listing(data.frame.index[is_total])}, which holds the total.")
    return is_total


def _others(data: Data, named: Sequence[str]) -> list[str]:
    """The remaining columns, but not those with a repeated heading, which no option can name."""
    distinct = data.frame.columns.drop_duplicates(keep=False)
    return [name for name in distinct if name not in named]


def _unnamed_count(data: Data, keys: Sequence[str], is_summed: bool) -> str | None:
    """A column that seems to hold counts, because no cell is listed twice."""
    others = _others(data, keys)
    if is_summed and not any(map(COUNT_NAMES.fullmatch, others)):
        return None
    others = [name for name in others if not data.is_row_label(name)]
    numeric = [name for name in others if data.is_numeric(name)]
    count = next(filter(COUNT_NAMES.fullmatch, numeric), None)
    if numeric and not is_summed:
        return count or numeric[-1]
    rest = [*keys, *(name for name in others if name != count)]
    return count if count and not data.frame[rest].duplicated().any() else None


def _note_the_sum(data: Data, named: Sequence[str], cells: Array, kept: Array) -> None:
    """Name the columns whose levels were pooled: those that differ within a cell."""
    sizes = {}
    for name in _others(data, named):
        codes, distinct = pd.factorize(data.column(name)[kept], use_na_sentinel=False)
        if len(np.unique(cells * len(distinct) + codes)) > len(np.unique(cells)):
            sizes[name] = len(distinct)
    factors = [name for name, size in sizes.items() if 2 * size <= len(cells)] or list(sizes)
    if not factors:
        data.notice("Some cells are listed more than once; their counts were added.")
        return
    data.notice(
        f"Summed the counts over {listing(map(repr, factors))}. A sum can hide or reverse what "
        "each level shows (Simpson's paradox); to test within levels, use `given`."
    )
