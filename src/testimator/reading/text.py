"""Delimited text. We find the table in it, and pyarrow parses the table."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
from pyarrow.csv import ParseOptions

from testimator.reading import columns
from testimator.reading.bulk import Parser
from testimator.reading.data import Data
from testimator.reading.layout import lines, outline, rows, separators
from testimator.reading.layout.lines import UNIT_SEPARATOR, Lines
from testimator.reading.layout.outline import Layout
from testimator.reading.settings import SPACES, Settings

SMALL_BYTES = 2**20
"""Of a larger file, only the two ends are read by lines if the rows between them are regular."""
PIECE_BYTES = 2**25
HEAD_LINES, HEAD_CHARACTERS = 400, 50_000


def read(path: Path, settings: Settings, data: Data) -> None:
    settings.require_unset(["sheet"], data.source, "a text file")
    csv.field_size_limit(2**30)
    if path.stat().st_size <= SMALL_BYTES or not _read_in_place(path, settings, data):
        _read_by_lines(_decode(path.read_bytes(), data)[0], settings, data)


def _decode(content: bytes, data: Data) -> tuple[list[str], str]:
    """The lines, and their encoding."""
    from bs4.dammit import UnicodeDammit

    # Latin-1 reads any bytes, so that labels in another encoding stay different from each other.
    decoded = UnicodeDammit(content or b"\n", user_encodings=["utf-8", "windows-1252", "latin-1"])
    text = decoded.unicode_markup or ""
    if "\0" in text:
        formats = ".xlsx, .xls, .ods, .parquet, .dta or .sav"
        raise data.error(f"this is not text in UTF-8, UTF-16 or Windows-1252, nor named {formats}")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.removesuffix("\x1a").split("\n"), decoded.original_encoding or ""


def _find_layout(text: list[str], settings: Settings, data: Data) -> tuple[Layout, Lines]:
    """The layout, and the lines that show it."""
    skipped = settings.header - 1 if settings.header else 0
    head = _head(text, skipped)
    # NIST's reference files describe their data at length, then label the header.
    for index, line in enumerate(head):
        if re.fullmatch(r"Data:( +[a-z]\w*)+\s*", line):
            skipped, head[index] = index, line.removeprefix("Data:")
    separator = settings.separator or separators.find(head[skipped:], data.source) or "\t"
    sample = lines.records([""] * skipped + head[skipped:], separator)[0]
    return outline.find(sample, separator, settings, data.source), sample


def _head(text: list[str], start: int) -> list[str]:
    """Enough lines to show the layout; comments show nothing of it."""
    count = characters = 0
    for index in range(start, len(text)):
        if text[index].strip() and not text[index].startswith("# "):
            count, characters = count + 1, characters + len(text[index])
        if count > HEAD_LINES or (count > 12 and characters > HEAD_CHARACTERS):
            return text[:index]
    return text[:]


def _read_by_lines(text: list[str], settings: Settings, data: Data) -> None:
    found, _ = _find_layout(text, settings, data)
    records, spans = lines.records(text, found.separator)
    spans = [
        span
        for span in spans
        if (span or span.start >= found.first_row) and str(span.start) not in settings.drop_rows
    ]
    lines.require_sound_quotations(text, spans, found.separator, found.width, data.source)
    text.clear()
    body = rows.body(records, found, settings, data)
    del records
    for number, line in body.items():
        body[number] = _regular(line, number, found, data)
    regular, size = list(body.values()), sum(map(len, body.values()))
    parser = Parser(found.width)
    if size > SMALL_BYTES:
        sample = [lines.split(line, UNIT_SEPARATOR) for line in _head(regular, 0)]
        parser = Parser.like(sample, found.width, settings)

    def pieces() -> Iterator[pa.Buffer]:
        step = len(regular) // (size // PIECE_BYTES + 1) + 1
        for start in range(0, len(regular), step):
            yield pa.py_buffer("\n".join([*regular[start : start + step], ""]).encode())

    marks = ParseOptions(delimiter=UNIT_SEPARATOR, quote_char=False, ignore_empty_lines=False)
    try:
        parsed = parser.parse(pieces, marks)
    except pa.ArrowInvalid as error:
        raise data.error("a row is longer than the limit of 2 MB") from error
    _fill(data, parsed, pd.Index(list(body)), found, parser, settings)


def _regular(line: str, number: int, found: Layout, data: Data) -> str:
    """The line with one cell for each column, between unit separators and free of quotations."""
    line = line.replace(UNIT_SEPARATOR, " ")
    is_plain = found.separator != SPACES and '"' not in line
    if is_plain and line.count(found.separator) == found.width - 1:
        return line.replace(found.separator, UNIT_SEPARATOR)
    return UNIT_SEPARATOR.join(rows.cells_of(line, number, found, data))


def _read_in_place(path: Path, settings: Settings, data: Data) -> bool:
    """Parse the rows between the first and the last where they lie; False if they are irregular."""
    size = path.stat().st_size
    with path.open("rb") as file:
        top = file.read(SMALL_BYTES).splitlines(keepends=True)[:-1]
        file.seek(size - SMALL_BYTES)
        bottom = file.read().splitlines(keepends=True)[1:][-HEAD_LINES:]
    if len(top) < 12 or b"\0" in top[0] + top[1] or settings.drop_rows:
        return False
    text, encoding = _decode(b"".join(top), data)
    found, sample = _find_layout(text, settings, data)
    first_rows = {
        n: line for n, line in sample.items() if n >= found.first_row and _is_row(line, found)
    }
    last_lines = _decode(b"".join(bottom), data)[0]
    last = max((i for i, line in enumerate(last_lines) if _is_row(line, found)), default=None)
    # pyarrow knows neither runs of spaces nor a space before a quotation.
    is_spaced = found.separator == SPACES or any(
        f'{found.separator} "' in line for line in first_rows.values()
    )
    if is_spaced or found.width == 1 or not first_rows or last is None:
        return False

    first = min(first_rows)
    start, end = sum(map(len, top[: first - 1])), size - sum(map(len, bottom[last + 1 :]))
    cells = [lines.split(line, found.separator) for line in first_rows.values()]
    parser = Parser.like(cells, found.width, settings)
    marks = ParseOptions(delimiter=found.separator, ignore_empty_lines=False)
    try:
        parsed = parser.parse(lambda: _pieces(path, start, end), marks, encoding)
    except ValueError:
        return False
    if _hides_lines(parsed, found):
        return False
    index = pd.RangeIndex(first, first + len(parsed[0]))
    ends = lines.records(text[:first], found.separator)[0]
    below = lines.records(last_lines[last:], found.separator)[0]
    rows.body(ends | {index[-1] + n - 1: line for n, line in below.items()}, found, settings, data)
    _fill(data, parsed, index, found, parser, settings)
    return True


def _is_row(line: str, found: Layout) -> bool:
    is_other = lines.is_blank(line, found.separator) or rows.is_footnote(line, found)
    return not (is_other or line.startswith("# "))


def _pieces(path: Path, start: int, end: int) -> Iterator[pa.NativeFile]:
    with path.open("rb") as file, pa.OSFile(str(path)) as source:
        while start < end:
            file.seek(start + PIECE_BYTES)
            stop = min(end, start + PIECE_BYTES + len(file.readline()))
            yield source.get_stream(start, stop - start)
            start = stop


def _hides_lines(parsed: list[Any], found: Layout) -> bool:
    """Whether a comment, a ruler, a repeated header or a quoted line break lies among the rows."""
    for place, column in enumerate(parsed):
        if isinstance(column, pd.Categorical):
            odd = r"[\r\n]" if place else r"[\r\n]|^ *#|^---"
            cells = column.categories
            if cells.str.contains(odd).any() or (cells == found.names[place]).any():
                return True
    return False


def _fill(
    data: Data,
    parsed: list[Any],
    index: pd.Index,
    found: Layout,
    parser: Parser,
    settings: Settings,
) -> None:
    cells = [pd.Series(column, index, copy=False) for column in parsed]
    data.decimal = settings.decimal or parser.decimal or columns.decimal_mark(cells, found, data)
    data.na_is_missing = parser.has_na
    names = columns.fill(data, cells, found, settings.missing)
    path = Path(data.source).absolute()
    for place in parser.measured & names.keys():
        data.unspelt[names[place]] = partial(_read_again, path, replace(settings, spelt=place))


def _read_again(path: Path, settings: Settings) -> Data:
    data = Data(source=str(path))
    read(path, settings, data)
    return data
