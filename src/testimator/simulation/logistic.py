"""The rule (29)-(33) beside AIC, BIC and the likelihood-ratio test, for a pair of logistic models.

All of them estimate by maximum likelihood after choosing, so only the choice differs.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import special

from testimator.arrays import Array
from testimator.errors import CONFIG, InputError
from testimator.families.binomial import Binomial
from testimator.families.exponential import Sample
from testimator.families.normal import Candidates
from testimator.glm.contest import Contest
from testimator.glm.newton import maximise
from testimator.glm.problem import Problem
from testimator.least_squares import Model, compress
from testimator.rule import Comparison
from testimator.simulation.designs import correlated
from testimator.simulation.tally import Observation

REPLAYED_SHARE = 0.02
"""Of the samples, those that get an expected loss, which takes hundreds of fits for each."""

REPLAYS = 200


def simulate(
    rng: np.random.Generator,
    replicates: int,
    n: int,
    kept: int,
    extra: int,
    correlation: float,
    coefficient: float,
    effects: list[float],
) -> Iterator[Observation]:
    """`kept` slopes equal `coefficient`, and the `extra` ones of the full model each effect."""
    size = 1 + kept + extra
    if n < 20 * size:
        raise InputError(f"{CONFIG}: key 'simulations.logistic.n' must be 20 for each coefficient")
    # Every shard needs the same design, so it has a seed of its own.
    scores = np.random.default_rng(0).standard_normal((n, size - 1))
    x = (
        np.linalg.qr(np.c_[np.ones(n), scores]).Q[:, 1:]
        @ correlated(size - 1, correlation, n)[1:, 1:]
    )
    columns, triangle = [np.ones(n), *x.T], compress(list(x.T), np.zeros(n))[0]
    full, reduced = Model(triangle, range(size)), Model(triangle, range(1 + kept))
    for effect in effects:
        mean = special.expit(x @ np.repeat([coefficient, effect], [kept, extra]))
        truth = Problem(columns, Sample.of(Binomial(), mean), full)
        y = Binomial().draw(mean, np.ones(n), replicates, rng)
        yield from _compare(truth, Candidates([full, reduced], full), y, {"n": n, "effect": effect})


def _compare(truth: Problem, pair: Candidates, y: Array, row: dict) -> Iterator[Observation]:
    """Each model's estimation loss is that of the mean sample, from which others differ little."""
    sample, (full, reduced) = truth.sample.with_response(y), pair.models
    starts = [truth.fit(model) for model in (reduced, full)]
    smaller, larger = (maximise(start.design, sample, start.effects) for start in starts)
    counts = np.where(larger.converged, 1.0, np.nan)
    errors = [sample.entropy_loss(starts[1].eta, fit.eta) for fit in (smaller, larger)]
    losses = truth.estimation(reduced), truth.estimation(full)
    rule = Comparison(losses[0], sample.entropy_loss(smaller.eta, larger.eta), losses[1])
    deviance, dropped = 2 * sample.entropy_loss(larger.eta, smaller.eta), full.size - reduced.size
    choices = {
        "loss rule": rule.keeps_reduced,
        "AIC": deviance <= 2 * dropped,
        "BIC": deviance <= np.log(sample.n) * dropped,
        "likelihood-ratio test": special.chdtrc(dropped, deviance) > 0.05,
        "always full": np.zeros(len(y), bool),
    }
    for name, keeps in choices.items():
        reported = rule.reported if name == "loss rule" else np.where(keeps, *losses)
        values = {
            "keeps_reduced": keeps,
            "realised": np.where(keeps, *errors),
            "reported": reported,
        }
        values = {quantity: each * counts for quantity, each in values.items()}
        if name == "loss rule":
            some = y[larger.converged][: int(np.ceil(REPLAYED_SHARE * len(y)))]
            values["expected"] = np.array([_expected(truth, pair, each) for each in some], float)
        yield Observation("logistic", row | {"rule": name}, values)


def _expected(truth: Problem, pair: Candidates, y: Array) -> float | None:
    problem = replace(truth, sample=truth.sample.with_response(y))
    return Contest(problem, pair, most_replays=REPLAYS).expectation().loss
