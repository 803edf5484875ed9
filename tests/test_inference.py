"""The expected loss, intervals and predictions of a regression, and the saved table."""

import os
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from scipy import integrate, stats

from testimator import InputError, regression
from testimator.saving import read_table

FULL, REDUCED = "y ~ a + b + c", "y ~ a + c"


def test_the_expected_loss_is_the_pretest_estimators_risk():
    # With no slope at all, the rule's report and its real loss have integrals over t.
    x = np.tile([-1.0, 1.0], 500)
    y = np.repeat(np.random.default_rng(0).standard_normal(500), 2)
    decision = regression({"x": x, "y": y}, "y ~ x", "y ~ 1")
    reported = 1 + integrate.quad(lambda z: 2 * min(z * z, 1) * stats.norm.pdf(z), 0, 9)[0]
    real = 1 + integrate.quad(lambda z: 2 * z * z * stats.norm.pdf(z), 1, 9)[0]
    error = 3 * decision.optimism["optimism_se"]
    assert decision.expected_loss == approx(decision.reported_loss * real / reported, abs=error)
    assert decision.optimism["optimism"] == approx(decision.expected_loss - decision.reported_loss)
    assert decision.summary().index("Expected loss") < decision.summary().index("Reported loss")


@pytest.mark.parametrize("loss", ["fit", "difference", "control"])
def test_a_clear_winner_loses_what_it_reports(base, loss):
    decision = regression(base.eval("y = y + 9 * b"), FULL, REDUCED, loss, at="a=1,b=1,c=0")
    assert decision.expected_loss == approx(decision.reported_loss * 24 / 26, rel=0.002)


def test_of_two_wrong_models_the_expected_loss_counts_the_bias(base):
    decision = regression(base.eval("y = y + 9 * a + 5 * c"), "y ~ a", "y ~ c")
    truth = 10 * base.a + 6 * base.c
    real = np.mean((decision.predict(base).estimate - truth) ** 2)
    assert decision.expected_loss == approx(real, rel=0.2)


def test_a_grid_has_the_expected_loss_and_intervals_of_its_points(base):
    grid = np.geomspace(1e-3, 10, 41)
    along, one = (regression(base, FULL, [REDUCED, "y ~ a"], n0=n0) for n0 in (grid, grid[17]))
    assert along.expected_loss[17] == approx(one.expected_loss, rel=0.03)
    assert np.array(along.intervals["b"])[:, 17] == approx(one.intervals["b"])
    with pytest.raises(InputError, match="single n0"):
        along.predict(base)


def test_a_determinant_has_no_expected_loss(base):
    decision = regression(base, FULL, REDUCED, "prediction")
    assert decision.expected_loss is None and "No expected loss" in decision.summary()


@pytest.mark.parametrize(("interval", "column"), [("confidence", "mean"), ("prediction", "obs")])
def test_intervals_are_those_of_the_full_model(base, interval, column):
    data = base.assign(g=list("uvw") * 10)
    decision = regression(data, "y ~ a + b + c + g", "y ~ a + c + g")
    full, reduced = (smf.ols(f, data).fit() for f in decision.formulas)
    assert decision.selected == "reduced"
    assert pd.DataFrame(decision.intervals).T.loc[full.params.index].values == approx(
        full.conf_int().values
    )
    found = pickle.loads(pickle.dumps(decision)).predict(data.tail(2), interval, 0.9)
    expected = full.get_prediction(data.tail(2)).summary_frame(0.1)
    assert found.estimate.to_dict() == approx(reduced.predict(data.tail(2)).to_dict())
    assert found.values[:, 1:] == approx(expected.filter(like=f"{column}_ci").values)


def test_intervals_reach_the_selected_estimate(base):
    decision = regression(base.eval("y = y + 5 * c"), "y ~ a", "y ~ c")
    assert decision.intervals["a"][0] == 0
    found = decision.predict({"a": 30, "c": 0})
    assert found.lower[0] == found.estimate[0] < found.upper[0]


def test_under_a_g_prior_intervals_are_those_of_posterior_draws(base):
    n0, n, rng = 0.5, len(base), np.random.default_rng(0)
    x, y = np.c_[np.ones(n), base.a], base.y.to_numpy()
    prior, precision = np.array([y.mean(), 0]), (1 + n0) * x.T @ x
    mean = np.linalg.solve(precision, x.T @ y + n0 * x.T @ x @ prior)
    squares = y @ y + n0 * prior @ x.T @ x @ prior - mean @ precision @ mean
    sigma = np.sqrt(squares / rng.chisquare(n, 400_000))
    betas = mean + sigma[:, None] * rng.multivariate_normal(
        [0, 0], np.linalg.inv(precision), 400_000
    )
    future = betas @ [1, 2] + sigma * rng.standard_normal(400_000)
    decision = regression(base, "y ~ a", "y ~ 1", n0=n0)
    assert decision.intervals["a"] == approx(np.quantile(betas[:, 1], [0.025, 0.975]), abs=0.005)
    ends = decision.predict({"a": 2}, "prediction").values[0, 1:]
    assert ends == approx(np.quantile(future, [0.025, 0.975]), abs=0.03)


