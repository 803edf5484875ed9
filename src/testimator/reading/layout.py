"""Where the table lies in a text file: its separator, its header and its comments."""

import csv
import re
from collections import Counter
from dataclasses import dataclass

from testimator.reading import numerals

SPACES = " "
SEPARATORS = ("\t", ";", "|", ",", SPACES)


def split(line: str, separator: str) -> list[str]:
    if separator == SPACES:
        line = line.replace("\t", SPACES).strip()
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


@dataclass(frozen=True)
class Layout:
    separator: str
    width: int
    names: list[str] | None
    """None when the first row already holds numbers."""
    first_row: int
    """The index of the first line below the header."""
    decimal: str | None

    def is_comment(self, line: str) -> bool:
        return line.startswith("#") and len(split(line, self.separator)) != self.width


def find(lines: list[str]) -> Layout:
    """The layout of a file that starts with these lines."""
    numbered = {index: line for index, line in enumerate(lines) if line.strip()}
    for index, line in reversed(numbered.items()):
        # NIST's reference files describe their data at length, then label the header.
        if re.fullmatch(r"Data:( +[a-z]\w*)+\s*", line):
            numbered = {index: line[5:]} | {i: text for i, text in numbered.items() if i > index}
            break
    layouts = [layout for separator in SEPARATORS if (layout := _under(separator, numbered))]
    headed = (layout for layout in layouts if layout.names)
    single = _single_column(numbered)
    # Under one heading, `1,5` is a number and not two.
    is_single = not layouts or (single.names and single.decimal == ",")
    return next(headed, single if is_single else layouts[0])


def _under(separator: str, lines: dict[int, str]) -> Layout | None:
    rows = {index: split(line, separator) for index, line in lines.items()}
    widths = Counter(len(row) for row in rows.values() if any(row) and not row[0].startswith("#"))
    width = max(widths, key=lambda width: (width > 1, widths[width], width), default=1)
    if width == 1 or widths[width] < max(2, widths[1] / 3):
        return None
    body = {index: row for index, row in rows.items() if len(row) >= width and any(row)}
    start = min(body)
    above = rows.get(start - 1, [])
    is_one_short = len(above) == width - 1 and (separator, width) != (",", 2)
    if len(above) == width + 1 or (is_one_short and _labels_rows(above, body)):
        body = {start - 1: ["", *above][-width:]} | body
    header = _header(body, width)
    first_row = start if header is None else header + 1
    cells = (cell for index, row in body.items() if index >= first_row for cell in row)
    names = None if header is None else body[header]
    if names and names[0] == "#" and len(names) > width:
        names = names[1:]
    return Layout(separator, width, names, first_row, numerals.decimal_mark(cells))


def _labels_rows(above: list[str], body: dict[int, list[str]]) -> bool:
    """Whether `above` is a header with no name for the row labels, as R writes it."""
    first = next(iter(body.values()))
    labels = [row[0] for row in body.values()]
    counted = labels == [str(number + 1) for number in range(len(labels))]
    are_labels = counted or not any(map(numerals.is_number, labels))
    return are_labels and any(map(numerals.is_number, first[1:])) and not above[0].startswith("#")


def _header(rows: dict[int, list[str]], width: int) -> int | None:
    """The fullest of the rows above the numbers; of equals, the first after a gap."""
    used = [column for column in range(width) if any(row[column] for row in rows.values())]
    candidates = []
    for index, row in rows.items():
        filled = [row[column] for column in used if row[column]]
        if len(filled) < 2 <= len(used) and (row[used[0]] or len(used) > 2):
            continue
        numbers = sum(map(numerals.is_number, filled))
        if numbers and candidates:
            break
        if all(numerals.is_number(cell) or numerals.is_missing(cell) for cell in filled):
            return None if row[used[0]] else index
        if len(candidates) == 8:  # No numbers in sight: the data are words too.
            return max(candidates, key=lambda candidate: candidate[0])[-1]
        named = sum(bool(row[column]) for column in used[1:])
        rank = (named, not row[0].startswith("#"))
        candidates.append((rank, index if index - 1 not in rows else -1, index))
        if numbers and len(filled) >= len(used) - 1:
            break
    return max(candidates, key=lambda candidate: candidate[:2])[-1] if candidates else None


def _single_column(lines: dict[int, str]) -> Layout:
    cells = {index: (split(line, "\t") or [""])[0] for index, line in lines.items()}
    cells = {index: cell for index, cell in cells.items() if not cell.startswith("#")}
    numeric = [index for index, cell in cells.items() if numerals.is_number(cell)]
    start = numeric[0] if numeric else min(cells, default=0) + 1
    above = [index for index in cells if index < start and not numerals.is_missing(cells[index])]
    header = above[-1] if above else None
    names = None if header is None else [cells[header]]
    decimal = numerals.decimal_mark(cells.values())
    return Layout("\t", 1, names, 0 if header is None else header + 1, decimal)
