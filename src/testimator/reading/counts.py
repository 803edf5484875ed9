"""A two-way table of counts, from long counts or one row per case."""

import re

import numpy as np
import pandas as pd

from testimator.arrays import Array
from testimator.errors import InputError
from testimator.reading.data import Data
from testimator.reading.totals import without_summaries

COUNT_NAMES = re.compile(r"freq(uency)?|counts?|n", re.IGNORECASE)
MOST_CELLS = 1_000_000
MOST_COUNT = 1e18


def invalid_counts(values: Array) -> Array:
    return ~((values >= 0) & (values <= MOST_COUNT) & (values == np.floor(values)))


def count_complaint(value: float) -> str:
    return f"{value:g} is not a count; counts are whole numbers from 0 to 1e18, not percentages"


def read_counts(data: Data, name: str) -> Array:
    values = data.numbers(name, complete=True, decimal=".")  # A count has no decimal comma.
    if (invalid := invalid_counts(values)).any():
        raise data.error(count_complaint(values[invalid.argmax()]), name, int(invalid.argmax()))
    return values


def tabulate(data: Data, rows: str, columns: str, count: str | None) -> pd.DataFrame:
    """Cross two columns, adding up `count`, or the cases if there is none."""
    if data.find(rows) == data.find(columns):
        raise InputError(f"rows and columns both name {rows!r}")
    data = without_summaries(data)
    if count is None and (likely := _unnamed_count(data, [data.find(rows), data.find(columns)])):
        raise data.error(f"each row seems to be a cell, not a case; add count {likely!r}")
    weights = np.ones(len(data.frame)) if count is None else read_counts(data, count)
    down, across = data.labels(rows), data.labels(columns)
    kept = data.complete_rows({rows: down.isna(), columns: across.isna()})
    shape = len(down.categories), len(across.categories)
    if shape[0] * shape[1] > MOST_CELLS:
        raise data.error(f"a table of {shape[0]:,} by {shape[1]:,} is past the limit of 1e6 cells")
    cells = np.ravel_multi_index((down.codes[kept], across.codes[kept]), shape)
    counts = np.bincount(cells, weights[kept], shape[0] * shape[1]).reshape(shape)
    return pd.DataFrame(counts, down.categories.astype(str), across.categories.astype(str))


def _unnamed_count(data: Data, crossed: list[str]) -> str | None:
    """A column that seems to hold counts, because no cell is listed twice."""
    numeric = [
        n
        for n in data.names
        if n not in crossed and not data.is_row_label(n) and data.is_numeric(n)
    ]
    if numeric and not data.frame.duplicated(crossed).any():
        return numeric[-1]
    count = next(filter(COUNT_NAMES.fullmatch, numeric), None)
    others = [name for name in data.names if name != count and not data.is_row_label(name)]
    return count if count and not data.frame.duplicated(others).any() else None
