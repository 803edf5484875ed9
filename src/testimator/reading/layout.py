"""Where the table lies in a text file: its separator, its header and its comments."""

import csv
import re
from collections import Counter
from dataclasses import dataclass

from testimator.reading import numerals

SPACES = " "
SEPARATORS = ("\t", ";", "|", ",", SPACES)
_UNIT = re.compile(
    r"\(.*\)|\[.*\]|[-%$€£]|°?[CFK]|[kcmµn]?(m|g|s|l|L|mol|Pa|J|W|V|Hz)[²³23]?(/\w+)?"
    r"|min|h|days?|years?|USD|EUR|GBP|units?"
)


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
    rows = {index: row for index, row in rows.items() if any(row)}
    widths = Counter(len(row) for row in rows.values() if not re.match(r"#(\D|$)", row[0]))
    width = max(widths, key=lambda width: (width > 1, widths[width], width), default=1)
    if width == 1 or widths[width] < max(2, widths[1] / 3):
        return None
    body = {index: row for index, row in rows.items() if len(row) >= width and any(row)}
    start = min(body)
    above = rows.get(start - 1, [])
    is_one_short = len(above) == width - 1 and (separator, width) != (",", 2)
    if is_one_short and not any(row[-1] for row in body.values()):
        body = {start - 1: [*above, ""]} | body
    elif len(above) == width + 1 or (is_one_short and _labels_rows(above, body)):
        body = {start - 1: ["", *above][-width:]} | body
    header = _header(body, width)
    first_row = start if header is None else header + 1
    first_row += header is not None and _holds_units(body.get(first_row, []))
    cells = (cell for index, row in body.items() if index >= first_row for cell in row)
    names = None if header is None else body[header]
    if names and names[0] == "#" and len(names) > width:
        names = names[1:]
    return Layout(separator, width, names, first_row, numerals.decimal_mark(cells))


def _labels_rows(above: list[str], body: dict[int, list[str]]) -> bool:
    """Whether `above` is a header with no name for the row labels, as R writes it."""
    first = next(iter(body.values()))
    labels = [row[0] for row in body.values()]
    are_labels = len(set(labels)) == len(labels) and not any(
        "." in label for label in labels if numerals.is_number(label)
    )
    return are_labels and any(map(numerals.is_number, first[1:])) and not above[0].startswith("#")


def _holds_units(row: list[str]) -> bool:
    return any(row) and all(_UNIT.fullmatch(cell) for cell in row if cell)


def _header(rows: dict[int, list[str]], width: int) -> int | None:
    """The fullest row of words above the numbers, or else the first row that could be a header."""
    first, *others = [
        column for column in range(width) if any(row[column] for row in rows.values())
    ]
    # A title has one cell; a header may lack only the name of its row labels.
    rows = {i: row for i, row in rows.items() if any(row[c] for c in others) or not others}
    rows = {i: row for i, row in rows.items() if sum(map(bool, row)) > 1 or len(others) < 2}
    if not rows:
        return None
    numeric = [index for index, row in rows.items() if any(map(numerals.resembles_number, row))]
    full_numeric = [index for index in numeric if 2 * sum(map(bool, rows[index])) > len(others) + 1]

    def fullness(index: int) -> tuple[int, bool]:
        cells = [rows[index][column] for column in others]
        named = sum(cell.lower() == "none" or not numerals.is_missing(cell) for cell in cells)
        return named, not rows[index][0].startswith("#")

    top = list(rows)[: min(8, (len(rows) + 1) // 2 + 1)]
    words = [index for index in top if index not in numeric and fullness(index)[0]]
    if 2 * len(numeric) < len(rows) - 3 or not numeric:  # The data are words too.
        after_gap = [index for index in words if index - 1 not in rows]
        return max([*after_gap[::-1], *words], key=fullness, default=min(rows))
    above = [index for index in words if sum(each < index for each in full_numeric) < 2]
    above = above[:1] + [index for index in above[1:] if not _holds_units(rows[index])]
    if above and 2 * fullness(best := max(above[::-1], key=fullness))[0] > len(others):
        return best
    start = numeric[0]
    cells = filter(None, rows[start])
    is_data = rows[start][first] and all(
        numerals.is_number(c) or numerals.is_missing(c) for c in cells
    )
    return None if is_data else start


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
