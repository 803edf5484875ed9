"""The model frame: the response and columns of several formulas, on the rows that all can use."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from testimator import options
from testimator.arrays import Array
from testimator.errors import InputError, listing
from testimator.formulas import coding
from testimator.formulas.cases import Cases
from testimator.formulas.coding import Coding
from testimator.formulas.names import Names
from testimator.formulas.recipe import Recipe
from testimator.formulas.responses import FAMILIES, Responses
from testimator.formulas.syntax import Node, Word, blaming, show, walk
from testimator.formulas.terms import Formula
from testimator.formulas.values import Basis, Factor, numbers
from testimator.formulas.variables import Variables, is_of_time
from testimator.least_squares import CONSTANT
from testimator.reading.data import Data
from testimator.reading.order import clock
from testimator.reading.order.calendar import Calendar

MOST_COLUMNS = 2000
MOST_CELLS = 1e9
ROWS_AS_TIME = "Took the order of the rows as time, since no `order_by` names a column."


@dataclass(frozen=True)
class Term:
    variables: tuple[Node, ...]
    """None for the intercept."""
    columns: list[int]
    has_factor: bool = False

    @property
    def name(self) -> str:
        return ":".join(map(show, self.variables)) or "Intercept"

    @property
    def code(self) -> str:
        """As it is written in a formula."""
        return ":".join(show(each, quoted=True) for each in self.variables) or "1"

    @cached_property
    def factors(self) -> frozenset[Node]:
        return frozenset(self.variables)


def _name(option: str, value: object) -> str | None:
    if not (value is None or np.isscalar(value)):
        raise InputError(f"{option} takes the name of a column of the data, not its values")
    return None if value is None else str(value)


class ModelFrame:
    """`names` and `columns` start with the constant; each formula has its `terms` among them.

    `rows` are positions in the data, by unit and then by time. A binomial `y` holds proportions,
    and its `weights` the trials.
    """

    def __init__(
        self,
        data: Data,
        formulas: Sequence[str],
        order_by: str | None = None,
        panel: str | None = None,
        weights: str | None = None,
        family: str = "normal",
    ) -> None:
        self.data, self.formulas = data, list(formulas)
        self.family = options.choice("family", family, FAMILIES)
        self.order_by, self.panel = _name("order_by", order_by), _name("panel", panel)
        self.weights_name = _name("weights", weights)
        self._parse()
        self._select_cases()
        self.y, self.weights = self._response()
        self.names, self.columns = ["Intercept"], [np.broadcast_to(1.0, self.n)]
        self._indices: dict[frozenset[str], int] = {}
        self._codings: list[tuple[list[Coding], list[int]]] = []
        self.terms = [self._terms(*pair) for pair in zip(self.parsed, formulas, strict=True)]
        self.offsets = [self._offset(formula) for formula in self.parsed]
        # The smallest model's offset serves all: a larger one absorbs the difference.
        self._smallest = int(np.argmin([sum(len(t.columns) for t in each) for each in self.terms]))
        self.offset = self.offsets[self._smallest]

    def _parse(self) -> None:
        names = Names(self.data, [each for each in (self.weights_name, self.panel) if each])
        self.parsed: list[Formula] = []
        self._predictors: dict[Node, str] = {}
        for text in self.formulas:
            if not isinstance(text, str):
                raise InputError(f"a formula is text such as 'y ~ a + b', not {text!r}")
            with blaming(text):
                self.parsed.append(formula := names.formula(text))
                for term in [*formula.terms, formula.offsets]:
                    self._predictors |= dict.fromkeys(term, text)
        self.response = self.parsed[0].response
        self.response_name = show(self.response)
        if any(formula.response != self.response for formula in self.parsed):
            raise InputError(f"the formulas need the same response: {listing(self.formulas)}")
        self._weights = names.expression(self.weights_name) if self.weights_name else None

    def _select_cases(self) -> None:
        used_by = {self.response: self.formulas[0]} | self._predictors
        used_by |= {self._weights: str(self.weights_name)} if self._weights else {}
        self._of_time = {part for node in used_by for part in walk(node) if is_of_time(part)}
        self.uses_time = bool(self._of_time)
        if self.uses_time and not self.order_by:
            self.data.notice(ROWS_AS_TIME)
            if not self.panel and self._of_time != {Word("trend")}:
                clock.require_one_series(self.data)
        variables = Variables(self.data, whole := clock.of(self.data, self.order_by, self.panel))
        sizes = [self._weights] if self._weights else []
        with blaming(self.formulas[0]):
            if not self.family.endswith("binomial"):
                variables.prefer_numbers(self.response)
            elif isinstance(variables.value(self.response), Basis):
                sizes.append(self.response)
        placed_by = [each for each in (self.order_by, self.panel) if each]
        with blaming(str(self.weights_name)):
            self._cases = Cases(variables, whole, used_by, placed_by, sizes)
        self.clock, self.rows, self.n = self._cases.clock, self._cases.rows, len(self._cases.rows)
        self.periods, self.units, self.season = (
            self.clock.periods,
            self.clock.units,
            self.clock.season,
        )
        self._values = {node: self._cases.predictor(node) for node in self._predictors}

    def _response(self) -> tuple[Array, Array | None]:
        cases, weights = self._cases, None
        if self._weights:
            with blaming(str(self.weights_name)):
                weights = numbers(cases.value(self._weights))
            for row in np.flatnonzero(weights < 0)[:1]:
                raise cases.refusal(f"the weight {weights[row]:g} is negative", row, self._weights)
        refuse = partial(cases.refusal, node=self.response)
        responses = Responses(self.response_name, self.family, refuse, self.data.notice)
        y, weights = responses.of(cases.value(self.response), weights)
        has_offset = any(formula.offsets for formula in self.parsed)
        are_rates = has_offset and self.family.endswith("poisson") and y[0] > 0
        if self.n > 1 and np.ptp(y) == 0 and not are_rates:
            raise self.data.error(f"the response {self.response_name} is constant, at {y[0]:g}")
        return y, weights

    def _terms(self, formula: Formula, text: str) -> list[Term]:
        with blaming(text):
            coded = list(coding.codings(formula, self._values))
        width = sum(math.prod(len(part.suffixes) for part in parts) for parts in coded)
        if width > MOST_COLUMNS or width * self.n > MOST_CELLS:
            raise InputError(
                f"{text[:60]!r} makes {width:,} columns of {self.n:,} rows; the limits are "
                f"{MOST_COLUMNS:,} columns and {MOST_CELLS:.0e} cells"
            )
        terms = [Term((), [CONSTANT])] if formula.has_intercept else []
        for variables, parts in zip(formula.terms, coded, strict=True):
            has_factor = any(coding.spans_constant(self._values[each]) for each in variables)
            terms.append(Term(variables, self._add(parts), has_factor))
        return terms

    def _add(self, parts: list[Coding]) -> list[int]:
        """A term's columns, of which an earlier formula may have made some: a:b is b:a."""
        labels = list(coding.crossed([part.names for part in parts]))
        if not all(frozenset(label) in self._indices for label in labels):
            for label, values in zip(labels, coding.columns_of(parts, self._values), strict=True):
                if self._indices.setdefault(frozenset(label), len(self.names)) == len(self.names):
                    name = ":".join(label)
                    if len(label) > 1:
                        self._cases.require_finite(name, values)
                    self.names.append(f"`{name}`" if name in self.names else name)
                    self.columns.append(values)
            self._codings.append((parts, [self._indices[frozenset(label)] for label in labels]))
        return [self._indices[frozenset(label)] for label in labels]

    def _offset(self, formula: Formula) -> Array | None:
        return (
            np.sum([self._values[each] for each in formula.offsets], 0) if formula.offsets else None
        )

    @property
    def times(self) -> Array:
        """Each row's time from 0, on a scale that the units share."""
        return self.clock.times

    @cached_property
    def root_weights(self) -> Array | None:
        """What scales each row to equal variance; the mean square is 1."""
        return None if self.weights is None else np.sqrt(self.weights / self.weights.mean())

    @cached_property
    def recipe(self) -> Recipe:
        levels = {
            node: each.levels for node, each in self._values.items() if isinstance(each, Factor)
        }
        offsets, learned = self.parsed[self._smallest].offsets, self._cases.variables.learned
        if self.order_by and self._of_time & {Word("trend"), Word("season")}:
            learned.calendar = Calendar.of(self.data, self.order_by, self.clock)
        return Recipe(self.names, self._codings, offsets, self._weights, levels, learned)
