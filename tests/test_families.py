"""Binomial and Poisson regression, against R's glm and against exact posterior expectations."""

import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import special, stats
from support import ROOT

from testimator import InputError, regression
from testimator.families.exponential import Sample
from testimator.glm.design import Design
from testimator.glm.estimation import estimation_loss, tolerance
from testimator.glm.newton import maximise
from testimator.glm.problem import FAMILIES
from testimator.simulation import logistic, tally

MOTHS = pd.read_csv(ROOT / "examples/budworms/moths.csv")
SHIPS = pd.read_csv(ROOT / "examples/ships/damage.csv")
SLOPES = [f"cbind(affected, unaffected) ~ sex {sign} log2(dose)" for sign in "*+"]
DAMAGE = "incidents ~ type + factor(built) + offset(log(months))"


def binary(n=80, seed=0):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame(rng.standard_normal((n, 3)), columns=list("abc"))
    return data.assign(y=(rng.logistic(size=n) < data.a + data.b / 3) * 1)


def logit(data, full="y ~ a + b", reduced="y ~ a", **options):
    return regression(data, full, reduced, family="binomial", **options)


def test_the_logistic_fit_is_that_of_r():
    result = logit(MOTHS, *SLOPES)
    table = result.to_frame()
    in_r = [-2.9935417551710, 0.1749867878555, 0.9060364354675, 0.3529129887365]
    assert list(table["full"]) == approx(in_r, rel=1e-10)
    assert list(table["reduced"])[:3] == approx([-3.473155307087, 1.100743362995, 1.064213969919])
    assert list(table["full_sd"]) == approx([0.55269976, 0.77831008, 0.16710166, 0.26999026])
    assert result.test["statistic"] == approx(1.763336924609, rel=1e-10)
    ends = special.expit(-0.8231673396478 + np.array([0, -1, 1]) * 1.959964 * 0.2962847366327)
    assert list(result.predict({"sex": "male", "dose": 3}).iloc[0]) == approx(ends)
    assert pickle.loads(pickle.dumps(result)).to_dict() == result.to_dict()


@pytest.mark.parametrize(
    ("family", "sd", "statistic"),
    [("poisson", 0.1182721626238, 10.660138744), ("quasipoisson", 0.1537997544093, 6.304006)],
)
def test_the_poisson_fit_with_an_offset_is_that_of_r(family, sd, statistic):
    result = regression(SHIPS, DAMAGE + " + factor(period)", DAMAGE, family=family)
    table = result.to_frame()
    assert list(table["full"].iloc[[0, -1]]) == approx([-6.40590156104885, 0.38446695821207], 1e-10)
    assert (table["full_sd"].iloc[-1], result.test["statistic"]) == approx((sd, statistic))


def test_a_large_sample_takes_its_short_cuts_to_the_same_answer():
    data = binary(120_000)
    result = logit(data, "y ~ a + b + c", "y ~ a + b")
    peer = sm.Logit(data.y, sm.add_constant(data[list("abc")])).fit(disp=False, tol=1e-12)
    assert list(result.to_frame()["full"]) == approx(list(peer.params), abs=1e-9)
    assert list(result.to_frame()["full_sd"]) == approx(list(peer.bse), rel=1e-4)
    assert result.loss_full == approx(2, abs=1e-3)
    assert result.implied_level == approx(stats.chi2.sf(1, 1), abs=1e-3)


def test_the_selection_loss_runs_from_the_reduced_fit_to_the_full_one():
    data = binary()
    q, p = (
        sm.Logit(data.y, sm.add_constant(data[list(x)])).fit(disp=False).predict()
        for x in ("ab", "a")
    )
    divergence = (special.rel_entr(p, q) + special.rel_entr(1 - p, 1 - q)).sum()
    assert logit(data).comparison.selection_reduced == approx(divergence, rel=1e-9)


def exact_loss(family, counts, trials):
    """With a coefficient for each group, the posteriors are gamma or beta laws."""

    def part(count):
        return count * (np.log(count) - special.digamma(count))

    rest = part(trials - counts) - part(trials) if family == "binomial" else 0
    return np.sum(1 - part(counts) - rest)


@given(st.sampled_from(list(FAMILIES)), st.lists(st.integers(1, 7), min_size=1, max_size=8))
def test_the_estimation_loss_of_small_groups_is_exact(family, counts):
    counts, trials = np.array(counts), np.full(len(counts), 8)
    sample = Sample.of(FAMILIES[family], counts / trials, trials)
    loss = estimation_loss(maximise(Design.plain(np.eye(len(counts))), sample)).loss
    assert loss == approx(exact_loss(family, counts, trials), abs=tolerance(loss))


def test_many_tiny_groups_are_integrated_too():
    counts = np.tile([1, 1, 2], 10)
    fit = maximise(Design.plain(np.eye(30)), Sample.of(FAMILIES["poisson"], counts))
    assert estimation_loss(fit).loss == approx(exact_loss("poisson", counts, None), rel=0.002)


