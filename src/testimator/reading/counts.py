"""A two-way table of counts, from a cross-table, long counts or one row per case."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from testimator.arrays import Array
from testimator.errors import InputError, listing
from testimator.reading.data import ROW_LABELS, Data
from testimator.reading.files import TOTAL, adds_up

COUNT_NAMES = re.compile(r"freq(uency)?|counts?|n", re.IGNORECASE)
MOST_CELLS = 1_000_000
MOST_COUNT = 1e18


def invalid_counts(values: Array) -> Array:
    return ~((values >= 0) & (values <= MOST_COUNT) & (values == np.floor(values)))


def count_complaint(value: float) -> str:
    return f"{value:g} is not a count; counts are whole numbers from 0 to 1e18, not percentages"


def _counts(data: Data, name: str) -> Array:
    values = data.numbers(name, complete=True)
    if (invalid := invalid_counts(values)).any():
        raise data.error(count_complaint(values[invalid.argmax()]), name, int(invalid.argmax()))
    return values


def tabulate(data: Data, rows: str, columns: str, count: str | None) -> pd.DataFrame:
    """Cross two columns, adding up `count`, or the cases if there is none."""
    if data.find(rows) == data.find(columns):
        raise InputError(f"rows and columns both name {rows!r}")
    crossed = {data.find(rows), data.find(columns)}
    counting = [name for name in data.names if COUNT_NAMES.fullmatch(name) and name not in crossed]
    if count is None and counting and _lists_each_cell_once(data, counting[0]):
        raise data.error(f"each row seems to be a cell, not a case; add count {counting[0]!r}")
    weights = np.ones(len(data.frame)) if count is None else _counts(data, count)
    down, across = data.labels(rows), data.labels(columns)
    kept = data.complete_rows({rows: down.isna(), columns: across.isna()})
    shape = len(down.categories), len(across.categories)
    if shape[0] * shape[1] > MOST_CELLS:
        raise data.error(f"a table of {shape[0]:,} by {shape[1]:,} is past the limit of 1e6 cells")
    cells = np.ravel_multi_index((down.codes[kept], across.codes[kept]), shape)
    counts = np.bincount(cells, weights[kept], shape[0] * shape[1]).reshape(shape)
    return pd.DataFrame(counts, down.categories.astype(str), across.categories.astype(str))


def _lists_each_cell_once(data: Data, count: str) -> bool:
    others = [name for name in data.names if name != count and not data.is_row_label(name)]
    return data.is_numeric(count) and bool(others) and not data.frame.duplicated(others).any()


def cross_table(data: Data, read_cells: Callable[[Data, str], Array] = _counts) -> pd.DataFrame:
    """A table that is already crossed. One column holds the row labels, unless all hold counts."""
    if len(set(data.names)) < len(data.names):
        raise data.error("two columns have the same name")
    words = [name for name in data.names if not data.is_numeric(name)]
    first = words[0] if len(words) == 1 and len(data.names) > 2 else data.names[0]
    rest = [name for name in data.names if name != first]
    if data.is_file and len(rest) > 1 and COUNT_NAMES.fullmatch(rest[-1]):
        raise data.error(f"this seems to list cells; name rows, columns and count {rest[-1]!r}")
    if words := [name for name in words if name != first]:
        raise data.error("holds words, not counts; name the rows and columns to cross", words[0])
    if _labels_rows(data, first):
        labels = data.column(first).astype(object).fillna("").astype(str).str.strip()
        if labels.duplicated().any():
            cause = "the label is repeated; for long data, name the rows and columns to cross"
            raise data.error(cause, first, int(labels.duplicated().argmax()))
        names = rest
    else:
        numbered = range(1, len(data.frame) + 1) if data.is_file else data.frame.index
        labels, names = pd.Index(numbered).map(str), data.names
    named = [f"{row} ({label})" for row, label in zip(data.frame.index, labels, strict=True)]
    cells = replace(data, frame=data.frame.set_axis(named if names is rest else data.frame.index))
    table = pd.DataFrame({name: read_cells(cells, name) for name in names})
    return table.set_axis(list(labels))


def _labels_rows(data: Data, first: str) -> bool:
    column = data.column(first)
    if ROW_LABELS.fullmatch(first) or not data.is_numeric(first):
        return True
    if column.dtype.kind not in "iuf":  # Labels such as <15, or a count with a typing error.
        return pd.to_numeric(column, errors="coerce").isna().sum() > 1
    steps = np.diff(column.to_numpy(float))
    if data.is_file and data.has_header and (steps > 0).all():
        if (steps == 1).all() and len(data.names) > 2 and column.iloc[0] in (0, 1):
            data.notice(f"Took {first!r} as the row labels.")
            return True
        if len(data.names) > 2:
            cause = "may hold row labels or counts; empty its heading, or add a column of labels"
            raise data.error(cause, first)
    return False


def trim(table: pd.DataFrame, data: Data) -> pd.DataFrame:
    """The table without its totals and its empty rows and columns."""
    for side in ("row", "column"):
        for label in [label for label in table.index if TOTAL.fullmatch(label)]:
            rest = table.drop(index=label)
            if adds_up(table.loc[label].to_numpy(), rest.to_numpy()).all() and len(rest) > 1:
                data.notice(f"Dropped the {side} {label!r}, which holds totals.")
                table = rest
            elif label.lower() != "all":
                cause = f"the {side} {label!r} is not the sum of the others; correct or rename it"
                raise data.error(cause)
        if (empty := table.sum(axis=1) == 0).any():
            data.notice(f"Dropped the empty {side} {listing(map(repr, table.index[empty]))}.")
        table = table[~empty].T
    if min(table.shape) < 2:
        raise data.error("a table needs counts in at least two rows and two columns")
    values = table.to_numpy()
    margins = (
        (values[-1] == values[:-1].sum(0)).all(),
        (values[:, -1] == values[:, :-1].sum(1)).all(),
    )
    if min(table.shape) > 2 and all(margins):
        data.notice("Dropped the last row and column, which hold totals.")
        return table.iloc[:-1, :-1]
    return table
