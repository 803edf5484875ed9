import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy import stats
from support import ROOT

from testimator import InputError, check, regression
from testimator.adequacy import span
from testimator.simulation.adequacy import cases
from testimator.simulation.processes import autoregression


def by_name(result):
    return result.to_frame().set_index("name")


def test_single_tests_agree_with_statsmodels(base):
    found = by_name(check(base, "y ~ a + c"))
    residuals = sm.OLS(base.y, sm.add_constant(base[["a", "c"]])).fit().resid
    assert found.statistic["Anderson-Darling"] == approx(
        sm.stats.diagnostic.normal_ad(residuals)[0]
    )
    assert found.statistic["Durbin-Watson"] == approx(sm.stats.durbin_watson(residuals))
    assert (found.adjusted_p_value >= found.p_value).all()


@pytest.mark.parametrize("weighted", [False, True])
def test_auxiliary_regressions_agree_with_explicit_ones(base, weighted):
    t, w = np.arange(30.0), np.exp(base.b.to_numpy() * weighted)
    result = check(base.assign(w=w), "y ~ a", weights="w" if weighted else None)
    found, design = by_name(result), np.c_[t**0, base.a]
    fit = sm.WLS(base.y, design, w).fit()
    assert list(result.coefficients.standard_error) == approx(list(fit.bse))
    for name, probes in {"trend": np.c_[t, t**2], "powers": np.c_[base.a**2, base.a**3]}.items():
        statistic, p_value, _ = sm.WLS(base.y, np.c_[design, probes], w).fit().compare_f_test(fit)
        assert list(found.loc[f"mean: {name}"][1:3]) == approx([statistic, p_value])
    scaled = sm.OLS(base.y * w**0.5, design * w[:, None] ** 0.5).fit()
    influence = scaled.get_influence()
    size = np.sqrt(1 + influence.resid_studentized_internal**2)
    explicit = sm.WLS(size, np.c_[t**0, t, t**2], 1 - influence.hat_matrix_diag).fit()
    assert found.statistic["variance: trend"] == approx(explicit.fvalue * 25 / 27)  # Its df.


def test_the_lags_of_an_autoregression_are_breusch_and_godfreys():
    y = autoregression(np.random.default_rng(0).standard_normal(81), 0.6)
    fit = sm.OLS(y[1:], sm.add_constant(y[:-1])).fit()
    found = by_name(check({"y": y}, "y ~ lag(y)", lags=3)).statistic
    for name, lags in ("mean: lagged residual", 1), ("mean: all lags", 3):
        assert found[name] == approx(sm.stats.acorr_breusch_godfrey(fit, lags)[2])


def test_an_outlier_leaves_anderson_darling_finite():
    found = by_name(check({"y": [*np.linspace(-1, 1, 99), 100]}, "y ~ 1")).loc["Anderson-Darling"]
    assert found.statistic == approx(33.18, abs=0.005) and found.p_value < 1e-50


def test_each_departure_is_named_first():
    for case in cases(np.random.default_rng(0), 1, 1000):
        if case.fails:
            frame = {"y": case.y[0], "x": case.predictors[0], "z": case.predictors[1]}
            assert check(frame, "y ~ x + z").in_doubt[0] == case.fails, case.name


@pytest.mark.parametrize("model", ["y ~ 1", "y ~ a + c", "y ~ lag(y) + a", "y ~ trend + lag(a, 2)"])
def test_no_p_value_depends_on_origin_units_or_row_order(base, model):
    clean = check(base, model).to_frame()
    moved = base.assign(a=base.a * 1e-5, c=base.c * -1e8, y=base.y + 1e8, t=range(30))
    found = check(moved.sample(frac=1, random_state=0), model, order_by="t").to_frame()
    assert list(found.name) == list(clean.name)
    for column in "p_value", "adjusted_p_value":
        assert list(found[column]) == approx(list(clean[column]), abs=1e-5)


def test_unequal_variances_are_found_alike_in_any_row_order():
    rng, group = np.random.default_rng(0), np.repeat(np.arange(6), 12)
    counts = rng.normal(group, np.array([5, 5, 1, 1, 1, 6])[group]).round()
    frame = pd.DataFrame({"count": counts, "group": group})
    orders, model = [frame, frame.sample(frac=1, random_state=0)], "count ~ factor(group)"
    unordered = [check(each, model, unordered=True).to_frame() for each in orders]
    pd.testing.assert_frame_equal(*unordered)
    assert "independence" not in set(unordered[0].assumption)
    for result in (check(each, model) for each in orders):
        assert "constant variance" in result.in_doubt
        assert list(by_name(result).p_value[unordered[0].name]) == approx(
            list(unordered[0].p_value)
        )


