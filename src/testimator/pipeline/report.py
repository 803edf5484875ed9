"""The page that a reader opens first. Everything on it is read from result files."""

import base64
import csv
from collections import Counter
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2

from testimator.errors import spelt_out
from testimator.pipeline import RESULTS
from testimator.saving import read_json

MOST_ROWS = 60


def _rows(name: str) -> list[dict[str, str]]:
    with (RESULTS / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _cell(text: str) -> str:
    """A number to four figures, or text without the apostrophe that guards spreadsheets."""
    try:
        return text if text.isdigit() else f"{float(text):.4g}"
    except ValueError:
        return text.removeprefix("'")


def _link(path: str) -> str:
    """From the page, in results/, to a path in the project."""
    return quote(path.removeprefix("results/") if path.startswith("results/") else f"../{path}")


def page(template: Path, examples: list[str], failures: dict[str, str]) -> str:
    """`failures` has a message for each example that has no results."""
    manifest, claims = read_json(RESULTS / "manifest.json"), _rows("claims.csv")
    files: dict[str, list[str]] = {}
    for file in manifest["results"]:
        files.setdefault(Path(file).parent.name, []).append(file)
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(template.parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"cell": _cell, "link": _link, "spelt_out": spelt_out}
    readers: dict[str, Any] = {
        "rows": _rows,
        "json": lambda name: read_json(RESULTS / name),
        "text": lambda name: (RESULTS / name).read_text(encoding="utf-8"),
        "image": lambda name: base64.b64encode((RESULTS / name).read_bytes()).decode(),
        "caption": lambda name: (template.parent / f"{name}.rst").read_text(encoding="utf-8"),
    }
    environment.globals |= readers | {"manifest": manifest, "files": files, "most_rows": MOST_ROWS}
    return environment.get_template(template.name).render(
        claims=claims,
        tally=Counter((claim["paper"], claim["verdict"]) for claim in claims),
        examples=[name for name in examples if name in files and name not in failures],
        failures=failures,
    )
