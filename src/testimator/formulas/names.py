"""What the names in a formula mean for one table."""

import re
from functools import cached_property

from testimator.errors import listing
from testimator.formulas import syntax
from testimator.formulas.functions import CONSTANTS, FUNCTIONS
from testimator.formulas.syntax import IDENTIFIER, Call, Column, Constant, FormulaError, Node, Word
from testimator.formulas.terms import Formula, formula_of
from testimator.formulas.values import several, whole
from testimator.formulas.variables import LONGEST_LAG, OF_TIME, Variables
from testimator.reading.data import Data

SPELLINGS = {"TRUE": "True", "FALSE": "False", "T": "True", "F": "False", "np.pi": "pi"}


class Names:
    """`reserved` are the columns that serve as weights or units, which the dot leaves out."""

    def __init__(self, data: Data, reserved: list[str]) -> None:
        self.data, self.reserved = data, [name for name in reserved if data.has(name)]
        self._columns: dict[str, Column] = {}

    def formula(self, text: str) -> Formula:
        if not re.search(r"\S\s*~", text):
            raise FormulaError("write the response, a ~ and the terms, as in y ~ a + b")
        return formula_of(syntax.parse(text, self._resolve, self._odd), self._stands_for)

    def expression(self, text: str) -> Node:
        """A column, or arithmetic on columns such as 1/variance."""
        if self.data.has(text):
            return self._resolve(text, is_quoted=True)
        with syntax.blaming(text):
            return syntax.parse(text, self._resolve, self._odd)

    @cached_property
    def _odd(self) -> list[str]:
        """Headings such as `body mass`, which no formula could mean in another way."""

        def is_odd(name: str) -> bool:
            words = re.findall(r"[^\W\d][\w.]*", name)
            is_expression = all(self.data.has(word) or word in FUNCTIONS for word in words)
            return not re.fullmatch(IDENTIFIER, name) and not is_expression

        return list(filter(is_odd, self.data.names))

    def _resolve(self, name: str, is_quoted: bool) -> Node:
        word = SPELLINGS.get(name, name)
        is_known = word in CONSTANTS or word in OF_TIME
        if not is_quoted and (name == "." or (is_known and not self.data.has(name))):
            return Word(word)
        found = self.data.find(name)
        return self._columns.setdefault(found, Column(found, name))

    def _stands_for(self, variable: Node, response: Node) -> list[Node]:
        match variable:
            case Word("."):
                return self._others(response)
            case Call("trend" | "season" as word, (), ()):
                return [Word(word)]
            case Call("lag", (inner, steps), ()) | Call("lag", (inner,), (("k" | "n", steps),)):
                return self._lags(inner, steps)
        return [variable]

    def _others(self, response: Node) -> list[Node]:
        used = {node.name for node in syntax.walk(response) if isinstance(node, Column)}
        used |= set(map(self.data.find, self.reserved))
        names = [name for name in self.data.names if name not in used]
        if labels := [name for name in names if self.data.is_row_label(name)]:
            self.data.notice(f"The dot leaves out {listing(labels)}, which only labels the rows.")
        return [self._resolve(name, True) for name in names if name not in labels]

    def _lags(self, inner: Node, steps: Node) -> list[Node]:
        """A term for each lag, so that each can be dropped alone. A range may start at 0."""
        lags = several(Variables(self.data).value(steps))
        least = 0 if len(lags) > 1 else 1
        return [lagged(inner, whole(lag, "a lag", least, LONGEST_LAG)) for lag in lags]


def lagged(variable: Node, lag: int) -> Node:
    if lag == 0:
        return variable
    return Call("lag", (variable,) if lag == 1 else (variable, Constant(float(lag))))
