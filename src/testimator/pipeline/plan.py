"""The jobs of a run, each with a recipe.

A recipe is a JSON file with a job's settings and the checksums of all the code and data that it
depends on. It is an input of the job, rewritten only when it changes. So any edit reruns just what
depends on it, whatever the timestamps say and even if Snakemake's own records are gone.
"""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from testimator.pipeline.fingerprints import checksum, library_code, module_files, versions
from testimator.saving import write_text

RESULTS, SCRIPTS = Path("results"), Path("workflow/scripts")
RECIPES, LOGS = RESULTS / "recipes", RESULTS / "logs"


@dataclass
class Job:
    rule: str
    script: str
    wildcards: dict[str, str]
    seed: int | None
    sources: list[str]
    inputs: list[str] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)
    log: str = ""

    @property
    def subject(self) -> str:
        """What a message about this job calls it."""
        return (
            "examples/" if self.rule == "refuse_folders" else self.wildcards.get("name", self.rule)
        )


def any_of(names: Iterable[str]) -> str:
    """A wildcard constraint."""
    return "|".join(map(re.escape, names))


class Plan:
    def __init__(self) -> None:
        self.jobs: list[Job] = []

    def step(
        self,
        rule: str,
        settings: Mapping[str, Any] | None = None,
        script: str = "",
        modules: Sequence[str] = (),
        sources: Sequence[str | Path] = (),
        **wildcards: str,
    ) -> list[str]:
        """Plan a job, and give the first inputs of its rule: the script and the recipe.

        `modules` are those that the script imports by name; `sources` are the project's other
        files that it reads.
        """
        path = SCRIPTS / f"{script or rule}.py"
        files = [path, *map(Path, sources)]
        recipe = {
            "settings": dict(settings or {}),
            "files": {file.as_posix(): checksum(file) for file in files},
            "library": library_code(
                path, *(file for name in modules for file in module_files(name))
            ),
            "packages": versions(),
        }
        target = RECIPES.joinpath(rule, *wildcards.values())
        target = target.with_name(f"{target.name}.json")
        text = json.dumps(recipe, indent=1, ensure_ascii=False) + "\n"
        if not target.is_file() or target.read_bytes() != text.encode():
            write_text(text, target)
        seed = (settings or {}).get("seed")
        self.jobs.append(Job(rule, path.as_posix(), wildcards, seed, [str(s) for s in sources]))
        pattern = RECIPES.joinpath(rule, *(f"{{{name}}}" for name in wildcards))
        return [path.as_posix(), f"{pattern.as_posix()}.json"]

    def steps(self, rule: str, jobs: Iterable[Mapping[str, Any]], **shared: Any) -> list[str]:
        """Plan the jobs of a rule with wildcards."""
        return [self.step(rule, **shared, **job) for job in jobs][-1]

    def resolve(self, rules: Any) -> list[Job]:
        """Fill in the files of every job so far from Snakemake's `rules`."""
        for job in self.jobs:
            if not job.outputs:
                rule = getattr(rules, job.rule).rule
                job.inputs = [*_files(rule.input, job.wildcards)[1:], *job.sources]
                job.outputs = _files(rule.output, job.wildcards)
                (job.log,) = _files(rule.log, job.wildcards)
        return self.jobs


def _files(patterns: Iterable[Any], wildcards: dict[str, str]) -> list[str]:
    files: list[str] = []
    for pattern in patterns:
        if function := getattr(pattern, "callable", None) or (callable(pattern) and pattern):
            files += function(SimpleNamespace(**wildcards))
        else:
            files.append(re.sub(r"\{(\w+)[^}]*\}", lambda match: wildcards[match[1]], str(pattern)))
    return files
