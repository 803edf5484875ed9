"""Numbers as people type them: decimal commas, grouped digits and markers of a missing value."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from testimator.arrays import Array

MISSING = frozenset({"", "na", "n/a", "nan", "null", "none", "#n/a", "<na>", ".", "-", "?"})
NEVER_A_LEVEL = frozenset({"nan", "NaN", "NULL", "#N/A", "<NA>", ".", "?"})
MAYBE_A_LEVEL = frozenset({"NA", "N/A", "n/a", "-"})
MINUS, GROUPERS = "\u2212", "' \u00a0\u2009\u202f\u2019"


def _pattern(decimal: str, group: str) -> re.Pattern[str]:
    whole = rf"(?:[1-9][0-9]{{0,2}}(?:[{group}{GROUPERS}][0-9]{{3}})+|[0-9]+)"
    digits = rf"(?:{whole}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)"
    return re.compile(rf"[-+{MINUS}]?{digits}(?:[eE][-+]?[0-9]+)?|[-+]?(?i:inf|infinity)")


PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_TO_PYTHON = {
    ".": str.maketrans(MINUS, "-", "," + GROUPERS),
    ",": str.maketrans(MINUS + ",", "-.", "." + GROUPERS),
}
_DECORATED = re.compile(r"[<>=~$€£(]*\s*[-+]?[$€£]?[0-9.,]*[0-9][0-9.,]*\s*[%€*)]?")


def is_number(cell: str) -> bool:
    return bool(PATTERNS["."].fullmatch(cell) or PATTERNS[","].fullmatch(cell))


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def resembles_number(cell: str) -> bool:
    """Also true of `<5`, `12%` and `1.2.3`, which are mistakes and no levels of a factor."""
    return is_number(cell) or bool(_DECORATED.fullmatch(cell))


def are_meant_as_numbers(column: pd.Series | list[Any]) -> bool:
    """Whether the cells are numbers, apart from mistakes."""
    cells = column if isinstance(column, list) else column.dropna().head(1000).tolist()
    present = [text for cell in cells if not is_missing(text := str(cell).strip())]
    different = set(present)
    numbers = set(filter(resembles_number, different))
    if not any(map(is_number, numbers)):  # Then <25 and >35 name classes.
        numbers = {cell for cell in numbers if not cell.startswith(("<", ">"))}
    # Many different numbers make a column numeric even if most cells say "not detected".
    is_varied = len(numbers) >= max(5, len(different) / 2)
    return is_varied or 2 * sum(cell in numbers for cell in present) >= max(len(present), 1)


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The one mark that the cells give evidence for, if there is one."""
    readings = {tuple(mark for mark in PATTERNS if PATTERNS[mark].fullmatch(c)) for c in cells}
    marks = [reading[0] for reading in readings if len(reading) == 1]
    return marks[0] if len(marks) == 1 else None


def values(cells: list[str], mark: str | None = None) -> Array | None:
    """The cells as numbers, NaN where missing; None unless every cell has exactly one reading."""
    marks = [
        each
        for each, pattern in PATTERNS.items()
        if all(pattern.fullmatch(cell) or is_missing(cell) for cell in cells)
    ]
    if not marks or (cells and all(map(is_missing, cells))):
        return None
    if len(marks) > 1 and mark is None and any("," in cell for cell in cells):
        return None
    table = _TO_PYTHON[mark if mark in marks else marks[0]]
    return np.array([np.nan if is_missing(c) else float(c.translate(table)) for c in cells])


def parse(column: pd.Series, mark: str | None = None) -> pd.Series | None:
    """`values` for a column."""
    codes, distinct = pd.factorize(column)
    numbers = values([str(cell).strip() for cell in distinct.tolist()], mark)
    return None if numbers is None else pd.Series(np.append(numbers, np.nan)[codes], column.index)


def ambiguity(cell: str) -> str:
    return (
        f"the separator in {cell!r} may mark decimals or thousands; "
        "give the decimal mark with `decimal`"
    )


def complaint(column: pd.Series) -> tuple[int, str]:
    """The position of the cell that keeps `parse` from reading the column, and what is wrong."""
    cells = column.astype(object).fillna("").astype(str).str.strip().tolist()
    present = [(position, cell) for position, cell in enumerate(cells) if not is_missing(cell)]
    signs = {re.sub(r"[-+0-9.,\s]", "", cell) for _, cell in present}
    if len(signs) == 1 and (sign := signs.pop()) in ("%", "$", "€", "£"):
        return present[0][0], f"{present[0][1]!r} is not a number; remove the {sign} from each cell"
    for position, cell in present:
        if not is_number(cell):
            return position, f"{cell!r} is not a number; see `missing` and `drop_rows`"
    for position, cell in present:
        if "," in cell and all(pattern.fullmatch(cell) for pattern in PATTERNS.values()):
            return position, ambiguity(cell)
    usual = max(PATTERNS.values(), key=lambda mark: sum(bool(mark.fullmatch(c)) for c in cells))
    for position, cell in present:
        if not usual.fullmatch(cell):
            return position, f"{cell!r} has another decimal mark than the rest of the column"
    return 0, "the column holds no numbers"
