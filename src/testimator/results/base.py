"""What every result can do: explain itself, and become a table, JSON or a figure."""

import html
import textwrap
from abc import ABC, abstractmethod
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias

import pandas as pd

from testimator.results import export
from testimator.saving import jsonable

if TYPE_CHECKING:
    from testimator.plots.style import Figure

Block: TypeAlias = str | pd.DataFrame
MOST_ROWS = 40


def figures(value: float) -> str:
    """Five significant figures, without an exponent for numbers of everyday size."""
    return f"{value:.0f}" if 1e5 <= abs(value) < 1e9 else f"{value:.5g}"


def percent(share: float) -> str:
    return f"{share:.0%}" if 0.01 <= share <= 0.99 else f"{share:.1%}"


class Result(ABC):
    notices: list[str]
    most_rows: ClassVar[int | None] = MOST_ROWS
    """A longer table loses its middle in print."""

    @abstractmethod
    def blocks(self) -> list[Block]:
        """The summary, as sentences and small tables."""

    @abstractmethod
    def fields(self) -> dict[str, Any]:
        """What `to_dict` holds."""

    @abstractmethod
    def to_frame(self) -> pd.DataFrame: ...

    @abstractmethod
    def tables(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """For an example's folder: the main table, and the estimates."""

    @abstractmethod
    def draw(self) -> "Figure": ...

    def named(self, *names: str) -> dict[str, Any]:
        """Some attributes, as keys of `to_dict`."""
        return {name: getattr(self, name) for name in names}

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return jsonable(self.fields() | {"notices": self.notices})

    def plot(self, *paths: str | Path) -> "Figure":
        """A matplotlib figure, also saved to any .png, .pdf or .svg files named."""
        figure = self.draw()
        figure.save(*paths)
        return figure

    def main_table(self) -> pd.DataFrame:
        """The predictions if some were asked for, else `to_frame`, with its index as a column."""
        asked = getattr(self, "predictions", None)
        table = self.to_frame() if asked is None else asked
        return table.reset_index(drop=not any(table.index.names), allow_duplicates=True)

    def save(self, path: str | Path) -> None:
        """Write the main table as .csv or .tex, as `--output` does."""
        asked = getattr(self, "predictions", None)
        export.write(self.main_table(), path, () if asked is None else asked.index.names)

    def summary(self) -> str:
        def as_text(block: Block) -> str:
            if isinstance(block, str):
                return "\n".join(textwrap.fill(line, 100) for line in block.splitlines())
            text = block.to_string(float_format=figures, na_rep="", max_rows=self.most_rows)
            return "\n".join(line.rstrip() for line in text.splitlines())

        return "\n\n".join(map(as_text, self.blocks()))

    def __repr__(self) -> str:
        return "\n".join([self.summary(), *(f"Note: {notice}" for notice in self.notices)])

    def _repr_html_(self) -> str:
        return self.to_html()

    def to_html(self) -> str:
        def as_html(block: Block) -> str:
            if isinstance(block, str):
                return f"<p>{html.escape(block)}</p>".replace("\n", "<br>")
            return block.to_html(float_format=figures, na_rep="", max_rows=self.most_rows, border=0)

        blocks = [*self.blocks(), *(f"Note: {notice}" for notice in self.notices)]
        # Those classes stop a notebook from typesetting dollar signs in users' names.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(map(as_html, blocks))}</div>'
