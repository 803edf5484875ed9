"""The search's expected loss beside its real one, and its intervals' coverage."""

import os

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import argparse
from itertools import product

import numpy as np
import pandas as pd
from shared import show

from testimator import search
from testimator.analyses.search import METHODS
from testimator.arrays import squared_norm
from testimator.families.normal import Prior
from testimator.least_squares import Model, simulate_responses
from testimator.simulation.searches import expected_losses
from testimator.submodels import backward, exact
from testimator.submodels.space import LOSSES, Problem, Space

DESIGNS = [(20, 3), (100, 4), (20, 7), (20, 13), (60, 40)]
TRUTHS = {
    "null": [0],
    "weak": [1.5],
    "weak, alternating": [1.2, -1.2],
    "mixed": [0, 5, 0, 1.5, 0],
    "strong, sparse": [6, 0, 0],
    "strong, dense": [4],
}
"""The slopes in standard errors, repeated as need be."""
CORRELATIONS = 0, 0.8
WHOLE_RUNS = 100


def predictors(rng, n, terms, correlation):
    lags = np.abs(np.subtract.outer(range(terms), range(terms)))
    return rng.standard_normal((n, terms)) @ np.linalg.cholesky(correlation**lags).T


def design(rng, n, terms, correlation):
    x = predictors(rng, n, terms, correlation)
    full = Model(np.linalg.qr(np.c_[np.ones(n), x], mode="r"), range(terms + 1))
    return Space(full, [[term + 1] for term in range(terms)], np.zeros((terms, terms), bool))


def cell(rng, space, n, truth, method, loss, n0=None):
    """The mean reported and the mean expected loss, over the mean real loss."""
    full = space.full
    errors = np.sqrt(squared_norm(full.inverse_root))
    slopes = np.r_[0, errors[1:] * np.resize(truth, full.size - 1)]
    mean = full.design @ slopes
    samples = 4000 if full.size < 15 else 1000
    problem = Problem(space, simulate_responses(mean, 1, n, full, samples, rng), Prior(n0), loss)
    dropped, reported = (exact if method == "exact" else backward).winners(problem)
    real = squared_norm(problem.estimates(dropped)[0] - problem.view @ (mean @ full.basis))

    # The full model's loss and noise have known means, and so serve as control variates.
    fit, df = problem.fit, problem.fit.residual_df
    own = squared_norm((fit.effects - mean @ full.basis) @ problem.view.T)
    controls = np.c_[np.ones(samples), own - np.square(problem.view).sum(), fit.rss / df - 1]
    means = np.linalg.lstsq(controls, np.c_[reported, real])[0][0]

    expected = expected_losses(problem, method, reported, WHOLE_RUNS, rng).mean()
    return np.array([1, expected / reported.mean()]) * means[0] / means[1]


def span(values):
    return f"{min(values):.2f}-{max(values):.2f}"


def losses(sizes, n0=None):
    show("n", "terms", "method", "loss", "reported / real", "expected / real")
    show(*["---"] * 6)
    for (n, terms), method, loss in product(DESIGNS, METHODS, LOSSES):
        if terms not in sizes or (method == "exact" and loss == "difference" and terms > 21):
            continue
        rng = np.random.default_rng([n, terms])
        spaces = [design(rng, n, terms, correlation) for correlation in CORRELATIONS]
        cells = [cell(rng, s, n, t, method, loss, n0) for s, t in product(spaces, TRUTHS.values())]
        show(str(n), str(terms), method, loss, *map(span, np.transpose(cells)))


def covered(rng, n, terms, truth, method, loss):
    """By one whole call: the share of the slopes, of new means and of new responses."""
    x = predictors(rng, n + 50, terms, 0.8)
    errors = np.sqrt(np.linalg.inv(np.cov(x[:n].T) * (n - 1)).diagonal())
    slopes = errors * np.resize(truth, terms)
    frame = pd.DataFrame(x).add_prefix("x").assign(y=x @ slopes + rng.standard_normal(len(x)))
    result = search(frame[:n], "y ~ .", method=method, loss=loss, top=1)
    ends = [pd.DataFrame(result.intervals, ["lower", "upper"]).T[1:]]
    ends += [result.predict(frame[n:], kind) for kind in ("confidence", "prediction")]
    targets = slopes, x[n:] @ slopes, frame.y[n:]
    return [((e.lower <= t) & (t <= e.upper)).mean() for e, t in zip(ends, targets, strict=True)]


def coverage(samples=80):
    show("n", "terms", "truth", "slopes", "means", "new responses")
    show(*["---"] * 6)
    rng = np.random.default_rng(0)
    for (n, terms), truth in product([(20, 3), (20, 7), (60, 17)], ("null", "weak", "mixed")):
        runs = product(range(samples), METHODS, LOSSES)
        shares = [covered(rng, n, terms, TRUTHS[truth], *how) for _, *how in runs]
        show(str(n), str(terms), truth, *np.mean(shares, axis=0))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--terms", type=int, nargs="+", default=[terms for _, terms in DESIGNS])
    parser.add_argument("--n0", type=float)
    parser.add_argument("--coverage", action="store_true")
    asked = parser.parse_args()
    coverage() if asked.coverage else losses(asked.terms, asked.n0)
