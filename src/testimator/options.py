"""Options of an analysis, declared once for the function, the command and example.yaml."""

import inspect
import re
import typing
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from testimator.arrays import Numbers
from testimator.errors import InputError, listing

MOST_POINTS = 100_000


@dataclass(frozen=True)
class Form:
    """What an option's value looks like: a JSON schema, and how the command line takes it."""

    schema: Mapping[str, Any]
    placeholder: str
    repeats: bool = False
    is_file: bool = False


_TEXT = {"type": "string", "minLength": 1}
_TEXTS = {"type": ["string", "array"], "items": _TEXT, "minItems": 1}
_SCALAR = {"type": ["number", "string"]}  # YAML reads 1e-4 as text.
_GRID = {
    "type": ["number", "string", "array", "object"],
    "properties": {"from": _SCALAR, "to": _SCALAR, "points": {"type": "integer"}},
    "required": ["from", "to", "points"],
    "additionalProperties": False,
}

FILE = Form(_TEXT, "FILE", is_file=True)
FILES = Form(_TEXTS, "FILE", repeats=True, is_file=True)
FORMULA = Form(_TEXT, "FORMULA")
FORMULAS = Form(_TEXTS, "FORMULA", repeats=True)
COLUMN = Form(_SCALAR, "COL")
COLUMN_OR_NUMBER = Form(_SCALAR, "COL_OR_NUMBER")
NAMES = Form(_TEXTS, "A,B", repeats=True)
NUMBER = Form(_SCALAR, "X")
GRID = Form(_GRID, "X")
PAIRS = Form({"type": ["object", "string", "array"]}, "A=1,B=2", repeats=True)
FLAG = Form({"type": ["boolean", "string"]}, "")


def text(placeholder: str) -> Form:
    return Form(_SCALAR, placeholder)


def texts(placeholder: str) -> Form:
    """One value, or several."""
    return Form({"type": ["number", "string", "array"], "items": _SCALAR}, placeholder, True)


def one_of(*choices: str) -> Form:
    return Form({"enum": list(choices)}, "|".join(choices))


@dataclass(frozen=True)
class Option:
    help: str
    form: Form


def declared(analysis: Callable[..., Any]) -> dict[str, tuple[Option, Any]]:
    """Each option of an analysis with its default, which is `...` if it is required."""
    hints = typing.get_type_hints(analysis, include_extras=True)
    found: dict[str, tuple[Option, Any]] = {}
    for name, each in inspect.signature(analysis).parameters.items():
        if each.kind is each.VAR_KEYWORD:  # A group that analyses share: **reading: Unpack[...].
            (group,) = typing.get_args(hints[name])
            members = typing.get_type_hints(group, include_extras=True)
            found |= {key: (hint.__metadata__[0], None) for key, hint in members.items()}
        else:
            default = ... if each.default is each.empty else each.default
            found[name] = hints[name].__metadata__[0], default
    return found


def flag(name: str, value: Any) -> bool:
    spelling = str(value).lower()
    if spelling not in ("true", "yes", "false", "no", "none"):
        raise InputError(f"{name} must be true or false, not {value!r}")
    return spelling in ("true", "yes")


def choice(name: str, value: Any, choices: Sequence[str]) -> str:
    if not isinstance(value, str) or value.lower() not in choices:
        raise InputError(f"{name} must be one of {listing(choices)}, not {value!r}")
    return value.lower()


def number(name: str, value: Any) -> float:
    try:
        if np.isfinite(float(value)):
            return float(value)
    except (TypeError, ValueError):
        pass
    raise InputError(f"{name} must be a finite number, not {value!r}")


def positive(name: str, value: Any) -> float:
    if not 1e-100 <= number(name, value) <= 1e100:
        raise InputError(f"{name} must be positive (from 1e-100 to 1e100), not {value}")
    return float(value)


def whole(name: str, value: Any, least: int, most: int) -> int:
    if number(name, value) % 1 or not least <= float(value) <= most:
        raise InputError(f"{name} must be a whole number from {least} to {most:,}, not {value}")
    return int(float(value))


def grid(name: str, value: Any) -> Numbers:
    """A positive number; or an array of them, from a list or a log-spaced from:to:points."""
    if isinstance(value, str) and value.count(":") == 2:
        value = dict(zip(("from", "to", "points"), value.split(":"), strict=True))
    if isinstance(value, Mapping):
        ends = positive(f"{name}.from", value.get("from")), positive(f"{name}.to", value.get("to"))
        return np.geomspace(*ends, whole(f"{name}.points", value.get("points"), 2, MOST_POINTS))
    if isinstance(value, str) and "," in value:
        value = value.split(",")
    if np.asarray(value, object).ndim == 0:
        return positive(name, value)
    whole(f"the number of values of {name}", len(value), 1, MOST_POINTS)
    if isinstance(value, np.ndarray) and value.ndim == 1 and value.dtype.kind in "iuf":
        positive(name, value.min()), positive(name, value.max())
        return value.astype(float)
    return np.array([positive(name, each) for each in value])


def names(value: str | Sequence[str] | None) -> list[str]:
    """Names from a list or from text with commas; a comma inside brackets separates nothing."""
    texts = [] if value is None else map(str, np.ravel(np.asarray(value, object)))
    parts = (part for text in texts for part in re.split(r",(?![^(\[]*[)\]])", text))
    return [part.strip() for part in parts if part.strip()]


def pairs(name: str, value: Any) -> dict[str, str]:
    if hasattr(value, "items"):
        return {str(key): str(each) for key, each in value.items()}
    split = [part.rpartition("=") for part in names(value)]
    if not all(key and each for key, _, each in split):
        raise InputError(f"{name} must look like a=1,b=2, not {value!r}")
    return {key.strip().strip("`"): each.strip() for key, _, each in split}
