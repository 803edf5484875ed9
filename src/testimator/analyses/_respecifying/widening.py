"""Add lags, a trend, seasons or one shift in level, until a model passes the check.

The addition with the strongest evidence is tried first. That evidence settles only the order:
as Spanos insists, a test's alternative is never adopted without a check of its own.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from testimator.adequacy.layout import USUAL_LAGS
from testimator.adequacy.span import Span
from testimator.analyses._respecifying.candidates import Candidate, Problem, lags_of
from testimator.arrays import Array, squared_norm
from testimator.errors import InputError
from testimator.families.normal import f_test
from testimator.formulas.names import lagged
from testimator.formulas.syntax import Column, Constant, show
from testimator.least_squares import Fit, Model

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
        weighed = [each for terms in _additions(problem) for each in _weighed(current, terms)]
        weighed += _weighed(current, [shift], DATES_TRIED) if shift else []
        if not weighed:
            break
        tried.append(min(weighed, key=lambda each: each[0])[1])
        has_shift |= shift in tried[-1].added
    return tried


def _additions(problem: Problem) -> Iterator[list[str]]:
    """A later lag of the response, or of every variable; all lags at once; a trend; seasons."""
    longest = problem.lags or USUAL_LAGS
    seasonal = [problem.own.season] if problem.own.season else []
    for lag in dict.fromkeys([*range(2, longest + 1), *seasonal]):
        of_each = [show(lagged(each, lag), quoted=True) for each in problem.series]
        yield from [of_each[:1], of_each] if of_each[1:] else [of_each]
    yield lags_of(problem.series, longest)
    # With brackets, these are the words of the language even if a column has their name.
    for word in ["trend", "season"] if problem.own.season else ["trend"]:
        yield [f"{word}()" if problem.data.has(word) else word]


def _weighed(
    current: Candidate, terms: list[str], tries: int = 1
) -> Iterator[tuple[tuple[float, float], Widened]]:
    """The wider model, if the rows allow it, after the p-value and F of what it adds."""
    if set(terms) <= set(current.added):
        return
    try:
        added = list(dict.fromkeys([*current.added, *terms]))
        wider = Candidate(current.problem, added).without_redundant_terms()
        fit = wider.fit
    except InputError:  # Too few rows are left for these lags, or they lose a level.
        return
    new = [term for term in wider.added_terms if term.code not in current.added]
    if not new or fit.residual_df < max(FEWEST_DF, fit.model.size - len(wider.own_columns)):
        return
    columns = [c for c in fit.model.columns if not any(c in term.columns for term in new)]
    statistic, p_value = f_test(Fit(Model(wider.models.triangle, columns), fit.response), fit)
    evidence = float(p_value) * tries, -float(statistic)
    yield evidence, Widened(wider, [term.code for term in new])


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
    """In the user's own years where they are numbers, and else by the count of periods."""
    frame, name = current.frame, current.problem.order_by
    if name and frame.data.column(name).dtype.kind in "iuf":
        values = frame.data.numbers(name)[frame.rows]
        last = float(values[frame.times <= time].max())
        if np.array_equal(values > last, frame.times > time):
            return f"I({show(Column(name, name), quoted=True)} > {show(Constant(last))})"
    return None if frame.data.has("trend") else f"I(trend > {time + 1})"
