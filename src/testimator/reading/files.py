"""Read a delimited text file or a workbook into `Data`."""

import csv
import io
import os
import re
from pathlib import Path
from typing import Any, Unpack

import numpy as np
import pandas as pd

from testimator.errors import InputError, listing
from testimator.reading import cells, layout, lines, numerals
from testimator.reading.data import Data
from testimator.reading.settings import Reading
from testimator.reading.totals import without_summaries

MOST_BYTES = 4 * 2**30
SAMPLE_LINES = 400
WORKBOOKS = {".xlsx", ".xlsm", ".xls", ".ods"}
_GROUPED_BY_POINT = re.compile(rb"(?:^|;) *(-?\d{1,3}\.\d{3}) *(?:;|$)")


def as_data(source: Any, **reading: Unpack[Reading]) -> Data:
    """The cases of a table, without any rows that summarise them."""
    return without_summaries(as_table(source, **reading))


def as_table(source: Any, **reading: Unpack[Reading]) -> Data:
    """A path, a data frame or anything that pandas makes one from."""
    if isinstance(source, Data):
        return source
    if isinstance(source, str | os.PathLike):
        return read(Path(source))
    try:
        if not isinstance(source, pd.DataFrame) and hasattr(source, "columns"):  # Polars and Arrow.
            names = getattr(source, "column_names", source.columns)
            source = {name: np.asarray(source[name]) for name in names}
        frame = pd.DataFrame(source)
    except (ValueError, TypeError) as error:
        raise InputError(f"the data are neither a path nor a table: {error}") from error
    if frame.empty:
        raise InputError("the data have no rows")
    return Data(frame.set_axis([str(name) for name in frame.columns], axis=1))


def read(path: Path) -> Data:
    data = Data(pd.DataFrame(), str(path), is_file=True)
    try:
        if path.stat().st_size > MOST_BYTES:
            raise data.error("the file is larger than the limit of 4 GB")
        content = _workbook if path.suffix.lower() in WORKBOOKS else _utf8
        _parse(content(path, data).splitlines(), data)
    except OSError as error:
        raise data.error(f"cannot be read: {error.strerror or error}") from error
    except (pd.errors.ParserError, csv.Error) as error:
        raise data.error(str(error).rpartition("error: ")[2].strip()) from error
    return data


def _utf8(path: Path, data: Data) -> bytes:
    from charset_normalizer import from_bytes

    encodings = ["utf_8", "utf_16", "cp1252"]
    match = from_bytes(path.read_bytes(), cp_isolation=encodings, threshold=1).best()
    if match is None or "\0" in str(match):
        raise data.error("this is not text in UTF-8, UTF-16 or Windows-1252, nor an .xlsx file")
    return str(match).encode()


def _workbook(path: Path, data: Data) -> bytes:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_path(path)
        sheets = [sheet for sheet in map(book.get_sheet_by_name, book.sheet_names) if sheet.height]
    except CalamineError as error:
        raise data.error(f"the workbook cannot be opened: {error}") from error
    grids = [sheet.to_python(skip_empty_area=False) for sheet in sheets] or [[]]
    # The first sheet that is largely numbers: not a cover or a codebook.
    numbers = [sum(isinstance(cell, float) for row in rows for cell in row) for rows in grids]
    chosen = next(index for index, count in enumerate(numbers) if 10 * count >= max(numbers))
    if len(sheets) > 1:
        data.source += f", sheet {sheets[chosen].name!r}"
        data.notice(f"Read the sheet {sheets[chosen].name!r} of {listing(s.name for s in sheets)}.")

    def text(cell: object) -> str:
        # A trailing zero keeps 1.234 from looking like a thousand.
        if isinstance(cell, float):
            return re.sub(r"(\.\d{3})$", r"\g<1>0", repr(cell)).removesuffix(".0")
        return " ".join(str(cell).split())

    content = io.StringIO()
    csv.writer(content, delimiter="\t").writerows(map(text, row) for row in grids[chosen])
    return content.getvalue().encode()


def _parse(text: list[bytes], data: Data) -> None:
    found = layout.find([line.decode() for line in text[:SAMPLE_LINES]])
    table = lines.rows(text, found, data)
    if not table:
        raise data.error("the file has no rows of data")
    if found.separator == ";" and found.decimal is None:
        for grouped in filter(None, map(_GROUPED_BY_POINT.search, table.values())):
            raise data.error(numerals.ambiguity(grouped[1].decode()))
    frame = cells.parse(list(table.values()), found).set_axis(list(table))
    names = (found.names or [f"V{number + 1}" for number in frame])[: found.width]
    kept = [index for index, name in enumerate(names) if name or frame[index].notna().any()]
    headings = [names[index] or f"Unnamed: {place}" for place, index in enumerate(kept)]
    data.frame, data.has_header = frame[kept].set_axis(headings, axis=1), found.names is not None
    _convert_numbers(data, found.decimal)


def _convert_numbers(data: Data, decimal: str | None) -> None:
    for index, dtype in enumerate(data.frame.dtypes):
        column = data.frame.iloc[:, index]
        if dtype.kind == "O" and (parsed := numerals.parse(column, decimal)) is not None:
            data.na_is_missing |= bool((column == "NA").any())
            data.frame.isetitem(index, parsed)
