"""Add lags, a trend, seasons or one shift in level, until a model passes the check.

The addition with the strongest evidence is tried first. That evidence settles only the order:
as Spanos insists, a test's alternative is never adopted without a check of its own.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from testimator.adequacy.layout import USUAL_LAGS
from testimator.adequacy.span import Span
from testimator.analyses._checking import dates_as_written
from testimator.analyses._respecifying.candidates import Candidate, Problem, lags_of
from testimator.arrays import Array, squared_norm
from testimator.errors import InputError
from testimator.families.normal import f_test
from testimator.formulas.names import lagged
from testimator.formulas.syntax import Column, Constant, show
from testimator.least_squares import Fit, Model, aliased_columns, compress

FEWEST_DF = 10
"""A model is widened only as far as leaves these, and a residual degree for each added column."""

MARGIN = 0.1
"""The share of the time span, at either end, in which no shift is looked for."""

DATES_TRIED = 15
"""The best of all dates is about as significant as the best of this many independent tests."""


@dataclass(frozen=True)
class Widened:
    candidate: Candidate
    added: list[str]


def widen(problem: Problem) -> list[Widened]:
    """The models tried. The last is the general model if it passes."""
    first = Candidate(problem, lags_of(problem.series, 1)).without_redundant_terms()
    tried, has_shift = [Widened(first, first.added)], False
    while (current := tried[-1].candidate).adequacy.adequate is False:
        shift = None if has_shift else _best_shift(current)
        evidence = [(*_evidence(current, terms), terms) for terms in _additions(problem)]
        if shift:
            evidence.append((*_evidence(current, [shift], DATES_TRIED), [shift]))
        ranked = [terms for p_value, _, terms in sorted(evidence) if p_value < np.inf]
        wider = next(filter(None, (_widened(current, terms) for terms in ranked)), None)
        if wider is None:
            break
        tried.append(wider)
        has_shift |= shift in wider.added
    return tried


def _additions(problem: Problem) -> Iterator[list[str]]:
    """A later lag of the response, or of every variable; all lags at once; a trend; seasons."""
    longest = problem.lags or USUAL_LAGS
    seasonal = [problem.own.season] if problem.own.season else []
    for lag in dict.fromkeys([*range(2, longest + 1), *seasonal]):
        of_each = [show(lagged(each, lag), quoted=True) for each in problem.series]
        yield from [of_each[:1], of_each] if of_each[1:] else [of_each]
    yield lags_of(problem.series, longest)
    for word in ["trend", "season"] if problem.own.season else ["trend"]:
        if word not in problem.own.names:
            yield [f"{word}()" if problem.data.has(word) else word]


def _evidence(current: Candidate, terms: list[str], tries: int = 1) -> tuple[float, float]:
    """The p-value of what the terms add, and -F to break ties; infinite if they add nothing."""
    frame, old = current.frame, current.fit.model
    missing = [current.problem.columns_of(code) for code in terms if code not in current.added]
    if not missing:
        return np.inf, 0
    new = np.vstack(missing)[:, frame.rows]
    rows = np.isfinite(new).all(axis=0)
    if rows.sum() < old.size + FEWEST_DF:
        return np.inf, 0
    y = frame.y if frame.offset is None else frame.y - frame.offset
    weights = None if frame.root_weights is None else frame.root_weights[rows]
    triangle, response = compress([x[rows] for x in (*frame.columns[1:], *new)], y[rows], weights)

    def fit(columns: list[int]) -> Fit:
        aliased = aliased_columns(triangle, columns, optional=set(columns))
        return Fit(Model(triangle, [each for each in columns if each not in aliased]), response)

    narrow, wide = fit(old.columns), fit([*old.columns, *range(len(frame.columns), len(triangle))])
    if wide.model.size == narrow.model.size or wide.residual_df < FEWEST_DF:
        return np.inf, 0
    statistic, p_value = f_test(narrow, wide)
    return float(p_value) * tries, -float(statistic)


def _widened(current: Candidate, terms: list[str]) -> Widened | None:
    """None if the rows do not allow the wider model."""
    try:
        added = list(dict.fromkeys([*current.added, *terms]))
        wider = Candidate(current.problem, added).without_redundant_terms()
        fit = wider.fit
    except InputError:  # Too few rows are left for these lags, or they lose a level.
        return None
    new = [code for code in terms if code in wider.added and code not in current.added]
    has_room = fit.residual_df >= max(FEWEST_DF, fit.model.size - len(wider.own_columns))
    keeps_all = set(current.added) <= set(wider.added)
    return Widened(wider, new) if new and has_room and keeps_all else None


def _best_shift(current: Candidate) -> str | None:
    """The term for the one shift in level that least squares prefers."""
    frame, model = current.frame, current.fit.model
    span, times = Span(model, frame.columns, frame.root_weights), frame.times
    root_weights = span.weighted(np.ones(frame.n))

    def later(series: Array) -> Array:
        """For each time, the weighted sum over all later rows."""
        sums = np.bincount(times, series * root_weights)
        return sums.sum() - np.cumsum(sums)

    pairs = zip(span.columns, model.centre, strict=True)
    inside = np.array([later(span.weighted(column - centre)) for column, centre in pairs])
    whole = later(root_weights)
    left = whole - squared_norm(inside.reshape(-1, len(whole)).T @ model.inverse_root)
    place = (np.arange(len(whole)) - times.min()) / max(np.ptp(times), 1)
    allowed = (np.abs(place - 0.5) <= 0.5 - MARGIN) & (left > 1e-8 * frame.n)
    allowed &= np.bincount(times) > 0
    if not allowed.any():
        return None
    gain = later(current.adequacy.series.residuals) ** 2 / np.where(allowed, left, np.inf)
    return _after(current, int(gain.argmax()))


def _after(current: Candidate, time: int) -> str | None:
    """In the user's own years or dates where a formula can compare them; else in periods."""
    frame, name = current.frame, current.problem.order_by
    if name:
        column = show(Column(name, name), quoted=True)
        rows = frame.rows[np.argsort(frame.times)]
        earlier = np.count_nonzero(frame.times <= time)
        if frame.data.column(name).dtype.kind in "iuf":
            values = frame.data.numbers(name)[rows]
            if values[:earlier].max() < values[earlier:].min():
                return f"I({column} > {show(Constant(float(values[:earlier].max())))})"
        else:
            dates = dates_as_written(frame.data, name, rows)
            is_iso = all(re.fullmatch(r"\d{4}-\d\d(-\d\d)?", date) for date in dates)
            if is_iso and max(dates[:earlier]) < min(dates[earlier:]):
                return f"I({column} > {show(Constant(max(dates[:earlier])))})"
    return None if frame.data.has("trend") else f"I(trend > {time + 1})"
