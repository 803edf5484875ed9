"""Real runs of ./run, in copies of the project whose path has a space and an accent."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from support import ROOT

from testimator.saving import read_table


class Project:
    def __init__(self, path):
        self.path = path

    def __truediv__(self, name):
        return self.path / name

    def start(self, *arguments):
        merged = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen(
            [sys.executable, self / "run", *arguments], start_new_session=True, **merged
        )

    def run(self, *arguments, status=0):
        process = self.start(*arguments)
        output = process.communicate(timeout=1200)[0]
        assert process.returncode == status, output
        return output

    def pending(self):
        """The logs of the jobs that a run would start."""
        return set(re.findall(r"log: results/logs/(.*)\.log", self.run("--dry-run")))

    def table(self, name):
        return read_table(self / f"results/{name}.csv")

    def results(self):
        files = [path for path in (self / "results").rglob("*") if path.is_file()]
        names = {path: path.relative_to(self / "results") for path in files}
        return {name: path.read_bytes() for path, name in names.items() if name.parts[0] != "logs"}

    def edit(self, name, old, new):
        """An edit that leaves the timestamp as it was."""
        before, text = (self / name).stat(), (self / name).read_text()
        assert old in text
        (self / name).write_text(text.replace(old, new))
        os.utime(self / name, ns=(before.st_atime_ns, before.st_mtime_ns))

    def add_example(self, name, settings, **files):
        (self / f"examples/{name}").mkdir()
        (self / f"examples/{name}/example.yaml").write_text(settings)
        for stem, content in files.items():
            (self / f"examples/{name}/{stem}.csv").write_text(content)


def clone(target):
    target.mkdir()
    for name in "run", "Snakefile", "environment.yml", "requirements.lock", "pyproject.toml":
        shutil.copy(ROOT / name, target)
    for name in "config", "examples", "profiles", "src", "workflow", "results/reference":
        shutil.copytree(ROOT / name, target / name, ignore=shutil.ignore_patterns("__pycache__"))
    return Project(target)


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """One whole run, which tests only read."""
    project = clone(tmp_path_factory.mktemp("run") / "réplication finie")
    assert project.run("--cores", "2").rstrip().endswith("results/report.html")
    return project


@pytest.fixture
def project(finished, tmp_path):
    """A copy of that run to change, without Snakemake's own records."""
    ignore = shutil.ignore_patterns(".snakemake")
    return Project(shutil.copytree(finished.path, tmp_path / "une copie é", ignore=ignore))


@pytest.fixture
def fresh(tmp_path):
    return clone(tmp_path / "fresh")
