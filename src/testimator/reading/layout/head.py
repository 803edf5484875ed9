"""The first rows of a table. The lower ones show what its cases look like."""

import math
import re
from collections import Counter

from testimator.reading import numerals
from testimator.reading.layout.lines import Lines, is_comment, split
from testimator.reading.layout.separators import usual_width

MOST_ROWS_ABOVE = 60
_UNIT = re.compile(
    r"\(.*\)|\[.*\]|[-%$€£]|°?[CFK]|[kcmµn]?(m|g|s|l|L|mol|Pa|J|W|V|Hz)[²³23]?(/\w+)?"
    r"|min|h|days?|years?|USD|EUR|GBP|units?"
)


class Head:
    """Rows are known by their numbers, and columns by their places."""

    def __init__(self, lines: Lines, separator: str, missing: frozenset[str]) -> None:
        self.lines, self.separator = lines, separator
        self.width = usual_width(lines, separator)
        self.cells = {number: split(line, separator) for number, line in lines.items()}
        self.rows = {
            number: ["" if cell in missing else cell for cell in self.cells[number][: self.width]]
            for number in self._of_full_width()
        }
        columns = list(zip(*self.rows.values(), strict=True))
        lower = min(len(self.rows) // 2, MOST_ROWS_ABOVE)
        self.used = [place for place, cells in enumerate(columns) if any(cells)]
        self.numeric = [
            place
            for place in self.used
            if numerals.are_meant_as_numbers(list(columns[place][lower : lower + 30]))
            or numerals.are_meant_as_numbers(list(columns[place][1:]))
        ]
        self.words = {c: Counter(columns[c]) for c in sorted(set(self.used) - set(self.numeric))}
        self.start = next((n for n in self.rows if not self.is_title(n)), None)

    def _of_full_width(self) -> list[int]:
        full = [
            number
            for number, cells in self.cells.items()
            if len(cells) >= self.width and not any(cells[self.width :])
        ]
        plain = [number for number in full if not is_comment(self.lines[number])]
        # Where most rows start with #, it is part of their labels.
        return full if self.width > 1 and len(full) - len(plain) > max(len(plain), 2) else plain

    def is_title(self, row: int) -> bool:
        """A title fills one cell; but so does a header of two that lacks its first name."""
        filled = [column for column in self.used if self.rows[row][column]]
        if len(filled) != 1 or len(self.used) == 1:
            return not filled
        is_number = numerals.is_number(self.rows[row][filled[0]])
        return not is_number and (len(self.used) > 2 or filled[0] == self.used[0])

    def is_prose(self, row: int) -> bool:
        """Whether spaces follow its commas, unlike those of the table."""
        spaced = sum(", " in self.lines[other] for other in self.rows if other != row)
        return ", " in self.lines[row] and 2 * spaced < len(self.rows)

    def holds_units(self, row: int) -> bool:
        return all(_UNIT.fullmatch(cell) for cell in self.rows[row] if cell)

    def numbers_the_columns(self, row: int) -> bool:
        """Whether it reads (1), (2), ...; or 1, 2, 3, ..., as a case of this table hardly would."""
        cells = [self.rows[row][column] for column in self.used]
        if re.fullmatch(r"[A-Z\u0410]?", cells[0]):  # Yearbooks letter the column of labels.
            cells = cells[1:]
        places = [str(place) for place in range(1, len(cells) + 1)]
        if len(cells) > 1 and cells == [f"({place})" for place in places]:
            return True
        if len(cells) < 3 or cells != places:
            return False
        below = [each for number, each in self.rows.items() if number > row]
        if below and below[0][self.used[0]] == "2":  # The cases are numbered.
            return False
        counts = [sum(bool(re.fullmatch(r"\d\d?", each[c])) for each in below) for c in self.used]
        chances = [(count + 1) / (len(below) + 2) for count in counts[-len(cells) :]]
        return math.prod(chances) < 1e-3

    def count(self, row: int) -> tuple[int, int]:
        """How many of the numeric columns hold a number in this row, and how many a word."""
        cells = [self.rows[row][column] for column in self.numeric]
        numbers = sum(map(numerals.resembles_number, cells))
        return numbers, sum(c == "None" or not numerals.is_missing(c) for c in cells) - numbers

    def recurs(self, row: int) -> list[bool]:
        """For each column of words, whether rows unlike this one have its word too, as a level."""
        cells = self.rows[row]
        copies = sum(other == cells for other in self.rows.values())
        return [bool(cells[c]) and tally[cells[c]] > copies for c, tally in self.words.items()]

    def has_row_names(self, header: int) -> bool:
        """Whether the first cells below the header could be R's row names."""
        labels = [cells[0] for number, cells in self.rows.items() if number > header]
        is_measured = any(re.fullmatch(r"-?\d+[.,]\d+", label) for label in labels)
        is_quoted = self.lines[max(self.rows, default=header)].startswith('"')
        return len(set(labels)) == len(labels) and (is_quoted or not is_measured)

    def uncommented(self, row: int) -> list[str]:
        return split(self.lines[row].lstrip("# "), self.separator)
