"""The check of a normal linear model: its tests, their reference law, and what they blame."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from testimator.adequacy.auxiliary import standardise
from testimator.adequacy.battery import LARGE, POWERS, SHIFT, TREND, Battery
from testimator.adequacy.blame import blame
from testimator.adequacy.calibration import (
    LEVEL,
    Findings,
    Law,
    Null,
    Outcome,
    calibrate,
    p_values_of,
    tests_run,
)
from testimator.adequacy.linear import Fitted, LinearModel
from testimator.arrays import Array, Numbers, squared_norm

FEWEST_ROWS, FEWEST_DF = 10, 5

MOST_LEVERAGE = 0.21
"""A root mean square: up to that of units of five rows, a large sample's nominal p-values hold."""

RANGES = 3
STAND_IN_ROWS = 200
REVERSIONS = np.array([0, 1, 2, 3, 5, 8, 12, 18, 27, 40, 60, 100])
"""The values of n(1 - rho) at which a short autoregression stands in for a long one."""


def has_rows(n: int, residual_df: int) -> bool:
    return n >= FEWEST_ROWS and residual_df >= FEWEST_DF


def examine(
    model: LinearModel, y: Array, fitted: Fitted, rounding: Numbers
) -> tuple[list[Outcome], list[str]]:
    """The tests' outcomes, and the assumptions in doubt."""
    battery = Battery(model)
    findings = battery.probe(fitted, rounding)
    null = _null(battery, y, fitted)
    if null is None and model.feedback and model.layout.units is None:
        findings |= _allowing_for_wandering(findings, model, y, fitted)
    outcomes = calibrate(findings, null)
    return outcomes, blame(battery, fitted, outcomes, rounding)


def _null(battery: Battery, y: Array, fitted: Fitted) -> Null | None:
    """None if the sample is large enough to do without simulation."""
    model, n = battery.model, battery.n
    if model.feedback:  # Its bias grows with the other columns, and spreads to the residuals.
        is_simple = (n - model.residual_df) ** 2 <= n / 10
    else:
        is_simple = np.mean(battery.free(battery.hat.leverages) ** 2) <= MOST_LEVERAGE**2
    if n > LARGE and is_simple:
        return None
    return Null(model.simulator(y, fitted), battery.probe, n)


def _allowing_for_wandering(
    findings: Findings, model: LinearModel, y: Array, fitted: Fitted
) -> Findings:
    """A persistent series wanders, and a trend fits the wandering, however long the series is."""
    coefficients = model.lag_coefficients(y[None], fitted)[0]
    levels = [each.accumulates for each in model.feedback]
    persistence = 1 + coefficients[levels].sum() if any(levels) else model.memory(coefficients)
    time = model.span.weighted(standardise(np.asarray(model.layout.time)))
    has_trend = bool(squared_norm(model.span.coordinates(time)) > 0.9999 * squared_norm(time))
    reversion = max(model.span.n * (1 - persistence) - (6 if has_trend else 4), 0)  # Less its bias.
    if reversion > REVERSIONS[-1]:
        return {}
    law = _stand_in(int(REVERSIONS[np.abs(REVERSIONS - reversion).argmin()]), has_trend)
    mended = law.mended(p_values_of(findings, law.tests))
    return {test: (findings[test][0], p) for test, p in zip(law.tests, mended.T, strict=True)}


@cache
def _stand_in(reversion: int, has_trend: bool) -> Law:
    n, rho = STAND_IN_ROWS, 1 - reversion / STAND_IN_ROWS
    model = LinearModel.of_series(n, *[np.arange(float(n))] * has_trend, lags=[1])
    memory = np.triu(rho ** np.abs(np.arange(n + 1) - np.arange(n + 1)[:, None]))

    def simulate(count: int, rng: np.random.Generator) -> Fitted:
        series = rng.standard_normal((count, n + 1)) @ memory
        return model.fit(series[:, 1:], [series[:, :-1]])

    return Law([TREND, SHIFT, POWERS], Null(simulate, Battery(model).probe, n), np.ones((1, 3)))


def examine_many(model: LinearModel, y: Array, lagged: Sequence[Array] = ()) -> Array:
    """For studies: whether the check objects to each row of `y`, calibrating once for the design.

    An autoregression's law varies with its persistence, so each of a few ranges has its own.
    """
    battery, fitted = Battery(model), model.fit(y, lagged)
    findings, alarms = battery.probe(fitted), np.zeros(len(y), bool)
    tests = tests_run(findings)
    p_values = p_values_of(findings, tests)
    groups = [np.arange(len(y))]
    if model.feedback:
        persistence = model.memory(model.lag_coefficients(y, fitted))
        groups = np.array_split(np.argsort(persistence), min(RANGES, len(y)))
    for group in groups:
        typical = group[len(group) // 2]
        own = model.fit(y[[typical]], [column[[typical]] for column in lagged])
        law = Law(tests, _null(battery, y[typical], own))
        alarms[group] = (law.adjusted(p_values[group]) <= LEVEL).any(axis=-1)
    return alarms
