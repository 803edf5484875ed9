"""Independence in a two-way table under the entropy loss: Example 3.

Tables lie along the last two axes. An empty row or column counts as absent.
"""

from fractions import Fraction
from functools import cached_property

import numpy as np
from scipy import special

from testimator.arrays import Array, Numbers
from testimator.losses import digamma_gap, divergence
from testimator.rule import Comparison

EXACT_FROM = 1e10
"""Past this total, doubles cannot resolve a table's departure from independence to 1e-10."""


def row_sums(cells: Array) -> Array:
    return cells @ np.ones(cells.shape[-1], cells.dtype)


def column_sums(cells: Array) -> Array:
    return np.ones(cells.shape[-2], cells.dtype) @ cells


def cell_sum(cells: Array) -> Numbers:
    return row_sums(cells.reshape(*cells.shape[:-2], -1))


def outer(rows: Array, columns: Array) -> Array:
    return rows[..., :, None] * columns[..., None, :]


class Table:
    """Counts with their margins."""

    def __init__(self, counts: Array) -> None:
        self.counts = counts
        self.rows, self.columns = row_sums(counts), column_sums(counts)
        self.n = np.asarray(row_sums(self.rows))

    @cached_property
    def df(self) -> Numbers:
        rows, columns = np.count_nonzero(self.rows, -1), np.count_nonzero(self.columns, -1)
        return np.maximum(rows - 1, 0) * np.maximum(columns - 1, 0)

    @cached_property
    def expected(self) -> Array:
        """The counts that independence implies."""
        return outer(self.rows / np.where(self.n > 0, self.n, 1)[..., None], self.columns)

    def surplus(self, prior: Numbers = 0.0) -> Array:
        """Counts plus prior, less what independence implies, exactly where rounding would show."""
        if self.n.max() < EXACT_FROM:
            cells = Table(self.counts + prior) if np.any(prior) else self
        else:
            exact: Numbers = np.frompyfunc(Fraction, 1, 1)
            cells = Table(exact(self.counts) + exact(prior))
        return np.asarray(cells.counts - cells.expected, dtype=float)

    def likelihood_ratio_test(self) -> tuple[Numbers, Numbers]:
        """G-squared and its chi-square p-value."""
        excess = _ratio(self.surplus(), self.expected)
        statistic = 2 * cell_sum(self.expected * divergence(excess))
        return statistic, special.chdtrc(self.df, statistic)

    def adjusted_residuals(self) -> Array:
        """Haberman's, about standard normal under independence; NaN for a cell that is fixed."""
        n = np.where(self.n > 0, self.n, 1)[..., None]
        variance = self.expected * outer((n - self.rows) / n, (n - self.columns) / n)
        return self.surplus() / np.sqrt(np.where(variance > 0, variance, np.nan))


def _ratio(top: Array, bottom: Array) -> Array:
    return np.divide(top, bottom, out=np.zeros_like(top), where=bottom > 0)


class TablePosterior:
    """The Dirichlet posteriors of the cells and, under independence, of the two margins."""

    def __init__(self, table: Table, alpha: Numbers) -> None:
        self.table = table
        self.prior = alpha * (table.expected > 0)
        self.weights = Table(table.counts + self.prior)

    @property
    def full(self) -> tuple[Array, Array]:
        """Estimate (21) of the cell probabilities, and their posterior standard deviations."""
        total = self.weights.n[..., None, None]
        mean = self.weights.counts / total
        return mean, np.sqrt(mean * (1 - mean) / (total + 1))

    @property
    def reduced(self) -> tuple[Array, Array]:
        """Estimate (23), and the standard deviations of products of independent margins."""
        total = self.weights.n[..., None]
        rows, columns = self.weights.rows / total, self.weights.columns / total
        row_variance, column_variance = (p * (1 - p) / (total + 1) for p in (rows, columns))
        variance = outer(row_variance, column_variance + columns**2)
        return outer(rows, columns), np.sqrt(variance + outer(rows**2, column_variance))

    def compare(self) -> Comparison:
        """(27) against (28), from (22), (24) and (25), in forms that do not cancel.

        For Dirichlet weights a with sum A, the expected loss of the mean is
        n/A (sum of digamma_gap(a) - digamma_gap(A)).
        """
        weights = self.weights
        share = self.table.n / np.where(weights.n > 0, weights.n, 1)
        whole = digamma_gap(weights.n)
        margins = row_sums(digamma_gap(weights.rows)) + row_sums(digamma_gap(weights.columns))
        excess = _ratio(-self.table.surplus(self.prior), weights.counts)
        return Comparison(
            estimation_reduced=share * (margins - 2 * whole),
            selection_reduced=share * cell_sum(weights.counts * divergence(excess)),
            estimation_full=share * (cell_sum(digamma_gap(weights.counts)) - whole),
        )
