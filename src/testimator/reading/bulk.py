"""Parse regular rows with pyarrow: measurements straight to numbers, and all else as coded text."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from testimator.reading import numerals
from testimator.reading.settings import Settings

Pieces = Callable[[], Iterable[Any]]
"""Gives the rows in pieces that pyarrow can read, so that it never holds the whole table."""

_TEXT = pa.dictionary(pa.int32(), pa.string())
_NULLS = ["", "NA", "N/A", "n/a", "#N/A", "NULL", "."]


@dataclass
class Parser:
    width: int
    measured: set[int] = field(default_factory=set)
    """The columns of a large file that are no labels, so that their spelling need not be kept."""
    decimal: str | None = None
    nulls: list[str] = field(default_factory=list)
    has_na: bool = False
    """Whether missing measurements are written NA."""

    @classmethod
    def like(cls, rows: list[list[str]], width: int, settings: Settings) -> "Parser":
        """A parser for a large file whose first rows are these."""
        nulls = [*_NULLS, *settings.missing]
        cells = [set(column) for column in zip(*(r for r in rows if len(r) == width), strict=True)]
        numbers = (cell for row in rows[:20] for cell in row[:200])
        mark = settings.decimal or numerals.decimal_mark(numbers)
        measured = {
            place
            for place, column in enumerate(cells)
            if place != settings.spelt and _are_measurements(column - set(nulls), len(rows), mark)
        }
        return cls(width, measured, mark, nulls, any("NA" in cells[place] for place in measured))

    def parse(self, pieces: Pieces, marks: csv.ParseOptions, encoding: str = "utf8") -> list[Any]:
        """An array of floats or a `Categorical` for each column. An odd row raises ValueError."""
        while True:
            try:
                columns = self._columns(pieces, marks, encoding)
            except pa.ArrowInvalid as error:
                place = re.match(r"In CSV column #(\d+)", str(error))
                if not (place and (unsure := self.measured & {int(place[1])})):
                    raise
            else:
                if not (unsure := self._may_hide_na(columns)):
                    return columns
            self.measured -= unsure

    def _columns(self, pieces: Pieces, marks: csv.ParseOptions, encoding: str) -> list[Any]:
        types = {str(i): pa.float64() if i in self.measured else _TEXT for i in range(self.width)}
        blocks = csv.ReadOptions(
            column_names=list(types), encoding=encoding, block_size=max(2**21, 4000 * self.width)
        )
        cells = csv.ConvertOptions(
            column_types=types, null_values=self.nulls, decimal_point=self.decimal or "."
        )
        numbers = {place: np.empty(0) for place in self.measured}
        texts: dict[int, list[pa.Array]] = {i: [] for i in range(self.width) if i not in numbers}
        count = 0
        for piece in pieces():
            table = csv.read_csv(piece, blocks, marks, cells)
            for place, values in numbers.items():
                values.resize(count + table.num_rows, refcheck=False)
                values[count:] = table.column(place).to_numpy()
            for place, chunks in texts.items():
                chunks += table.column(place).chunks
            count += table.num_rows
        return [numbers[i] if i in numbers else _coded(texts.pop(i)) for i in range(self.width)]

    def _may_hide_na(self, columns: list[Any]) -> set[int]:
        """Whether NA is a level depends on how missing numbers were written, so these need text."""
        texts = (each for place, each in enumerate(columns) if place not in self.measured)
        if self.has_na or not self.measured or not any("NA" in each.categories for each in texts):
            return set()
        return {place for place in self.measured if np.isnan(columns[place]).any()}


def _are_measurements(cells: set[str], rows: int, mark: str | None) -> bool:
    """Whether the cells are plain numbers, mostly different, and each spelt in one way."""
    joined = "\n".join(cells)
    other_marks = {".": ",", ",": ".", None: ".,"}[mark]
    if 2 * len(cells) <= rows or re.search(rf"(?m)^0\d|[{other_marks}]", joined):
        return False
    try:
        return len(set(map(float, joined.replace(",", ".").split("\n")))) == len(cells)
    except ValueError:
        return False


def _coded(chunks: list[pa.Array]) -> pd.Categorical:
    array = pa.chunked_array(chunks, _TEXT).combine_chunks()
    cells = pd.Index(array.dictionary.to_pandas())
    coded = pd.Categorical.from_codes(array.indices.to_numpy(), cells, validate=False)
    return coded.remove_categories("") if (cells == "").any() else coded
