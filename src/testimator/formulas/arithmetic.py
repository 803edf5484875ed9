"""What a formula may compute with its columns. Where NumPy and R differ, R holds."""

import ast
import re
from collections.abc import Callable
from typing import Any

import numpy as np


def _unary(function: np.ufunc) -> Callable[[Any], Any]:
    """NumPy would take a second argument as the place to write to."""
    return lambda values: function(values)


def _log(values: Any, base: Any = np.e) -> Any:
    return np.log(values) / np.log(base)


_UNARY = ("log2", "log10", "log1p", "exp", "sqrt", "abs", "sin", "cos", "tan", "floor")
FUNCTIONS: dict[str, Any] = {name: _unary(getattr(np, name)) for name in _UNARY} | {
    "I": lambda values: values,
    "log": _log,
    "pmin": lambda a, b: np.minimum(a, b),
    "pmax": lambda a, b: np.maximum(a, b),
    "ifelse": np.where,
    "pi": np.pi,
}
_OF_FORMULAIC = {"C", "poly", "bs", "cr", "center", "scale", "standardize", "Treatment", "Sum"}
CALLABLE = sorted({*FUNCTIONS, *_OF_FORMULAIC, "lag"} - {"pi"})
CONTRASTS = re.compile(r"contr\.(treatment|sum|helmert|poly|diff)")
RENAMED = {"factor": "C", "as.factor": "C", "minimum": "pmin", "maximum": "pmax", "where": "ifelse"}
RENAMED |= {"TRUE": "True", "FALSE": "False"}

_SYNTAX = (
    *(ast.Expression, ast.Call, ast.keyword, ast.Name, ast.Load, ast.Constant, ast.List),
    *(ast.BinOp, ast.UnaryOp, ast.Compare, ast.operator, ast.unaryop, ast.cmpop, ast.Attribute),
)


def require_arithmetic(expression: str) -> ast.expr:
    """The parsed expression, if it computes with columns and does nothing else."""
    tree = ast.parse(expression.strip(), mode="eval")
    for node in ast.walk(tree):
        is_foreign = isinstance(node, ast.Attribute) and not CONTRASTS.fullmatch(ast.unparse(node))
        if is_foreign or not isinstance(node, _SYNTAX):
            raise SyntaxError("only arithmetic and the listed functions are allowed")
        if isinstance(node, ast.Compare) and len(node.ops) > 1:
            raise SyntaxError("put each comparison in brackets, as in I((a > 1) & (b > 2))")
        if (
            isinstance(node, ast.BinOp)
            and isinstance(node.op, ast.Add | ast.Sub)
            and _is_logical(node)
        ):
            raise SyntaxError("to add comparisons, make them numbers: I(1*(a > 1) + 1*(b > 2))")
    return tree.body


def _is_logical(node: ast.expr) -> bool:
    if isinstance(node, ast.BinOp):
        return _is_logical(node.left) and _is_logical(node.right)
    if isinstance(node, ast.Call) and ast.unparse(node.func) == "I":
        return all(map(_is_logical, node.args))
    return isinstance(node, ast.Compare)
