"""Where a table starts: which of the first rows is its header, and which are cases already."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from testimator.errors import InputError
from testimator.reading import numerals
from testimator.reading.lines import Lines, is_comment, split
from testimator.reading.separators import usual_width
from testimator.reading.settings import NO_HEADER, SPACES, Settings

MOST_ROWS_ABOVE = 60
_UNIT = re.compile(
    r"\(.*\)|\[.*\]|[-%$€£]|°?[CFK]|[kcmµn]?(m|g|s|l|L|mol|Pa|J|W|V|Hz)[²³23]?(/\w+)?"
    r"|min|h|days?|years?|USD|EUR|GBP|units?"
)


@dataclass(frozen=True)
class Layout:
    separator: str
    names: list[str]
    """One for each cell of a row; empty where a column has no heading."""
    header: int | None
    first_row: int
    numeric: list[int]
    """The columns that hold numbers, by the first rows."""

    @property
    def width(self) -> int:
        return len(self.names)


def find(lines: Lines, separator: str, settings: Settings, source: str) -> Layout:
    """The layout of a table whose first lines are these."""
    given = settings.header
    if given and given not in lines:
        raise InputError(f"{source}: row {given} is empty, so it cannot be the header")
    head = Head({n: line for n, line in lines.items() if n >= (given or 0)}, separator, settings)
    if given is None:
        header, first_row = head.find_header(source)
    else:
        header, first_row = (None, head.start) if given == NO_HEADER else (given, given + 1)
    names = [""] * head.width if header is None else head.names(header)
    return Layout(separator, names, header, first_row, head.numeric)


class Head:
    """The first rows of a table. The lower ones show what its cases look like."""

    def __init__(self, lines: Lines, separator: str, settings: Settings) -> None:
        self.lines, self.separator = lines, separator
        self.width = usual_width(lines, separator)
        self.cells = {number: split(line, separator) for number, line in lines.items()}
        plain = [number for number, line in lines.items() if not is_comment(line)]
        # Where most lines start with #, it is part of their labels.
        labelled = [n for n in lines if n not in plain and len(self.cells[n]) == self.width > 1]
        if len(labelled) > max(len(plain), 2):
            plain = sorted(plain + labelled)
        self.rows = {
            number: ["" if cell in settings.missing else cell for cell in cells[: self.width]]
            for number in plain
            if len(cells := self.cells[number]) >= self.width and not any(cells[self.width :])
        }
        lower = list(self.rows.values())[min(len(self.rows) // 2, MOST_ROWS_ABOVE) :]
        self.used = [c for c in range(self.width) if any(r[c] for r in self.rows.values())]
        self.numeric = [c for c in self.used if self._is_numeric(c, lower)]
        self.tallies = {
            column: Counter(row[column] for row in self.rows.values())
            for column in sorted(set(self.used) - set(self.numeric))
        }
        self.start = next(
            (n for n in self.rows if not self._is_title(n)), max(lines, default=0) + 1
        )

    def _is_numeric(self, column: int, lower: list[list[str]]) -> bool:
        everywhere = [row[column] for row in self.rows.values()]
        samples = [row[column] for row in lower[:30]], everywhere[1:]
        return any(map(numerals.are_meant_as_numbers, samples))

    def find_header(self, source: str) -> tuple[int | None, int]:
        """The row of the headings, if there is one, and the first row that may be a case."""
        if self.start not in self.rows:
            return None, min(self.rows, default=self.start)
        if headings := self._rows_of_words() if self.numeric else self._above_words():
            return max(reversed(headings), key=self._likeness_to_names), headings[-1] + 1
        heads_columns = self._heads_columns(self.start) if self.numeric else False
        if not heads_columns and (above := self._header_of_another_width()):
            return above, above + 1
        if heads_columns is None:
            raise InputError(
                f"{source}, row {self.start}: this may be the headings or the first of the data; "
                f"set `header` to {self.start} or to none"
            )
        return (self.start, self.start + 1) if heads_columns else (None, self.start)

    def names(self, header: int) -> list[str]:
        names = self.cells[header]
        if is_comment(self.lines[header]) and self.separator == SPACES and len(names) != self.width:
            names = split(self.lines[header].lstrip("# "), SPACES)
        last_is_filled = any(row[-1] for number, row in self.rows.items() if number > header)
        if len(names) == self.width - 1 and last_is_filled and self._starts_with_labels(header):
            return ["", *names]  # R writes no heading above its row names.
        while len(names) > self.width and not names[-1]:
            names = names[:-1]
        return names + [""] * (self.width - len(names))

    def _is_title(self, number: int) -> bool:
        """A title fills one cell; a header may lack the name of its row labels."""
        filled = [column for column in self.used if self.rows[number][column]]
        if len(filled) != 1 or len(self.used) == 1:
            return not filled
        is_number = numerals.is_number(self.rows[number][filled[0]])
        return not is_number and (len(self.used) > 2 or filled[0] == self.used[0])

    def _count(self, number: int) -> tuple[int, int]:
        """How many of the numeric columns hold a number in this row, and how many a word."""
        cells = [self.rows[number][column] for column in self.numeric]
        numbers = sum(map(numerals.resembles_number, cells))
        return numbers, sum(c == "None" or not numerals.is_missing(c) for c in cells) - numbers

    def _recurs(self, number: int) -> list[bool]:
        """For each column of words, whether rows of another kind have this row's word too."""
        row = self.rows[number]
        copies = sum(other == row for other in self.rows.values())
        return [bool(row[c]) and tally[row[c]] > copies for c, tally in self.tallies.items()]

    def _rows_of_words(self) -> list[int]:
        """The rows above the cases that have words where the cases have numbers."""
        found: list[int] = []
        numeric_rows = 0
        for number in [n for n in self.rows if n >= self.start][:MOST_ROWS_ABOVE]:
            numbers, words = self._count(number)
            if words and not numbers and not self._is_title(number):
                is_case = found and any(self._recurs(number)) and not self._holds_units(number)
                if numeric_rows and not self._stands_apart(number, words, found):
                    break
                if is_case and len(self.numeric) < 3:
                    break
                found, numeric_rows = [*found, number], 0
            numeric_rows += 2 * numbers > len(self.numeric)
            if numeric_rows > 3:
                break
        named = max((self._count(number)[1] for number in found), default=0)
        return found if 2 * named >= len(self.numeric) else []

    def _stands_apart(self, number: int, words: int, found: list[int]) -> bool:
        """Whether a row of words heads a table below some facts, such as `Year,2024`."""
        is_first = not found or all(self.rows[n][self.used[0]].endswith(":") for n in found)
        follows_gap = number - 1 not in self.lines or self._count(self.start)[0] < len(self.numeric)
        is_second = number == self.start + 1 and (words > 1 or not any(self._recurs(number)))
        return is_first and words == len(self.numeric) and (follows_gap or is_second)

    def _above_words(self) -> list[int]:
        """In a table of words alone, the first row is the header, unless its words are levels."""
        first, second, *_ = [n for n in self.rows if n >= self.start] + [self.start]
        if all(self._recurs(first)):
            return []
        looks_like_title = first + 1 not in self.lines or not all(
            self.rows[first][c] for c in self.used[1:]
        )
        has_levels = all(2 * len(tally) < len(self.rows) + 4 for tally in self.tallies.values())
        is_once = all(tally[self.rows[second][c]] == 1 for c, tally in self.tallies.items())
        return [
            second if looks_like_title and has_levels and is_once and len(self.rows) > 6 else first
        ]

    def _holds_units(self, number: int) -> bool:
        return all(_UNIT.fullmatch(cell) for cell in self.rows[number] if cell)

    def _likeness_to_names(self, number: int) -> tuple[int, bool, int]:
        """Among stacked headings, names are many, different and plain."""
        names = {self.rows[number][column] for column in self.used[1:] or self.used} - {""}
        plain = sum(bool(re.fullmatch(r"[\w.]+", name)) for name in names)
        return len(names), not self._holds_units(number), plain

    def _heads_columns(self, number: int) -> bool | None:
        """Whether a first row with numbers in it is a header; None if it may as well be a case."""
        row, below = self.rows[number], [each for n, each in self.rows.items() if n > number]
        if any(self._recurs(number)):
            return False
        if self._count(number)[1]:
            return True
        cells = [row[column] for column in self.numeric if not numerals.is_missing(row[column])]
        values = numerals.values(cells, ".")
        if values is None:  # Such as <18 and 18.5.
            return True if self.tallies else None
        others = [row[column] for row in below[:30] for column in self.numeric]
        rest = numerals.values(list(filter(numerals.is_number, others)), ".")
        rest = np.array([]) if rest is None else rest
        is_unlike = len(values) > 0 and not _are_years(rest).any()
        if not row[self.used[0]] and all(each[self.used[0]] for each in below):
            return True if len(cells) >= len(self.used) - 1 and _is_ordered(values) else None
        if is_unlike and _are_years(values).all() and _is_ordered(values):
            return True if self.tallies or len(values) > 1 else None
        counts_up = len(values) > 1 and (np.diff(values) == 1).all()
        if not self.tallies:  # Data frames number their columns when these have no names.
            is_numbering = counts_up and values[0] in (0, 1) and all(map(str.isdigit, cells))
            if is_numbering and (rest % 1 != 0).mean() > 0.5 and not _starts_count(row, below):
                return True
            return None if is_numbering and len(values) > 2 else False
        if counts_up and (len(values) > 2 or values[0] <= 1) and len(self.tallies) == 1:
            return True
        is_measured = (values % 1 != 0).any() and (rest % 1 != 0).any()
        return False if is_measured or not _is_ordered(values) else None

    def _header_of_another_width(self) -> int | None:
        """A comment, R's header without row names, or one above rows that omit their last cells."""
        above = [number for number in self.lines if number < self.start]
        for number in reversed(above[-3:]):
            line, cells = self.lines[number], self.cells[number]
            if is_comment(line):
                if len(split(line.lstrip("# "), self.separator)) == self.width and not any(
                    map(numerals.is_number, cells)
                ):
                    return number
                if re.search(r"\w", line):
                    return None
                continue
            is_prose = ", " in line and ", " not in self.lines[self.start]
            if is_prose or number in self.rows:
                return None
            if len(cells) > self.width and self.separator != SPACES:
                return number
            last_is_empty = not any(row[-1] for row in self.rows.values())
            fits = last_is_empty or (self._starts_with_labels(number) and len(cells) > 1)
            is_quoted_name = self.width == 2 and line.startswith('"')
            return number if len(cells) == self.width - 1 and (fits or is_quoted_name) else None
        return None

    def _starts_with_labels(self, header: int) -> bool:
        labels = [row[0] for number, row in self.rows.items() if number > header]
        is_measured = any(re.fullmatch(r"-?\d+[.,]\d+", label) for label in labels)
        return len(set(labels)) == len(labels) and not is_measured


def _are_years(values: np.ndarray) -> np.ndarray:
    return (values >= 1800) & (values <= 2100) & (values % 1 == 0)


def _is_ordered(values: np.ndarray) -> bool:
    return all(a < b for a, b in pairwise(values)) or all(a > b for a, b in pairwise(values))


def _starts_count(row: list[str], below: list[list[str]]) -> bool:
    """Whether the first column counts on from this row, as the times of a series do."""
    return bool(below) and row[0].isdigit() and below[0][0] == str(int(row[0]) + 1)
