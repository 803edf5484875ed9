"""Operating characteristics. Every bar around a point is two standard errors."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from testimator.plots.style import GREY, Figure, legend_below, lettered, panels, series

RULES = {"loss rule": "Goutis and Robert's rule", "AIC": "AIC", "BIC": "BIC", "F test": "5% F test"}
"""The Bayes factor is left to the tables: its errors would flatten the rest."""

OMITTED = "Size of the omitted effect, in noise sds"
ERROR, HONESTY = "Real error / full model's", "Reported loss / real error"


def _curve(
    axes: Axes, part: pd.DataFrame, across: str, quantity: str, unit: Any = 1, **look: Any
) -> None:
    axes.errorbar(part[across], part[quantity] / unit, 2 * part[f"{quantity}_se"] / unit, **look)


def _by_rule(axes: Axes, table: pd.DataFrame, quantity: str, across: str = OMITTED) -> None:
    """The real error is relative to the full model's, and the reported loss to the real error."""
    for place, (rule, label) in enumerate(RULES.items()):
        part = table[table["rule"] == rule]
        units = {"realised": table["realised"][table["rule"] == "always full"].to_numpy()}
        unit = (units | {"reported": part["realised"]}).get(quantity, 1)
        look = series(place) | {"label": label, "elinewidth": 0.6, "markersize": 3.5}
        _curve(axes, part, "effect", quantity, unit, **look | {"linewidth": 1 if place else 2.4})
    if quantity in ("realised", "reported"):
        axes.axhline(1, color=GREY, linewidth=0.6)
    axes.set_xlabel(across)


def _expected(axes: Axes, table: pd.DataFrame) -> None:
    own = table[table["rule"] == "loss rule"]
    look = series(4) | {"label": "the rule's expected loss", "linewidth": 2.4}
    _curve(axes, own, "effect", "expected", own["realised"], elinewidth=0.6, **look)


def _on(table: pd.DataFrame, design: str, loss: str) -> pd.DataFrame:
    """At the largest size of the example's design, or the middle size of the other."""
    chosen = table[(table["design"] == design) & (table["loss"] == loss)]
    sizes = sorted(set(chosen["n"]))
    chosen = chosen[chosen["n"] == sizes[-1 if design == "example" else len(sizes) // 2]]
    # Past the first effect at which no rule reduces, all the curves are one.
    keeps = chosen[chosen["rule"].isin(RULES)].groupby("effect")["keeps_reduced"].max()
    return chosen[chosen["effect"] <= min([*keeps.index[keeps < 0.005], np.inf])]


def rules_by_loss(table: pd.DataFrame) -> Figure:
    """Who estimates best on the example's design?"""
    figure, every = panels(1, 2, (7, 3.6), sharey=True)
    for axes, loss in zip(every, ("fit", "difference"), strict=True):
        _by_rule(axes, _on(table, "example", loss), "realised")
    every[0].set_ylabel(ERROR)
    lettered(every, ("Error in the fitted values", "Error in the coefficients, loss (4)"))
    legend_below(figure, every[0])
    return figure


def rules_hald(table: pd.DataFrame) -> Figure:
    """How the rules choose and report there, under the loss on fitted values."""
    figure, (keeps, honesty) = panels(1, 2, (7, 3.6))
    for axes, quantity in (keeps, "keeps_reduced"), (honesty, "reported"):
        _by_rule(axes, _on(table, "example", "fit"), quantity)
    keeps.set_ylabel("Chance of keeping the reduced model")
    honesty.set_ylabel(HONESTY)
    lettered((keeps, honesty), ("The rule reduces least often", "Its report is nearest the truth"))
    legend_below(figure, keeps)
    return figure


def rules_larger(table: pd.DataFrame) -> Figure:
    figure, (error, honesty) = panels(1, 2, (7, 3.6))
    for axes, quantity, label in (error, "realised", ERROR), (honesty, "reported", HONESTY):
        _by_rule(axes, _on(table, "larger", "fit"), quantity)
        axes.set_ylabel(label)
    lettered((error, honesty), ("Error in the fitted values", "The loss that is reported"))
    legend_below(figure, error)
    return figure


def searches(table: pd.DataFrame) -> Figure:
    """After an exact search, at the smallest sample size."""
    chosen = table[(table["n"] == table["n"].min()) & (table["method"] == "exact")]
    figure, (error, honesty) = panels(1, 2, (7, 3.6))
    for axes, quantity, label in (error, "realised", ERROR), (honesty, "reported", HONESTY):
        _by_rule(axes, chosen, quantity, "Each real coefficient, in noise sds")
        axes.set_ylabel(label)
    _expected(honesty, chosen)
    for axes in error, honesty:
        axes.set_ylim(0, None)
    lettered((error, honesty), ("Sparser rules estimate better", "The usual reports are too low"))
    legend_below(figure, honesty, 3)
    return figure


def dependence(table: pd.DataFrame) -> Figure:
    figure, (losses, shares) = panels(1, 2, (7, 3.5))
    for axes, labels in (
        (losses, {"realised": "real error", "reported": "reported loss"}),
        (
            shares,
            {"misleads_unchecked": "with no check", "misleads_checked": "and passes the check"},
        ),
    ):
        for place, (quantity, label) in enumerate(labels.items()):
            _curve(axes, table, "rho", quantity, label=label, **series(place))
        axes.set(xlabel=r"Autocorrelation $\rho$ of the errors", ylim=(0, None))
        axes.legend(frameon=False, fontsize=9, loc="upper left")
    losses.set_ylabel("Squared error of the fitted values")
    shares.set_ylabel("Chance that a report is far too low")
    lettered((losses, shares), ("The report misses the dependence", "Checking first catches it"))
    return figure


def adequacy(table: pd.DataFrame) -> Figure:
    counts = table.groupby("correct")["case"].nunique()
    figure, every = panels(2, 1, (6.5, 5.6), height_ratios=[counts[True], counts[False]])
    for axes, is_correct in zip(every, (True, False), strict=True):
        cases = table[table["correct"] == is_correct]
        names = list(cases["case"].unique())
        for place, (n, part) in enumerate(cases.groupby("n")):
            look = series(place) | {"linestyle": "", "label": f"$n$ = {n:,}"}
            rows = part["case"].map(names.index) + 0.2 * (place - 1)
            axes.errorbar(part["alarm"], rows, xerr=2 * part["alarm_se"], **look)
        axes.set_yticks(np.arange(len(names)), [name.replace("rho", r"$\rho$ =") for name in names])
        axes.axvline(0.05, color=GREY, linewidth=0.8)
        axes.set(xlim=(0, None), ylim=(len(names) - 0.5, -0.5), xlabel="Chance of an alarm")
    lettered(every, ("False alarms on correct models", "Power against each departure"))
    legend_below(figure, every[0])
    return figure


def logistic(table: pd.DataFrame) -> Figure:
    """A pair of logistic models, under the entropy loss."""
    figure, (error, honesty) = panels(1, 2, (7, 3.8))
    table = table.replace({"rule": {"likelihood-ratio test": "F test"}})
    for axes, quantity, label in (error, "realised", ERROR), (honesty, "reported", HONESTY):
        _by_rule(axes, table, quantity, "Each extra slope, in log odds per sd")
        axes.set_ylabel(label)
        axes.containers[-1].set_label("5% test")
    _expected(honesty, table)
    lettered((error, honesty), ("Entropy loss of the fit", "The loss that is reported"))
    legend_below(figure, honesty, 3)
    return figure
