"""Least squares from one pass over the rows.

A QR factorisation compresses the constant, the predictors and the response to a triangle. Its
columns have the lengths and angles of the original ones, so every model is fitted from it alone.
"""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy import special
from scipy.linalg import lapack

from testimator.arrays import Array, Numbers, squared_norm

CONSTANT = 0
"""The index of the constant among the triangle's columns."""

ROUNDING = 2e-14
"""A sum this small, relative to its terms, is zero: spreadsheets save 15 digits."""

ALIASED = 1e-11
"""A column of a factor of which earlier columns leave less than this share is left out."""

BLOCK_ROWS = 4096

SMALL = 1e5
"""Rows times squared columns, up to which extended precision takes under a millisecond."""


@dataclass(frozen=True)
class Response:
    """One response, or a batch of them along leading axes, in the triangle's coordinates."""

    n: int
    coordinates: Array
    unexplained: Numbers
    """The sum of squares that no column of the triangle can explain."""


def compress(
    predictors: Sequence[Array], response: Array, root_weights: Array | None = None
) -> tuple[Array, Response]:
    """The triangle of the constant and the predictors, and the response in its coordinates."""
    columns, n = [*predictors, response], len(response)
    factorise = _in_extended_precision if n * len(columns) ** 2 <= SMALL else _in_blocks
    triangle = factorise(columns, root_weights)
    return triangle[:-1, :-1], Response(n, triangle[:-1, -1], triangle[-1, -1] ** 2)


def _in_blocks(columns: list[Array], root_weights: Array | None) -> Array:
    """The design is never copied whole; it is centred, so that a distant origin costs no digits."""
    means, n = np.array([column.mean() for column in columns]), len(columns[0])
    width = len(columns) + 1
    triangle, panel = np.zeros((width, width), order="F"), min(width, 8 if width < 200 else 32)
    for start in range(0, n, BLOCK_ROWS):
        block = np.ones((width, min(BLOCK_ROWS, n - start)))
        for row, column, mean in zip(block[1:], columns, means, strict=True):
            np.subtract(column[start : start + BLOCK_ROWS], mean, out=row)
        if root_weights is not None:
            block *= root_weights[start : start + BLOCK_ROWS]
        triangle = lapack.dtpqrt(0, panel, triangle, block.T, True, True)[0]
    triangle[0, 1:] += triangle[0, 0] * means
    return triangle


def _in_extended_precision(columns: list[Array], root_weights: Array | None) -> Array:
    """Modified Gram-Schmidt, which LAPACK lacks for long doubles. It gains up to five digits."""
    rest = np.array([np.ones(len(columns[0])), *columns], np.longdouble)
    if root_weights is not None:
        rest *= root_weights
    triangle = np.zeros((len(rest), len(rest)))
    for index, column in enumerate(rest):
        unit = column / (np.sqrt(column @ column) or 1)
        triangle[index, index:] = shares = rest[index:] @ unit
        rest[index:] -= shares[:, None] * unit
    return triangle


def invert(root: Array) -> Array:
    return lapack.dtrtri(root)[0] if root.size else root


def dependent_columns(triangle: Array, columns: Sequence[int]) -> list[int]:
    """The first of `columns` that is a combination of earlier ones, after those; or none."""
    if not columns:
        return []
    design = triangle[:, columns]
    lengths = np.linalg.norm(design, axis=0)
    root = np.asarray(np.linalg.qr(design / np.where(lengths > 0, lengths, 1), mode="r"))
    np.fill_diagonal(root, np.where(np.abs(root.diagonal()) > 1e-30, root.diagonal(), 1e-30))
    # Column j of the inverse is (-weights, 1) over what is left of column j by the earlier ones.
    weights = np.abs(invert(root))
    with np.errstate(over="ignore", invalid="ignore"):
        vanishing = np.flatnonzero(weights.sum(axis=0) > 1 / ROUNDING)
    if not vanishing.size:
        return []
    involved = weights[:, vanishing[0]]
    return [columns[index] for index in np.flatnonzero(involved > 1e-9 * involved.max()).tolist()]


def aliased_columns(triangle: Array, columns: Sequence[int], optional: Set[int]) -> list[int]:
    """Those of the `optional` columns that are combinations of earlier ones."""
    if not optional or not dependent_columns(triangle, columns):
        return []
    basis, rank, aliased = np.zeros((len(columns), len(triangle))), 0, []
    for column in columns:
        rest = triangle[:, column]
        for _ in range(2):  # Twice is enough to undo rounding.
            rest = rest - (basis[:rank] @ rest) @ basis[:rank]
        length = np.linalg.norm(rest)
        if length > ALIASED * np.linalg.norm(triangle[:, column]):
            basis[rank], rank = rest / length, rank + 1
        elif column in optional:
            aliased.append(column)
    return aliased


