"""A fitted regression, row by row: what the misspecification tests work on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from testimator.arrays import Array, Numbers, squared_norm
from testimator.least_squares import BLOCK_ROWS


@dataclass
class Regression:
    """Rows lie along the last axis. `whiten` makes the centred columns orthonormal."""

    y: Array
    columns: Sequence[Array]
    centre: Array
    whiten: Array
    coefficients: Array
    """Of the centred columns."""
    has_intercept: bool = True
    spans_constant: bool = True
    centred: Array | None = None
    """The centred design, if it is small enough to keep."""

    @classmethod
    def of_batch(cls, y: Array, *predictors: Array, intercept: bool = True) -> "Regression":
        """Many small, well-conditioned regressions at once, for simulations."""
        columns = np.broadcast_arrays(y, *[np.ones(1)] * intercept, *predictors)[1:]
        design = np.stack(columns, axis=-2)
        centre = np.zeros(design.shape[:-1])
        if intercept:
            centre[..., 1:] = design[..., 1:, :].mean(axis=-1)
            design[..., 1:, :] -= centre[..., 1:, None]
        whiten = np.linalg.inv(np.linalg.cholesky(design @ design.mT)).mT
        effects = whiten.mT @ (design @ y[..., None])
        fitted = cls(
            y, columns, centre, whiten, (whiten @ effects)[..., 0], intercept, intercept, design
        )
        # Known without the residuals, which many simulations never need.
        fitted.sd = np.sqrt((squared_norm(y) - squared_norm(effects[..., 0])) / fitted.residual_df)
        return fitted

    @property
    def n(self) -> int:
        return self.y.shape[-1]

    @property
    def residual_df(self) -> int:
        return self.n - len(self.columns)

    def blocks(self) -> Iterator[tuple[slice, Array]]:
        """The centred design, a few rows at a time, so that it is never copied whole."""
        if self.centred is not None:
            yield slice(None), self.centred
            return
        for start in range(0, self.n, BLOCK_ROWS):
            rows = slice(start, start + BLOCK_ROWS)
            block = np.empty((*self.y.shape[:-1], len(self.columns), self.y[..., rows].shape[-1]))
            for index, column in enumerate(self.columns):
                np.subtract(column[..., rows], self.centre[..., index, None], block[..., index, :])
            yield rows, block

    @cached_property
    def signal(self) -> Array:
        """The fitted values without the intercept, whose size would cost digits."""
        slopes = self.coefficients[..., None, self.has_intercept :]
        parts = [(slopes @ block[..., self.has_intercept :, :]) for _, block in self.blocks()]
        return (np.concatenate(parts, axis=-1) if parts[1:] else parts[0])[..., 0, :]

    @cached_property
    def residuals(self) -> Array:
        if not self.has_intercept:
            return self.y - self.signal
        residuals = self.y - self.coefficients[..., :1]
        residuals -= self.signal
        residuals -= residuals.mean(axis=-1, keepdims=True)
        return residuals

    @cached_property
    def sd(self) -> Numbers:
        return np.sqrt(squared_norm(self.residuals) / self.residual_df)

    @cached_property
    def standardised(self) -> Array:
        return self.residuals / np.expand_dims(self.sd, -1)

    @property
    def standard_errors(self) -> Array:
        return np.expand_dims(self.sd, -1) * np.sqrt(squared_norm(self.whiten))

    def coordinates(self, series: Array) -> Array:
        """Of each series, on the second-last axis, along the model's orthonormal columns."""
        products = sum(series[..., rows] @ block.mT for rows, block in self.blocks())
        return products @ self.whiten

    def basis(self) -> Array:
        """The orthonormal columns themselves."""
        basis = np.empty((*self.y.shape[:-1], len(self.columns), self.n))
        for rows, block in self.blocks():
            np.matmul(self.whiten.mT, block, out=basis[..., rows])
        return basis
