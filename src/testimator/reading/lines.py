"""Sort the lines below a header into rows, comments and footnotes."""

import csv
import io
import re
from collections.abc import Iterator

from testimator.errors import InputError, counted
from testimator.reading import numerals
from testimator.reading.data import Data
from testimator.reading.layout import SPACES, Layout, split


def rows(lines: list[bytes], layout: Layout, data: Data) -> dict[int, bytes]:
    """The table's lines by row number, each with the layout's number of cells."""
    mark, width = layout.separator.encode(), layout.width
    table: dict[int, bytes] = {}
    odd: dict[int, list[str]] = {}
    for number, line in _records(lines, layout, data):
        cells = len(line.split()) if layout.separator == SPACES else line.count(mark) + 1
        is_plain = cells == width and (layout.separator != SPACES or b'"' not in line)
        if is_plain and number > layout.first_row and not line.startswith(b"#"):
            table[number] = line
        elif layout.is_comment(text := line.decode()):
            data.comments.append(text.lstrip("# "))
        elif number > layout.first_row:
            table[number], odd[number] = line, split(text, layout.separator)
    _drop_footnotes(table, layout, data)
    for number in filter(table.__contains__, odd):
        table[number] = _regular(odd[number], layout, f"{data.source}, row {number}")
    if width == 1 and table and len(table) > 2 * (max(table) - min(table)) / 3:
        # With one column, an occasional empty line is an empty cell.
        return {number: table.get(number, b'""') for number in range(min(table), max(table) + 1)}
    return table


def _records(lines: list[bytes], layout: Layout, data: Data) -> Iterator[tuple[int, bytes]]:
    """The lines that hold anything; one with an open quotation takes in those that follow."""
    numbered, blank = enumerate(lines, 1), layout.separator.encode() + b' \t"'
    for number, line in numbered:
        is_open = b'"' in line and line.count(b'"') % 2
        if is_open and number > layout.first_row and not line.startswith(b"#"):
            while split(f"{line.decode()}x{layout.separator}end", layout.separator)[-1] != "end":
                if (following := next(numbered, None)) is None:
                    raise InputError(f"{data.source}, row {number}: a quotation is never closed")
                line += b" " + following[1]
        if line.strip(blank):
            yield number, line


def _drop_footnotes(table: dict[int, bytes], layout: Layout, data: Data) -> None:
    def is_note(number: int) -> bool:
        cells = list(filter(None, split(table[number].decode(), layout.separator)))
        if re.match(r"(sources?|notes?) ?:", " ".join(cells), re.IGNORECASE):
            return True
        if layout.separator == SPACES:
            return len(cells) != layout.width and not numerals.is_number(cells[-1])
        is_text = not any(numerals.resembles_number(c) or numerals.is_missing(c) for c in cells)
        is_apart = number - 1 not in table and " " in cells[0]
        return is_text and len(cells) == 1 and (layout.width > 2 or is_apart)

    first = None
    while len(table) > 1 and is_note(next(reversed(table))):
        first = table.popitem()[0]
    if first:
        data.notice(f"Ignored the text below the table, from row {first}.")


def _regular(cells: list[str], layout: Layout, place: str) -> bytes:
    is_short = len(cells) < layout.width and layout.separator == SPACES
    if is_short or any(cells[layout.width :]):
        raise InputError(
            f"{place}: has {counted(len(cells), 'cell')}; other rows have {layout.width}"
        )
    line = io.StringIO()
    writer = csv.writer(line, delimiter=layout.separator, quoting=csv.QUOTE_ALL, lineterminator="")
    writer.writerow((cells + [""] * layout.width)[: layout.width])
    return line.getvalue().encode()
