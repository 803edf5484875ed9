import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats
from statsmodels.stats.meta_analysis import combine_effects

from testimator import InputError, means

SCHOOLS = {"y": [28, 8, -3, 7, -1, 1, 18, 12], "se": [15, 10, 16, 11, 9, 11, 10, 18]}


def test_the_worked_case_of_example_1():
    data = {"y": [0.5, 1.5, 0.2, -0.3], "mu": [0, 1, -1, 2]}
    decision = means(data, "y", 1, prior_mean="mu", prior_variance=2)
    assert (decision.loss_reduced, decision.loss_full) == approx((1691 / 900, 8 / 3))


@given(
    st.lists(st.decimals(-3, 3, places=4).map(float), min_size=2, max_size=12), st.floats(0.1, 10)
)
def test_the_flat_threshold_is_the_degrees_of_freedom(values, se):
    decision = means({"y": np.array(values) * se}, "y", se)
    margin = (len(values) - 1 - len(values) * np.var(values)) * se**2
    assert decision.loss_full - decision.loss_reduced == approx(margin, abs=1e-9)


def test_unequal_errors_agree_with_a_fixed_effect_meta_analysis():
    decision = means(SCHOOLS, "y", "se")
    peer = combine_effects(np.array(SCHOOLS["y"]), np.square(SCHOOLS["se"]), method_re="dl")
    assert decision.selected == "reduced" and decision.test["statistic"] == approx(peer.q)
    assert list(decision.to_frame().iloc[0][:2]) == approx([peer.mean_effect_fe, peer.sd_eff_w_fe])


def test_the_simulated_level_meets_the_exact_one():
    nearly_equal = means(SCHOOLS | {"se": [1.0001] + [1] * 7}, "y", "se", loss="squared")
    nearly_flat = means(SCHOOLS, "y", "se", prior_mean=0, prior_variance=1e9)
    exact = approx(stats.chi2.sf(7, 7), abs=3 * 0.5 / 20_000**0.5)
    assert nearly_equal.implied_level == exact and nearly_flat.implied_level == exact
    assert means(SCHOOLS, "y", "se").implied_level == approx(stats.chi2.sf(7, 7))


@given(st.integers(0, 10_000), st.integers(2, 30), st.integers(-20, 20))
def test_the_weighted_rule_compares_q_with_its_degrees_of_freedom(seed, groups, exponent):
    rng = np.random.default_rng(seed)
    se = rng.lognormal(0, 1.5, groups) * 10.0**exponent
    values = se * rng.standard_normal(groups)
    decision = means({"y": values, "v": se**2}, "y", variance="v")
    precision = se**-2.0
    q = precision @ (values - np.average(values, weights=precision)) ** 2
    margin = (decision.loss_full - decision.loss_reduced) * precision.mean()
    assert margin == approx(groups - 1 - q) and decision.test["statistic"] == approx(q)


def test_one_noisy_group_decides_only_the_plain_loss():
    data = {"y": [-0.9, 0.4, -1.4, 0.0, 0.2], "se": [0.1, 0.2, 0.15, 0.06, 2.5]}
    assert means(data, "y", "se").selected == "full"
    assert means(data, "y", "se", loss="squared").selected == "reduced"


@pytest.mark.parametrize("digits", [2, 3, 15])
@pytest.mark.parametrize("pooled", [[5], [6], [5, 6, 7, 8]])
def test_pooled_estimates_are_never_groups(save, pooled, digits):
    effects, variances = [0.31, 0.52, 0.05, 0.44, 0.12], [0.02, 0.03, 0.01, 0.015, 0.012]
    peer = combine_effects(np.array(effects), np.array(variances), method_re="dl")
    rows = peer.summary_frame().iloc[[*range(5), *pooled]].round(digits)
    path = save(rows.set_axis(list("abcdefghi")[: len(rows)]).to_csv())
    with pytest.raises(InputError, match=r"row 7.*drop_rows"):
        means(path, "eff", "sd_eff")


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (
            {"y": [1, 2], "s": [1, 0]},
            {"se": "s"},
            "row 1, column 's': a standard error must be positive",
        ),
        (SCHOOLS, {"se": "-1"}, "se must be positive"),
        (SCHOOLS, {}, "standard errors in `se`, or else their `variance`$"),
        (SCHOOLS, {"se": 1, "variance": 1}, "not both"),
        ({"y": [1, 2], "v": [1, -1]}, {"variance": "v"}, "a variance must be positive"),
        ({"y": [1]}, {"se": 1}, "two groups"),
        (SCHOOLS, {"se": 1, "prior_mean": 0}, "both prior_mean and prior_variance"),
    ],
)
def test_bad_input_is_named(data, options, message):
    with pytest.raises(InputError, match=message):
        means(data, "y", **options)
