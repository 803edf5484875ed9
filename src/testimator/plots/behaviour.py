"""Operating characteristics. Every bar around a point is two standard errors."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from testimator.plots.style import GREY, Figure, legend_below, panels, series

RULES = ("loss rule", "F test", "AIC", "always full", "BIC", "Bayes factor", "prediction rule")
KEEPS, OMITTED = "Keeps the reduced model", r"Omitted signal / $\sigma$"


def _curve(
    axes: Axes, part: pd.DataFrame, across: str, quantity: str, unit: Any = 1, **look: Any
) -> None:
    axes.errorbar(part[across], part[quantity] / unit, 2 * part[f"{quantity}_se"] / unit, **look)


def _by_rule(row: list[Axes], table: pd.DataFrame, share: str) -> None:
    """Three panels: a share, the real error over the full model's, and reported over real."""
    baseline = table["realised"][table["rule"] == "always full"].to_numpy()
    for rule, part in table.groupby("rule", sort=False):
        look = series(RULES.index(rule)) | {"label": rule, "elinewidth": 0.6}
        look["markersize"] = 11 if rule == "prediction rule" else 4  # It hides under "always full".
        look["linewidth"] = 2.2 if rule == "loss rule" else 1
        _curve(row[0], part, "effect", share, **look)
        _curve(row[1], part, "effect", "realised", baseline, **look)
        _curve(row[2], part, "effect", "reported", part["realised"], **look)
    row[2].axhline(1, color=GREY, linewidth=0.6)


def _finish(figure: Figure, every: list[Axes], share: str, effect: str) -> Figure:
    titles = share, "Real error / that of the full model", "Reported loss / real error"
    for axes, title in zip(every, titles, strict=False):
        axes.set_title(title, fontsize=10)
    for axes in every[-3:]:
        axes.set_xlabel(effect)
    legend_below(figure, every[0])
    return figure


def _rows(table: pd.DataFrame, by: str, label: str, share: str) -> tuple[Figure, list[Axes]]:
    groups = table.groupby(by, sort=False)
    figure, every = panels(len(groups), 3, (9.5, 2.2 * len(groups) + 1.1), sharex=True)
    for index, (value, part) in enumerate(groups):
        _by_rule(every[3 * index : 3 * index + 3], part, share)
        every[3 * index].set_ylabel(label.format(value))
    return figure, every


def rules(table: pd.DataFrame, design: str) -> Figure:
    """Under the fit loss, by sample size."""
    chosen = table[(table["design"] == design) & (table["loss"] == "fit")]
    return _finish(*_rows(chosen, "n", "$n$ = {}", "keeps_reduced"), KEEPS, OMITTED)


def rules_by_loss(table: pd.DataFrame) -> Figure:
    """The paper's own rules, on the example's design at its own size."""
    chosen = table[(table["design"] == "example") & (table["loss"] != "fit")]
    chosen = chosen[chosen["n"] == chosen["n"].min()]
    return _finish(*_rows(chosen, "loss", "{} loss", "keeps_reduced"), KEEPS, OMITTED)


def searches(table: pd.DataFrame) -> Figure:
    """At the smallest sample size."""
    n = table["n"].min()
    drawn = _rows(table[table["n"] == n], "method", f"{{}} search, $n$ = {n}", "finds_true_model")
    return _finish(*drawn, "Finds the true model", r"Each real coefficient / $\sigma$")


def dependence(table: pd.DataFrame) -> Figure:
    figure, (losses, shares) = panels(1, 2, (8.5, 3.8))
    for axes, labels in (
        (losses, {"realised": "real error", "reported": "reported loss"}),
        (
            shares,
            {
                "alarm": "the check objects",
                "misleads_unchecked": "misleading report, unchecked",
                "misleads_checked": "misleading report that passes the check",
            },
        ),
    ):
        for place, (quantity, label) in enumerate(labels.items()):
            _curve(axes, table, "rho", quantity, label=label, **series(place))
        axes.set_xlabel(r"Autocorrelation $\rho$ of the errors")
        axes.legend(frameon=False, fontsize=9, loc="upper left")
    losses.set(ylabel="Loss (fit)", ylim=(0, None))
    shares.set(ylabel="Share of samples", ylim=(0, 1.35), yticks=np.linspace(0, 1, 6))
    return figure


def adequacy(table: pd.DataFrame) -> Figure:
    figure, every = panels(1, 2, (9.5, 3.8))
    for axes, is_correct in zip(every, (True, False), strict=True):
        cases = table[table["correct"] == is_correct]
        names = list(cases["case"].unique())
        for place, (n, part) in enumerate(cases.groupby("n")):
            look = series(place) | {"linestyle": "", "label": f"$n$ = {n:,}"}
            rows = part["case"].map(names.index) + 0.18 * (place - 1)
            axes.errorbar(part["alarm"], rows, xerr=2 * part["alarm_se"], **look)
        axes.set_yticks(range(len(names)), names)
        axes.axvline(0.05, color=GREY, linewidth=0.8)
        axes.set(
            xlim=(0, None), xlabel="False alarms on a correct model" if is_correct else "Power"
        )
        axes.invert_yaxis()
    legend_below(figure, every[0])
    return figure
