import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy import stats
from statsmodels.sandbox.stats.runs import runstest_1samp
from support import ROOT

from testimator import check, regression
from testimator.adequacy import single
from testimator.adequacy.battery import probe, raises_alarm
from testimator.adequacy.residuals import Regression
from testimator.simulation.adequacy import cases
from testimator.simulation.processes import autoregression


def by_name(result):
    return result.to_frame().set_index("name")


def test_single_tests_agree_with_statsmodels(base):
    found, residuals = (
        by_name(check(base, "y ~ a + c")),
        sm.OLS(base.y, sm.add_constant(base[["a", "c"]])).fit().resid,
    )
    assert list(found.loc["Anderson-Darling"][1:3]) == approx(
        sm.stats.diagnostic.normal_ad(residuals)
    )
    assert found.statistic["Durbin-Watson"] == approx(sm.stats.durbin_watson(residuals))
    assert found.statistic["runs"] == approx(runstest_1samp(residuals, 0, correction=False)[0])
    assert list(found.adjusted_p_value) == approx(
        sm.stats.multipletests(found.p_value, method="holm")[1]
    )


def test_auxiliary_regressions_agree_with_explicit_ones(base):
    fit, t = sm.OLS(base.y, sm.add_constant(base.a)).fit(), np.arange(30.0)
    size, found = fit.resid.abs(), by_name(check(base, "y ~ a"))
    mean = sm.OLS(
        fit.resid, np.c_[t**0, base.a, t, t**2, fit.resid.shift(fill_value=0), base.a**2, base.a**3]
    )
    variance = sm.OLS(
        size, np.c_[t**0, t, t**2, size.shift(fill_value=size.mean()), base.a, base.a**2]
    )
    for name, model, first in ("mean", mean, 2), ("variance", variance, 1):
        blocks = {"trend": [0, 1], "lagged residual": [2], "all probes": range(5)}
        blocks["powers" if name == "mean" else "predictors"] = [3, 4]
        for block, columns in blocks.items():
            test = model.fit().f_test(np.eye(first + 5)[first:][list(columns)])
            assert found.p_value[f"{name}: {block}"] == approx(test.pvalue)


def test_durbin_watson_is_uniform_on_a_smooth_design_with_gaps():
    rng, t = np.random.default_rng(0), np.arange(25.0)
    fitted = Regression.of_batch(rng.standard_normal((5000, 25)), t, t**2, np.sin(t))
    assert stats.kstest(single.durbin_watson(fitted, t[1:] % 7 > 0)[1], "uniform").pvalue > 0.001


def test_an_outlier_leaves_anderson_darling_finite():
    found = by_name(check({"y": [*np.linspace(-1, 1, 99), 100]}, "y ~ 1")).loc["Anderson-Darling"]
    assert found.statistic == approx(33.18, abs=0.005) and found.p_value < 1e-50


@pytest.mark.parametrize(("n", "replicates"), [(30, 8000), (100, 6000), (1000, 2000)])
def test_false_alarms_are_at_most_six_percent(n, replicates):
    for case in cases(np.random.default_rng(0), replicates, n):
        if not case.is_correct:
            break
        probes = probe(
            Regression.of_batch(case.y, *case.predictors), np.arange(n), case.response_lags
        )
        assert 0.01 < raises_alarm(probes).mean() <= 0.06, case.name


def test_the_trend_test_of_an_autoregression_needs_its_calibration():
    series = autoregression(np.random.default_rng(0).standard_normal((4000, 31)), 0.9)
    fitted = Regression.of_batch(series[:, 1:], series[:, :-1])
    naive, calibrated = (
        raises_alarm(probe(fitted, np.arange(30), lags)).mean() for lags in ([], [1])
    )
    assert calibrated <= 0.06 < naive


def test_each_departure_is_found_and_named():
    blamed = {
        "heavy tails": "normality",
        "skewness": "normality",
        "curvature": "linearity",
        "variance grows with x": "constant variance",
        "autocorrelation": "independence",
        "ARCH": "independence",
        "shift in the mean": "constancy over time",
        "variance grows in time": "constancy over time",
    }
    for case in cases(np.random.default_rng(0), 1, 1000):
        if not case.is_correct:
            frame = {"y": case.y[0], "x": case.predictors[0][0], "z": case.predictors[1][0]}
            assert blamed[case.name] in check(frame, "y ~ x + z").in_doubt


@pytest.mark.parametrize("model", ["y ~ 1", "y ~ a + c", "y ~ lag(y) + a", "y ~ trend + lag(a, 2)"])
def test_no_p_value_depends_on_origin_units_or_row_order(base, model):
    clean = check(base, model).to_frame()
    moved = base.assign(a=base.a * 1e-5, c=base.c * -1e8, y=base.y + 1e8, t=range(30))
    found = check(moved.sample(frac=1, random_state=0), model, order_by="t").to_frame()
    assert list(found.name) == list(clean.name) and list(found.p_value) == approx(
        list(clean.p_value), abs=1e-5
    )


def test_a_lag_never_bridges_a_dropped_row(base):
    holed = base.assign(t=range(30), y=base.y.where(base.index != 10))
    results = [check(frame, "y ~ lag(y)", order_by="t") for frame in (holed, holed.dropna())]
    assert [result.n for result in results] == [27, 27] and results[0].tests == results[1].tests


def test_durbin_watson_is_not_applied_to_a_lagged_response(base):
    for model in "y ~ lag(y)", "y ~ previous":
        assert (
            "Durbin-Watson" not in by_name(check(base.assign(previous=base.y.shift()), model)).index
        )
    assert "Durbin-Watson" in by_name(check(base, "y ~ lag(a)")).index


def test_too_few_rows_are_no_pass(base):
    result = check(base.head(7), "y ~ a")
    assert result.to_dict()["adequate"] is None and "too few" in repr(result)


def test_a_sorted_cross_section_raises_no_alarm_unless_order_is_asked_for():
    frame = pd.DataFrame(np.random.default_rng(0).standard_normal((200, 2)), columns=["a", "y"])
    frame = frame.sort_values("y").assign(t=range(200))
    unordered = regression(frame, "y ~ a", "y ~ 1").adequacy
    assert "independence" not in set(unordered.to_frame().assumption) and unordered.adequate
    assert regression(frame, "y ~ a", "y ~ 1", order_by="t").adequate is False
    assert "order of the rows" in check(frame, "y ~ a").notices[0]


def test_the_nile_has_a_shift_and_no_steady_decline():
    nile = ROOT / "examples/nile/flow.csv"
    assert check(nile, "flow ~ year", "year").adequate is False
    assert check(nile, "flow ~ I(year > 1898)", "year").adequate is True
