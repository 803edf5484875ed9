"""The best submodels by rule (14), exactly: every one is evaluated, or bounded away."""

import itertools
from collections.abc import Callable

import numpy as np

from testimator.arrays import Array, Numbers
from testimator.submodels.backward import eliminate
from testimator.submodels.nodes import MOST_TERMS, Nodes
from testimator.submodels.space import Problem

MOST_CONDITION = 1e5
"""The tree squares the design's condition number; past this, each model needs its own QR."""

MOST_NODES = 2**13
BATCH_NUMBERS = {"fit": 2**17, "difference": 2**19}
"""The size of a batch's matrices. Smaller ones reach good models, and tight bounds, sooner."""


class Leaders:
    """The `top` smallest losses so far, for each response, with the labels of their models."""

    def __init__(self, responses: int, top: int) -> None:
        self.losses = np.full((responses, top), np.inf)
        self.labels = np.repeat(np.arange(responses)[:, None] << MOST_TERMS, top, axis=1)

    def bar(self, labels: Array) -> Numbers:
        """The loss to beat."""
        return self.losses[labels >> MOST_TERMS if len(self.losses) > 1 else 0, -1]

    def offer(self, losses: Array, labels: Array) -> None:
        if not (better := losses < self.bar(labels)).any():
            return
        losses = np.concatenate([self.losses.ravel(), losses[better]])
        labels = np.concatenate([self.labels.ravel(), labels[better]])
        order = np.lexsort((losses, labels >> MOST_TERMS))
        starts = np.searchsorted(labels[order] >> MOST_TERMS, np.arange(len(self.losses)))
        best = order[starts[:, None] + np.arange(self.losses.shape[1])]
        self.losses, self.labels = losses[best], labels[best]


class Tree:
    """A depth-first walk in batches that fit the processor's cache."""

    def __init__(self, problem: Problem, order: list[int], top: int) -> None:
        """`order` has the terms as they are decided: each after those that it is a margin of."""
        self.problem, self.order, self.evaluated = problem, order, 0
        self.leaders = Leaders(len(problem.fit.rss), top)

    def walk(self, progress: Callable[[float], object] = lambda share: None) -> "Tree":
        places = self.problem.space.places
        roots = Nodes.roots(self.problem, [place for term in self.order for place in places[term]])
        self._offer(roots)
        pending = [(0, roots)]
        while pending:
            level, nodes = pending.pop()
            term = self.order[level]
            smaller = self._without(term, nodes)
            self._offer(smaller)
            if level + 1 < len(self.order):
                batches = self._batches(nodes.keep(len(places[term])), smaller)
                pending += [(level + 1, batch) for batch in batches if batch.batch]
            if len(pending) < 12:
                progress(1 - sum(each.batch / 2**depth for depth, each in pending) / roots.batch)
        return self

    def _without(self, term: int, nodes: Nodes) -> Nodes:
        if above := sum(1 << int(j) for j in np.flatnonzero(self.problem.space.within[term])):
            nodes = nodes.take(np.flatnonzero(nodes.label & above == above))
        label = nodes.label | 1 << term
        for _ in self.problem.space.places[term]:
            nodes = nodes.drop(label, self.problem.response.n)
        return nodes

    def _offer(self, nodes: Nodes) -> None:
        summary = nodes.rss, nodes.size, nodes.trace, nodes.distance, nodes.total
        self.leaders.offer(self.problem.comparison(*summary, None).loss_reduced, nodes.label)
        self.evaluated += nodes.batch

    def _batches(self, kept: Nodes, smaller: Nodes) -> list[Nodes]:
        """The children that are still worth a visit, the most promising last."""
        numbers = BATCH_NUMBERS[self.problem.loss_name]
        room = min(MOST_NODES, max(32, numbers // len(kept.inverse) ** 2))
        if self.problem.loss_name != "fit":
            return [kept.join(smaller)] if kept.batch + smaller.batch <= room else [smaller, kept]
        nodes = kept.join(smaller)
        slack = self.leaders.bar(nodes.label) * (1 + 1e-6) - self._bound(nodes)
        hopeful = np.flatnonzero(slack > 0)
        if len(hopeful) <= room:
            return [nodes.take(hopeful)]
        return [nodes.take(half) for half in np.array_split(hopeful[np.argsort(slack[hopeful])], 2)]

    def _bound(self, nodes: Nodes) -> Array:
        """Under `fit`, no model below a node loses less than this.

        By Gershgorin's theorem, W is at most the diagonal matrix of (|W| v) / v for any positive v.
        So each dropped column adds at least a fixed amount to the RSS, whichever others go with it.
        Taking v as each column's own step halves the work on correlated designs.
        """
        n, sizes = self.problem.response.n, np.abs(nodes.coefficients)
        steps = sizes / np.diagonal(nodes.inverse).T
        spread = np.einsum("ijb,jb->ib", np.abs(nodes.inverse), steps)
        added = np.sort(sizes * steps * (sizes / (spread + 1e-300)), axis=0).cumsum(axis=0)
        size = nodes.size - np.arange(1.0, len(added) + 1)[:, None]
        summary = nodes.rss + added, size, size / n, nodes.distance + added / n, nodes.total
        return self.problem.comparison(*summary, None).loss_reduced.min(axis=0)

    @property
    def dropped(self) -> Array:
        """Responses by ranks by terms."""
        return (self.leaders.labels[..., None] >> np.arange(len(self.order)) & 1).astype(bool)


def decision_order(problem: Problem, by_elimination: list[int] | None = None) -> list[int]:
    """Interactions first; then the terms that matter most, whose loss closes a branch early."""
    if by_elimination is None:
        by_elimination = [int(step.term[0]) for step in eliminate(problem)]
    margins = problem.space.within.sum(axis=0)
    return sorted(by_elimination, key=lambda term: margins[term])[::-1]


def every_submodel(problem: Problem) -> list[Array]:
    """For a design that is too collinear for the tree."""
    flags = map(np.array, itertools.product([False, True], repeat=len(problem.space.places)))
    return [dropped for dropped in flags if not problem.space.within[dropped][:, ~dropped].any()]


def winners(problem: Problem, order: list[int] | None = None) -> tuple[Array, Array]:
    """For each response, the terms that are dropped and the reported loss."""
    tree = Tree(problem, order or decision_order(problem), top=1).walk()
    return tree.dropped[:, 0], tree.leaders.losses[:, 0]
