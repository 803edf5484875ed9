"""Parse a formula by R's grammar, into a tree that is only ever read, never run as code."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeAlias

from testimator.errors import InputError


class FormulaError(Exception):
    """What is wrong with a formula. `blaming` reports it, with the formula's text."""


@contextmanager
def blaming(text: str) -> Iterator[None]:
    try:
        yield
    except (FormulaError, RecursionError) as error:
        cause = error if isinstance(error, FormulaError) else "it is nested too deeply"
        shown = text if len(text) < 200 else f"{text[:196]} ..."
        raise InputError(f"cannot use the formula {shown!r}: {cause}") from None


@dataclass(frozen=True)
class Column:
    name: str
    typed: str = field(compare=False)
    """As the user spelt it, perhaps in another letter case."""


@dataclass(frozen=True)
class Word:
    """A name that the language itself gives a meaning, such as `pi`, `trend` or the dot."""

    text: str


@dataclass(frozen=True)
class Constant:
    value: float | str


@dataclass(frozen=True)
class Call:
    """A function, an operator or a pair of brackets, with what it applies to."""

    function: str
    arguments: tuple["Node", ...]
    keywords: tuple[tuple[str, "Node"], ...] = ()


Node: TypeAlias = Column | Word | Constant | Call

COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_BY_STRENGTH = [
    "~",
    "|",
    "&",
    "!",
    " ".join(COMPARISONS),
    "+ -",
    "* /",
    "%% %/% %in%",
    ":",
    "",
    "^",
]
STRENGTH = {each: rank for rank, group in enumerate(_BY_STRENGTH, 1) for each in group.split()}
_SIGN = STRENGTH["^"] - 1

_BRACKETS = {"(": ("(", ")"), "c": ("[", "]")}

SYNONYMS = {
    **{"**": "^", "%": "%%", "//": "%/%", "factor": "C", "as.factor": "C"},
    **{"minimum": "pmin", "maximum": "pmax", "where": "ifelse", "as.integer": "trunc"},
}
IDENTIFIER = r"(?!\.?\d)[\w.]+"
_TOKEN = rf"""
    `(?P<column>[^`]+)` | Q\((?P<mark>["'])(?P<quoted>.+?)(?P=mark)\)
  | (?P<text>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')
  | (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)L?(?![\w.])
  | (?:\w+::)?(?P<word>{IDENTIFIER}|\w+)
  | (?P<symbol>%in%|%/%|%%|\*\*|//|[<>=!]=|\S)
"""


def parse(text: str, resolve: Callable[[str, bool], Node], odd_names: Sequence[str] = ()) -> Node:
    """`resolve` says what a name means, quoted or not. `odd_names` need no backticks."""
    parser = _Parser(list(_tokens(text, odd_names)), resolve)
    tree = parser.expression(0)
    parser.expect("")
    return tree


def _tokens(text: str, odd_names: Sequence[str]) -> Iterator[tuple[str, str]]:
    odd = "|".join(map(re.escape, sorted(odd_names, key=len, reverse=True))) or "(?!)"
    for match in re.finditer(rf"(?P<odd>(?i:{odd}))(?![\w.]) | {_TOKEN}", text, re.VERBOSE):
        kind = match.lastgroup or ""
        yield "column" if kind in ("odd", "quoted") else kind, match[kind]


class _Parser:
    """By precedence climbing: an operator takes the operands that bind more strongly than it."""

    def __init__(self, tokens: list[tuple[str, str]], resolve: Callable[[str, bool], Node]) -> None:
        self.ahead, self.resolve = [("symbol", "")] * 2 + tokens[::-1], resolve

    @property
    def symbol(self) -> str | None:
        """The next token if it is a symbol; empty at the end."""
        kind, text = self.ahead[-1]
        return SYNONYMS.get(text, text) if kind == "symbol" else None

    def accept(self, symbol: str) -> bool:
        return self.symbol == symbol and bool(self.ahead.pop())

    def expect(self, symbol: str) -> None:
        if not self.accept(symbol):
            found = self.ahead[-1][1]
            raise FormulaError(f"{found!r} is out of place" if found else "a bracket is not closed")

    def expression(self, weaker: int) -> Node:
        left = self.operand()
        while (operator := self.symbol) and operator != "!" and STRENGTH.get(operator, 0) > weaker:
            self.ahead.pop()
            right = self.expression(STRENGTH[operator] - (operator == "^"))
            if operator in COMPARISONS and self.symbol in COMPARISONS:
                raise FormulaError("join two comparisons with &, as in I(1 < a & a < 2)")
            left = Call(operator, (left, right))
        return left

    def operand(self) -> Node:
        kind, text = self.ahead.pop()
        if kind == "number":
            return Constant(float(text))
        if kind == "text":
            return Constant(re.sub(r"\\(.)", r"\1", text[1:-1]))
        if kind == "word" and self.accept("("):
            name = text.removeprefix("np.")
            return self.call(SYNONYMS.get(name, name), ")")
        if kind != "symbol":
            return self.resolve(text, kind == "column")
        if text in ("+", "-", "!"):
            return Call(text, (self.expression(STRENGTH["!"] if text == "!" else _SIGN),))
        if text == "[":
            return self.call("c", "]")
        if text in ("(", "{"):
            inner = self.expression(0)
            self.expect(")" if text == "(" else "}")
            return Call("(" if text == "(" else "I", (inner,))
        raise FormulaError(f"{text!r} is out of place" if text else "it ends too soon")

    def call(self, function: str, closing: str) -> Node:
        arguments: list[Node] = []
        keywords: list[tuple[str, Node]] = []
        while not self.accept(closing):
            if arguments or keywords:
                self.expect(",")
            if self.ahead[-2] == ("symbol", "=") and self.ahead[-1][0] == "word":
                keyword, _ = self.ahead.pop()[1], self.ahead.pop()
                keywords.append((keyword, self.expression(0)))
            else:
                arguments.append(self.expression(0))
        return Call(function, tuple(arguments), tuple(keywords))


def walk(node: Node) -> Iterator[Node]:
    """The node and everything within it."""
    yield node
    if isinstance(node, Call):
        for inner in (*node.arguments, *(value for _, value in node.keywords)):
            yield from walk(inner)


def show(node: Node, quoted: bool = False) -> str:
    """The name of a variable. With odd names `quoted`, it can go into another formula."""
    match node:
        case Column(typed=name):
            return f"`{name}`" if quoted and not re.fullmatch(IDENTIFIER, name) else name
        case Word(text):
            return text
        case Constant(value):
            return repr(value).removesuffix(".0")
    parts = [show(each, quoted) for each in node.arguments]
    parts += [f"{keyword}={show(value, quoted)}" for keyword, value in node.keywords]
    if node.function in STRENGTH:
        between = {"^": " ** ", ":": ":"}.get(node.function, f" {node.function} ")
        return between.join(parts) if len(parts) == 2 else node.function + parts[0]
    opening, closing = _BRACKETS.get(node.function, (f"{node.function}(", ")"))
    return opening + ", ".join(parts) + closing
