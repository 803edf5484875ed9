"""The note's t-plots, and pictures of its t-test and its combined estimator."""

import pandas as pd

from testimator.papers.spanos.t_test import RHO
from testimator.plots.residuals import t_plot
from testimator.plots.style import GREY, Figure, legend_below, panels, plain, series


def t_plots(table: pd.DataFrame) -> Figure:
    figure, every = panels(1, 2, (9, 3.2), sharey=True)
    for axes, index, kind in zip(every, "12", ("independent", "autoregressive"), strict=True):
        t_plot(axes, table["t"].to_numpy(), table[f"x{index}"].to_numpy())
        axes.axhline(table[f"x{index}"].mean(), color=GREY, linewidth=0.8)
        axes.set(xlabel="$t$", ylabel=f"$x_{{{index}t}}$")
        axes.set_title(f"Simulated stand-in for Figure {index}: {kind}", fontsize=10)
    return figure


def t_test(rates: pd.DataFrame) -> Figure:
    """The size over rho, and the power at the simulated value nearest to the note's."""
    figure, (size, power) = panels(1, 2, (8.5, 3.9))
    rho = rates["rho"][(rates["rho"] - RHO).abs().idxmin()]
    views = (size, "rho", rates["discrepancy"] == 0), (power, "discrepancy", rates["rho"] == rho)
    lines = {"exact": "exact", "printed": "by (17) as printed", "nominal": "nominal"}
    for axes, across, chosen in views:
        part = rates[chosen]
        for place, (column, label) in enumerate(lines.items()):
            axes.plot(
                part[across],
                part[column],
                label=label,
                **series(place) | {"markersize": 8, "markevery": (place % 2, 2)},
            )
        axes.errorbar(
            part[across],
            part["simulated"],
            2 * part["simulated_se"],
            fmt="k.",
            label="simulated ± 2 se",
        )
    size.set(xlabel=r"Autocorrelation $\rho$", ylabel="Size of the 5% test")
    power.set(xlabel=r"Discrepancy $\gamma$", ylabel=rf"Power at $\rho$ = {rho:g}")
    legend_below(figure, size)
    return figure


def combined(distributions: pd.DataFrame) -> Figure:
    truths = distributions.groupby("truth", sort=False)
    figure, every = panels((len(truths) + 1) // 2, 2, (8.5, 6))
    for axes, (truth, of_truth) in zip(every, truths, strict=False):
        for place, (name, part) in enumerate(of_truth.groupby("estimator", sort=False)):
            look = series(place) | {"markevery": (place, 4)}
            axes.plot(part["error"], part["density"], label=name, **look)
            low, high = (part["density"] + sign * 2 * part["density_se"] for sign in (-1, 1))
            axes.fill_between(
                part["error"], low, high, color=look["color"], alpha=0.25, linewidth=0
            )
        visible = of_truth["error"][of_truth["density"] > 0.002]
        axes.axvline(0, color=GREY, linewidth=0.8)
        axes.set(
            xlim=visible.agg(["min", "max"]), xlabel=r"Estimate less $\alpha_1$", ylabel="Density"
        )
        axes.set_title(plain(truth), fontsize=10)
    legend_below(figure, every[0])
    return figure
