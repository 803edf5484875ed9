"""How often `check` raises an alarm: on correct models, and under each kind of departure."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from testimator.adequacy.battery import probe, raises_alarm
from testimator.adequacy.residuals import Regression
from testimator.arrays import Array
from testimator.simulation.processes import arch, autoregression, markov
from testimator.simulation.tally import Observation

FULL_EFFORT_ROWS = 500
"""Longer samples get proportionally fewer replicates, and only the correct models."""


class Case(NamedTuple):
    name: str
    is_correct: bool
    y: Array
    predictors: list[Array]
    response_lags: list[int] = []  # noqa: RUF012


def cases(rng: np.random.Generator, replicates: int, n: int) -> Iterator[Case]:
    shocks = rng.standard_normal((replicates, n + 1))
    noise, (x, z) = shocks[:, 1:], rng.standard_normal((2, replicates, n))
    yield Case("simple normal", True, noise, [])
    yield Case("regression", True, x + z + noise, [x, z])
    for rho in (0.5, 0.9):
        series = autoregression(shocks, rho)
        yield Case(f"AR(1), rho {rho}", True, series[:, 1:], [series[:, :-1]], [1])
    time = np.linspace(0, 1, n)
    errors = {
        "heavy tails": lambda: rng.standard_t(3, noise.shape),
        "skewness": lambda: rng.chisquare(4, noise.shape),
        "curvature": lambda: 0.4 * x**2 + noise,
        "variance grows with x": lambda: np.exp(0.4 * x) * noise,
        "autocorrelation": lambda: markov(noise, 0.4),
        "ARCH": lambda: arch(noise, 0.5),
        "shift in the mean": lambda: (time > 0.5) + noise,
        "variance grows in time": lambda: (1 + 2 * time) * noise,
    }
    for name, error in errors.items():
        yield Case(name, False, x + z + error(), [x, z])


def simulate(rng: np.random.Generator, replicates: int, n: list[int]) -> Iterator[Observation]:
    for rows in n:
        effort = max(replicates * min(rows, FULL_EFFORT_ROWS) // rows, 2)
        for case in cases(rng, effort, rows):
            if rows > FULL_EFFORT_ROWS and not case.is_correct:
                break
            fitted = Regression.of_batch(case.y, *case.predictors)
            alarm = raises_alarm(probe(fitted, np.arange(rows), case.response_lags))
            row = {"n": rows, "case": case.name, "correct": case.is_correct}
            yield Observation("adequacy", row, {"alarm": alarm})
