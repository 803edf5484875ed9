"""What a part of a formula can be worth, besides numbers, a text, or a tuple of those.

A missing number is NaN.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from testimator.arrays import Array
from testimator.errors import listing
from testimator.formulas.syntax import FormulaError

Value: TypeAlias = Any


@dataclass(frozen=True)
class Truth:
    """True, false or missing, as 1, 0 or NaN: a number in arithmetic, and a factor as a term."""

    values: Array


@dataclass(frozen=True)
class Contrast:
    kind: str = "treatment"
    baseline: str | None = None


@dataclass(frozen=True)
class Factor:
    codes: Array
    """Each row's place among the levels, or -1 if it is missing."""
    levels: list[str]
    contrast: Contrast = field(default_factory=Contrast)
    as_numbers: Callable[[], Array] | None = None
    """For a column of text: reads it as numbers, or names the cell that is none."""

    @classmethod
    def of(cls, labels: pd.Categorical) -> "Factor":
        return cls(labels.codes, [str(level) for level in labels.categories])

    def each(self, by_level: Sequence[Any], missing: Any = np.nan) -> Array:
        """For each row, what its level is given."""
        return np.array([*by_level, missing])[self.codes]


@dataclass(frozen=True)
class Basis:
    """Several columns that enter together, such as a spline's."""

    matrix: Array
    spans_constant: bool = False


def numbers(value: Value) -> Array:
    if isinstance(value, Truth):
        return value.values
    if isinstance(value, Factor):
        if value.as_numbers:
            return value.as_numbers()
        raise FormulaError(f"numbers are needed, not the levels {listing(value.levels, 3)}")
    if not isinstance(value, float | np.ndarray):
        raise FormulaError(f"numbers are needed, not {_described(value)}")
    return np.asarray(value, float)


def truth(value: Value) -> Array:
    """As in R, any number but zero is true."""
    return np.abs(np.sign(numbers(value)))


def factor(value: Value) -> Factor:
    if isinstance(value, Factor):
        return value
    if np.ndim(values := numbers(value)) == 0:
        raise FormulaError("a factor is made from a column, not from a constant")
    if isinstance(value, Truth):
        return Factor(np.nan_to_num(values, nan=-1).astype(int), ["False", "True"])
    codes, distinct = pd.factorize(values, sort=True)
    return Factor(codes, [label(level) for level in distinct])


def label(value: Value) -> str:
    """A constant as the name of a level."""
    if isinstance(value, str):
        return value
    if np.ndim(number := numbers(value)):
        raise FormulaError("a constant is needed, not a column")
    if isinstance(value, Truth):
        return str(bool(number))
    return repr(float(number) + 0.0).removesuffix(".0")


def several(value: Value) -> tuple[Value, ...]:
    return value if isinstance(value, tuple) else (value,)


def whole(value: Value, what: str, least: int, most: int) -> int:
    if not isinstance(value, float | int) or not least <= value <= most or value % 1:
        raise FormulaError(f"{what} must be a whole number from {least} to {most:,}")
    return int(value)


def places(labels: Sequence[str], levels: Sequence[str]) -> list[int]:
    """Where each label is among the levels, or -1. 4.0 finds 4, and Male finds male."""
    exact = {level: place for place, level in enumerate(levels)}
    alike: dict[Any, int] = {}
    for place, level in enumerate(levels):
        alike[_loosely(level)] = -1 if _loosely(level) in alike else place
    return [exact.get(each, alike.get(_loosely(each), -1)) for each in labels]


def _loosely(level: str) -> float | str:
    try:
        return float(level)
    except ValueError:
        # Short codes such as Aa and aa differ by their case alone.
        return level.casefold() if len(level) > 2 or level.casefold() == "no" else level


def is_constant(value: Value) -> bool:
    return isinstance(value, str) or np.ndim(is_missing(value)) == 0


def is_missing(value: Value) -> Array:
    if isinstance(value, Factor):
        return value.codes < 0
    if isinstance(value, Basis):
        return np.asarray(np.isnan(value.matrix).any(axis=1))
    return np.isnan(numbers(value))


def take(value: Value, rows: Array) -> Value:
    """The value at some rows; a row of -1 is missing."""
    if isinstance(value, Factor):
        return Factor(np.where(rows < 0, -1, value.codes[rows]), value.levels, value.contrast)
    if isinstance(value, Basis):
        taken = np.where(rows[:, None] < 0, np.nan, value.matrix[rows])
        return Basis(taken, value.spans_constant)
    if np.ndim(numbers(value)) == 0:
        raise FormulaError("a column is needed, not a constant")
    taken = np.where(rows < 0, np.nan, numbers(value)[rows])
    return Truth(taken) if isinstance(value, Truth) else taken


def _described(value: Value) -> str:
    kinds = {Basis: "several columns", Contrast: "a contrast", tuple: "a list"}
    return kinds.get(type(value), f"the text {value!r}")
