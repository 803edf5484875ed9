"""The paper's rules beside the usual ones, for one pair of nested models.

All of them estimate by least squares after choosing, so only the choice differs. A usual rule
reports the estimation loss of the model that it chose, as if there had been no choice.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from testimator.arrays import Array, squared_norm
from testimator.errors import CONFIG, InputError
from testimator.families import normal as family
from testimator.families.contest import Contest
from testimator.families.normal import FLAT, Candidates, Posterior, Prior
from testimator.least_squares import Fit, Model, simulate_responses
from testimator.simulation.designs import correlated
from testimator.simulation.tally import Observation

LOSSES = ("fit", "difference", "control")


def simulate(
    rng: np.random.Generator,
    replicates: int,
    example: Contest,
    copies: list[int],
    larger: dict[str, Any],
    effects: list[float],
    log10_bayes_factor: float,
) -> Iterator[Observation]:
    """On copies of the example's design, with its own fit as truth, and on a larger design."""
    if larger["kept"] >= larger["predictors"]:
        raise InputError(f"{CONFIG}: key 'simulations.rules.larger.kept' must be below predictors")
    full, reduced = example.candidates.models[:2]
    noise = Fit(full, example.response)
    signal = Fit(reduced, example.response).coefficients / np.sqrt(noise.rss / noise.residual_df)
    designs = [
        ("example", full.triangle * times**0.5, example.response.n * times, example.point)
        for times in copies
    ]
    designs += [
        ("larger", correlated(larger["predictors"], larger["correlation"], n), n, None)
        for n in larger["n"]
    ]
    for name, triangle, n, point in designs:
        columns = [full.columns, reduced.columns]
        if name == "larger":
            columns = [list(range(larger[key] + 1)) for key in ("predictors", "kept")]
            signal = np.full(larger["kept"] + 1, larger["coefficient"])
        pair = [Model(triangle, each) for each in columns]
        for effect in effects:
            mean = triangle[:, columns[1]] @ signal + effect * np.sqrt(n) * _omitted(*pair)
            row = {"design": name, "n": n, "effect": effect}
            yield from _compare(rng, replicates, pair, mean, point, log10_bayes_factor, row)


def _omitted(full: Model, reduced: Model) -> Array:
    """The unit direction that equal weights on the standardised extra columns add to the fit."""
    extra = full.design[:, [c not in reduced.columns for c in full.columns]]
    added = (extra / np.linalg.norm(extra, axis=0)).sum(axis=1)
    added -= reduced.basis @ (reduced.basis.T @ added)
    return added / np.linalg.norm(added)


def _compare(
    rng: np.random.Generator,
    replicates: int,
    pair: list[Model],
    mean: Array,
    point: Array | None,
    log10_bayes_factor: float,
    row: dict[str, Any],
) -> Iterator[Observation]:
    n = row["n"]
    response = simulate_responses(mean, 1.0, n, pair[0], replicates, rng)
    full, reduced = Candidates(pair, pair[0]).posteriors(response, FLAT)

    def prefers_reduced(penalty: float) -> Array:
        criteria = [
            family.information_criterion(each.fit.rss, each.model.size, n, penalty)
            for each in (reduced, full)
        ]
        return criteria[0] <= criteria[1]

    unit_information = [Posterior(each.fit, Prior(1 / n)) for each in (reduced, full)]
    usual = {
        "F test": family.f_test(reduced.fit, full.fit)[1] > 0.05,
        "AIC": prefers_reduced(2),
        "BIC": prefers_reduced(np.log(n)),
        "Bayes factor": family.log_bayes_factor(*unit_information)
        > log10_bayes_factor * np.log(10),
        "always full": np.zeros(replicates, bool),
    }
    prediction = family.compare(reduced, full, family.make_loss("prediction", pair[0], n))
    for name in LOSSES if point is not None else LOSSES[:2]:
        loss = family.make_loss(name, pair[0], n, point)
        rule, truth = (
            family.compare(reduced, full, loss),
            loss.view(pair[0]) @ (mean @ pair[0].basis),
        )
        errors = [squared_norm(loss.quantities(each) - truth) for each in (reduced, full)]
        choices = {"loss rule": (rule.keeps_reduced, rule.reported)}
        if name == "fit":  # A determinant is no error of an estimate, so it reports nothing here.
            choices["prediction rule"] = prediction.keeps_reduced, np.full(replicates, np.nan)
        for rival, keeps in usual.items():
            choices[rival] = keeps, np.where(keeps, rule.estimation_reduced, rule.estimation_full)
        for rival, (keeps, reported) in choices.items():
            values = {"keeps_reduced": keeps, "realised": np.where(keeps, *errors)}
            place = row | {"loss": name, "rule": rival}
            yield Observation("rules", place, values | {"reported": reported})
