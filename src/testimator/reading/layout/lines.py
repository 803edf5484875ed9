"""Text as numbered lines, and a line as cells."""

import csv
import re
from collections.abc import Iterable

from testimator.errors import InputError, listing
from testimator.reading.settings import SPACES

Lines = dict[int, str]
"""By row number, from 1."""

UNIT_SEPARATOR = "\x1f"
"""ASCII's own mark between cells, which needs no quotation marks."""

_RULER = re.compile(r"[\s,;|+:]*[-=_]{3}[-=_\s,;|+:]*|```\w*")


def split(line: str, separator: str) -> list[str]:
    if '"' not in line or separator == UNIT_SEPARATOR:
        cells = line.split() if separator == SPACES else line.split(separator)
    else:
        line = line.replace("\t", SPACES).strip() if separator == SPACES else line
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def is_blank(line: str, separator: str) -> bool:
    return not line.strip(f'{separator} \t"').strip() or bool(_RULER.fullmatch(line))


def is_comment(line: str) -> bool:
    """Whether it is marked as one. #N/A and #DIV/0! are a spreadsheet's errors."""
    return line.lstrip(" ").startswith("#") and not re.match(r"#(N/A|[A-Z/0]+[!?])", line)


def records(lines: Iterable[str], separator: str) -> tuple[Lines, list[range]]:
    """The lines that hold anything, and the rows of each that a quotation spreads over several.

    A quotation that is never closed ends with its line, and its rows are an empty range.
    """
    lines = list(lines)
    found, spans, number = {}, [], 0
    while number < len(lines):
        line, first = lines[number], number
        number += 1
        if (
            '"' in line
            and line.count('"') % 2
            and not is_comment(line)
            and _is_open(line, separator)
        ):
            closing = (i for i in range(number, len(lines)) if lines[i].count('"') % 2)
            if (last := next(closing, None)) is None:
                spans.append(range(first + 1, first + 1))
            else:
                line, number = " ".join(lines[first : last + 1]), last + 1
                spans.append(range(first + 1, number + 1))
        if not is_blank(line, separator):
            found[first + 1] = line
    return found, spans


def _is_open(line: str, separator: str) -> bool:
    """A quotation mark within a cell, as in 5'11", opens nothing."""
    return split(f"{line}x{separator}end", separator)[-1] != "end"


def require_sound_quotations(
    lines: list[str], spans: list[range], separator: str, width: int, source: str
) -> None:
    """Stray quotation marks would swallow rows."""
    for span in spans:
        if not span:
            raise InputError(f"{source}, row {span.start}: a quotation is never closed")
        parts = (lines[number - 1].replace('"', "x") for number in span)
        if width > 1 and sum(len(split(part, separator)) == width for part in parts) > 1:
            raise InputError(
                f"{source}, row {span.start}: a quotation runs on to row {span[-1]}, "
                "over lines that look like rows; remove the stray quotation marks"
            )


def named(numbers: Iterable[int]) -> str:
    """As in `row 3`, or `rows 1-4, 9`."""
    runs: list[list[int]] = []
    for number in sorted(numbers):
        if runs and number == runs[-1][-1] + 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    parts = [f"{run[0]}-{run[-1]}" if len(run) > 1 else run[0] for run in runs]
    return f"{'rows' if sum(map(len, runs)) > 1 else 'row'} {listing(parts)}"
