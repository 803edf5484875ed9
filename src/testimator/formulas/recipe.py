"""Make a model frame's columns for new rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from testimator.arrays import Array
from testimator.errors import InputError, listing
from testimator.formulas import coding
from testimator.formulas.coding import Coding
from testimator.formulas.syntax import Call, Column, FormulaError, Node, show
from testimator.formulas.values import Value, factor, take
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
    levels: dict[Node, list[str]]
    learned: Learned

    @property
    def variables(self) -> list[Node]:
        coded = [part.variable for parts, _ in self.terms for part in parts]
        return list(dict.fromkeys([*coded, *self.offsets]))

    @property
    def needed(self) -> list[str]:
        """The columns that new rows must have. A lag or the trend is one, under its own name."""

        def inputs(node: Node) -> list[str]:
            if isinstance(node, Column) or is_of_time(node):
                return [getattr(node, "name", show(node))]
            if not isinstance(node, Call):
                return []
            return [
                name
                for each in (*node.arguments, *dict(node.keywords).values())
                for name in inputs(each)
            ]

        return list(dict.fromkeys(name for node in self.variables for name in inputs(node)))

    def new_rows(self, data: Data) -> NewRows:
        for name in self.needed:
            data.find(name)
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

    def point(self, given: dict[str, str], data: Data) -> Array:
        """Every column's value at one point, whose variables are columns of `data`."""
        truths = {"true": True, "false": False}
        cells = {name: [truths.get(text.lower(), text)] for name, text in given.items()}
        point = Data(pd.DataFrame(cells, index=[1]), "at")
        needed = Data(pd.DataFrame(columns=self.needed))
        for name in filter(lambda name: not needed.has(name), given):
            data.find(name)
        # The offset is the same in every model, so it cancels from the loss.
        without_offset = Recipe(self.names, self.terms, [], self.levels, self.learned)
        if lacking := [name for name in without_offset.needed if not point.has(name)]:
            raise InputError(f"at needs a value for {listing(lacking)}")
        found = without_offset.new_rows(point)
        if not len(found.rows):
            raise InputError("at: a value is missing")
        return found.columns[0]
