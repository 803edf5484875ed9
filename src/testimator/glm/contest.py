"""The rule (29)-(33) for a pair or a chain of models, under one prior or along a grid of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import special

from testimator.arrays import Array, Numbers
from testimator.families import contest as normal
from testimator.families import expected
from testimator.families.expected import Expectation
from testimator.families.exponential import Sample
from testimator.families.normal import Candidates, Prior
from testimator.glm import replays
from testimator.glm.newton import maximise
from testimator.glm.problem import Problem, with_prior
from testimator.glm.replays import Unreplayable
from testimator.least_squares import Model
from testimator.rule import Chain, Comparison

MOST_PRIORS = 10_000
KNOTS = 41
"""Along a longer grid, the estimation losses are interpolated between this many of its points."""


class _Point(NamedTuple):
    """Under one prior: lists over the models, and then the largest."""

    coefficients: list[Array]
    roots: list[Array]
    selection: list[float]


def _chain(estimation: Sequence[Numbers], selection: Sequence[Numbers], is_nested: bool) -> Chain:
    """`selection` is each model's loss against the one before it, or else against their union."""
    return Chain(
        [
            Comparison(
                estimation[i], selection[i], estimation[i - 1], None if is_nested else selection[0]
            )
            for i in range(1, len(estimation))
        ]
    )


