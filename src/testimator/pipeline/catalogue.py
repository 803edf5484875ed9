"""A first look at the folders under examples/: each one's kind, and the files that it reads.

A mistake in one example must not stop the others, so its own job reports it.
"""

import os
import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from testimator import analyses, schemas
from testimator.errors import InputError
from testimator.pipeline import RESULTS, SOURCE

EXAMPLES = Path("examples")
MAIN_TABLES = {"search": "models", "check": "tests", "respecify": "steps"}


@dataclass(frozen=True)
class Entry:
    kind: str
    settings: str
    """Its example.yaml."""
    files: list[str]
    """The files that this names."""

    @property
    def data(self) -> list[str]:
        """A rule's inputs. Braces would be wildcards: only a checksum tracks such a file."""
        return [file for file in self.files if not re.search("[{}]", file)]


def survey(
    generated: Collection[str], reserved: Collection[str]
) -> tuple[dict[str, Entry], dict[str, str]]:
    """The examples by name, and a complaint for each folder that cannot be one.

    `generated` are files that the workflow makes for examples; `reserved`, its names in results/.
    """
    entries, refused = {}, {}
    for folder in sorted(EXAMPLES.glob("[!._]*")):
        name = folder.name
        if not folder.is_dir() or not any(folder.iterdir()):
            continue
        if name.lower() in reserved:
            refused[name] = f"{folder}: the workflow keeps this name for itself; rename the folder"
        elif re.search(r"[{}\\\n]", name):
            refused[name] = f"{folder}: a name cannot have braces or backslashes; rename it"
        elif not (folder / "example.yaml").is_file():
            refused[name] = f"{folder}: has no example.yaml"
        else:
            entries[name] = _entry(folder / "example.yaml", generated)
    return entries, refused


def _entry(path: Path, generated: Collection[str]) -> Entry:
    settings: dict[str, Any] = {}
    with suppress(InputError):
        settings = schemas.read_words(path)
    named = [
        file.as_posix()
        for key, value in settings.items()
        if key not in schemas.ABOUT
        for file in schemas.named_files(path, value)
    ]
    data = [file for file in named if file in generated or os.path.isfile(file)]
    kind = settings["kind"] if settings.get("kind") in analyses.KINDS else "unknown"
    return Entry(kind, path.as_posix(), data)


def takes_data(kind: str) -> bool:
    """Whether its first option is `data`. Importing the analysis to ask would slow every run."""
    if kind not in analyses.KINDS:
        return False
    text = (SOURCE / f"analyses/{kind}.py").read_text(encoding="utf-8")
    return bool(re.search(rf"^def {kind}\(\s*data:", text, re.MULTILINE))


def refuse_data_among_results(entries: Iterable[Entry], generated: Collection[str]) -> None:
    """A run replaces files under results/, and so behind any link that lies there."""
    inside = (Path(root, name) for root, *names in os.walk(RESULTS) for name in chain(*names))
    doors = [RESULTS, *filter(Path.is_symlink, inside)]
    places = {Path(os.path.realpath(door)): door for door in doors}
    for entry in entries:
        for file in {entry.settings, *entry.files} - set(generated):
            real = Path(os.path.realpath(file))
            if doors := [places[each] for each in (real, *real.parents) if each in places]:
                where = "under results/" if doors[0] == RESULTS else f"behind the link {doors[0]}"
                raise InputError(
                    f"{entry.settings}: {file} lies {where}, where a run replaces files. "
                    "Nothing was changed. Keep the data in the example's own folder."
                )
