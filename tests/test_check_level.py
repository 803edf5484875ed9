"""False alarms of the check, on many responses for each design. benchmarks/power.py has more."""

import numpy as np
import pytest
from scipy import stats

from testimator import check
from testimator.adequacy import single
from testimator.adequacy.battery import NORMALITY, Battery
from testimator.adequacy.calibration import Null, calibrate
from testimator.adequacy.calibration import Test as Probe
from testimator.adequacy.examination import examine_many
from testimator.adequacy.feedback import Feedback, interaction
from testimator.adequacy.linear import LinearModel
from testimator.adequacy.residuals import Regression
from testimator.adequacy.rounding import rounding_step
from testimator.simulation.processes import autoregression


def dummies(levels):
    return [1.0 * (levels == level) for level in np.unique(levels)[1:]]


DESIGNS = {
    "pairs": lambda rng: [np.arange(40) % 2.0, *dummies(np.arange(40) // 2)],
    "fixed effects": lambda rng: [rng.standard_normal(200), *dummies(np.arange(200) // 5)],
    "single-row levels": lambda rng: dummies(rng.permutation(np.maximum(np.arange(80), 69))),
    "monthly dummies": lambda rng: dummies(np.arange(24) % 12),
    "high leverage": lambda rng: [rng.lognormal(0, 2, 20)],
    "large": lambda rng: [*rng.lognormal(0, 1, (2, 600))],
    "large, with some pairs": lambda rng: dummies(np.minimum(np.arange(600) // 2, 45)),
    "large fixed effects": lambda rng: [rng.standard_normal(600), *dummies(np.arange(600) // 5)],
}


@pytest.mark.parametrize("design", DESIGNS)
def test_false_alarms_are_near_five_percent(design):
    """Three calibrations, as the error of one, 0.35 points, is much of the margin."""
    rng, alarms = np.random.default_rng(1), []
    for predictors in (DESIGNS[design](rng) for _ in range(3)):
        n = len(predictors[0])
        y = rng.standard_normal(len(predictors)) @ predictors + rng.standard_normal((1500, n))
        alarms.append(examine_many(LinearModel.of_series(n, *predictors), y))
    assert 0.035 <= np.mean(alarms) <= 0.065


@pytest.mark.parametrize("rho", [0.0, 0.6, 0.95])
def test_false_alarms_of_an_autoregression(rho):
    y = autoregression(np.random.default_rng(1).standard_normal((4000, 41)), rho)
    alarms = examine_many(LinearModel.of_series(40, lags=[1]), y[:, 1:], [y[:, :-1]])
    assert 0.035 <= alarms.mean() <= 0.065


@pytest.mark.parametrize("accumulates", [False, True])
def test_simulated_series_carry_their_own_lags(accumulates):
    rng, plain = np.random.default_rng(1), LinearModel.of_series(48)
    levels = autoregression(rng.standard_normal(50), 0.7)
    series = np.diff(levels, prepend=0) if accumulates else levels
    y, lagged = series[2:], [levels[1:-1], series[:-2]]
    model = LinearModel(plain.span, plain.layout, [Feedback(1, accumulates), Feedback(2)])
    fitted = model.fit(y[None], [column[None] for column in lagged])
    slopes = np.array([-0.4 if accumulates else 0.4, 0.2])
    new, (first, second) = model._autoregression(y, fitted, slopes)(2000, rng)
    assert np.allclose(first[:, 1:] - accumulates * first[:, :-1], new[:, :-1])
    assert np.allclose(second[:, 2:], new[:, :-2])
    shocks = new - slopes[0] * first - slopes[1] * second
    assert np.allclose(np.cov(shocks.T) / fitted.sd**2, np.eye(48), atol=0.15)


@pytest.mark.parametrize("step", [0.2, 1.0])
def test_rounding_is_no_departure_from_normality(step):
    y = np.round(np.random.default_rng(1).normal(0.3, 1, (300, 2000)) / step) * step
    model = LinearModel.of_series(2000)
    fitted, battery = model.fit(y), Battery(model)
    found = rounding_step(y[0], 1.0)
    assert found == pytest.approx(step)
    naive, allowed = (battery.probe(fitted, each / y.std())[NORMALITY][1] for each in (0, found))
    assert (allowed <= 0.05).mean() < 0.08 and (naive <= 0.05).mean() > 0.9


def test_nor_is_the_logarithm_of_a_rounded_response():
    rng = np.random.default_rng(1)
    samples = np.round(rng.lognormal(2.5, 0.3, (60, 1000)))
    p_values = [check({"y": y}, "log(y) ~ 1", unordered=True).tests[0]["p_value"] for y in samples]
    assert np.mean(np.less(p_values, 0.05)) < 0.15
    assert not check({"y": np.round(samples[0] + 5)}, "I(y^2) ~ 1", unordered=True).adequate


def test_simulated_series_carry_their_lags_into_products():
    rng, plain = np.random.default_rng(1), LinearModel.of_series(48)
    series, group = autoregression(rng.standard_normal(49), 0.7), np.arange(48) % 3
    y, product = series[1:], series[:-1] * group
    model = LinearModel(plain.span, plain.layout, [interaction(y, product, 1, plain.layout)])
    fitted = model.fit(y[None], [product[None]])
    new, (column,) = model._autoregression(y, fitted, np.array([0.4]))(2000, rng)
    assert np.allclose(column[:, 1:], new[:, :-1] * group[1:])
    assert np.allclose(np.cov((new - 0.4 * column).T) / fitted.sd**2, np.eye(48), atol=0.15)


def test_a_sparse_design_gives_what_a_dense_one_does(monkeypatch):
    rng, unit = np.random.default_rng(1), np.arange(280) // 4
    frame = {"unit": unit, "w": rng.uniform(1, 3, 280), "x": 1e6 + rng.standard_normal(280)}
    frame["y"] = np.sin(unit) + rng.standard_normal(280)
    asked = {"model": "y ~ x + factor(unit)", "panel": "unit", "weights": "w"}
    sparse = check(frame, **asked).to_frame()
    monkeypatch.setattr("testimator.adequacy.span.FEWEST_RARE", 1000)
    assert sparse.p_value.tolist() == pytest.approx(check(frame, **asked).to_frame().p_value)


def test_a_wide_dynamic_panel_passes_until_it_has_a_fault():
    """Nickell's bias drives a nominal p-value to zero here, which must not blind the others."""
    rng, (unit, year) = np.random.default_rng(1), np.divmod(np.arange(3000), 6)
    for shocks, adequate in (rng.normal(size=(500, 6)), True), (rng.gamma(2, size=(500, 6)), False):
        y = (autoregression(shocks, 0.5) + rng.standard_normal((500, 1))).ravel()
        result = check({"y": y, "unit": unit, "year": year}, "y ~ lag(y) + C(unit)", "year", "unit")
        assert result.adequate is adequate


def test_two_copies_of_a_test_cost_what_one_does():
    first, second = Probe("first", "a"), Probe("second", "a")

    def probe(p_value):
        return {first: (p_value, p_value), second: (p_value, p_value)}

    null = Null(lambda count, rng: rng.random(count), probe, rows=10)
    assert calibrate(probe(0.05), null)[0].adjusted_p_value == pytest.approx(0.05, abs=0.012)
    assert calibrate(probe(0.05), None)[0].adjusted_p_value == pytest.approx(1 - 0.95**2)


def test_durbin_watson_is_uniform_on_a_smooth_design_with_gaps():
    rng, t = np.random.default_rng(0), np.arange(25.0)
    fitted = Regression.of_batch(rng.standard_normal((5000, 25)), t, t**2, np.sin(t))
    assert stats.kstest(single.durbin_watson(fitted, t[1:] % 7 > 0)[1], "uniform").pvalue > 0.001
