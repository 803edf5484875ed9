"""Sort the lines of a table into its rows and the rest. A notice names each of the rest."""

import re

from testimator.errors import InputError, counted, listing
from testimator.reading import numerals
from testimator.reading.data import Data
from testimator.reading.layout.lines import Lines, is_comment, named, split
from testimator.reading.layout.outline import Layout
from testimator.reading.settings import SPACES, Settings


def body(lines: Lines, layout: Layout, settings: Settings, data: Data) -> Lines:
    """The lines that are rows of the table."""
    rows = {number: line for number, line in lines.items() if number >= layout.first_row}
    comments = _describe_top(lines, layout, data)
    for number in _chosen_rows(lines, settings, data):
        rows.pop(number, None)
    comments += _take_comments(rows, layout, settings, data)
    _name_comments({number: lines[number] for number in comments}, data)
    if layout.header and not any(map(numerals.is_number, layout.names)):
        _drop_repeated_headers(rows, lines[layout.header], data)
    _drop_footnotes(rows, layout, data)
    if not rows:
        raise data.error("the file has no rows of data")
    if layout.width == 1 and 3 * len(rows) > 2 * (max(rows) - min(rows)):
        # With one column, an occasional empty line is an empty cell.
        span = range(min(rows), max(rows) + 1)
        return {
            number: rows.get(number, "") for number in span if number in rows or number not in lines
        }
    return rows


def _describe_top(lines: Lines, layout: Layout, data: Data) -> list[int]:
    """Say what lies above the first row, and return the comments there."""
    above = [n for n in range(1, layout.first_row) if n in lines and n != layout.header]
    comments = [number for number in above if is_comment(lines[number])]
    if layout.header is None:
        data.notice(f"Found no headings: the data start in row {layout.first_row}, as V1, V2, ...")
    elif any(numerals.is_number(name) for name in layout.names):
        data.notice(f"Took the numbers in row {layout.header} as headings; see `header`.")
    if skipped := set(above) - set(comments):
        header = f" The headings are in row {layout.header}." if layout.header else ""
        data.notice(f"Skipped {named(skipped)}, above the data.{header}")
    return comments


def _name_comments(comments: Lines, data: Data) -> None:
    if comments:
        data.comments += [line.lstrip("# ") for line in comments.values()]
        data.notice(f"Skipped the comments in {named(comments)}.")


def _chosen_rows(lines: Lines, settings: Settings, data: Data) -> list[int]:
    """Those that `drop_rows` names."""
    chosen = settings.drop_rows
    if absent := sorted(row for row in chosen if not (row.isdecimal() and int(row) in lines)):
        hint = "" if "".join(absent).isdecimal() else "; list their numbers, as in 3,4,5"
        raise data.error(f"`drop_rows` names {listing(absent)}, but no such row is filled{hint}")
    if chosen:
        data.notice(f"Dropped {named(map(int, chosen))}, as asked.")
    return list(map(int, chosen))


def cells_of(line: str, number: int, layout: Layout, data: Data) -> list[str]:
    """Exactly one cell for each column."""
    cells = split(line, layout.separator)
    is_short = len(cells) < layout.width and layout.separator == SPACES
    if is_short or any(cells[layout.width :]):
        raise InputError(
            f"{data.source}, row {number}: has {counted(len(cells), 'cell')}; other rows have "
            f"{layout.width}. Correct it, name it in `drop_rows`, or give the `separator`"
        )
    return (cells + [""] * layout.width)[: layout.width]


def _take_comments(rows: Lines, layout: Layout, settings: Settings, data: Data) -> list[int]:
    """A line that starts with # and has a row's cells may also be a case with such a label."""
    marked = [number for number, line in rows.items() if "#" in line and is_comment(line)]
    like_rows = [number for number in marked if _is_like_row(rows[number], layout)]
    prose = set(marked) - set(like_rows)
    like_rows = [n for n in like_rows if not (n - 1 in prose and rows[n].startswith("# "))]
    are_labels = 2 * len(like_rows) > len(rows) - len(marked) or settings.keeps_other_rows
    if like_rows and not (are_labels or _are_numbered_cases(like_rows, rows, layout)):
        raise InputError(
            f"{data.source}, {named(like_rows)}: what starts with # may be a comment or a case; "
            f"add {','.join(map(str, like_rows))} to `drop_rows`, or none to keep it"
        )
    comments = sorted(set(marked) - set(like_rows))
    for number in comments:
        del rows[number]
    return comments


def _are_numbered_cases(marked: list[int], rows: Lines, layout: Layout) -> bool:
    """Where no row starts with a digit, #5 is a label and not a row that was commented out."""
    if not layout.numeric or any(line.lstrip(' "')[:1].isdigit() for line in rows.values()):
        return False
    return all(
        re.match(r"#\d", cells[0]) and all(numerals.is_number(cells[c]) for c in layout.numeric)
        for cells in (split(rows[number], layout.separator) for number in marked)
    )


def _is_like_row(line: str, layout: Layout) -> bool:
    cells = split(line, layout.separator)
    if len(cells) != layout.width or not any(cells[1:]):
        return False
    is_prose = line.lstrip().startswith("# ")
    return not is_prose or (cells[0] != "#" and any(map(numerals.is_number, cells[1:])))


def _drop_repeated_headers(rows: Lines, header: str, data: Data) -> None:
    """Files that were joined end to end have them."""
    if repeats := [number for number, line in rows.items() if line == header]:
        data.notice(f"Skipped {named(repeats)}, where the headings are repeated.")
    for number in repeats:
        del rows[number]


def _drop_footnotes(rows: Lines, layout: Layout, data: Data) -> None:
    notes: list[int] = []
    for number in reversed(rows):
        if len(notes) == len(rows) - 1 or not is_footnote(rows[number], layout):
            break
        notes.append(number)
    # Under one column or two, a lone word may be a row, unless a gap sets it apart.
    while notes and layout.width < 3 and not _is_set_apart(notes[-1], rows, layout):
        notes.pop()
    for number in notes:
        del rows[number]
    if notes:
        data.notice(f"Skipped {named(notes)}, the text below the table.")


def is_footnote(line: str, layout: Layout) -> bool:
    """Whether the line is prose: it lacks the numbers of a row, or its shape."""
    cells = split(line, layout.separator)
    filled = [cell for cell in cells if cell]
    if not filled or numerals.resembles_number(filled[0]) or numerals.is_missing(filled[0]):
        return False
    numbers = sum(map(numerals.is_number, filled))
    if _is_labelled_note(filled[0]) and numbers < 2:
        return True
    if len(filled) == 1:
        return bool(re.search(r"[^\W\d]{2}", filled[0]))
    if layout.separator == SPACES and len(cells) == layout.width:
        return len(layout.numeric) > 1 and not numbers and not any(map(numerals.is_missing, cells))
    if layout.separator == SPACES:
        return 2 * numbers < len(cells)
    is_sentence = ", " in line and " " in filled[0] and numbers < 2
    return is_sentence and len(cells) != layout.width


def _is_labelled_note(cell: str) -> bool:
    return bool(re.match(r"(sources?|notes?) ?:", cell, re.IGNORECASE))


def _is_set_apart(number: int, rows: Lines, layout: Layout) -> bool:
    cells = split(rows[number], layout.separator)
    is_other_shape = len(cells) != layout.width and " " in rows[number].strip()
    follows_gap = number - 1 not in rows and " " in rows[number].strip()
    return follows_gap or is_other_shape or _is_labelled_note(rows[number].lstrip('"'))
