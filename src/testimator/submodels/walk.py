"""The exact search's walk: its arrays, and its progress between calls of the compiled loop."""

import gc
from copy import deepcopy
from dataclasses import replace
from functools import cached_property

import numpy as np
from numba.core import event

from testimator.arrays import Array, Numbers
from testimator.submodels import backward, progress, tree
from testimator.submodels.space import Problem
from testimator.submodels.state import NODE, Leaders, Rule, Stack

STRETCH = 10**8
"""The work between two returns to Python, where Ctrl-C is heard: under a tenth of a second."""

SAMPLE = 300
"""The nodes of each kind from which the rest of a long walk is foreseen."""


class _Tidying(event.Listener):
    """The command runs without collecting garbage, and compiling leaves 20 MB of it."""

    def on_start(self, compilation: event.Event) -> None:
        pass

    def on_end(self, compilation: event.Event) -> None:
        gc.collect(0)


event.register("numba:compile", _Tidying())


class Walk:
    """Finds the `top` submodels for each response of a problem."""

    def __init__(self, problem: Problem, top: int) -> None:
        self.problem, self.top = problem, top
        space, responses = problem.space, len(problem.fit.rss)
        self.scale = float(problem.fit.rss.mean())  # The bound takes cubes, which could overflow.
        shares = _least_shares(problem) / self.scale
        # Under `difference` this order stands: the widest and clearest terms are decided first.
        clarity = space.membership @ np.ptp(shares, axis=2).mean(axis=0)
        terms = np.lexsort((clarity, space.membership.sum(axis=1))).tolist()
        places = [place for term in terms for place in space.places[term]]
        self.terms = np.array([term for term in terms for _ in space.places[term]])
        self.takes = space.within | np.eye(len(terms), dtype=bool)
        follows, rows = self.takes[np.ix_(self.terms, self.terms)], space.directions[places]
        base, slope = _lines(problem)
        self.rule = Rule(
            is_fit=problem.loss_name == "fit",
            base=base / self.scale,
            slope=slope,
            weight=float(problem.prior.shrinkage**2),
            coefficients=problem.fit.effects @ rows.T / np.sqrt(self.scale),
            floor=shares.min(axis=2).sum(axis=1),
            excess=(shares - shares.min(axis=2, keepdims=True)).take(places, axis=1),
            follows=follows,
            ties=(follows | follows.T).sum(axis=1) - 1,
        )
        self.stack = _stack(problem, rows)
        self.leaders = Leaders(
            losses=np.full((responses, top), np.inf),
            slots=np.tile(np.arange(top), (responses, 1)),
            pivots=np.zeros((responses, top, len(rows)), bool),
        )
        self.response, self.level, self.work = 0, -1, 0.0

    @property
    def is_done(self) -> bool:
        return self.response == len(self.rule.base)

    def advance(self, budget: int = STRETCH, sample: int = 0) -> None:
        place = self.response, self.level
        self.response, self.level, work = tree.walk(
            self.rule, self.stack, self.leaders, *place, budget, sample
        )
        self.work += work

    def finish(self, sample: int = 0) -> "Walk":
        while not self.is_done:
            self.advance(sample=sample)
        return self

    def foreseen_work(self) -> float:
        """The work so far, and that of the rest of the tree as a sample of it suggests."""
        bar, rest = self._likely_bar / self.scale, deepcopy(self)
        np.minimum(rest.leaders.losses, bar, out=rest.leaders.losses)
        return rest.finish(SAMPLE).work

    @cached_property
    def _likely_bar(self) -> float:
        """The last leader's final loss, roughly, by a search of the terms that are in doubt."""
        problem, space = self.problem, self.problem.space
        ranks = np.argsort([step.term[0] for step in backward.eliminate(problem)])
        if self.rule.is_fit:  # A smaller full model shifts every loss alike.
            dropped = ranks < max(len(ranks) - 45, len(ranks) // 5)
            space, shift = space.without(dropped), problem.submodel(dropped).selection_loss
        else:
            space, shift = space.keeping(ranks >= min(22, max(len(ranks) - 3, 1))), 0
        scout = Walk(replace(problem, space=space), self.top)
        scout.advance()
        return scout.losses.max() + shift

    def finish_with_progress(self) -> "Walk":
        while not self.is_done and self.work < 10 * STRETCH:
            self.advance()
        if self.is_done:
            return self
        unseen = looked = self.work  # The bar's clock starts here, after any compilation.
        with progress.bar(total=self.foreseen_work() - unseen) as bar:
            while not self.is_done:
                self.advance()
                if self.work > min(1.05 * looked + 30 * STRETCH, unseen + bar.total):
                    bar.total, looked = self.foreseen_work() - unseen, self.work
                bar.update(self.work - unseen - bar.n)
        return self

    @property
    def losses(self) -> Array:
        return self.leaders.losses * self.scale

    @property
    def dropped(self) -> Array:
        """Responses by leaders by terms."""
        pivots = np.take_along_axis(self.leaders.pivots, self.leaders.slots[..., None], axis=1)
        return pivots @ self.takes[self.terms]


def _lines(problem: Problem) -> tuple[Array, Array]:
    """The `base` and `slope` of a `Rule`, read off the problem's own comparison."""
    sizes, n = np.arange(problem.space.full.size + 1), problem.response.n
    is_fit = problem.loss_name == "fit"
    trace = sizes / n if is_fit else np.ones(len(sizes))

    def loss(rss: Numbers, distance: Numbers, total: Numbers) -> Array:
        return problem.comparison(rss, sizes, trace, distance, total, None).loss_reduced

    return loss(problem.fit.rss[:, None], 0.0, problem.total[:, None]), loss(1.0, is_fit / n, 0.0)


def _least_shares(problem: Problem) -> Array:
    """Responses by columns by (kept, dropped): the least that a coefficient adds to `difference`.

    Kept, it varies at least as much as it would alone. Dropped, it is off by its whole estimate.
    """
    full, effects = problem.space.full, problem.fit.effects
    if problem.loss_name == "fit":
        return np.zeros((*effects.shape, 2))
    kept = _lines(problem)[0].min(axis=1, keepdims=True) / np.square(full.root).sum(axis=0)
    dropped = np.square(problem.prior.shrinkage * effects @ full.inverse_root.T)
    return np.stack([kept, dropped], axis=2)


def _stack(problem: Problem, rows: Array) -> Stack:
    levels, width = len(problem.space.places) + 1, len(rows)
    is_fit = problem.loss_name == "fit"
    stack = Stack(
        nodes=np.zeros(levels, NODE),
        columns=np.tile(np.arange(width), (levels, 1)),
        coefficients=np.zeros((levels, width)),
        inverse=np.zeros((levels, width, width)),
        gram=np.zeros((0 if is_fit else levels, width, width)),
        pull=np.zeros((levels, width)),
        floors=np.zeros((levels, width)),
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
