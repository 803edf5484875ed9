"""The caption of an example's figure."""

import re
from string import ascii_lowercase

from matplotlib.axes import Axes
from matplotlib.figure import Figure


def of(figure: Figure) -> str:
    """The label that the figure was given, or else what its panels say of themselves."""
    if label := str(figure.get_label()):
        return label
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
