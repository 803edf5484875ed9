"""How far the loss reported after a search falls short of the real one."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from testimator.arrays import Array, squared_norm
from testimator.least_squares import simulate_responses
from testimator.submodels.space import Problem

REPLICATES = 200

Method: TypeAlias = Callable[[Problem], tuple[Array, Array]]
"""The `winners` of a kind of search."""


def replay(
    problem: Problem, method: Method, mean: Array, sd: float, times: int, rng: np.random.Generator
) -> tuple[Array, Array, Array]:
    """Search responses simulated around `mean`: the drops, the reported and the realised losses."""
    full = problem.space.full
    simulated = problem.with_response(
        simulate_responses(mean, sd, problem.response.n, full, times, rng)
    )
    dropped, reported = method(simulated)
    truth = problem.view @ (mean @ full.basis)
    return dropped, reported, squared_norm(simulated.estimates(dropped) - truth)


def estimate(problem: Problem, method: Method) -> dict[str, float]:
    """The optimism of a search on data like the user's.

    The truth is the full fit, shrunk term by term by what noise alone would explain. The winner
    would be a poor truth: its spurious terms would be real, and easy to find again.
    """
    fit, rows = problem.fit, problem.space.full.inverse_root
    variance = fit.rss[0] / fit.residual_df
    effects = fit.effects[0]
    mean = problem.space.full.basis @ effects
    rng = np.random.default_rng(0)
    _, reported, realised = replay(problem, method, mean, np.sqrt(variance), REPLICATES, rng)
    return {
        "replicates": REPLICATES,
        "reported": float(reported.mean()),
        "realised": float(realised.mean()),
        "optimism": float((realised - reported).mean()),
        "optimism_se": float((realised - reported).std(ddof=1) / np.sqrt(REPLICATES)),
    }
