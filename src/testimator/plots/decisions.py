"""Pictures of one decision, and of decisions along a grid of priors."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from testimator.plots.style import (
    BLUE,
    GREY,
    ORANGE,
    PALE,
    Figure,
    legend_below,
    lettered,
    panels,
    plain,
    series,
    with_breaks,
)

MOST_SHOWN = 64
_WEIGHTS = {"n0": "Prior precision $n_0$", "alpha": r"Prior weight $\alpha$"}


def decision(losses: pd.DataFrame, estimates: pd.DataFrame, selected: str, unit: str) -> Figure:
    """`losses` has a row per model; `estimates` has each model's estimates and their sds."""
    shown = estimates.head(MOST_SHOWN)
    height = max(3.2, 1.5 + 0.24 * len(shown))
    figure, (left, right) = panels(1, 2, (8, height), width_ratios=[2, 3])
    loss_bars(left, losses, unit)
    places, scale = np.arange(len(shown)), shown["full_sd"].fillna(shown["reduced_sd"])
    # On one axis, a coefficient in small units would look like zero.
    is_scaled = 0 < 20 * scale.min() < scale.max()
    shown = shown.div(scale, axis=0) if is_scaled else shown
    for model, shift, marker, colour in ("reduced", -0.17, "o", BLUE), ("full", 0.17, "s", ORANGE):
        right.errorbar(
            shown[model],
            places + shift,
            xerr=2 * shown[f"{model}_sd"],
            fmt=marker,
            color=colour,
            markersize=4,
            markerfacecolor=colour if model == selected else "white",
            linewidth=1,
            label=f"{model} model",
        )
    right.set_yticks(places, [plain(name, 32) for name in shown.index], fontsize=9)
    right.set_ylim(len(shown) - 0.4, -0.6)
    right.set_xlabel("Estimate ± 2 posterior sd" + ", in full-model sds" * int(is_scaled))
    cut = f", the first {MOST_SHOWN} of {len(estimates):,}" if len(estimates) > MOST_SHOWN else ""
    lettered((left, right), (f"The {selected} model is selected", f"Estimates{cut}"))
    figure.legend(loc="outside lower center", ncols=4, frameon=False, fontsize=9)
    figure.set_label(
        f"(a) Each model's loss; that of the {selected} model is the smaller, so it is selected. "
        "(b) Each model's estimates, with two posterior standard deviations to either side."
    )
    return figure


def _amount(loss: float) -> str:
    return f"{loss:,.0f}" if 1e3 <= loss < 1e9 else f"{loss:.4g}"


def loss_bars(axes: Axes, losses: pd.DataFrame, unit: str) -> None:
    models, bottom = list(losses.index), losses["estimation"]
    axes.bar(models, bottom, 0.6, color=PALE, edgecolor=GREY, label="estimation loss")
    tops = axes.bar(
        models,
        losses["selection"],
        0.6,
        bottom,
        color="white",
        edgecolor=GREY,
        hatch="///",
        label="selection loss",
    )
    axes.bar_label(tops, list(map(_amount, losses["total"])), padding=2)
    axes.yaxis.set_major_formatter(lambda value, _: _amount(value))
    axes.set_ylim(0, 1.12 * losses["total"].max() or 1)
    axes.set_ylabel(unit)


def loss_curves(axes: Axes, rules: pd.DataFrame, axis: str, unit: str) -> None:
    grid, prefix = rules[axis].to_numpy(), "log_" if "log_loss_full" in rules else ""
    for index, model in enumerate(("reduced", "full")):
        losses = rules[f"{prefix}loss_{model}"]
        axes.plot(grid, losses, label=f"{model} model", **series(index, len(grid)))
    is_logged = not prefix and (rules["reported_loss"] > 0).all()
    axes.set(
        xscale="log",
        yscale="log" if is_logged else "linear",
        xlabel=_WEIGHTS.get(axis, "Prior weight"),
        ylabel=unit,
    )
    axes.legend(frameon=False, handlelength=3)


def along_grid(rules: pd.DataFrame, estimates: pd.DataFrame, axis: str, unit: str) -> Figure:
    """`estimates` has a column per parameter; both have a row per point of the grid."""
    order = np.argsort(rules[axis].to_numpy())
    rules, estimates = rules.iloc[order], estimates.iloc[order, :8]
    figure, (left, right) = panels(1, 2, (9.5, 3.9))
    loss_curves(left, rules, axis, unit)
    grid = rules[axis].to_numpy()
    regime = rules.get("selected_model", rules["selected"]).to_numpy()
    for index, name in enumerate(estimates):
        curve = with_breaks(grid, estimates[name].to_numpy(), regime)
        right.plot(*curve, label=" " + plain(name, 36), **series(index, len(grid)))
    right.set(xscale="log", xlabel=_WEIGHTS.get(axis, "Prior weight"), ylabel="Selected estimate")
    title = "Estimates" if estimates.shape[1] < 8 else "The first eight estimates"
    lettered((left, right), ("The model with the smaller loss is selected", title))
    right.legend(frameon=False, fontsize=8, handlelength=3, loc="upper left", bbox_to_anchor=(1, 1))
    figure.set_label(
        "(a) Each model's loss as the prior's weight grows; the lower curve is the one selected. "
        "(b) The selected model's estimates, which jump wherever the choice changes."
    )
    return figure


def over_stack(rules: pd.DataFrame) -> Figure:
    figure, (axes,) = panels()
    margins = rules["loss_full"] - rules["loss_reduced"]
    edges = np.histogram_bin_edges(margins.dropna(), 40)
    for model, colour, hatch in ("reduced", BLUE, ""), ("full", "white", "///"):
        chosen = margins[rules["selected"] == model]
        axes.hist(chosen, list(edges), color=colour, edgecolor=GREY, hatch=hatch, label=model)
    axes.set(xlabel="Loss of the full model less that of the reduced one", ylabel="Tables")
    legend_below(figure, axes)
    return figure
