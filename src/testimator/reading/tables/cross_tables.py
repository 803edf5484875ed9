"""A table that is already crossed: which cells are labels, and which are counts."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from testimator.arrays import Array
from testimator.reading import numerals
from testimator.reading.data import ROW_LABELS, Data
from testimator.reading.tables.counts import (
    COUNT_NAMES,
    Counts,
    read_counts,
    require_few_cells,
    strata_of,
)

_LONG = "name the rows and columns to cross"


def cross_table(data: Data, read_cells: Callable[[Data, str], Array] = read_counts) -> pd.DataFrame:
    """One column holds the row labels, unless all hold counts."""
    if len(repeated := data.frame.columns[data.frame.columns.duplicated()]):
        raise data.error(f"two columns have the same name, {repeated[0]!r}; rename or remove one")
    words = [name for name in data.names if not data.is_numeric(name)]
    first = words[0] if len(words) == 1 and len(data.names) > 2 else data.names[0]
    rest = [name for name in data.names if name != first]
    ends_in_count = len(rest) > 1 and COUNT_NAMES.fullmatch(rest[-1]) and rest[-2].upper() != "Y"
    if ends_in_count and not data.column(rest[-2]).is_unique:
        raise data.error(f"this seems to list cells; {_LONG}, and count {rest[-1]!r}")
    if words := [name for name in words if name != first]:
        raise data.error(f"holds words, not counts; {_LONG}, or remove the column", words[0])
    if data.is_numeric(first) and (data.is_file or data.has_names):
        _refuse_coded_cells(data)
    if not _labels_rows(data, first):
        numbered = range(1, len(data.frame) + 1) if data.is_file else data.frame.index
        table = pd.DataFrame({name: read_cells(data, name) for name in data.names})
        return table.set_axis([str(label) for label in numbered])
    labels = data.column(first).astype(object).fillna("").astype(str).str.strip()
    if labels.duplicated().any():
        cause = f"the label is repeated; for long data, {_LONG}"
        raise data.error(cause, first, int(labels.duplicated().argmax()))
    named = [f"{row} ({label})" for row, label in zip(data.frame.index, labels, strict=True)]
    cells = replace(data, frame=data.frame.set_axis(named))
    return pd.DataFrame({name: read_cells(cells, name) for name in rest}, list(labels))


def _labels_rows(data: Data, first: str) -> bool:
    if ROW_LABELS.fullmatch(first) or not data.is_numeric(first):
        return True
    column, (_, *rest) = data.column(first), data.names
    if not data.has_names or not (data.is_file or isinstance(data.frame.index, pd.RangeIndex)):
        return False
    if len(column) > 10 and data.frame.duplicated().mean() > 0.3:
        raise data.error(f"this seems to list cases; {_LONG}")
    if len(rest) < 2 or not column.is_unique:
        return False
    values = pd.to_numeric(column, errors="coerce").to_numpy(float)
    if np.isnan(values[:-1]).any():  # Labels such as <15 and 15-25, or a count with a typing error.
        return np.isnan(values).sum() > 1
    known = values[np.isfinite(values)]  # The last may be 3+ or Total.
    if len(known) < 2:
        return False
    steps = np.diff(known)
    are_codes = np.ptp(known) == len(known) - 1 and (known.min() <= 1 or known.min() > 1800)
    heads_numbers = not numerals.is_number(first) and all(map(numerals.is_number, rest[:2]))
    if heads_numbers or (are_codes and (data.is_file or len(known) > 2)):
        data.notice(f"Took {first!r} as the row labels.")
        return True
    is_ordered = (steps > 0).all() or (steps < 0).all()
    if are_codes or (is_ordered and (data.is_file or len(known) > 3)):
        remedy = "empty its heading" if data.is_file else "make it the index"
        cause = f"may hold row labels or counts; {remedy}, or add a column of labels"
        raise data.error(cause, first)
    data.notice(f"The rows have no labels: took {first!r} as counts too.")
    return False


def _refuse_coded_cells(data: Data) -> None:
    """Long counts with numbers for levels: two columns repeat themselves, yet no pair does."""
    names = [name for name in data.names[:8] if not ROW_LABELS.fullmatch(name)]
    levels = {name: data.column(name).nunique() for name in names}
    factors = [name for name in names if 1 < levels[name] <= len(data.frame) / 2]
    count = next(filter(COUNT_NAMES.fullmatch, data.names[2:]), None)
    for pair in combinations(factors if len(names) > 2 else [], 2):
        is_complete = levels[pair[0]] * levels[pair[1]] == len(data.frame)
        if (is_complete or count) and not data.frame.duplicated(list(pair)).any():
            raise data.error(
                f"this seems to list the cells of {pair[0]!r} by {pair[1]!r}; {_LONG}, and the "
                "count. If it is a cross-table, add a column of words to label its rows"
            )


def stacked_tables(data: Data, given: Sequence[str]) -> Counts:
    """Cross-tables one below another, with columns that say which stratum each row is in."""
    keys = [data.find(name) for name in given]
    rest = [name for name in data.names if name not in keys and not ROW_LABELS.fullmatch(name)]
    words = [name for name in rest if not data.is_numeric(name)]
    columns = [name for name in rest if name not in words]
    if len(words) != 1 or len(columns) < 2:
        raise data.error(f"with given, {_LONG}, unless one column of words labels rows of counts")
    *levels, down = (data.labels(name) for name in (*keys, *words))
    for name, each in zip((*keys, *words), (*levels, down), strict=True):
        if each.isna().any():
            raise data.error("the cell is empty", name, int(each.isna().argmax()))
    stratum, strata = strata_of(levels, len(down))
    if (repeated := pd.MultiIndex.from_arrays([stratum, down.codes]).duplicated()).any():
        cause = f"the label is repeated in its stratum; for long data, {_LONG}"
        raise data.error(cause, words[0], int(repeated.argmax()))
    shape = len(strata), len(down.categories), len(columns)
    require_few_cells(data, shape)
    values = np.zeros(shape)
    values[stratum, down.codes] = np.column_stack([read_counts(data, name) for name in columns])
    return Counts(values, (strata, [*map(str, down.categories)], columns))