def test_new_rows_that_cannot_be_predicted_are_named_or_empty(base):
    data = base.assign(g=list("uvw") * 10, h=list("pq") * 15).query("g + h != 'wq'")
    decision = regression(data, "y ~ bs(a, df=4) + log(c + 9) + g * h", "y ~ a")
    new = pd.DataFrame({"a": [0, np.nan, 0], "c": 1, "g": ["u", "v", None], "h": "p"}, [7, 8, 9])
    assert decision.predict(new).isna().all(axis=1).to_dict() == {7: False, 8: True, 9: True}
    for wrong, message in [
        (new.assign(g="z"), "row 7: g must be one of u, v, w, not 'z'"),
        (new.drop(columns="c"), "no column 'c'"),
        (new.assign(c=-10), r"row 7: log\(c \+ 9\) is not finite"),
        (new.assign(g="w", h="q"), "no row of the data has this combination"),
    ]:
        with pytest.raises(InputError, match=message):
            decision.predict(wrong)


def test_the_command_predicts_and_saves(base, save, command, tmp_path):
    models = "regression", save(base), "--full", FULL, "--reduced", REDUCED
    new, output = save(base.head(3).drop(columns="y"), "new.csv"), tmp_path / "out.csv"
    _, result, _ = command(*models, "--predict", new, "--output", output, "--json")
    expected = regression(base, FULL, REDUCED).predict(base.head(3)).to_numpy()
    assert pd.DataFrame(result["predictions"]).to_numpy() == approx(expected)
    assert read_table(output).to_numpy() == approx(np.c_[base.head(3).drop(columns="y"), expected])
    for path, message in (new, "would overwrite"), (tmp_path / "out.xlsx", ".csv or .tex"):
        status, _, error = command(*models, "--predict", new, "--output", path)
        assert status == 2 and message in error


@pytest.mark.parametrize("spelling", [lambda days: days, lambda days: days.strftime("%d/%m/%Y")])
def test_the_trend_and_season_of_new_dates_follow_from_the_data(base, spelling):
    quarters = spelling(pd.date_range("2001-04-01", periods=40, freq="QS"))
    decision = regression(
        base.assign(t=quarters[:30]), "y ~ trend + season + lag(y, 2)", "y ~ 1", order_by="t"
    )
    by_date = decision.predict({"t": quarters[[33, 38]], "lag(y,2)": 1})
    by_hand = decision.predict({"trend": [34, 39], "season": [3, 4], "lag(y, 2)": 1})
    assert by_date.to_numpy() == approx(by_hand.to_numpy())
    with pytest.raises(InputError, match=r"values of lag\(y, 2\) as a column"):
        decision.predict({"t": quarters[30:]})


def test_no_interval_stands_beside_a_coefficient_of_another_meaning(base):
    data = base.eval("a = a + 50")
    decision = regression(data, "y ~ splines::ns(a, 2) + c", "y ~ a + c")
    assert decision.selected == "reduced"
    assert decision.to_frame()["lower"].isna()[["Intercept", "a", "c"]].tolist() == [1, 1, 0]


def test_users_text_stays_text_in_saved_tables(base, tmp_path):
    names = {"a": r"=50% & $_#{\input}", "b": "[≤18]"}
    decision = regression(base.rename(columns=names), "y ~ .", "y ~ c")
    for suffix in "csv", "tex":
        decision.save(tmp_path / f"table.{suffix}")
    assert "\n'=50%" in (tmp_path / "table.csv").read_text()
    latex = (tmp_path / "table.tex").read_text()
    assert r"=50\% \& \$\_\#\{{\textbackslash}input\} & $" in latex
    assert "\n{[\\ensuremath{\\leq}18]} & $" in latex


def test_saved_predictions_keep_the_users_headings(base, save, tmp_path):
    data = base.rename(columns={"a": "pH", "b": "se_2"})
    new = save(data[["pH", "se_2"]], "new.csv")
    regression(data, "y ~ pH + se_2", "y ~ pH", predict=new).save(tmp_path / "table.tex")
    assert r"pH & se\_2 & Estimate & Lower" in (tmp_path / "table.tex").read_text()


def test_one_row_of_a_frame_can_be_predicted(base):
    decision = regression(base, FULL, REDUCED)
    assert decision.predict(base.iloc[3]).to_numpy() == approx(
        decision.predict(base[3:4]).to_numpy()
    )


def test_any_label_prints_in_any_encoding(base, save):
    data = save(base.assign(g=["≤18", "19+"] * 15))
    arguments = "-m", "testimator", "regression", data, "--full", "y ~ g", "--reduced", "y ~ 1"
    narrow = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert rb"\u226418" in subprocess.check_output([sys.executable, *arguments], env=narrow)
