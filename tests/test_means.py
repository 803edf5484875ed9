import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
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
    nearly_equal = means(SCHOOLS | {"se": [1.0001] + [1] * 7}, "y", "se").implied_level
    assert nearly_equal == approx(means(SCHOOLS, "y", 1).implied_level, abs=3 * 0.5 / 20_000**0.5)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (
            {"y": [1, 2], "s": [1, 0]},
            {"se": "s"},
            "row 1, column 's': a standard error must be positive",
        ),
        (SCHOOLS, {"se": "-1"}, "se must be positive"),
        ({"y": [1]}, {"se": 1}, "two groups"),
        (SCHOOLS, {"se": 1, "prior_mean": 0}, "both prior_mean and prior_variance"),
    ],
)
def test_bad_input_is_named(data, options, message):
    with pytest.raises(InputError, match=message):
        means(data, "y", **options)
