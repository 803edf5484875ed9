import pickle

import numpy as np
import oracle
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats
from statsmodels.stats.contingency_tables import StratifiedTable
from support import ROOT

from testimator import InputError, table

BERKELEY = pd.read_csv(ROOT / "examples/berkeley/admissions.csv")
CROSSED = {"rows": "gender", "columns": "decision", "count": "applicants"}


def losses(decision):
    return decision.loss_reduced, decision.loss_full


def within_strata(counts, **options):
    cells = pd.MultiIndex.from_product(map(range, counts.shape), names=["s", "r", "c"])
    long = pd.DataFrame({"n": counts.ravel()}, cells).reset_index()
    return table(long, "r", "c", "n", given="s", **options)


def independent(rng, strata, cases, shape=(2, 2)):
    cells = shape[0] * shape[1]
    return rng.multinomial(cases, np.full(cells, 1 / cells), strata).reshape(-1, *shape)


def test_berkeley_depends_on_one_department():
    decision = table(BERKELEY, **CROSSED, given="department")
    assert losses(decision) == approx((17.903475, 8.940782), abs=1e-6)
    assert (decision.test["statistic"], decision.test["df"]) == approx((21.7355, 6), abs=1e-4)
    assert decision.strata.share.sum() == approx(1) and decision.strata.share.idxmax() == "A"
    assert decision.residuals["A"]["female"]["admitted"] == approx(4.15, abs=0.005)
    without = table(BERKELEY[4:], **CROSSED, given="department")
    assert losses(without) == approx((6.299143, 7.449521), abs=1e-6)
    assert pickle.loads(pickle.dumps(decision)).to_dict() == decision.to_dict()
    assert "admitted, for female against male: 1.105" in repr(decision) and decision.plot().axes


def test_mantel_haenszel_agrees_with_r():
    found = table(BERKELEY, **CROSSED, given="department").mantel_haenszel
    assert (found["statistic"], found["corrected_statistic"]) == approx((1.52460666, 1.426946229))
    inverses = 1 / np.array([found["odds_ratio"], *found["interval"]])
    assert inverses == approx([0.904696828259, 1.060329764437, 0.771907361759])


@given(st.integers(0, 10_000), st.integers(1, 6), st.integers(2, 3))
def test_strata_add_up(seed, strata, columns):
    counts = np.random.default_rng(seed).integers(1, 40, (strata, 2, columns))
    decision = within_strata(counts, alpha=0.5, drop_rows="none")
    exact = np.array([oracle.table_losses(each, 0.5) for each in counts], float)
    assert losses(decision) == approx(exact.sum(axis=0))
    assert list(decision.strata.margin) == approx(exact[:, 1] - exact[:, 0])
    if columns == 3:
        assert decision.mantel_haenszel is None
        return
    peer, found = StratifiedTable(list(counts)), decision.mantel_haenszel
    assert found["p_value"] == approx(peer.test_null_odds().pvalue)
    assert found["interval"] == approx(peer.oddsratio_pooled_confint())


def test_a_stratum_with_one_row_changes_no_test():
    counts = np.array([[[12, 5], [7, 14]], [[9, 8], [6, 11]], [[4, 3], [0, 0]], [[1, 0], [0, 0]]])
    padded, plain = within_strata(counts), within_strata(counts[:2])
    assert padded.comparison.margin == approx(plain.comparison.margin)
    assert (padded.test, padded.mantel_haenszel) == (plain.test, plain.mantel_haenszel)
    assert padded.to_dict()["residuals"]["2"]["0"]["0"] is None


def test_every_layout_gives_the_same_strata(save):
    expected = approx(losses(table(BERKELEY, **CROSSED, given="department")))
    cases = BERKELEY.loc[BERKELEY.index.repeat(BERKELEY.applicants)].drop(columns="applicants")
    assert losses(table(cases, "gender", "decision", given="department")) == expected
    wide = pd.crosstab([cases.department.array, cases.gender.array], cases.decision.array)
    wide = wide.rename_axis(["department", "gender"]).assign(Total=wide.sum(axis=1))
    assert losses(table(save(wide.to_csv()), given="department")) == expected
    codes = BERKELEY.department.map("ABCDEF".index)
    split = BERKELEY.assign(half=codes // 3, third=codes % 3)
    assert losses(table(split, **CROSSED, given="half,third")) == expected
    total = BERKELEY.groupby(["gender", "decision"], as_index=False).applicants.sum()
    with_total = pd.concat([BERKELEY, total.assign(department="Campus")])
    assert losses(table(with_total, **CROSSED, given="department")) == expected


def test_priors_apply_to_every_stratum():
    def run(**prior):
        return table(BERKELEY, **CROSSED, given="department", **prior)

    grid = run(alpha=[0.5, 2])
    assert list(grid.loss_reduced) == approx([run().loss_reduced, run(alpha=2).loss_reduced])
    assert losses(run(prior=np.full((2, 2), 2))) == approx(losses(run(alpha=2)))
    assert len(grid.to_dict()["strata"]) == 6 and grid.plot().axes and repr(grid)


def test_a_sum_over_another_column_is_named():
    rates = BERKELEY.assign(rate=BERKELEY.applicants / 4526)
    assert "Summed the counts over 'department'." in table(rates, **CROSSED).notices[0]
    assert not table(rates, **CROSSED, given="department").notices


def test_many_small_strata_are_refused_together():
    counts = independent(np.random.default_rng(0), 200, 10)
    with pytest.raises(InputError, match="200 strata of 2 by 2 cells are so sparse"):
        within_strata(counts)
    assert within_strata(counts, alpha=0.5).implied_level > 0.95
    assert within_strata(counts[:2]).n == 20


@pytest.mark.parametrize(("strata", "cases", "shape"), [(20, 30, (2, 2)), (8, 40, (3, 4))])
def test_the_implied_level_is_that_of_tables_with_the_same_margins(strata, cases, shape):
    rng = np.random.default_rng(1)
    counts = independent(rng, strata, cases, shape)
    laws = [stats.random_table(each.sum(axis=1), each.sum(axis=0), seed=rng) for each in counts]
    stacks = [table(law.rvs(4000), alpha=0.5) for law in laws]
    level = np.mean(sum(each.loss_reduced - each.loss_full for each in stacks) > 0)
    assert within_strata(counts).implied_level == approx(level, abs=3 * (0.5 / 4000) ** 0.5)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (CROSSED | {"given": "gender"}, "both name 'gender'"),
        (CROSSED | {"given": "dept"}, "no column 'dept'"),
        (CROSSED | {"count": None, "given": "department"}, "add count 'applicants'"),
        ({"given": "department"}, "name the rows and columns"),
        (CROSSED | {"given": "row"}, "no stratum has counts in two rows"),
    ],
)
def test_bad_strata_are_named(options, message):
    data = BERKELEY.assign(row=range(24)) if options["given"] == "row" else BERKELEY
    with pytest.raises(InputError, match=message):
        table(data, **options)


def test_a_stratum_that_tells_nothing_has_a_plain_zero_for_its_share():
    counts = {"s": [*"aaaabb"], "r": [*"uuvvuu"], "c": [*"pqpqpq"], "n": [40, 5, 6, 50, 3, 4]}
    shares = table(counts, "r", "c", "n", given="s").strata.share
    assert list(shares) == [1, 0] and not np.signbit(shares).any()
