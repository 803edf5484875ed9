"""Claims (10)-(11): rule (4) is consistent under both hypotheses."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from testimator.arrays import squared_norm
from testimator.families.normal import FLAT, Candidates, compare, make_loss
from testimator.least_squares import Model, simulate_responses
from testimator.simulation.designs import correlated
from testimator.simulation.tally import Observation


def simulate(
    rng: np.random.Generator, replicates: int, n: list[int], correlation: float, effect: float
) -> Iterator[Observation]:
    """y = 1 + x1 + b x2 + N(0, 1), where b is zero under H0 and `effect` under H1."""
    for (truth, slope), rows in product({"H0": 0.0, "H1": effect}.items(), n):
        triangle, coefficients = correlated(2, correlation, rows), np.array([1, 1, slope])
        pair = [Model(triangle, range(size)) for size in (3, 2)]
        response = simulate_responses(triangle @ coefficients, 1.0, rows, pair[0], replicates, rng)
        full, reduced = Candidates(pair, pair[0]).posteriors(response, FLAT)
        loss = make_loss("difference", pair[0], rows)
        rule = compare(reduced, full, loss)
        estimate = np.where(rule.keeps_reduced[:, None], *map(loss.quantities, (reduced, full)))
        values = {
            "keeps_reduced": rule.keeps_reduced,
            "bias": estimate[:, 2] - slope,
            "squared_error": squared_norm(estimate - coefficients),
            "distance": rule.selection_reduced,
            "reported": rule.reported,
            "allowance": rule.estimation_full - rule.estimation_reduced,
        }
        limit = slope**2 * (1 + correlation**2)
        yield Observation(
            "asymptotics", {"truth": truth, "n": rows, "distance_limit": limit}, values
        )
