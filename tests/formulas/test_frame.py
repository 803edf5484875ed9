"""Weights, offsets, panels, seasons and responses."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx

from testimator import InputError, regression, search
from testimator.formulas.frame import ModelFrame
from testimator.reading.files import as_data

CARS = pd.DataFrame(
    {
        "y": [21, 22.8, 21.4, 18.7, 18.1, 14.3, 24.4, 22.8, 19.2, 17.8, 16.4, 10.4],
        "a": [2.62, 2.32, 3.21, 3.44, 3.46, 3.57, 3.19, 3.15, 3.44, 3.44, 4.07, 5.25],
        "b": [1.1, 0.93, 1.1, 1.75, 1.05, 2.45, 0.62, 0.95, 1.23, 1.23, 1.8, 2.05],
        "w": [6, 4, 6, 8, 6, 8, 4, 0, 6, 6, 8, 0.5],
    }
)


def frame_of(data, formula, **options):
    return ModelFrame(as_data(data), [formula], **options)


def test_weights_and_offsets_agree_with_r():
    # R 4: m <- lm(y ~ a + b + offset(-2*b), weights = w); coef, confint, anova, predict.
    decision = regression(CARS, "y ~ a + b + offset(-2*b)", "y ~ a + offset(-2*b)", weights="w")
    assert decision.n == 11 and "weight or trials of zero" in decision.notices[0]
    assert list(decision.estimate.values()) == approx([31.3700895, -2.1770846, -1.67140052])
    assert decision.intervals["b"] == approx([-3.85383335, 0.511032314])
    assert decision.test["statistic"] == approx(3.11888568)
    new = decision.predict({"a": 3, "b": 2, "w": 2}, "prediction")
    assert new.iloc[0].tolist() == approx([17.4960347, 11.8550856, 23.1369837])


def test_the_scale_of_the_weights_changes_nothing():
    plain, scaled = (
        regression(CARS.assign(w=CARS.w * scale), "y ~ .", "y ~ a", weights="w", n0=0.1)
        for scale in (1, 1e6)
    )
    assert (scaled.loss_reduced, scaled.loss_full) == approx((plain.loss_reduced, plain.loss_full))
    assert "w" not in plain.estimate


def test_weights_in_many_rows_agree_with_statsmodels():
    rng = np.random.default_rng(1)
    data = pd.DataFrame(rng.uniform(1, 2, (20_000, 4)), columns=list("yabw"))
    found = regression(data, "y ~ a + b", "y ~ a", weights="w").to_frame()["full"]
    assert found.to_dict() == approx(
        smf.wls("y ~ a + b", data, weights=data.w).fit().params.to_dict()
    )


def test_an_offset_fixes_a_coefficient(base):
    decision = regression(base, "y ~ a + c", "y ~ a + offset(c)")
    fitted = smf.ols("y ~ a + c", base).fit()
    assert decision.test["statistic"] == approx(fitted.f_test("c = 1").fvalue)
    assert decision.to_frame()["full"].to_dict() == approx(fitted.params.to_dict())
    assert decision.to_frame()["reduced"]["c"] == approx(1)
    assert decision.intervals["c"] == approx(fitted.conf_int().loc["c"].tolist())
    with pytest.raises(InputError, match=r"offsets .* differ"):
        regression(base, "y ~ a + b + offset(c)", "y ~ a")


def test_weights_may_be_computed():
    by_hand = regression(CARS.eval("w = 1 / b"), "y ~ a + b", "y ~ a", weights="w")
    computed = regression(CARS, "y ~ a + b", "y ~ a", weights="1/b")
    assert computed.predict(CARS, "prediction").values == approx(
        by_hand.predict(CARS.eval("w = 1 / b"), "prediction").values
    )
    with pytest.raises(InputError, match="name of a column"):
        regression(CARS, "y ~ a + b", "y ~ a", weights=1 / CARS.b)


def test_text_is_read_as_numbers_only_where_nothing_else_could_be_meant(base):
    text = base.astype(str).mask(base > 2, "NA")
    found = frame_of(text, "y ~ as.numeric(a)")
    assert np.c_[found.y, found.columns[1]] == approx(
        base.mask(base > 2)[["y", "a"]].dropna().values
    )
    with pytest.raises(InputError, match=r"as.numeric\(a\)"):
        frame_of(text, "y ~ a")


def test_a_negative_weight_is_named():
    with pytest.raises(InputError, match="row 7, column 'w': the weight -1 is negative"):
        frame_of(CARS.replace({"w": {0: -1}}), "y ~ a", weights="w")


@pytest.mark.filterwarnings("ignore:The design matrix is rank")
@pytest.mark.parametrize(
    ("full", "reduced"),
    [("g * h", "g + h"), ("g / plot", "g"), ("g + plot", "g"), ("plot + g", "g"), ("g:h", "g")],
)
def test_empty_cells_and_nested_factors_are_fitted(base, full, reduced):
    data = base.assign(g=list("uvw") * 10, h=list("pq") * 15)
    data = data.assign(plot=data.g + data.h).query("plot != 'wq'")
    decision = regression(data, f"y ~ {full}", f"y ~ {reduced}")
    fits = [smf.ols(f"y ~ {side}", data).fit() for side in (full, reduced)]
    statistic, _, dropped = fits[0].compare_f_test(fits[1])
    assert (decision.test["statistic"], decision.test["df"][0]) == approx((statistic, dropped))
    assert "Left out" in decision.notices[0]


def test_a_search_needs_terms_that_keep_their_meaning(base):
    data = base.assign(g=list("uvw") * 10, h=list("pq") * 15)
    data = data.assign(plot=data.g + data.h).query("plot != 'wq'")
    assert search(data, "y ~ a + g * h").covered == 10
    with pytest.raises(InputError, match="outer/inner"):
        search(data, "y ~ a + g + plot")


@pytest.fixture
def firms():
    rng = np.random.default_rng(2)
    data = pd.DataFrame({"firm": np.repeat(list("ABC"), 8), "year": np.tile(range(2001, 2009), 3)})
    return data.assign(y=rng.standard_normal(24))


def test_lags_stay_within_units_and_bridge_no_gap(firms):
    data = firms.drop([0, 12]).sample(frac=1, random_state=0)
    frame = frame_of(data, "y ~ lag(y) + diff(y, 2) + trend", panel="firm", order_by="year")
    series = data.set_index(["firm", "year"]).y.sort_index()
    earlier = [series.rename(lambda year, k=k: year + k, level="year") for k in (1, 2)]
    expected = pd.concat([series, earlier[0], series - earlier[1]], axis=1).dropna().sort_index()
    assert np.c_[frame.y, *frame.columns[1:3]] == approx(expected.to_numpy())
    assert frame.columns[3] == approx(expected.index.get_level_values("year") - 2000)


@pytest.mark.parametrize(
    "spelling", [lambda year: year, lambda year: f"{year}-12-31", lambda year: year * 100 + 12]
)
def test_a_lag_over_times_that_start_over_asks_for_the_units(firms, spelling):
    data = firms.assign(year=firms.year.map(spelling))
    for options in {}, {"order_by": "year"}:
        with pytest.raises(InputError, match="`panel`"):
            frame_of(data, "y ~ lag(y)", **options)
    assert frame_of(data, "y ~ lag(y)", panel="firm").n == 21


def test_months_that_repeat_or_years_at_random_are_one_series(firms):
    born = np.random.default_rng(0).integers(1950, 1960, 24)
    data = firms.assign(year=np.repeat([2001, 2002], 12), month=[*range(1, 13)] * 2, born=born)
    assert frame_of(data, "y ~ lag(y)").n == 23


@pytest.mark.parametrize(
    ("times", "season", "first"),
    [
        (pd.date_range("2020-03-31", periods=30, freq="ME"), 12, 3),
        (pd.date_range("2020-06-30", periods=30, freq="QE"), 4, 2),
        (pd.period_range("2020Q3", periods=30, freq="Q").astype(str), 4, 3),
        (1990.25 + np.arange(30) / 4, 4, 2),
        (np.round(1990 + np.arange(1, 31) / 12, 3), 12, 2),
        (pd.date_range("2024-01-03", periods=30), 7, 3),
        (np.arange(1990, 2020), None, None),
    ],
)
def test_dates_imply_their_season(base, times, season, first):
    data = base.assign(t=times)
    assert frame_of(data, "y ~ a", order_by="t").season == season
    if season:
        frame = frame_of(data, "y ~ season", order_by="t")
        assert frame.columns[frame.names.index(f"season[T.{first}]")][0] == 1


@pytest.mark.parametrize(
    ("response", "weights"),
    [("cbind(s, n - s)", None), ("share", "n"), ("round(share, 2)", "n")],
)
def test_grouped_binomial_responses_are_proportions_of_trials(response, weights):
    data = pd.DataFrame({"s": [1, 0, 2, 5], "n": [3, 2, 7, 5]}).eval("share = s / n")
    frame = frame_of(data, f"{response} ~ 1", weights=weights, family="binomial")
    assert frame.y == approx(data.share, abs=0.005) and frame.weights == approx(data.n)


@pytest.mark.parametrize(
    ("y", "family", "message"),
    [
        (["no", "yes", "maybe", "no", "yes"], "binomial", "row 2, column 'y': y has 3 levels"),
        ([1, 2, 1, 2, 1], "binomial", "the value 2 of y is not 0 or 1"),
        ([0, 0.5, 1, 1, 0], "binomial", "needs its number of trials"),
        ([0, 2, -1, 1, 0], "poisson", "row 2, column 'y': the count -1"),
        ([0, 2.5, 1, 1, 0], "poisson", "2.5 in y is not a whole number"),
        (["no", "yes", "no", "no", "yes"], "normal", "use the family binomial"),
    ],
)
def test_a_response_that_does_not_suit_its_family_is_named(y, family, message):
    with pytest.raises(InputError, match=message):
        frame_of({"y": y}, "y ~ 1", family=family)
