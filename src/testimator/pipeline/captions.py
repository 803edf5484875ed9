"""The caption of an example's figure."""

import re
from string import ascii_lowercase

from matplotlib.axes import Axes
from matplotlib.figure import Figure


def of(figure: Figure, title: str) -> str:
    """The title, then the figure's label or else what its panels say of themselves."""
    stop = "" if title.endswith((".", "?", "!")) else "."
    return f"{title}{stop} {figure.get_label() or _panels(figure)}"


def _panels(figure: Figure) -> str:
    panels = list(filter(None, map(_described, figure.axes)))
    if len(panels) > 1:
        panels = [
            f"({letter}) {text}" for letter, text in zip(ascii_lowercase, panels, strict=False)
        ]
    return " ".join(panels)


def _described(axes: Axes) -> str:
    title = re.sub(r"^\(\w\) ", "", axes.get_title("left") or axes.get_title())
    plotted = " against ".join(filter(None, [axes.get_ylabel(), axes.get_xlabel()]))
    text = " ".join(": ".join(filter(None, [title, plotted])).split())
    return text and re.sub(r"(?<!\\)\$", "", text).replace(r"\$", "$") + "."
