"""The paper's sequence of tests (34)-(36): drop the cheapest term until the rule refuses."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from testimator.arrays import Array, squared_norm
from testimator.rule import Chain, Comparison
from testimator.submodels import progress
from testimator.submodels.found import Found
from testimator.submodels.space import Problem


@dataclass(frozen=True)
class Step:
    """For each response of the batch: the term tried, and the model without it."""

    term: Array
    test: Comparison
    rss: Array


class _Elimination:
    """The current models, in the full model's effects, where dropping a column is a projection.

    Row j of `rows` gives coefficient j from the effects, and row j of `seen` is its direction
    as the loss sees it. Working on these square roots keeps collinear designs accurate.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem, space, batch = problem, problem.space, len(problem.fit.rss)
        self.effects, self.rss = problem.fit.effects.copy(), problem.fit.rss
        self.rows = np.repeat(space.directions[None], batch, axis=0)
        self.seen = self.rows @ problem.view.T
        self.size = np.full(batch, space.full.size)
        self.trace = np.full(batch, np.square(problem.view).sum())
        self.estimation = problem.loss_full
        self.present = np.ones((batch, len(space.places)), bool)
        self.widths = np.array([len(places) for places in space.places])
        self.places = np.full((len(space.places), self.widths.max()), -1)
        for row, places in zip(self.places, space.places, strict=True):
            row[: len(places)] = places

    def cheapest(self) -> Array:
        losses = np.empty(self.present.shape)
        for width in np.unique(self.widths):
            terms = np.flatnonzero(self.widths == width)
            terms = terms[self.present[:, terms].any(axis=0)]
            losses[:, terms] = self._loss_without(terms, width)
        blocked = self.present @ self.problem.space.within.T
        return np.where(self.present & ~blocked, losses, np.inf).argmin(axis=1)

    def _loss_without(self, terms: Array, width: int) -> Array:
        rows, seen = (each[:, self.places[terms, :width]] for each in (self.rows, self.seen))
        gram = np.where(self.present[:, terms, None, None], rows @ rows.mT, np.eye(width))
        inverse = 1 / gram if width == 1 else np.linalg.inv(gram)
        coefficients = rows @ self.effects[:, None, :, None]
        weights, seen_gram = inverse @ coefficients, seen @ seen.mT
        return self.problem.comparison(
            rss=self.rss[:, None] + (weights * coefficients).sum(axis=(-2, -1)),
            size=self.size[:, None] - width,
            trace=self.trace[:, None] - (inverse * seen_gram).sum(axis=(-2, -1)),
            distance=(weights.mT @ seen_gram @ weights)[..., 0, 0],
            total=self.problem.total[:, None],
            rival=self.estimation[:, None],
        ).loss_reduced

    def drop(self, term: Array) -> Step:
        batch, view = np.arange(len(term)), self.problem.view
        moved = np.zeros((len(term), len(view)))
        for place in self.places[term, : self.widths[term].max()].T:
            row = self.rows[batch, place]
            direction = row / np.where(place < 0, np.inf, np.sqrt(squared_norm(row)))[:, None]
            effect, seen = np.vecdot(direction, self.effects), direction @ view.T
            overlap = self.rows @ direction[..., None]
            self.rows -= overlap * direction[:, None]
            self.seen -= overlap * seen[:, None]
            self.effects -= effect[:, None] * direction
            self.rss, self.trace = self.rss + effect**2, self.trace - squared_norm(seen)
            moved += effect[:, None] * seen
        self.size = self.size - self.widths[term]
        self.present[batch, term] = False
        summary = self.rss, self.size, self.trace, squared_norm(moved), self.problem.total
        test = self.problem.comparison(*summary, rival=self.estimation)
        self.estimation = test.estimation_reduced
        return Step(term, test, self.rss)


def eliminate(problem: Problem) -> Iterator[Step]:
    """Every term in turn, whatever the rule says of it."""
    state = _Elimination(problem)
    for _ in problem.space.places:
        yield state.drop(state.cheapest())


def until_refused(steps: Iterable[Step]) -> list[Step]:
    """The steps up to the one by which the rule has refused for every response."""
    taken, going = [], np.True_
    for step in steps:
        taken.append(step)
        going = going & step.test.keeps_reduced
        if not going.any():
            break
    return taken


def search(problem: Problem, top: int) -> Found:
    """The models of the chain, from the selected one back to the full one."""
    count = len(problem.space.places)
    with progress.bar(iterable=eliminate(problem), total=count) as eliminating:
        steps = until_refused(eliminating)
    chain, path = Chain([step.test for step in steps]), [problem.whole]
    for step, carried in zip(steps, chain.steps, strict=True):
        dropped = path[-1].dropped | (np.arange(count) == step.term[0])
        path.append(problem.described(dropped, carried, step.rss))
    covered = sum(count - index for index in range(len(steps)))
    return Found(path[chain.depth[0] :: -1][:top], path, covered)


def winners(problem: Problem) -> tuple[Array, Array]:
    """For each response, the terms that are dropped and the reported loss."""
    steps = until_refused(eliminate(problem))
    chain = Chain([step.test for step in steps])
    dropped = np.zeros((len(problem.fit.rss), len(problem.space.places)), bool)
    for index, step in enumerate(steps):
        dropped[np.arange(len(dropped)), step.term] = index < chain.depth
    return dropped, chain.overall.reported
