import json
import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from support import ROOT

from testimator import InputError, check, respecify
from testimator.papers.spanos.respecified import first_models, outcomes, widened
from testimator.simulation.processes import autoregression


def dynamic(seed=0, n=200, extra=0.0):
    """y = 0.6 lag(y) + x + 0.5 lag(x) + extra + noise, whose long-run effect is 3.75."""
    rng = np.random.default_rng(seed)
    x = autoregression(rng.standard_normal(n), 0.7)
    y = autoregression(x + 0.5 * np.append(0, x[:-1]) + extra + rng.standard_normal(n), 0.6)
    return pd.DataFrame({"y": y, "x": x, "quarter": pd.period_range("1950", periods=n, freq="Q")})


def test_the_nile_shifts_after_1898():
    result = respecify(ROOT / "examples/nile/flow.csv", "flow ~ 1", "year")
    assert "I(year > 1898)" in result.model
    assert result.steps[0]["model"] == "flow ~ lag(flow)"
    assert result.steps[0]["in_doubt"] == ["constancy over time"]


def test_intervals_are_the_general_models_and_the_long_run_is_fiellers():
    frame = dynamic()
    result = respecify(frame, "y ~ x")
    assert result.general == "y ~ x + lag(y) + lag(x)" == result.model
    lagged = frame.assign(y1=frame.y.shift(), x1=frame.x.shift())
    fit = smf.ols("y ~ x + y1 + x1", lagged).fit()
    assert np.array(list(result.intervals.values())) == approx(fit.conf_int().to_numpy())
    assert result.long_run["x"] == approx((fit.params.x + fit.params.x1) / (1 - fit.params.y1))
    for end in result.long_run_intervals["x"]:
        assert fit.t_test(([0, 1, end, 1], end)).pvalue == approx(0.05)


@pytest.mark.parametrize("seed", range(8))
def test_it_moves_only_through_models_that_check_accepts(seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.standard_normal((80, 2)), columns=["x", "idle"])
    frame["y"] = frame.x + autoregression(rng.standard_normal(80), seed / 12)
    result = respecify(frame, "y ~ x + idle")
    assert result.steps[0]["model"] == "y ~ x + idle + lag(y) + lag(x) + lag(idle)"
    for step in result.steps:
        assert step["model"].startswith("y ~ x + idle")
        assert check(frame, step["model"]).adequate == step["adequate"]
    if result.adequate:
        assert result.model == [step for step in result.steps if step["adequate"]][-1]["model"]
        own = check(frame, result.model).coefficients.estimate
        assert {name: each for name, each in result.estimate.items() if each} == approx(dict(own))
        for name, (lower, upper) in result.intervals.items():
            assert lower <= result.estimate[name] <= upper


def test_a_term_is_dropped_when_the_rules_f_is_small():
    frame = pd.DataFrame({"y": np.random.default_rng(0).standard_normal(60)})
    for lag_one in 0.0, -0.1, 0.3:
        frame["z"] = autoregression(frame.y.to_numpy(), lag_one)
        fit = smf.ols("z ~ z.shift()", frame).fit()
        is_small = fit.fvalue <= fit.df_resid / (fit.df_resid - 2)
        assert (len(respecify(frame, "z ~ 1").steps) == 2) == is_small


@pytest.mark.parametrize(
    ("extra", "term"),
    [
        (np.arange(200) / 30, "trend"),
        (2.0 * (np.arange(200) % 4 == 1), "season"),
        (3.0 * (np.arange(200) >= 120), "I(trend > 120)"),
    ],
    ids=["trend", "season", "shift"],
)
def test_what_is_missing_is_added(extra, term):
    result = respecify(dynamic(extra=extra), "y ~ x", "quarter")
    assert result.steps[1]["change"] == f"add {term}" and term in result.model


def test_a_later_lag_is_added():
    y = autoregression(np.random.default_rng(0).standard_normal((3, 70)), 0.7).T.ravel()
    assert "lag(y, 3)" in respecify({"y": y}, "y ~ 1").estimate
    assert "lag(y, 3)" not in str(respecify({"y": y}, "y ~ 1", lags=2).steps)


def test_no_estimate_is_offered_when_no_model_passes(tmp_path):
    result = respecify({"y": np.random.default_rng(0).lognormal(size=150)}, "y ~ 1")
    found = json.loads(json.dumps(result.to_dict()))
    assert found["adequate"] is False and "normality" in found["in_doubt"]
    assert found["model"] is found["estimate"] is found["intervals"] is found["long_run"] is None
    assert "no estimate" in repr(result) and result.tables()[1].empty
    result.plot(tmp_path / "steps.png")


