"""Stand-ins for the note's two unpublished series, and the statistics that it prints for them."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

import testimator
from testimator.adequacy import single
from testimator.adequacy.examination import examine_many
from testimator.adequacy.linear import LinearModel
from testimator.adequacy.residuals import Regression
from testimator.arrays import Array, squared_norm
from testimator.simulation.processes import arch, autoregression, recursion
from testimator.simulation.tally import Observation

PRINTED = {
    "x1: constant of (6)": -0.247,
    "x1: t in (6)": 0.019,
    "x1: t² in (6)": 0.075,
    "x1: lag in (6)": 0.067,
    "x1: s of (6)": 0.882,
    "x1: Anderson-Darling": 0.471,
    "x2: constant of (6)": -1.888,
    "x2: t in (6)": 0.020,
    "x2: t² in (6)": 0.079,
    "x2: lag in (6)": 0.583,
    "x2: s of (6)": 0.881,
    "x2: standard error of the lag": 0.084,
    "x2: t ratio of the lag": 6.941,
    "x2: Durbin-Watson": 0.834,
    "x2: runs": -5.266,
    "x2: runs up and down": -5.266,
    "x2: AR(1) constant": 1.331,
    "x2: AR(1) slope": 0.584,
    "x2: AR(1) s": 0.874,
}
MODELS = ("x1 ~ 1", "x2 ~ 1", "x2 ~ lag(x2)")


def draw(rng: np.random.Generator, samples: int, series: dict[str, Any]) -> dict[str, Array]:
    first, second = rng.standard_normal((2, samples, series["n"]))
    return {
        "x1": series["mean"] + series["sd"] * first,
        "x2": series["mean"] + series["innovation_sd"] * autoregression(second, series["rho"]),
    }


def auxiliary(target: Array, lagged: Array, trend: list[float]) -> tuple[Regression, Array]:
    """The form of (6) and (7) as printed, and the p-value of its joint F test."""
    time = np.linspace(trend[0], trend[1], target.shape[-1])[1:]
    fitted = Regression.of_batch(target[..., 1:], time, time**2, lagged[..., :-1])
    statistic = squared_norm(fitted.signal) / 3 / fitted.sd**2
    return fitted, special.fdtrc(3, fitted.residual_df, statistic)


def _constant(fitted: Regression) -> Array:
    return fitted.coefficients[..., 0] - np.vecdot(fitted.coefficients, fitted.centre)


def _runs_up_and_down(x: Array) -> Array:
    n, runs = x.shape[-1], 1 + np.count_nonzero(np.diff(np.diff(x) > 0), axis=-1)
    return (runs - (2 * n - 1) / 3) / np.sqrt((16 * n - 29) / 90)


def statistics(both: dict[str, Array], trend: list[float]) -> dict[str, Array]:
    """Those that the note prints, and more of the same kind."""
    found: dict[str, Array] = {}
    for name, x in both.items():
        simple = Regression.of_batch(x)
        mean, p_value = auxiliary(simple.residuals, x, trend)
        own = {
            "constant of (6)": _constant(mean),
            "t in (6)": mean.coefficients[..., 1],
            "t² in (6)": mean.coefficients[..., 2],
            "lag in (6)": mean.coefficients[..., 3],
            "s of (6)": mean.sd,
            "standard error of the lag": mean.standard_errors[..., 3],
            "t ratio of the lag": mean.coefficients[..., 3] / mean.standard_errors[..., 3],
            "p-value of (6)": p_value,
            "p-value of (7)": auxiliary(simple.residuals**2, x**2, trend)[1],
            "Anderson-Darling": single.anderson_darling(x)[0],
            "Durbin-Watson": single.durbin_watson(simple)[0],
            "runs": single.runs(simple.standardised)[0],
            "runs up and down": _runs_up_and_down(x),
        }
        found |= {f"{name}: {statistic}": value for statistic, value in own.items()}
    lagged = _respecified(both["x2"])
    own = {"constant": _constant(lagged), "slope": lagged.coefficients[..., 1], "s": lagged.sd}
    return found | {f"x2: AR(1) {statistic}": value for statistic, value in own.items()}


def _respecified(x: Array) -> Regression:
    return Regression.of_batch(x[..., 1:], x[..., :-1])


def stand_ins(rng: np.random.Generator, series: dict[str, Any]) -> dict[str, pd.DataFrame]:
    """One sample of each series, its statistics, and the check of the note's three models."""
    both = draw(rng, 1, series)
    frame = pd.DataFrame({"t": np.arange(series["n"]) + 1} | {k: v[0] for k, v in both.items()})
    found = statistics(both, series["trend"])
    checks = [testimator.check(frame, model, order_by="t") for model in MODELS]
    tests = [each.to_frame().assign(model=each.model, adequate=each.adequate) for each in checks]
    return {
        "series": frame.assign(note="simulated stand-in"),
        "statistics": pd.DataFrame(
            [(name, PRINTED.get(name), value[0]) for name, value in found.items()],
            columns=["statistic", "printed", "stand_in"],
        ),
        "checks": pd.concat(tests),
    }


def simulate(
    rng: np.random.Generator, replicates: int, series: dict[str, Any], arch_coefficient: float
) -> Iterator[Observation]:
    both, trend = draw(rng, replicates, series), series["trend"]
    found = statistics(both, trend)
    for name, printed in PRINTED.items():
        values = {"mean": found[name], "percentile": 100.0 * (found[name] <= printed)}
        yield Observation("percentiles", {"statistic": name, "printed": printed}, values)

    rejects = {name: found[name] <= 0.05 for name in found if "p-value" in name}
    rejects = {name.replace("p-value of ", ""): value for name, value in rejects.items()}
    rejects["x1: (6) or (7)"] = rejects["x1: (6)"] | rejects["x1: (7)"]
    model, x2 = LinearModel.of_series(series["n"] - 1, lags=[1]), both["x2"]
    rejects["x2: check of AR(1)"] = examine_many(model, x2[:, 1:], [x2[:, :-1]])
    errors = arch(rng.standard_normal((replicates, series["n"])), arch_coefficient)
    squares = Regression.of_batch(errors).residuals ** 2
    lags = {"at mean 0": errors**2, "at the series' mean": (errors + series["mean"]) ** 2}
    for name, lag in (lags | {"with the lagged residual": squares}).items():
        rejects[f"ARCH: (7) {name}"] = auxiliary(squares, lag, trend)[1] <= 0.05
    for name, value in rejects.items():
        yield Observation("rejections", {"test": name}, {"rejects": value})
    yield from replicas(rng, both["x2"])


def replicas(rng: np.random.Generator, x: Array) -> Iterator[Observation]:
    """Section 5: each series beside one simulated from a model that was fitted to it."""
    shocks = rng.standard_normal(x.shape)
    slope = np.clip(_respecified(x).coefficients[:, 1], -0.999, 0.999)
    lagged = recursion(np.c_[shocks[:, 0] / np.sqrt(1 - slope**2), shocks[:, 1:]], slope)
    for name, each in {"the data": x, "model (2)": shocks, "the AR(1) model": lagged}.items():
        fitted = Regression.of_batch(each).residuals
        values = {
            f"lag_{k}": np.vecdot(fitted[:, k:], fitted[:, :-k]) / squared_norm(fitted)
            for k in (1, 2)
        }
        yield Observation("replicas", {"series": name}, values)
