"""The models that `respecify` tried, and the fit of the one that it ended on."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from testimator.adequacy.calibration import LEVEL
from testimator.arrays import Array
from testimator.plots.residuals import with_fit
from testimator.plots.style import BLUE, GREY, ORANGE, Figure, lettered, panels, plain

SMALLEST_SHOWN = 0.001


def path(steps: list[dict[str, Any]], passes: bool, residuals: Array, **series: Any) -> Figure:
    height = 0.9 + 0.24 * max(len(steps), 3)
    figure, (above, below) = panels(2, 1, (8, 3 + height), height_ratios=[3, height])
    with_fit(above, **series)
    model = "selected model" if passes else "widest model"
    lettered([above, below], [f"The data, with the {model} dashed", "The models tried"])
    _steps(below, steps)
    figure.set_label(
        f"(a) The data and the fit of the {model}. (b) Each model that was tried, with the "
        "p-value of its check: a dot passes, and a cross fails."
    )
    return figure


def _steps(axes: Axes, steps: list[dict[str, Any]]) -> None:
    p_values = np.maximum(np.array([step["p_value"] for step in steps], float), SMALLEST_SHOWN)
    places, passed = np.arange(len(steps)), np.array([bool(step["adequate"]) for step in steps])
    axes.plot(p_values[passed], places[passed], "o", color=BLUE)
    axes.plot(p_values[~passed], places[~passed], "X", color=ORANGE)
    axes.axvline(LEVEL, color=GREY, linewidth=0.8, linestyle="--")
    axes.set_yticks(
        places, [f"{i}. {plain(step['change'], 40)}" for i, step in enumerate(steps, 1)]
    )
    axes.set(xscale="log", xlim=(SMALLEST_SHOWN / 1.5, 1.3), ylim=(len(steps) - 0.5, -0.5))
    axes.set_xlabel(f"The check's p-value, cut at {SMALLEST_SHOWN}; below {LEVEL} a model fails")
    axes.grid(axis="y", linewidth=0.3)
