from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from support import ROOT

from testimator import InputError, regression, search
from testimator.families.normal import Prior
from testimator.least_squares import Model, simulate_responses
from testimator.simulation.designs import correlated
from testimator.submodels import backward, exact
from testimator.submodels.space import Problem, Space
from testimator.submodels.walk import Walk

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
@pytest.mark.parametrize("frame", [LONGLEY, polynomial()], ids=["Longley", "polynomial"])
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


@given(st.integers(0, 10**6), st.integers(17, 80), st.sampled_from([None, 0.01, 5]))
def test_bounding_loses_no_model(seed, n, n0):
    frame = random_frame(seed, n, 12)
    design = np.linalg.qr(np.c_[np.ones(n), frame.drop(columns="y")], mode="r")
    full, rng = Model(design, range(13)), np.random.default_rng(seed)
    space = Space(full, [[i] for i in range(1, 13)], np.zeros((12, 12), bool))
    response = simulate_responses(3 * rng.standard_normal(13), 1, n, full, 2, rng)
    problem = Problem(space, response, Prior(n0), "fit")
    few, every = Walk(problem, 5).finish(), Walk(problem, 4096).finish()
    assert len(np.unique(every.dropped[1], axis=0)) == 4096
    assert np.sort(few.losses) == approx(np.sort(every.losses)[:, :5])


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


@pytest.mark.parametrize("method", [exact.winners, backward.winners])
@pytest.mark.parametrize("loss", ["fit", "difference"])
def test_a_batch_of_searches_is_its_members(method, loss):
    full, rng = Model(correlated(7, 0.5, 40), range(8)), np.random.default_rng(0)
    space = Space(full, [[1, 2], [3], [4], [5, 6, 7]], np.zeros((4, 4), bool))
    many = simulate_responses(np.ones(8), 1, 40, full, 12, rng)
    problem = Problem(space, many, Prior(0.1), loss)
    dropped, reported = method(problem)
    for i in range(12):
        one = problem.with_response(type(many)(40, many.coordinates[[i]], many.unexplained[[i]]))
        assert list(method(one)[0][0]) == list(dropped[i]) and method(one)[1][0] == approx(
            reported[i]
        )
        assert problem.estimates(dropped)[i] == approx(
            one.loss.quantities(one.posterior(dropped[i]))[0]
        )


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
