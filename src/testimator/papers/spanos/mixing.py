"""The combined estimator (23) over the sample size and the errors' autocorrelation."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from testimator.papers.spanos.combined import draw, estimators
from testimator.simulation.tally import Observation


def simulate(
    rng: np.random.Generator, replicates: int, n: list[int], rhos: list[float], predictor_rho: float
) -> Iterator[Observation]:
    """The errors are AR(1), so (20) is adequate at rho = 0 and (21) elsewhere."""
    for rows, rho in product(n, rhos):
        found = estimators(*draw(rng, replicates, rows, predictor_rho, [1, -rho, rho]))
        values = {"picks_gls": found["combined"][0] == found["GLS"][0]}
        for name in "OLS", "GLS", "combined":
            estimate, width = found[name]
            values[f"size_{name.lower()}"] = np.abs(estimate - 1) > width
        yield Observation("mixing", {"n": rows, "rho": rho}, values)
