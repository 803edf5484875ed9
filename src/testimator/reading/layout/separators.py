"""What parts the cells of a text file, and how many make a row."""

import re
from collections import Counter

from testimator.errors import InputError
from testimator.reading import numerals
from testimator.reading.layout.lines import Lines, is_comment, records, split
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


def find(head: list[str], source: str) -> str | None:
    """The mark that splits these lines most like a table; None for a single column."""
    ranks = {mark: _rank(records(head, mark)[0], mark) for mark in SEPARATORS}
    most = max(count for count, _ in ranks.values())
    regular = [mark for mark, (count, _) in ranks.items() if count and count >= 0.6 * most]
    best = max(regular, key=lambda mark: ranks[mark][1], default=None)
    return _unless_decimal_commas(head, source) if best == "," else best


def _rank(lines: Lines, separator: str) -> tuple[int, tuple[bool, ...]]:
    """How many lines have the usual width, and what speaks for the mark, the weightiest first."""
    if (width := usual_width(lines, separator)) <= 1:
        return 0, ()
    plain = _plain(lines)
    rows = [row for line in plain if len(row := split(line, separator)) == width]
    sample = rows[: max(5, SAMPLE_CELLS // width)]
    has_numbers = [any(map(numerals.is_number, row)) for row in sample]
    has_header = not all(has_numbers[:3]) and 2 * sum(has_numbers[-10:]) >= len(sample[-10:])
    unsplit = sum(any(_holds_several(cell, separator) for cell in row) for row in sample)
    splits_first_line = len(split(plain[0], separator)) == width
    is_words = not any(has_numbers) and splits_first_line and separator != SPACES
    is_whole = 2 * unsplit < len(sample)
    return len(rows), (has_header, is_whole, is_words)


def _holds_several(cell: str, separator: str) -> bool:
    """Whether another mark would cut numbers or quotations out of the cell."""
    if numerals.is_number(cell):  # Where spaces group digits, commas mark decimals.
        return separator == "," and " " in cell
    if re.search(r'"[ ,;\t|]"', cell):
        return True
    numbers = list(filter(numerals.is_number, words := cell.split()))
    is_measured = separator == "\t" and any("." in number for number in numbers)
    if len(words) > 1 and (numbers == words or is_measured):
        return True
    pieces = re.split(r"[\t;|]|,(?! )" if separator != SPACES else "[;|,]", cell)
    return len(pieces) > 1 and any(map(numerals.is_number, pieces))


def _unless_decimal_commas(head: list[str], source: str) -> str | None:
    """`1,5` is one number and not two, if the headings above it have no comma between them."""
    lines = [line.strip() for line in head if line.strip() and not is_comment(line)]
    cells = [[line] if numerals.is_number(line) else line.split() for line in lines]
    fits = list(map(_has_commas_only_in_numbers, cells))
    # A title such as `Table 1` fits too, but the headings below it do not.
    start = next((row for row in range(len(fits)) if all(fits[row : row + 2])), 0)
    if sum(fits[start:]) <= 0.7 * len(fits[start:]):
        return ","
    width = len(cells[start])
    if start == 0:
        # In `plot 1,5`, the 1 is needed to tell the rows apart.
        labels = {row[0] for row in cells}
        if width > 1 and {len(row) for row in cells} == {width} and len(labels) == len(cells) > 2:
            raise InputError(
                f"{source}: in {lines[0]!r}, a comma may part cells or mark decimals; "
                "set `separator` to comma or to space"
            )
        return ","
    if len(split(lines[start - 1], ",")) > 1:
        return ","
    return None if width == 1 else SPACES if len(cells[start - 1]) == width else ","


def _has_commas_only_in_numbers(cells: list[str]) -> bool:
    others = [cell for cell in cells if not (numerals.is_number(cell) or numerals.is_missing(cell))]
    return cells[-1] not in others and not any("," in cell for cell in others)
