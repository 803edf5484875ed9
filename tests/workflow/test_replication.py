"""The results of a whole run, against high precision, published values and simulation."""

import hashlib
import json
import re

import mpmath as mp
import oracle
import pandas as pd
import pytest
from pytest import approx

HALD = "heat", ["x1", "x2", "x3", "x4"], ["x1", "x2"]
FIRST_ROW = {"x1": 7, "x2": 26, "x3": 6, "x4": 60}


def test_the_run_matches_the_reference(finished):
    assert re.search(r"^(\d+) of \1 files match", finished.run("verify"), re.MULTILINE)


def test_halds_rules_agree_with_high_precision(finished, cement):
    rules = finished.table("hald/rules")
    assert set(rules.rule) == {"fit", "control", "difference", "prediction"}
    for row in rules[::20].itertuples():
        expected = oracle.regression_losses(cement, *HALD, row.rule, row.n0, FIRST_ROW)
        assert [row.loss_reduced, row.loss_full] == approx(
            list(map(float, expected)), rel=1e-9, abs=0
        )


def test_switches_and_peaks_agree_with_high_precision(finished, cement):
    def losses(rule, n0):
        return oracle.regression_losses(cement, *HALD, rule, n0, FIRST_ROW)

    switches = finished.table("example2/switches")
    assert list(switches.n0) == approx([0.0192352, 0.8470136, 2.0892317], abs=1e-7)
    for rule, n0, _ in switches.itertuples(index=False):
        root = mp.findroot(lambda x, rule=rule: mp.fsub(*losses(rule, x)), (n0, n0 * 1.001))
        assert n0 == approx(float(root), rel=1e-9)
    peak = finished.table("example2/peaks").n0[0]
    root = mp.findroot(lambda x: mp.diff(lambda v: losses("difference", v)[0], x), (0.95, 0.96))
    assert peak == approx(float(root), rel=1e-9)


@pytest.mark.parametrize("name", ["hair_eye", "job_satisfaction"])
def test_the_tables_agree_with_high_precision(finished, name):
    counts = pd.read_csv(finished / f"examples/{name}/counts.csv", index_col=0).to_numpy()
    for row in finished.table(f"{name}/rules").itertuples():
        expected = list(map(float, oracle.table_losses(counts, row.alpha)))
        assert [row.loss_reduced, row.loss_full] == approx(expected, rel=1e-9)


def test_the_consistent_threshold_is_the_general_rule(finished):
    agreement = finished.table("example1/confirmation")
    assert (agreement.consistent_agrees == 1).all() and agreement.printed_agrees.min() < 0.95
    flat = finished.table("example1/thresholds").query("prior_variance == inf").set_index("p")
    assert list(flat.keeps_printed[[2, 5, 10, 50]]) == approx(
        [0.779, 0.692, 0.641, 0.566], abs=5e-4
    )
    assert list(flat.threshold_consistent) == list(flat.index - 1)


def test_the_three_forms_of_26_agree(finished):
    table = finished.table("example3/expected_log")
    assert list(table.closed_form) == approx(list(table.integral), rel=1e-9)


def test_exact_error_rates_agree_with_simulation(finished):
    rates = finished.table("t_test/error_rates")
    error = (rates.exact * (1 - rates.exact).abs() / 20_000) ** 0.5
    assert ((rates.simulated - rates.exact).abs() <= 4 * error + 1 / 20_000).all()


def test_the_ledger_finds_what_is_known(finished):
    claims = finished.table("claims").set_index("id")
    assert claims.index.is_unique and all((finished / path).is_file() for path in claims.evidence)
    known = {
        "reproduced": ["gr-6", "gr-median", "gr-26", "gr-29-poisson", "gr-36", "sp-size", "sp-18"],
        "reproduced under an assumption": ["gr-identical", "gr-control", "gr-increase", "sp-seven"],
        "differs": ["gr-8", "gr-9", "gr-abrupt", "sp-18-poisson", "sp-power", "sp-d"],
    }
    for verdict, ids in known.items():
        assert set(claims.verdict[ids]) == {verdict}
    assert claims.assumptions[claims.verdict == "reproduced under an assumption"].notna().all()


def test_the_manifest_covers_every_result(finished):
    manifest, files = (
        json.loads((finished / "results/manifest.json").read_text()),
        finished.results(),
    )
    unlisted = {"provenance", "audit-trail", "reference", "manifest.json", "report.html"}
    listed = {
        f"results/{name}": content
        for name, content in files.items()
        if name.parts[0] not in unlisted
    }
    checksums = {name: entry["sha256"] for name, entry in manifest["results"].items()}
    assert checksums == {
        name: hashlib.sha256(content).hexdigest() for name, content in listed.items()
    }
    assert manifest["results"]["results/shards/combined/0.json"]["seed"] == 1997
    assert "examples/hald/cement.csv" in manifest["results"]["results/hald/data.csv"]["inputs"]


def test_a_job_runs_by_hand_from_its_record_or_the_config(project, tmp_path):
    made = project / "results/example1/confirmation.csv"
    expected = made.read_bytes()
    made.unlink()
    project.run(*json.loads((project / "results/provenance/example1.json").read_text())["command"])
    project.run("python", "workflow/scripts/example1.py", "--confirmation", tmp_path / "own.csv")
    assert made.read_bytes() == (tmp_path / "own.csv").read_bytes() == expected


def test_no_output_holds_an_absolute_path(finished):
    parent = str(finished.path.parent).encode()
    assert not [
        name
        for name, text in finished.results().items()
        if parent in text or b"site-packages" in text
    ]
