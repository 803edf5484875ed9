"""The variables that formulas name.

Each gets a neutral alias before formulaic sees it, so no column name is ever evaluated.
"""

import ast
import re
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from testimator.arrays import Array
from testimator.errors import InputError, listing
from testimator.formulas.arithmetic import (
    CALLABLE,
    CONTRASTS,
    FUNCTIONS,
    RENAMED,
    require_arithmetic,
)
from testimator.options import number
from testimator.reading import times
from testimator.reading.data import Data

ALIAS = re.compile(r"_v\d+_")
MOST_LEVELS = 1000


class Variables:
    """The columns, lags and trend that some formulas use, by alias."""

    def __init__(self, data: Data, order_by: str | None) -> None:
        self.data, self.order_by = data, order_by
        self.aliases: dict[str, str] = {}
        self.shown: dict[str, str] = {}
        self.computed: dict[str, Array] = {}
        self.factors: set[str] = set()
        """The aliases that stand for a column inside C(); elsewhere it has another."""
        self.lagged: dict[str, str] = {}
        """For the alias of each lag, the expression that it lags."""

    @cached_property
    def clock(self) -> times.Clock:
        return times.clock(self.data, self.order_by)

    @cached_property
    def _token(self) -> re.Pattern[str]:
        def needs_matching(name: str) -> bool:
            words = re.findall(r"[^\W\d][\w.]*", name)
            is_expression = all(self.data.has(word) or word in FUNCTIONS for word in words)
            return words != [name] and not is_expression

        odd = sorted(filter(needs_matching, self.data.names), key=len, reverse=True)
        return re.compile(
            r"""`(?P<quoted>[^`]+)`|\bQ\((["'])(?P<q>.+?)\2\)"""
            rf"|(?<![\w.])(?P<odd>(?i:{'|'.join(map(re.escape, odd)) or '(?!)'}))(?![\w.])"
            r"""|"[^"]*"|'[^']*'|\^|\btrend\(\)"""
            r"|(?<![\w.])(?P<word>(?!\.?\d)[\w.]+)(?P<next>\s*(?:\(|=(?!=)))?"
        )

    def encode(self, text: str, dot: str | None = None) -> str:
        """The text with aliases for its variables. With `dot`, a `.` is all but what that names."""

        def replace(match: re.Match[str]) -> str:
            if name := match["quoted"] or match["q"] or match["odd"]:
                return self.alias(name)
            if match["word"] == "." and dot is not None:
                return self._others(dot)
            if match["word"]:
                return self._word(match["word"], (match["next"] or "").strip())
            return self._word("trend", "") if match[0] == "trend()" else match[0].replace("^", "**")

        encoded = self._token.sub(replace, text)
        while (start := encoded.rfind("lag(")) >= 0:
            depths = np.cumsum([(c == "(") - (c == ")") for c in encoded[start + 3 :]])
            if depths.all():
                raise SyntaxError("a bracket is not closed")
            end = start + 4 + int(np.flatnonzero(depths == 0)[0])
            encoded = encoded[:start] + self._lag(encoded[start:end]) + encoded[end:]
        return re.sub(r"(?<=\bC\()\s*(_v\d+_)(?=\s*[,)])", self._as_factor, encoded)

    def _as_factor(self, match: re.Match[str]) -> str:
        if match[1] in self.computed:
            return match[1]
        alias = self.aliases.setdefault(f"\0C{match[1]}", f"_v{len(self.aliases)}_")
        self.shown[alias] = self.shown[match[1]]
        self.factors.add(alias)
        return alias

    def decode(self, text: str) -> str:
        return ALIAS.sub(lambda match: self.shown.get(match[0], match[0]), text)

    def alias(self, name: str, values: Array | None = None) -> str:
        key = self.data.find(name) if values is None else f"\0{name}"
        alias = self.aliases.setdefault(key, f"_v{len(self.aliases)}_")
        self.shown.setdefault(alias, name)
        if values is not None:
            self.computed[alias] = values
        return alias

    def _word(self, word: str, following: str) -> str:
        name = RENAMED.get(word.removeprefix("np."), word.removeprefix("np."))
        if following == "=" or CONTRASTS.fullmatch(word):
            return word + following
        if following == "(":
            if name not in CALLABLE:
                raise SyntaxError(
                    f"there is no function {word!r}; there are {listing(CALLABLE, 40)}"
                )
            return name + following
        if word not in self.data.names and name in ("True", "False", "pi", "Sum"):
            return self.alias(word) if self.data.has(word) else name
        if word == "trend" and not self.data.has(word):
            trend = np.full(len(self.data.frame), np.nan)
            trend[self.clock.rows] = self.clock.periods + 1
            return self.alias(word, trend)
        return self.alias(word)

    def _others(self, response: str) -> str:
        names = [
            name
            for name in self.data.names
            if self.aliases.get(name) not in ALIAS.findall(response)
        ]
        if labels := [name for name in names if self.data.is_row_label(name)]:
            self.data.notice(f"The dot leaves out {listing(labels)}, which only labels the rows.")
        return f"({' + '.join(self.alias(name) for name in names if name not in labels) or '1'})"

    def _lag(self, text: str) -> str:
        call: Any = require_arithmetic(text)
        inner, *rest = map(ast.unparse, [*call.args, *(each.value for each in call.keywords)])
        steps = rest[0] if rest else "1"
        if len(rest) > 1 or not steps.isdigit() or int(steps) < 1:
            raise SyntaxError("write lag(x) or lag(x, 2), with a positive whole number")
        columns = {alias: self.numbers(alias) for alias in ALIAS.findall(inner)}
        with np.errstate(all="ignore"):
            values = np.asarray(eval(inner, {"__builtins__": {}}, FUNCTIONS | columns), float)
        name = f"lag({inner})" if steps == "1" else f"lag({inner}, {steps})"
        alias = self.alias(self.decode(name), self.clock.lagged(values, int(steps)))
        self.lagged[alias] = inner
        return alias

    def numbers(self, alias: str) -> Array:
        if alias in self.computed:
            return self.computed[alias]
        return self.data.numbers(self.shown[alias])

    def values(self, alias: str) -> Array | pd.Categorical:
        name, is_declared_factor = self.shown[alias], alias in self.factors
        if alias in self.computed:
            return self.computed[alias]
        if self.data.is_numeric(name) and not is_declared_factor:
            try:
                return self.numbers(alias)
            except InputError as error:
                if self.data.column(name).nunique() > 10:
                    raise
                raise InputError(f"{error}; if the column is a factor, write C({name})") from error
        labels = self.data.labels(name)
        levels = len(labels.categories)
        if levels > MOST_LEVELS:
            raise self.data.error(f"{levels:,} levels are past the limit of {MOST_LEVELS:,}", name)
        if levels > max(10, len(labels) * 0.6) and not is_declared_factor:
            cause = f"holds {levels} different texts, such as {labels.categories[0]!r}"
            raise self.data.error(f"{cause}; if it is a factor, write C({name})", name)
        return labels

    def point(self, given: dict[str, str], needed: dict[str, Any]) -> pd.DataFrame:
        """One row with the given values of the `needed` variables, which are typed like theirs."""
        exact = {self.shown[alias] for alias in needed}
        row: dict[str, Any] = {}
        for name, text in given.items():
            same = str if name in exact else str.casefold
            aliases = [alias for alias in needed if same(self.shown[alias]) == same(name)]
            row |= {alias: _typed(name, text, needed[alias]) for alias in aliases}
            if not aliases:
                self.data.find(name)
        if lacking := [self.shown[alias] for alias in needed if alias not in row]:
            raise InputError(f"at needs a value for {listing(lacking)}")
        return pd.DataFrame(row, index=[0])


def _typed(name: str, text: str, like: Array | pd.Categorical) -> Any:
    if isinstance(like, pd.Categorical):
        levels = {str(level): level for level in like.categories}
        spellings = text, text.removesuffix(".0"), text.capitalize(), text.lower()
        level = next((levels[each] for each in spellings if each in levels), None)
        if level is None:
            raise InputError(f"at: {name} must be one of {listing(levels)}, not {text!r}")
        return pd.Categorical([level], like.categories)
    return [number(f"at: {name}", text)]
