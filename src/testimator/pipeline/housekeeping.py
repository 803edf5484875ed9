"""Before and after a run: leave no file that could be taken for a current result."""

import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from testimator.pipeline import RESULTS, provenance
from testimator.saving import PARTIAL, read_json, write_json

PLANNED = RESULTS / "logs/planned.json"
FAILED = "No results for "
"""Starts the line that tells of a failed example."""


def remove(files: Iterable[str | Path]) -> None:
    """Their folders go too, once empty."""
    for path in map(Path, files):
        with suppress(OSError):
            path.unlink()
            for folder in path.parents[:-2]:
                folder.rmdir()


def clear_leftovers(planned: Iterable[str]) -> None:
    """Remove half-written files, and what an earlier run made that this one no longer does."""
    planned = set(map(str, planned))
    remove(list(RESULTS.rglob(PARTIAL)))
    remove(set(read_json(PLANNED) if PLANNED.is_file() else []) - planned)
    write_json(sorted(planned), PLANNED)


def clear_failures(jobs: Mapping[str, Sequence[str]]) -> None:
    """Tell of each failed job, and remove its blank outputs, so that the next run tries again.

    `jobs` has the outputs under the record of every job that may fail without stopping the run.
    """
    for record, outputs in jobs.items():
        for name, message in provenance.failures([record]).items():
            print(f"{FAILED}{name}: {' '.join(message.split())}", file=sys.stderr)
            remove(outputs)


def clear_blanks() -> None:
    """After an interrupt, which may end Snakemake before it can call `clear_failures`."""
    planned = map(Path, read_json(PLANNED) if PLANNED.is_file() else [])
    results = [path for path in planned if path.is_file() and path.suffix != ".log"]
    remove([path for path in results if not path.stat().st_size])


def clear_unfounded(records: Iterable[str]) -> None:
    """After a run that failed, remove whatever was made from a file that is now gone."""
    jobs = {path: provenance.read_record(path) for path in map(Path, records) if path.is_file()}
    while unfounded := [
        path for path, job in jobs.items() if not all(map(os.path.exists, job.get("inputs", ())))
    ]:
        for path in unfounded:
            remove([path, *jobs.pop(path)["outputs"]])
