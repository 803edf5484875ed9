"""Which terms do the best models share, and how close is the race?"""

import textwrap

import numpy as np
import pandas as pd

from testimator.plots.style import BLUE, GREY, ORANGE, PALE, Figure, lettered, panels, plain

MOST_MODELS = 10
MOST_ROWS = 24
WIDTH = 32


def models_and_terms(
    models: list[list[str]],
    losses: list[float],
    terms: list[str],
    loss_full: float,
    expected: float | None,
    unit: str,
) -> Figure:
    """The ranked `models`, each a list of some of the `terms`, under their `losses`."""
    models, losses = models[:MOST_MODELS], losses[:MOST_MODELS]
    has = pd.DataFrame(np.transpose([np.isin(terms, model) for model in models]), terms)
    title = f"The best model keeps {has.iloc[:, 0].sum()} of {len(has)} terms"
    has = _condensed(has)
    labels = [_label(name) for name in has.index]
    row_height = 0.34 if any("\n" in label for label in labels) else 0.22
    heights = [1.5, row_height * len(has) + 0.1]
    figure, (above, below) = panels(
        2, size=(6.5, sum(heights) + 1.1), sharex=True, height_ratios=heights
    )
    ranks = np.arange(1, len(losses) + 1)
    colours = np.where(ranks == 1, ORANGE, BLUE)

    above.scatter(ranks, losses, c=colours, zorder=3)
    above.axhline(loss_full, color=GREY, linestyle="--", linewidth=1, label="full model")
    if expected is not None:
        label = "the best's\nexpected loss"
        above.scatter(1, expected, marker="D", facecolors="none", edgecolors=ORANGE, label=label)
    above.legend(loc="center left", bbox_to_anchor=(1, 0.5), fontsize=9, handlelength=1.5)
    lettered([above, below], ["How close is the race?", title])
    above.set(ylabel=unit, ymargin=0.15)
    above.tick_params(axis="x", length=0)
    if max(*losses, loss_full, expected or 0) > 10 * min(losses) > 0:
        above.set_yscale("log")

    rows, columns = np.indices(has.shape).reshape(2, -1)
    kept = has.to_numpy().ravel()
    below.scatter(ranks[columns[kept]], rows[kept], c=colours[columns[kept]], marker="s", s=70)
    below.scatter(ranks[columns[~kept]], rows[~kept], c=PALE, s=4)
    below.set_yticks(range(len(has)), labels, fontsize=9)
    below.set(xticks=ranks, xlim=(0.5, len(ranks) + 0.5), ylim=(len(has) - 0.4, -0.6))
    below.set_xlabel("Models by rank; a square marks a term that is kept")
    below.tick_params(length=0)
    below.spines[:].set_visible(False)
    figure.set_label(
        "The best models, from left to right: (a) their reported losses, beside what the best can "
        "expect once its selection is allowed for; (b) their terms. "
        "A term that comes and goes among near ties is one on which the data do not decide."
    )
    return figure


def _label(name: str) -> str:
    """Two lines at most. Long names tend to differ at their ends, so the middle gives way."""
    lines = textwrap.wrap(name, WIDTH)
    if len(lines) > 2:
        lines = [name[: WIDTH - 1] + "…", name[-WIDTH:]]
    return "\n".join(map(plain, lines))


def _condensed(has: pd.DataFrame) -> pd.DataFrame:
    """The best model's terms first. In a long list, terms that fare alike share a row."""
    has = has.assign(count=has.sum(axis=1))
    order = [has.columns[0], "count"]
    has = has.sort_values(order, ascending=False, kind="stable").drop(columns="count")
    if len(has) <= MOST_ROWS:
        return has
    rows = {}
    for _, alike in has.groupby(list(has.columns), sort=False):
        names = ", ".join(alike.index)
        if len(names) > WIDTH and len(alike) > 1:
            names = f"{alike.index[0]} and {len(alike) - 1} more"
        rows[names] = alike.iloc[0]
    return pd.DataFrame(rows).T
