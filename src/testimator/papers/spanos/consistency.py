"""The estimators of `combined` in long samples, where a bias that remains is an inconsistency."""

from collections.abc import Iterator

import numpy as np

from testimator.papers.spanos.combined import draw, estimators
from testimator.simulation.tally import Observation


def simulate(
    rng: np.random.Generator,
    replicates: int,
    n: int,
    predictor_rho: float,
    truths: dict[str, list[float]],
) -> Iterator[Observation]:
    for truth, slopes in truths.items():
        for name, (estimate, _) in estimators(
            *draw(rng, replicates, n, predictor_rho, slopes)
        ).items():
            row = {"truth": truth, "estimator": name, "n": n}
            yield Observation("consistency", row, {"bias": estimate - slopes[0]})
