"""The one-sided t-test under Markov dependence, (15)-(17): as printed, exactly and simulated."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import linalg, special

from testimator.arrays import Array, Numbers
from testimator.simulation.processes import markov
from testimator.simulation.tally import Observation

LEVEL = 0.05
RHO = 0.6
"""That of the note's numerical example."""

_LOG_FREQUENCIES = np.arange(-36, 36, 0.04)


def critical_value(n: int, level: float = LEVEL) -> float:
    return special.stdtrit(n - 1, 1 - level)


def correlations(n: int, rho: float) -> Array:
    return linalg.toeplitz(float(rho) ** np.arange(n))


def printed_c(n: int, rho: float) -> float:
    return 1 + 2 * rho * (n * (1 - rho) - 1 + rho**n) / (n * (1 - rho) ** 2)


def printed_d(n: int, rho: float) -> float:
    lost = 2 * rho * (n * (1 - rho) - 1 + rho**n)
    return (n * (n - 1) * (1 - rho) ** 2 - lost) / (n * (1 - rho)) ** 2


def _exceeds(n: int, noncentrality: Numbers, bound: float) -> Numbers:
    return special.nctdtr(n - 1, -noncentrality, -bound)


def exact(n: int, rho: float, discrepancies: Array, bound: float) -> Array:
    """P(t > bound), by inverting a characteristic function.

    t^2 > bound^2 is a quadratic form with one positive eigenvalue, so a double cone. The test
    rejects in the half where that eigenvalue's normal coordinate is positive.
    """
    root, mean = linalg.cholesky(correlations(n, rho), lower=True), np.full((n, n), 1 / n)
    weights, axes = linalg.eigh(root.T @ (mean - bound**2 / (n - 1) * (np.eye(n) - mean)) @ root)
    shifts = axes.T @ linalg.solve_triangular(root, np.ones(n), lower=True)
    scaled = 1j * np.exp(_LOG_FREQUENCIES)[:, None] * weights / np.abs(weights).sum()
    spread, size = 1 - 2 * scaled, np.asarray(discrepancies, float)[:, None]
    log_function = size**2 * ((scaled / spread) @ shifts**2) - np.log(spread).sum(axis=1) / 2
    lead = size * abs(shifts[-1])
    one_half = np.exp(log_function) * special.ndtr(lead / np.sqrt(spread[:, -1]))
    # Gil-Pelaez's integral, by the trapezoid rule in log t, which converges geometrically.
    integral = np.trapezoid(one_half.imag, _LOG_FREQUENCIES)
    return special.ndtr(lead[:, 0]) / 2 + integral / np.pi


def error_rates(places: pd.DataFrame) -> pd.DataFrame:
    """The nominal, printed and exact chance of rejection at each n, rho and discrepancy."""
    parts = []
    for (n, rho), part in places.groupby(["n", "rho"], sort=False):
        bound, shift = critical_value(n), np.sqrt(n) * part["discrepancy"]
        stretch = np.sqrt(printed_c(n, rho) / printed_d(n, rho))
        computed = part.assign(
            nominal=_exceeds(n, shift, bound),
            printed=_exceeds(n, shift, bound / stretch),
            exact=exact(n, rho, part["discrepancy"].to_numpy(), bound),
        )
        parts.append(computed)
    return pd.concat(parts)


def curves(n: int = 100, rho: float = RHO) -> pd.DataFrame:
    """The size along rho and the power along the discrepancy, finely enough to draw."""
    places = [(each, 0.0) for each in np.arange(-12, 19) / 20 if each != rho]
    places += [(rho, each) for each in np.arange(31) / 50]
    table = pd.DataFrame(places, columns=["rho", "discrepancy"]).assign(n=n)
    return error_rates(table).sort_values(["rho", "discrepancy"])


def numerical_example(n: int = 100, rho: float = RHO, discrepancy: float = 0.3) -> pd.DataFrame:
    """The note's example, with the variants that explain its printed values."""
    from scipy.optimize import brentq

    bound, shift = critical_value(n), np.sqrt(n) * discrepancy
    c, d = printed_c(n, rho), printed_d(n, rho)
    centred = correlations(n, rho) - correlations(n, rho).mean(axis=0)
    size, power = exact(n, rho, np.array([0, discrepancy]), bound)

    def two_sided_size(correlation: float) -> float:
        return 2 * exact(n, correlation, np.zeros(1), critical_value(n, LEVEL / 2))[0]

    values = {
        "size, exact": size,
        "size by (17)": _exceeds(n, 0, bound / np.sqrt(c / d)),
        "nominal power": _exceeds(n, shift, bound),
        "nominal power with the normal critical value": _exceeds(
            n, shift, special.ndtri(1 - LEVEL)
        ),
        "power, exact": power,
        "power by (17)": _exceeds(n, shift, bound / np.sqrt(c / d)),
        "power by (17), noncentrality over sqrt(c)": _exceeds(
            n, shift / c**0.5, bound * (d / c) ** 0.5
        ),
        "power by a shifted central t": special.stdtr(n - 1, (shift - bound) / np.sqrt(c / d)),
        "c, printed formula": c,
        "c, exact": correlations(n, rho).sum() / n,
        "d, printed formula": d,
        "d, exact": np.trace(centred) / (n - 1),
        "d, with divisor n": np.trace(centred) / n,
        "variance of (n-1)s² by (16b)": 2 * (n - 1) * d**2,
        "variance of (n-1)s², exact": 2 * np.trace(centred @ centred),
        "one-sided size at rho 0.9999": exact(n, 0.9999, np.zeros(1), bound)[0],
        "rho at which the two-sided size is 0.7": brentq(
            lambda r: two_sided_size(r) - 0.7, 0, 0.9999
        ),
    }
    return pd.DataFrame({"quantity": values.keys(), "value": map(float, values.values())})


def t_ratio(samples: Array, shift: Any = 0.0) -> Array:
    return np.sqrt(samples.shape[-1]) * (samples.mean(axis=-1) + shift) / samples.std(-1, ddof=1)


def simulate(
    rng: np.random.Generator,
    replicates: int,
    n: int,
    rhos: list[float],
    discrepancies: list[float],
    lognormal_sigmas: list[float],
) -> Iterator[Observation]:
    """Under (15); and under the null, with independent values that are minus a lognormal."""
    for rho in rhos:
        ratios = t_ratio(markov(rng.standard_normal((replicates, n)), rho), np.c_[discrepancies])
        for discrepancy, ratio in zip(discrepancies, ratios, strict=True):
            row = {"n": n, "rho": rho, "discrepancy": discrepancy}
            yield Observation("t_test", row, {"simulated": ratio > critical_value(n)})
    shocks = rng.standard_normal((replicates, n))
    for sigma in lognormal_sigmas:
        rejects = t_ratio(np.exp(sigma**2 / 2) - np.exp(sigma * shocks)) > critical_value(n)
        yield Observation("skewness", {"n": n, "sigma": sigma}, {"size": rejects})
