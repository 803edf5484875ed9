"""Regression models with their data and prior, ready to be compared under any loss."""

from dataclasses import dataclass

import numpy as np

from testimator.arrays import Array, Numbers
from testimator.families import normal as family
from testimator.families.normal import Candidates, Prior
from testimator.least_squares import Fit, Response, simulate_responses
from testimator.rule import Chain

LEVEL_REPLICATES = 4000


@dataclass(frozen=True)
class Contest:
    candidates: Candidates
    response: Response
    prior: Prior
    point: Array | None
    """The control point, with a value for every column of the triangle."""

    def chain(self, loss: str) -> Chain:
        made = family.make_loss(loss, self.candidates.largest, self.response.n, self.point)
        return self.candidates.chain(self.response, self.prior, made)

    def level(self, loss: str) -> Numbers:
        """The first test's level, with the reduced fit as truth; along a grid, its range."""
        full, reduced = self.candidates.models[:2]
        if loss == "fit" and self.prior.n0 is None:
            return family.implied_f_level(full.size - reduced.size, self.response.n - full.size)
        noise = Fit(full, self.response)
        sd = float(np.sqrt(noise.rss / noise.residual_df))
        if sd == 0:
            return None
        truth, rng = Fit(reduced, self.response).fitted, np.random.default_rng(0)
        simulated = simulate_responses(truth, sd, self.response.n, full, LEVEL_REPLICATES, rng)

        def at(n0: float | None) -> float:
            pair = Contest(Candidates([full, reduced], full), simulated, Prior(n0), self.point)
            return 1 - pair.chain(loss).overall.keeps_reduced.mean()

        if np.ndim(self.prior.n0) == 0:
            return at(self.prior.n0)
        levels = [at(n0) for n0 in np.quantile(self.prior.n0, np.linspace(0, 1, 9), method="lower")]
        return [min(levels), max(levels)]
