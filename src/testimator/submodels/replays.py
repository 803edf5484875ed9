"""What a search really loses, by Breiman's (1992) little bootstrap.

Let m be the move from the full model's least squares to the winner's estimate, and e the error of
least squares. The real loss is |m|² + 2 m'e + |e|², where only e is unknown. So we add a little
noise to the data, search again, and see how m follows the noise: by Stein's identity, that
measures the mean of m'e. No true model need be assumed.
"""

import numpy as np

from testimator.arrays import Array, squared_norm
from testimator.least_squares import Response
from testimator.replay import replay
from testimator.submodels import backward, exact
from testimator.submodels.space import Method, Problem

AFFORDABLE = 2e8
"""The work of all exact replays, past which backward elimination stands in."""

LITTLE = 0.5
"""The added noise's sd, over the errors'. Less would give less bias and more scatter."""


def replicates(columns: int) -> int:
    """A loss sums over the columns, so a wide model needs fewer replays for the same precision."""
    return int(np.clip(min(2500 / columns, 4e7 / columns**3), 2, 400))


def method_for(problem: Problem, exact_work: float | None) -> Method:
    """`exact_work` is that of the search itself; None if it was backward."""
    times = replicates(problem.space.full.size)
    is_exact = exact_work is not None and exact_work * times <= AFFORDABLE
    return exact.winners if is_exact else backward.winners


def outcomes(problem: Problem, method: Method, dropped: Array) -> Array:
    """Replicates by (reported, real), for one response whose winner lacks the terms `dropped`."""
    full, fit, view = problem.space.full, problem.fit, problem.view
    variance = fit.rss[0] / fit.residual_df
    loss_full = variance * np.square(view).sum()  # The mean of |e|².
    own_move = problem.estimates(dropped[None])[0] - fit.effects @ view.T

    def simulate(times: int, rng: np.random.Generator) -> Array:
        # All data get the same draws, so chance in their size would be a bias. Take it out.
        noise = rng.standard_normal((times, full.size))
        return noise * np.sqrt(loss_full / squared_norm(noise @ view.T).mean())

    def search(noise: Array) -> Array:
        effects, rss = fit.effects + LITTLE * noise, np.repeat(fit.rss, len(noise))
        shaken = problem.with_response(Response(problem.response.n, effects @ full.basis.T, rss))
        drops, reported = method(shaken)
        estimates, traces = shaken.estimates(drops)
        moves = estimates - effects @ view.T
        following = np.vecdot(moves - own_move, noise @ view.T) / LITTLE
        real = squared_norm(moves) + 2 * following + loss_full
        # That can be negative, but no winner loses less than if it were true and fixed in advance.
        least = problem.prior.shrinkage**2 * variance * traces.mean() or reported.mean()
        return np.column_stack([reported, real + max(least - real.mean(), 0)])

    return replay(simulate, search, replicates(full.size))
