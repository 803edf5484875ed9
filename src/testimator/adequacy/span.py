"""The space that a model's fixed columns span, and what it does to the residuals."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from testimator.adequacy.layout import Layout
from testimator.arrays import Array, squared_norm
from testimator.least_squares import BLOCK_ROWS, Model

MOST_CELLS_KEPT = 2e7
"""A larger design is visited a block of rows at a time, and never copied whole."""

FEWEST_RARE, RARE = 60, 0.05
"""With this many columns that are this rarely other than zero, the design is stored as sparse."""


@dataclass(frozen=True)
class Hat:
    """The parts of the hat matrix H that the tests need."""

    leverages: Array
    bands: dict[int, Array]
    """H[t, t - lag] for every row t, or zero where there is no such pair."""
    differences: tuple[float, float]
    """The traces of MA and MAMA, for M = I - H and Durbin and Watson's A."""


class Span:
    """`columns` are those of the model's triangle, which was made of rows times `root_weights`."""

    def __init__(
        self, model: Model, columns: Sequence[Array], root_weights: Array | None = None
    ) -> None:
        self.model, self.root_weights, self.n = model, root_weights, len(columns[0])
        self.columns, self.size = [columns[index] for index in model.columns], model.size
        self.predictors = self.columns[model.has_intercept :]
        wide = self.columns if self.size > FEWEST_RARE else []
        rare = [index for index, x in enumerate(wide) if np.count_nonzero(x) < RARE * self.n]
        self._is_sparse = len(rare) >= FEWEST_RARE
        # Centring would fill in the zeros of the rare columns, so `whiten` does it for them.
        self.centre, self.whiten = model.centre.copy(), model.inverse_root.copy()
        """The columns less `centre`, times `whiten`, are orthonormal."""
        if self._is_sparse:
            self.whiten[0] -= self.centre[rare] @ self.whiten[rare]
            self.centre[rare] = 0

    def weighted(self, series: Array) -> Array:
        return series if self.root_weights is None else series * self.root_weights

    def unweighted(self, series: Array) -> Array:
        return series if self.root_weights is None else series / self.root_weights

    def _centred(self, rows: slice) -> Array:
        block = np.empty((self.size, len(range(self.n)[rows])))
        for row, column, centre in zip(block, self.columns, self.centre, strict=True):
            np.subtract(column[rows], centre, out=row)
        block = block if self.root_weights is None else block * self.root_weights[rows]
        if self._is_sparse:
            from scipy.sparse import csc_array

            return csc_array(block)
        return block

    @cached_property
    def _whole(self) -> Array:
        return self._centred(slice(None))

    def _pieces(self, overlap: int = 0) -> Iterator[tuple[slice, Array]]:
        """The centred design. Each piece begins `overlap` rows before the last one ended."""
        for start in range(0, self.n, BLOCK_ROWS):
            rows = slice(max(start - overlap, 0), min(start + BLOCK_ROWS, self.n))
            yield rows, self._centred(rows)

    def _blocks(self) -> Iterable[tuple[slice, Array]]:
        is_kept = self.n * self.size <= MOST_CELLS_KEPT
        return [(slice(None), self._whole)] if is_kept else self._pieces()

    def coordinates(self, series: Array) -> Array:
        """Along the model's orthonormal columns."""
        flat = series.reshape(-1, self.n)
        products = sum(flat[:, rows] @ block.T for rows, block in self._blocks())
        return (products @ self.whiten).reshape(*series.shape[:-1], self.size)

    def residuals(self, series: Array) -> Array:
        flat = series.reshape(-1, self.n)
        slopes = self.coordinates(flat) @ self.whiten.T
        residuals = np.empty(flat.shape)
        for rows, block in self._blocks():
            np.subtract(flat[:, rows], slopes @ block, out=residuals[:, rows])
        return residuals.reshape(series.shape)

    def hat(self, layout: Layout) -> Hat:
        lags = {*layout.lags, layout.seasonal_lag or 0} - {0}
        products = {lag: np.zeros(self.n) for lag in {0, *lags}}
        follows = np.append(False, layout.follows(1)) if 1 in lags else np.zeros(self.n, bool)
        gram, neighbours, done = np.zeros((self.size, self.size)), 0.0, 0
        for rows, block in self._pieces(overlap=max({2, *lags})):
            basis = self.whiten.T @ block
            for lag, band in products.items():
                later, earlier = basis[:, lag:], basis[:, : max(basis.shape[1] - lag, 0)]
                band[rows][lag:] = np.einsum("it,it->t", later, earlier)
            if 1 in lags:
                steps = np.diff(basis) * follows[rows][1:]
                seen = max(done - rows.start - 1, 0)  # The steps that the last block counted.
                gram += steps[:, seen:] @ steps[:, seen:].T
                steps = steps[:, max(seen - 1, 0) :]
                neighbours += np.einsum("it,it->", steps[:, 1:], steps[:, :-1])
            done = rows.stop
        for lag in lags:
            products[lag][lag:] *= layout.follows(lag)
        pairs, explained = follows.sum(), np.trace(gram)
        square_trace = 4 * pairs + 2 * np.count_nonzero(follows[1:] & follows[:-1])
        square_trace += np.square(gram).sum() - 4 * (explained - neighbours)
        return Hat(products.pop(0), products, (2 * pairs - explained, square_trace))

    def unit_traces(self, starts: Array) -> tuple[float, float]:
        """The traces of MP and MPMP, where P replaces each row by its unit's mean."""
        sums = np.zeros((self.size, len(starts)))
        for row, column, centre in zip(sums, self.columns, self.centre, strict=True):
            row[:] = np.add.reduceat(self.weighted(column - centre), starts)
        inside = self.whiten.T @ sums / np.sqrt(np.diff(starts, append=self.n))
        explained = squared_norm(inside).sum()
        shared = np.square(inside @ inside.T).sum()
        return len(starts) - explained, len(starts) - 2 * explained + shared
