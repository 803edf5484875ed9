"""A model's columns in well-conditioned coordinates, a block of rows at a time."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from testimator.arrays import Array
from testimator.families.exponential import blocks
from testimator.least_squares import Model

MOST_STORED = 2**22
"""Cells up to which a design is kept; a larger one is never copied whole."""

MOST_CONDITION = 1e3


class Design:
    """The columns less `centre`, and then combined by `mix` if they are nearly collinear.

    A fit's effects are its coefficients on these working columns.
    """

    def __init__(self, columns: Sequence[Array], centre: Array, mix: Array | None, n: int) -> None:
        self.columns, self.centre, self.mix = columns, centre, mix
        self.n, self.size = n, len(columns)
        self._stored = list(self._made()) if n * self.size <= MOST_STORED else None

    @classmethod
    def plain(cls, matrix: Array) -> "Design":
        """The columns of a matrix, as they are."""
        return cls(list(matrix.T), np.zeros(matrix.shape[1]), None, len(matrix))

    def _made(self) -> Iterator[tuple[slice, Array]]:
        for rows in blocks(self.n):
            block = np.empty((self.size, rows.stop - rows.start))
            for line, column, centre in zip(block, self.columns, self.centre, strict=True):
                np.subtract(column[rows], centre, out=line)
            yield rows, block if self.mix is None else self.mix.T @ block

    def __iter__(self) -> Iterator[tuple[slice, Array]]:
        """Runs of rows, each with its block of working columns by rows."""
        return iter(self._stored or self._made())

    def rows(self, rows: slice | Array) -> "Design":
        n = len(np.broadcast_to(0, self.n)[rows])
        return Design([column[rows] for column in self.columns], self.centre, self.mix, n)

    def whole(self) -> Array:
        """The working columns by rows."""
        return np.concatenate([block for _, block in self], axis=1)

    def times(self, effects: Array) -> Array:
        return np.concatenate([effects @ block for _, block in self], axis=-1)

    @property
    def has_full_rank(self) -> bool:
        gram = sum((block @ block.T for _, block in self), np.zeros((self.size, self.size)))
        lengths = np.sqrt(gram.diagonal())
        return bool(lengths.all() and np.linalg.cond(gram / np.outer(lengths, lengths)) < 1e10)

    @cached_property
    def reach(self) -> Array:
        """The largest size of each working column, which bounds what a step does to any row."""
        return np.max([np.abs(block).max(axis=1) for _, block in self], axis=0)

    @cached_property
    def to_coefficients(self) -> Array:
        """Maps effects to the coefficients of the columns as given."""
        mapping = np.eye(self.size) if self.mix is None else self.mix.copy()
        mapping[:1] -= self.centre @ mapping
        return mapping


class Designs:
    """Those of the models on one triangle, whose `columns` start with the constant."""

    def __init__(self, columns: Sequence[Array]) -> None:
        self.columns, self.n = columns, len(columns[0])
        some = slice(None, None, 1 + self.n // 200)
        # Rough medians are the centres: one extreme value would carry a mean away.
        self.medians = np.array([0.0, *(np.median(column[some]) for column in columns[1:])])
        self.ends = np.array([(1.0, 1.0), *map(_ends, columns[1:])], float)

    def of(self, model: Model, may_mix: bool = True) -> Design:
        columns = [self.columns[column] for column in model.columns]
        root = model.root / np.linalg.norm(model.root, axis=0)
        if may_mix and model.size > 1 and np.linalg.cond(root) > MOST_CONDITION:
            return Design(columns, model.centre, model.inverse_root, self.n)
        design = Design(columns, self.medians[model.columns] * model.has_intercept, None, self.n)
        design.reach = np.abs(self.ends[model.columns] - design.centre[:, None]).max(axis=1)
        return design


def _ends(column: Array) -> tuple[float, float]:
    """The least and the largest value, from one reading of the column."""
    ends = [(column[rows].min(), column[rows].max()) for rows in blocks(len(column), 2**16)]
    return np.min(ends), np.max(ends)
