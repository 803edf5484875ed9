"""Give each column of cells its type: numbers, true and false, or text."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd
import pyarrow as pa

from testimator.arrays import Array
from testimator.reading import numerals
from testimator.reading.data import Data
from testimator.reading.layout.outline import Layout

_TEXT = pd.StringDtype("pyarrow", np.nan)
_TRUTH = {"true": 1.0, "false": 0.0}
_SAME_LABEL = re.compile(r"^\+|^-(?=[0.,]*$)|[.,]0{0,2}$")
_GROUPED_BY_POINT = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


def fill(
    data: Data, columns: list[pd.Series], layout: Layout, missing: frozenset[str]
) -> dict[int, str]:
    """Make `data.frame` of the columns that have a heading or a value; return their names."""
    data.has_header = layout.header is not None
    kept = [
        place for place, name in enumerate(layout.names) if name or columns[place].notna().any()
    ]
    if not kept:
        raise data.error("the file has no rows of data")
    names = {
        place: " ".join(layout.names[place].split())
        or (f"Unnamed: {count}" if data.has_header else f"V{count + 1}")
        for count, place in enumerate(kept)
    }
    by_place = {place: typed(columns[place], name, data, missing) for place, name in names.items()}
    data.frame = pd.DataFrame(by_place, copy=False)
    data.frame.columns = list(names.values())
    if by_place[kept[0]].hasnans and not (is_filled := _any_filled(columns)).all():
        data.frame = data.frame[is_filled]
    return names


def _any_filled(columns: list[pd.Series]) -> Array:
    """An empty line is no row; but in a single column it is an empty cell."""
    is_filled = np.full(len(columns[0]), len(columns) == 1)
    for column in columns:
        is_filled |= column.notna().to_numpy()
    return is_filled


def typed(
    column: pd.Series, name: str, data: Data, missing: frozenset[str] = frozenset()
) -> pd.Series:
    """Text becomes numbers or logical values if every cell is one; other types are kept."""
    if column.dtype.kind != "O":
        return without(column, missing, data.decimal)
    codes, distinct = _distinct(column, missing)
    if not any(map(_is_word, distinct[:100])):
        cells = distinct.tolist()
        if (values := _numbers(cells, data.decimal)) is not None:
            data.na_is_missing |= "NA" in cells
            values[np.isin(values, _numbers_among(missing, data.decimal))] = np.nan
            if (written := _spellings(cells, values)) is not None:
                data.spellings[name] = pd.Series(written.take(codes, allow_fill=True), column.index)
            return pd.Series(_by_row(values, codes), column.index, copy=False)
        if (truth := _truth(cells)) is not None:
            return pd.Series(_by_row(truth, codes), column.index).astype("boolean")
    return pd.Series(
        distinct.where(distinct != "").array.take(codes, allow_fill=True), column.index
    )


def _is_word(cell: str) -> bool:
    return not (numerals.is_number(cell) or numerals.is_missing(cell) or cell.lower() in _TRUTH)


def _truth(cells: list[str]) -> Array | None:
    """As 1 and 0. Beside true and false, None may be a third answer."""
    present = {cell.lower() for cell in cells} - (numerals.MISSING - {"none"})
    if not present or not present <= _TRUTH.keys():
        return None
    return np.array([_TRUTH.get(cell.lower(), np.nan) for cell in cells])


def _by_row(values: Array, codes: Array) -> Array:
    """As integers, if every row has one."""
    is_whole = codes.min() >= 0 and (abs(values) < 2**53).all() and not (values % 1).any()
    return (values.astype(np.int64) if is_whole else np.append(values, np.nan))[codes]


def without(column: pd.Series, missing: frozenset[str], decimal: str | None = None) -> pd.Series:
    """The column, with no value where it holds one of the user's marks."""
    if not missing:
        return column
    if column.dtype.kind in "iuf":
        return column.mask(column.isin(_numbers_among(missing, decimal)))
    if isinstance(column.dtype, pd.CategoricalDtype):
        marks = [level for level in column.cat.categories if str(level) in missing]
        return column.cat.remove_categories(marks)
    return column.mask(column.astype(str).str.strip().isin(missing))


def decimal_mark(columns: list[pd.Series], layout: Layout, data: Data) -> str | None:
    """The mark that the columns of numbers show. Between semicolons, 1.709 shows none."""
    samples = [
        sorted({str(cell).strip() for cell in c.array[:1000].dropna()})
        for c in columns
        if c.dtype.kind == "O"
    ]
    cells = [cell for sample in samples if numerals.are_meant_as_numbers(sample) for cell in sample]
    mark = numerals.decimal_mark(cells)
    if mark is None and layout.separator == ";":
        if any(re.fullmatch(r"-?\d+,\d{3}", cell) for cell in cells) and "." not in "".join(cells):
            return ","
        for sample in samples:
            if all(numerals.PATTERNS[","].fullmatch(c) or numerals.is_missing(c) for c in sample):
                for cell in filter(_GROUPED_BY_POINT.fullmatch, sample):
                    raise data.error(numerals.ambiguity(cell))
    return mark or ("." if any(map(_shows_thousands, samples)) else None)


def _shows_thousands(cells: list[str]) -> bool:
    """Whoever writes the decimal 3,750 with its last zero would not write 950 without any."""
    has_last_zero = any(re.fullmatch(r"[1-9]\d{0,2},\d\d0", cell) for cell in cells)
    is_grouped = all(re.fullmatch(r"-?\d{1,3}(,\d{3})?|\D*", cell) for cell in cells)
    return has_last_zero and is_grouped and any(re.fullmatch(r"\d{3}", cell) for cell in cells)


def _distinct(column: pd.Series, missing: frozenset[str]) -> tuple[Array, pd.Index]:
    """The different cells, and each row's place among them."""
    is_coded = isinstance(column.dtype, pd.CategoricalDtype)
    codes, found = (column.cat.codes, column.cat.categories) if is_coded else pd.factorize(column)
    cells = found.astype(_TEXT).str.strip()
    return np.asarray(codes), cells.where(~cells.isin(missing), "") if missing else cells


def _numbers(cells: list[str], decimal: str | None) -> Array | None:
    if decimal != ",":
        try:  # Much the quicker way, where the numbers are plain.
            plain = pa.array([cell or None for cell in cells], pa.string()).cast(pa.float64())
            return np.array(plain)
        except pa.ArrowInvalid:
            pass
    return numerals.values(cells, decimal)


def _numbers_among(marks: Iterable[str], decimal: str | None) -> list[float]:
    readings = (numerals.values([mark], decimal or ".") for mark in marks)
    return [float(each[0]) for each in readings if each is not None]


def _spellings(cells: list[str], values: Array) -> pd.Categorical | None:
    """The cells as labels, if two of them are one number. But 2 and 2.0 are one label too."""
    known = ~np.isnan(values)
    different = len(pd.unique(values[known] + 0.0))
    if different == known.sum():
        return None
    written = pd.Categorical(
        [
            _SAME_LABEL.sub("", cell) if is_known else None
            for cell, is_known in zip(cells, known, strict=True)
        ]
    )
    return written if len(written.categories) > different else None