def test_levels_that_only_a_weak_prior_holds_are_integrated_too():
    counts = np.array([1e-4, 5, 3e-4, 7])
    fit = maximise(Design.plain(np.eye(4)), Sample.of(FAMILIES["poisson"], counts))
    assert estimation_loss(fit).loss == approx(exact_loss("poisson", counts, None), abs=0.01)


@pytest.mark.parametrize("response", ["cbind(few, many)", "cbind(many, few)"])
def test_rare_outcomes_among_many_trials_are_as_good_as_counts(response):
    data = binary(20).assign(few=np.arange(20) % 7, many=10**8)
    counts = regression(data, "few ~ a + b", "few ~ a", family="poisson")
    result = logit(data, f"{response} ~ a + b", f"{response} ~ a")
    assert result.loss_reduced == approx(counts.loss_reduced, abs=1e-3)


def test_one_far_out_row_is_no_separation():
    data = binary()
    far = logit(data.assign(a=data.a.where(data.index != data.y.idxmax(), 1e6)))
    without = logit(data.drop(data.y.idxmax()))
    assert far.loss_reduced == approx(without.loss_reduced, abs=0.01)
    assert far.expected_loss == approx(without.expected_loss, rel=0.1)


def test_a_rare_level_among_many_rows_keeps_its_own_loss():
    sizes, counts = np.array([600, 900, 70_000]), np.array([1, 2, 9000])
    y = np.concatenate([np.arange(size) < count for size, count in zip(sizes, counts, strict=True)])
    result = logit({"y": y, "g": np.repeat(list("abc"), sizes)}, "y ~ g", "y ~ 1")
    assert result.loss_full == approx(exact_loss("binomial", counts, sizes), abs=0.01)
    assert result.expected_loss is None


@pytest.mark.parametrize(("flips", "n0"), [([5, 7], None), ([5, 7], 1.0), ([], 0.1), ([], 0.003)])
def test_the_estimation_loss_is_the_integral_that_defines_it(flips, n0):
    x = np.linspace(-1, 1, 14)
    y = ((x > 0) ^ np.isin(np.arange(14), flips)) * 1.0
    result = logit({"x": x, "y": y}, "y ~ x", "y ~ 1", n0=n0)
    intercept, slope = result.to_frame()["full"]
    u, v = np.meshgrid(*[np.linspace(-8, 8, 301)] * 2)
    eta = np.sinh(u)[..., None] + (slope + np.sinh(v))[..., None] * x
    pseudo, fitted = n0 or 0, intercept + slope * x
    log_density = ((y + pseudo * y.mean()) * eta - (1 + pseudo) * np.logaddexp(0, eta)).sum(axis=-1)
    mass = np.exp(log_density - log_density.max()) * np.cosh(u) * np.cosh(v)
    losses = special.expit(eta) * (eta - fitted) - np.logaddexp(0, eta) + np.logaddexp(0, fitted)
    assert result.loss_full == approx((mass * losses.sum(axis=-1)).sum() / mass.sum(), abs=0.01)
    assert any("n0 decides" in notice for notice in result.notices) == (not flips)


def test_no_decision_depends_on_units_or_origin():
    data = binary(40)
    plain, moved = logit(data), logit(data.assign(a=data.a * 1e-7, b=data.b * 1e6 + 1e10))
    for name in "loss_full", "loss_reduced", "expected_loss", "implied_level":
        assert getattr(moved, name) == approx(getattr(plain, name), rel=1e-6)


def test_nearly_collinear_columns_lose_nothing():
    data = binary()
    close = logit(data.assign(b=data.a + 1e-7 * data.b))
    assert close.loss_reduced == approx(logit(data).loss_reduced, rel=1e-6)


def test_every_way_to_write_a_response_gives_one_answer():
    cases = MOTHS.loc[MOTHS.index.repeat(20)]
    cases = cases.assign(y=np.tile(np.arange(20), 12) < cases.affected)
    formulas = "y ~ sex * log2(dose)", "y ~ sex + log2(dose)"
    results = [
        logit(cases, *formulas),
        logit(cases.assign(y=np.where(cases.y, "yes", "no")), *formulas),
        logit(MOTHS.assign(y=MOTHS.affected / 20, n=20), *formulas, weights="n"),
    ]
    assert [each.loss_reduced for each in results] == approx(
        [logit(MOTHS, *SLOPES).loss_reduced] * 3
    )


