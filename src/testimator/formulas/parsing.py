"""From a formula's text to its terms, with a mistake reported in the user's own names."""

import ast
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from formulaic import Formula, SimpleFormula
from formulaic.errors import FormulaicError

from testimator.errors import InputError
from testimator.formulas.arithmetic import require_arithmetic
from testimator.formulas.variables import Variables

_FAULTS = FormulaicError, SyntaxError, ArithmeticError, NameError, TypeError, ValueError


@contextmanager
def blaming(text: str, variables: Variables) -> Iterator[None]:
    try:
        with np.errstate(all="ignore"):
            yield
    except InputError:
        raise
    except _FAULTS as error:
        cause = variables.decode(str(getattr(error, "msg", error)).partition("\n")[0])
        raise InputError(f"cannot use the formula {text!r}: {cause}") from error


def parse(text: str, variables: Variables) -> tuple[SimpleFormula, SimpleFormula]:
    """The two sides of a formula, in aliases."""
    if not isinstance(text, str):
        raise InputError(f"a formula is text such as 'y ~ a + b', not {text!r}")
    with blaming(text, variables):
        sides = re.split(r"~(?=(?:[^`]*`[^`]*`)*[^`]*$)", text)
        if len(sides) != 2 or not all(side.strip() for side in sides):
            raise SyntaxError("write the response, a ~ and the terms, as in y ~ a + b")
        left = variables.encode(sides[0]).strip()
        if not isinstance(require_arithmetic(left), ast.Name | ast.Call):
            left = f"I({left})"  # As in R, the left side is plain arithmetic.
        right = variables.encode(sides[1], dot=left)
        for power in re.finditer(r"(_v\d+_)\s*\*\*\s*(\d+)", right):
            if right.count("(", 0, power.start()) == right.count(")", 0, power.start()):
                raise SyntaxError(f"a power needs I(), as in I({power[1]}^{power[2]})")
        formula: Any = Formula(f"{left} ~ {right}")
        if not isinstance(formula.rhs, SimpleFormula) or len(formula.lhs) != 1:
            raise SyntaxError("it needs one response and one set of terms; compute inside I()")
        for term in (*formula.lhs, *formula.rhs):
            for factor in term.factors:
                require_arithmetic(factor.expr)
        return formula.lhs, formula.rhs
