"""The exact search's walk: its arrays, and its progress between calls of the compiled loop."""

from copy import deepcopy
from dataclasses import replace
from functools import cached_property

import numpy as np

from testimator.arrays import Array, Numbers
from testimator.submodels import backward, progress, tree
from testimator.submodels.space import Problem

STRETCH = 10**8
"""The work between two returns to Python, where Ctrl-C is heard: under a tenth of a second."""

SAMPLE = 300
"""The nodes of each kind from which the rest of a long walk is foreseen."""

SCOUTED = 45
"""As many terms as can be searched in about a tenth of a second."""


class Walk:
    """Finds the `top` submodels for each response of a problem."""

    def __init__(self, problem: Problem, top: int) -> None:
        self.problem, self.top = problem, top
        space, responses = problem.space, len(problem.fit.rss)
        # Under `difference` this order stands, and the last columns are touched the least.
        terms = sorted(range(len(space.places)), key=lambda term: len(space.places[term]))
        self.terms = np.array([term for term in terms for _ in space.places[term]])
        self.takes = space.within | np.eye(len(terms), dtype=bool)
        rows = space.full.inverse_root[[place for term in terms for place in space.places[term]]]
        rows = rows / np.linalg.norm(rows, axis=1, keepdims=True)
        self.scale = float(problem.fit.rss.mean())  # The bound takes cubes, which could overflow.
        self.rule = _rule(problem, rows, self.scale, self.takes[np.ix_(self.terms, self.terms)])
        self.stack = _stack(problem, rows)
        self.leaders = tree.Leaders(
            losses=np.full((responses, top), np.inf),
            slots=np.tile(np.arange(top), (responses, 1)),
            pivots=np.zeros((responses, top, len(rows)), bool),
        )
        self.response, self.level, self.work = 0, -1, 0.0

    @property
    def is_done(self) -> bool:
        return self.response == len(self.rule.base)

    def advance(self, sample: int = 0) -> None:
        place = self.response, self.level
        self.response, self.level, work = tree.walk(
            self.rule, self.stack, self.leaders, *place, STRETCH, sample
        )
        self.work += work

    def finish(self, sample: int = 0) -> "Walk":
        while not self.is_done:
            self.advance(sample)
        return self

    def foreseen_work(self) -> float:
        """The work so far, and that of the rest of the tree as a sample of it suggests."""
        bar, rest = self._likely_bar / self.scale, deepcopy(self)
        np.minimum(rest.leaders.losses, bar, out=rest.leaders.losses)
        return rest.finish(SAMPLE).work

    @cached_property
    def _likely_bar(self) -> float:
        """The last leader's final loss, roughly: a search of the terms that backward leaves."""
        problem, count = self.problem, len(self.problem.space.places)
        if not self.rule.is_fit:
            return np.inf
        order = [step.term[0] for step in backward.eliminate(problem)]
        dropped = np.isin(range(count), order[: -min(SCOUTED, count * 4 // 5)])
        scout = Walk(replace(problem, space=problem.space.without(dropped)), self.top)
        scout.advance()
        return scout.losses.max() + problem.submodel(dropped).selection_loss

    def finish_with_progress(self) -> "Walk":
        self.advance()  # Any compilation happens here, off the bar's clock.
        if self.is_done:
            return self
        with progress.bar(total=1e300) as bar:
            look_again = 40.0 * STRETCH
            while not self.is_done:
                self.advance()
                if self.work > min(look_again, bar.total):
                    bar.total, look_again = self.foreseen_work(), self.work * 1.1 + 20 * STRETCH
                bar.update(self.work - bar.n)
        return self

    @property
    def losses(self) -> Array:
        return self.leaders.losses * self.scale

    @property
    def dropped(self) -> Array:
        """Responses by leaders by terms."""
        pivots = np.take_along_axis(self.leaders.pivots, self.leaders.slots[..., None], axis=1)
        return pivots @ self.takes[self.terms]


def _rule(problem: Problem, rows: Array, scale: float, follows: Array) -> tree.Rule:
    sizes, n = np.arange(problem.space.full.size + 1), problem.response.n
    is_fit = problem.loss_name == "fit"
    trace = sizes / n if is_fit else np.ones(len(sizes))

    def loss(rss: Numbers, distance: Numbers, total: Numbers) -> Array:
        return problem.comparison(rss, sizes, trace, distance, total, None).loss_reduced

    return tree.Rule(
        is_fit=is_fit,
        base=loss(problem.fit.rss[:, None], 0.0, problem.total[:, None]) / scale,
        slope=loss(1.0, is_fit / n, 0.0),
        weight=float(problem.prior.shrinkage**2),
        coefficients=problem.fit.effects @ rows.T / np.sqrt(scale),
        follows=follows,
        ties=(follows | follows.T).sum(axis=1) - 1,
    )


def _stack(problem: Problem, rows: Array) -> tree.Stack:
    levels, width = len(problem.space.places) + 1, len(rows)
    is_fit = problem.loss_name == "fit"
    stack = tree.Stack(
        nodes=np.zeros(levels, tree.NODE),
        columns=np.tile(np.arange(width), (levels, 1)),
        coefficients=np.zeros((levels, width)),
        inverse=np.zeros((levels, width, width)),
        gram=np.zeros((0 if is_fit else levels, width, width)),
        pull=np.zeros((levels, width)),
        has_child=np.zeros((levels, width), bool),
        steps=np.zeros(width),
        spread=np.zeros(width),
        seen=np.zeros(width),
    )
    stack.nodes["size"], stack.nodes["undecided"] = problem.space.full.size, width
    stack.nodes["trace"] = 1 if is_fit else np.square(problem.view).sum()
    stack.nodes["stands_for"] = 1
    stack.inverse[0] = rows @ rows.T
    if not is_fit:
        seen = rows @ problem.view.T
        stack.gram[0] = seen @ seen.T
    return stack
