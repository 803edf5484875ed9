"""A batch of places in the tree of decisions to keep or drop each term.

A node is a model, with what is needed to drop any of its undecided columns in one rank-one step.
The batch lies along the last axis, and the next column to decide comes first.
"""

from typing import NamedTuple

import numpy as np

from testimator.arrays import Array
from testimator.submodels.space import Problem

MOST_TERMS = 50
"""A node's label has a bit for each dropped term, and above them the number of its response."""


class Nodes(NamedTuple):
    label: Array
    size: Array
    rss: Array
    total: Array
    trace: Array
    distance: Array
    inverse: Array
    """W = (X'X)^-1, on the undecided columns."""
    coefficients: Array
    gram: Array
    """W'QW, the loss's inner products of the directions in which estimates move. Under `fit` it
    is W/n, and is left empty."""
    pull: Array
    """W'Qd, for the distance d to the full estimate so far; empty under `fit`, where it is zero."""

    @classmethod
    def roots(cls, problem: Problem, places: list[int]) -> "Nodes":
        """The full model for each response, with the columns at `places` undecided."""
        rows, batch = problem.space.full.inverse_root[places], len(problem.fit.rss)
        rows = rows / np.linalg.norm(rows, axis=1, keepdims=True)
        seen = rows[: 0 if problem.loss_name == "fit" else None] @ problem.view.T
        return cls(
            label=np.arange(batch, dtype=np.int64) << MOST_TERMS,
            size=np.full(batch, float(problem.space.full.size)),
            rss=problem.fit.rss,
            total=problem.total,
            trace=np.full(batch, np.square(problem.view).sum()),
            distance=np.zeros(batch),
            inverse=np.repeat((rows @ rows.T)[..., None], batch, axis=-1),
            coefficients=rows @ problem.fit.effects.T,
            gram=np.repeat((seen @ seen.T)[..., None], batch, axis=-1),
            pull=np.zeros((len(seen), batch)),
        )

    @property
    def batch(self) -> int:
        return len(self.label)

    def take(self, indices: Array) -> "Nodes":
        return Nodes(*(field.take(indices, axis=-1) for field in self))

    def join(self, other: "Nodes") -> "Nodes":
        return Nodes(*(np.concatenate(pair, axis=-1) for pair in zip(self, other, strict=True)))

    def keep(self, columns: int) -> "Nodes":
        rest = slice(columns, None)
        return Nodes(
            *self[:6],
            self.inverse[rest, rest],
            self.coefficients[rest],
            self.gram[rest, rest],
            self.pull[rest],
        )

    def drop(self, label: Array, n: int) -> "Nodes":
        """The models without their first undecided column."""
        precision = 1 / self.inverse[0, 0]
        step = self.coefficients[0] * precision
        gained = step * self.coefficients[0]
        column = self.inverse[0, 1:]
        ratio = column * precision
        inverse = ratio[:, None] * column
        np.subtract(self.inverse[1:, 1:], inverse, out=inverse)
        if len(self.gram):
            own, shared = self.gram[0, 0], self.gram[0, 1:]
            trace = self.trace - own * precision
            pulled = self.pull[0] - step * own
            distance = self.distance - step * (self.pull[0] + pulled)
            pull = self.pull[1:] - step * shared - ratio * pulled
            half = ratio[:, None] * (shared - 0.5 * own * ratio)
            gram = self.gram[1:, 1:] - half
            gram -= half.swapaxes(0, 1)
        else:
            trace, distance = self.trace - 1 / n, self.distance + gained / n
            gram, pull = self.gram, self.pull
        summary = label, self.size - 1, self.rss + gained, self.total, trace, distance
        return Nodes(*summary, inverse, self.coefficients[1:] - column * step, gram, pull)
