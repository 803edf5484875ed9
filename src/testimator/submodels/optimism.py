"""How far the loss reported after a search falls short of the real one."""

import numpy as np

from testimator.arrays import Array, squared_norm
from testimator.least_squares import Fit, simulate_responses
from testimator.submodels.space import Method, Problem

REPLICATES = 200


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


def estimate(problem: Problem, method: Method, winner: Fit) -> dict[str, float]:
    """By a parametric bootstrap, with the winner's fit as truth and the full model's noise."""
    sd, rng = np.sqrt(problem.fit.rss[0] / problem.fit.residual_df), np.random.default_rng(0)
    _, reported, realised = replay(problem, method, winner.fitted[0], sd, REPLICATES, rng)
    return {
        "replicates": REPLICATES,
        "reported": float(reported.mean()),
        "realised": float(realised.mean()),
        "optimism": float((realised - reported).mean()),
        "optimism_se": float((realised - reported).std(ddof=1) / np.sqrt(REPLICATES)),
    }
