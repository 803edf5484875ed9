"""Functions that learn from a whole column, and then treat new rows in the same way.

Each takes the column's known values and the formula's further arguments, and gives the transform.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from testimator.arrays import Array
from testimator.formulas.syntax import FormulaError
from testimator.formulas.values import Basis, Value, label, numbers, several, truth, whole

HIGHEST_DEGREE = 30
MOST_KNOTS = 200


def _is_set(switch: Value) -> bool:
    return label(truth(switch)) == "1"


def _scaled(centre: float, spread: float, x: Array) -> Array:
    return (x - centre) / spread


def _scale(x: Array, center: Value = 1.0, scale: Value = 1.0) -> Callable[[Array], Array]:
    if any(label(numbers(each)) not in ("0", "1") for each in (center, scale)):
        raise FormulaError("center and scale are TRUE or FALSE; else write I((a - 3) / 2)")
    centre = x.mean() if _is_set(center) else 0.0
    spread = np.sqrt(np.square(x - centre).sum() / (len(x) - 1)) if _is_set(scale) else 1.0
    return partial(_scaled, centre, spread)


def _always(summary: float, x: Array) -> float:
    return summary


def _summary(statistic: Callable[[Array], Any]) -> Callable[..., Callable[[Array], float]]:
    """Missing values are always skipped, so R's `na.rm` changes nothing."""
    return lambda x, na_rm=None: partial(_always, float(statistic(x)))


def _powers(degree: int, x: Array) -> Basis:
    return Basis(np.power.outer(x, np.arange(1, degree + 1)))


@dataclass(frozen=True)
class _Orthogonal:
    """Polynomials by their three-term recurrence, each of unit length on the rows that made it."""

    centres: list[float]
    lengths: list[float]

    def __call__(self, x: Array) -> Basis:
        columns = [np.zeros_like(x), np.ones_like(x) / self.lengths[0]]
        for degree, centre in enumerate(self.centres):
            raised = (x - centre) * columns[-1] - self.lengths[degree] * columns[-2]
            columns.append(raised / self.lengths[degree + 1])
        return Basis(np.column_stack(columns[2:]))


def _poly(x: Array, degree: Value = 1, raw: Value = 0.0) -> Callable[[Array], Basis]:
    degree = whole(degree, "the degree", 1, HIGHEST_DEGREE)
    if _is_set(raw):
        return partial(_powers, degree)
    _require_distinct(x, degree + 1)
    centres, lengths = [], [np.sqrt(len(x))]
    before, last = np.zeros_like(x), np.ones_like(x) / lengths[0]
    for _ in range(degree):
        centres.append(x @ last**2)
        raised = (x - centres[-1]) * last - lengths[-1] * before
        lengths.append(np.linalg.norm(raised))
        before, last = last, raised / lengths[-1]
    return _Orthogonal(centres, lengths)


def _require_distinct(x: Array, needed: int) -> None:
    if (distinct := len(np.unique(x))) < needed:
        raise FormulaError(f"it needs {needed} distinct values, and there are {distinct}")


@dataclass(frozen=True)
class _Spline:
    curves: Any
    """SciPy's spline, with a column for each function of the basis."""
    is_natural: bool
    spans_constant: bool = False

    def __call__(self, x: Array) -> Basis:
        if not self.is_natural:
            return Basis(self.curves(x))
        inside = np.clip(x, self.curves.t[0], self.curves.t[-1])  # Beyond, it goes straight on.
        matrix = self.curves(inside) + (x - inside)[:, None] * self.curves(inside, nu=1)
        return Basis(matrix, self.spans_constant)


def _b_splines(x: Array, df: Value, knots: Value, degree: int, least_df: int) -> Any:
    """All but the first, with knots at the quantiles unless they are given, as in R."""
    from scipy.interpolate import BSpline

    if knots is None:
        spans = whole(least_df if df is None else df, "df", least_df, MOST_KNOTS) - least_df + 1
        inner = np.quantile(x, np.arange(1, spans) / spans)
    else:
        inner = np.sort([float(label(numbers(each))) for each in several(knots)])
    _require_distinct(x, len(inner) + least_df + 1)
    if not ((x.min() < inner) & (inner < x.max())).all():
        raise FormulaError("a knot is not inside the range of the values; give other knots")
    every = np.concatenate([[x.min()] * (degree + 1), inner, [x.max()] * (degree + 1)])
    return BSpline(every, np.eye(len(inner) + degree + 1)[:, 1:], degree)


def _bs(x: Array, df: Value = None, knots: Value = None, degree: Value = 3) -> _Spline:
    degree = whole(degree, "the degree", 1, HIGHEST_DEGREE)
    return _Spline(_b_splines(x, df, knots, degree, least_df=degree), is_natural=False)


def _ns(x: Array, df: Value = None, knots: Value = None) -> _Spline:
    curves = _b_splines(x, df, knots, degree=3, least_df=1)
    bending_at_ends = curves([x.min(), x.max()], nu=2)
    straight = np.linalg.qr(bending_at_ends.T, mode="complete").Q[:, 2:]
    return _Spline(type(curves)(curves.t, curves.c @ straight, 3), is_natural=True)


def _cr(x: Array, df: Value) -> _Spline:
    """As in mgcv: the natural spline whose coefficients are its values at `df` knots."""
    from scipy.interpolate import make_interp_spline

    _require_distinct(x, count := whole(df, "df", 3, MOST_KNOTS))
    knots = np.quantile(np.unique(x), np.linspace(0, 1, count))
    curves = make_interp_spline(knots, np.eye(count), bc_type="natural")
    return _Spline(curves, is_natural=True, spans_constant=True)


TRANSFORMS: dict[str, Callable[..., Callable[[Array], Value]]] = {
    **{name: _summary(getattr(np, name)) for name in ("mean", "median", "min", "max")},
    "sd": _summary(partial(np.std, ddof=1)),
    "scale": _scale,
    "center": lambda x: _scale(x, scale=0.0),
    "standardize": lambda x: partial(_scaled, x.mean(), x.std()),
    "poly": _poly,
    "bs": _bs,
    "ns": _ns,
    "cr": _cr,
}
