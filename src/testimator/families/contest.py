"""Regression models with their data and prior, ready to be compared under any loss."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

import numpy as np

from testimator.arrays import Array, Numbers, squared_norm
from testimator.families import expected, normal
from testimator.families.expected import Expectation
from testimator.families.normal import Candidates, Loss, Prior
from testimator.least_squares import Fit, Response, simulate_balanced
from testimator.replay import replay
from testimator.rule import Chain


@dataclass(frozen=True)
class Contest:
    candidates: Candidates
    response: Response
    prior: Prior
    point: Array | None
    """The control point, with a value for every column of the triangle."""

    def loss(self, name: str) -> Loss:
        return normal.make_loss(name, self.candidates.largest, self.response.n, self.point)

    def chain(self, loss: str) -> Chain:
        return self.candidates.chain(self.response, self.prior, self.loss(loss))

    @property
    def noise(self) -> float:
        """The sd of the errors, by the largest model."""
        fit = Fit(self.candidates.largest, self.response)
        return float(np.sqrt(fit.rss / fit.residual_df))

    def _replay(self, mean: Array, procedure: Callable[[Response], Array]) -> Array:
        """Larger models vary less, and so need fewer replays."""
        largest = self.candidates.largest
        simulate = partial(simulate_balanced, mean, self.noise, self.response.n, largest)
        return replay(simulate, procedure, times=int(np.clip(4e5 // largest.size**2, 200, 4000)))

    def level(self, loss: str) -> Numbers:
        """The first test's level, with the reduced fit as truth; along a grid, its range."""
        full, reduced = self.candidates.models[:2]
        if loss == "fit" and self.prior.n0 is None:
            return normal.implied_f_level(full.size - reduced.size, self.response.n - full.size)
        if self.noise == 0:
            return None
        null = Fit(reduced, self.response).fitted
        pair, made = Candidates([full, reduced], full), self.loss(loss)

        def rejects(prior: Prior, simulated: Response) -> Array:
            return ~pair.chain(simulated, prior, made).overall.keeps_reduced

        if np.ndim(self.prior.n0) == 0:
            return self._replay(null, partial(rejects, self.prior)).mean()
        knots = expected.knots(self.prior.n0)
        levels = [self._replay(null, partial(rejects, Prior(n0))).mean() for n0 in knots]
        return [min(levels), max(levels)]

    def expectation(self, loss: str, chain: Chain) -> Expectation:
        """What the estimate that `chain` selects really loses."""
        if loss == "prediction":
            return Expectation(why_not="a determinant is not the average of any loss")
        reported = chain.overall.reported
        if self.noise == 0:
            return Expectation(reported)

        def outcomes(winner: int, n0: float | None) -> Array:
            return replace(self, prior=Prior(n0))._outcomes(self.loss(loss), winner)

        if np.ndim(self.prior.n0) == 0:
            return expected.expectation(reported, outcomes(int(chain.depth), self.prior.n0))
        return expected.along_grid(reported, chain.depth, self.prior.n0, outcomes)

    def _truth(self, winner: int) -> Array:
        """From the smallest model up, each step counts only as far as it exceeds chance."""
        candidates = self.candidates
        steps = candidates.models[::-1]
        if not candidates.are_nested:
            steps = [candidates.models[winner], candidates.largest]
        fits = [Fit(model, self.response) for model in steps]
        mean = fits[0].fitted
        for smaller, larger in pairwise(fits):
            step = larger.fitted - smaller.fitted
            chance = (larger.model.size - smaller.model.size) * self.noise**2
            mean = mean + expected.real_share(squared_norm(step), chance) * step
        return mean

    def _outcomes(self, loss: Loss, winner: int) -> Array:
        largest, mean = self.candidates.largest, self._truth(winner)
        truth = mean @ largest.basis @ loss.view(largest).T

        def reported_and_real(simulated: Response) -> Array:
            chain = self.candidates.chain(simulated, self.prior, loss)
            posteriors = self.candidates.posteriors(simulated, self.prior)
            real = np.array([squared_norm(loss.quantities(each) - truth) for each in posteriors])
            return np.column_stack(
                [chain.overall.reported, real[chain.depth, range(real.shape[1])]]
            )

        return self._replay(mean, reported_and_real)
