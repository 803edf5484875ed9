"""The loss that a selected estimate really has, on average, by replaying its selection.

The replays take the winner's fit as the truth. The report (15) is then raised in the proportion in
which it falls short there, which keeps the result positive.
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


def expectation(
    reported: float, outcomes: Array, gauge: float | None = None, power: float = 1
) -> Expectation:
    """A `gauge` is raised in place of the report; the replays' own are then a third column.

    It is raised by the `power` of its shortfall.
    """
    pairs = outcomes if gauge is None else outcomes[:, [2, 1]]
    gauge, ratio = reported if gauge is None else gauge, shortfall(pairs)
    ratio_se = (pairs @ [-ratio, 1] / pairs[:, 0].mean()).std(ddof=1) / np.sqrt(len(pairs))
    loss = gauge * ratio**power
    if ratio < 1 and pairs is not outcomes:
        # A strong prior hides terms from the winner. What the gauge sees of them counts in full.
        loss = max(loss, gauge + (pairs @ [-1, 1]).mean())
    optimism = {
        "replicates": len(outcomes),
        "reported": float(outcomes[:, 0].mean()),
        "realised": float(outcomes[:, 1].mean()),
        "optimism": float(loss - reported),
        "optimism_se": float(power * loss * ratio_se / ratio),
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
