"""YAML settings checked against a schema, with each mistake named by file and key."""

import difflib
import glob
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import fastjsonschema
import yaml

from testimator.errors import InputError, listing

ABOUT = ("kind", "title", "source", "description", "claims")
"""The keys of an example.yaml that are no options of its analysis."""


class _Loader(yaml.SafeLoader):
    """Refuses a repeated key, of which YAML would silently keep the last."""

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        keys = [key.value for key, _ in node.value]
        if repeated := [key for key in keys if keys.count(key) > 1]:
            raise yaml.YAMLError(f"key {repeated[0]!r} appears twice")
        return super().construct_mapping(node, deep)


class _WordLoader(_Loader):
    """Guesses no types: to YAML, 010 is 8, NO is false and 1:10:5 is 4205."""

    yaml_implicit_resolvers = {"<": _Loader.yaml_implicit_resolvers["<"]}  # noqa: RUF012


def _read(path: Path, loader: type[_Loader]) -> dict[str, Any]:
    try:
        with path.open("rb") as stream:
            pairs = yaml.load(stream, loader)
    except (OSError, ValueError, TypeError, yaml.YAMLError) as error:
        hint = "; a value with punctuation may need quotes" * hasattr(error, "problem_mark")
        raise InputError(f"{path}: {' '.join(str(error).split())}{hint}") from error
    if not isinstance(pairs, dict):
        raise InputError(f"{path}: expected lines of the form key: value")
    settings = {str(key).replace("-", "_"): value for key, value in pairs.items()}
    if len(settings) < len(pairs):
        raise InputError(f"{path}: a key appears twice, with a hyphen and with an underscore")
    return settings


def read_config(path: Path) -> dict[str, Any]:
    return with_numbers(_read(path, _Loader))


def read_words(path: Path) -> dict[str, Any]:
    """Every value as the text that was typed. Keys may have hyphens, as on the command line.

    A key that is empty, `null` or `~` is not set; but those words may well mark missing data.
    """
    return {
        key: value
        for key, value in _read(path, _WordLoader).items()
        if value
        not in (("",) if key in ("missing", "separator") else ("", "~", "null", "Null", "NULL"))
    }


def validate(settings: Any, schema: Mapping[str, Any], source: str | Path) -> None:
    try:
        fastjsonschema.validate(schema, settings, use_default=False)
    except fastjsonschema.JsonSchemaValueException as error:
        raise InputError(f"{source}: {_complaint(error)}") from error


def _complaint(error: Any) -> str:
    place = "".join(f"{part}." for part in error.path[1:])
    known = list(error.definition.get("properties", ()))
    is_about_keys = error.rule in ("required", "additionalProperties")
    if is_about_keys and known and (unknown := [str(k) for k in error.value if k not in known]):
        close = difflib.get_close_matches(unknown[0], known, 1)
        hint = f"did you mean {close[0]!r}?" if close else f"the keys are {listing(known, 20)}"
        return f"unknown key {place + unknown[0]!r}; {hint}"
    if error.rule == "required":
        lacking = next(key for key in error.rule_definition if key not in error.value)
        return f"key {place + lacking!r} is missing"
    return f"key {place[:-1]!r}{error.message.removeprefix(error.name)}, not {error.value!r}"


def named_files(path: Path, value: Any) -> list[Path]:
    """The files that a value in the YAML file at `path` names, which lie relative to it.

    As in a shell, ~/ is the home folder, and a pattern such as chain-*.csv names all that it fits.
    """
    files = []
    for name in map(str, value if isinstance(value, list) else [value]):
        name = os.path.expanduser(name) if name.startswith("~/") else name
        is_pattern = not os.path.lexists(path.parent / name)
        fitting = sorted(glob.glob(name, root_dir=path.parent)) if is_pattern else []
        files += [_plain(path.parent / each) for each in fitting or [name]]
    return files


def _plain(path: Path) -> Path:
    """The same file, named without "..", which after a link does not lead back the same way."""
    short, real = os.path.normpath(path), os.path.realpath(path)
    return Path(short if os.path.realpath(short) == real else os.path.relpath(real))


def closed(schema: dict[str, Any]) -> dict[str, Any]:
    """The schema with every listed key required, at any depth, and no other allowed."""
    if "properties" not in schema:
        return schema
    properties = {key: closed(each) for key, each in schema["properties"].items()}
    strict = {"type": "object", "required": list(properties), "additionalProperties": False}
    return strict | {"properties": properties}


def with_numbers(value: Any) -> Any:
    """Numbers as numbers: YAML reads 1e-4 as text, and so does a nested --config."""
    if isinstance(value, dict):
        return {key: with_numbers(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(with_numbers, value))
    if isinstance(value, str) and re.fullmatch(r"-?\d+\.?\d*(e[-+]?\d+)?", value):
        value = int(value) if value.isdigit() else float(value)
    return int(value) if isinstance(value, float) and value >= 1 and value.is_integer() else value
