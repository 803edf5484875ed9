"""Is `regression`'s expected loss honest? ./run python benchmarks/expected_loss.py [SAMPLES] [SEED]

For each cell, the mean `expected_loss` over the mean real loss, and the coverage of the intervals.
The real loss is worked out here from the true coefficients.
"""

import sys
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
from shared import regression_data, show

from testimator.families.normal import Posterior
from testimator.formulas.candidates import frame_of, normal_contest
from testimator.formulas.models import Models
from testimator.least_squares import Fit, Response, simulate_responses
from testimator.results.inference import Inference

SIZES = (20, 3), (20, 8), (50, 20), (100, 8), (100, 40)
TRUTHS = {"null": [0], "faint": [0.7], "weak": [1.5], "mixed": [4, 0, 1.5, 0], "strong": [5]}
"""Each slope in its standard errors, in turn."""


def comparisons(terms):
    def first(count, start=0):
        return "y ~ " + " + ".join(["1", *(f"x{i}" for i in range(start, count))])

    yield "pair", first(terms), first(terms - 1)
    yield "pair", first(terms), first(terms // 2)
    yield "pair", first(terms), first(0)
    yield "chain", first(terms), [first(terms * part // 3) for part in (2, 1, 0)]
    yield "not nested", first(terms * 2 // 3), first(terms, terms // 2 + 1)


def cell(data, full, reduced, loss, signals, samples, rng):
    x = data.drop(columns="y")
    at = dict(zip(x, rng.standard_normal(x.shape[1]), strict=True))
    models = Models(frame_of(data, full, reduced, {}))
    _, contest = normal_contest(models, None, at)
    candidates, largest, n = contest.candidates, contest.candidates.largest, len(data)
    errors = np.linalg.norm(largest.to_coefficients, axis=1)
    truth = np.zeros(len(models.frame.names))
    truth[1:] = np.resize(signals, len(truth) - 1) * errors[1:]
    design = np.column_stack(models.frame.columns)
    centring = np.eye(len(truth))
    centring[0] = design.mean(axis=0)
    view = {"fit": design / np.sqrt(n), "difference": centring, "control": contest.point[None]}[
        loss
    ]

    many = simulate_responses(models.triangle @ truth, 1, n, largest, 20_000, rng)
    chain, estimates = replace(contest, response=many).chain(loss), np.zeros((20_000, len(truth)))
    for place, model in enumerate(candidates.models):
        wins = chain.depth == place
        estimates[np.ix_(wins, model.columns)] = Fit(model, many).coefficients[wins]
    real = np.square((estimates - truth) @ view.T).sum(axis=1).mean()

    expected, covered = [], []
    for index in range(samples):
        one = replace(
            contest, response=Response(n, many.coordinates[index], many.unexplained[index])
        )
        chosen, whole = one.chain(loss), Posterior(Fit(largest, one.response))
        expected.append(one.expectation(loss, chosen).loss)
        posteriors = candidates.posteriors(one.response, one.prior)
        lower, upper = np.transpose(
            [*Inference.of(models, posteriors, chosen.depth, whole).intervals.values()]
        )
        covered.append(
            np.mean((lower <= truth[largest.columns]) & (truth[largest.columns] <= upper))
        )
    dropped = largest.size - candidates.models[1].size
    return {
        "reported": chain.overall.reported.mean() / real,
        "expected": np.mean(expected) / real,
        "coverage": np.mean(covered),
        "is_hard": n - largest.size < 15 or (len(candidates.models) == 2 and dropped > 10),
    }


def main(samples=400, seed=2):
    rng, cells = np.random.default_rng(seed), []
    for (n, terms), loss, truth in product(SIZES, ("fit", "difference", "control"), TRUTHS):
        for kind, full, reduced in comparisons(terms):
            data = regression_data(n, terms, 0, rng.choice([0, 0.5, 0.8]), rng.integers(2**32))
            found = cell(data, full, reduced, loss, TRUTHS[truth], samples, rng)
            cells.append(
                {"kind": kind, "loss": loss, "truth": truth, "n": n, "terms": terms} | found
            )
    return pd.DataFrame(cells)


def summarise(table):
    show("comparison", "cells", "reported / real", "expected / real", "coverage")
    show(*["---"] * 5)
    hard = table["kind"].mask(
        table["is_hard"], "either, with under 15 df or over ten terms dropped"
    )
    kinds = hard.mask(table["kind"] == "not nested", "not nested, `" + table["loss"] + "`")
    for kind, part in table.groupby(kinds):
        ranges = (part[name].agg(["min", "max"]) for name in ("reported", "expected", "coverage"))
        show(kind, str(len(part)), *(f"{low:.2f} to {high:.2f}" for low, high in ranges))


if __name__ == "__main__":
    summarise(main(*map(int, sys.argv[1:])))
