"""Correct models on awkward designs. Each function draws a frame, and says how to check it."""

import numpy as np
import pandas as pd

from testimator.simulation.adequacy import Case
from testimator.simulation.processes import autoregression


def regression(rng, n, predictors=3):
    x = rng.standard_normal((n, predictors))
    frame = pd.DataFrame(x).add_prefix("x").assign(y=x.sum(axis=1) + rng.standard_normal(n))
    return frame, {"model": "y ~ ."}


def fixed_effects(rng, n, size=5):
    unit, x = np.arange(n) // size, rng.standard_normal(n)
    y = 2 * rng.standard_normal(n)[unit] + x + rng.standard_normal(n)
    return {"y": y, "x": x, "unit": unit}, {"model": "y ~ x + factor(unit)"}


def unequal_units(rng, n):
    unit = np.sort(rng.choice(n // 8, n, p=rng.dirichlet(np.ones(n // 8))))
    y = 2 * rng.standard_normal(n)[unit] + rng.standard_normal(n)
    return {"y": y, "unit": unit}, {"model": "y ~ factor(unit)"}


def pairs(rng, n):
    pair, treated = np.divmod(np.arange(n), 2)
    y = 2 * rng.standard_normal(n)[pair] + treated + rng.standard_normal(n)
    return {"y": y, "treated": treated, "pair": pair}, {"model": "y ~ treated + factor(pair)"}


def single_row_levels(rng, n):
    level = rng.permutation(np.append(np.arange(n - 10) % 3, np.arange(3, 13)))
    y = rng.standard_normal(13)[level] + rng.standard_normal(n)
    return {"y": y, "level": level}, {"model": "y ~ factor(level)"}


def monthly_dummies(rng, n):
    month = np.arange(n) % 12
    dates = [f"{1900 + t // 12}-{t % 12 + 1:02}" for t in range(n)]
    frame = {"y": np.sin(month) + rng.standard_normal(n), "month": month, "date": dates}
    return frame, {"model": "y ~ factor(month)", "order_by": "date"}


def weights(rng, n):
    x, w = rng.standard_normal(n), rng.lognormal(0, 1, n)
    frame = {"y": x + rng.standard_normal(n) / np.sqrt(w), "x": x, "w": w}
    return frame, {"model": "y ~ x", "weights": "w"}


def high_leverage(rng, n):
    x, z = rng.lognormal(0, 2, n), rng.standard_cauchy(n)
    return {"y": x + z + rng.standard_normal(n), "x": x, "z": z}, {"model": "y ~ x + z"}


def rounded(rng, n, step=0.2):
    group = rng.integers(3, size=n)
    y = np.round((0.37 * group + rng.standard_normal(n)) / step) * step
    return {"y": y, "group": group}, {"model": "y ~ factor(group)"}


def coarsely_rounded(rng, n):
    return {"y": np.round(rng.random() + rng.standard_normal(n))}, {"model": "y ~ 1"}


def rounded_then_logged(rng, n):
    group = rng.integers(3, size=n)
    y = np.round(rng.lognormal(2.5 + 0.2 * group, 0.3))
    return {"y": y, "group": group}, {"model": "log(y) ~ factor(group)"}


def two_regimes(rng, n):
    late, y = np.arange(n + 1) > n / 2, rng.standard_normal(n + 1)
    for t in range(1, n + 1):
        y[t] += (0.95 if late[t] else 0.5) * y[t - 1]
    return {"y": y, "late": late}, {"model": "y ~ lag(y) * late"}


def autoregressive(rng, n, rho=0.5):
    return {"y": autoregression(rng.standard_normal(n + 1), rho)}, {"model": "y ~ lag(y)"}


def persistent(rng, n):
    return autoregressive(rng, n, rho=0.95)


def random_walk(rng, n):
    return {"y": rng.standard_normal(n + 1).cumsum()}, {"model": "diff(y) ~ lag(y)"}


def distributed_lags(rng, n):
    x = autoregression(rng.standard_normal(n + 2), 0.8)
    y = autoregression(x + rng.standard_normal(n + 2), 0.7)
    return {"y": y, "x": x}, {"model": "y ~ lag(y, 1:2) + x + lag(x) + trend"}


def dynamic_panel(rng, n, length=10):
    shocks = rng.standard_normal((n // length, length + 1))
    y = autoregression(shocks, 0.5) + rng.standard_normal((len(shocks), 1))
    unit, year = np.divmod(np.arange(y.size), length + 1)
    options = {"model": "y ~ lag(y) + factor(unit)", "panel": "unit", "order_by": "year"}
    return {"y": y.ravel(), "unit": unit, "year": year}, options


def short_dynamic_panel(rng, n):
    return dynamic_panel(rng, n, length=5)


def pooled_panel(rng, n):
    frame, _ = regression(rng, n, 2)
    options = {"model": "y ~ x0 + x1", "panel": "unit", "unordered": True}
    return frame.assign(unit=rng.integers(n // 4, size=n)), options


def further_departures(rng, replicates, x, z):
    """Unlike those of the workflow's study, these had no part in the choice of the tests."""
    shape, time = (replicates, len(x)), np.linspace(0, 1, len(x))
    noise, longer = rng.standard_normal(shape), rng.standard_normal((replicates, 4, len(x)))
    quarterly = autoregression(longer, 0.5).mT.reshape(replicates, -1)[:, : len(x)]
    dates = rng.uniform(0.1, 0.9, (replicates, 1))
    departures = {
        ("outliers", "normality"): noise * np.where(rng.random(shape) < 0.05, 5, 1),
        ("an omitted product", "linearity"): 0.5 * x * z + noise,
        ("a kink", "linearity"): np.maximum(x, 0) * 1.5 + noise,
        ("variance by the sign of z", "constant variance"): noise * np.where(z > 0, 2, 1),
        ("MA(1) errors", "independence"): noise - 0.4 * np.roll(noise, 1, axis=1),
        ("correlation at lag 4", "independence"): quarterly,
        ("a shift at any date", "constancy over time"): (time > dates) + noise,
        ("a steady drift", "constancy over time"): 1.2 * time + noise,
    }
    for (name, fails), errors in departures.items():
        yield Case(name, fails, x + z + errors, [x, z])


CORRECT = [
    (regression, (20, 100, 600, 5000, 100_000)),
    (pairs, (20, 40, 200)),
    (fixed_effects, (30, 200, 600)),
    (unequal_units, (1000,)),
    (single_row_levels, (30, 80, 1000)),
    (monthly_dummies, (24, 120, 600)),
    (weights, (20, 100, 2000)),
    (high_leverage, (20, 100, 600, 5000)),
    (rounded, (30, 500, 20_000)),
    (coarsely_rounded, (50, 5000)),
    (rounded_then_logged, (50, 2000)),
    (two_regimes, (60,)),
    (autoregressive, (20, 100, 2000)),
    (persistent, (20, 100, 600)),
    (random_walk, (50, 1000)),
    (distributed_lags, (40, 600)),
    (dynamic_panel, (100,)),
    (short_dynamic_panel, (500,)),
    (pooled_panel, (60, 2000)),
]
