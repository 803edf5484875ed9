"""The search again, on responses simulated around its winner: what it reports, and really loses."""

import numpy as np

from testimator.arrays import Array, squared_norm
from testimator.least_squares import Response
from testimator.replay import replay
from testimator.submodels import backward, exact
from testimator.submodels.space import Method, Problem

AFFORDABLE = 2e8
"""The work of all exact replays, past which backward elimination stands in."""


def replicates(columns: int) -> int:
    """A loss sums over the columns, so a wide model needs fewer replays for the same precision."""
    return int(np.clip(min(2500 / columns, 2e7 / columns**3), 2, 400))


def method_for(problem: Problem, exact_work: float | None) -> Method:
    """`exact_work` is that of the search itself; None if it was backward."""
    times = replicates(problem.space.full.size)
    is_exact = exact_work is not None and exact_work * times <= AFFORDABLE
    return exact.winners if is_exact else backward.winners


def outcomes(problem: Problem, method: Method, dropped: Array) -> Array:
    """Replicates by (reported, real), for the first response.

    The truth is the least-squares fit without the terms `dropped`; the noise is the full model's.
    """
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
        return np.column_stack([reported, squared_norm(simulated.estimates(drops) - truth)])

    return replay(simulate, search, replicates(full.size))
