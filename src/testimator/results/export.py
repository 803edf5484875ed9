"""Write a result's table for a spreadsheet or a paper."""

import math
from collections.abc import Container
from pathlib import Path
from typing import Any

import pandas as pd

from testimator import saving
from testimator.errors import InputError


def require_format(path: str | Path) -> None:
    if Path(path).suffix.lower() not in (".csv", ".tex"):
        raise InputError(f"cannot write {str(path)!r}: a table is saved as .csv or .tex")


def write(table: pd.DataFrame, path: str | Path, verbatim: Container[str] = ()) -> None:
    """The `verbatim` headings are the user's own; the others are put into words."""
    require_format(path)
    try:
        if Path(path).suffix.lower() == ".csv":
            saving.write_table(table, path)
        else:
            saving.write_text(as_latex(table, verbatim), path)
    except OSError as error:
        raise InputError(f"cannot write {str(path)!r}: {error.strerror or error}") from error


def as_latex(table: pd.DataFrame, verbatim: Container[str]) -> str:
    """A tabular that needs no package."""
    alignment = "".join("r" if dtype.kind in "iuf" else "l" for dtype in table.dtypes)
    headings = [name if name in verbatim else _heading(str(name)) for name in table.columns]
    head, *body = (
        " & ".join(map(_cell, row)) + r" \\" for row in [headings, *table.itertuples(index=False)]
    )
    lines = [rf"\begin{{tabular}}{{{alignment}}}", r"\hline", head, r"\hline", *body, r"\hline"]
    return "\n".join([*lines, r"\end{tabular}", ""])


def _heading(name: str) -> str:
    words = [{"sd": "SD", "bic": "BIC", "se": "SE"}.get(word, word) for word in name.split("_")]
    heading = " ".join(words).replace("p value", "p-value")
    return heading if heading.startswith(("p-", "n0")) else heading[:1].upper() + heading[1:]


def _cell(value: Any) -> str:
    from pylatexenc.latexencode import unicode_to_latex

    if isinstance(value, float) and math.isfinite(value):
        text = f"{value:.0f}" if 1e3 <= abs(value) < 1e9 else f"{value:#.4g}" if value else "0"
        digits, _, power = text.partition("e")
        return rf"${digits} \times 10^{{{int(power)}}}$" if power else f"${digits}$"
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return ""
    text = unicode_to_latex(" ".join(str(value).split()), unknown_char_warning=False)
    text = text.replace("|", r"\textbar{}").replace("--", "-{}-")
    # After a line break, LaTeX would take these for its arguments.
    return f"{{{text}}}" if text.startswith(("[", "*")) else text
