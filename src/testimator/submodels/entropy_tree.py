"""Branch and bound over the submodels of a binomial or Poisson model.

A node is a submodel, with some terms still free to go. Its children each drop one, dearest first,
and keep those before it. Below a node, no selection loss is less than the node's bound, and no
estimation loss is less than `rate` for each column that is sure to stay.
"""

import heapq
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from testimator.arrays import Array
from testimator.glm.bounds import Bounds, Nearest
from testimator.submodels.found import Submodel
from testimator.submodels.space import Space

BATCH = 64
PROBES = 12
MOST_WORK = 2e10
"""Nodes times rows: about ten minutes."""


class Nodes(NamedTuple):
    dropped: Array
    free: Array
    nearest: Nearest
    share: Array
    """Of the whole walk, for the progress bar."""

    def take(self, which: Array | slice) -> "Nodes":
        nearest = self.nearest.take(which)
        return Nodes(self.dropped[which], self.free[which], nearest, self.share[which])


class Tree:
    def __init__(
        self,
        bounds: Bounds,
        space: Space,
        fitted: Callable[[Array, float], Submodel],
        top: int,
        slack: float,
    ) -> None:
        self.bounds, self.space, self.fitted, self.top, self.slack = (
            bounds,
            space,
            fitted,
            top,
            slack,
        )
        count = len(space.places)
        self.widths, self.above = (
            space.membership.sum(axis=1),
            space.within | np.eye(count, dtype=bool),
        )
        self.root = Nodes(
            np.zeros((1, count), bool), np.ones((1, count), bool), bounds.whole, np.ones(1)
        )
        self.models: dict[bytes, Submodel] = {}
        self.best: list[float] = []  # A heap of the negated best losses.
        self.rate = np.inf
        self._fit(self.root.dropped[0])

    @property
    def cut(self) -> float:
        """The loss that a model must beat to be listed."""
        return self.slack - self.best[0] if len(self.best) == self.top else np.inf

    def _fit(self, dropped: Array) -> None:
        if (key := dropped.tobytes()) not in self.models:
            model = self.models[key] = self.fitted(dropped.copy(), self.cut)
            if model.size:
                self.rate = min(self.rate, model.estimation_loss / model.size)
            heapq.heappush(self.best, -model.reported_loss)
            if len(self.best) > self.top:
                heapq.heappop(self.best)

    def _estimation(self, gone: Array) -> Array:
        return self.rate * (self.space.full.size - gone @ self.widths)

    def _consider(self, dropped: Array, bound: Array) -> None:
        """Fit the submodels that could be listed, the likeliest first."""
        floors = bound + self._estimation(dropped)
        for index in np.argsort(floors):
            if floors[index] > self.cut:
                break
            self._fit(dropped[index])

    def _costs(self, nodes: Nodes) -> Array:
        """Roughly what dropping each free term would add to the loss; minus infinity for others."""
        effects, covariance, _ = nodes.nearest
        variances = np.maximum(np.diagonal(covariance, axis1=1, axis2=2), 1e-300)
        walds = np.where(nodes.free @ self.space.membership, effects, 0) ** 2 / variances
        costs = walds @ self.space.membership.T / 2 - self.rate * self.widths
        return np.where(nodes.free, costs, -np.inf)

    def _children(self, nodes: Nodes) -> Nodes:
        """Those below which a listed model could lie."""
        ranks = np.argsort(np.argsort(-self._costs(nodes), axis=1), axis=1)
        parent, term = np.nonzero(nodes.free)
        free, going = nodes.free[parent], self.above[term] & ~nodes.dropped[parent]
        earlier = free & (ranks[parent] < ranks[parent, term, None])
        staying = earlier @ self.above.T if self.space.within.any() else earlier
        dropped, free = nodes.dropped[parent] | going, free & ~staying & ~going
        room = self.cut - self._estimation(dropped | free)
        live = ~(going & staying).any(axis=1) & (nodes.nearest.bound[parent] <= room)
        nearest = nodes.nearest.take(parent[live]).without(going[live] @ self.space.membership)
        self.bounds.tighten(nearest, room[live])
        children = Nodes(dropped[live], free[live], nearest, parent[live])
        children = children.take(nearest.bound <= room[live])
        # A parent's share is split by its children's free terms, as a guess at their subtrees.
        size = np.sqrt(2.0) ** children.free.sum(axis=1)
        totals = np.bincount(children.share, size, len(nodes.share))[children.share]
        return children._replace(share=nodes.share[children.share] * size / totals)

    def seed(self) -> None:
        """Find good models early, by a narrow beam through the quadratic approximation."""
        nodes, seen, scores = self.root, [], []
        covariance = self.bounds.whole.covariance[0]
        information = np.linalg.inv(covariance)
        while nodes.free.any():
            costs = np.where(~nodes.dropped @ self.space.within.T, -np.inf, self._costs(nodes))
            parent, term = np.nonzero(costs > -np.inf)
            change = nodes.nearest.effects - self.bounds.effects
            losses = np.vecdot(change @ information, change) / 2 + self._estimation(nodes.dropped)
            losses = losses[parent] + costs[parent, term]
            dropped = nodes.dropped[parent] | self.above[term]
            _, distinct = np.unique(dropped @ 2 ** np.arange(len(self.widths)), return_index=True)
            beam = distinct[np.argsort(losses[distinct])[: min(self.top + 6, 1000)]]
            nearest = nodes.nearest.take(parent[beam]).without(self.space.membership[term[beam]])
            nodes = Nodes(dropped[beam], ~dropped[beam], nearest, np.zeros(len(beam)))
            seen.append(nodes.dropped)
            scores.append(losses[beam])
        for dropped in np.concatenate(seen)[np.argsort(np.concatenate(scores))[: self.top]]:
            self._fit(dropped)

    def is_too_large(self) -> bool:
        """By Knuth's estimate of the number of nodes, from a sample of them at each depth."""
        rows = self.bounds.design.n + self.space.full.size**2 / 2
        if self.space.count * rows < MOST_WORK:
            return False
        nodes, each_stands_for, work = self.root, 1.0, 0.0
        rng = np.random.default_rng(0)
        while len(nodes.share) and work < MOST_WORK:
            work += each_stands_for * nodes.free.sum() * rows
            nodes = self._children(nodes)
            each_stands_for *= max(len(nodes.share) / PROBES, 1)
            nodes = nodes.take(rng.permutation(len(nodes.share))[:PROBES])
        return work >= MOST_WORK

    def walk(self, report: Callable[[float], object]) -> list[Submodel]:
        """The models that were fitted, the best among them."""
        batch = int(np.clip(3e5 // self.space.full.size**2 // 4, 1, BATCH))
        rate = np.inf
        while self.rate < rate - self.slack / self.space.full.size / 2:  # Else it cut too much.
            rate, stack = self.rate, [self.root]
            while stack:
                nodes = self._children(stack.pop())
                self._consider(nodes.dropped, nodes.nearest.bound)
                nodes = nodes.take(np.flatnonzero(nodes.free.any(axis=1)))
                starts = range(0, len(nodes.share), batch)
                stack += [nodes.take(slice(start, start + batch)) for start in starts]
                report(1 - sum(each.share.sum() for each in stack))
        return list(self.models.values())
