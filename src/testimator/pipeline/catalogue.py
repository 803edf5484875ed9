"""A first look at the folders under examples/, enough to plan their jobs.

Nothing here raises: a mistake in one example must not stop the others, so its own job reports it.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from testimator import analyses, schemas
from testimator.errors import InputError

EXAMPLES = Path("examples")
MAIN_TABLES = {"search": "models", "check": "tests"}
RESERVED = {
    *("example1", "example2", "example3", "spanos", "t_test", "simulations", "figures"),
    *("logs", "recipes", "reference", "shards", "simulated"),
    *("claims.csv", "claims.md", "manifest.json", "report.html", "walkthrough.ipynb"),
}
_NOT_FILES = {"kind", "title", "source", "description", "rules", "estimates", *MAIN_TABLES.values()}


@dataclass(frozen=True)
class Entry:
    name: str
    kind: str | None
    tables: tuple[str, ...]
    """What the clean copies of its files are called."""
    sources: list[Path]
    generated: list[str]
    """Those of its files that the workflow makes."""

    @property
    def main_table(self) -> str:
        return MAIN_TABLES.get(self.kind or "", "rules")

    @property
    def loaded(self) -> list[str]:
        return [f"results/{self.name}/{file}" for file in ("example.json", *self.tables)]

    @property
    def analysis_job(self) -> dict[str, Any]:
        return {"modules": [f"testimator.analyses.{self.kind}"], "name": self.name}

    @property
    def load_job(self) -> dict[str, Any]:
        settings = {"example": self.sources[0].as_posix()}
        return self.analysis_job | {"settings": settings, "sources": self.sources}


def survey(generated: Collection[str]) -> tuple[dict[str, Entry], list[str]]:
    """The examples by name, and a complaint for each folder that cannot be one."""
    entries, complaints = {}, []
    for folder in sorted(EXAMPLES.glob("[!._]*")):
        if not folder.is_dir() or not any(folder.iterdir()):
            continue
        if folder.name.lower() in RESERVED:
            complaints.append(
                f"{folder}: the workflow keeps this name for itself; rename the folder"
            )
        elif re.search(r"[{}\\\n]", folder.name):
            complaints.append(f"{folder}: a name cannot have braces or backslashes; rename it")
        elif not (folder / "example.yaml").is_file():
            complaints.append(f"{folder}: has no example.yaml")
        else:
            entries[folder.name] = _entry(folder / "example.yaml", generated)
    return entries, complaints


def _entry(path: Path, generated: Collection[str]) -> Entry:
    settings: dict[str, Any] = {}
    with suppress(InputError):
        settings = schemas.read_yaml(path)
    tables, sources, made = [], [path], []
    for key in sorted(filter(str.isidentifier, settings.keys() - _NOT_FILES)):
        files = schemas.named_files(path, settings[key])
        with suppress(OSError):  # A long formula is no file name.
            if files and all(file.as_posix() in generated or file.is_file() for file in files):
                tables += schemas.table_names(key, len(files))
                made += [file.as_posix() for file in files if file.as_posix() in generated]
                sources += [file for file in files if file.as_posix() not in generated]
    kind = settings.get("kind") if settings.get("kind") in analyses.KINDS else None
    return Entry(path.parent.name, kind, tuple(tables), sources, made)


def grouped(entries: Iterable[Entry], key: Callable[[Entry], Hashable]) -> dict[Any, list[Entry]]:
    """Examples whose files have the same names share a rule."""
    groups = defaultdict(list)
    for entry in entries:
        groups[key(entry)].append(entry)
    return groups
