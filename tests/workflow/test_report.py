import html
import json
import os
import re
import shutil
import subprocess
from urllib.parse import unquote

import pytest

BROWSER = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
MEASURE = """<script>onload = () => document.body.textContent = JSON.stringify({
    widths: [...document.images].map(image => image.naturalWidth),
    overflow: document.documentElement.scrollWidth - innerWidth,
    fetched: performance.getEntriesByType("resource").length,
    formulas: [...document.querySelectorAll("math")].map(m => m.getBoundingClientRect().height),
    text: document.body.innerText,
})</script>"""


def test_every_link_leads_somewhere(finished):
    page = (finished / "results/report.html").read_text()
    links = set(re.findall(r'<a href="([^"]+)"', page))
    assert len(links) > 100 and not re.search(r'(src|href)="http', page)
    for link in links:
        assert (
            f'id="{link[1:]}"' in page
            if link[0] == "#"
            else (finished / f"results/{unquote(link)}").is_file()
        )


@pytest.mark.skipif(BROWSER is None, reason="needs Chromium or Chrome")
@pytest.mark.parametrize("width", [500, 1300])
def test_the_page_stands_alone_in_a_browser(finished, tmp_path, width):
    page = tmp_path / "page.html"
    page.write_text((finished / "results/report.html").read_text() + MEASURE)
    quiet = [
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
    ]
    flags = [
        "--headless",
        "--disable-gpu",
        f"--window-size={width},900",
        f"--user-data-dir={tmp_path}/profile",
    ]
    flags += ["--no-sandbox"] * (os.geteuid() == 0)
    dom = subprocess.check_output(
        [BROWSER, *flags, *quiet, "--dump-dom", page.as_uri()], text=True, timeout=120
    )
    seen = json.loads(html.unescape(re.search(r"<body>(.*)</body>", dom, re.DOTALL)[1]))
    assert len(seen["widths"]) > 20 and min(seen["widths"]) > 500 and min(seen["formulas"]) > 10
    assert seen["overflow"] <= 0 and seen["fetched"] == 0
    assert (
        seen["text"].index("What reproduces")
        < seen["text"].index("0.755076")
        < seen["text"].index("Example 1: are")
    )


def test_snakemakes_own_report_has_the_captions(finished, tmp_path):
    finished.run("--report", str(tmp_path / "report.html"))
    assert "Reported losses against the prior precision" in (tmp_path / "report.html").read_text()


def test_the_notebook_was_executed(finished):
    cells = json.loads((finished / "results/walkthrough.ipynb").read_text())["cells"]
    shown = [cell["outputs"][-1]["data"] for cell in cells if cell["cell_type"] == "code"]
    assert sum("image/png" in each for each in shown) == 2 and "text/html" in shown[0]