def test_chains_unions_and_grids_agree_with_pairs():
    data = binary(150)
    chain = logit(data, "y ~ a + b + c", ["y ~ a + b", "y ~ a"])
    assert chain.chain.tests[1].margin == approx(logit(data).comparison.margin)
    apart = logit(data, "y ~ a + b", "y ~ a + c")
    assert apart.loss_reduced == approx(logit(data, "y ~ a + b + c", "y ~ a + c").loss_reduced)
    assert apart.loss_full == approx(logit(data, "y ~ a + b + c", "y ~ a + b").loss_reduced)
    assert apart.expected_loss > 0 and len(apart.intervals) == 4
    grid, one = logit(data, n0="0.01:1:61"), logit(data, n0=0.1)
    assert grid.loss_reduced[30] == approx(one.loss_reduced, abs=0.005)
    assert grid.estimate["a"][30] == approx(one.estimate["a"])
    assert grid.expected_loss[30] == approx(one.expected_loss, rel=0.1)


@pytest.mark.parametrize(
    ("change", "family", "words"),
    [
        (lambda d: d.assign(y=d.b > 0), "binomial", "separated by b: y is predicted without error"),
        (lambda d: d.assign(y=d.a > d.b), "binomial", "separated by a, b: .* in all 80 rows"),
        (
            lambda d: d.assign(y=d.y | (d.g == "r")),
            "binomial",
            "by g: y has only successes in all 6 rows with g = r",
        ),
        (lambda d: d.assign(y=d.y * 3 * (d.g != "p")), "poisson", "y is 0 .* g = p.*merge levels"),
        (lambda d: d.assign(y=d.y * (d.g != "q")), "quasipoisson", "separated by g"),
        (lambda d: d.assign(y=d.y - 1), "poisson", "negative"),
        (lambda d: d.assign(y=d.y / 2), "poisson", "not a whole number"),
        (lambda d: d.assign(y=d.g), "binomial", "3 levels"),
    ],
)
def test_data_without_an_estimate_are_refused_by_name(change, family, words):
    data = change(binary().assign(g=np.repeat(list("pqr"), [37, 37, 6])))
    with pytest.raises(InputError, match=words):
        regression(data, "y ~ a + b + g", "y ~ a", family=family)


@given(st.integers(0, 10**6))
def test_separation_is_found_exactly_when_a_linear_programme_finds_it(seed):
    from scipy.optimize import linprog

    rng = np.random.default_rng(seed)
    x = np.c_[np.ones(14), rng.standard_normal(14).round(1), np.arange(14) < 4]
    y = rng.logistic(size=14) < 2 * x[:, 1]
    signed = x * np.where(y, 1, -1)[:, None]
    gain = -linprog(-signed.sum(axis=0), -signed, np.zeros(14), bounds=(-1, 1)).fun
    fit = maximise(Design.plain(x), Sample.of(FAMILIES["binomial"], y))
    assert fit.separated == (gain > 1e-7) == (not fit.converged)


def test_replays_that_separate_leave_no_expected_loss():
    found = logit(binary(14, seed=1)).to_dict()
    assert found["expected_loss"] is None and "separated" in found["why_no_expected_loss"]


def test_separated_data_have_an_answer_along_a_grid():
    result = logit(binary(20).assign(y=lambda d: d.b > 0), n0="0.01:1:3")
    assert list(result.selected) == ["full"] * 3 and result.to_dict()["expected_loss"] is None
    assert (np.diff(result.comparison.selection_reduced) < 0).all() and "n0 decides" in repr(result)


def test_a_prediction_interval_has_the_quantiles_of_a_new_count():
    data = {"y": [40, 52, 47, 61, 3, 7, 4, 6], "g": list("aaaabbbb")}
    result = regression(data, "y ~ g", "y ~ 1", family="poisson")
    ends = result.predict({"g": ["a", "b"]}, "prediction")[["lower", "upper"]].to_numpy()
    assert ends == approx(stats.nbinom([[200], [20]], 4 / 5).ppf([0.025, 0.975]), abs=1)
    with pytest.raises(InputError, match="no distribution"):
        regression(data, "y ~ g", "y ~ 1", family="quasipoisson").predict({"g": "a"}, "prediction")


def test_bands_of_age_are_a_factor(save):
    path = save("age,y\n" + "<25,3\n25-29,5\n30-35,9\n>35,20\n" * 2)
    assert len(regression(path, "y ~ age", "y ~ 1", family="poisson").intervals) == 4


def test_the_command_takes_a_family(command):
    path = ROOT / "examples/budworms/moths.csv"
    arguments = "regression", path, "--full", SLOPES[0], "--reduced", SLOPES[1], "--family"
    status, found, _ = command(*arguments, "binomial", "--json")
    assert (status, found["loss"], found["test"]["name"]) == (0, "entropy", "LR")
    assert "needs the normal family" in command(*arguments, "binomial", "--loss", "difference")[2]


def test_the_expected_loss_is_near_the_real_one():
    design = {"n": 160, "kept": 2, "extra": 3, "correlation": 0.3, "coefficient": 0.6}
    sums = tally.run(logistic.simulate, np.random.default_rng(0), 1500, effects=[0, 0.2], **design)
    own = tally.pool([sums])["logistic"].query("rule == 'loss rule'")
    assert list(own["expected"] / own["realised"]) == approx([1, 1], abs=0.2)
