"""Pictures of Examples 1 and 3, and of the rule in large samples."""

import pandas as pd

from testimator.plots.style import GREY, Figure, legend_below, lettered, panels, plain, series


def thresholds(table: pd.DataFrame) -> Figure:
    """Under the vaguest prior; any other multiplies both thresholds by the same factor."""
    part = table[table["prior_variance"] == table["prior_variance"].max()]
    figure, (bound, drops) = panels(1, 2, (7, 3.4))
    forms = {"consistent": "implied by (4) and (5)", "printed": "printed in (8)"}
    for place, (form, label) in enumerate(forms.items()):
        bound.plot(part["p"], part[f"threshold_{form}"] / part["p"], label=label, **series(place))
        drops.plot(part["p"], 1 - part[f"keeps_{form}"], **series(place))
    drops.axhline(0.05, color=GREY, linewidth=0.8)
    drops.text(part["p"].max(), 0.06, "a 5% test", color=GREY, ha="right", fontsize=9)
    bound.set_ylabel("Threshold, divided by $p$")
    drops.set(ylabel="Chance of splitting equal means", ylim=(0, 0.5))
    for axes in bound, drops:
        axes.set(xscale="log", xlabel="Number of means $p$")
    lettered((bound, drops), ("The printed threshold is higher", "Neither is a 5% test"))
    legend_below(figure, bound)
    return figure


def entropy(tables: pd.DataFrame) -> Figure:
    groups = tables.groupby("title", sort=False)
    figure, every = panels(1, len(groups), (3.5 * len(groups), 3.4))
    models, titles = {"reduced": "independence (27)", "full": "dependence (28)"}, []
    for axes, (title, part) in zip(every, groups, strict=True):
        for place, (model, label) in enumerate(models.items()):
            axes.plot(part["alpha"], part[f"loss_{model}"], label=label, **series(place, len(part)))
        axes.set(xscale="log", ylim=(0, None), xlabel=r"Prior weight $\alpha$ of each cell")
        titles.append(plain(title, 38))
    every[0].set_ylabel("Entropy loss")
    lettered(every, titles)
    legend_below(figure, every[0])
    return figure


def asymptotics(table: pd.DataFrame) -> Figure:
    figure, (keeps, error) = panels(1, 2, (7, 3.3))
    for axes, quantity in (keeps, "keeps_reduced"), (error, "squared_error"):
        for place, (truth, part) in enumerate(table.groupby("truth")):
            look = series(place) | {"label": f"$H_{str(truth)[1]}$ is true"}
            axes.errorbar(part["n"], part[quantity], 2 * part[f"{quantity}_se"], **look)
        axes.set(xscale="log", xlabel="Sample size $n$")
    keeps.set(ylabel="Chance of keeping $H_0$", ylim=(-0.03, 1))
    error.set(ylabel="Mean squared error", yscale="log")
    lettered((keeps, error), ("Only a false null is surely dropped", "The error always vanishes"))
    legend_below(figure, keeps)
    return figure
