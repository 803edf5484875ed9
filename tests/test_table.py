import numpy as np
import oracle
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from pytest import approx
from scipy import stats
from statsmodels.stats.contingency_tables import Table

from testimator import InputError, table

HAIR_EYE = np.array([[68, 20, 15, 5], [119, 84, 54, 29], [26, 17, 14, 14], [7, 94, 10, 16]])


def losses(decision):
    return decision.loss_reduced, decision.loss_full


@given(
    arrays(np.int64, st.tuples(st.integers(2, 4), st.integers(2, 4)), elements=st.integers(0, 9)),
    st.integers(0, 14),
    st.sampled_from([1e-3, 0.3, 0.5, 1, 40]),
)
def test_losses_agree_with_high_precision(counts, exponent, alpha):
    counts[0] += 1
    counts[:, 0] += 1
    counts *= 10**exponent
    expected = [float(loss) for loss in oracle.table_losses(counts, alpha)]
    assert losses(table(counts, alpha=alpha)) == approx(expected, rel=1e-9)


def test_huge_independent_counts_do_not_cancel():
    assert losses(table(np.array([[3, 1], [6, 2]]) * 1e15, alpha=1)) == approx((1, 1.5), rel=1e-9)
    assert np.isfinite(table([[5000, 100], [100, 5000]]).loss_reduced)


def test_the_test_and_the_posterior_agree_with_scipy():
    decision = table(HAIR_EYE, alpha=1)
    peer = stats.chi2_contingency(HAIR_EYE, lambda_="log-likelihood")
    assert (decision.test["statistic"], decision.test["p_value"]) == approx(tuple(peer)[:2])
    posterior = stats.dirichlet(HAIR_EYE.ravel() + 1)
    assert list(decision.to_frame()["sd"]) == approx(np.sqrt(posterior.var()))
    assert decision.estimate["0"]["1"] == approx(posterior.mean()[1])


def test_three_layouts_are_one_table(save):
    crossed = pd.DataFrame(HAIR_EYE, list("abcd"), list("wxyz"))
    long = crossed.stack().rename_axis(["hair", "eye"]).reset_index(name="Freq")
    cases = long.loc[long.index.repeat(long.Freq), ["hair", "eye"]]
    expected = approx(losses(table(HAIR_EYE)))
    assert losses(table(save(crossed.to_csv()))) == expected
    assert losses(table(save(crossed.to_csv(header=False, index=False, sep=" ")))) == expected
    assert losses(table(save(long), "hair", "eye", "Freq")) == expected
    assert losses(table(save(cases), "hair", "eye")) == expected
    assert losses(table(pd.crosstab(cases.hair.array, cases.eye.array, margins=True))) == expected
    with pytest.raises(InputError, match="add count 'Freq'"):
        table(save(long), "hair", "eye")
    with pytest.raises(InputError, match="add count 'cases'"):
        table(long.rename(columns={"Freq": "cases"}), "hair", "eye")
    assert table(np.outer([1, 2, 3], [10, 20, 30])).n == 360


@pytest.mark.parametrize(
    ("content", "notice"),
    [
        (",u,v\na,10,5\nb,3,12\nc,0,0\n", "empty row 'c'"),
        ("g,u,v,Total\na,10,5,15\nb,3,12,15\nTotal,13,17,30\n", "totals"),
        ("g,u,v,both\na,10,5,15\nb,3,12,15\nboth,13,17,30\n", "totals"),
        ("exposed,u,v\n1,10,5\n0,3,12\n", "row labels"),
        ("year,u,v\n2023,10,5\n2022,3,12\n", "row labels"),
        ("cyl,3,4\n8,10,5\n4,3,12\n", "row labels"),
        ("pain,None,Mild,Overall\na,10,5,15\nb,3,12,15\n,13,17,30\n", "totals"),
        ("g,Y,N\na,10,5\nb,3,12\nBoth sexes,13,17\n", "totals"),
        ("g,u,v,Totaal\na,10,5,15\nb,3,12,15\nTotaal,13,17,30\n", "totals"),
        ("g,u,v\nTotal,13,17\na,10,5\nb,3,12\n", "totals"),
        ("dose,u,v\n1,10,5\n2,3,12\n", "row labels"),
        ("A title\n\ng,1,2,Sum\na,10,5,15\nb,3,12,15\n", "totals"),
    ],
)
def test_what_is_no_count_is_dropped_with_a_notice(save, content, notice):
    decision = table(save(content))
    assert losses(decision) == approx(losses(table([[10, 5], [3, 12]])))
    assert notice in " ".join(decision.notices)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (",u,v\na,10,-1\nb,3,12\n", r"row 2 \(a\), column 'v': -1 is not a count"),
        (",u,v\na,10,5\nb,10.5,12\n", r"row 3 \(b\), column 'u': 10.5"),
        (",u,v\na,40%,60%\nb,25%,75%\n", "'40%' is not a number"),
        (",u,v\na,10,\nb,3,12\n", "the cell is empty"),
        (",u,v\na,10,5\n", "at least two rows"),
        (",u,v\na,10,5\nb,3,12\nTotal,99,99\n", "not the sum"),
        ("dose,u,v\n10,10,5\n20,3,12\n", "row labels or counts"),
        ("g,yes %,no %\na,67,33\nb,20,80\n", "percentages"),
        ("g,h\n" + "1,2\n2,1\n" * 8, "list cases"),
        (",u,v\na,10,5\nb,3,12\nTotaal,13,17\n", "'Totaal' is the sum.*drop_rows"),
        (",u,v\na,1,5\nb,3,2\nSubtotal,4,7\nc,9,9\n", "sum of some before it"),
        ("A B count diag\n1 1 20 1\n1 2 18 0\n2 1 19 0\n2 2 21 2\n", "cells of 'A' by 'B'"),
        ("A B y\n1 1 20\n1 2 18\n2 1 19\n2 2 21\n", "cells of 'A' by 'B'"),
        ("g,h\na,u\nb,v\n", "name the rows and columns"),
    ],
)
def test_what_is_no_table_is_refused(save, content, message):
    with pytest.raises(InputError, match=message):
        table(save(content))


