"""Rows of totals and averages, which people keep beside their data."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from testimator.arrays import Array, Numbers
from testimator.reading.data import LARGEST, Data

_SUFFIX = r"\W*(\(.*\))?"
TOTAL = re.compile(
    rf"((grand|row|col(umn)?) )?(totals?|sums?|all|overall|gesamt|summe){_SUFFIX}", re.IGNORECASE
)
_OTHER = re.compile(rf"(mean|average|avg|median|sd|st(d|andard)\W*dev\w*|pooled){_SUFFIX}", re.I)
_STATISTICS: list[Callable[[Array], Any]] = [np.sum, np.mean, np.median, lambda x: x.std(ddof=1)]
EDGE = 5
"""How far from the end such a row may lie."""


def is_rounding_of(shown: float, value: Numbers) -> bool:
    """Whether `shown` is the value, to the digits that it shows."""
    digits = next((digits for digits in range(12) if round(shown, digits) == shown), 12)
    return bool(abs(shown - value) <= 0.51 * 10.0**-digits + 1e-3 * abs(shown))


def without_summaries(data: Data) -> Data:
    """The cases alone. A row that is labelled as a summary but is none that we know is refused."""
    rows = len(data.frame)
    texts = [index for index, dtype in enumerate(data.frame.dtypes) if dtype.kind == "O"]
    edge = sorted({0, *range(max(rows - EDGE, 0), rows)})
    labelled = {
        row: label
        for index in texts
        for row, label in zip(edge, data.frame.iloc[edge, index].astype(object), strict=True)
        if isinstance(label, str)
        and (TOTAL.fullmatch(label.strip()) or _OTHER.fullmatch(label.strip()))
        and _is_alone(data, index, label)
    }
    if not labelled and not (data.is_file and _ends_in_bare_sums(data)):
        return data
    numbers = data.frame.select_dtypes("number").to_numpy(float)
    cases = np.delete(np.arange(rows), list(labelled) or [rows - 1])
    dropped = [row for row in labelled if _summarises(numbers[row], numbers[cases])]
    for row, label in labelled.items():
        if row not in dropped and len(label.strip()) > 3:  # SD and ALL are names too.
            cause = f"{label!r} looks like a summary and not a case; delete the row, or rename it"
            raise data.error(cause, row=row)
    dropped = dropped if labelled else [rows - 1]
    for row in dropped:
        data.notice(f"Dropped row {data.frame.index[row]}, which summarises the others.")
    return replace(data, frame=data.frame.iloc[np.delete(np.arange(rows), dropped)])


def _is_alone(data: Data, index: int, label: str) -> bool:
    """A level such as Average is shared by several rows."""
    return bool((data.frame.iloc[:, index] == label).sum() == 1)


def _summarises(row: Array, cases: Array) -> bool:
    columns = [column[np.abs(column) < LARGEST] for column in cases.T]
    agreeing = [
        len(column) > 1 and any(is_rounding_of(shown, each(column)) for each in _STATISTICS)
        for shown, column in zip(row.tolist(), columns, strict=True)
        if np.isfinite(shown)
    ]
    return 2 * sum(agreeing) >= len(agreeing)


def _ends_in_bare_sums(data: Data) -> bool:
    last, numbers = data.frame.iloc[-1], data.frame.select_dtypes("number")
    filled = [column for _, column in numbers.items() if np.isfinite(column.iloc[-1])]
    if len(data.frame) < 6 or len(filled) < 2 or last.count() > len(filled):
        return False
    stands_out = any(abs(c.iloc[-1]) > c.iloc[:-1].abs().max() for c in filled)
    return stands_out and all(
        is_rounding_of(float(column.iloc[-1]), column.iloc[:-1].sum()) for column in filled
    )
