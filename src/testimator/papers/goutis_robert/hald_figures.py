"""Figures 1-5 as their captions describe them, and what other readings of Example 2 give."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from testimator.papers.goutis_robert.readings import CHOICES
from testimator.plots.style import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PALE,
    Figure,
    legend_below,
    lettered,
    panels,
    plain,
    with_breaks,
)

PRECISION = "Prior precision $n_0$"
RULES = {
    "difference": "Difference (4)",
    "control": "Control (16)",
    "prediction": "Prediction (17)",
    "Bayes factor": "Bayes factor",
}
_LOOKS: dict[str, Any] = {
    "difference": {"color": BLUE, "linewidth": 2},
    "control": {"color": ORANGE, "linewidth": 4, "solid_capstyle": "butt", "zorder": 3},
    "prediction": {"color": GREEN, "linewidth": 2, "linestyle": (0, (4, 1.5))},
    "Bayes factor": {"color": "black", "linewidth": 2, "linestyle": (0, (1, 1))},
}


def _by_rule(curves: pd.DataFrame) -> dict[str, pd.DataFrame]:
    return {rule: curves[curves["rule"] == rule].reset_index(drop=True) for rule in RULES}


def _least_squares(axes: Axes, values: pd.Series, label: str) -> None:
    for value, hypothesis, dashes in zip(values, "01", (":", "-."), strict=True):
        look: Any = {"color": GREY, "linewidth": 0.9, "linestyle": dashes, "zorder": 4}
        axes.axhline(value, label=f"{label}, $H_{hypothesis}$", **look)


def _estimates(axes: Axes, curves: pd.DataFrame, column: str) -> None:
    """No line hides another: the control rule shows only where it leaves the difference rule."""
    rules = _by_rule(curves)
    usual, labels = rules["difference"]["selected"], dict(RULES)
    if (rules["Bayes factor"]["selected"] == usual).all():
        del rules["Bayes factor"]
        labels["difference"] += " and Bayes factor"
    labels["control"] += ", where it departs from (4)"
    for rule, curve in rules.items():
        n0, values, selected = (curve[name].to_numpy() for name in ("n0", column, "selected"))
        for jump in np.flatnonzero(selected[1:] != selected[:-1]):
            ends = slice(jump, jump + 2)
            axes.plot(n0[ends], values[ends], "o-", color=_LOOKS[rule]["color"], lw=0.7, ms=4)
        shown = np.where(selected != usual, values, np.nan) if rule == "control" else values
        axes.plot(*with_breaks(n0, shown, selected), label=labels[rule], **_LOOKS[rule])


def _scale(curves: pd.DataFrame) -> str:
    steps = np.diff(curves["n0"][curves["on_grid"]].unique())
    return "linear" if np.allclose(steps, steps[0]) else "log"


def coefficient(curves: pd.DataFrame, least_squares: pd.DataFrame, index: int) -> Figure:
    """Figures 1-4."""
    figure, (axes,) = panels(size=(6, 3.7))
    _estimates(axes, curves, f"beta{index}")
    _least_squares(axes, least_squares[f"beta{index}"], "Least squares")
    axes.set(xscale=_scale(curves), xlabel=PRECISION, ylabel=rf"Estimate of $\beta_{index}$")
    legend_below(figure, axes, 2)
    return figure


def losses(curves: pd.DataFrame, least_squares: pd.DataFrame, rescaling: str) -> Figure:
    """Figure 5, with a panel for each rule. The losses are scaled to one "maximum" or "mean"."""
    figure, every = panels(1, 3, (7, 3.4), sharey=True)
    rules, titles = _by_rule(curves), []
    height: Any = {"maximum": np.max, "mean": np.mean}[rescaling]
    for axes, (rule, curve) in zip(every, rules.items(), strict=False):
        factor = height(rules["difference"]["reported_loss"]) / height(curve["reported_loss"])
        axes.plot(curve["n0"], factor * curve["reported_loss"], **_LOOKS[rule] | {"linewidth": 2})
        _least_squares(axes, least_squares["variance_sum"], "Summed variances of least squares")
        axes.set(xscale=_scale(curves), xlabel=PRECISION)
        titles.append(RULES[rule] + ("" if rule == "difference" else rf" $\times$ {factor:.3g}"))
    every[0].set(ylabel="Reported loss", ylim=(0, None))
    lettered(every, titles)
    legend_below(figure, every[0], 2)
    return figure


def wide_range(wide: pd.DataFrame, adopted: pd.DataFrame) -> Figure:
    figure, (loss, choice) = panels(2, 1, (6.5, 5.2), sharex=True, height_ratios=[5, 3])
    stretches = []
    for rule, curve in _by_rule(wide).items():
        if rule != "Bayes factor":
            share = curve["reported_loss"] / curve["reported_loss"].max()
            loss.plot(curve["n0"], share, label=RULES[rule], **_LOOKS[rule] | {"linewidth": 1.6})
        runs = curve.groupby((curve["selected"] != curve["selected"].shift()).cumsum())
        stretches += [
            (RULES[rule], *run["n0"].iloc[[0, -1]], run["selected"].iloc[0]) for _, run in runs
        ]
    low, high = wide["n0"].agg(["min", "max"])
    loss.axvspan(low, adopted["n0"].max(), color="#EEEEEE")
    loss.text(2 * low, 0.45, "Shaded: the range of Figures 1-5", fontsize=9, color=GREY)
    loss.set_ylabel("Loss, as a share of its peak")
    loss.legend(frameon=False, fontsize=9, loc="upper left")
    _choices(choice, pd.DataFrame(stretches), (low, high))
    lettered((loss, choice), ("The reported losses rise, then fall", "The model that each selects"))
    legend_below(figure, choice)
    return figure


def _choices(axes: Axes, stretches: pd.DataFrame, ends: tuple[float, float]) -> None:
    """`stretches` has a name, the two ends of a stretch of n0, and the model selected there."""
    names, low, high, selected = (stretches[column] for column in stretches)
    places = names.map({name: place for place, name in enumerate(names.unique())})
    for model, colour in ("reduced", "#DDDDDD"), ("full", ORANGE):
        own = selected == model
        look: Any = {"color": colour, "edgecolor": GREY, "linewidth": 0.5}
        axes.barh(places[own], (high - low)[own], 0.7, low[own], label=f"{model} model", **look)
    axes.set_yticks(range(names.nunique()), names.unique())
    axes.set(xscale="log", xlim=ends, xlabel=PRECISION, ylim=(names.nunique() - 0.5, -0.5))


def control_points(stretches: pd.DataFrame, wide: pd.DataFrame) -> Figure:
    figure, (axes,) = panels(size=(6, 4))
    names = [f"Row {point}" if point != "mean" else "Their mean" for point in stretches["point"]]
    _choices(axes, stretches.assign(point=names), (wide["n0"].min(), wide["n0"].max()))
    axes.set_ylabel("Control point")
    legend_below(figure, axes)
    return figure


_STATEMENTS = {
    "identical": "(4) is the\nBayes\nfactor",
    "zero": "Both\nkeep\n$H_0$",
    "overlaps": "(16)\nmostly\nagrees",
    "increase": "All\nlosses\nrise",
    "abrupt": "Only the\nBayes factor\njumps",
}
_CHANGES = {
    "range": "$n_0$ from {}".format,
    "point": "Control at {}".format,
    "scaling": "Ingredients: {}".format,
    "prior_mean": "Prior mean: {}".format,
    "log10_cut": lambda cut: f"Bayes factor cut at {10**cut:.2g}",
}


def readings(table: pd.DataFrame) -> Figure:
    """Our reading, and each single change to it. Control points that give the same share a line."""
    ours, near, lines = table.iloc[0], table[table["changes"] == 1], {}
    for choice in CHOICES:
        changed = near[near[choice] != ours[choice]].set_index(choice)[list(_STATEMENTS)]
        if choice == "point":
            for holds, alike in changed.groupby(list(_STATEMENTS), sort=False):
                names = ", ".join(alike.index).replace(", row", ",")
                lines[_CHANGES[choice](plain(names))] = holds
        else:
            lines |= {_CHANGES[choice](value): row for value, *row in changed.itertuples()}
    holds = np.array([ours[list(_STATEMENTS)], *lines.values()], bool)
    figure, (axes,) = panels(size=(7, 1.4 + 0.27 * len(holds)))
    axes.plot(*np.nonzero(holds)[::-1], "o", color=BLUE, markersize=8, label="holds")
    axes.plot(*np.nonzero(~holds)[::-1], "x", color=ORANGE, markeredgewidth=2, label="fails")
    axes.axhspan(-0.5, 0.5, color="#EEEEEE")
    axes.axvline(len(_STATEMENTS) - 1.6, color=PALE, linewidth=0.8)
    axes.set_xticks(range(len(_STATEMENTS)), list(_STATEMENTS.values()), fontsize=9)
    axes.set_yticks(range(len(holds)), ["Our reading", *lines], fontsize=9)
    axes.get_yticklabels()[0].set_fontweight("bold")
    axes.set(xlim=(-0.5, len(_STATEMENTS) - 0.4), ylim=(len(holds) - 0.5, -0.5), frame_on=False)
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    legend_below(figure, axes)
    return figure


def chains(table: pd.DataFrame) -> Figure:
    """At the smallest n0. Each point is one chain of three nested models."""
    part = table[table["n0"] == table["n0"].min()]
    figure, every = panels(1, 2, (6.5, 3.7), sharex=True, sharey=True)
    for axes, rival in zip(every, "12", strict=True):
        once = part[f"h0_against_h{rival}"]
        less = part["loss_36"] < once * (1 - 1e-9)
        axes.axline((1, 1), (10, 10), color=GREY, linewidth=0.8)
        for own, marker, colour, word in (~less, "o", BLUE, "no less"), (less, "v", ORANGE, "less"):
            label = f"two tests report {word}"
            axes.loglog(once[own], part["loss_36"][own], marker, c=colour, mfc="none", label=label)
        axes.set_xlabel(f"Loss after one test, against $H_{rival}$")
    every[0].set_ylabel("Loss (36) after two tests")
    lettered(every, ("As the paper means it", "Against a direct test"))
    legend_below(figure, every[0])
    return figure
