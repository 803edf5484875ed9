"""The rows that can be used, and the variables' values there."""

from collections.abc import Mapping

import numpy as np

from testimator.arrays import Array
from testimator.errors import InputError, counted, listing
from testimator.formulas.syntax import Column, FormulaError, Node, blaming, show
from testimator.formulas.values import Basis, Factor, Truth, Value, is_missing, numbers, take
from testimator.formulas.variables import Variables
from testimator.reading.data import LARGEST
from testimator.reading.order.clock import Clock
from testimator.reading.order.times import holds_dates

MOST_LEVELS = 1000


class Cases:
    """As in R, variables are computed on every row, and incomplete rows go afterwards.

    `used_by` has each variable, with the text that it comes from. `placed_by` names the columns
    of time and units, and `sizes` the variables whose zero leaves a row with no weight.
    """

    def __init__(
        self,
        variables: Variables,
        clock: Clock,
        used_by: Mapping[Node, str],
        placed_by: list[str],
        sizes: list[Node],
    ) -> None:
        self.variables, self.data, missing = variables, variables.data, {}
        for node, text in used_by.items():
            with blaming(text):
                missing[show(node)] = self._lacking(node)
        if placed_by:
            missing[listing(placed_by)] = np.isnan(clock.by_row(clock.times))
        usable = self.data.complete_rows(missing)
        self.clock = clock.within(usable & ~self._weightless(usable, sizes))
        self.rows = self.clock.rows
        self._is_all = not placed_by and len(self.rows) == clock.size

    def _lacking(self, node: Node) -> Array:
        value = self.variables.value(node)
        if isinstance(value, str) or np.shape(is_missing(value)) != (len(self.data.frame),):
            raise FormulaError(f"{show(node)} is the same in every row")
        return self.variables.lacking(node)

    def _weightless(self, usable: Array, sizes: list[Node]) -> Array:
        empty = np.zeros(len(usable), bool)
        for value in map(self.variables.value, sizes):
            is_zero = ~value.matrix.any(axis=1) if isinstance(value, Basis) else numbers(value) == 0
            empty |= usable & is_zero
        if (empty == usable).all():
            raise self.data.error("no row has any weight or trials")
        if empty.any():
            self.data.notice(
                f"Dropped {counted(int(empty.sum()), 'row')} with a weight or trials of zero "
                f"(row {listing(self.data.frame.index[empty], 5)})."
            )
        return empty

    def refusal(self, cause: str, row: int | None, node: Node | None = None) -> InputError:
        """`row` is a place among the cases."""
        column = node.name if isinstance(node, Column) else None
        return self.data.error(cause, column, None if row is None else self.rows[row])

    def require_finite(self, name: str, values: Array) -> None:
        if values.dtype.kind == "f" and (unusable := ~(np.abs(values) < LARGEST)).any():
            row = int(unusable.argmax())
            raise self.refusal(f"{name} is {values[row]} there", row)

    def value(self, node: Node) -> Value:
        """A factor keeps only the levels that are used. A plain column is not copied."""
        value = self.variables.value(node)
        value = value if self._is_all else take(value, self.rows)
        if isinstance(value, Factor):
            is_used = np.bincount(value.codes, minlength=len(value.levels)) > 0
            levels = [level for level, used in zip(value.levels, is_used, strict=True) if used]
            return Factor((np.cumsum(is_used) - 1)[value.codes], levels, value.contrast)
        if not isinstance(node, Column):
            for values in value.matrix.T if isinstance(value, Basis) else [numbers(value)]:
                self.require_finite(show(node), values)
        return value

    def predictor(self, node: Node) -> Value:
        value, name = self.value(node), show(node)
        if isinstance(value, Truth) and np.ptp(value.values) == 0:
            raise self.data.error(f"{name} is constant: it is {bool(value.values[0])} in every row")
        if isinstance(value, Factor):
            self._require_a_factor(node, value.levels)
            used, counts = set(value.levels), np.bincount(value.codes)
            if lost := [each for each in self.variables.value(node).levels if each not in used]:
                self.data.notice(f"No row that is used has the level {listing(lost)} of {name!r}.")
            if single := [repr(value.levels[code]) for code in np.flatnonzero(counts == 1)]:
                self.data.notice(f"Only one row has the level {listing(single)} of {name!r}.")
        return value

    def _require_a_factor(self, node: Node, levels: list[str]) -> None:
        name, count = show(node), len(levels)
        if count > max(10, len(self.rows) * 0.6) and isinstance(node, Column):
            cause = f"holds {count:,} different texts, such as {levels[0]!r}; if it is a factor"
            advice = f"{cause}, write C({name}), and if they are numbers, as.numeric({name})"
            if holds_dates(self.data, name):
                advice = "holds dates; name it in `order_by`, and use trend or season as a term"
            raise self.data.error(advice, name)
        if count > MOST_LEVELS:
            raise self.data.error(f"{count:,} levels are past the limit of {MOST_LEVELS:,}", name)
        if count < 2:
            raise self.data.error(f"is constant: every row has {levels[0]!r}", name)
