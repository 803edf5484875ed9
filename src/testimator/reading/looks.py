"""What the labels of a row suggest. That only sets how much evidence its numbers must give."""

import re
from enum import Enum

import pandas as pd

from testimator.reading import numerals

_SUMMARY = re.compile(
    r"\b((sub)?total[es]?|sum[ms]?[ae]?|(ins)?gesamt|overall|pooled|combined|mean|average"
    r"|avg|median|std?\W*dev\w*|standard (deviation|error))\b"
    r"|^\W*(all|sd|se|sem|std|n|count|min|max|minimum|maximum|var|variance)\W*(\(.*\))?$",
    re.IGNORECASE,
)


class Look(Enum):
    """Each with the strengths of `Evidence` at which we ask, and at which we drop."""

    SUMMARY = (0.5, 1.3)
    ODD = (1.5, 3.0)
    """A label is lacking where the others have one, or is a word among numbers."""
    CASE = (2.7, 4.5)


class Labels:
    """The columns of a table that are not numbers."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self.columns = [column for _, column in frame.items() if column.dtype.kind in "OM"]
        if frame.index.dtype.kind == "O" and frame.index.nlevels == 1:
            self.columns.append(frame.index.to_series())

    def look(self, row: int) -> Look:
        looks = [_look(column.array[row], column) for column in self.columns]
        return min(looks, key=lambda look: look.value, default=Look.CASE)

    def name_summary(self, row: int) -> bool:
        """A quicker way to tell whether the look is SUMMARY."""
        labels = (column.array[row] for column in self.columns)
        has_word = any(isinstance(label, str) and _SUMMARY.search(label) for label in labels)
        return has_word and self.look(row) is Look.SUMMARY


def _look(label: object, column: pd.Series) -> Look:
    sample = column.iloc[:: len(column) // 1000 + 1]
    if not isinstance(label, str):
        is_lacking = pd.isna(label) is True and 3 * sample.isna().sum() <= len(sample)
        return Look.ODD if is_lacking else Look.CASE
    times = (sample == label).sum()
    if _SUMMARY.search(label):
        if times <= 1:
            return Look.SUMMARY
        # Subtotals share their label, but so do the cases that are rated Average.
        return Look.ODD if 3 * times <= len(sample) and len(label) > 4 else Look.CASE
    is_word = not numerals.resembles_number(label) and times <= 1
    return Look.ODD if is_word and numerals.are_meant_as_numbers(sample) else Look.CASE
