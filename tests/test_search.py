import json
import pickle
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from support import ROOT

from testimator import InputError, check, regression, search

OPTIONS = [{"loss": loss, "n0": n0} for loss in ("fit", "difference") for n0 in (None, 0.1)]
LONGLEY = pd.read_csv(ROOT / "examples/longley/employment.csv").rename(columns={"employed": "y"})


def formula(terms):
    return "y ~ " + (" + ".join(terms) or "1")


def random_frame(seed, n, terms):
    rng = np.random.default_rng(seed)
    x = rng.standard_normal((n, terms)) + 2 * rng.standard_normal((n, 1))
    y = x @ (rng.standard_normal(terms) * rng.integers(0, 2, terms)) + 2 * rng.standard_normal(n)
    return pd.DataFrame(x * 10.0 ** rng.integers(-2, 3, terms)).add_prefix("x").assign(y=y)


def polynomial():
    x = np.linspace(100, 101, 30)
    return pd.DataFrame({f"x{k}": x**k for k in (1, 2, 3)}).assign(y=np.sin(40 * x))


@pytest.mark.parametrize("options", OPTIONS, ids=str)
@pytest.mark.parametrize(
    "frame", [LONGLEY.drop(columns="armed_forces"), polynomial()], ids=["Longley", "polynomial"]
)
def test_every_submodel_has_its_pairwise_loss(frame, options):
    names = [name for name in frame if name != "y"]
    subsets = [subset for size in range(len(names)) for subset in combinations(names, size)]
    pairs = {subset: regression(frame, "y ~ .", formula(subset), **options) for subset in subsets}
    expected = {subset: pair.loss_reduced for subset, pair in pairs.items()}
    expected[tuple(names)] = pairs[()].loss_full
    for top in 3, 100:
        result = search(frame, "y ~ .", top=top, **options)
        assert [tuple(model["terms"]) for model in result.models] == sorted(
            expected, key=expected.get
        )[:top]
        assert list(result.to_frame().reported_loss) == approx(
            sorted(expected.values())[:top], rel=1e-8
        )
    assert result.covered == len(expected)


@pytest.mark.parametrize("loss", ["fit", "difference"])
def test_factors_move_whole_and_interactions_keep_their_margins(base, loss):
    frame, full = base.assign(g=list("uvw") * 10), "y ~ a * g + b * c"
    result = search(frame, full, loss=loss, top=100)
    assert result.covered == len(result.models) == 25
    for model in result.models:
        assert all(set(term.split(":")) <= set(model["terms"]) for term in model["terms"])
        if len(model["terms"]) < 6:
            assert model["reported_loss"] == approx(
                regression(frame, full, formula(model["terms"]), loss).loss_reduced
            )
    assert search(frame, full, loss=loss, top=4).models == result.models[:4]
    assert result.models[0]["bic"] == approx(smf.ols(formula(result.terms), frame).fit().bic)
    kept = search(frame, full, keep="g:a", loss=loss)
    assert kept.covered == 5 and all(
        {"a", "g", "a:g"} <= set(model["terms"]) for model in kept.models
    )


@pytest.mark.parametrize("options", OPTIONS, ids=str)
@pytest.mark.parametrize(
    "frame", [LONGLEY, random_frame(1, 42, 7).assign(g=list("uvw") * 14)], ids=["Longley", "factor"]
)
def test_backward_is_the_greedy_chain(frame, options):
    terms, chain = [name for name in frame if name != "y"], []
    while terms:
        rests = [[term for term in terms if term != gone] for gone in terms]
        tests = [regression(frame, formula(terms), formula(rest), **options) for rest in rests]
        best = np.argmin([test.loss_reduced for test in tests])
        if tests[best].selected == "full":
            break
        terms = rests[best]
        chain.append(formula(terms))
    result = search(frame, "y ~ .", method="backward", **options)
    assert result.terms == terms
    expected = regression(frame, "y ~ .", chain or "y ~ 1", **options).reported_loss
    assert result.reported_loss == approx(expected, rel=1e-8)


def test_terms_that_would_recode_each_other_are_refused(base):
    with pytest.raises(InputError, match="add the term a"):
        search(base.assign(g=list("uvw") * 10, h=list("uv") * 15), "y ~ a:g + a:h")


@pytest.mark.parametrize(("terms", "loss"), [(33, "difference"), (71, "fit")])
def test_a_search_that_is_too_large_points_to_backward(terms, loss):
    frame = random_frame(0, 200, terms)
    with pytest.raises(InputError, match="use the method backward"):
        search(frame, "y ~ .", loss=loss)
    result = search(frame, "y ~ .", loss=loss, method="backward")
    assert result.reported_loss < result.loss_full


def test_a_larger_search_with_factors_has_the_pairwise_losses():
    frame = random_frame(2, 90, 9).assign(g=list("uvw") * 30, h=list("abcde") * 18)
    full = "y ~ . + g:x0 + x1:x2"
    result = search(frame, full, keep="x3", top=5)
    for model in result.models:
        pair = regression(frame, full, formula(model["terms"]))
        assert "x3" in model["terms"] and model["reported_loss"] == approx(pair.loss_reduced)
    assert (
        result.reported_loss <= search(frame, full, "x3", method="backward").reported_loss + 1e-12
    )


