"""Plain files at full precision. Each appears whole or not at all."""

import json
import math
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

PARTIAL = ".*.partial"
"""The pattern of files that are still being written."""

_FORMULA_START = re.compile(r"[=+\-@\t\r']")


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """A scratch file that takes the place of `path` once the block has succeeded."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(PARTIAL.replace("*", f"{path.name}.{os.getpid()}"))
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(text: str, path: str | Path) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="\n")


def jsonable(value: Any) -> Any:
    """Plain Python values; a number that is not finite becomes None."""
    if hasattr(value, "columns"):
        value = value.to_dict("records")
    if hasattr(value, "to_dict"):
        value = value.to_dict()
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): jsonable(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [jsonable(each) for each in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def write_json(value: Any, path: str | Path) -> None:
    write_text(json.dumps(jsonable(value), indent=1, ensure_ascii=False) + "\n", path)


def read_json(path: str | Path) -> Any:
    return json.loads(Path(path).read_text(encoding="utf-8"))


def write_table(table: "pd.DataFrame", path: str | Path) -> None:
    """A CSV file. An apostrophe precedes text that a spreadsheet would run as a formula."""

    def guard(cell: Any) -> Any:
        is_risky = isinstance(cell, str) and _FORMULA_START.match(cell)
        return f"'{cell}" if is_risky and not re.fullmatch(r"-[\d.e+-]*", cell) else cell

    with replacing(path) as scratch:
        _on_text(table, guard).to_csv(scratch, index=False, lineterminator="\n")


def read_table(path: str | Path, **options: Any) -> "pd.DataFrame":
    """The inverse of `write_table`."""
    import pandas as pd

    exact = {"keep_default_na": False, "na_values": [""], "float_precision": "round_trip"}
    table = pd.read_csv(path, low_memory=False, **exact, **options)
    return _on_text(table, lambda cell: cell.removeprefix("'") if isinstance(cell, str) else cell)


def _on_text(table: "pd.DataFrame", change: Any) -> "pd.DataFrame":
    table = table.rename(columns=change)
    for index, dtype in enumerate(table.dtypes):
        if dtype.kind == "O":
            table.isetitem(index, table.iloc[:, index].map(change))
    return table
