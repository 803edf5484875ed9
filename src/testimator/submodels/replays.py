"""The search again, on responses simulated around its winner: what it reports, and really loses."""

import numpy as np

from testimator.arrays import Array, squared_norm
from testimator.families.expected import Expectation, expectation
from testimator.least_squares import Response
from testimator.replay import replay
from testimator.submodels import backward, exact
from testimator.submodels.space import Method, Problem

AFFORDABLE = 2e8
"""The work of all exact replays, past which backward elimination stands in."""

POWER = 1.1
"""A winner's terms look clearer than they are, so replays around it show too little of the
shortfall. This power centres the error in simulations, and leaves a clear choice as it is."""


def replicates(columns: int) -> int:
    """A loss sums over the columns, so a wide model needs fewer replays for the same precision."""
    return int(np.clip(min(2500 / columns, 2e7 / columns**3), 2, 400))


def method_for(problem: Problem, exact_work: float | None) -> Method:
    """`exact_work` is that of the search itself; None if it was backward."""
    times = replicates(problem.space.full.size)
    is_exact = exact_work is not None and exact_work * times <= AFFORDABLE
    return exact.winners if is_exact else backward.winners


def expected(problem: Problem, method: Method, dropped: Array, reported: float) -> Expectation:
    """For a problem with one response, whose winner lacks the terms `dropped`.

    The report would be a poor gauge with few degrees of freedom: its variance is pooled with
    whatever the search has dropped.
    """
    gauge = problem.estimates(dropped[None])[1][0]
    return expectation(reported, outcomes(problem, method, dropped), gauge, POWER)


def outcomes(problem: Problem, method: Method, dropped: Array) -> Array:
    """Replicates by (reported, real, gauge), around the winner's least-squares fit."""
    full, df = problem.space.full, problem.fit.residual_df
    mean, variance = problem.posterior(dropped).fit.fitted[0], problem.fit.rss[0] / df
    truth = problem.view @ (mean @ full.basis)

    def simulate(times: int, rng: np.random.Generator) -> Response:
        # All data get the same draws, so chance in their sizes would be a bias. Take it out.
        noise, squares = rng.standard_normal((times, full.size)), rng.chisquare(df, times)
        spread = squared_norm(noise @ problem.view.T).mean() / np.square(problem.view).sum()
        coordinates = mean + np.sqrt(variance / spread) * noise @ full.basis.T
        return Response(problem.response.n, coordinates, variance * df * squares / squares.mean())

    def search(responses: Response) -> Array:
        simulated = problem.with_response(responses)
        drops, reported = method(simulated)
        estimates, gauges = simulated.estimates(drops)
        return np.column_stack([reported, squared_norm(estimates - truth), gauges])

    return replay(simulate, search, replicates(full.size))
