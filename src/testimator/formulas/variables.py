"""Evaluate a formula's variables on a table. Only the functions that are listed can be called."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial, reduce
from typing import Any

import numpy as np

from testimator.arrays import Array
from testimator.errors import InputError, listing
from testimator.formulas.functions import CONSTANTS, FUNCTIONS
from testimator.formulas.syntax import (
    COMPARISONS,
    STRENGTH,
    Call,
    Column,
    Constant,
    FormulaError,
    Node,
    Word,
    show,
)
from testimator.formulas.transforms import TRANSFORMS
from testimator.formulas.values import (
    Factor,
    Truth,
    Value,
    factor,
    is_constant,
    is_missing,
    label,
    numbers,
    places,
    several,
    take,
    whole,
)
from testimator.reading.data import Data
from testimator.reading.order.calendar import Calendar
from testimator.reading.order.clock import Clock

OF_TIME = ("lag", "diff", "trend", "season")
CONDITIONAL = ("ifelse", "C", "cut", "relevel", "&", "|", "!", *COMPARISONS)
"""As in R, these take an undefined number for a missing one."""
LONGEST_LAG = 100_000
NAMED = sorted({*FUNCTIONS, *TRANSFORMS, "lag", "diff", "factor"} - {*STRENGTH, "("}, key=str.lower)


@dataclass
class Learned:
    """What the data taught the formulas, which new rows follow."""

    kinds: dict[Node, type] = field(default_factory=dict)
    """Whether a column or a lag holds numbers, truths or levels."""
    levels: dict[Node, list[str]] = field(default_factory=dict)
    """Of whatever is made a factor."""
    transforms: dict[Node, Callable[[Array], Value]] = field(default_factory=dict)
    calendar: Calendar | None = None


def is_of_time(node: Node) -> bool:
    if isinstance(node, Call):
        return node.function in ("lag", "diff")
    return isinstance(node, Word) and node.text in OF_TIME[2:]


class Variables:
    """With what was `learned`, the rows are new, and bring their lags as columns."""

    def __init__(
        self, data: Data, clock: Clock | None = None, learned: Learned | None = None
    ) -> None:
        self.data, self.clock = data, clock
        self.are_new, self.learned = learned is not None, learned or Learned()
        self._values: dict[Node, Value] = {}

    def value(self, node: Node) -> Value:
        if node not in self._values:
            with np.errstate(all="ignore"):
                value = self._evaluate(node)
            is_number = isinstance(value, np.ndarray | np.floating) and value.ndim == 0
            self._values[node] = float(value) if is_number else value
        return self._values[node]

    def _evaluate(self, node: Node) -> Value:
        if isinstance(node, Constant):
            return node.value
        if isinstance(node, Column) or is_of_time(node):
            if self.are_new:
                return self._of_new_rows(node)
            value = self._column(node.name) if isinstance(node, Column) else self._of_time(node)
            self.learned.kinds[node] = type(value)
            return value
        if isinstance(node, Word):
            if node.text not in CONSTANTS:
                raise FormulaError(f"{node.text!r} is out of place")
            return CONSTANTS[node.text]
        if node.function in TRANSFORMS:
            return self._transformed(node)
        if node.function not in FUNCTIONS:
            raise FormulaError(
                f"there is no function {node.function!r}; there are {listing(NAMED, 99)}"
            )
        if node.function == "C" and node.arguments:
            return self._call(node, FUNCTIONS["C"], self._as_factor(node.arguments[0]))
        if node.function in ("==", "!=", "%in%") and not self.are_new:
            self._require_levels(*node.arguments)
            self._require_levels(*node.arguments[::-1])
        return self._call(node, FUNCTIONS[node.function])

    def _call(self, node: Call, function: Callable[..., Any], *first: Value) -> Any:
        """`first` stands in for the first argument."""
        arguments = [*first, *map(self.value, node.arguments[len(first) :])]
        keywords = {name.replace(".", "_"): self.value(value) for name, value in node.keywords}
        try:
            inspect.signature(function).bind(*arguments, **keywords)
        except TypeError as error:
            takes = listing(inspect.signature(function).parameters)
            raise FormulaError(f"in {show(node)}, the arguments are not ({takes})") from error
        try:
            return function(*arguments, **keywords)
        except FormulaError as error:
            raise FormulaError(f"in {show(node)}, {error}") from error

    def prefer_numbers(self, node: Node) -> None:
        """For a response, which is never a factor. Two words are left for their own refusal."""
        if not isinstance(node, Column):
            return
        column = self.data.column(node.name)
        if column.dtype.kind == "O" and column.nunique() != 2:
            self._values[node] = self.data.numbers(node.name)

    def _of_new_rows(self, node: Node) -> Value:
        kind, calendar = self.learned.kinds[node], self.learned.calendar
        if isinstance(node, Column):
            return self._read(node.name, kind)
        for name in self.data.names:
            if _compact(name) == _compact(show(node)):
                return self._read(name, kind)
        if isinstance(node, Word) and calendar:
            times, phases = calendar.place(self.data)
            return times + 1 if node.text == "trend" else factor(phases + 1)
        raise FormulaError(f"give the values of {show(node)} as a column of that name")

    def _column(self, name: str) -> Value:
        if self.data.is_logical(name):
            return self._read(name, Truth)
        if not self.data.is_numeric(name):
            return self._read(name, Factor)
        try:
            return self.data.numbers(name)
        except InputError as error:
            if self.data.column(name).nunique() > 10:
                raise
            raise InputError(f"{error}; if the column is a factor, write C({name})") from error

    def _read(self, name: str, kind: type) -> Value:
        if kind is Factor:
            is_text = self.data.column(name).dtype != "category"
            as_numbers = partial(self.data.numbers, name) if is_text else None
            return replace(Factor.of(self.data.labels(name)), as_numbers=as_numbers)
        values = self.data.numbers(name)
        return Truth(values) if kind is Truth else values

    def _as_factor(self, node: Node) -> Factor:
        """A column is taken as it is written, so that 1.10 is not 1.1."""
        found = factor(
            self._read(node.name, Factor) if isinstance(node, Column) else self.value(node)
        )
        return self.recoded(node, found, self.learned.levels.setdefault(node, found.levels))

    def recoded(self, node: Node, value: Factor, levels: list[str]) -> Factor:
        """With the levels that the data had; any other is refused."""
        codes = value.each(places(value.levels, levels), -1)
        for row in np.flatnonzero((codes < 0) & (value.codes >= 0))[:1]:
            cause = f"{show(node)} must be one of {listing(levels, 20)}"
            raise self.data.error(f"{cause}, not {value.levels[value.codes[row]]!r}", row=row)
        return Factor(codes, levels, value.contrast)

    def _require_levels(self, variable: Node, other: Node) -> None:
        """A comparison with a level that no row has is a slip, which R would call false."""
        value, others = self.value(variable), several(self.value(other))
        texts = [label(each) for each in others if is_constant(each)]
        involves_text = isinstance(value, Factor) or any(isinstance(each, str) for each in others)
        if not involves_text or isinstance(value, tuple) or is_constant(value):
            return
        levels = factor(value).levels
        for text, place in zip(texts, places(texts, levels), strict=True):
            if place < 0:
                raise FormulaError(
                    f"{show(variable)} has no level {text!r}; it has {listing(map(repr, levels))}"
                )

    def _transformed(self, node: Call) -> Value:
        if not node.arguments:
            raise FormulaError(f"{show(node)} needs a column")
        x = numbers(self.value(node.arguments[0]))
        if node not in self.learned.transforms:
            known = x[~np.isnan(x)] if x.ndim else x
            if known.size < 2 or np.isinf(known).any():
                raise FormulaError(f"{show(node)} needs a column of finite numbers")
            self.learned.transforms[node] = self._call(node, TRANSFORMS[node.function], known)
        return self.learned.transforms[node](x)

    def _of_time(self, node: Node) -> Value:
        clock = self.clock
        if clock is None:
            raise FormulaError(f"{show(node)} is out of place")

        def lag(x: Value, k: Value = 1) -> Value:
            if isinstance(k, tuple):
                raise FormulaError("a range of lags makes terms, and cannot be computed with")
            return take(x, clock.earlier(whole(k, "a lag", 1, LONGEST_LAG)))

        def diff(x: Value, k: Value = 1) -> Array:
            return numbers(x) - numbers(lag(x, k))

        if isinstance(node, Call):
            return self._call(node, lag if node.function == "lag" else diff)
        if node == Word("trend"):
            return clock.by_row(clock.times + 1)
        if clock.phases is None:
            raise FormulaError("season needs `order_by`, with dates such as months or quarters")
        return factor(clock.by_row(clock.phases + 1))

    def lacking(self, node: Node) -> Array:
        """The rows where a variable is missing, as opposed to undefined like log(-1)."""
        missing = is_missing(self.value(node))
        if isinstance(node, Call) and node.function == "as.numeric":
            return missing
        if not isinstance(node, Call) or is_of_time(node) or node.function in CONDITIONAL:
            return missing
        inner = [each for each in node.arguments if not isinstance(self.value(each), tuple)]
        return missing & reduce(np.logical_or, map(self.lacking, inner), np.array(False))


def _compact(name: str) -> str:
    return re.sub(r",1(?=\))", "", "".join(name.split())).casefold()
