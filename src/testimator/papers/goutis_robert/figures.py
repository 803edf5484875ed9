"""Figures 1-5 as their captions describe them, and pictures of the other examples."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import ScalarFormatter

from testimator.plots.style import (
    BLUE,
    GREY,
    ORANGE,
    PALE,
    Figure,
    legend_below,
    panels,
    plain,
    series,
    with_breaks,
)

PRECISION = "Prior precision $n_0$"
_LABELS = {
    "difference": "Difference (4)",
    "control": "Control (16)",
    "prediction": "Prediction (17)",
}


def _least_squares(axes: Axes, values: pd.Series, label: str) -> None:
    for value, name, width, colour in zip(values, "01", (4, 1), ("#DDDDDD", GREY), strict=True):
        axes.axhline(value, color=colour, linewidth=width, zorder=1, label=f"{label}, $H_{name}$")


def coefficient(curves: pd.DataFrame, least_squares: pd.DataFrame, index: int) -> Figure:
    """Figures 1-4. Rules that coincide show by their staggered markers."""
    figure, (axes,) = panels(size=(6.5, 4.2))
    column = f"beta{index}"
    for place, (rule, curve) in enumerate(curves.groupby("rule", sort=False)):
        n0, values, selected = (curve[name].to_numpy() for name in ("n0", column, "selected"))
        look = series(place, len(curve))
        axes.plot(*with_breaks(n0, values, selected), label=_LABELS.get(rule, rule), **look)
        for before in np.flatnonzero(selected[1:] != selected[:-1]):
            ends = slice(before, before + 2)
            axes.plot(n0[ends], values[ends], ".", color=look["color"], markersize=8, zorder=3)
            axes.axvline(n0[before], color="#E5E5E5", linewidth=0.7, zorder=0)
    _least_squares(axes, least_squares[column], "Least squares")
    axes.set(xscale="log", xlabel=PRECISION, ylabel=rf"Estimate of $\beta_{index}$")
    legend_below(figure, axes, 3)
    return figure


def losses(curves: pd.DataFrame, least_squares: pd.DataFrame, rescaling: str) -> Figure:
    """Figure 5. The losses are scaled to one "maximum" or one "mean"."""
    figure, (axes,) = panels(size=(6.5, 4.2))
    rules = curves.dropna(subset="reported_loss").groupby("rule", sort=False)
    heights = rules["reported_loss"].agg({"maximum": "max"}.get(rescaling, rescaling))
    for place, (rule, curve) in enumerate(rules):
        factor = heights["difference"] / heights[rule]
        label = _LABELS[rule] + ("" if rule == "difference" else rf" $\times$ {factor:.3g}")
        axes.plot(
            curve["n0"], factor * curve["reported_loss"], label=label, **series(place, len(curve))
        )
    _least_squares(axes, least_squares["variance_sum"], "Sum of variances")
    axes.set(xscale="log", xlabel=PRECISION, ylabel="Reported loss")
    legend_below(figure, axes, 3)
    return figure


def thresholds(table: pd.DataFrame) -> Figure:
    figure, (bound, median, keeps) = panels(1, 3, (10, 3.9))
    for place, (variance, part) in enumerate(table.groupby("prior_variance")):
        label = rf"$\sigma^2$ = {variance:g}".replace("inf", r"$\infty$")
        for form, dashes in ("consistent", "-"), ("printed", ":"):
            look = series(place) | {"linestyle": dashes, "markersize": 4}
            shown = label if form == "consistent" else None
            bound.plot(part["p"], part[f"threshold_{form}"], label=shown, **look)
            keeps.plot(part["p"], part[f"keeps_{form}"], **look)
    bound.plot([], [], ":", color=GREY, label="as printed in (8)")
    by_p = table.drop_duplicates("p")
    median.axhspan(-2, -1, color="#EEEEEE")
    median.plot(by_p["p"], by_p["chi_square_median"] - by_p["p"], "k.-", linewidth=1)
    bound.set(yscale="log", ylabel="Threshold")
    median.set(ylabel=r"Median of $\chi^2_{p-1}$, less $p$", ylim=(-2.1, -0.9))
    keeps.set(ylabel="Chance of keeping equal means")
    for axes in bound, median, keeps:
        axes.set(xscale="log", xlabel="Number of means $p$")
        axes.xaxis.set_major_formatter(ScalarFormatter())
        axes.set_xticks([2, 5, 10, 20, 50])
        axes.tick_params(which="minor", labelbottom=False)
    legend_below(figure, bound, 6)
    return figure


def control_points(stretches: pd.DataFrame, n0_range: tuple[float, float]) -> Figure:
    figure, (axes,) = panels(size=(6.5, 4.2))
    rows = {point: row for row, point in enumerate(stretches["point"].unique())}
    for model, colour, hatch in ("reduced", PALE, ""), ("full", "white", "////"):
        part = stretches[stretches["selected"] == model]
        places, widths = part["point"].map(rows), part["n0_to"] - part["n0_from"]
        look: Any = {"color": colour, "edgecolor": GREY, "hatch": hatch, "linewidth": 0.6}
        axes.barh(places, widths, 0.7, part["n0_from"], label=f"{model} model", **look)
    axes.set_yticks(list(rows.values()), list(rows))
    axes.set(xscale="log", xlim=n0_range, xlabel=PRECISION, ylabel="Row taken as the control point")
    axes.invert_yaxis()
    legend_below(figure, axes)
    return figure


def entropy(tables: pd.DataFrame) -> Figure:
    groups = tables.groupby("table", sort=False)
    figure, every = panels(1, len(groups), (4 * len(groups), 3.8))
    for axes, (name, part) in zip(every, groups, strict=True):
        for place, (model, label) in enumerate(
            {"reduced": "independence (27)", "full": "dependence (28)"}.items()
        ):
            axes.plot(part["alpha"], part[f"loss_{model}"], label=label, **series(place, len(part)))
        test = f"$G^2$ = {part['g_squared'].iloc[0]:.1f}, p = {part['p_value'].iloc[0]:.2g}"
        axes.set(
            xscale="log", ylim=(0, None), xlabel=r"Prior weight $\alpha$", ylabel="Entropy loss"
        )
        axes.set_title(f"{plain(name)}: {test}", fontsize=10)
    legend_below(figure, every[0])
    return figure


def chains(table: pd.DataFrame) -> Figure:
    groups = table.groupby("n0")
    figure, every = panels(1, len(groups), (4 * len(groups), 4))
    for axes, (n0, part) in zip(every, groups, strict=True):
        ratio = part["loss_36"] / part["h0_against_h2"]
        axes.axhline(1, color=GREY, linewidth=0.8)
        for chosen, marker, colour, word in (
            (ratio >= 1, "o", BLUE, "larger"),
            (ratio < 1, "v", ORANGE, "smaller"),
        ):
            label = f"{word} after two tests"
            axes.plot(
                part["h0_against_h2"][chosen],
                ratio[chosen],
                marker,
                color=colour,
                mfc="none",
                label=label,
            )
        axes.set(
            xlabel="Loss of $H_0$ tested directly against $H_2$",
            ylabel="Loss (36), relative to that",
        )
        axes.set_title(f"$n_0$ = {n0:g}", fontsize=10)
    legend_below(figure, every[0])
    return figure


def asymptotics(table: pd.DataFrame) -> Figure:
    figure, every = panels(1, 3, (10, 3.5))
    quantities = {
        "keeps_reduced": "Chance of keeping $H_0$",
        "distance": "Squared distance of the estimates",
        "squared_error": "Mean squared error",
    }
    for axes, (quantity, label) in zip(every, quantities.items(), strict=True):
        for place, (truth, part) in enumerate(table.groupby("truth")):
            name = f"$H_{truth[1]}$ true"
            axes.errorbar(
                part["n"], part[quantity], 2 * part[f"{quantity}_se"], label=name, **series(place)
            )
        axes.set(
            xscale="log", yscale="linear" if axes is every[0] else "log", xlabel="$n$", ylabel=label
        )
    legend_below(figure, every[0])
    return figure
