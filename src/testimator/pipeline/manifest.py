"""The provenance of every result: its checksum, rule, inputs and seed, and the code behind it."""

import hashlib
import platform
import tomllib
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

from testimator.pipeline.fingerprints import SOURCE, checksum, versions
from testimator.pipeline.plan import SCRIPTS

FORMAT = 1


def manifest(jobs: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """A job that failed has no entry."""
    project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
    code = sorted(SOURCE.rglob("*.py")) + sorted(SCRIPTS.glob("*.py"))
    return {
        "format": FORMAT,
        "version": project["version"],
        "code_sha256": hashlib.sha256("".join(map(checksum, code)).encode()).hexdigest(),
        "python": platform.python_version(),
        "packages": versions() | {"snakemake": metadata.version("snakemake")},
        "results": {
            file: {
                "sha256": checksum(Path(file)),
                "rule": job["rule"],
                "script": job["script"],
                "recipe": job["inputs"][0],
                "inputs": job["inputs"][1:],
                "seed": job["seed"],
                "log": job["log"],
            }
            for job in jobs
            for file in job["outputs"]
            if Path(file).is_file()
        },
    }