class Model:
    """Independent columns of a triangle. With the constant, first, the others are centred."""

    def __init__(self, triangle: Array, columns: Sequence[int]) -> None:
        self.triangle, self.columns, self.size = triangle, list(columns), len(columns)
        self.design = triangle[:, self.columns]
        self.lengths = np.linalg.norm(self.design, axis=0)
        self.centre = np.zeros(self.size)
        if self.has_intercept:
            self.centre[1:] = self.design[0, 1:] / self.design[0, 0]
            self.design[0, 1:] = 0
        self.basis, self.root = np.linalg.qr(self.design)

    @property
    def has_intercept(self) -> bool:
        return CONSTANT in self.columns

    @cached_property
    def inverse_root(self) -> Array:
        """Maps effects, the coordinates along `basis`, to the centred design's coefficients."""
        return invert(self.root)

    @cached_property
    def to_coefficients(self) -> Array:
        """Maps effects to the coefficients of the columns as given, uncentred."""
        mapping = self.inverse_root.copy()
        mapping[:1] -= self.centre @ self.inverse_root
        return mapping

    def spans(self, column: int) -> bool:
        return column in self.columns or bool(
            dependent_columns(self.triangle, [*self.columns, column])
        )

    def contains(self, other: "Model") -> bool:
        return all(map(self.spans, other.columns))

    @cached_property
    def spans_constant(self) -> bool:
        return self.spans(CONSTANT)

    def union(self, other: "Model") -> "Model":
        """The smallest model that contains both; this very model if it contains the other."""
        columns = [CONSTANT] if other.has_intercept else []
        if self.contains(other):
            return self
        for column in [*self.columns, *other.columns]:
            if column not in columns and not dependent_columns(self.triangle, [*columns, column]):
                columns.append(column)
        return Model(self.triangle, columns)

    def combinations(self, columns: Sequence[int]) -> Array:
        """A row for each column of the triangle that this model spans: its coefficients here."""
        found = np.equal.outer(columns, self.columns).astype(float)
        others = ~found.any(axis=1)
        spanned = self.triangle[:, np.asarray(columns)[others]].T
        shares = spanned @ self.basis @ self.to_coefficients.T
        is_rounding = (
            np.abs(shares) * self.lengths < ALIASED * np.sqrt(squared_norm(spanned))[:, None]
        )
        found[others] = np.where(is_rounding, 0, shares)
        return found

    def embedding(self, larger: "Model") -> Array:
        """Maps this model's centred coefficients to those of a model that contains it."""
        mapping = larger.inverse_root @ (larger.basis.T @ self.design)
        if self.has_intercept == larger.has_intercept:
            # Exact zeros: a rounding error would be magnified by a column with tiny units.
            shared = np.equal.outer(larger.columns, self.columns)
            mapping = np.where(shared.any(axis=0), shared, mapping)
        return mapping


class Fit:
    """The least-squares fit of a model to a response or a batch of responses."""

    def __init__(self, model: Model, response: Response) -> None:
        self.model, self.response, self.n = model, response, response.n
        self.effects = response.coordinates @ model.basis
        self.fitted = self.effects @ model.basis.T
        self.coefficients = self.effects @ model.to_coefficients.T
        rss = response.unexplained + squared_norm(response.coordinates - self.fitted)
        self.is_exact = np.sqrt(rss) <= ROUNDING * (np.abs(self.coefficients) @ model.lengths)
        self.rss = np.where(self.is_exact, 0.0, rss)

    @property
    def residual_df(self) -> int:
        return self.n - self.model.size

    @property
    def sampling_variances(self) -> Array:
        """The classical variances of the centred design's coefficients."""
        return np.multiply.outer(self.rss / self.residual_df, squared_norm(self.model.inverse_root))


def simulate_responses(
    mean: Array, sd: float, n: int, within: Model, replicates: int, rng: np.random.Generator
) -> Response:
    """Normal responses around `mean`, for fitting `within` and its submodels, at no cost in n."""
    noise = rng.standard_normal((replicates, within.size)) @ within.basis.T
    return Response(n, mean + sd * noise, sd**2 * rng.chisquare(n - within.size, replicates))


def simulate_balanced(
    mean: Array, sd: float, n: int, within: Model, replicates: int, rng: np.random.Generator
) -> Response:
    """The same by a Latin hypercube. Under a fixed seed, an error of chance would be a bias."""
    scores, unexplained = _even_quantiles(replicates, n - within.size)
    noise = rng.permuted(np.tile(scores, (within.size, 1)), axis=1).T
    if replicates >= 10 * within.size:  # Then the columns can be made uncorrelated too.
        noise = noise @ invert(np.linalg.cholesky(noise.T @ noise / replicates).T)
    return Response(n, mean + sd * noise @ within.basis.T, sd**2 * unexplained)


@lru_cache(maxsize=4)
def _even_quantiles(count: int, df: int) -> tuple[Array, Array]:
    """Of the normal and the chi-square. They cost more than the replays, which a grid repeats."""
    middles = (np.arange(count) + 0.5) / count
    scores = special.ndtri(middles)
    return scores / scores.std(), special.chdtri(df, middles)
