"""A sheet of a workbook. Its cells keep their types."""

import datetime
import re
from pathlib import Path
from typing import Any

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from testimator.errors import InputError, listing
from testimator.reading import columns, numerals
from testimator.reading.data import Data, loosely
from testimator.reading.layout import outline, rows
from testimator.reading.layout.lines import UNIT_SEPARATOR, Lines, is_blank
from testimator.reading.settings import Settings

HEAD_ROWS = 400
Grid = list[list[Any]]


def read(path: Path, settings: Settings, data: Data) -> None:
    settings.require_unset(["separator"], data.source, "a workbook")
    try:
        grid = _sheet(CalamineWorkbook.from_path(path), settings.sheet, data)
    except CalamineError as error:
        raise data.error(f"the workbook cannot be opened: {error}") from error
    # The layout is found as in a text file; the values are then taken from the grid.
    lines = _lines(grid)
    found = _layout(lines, settings, data)
    body = list(rows.body(lines, found, settings, data))
    cells = zip(*(grid[number - 1] for number in body), strict=True)
    parsed = [_column(list(column), pd.Index(body), settings) for column in cells]
    data.decimal = settings.decimal or columns.decimal_mark(parsed, found, data)
    columns.fill(data, parsed, found, settings.missing)


def _lines(grid: Grid) -> Lines:
    joined = (UNIT_SEPARATOR.join(map(_shown, row)) for row in grid)
    return {n: line for n, line in enumerate(joined, 1) if not is_blank(line, UNIT_SEPARATOR)}


def _layout(lines: Lines, settings: Settings, data: Data) -> outline.Layout:
    last = max(settings.header or 0, min(lines, default=0)) + HEAD_ROWS
    head = {n: lines[n] for n in lines if n < last}
    return outline.find(head, UNIT_SEPARATOR, settings, data.source)


def _sheet(book: CalamineWorkbook, wanted: str | None, data: Data) -> Grid:
    sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    if wanted is None:
        candidates = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
    elif not (candidates := [name for name in names if loosely(name) == loosely(wanted)]):
        raise data.error(f"no sheet {wanted!r}; the sheets are {listing(names, 20)}")
    grids = {
        name: sheet.to_python(skip_empty_area=False)
        for name in candidates
        if (sheet := book.get_sheet_by_name(name)).height
    }
    if not grids:
        raise data.error("the file has no rows of data")
    chosen = _with_the_data(grids, data)
    if len(names) > 1:
        data.source += f", sheet {chosen!r}"
        if wanted is None:
            data.notice(f"Read the sheet {chosen!r} of {listing(names)}; `sheet` names another.")
            data.other_sheets = [name for name in grids if name != chosen]
    return grids[chosen]


def _with_the_data(grids: dict[str, Grid], data: Data) -> str:
    """The first sheet that is largely numbers, unlike a cover or codebook."""
    numbers, sizes = {}, {}
    for name, grid in grids.items():
        words = [cell for row in grid for cell in row if cell != "" and not _is_number(cell)]
        numbers[name] = sum(_is_number(cell) for row in grid for cell in row)
        # Data repeat their words; notes do not.
        sizes[name] = numbers[name] + len(words) - len(set(words))
    first = next(name for name in grids if 10 * numbers[name] >= max(numbers.values()))
    for name in sorted(sizes, key=sizes.__getitem__, reverse=True):
        if sizes[name] > 2 * sizes[first] and _may_be_mistaken(grids[first], grids[name], data):
            raise data.error(f"the data may be in {first!r} or {name!r}; name one in `sheet`")
    return first


def _may_be_mistaken(one: Grid, other: Grid, data: Data) -> bool:
    """Whether an analysis could find its columns in both. Related tables share only a key."""
    try:
        found = [_layout(_lines(g[:HEAD_ROWS]), Settings.of({}), data) for g in (one, other)]
    except InputError:
        return True
    names = [loosely(name) for name in found[0].names]
    shared = set(names) & {loosely(name) for name in found[1].names} - {""}
    measured = {names[place] for place in found[0].numeric if place}
    return not any(names) or len(shared) > 1 or bool(shared & measured)


def _is_number(cell: Any) -> bool:
    return type(cell) in (int, float)


def _shown(cell: Any) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return " ".join(str(cell).split())


def _column(cells: list[Any], index: pd.Index, settings: Settings) -> pd.Series:
    """Typed if its values are of one type; otherwise as text, to be typed like a text file's."""
    if any(isinstance(cell, str) and cell.strip() == "NA" for cell in cells):
        values = cells  # As text, it tells how the file marks missing numbers.
    else:
        values = [c for c in cells if not (isinstance(c, str) and _is_absent(c, settings))]
    kinds = {float if _is_number(cell) else type(cell) for cell in values}
    present = pd.Series([None if isinstance(cell, str) else cell for cell in cells], index, object)
    if kinds == {float}:
        return present.astype(float)
    if kinds and kinds <= {datetime.date, datetime.datetime}:
        return pd.to_datetime(present)
    if sizes := [abs(cell) for cell in cells if _is_number(cell) and cell]:
        bounds = min(sizes) / 10, max(sizes) * 10
        cells = [_among_numbers(cell, bounds, settings.decimal) for cell in cells]
    return pd.Series([_unambiguous(cell) or None for cell in cells], index, object)


def _among_numbers(cell: Any, bounds: tuple[float, float], decimal: str | None) -> Any:
    """The text 3,750 as 3750 or as 3.75, if only one is of the size of its column's numbers."""
    if not (isinstance(cell, str) and re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", cell.strip())):
        return cell
    readings = {".": float(cell.replace(",", "")), ",": float(cell.replace(",", "."))}
    if decimal:
        return readings[decimal]
    fitting = [value for value in readings.values() if bounds[0] <= abs(value) <= bounds[1]]
    return fitting[0] if len(fitting) == 1 else cell


def _is_absent(text: str, settings: Settings) -> bool:
    return numerals.is_missing(text.strip()) or text.strip() in settings.missing


def _unambiguous(cell: Any) -> str:
    """A trailing zero keeps the number 1.234 from looking like a thousand."""
    text = _shown(cell)
    return (
        text + "0" if isinstance(cell, float) and text[-4:-3] == "." and "e" not in text else text
    )
