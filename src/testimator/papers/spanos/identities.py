"""The note's statements that need no simulation, each as a number that confirms or refutes it."""

import numpy as np
import pandas as pd
from scipy import special

from testimator.adequacy.single import anderson_darling_p
from testimator.arrays import Array
from testimator.papers.spanos.series import PRINTED
from testimator.papers.spanos.t_test import correlations
from testimator.simulation.processes import recursion


def identities(x: Array, y: Array, rho: float) -> pd.DataFrame:
    """`x` and `y` are any two series."""
    n = len(x)

    def residuals(sample: Array) -> Array:
        return (sample - sample.mean()) / sample.std(ddof=1)

    # Each row is an error series' response to one shock, from a start long before the sample.
    responses = recursion(np.eye(5 * n), rho)[:, -n:]
    errors = recursion(y, rho)
    static = 1 + 2 * x + errors
    dynamic = (1 - rho) + 2 * x[1:] - 2 * rho * x[:-1] + rho * static[:-1] + y[1:]
    moved = 2 * x + 1
    values = {
        "p-value of the printed Anderson-Darling": anderson_darling_p(
            PRINTED["x1: Anderson-Darling"], n
        ),
        "printed lag over its printed standard error": PRINTED["x2: lag in (6)"]
        / PRINTED["x2: standard error of the lag"],
        "p-value of the printed ratio": 2
        * special.stdtr(n - 5, -PRINTED["x2: t ratio of the lag"]),
        "p-value of the printed runs statistic": 2 * special.ndtr(PRINTED["x2: runs"]),
        "2(1 - printed slope)": 2 * (1 - PRINTED["x2: AR(1) slope"]),
        "change of S when the data become 2x + 1": abs(moved.mean() - x.mean()),
        "change of R when the data become 2x + 1": np.abs(residuals(moved) - residuals(x)).max(),
        "mean square of the printed studentized residuals": np.mean(n * residuals(x) ** 2),
        "mean square with the factor sqrt(n/(n-1))": np.mean(n / (n - 1) * residuals(x) ** 2),
        "largest error of (24)": np.abs(
            responses.T @ responses - correlations(n, rho) / (1 - rho**2)
        ).max(),
        "largest error of the common factor in (25)": np.abs(static[1:] - dynamic).max(),
    }
    return pd.DataFrame({"quantity": values.keys(), "value": map(float, values.values())})


def poisson_rest(means: tuple[float, ...] = (0.5, 2.0), n: int = 2) -> pd.DataFrame:
    """(18) for a Poisson sample: the chance that all residuals vanish, and that given the total."""
    counts, rows = np.arange(200), []
    for mean in means:
        log_each = special.xlogy(counts, mean) - mean - special.gammaln(counts + 1)
        total_is_n = special.xlogy(n, n * mean) - n * mean - special.gammaln(n + 1)
        rows.append((n, mean, np.exp(n * log_each).sum(), np.exp(n * log_each[1] - total_is_n)))
    return pd.DataFrame(rows, columns=["n", "mean", "all_equal", "all_equal_given_total_n"])
