"""The verdicts: each counted row could have failed, and the tally counts a finding once."""

import numpy as np
import pandas as pd
import pytest
from counterexamples import CASES, CONFIG, hald
from pytest import approx
from support import REFERENCE

from testimator.papers import ledger
from testimator.papers.goutis_robert import claims as goutis_robert
from testimator.papers.goutis_robert import readings
from testimator.papers.spanos import claims as spanos
from testimator.papers.spanos import t_test
from testimator.saving import read_table


def judged(replaced):
    def read(path):
        name = path.removesuffix(".csv")
        return replaced[name] if name in replaced else read_table(REFERENCE / path)

    books = [paper.ledger(read, CONFIG) for paper in (goutis_robert, spanos)]
    return ledger.table(books).set_index("id")


@pytest.fixture(scope="module")
def rows():
    return judged({})


@pytest.mark.parametrize(("case", "ids"), CASES, ids=[case.__name__ for case, _ in CASES])
def test_a_row_fails_under_another_input(case, ids, rows, monkeypatch):
    assert rows.verdict[ids].str.startswith("reproduced").all()
    assert judged(case(monkeypatch.setattr)).verdict[ids].to_dict() == dict.fromkeys(ids, "differs")


def test_every_counted_row_fails_as_it_stands_or_has_a_counterexample(rows):
    holding = rows.index[rows.counted & (rows.verdict != "differs")]
    assert set(holding) == {id for _, ids in CASES for id in ids}


def test_the_slips_are_those_that_are_known(rows):
    failing = rows[rows.counted & (rows.verdict == "differs")]
    assert {kind: set(part.index) for kind, part in failing.groupby("kind")} == {
        "misprint": {"gr-9", "sp-d", "sp-17", "sp-18-labels", "sp-studentized"},
        "approximation": {"sp-nominal", "sp-power", "sp-16b"},
        "self-contradiction": {"gr-8", "gr-abrupt"},
        "result": {"sp-18-poisson"},
    }


def test_outside_the_tally_only_a_known_slip_and_the_other_kind_of_runs_differ(rows):
    failing = rows.index[~rows.counted & (rows.verdict == "differs")]
    assert set(failing) == {"gr-flat", "sp-x2-runs-up-and-down"}


def test_a_failure_is_a_slip_only_if_the_results_explain_it():
    other = judged({"t_test/numerical_example": t_test.numerical_example(discrepancy=0.2)})
    assert list(other.loc["sp-power", ["verdict", "kind"]]) == ["differs", "result"]


def test_the_tally_counts_a_finding_once_and_no_check_of_our_own(rows):
    repeated = rows.same_as[rows.same_as != ""]
    assert len(repeated) and rows.counted[repeated].all() and not rows.counted[repeated.index].any()
    tuned = rows.evidence.str.contains("percentiles|rejections|replicas")
    assert tuned.sum() > 20 and not rows.counted[tuned].any()
    assert ledger.tally(rows).drop(columns="paper").sum().sum() == rows.counted.sum()


def test_rows_state_the_sample_size_of_their_own_study(rows):
    assert "n = 2,000" in rows.assumptions["sp-25-gls-inconsistent"]
    assert "n = 100" in rows.assumptions["sp-25-gls-biased"]


def test_the_readings_posterior_is_the_librarys():
    replication, n0 = hald(), np.array([0.01, 0.1, 1])
    data = replication.ingredients()
    curves = readings.Curves(data, n0, "percentages", "mean response")
    rules = curves.difference(), curves.control(data.at), curves.prediction()
    for name, rule in zip(("difference", "control", "prediction"), rules, strict=True):
        assert rule.reported == approx(replication.reported(name, n0), rel=1e-9)
    assert 10 ** curves.log10_bayes_factor() == approx([44.6411054, 8.99553506, 1.95340518])


def test_the_captions_hold_at_eight_rows_and_never_with_the_sentence_on_jumps():
    table = readings.search(hald().ingredients(), CONFIG["example2"], 0.5)
    ours = table.iloc[0]
    others = [choice for choice in readings.CHOICES if choice != "point"]
    points = table[(table[others] == ours[others]).all(axis=1)]
    assert ours.all_captions and (len(points), points.all_captions.sum()) == (14, 8)
    assert table.abrupt.any() and not (table.abrupt & table.all_captions).any()
    assert (table.log10_cut[table.abrupt] != ours.log10_cut).all()
    assert not pd.MultiIndex.from_frame(table[list(readings.CHOICES)]).has_duplicates