@given(
    st.integers(0, 10_000), st.sampled_from(["Total", "合計", "Yhteensä", "ALL", "e"]), st.data()
)
def test_a_total_under_any_label_is_dropped_or_asked_about(seed, label, data):
    rng = np.random.default_rng(seed)
    clean = pd.DataFrame(rng.poisson(rng.uniform(20, 400), rng.integers(2, 5, 2))).rename(
        index="r{}".format, columns="c{}".format
    )
    shown = clean.copy()
    if data.draw(st.booleans()):
        shown.loc[label] = shown.sum()
    if data.draw(st.booleans()):
        shown[label] = shown.sum(axis=1)
    long = shown.stack().rename_axis(["g", "h"]).reset_index(name="n")
    for arguments in [shown], [long, "g", "h", "n"]:
        try:
            assert losses(table(*arguments)) == approx(losses(table(clean.to_numpy())))
        except InputError as error:
            assert "is the sum of the others" in str(error) and label not in ("Total", "ALL")


@pytest.mark.parametrize(
    ("content", "options", "n"),
    [
        (",u,v\na,10,5\nb,10,5\n", {}, 30),
        (",u,v\nAML,10,5\nCML,3,12\nALL,40,30\n", {}, 100),
        (",u,v\nAA,25,10\nAa,50,20\naa,25,10\n", {}, 140),
        (",u,v\na,10,5\nb,3,12\nc,13,17\n", {"drop_rows": "none"}, 60),
        ("g,h,n\na,u,5\na,v,3\nb,u,2\nb,v,10\n", {"count": "n"}, 20),
        ("g,h,n\na,u,5\na,v,3\nb,u,2\nb,v,9\nalle,alle,19\n", {"count": "n"}, 19),
        ("x,g,h,n\n1,a,u,5\n2,a,v,9\n3,b,u,11\n4,b,v,4\n5,,,\n", {"count": "n"}, 29),
        ("x,x,g,h\n" + "1,2,a,u\n2,1,b,v\n3,3,a,v\n1,1,b,u\n" * 5, {"count": None}, 20),
    ],
)
def test_every_real_count_is_counted(save, content, options, n):
    crossed = {"rows": "g", "columns": "h"} if "count" in options else {}
    assert table(save(content), **crossed, **options).n == n


def test_adjusted_residuals_agree_with_statsmodels():
    peer = Table(HAIR_EYE).standardized_resids
    decision = table(HAIR_EYE)
    assert decision.adjusted_residuals.to_numpy() == approx(peer)
    assert decision.to_dict()["residuals"]["3"]["1"] == approx(peer[3, 1])
    assert table(np.stack([HAIR_EYE, HAIR_EYE.T])).residuals[1] == approx(peer.T)
    assert decision.plot().axes[1].images[0].get_array().data == approx(peer)


def test_a_prior_table_is_matched_by_label(save):
    counts, prior = save(",u,v\na,10,5\nb,3,12\n"), save(",v,u\nb,4,3\na,2,1.5\n", "prior.csv")
    decision = table(counts, prior=prior)
    assert list(decision.to_frame()["full"]) == approx(np.array([11.5, 7, 6, 16]) / 40.5)
    assert losses(table(counts, alpha=np.array([[1.5, 2], [3, 4]]))) == losses(decision)


def test_a_stack_and_a_grid_are_their_members():
    stack = np.random.default_rng(0).poisson(6, (20, 3, 4))
    stack[3, 1] = 0
    many = table(stack)
    assert list(many.reported_loss) == approx([table(each).reported_loss for each in stack])
    assert many.estimate.sum(axis=(1, 2)) == approx(1) and "Of 20 tables" in repr(many)
    grid = table(HAIR_EYE, alpha=[0.5, 2])
    assert list(grid.loss_reduced) == approx(
        [table(HAIR_EYE, alpha=a).loss_reduced for a in (0.5, 2)]
    )
    assert many.plot().axes and grid.plot().axes


def independent(size, n, power):
    margin = 1 / np.arange(1, size + 1.0) ** power
    cells = np.outer(margin, margin).ravel() / margin.sum() ** 2
    return np.random.default_rng(0).multinomial(n, cells, 200).reshape(-1, size, size)


@pytest.mark.parametrize(
    ("size", "n", "power"), [(30, 2000, 2), (30, 2000, 0), (30, 200, 0), (10, 30, 0)]
)
def test_tables_that_the_prior_would_decide_get_no_decision(size, n, power):
    stack = independent(size, n, power)
    assert not 0.05 < np.mean(table(stack, alpha=0.5).selected == "full") < 0.9
    assert set(table(stack).selected) == {"undecided"}
    with pytest.raises(InputError, match="merge rare levels, or state a prior"):
        table(stack[0])


@pytest.mark.parametrize(
    ("size", "n", "power"), [(2, 20, 0), (4, 96, 1), (10, 500, 2), (30, 30_000, 0)]
)
def test_other_tables_are_decided_at_a_sensible_level(size, n, power):
    selected = table(independent(size, n, power)).selected
    assert "undecided" not in selected and 0.2 < np.mean(selected == "full") < 0.75
