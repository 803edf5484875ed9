"""The algebra of a formula's right side, by the rules of R's `terms`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import product
from typing import TypeAlias

from testimator.formulas.syntax import STRENGTH, Call, Constant, FormulaError, Node, Word, show

Product: TypeAlias = frozenset[Node]
"""The variables of one term."""

MOST_TERMS = 2000


@dataclass(frozen=True)
class Formula:
    response: Node
    has_intercept: bool
    terms: list[tuple[Node, ...]]
    """Main effects first. A term's variables are in the order of their first mention."""
    offsets: list[Node]


def formula_of(tree: Node, stands_for: Callable[[Node, Node], list[Node]]) -> Formula:
    """`stands_for(variable, response)` spells out shorthand: the dot, and a range of lags."""
    if not isinstance(tree, Call) or tree.function != "~":
        raise FormulaError("write the response, a ~ and the terms, as in y ~ a + b")
    response, right = tree.arguments
    expansion = _Expansion(lambda variable: stands_for(variable, response))
    products = sorted(expansion.of(right, is_added=True), key=len)
    terms = [tuple(sorted(each, key=expansion.mentioned.__getitem__)) for each in products]
    offsets = [term for term in terms if any(map(_is_offset, term))]
    if any(len(term) > 1 for term in offsets):
        raise FormulaError("an offset cannot be part of an interaction")
    if any(response in term for term in terms):
        raise FormulaError(f"the response {show(response)} is also a term")
    terms = [term for term in terms if term not in offsets]
    return Formula(response, expansion.has_intercept, terms, [term[0] for term in offsets])


def _is_offset(variable: Node) -> bool:
    return isinstance(variable, Call) and variable.function == "offset"


class _Expansion:
    def __init__(self, stands_for: Callable[[Node], list[Node]]) -> None:
        self.stands_for, self.has_intercept = stands_for, True
        self.mentioned: dict[Node, int] = {}

    def of(self, node: Node, is_added: bool) -> list[Product]:
        """A 0 or a 1 makes no term: wherever it stands, it settles the intercept."""
        match node:
            case Constant(0 | 1):
                self.has_intercept = bool(node.value) == is_added
                return []
            case Constant():
                raise FormulaError(f"{show(node)} is no term; compute inside I(), as in I(2 * a)")
            case Call("(" | "+", (inner,)):
                return self.of(inner, is_added)
            case Call("-", (inner,)):
                self.of(inner, not is_added)
                return []
            case Call("+" | "-"):
                return self._sum(node, is_added)
            case Call("^", (base, exponent)):
                return self._power(base, exponent, is_added)
            case Call(":" | "*" | "/" | "%in%" as operator, (left, right)):
                return _combined(operator, self.of(left, is_added), self.of(right, is_added))
            case Call("|" | "~"):
                raise FormulaError("it needs one response and one set of terms; compute inside I()")
            case Call(operator) if operator in STRENGTH:
                raise FormulaError(f"{operator} needs I() around what it computes, as in I(a > 1)")
        variables = self.stands_for(node)
        for variable in variables:
            self.mentioned.setdefault(variable, len(self.mentioned))
        return [frozenset([variable]) for variable in variables]

    def _sum(self, node: Node, is_added: bool) -> list[Product]:
        # A loop, since thousands of terms would be too deep for recursion.
        steps = []
        while isinstance(node, Call) and node.function in ("+", "-") and len(node.arguments) == 2:
            steps.append((node.function == "+", node.arguments[1]))
            node = node.arguments[0]
        terms = dict.fromkeys(self.of(node, is_added))
        for adds, operand in reversed(steps):
            for term in self.of(operand, is_added == adds):
                terms.setdefault(term) if adds else terms.pop(term, None)
        return list(terms)

    def _power(self, base: Node, exponent: Node, is_added: bool) -> list[Product]:
        crossed = terms = self.of(base, is_added)
        if len(terms) < 2 and base != Word("."):  # R would silently ignore the power.
            raise FormulaError(f"a power needs I(), as in I({show(base)}^{show(exponent)})")
        if not isinstance(exponent, Constant) or exponent.value not in range(2, 100):
            raise FormulaError("the power of a sum of terms is a whole number from 2 to 99")
        for _ in range(min(int(exponent.value), len(terms)) - 1):
            crossed = _distinct(one | other for one, other in product(terms, crossed))
        return crossed


def _combined(operator: str, left: list[Product], right: list[Product]) -> list[Product]:
    if not left or not right:
        raise FormulaError(f"{operator} needs a term on each side")
    if operator == "%in%":
        return _distinct(term.union(*right) for term in left)
    if operator == "/":
        return _distinct([*left, *(term.union(*left) for term in right)])
    pairs = _distinct(one | other for one, other in product(left, right))
    return pairs if operator == ":" else _distinct([*left, *right, *pairs])


def _distinct(terms: Iterable[Product]) -> list[Product]:
    found: dict[Product, None] = {}
    for term in terms:
        found[term] = None
        if len(found) > MOST_TERMS:
            raise FormulaError(f"it makes too many terms; the limit is {MOST_TERMS:,} columns")
    return list(found)