def test_factors_time_and_what_a_unit_holds_constant_get_no_lags():
    rng, (unit, year) = np.random.default_rng(0), np.divmod(np.arange(120), 12)
    frame = {"unit": unit, "year": year + 2000, "size": unit**0.5, "kind": rng.choice([*"ab"], 120)}
    frame |= {"y": rng.standard_normal(120), "price level": rng.standard_normal(120)}
    result = respecify(frame, "y ~ `price level` + size + kind + year", "year", panel="unit")
    assert result.steps[0]["change"] == "add lag(y) + lag(`price level`)"
    assert result.steps[0]["n"] == 110


@pytest.mark.parametrize(
    "model",
    [
        "diff(y) ~ lag(y) + lag(x) + diff(x)",
        "y ~ x + diff(x) + lag(diff(y))",
        "y ~ lag(x, 0:2) + lag(y, 1:2) + offset(lag(y))",
        "y ~ lag(x, 0:2) + lag(y, 1:2) + offset(x)",
        "log(big) ~ lag(x, 0:2) + log(lag(big)) + lag(log(big), 2)",
    ],
)
def test_the_long_run_does_not_depend_on_how_a_model_is_written(model):
    frame = dynamic().assign(big=lambda frame: np.exp(frame.y))
    plain, written = respecify(frame, "y ~ lag(x, 0:2) + lag(y, 1:2)"), respecify(frame, model)
    assert written.long_run_intervals == {"x": approx(plain.long_run_intervals["x"])}
    assert written.long_run["x"] == approx(3.75, abs=0.4)


def test_there_is_no_long_run_if_the_past_enters_a_product():
    result = respecify(dynamic(), "y ~ x + lag(y):x")
    assert np.isnan(result.long_run["x"]) and "none here" in repr(result)


def test_columns_may_have_the_names_of_added_terms():
    frame = dynamic(extra=np.arange(200) / 30).assign(trend=np.arange(200) % 7)
    result = respecify(frame, "y ~ x")
    assert "trend()" in result.model and check(frame, result.model).adequate
    with pytest.raises(InputError, match="rename"):
        respecify(frame.rename(columns={"trend": "lag(y)"}), "y ~ x")


@pytest.mark.parametrize("kind", [str, "datetime64[ns]"])
def test_a_shift_is_named_by_its_date(kind):
    frame = dynamic(extra=3.0 * (np.arange(200) >= 120))
    frame["date"] = frame.quarter.dt.to_timestamp().astype(kind)
    result = respecify(frame.sample(frac=1, random_state=0), "y ~ x", "date")
    assert "I(date > '1979-10-01')" in result.model and check(frame, result.model, "date").adequate


def test_a_lag_made_by_hand_counts_in_the_long_run():
    frame = dynamic().assign(previous=lambda frame: frame.y.shift())
    assert respecify(frame, "y ~ x + previous").long_run == {"x": approx(3.75, abs=0.4)}


def test_too_few_rows():
    assert respecify(dynamic(n=9), "y ~ x").adequate is None
    with pytest.raises(InputError, match="rows"):
        respecify(dynamic(n=5), "y ~ x")


def test_the_result_is_plain_data():
    result = respecify(dynamic(), "y ~ x")
    assert repr(pickle.loads(pickle.dumps(result))) == repr(result)


def test_the_studys_short_cuts_give_what_respecify_does():
    x = dynamic().x.to_numpy()[:60]
    y = x + autoregression(np.random.default_rng(1).standard_normal((6, 60)), 0.6)
    y[0] += 4 * np.sin(np.arange(60) * np.pi / 2)
    fails, ends = first_models(x, y)
    assert fails[0] and not fails.all()
    for each, is_widened, first in zip(y, fails, ends, strict=True):
        expected = respecify({"x": x, "y": each}, "y ~ x").intervals["x"]
        assert list(widened(x, each) if is_widened else first) == approx(expected)
    found = [
        widened(x, each) if fail else first
        for each, fail, first in zip(y, fails, ends, strict=True)
    ]
    covered = [lower <= 1 <= upper for lower, upper in found]
    assert outcomes(x, y, 1, per_stratum=6)["coverage"].tolist() == approx(np.array(covered, float))
