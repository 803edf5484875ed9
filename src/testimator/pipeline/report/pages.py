"""Fill in the templates. Every link stays within results/, which can so be hosted alone."""

import base64
import re
import shlex
import struct
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2
import yaml

from testimator.errors import spelt_out
from testimator.pipeline import RESULTS
from testimator.pipeline.report import listings, tables, typesetting
from testimator.pipeline.report.trail import Trail
from testimator.saving import read_json

FOLDER = "audit-trail"
"""Beside the report."""


def _image(file: str) -> dict[str, Any]:
    """The attributes of an <img>. With its size known, a link's target does not move."""
    content = Path(file).read_bytes()
    width, height = struct.unpack(">II", content[16:24])
    source = f"data:image/png;base64,{base64.b64encode(content).decode()}"
    return {"src": source, "width": width, "height": height}


def _environment(
    templates: Path, trail: Trail, facts: Mapping[str, Any], up: str
) -> jinja2.Environment:
    """`up` leads from the pages' folder to results/."""

    def url(file: str, line: int = 0) -> str:
        page = trail.page(file)
        if page is None:
            return ""
        return quote(page if up else f"{FOLDER}/{page}") + (f"#L{line}" if line else "")

    def caption(file: str) -> str:
        written = templates / f"{Path(file).stem}.rst"
        if file.startswith("results/figures/") and written.is_file():
            return " ".join(written.read_text(encoding="utf-8").split())
        return trail.results[file]["title"]

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(templates),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    headings = yaml.safe_load((templates / "headings.yaml").read_text(encoding="utf-8"))
    environment.tests |= {"numeral": tables.is_number, "own_page": trail.has_own_page}
    environment.filters |= {
        "cell": tables.cell,
        "heading": partial(tables.heading, known=headings),
        "with_headings": partial(tables.with_headings, known=headings),
        "spelt_out": spelt_out,
        "command": shlex.join,
        "coloured": listings.coloured,
        "markdown": typesetting.markdown,
        "mathml": typesetting.mathml,
    }
    helpers: dict[str, Any] = {
        "trail": trail,
        "claims": trail.claims,
        "row": {claim["id"]: claim for claim in trail.claims},
        "stated_ids": {claim["id"] for claim in trail.claims if "/" in claim["id"]},
        "examples": sorted(
            Path(f).parent.name for f in trail.results if f.endswith("/example.json")
        ),
        "url": url,
        "download": lambda file: up + quote(file.removeprefix("results/")),
        "in_report": lambda anchor: f"{up and up + 'report.html'}#{quote(anchor)}",
        "index": f"{'' if up else FOLDER + '/'}index.html",
        "caption": caption,
        "tallied": tables.tallied,
        "image": _image,
        "rows": lambda name: list(tables.rows(RESULTS / name)),
        "json": lambda name: read_json(RESULTS / name),
        "text": lambda name: (RESULTS / name).read_text(encoding="utf-8"),
        "excerpt": lambda file, *more, **named: tables.excerpt(Path(file), *more, **named),
        "leaves": lambda file, most: list(islice(tables.leaves(read_json(file)), most)),
    }
    environment.globals |= helpers | dict(facts)
    macros = vars(environment.get_template("parts.html").module)
    environment.globals |= {name: macros[name] for name in macros if not name.startswith("_")}
    return environment


def report(templates: Path, trail: Trail, facts: Mapping[str, Any]) -> str:
    """The article. `facts` are further names for its templates."""
    page = _environment(templates, trail, facts, up="").get_template("report.html").render()
    sections = re.findall(r'<h2 id="([^"]+)">(.*?)</h2>', page)
    contents = "".join(f'<li><a href="#{anchor}">{title}</a></li>' for anchor, title in sections)
    return page.replace("<!-- contents -->", contents)


def audit_trail(
    templates: Path, trail: Trail, facts: Mapping[str, Any]
) -> Iterator[tuple[str, str]]:
    """The name and text of each page. They link to the report, which must be made first."""
    environment = _environment(templates, trail, facts, up="../")
    style = (templates / "report.css").read_text(encoding="utf-8")
    yield "style.css", style + listings.colours()
    yield "index.html", environment.get_template("pages/index.html").render()
    for template, files in (
        ("result", filter(trail.has_own_page, trail.results)),
        ("job", trail.jobs),
        ("code", trail.sources),
    ):
        for file in files:
            page = environment.get_template(f"pages/{template}.html").render(file=file)
            yield str(trail.page(file)), page
