"""The model frame: the response and columns of several formulas, on the rows that all can use."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from testimator import options
from testimator.arrays import Array
from testimator.errors import InputError, counted, listing
from testimator.formulas import coding
from testimator.formulas.coding import Coding
from testimator.formulas.names import Names
from testimator.formulas.recipe import Recipe
from testimator.formulas.responses import FAMILIES, Responses
from testimator.formulas.syntax import Column, FormulaError, Node, Word, show, walk
from testimator.formulas.terms import Formula
from testimator.formulas.values import Basis, Factor, Truth, Value, is_missing, numbers, take
from testimator.formulas.variables import Variables, is_of_time
from testimator.least_squares import CONSTANT
from testimator.reading import clock
from testimator.reading.data import LARGEST, Data

MOST_COLUMNS = 2000
MOST_CELLS = 1e9
MOST_LEVELS = 1000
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


@contextmanager
def blaming(text: str) -> Iterator[None]:
    try:
        yield
    except (FormulaError, RecursionError) as error:
        cause = error if isinstance(error, FormulaError) else "it is nested too deeply"
        shown = text if len(text) < 200 else f"{text[:196]} ..."
        raise InputError(f"cannot use the formula {shown!r}: {cause}") from None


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
        self.order_by, self.panel, self.weights_name = (
            None if each is None else str(each) for each in (order_by, panel, weights)
        )
        self._parse()
        self._evaluate()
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
        self._used_by: dict[Node, str] = {}
        for text in self.formulas:
            if not isinstance(text, str):
                raise InputError(f"a formula is text such as 'y ~ a + b', not {text!r}")
            with blaming(text):
                self.parsed.append(formula := names.formula(text))
                for term in [(formula.response,), *formula.terms, formula.offsets]:
                    self._used_by |= dict.fromkeys(term, text)
        self.response = self.parsed[0].response
        self.response_name = show(self.response)
        if any(formula.response != self.response for formula in self.parsed):
            raise InputError(f"the formulas need the same response: {listing(self.formulas)}")

    def _evaluate(self) -> None:
        """As in R, variables are computed on every row, and incomplete rows go afterwards."""
        of_time = {part for node in self._used_by for part in walk(node) if is_of_time(part)}
        self.uses_time = bool(of_time)
        if self.uses_time and not self.order_by:
            self.data.notice(ROWS_AS_TIME)
            if not self.panel and of_time != {Word("trend")}:
                clock.require_one_series(self.data)
        whole_clock = clock.of(self.data, self.order_by, self.panel)
        self._variables, missing = Variables(self.data, whole_clock), {}
        for node, text in self._used_by.items():
            with blaming(text):
                missing[show(node)] = self._lacking(node)
        if self.order_by or self.panel:
            places = listing(filter(None, (self.order_by, self.panel)))
            missing[places] = np.isnan(whole_clock.by_row(whole_clock.times))
        if self.weights_name:
            missing[self.weights_name] = np.isnan(self.data.numbers(self.weights_name))
        usable = self.data.complete_rows(missing)
        self.clock = whole_clock.within(usable & ~self._weightless(usable))
        self.rows, self.periods, self.units = self.clock.rows, self.clock.periods, self.clock.units
        self.n, self.season = len(self.rows), self.clock.season
        self._values = {node: self._on_rows(node) for node in self._used_by}

    def _lacking(self, node: Node) -> Array:
        value = self._variables.value(node)
        if isinstance(value, str) or np.shape(is_missing(value)) != (len(self.data.frame),):
            raise FormulaError(f"{show(node)} is the same in every row")
        return self._variables.lacking(node)

    def _weightless(self, usable: Array) -> Array:
        """Rows with no weight or no trials, which count for nothing."""
        response, empty = self._variables.value(self.response), np.zeros(len(usable), bool)
        if isinstance(response, Basis) and self.family.endswith("binomial"):
            empty |= usable & ~response.matrix.any(axis=1)
        if self.weights_name:
            weights = self.data.numbers(self.weights_name)
            if (negative := usable & (weights < 0)).any():
                row = int(negative.argmax())
                raise self.data.error(
                    f"the weight {weights[row]:g} is negative", self.weights_name, row
                )
            empty |= usable & (weights == 0)
        if (empty == usable).all():
            raise self.data.error("no row has any weight or trials")
        if empty.any():
            self.data.notice(
                f"Dropped {counted(int(empty.sum()), 'row')} with a weight or trials of zero "
                f"(row {listing(self.data.frame.index[empty], 5)})."
            )
        return empty

    def _on_rows(self, node: Node) -> Value:
        value = self._variables.value(node)
        if self.order_by or self.panel or self.n < len(self.data.frame):  # Else it needs no copy.
            value = take(value, self.rows)
        if isinstance(value, Factor):
            return self._with_used_levels(node, value)
        for values in value.matrix.T if isinstance(value, Basis) else [numbers(value)]:
            if not isinstance(node, Column):
                self._require_finite(show(node), values)
        if isinstance(value, Truth) and np.ptp(value.values) == 0 and node != self.response:
            raise self.data.error(
                f"{show(node)} is constant: it is {bool(value.values[0])} in every row"
            )
        return value

    def _require_finite(self, name: str, values: Array) -> None:
        if values.dtype.kind == "f" and (unusable := ~(np.abs(values) < LARGEST)).any():
            raise self._refusal(
                f"{name} is {values[unusable.argmax()]} there", int(unusable.argmax())
            )

    def _refusal(self, cause: str, row: int | None, column: str | None = None) -> InputError:
        return self.data.error(cause, column, None if row is None else self.rows[row])

    def _with_used_levels(self, node: Node, value: Factor) -> Factor:
        name, counts = show(node), np.bincount(value.codes, minlength=len(value.levels))
        levels = np.array(value.levels, object)
        used = Factor(
            (np.cumsum(counts > 0) - 1)[value.codes], list(levels[counts > 0]), value.contrast
        )
        if node == self.response:
            return used
        if (count := len(used.levels)) > MOST_LEVELS:
            raise self.data.error(f"{count:,} levels are past the limit of {MOST_LEVELS:,}", name)
        if count > max(10, self.n * 0.6) and isinstance(node, Column):
            cause = f"holds {count} different texts, such as {used.levels[0]!r}"
            raise self.data.error(f"{cause}; if it is a factor, write C({name})", name)
        if count < 2:
            raise self.data.error(f"is constant: every row has {used.levels[0]!r}", name)
        if len(lost := levels[counts == 0]):
            self.data.notice(f"No row that is used has the level {listing(lost)} of {name!r}.")
        if len(single := levels[counts == 1]):
            self.data.notice(
                f"Only one row has the level {listing(map(repr, single))} of {name!r}."
            )
        return used

    def _response(self) -> tuple[Array, Array | None]:
        name, column = self.response_name, getattr(self.response, "name", None)
        weights = self.data.numbers(self.weights_name)[self.rows] if self.weights_name else None
        responses = Responses(
            name,
            self.family,
            lambda cause, row: self._refusal(cause, row, column),
            self.data.notice,
        )
        y, weights = responses.of(self._values[self.response], weights)
        if self.n > 1 and np.ptp(y) == 0:
            raise self.data.error(f"the response {name} is constant, at {y[0]:g}")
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
                        self._require_finite(name, values)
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
        offsets = self.parsed[self._smallest].offsets
        return Recipe(self.names, self._codings, offsets, levels, self._variables.learned)
