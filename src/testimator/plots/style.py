"""One look for every figure: series differ in dash and marker too, so they survive grey print."""

import io
import warnings
from collections.abc import Iterable
from pathlib import Path
from string import ascii_lowercase
from typing import Any

import numpy as np
from matplotlib import figure, rc_context
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import LogLocator, NullLocator

from testimator.arrays import Array
from testimator.errors import InputError, listing
from testimator.saving import replacing

BLUE, ORANGE, GREEN, PURPLE, SKY, GOLD = (
    *("#0072B2", "#D55E00", "#009E73"),
    *("#CC79A7", "#56B4E9", "#E69F00"),
)
GREY, PALE = "#555555", "#BBBBBB"
_COLOURS = (BLUE, ORANGE, GREEN, "black", PURPLE, GOLD, SKY, GREY)
_DASHES = ("-", (0, (5, 2)), (0, (5, 1.5, 1, 1.5)), (0, (1, 1.5)))
_MARKERS = "os^xDv+P"

# Without dates and random names, the same figure is the same file.
_METADATA: dict[str, Any] = {"png": {}, "pdf": {"CreationDate": None}, "svg": {"Date": None}}
_SAVING: Any = {
    "svg.hashsalt": "testimator",
    "agg.path.chunksize": 10_000,
    "mathtext.default": "regular",  # Every further font takes a tenth of a second to embed.
}


def _plain_ticks(axis: Axis) -> None:
    """Ordinary numbers on a logarithmic axis. Minor ticks crowd it, and are slow to draw."""
    if np.ptp(np.log10(axis.get_view_interval())) < 2:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter("{x:,.9g}")


class Figure(figure.Figure):
    """Shows itself in Jupyter."""

    def save(self, *paths: str | Path, truetype: bool = True) -> None:
        """Some journals want TrueType fonts in a PDF. Outlines look the same, and are quicker."""
        settings = _SAVING | {"pdf.fonttype": 42 if truetype else 3}
        for axis in (each for axes in self.axes for each in (axes.xaxis, axes.yaxis)):
            if axis.get_scale() == "log":
                _plain_ticks(axis)
        for path in map(Path, paths):
            form = path.suffix[1:].lower()
            if form not in _METADATA:
                raise InputError(f"{path}: a figure's name must end in {listing(_METADATA)}")
            try:
                with replacing(path) as scratch, rc_context(settings), warnings.catch_warnings():
                    warnings.filterwarnings("ignore", "Glyph")
                    self.savefig(scratch, format=form, dpi=200, metadata=_METADATA[form])
            except OSError as error:
                raise InputError(f"{path}: cannot be written: {error.strerror}") from error
            self.set_layout_engine(None)  # The layout is the slow part, and it is done.

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png", dpi=100)
        return image.getvalue()


def panels(
    rows: int = 1, columns: int = 1, size: tuple[float, float] = (6.5, 4), **options: Any
) -> tuple[Figure, list[Axes]]:
    with rc_context({"axes.spines.top": False, "axes.spines.right": False}):
        made = Figure(figsize=size, layout="constrained")
        return made, list(made.subplots(rows, columns, squeeze=False, **options).flat)


def lettered(every: Iterable[Axes], titles: Iterable[str]) -> None:
    """Give each panel its letter and its title."""
    for letter, axes, title in zip(ascii_lowercase, every, titles, strict=False):
        axes.set_title(f"({letter}) {title}", loc="left", fontsize=10)


def plain(text: object, longest: int = 60) -> str:
    """Users' text, which must not be read as mathematics."""
    text = str(text)
    return (text if len(text) <= longest else text[: longest - 1] + "…").replace("$", r"\$")


def series(index: int, points: int = 0) -> dict[str, Any]:
    """The look of one series. On a dense curve of `points`, markers are few and staggered."""
    every = max(points // 8, 1)
    return {
        "color": _COLOURS[index % 8],
        "linestyle": _DASHES[index % 4],
        "marker": _MARKERS[index % 8],
        "markevery": (index * every // 4 % every, every),
        "markersize": 5,
        "markerfacecolor": "none",
        "linewidth": 1.2,
    }


def with_breaks(x: Array, y: Array, regime: Array) -> list[Array]:
    """The curve with a gap wherever `regime` changes, so that a jump is not drawn as a slope."""
    changes = np.flatnonzero(np.asarray(regime)[1:] != np.asarray(regime)[:-1]) + 1
    return [np.insert(np.asarray(each, float), changes, np.nan) for each in (x, y)]


def legend_below(made: Figure, axes: Axes, columns: int = 4) -> None:
    handles, labels = axes.get_legend_handles_labels()
    made.legend(
        handles,
        labels,
        loc="outside lower center",
        ncols=columns,
        frameon=False,
        handlelength=3,
        fontsize=9,
    )
