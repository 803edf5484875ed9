"""An example is a folder with example.yaml and its data: the third door to the analyses.

Its values reach the analysis as the command line's do, as text.
"""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from testimator import analyses, options, schemas
from testimator.errors import InputError, listing
from testimator.reading.files import as_table
from testimator.reading.settings import Reading
from testimator.results.base import Result


def load(path: Path) -> dict[str, Any]:
    """The checked settings of an example.yaml. Its files are named from the working folder."""
    settings = schemas.read_words(path)
    if settings.get("kind") not in analyses.KINDS:
        raise InputError(f"{path}: key 'kind' must be one of {listing(analyses.KINDS)}")
    declared = options.declared(analyses.load(settings["kind"]))
    schema = {
        "properties": {key: {"type": "string"} for key in schemas.ABOUT}
        | {key: {} for key in (*declared, "claims")},
        "required": [key for key, (_, default) in declared.items() if default is ...],
        "additionalProperties": False,
    }
    schemas.validate(settings, schema, path)
    for key in [key for key in settings if key in declared]:
        settings[key] = _as_argument(path, key, settings[key], declared[key][0].form)
    return settings


def _as_argument(path: Path, key: str, value: Any, form: options.Form) -> Any:
    """What the command would pass for this option. A list stands for the option repeated."""
    shapes = form.schema.get("type", [])
    if isinstance(value, dict):
        fits, parts = "object" in shapes, list(value.values())
    else:
        fits, parts = "array" in shapes, value
    if not isinstance(value, str) and not (
        fits and parts and all(isinstance(p, str) for p in parts)
    ):
        wanted = "one value or a list of values" if "array" in shapes else "one value"
        raise InputError(f"{path}: key {key!r} must be {wanted}, not {value!r}")
    if isinstance(value, dict):
        keys: Any = {name: {} for name in form.schema.get("properties", ())}
        if keys:
            schemas.validate(
                {key: value}, {"properties": {key: {**form.schema, "properties": keys}}}, path
            )
        return value
    if form is options.FLAG:
        return options.flag(f"{path}: key {key!r}", value)
    if form.is_file:
        files = [file.as_posix() for file in schemas.named_files(path, value)]
        if len(files) > 1 and not form.repeats:
            raise InputError(f"{path}: key {key!r} takes one file, not {listing(files)}")
        return files if form.repeats else files[0]
    return [value] if form.repeats and isinstance(value, str) else value


def files(example: dict[str, Any]) -> list[Path]:
    """The files that an example reads."""
    declared = options.declared(analyses.load(example["kind"]))
    values = [value for key, value in arguments(example).items() if declared[key][0].form.is_file]
    return [Path(file) for value in values for file in np.ravel(value)]


def rows_read(example: dict[str, Any]) -> pd.DataFrame:
    """The example's table as the reader sees it, each row with its number in the file."""
    reading = {key: value for key, value in example.items() if key in Reading.__annotations__}
    frame = as_table(example["data"], **reading).frame
    return frame.rename_axis("source row").reset_index(allow_duplicates=True)


def arguments(example: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in example.items() if key not in schemas.ABOUT}


def analyse(example: dict[str, Any]) -> Result:
    return analyses.load(example["kind"])(**arguments(example))
