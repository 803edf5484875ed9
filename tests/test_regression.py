import pickle

import mpmath as mp
import numpy as np
import oracle
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from support import ROOT

from testimator import regression

HALD = {"full": "heat ~ x1 + x2 + x3 + x4", "reduced": "heat ~ x1 + x2"}
INGREDIENTS, FIRST_ROW = ["x1", "x2", "x3", "x4"], {"x1": 7, "x2": 26, "x3": 6, "x4": 60}
LOSSES = ["fit", "control", "difference", "prediction"]


def losses(decision):
    return decision.loss_reduced, decision.loss_full


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("n0", [None, 1e-9, 0.01, 1, 1e9])
def test_losses_agree_with_high_precision(cement, loss, n0):
    decision = regression(cement, **HALD, loss=loss, n0=n0, at=FIRST_ROW)
    expected = oracle.regression_losses(
        cement, "heat", INGREDIENTS, ["x1", "x2"], loss, n0, FIRST_ROW
    )
    assert losses(decision) == approx([float(x) for x in expected], rel=1e-9, abs=0)
    assert decision.reported_loss == min(losses(decision))


def test_bayes_factor_agrees_with_high_precision(cement):
    expected = oracle.bayes_factor(cement, "heat", INGREDIENTS, ["x1", "x2"], 0.01)
    assert np.exp(regression(cement, **HALD, n0=0.01).log_bayes_factor) == approx(float(expected))


@given(st.integers(0, 10**6), st.integers(8, 60), st.floats(-8, 8))
def test_the_default_is_an_f_test_in_any_units(seed, n, log_scale):
    frame = pd.DataFrame(np.random.default_rng(seed).standard_normal((n, 4)), columns=list("abcy"))
    statistic = smf.ols("y ~ a + b + c", frame).fit().f_test("b = 0, c = 0").fvalue
    decision = regression(frame.assign(b=frame.b * 10**log_scale), "y ~ .", "y ~ a")
    assert decision.test["statistic"] == approx(statistic)
    assert (decision.selected == "reduced") == (statistic <= (n - 4) / (n - 6))


@pytest.mark.parametrize(
    "formula",
    ["y ~ a * g", "y ~ a + b + c - 1", "y ~ 0 + g + a", "y ~ np.exp(a) + I(b**2) + a:b", "y ~ a:g"],
)
def test_estimates_are_those_of_statsmodels(base, formula):
    frame = base.assign(g=list("uvw") * 10)
    fitted = smf.ols(formula, frame).fit()
    table = regression(frame, formula, "y ~ 0").to_frame()
    expected = fitted.params.rename(lambda name: name.replace("np.", ""))
    assert table["full"].to_dict() == approx(expected.to_dict())
    inflation = np.sqrt(fitted.df_resid / (fitted.df_resid - 2))
    assert sorted(table["full_sd"]) == approx(sorted(fitted.bse * inflation))


@pytest.mark.parametrize("loss", ["fit", "control"])
def test_a_linear_restriction_is_a_reparametrised_submodel(base, loss):
    at = {"a": 1, "c": -2}
    restricted = regression(base, "y ~ a + c", "y ~ I(a + c)", loss, at=at)
    dropped = regression(
        base.assign(s=base.a + base.c), "y ~ s + c", "y ~ s", loss, at={"s": -1, "c": -2}
    )
    assert losses(restricted) == approx(losses(dropped))


def test_a_restriction_counts_its_variance_in_every_coefficient(base):
    table = regression(base, "y ~ a + c - 1", "y ~ I(a + c) - 1", "difference")
    common, sd = table.to_frame().loc["I(a + c)", ["reduced", "reduced_sd"]]
    distance = ((table.to_frame()["full"] - common) ** 2).sum()
    assert table.loss_reduced == approx(2 * sd**2 + distance)


def test_models_that_are_not_nested_are_treated_alike(base):
    one, other = regression(base, "y ~ a", "y ~ b"), regression(base, "y ~ b", "y ~ a")
    assert (one.selected, other.selected) == ("full", "reduced")
    assert losses(one) == approx(losses(other)[::-1])
    assert one.loss_full == approx(regression(base, "y ~ a + b", "y ~ a").loss_reduced)


def test_a_chain_accumulates_its_selection_losses(cement):
    middle, options = "heat ~ x1 + x2 + x4", {"loss": "difference", "n0": 1}
    chain = regression(cement, HALD["full"], [HALD["reduced"], middle], **options)
    first, second = (
        regression(cement, *pair, **options)
        for pair in ((HALD["full"], middle), (middle, HALD["reduced"]))
    )
    assert chain.selected_model == HALD["reduced"]
    assert chain.reported_loss == approx(second.loss_reduced + first.losses.selection.reduced)
    assert [step["reported_loss"] for step in chain.steps] == approx(
        [first.reported_loss, chain.reported_loss]
    )


