"""The four kinds of header: words above numbers, words above words, numbers, and another width."""

import re

import numpy as np

from testimator.arrays import Array
from testimator.reading import numerals
from testimator.reading.layout.head import MOST_ROWS_ABOVE, Head
from testimator.reading.layout.lines import is_comment
from testimator.reading.settings import SPACES

_QUANTITY = re.compile(
    r"(dose|dosage|conc(entration)?|age|time|temp(erature)?|grade|stage|score|size)"
    r"( ?[(\[].*|_\w+)?|.+\\.+",
    re.IGNORECASE,
)
"""A corner that says what the numbers beside it are, as `dose (mg)` and `sex\\dose` do."""


def above_numbers(head: Head, start: int) -> list[int]:
    """The rows above the cases that have words where the cases have numbers."""
    found: list[int] = []
    numeric_rows = 0
    for row in [number for number in head.rows if number >= start][:MOST_ROWS_ABOVE]:
        numbers, words = head.count(row)
        is_next = found[-1:] == [row - 1]
        if is_next and head.numbers_the_columns(row):
            return [*found, row]
        is_units = is_next and head.holds_units(row)
        if (words or is_units) and not numbers and not head.is_title(row):
            if numeric_rows and not _is_below_facts(head, row, start, found):
                break
            if found and _is_case_without_numbers(head, row, found[-1]):
                break
            found, numeric_rows = [*found, row], 0
        numeric_rows += 2 * numbers > len(head.numeric)
        if numeric_rows > 3:
            break
    named = max((head.count(row)[1] for row in found), default=0)
    return found if 2 * named >= len(head.numeric) else []


def _is_below_facts(head: Head, row: int, start: int, found: list[int]) -> bool:
    """Whether the numbers above this row of words are facts about the table, as in `Year,2024`."""
    words = head.count(row)[1]
    is_first = all(head.rows[above][head.used[0]].endswith(":") for above in found)
    is_apart = row - 1 not in head.lines or head.count(start)[0] < len(head.numeric)
    is_second = row == start + 1 and (words > 1 or not any(head.recurs(row)))
    return is_first and words == len(head.numeric) and (is_apart or is_second)


def _is_case_without_numbers(head: Head, row: int, header: int) -> bool:
    """Such as `Ann,refused`, where there are few numeric columns to tell it from headings."""
    if head.holds_units(row) or len(head.numeric) > 2:
        return False
    is_pair = len(head.numeric) == len(head.words) == 1 and all(
        head.rows[row][c] for c in head.used
    )
    return any(head.recurs(row)) or (is_pair and row == header + 1 and not head.is_prose(header))


def with_the_names(head: Head, stacked: list[int]) -> int:
    """Beside rows of groups, units or questions, names are many, different and plain."""

    def likeness(row: int) -> tuple[int, ...]:
        names = {head.rows[row][column] for column in head.used[1:] or head.used} - {""}
        is_joined = all(number in head.lines for number in range(row, stacked[-1]))
        plain = sum(bool(re.fullmatch(r"[^\W\d][\w.]*", name)) for name in names)
        return len(names), not head.holds_units(row), is_joined, not head.is_prose(row), plain

    return max((row for row in stacked if not head.count(row)[0]), key=likeness)


def above_words(head: Head, start: int) -> list[int]:
    """In a table of words alone the first row is the header, unless it is a case or a title."""
    if all(head.recurs(start)):
        return []
    second = next((row for row in head.rows if row > start), start)
    has_gaps = not all(head.rows[start][column] for column in head.used[1:])
    is_like_title = has_gaps or head.is_prose(start) or start + 1 not in head.lines
    has_levels = len(head.rows) > 6 and all(
        2 * len(tally) < len(head.rows) + 4 for tally in head.words.values()
    )
    is_unique = all(tally[head.rows[second][c]] == 1 for c, tally in head.words.items())
    return [second if is_like_title and has_levels and is_unique else start]


def is_of_numbers(head: Head, row: int) -> bool | None:
    """Whether a first row with numbers in it is a header; None if it may as well be a case."""
    if any(head.recurs(row)):
        return False
    numbers, words = head.count(row)
    if words or not numbers:
        return True
    cells, below = head.rows[row], [each for number, each in head.rows.items() if number > row]
    if not all(numerals.is_number(cells[c]) or numerals.is_missing(cells[c]) for c in head.numeric):
        return True if head.words else None  # Such as <18.
    values, others = _values(head, [cells]), _values(head, below[:30])
    steps = np.diff(values)
    is_ordered = (steps > 0).all() or (steps < 0).all()
    corner = head.used[0]
    if not cells[corner] and all(each[corner] for each in below):
        return True if is_ordered and len(values) >= len(head.used) - 1 else None
    if is_ordered and _are_years(values).all() and not _are_years(others).any():
        return True if head.words or len(values) > 1 else None
    counts_up = len(values) > 1 and (steps == 1).all() and values[0] % 1 == 0
    if not head.words:
        # A data frame numbers its columns if they have no names. Those of a series have times.
        is_numbering = counts_up and values[0] in (0, 1)
        is_series = len(others) > 0 and others[0] == values[0] + 1
        if is_numbering and not is_series and 2 * np.count_nonzero(others % 1) > len(others):
            return True
        return None if is_numbering and len(values) > 2 else False
    if len(head.words) == 1 and is_ordered and _is_scale(cells[corner], values, others):
        return True
    is_measured = (values % 1).any() and (others % 1).any()
    return None if is_ordered and not is_measured else False


def _is_scale(corner: str, values: Array, others: Array) -> bool:
    """Whether these ordered numbers can only be headings, such as doses or ages."""
    steps = np.diff(values)
    if not len(steps) or steps[0] < 0:
        return False
    # The round counts of a textbook rise in even steps too.
    is_even = len(steps) > 1 and np.allclose(steps, steps[0]) and steps[0] % 10 != 0
    counts_up = (steps == 1).all() and values[0] % 1 == 0 and values[0] <= 1
    whole_share = (np.count_nonzero(others % 1 == 0) + 1) / (len(others) + 2)
    is_too_round = not (values % 1).any() and whole_share ** len(values) < 1e-3
    return bool(is_even or counts_up or is_too_round or _QUANTITY.fullmatch(corner))


def _values(head: Head, rows: list[list[str]]) -> Array:
    readings = (numerals.values([cells[c]], ".") for cells in rows for c in head.numeric[:100])
    values = np.array([each[0] for each in readings if each is not None])
    return np.clip(values, -1e300, 1e300)


def _are_years(values: Array) -> Array:
    return (values >= 1800) & (values <= 2100) & (values % 1 == 0)


def of_another_width(head: Head, start: int) -> int | None:
    """A comment, R's header without row names, or one above rows that omit their last cells."""
    above = [row for row, line in head.lines.items() if row < start and re.search(r"\w", line)]
    if not above:
        return None
    row = above[-1]
    line, cells = head.lines[row], head.cells[row]
    if is_comment(line):
        are_names = not any(map(numerals.is_number, cells))
        return row if are_names and len(head.uncommented(row)) == head.width else None
    if row in head.rows or head.is_prose(row):
        return None
    if len(cells) > head.width:
        return None if head.separator == SPACES else row
    ends_in_separator = not any(each[-1] for each in head.rows.values())
    is_from_r = head.has_row_names(row) and (len(cells) > 1 or line.startswith('"'))
    return row if len(cells) == head.width - 1 and (ends_in_separator or is_from_r) else None
