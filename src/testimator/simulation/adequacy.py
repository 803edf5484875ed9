"""How often `check` raises an alarm: on correct models, and under each kind of departure."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from testimator.adequacy.examination import examine_many
from testimator.adequacy.linear import LinearModel
from testimator.arrays import Array
from testimator.simulation.processes import arch, autoregression, markov
from testimator.simulation.tally import Observation

FULL_EFFORT_ROWS = 500
"""Longer samples get proportionally fewer replicates, and only the correct models."""

REPLICATES_PER_DESIGN = 1000


class Case(NamedTuple):
    """Responses, one to a row, that share their predictors."""

    name: str
    fails: str | None
    """The assumption that is false; None for a correct model."""
    y: Array
    predictors: list[Array]
    lagged: list[Array] = []  # noqa: RUF012


def cases(rng: np.random.Generator, replicates: int, n: int) -> Iterator[Case]:
    shocks = rng.standard_normal((replicates, n + 1))
    noise, (x, z) = shocks[:, 1:], rng.standard_normal((2, n))
    yield Case("simple normal", None, noise, [])
    yield Case("regression", None, x + z + noise, [x, z])
    for rho in (0.5, 0.9):
        series = autoregression(shocks, rho)
        yield Case(f"AR(1), rho {rho}", None, series[:, 1:], [], [series[:, :-1]])
    time = np.linspace(0, 1, n)
    departures = {
        ("heavy tails", "normality"): lambda: rng.standard_t(3, noise.shape),
        ("skewness", "normality"): lambda: rng.chisquare(4, noise.shape),
        ("curvature", "linearity"): lambda: 0.4 * x**2 + noise,
        ("variance grows with x", "constant variance"): lambda: np.exp(0.4 * x) * noise,
        ("autocorrelation", "independence"): lambda: markov(noise, 0.4),
        ("ARCH", "independence"): lambda: arch(noise, 0.5),
        ("shift in the mean", "constancy over time"): lambda: (time > 0.5) + noise,
        ("variance grows in time", "constancy over time"): lambda: (1 + 2 * time) * noise,
    }
    for (name, fails), errors in departures.items():
        yield Case(name, fails, x + z + errors(), [x, z])


def alarms(found: list[Case]) -> list[Array]:
    """For cases of one model on one design, which is calibrated once."""
    first = found[0]
    model = LinearModel.of_series(
        first.y.shape[-1], *first.predictors, lags=[1] * len(first.lagged)
    )
    y = np.concatenate([case.y for case in found])
    return np.split(examine_many(model, y, first.lagged), len(found))


def with_alarms(found: list[Case]) -> Iterator[tuple[Case, Array]]:
    regressions = [case for case in found if case.predictors]
    shared = dict(zip((case.name for case in regressions), alarms(regressions), strict=True))
    for case in found:
        yield case, shared[case.name] if case.predictors else alarms([case])[0]


def simulate(rng: np.random.Generator, replicates: int, n: list[int]) -> Iterator[Observation]:
    for rows in n:
        effort = max(replicates * min(rows, FULL_EFFORT_ROWS) // rows, 2)
        for start in range(0, effort, REPLICATES_PER_DESIGN):
            found = cases(rng, min(REPLICATES_PER_DESIGN, effort - start), rows)
            kept = [case for case in found if rows <= FULL_EFFORT_ROWS or not case.fails]
            for case, alarm in with_alarms(kept):
                row = {"n": rows, "case": case.name, "correct": not case.fails}
                yield Observation("adequacy", row, {"alarm": alarm})
