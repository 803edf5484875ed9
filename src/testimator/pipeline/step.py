"""What a script sees of its job: settings, inputs and outputs.

Any script also runs by hand, as `python SCRIPT RECIPE INPUT... --outputs OUTPUT...`.
"""

import gc
import json
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from testimator import saving
from testimator.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

ERROR = "Error: "
"""Starts the line of a log that is meant for the user."""


class Step:
    def __init__(self, arguments: Sequence[str]) -> None:
        paths, split = list(map(Path, arguments)), arguments.index("--outputs")
        (self._recipe, *self.inputs), self.outputs = paths[:split], paths[split + 1 :]
        self._recipe_text = self._recipe.read_bytes()
        self.settings: dict[str, Any] = json.loads(self._recipe_text)["settings"]

    def input(self, name: str) -> Path:
        """The declared input whose path ends in `name`."""
        return _named(name, self.inputs)

    def table(self, name: str) -> "pd.DataFrame":
        return saving.read_table(self.input(name))

    def output(self, name: str) -> Path:
        # A job that outlived a killed run must not pass old work off as the next run's.
        if self._recipe.read_bytes() != self._recipe_text:
            raise InputError(f"{self._recipe} changed while its job ran")
        print(f"Writing {_named(name, self.outputs)}")
        return _named(name, self.outputs)

    def save(self, name: str, content: Any) -> None:
        """Text, a table or JSON; a figure, named without a suffix, becomes a PNG and a PDF."""
        if isinstance(content, str):
            saving.write_text(content, self.output(name))
        elif name.endswith(".csv"):
            saving.write_table(content, self.output(name))
        elif name.endswith(".json"):
            saving.write_json(content, self.output(name))
        else:
            content.save(self.output(f"{name}.png"), self.output(f"{name}.pdf"))


def _named(name: str, paths: list[Path]) -> Path:
    matches = {path for path in paths if f"/{path.as_posix()}".endswith(f"/{name}")}
    if len(matches) != 1:
        raise LookupError(f"the rule declares {len(matches)} files named {name}")
    return matches.pop()


def run(main: Callable[[Step], None]) -> None:
    try:
        main(Step(sys.argv[1:]))
    except InputError as error:
        print(f"{ERROR}{error}", file=sys.stderr)
        sys.exit(2)
    gc.freeze()  # Collecting garbage on the way out would take longer than many a step.
