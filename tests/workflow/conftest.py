"""Real runs of ./run, in copies of the project whose path has a space and an accent."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from support import ROOT

from testimator.saving import read_table

MINE = "mes données $1 & #2"
MEANS = "kind: means\ndata: data.csv\nvalue: y\nse: 1\n"
CLAIMS = """title: <b>mine</b>
claims:
  - {paper: <i>Mine</i>, claim: Q is a half, printed: 0.50, value: test.statistic}
  - {paper: <i>Mine</i>, claim: Q is one, printed: 1.0, value: test.statistic}
"""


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

    def pending(self, *arguments):
        """The logs of the jobs that a run would start."""
        output = self.run("--dry-run", *arguments)
        return set(re.findall(r"log: results/logs/(.*)\.log", output))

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
    project.first_output = project.run("--cores", "2")
    return project


@pytest.fixture(scope="session")
def extended(finished, tmp_path_factory):
    """That run again, after a user has added examples, sound and unsound, and deleted two."""
    project = Project(shutil.copytree(finished.path, tmp_path_factory.mktemp("run") / "étendue"))
    project.add_example(MINE, MEANS + CLAIMS, data="g,y\n=A1,1\n<i>,2\n")
    project.add_example("typo", MEANS.replace("value", "valeu"), data="y\n1\n2\n")
    project.add_example("path", MEANS + CLAIMS.replace("test.", "tset."), data="y\n1\n2\n")
    project.add_example("lost", MEANS)
    project.add_example("dataless", MEANS.replace("data: data.csv", ""))
    project.add_example("braces", MEANS.replace("data.csv", "a{1}.csv"), **{"a{1}": "y\n1\n2\n"})
    project.add_example("syntax", "kind: [")
    project.add_example("figures", MEANS, data="y\n1\n2\n")
    project.edit("examples/eight_schools/example.yaml", "se: se", "se: [1, 2]")
    project.edit("examples/longley/employment.csv", ",1950", ",19.5.0")
    (project / "results/nile_shift/notes.txt").write_text("mine")
    for name in "nile_shift", "poisson":
        shutil.rmtree(project / f"examples/{name}")
    project.first_output = project.run(status=1)
    return project


@pytest.fixture
def project(finished, tmp_path):
    """A copy of that run to change."""
    return Project(shutil.copytree(finished.path, tmp_path / "une copie é"))


@pytest.fixture
def fresh(tmp_path):
    return clone(tmp_path / "fresh")
