"""A table that is already crossed: which cells are labels, which are totals, and which count."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from testimator.arrays import Array
from testimator.errors import listing
from testimator.reading import numerals
from testimator.reading.counts import COUNT_NAMES, read_counts
from testimator.reading.data import ROW_LABELS, Data
from testimator.reading.totals import TOTAL

_LONG = "name the rows and columns to cross"
_SHARES = re.compile(r"%|per ?cent|\bpct\b", re.IGNORECASE)


def cross_table(data: Data, read_cells: Callable[[Data, str], Array] = read_counts) -> pd.DataFrame:
    """One column holds the row labels, unless all hold counts."""
    if len(set(data.names)) < len(data.names):
        raise data.error("two columns have the same name")
    words = [name for name in data.names if not data.is_numeric(name)]
    first = words[0] if len(words) == 1 and len(data.names) > 2 else data.names[0]
    rest = [name for name in data.names if name != first]
    ends_in_count = len(rest) > 1 and COUNT_NAMES.fullmatch(rest[-1]) and rest[-2].upper() != "Y"
    if ends_in_count and not data.column(rest[-2]).is_unique:
        raise data.error(f"this seems to list cells; {_LONG}, and count {rest[-1]!r}")
    if words := [name for name in words if name != first]:
        raise data.error(f"holds words, not counts; {_LONG}", words[0])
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


def trim(table: pd.DataFrame, data: Data) -> pd.DataFrame:
    """The table without its totals and its empty rows and columns."""
    ends_alike = min(table.shape) > 2 and table.index[-1] == table.columns[-1]
    if (
        ends_alike
        and not table.index[-1].isdigit()
        and _ends_in_sums(table)
        and _ends_in_sums(table.T)
    ):
        data.notice("Dropped the last row and column, which hold totals.")
        table = table.iloc[:-1, :-1]
    for side in ("row", "column"):
        table = _without_totals(table, side, data)
        if (empty := table.to_numpy().sum(axis=1) == 0).any():
            data.notice(f"Dropped the empty {side} {listing(map(repr, table.index[empty]))}.")
        table = table[~empty].T
    if min(table.shape) < 2:
        raise data.error("a table needs counts in at least two rows and two columns")
    for side, view in ("row", table), ("column", table.T):
        if data.is_file and len(view) > 2 and _ends_in_sums(view):
            data.notice(f"The {side} {view.index[-1]!r} is the sum of the others, yet was counted.")
        if (np.abs(view.to_numpy().sum(axis=1) - 100) <= 1).all():
            if heading := next(filter(_SHARES.search, data.names), None):
                raise data.error("these are percentages, and the rule needs counts", heading)
            data.notice(f"Every {side} sums to 100. If these are percentages, the result is wrong.")
    return table


def _ends_in_sums(table: pd.DataFrame) -> bool:
    return bool((table.to_numpy()[-1] == table.to_numpy()[:-1].sum(axis=0)).all())


def _without_totals(table: pd.DataFrame, side: str, data: Data) -> pd.DataFrame:
    for label in table.index:
        may_be_total = re.match(r"(both|all|any|combined|n)\b|$|Unnamed", label, re.IGNORECASE)
        if not (TOTAL.fullmatch(label) or may_be_total):
            continue
        rest = table.drop(index=label)
        if len(rest) > 1 and (table.loc[label] == rest.sum()).all():
            data.notice(f"Dropped the {side} {label!r}, which holds totals.")
            table = rest
        elif not may_be_total:
            cause = f"the {side} {label!r} is not the sum of the others; correct or rename it"
            raise data.error(cause)
    return table
