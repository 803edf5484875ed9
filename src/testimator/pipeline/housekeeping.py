"""Before a run and after a failed one: leave no file that could be taken for a current result."""

import compileall
import py_compile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from testimator.pipeline.fingerprints import SOURCE
from testimator.pipeline.plan import LOGS, RESULTS, Job
from testimator.pipeline.step import ERROR
from testimator.saving import PARTIAL, read_json, write_json

PLANNED = LOGS / "planned.json"


def clear_leftovers(jobs: Sequence[Job]) -> None:
    """Remove half-written files, and what an earlier run made that this one no longer does."""
    for path in list(RESULTS.rglob(PARTIAL)):
        path.unlink(missing_ok=True)
    planned = {file for job in jobs for file in (*job.outputs, job.inputs[0], job.log)}
    for path in map(Path, set(read_json(PLANNED) if PLANNED.is_file() else []) - planned):
        with suppress(OSError):
            path.unlink()
            path.parent.rmdir()
    write_json(sorted(planned), PLANNED)


def compile_library() -> None:
    """Bytecode that is checked by content: Python's usual check trusts timestamps."""
    mode = py_compile.PycInvalidationMode.CHECKED_HASH
    compileall.compile_dir(SOURCE, quiet=2, force=True, invalidation_mode=mode)


def failures(jobs: Sequence[Job], since: float) -> list[tuple[Job, str]]:
    """The jobs that have run since that time and left no output, each with its message."""
    failed = []
    for job in jobs:
        log = Path(job.log)
        if log.is_file() and log.stat().st_mtime >= since and not Path(job.outputs[0]).exists():
            text = log.read_text(encoding="utf-8", errors="replace").strip()
            _, is_explained, message = f"\n{text}".partition(f"\n{ERROR}")
            last_line = text.rpartition("\n")[2]
            failed.append((job, message if is_explained else f"{last_line} (see {job.log})"))
    return failed


def remove_dependents(jobs: Sequence[Job], failed: Sequence[Job]) -> None:
    """What was computed from a failed job's earlier outputs is stale."""
    lost = {file for job in failed for file in job.outputs}
    while (
        stale := {f for job in jobs if not lost.isdisjoint(job.inputs) for f in job.outputs} - lost
    ):
        lost |= stale
    for file in lost:
        Path(file).unlink(missing_ok=True)
