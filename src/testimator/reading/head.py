"""The first rows of a table. The lower ones show what its cases look like."""

import re
from collections import Counter

from testimator.reading import numerals
from testimator.reading.lines import Lines, is_comment, split
from testimator.reading.separators import usual_width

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
        return ", " in self.lines[row] and ", " not in self.lines[max(self.rows)]

    def holds_units(self, row: int) -> bool:
        return all(_UNIT.fullmatch(cell) for cell in self.rows[row] if cell)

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
