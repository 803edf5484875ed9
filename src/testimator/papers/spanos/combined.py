"""The combined estimator (23) against OLS, GLS and the respecified model (25)."""

from collections.abc import Iterator

import numpy as np
from scipy import special

from testimator.adequacy.residuals import Regression
from testimator.adequacy.single import durbin_watson
from testimator.arrays import Array, squared_norm
from testimator.simulation.processes import markov, recursion
from testimator.simulation.tally import Observation

BURN_IN = 50
LEVEL = 0.05
BIN_WIDTH = 0.05


def draw(
    rng: np.random.Generator, replicates: int, n: int, predictor_rho: float, slopes: list[float]
) -> tuple[Array, Array]:
    """x and y of (25), with one value before the sample."""
    shocks = rng.standard_normal((2, BURN_IN + n + 1, replicates)).mT  # Time is the slow axis.
    x = markov(shocks[0], predictor_rho)
    y = recursion(1 + slopes[0] * x[:, 1:] + slopes[1] * x[:, :-1] + shocks[1, :, 1:], slopes[2])
    return x[:, -n - 1 :].copy(), y[:, -n - 1 :].copy()


def prais_winsten(x: Array, y: Array, residuals: Array) -> Regression:
    rho = np.vecdot(residuals[:, 1:], residuals[:, :-1]) / squared_norm(residuals[:, :-1])
    rho = np.clip(rho, -0.999, 0.999)[:, None]

    def whitened(series: Array) -> Array:
        return np.hstack(
            [np.sqrt(1 - rho**2) * series[:, :1], series[:, 1:] - rho * series[:, :-1]]
        )

    return Regression.of_batch(whitened(y), whitened(np.ones_like(x)), whitened(x), intercept=False)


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
    edges = np.arange(round(error_range[0] / BIN_WIDTH), round(error_range[1] / BIN_WIDTH) + 1)
    for truth, slopes in truths.items():
        about = {"truth": truth} | dict(zip(("a1", "a2", "a3"), slopes, strict=True))
        for name, (estimate, width) in estimators(
            *draw(rng, replicates, n, predictor_rho, slopes)
        ).items():
            error = estimate - slopes[0]
            values = {"bias": error, "size": np.abs(error) > width, "squared_error": error**2}
            yield Observation("combined", about | {"estimator": name}, values)
            bins = np.round(error / BIN_WIDTH)
            for centre in edges.tolist():
                row = {"truth": truth, "estimator": name, "error": round(centre * BIN_WIDTH, 6)}
                yield Observation("distributions", row, {"density": (bins == centre) / BIN_WIDTH})