@pytest.mark.parametrize("method", ["exact", "backward"])
@pytest.mark.parametrize("slopes", [[0, 0, 0, 0], [0.2, 0.2, -0.2, 0.2], [1, 0, 0.2, 0]], ids=str)
def test_the_expected_loss_is_near_the_real_one(method, slopes):
    rng = np.random.default_rng(0)
    x = rng.standard_normal((60, 4))
    design, mean, rows = np.c_[np.ones(60), x], x @ slopes, []
    for noise in rng.standard_normal((40, 60)):
        frame = pd.DataFrame(x).add_prefix("x").assign(y=mean + noise)
        result = search(frame, "y ~ .", method=method, top=1)
        rows.append([result.expected_loss, result.reported_loss])
    # Under `fit`, both methods nearly always select the least RSS / (n - 2 - size).
    y = mean + rng.standard_normal((4000, 60))
    subsets = [[0, *kept] for size in range(5) for kept in combinations(range(1, 5), size)]
    fits = np.array([y @ design[:, kept] @ np.linalg.pinv(design[:, kept]) for kept in subsets])
    scores = np.square(y - fits).sum(axis=2) / [[58 - len(kept)] for kept in subsets]
    real = np.square(fits[scores.argmin(axis=0), range(4000)] - mean).mean()
    expected, reported = np.mean(rows, axis=0) / real
    assert reported < 0.85 < expected < 1.15


@pytest.mark.parametrize("options", [*OPTIONS, {"method": "backward"}], ids=str)
@pytest.mark.parametrize("terms", [3, 19])
def test_every_search_has_a_repeatable_expected_loss(terms, options):
    result, again = (search(random_frame(3, 80, terms), "y ~ .", **options) for _ in range(2))
    assert result.expected_loss == again.expected_loss > 0
    assert result.optimism["optimism"] == approx(result.expected_loss - result.reported_loss)
    assert result.summary().index("Expected loss") < result.summary().index("Reported loss")


def test_a_clear_winner_loses_its_variance():
    frame = random_frame(3, 20, 3).eval("y = y + 50 * (x0 + x1 + x2)")
    noise = smf.ols("y ~ x0 + x1 + x2", frame).fit().scale
    assert search(frame, "y ~ .").expected_loss == approx(noise * 4 / 20)


@pytest.mark.parametrize("options", [{}, {"loss": "difference"}, {"n0": 1e6}], ids=str)
@pytest.mark.parametrize("full", ["y ~ .", "y ~ 0 + ."])
def test_the_expected_loss_is_positive_where_nothing_is_explained(full, options):
    frame = random_frame(3, 40, 3)
    frame = frame.assign(y=smf.ols("y ~ x0 + x1 + x2", frame).fit().resid + 1e-3 * frame.x0)
    result = search(frame, full, **options)
    assert result.terms == [] and result.expected_loss > 0


def test_long_names_that_differ_at_their_ends_differ_in_the_figure():
    stem = "How far do you agree with the following statement about your own work and pay? "
    frame = random_frame(3, 40, 3).rename(columns=lambda name: name.replace("x", stem))
    labels = search(frame, "y ~ .").plot().axes[1].get_yticklabels()
    assert len({label.get_text() for label in labels}) == 3


def test_weights_offsets_intervals_and_predictions_agree_with_statsmodels():
    frame = random_frame(4, 60, 5).assign(w=np.linspace(1, 9, 60), o=np.cos(np.arange(60)))
    terms, new = "x0 + x1 + x2 + x3 + x4", frame[:5]
    result = search(frame, f"y ~ {terms} + offset(o)", weights="w", predict=new)
    assert len(result.terms) < 5 and result.selected_model.endswith("+ offset(o)")
    best, full = (
        smf.wls(f"I(y - o) ~ {each}", frame, weights=frame.w).fit()
        for each in (" + ".join(result.terms), terms)
    )
    assert result.estimate == approx(best.params.to_dict())
    assert np.array(list(result.intervals.values())) == approx(full.conf_int().to_numpy())
    assert list(result.predictions.estimate) == approx(list(best.predict(new) + new.o))
    wide = full.get_prediction(new, weights=new.w).conf_int(obs=True) + new[["o"]].to_numpy()
    assert result.predict(new, "prediction")[["lower", "upper"]].to_numpy() == approx(wide)


def test_the_winner_is_checked_in_the_order_given():
    frame = random_frame(5, 120, 3).assign(t=range(120))
    frame = frame.assign(y=frame.y + 4 * np.sin(frame.t / 6)).sample(frac=1, random_state=0)
    result = search(frame, "y ~ x0 + x1 + x2", order_by="t")
    alone = check(frame, result.selected_model, order_by="t")
    assert result.adequate is False and "independence" in result.adequacy.in_doubt
    assert list(result.adequacy.to_frame().statistic) == approx(list(alone.to_frame().statistic))


def test_a_ranking_is_plain_data_and_prints_every_term(tmp_path):
    frame = random_frame(6, 200, 45).rename(columns=lambda name: name.replace("x", "price in $ "))
    result = search(frame, "y ~ .", method="backward")
    copy = pickle.loads(pickle.dumps(result))
    assert json.dumps(copy.to_dict()) == json.dumps(result.to_dict())
    assert all(" + ".join(model["terms"]) in copy.summary() for model in result.models)
    assert "..." not in copy.summary() + copy.to_html()
    assert [step["accepted"] for step in copy.steps] == [True] * (45 - len(copy.terms)) + [False]
    names = [label.get_text() for label in copy.plot(tmp_path / "a.png").axes[1].get_yticklabels()]
    assert any(copy.steps[-2]["term"].replace("$", r"\$") == name for name in names)