@pytest.mark.parametrize("lag", [4, 12])
def test_dependence_is_found_at_a_later_lag_and_at_the_seasonal_one(lag):
    shocks = np.random.default_rng(0).standard_normal((lag, 168 // lag))
    frame = {"y": autoregression(shocks, 0.7).T.ravel()}
    frame["month"] = pd.date_range("2000-01-01", periods=168, freq="MS")
    result = check(frame, "y ~ 1", order_by="month")
    assert result.in_doubt[0] == "independence" and result.lags == [1, 2, 3, 4, 12]
    assert by_name(check(frame, "y ~ 1", lags=lag)).adjusted_p_value["mean: all lags"] < 0.001


def test_errors_shared_within_units_are_found_without_a_time_column():
    rng = np.random.default_rng(0)
    unit = rng.permutation(np.arange(120) // 4)
    frame = {"unit": unit, "y": rng.standard_normal(30)[unit] + rng.standard_normal(120)}
    result = check(frame, "y ~ 1", panel="unit", unordered=True)
    assert result.in_doubt == ["independence"] and not result.rests_on_row_order
    between = stats.f_oneway(*(frame["y"][unit == each] for each in range(30)))
    assert by_name(result).p_value["mean: units"] == approx(between.pvalue)
    assert "mean: units" not in by_name(check(frame, "y ~ factor(unit)", panel="unit")).index


def test_a_design_in_blocks_gives_what_the_whole_one_does(monkeypatch):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.standard_normal((9000, 3)), columns=["a", "b", "y"])
    frame = frame.assign(a=frame.a.cumsum(), unit=np.arange(9000) // 7)
    whole = check(frame, "y ~ a + b", panel="unit").to_frame()
    monkeypatch.setattr(span, "MOST_CELLS_KEPT", 0)
    monkeypatch.setattr(span, "BLOCK_ROWS", 11)
    blocked = check(frame, "y ~ a + b", panel="unit").to_frame()
    pd.testing.assert_frame_equal(whole, blocked, rtol=1e-8)


def test_a_binary_response_is_not_excused_as_rounded():
    y = np.random.default_rng(0).integers(2, size=200)
    assert check({"y": y}, "y ~ 1").in_doubt == ["normality"]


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


def test_a_pass_claims_no_more_than_it_found():
    y = np.random.default_rng(0).standard_normal(300)
    few, many = (check({"y": each}, "y ~ 1", unordered=True).verdict for each in (y[:20], y))
    assert "No departure found" in few and "too few to find much" in few
    assert "No departure found" in many and "too few" not in many


def test_a_sorted_cross_section_raises_no_alarm_unless_order_is_asked_for():
    frame = pd.DataFrame(np.random.default_rng(0).standard_normal((200, 2)), columns=["a", "y"])
    frame = frame.sort_values("y").assign(t=range(200))
    unordered = regression(frame, "y ~ a", "y ~ 1").adequacy
    assert "independence" not in set(unordered.to_frame().assumption) and unordered.adequate
    assert regression(frame, "y ~ a", "y ~ 1", order_by="t").adequate is False
    assert "order of the rows" in check(frame, "y ~ a").notices[0]
    assert "order of the rows alone" in check(frame, "y ~ a").verdict
    assert not check(frame, "y ~ a", order_by="t").rests_on_row_order


@pytest.mark.parametrize(
    "options", [{"order_by": "a"}, {"lags": 2}, {"model": "y ~ lag(y)"}, {"unordered": "perhaps"}]
)
def test_unordered_rows_have_no_time(base, options):
    with pytest.raises(InputError, match="unordered"):
        check(base, **{"model": "y ~ a", "unordered": True} | options)


def test_the_result_is_plain_data_and_repeats(base):
    result = check(base, "y ~ lag(y) + a")
    assert pickle.loads(pickle.dumps(result)).to_dict() == check(base, "y ~ lag(y) + a").to_dict()


def test_the_nile_has_a_shift_and_no_steady_decline():
    nile = ROOT / "examples/nile/flow.csv"
    assert check(nile, "flow ~ year", "year").adequate is False
    assert check(nile, "flow ~ I(year > 1898)", "year").adequate is True


def test_a_shift_is_named_when_the_predictor_is_time():
    nile = check(ROOT / "examples/nile/flow.csv", "flow ~ year", order_by="year")
    assert "constancy over time" in nile.in_doubt
