"""Where a table starts: which of the first rows is its header, and which are cases already."""

from dataclasses import dataclass

from testimator.errors import InputError
from testimator.reading.layout import headings
from testimator.reading.layout.head import Head
from testimator.reading.layout.lines import Lines, is_comment
from testimator.reading.settings import NO_HEADER, Settings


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
    if given and (given not in lines or str(given) in settings.drop_rows):
        raise InputError(f"{source}: row {given} is empty or dropped, so it cannot be the header")
    below = {
        number: line
        for number, line in lines.items()
        if number >= (given or 0) and str(number) not in settings.drop_rows
    }
    head = Head(below, separator, settings.missing)
    header: int | None
    if given:
        header, first_row = given, given + 1
    elif given == NO_HEADER or head.start is None:
        header, first_row = None, head.start or 1
    else:
        header, first_row = _find_header(head, head.start, source)
    names = [""] * head.width if header is None else _names(head, header)
    return Layout(separator, names, header, first_row, head.numeric)


def _find_header(head: Head, start: int, source: str) -> tuple[int | None, int]:
    """The row of the headings, if there is one, and the first row that may be a case."""
    rows_of_words = headings.above_numbers if head.numeric else headings.above_words
    if stacked := rows_of_words(head, start):
        return headings.with_the_names(head, stacked), stacked[-1] + 1
    if is_header := headings.is_of_numbers(head, start):
        return start, start + 1
    if above := headings.of_another_width(head, start):
        return above, above + 1
    if is_header is None:
        raise InputError(
            f"{source}, row {start}: this may be the headings or the first of the data; "
            f"set `header` to {start} or to none"
        )
    return None, start


def _names(head: Head, header: int) -> list[str]:
    names, uncommented = head.cells[header], head.uncommented(header)
    if is_comment(head.lines[header]) and len(uncommented) == head.width and uncommented[0]:
        return uncommented
    last_is_filled = any(cells[-1] for row, cells in head.rows.items() if row > header)
    if len(names) == head.width - 1 and last_is_filled and head.has_row_names(header):
        return ["", *names]
    while len(names) > head.width and not names[-1]:
        names = names[:-1]
    return names + [""] * (head.width - len(names))
