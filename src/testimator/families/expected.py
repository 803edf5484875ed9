"""The loss that a selected estimate really has, on average, by replaying its selection.

The report (15) is scaled by the ratio of the real loss to the reported one in the replays. Each
analysis makes its own replays: a comparison around a fitted truth, a search around the data.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from testimator.arrays import Array, Numbers

KNOTS = 13


@dataclass(frozen=True)
class Expectation:
    loss: Numbers = None
    optimism: dict[str, float] | None = None
    """The replays' mean `reported` and `realised` losses; `optimism` is `loss` less the report."""
    why_not: str = ""
    """The reason, where there is no `loss`."""


def real_share(missed: float, by_chance: float) -> float:
    """How much of the step from a smaller model's fit to a larger one's is taken to be real.

    `missed` is their squared distance, and `by_chance` its mean if the smaller model is true.
    """
    return float(np.sqrt(1 - by_chance / missed)) if missed > by_chance > 0 else 0.0


def shortfall(outcomes: Array) -> float:
    """The real loss over the reported one. `outcomes` has a row (reported, real) per replay."""
    reported, real = outcomes.mean(axis=0)
    return real / reported


def expectation(reported: float, outcomes: Array) -> Expectation:
    ratio = shortfall(outcomes)
    ratio_se = (outcomes @ [-ratio, 1]).std(ddof=1) / np.sqrt(len(outcomes)) / outcomes[:, 0].mean()
    loss = reported * ratio
    optimism = {
        "replicates": len(outcomes),
        "reported": float(outcomes[:, 0].mean()),
        "realised": float(outcomes[:, 1].mean()),
        "optimism": float(loss - reported),
        "optimism_se": float(reported * ratio_se),
    }
    return Expectation(float(loss), optimism)


def knots(grid: Array) -> Array:
    """The points of a grid of priors at which to simulate."""
    return np.unique(np.quantile(grid, np.linspace(0, 1, KNOTS), method="lower"))


def along_grid(
    reported: Array, winners: Array, grid: Array, outcomes: Callable[[int, float], Array]
) -> Expectation:
    """Interpolated between knots, for each winner where it wins. `outcomes(winner, n0)` replays."""
    ratio = np.ones(len(grid))
    for winner in np.unique(winners):
        wins = winners == winner
        points = knots(grid[wins])
        found = [shortfall(outcomes(int(winner), n0)) for n0 in points]
        ratio[wins] = np.exp(np.interp(np.log(grid[wins]), np.log(points), np.log(found)))
    return Expectation(reported * ratio)
