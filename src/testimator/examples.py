"""An example is a folder with example.yaml and its data: the third door to the analyses."""

from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any

from testimator import analyses, schemas
from testimator.errors import InputError, listing
from testimator.options import declared
from testimator.reading.data import Data
from testimator.reading.files import read
from testimator.results.base import Result
from testimator.saving import read_json, read_table, write_json, write_table

ABOUT = ("kind", "title", "source", "description")


def load(path: Path) -> dict[str, Any]:
    """The checked settings of an example.yaml, with `Data` for each file that it names."""
    settings = schemas.read_yaml(path)
    if settings.get("kind") not in analyses.KINDS:
        raise InputError(f"{path}: key 'kind' must be one of {listing(analyses.KINDS)}")
    options = declared(analyses.load(settings["kind"]))
    schema = {
        "properties": {key: {"type": ["string", "number"]} for key in ABOUT}
        | {key: option.form.schema for key, (option, _) in options.items()},
        "required": [key for key, (_, default) in options.items() if default is ...],
        "additionalProperties": False,
    }
    schemas.validate(settings, schema, path)
    for key in settings.keys() & options.keys():
        if options[key][0].form.is_file:
            files = [read(file) for file in schemas.named_files(path, settings[key])]
            settings[key] = files if options[key][0].form.repeats else files[0]
    return settings


def analyse(example: dict[str, Any]) -> Result:
    return analyses.load(example["kind"])(**{k: v for k, v in example.items() if k not in ABOUT})


def store(example: dict[str, Any], path: Path) -> None:
    """Write the example as JSON, beside a clean table for each of its files."""

    def stored(data: Data, name: str) -> dict[str, Any]:
        rows = data.frame.rename_axis("source row").reset_index(allow_duplicates=True)
        write_table(rows, path.with_name(name))
        about = asdict(replace(data, frame=None))
        return about | {"frame": name, "columns": data.names}

    files = {}
    for key, value in example.items():
        tables = value if isinstance(value, list) else [value]
        if isinstance(tables[0], Data):
            names = schemas.table_names(key, len(tables))
            entries = list(map(stored, tables, names))
            files[key] = entries if isinstance(value, list) else entries[0]
    settings = {key: value for key, value in example.items() if key not in files}
    write_json({"settings": settings, "files": dict(sorted(files.items()))}, path)


def restore(path: Path) -> dict[str, Any]:
    """The inverse of `store`."""

    def restored(entry: Any) -> Any:
        if isinstance(entry, list):
            return list(map(restored, entry))
        frame = read_table(path.with_name(entry["frame"]), index_col=0)
        about = {field.name: entry[field.name] for field in fields(Data)}
        return Data(**about | {"frame": frame.set_axis(entry["columns"], axis=1)})

    stored = read_json(path)
    return stored["settings"] | {key: restored(entry) for key, entry in stored["files"].items()}
