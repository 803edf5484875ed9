"""The t-plot and the residual plots."""

import numpy as np
from matplotlib.axes import Axes
from scipy import special

from testimator.arrays import Array
from testimator.plots.style import BLUE, GREY, ORANGE, Figure, lettered, panels, plain, with_breaks

MOST_POINTS = 20_000


def t_plot(axes: Axes, times: Array, values: Array, periods: Array | None = None) -> None:
    stretch = np.arange(len(values)) - (np.arange(len(values)) if periods is None else periods)
    marker = "o" if len(values) <= 300 else ""
    curve = with_breaks(times, values, stretch)
    axes.plot(*curve, color=BLUE, linewidth=0.9, marker=marker, markersize=2.2, label="data")


def with_fit(
    axes: Axes, name: str, y: Array, fitted: Array, periods: Array, times: Array, time_name: str
) -> None:
    t_plot(axes, times, y, periods)
    curve = with_breaks(times, fitted, periods - np.arange(len(y)))
    axes.plot(*curve, color=ORANGE, linestyle="--", linewidth=1, label="fit")
    axes.set(xlabel=plain(time_name), ylabel=plain(name, 30))


def diagnostics(
    name: str,
    y: Array,
    fitted: Array,
    residuals: Array,
    periods: Array,
    times: Array,
    time_name: str,
    is_normal: bool = True,
    in_order: bool = True,
) -> Figure:
    figure, (series, in_time, on_fit, quantiles) = panels(2, 2, (8.5, 5.8))
    with_fit(series, name, y, fitted, periods, times, time_name)
    t_plot(in_time, times, residuals, periods)
    in_time.set(xlabel=plain(time_name), ylabel="Residual")

    # Thinning by rank keeps the extremes, which are what these plots are for.
    ranks = np.linspace(0, len(y) - 1, min(len(y), MOST_POINTS)).round().astype(int)
    shown = np.argsort(residuals)[ranks]
    dots = {"s": 9, "color": BLUE, "linewidths": 0, "rasterized": len(y) > 2000}
    if np.ptp(fitted) > 1e-6 * residuals.std():
        on_fit.scatter(fitted[shown], residuals[shown], **dots)  # type: ignore[arg-type]
        on_fit.set(xlabel="Fitted value", ylabel="Residual")
        against = "the fit"
    else:
        later = shown[np.diff(periods, prepend=np.nan)[shown] == 1]
        on_fit.scatter(residuals[later - 1], residuals[later], **dots)  # type: ignore[arg-type]
        on_fit.set(xlabel="Previous residual", ylabel="Residual")
        against = "their lag"
    if is_normal:
        scores = special.ndtri((ranks + 0.5) / len(y))
        quantiles.scatter(scores, residuals[shown], **dots)  # type: ignore[arg-type]
        quantiles.plot(
            scores[[0, -1]], scores[[0, -1]] * residuals.std(), color=GREY, linewidth=0.8
        )
        quantiles.set(xlabel="Normal quantile", ylabel="Residual")
    else:
        _binned(quantiles, fitted, residuals)
    for axes in in_time, on_fit:
        axes.axhline(0, color=GREY, linewidth=0.8)
    last = "Normal quantile plot" if is_normal else "Binned residuals, with two standard errors"
    titles = (
        f"{'t-plot' if in_order else 'The data'}, with the fit dashed",
        f"Residuals {'in time' if in_order else 'by row'}",
        f"Residuals against {against}",
        last,
    )
    lettered(figure.axes, titles)
    figure.set_label(
        "(a) The data with the model's fit. (b)-(d) Three views of its residuals. Runs, bends or "
        "uneven spread among the residuals speak against the model's assumptions."
    )
    return figure


def _binned(axes: Axes, fitted: Array, residuals: Array) -> None:
    """The residuals of counts fall in stripes, which only their means see through."""
    shares = np.linspace(0, 1, min(int(len(fitted) ** 0.5), 30), endpoint=False)
    places = np.searchsorted(np.quantile(fitted, shares), fitted, side="right")
    bins = [np.flatnonzero(places == place) for place in np.unique(places)]
    across, means = ([values[rows].mean() for rows in bins] for values in (fitted, residuals))
    errors = [2 * residuals.std() / len(rows) ** 0.5 for rows in bins]
    axes.errorbar(across, means, errors, color=BLUE, fmt="o", markersize=3, elinewidth=0.7)
    axes.axhline(0, color=GREY, linewidth=0.8)
    axes.set(xlabel="Fitted value", ylabel="Mean residual")
