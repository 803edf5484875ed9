"""The search and the check of binomial and Poisson models."""

from itertools import compress, product

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy.special import expit

from testimator import InputError, check, regression, search
from testimator.adequacy.layout import Layout
from testimator.adequacy.scores import SQUARES, Scores
from testimator.families.exponential import Sample
from testimator.glm.design import Design
from testimator.glm.newton import maximise
from testimator.glm.problem import FAMILIES


def sample(family, n=300, predictors=7, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.standard_normal((n, predictors)) + rng.standard_normal((n, 1))
    eta = x[:, :3] @ [0.5, -0.3, 0.1]
    y = rng.binomial(1, expit(eta)) if family == "binomial" else rng.poisson(np.exp(eta))
    return pd.DataFrame(x).add_prefix("x").assign(y=y, g=rng.choice(list("abc"), n))


@pytest.mark.parametrize(
    ("family", "formula", "options"),
    [
        ("binomial", "y ~ . - g", {}),
        ("binomial", "y ~ x0 * x1 * x2 + g * x3", {}),
        ("binomial", "y ~ .", {"n0": 0.5, "keep": "x5,x6"}),
        ("poisson", "y ~ 0 + . - g", {}),
        ("quasipoisson", "y ~ x0 + x1 + x2 + x3 + x4 + g + offset(x5 / 9)", {}),
    ],
)
def test_the_exact_search_agrees_with_fitting_every_submodel(family, formula, options):
    data = sample(family)
    best, every = (search(data, formula, top=top, family=family, **options) for top in (10, 999))
    assert len(every.models) == every.covered > 50
    assert best.models == every.models[:10]
    assert check(data, best.selected_model, family=family).n == len(data)


def test_each_ranked_model_has_its_losses_as_a_pair_and_by_a_peer():
    data = sample("binomial", predictors=4).drop(columns="g")
    found = {tuple(m["terms"]): m for m in search(data, "y ~ .", top=16, family="binomial").models}
    for flags in product([0, 1], repeat=4):
        terms = list(compress(data.columns, flags))
        peer = sm.Logit(data.y, data[terms].assign(one=1)).fit(disp=False)
        assert found[tuple(terms)]["bic"] == approx(peer.bic)
    pair = regression(data, "y ~ .", "y ~ x0 + x2", family="binomial")
    assert found["x0", "x2"]["reported_loss"] == approx(pair.loss_reduced)


def test_backward_elimination_takes_the_cheapest_test_each_time():
    data, terms = sample("poisson", predictors=5), ["x0", "x1", "x2", "x3", "x4", "g"]
    found = search(data, "y ~ .", method="backward", family="poisson")
    for step in found.steps:
        full = "y ~ " + " + ".join(terms)
        pairs = {
            term: regression(data, full, f"{full} - {term}", family="poisson") for term in terms
        }
        assert step["term"] == min(terms, key=lambda term: pairs[term].loss_reduced)
        assert step["accepted"] == (pairs[step["term"]].selected == "reduced")
        terms.remove(step["term"])
    assert len(found.steps) > 1 and found.expected_loss > found.reported_loss


def test_a_search_too_large_is_refused():
    with pytest.raises(InputError, match="backward"):
        search(sample("binomial", n=900, predictors=70), "y ~ .", family="binomial")


def test_a_search_that_would_take_too_long_is_refused(monkeypatch):
    monkeypatch.setattr("testimator.submodels.entropy_tree.MOST_WORK", 1e5)
    with pytest.raises(InputError, match=r"too many.*backward"):
        search(sample("poisson", predictors=20), "y ~ .", family="poisson")


def test_a_probe_of_the_mean_is_raos_test():
    data = sample("binomial", predictors=3).drop(columns="g")
    x = sm.add_constant(data.drop(columns="y").to_numpy())
    squares = ((x[:, 1:] - x[:, 1:].mean(axis=0)) / x[:, 1:].std(axis=0)).clip(-3, 3) ** 2
    peer = sm.GLM(data.y, x, sm.families.Binomial()).fit(tol=1e-12).score_test(exog_extra=squares)
    fit = maximise(Design.plain(x), Sample.of(FAMILIES["binomial"], data.y))
    assert Scores(fit, Layout(), is_quasi=False).findings()[SQUARES][0] == approx(peer[0])


def counts(departure, n=300, seed=0):
    rng = np.random.default_rng(seed)
    x, unit = rng.standard_normal(n), np.arange(n) // 6
    mean = np.exp(1.5 + x / 3 + (departure == "linearity") * x**2 / 6)
    mean *= rng.gamma(3, 1 / 3, n) if departure == "dispersion" else 1
    y = rng.poisson(mean) * (rng.random(n) > 0.1 * (departure == "share of zeros"))
    return pd.DataFrame({"x": x, "y": y, "unit": unit})


@pytest.mark.parametrize("departure", ["dispersion", "share of zeros", "linearity"])
def test_the_check_names_the_departure(departure):
    assert check(counts(departure), "y ~ x", family="poisson").in_doubt[0] == departure


def test_overdispersion_points_to_the_quasi_family_which_allows_it():
    data = counts("dispersion")
    assert "quasipoisson" in check(data, "y ~ x", family="poisson").verdict
    quasi = check(data, "y ~ x", family="quasipoisson")
    assert quasi.adequate and all(test["name"].startswith("mean") for test in quasi.tests)


def test_a_table_of_frequencies_is_checked_as_its_cases():
    cases = counts("dispersion").assign(x=lambda d: d.x.round())[["x", "y"]]
    table = cases.value_counts().rename("n").reset_index()
    tests = [
        check(data, "y ~ x", family="poisson", unordered=True, weights=weights).to_frame()
        for data, weights in ((cases, None), (table, "n"))
    ]
    assert list(tests[0]["statistic"]) == approx(list(tests[1]["statistic"]))


def test_dependence_within_units_is_found_unless_they_are_modelled():
    rng, data = np.random.default_rng(1), counts(None, n=120)
    data["y"] = rng.poisson(np.exp(2 + np.cos(data.unit) / 2))
    options = {"family": "poisson", "panel": "unit", "unordered": True}
    assert "independence" in check(data, "y ~ x", **options).in_doubt
    assert check(data, "y ~ x + C(unit)", **options).adequate


@pytest.mark.parametrize("n", [25, 800])
def test_false_alarms_are_rare(n):
    alarms = [
        not check(counts(None, n, seed), "y ~ x", family="poisson").adequate for seed in range(60)
    ]
    assert sum(alarms) <= 9  # More has a chance under 1 in 1,000 at a level of 5%.
