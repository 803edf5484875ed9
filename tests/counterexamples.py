"""For every counted row of the ledger that holds, an input under which it does not.

Each case recomputes evidence from other data, other settings, or a formula with a slip in it.
"""

import numpy as np
import pandas as pd
from scipy import special
from support import ROOT

from testimator import examples, schemas
from testimator.families import means, normal, table
from testimator.papers.goutis_robert import (
    asymptotics,
    derivation,
    example1,
    example3,
    readings,
    remarks,
)
from testimator.papers.goutis_robert.example2 import Replication
from testimator.papers.spanos import (
    combined,
    consistency,
    identities,
    mixing,
    probing,
    respecified,
    separation,
    series,
    t_test,
)
from testimator.rule import Comparison
from testimator.simulation import tally

CONFIG = schemas.read_config(ROOT / "config/config.yaml")
COUNTS, EVENTS, EXPOSURES = CONFIG["example3"]["identity"].values()
CASES = []


def breaks(ids):
    return lambda case: CASES.append((case, ids.split()))


def rng():
    return np.random.default_rng(0)


def study(module, replicates, name="", **changes):
    """The study's tables, with the config's settings but for these changes."""
    settings = CONFIG["simulations"][name or module.__name__.split(".")[-1]] | changes
    settings = {key: value for key, value in settings.items() if key != "replicates"}
    pooled = tally.pool([tally.run(module.simulate, rng(), replicates, **settings)])
    return {f"simulations/{key}": each for key, each in pooled.items()}


def hald(change=lambda cement: cement):
    example = examples.load(ROOT / "examples/hald/example.yaml")
    example["data"] = change(pd.read_csv(example["data"]))
    return Replication(example, -0.5, [1e-4, 100])


@breaks("gr-6 gr-7 gr-conflict")
def a_posterior_that_shuns_the_prior_mean(patch):
    usual = derivation._posterior
    patch(derivation, "_posterior", lambda y, mu, copies: usual(y, -mu, copies))
    derived = derivation.derive()
    return {"example1/formulas": pd.DataFrame(derivation.against_paper(derived))}


@breaks("gr-median")
def one_more_degree_of_freedom(patch):
    usual = special.chdtri
    patch(special, "chdtri", lambda df, share: usual(df + 1, share))
    return {"example1/thresholds": example1.thresholds([2, 5], [1])}


@breaks("gr-chi-square")
def squares_about_zero(patch):
    patch(example1, "statistic", lambda y, *prior: np.square(y).sum(axis=-1))
    return {"example1/confirmation": example1.confirmation(rng(), [2, 5], [1], 2000)}


@breaks("gr-5 gr-rotation")
def the_common_variance_counted_once(patch):
    def compare(self):
        selection = np.square(self.separate - self.common).sum()
        return Comparison(self.common_variance, selection, self.separate_variance.sum())

    patch(means.MeansPosterior, "compare", compare)
    case = CONFIG["example1"]["worked_case"] | {"draws": 20_000}
    return {"example1/worked_case": example1.worked_case(rng(), **case)}


@breaks("gr-conditioning")
def linear_contrasts(patch):
    patch(remarks, "CONTRASTS", {"once": lambda x: x, "twice": lambda x: 2 * x})
    return {"example1/conditioning": remarks.conditioning([0.5, 1.5], [0, 1], 2)}


@breaks("gr-10 gr-10-consistent gr-11 gr-hausman")
def a_prior_that_grows_with_the_data(patch):
    patch(asymptotics, "FLAT", normal.Prior(1.0))
    return study(asymptotics, 500, n=[10, 30_000])


@breaks("gr-power")
def a_tiny_effect(patch):
    return study(asymptotics, 500, n=[10, 30_000], effect=0.001)


@breaks("gr-identical gr-zero gr-increase gr-control")
def another_range_and_cut(patch):
    settings = CONFIG["example2"] | {"range": [0, 10], "log10_bayes_factor": 0.5}
    return {"example2/readings": readings.search(hald().ingredients(), settings, 0.5)}


@breaks("gr-f-test gr-sum gr-correlation")
def other_ingredients(patch):
    def change(cement):
        third = rng().uniform(0, 60, len(cement))
        return cement.assign(x3=third, heat=cement["heat"] + third)

    other = hald(change)
    return {
        "example2/least_squares": other.least_squares(),
        "example2/collinearity": other.collinearity(),
    }


@breaks("gr-traces")
def predictors_in_large_units(patch):
    """Then the intercept's variance is all that counts, and no F test finds the weak effects."""
    design = np.linalg.qr(np.c_[np.ones(13), rng().standard_normal((13, 5))]).Q
    y = design[:, 1:] @ [1, 1, 1, 1, 2]
    data = readings.Ingredients(y, 1000 * design[:, 1:5], [0, 1], np.zeros(4))
    return {"example2/pairs": remarks.pairs(data, 0.1)}


@breaks("gr-improper")
def too_few_rows_for_a_finite_loss(patch):
    with np.errstate(divide="ignore", invalid="ignore"):
        data = hald(lambda cement: cement[:7]).ingredients()
        return {"example2/vague_priors": remarks.vague_priors(data)}