@dataclass(frozen=True)
class Contest:
    flat: Problem
    candidates: Candidates
    n0: Numbers = None
    most_replays: int = 1600

    @cached_property
    def _problems(self) -> dict[float | None, Problem]:
        """The priors under which the estimation losses are computed."""
        if self.n0 is None:
            return {None: self.flat}
        knots = np.unique(self.n0)
        if len(knots) > KNOTS:
            knots = np.geomspace(knots[0], knots[-1], KNOTS)
        return {n0: replace(self.flat, n0=n0) for n0 in knots.tolist()}

    def under(self, n0: float | None) -> Problem:
        return self._problems.get(n0) or replace(self.flat, n0=n0)

    @property
    def doubt(self) -> float:
        return max(problem.doubt for problem in self._problems.values())

    def _rivals(self, models: Sequence[Numbers], largest: Numbers) -> list[Numbers]:
        """What each model's selection loss is taken against."""
        return [largest, *models[:-1]] if self.candidates.are_nested else [largest] * len(models)

    @cached_property
    def _points(self) -> list[_Point]:
        models, largest = self.candidates.models, self.candidates.largest
        pairs = list(zip(models, self._rivals(models, largest), strict=True))

        def point(problem: Problem) -> _Point:
            fits = [problem.fit(model) for model in (*models, largest)]
            return _Point(
                [fit.coefficients for fit in fits],
                [fit.covariance_root for fit in fits],
                [0.0 if own is rival else problem.selection(own, rival) for own, rival in pairs],
            )

        return [point(self.under(n0)) for n0 in np.ravel(self.n0).tolist()]

    def _along(self, part: Callable[[_Point], Numbers]) -> Array:
        values = np.array([part(point) for point in self._points])
        return values if np.ndim(self.n0) else values[0]

    def moments(self, place: int) -> tuple[Array, Array]:
        """One model's estimate and covariance root. The largest model comes after the others."""
        return self._along(lambda p: p.coefficients[place]), self._along(lambda p: p.roots[place])

    def _estimation(self, model: Model) -> Numbers:
        if np.ndim(self.n0) == 0:
            return self.under(self.n0).estimation(model)
        losses = [each.estimation(model) / each.shrinkage for each in self._problems.values()]
        knots = np.array(list(self._problems), float)
        return np.interp(np.log(self.n0), np.log(knots), losses) / (1 + self.n0)

    @cached_property
    def chain(self) -> Chain:
        selection = self._along(lambda point: point.selection).T
        estimation = [self._estimation(model) for model in self.candidates.models]
        return _chain(estimation, list(selection), self.candidates.are_nested)

    def test(self, reduced: Model) -> tuple[float, int | list[int], float]:
        """The likelihood-ratio statistic, its df and p-value; for a quasi family, as an F test."""
        flat, full = self.flat, self.candidates.models[0]
        statistic = 2 * flat.scaled.entropy_loss(flat.fit(full).eta, flat.fit(reduced).eta)
        dropped, left = full.size - reduced.size, flat.sample.n - full.size
        if not flat.dispersion:
            return statistic, dropped, special.chdtrc(dropped, statistic)
        return (
            statistic / dropped,
            [dropped, left],
            special.fdtrc(dropped, left, statistic / dropped),
        )

    @cached_property
    def _as_normal(self) -> normal.Contest:
        triangle, response = replays.as_normal(self.flat)
        models = [Model(triangle, model.columns) for model in self.candidates.models]
        union = Model(triangle, self.candidates.largest.columns)
        candidates = Candidates(models, models[0] if self.candidates.are_nested else union)
        return normal.Contest(candidates, response, Prior(self.n0), None)

    def level(self) -> Numbers:
        """The first test's level, with the reduced fit as truth; along a grid, its range."""
        try:
            if not replays.needs_replays(self.flat, self.n0 is not None):
                return self._as_normal.level("fit")
            priors = expected.knots(self.n0)[::3] if np.ndim(self.n0) else [self.n0]
            levels = [float(self._replayed(1, n0)[:, 2].mean().clip(0, 1)) for n0 in priors]
        except Unreplayable:
            return None
        return [min(levels), max(levels)] if np.ndim(self.n0) else levels[0]

    def expectation(self) -> Expectation:
        """What the selected estimate really loses."""
        reported, winners = self.chain.overall.reported, self.chain.depth

        def outcomes(winner: int, n0: float | None) -> Array:
            return self._replayed(winner, n0)[:, :2]

        try:
            if not replays.needs_replays(self.flat, self.n0 is not None):
                if self.n0 is None:
                    replays.require_no_rare_level(self.flat, self.candidates.models[int(winners)])
                return self._as_normal.expectation("fit", self.chain)
            if np.ndim(self.n0):
                return expected.along_grid(reported, winners, self.n0, outcomes)
            return expected.expectation(reported, outcomes(int(winners), self.n0))
        except Unreplayable as reason:
            return Expectation(why_not=str(reason))

    @cached_property
    def _replays(self) -> dict[tuple[int, float | None], Array]:
        return {}

    def _replayed(self, truth: int, n0: float | None) -> Array:
        """For each sample: the reported loss, the real one, and whether the first test refuses."""
        if (truth, n0) not in self._replays:
            model = self.candidates.models[truth]
            most = self.most_replays // (5 if np.ndim(self.n0) else 1)
            procedure = self._procedure(model, n0)
            self._replays[truth, n0] = replays.replay_fit(self.flat, model, procedure, most)
        return self._replays[truth, n0]

    def _procedure(self, truth: Model, n0: float | None) -> Callable[[Sample], Array]:
        """The estimation losses vary little between samples: those of the mean sample serve."""
        flat, models, largest = self.flat, self.candidates.models, self.candidates.largest
        eta, mean = flat.fit(truth).eta, flat.around(truth, n0)
        estimation = [mean.estimation(model) for model in models]
        starts = [mean.fit(model) for model in dict.fromkeys([*models, largest])]

        def procedure(simulated: Sample) -> Array:
            augmented = with_prior(simulated, n0)
            fits = [maximise(start.design, augmented, start.effects) for start in starts]
            etas = [fit.eta for fit in fits[: len(models)]]
            rivals = self._rivals(etas, fits[0 if self.candidates.are_nested else -1].eta)
            selection = list(map(simulated.entropy_loss, etas, rivals))
            chain = _chain(estimation, selection, self.candidates.are_nested)
            real = simulated.entropy_loss(eta, np.array(etas)[chain.depth, range(len(etas[0]))])
            outcomes = np.column_stack([chain.overall.reported, real, chain.depth == 0])
            return np.where(
                np.all([fit.converged for fit in fits], axis=0)[:, None], outcomes, np.nan
            )

        return procedure
