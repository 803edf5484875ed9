"""The columns of several formulas, on the rows that all of them can use."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from formulaic import SimpleFormula

from testimator.arrays import Array
from testimator.errors import InputError, counted, listing
from testimator.formulas.arithmetic import FUNCTIONS
from testimator.formulas.parsing import blaming, parse
from testimator.formulas.variables import ALIAS, Variables
from testimator.least_squares import CONSTANT, Model, compress, dependent_columns
from testimator.reading.data import LARGEST, Data

MOST_COLUMNS = 2000
MOST_CELLS = 1e9


@dataclass(frozen=True)
class Term:
    name: str
    factors: frozenset[str]
    columns: list[int]


class Design:
    """`names` and `columns` start with the constant; each formula has its `terms` among them."""

    ROWS_AS_TIME = "Took the order of the rows as time, since no `order_by` names a column."

    def __init__(self, data: Data, formulas: Sequence[str], order_by: str | None = None) -> None:
        self.data, self.formulas = data, list(formulas)
        self.variables = Variables(self.data, None if order_by is None else str(order_by))
        responses, sides = zip(*(parse(text, self.variables) for text in formulas), strict=True)
        self.response_code = str(responses[0][0])
        self.response_name = self.variables.decode(self.response_code)
        if any(response != responses[0] for response in responses):
            raise InputError(f"the formulas need the same response: {listing(formulas)}")
        self._select_rows([term for side in (responses[0], *sides) for term in side])
        self.names, self.columns = ["Intercept"], [np.broadcast_to(1.0, self.n)]
        self._indices: dict[tuple[str, ...], int] = {("Intercept",): CONSTANT}
        self._recipes: list[tuple[Any, list[int]]] = []
        self.terms = [self._add(side, text) for side, text in zip(sides, formulas, strict=True)]
        self.y = self._evaluate_response(responses[0])
        self.triangle, self.response = compress(self.columns[1:], self.y)

    def _select_rows(self, terms: list[Any]) -> None:
        variables = self.variables
        text = " ".join(factor.expr for term in terms for factor in term.factors)
        used = dict.fromkeys(ALIAS.findall(text))
        values = {alias: variables.values(alias) for alias in used}
        for alias in ALIAS.findall(self.response_code):
            if isinstance(values[alias], pd.Categorical):
                values[alias] = variables.numbers(alias)
        missing = {variables.shown[alias]: pd.isna(each) for alias, each in values.items()}
        order = variables.clock.rows
        if variables.order_by:
            missing[variables.order_by] = np.bincount(order, minlength=len(self.data.frame)) == 0
        elif variables.computed:
            self.data.notice(self.ROWS_AS_TIME)
        kept = self.data.complete_rows(missing)[order]
        self.rows, self.periods = order[kept], variables.clock.periods[kept]
        self.n = len(self.rows)
        if variables.order_by or not kept.all():
            values = {alias: each[self.rows] for alias, each in values.items()}
        self._values = {alias: self._with_used_levels(alias, v) for alias, v in values.items()}

    def _with_used_levels(self, alias: str, values: Any) -> Any:
        if not isinstance(values, pd.Categorical):
            return values
        used, name = values.remove_unused_categories(), self.variables.shown[alias]
        if lost := [level for level in values.categories if level not in used.categories]:
            self.data.notice(f"No row that is used has the level {listing(lost)} of {name!r}.")
        if single := list(used.categories[np.bincount(used.codes) == 1]):
            self.data.notice(
                f"Only one row has the level {listing(map(repr, single))} of {name!r}."
            )
        if len(used.categories) < 2:
            raise self.data.error(f"is constant: every row has {used.categories[0]!r}", name)
        return used

    def _add(self, side: SimpleFormula, text: str) -> list[Term]:
        """Evaluate one formula's terms. Plain numeric columns are used where they lie, uncopied."""
        uses = Counter(factor.expr for term in side for factor in term.factors)
        if self.response_code in uses:
            raise InputError(f"the response {self.response_name} is also a term of {text!r}")
        self._require_room(side, text)
        alone = [name for name in map(str, side) if uses[name] == 1]
        plain = [name for name in alone if isinstance(self._values.get(name), np.ndarray)]
        columns = {alias: [self._index(alias, self._values[alias])] for alias in plain}
        self._recipes += list(columns.items())
        rest = [term for term in side if str(term) not in columns]
        if any(str(term) != "1" for term in rest):
            with blaming(text, self.variables):
                matrix = self._materialise(rest)
            spec = matrix.model_spec
            pairs = zip(spec.column_names, np.asarray(matrix, float).T, strict=True)
            indices = [self._index(name, self._finite(name, values)) for name, values in pairs]
            self._recipes.append((spec, indices))
            columns |= {str(t): [indices[i] for i in at] for t, at in spec.term_indices.items()}
        return [
            Term(
                self.variables.decode(":".join(factor.expr for factor in term.factors)),
                frozenset(factor.expr for factor in term.factors) - {"1"},
                columns.get(str(term), [CONSTANT]),
            )
            for term in side
        ]

    def _materialise(self, terms: list[Any]) -> Any:
        needed = dict.fromkeys(ALIAS.findall(str(terms)))
        frame = pd.DataFrame({a: self._values[a] for a in needed}, range(self.n), copy=False)
        formula = SimpleFormula(terms, _ordering="none")
        return formula.get_model_matrix(frame, FUNCTIONS, na_action="ignore", output="numpy")

    def _require_room(self, side: SimpleFormula, text: str) -> None:
        def width(expression: str) -> int:
            inner = [self._values[alias] for alias in ALIAS.findall(expression)]
            return max([len(getattr(values, "categories", "12")) - 1 for values in inner] + [1])

        columns = sum(math.prod(width(factor.expr) for factor in term.factors) for term in side)
        if columns > MOST_COLUMNS or columns * self.n > MOST_CELLS:
            raise InputError(
                f"{text[:60]!r} makes {columns:,} columns of {self.n:,} rows; the limits are "
                f"{MOST_COLUMNS:,} columns and {MOST_CELLS:.0e} cells"
            )

    def _index(self, name: str, values: Array) -> int:
        key = tuple(sorted(re.split(r":(?=_v\d+_|\w+\()", name)))  # a:b is b:a.
        if key not in self._indices:
            self._indices[key] = len(self.names)
            shown = self.variables.decode(name)
            self.names.append("`Intercept`" if shown == "Intercept" else shown)
            self.columns.append(values)
        return self._indices[key]

    def _finite(self, name: str, values: Array) -> Array:
        if (unusable := ~(np.abs(values) < LARGEST)).any():
            first = unusable.argmax()
            cause = f"{self.variables.decode(name)} is {values[first]} there"
            raise self.data.error(cause, row=self.rows[first])
        return values

    def _evaluate_response(self, side: SimpleFormula) -> Array:
        y = self._values.get(self.response_code)
        if y is None:
            with blaming(self.formulas[0], self.variables):
                (y,) = np.asarray(self._materialise(list(side)), float).T
        if self.n > 1 and np.ptp(self._finite(self.response_code, y)) == 0:
            raise self.data.error(f"the response {self.response_name} is constant, at {y[0]:g}")
        return y

    def model(self, index: int, spare_rows: int = 1) -> Model:
        """The model of one formula, if it has `spare_rows` more rows than independent columns."""
        columns = [column for term in self.terms[index] for column in term.columns]
        self.require_rows(repr(self.formulas[index]), len(columns), spare_rows)
        if dependent := dependent_columns(self.triangle, columns):
            names = [self.names[column] for column in dependent]
            cause = f"the columns {listing(names, 20)} are linearly dependent; drop one"
            if len(set(dependent) - {CONSTANT}) == 1:
                cause = f"the column {names[-1]} is constant; drop it"
            raise self.data.error(f"in {self.formulas[index]!r}, {cause}")
        return Model(self.triangle, columns)

    def require_rows(self, model: str, size: int, spare_rows: int) -> None:
        if self.n < size + spare_rows:
            raise self.data.error(
                f"{model} has {counted(size, 'coefficient')} and needs at least "
                f"{size + spare_rows} complete rows; there are {self.n}"
            )

    def point(self, given: dict[str, str]) -> Array:
        """Every column's value where the variables have the given values."""
        text = " ".join(factor for terms in self.terms for term in terms for factor in term.factors)
        row = self.variables.point(given, {a: self._values[a] for a in sorted(ALIAS.findall(text))})
        point = np.ones(len(self.names))
        for recipe, indices in self._recipes:
            with blaming(self.formulas[0], self.variables):
                is_alias = isinstance(recipe, str)
                values = row[recipe] if is_alias else recipe.get_model_matrix(row, FUNCTIONS)
            point[indices] = np.ravel(values)
        if not np.isfinite(point).all():
            raise InputError(f"at: {self.names[np.isfinite(point).argmin()]} is not finite there")
        return point
