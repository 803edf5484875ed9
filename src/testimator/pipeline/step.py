"""The command line of a script, and the record that it keeps of what it read and made."""

import argparse
import gc
import inspect
import json
import sys
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from testimator import saving
from testimator.errors import CONFIG, InputError
from testimator.pipeline import SOURCE
from testimator.pipeline.provenance import checksums

if TYPE_CHECKING:
    import pandas as pd

ERROR = "Error: "
"""Starts the line of a log that is meant for the user."""


class Step:
    """One job's files and settings. An output that the command does not name is not written."""

    def __init__(self, arguments: dict[str, Any], outputs: Mapping[str, str]) -> None:
        self.arguments, self._titles = arguments, outputs
        self.made: dict[str, dict[str, Any]] = {}
        self.also_read: list[Path] = []

    @property
    def settings(self) -> dict[str, Any]:
        text = self.arguments["settings"]
        if text.lstrip().startswith("{"):
            return json.loads(text)
        from testimator import schemas

        return schemas.read_config(Path(text))

    def files(self, name: str) -> list[Path]:
        return self.arguments[name] or []

    def file(self, name: str) -> Path:
        if len(self.files(name)) != 1:
            raise InputError(f"{_switch(name)} takes one file")
        return self.files(name)[0]

    def table(self, name: str, ending: str = "") -> "pd.DataFrame":
        """An input; among several under one name, the one whose path has this ending."""
        matches = [path for path in self.files(name) if f"/{path}".endswith(f"/{ending}")]
        if ending and len(matches) != 1:
            raise InputError(f"{_switch(name)} must name one file that ends in {ending}")
        path = matches[0] if ending else self.file(name)
        try:
            table = saving.read_table(path)
        except (OSError, ValueError) as error:
            raise InputError(f"{path}: cannot be read as a table: {error}") from error
        table.attrs["file"] = path.as_posix()
        return table

    def example(self, path: Path) -> dict[str, Any]:
        """The settings in an example.yaml. The files that it names are inputs too."""
        from testimator import examples

        example = examples.load(path)
        self.also_read += examples.files(example)
        return example

    def make(self, name: str, function: Callable[..., Any], *given: Any, **named: Any) -> Any:
        """Call a function of the library, and save what it gives as the output `name`.

        The record then links that output to the function, and to the tables passed to it.
        """
        content = function(*given, **named)
        tables = [getattr(each, "attrs", {}).get("file") for each in (*given, *named.values())]
        self.save(name, content, by=function, tables=list(filter(None, tables)))
        return content

    def save(self, name: str, content: Any, by: Any, tables: list[str] | None = None) -> None:
        """For content that is already made: `by` is the function that made it."""
        for path in self.files(name):
            self.write(path, content, by, self._titles[name], tables)

    def write(
        self, path: Path, content: Any, by: Any, title: str, tables: list[str] | None = None
    ) -> None:
        """Text, a table, JSON or a figure."""
        if isinstance(content, str):
            saving.write_text(content, path)
        elif hasattr(content, "savefig"):
            content.save(path, truetype=False)
        elif path.suffix == ".json":
            saving.write_json(content, path)
        elif path.suffix == ".csv" and hasattr(content, "to_csv"):
            saving.write_table(content, path)
        else:
            ending = ".csv or .json" if hasattr(content, "to_csv") else ".json"
            raise InputError(f"{path}: the name of this output must end in {ending}")
        print(f"Wrote {path}")
        self.made[path.as_posix()] = {"title": title, "code": place(by), "tables": tables or []}


def place(function: Any) -> dict[str, Any] | None:
    """Where a function of the library is written. A place that is already known stays."""
    if function is None or isinstance(function, dict):
        return function
    code = inspect.unwrap(function).__code__
    file = Path(code.co_filename).resolve()
    if not file.is_relative_to(SOURCE.resolve()):
        return None
    inside = file.relative_to(SOURCE.resolve()).as_posix()
    return {
        "file": f"src/testimator/{inside}",
        "line": code.co_firstlineno,
        "name": code.co_qualname,
    }


def _switch(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _parser(
    inputs: Mapping[str, str], outputs: Mapping[str, str], options: Mapping[str, str]
) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=sys.modules["__main__"].__doc__)
    for title, files in ("inputs", inputs), ("outputs (name those that you want)", outputs):
        group = parser.add_argument_group(title)
        for name, text in files.items():
            about: Any = {"help": text.replace("%", "%%"), "required": files is inputs}
            group.add_argument(_switch(name), nargs="*", type=Path, metavar="FILE", **about)
    for name, text in options.items():
        parser.add_argument(_switch(name), required=True, help=text)
    parser.add_argument(
        "--settings", default=CONFIG, help="a YAML file or JSON text (default: %(default)s)"
    )
    parser.add_argument("--record", type=Path, metavar="FILE", help="where to note the provenance")
    return parser


def _record(step: Step, inputs: Mapping[str, str], options: Mapping[str, str]) -> dict[str, Any]:
    """Records lie at provenance/RULE.json, or in provenance/RULE/ if the rule has wildcards."""
    folders = step.arguments["record"].with_suffix("").parts
    rule = folders[folders.index("provenance") + 1 if "provenance" in folders[:-1] else -1]
    settings = {} if step.arguments["settings"] == CONFIG else step.settings
    settings |= {name: step.arguments[name] for name in options}
    sums = checksums(step.made)
    return {
        "rule": rule,
        "script": Path(sys.argv[0]).as_posix(),
        "command": ["python", *sys.argv],
        "settings": settings,
        "seed": int(settings["seed"]) if "seed" in settings else None,
        "inputs": checksums([*(f for name in inputs for f in step.files(name)), *step.also_read]),
        "outputs": {file: {"sha256": sums[file], **about} for file, about in step.made.items()},
    }


def run(
    main: Callable[[Step], None],
    inputs: Mapping[str, str],
    outputs: Mapping[str, str],
    options: Mapping[str, str] | None = None,
) -> None:
    """Each mapping gives the names of some switches, with a few words on each."""
    step = Step(vars(_parser(inputs, outputs, options or {}).parse_args()), outputs)
    record = step.arguments["record"]
    try:
        main(step)
    except Exception as error:
        message = str(error)
        if not isinstance(error, InputError):
            traceback.print_exc()
            message = f"{type(error).__name__}: {error}"
        if record:
            saving.write_json({"error": message}, record)
        print(f"{ERROR}{message}", file=sys.stderr)
        sys.exit(2)
    if record:
        saving.write_json(_record(step, inputs, options or {}), record)
    gc.freeze()  # Collecting garbage on the way out would take longer than many a step.
