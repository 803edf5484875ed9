"""What parts the cells of a text file, and how many make a row."""

import re
from collections import Counter

from testimator.reading import numerals
from testimator.reading.lines import Lines, is_comment, records, split
from testimator.reading.settings import SPACES

SEPARATORS = ("\t", ";", "|", ",", SPACES)
"""The rarer a mark is within cells, the earlier."""
SAMPLE_CELLS = 3000


def _plain(lines: Lines) -> list[str]:
    """The lines that are no comments, unless # starts the labels of all the rows."""
    plain = [line for line in lines.values() if not is_comment(line)]
    return plain if len(plain) > 1 else list(lines.values())


def usual_width(lines: Lines, separator: str) -> int:
    """The commonest number of cells; 1 if too few lines are split at all."""
    widths = Counter(len(split(line, separator)) for line in _plain(lines))
    width = max(widths, key=lambda width: (width > 1, widths[width], width), default=1)
    return width if width and widths[width] >= max(min(2, len(lines)), widths[1] / 3) else 1


def find(head: list[str]) -> str | None:
    """The mark that splits these lines most like a table; None for a single column."""
    ranks = {mark: _rank(records(head, mark)[0], mark) for mark in SEPARATORS}
    most = max(count for count, _ in ranks.values())
    regular = [mark for mark, (count, _) in ranks.items() if count and count >= 0.6 * most]
    best = max(regular, key=lambda mark: ranks[mark][1], default=None)
    return None if best == "," and _is_one_column_with_decimal_commas(head) else best


def _rank(lines: Lines, separator: str) -> tuple[int, tuple[bool, ...]]:
    """How many lines have the usual width, and what speaks for the mark, the weightiest first."""
    if (width := usual_width(lines, separator)) <= 1:
        return 0, ()
    rows = [row for line in _plain(lines) if len(row := split(line, separator)) == width]
    sample = rows[: max(5, SAMPLE_CELLS // width)]
    has_numbers = [any(map(numerals.is_number, row)) for row in sample]
    has_header = not all(has_numbers[:3]) and 2 * sum(has_numbers[-10:]) >= len(sample[-10:])
    unsplit = sum(any(_holds_several(cell, separator) for cell in row) for row in sample)
    splits_first_line = len(split(_plain(lines)[0], separator)) == width
    is_words = not any(has_numbers) and splits_first_line and separator != SPACES
    is_whole = 2 * unsplit < len(sample)
    return len(rows), (has_header, is_whole, is_words)


def _holds_several(cell: str, separator: str) -> bool:
    """Whether another mark would cut numbers or quotations out of the cell."""
    if numerals.is_number(cell):
        return False
    if re.search(r'"[ ,;\t|]"', cell):
        return True
    numbers = list(filter(numerals.is_number, words := cell.split()))
    is_measured = separator == "\t" and any("." in number for number in numbers)
    if len(words) > 1 and (numbers == words or is_measured):
        return True
    pieces = re.split(r"[\t;|]|,(?! )" if separator != SPACES else "[;|,]", cell)
    return len(pieces) > 1 and any(map(numerals.is_number, pieces))


def _is_one_column_with_decimal_commas(head: list[str]) -> bool:
    """Under one heading, `1,5` is a number and not two."""
    cells = [line.strip() for line in head if line.strip() and not is_comment(line)]
    start = next((i for i, cell in enumerate(cells) if numerals.is_number(cell)), 0)
    if start == 0 or len(split(cells[start - 1], ",")) > 1:
        return False
    is_number = [numerals.is_number(cell) or numerals.is_missing(cell) for cell in cells[start:]]
    return sum(is_number) > 0.7 * len(is_number)
