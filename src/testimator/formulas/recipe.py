"""Make a model frame's columns for new rows."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from testimator.arrays import Array
from testimator.errors import InputError, listing
from testimator.formulas import coding
from testimator.formulas.coding import Coding
from testimator.formulas.syntax import Call, Column, FormulaError, Node, show, walk
from testimator.formulas.values import Value, factor, numbers, take
from testimator.formulas.variables import Learned, Variables, is_of_time
from testimator.reading.data import Data


@dataclass(frozen=True)
class NewRows:
    rows: Array
    """The positions of the rows that lack no value."""
    columns: Array
    """Those rows, with a value for every column of the frame."""
    offset: Array


@dataclass(frozen=True)
class Recipe:
    """Holds none of the data, so that a result can keep it."""

    names: list[str]
    terms: list[tuple[list[Coding], list[int]]]
    offsets: list[Node]
    weights: Node | None
    levels: dict[Node, list[str]]
    learned: Learned

    @property
    def variables(self) -> list[Node]:
        coded = [part.variable for parts, _ in self.terms for part in parts]
        return list(dict.fromkeys([*coded, *self.offsets]))

    def new_rows(self, data: Data) -> NewRows:
        variables, complete = Variables(data, learned=self.learned), np.ones(len(data.frame), bool)
        try:
            for node in self.variables:
                complete &= ~variables.lacking(node)
        except FormulaError as error:
            raise data.error(str(error)) from None
        rows = np.flatnonzero(complete)
        values = {node: take(self._value(node, variables), rows) for node in self.variables}
        columns = np.ones((len(rows), len(self.names) + 1), order="F")
        columns[:, -1] = sum(values[node] for node in self.offsets)
        with np.errstate(all="ignore"):
            for parts, indices in self.terms:
                columns[:, indices] = np.transpose(list(coding.columns_of(parts, values)))
        for row, column in np.argwhere(~np.isfinite(columns))[:1]:
            name = [*self.names, "the offset"][column]
            raise data.error(f"{name} is not finite there", row=rows[row])
        return NewRows(rows, columns[:, :-1], columns[:, -1])

    def _value(self, node: Node, variables: Variables) -> Value:
        value = variables.value(node)
        return (
            variables.recoded(node, factor(value), self.levels[node])
            if node in self.levels
            else value
        )

    def weights_of(self, data: Data) -> Array | float:
        if self.weights is None:
            return 1.0
        for name in (node.name for node in walk(self.weights) if isinstance(node, Column)):
            if not data.has(name):
                raise data.error(f"a prediction interval needs each row's weight, from {name!r}")
        weights = numbers(Variables(data, learned=self.learned).value(self.weights))
        for row in np.flatnonzero(weights <= 0)[:1]:
            raise data.error(f"the weight {show(self.weights)} must be positive", row=row)
        return weights

    def point(self, given: dict[str, str], data: Data) -> Array:
        """Every column's value at one point, whose variables are columns of `data`."""
        truths = {"true": True, "false": False}
        cells = {name: [truths.get(text.lower(), text)] for name, text in given.items()}
        point = Data(pd.DataFrame(cells, index=[1]), "at", has_own_types=False)
        # The offset is the same in every model, so it cancels from the loss.
        without_offset = replace(self, offsets=[])
        inputs = [part for node in without_offset.variables for part in _inputs(node)]
        if not any(map(is_of_time, inputs)):
            for name in given:
                data.find(name)
        if lacking := [n.name for n in inputs if isinstance(n, Column) and not point.has(n.name)]:
            raise InputError(f"at needs a value for {listing(dict.fromkeys(lacking))}")
        found = without_offset.new_rows(point)
        if not len(found.rows):
            raise InputError("at: a value is missing")
        return found.columns[0]


def _inputs(node: Node) -> list[Node]:
    """What a variable is computed from. A lag counts as given."""
    if is_of_time(node) or not isinstance(node, Call):
        return [node]
    return [
        part for each in (*node.arguments, *dict(node.keywords).values()) for part in _inputs(each)
    ]
