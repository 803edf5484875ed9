"""Binomial and Poisson data at the edges: few rows, many rows, extreme values, mistakes."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy import special, stats

from testimator import InputError, check, regression, search
from testimator.analyses._likelihood import flat_problem
from testimator.analyses.search import Scope
from testimator.formulas.frame import ModelFrame
from testimator.formulas.models import Models
from testimator.glm.bounds import Bounds
from testimator.reading.files import as_data
from testimator.submodels.entropy import SLACK
from testimator.submodels.terms import every


def cases(n=300, seed=1):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame(rng.standard_normal((n, 2)), columns=["x", "z"])
    return data.assign(
        binomial=rng.binomial(1, special.expit(data.x)), poisson=rng.poisson(np.exp(data.x / 2))
    )


def compare(data, family, full="x + z", reduced="x", **options):
    return regression(data, f"{family} ~ {full}", f"{family} ~ {reduced}", family=family, **options)


def test_a_two_by_two_table_is_two_rows():
    data = {"arm": ["a", "b"], "cured": [3, 9], "ill": [10, 4]}
    formulas = [f"cbind(cured, ill) ~ {terms}" for terms in ("arm", "1")]
    result = regression(data, *formulas, family="binomial")
    assert result.estimate["arm[T.b]"] == approx(np.log(9 * 10 / (4 * 3)))
    g_test = stats.chi2_contingency([[3, 10], [9, 4]], correction=False, lambda_=0)
    assert result.test["statistic"] == approx(g_test.statistic)


@pytest.mark.parametrize("value", [1e6, 999_999_999, 1e11])
@pytest.mark.parametrize(("family", "sign", "y"), [("binomial", 1, 1), ("poisson", -1, 0)])
def test_an_extreme_row_that_fits_changes_nothing(family, sign, y, value):
    data = cases()
    without = compare(data[1:], family)
    data.loc[0, ["x", family]] = sign * value, y
    result = compare(data, family)
    assert result.to_frame()["full"].tolist() == approx(without.to_frame()["full"].tolist())
    assert result.loss_reduced == approx(without.loss_reduced, abs=1e-3)
    assert result.adequate is not None


def test_a_value_too_extreme_to_fit_is_named():
    data = cases()
    data.loc[0, ["x", "binomial"]] = 1e20, 1
    with pytest.raises(InputError, match=r"x has the extreme value 1e\+20"):
        compare(data, "binomial")


def test_an_extreme_row_does_not_hide_separation():
    data = cases().assign(rare=np.arange(300) >= 295)
    data.loc[0, ["x", "binomial"]] = 1e9, 1
    data.loc[data.rare, "binomial"] = 0
    with pytest.raises(InputError, match="separated by rare: binomial is 0 in all 5 rows"):
        compare(data, "binomial", "x + rare")


def test_mistakes_with_exposures_point_to_the_offset():
    data = cases().assign(days=np.linspace(10, 5000, 300))
    with pytest.raises(InputError, match=r"an exposure needs offset\(log"):
        compare(data, "poisson", "x + offset(days)", "offset(days)")
    with pytest.raises(InputError, match=r"for a rate, model the count with offset\(log"):
        compare(data.assign(poisson=data.poisson / data.days), "poisson", weights="days")


@pytest.mark.parametrize("seed", range(6))
def test_a_probe_within_the_model_is_no_test(seed):
    data = cases(60, seed).assign(group=np.repeat(list("abcdef"), 10))
    tests = check(data, "poisson ~ group", family="poisson").to_frame()
    assert "linearity" not in set(tests["assumption"])


def test_a_quasi_search_shows_no_bic():
    assert "BIC" not in str(search(cases(), "poisson ~ x + z", family="quasipoisson"))


@pytest.mark.parametrize("rare_rows", [[], [1, 2, 3, 4]])
def test_many_sorted_rows_fit_as_few_do(rare_rows):
    data = cases(120_000).sort_values("x", ignore_index=True).assign(w=lambda d: d.z**2)
    if rare_rows:  # A column that thinned rows would miss.
        data["w"] = data.index.isin(rare_rows) * 1.0
        data.loc[rare_rows, "binomial"] = [0, 1, 0, 1]
    table = compare(data, "binomial", "x + z + w", "z").to_frame()
    for name, terms in ("full", ["x", "z", "w"]), ("reduced", ["z"]):
        peer = sm.Logit(data.binomial, sm.add_constant(data[terms])).fit(disp=False, tol=1e-12)
        assert table[name][["Intercept", *terms]].tolist() == approx(list(peer.params), abs=1e-8)
    with pytest.raises(InputError, match="linearly dependent"):
        compare(data.assign(w=data.x - data.z), "binomial", "x + z + w")


def test_the_loss_holds_where_an_extreme_row_bounds_the_slope_on_one_side():
    data = cases(100)
    data.loc[0, ["x", "binomial"]] = 999_999, 0
    result, x, y = compare(data, "binomial", "x", "1"), data.x.to_numpy(), data.binomial.to_numpy()

    def log_likelihood(intercept, slope):
        eta = np.multiply.outer(slope, x) + np.expand_dims(intercept, -1)
        return eta @ y - np.logaddexp(0, eta).sum(axis=-1)

    intercept, slope = np.meshgrid(np.linspace(-1.2, 1.2, 30), np.linspace(-0.6, 0, 1001)[:-1])
    fall = log_likelihood(*result.to_frame()["full"]) - log_likelihood(intercept, slope + 3e-4)
    assert result.loss_full == approx(2 - np.average(fall, weights=np.exp(-fall)), abs=0.01)
    assert not result.notices


def test_equal_counts_with_unequal_exposures_are_rates():
    data = {"arm": ["a", "b"], "poisson": [30, 30], "years": [10, 70]}
    result = compare(data, "poisson", "arm + offset(log(years))", "offset(log(years))")
    assert result.estimate["arm[T.b]"] == approx(-np.log(7))


def test_separated_words_are_called_successes_or_failures():
    data = cases().assign(binomial=lambda d: np.where((d.z > 1) | d.binomial, "yes", "no"))
    with pytest.raises(InputError, match="binomial has only successes in all"):
        compare(data.assign(high=data.z > 1), "binomial", "x + high")


@pytest.mark.parametrize("seed", range(8))
def test_an_extreme_row_does_not_mislead_the_bounds_of_the_search(seed):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame(rng.standard_normal((60, 4)) + rng.standard_normal((60, 1))).add_prefix("x")
    data["y"] = rng.binomial(1, special.expit(data.x1 / 2))
    data.loc[0, "x1"] *= 1e4
    models = Models(ModelFrame(as_data(data), ["y ~ ."], family="binomial"))
    space = Scope.of(models, [], spare_rows=0).space
    problem, dropped = flat_problem(models, space.full), np.array(list(every(space.within)))
    losses = np.array([problem.selection(space.model(each), space.full) for each in dropped])
    least = np.array([losses[(dropped >= each).all(axis=1)].min() for each in dropped])
    bounds = Bounds(problem, space.full)
    nearest = bounds.whole.take(np.zeros(len(dropped), int)).without(dropped @ space.membership)
    bounds.tighten(nearest, least)
    assert (nearest.bound <= least + SLACK).all()


def test_a_small_unsteady_search_lists_the_best_of_all():
    data = cases(30).assign(u=lambda d: d.z**2, v=lambda d: d.x * d.z, w=np.arange(30))
    best, whole = (
        search(data, "binomial ~ . - poisson", top=k, family="binomial") for k in (3, 32)
    )
    assert best.models == whole.models[:3]


def test_a_rough_loss_is_never_negative_nor_kept():
    data = cases(60).assign(rare=np.arange(60) < 5)
    data.loc[data.rare, "poisson"] = 0
    models = Models(ModelFrame(as_data(data), ["poisson ~ rare"], family="poisson"))
    problem = replace(flat_problem(models, model := models.model(0), has_prior=True), n0=1e-3)
    assert problem.estimation(model, ceiling=-5) >= 0
    groups = data.groupby("rare").poisson
    shapes = groups.sum() + 1e-3 * groups.size() * data.poisson.mean()
    exact = shapes @ (special.digamma(shapes + 1) - np.log(shapes)) / (1 + 1e-3)
    assert problem.estimation(model) == approx(exact, abs=0.01)
