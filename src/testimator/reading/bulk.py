"""Parse rows with pyarrow: measurements straight to numbers, and all else as coded text."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from testimator.reading import numerals
from testimator.reading.layout import Layout
from testimator.reading.lines import UNIT_SEPARATOR
from testimator.reading.settings import Settings

_TEXT = pa.dictionary(pa.int32(), pa.string())
_NULLS = ["", "NA", "N/A", "n/a", "#N/A", "NULL", "."]


@dataclass(frozen=True)
class Measured:
    """The columns of a large file that are no labels, so that their spelling need not be kept."""

    columns: frozenset[int] = frozenset()
    decimal: str | None = None
    """The file's decimal mark, if they show it."""
    nulls: tuple[str, ...] = ()
    has_na: bool = False

    @classmethod
    def among(cls, rows: list[list[str]], settings: Settings) -> "Measured":
        """Those whose first cells are numbers, mostly different, and each spelt in one way."""
        nulls = (*_NULLS, *settings.missing)
        cells = [[cell.strip() for cell in column] for column in zip(*rows, strict=False)]
        mark = settings.decimal or numerals.decimal_mark(
            c for each in cells[:50] for c in each[:50]
        )
        columns = frozenset(
            place
            for place, column in enumerate(cells)
            if mark and _are_measurements(set(column) - set(nulls), len(rows), mark)
        )
        has_na = any("NA" in cells[place] for place in columns)
        return cls(columns, mark if columns else None, nulls, has_na)


def _are_measurements(cells: set[str], rows: int, mark: str) -> bool:
    if 2 * len(cells) <= rows or any(
        cell.startswith("0") and cell[1:2].isdigit() for cell in cells
    ):
        return False
    if any({".": ",", ",": "."}[mark] in cell for cell in cells):
        return False
    try:
        return len({float(cell.replace(",", ".")) for cell in cells}) == len(cells)
    except ValueError:
        return False


def parse_file(
    path: Path, encoding: str, layout: Layout, measured: Measured
) -> list[pd.Series] | None:
    """The columns below the header; None if a line there is anything but a regular row."""
    where = {"skip_rows": layout.first_row - 1, "encoding": encoding}
    marks = csv.ParseOptions(delimiter=layout.separator, ignore_empty_lines=False)
    try:
        with pa.OSFile(str(path)) as file:
            table = _parse(file, layout.width, marks, measured, **where)
    except (pa.ArrowInvalid, UnicodeDecodeError):
        return None
    index = pd.RangeIndex(layout.first_row, layout.first_row + table.num_rows)
    if not table.num_rows or _hides_lines(table, layout) or _hides_na(table, measured):
        return None
    arrays = table.columns
    del table
    columns = _to_pandas(arrays, index)
    is_filled = np.zeros(len(index), bool)
    for column in columns:
        is_filled |= column.notna().to_numpy()
        if is_filled.all():
            return columns
    return [column[is_filled] for column in columns] if is_filled.any() else None


def parse_lines(
    lines: list[str], numbers: list[int], layout: Layout, measured: Measured
) -> tuple[list[pd.Series], Measured]:
    """The columns of regular lines, and which of them did prove to be measurements."""
    content = pa.py_buffer("\n".join([*lines, ""]).encode())
    lines.clear()
    marks = csv.ParseOptions(delimiter=UNIT_SEPARATOR, quote_char=False, ignore_empty_lines=False)
    try:
        table = _parse(content, layout.width, marks, measured)
    except pa.ArrowInvalid:
        table = None
    if table is None or _hides_na(table, measured):
        measured = replace(measured, columns=frozenset())
        table = _parse(
            content, layout.width, marks, measured, block_size=min(len(content) + 1, 2**28)
        )
    return _to_pandas(table.columns, pd.Index(numbers)), measured


def _parse(source: Any, width: int, marks: Any, measured: Measured, **where: Any) -> pa.Table:
    types = {str(i): pa.float64() if i in measured.columns else _TEXT for i in range(width)}
    cells = csv.ConvertOptions(
        column_types=types,
        null_values=list(measured.nulls),
        decimal_point=measured.decimal or ".",
    )
    where.setdefault("block_size", max(2**22, 10_000 * width))
    table = csv.read_csv(source, csv.ReadOptions(column_names=list(types), **where), marks, cells)
    return table.unify_dictionaries()


def _texts(table: pa.Table) -> dict[int, pa.Array]:
    """The different cells of each column of text."""
    return {i: c.chunk(0).dictionary for i, c in enumerate(table.columns) if c.type == _TEXT}


def _hides_lines(table: pa.Table, layout: Layout) -> bool:
    """Whether a comment, a repeated header or a quoted line break lies among the rows."""
    texts = _texts(table)
    if 0 in texts and pc.any(pc.match_substring_regex(texts[0], "^ *#")).as_py():
        return True
    first = next((i for i in texts if layout.names[i]), None)
    if first is not None and pc.any(pc.equal(texts[first], layout.names[first])).as_py():
        return True
    return any(pc.any(pc.match_substring_regex(t, "[\r\n]|^---")).as_py() for t in texts.values())


def _hides_na(table: pa.Table, measured: Measured) -> bool:
    """Whether the level NA depends on how the missing measurements were spelt."""
    has_gaps = any(table.column(place).null_count for place in measured.columns)
    if measured.has_na or not has_gaps:
        return False
    return any(pc.any(pc.equal(cells, "NA")).as_py() for cells in _texts(table).values())


def _to_pandas(arrays: list[pa.ChunkedArray], index: pd.Index) -> list[pd.Series]:
    """Each array is given up as soon as it is copied."""
    columns = []
    while arrays:
        array = arrays.pop(0).combine_chunks()
        if array.type == _TEXT:
            values = pd.Categorical.from_codes(
                array.indices.to_numpy(), pd.Index(array.dictionary.to_pandas()), validate=False
            )
            values = values.remove_categories("") if "" in values.categories else values
        else:
            values = array.to_numpy(zero_copy_only=False)
        columns.append(pd.Series(values, index, copy=False))
    return columns
