"""Ordinary data and formulas on which other tools go wrong."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from testimator import InputError, regression

FULL, REDUCED = "y ~ a + b + c", "y ~ a + c"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda f: f.assign(b=f.a), "columns a, b are linearly dependent"),
        (lambda f: f.assign(b=0.1), "column b is constant"),
        (lambda f: f.assign(b=0), "column b is constant"),
        (lambda f: f.assign(b=f.b.astype(object).where(f.b > 0.5, "ND")), "'ND' is not a number"),
        (lambda f: f.assign(b="x"), "'b': is constant"),
        (lambda f: f.assign(c=100 - f.a - f.b), "Intercept, a, b, c are linearly dependent"),
        (lambda f: f.head(5), "needs at least 7 complete rows; there are 5"),
        (lambda f: f.assign(y=2.5), "response y is constant"),
        (lambda f: f.assign(b=np.nan), "no row has a value for all of b"),
        (lambda f: f.assign(b=f.b.where(f.index != 4, np.inf)), "row 6, column 'b': inf"),
        (
            lambda f: f.assign(b=f.b.astype(object).where(f.index != 4, "1.2.3")),
            "row 6, column 'b': '1.2.3'",
        ),
        (
            lambda f: f.assign(b=f.b.astype(object).where(f.index != 4, "<5")),
            "row 6, column 'b': '<5'",
        ),
        (lambda f: f.assign(b=[f"{i} kg" for i in range(30)]), "30 different texts"),
        (lambda f: f.assign(y=list("uv") * 15), "row 2, column 'y': 'u' is not a number"),
        (lambda f: f.rename(columns={"b": "a"}), "2 columns are named 'a'"),
    ],
)
def test_unusable_data_are_refused_by_name(base, save, change, message):
    with pytest.raises(InputError, match=message):
        regression(save(change(base)), FULL, REDUCED)


@pytest.mark.parametrize(
    ("full", "reduced", "message"),
    [
        ("y ~ a + d", "y ~ a", "no column 'd'"),
        ("y ~ a +", "y ~ 1", "cannot use the formula"),
        ("a + b", "y ~ 1", "write the response"),
        ("y ~ a + a^2", "y ~ a", r"I\(a\^2\)"),
        ("y ~ log(a)", "y ~ 1", r"row \d+: log\(a\) is nan"),
        ("y ~ a", "c ~ 1", "same response"),
        ("y ~ a", "y ~ a + b", "swap them"),
        ("y ~ a + b", "y ~ b + I(2 * a)", "same model"),
        ("y ~ a + y", "y ~ a", "also a term"),
        ("y ~ a + b", ["y ~ a", "y ~ b"], "needs nested models"),
        ("y ~ lag(a, 0)", "y ~ 1", "a lag must be a whole number"),
        ("y ~ lag()", "y ~ 1", "cannot use the formula"),
        ("y ~ a + open('x')", "y ~ a", "no function 'open'"),
        ("y ~ I(0 < a < 1)", "y ~ 1", "join two comparisons"),
        ("y ~ exp(a, b)", "y ~ 1", "cannot use the formula"),
        ("y ~ a | b", "y ~ a", "one set of terms"),
    ],
)
def test_unusable_formulas_are_refused(base, full, reduced, message):
    with pytest.raises(InputError, match=message):
        regression(base, full, reduced)


@pytest.mark.parametrize("loss", ["fit", "difference", "prediction"])
@pytest.mark.parametrize("scale", [1e-6, 1, 1 / 3, 1e9])
def test_rounding_does_not_decide_an_exact_fit(base, loss, scale):
    exact = base.assign(y=scale * (1 + base.a + base.c))
    tie = regression(exact, FULL, REDUCED, loss)
    assert (tie.selected, tie.reported_loss, tie.adequate) == ("reduced", 0, None)
    assert "fits exactly" in repr(tie)
    assert regression(exact, FULL, "y ~ a", loss).selected == "full"
    tie.plot()


def test_both_models_lose_a_row_that_only_the_full_one_lacks(base):
    holed = base.assign(b=base.b.where(base.index != 3), unused=np.nan)
    decision = regression(holed, FULL, REDUCED)
    assert decision.n == 29 and "Dropped 1 row of 30 with no value for b" in decision.notices[0]
    assert decision.loss_reduced == approx(regression(base.drop(3), FULL, REDUCED).loss_reduced)


def test_levels_named_like_missing_values_are_levels(base, save):
    decision = regression(save(base.assign(g=["NA", "None", "EU"] * 10)), "y ~ a + g", "y ~ a")
    assert decision.n == 30 and decision.test["df"][0] == 2
    assert set(decision.estimate) == {"Intercept", "a", "g[T.NA]", "g[T.None]"}


def test_na_is_missing_in_a_file_that_uses_it_for_numbers(base, save):
    frame = base.assign(g=["u", "v"] * 14 + [None, "u"], b=base.b.shift())
    assert regression(save(frame.to_csv(na_rep="NA")), "y ~ a + g", "y ~ a").n == 29


def test_levels_differ_in_more_than_case_and_spaces(base):
    decision = regression(base.assign(g=["male", "Male ", "female"] * 10), "y ~ a + g", "y ~ a")
    assert decision.test["df"][0] == 1 and "letter case" in decision.notices[0]
    assert regression(base.assign(g=["AA", "Aa", "aa"] * 10), "y ~ g", "y ~ 1").test["df"][0] == 2


def test_origin_and_units_do_not_change_the_default(base):
    clean = regression(base, FULL, REDUCED)
    moved = regression(base.assign(a=base.a * 1e-5, b=base.b * 1e8, y=base.y + 1e8), FULL, REDUCED)
    assert (moved.loss_reduced, moved.loss_full) == approx((clean.loss_reduced, clean.loss_full))


@pytest.mark.parametrize(
    "name",
    ["body mass", "Solar.R", "größe", "$ spent", "<b>x</b>", "=1+1", "class", "a~b", "print('x')"],
)
def test_any_column_name_is_usable_and_stays_text(base, name, tmp_path):
    decision = regression(base.rename(columns={"b": name}), f"y ~ a + `{name}` + c", REDUCED)
    assert decision.loss_full == approx(regression(base, FULL, REDUCED).loss_full)
    assert name in decision.estimate and "<b>" not in decision.to_html()
    assert name in regression(base.rename(columns={"b": name}), "y ~ .", REDUCED).estimate
    decision.plot(tmp_path / "figure.png")


def test_the_control_point_goes_through_transforms_and_factors(base):
    frame = base.assign(g=list("uvw") * 10, square=base.a**2, v=[0, 1, 0] * 10, w=[0, 0, 1] * 10)
    written = regression(frame, "y ~ poly(a, 2) + g", "y ~ a", "control", at="a=2,g=w")
    by_hand = regression(
        frame, "y ~ a + square + v + w", "y ~ a", "control", at="a=2,square=4,v=0,w=1"
    )
    assert written.loss_reduced == approx(by_hand.loss_reduced)
    with pytest.raises(InputError, match="needs a value for g"):
        regression(frame, "y ~ a + g", "y ~ a", "control", at="a=2")


def test_a_huge_design_is_refused_before_it_is_built():
    frame = pd.DataFrame({"y": range(9000), "g": np.arange(9000) % 300, "h": np.arange(9000) // 30})
    with pytest.raises(InputError, match="limits are 2,000 columns"):
        regression(frame, "y ~ factor(g) * factor(h)", "y ~ 1")


@pytest.mark.parametrize(
    ("left", "values"),
    [
        ("y - b", lambda f: f.y - f.b),
        ("y^2", lambda f: f.y**2),
        ("1/exp(y)", lambda f: np.exp(-f.y)),
        ("log(y + 9, 10)", lambda f: np.log10(f.y + 9)),
        ("y - lag(y)", lambda f: f.y.diff()),
    ],
)
def test_the_left_side_is_arithmetic(base, left, values):
    written = regression(base, f"{left} ~ a + c", f"{left} ~ a")
    assert written.loss_reduced == approx(
        regression(base.assign(y=values(base)), "y ~ a + c", "y ~ a").loss_reduced
    )


def test_a_column_is_a_factor_only_where_it_is_called_one(base):
    frame = base.assign(g=[4, 6, 8] * 10, six=[0, 1, 0] * 10)
    lack_of_fit = regression(frame, "y ~ factor(g)", "y ~ g", "control", at="g=6")
    by_hand = regression(frame, "y ~ g + six", "y ~ g", "control", at="g=6,six=1")
    assert (lack_of_fit.loss_reduced, lack_of_fit.loss_full) == approx(
        (by_hand.loss_reduced, by_hand.loss_full)
    )


@pytest.mark.parametrize("labels", [["Total"], ["Total (n=30)", "Mean"], ["Average"], [None]])
def test_rows_that_summarise_the_others_are_no_cases(base, save, labels):
    frame = base + 5
    rows = [frame.mean() if label in ("Mean", "Average") else frame.sum() for label in labels]
    summaries = pd.DataFrame(rows).round(1).assign(id=labels)
    decision = regression(save(pd.concat([frame.assign(id=range(30)), summaries])), FULL, REDUCED)
    assert decision.loss_full == approx(regression(base, FULL, REDUCED).loss_full)