def test_a_chain_stops_at_its_first_refusal_and_adds_nothing_under_fit(base):
    chain = regression(base.assign(b=base.b**2), "y ~ a + b + c", ["y ~ a + b", "y ~ a", "y ~ 1"])
    assert (chain.selected, len(chain.steps)) == ("full", 1)
    noise = base.assign(y=base.a + smf.ols("y ~ a + b + c", base).fit().resid)
    chain = regression(noise, "y ~ a + b + c", ["y ~ a + b", "y ~ a", "y ~ 1"])
    assert chain.selected_model == "y ~ a"
    assert chain.reported_loss == approx(regression(noise, "y ~ .", "y ~ a").reported_loss)


@pytest.mark.parametrize("loss", LOSSES)
def test_a_grid_is_its_points(cement, loss):
    options = {
        "full": HALD["full"],
        "reduced": ["heat ~ x1 + x2", "heat ~ x1"],
        "loss": loss,
        "at": FIRST_ROW,
    }
    grid = regression(cement, **options, n0="1e-3:10:5")
    for index, n0 in enumerate(np.geomspace(1e-3, 10, 5)):
        point = regression(cement, **options, n0=n0)
        assert grid.reported_loss[index] == approx(point.reported_loss)
        assert grid.selected_model[index] == point.selected_model
        assert grid.estimate["x2"][index] == approx(point.estimate["x2"])
    assert "For n0 from 0.001" in repr(grid) and len(grid.to_dict()["selected"]) == 5


@pytest.mark.parametrize("loss", ["fit", "difference"])
def test_the_implied_level_is_the_rate_under_a_true_null(base, loss):
    rng = np.random.default_rng(1)
    samples = (base.assign(y=base.a + rng.standard_normal(30)) for _ in range(300))
    decisions = [regression(sample, "y ~ .", "y ~ a", loss) for sample in samples]
    rate = np.mean([decision.selected == "full" for decision in decisions])
    assert decisions[0].implied_level == approx(rate, abs=3 * np.sqrt(0.25 / 300))


def test_determinants_that_underflow_are_compared_as_logarithms():
    frame = pd.DataFrame(np.random.default_rng(0).standard_normal((2000, 151))).add_prefix("x")
    decision = regression(frame, "x0 ~ .", "x0 ~ x1", "prediction")
    assert decision.loss_full == 0 and -2000 < decision.log_loss_full < decision.log_loss_reduced


def digits(found, exact):
    return min(15, *(-mp.log10(abs(a / b - 1) + 1e-15) for a, b in zip(found, exact, strict=True)))


def ill_conditioned():
    rng, x = np.random.default_rng(0), np.linspace(-8.8, -3.1, 82)
    powers = pd.DataFrame({f"x{k}": x**k for k in range(1, 11)})
    yield powers.assign(y=np.tanh(x + 6) + rng.normal(0, 0.003, 82))
    powers = pd.DataFrame({f"x{k}": np.arange(21.0) ** k for k in range(1, 6)})
    yield powers.assign(y=1 + powers.sum(axis=1) + rng.normal(0, 2000, 21))
    yield pd.read_csv(ROOT / "examples/longley/employment.csv").rename(columns={"employed": "y"})


@pytest.mark.parametrize("frame", list(ill_conditioned()), ids=["degree 10", "degree 5", "Longley"])
def test_collinear_fits_are_as_accurate_as_qr(frame):
    names = [name for name in frame if name != "y"]
    exact = oracle.posterior(frame, "y", names, None)[0][1:]
    peer = smf.ols("y ~ " + " + ".join(names), frame).fit(method="qr").params[names]
    ours = regression(frame, "y ~ .", "y ~ 1").to_frame()["full"][names]
    assert digits(ours, exact) >= digits(peer, exact) - 1


def test_large_data_are_fitted_as_accurately(base):
    frame = base.assign(a=base.a + 1e6, y=base.y + 1e8)
    once, often = (regression(pd.concat([frame] * k), "y ~ .", "y ~ a").estimate for k in (1, 400))
    assert often == approx(once, rel=1e-10)


def test_a_million_rows_give_finite_output():
    frame = pd.DataFrame(np.random.default_rng(0).standard_normal((10**6, 2)), columns=["a", "e"])
    result = regression(frame.assign(y=frame.a + frame.e), "y ~ a", "y ~ 1", n0=0.01).to_dict()
    assert result["log_bayes_factor"] < -1e5 and result["estimate"]["a"] == approx(
        1 / 1.01, abs=0.005
    )


def test_a_decision_survives_pickling(cement):
    decision = regression(cement, **HALD, loss="difference")
    assert pickle.loads(pickle.dumps(decision)).to_dict() == decision.to_dict()
