"""The options that settle what the reader would otherwise infer. Every data file takes them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, TypedDict

import numpy as np

from testimator import options
from testimator.errors import InputError, listing
from testimator.options import Option

SPACES = " "
"""As a separator: any run of spaces and tabs."""
NO_HEADER = 0
_SEPARATOR_NAMES = {"tab": "\t", r"\t": "\t", "space": SPACES, "comma": ",", "semicolon": ";"}


class Reading(TypedDict, total=False):
    sheet: Annotated[str | None, Option("the workbook's sheet", options.text("NAME"))]
    header: Annotated[
        int | str | None, Option("the row of the headings, or none", options.text("ROW|none"))
    ]
    separator: Annotated[str | None, Option("what parts the cells", options.text("CHARACTER"))]
    decimal: Annotated[str | None, Option("the decimal mark", options.one_of(".", ","))]
    missing: Annotated[
        str | Sequence[str] | None, Option("what else marks a missing value", options.texts("TEXT"))
    ]
    drop_rows: Annotated[
        int | str | Sequence[int] | None,
        Option("rows that are no cases; none keeps all others", options.texts("N,...|none")),
    ]


@dataclass(frozen=True)
class Settings:
    """The options, checked. None leaves the matter to the reader."""

    sheet: str | None
    header: int | None
    separator: str | None
    decimal: str | None
    missing: frozenset[str]
    drop_rows: frozenset[str]
    """Rows as messages name them: by their number in a file, by their index in a data frame."""
    keeps_other_rows: bool
    """Whether `drop_rows` says none, alone or after some rows."""
    spelt: int | None = None
    """The place of a column that is wanted as labels, so that its spelling must be kept."""

    @classmethod
    def of(cls, reading: Reading) -> "Settings":
        if unknown := reading.keys() - Reading.__annotations__.keys():
            raise TypeError(f"unexpected keyword argument {listing(map(repr, sorted(unknown)))}")
        given: dict[str, Any] = {key: each for key, each in reading.items() if each is not None}
        checks: dict[str, Any] = {
            "sheet": str,
            "header": _header,
            "separator": _separator,
            "decimal": lambda mark: options.choice("decimal", mark, (".", ",")),
        }
        checked = {
            key: check(given[key]) if key in given else None for key, check in checks.items()
        }
        marks = np.ravel(np.asarray(given.get("missing", []), object))
        rows = frozenset(options.names(given.get("drop_rows")))
        nones = {row for row in rows if row.lower() == "none"}
        missing = frozenset(str(mark).strip() for mark in marks)
        return cls(**checked, missing=missing, drop_rows=rows - nones, keeps_other_rows=bool(nones))

    def require_unset(self, names: Sequence[str], source: str, kind: str) -> None:
        if given := [name for name in names if getattr(self, name) is not None]:
            raise InputError(f"{source}: {kind} has no use for `{given[0]}`")


def _header(row: Any) -> int:
    if str(row).lower() == "none":
        return NO_HEADER
    return options.whole("header, unless it is none,", row, 1, 10**6)


def _separator(name: Any) -> str:
    separator = _SEPARATOR_NAMES.get(str(name).lower(), str(name))
    if (
        len(separator) != 1
        or separator.isalnum()
        or separator in '"\r\n'
        or not separator.isascii()
    ):
        raise InputError(f"separator must be one mark such as ';', or tab or space; not {name!r}")
    return separator
