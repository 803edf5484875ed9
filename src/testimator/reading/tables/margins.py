"""The totals and the empty lines of a table of counts, which are no part of it."""

import re

import numpy as np

from testimator.arrays import Array
from testimator.errors import listing
from testimator.reading.data import Data
from testimator.reading.tables.counts import Counts

SIDES = ("stratum", "row", "column")
DOUBTFUL, PLAIN = 1e-2, 1e-4
"""The chances of a coincidence below which a sum is asked about, and taken for a total."""
MOST_LINES = 1000
"""Past this many, a table is no printed one with subtotals."""

_TOTAL = re.compile(
    r"((grand|row|col(umn)?|sub)\W?)?(totals?|sums?|gesamt|summe)\W*(\(.*\))?", re.I
)
_MAYBE_TOTAL = re.compile(r".*total|(both|all|any|overall|combined|n)\b|$|Unnamed", re.I)
_SHARES = re.compile(r"%|per ?cent|\bpct\b", re.IGNORECASE)


def without_totals(counts: Counts, data: Data, axes: list[int], asks: bool) -> Counts:
    """A line is a total if it is the sum of the others, and its label or its size says so."""
    corner = counts.labels[1][-1]
    has_corner = corner == counts.labels[2][-1] and not corner.isdigit()
    has_corner = has_corner and all(_sums(_lines(counts, axis))[-1] for axis in (1, 2))
    for axis in axes:
        while (found := _total(counts, axis, data, corner if has_corner else None, asks)) >= 0:
            data.notice(
                f"Dropped the {SIDES[axis]} {counts.labels[axis][found]!r}, which holds totals."
            )
            counts = counts.keeping(axis, np.arange(len(counts.labels[axis])) != found)
        if asks and len(counts.labels[axis]) <= MOST_LINES:
            _refuse_other_totals(_lines(counts, axis), counts.labels[axis], SIDES[axis], data)
    return counts


def _lines(counts: Counts, axis: int) -> Array:
    """A row for each stratum, row or column, with all its counts."""
    return np.moveaxis(counts.values, axis, 0).reshape(counts.values.shape[axis], -1)


def _sums(lines: Array) -> Array:
    """Which lines are the sum of all the others, if there are two or more of those."""
    return (2 * lines == lines.sum(axis=0)).all(axis=1) & (lines.any(axis=1).sum() > 2)


def _coincidence(line: Array, lines: Array) -> float:
    """Roughly, the chance that Poisson counts would add up to this line by accident."""
    unit = max(np.gcd.reduce(lines.astype(np.int64), axis=None), 1)  # Of rounded counts.
    return float(np.exp(-np.log1p(4 * np.pi * line / unit).sum() / 2))


def _total(counts: Counts, axis: int, data: Data, corner: str | None, asks: bool) -> int:
    """The position of a total along this axis, or -1."""
    lines = _lines(counts, axis)
    for position in np.flatnonzero(_sums(lines)).tolist():
        label = counts.labels[axis][position]
        if label == corner or _TOTAL.fullmatch(label) or _MAYBE_TOTAL.match(label):
            return position
        chance = _coincidence(lines[position], lines) if asks else 1.0
        # Rows in proportion add up as soon as their sizes do, as with genotypes of 1 : 2 : 1.
        if chance < PLAIN and np.linalg.matrix_rank(lines) > 1:
            return position
        fact = f"{SIDES[axis]} {label!r} is the sum of the others"
        if chance < DOUBTFUL:
            raise data.error(
                f"the {fact}; to drop it, label it Total; to count it, set `drop_rows` to none"
            )
        data.notice(f"The {fact}, yet was counted.")
    return -1


def _refuse_other_totals(lines: Array, labels: list[str], side: str, data: Data) -> None:
    """Subtotals, and totals that do not add up."""
    remedy = "correct or remove it; to count it, set `drop_rows` to none"
    above = np.cumsum(lines, axis=0) - lines
    starts = {sums.tobytes(): position for position, sums in enumerate(above)}
    for position, (line, label) in enumerate(zip(lines, labels, strict=True)):
        start = starts.get((above[position] - line).tobytes(), position)
        is_part = start > 0 or position < len(lines) - 1
        is_subtotal = is_part and lines[start:position].any(axis=1).sum() > 1
        if is_subtotal and (
            "total" in label.lower() or _coincidence(line, lines) * len(lines) ** 2 < DOUBTFUL
        ):
            raise data.error(f"the {side} {label!r} is the sum of some before it; {remedy}")
        if _TOTAL.fullmatch(label) and line.any():
            raise data.error(f"the {side} {label!r} is not the sum of the others; {remedy}")


def without_empty_lines(counts: Counts, data: Data) -> Counts:
    for axis in (1, 2, 0):
        is_filled = _lines(counts, axis).sum(axis=1) > 0
        if axis and is_filled.sum() < 2:
            raise data.error("a table needs counts in at least two rows and two columns")
        if not is_filled.all():
            empty = counts.keeping(axis, ~is_filled).labels[axis]
            data.notice(f"Dropped the empty {SIDES[axis]} {listing(map(repr, empty))}.")
            counts = counts.keeping(axis, is_filled)
    return counts


def refuse_percentages(counts: Counts, data: Data) -> None:
    """Whole percentages are counts to all appearances, unless a heading gives them away."""
    for side, across in ("row", 2), ("column", 1):
        if (np.abs(counts.values.sum(axis=across) - 100) <= 1).all():
            if heading := next(filter(_SHARES.search, data.names), None):
                raise data.error("these are percentages, and the rule needs counts", heading)
            data.notice(f"Every {side} sums to 100. If these are percentages, the result is wrong.")
