"""Pictures of a table: the decision, and the cells that depart from independence."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from testimator.plots.decisions import loss_bars, loss_curves
from testimator.plots.style import GREY, PALE, Figure, lettered, panels, plain

MOST_LABELS = 40
MOST_NUMBERED_COLUMNS = 12
FULL_COLOUR = 4
"""The adjusted residual from which a cell's colour no longer deepens."""


def table(
    losses: pd.DataFrame, residuals: pd.DataFrame, margins: pd.Series | None, title: str, unit: str
) -> Figure:
    """`losses` has a row per model or, with no total, per prior; `margins` one per stratum."""
    rows, columns = residuals.shape
    widths = [3, np.clip(1.6 + 0.6 * columns, 3.6, 8), *([] if margins is None else [2.2])]
    size = (sum(widths) + 0.8, np.clip(1.8 + 0.26 * rows, 3.8, 12))
    figure, (left, middle, *right) = panels(1, len(widths), size, width_ratios=widths)
    if "total" in losses:
        loss_bars(left, losses, unit)
        left.legend(frameon=False, fontsize=9, loc="upper center", bbox_to_anchor=(0.5, -0.08))
    else:
        loss_curves(left, losses, "alpha", unit)
    lettered([left, middle, *right], [title, "Adjusted residuals", "Loss by stratum"])
    _heat_map(middle, residuals)
    if margins is not None:
        _strata(right[0], margins)
        for edge in np.linspace(0, rows, len(margins) + 1)[1:-1] if rows <= MOST_LABELS else []:
            middle.axhline(edge - 0.5, color="white", linewidth=3)
    figure.set_label(
        "(a) Each model's loss. (b) Each cell's adjusted residual: under independence, few lie "
        "beyond 2 or -2."
        + ("" if margins is None else " (c) A bar to the right favours dependence.")
    )
    return figure


def _heat_map(axes: Axes, residuals: pd.DataFrame) -> None:
    values = residuals.to_numpy()
    image = axes.imshow(
        values,
        cmap="RdBu",
        vmin=-FULL_COLOUR,
        vmax=FULL_COLOUR,
        aspect="auto",
        interpolation="none",
    )
    axes.figure.colorbar(image, ax=axes, extend="both", label="Too few or too many")
    for axis, labels in (axes.xaxis, residuals.columns), (axes.yaxis, residuals.index):
        step = -(-len(labels) // MOST_LABELS)
        texts = [plain(label, 28) for label in labels[::step]]
        axis.set_ticks(range(0, len(labels), step), texts, fontsize=9)
        axis.set_label_text(plain(labels.name or ""))
    if sum(len(str(label)) + 2 for label in residuals.columns) > 30:
        axes.set_xticklabels(
            axes.get_xticklabels(), rotation=35, ha="right", rotation_mode="anchor"
        )
    if len(values) <= MOST_LABELS and values.shape[1] <= MOST_NUMBERED_COLUMNS:
        for row, column in np.argwhere(np.isfinite(values)):
            value = values[row, column]
            colour = "white" if abs(value) > 0.6 * FULL_COLOUR else "black"
            text = f"{value:+.1f}" if abs(value) < 100 else f"{value:+.2g}"
            axes.text(column, row, text, color=colour, ha="center", va="center", fontsize=9)
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)


def _strata(axes: Axes, margins: pd.Series) -> None:
    """Each stratum lies level with its cells in the heat map."""
    places = np.arange(len(margins))
    if len(margins) <= MOST_LABELS:
        axes.barh(places, -margins, 0.6, color=PALE, edgecolor=GREY)
        axes.set_yticks(places, [plain(label, 20) for label in margins.index], fontsize=9)
    else:
        axes.hlines(places, 0, -margins, color=GREY, linewidth=0.8)
        axes.set_yticks([])
    axes.axvline(0, color="black", linewidth=0.8)
    axes.set(ylim=(len(margins) - 0.5, -0.5), xlabel="Reduced less full")
