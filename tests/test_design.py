"""The shape of the project: imports point one way, and the two install routes agree."""

import ast
import re

import pytest
from support import ROOT

LAYERS = [
    {"arrays", "errors", "saving"},
    {"rule", "replay", "losses", "least_squares", "options", "schemas"},
    {"families", "glm", "submodels", "adequacy", "simulation"},
    {"reading", "plots"},
    {"formulas"},
    {"results"},
    {"analyses"},
    {"cli", "examples", "__init__", "__main__"},
    {"papers", "pipeline"},
]
LEVEL = {part: level for level, parts in enumerate(LAYERS) for part in parts}
ON_ARRAYS = {
    "rule",
    "replay",
    "losses",
    "least_squares",
    "families",
    "glm",
    "submodels",
    "adequacy",
}
LIBRARY = ROOT / "src/testimator"


def imported(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}".split(".") for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)


@pytest.mark.parametrize("part", sorted(LEVEL))
def test_imports_point_one_way(part):
    for path in [*LIBRARY.glob(f"{part}.py"), *LIBRARY.glob(f"{part}/**/*.py")]:
        for package, *inner in imported(path):
            if package == "testimator" and inner:
                assert LEVEL[inner[0]] <= LEVEL[part], path
            if part in ON_ARRAYS:
                assert package not in {"pandas", "matplotlib", "snakemake", "pathlib"}, path


def test_the_lock_has_the_pins_of_the_conda_route():
    pins = re.findall(
        r"- ([\w-]+?)(?:-base|\[\w+\])?(==\S+)", (ROOT / "environment.yml").read_text()
    )
    locked = {line.split()[0] for line in (ROOT / "requirements.lock").read_text().splitlines()}
    assert len(pins) > 20 and {name + version for name, version in pins} <= locked


def test_the_manuals_links_lead_somewhere():
    def anchors(page):
        titles = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}

    for page in *ROOT.glob("*.md"), *ROOT.glob("docs/*.md"):
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists() and (not anchor or anchor in anchors(target)), (
                page,
                path,
                anchor,
            )