@breaks("gr-units")
def a_prior_at_which_both_units_agree(patch):
    return {"example2/units": remarks.units(hald().ingredients(), 1.0)}


@breaks("gr-21 gr-23")
def maximum_likelihood_for_the_bayes_estimates(patch):
    posterior = table.TablePosterior
    patch(posterior, "full", property(lambda self: [self.table.counts / self.table.n]))
    patch(posterior, "reduced", property(lambda self: [self.table.expected / self.table.n]))
    return {"example3/bayes_estimates": example3.bayes_estimates([[3, 1, 5], [6, 2, 0]])}


@breaks("gr-26 gr-27")
def a_sum_that_stops_one_term_early(patch):
    usual = example3._finite_sum
    patch(example3, "_finite_sum", lambda a, b: usual(a, b) + a / (a + b) ** 2)
    return {
        "example3/expected_log": example3.expected_log([[4, 11]]),
        "example3/printed_sums": example3.printed_sums(COUNTS),
    }


@breaks("gr-29-multinomial gr-29-poisson")
def the_distance_taken_the_other_way(patch):
    usual = special.kl_div
    patch(special, "kl_div", lambda true, estimate: usual(estimate, true))
    patch(table, "divergence", lambda excess: usual(1, 1 + excess))
    return {"example3/identity": example3.identity(COUNTS, EVENTS, EXPOSURES)}


@breaks("gr-invariance")
def squared_error_for_entropy(patch):
    losses = remarks.parametrisations(EVENTS, EXPOSURES, lambda true, at, _: (true - at) ** 2)
    return {"example3/parametrisations": losses}


@breaks("sp-ad-p sp-t-ratio sp-t-p sp-runs-p sp-dw-slope")
def other_printed_statistics(patch):
    patch(identities, "PRINTED", dict.fromkeys(series.PRINTED, 0.3))
    return {"spanos/identities": identities.identities(*rng().standard_normal((2, 50)), 0.6)}


@breaks("sp-24 sp-25")
def errors_with_another_memory(patch):
    usual = identities.recursion
    patch(identities, "recursion", lambda inputs, rho: usual(inputs, rho / 2))
    return {"spanos/identities": identities.identities(*rng().standard_normal((2, 50)), 0.6)}


@breaks("sp-acceptance sp-joint")
def only_the_departure_that_durbin_and_watson_expect(patch):
    patch(probing, "DEPARTURES", dict(list(probing.DEPARTURES.items())[:2]))
    return study(probing, 500)


@breaks("sp-size sp-c sp-17-null")
def dependence_that_is_not_markov(patch):
    def moving_average(n, rho):
        return np.eye(n) + rho / 2 * (np.eye(n, k=1) + np.eye(n, k=-1))

    patch(t_test, "correlations", moving_average)
    patch("scipy.optimize.brentq", lambda *ends: np.nan)  # No such size reaches 0.7.
    return {"t_test/numerical_example": t_test.numerical_example()}


@breaks("sp-distorted")
def no_dependence_at_all(patch):
    patch(t_test, "correlations", lambda n, rho: np.eye(n))
    places = pd.DataFrame({"n": 100, "rho": [-0.5, 0.5], "discrepancy": 0.0})
    return {"t_test/error_rates": t_test.error_rates(places)}


@breaks("sp-seven")
def mild_skewness(patch):
    tables = study(t_test, 1000, rhos=[0.0], lognormal_sigmas=[0.5])
    return {"simulations/skewness": tables["simulations/skewness"]}


@breaks("sp-18")
def samples_with_heavy_tails(patch):
    class Heavy:
        def standard_normal(self, shape):
            return rng().standard_t(5, shape) * 0.6**0.5

    pooled = tally.pool([tally.run(separation.simulate, Heavy(), 2000, n=100)])
    return {"simulations/separation": pooled["separation"]}


@breaks("sp-23-best-case")
def long_samples(patch):
    return study(mixing, 6000, n=[200], rhos=[0.0], predictor_rho=0.0)


@breaks("sp-25-respecified")
def noise_that_grows_with_the_predictor(patch):
    def draw(rng, *design, usual=combined.draw):
        x, y = usual(rng, *design)
        return x, y + 3 * x * rng.standard_normal(x.shape)

    patch(combined, "draw", draw)
    return study(combined, 1000, truths={"no common factor": [1, 0.5, 0.6]})


@breaks("sp-23-normal")
def independent_errors(patch):
    return study(combined, 10_000, truths={"independent": [1, 0, 0]})


@breaks("sp-25-ols-inconsistent sp-25-gls-inconsistent")
def an_omitted_lag_that_is_unrelated_to_the_predictor(patch):
    truths = {"no common factor": [1, 0.5, 0]}
    return study(consistency, 200, n=500, predictor_rho=0.0, truths=truths)


@breaks("sp-respecification")
def a_predictor_that_is_measured_with_error(patch):
    usual = respecified.first_models
    patch(respecified, "first_models", lambda x, y: usual(x + rng().normal(size=len(x)), y))
    return study(respecified, 100, n=100, predictor_rho=0.0, truths={"static": [1, 0, 0]})
