"""The loss of searched models against their size."""

import pandas as pd
from matplotlib.ticker import MaxNLocator

from testimator.plots.style import BLUE, GREY, ORANGE, PALE, Figure, legend_below, panels


def loss_by_size(models: pd.DataFrame, path: pd.DataFrame, loss_full: float, unit: str) -> Figure:
    """`models` is the ranking, and `path` has the models that backward elimination passes."""
    figure, (axes,) = panels()
    axes.plot("size", "reported_loss", ".-", data=path, color=PALE, label="backward elimination")
    axes.axhline(loss_full, color=GREY, linestyle="--", linewidth=1, label="full model")
    axes.plot("size", "reported_loss", "o", data=models, color=BLUE, mfc="none", label="ranked")
    axes.plot("size", "reported_loss", "*", data=models[:1], color=ORANGE, ms=12, label="best")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(xlabel="Coefficients", ylabel=unit)
    if path["reported_loss"].max() > 10 * models["reported_loss"].min():
        axes.set_yscale("log")
    legend_below(figure, axes)
    return figure
