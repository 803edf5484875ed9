import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from testimator import InputError, draws
from testimator.simulation.processes import markov

N = 20_000


@pytest.fixture
def samples():
    rng = np.random.default_rng(0)
    full = pd.DataFrame({"a": rng.normal(1, 2, N), "b": rng.normal(0.5, 1, N)})
    return full, pd.DataFrame({"a": rng.normal(1.5, 1, N)})


@pytest.mark.parametrize(
    ("loss", "margin"),
    [
        ("standardised", 2 - (1.25 / 4 + 0.25)),
        ("squared", 5 - 1.5),
        ("absolute", 2 * (2 / np.pi) ** 0.5 - 1),
    ],
)
def test_normal_posteriors_have_their_known_margin(samples, loss, margin):
    decision = draws(*samples, loss)
    assert decision.margin == approx(margin, abs=3 * decision.margin_se)
    assert decision.zero_in_reduced == ["b"] and not decision.within_monte_carlo_error


def test_an_asymmetric_loss_has_the_reduced_estimate_as_truth(samples):
    def pinball(theta, estimate):
        return np.maximum(0.9 * (theta - estimate), 0.1 * (estimate - theta)).sum(axis=-1)

    decision = draws(*samples, pinball, parameters="a")
    wide, narrow = (np.quantile(sample["a"], 0.9) for sample in samples)
    assert list(decision.to_frame().loc["a", ["full", "reduced"]]) == approx(
        [wide, narrow], abs=0.01
    )
    assert decision.losses.selection.reduced == approx(0.1 * (wide - narrow), abs=0.002)
    assert decision.loss_full == approx(2 * stats.norm.pdf(stats.norm.ppf(0.9)), rel=0.02)


def test_a_loss_written_for_one_draw_works_too(samples):
    few = [sample.head(200) for sample in samples]
    few[0][".log_weight"] = few[0].b / 2
    own = draws(*few, lambda theta, at: (theta[0] - at[0]) ** 2 + (theta[1] - at[1]) ** 2)
    built_in = draws(*few, "squared")
    assert (own.margin, own.margin_se) == approx((built_in.margin, built_in.margin_se), rel=1e-3)
    assert pickle.loads(pickle.dumps(own)).to_dict() == own.to_dict()


@pytest.mark.parametrize("loss", ["standardised", "squared", "absolute"])
@pytest.mark.parametrize(("rho", "tilt"), [(0, 0), (0.9, 0), (0.5, 0.7)])
def test_the_monte_carlo_error_is_the_spread_over_reruns(loss, rho, tilt):
    chains = markov(np.random.default_rng(0).standard_normal((150, 3, 4000)), rho)
    runs = [
        draws({"a": a, "b": b + 1, ".log_weight": tilt * a}, {"a": c + 0.5}, loss)
        for a, b, c in chains
    ]
    spread = np.std([run.margin for run in runs], ddof=1)
    assert np.mean([run.margin_se for run in runs]) == approx(spread, rel=3 / (2 * 149) ** 0.5)


def test_a_close_call_says_so(samples):
    assert "too few to tell the models apart" in " ".join(
        repr(draws(samples[0], samples[0])).split()
    )


@given(st.integers(-40, 40), st.integers(-40, 40), st.floats(-1e3, 1e3))
def test_the_default_does_not_depend_on_units(first, second, shift):
    a, b, c = np.random.default_rng(1).standard_normal((3, 200))
    plain = draws({"a": a, "b": b + 1}, {"a": c})
    scale = 10.0**first
    scaled = draws(
        {"a": (a + shift) * scale, "b": (b + 1) * 10.0**second}, {"a": (c + shift) * scale}
    )
    assert (scaled.margin, scaled.margin_se) == approx((plain.margin, plain.margin_se))
    assert scaled.loss == "standardised" and scaled.loss_full == 2


def test_constants_are_skipped_and_listed(samples):
    ones = 1 + np.resize([0, 2e-16], N)
    decision = draws(samples[0].assign(one=ones, zero=0), samples[1].assign(one=ones))
    assert decision.margin == approx(draws(*samples).margin)
    assert set(decision.left_out["full"]) == {"one", "zero"}
    with pytest.raises(InputError, match="one must vary"):
        draws({"one": ones}, {"one": ones})


@pytest.mark.parametrize(("rho", "is_skewed"), [(0, False), (0.6, False), (0, True)])
def test_the_monte_carlo_bias_does_not_add_up_over_parameters(rho, is_skewed):
    """The models have the same posterior, so the true margin is zero."""
    rng, shape = np.random.default_rng(2), (2, 4000, 500)
    both = rng.gamma(4, size=shape) if is_skewed else markov(rng.standard_normal(shape), rho)
    full, reduced = (each.T for each in both)
    decision = draws(full, reduced)
    naive = 4000 - ((reduced.var(0) + (full.mean(0) - reduced.mean(0)) ** 2) / full.var(0)).sum()
    assert abs(decision.margin) < 3 * decision.margin_se < -naive


@pytest.mark.parametrize("loss", ["standardised", "squared", "absolute"])
def test_importance_weights_give_the_target_posterior(samples, loss):
    proposal = np.random.default_rng(3).normal(0, 3, N)
    log_weight = stats.norm.logpdf(proposal, 1, 2) - stats.norm.logpdf(proposal, 0, 3) - 5000
    weighted = draws(samples[0].assign(a=proposal, **{".log_weight": log_weight}), samples[1], loss)
    exact = {"standardised": 1.4375, "squared": 3.5, "absolute": 2 * (2 / np.pi) ** 0.5 - 1}
    assert weighted.margin == approx(exact[loss], abs=3 * weighted.margin_se)
    assert weighted.parameters == ["a", "b"]


def test_weights_of_zero_drop_draws_and_a_few_large_ones_are_refused(samples, save):
    full, reduced = (sample.head(300) for sample in samples)
    halved = full.assign(**{".log_weight": np.where(full.index < 150, 0, -np.inf)})
    written = save(halved.to_csv(index=False).replace("-inf", "-Inf"))
    expected = draws(full.head(150), reduced, "squared").margin
    assert draws(written, reduced, "squared").margin == approx(expected)
    with pytest.raises(InputError, match="are worth 1 equal"):
        draws(full.assign(**{".log_weight": 1e3 * full.a}), reduced)
