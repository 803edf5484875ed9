"""The note's t-plots, and pictures of its tests and of its combined estimator."""

from typing import Any

import numpy as np
import pandas as pd

from testimator.papers.spanos.t_test import RHO
from testimator.plots.style import (
    BLUE,
    GREY,
    ORANGE,
    Figure,
    legend_below,
    lettered,
    panels,
    plain,
    series,
)

PRINTED_SIZE = (RHO, 0.207)
PRINTED_POWERS = (0.3, 0.911), (0.3, 0.745)


def t_plots(table: pd.DataFrame) -> Figure:
    figure, every = panels(2, 1, (6.5, 4), sharex=True, sharey=True)
    for axes, index in zip(every, "12", strict=True):
        axes.plot(table["t"], table[f"x{index}"], ".-", color=BLUE, linewidth=0.8, markersize=4)
        axes.axhline(table[f"x{index}"].mean(), color=GREY, linewidth=0.8)
        axes.set_ylabel(f"$x_{{{index}t}}$")
    every[1].set_xlabel("Time $t$")
    lettered(every, ("Independent values (simulated)", "Dependent values (simulated)"))
    return figure


def t_test(curves: pd.DataFrame) -> Figure:
    figure, (size, power) = panels(1, 2, (7, 3.7))
    sizes, powers = curves[curves["discrepancy"] == 0], curves[curves["rho"] == RHO]
    lines = {"exact": "exact", "printed": "by (17) as printed", "nominal": "nominal"}
    for place, (column, label) in enumerate(lines.items()):
        look = series(place) | {"marker": "", "linewidth": 1.7}
        power.plot(powers["discrepancy"], powers[column], label=label, **look)
        if column != "printed":  # Under the null it lies on the exact curve.
            size.plot(sizes["rho"], sizes[column], **look)
    for axes, points in (size, [PRINTED_SIZE]), (power, PRINTED_POWERS):
        axes.plot(*np.transpose(points), "ko", markersize=5, label="Spanos's values")
        for x, y in points:
            axes.annotate(f"{y}"[1:], (x, y), (6, -5), textcoords="offset points", fontsize=9)
    size.set_xticks([-0.6, -0.3, 0, 0.3, 0.6, 0.9])
    size.set(xlabel=r"Autocorrelation $\rho$", ylabel="Chance of rejection")
    power.set(xlabel="Shift of the mean", ylim=(0, 1.03))
    lettered((size, power), ("Size of the 5% test", rf"Power at $\rho$ = {RHO:g}"))
    legend_below(figure, power)
    return figure


def probing(table: pd.DataFrame) -> Figure:
    figure, (axes,) = panels(size=(6.5, 3.3))
    places = np.arange(len(table))
    for test, label, shift, colour, hatch in (
        ("durbin_watson", "Durbin-Watson", -0.19, ORANGE, "///"),
        ("joint", "joint tests (6) and (7)", 0.19, BLUE, ""),
    ):
        look: Any = {"color": colour, "hatch": hatch, "edgecolor": "white", "label": label}
        axes.barh(places + shift, table[test], 0.38, xerr=2 * table[f"{test}_se"], **look)
    axes.axvline(0.05, color=GREY, linewidth=0.8)
    axes.set_yticks(places, table["departure"].replace("none", "no departure"))
    axes.set(xlim=(0, 1), xlabel="Chance of rejection at the 5% level")
    axes.invert_yaxis()
    legend_below(figure, axes)
    return figure


def mixing(table: pd.DataFrame) -> Figure:
    figure, (picks, size) = panels(1, 2, (7, 3.6))
    for place, (n, part) in enumerate(table.groupby("n")):
        look = series(3 + place) | {"label": f"$n$ = {n}", "color": GREY}
        picks.plot(part["rho"], part["picks_gls"], **look)
    n = table["n"].min()
    part = table[table["n"] == n]
    for place, name in enumerate(("combined", "OLS", "GLS")):
        column, look = f"size_{name.lower()}", series(place) | {"label": name}
        size.errorbar(part["rho"], part[column], 2 * part[f"{column}_se"], **look)
    size.axhline(0.05, color=GREY, linewidth=0.8)
    picks.set_ylabel("Chance that the pre-test picks GLS")
    size.set(ylabel="Size of the 5% t-test", ylim=(0, None))
    for axes in picks, size:
        axes.set_xlabel(r"Autocorrelation $\rho$ of the errors")
        axes.legend(frameon=False, fontsize=9, loc="lower right" if axes is picks else "upper left")
    lettered((picks, size), ("Where the estimators mix", f"What it costs at $n$ = {n}"))
    return figure


def combined(table: pd.DataFrame, distributions: pd.DataFrame) -> Figure:
    """The laws of the estimators under the truth that biases the combined one most."""
    truth = table["truth"][table["bias"][table["estimator"] == "combined"].abs().idxmax()]
    laws = distributions[(distributions["truth"] == truth) & (distributions["estimator"] != "GLS")]
    figure, (axes,) = panels(size=(6.5, 3.4))
    for place, name in enumerate(("combined", "OLS", "fitting (25)")):
        part = laws[laws["estimator"] == name]
        look = series(place) | {"marker": "", "linewidth": 1.8}
        axes.plot(part["error"], part["density"], label=name, **look)
        axes.fill_between(part["error"], part["density"], color=look["color"], alpha=0.12, lw=0)
    axes.axvline(0, color=GREY, linewidth=0.8)
    axes.set(xlabel="Estimate of the slope, less its true value", ylabel="Density", ylim=(0, None))
    axes.legend(frameon=False, title=f"Truth: {plain(truth)}")
    return figure
