"""The user's formula with terms added, each fitted and checked just as `check` would."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile

import numpy as np

from testimator.analyses._checking import check_fit
from testimator.arrays import Array
from testimator.formulas.frame import ModelFrame, Term
from testimator.formulas.models import Models
from testimator.formulas.names import Names, lagged
from testimator.formulas.syntax import Call, Column, Node, Word, show, walk
from testimator.formulas.transforms import TRANSFORMS
from testimator.formulas.values import Basis, Factor, numbers
from testimator.formulas.variables import Variables
from testimator.least_squares import Fit, dependent_columns
from testimator.reading.data import Data
from testimator.reading.order import clock
from testimator.results.adequacy import Adequacy


def unlagged(variable: Node) -> Node:
    """The series of which a variable is a lag: log(x), for lag(log(x)) and for log(lag(x))."""
    if not isinstance(variable, Call):
        return variable
    if variable.function == "lag":
        return unlagged(variable.arguments[0])
    moving = [each for each in variable.arguments if columns_in(each)]
    if len(moving) != 1 or variable.function in TRANSFORMS:
        return variable
    inner = (unlagged(each) if each in moving else each for each in variable.arguments)
    return replace(variable, arguments=tuple(inner))


def columns_in(node: Node) -> set[Node]:
    return {each for each in walk(node) if isinstance(each, Column)}


def lags_of(series: Sequence[Node], depth: int) -> list[str]:
    return [show(lagged(each, lag), quoted=True) for each in series for lag in range(1, depth + 1)]


@dataclass
class Problem:
    data: Data
    formula: str
    order_by: str | None = None
    panel: str | None = None
    weights: str | None = None
    lags: int | None = None
    _columns: dict[str, Array] = field(default_factory=dict, init=False)

    def frame_of(self, formulas: Sequence[str]) -> ModelFrame:
        """With notices of its own, since each model loses different rows to its lags."""
        data = copy.copy(self.data)
        data.notices = list(self.data.notices)
        return ModelFrame(data, formulas, self.order_by, self.panel, self.weights)

    @cached_property
    def own(self) -> ModelFrame:
        frame = self.frame_of([self.formula])
        Models(frame).model(0)  # A fault of the user's formula is reported in its own words.
        return frame

    @cached_property
    def _variables(self) -> Variables:
        data = self.own.data
        return Variables(data, clock.of(data, self.order_by, self.panel))

    def columns_of(self, code: str) -> Array:
        """Those of a term that may be added, on all of the data's rows; NaN where it is missing."""
        if code not in self._columns:
            response = show(self.own.response, quoted=True)
            ((variable,),) = Names(self.data, []).formula(f"{response} ~ {code}").terms
            value = self._variables.value(variable)
            if isinstance(value, Factor):
                columns = 1.0 * (value.codes == np.arange(len(value.levels))[:, None])
            else:
                columns = value.matrix.T if isinstance(value, Basis) else numbers(value)[None]
            self._columns[code] = columns
        return self._columns[code]

    def code(self, term: Term) -> str:
        """With brackets, trend() and season() are not taken for columns of those names."""
        codes = [
            show(each, quoted=True) + "()" * (isinstance(each, Word) and self.data.has(each.text))
            for each in term.variables
        ]
        return ":".join(codes)

    @cached_property
    def series(self) -> list[Node]:
        """The response and the predictors that have lags: neither factors nor time itself."""
        time: set[Node] = {Word("trend")}
        time |= {Column(self.data.find(self.order_by), "")} if self.order_by else set()
        numeric = [t for t in self.own.terms[0] if len(t.variables) == 1 and not t.has_factor]
        predictors = [unlagged(term.variables[0]) for term in numeric]
        moving = [each for each in predictors if not time.intersection(walk(each))]
        return list(dict.fromkeys([self.own.response, *moving]))

    def compact(self, added: Sequence[str]) -> list[str]:
        """The lags first, with lag(x, 1:3) for the first three of x."""
        ranges, rest = [], list(added)
        for each in self.series:
            run = list(takewhile(rest.__contains__, lags_of([each], len(added))))
            rest = [code for code in rest if code not in run]
            ranges += [f"lag({show(each, quoted=True)}, 1:{len(run)})"] if run[1:] else run
        return ranges + rest

    def formula_with(self, added: Sequence[str]) -> str:
        parsed = self.own.parsed[0]
        terms = [self.code(term) for term in self.own.terms[0] if term.variables]
        offsets = [show(each, quoted=True) for each in parsed.offsets]
        right = [*([] if parsed.has_intercept else ["0"]), *terms, *self.compact(added), *offsets]
        return f"{show(parsed.response, quoted=True)} ~ {' + '.join(right) or 1}"


class Candidate:
    """`added` are terms as a formula has them."""

    def __init__(self, problem: Problem, added: Sequence[str]) -> None:
        self.problem, self.added = problem, list(added)
        for name in filter(problem.data.has, added):
            raise problem.data.error("rename it, since `respecify` adds a term of that name", name)
        self.formula = problem.formula_with(added)
        self.frame = problem.frame_of([self.formula])
        self.models = Models(self.frame)

    @cached_property
    def added_terms(self) -> list[Term]:
        own = {term.factors for term in self.problem.own.terms[0]}
        return [term for term in self.models.terms(0) if term.factors not in own]

    @cached_property
    def own_columns(self) -> list[int]:
        terms = [term for term in self.models.terms(0) if term not in self.added_terms]
        return [column for term in terms for column in term.columns]

    def independent(self, terms: Sequence[Term], given: Sequence[int]) -> list[Term]:
        """Those that add something to the `given` columns and to the terms before them."""
        kept, columns = [], list(given)
        for term in terms:
            if term.columns and not dependent_columns(self.models.triangle, columns + term.columns):
                kept.append(term)
                columns += term.columns
        return kept

    def without_redundant_terms(self) -> "Candidate":
        """Such as a trend beside the year, or the lag of what is constant within units."""
        self.models.require_rows(repr(self.formula), len(self.frame.names), spare_rows=3)
        kept = list(map(self.problem.code, self.independent(self.added_terms, self.own_columns)))
        return self if set(kept) == set(self.added) else Candidate(self.problem, kept)

    @cached_property
    def fit(self) -> Fit:
        return Fit(self.models.model(0, spare_rows=3), self.models.response)

    @cached_property
    def adequacy(self) -> Adequacy:
        return check_fit(self.frame, self.fit, self.formula, in_order=True, lags=self.problem.lags)
