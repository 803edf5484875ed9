"""What a formula may compute row by row. Where NumPy and R differ, R holds."""

from collections.abc import Callable
from functools import partial, reduce
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from testimator.arrays import Array
from testimator.errors import listing
from testimator.formulas.syntax import FormulaError
from testimator.formulas.values import (
    Basis,
    Contrast,
    Factor,
    Truth,
    Value,
    factor,
    is_missing,
    label,
    numbers,
    places,
    several,
    truth,
    whole,
)

CONTRASTS = ("treatment", "sum", "helmert", "poly", "diff")
LONGEST_RANGE = 2000


def _unary(function: Callable[[Array], Array]) -> Callable[[Value], Value]:
    return lambda x: function(numbers(x))


def _binary(function: np.ufunc) -> Callable[[Value, Value], Value]:
    return lambda x, y: function(numbers(x), numbers(y))


def _signed(function: np.ufunc) -> Callable[..., Value]:
    """Plus and minus, which may also stand before a single operand."""
    return lambda x, *y: function(numbers(x), numbers(*y)) if y else function(0.0, numbers(x))


def _across(function: np.ufunc) -> Callable[..., Value]:
    return lambda x, *others: reduce(function, map(numbers, (x, *others)))


def _both(x: Value, y: Value) -> Truth:
    """False and missing is false."""
    x, y = truth(x), truth(y)
    return Truth(np.where((x == 0) | (y == 0), 0.0, x * y))


def _not(x: Value) -> Truth:
    return Truth(1 - truth(x))


def _compare(relation: np.ufunc, x: Value, y: Value) -> Truth:
    if not any(isinstance(each, Factor | str) for each in (x, y)):
        left, right = numbers(x), numbers(y)
    elif relation in (np.equal, np.not_equal):
        left, right = (each.each(range(len(each.levels))) for each in _on_common_levels(x, y))
    else:
        left, right = _dates(x), _dates(y)
    return Truth(np.where(np.isnan(left) | np.isnan(right), np.nan, relation(left, right)))


def _dates(x: Value) -> Array:
    x = _as_levels(x)
    dates = pd.to_datetime(x.levels, format="ISO8601", errors="coerce", utc=True)
    if dates.hasnans:
        level = x.levels[dates.isna().argmax()]
        raise FormulaError(f"{level!r} has no order; numbers do, and dates like '2024-01-31'")
    return x.each([date.timestamp() for date in dates])


def _as_levels(x: Value) -> Factor:
    """A constant is a factor of one level, which broadcasts over the rows."""
    if isinstance(x, Factor) or (not isinstance(x, str) and np.ndim(numbers(x))):
        return factor(x)
    if not isinstance(x, str) and is_missing(x):
        return Factor(np.array(-1), [])
    return Factor(np.array(0), [label(x)])


def _on_common_levels(x: Value, y: Value) -> list[Factor]:
    pair = [_as_levels(x), _as_levels(y)]
    longer, shorter = sorted((each.levels for each in pair), key=len, reverse=True)
    new = [level for level, at in zip(shorter, places(shorter, longer), strict=True) if at < 0]
    levels = longer + new
    return [Factor(each.each(places(each.levels, levels), -1), levels) for each in pair]


def _within(x: Value, table: Value) -> Truth:
    """As in R, a missing value is in no table."""
    matches = [np.nan_to_num(_compare(np.equal, x, each).values) for each in several(table)]
    return Truth(reduce(np.maximum, matches, np.zeros(np.shape(is_missing(x)))))


def _ifelse(test: Value, yes: Value, no: Value) -> Value:
    if np.ndim(test := truth(test)) == 0:
        raise FormulaError("the test is the same in every row")
    if any(isinstance(each, Factor | str) for each in (yes, no)):
        yes, no = _on_common_levels(yes, no)
        codes = np.select([test == 1, test == 0], [yes.codes, no.codes], -1)
        used = [yes.levels[code] for code in np.unique(codes) if code >= 0]
        return _with_levels(Factor(codes, yes.levels), sorted(used, key=_alphabetical))
    chosen = np.select([test == 1, test == 0], [numbers(yes), numbers(no)], np.nan)
    return Truth(chosen) if isinstance(yes, Truth) and isinstance(no, Truth) else chosen


def _alphabetical(level: str) -> tuple[str, str]:
    return level.casefold(), level


def _with_levels(x: Factor, levels: list[str]) -> Factor:
    return Factor(x.each(places(x.levels, levels), -1), levels, x.contrast)


