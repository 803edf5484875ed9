"""Delimited text. We find the table in it, and pyarrow parses the table."""

import csv
import re
from pathlib import Path

import pandas as pd

from testimator.reading import bulk, columns, layout, lines, rows, separators
from testimator.reading.data import Data
from testimator.reading.layout import Layout
from testimator.reading.lines import UNIT_SEPARATOR, Lines
from testimator.reading.settings import SPACES, Settings

HEAD_BYTES = 2**20
"""A larger file is parsed in place, if it is regular."""
HEAD_LINES = 400
HEAD_CHARACTERS = 200_000


def read(path: Path, settings: Settings, data: Data) -> None:
    settings.require_unset(["sheet"], data.source, "a text file")
    csv.field_size_limit(2**30)
    with path.open("rb") as file:
        start = file.read(HEAD_BYTES)
        is_large = len(start) == HEAD_BYTES
        if is_large and path.is_file() and _read_in_place(path, start, settings, data):
            return
        _read_by_lines(_decode(start + file.read(), data)[0], settings, data)


def _decode(content: bytes, data: Data) -> tuple[list[str], str]:
    """The lines, and their encoding."""
    from bs4.dammit import UnicodeDammit

    decoded = UnicodeDammit(content or b"\n", user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup or ""
    if "\0" in text:
        raise data.error("this is not text in UTF-8, UTF-16 or Windows-1252, nor an .xlsx file")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.removesuffix("\x1a").split("\n"), decoded.original_encoding or ""


def _find_layout(text: list[str], settings: Settings, data: Data) -> tuple[Layout, Lines]:
    """The layout, and the lines that show it."""
    head = _head(text, settings.header or 0)
    skipped = settings.header - 1 if settings.header else 0
    # NIST's reference files describe their data at length, then label the header.
    for index, line in enumerate(head):
        if re.fullmatch(r"Data:( +[a-z]\w*)+\s*", line):
            skipped, head[index] = index, line.removeprefix("Data:")
    separator = settings.separator or separators.find(head[skipped:]) or "\t"
    found = lines.records([""] * skipped + head[skipped:], separator)[0]
    sample = {n: line for n, line in found.items() if str(n) not in (settings.drop_rows or ())}
    return layout.find(sample, separator, settings, data.source), sample


def _head(text: list[str], start: int) -> list[str]:
    """Enough lines to show the layout; comments show nothing of it."""
    count = characters = 0
    for index in range(start, len(text)):
        if text[index].strip() and not text[index].startswith("# "):
            count, characters = count + 1, characters + len(text[index])
        if count > HEAD_LINES or (count > 12 and characters > HEAD_CHARACTERS):
            return text[:index]
    return text[:]


def _read_in_place(path: Path, start: bytes, settings: Settings, data: Data) -> bool:
    """Parse a file that has nothing but rows below its header; False if it is not such a one."""
    if b"\0" in start or b"\n" not in start or settings.drop_rows:
        return False
    text, encoding = _decode(start.rpartition(b"\n")[0], data)
    found, sample = _find_layout(text, settings, data)
    cells = [line for number, line in sample.items() if number >= found.first_row]
    if found.separator == SPACES or found.width == 1 or any(' "' in line for line in cells):
        return False
    measured = bulk.Measured.among([lines.split(line, found.separator) for line in cells], settings)
    parsed = bulk.parse_file(path, encoding, found, measured)
    if parsed is None:
        return False
    last = found.separator.join("" if pd.isna(c.iloc[-1]) else str(c.iloc[-1]) for c in parsed)
    if rows.is_footnote(last, found):
        return False
    top = lines.records(text[: found.first_row - 1], found.separator)[0]
    rows.name_comments({n: top[n] for n in rows.describe_top(top, found, data)}, data)
    _fill(data, parsed, found, measured, settings)
    return True


def _read_by_lines(text: list[str], settings: Settings, data: Data) -> None:
    found, _ = _find_layout(text, settings, data)
    records, spans = lines.records(text, found.separator)
    if any(span.start < (found.header or 0) < span.stop - 1 for span in spans):
        raise data.error("a quotation that opens above the headings runs on into the table")
    spans = [span for span in spans if span.start >= found.first_row]
    spans = [span for span in spans if str(span.start) not in (settings.drop_rows or ())]
    lines.require_sound_quotations(text, spans, found.separator, found.width, data.source)
    is_large = sum(map(len, text)) > HEAD_BYTES
    text.clear()
    body = rows.body(records, found, settings, data)
    regular = [_regular(line, number, found, data) for number, line in body.items()]
    sample = [line.split(UNIT_SEPARATOR) for line in _head(regular, 0)] if is_large else []
    parsed, measured = bulk.parse_lines(
        regular, list(body), found, bulk.Measured.among(sample, settings)
    )
    _fill(data, parsed, found, measured, settings)


def _regular(line: str, number: int, found: Layout, data: Data) -> str:
    """The line with one cell for each column, between unit separators and free of quotations."""
    line = line.replace(UNIT_SEPARATOR, " ")
    is_plain = found.separator != SPACES and '"' not in line
    if is_plain and line.count(found.separator) == found.width - 1:
        return line.replace(found.separator, UNIT_SEPARATOR)
    return UNIT_SEPARATOR.join(rows.cells_of(line, number, found, data))


def _fill(
    data: Data, parsed: list[pd.Series], found: Layout, measured: bulk.Measured, settings: Settings
) -> None:
    data.decimal = settings.decimal or measured.decimal or columns.decimal_mark(parsed, found, data)
    data.na_is_missing = measured.has_na
    columns.fill(data, parsed, found, settings.missing)
