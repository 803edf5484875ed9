"""From the variables of a term to its columns, coded as by R's `model.matrix`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import product

import numpy as np

from testimator.arrays import Array
from testimator.errors import listing
from testimator.formulas.syntax import Column, FormulaError, Node, show
from testimator.formulas.terms import Formula
from testimator.formulas.transforms import HIGHEST_DEGREE, TRANSFORMS
from testimator.formulas.values import Basis, Contrast, Factor, Truth, Value, factor, places


@dataclass(frozen=True)
class Coding:
    """How one variable becomes columns. For a factor, `matrix` has a row for each level."""

    variable: Node
    suffixes: list[str]
    matrix: Array | None = None

    @property
    def names(self) -> list[str]:
        return [show(self.variable) + suffix for suffix in self.suffixes]

    def columns(self, value: Value) -> list[Array]:
        if self.matrix is not None:
            codes = factor(value).codes.astype(np.intp)
            return [contrast.take(codes) for contrast in self.matrix.T]
        if isinstance(value, Basis):
            return list(np.ascontiguousarray(value.matrix.T[-len(self.suffixes) :]))
        return [value]


def codings(formula: Formula, values: Mapping[Node, Value]) -> Iterator[list[Coding]]:
    """For each term. A factor loses a column where the rest of its term is in an earlier one.

    Without an intercept, the first factor keeps all its columns.
    """
    lacks_constant = not formula.has_intercept
    for index, term in enumerate(formula.terms):
        parts = []
        for variable in term:
            value, rest = values[variable], set(term) - {variable}
            is_whole = bool(rest) and not any(map(rest.issubset, formula.terms[:index]))
            if lacks_constant and spans_constant(value):
                is_whole, lacks_constant = True, False
            parts.append(_coding(variable, value, is_whole))
        yield parts


def spans_constant(value: Value) -> bool:
    return isinstance(value, Factor | Truth) or getattr(value, "spans_constant", False)


def _coding(variable: Node, value: Value, is_whole: bool) -> Coding:
    if isinstance(value, Basis):
        first = 2 if value.spans_constant and not is_whole else 1
        return Coding(variable, [f"[{i}]" for i in range(first, value.matrix.shape[1] + 1)])
    if not spans_constant(value):
        return Coding(variable, [""])
    levels, contrast = factor(value).levels, factor(value).contrast
    if is_whole:
        return Coding(variable, [f"[{level}]" for level in levels], _indicators(levels))
    suffixes, matrix = _contrasts(levels, contrast)
    is_comparison = isinstance(value, Truth) and not isinstance(variable, Column)
    return Coding(variable, [""] if is_comparison else [f"[{each}]" for each in suffixes], matrix)


def _indicators(levels: list[str]) -> Array:
    return np.eye(len(levels), dtype=np.int8)  # A byte a cell, as there may be a thousand.


def _contrasts(levels: list[str], contrast: Contrast) -> tuple[list[str], Array]:
    count = len(levels)
    row, column = np.ogrid[:count, 1:count]
    if contrast.kind == "treatment":
        (baseline,) = places([contrast.baseline or levels[0]], levels)
        if baseline < 0:
            raise FormulaError(f"the baseline {contrast.baseline!r} is not among {listing(levels)}")
        others = [f"T.{level}" for level in levels if level != levels[baseline]]
        return others, np.delete(_indicators(levels), baseline, axis=1)
    if contrast.kind == "sum":
        matrix = _indicators(levels)[:, :-1] - (row == count - 1)
        return [f"S.{level}" for level in levels[:-1]], matrix
    if contrast.kind == "helmert":
        return [f"H.{level}" for level in levels[1:]], 1.0 * (row == column) * column - (
            row < column
        )
    if contrast.kind == "diff":
        return [f"D.{level}" for level in levels[1:]], column / count - (row < column)
    if count > HIGHEST_DEGREE:
        raise FormulaError(f"polynomial contrasts take at most {HIGHEST_DEGREE} levels")
    scores = np.arange(float(count))
    degrees = [".L", ".Q", ".C", *(f"^{degree}" for degree in range(4, count))]
    return degrees[: count - 1], TRANSFORMS["poly"](scores, count - 1)(scores).matrix


def crossed(parts: Sequence[Sequence[Value]]) -> Iterator[tuple[Value, ...]]:
    """Every choice of one from each part, the first varying fastest."""
    return (choice[::-1] for choice in product(*parts[::-1]))


def columns_of(term: list[Coding], values: Mapping[Node, Value]) -> Iterator[Array]:
    parts = [coding.columns(values[coding.variable]) for coding in term]
    return (reduce(np.multiply, choice) for choice in crossed(parts))