def _factor(x: Value, contrast: Value = None, levels: Value = None, labels: Value = None) -> Factor:
    """Both R's factor(g, levels) and its C(g, contrast)."""
    x = factor(x)
    if contrast is not None and not isinstance(contrast, Contrast):
        contrast, levels, labels = None, contrast, labels if levels is None else levels
    if levels is not None:
        listed = list(dict.fromkeys(map(label, several(levels))))
        if left_out := [level for level in x.levels if places([level], listed) == [-1]]:
            raise FormulaError(f"the list of levels leaves out {listing(map(repr, left_out))}")
        x = _with_levels(x, listed)
    if labels is not None:
        names = list(map(label, several(labels)))
        if len(names) != len(x.levels):
            raise FormulaError(f"there are {len(names)} labels for {len(x.levels)} levels")
        x = _with_levels(Factor(x.codes, names), list(dict.fromkeys(names)))
    return Factor(x.codes, x.levels, contrast or x.contrast)


def _treatment(reference: Value = None) -> Contrast:
    return Contrast("treatment", None if reference is None else label(reference))


def _cut(x: Value, breaks: Value, right: Value = 1.0) -> Factor:
    ends = sorted({float(label(numbers(each))) for each in several(breaks)})
    if len(ends) < 2:
        raise FormulaError("list the ends of the intervals, as in cut(age, c(0, 18, 65, Inf))")
    is_right = label(truth(right)) == "1"
    codes = np.searchsorted(ends, numbers(x), "left" if is_right else "right") - 1
    opening, closing = "(]" if is_right else "[)"
    levels = [f"{opening}{low:.10g},{high:.10g}{closing}" for low, high in pairwise(ends)]
    return Factor(np.where(codes < len(levels), codes, -1), levels)


def _range(first: Value, last: Value) -> tuple[float, ...]:
    start, stop = (
        whole(float(label(numbers(end))), "a range's end", -(10**6), 10**6) for end in (first, last)
    )
    whole(stop - start + 1, "a range's length", 1, LONGEST_RANGE)
    return tuple(map(float, range(start, stop + 1)))


def _cbind(x: Value, *others: Value) -> Basis:
    return Basis(np.column_stack(np.broadcast_arrays(*map(numbers, (x, *others)))))


_ELEMENTARY = "abs cos exp expm1 floor log10 log1p log2 sign sin sqrt tan tanh trunc"
_RELATIONS = {"==": np.equal, "!=": np.not_equal, "<": np.less, "<=": np.less_equal}
_RELATIONS |= {">": np.greater, ">=": np.greater_equal}

FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: _unary(getattr(np, name)) for name in _ELEMENTARY.split()},
    **{name: _unary(getattr(np, f"arc{name[1:]}")) for name in ("asin", "atan", "asinh")},
    **{symbol: partial(_compare, relation) for symbol, relation in _RELATIONS.items()},
    "+": _signed(np.add),
    "-": _signed(np.subtract),
    "*": _binary(np.multiply),
    "/": _binary(np.divide),
    "^": _binary(np.power),
    "%%": _binary(np.mod),
    "%/%": _binary(np.floor_divide),
    "&": _both,
    "|": lambda x, y: _not(_both(_not(x), _not(y))),
    "!": _not,
    "%in%": _within,
    ":": _range,
    "(": lambda x: x,
    "I": lambda x: x,
    "c": lambda *items: tuple(each for item in items for each in several(item)),
    "log": lambda x, base=np.e: np.log(numbers(x)) / np.log(numbers(base)),
    "ceiling": _unary(np.ceil),
    "round": lambda x, digits=0: np.round(numbers(x), whole(digits, "digits", -15, 15)),
    "pmin": _across(np.minimum),
    "pmax": _across(np.maximum),
    "ifelse": _ifelse,
    "is.na": lambda x: Truth(is_missing(x).astype(float)),
    "as.numeric": lambda x: numbers(x),
    "offset": lambda x: numbers(x),
    "cbind": _cbind,
    "C": _factor,
    "cut": _cut,
    "relevel": lambda x, ref: _factor(x, _treatment(ref)),
    "Treatment": _treatment,
    "contr.treatment": _treatment,
    "Sum": lambda: Contrast("sum"),
}

CONSTANTS: dict[str, Value] = {
    **{f"contr.{kind}": Contrast(kind) for kind in CONTRASTS},
    **{"Treatment": Contrast(), "Sum": Contrast("sum")},
    **{"True": Truth(np.array(1.0)), "False": Truth(np.array(0.0)), "NA": Truth(np.array(np.nan))},
    **{"pi": np.pi, "Inf": np.inf},
}
