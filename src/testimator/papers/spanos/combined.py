"""The combined estimator (23) against OLS, GLS and the respecified model (25)."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from scipy import special

from testimator.adequacy.residuals import Regression
from testimator.adequacy.single import anderson_darling, durbin_watson
from testimator.arrays import Array, squared_norm
from testimator.simulation.processes import markov, recursion
from testimator.simulation.tally import Observation, Share

LEVEL = 0.05
BIN_WIDTH = 0.05
GROUP = 500
"""Estimates in one test of their normality."""

IN_CACHE = 250
"""Replicates at a time."""


def draw(
    rng: np.random.Generator, replicates: int, n: int, predictor_rho: float, slopes: list[float]
) -> tuple[Array, Array]:
    """Stationary x and y of (25), with one value before the sample."""
    (a1, a2, a3), rho = slopes, predictor_rho
    of_x, inputs = rng.standard_normal((2, n + 1, replicates)).mT  # Time is the slow axis.
    x = markov(of_x, rho)
    covariance = (a1 + a2 * rho) / (1 - a3 * rho)
    variance = 1 + a1**2 + a2**2 + 2 * a1 * a2 * rho + 2 * a3 * covariance * (a1 * rho + a2)
    inputs[:, 0] *= np.sqrt(variance / (1 - a3**2) - covariance**2)
    inputs[:, 0] += 1 / (1 - a3) + covariance * x[:, 0]
    inputs[:, 1:] += 1 + a1 * x[:, 1:] + a2 * x[:, :-1]
    return x, recursion(inputs, a3)


def prais_winsten(x: Array, y: Array, residuals: Array) -> Regression:
    rho = np.vecdot(residuals[:, 1:], residuals[:, :-1]) / squared_norm(residuals[:, :-1])
    rho = np.clip(rho, -0.999, 0.999)[:, None]

    def whitened(series: Array) -> Array:
        result = np.empty(x.shape)
        result[:, :1] = np.sqrt(1 - rho**2) * series[:, :1]
        np.subtract(series[:, 1:], rho * series[:, :-1], out=result[:, 1:])
        return result

    constant = np.where(np.arange(x.shape[1]), 1 - rho, np.sqrt(1 - rho**2))
    return Regression.of_batch(whitened(y), constant, whitened(x), intercept=False)


def estimators(x: Array, y: Array) -> dict[str, tuple[Array, Array]]:
    """Each estimate of the slope of x, with the half-width of its 95% interval."""

    def slope(fitted: Regression) -> tuple[Array, Array]:
        bound = special.stdtrit(fitted.residual_df, 1 - LEVEL / 2)
        return fitted.coefficients[:, 1], bound * fitted.standard_errors[:, 1]

    static = Regression.of_batch(y[:, 1:], x[:, 1:])
    ols, gls = slope(static), slope(prais_winsten(x[:, 1:], y[:, 1:], static.residuals))
    estimate, width = np.where(durbin_watson(static)[1] <= LEVEL, gls, ols)
    dynamic = slope(Regression.of_batch(y[:, 1:], x[:, 1:], x[:, :-1], y[:, :-1]))
    return {"OLS": ols, "GLS": gls, "combined": (estimate, width), "fitting (25)": dynamic}


def simulate(
    rng: np.random.Generator,
    replicates: int,
    n: int,
    predictor_rho: float,
    truths: dict[str, list[float]],
    error_range: list[float],
) -> Iterator[Observation]:
    low, high = (round(end / BIN_WIDTH) for end in error_range)
    for truth, slopes in truths.items():
        about = {"truth": truth} | dict(zip(("a1", "a2", "a3"), slopes, strict=True))
        x, y = draw(rng, replicates, n, predictor_rho, slopes)
        pieces = [slice(start, start + IN_CACHE) for start in range(0, replicates, IN_CACHE)]
        parts = [estimators(x[piece].copy(), y[piece].copy()) for piece in pieces]
        for name in parts[0]:
            estimate, width = np.hstack([part[name] for part in parts])
            error = estimate - slopes[0]
            values = {"bias": error, "size": np.abs(error) > width, "squared_error": error**2}
            if name == "combined":
                groups = error[: replicates - replicates % GROUP].reshape(-1, GROUP)
                values["rejection_of_normality"] = anderson_darling(groups)[1] <= LEVEL
            yield Observation("combined", about | {"estimator": name}, values)
            hits = Counter(np.round(error / BIN_WIDTH).astype(int).tolist())
            for centre in range(low, high + 1):
                row = {"truth": truth, "estimator": name, "error": round(centre * BIN_WIDTH, 6)}
                density = Share(hits[centre], replicates, 1 / BIN_WIDTH)
                yield Observation("distributions", row, {"density": density})
