"""The claims that an example states, judged against its result, as rows of the ledger."""

import difflib
import operator
import re
from collections.abc import Iterable
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any

from testimator import schemas
from testimator.errors import InputError, listing
from testimator.papers import ledger
from testimator.pipeline.report.tables import leaves
from testimator.saving import read_json

_TEXT = {"type": "string", "minLength": 1}
_KEYS = ("paper", "where", "claim", "printed", "value", "tolerance", "assumptions", "note")
SCHEMA: dict[str, Any] = {
    "type": "object",
    "properties": dict.fromkeys(_KEYS, _TEXT),
    "required": ["paper", "claim", "printed", "value"],
    "additionalProperties": False,
}
MOST_MISTAKES = 5
_BOUNDS = {
    **dict.fromkeys(("<=", "≤"), operator.le),
    **dict.fromkeys((">=", "≥"), operator.ge),
    "<": operator.lt,
    ">": operator.gt,
}


def judge(claims: Any, result: dict[str, Any], file: Path) -> list[ledger.Claim]:
    """`file` is the example.yaml that states the claims."""
    if not isinstance(claims, list):
        raise InputError(f"{file}: key 'claims' must be a list, each item starting with '- '")
    rows, mistakes = [], []
    for number, claim in enumerate(claims, 1):
        try:
            rows.append(_row(claim, result, file.parent.name, number))
        except InputError as error:
            mistakes.append(str(error))
    if mistakes:
        more = len(mistakes) - MOST_MISTAKES
        mistakes[MOST_MISTAKES:] = [f"{more} more"] if more > 0 else []
        raise InputError(f"{file}, {'. Also '.join(mistakes)}")
    return rows


def _row(claim: Any, result: dict[str, Any], example: str, number: int) -> ledger.Claim:
    source = f"claim {number}"
    if not isinstance(claim, dict):
        raise InputError(f"{source}: expected the keys {listing(SCHEMA['required'])}")
    claim = {key: text for key, text in claim.items() if text != ""}
    schemas.validate(claim, SCHEMA, source)
    try:
        found = _compare(claim, look_up(result, claim["value"]))
    except InputError as error:
        raise InputError(f"{source}: {error}") from error
    assumed = claim.get("assumptions", "")
    return ledger.Claim(
        id=f"{example}/{number}",
        paper=claim["paper"],
        where=claim.get("where", ""),
        claim=claim["claim"],
        printed=claim["printed"],
        computed=found.computed,
        verdict=ledger.verdict(found, [assumed] if assumed else []),
        evidence=f"results/{example}/result.json",
        tolerance=found.tolerance,
        assumptions=assumed,
        note=claim.get("note", ""),
    )


def collect(files: Iterable[Path]) -> list[ledger.Claim]:
    """The rows in each example.json. That of an example which failed is blank."""
    written = [read_json(file) for file in files if file.stat().st_size]
    return [ledger.Claim(**row) for example in written for row in example["claims"]]


def look_up(result: Any, path: str) -> Any:
    """Keys and list positions, from 0, joined by dots. A key may have dots of its own."""
    node, rest, passed = result, path, "the result"
    while rest:
        if isinstance(node, list):
            node = {str(position): each for position, each in enumerate(node)}
        keys = list(node) if isinstance(node, dict) else []
        if not (fitting := [key for key in keys if f"{rest}.".startswith(f"{key}.")]):
            close = difflib.get_close_matches(rest.partition(".")[0], keys, 1)
            if close := close or _ending_alike(result, path):
                hint = f"did you mean {' or '.join(map(repr, close[:3]))}?"
            else:
                hint = f"{passed} has {listing(keys, 40) if keys else 'no parts'}"
            raise InputError(f"the path {path!r} is not in the result; {hint}")
        key = max(fitting, key=len)
        node, rest, passed = node[key], rest[len(key) + 1 :], repr(key)
    if node is None:
        raise InputError(f"the path {path!r} has no value in this result")
    if isinstance(node, dict) or (isinstance(node, list) and not all(map(_is_text, node))):
        parts = node if isinstance(node, dict) else range(len(node))
        raise InputError(f"the path {path!r} holds several values; add one of {listing(parts)}")
    return node


def _ending_alike(result: Any, path: str) -> list[str]:
    """The result's paths with the same last key, such as estimate.year for coefficients.year."""
    last = path.rpartition(".")[2]
    paths = (each for each, _ in leaves(result) if f".{each}".endswith(f".{last}"))
    return [] if last.isdigit() else sorted(paths, key=lambda each: each.count("."))


def _is_text(value: Any) -> bool:
    return isinstance(value, str)


def _compare(claim: dict[str, str], value: Any) -> ledger.Finding:
    printed = claim["printed"]
    if isinstance(value, bool):
        spellings = {"true": True, "yes": True, "false": False, "no": False}
        if printed.lower() not in spellings:
            raise InputError(f"'printed' must be true or false here, not {printed!r}")
        return ledger.Finding(str(value).lower(), spellings[printed.lower()] == value, "exact")
    if isinstance(value, str | list):
        text = value if isinstance(value, str) else ", ".join(value)
        return ledger.Finding(text, "".join(text.split()) == "".join(printed.split()), "exact")

    exact = Decimal(repr(value))
    if sign := next(filter(printed.startswith, _BOUNDS), None):
        holds = _BOUNDS[sign](exact, _number("printed", printed.removeprefix(sign)))
        return ledger.Finding(f"{value:.4g}", holds, "exact")
    number = _number("printed", printed)
    _, digits, exponent = number.as_tuple()
    if "tolerance" in claim:
        allowed, described = _number("tolerance", claim["tolerance"]), claim["tolerance"]
        if allowed < 0:
            raise InputError(f"'tolerance' cannot be negative, as {described} is")
        allowed *= abs(number) if described.endswith("%") else 1
    else:
        allowed, described = Decimal(5).scaleb(int(exponent) - 1), "rounds to the printed digits"
    shown = f"{value:.{min(max(len(digits) + 2, 6), 17)}g}"
    return ledger.Finding(shown, abs(exact - number) <= allowed, described)


def _number(key: str, text: str) -> Decimal:
    """With the digits as they were printed: 0.50 claims more than 0.5."""
    try:
        number = Decimal(re.sub("[\N{MINUS SIGN}\N{EN DASH}]", "-", text).removesuffix("%"))
        if number.is_finite() and abs(number.adjusted()) < 400:
            return number.scaleb(-2) if text.endswith("%") else number
    except InvalidOperation:
        pass
    raise InputError(f"{key!r} must be a number such as 1829.15 or 2.5e-3, not {text!r}")
