"""The report and its audit trail, served from results/ alone and read in a real browser."""

import html
import json
import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote, unquote

import pytest
from browser import PROGRAM, Browser

TARGET = """(() => {
    const target = document.querySelector(":target"), top = target.getBoundingClientRect().top;
    return top >= 0 && top < innerHeight && target.textContent;
})()"""
OFF_SCREEN = """[...document.querySelectorAll(".badge, .ledger dd, .trail a, img")]
    .filter(each => each.getBoundingClientRect().right > %d).length"""
BRIGHTNESS = """["backgroundColor", "color"].map(
    key => +getComputedStyle(document.body)[key].match(/\\d+/)[0])"""


@pytest.fixture(scope="module")
def site(extended):
    handler = partial(SimpleHTTPRequestHandler, directory=extended / "results")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if PROGRAM is None:
        pytest.skip("needs Chromium or Chrome")
    browser = Browser(tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.mark.parametrize("run", ["finished", "extended"])
def test_every_link_leads_somewhere_within_results(request, run):
    results = (request.getfixturevalue(run) / "results").resolve()
    pages = [results / "report.html", *results.glob("audit-trail/*.html")]
    texts = {page: page.read_text() for page in pages}
    ids = {page: re.findall(r'<[^<>]* id="([^"]+)"', text) for page, text in texts.items()}
    ids = {page: list(map(html.unescape, found)) for page, found in ids.items()}
    assert len(pages) > 200 and all(len(set(found)) == len(found) for found in ids.values())
    for page, text in texts.items():
        for link in set(re.findall(r'<[^<>]* (?:href|src)="(?!data:)([^"]*)"', text)):
            path, _, anchor = map(unquote, html.unescape(link).partition("#"))
            target = (page.parent / path).resolve() if path else page
            assert link and target.is_relative_to(results) and target.is_file(), (page, link)
            assert not anchor or anchor in ids[target], (page, link)


@pytest.mark.parametrize("width", [360, 1300])
def test_a_claim_leads_to_its_code_and_back_by_clicking(browser, site, extended, width):
    claim = (
        extended.table("claims").dropna(subset="figure").query("evidence.str.contains('curves')")
    )
    claim = claim.iloc[0]
    row = f"[id='{claim.id}']"
    browser.device(width)
    browser.open(f"{site}report.html#{claim.id}")
    browser.click(row, "Figure")
    assert browser.value(TARGET) and browser.value("location.hash") == f"#figure-{claim.figure}"
    browser.click(":target", "Table: curves")
    assert browser.value("document.querySelectorAll('tr').length") > 100
    browser.click("main > p", "example2")
    assert "rule example2:" in browser.value("document.body.innerText")
    browser.click(".files", ".curves")
    assert "def curves" in browser.value(TARGET)

    browser.click("#made", claim.evidence)
    browser.click(".trail", "Figure")
    assert browser.value("document.querySelector(':target img').naturalWidth") > 500
    browser.click(f"#figure-{claim.figure} .resting", claim.claim)
    assert claim.computed in browser.value(TARGET)


def test_a_claim_leads_to_its_derivation_and_back(browser, site):
    browser.device(360)
    browser.open(f"{site}report.html#gr-8")
    statement = browser.value("document.querySelector(':target > p').lastChild.textContent")
    browser.click(":target", "Derivation")
    assert browser.value("document.querySelector('mfrac').getBoundingClientRect().height") > 20
    browser.click(".resting", statement)
    assert browser.value("location.hash") == "#gr-8"


def test_a_users_claim_has_the_same_trail_and_stays_text(browser, site, extended):
    claim = extended.table("claims").query("claim == 'Q is one'").iloc[0]
    browser.device(360)
    browser.open(f"{site}report.html#{quote(claim.id)}")
    assert "<i>Mine</i>" in browser.value(TARGET) and "differs" in browser.value(TARGET)
    browser.click(":target", "Figure")
    assert browser.value(TARGET).strip().startswith("<b>mine</b>. (a) Each model's loss")
    browser.click(":target", "Table: estimates")
    cells = browser.value("[...document.querySelectorAll('td')].map(cell => cell.textContent)")
    assert {"=A1", "<i>"} < set(cells)
    browser.click(".trail", "In the report")
    assert browser.value(TARGET) == "<b>mine</b>"


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize(
    "page",
    [
        "report",
        "audit-trail/index",
        "audit-trail/results--claims.csv",
        "audit-trail/results--provenance--claims.json",
        "audit-trail/src--testimator--rule.py",
    ],
)
def test_a_page_fits_a_phone_and_follows_the_theme(browser, site, page, theme):
    browser.device(360, theme)
    browser.open(f"{site}{page}.html")
    browser.value("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert browser.value("document.documentElement.scrollWidth") == 360
    assert browser.value(OFF_SCREEN % 360) == 0
    paper, ink = browser.value(BRIGHTNESS)
    assert (ink - paper if theme == "dark" else paper - ink) > 180


def test_the_report_needs_no_other_file_and_has_readable_headings(browser, site):
    browser.open(f"{site}report.html")
    assert browser.value("performance.getEntriesByType('resource').length") == 0
    widths = browser.value("[...document.images].map(image => image.naturalWidth)")
    assert len(widths) > 20 and min(widths) > 500
    headings = browser.value("[...document.querySelectorAll('thead th')].map(th => th.textContent)")
    assert len(headings) > 50 and not [text for text in headings if "_" in text]


def test_snakemakes_own_report_has_the_captions(finished, tmp_path):
    finished.run("--report", str(tmp_path / "report.html"))
    caption = (finished / "workflow/report/figure5.rst").read_text()
    assert re.search(r"[a-z]+( [a-z]+){2}", caption)[0] in (tmp_path / "report.html").read_text()


def test_the_lesson_is_typeset_in_the_browser(browser, site):
    browser.device(360)
    browser.open(f"{site}audit-trail/results--walkthrough.ipynb.html")
    text = browser.value("document.body.innerText")
    assert not set(text) & set("$\\#") and "Question 1." in text
    assert browser.value("document.querySelector('mfrac').getBoundingClientRect().height") > 20
    assert browser.value("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize("link", ["Rule", "Code", "Criterion"])
def test_rules_and_code_lead_straight_back_to_a_claim(browser, site, link):
    browser.open(f"{site}report.html#sp-size")
    browser.click(":target", link)
    browser.click(".resting", "The size of the one-sided 5% t-test")
    assert browser.value("location.hash") == "#sp-size"


def test_the_notebook_was_executed(finished):
    cells = json.loads((finished / "results/walkthrough.ipynb").read_text())["cells"]
    code = [cell for cell in cells if cell["cell_type"] == "code"]
    shown = {kind for cell in code for output in cell["outputs"] for kind in output.get("data", ())}
    assert all(cell["execution_count"] for cell in code) and {"image/png", "text/html"} < shown
