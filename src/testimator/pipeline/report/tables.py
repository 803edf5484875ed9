"""Result files as tables that a person can read."""

import csv
import re
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from testimator.errors import counted

MOST_CELLS = 20_000
_DECIMAL = re.compile(r"-?\d+(\.\d+|(\.\d+)?e[-+]\d+)")


class Excerpt(NamedTuple):
    columns: list[str]
    rows: list[list[str]]
    is_whole: bool


def rows(path: Path) -> Iterator[dict[str, str]]:
    """Without the apostrophe that guards spreadsheets."""
    lines = _lines(path)
    columns = next(lines, [])
    return (dict(zip(columns, line, strict=True)) for line in lines)


def _lines(path: Path) -> Iterator[list[str]]:
    csv.field_size_limit(2**31 - 1)
    with path.open(encoding="utf-8", newline="") as file:
        for line in csv.reader(file):
            yield [cell.removeprefix("'") for cell in line]


def excerpt(
    path: Path, most: int, columns: list[str] | None = None, where: Mapping[str, Any] | None = None
) -> Excerpt:
    """The first rows in which each column of `where` has its value, or one of its values."""
    lines = _lines(path)
    names = next(lines, [])
    places = [names.index(name) for name in columns] if columns else range(len(names))
    tests = [(names.index(name), value) for name, value in (where or {}).items()]
    chosen = (line for line in lines if all(_is(line[place], value) for place, value in tests))
    most = max(min(most, MOST_CELLS // max(len(places), 1)), 1)
    kept = [[line[place] for place in places] for line in islice(chosen, most)]
    return Excerpt([names[place] for place in places], kept, next(chosen, None) is None)


def _is(text: str, value: Any) -> bool:
    if isinstance(value, list | tuple):
        return any(_is(text, each) for each in value)
    try:
        return text == str(value) or float(text) == value
    except ValueError:
        return False


def leaves(value: Any, path: str = "") -> Iterator[list[str]]:
    """Each value in some JSON, after the path by which a claim would name it."""
    if isinstance(value, dict | list):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(each, f"{path}.{key}" if path else str(key))
    elif value is not None:
        yield [path, str(value)]


def cell(text: Any, figures: int = 4) -> str:
    """A decimal number rounded, but never into an exponent at an everyday size."""
    text = str(text)
    if not _DECIMAL.fullmatch(text):
        return {"True": "yes", "False": "no", "inf": "∞"}.get(text, text)
    number = float(text)
    return f"{number:,.0f}" if 10**figures <= abs(number) < 1e9 else f"{number:.{figures}g}"


def is_number(text: str) -> bool:
    return text in ("", "inf") or bool(re.fullmatch(r"-?[\d.]+(e[-+]?\d+)?", text))


def heading(column: str, known: Mapping[str, str]) -> str:
    if column in known:
        return known[column]
    if column.endswith("_se"):
        return "Its standard error"
    words = column.replace("_", " ")
    return words[:1].upper() + words[1:] if len(words) > 2 else words


def with_headings(html: str, known: Mapping[str, str]) -> str:
    """A result's own tables, with words for identifiers. Other headings may be users' labels."""
    return re.sub(r"(?<=<th>)\w+_\w+(?=</th>)", lambda name: known.get(name[0], name[0]), html)


def tallied(number: int, outcome: str) -> str:
    """A count of the ledger's outcomes, as in "2 misprints" or "1 differs"."""
    if outcome == "differs":
        return f"{number} differ{'s' * (number == 1)}"
    return f"{number} {outcome}" if outcome.startswith("reproduced") else counted(number, outcome)
