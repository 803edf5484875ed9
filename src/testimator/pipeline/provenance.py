"""Checksums, and the manifest that gathers the record of every job."""

import hashlib
import platform
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from testimator.saving import read_json

FORMAT = 2
PACKAGES = (
    *("numpy", "scipy", "pandas", "matplotlib", "numba", "pyarrow", "sympy"),
    *("python-calamine", "beautifulsoup4", "jinja2", "pygments", "nbclient"),
    *("mistune", "latex2mathml"),
)


@cache
def checksum(path: str | Path) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def checksums(paths: Iterable[str | Path]) -> dict[str, str]:
    return {Path(path).as_posix(): checksum(path) for path in paths if Path(path).is_file()}


def joint_checksum(paths: Iterable[str | Path]) -> str:
    """Changes with any file's name or content, whatever its timestamp says."""
    return hashlib.sha256(str(sorted(checksums(paths).items())).encode()).hexdigest()


def versions() -> dict[str, str]:
    """Of the packages that are here: with `--sdm conda`, only the jobs need them."""
    found = {"python": platform.python_version()}
    for package in PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            found[package] = metadata.version(package)
    return found


def read_record(path: Path) -> dict[str, Any]:
    """A job that was killed, or could not start, has left an empty record."""
    if path.stat().st_size:
        return read_json(path)
    return {
        "error": "its job was stopped, by want of memory or a fault; see its log in results/logs"
    }


def failures(records: Iterable[str | Path]) -> dict[str, str]:
    """The message of each job that has failed, under the name of its record."""
    found = {path.stem: read_record(path) for path in map(Path, records) if path.is_file()}
    return {name: record["error"] for name, record in found.items() if "error" in record}


def manifest(library: dict[str, Any], records: Iterable[Path]) -> dict[str, Any]:
    """An entry for each result. A job that failed has none."""
    results = {}
    for path in records:
        record = read_record(path)
        for file, output in record.get("outputs", {}).items():
            shared = {key: record[key] for key in ("rule", "script", "seed")}
            results[file] = shared | {"recipe": path.as_posix(), "inputs": list(record["inputs"])}
            results[file] |= output
    about = {key: library[key] for key in ("version", "code_sha256", "python", "packages")}
    return {"format": FORMAT, **about, "results": results}
