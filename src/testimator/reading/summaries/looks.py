"""What the labels of a row suggest. That only sets how much evidence its numbers must give."""

import re
from enum import Enum

import numpy as np
import pandas as pd

from testimator.reading import numerals
from testimator.reading.summaries.evidence import BY_NAME, Statistic, total

_AVERAGE = re.compile(r"\b(mean|average|avg)\b", re.IGNORECASE)


class Look(Enum):
    """Each with the strengths of `Evidence` at which we ask, and at which we drop."""

    SUMMARY = (0.5, 1.7)
    ODD = (1.5, 3.0)
    """A label is lacking where the others have one, or is a word among numbers."""
    CASE = (2.7, 4.5)

    def __init__(self, ask: float, drop: float) -> None:
        self.ask, self.drop = ask, drop


class Labels:
    """The columns of a table that are not numbers."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self.columns = [column for _, column in frame.items() if column.dtype.kind in "OM"]
        if frame.index.dtype.kind == "O" and frame.index.nlevels == 1:
            self.columns.append(frame.index.to_series())

    def look(self, row: int) -> Look:
        looks = [_look(column.array[row], column) for column in self.columns]
        return min(looks, key=lambda look: look.ask, default=Look.CASE)

    def named(self, row: int) -> list[Statistic]:
        """The statistics that the row's labels name, if these are its own."""
        found = [each for column in self.columns for each in _named(column.array[row])]
        return found if found and self.look(row) is Look.SUMMARY else []

    def called_averages(self) -> list[int]:
        """The rows that alone have such a label. A long table is no ranking."""
        texts = (column for column in self.columns if len(column) <= 1000)
        found = (
            [i for i, label in enumerate(c.tolist()) if _AVERAGE.search(str(label))] for c in texts
        )
        return sorted({rows[0] for rows in found if len(rows) == 1})

    def totals_like(self, row: int) -> list[int]:
        """If the row is called a total: it, and the few others that are."""
        for column in self.columns:
            if total in _named(label := column.array[row]):
                is_total = column.astype(str).str.contains("total", case=False).to_numpy(bool)
                if is_total[row] and 3 * is_total.sum() <= len(column):
                    return np.flatnonzero(is_total).tolist()
                if (column == label).sum() == 1:
                    return [row]
        return []


def _named(label: object) -> list[Statistic]:
    if not isinstance(label, str):
        return []
    words = re.sub(r"\(.*\)", "", label.lower()).strip(" .:*")
    return next((some for key, some in BY_NAME.items() if re.search(rf"\b({key})\b", words)), [])


def _look(label: object, column: pd.Series) -> Look:
    sample = column.iloc[:: len(column) // 1000 + 1]
    if not isinstance(label, str):
        is_lacking = pd.isna(label) is True and 3 * sample.isna().sum() <= len(sample)
        return Look.ODD if is_lacking else Look.CASE
    times = (sample == label).sum()
    if _named(label):
        if times <= 1:
            return Look.SUMMARY
        # Subtotals share their label, but so do the cases that are rated Average.
        return Look.ODD if 3 * times <= len(sample) and len(label) > 4 else Look.CASE
    is_word = not numerals.resembles_number(label) and times <= 1
    return Look.ODD if is_word and numerals.are_meant_as_numbers(sample) else Look.CASE
