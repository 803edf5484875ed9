"""Set aside the rows of totals and averages that people keep beside their data."""

from dataclasses import replace

import numpy as np
import pandas as pd

from testimator.arrays import Array
from testimator.errors import InputError, listing
from testimator.reading import columns, numerals
from testimator.reading.data import LARGEST, Data
from testimator.reading.summaries.looks import Labels
from testimator.reading.summaries.search import Search

MOST_CELLS = 3e6
"""Of a larger table, a few columns are evidence enough."""


def without_summaries(data: Data) -> Data:
    """The cases alone. A row that may be either is refused."""
    if len(data.frame) < 3 or not (values := _numbers(data)).size:
        return data
    found = Search(values, Labels(data.frame))
    evident, in_doubt = (data.frame.index[sorted(each)] for each in (found.evident, found.in_doubt))
    if data.rows_are_settled:
        if len(evident):
            data.notice(f"As asked, kept {_rows(evident)}, where others seem to be summarised.")
        return data
    if len(in_doubt):
        every = data.frame.index[sorted(found.evident + found.in_doubt)]
        raise InputError(
            f"{data.source}, {_rows(in_doubt)}: looks like a summary of other rows, but may be a "
            f"case; add {','.join(map(str, every))} to `drop_rows`, or none to keep it"
        )
    if not len(evident):
        return data
    data.notice(f"Dropped {_rows(evident)}, where other rows are summarised.")
    return _without(data, found.evident)


def _rows(labels: pd.Index) -> str:
    return f"{'rows' if len(labels) > 1 else 'row'} {listing(labels, 20)}"


def _is_text(column: pd.Series) -> bool:
    return column.dtype == object or isinstance(column.dtype, pd.StringDtype)


def _numbers(data: Data) -> Array:
    """Rows by columns. A word such as Total does not hide the numbers of its column."""
    numeric = [
        column
        for _, column in data.frame.items()
        if column.dtype.kind in "iuf"
        or (_is_text(column) and numerals.are_meant_as_numbers(column.array[:30].tolist()))
    ]
    if len(numeric) > (most := int(np.clip(MOST_CELLS / len(data.frame), 3, 40))):
        numeric = [numeric[round(place)] for place in np.linspace(0, len(numeric) - 1, most)]
    values = np.array([_numbers_in(column, data.decimal) for column in numeric], float).T
    values[np.abs(values) > LARGEST] = np.nan
    return values


def _numbers_in(column: pd.Series, decimal: str | None) -> Array:
    if not _is_text(column):
        return column.to_numpy()
    codes, distinct = pd.factorize(column)
    cells = [str(cell).strip() for cell in distinct.tolist()]
    values = numerals.values([c if numerals.is_number(c) else "" for c in cells], decimal or ".")
    return np.full(len(column), np.nan) if values is None else np.append(values, np.nan)[codes]


def _without(data: Data, rows: list[int]) -> Data:
    """A column that was text only for a word in these rows gets its type."""
    cases = replace(data, frame=data.frame.iloc[np.delete(np.arange(len(data.frame)), rows)])
    for place, (name, column) in enumerate(data.frame.items()):
        if _is_text(column) and numerals.parse(column, data.decimal) is None:
            retyped = columns.typed(cases.frame.iloc[:, place], name, cases)
            if retyped.dtype.kind != "O":
                cases.frame.isetitem(place, retyped)
    return cases
