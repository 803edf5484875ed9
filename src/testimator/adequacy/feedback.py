"""Find the columns that hold earlier responses, whether `lag` made them or the user did."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from testimator.adequacy.layout import Layout
from testimator.arrays import Array, Numbers

LONGEST = 60
FIRST_ROWS = 300
"""These sift the candidates cheaply."""


@dataclass(frozen=True)
class Feedback:
    """A column that holds the response of `lag` periods before.

    One that `accumulates` is the earlier level of a response in differences: diff(y) ~ lag(y).
    """

    lag: int
    accumulates: bool = False
    multiplier: Numbers = 1.0
    """In an interaction, what multiplies the earlier response in each row."""


def interaction(y: Array, column: Array, lag: int, layout: Layout) -> Feedback:
    """Of a column that is a fixed multiple, row by row, of the response `lag` periods before."""
    sources = layout.sources(lag)
    is_known = (sources >= 0) & (y[sources] != 0)
    multiplier = np.divide(column, y[sources], out=np.zeros(len(y)), where=is_known)
    return Feedback(lag, multiplier=multiplier)


def find_feedback(y: Array, columns: Mapping[int, Array], layout: Layout) -> dict[int, Feedback]:
    if layout.periods is None:
        return {}
    first, tolerance = Layout(layout.periods[:FIRST_ROWS]), 1e-7 * y.std()
    candidates = [*map(Feedback, range(1, LONGEST + 1)), Feedback(1, accumulates=True)]

    def holding(feedback: Feedback, indices: list[int], sources: Array) -> list[int]:
        rows = np.flatnonzero(sources >= 0)
        if len(rows) < 5 or not indices:
            return []
        table = np.array([columns[index][: len(sources)] for index in indices], float)
        held = table[:, rows] - table[:, sources[rows]] * feedback.accumulates
        errors = np.abs(held - y[sources[rows]]).max(axis=1)
        return [index for index, error in zip(indices, errors, strict=True) if error <= tolerance]

    found: dict[int, Feedback] = {}
    for candidate in candidates:
        others = [index for index in columns if index not in found]
        if likely := holding(candidate, others, first.sources(candidate.lag)):
            sure = holding(candidate, likely, layout.sources(candidate.lag))
            found |= dict.fromkeys(sure, candidate)
    return found
