"""The paper's remarks on scope and invariance (Sections 3-5), each put to a computation."""

from collections.abc import Callable
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy import optimize, special

from testimator.arrays import Array
from testimator.families.normal import FLAT, Candidates, Prior, compare, f_test, make_loss
from testimator.least_squares import Model, compress
from testimator.papers.goutis_robert.readings import Curves, Ingredients
from testimator.rule import Comparison


def _difference_rule(data: Ingredients, prior: Prior, *kept: Any) -> tuple[Comparison, float]:
    """Rule (4) for the second set of predictors against the first, and the F test's p-value."""
    triangle, response = compress(list(data.predictors.T), data.y)
    pair = [Model(triangle, [0, *(index + 1 for index in each)]) for each in kept]
    largest = Model(triangle, range(len(triangle)))
    first, second = Candidates(pair, largest).posteriors(response, prior)
    rule = compare(second, first, make_loss("difference", largest, response.n))
    return rule, float(f_test(second.fit, first.fit)[1])


def pairs(data: Ingredients, n0: float) -> pd.DataFrame:
    """Rule (4) for every two submodels of unequal size, nested or not."""
    every = range(data.predictors.shape[1])
    subsets = [each for size in range(len(every) + 1) for each in combinations(every, size)]
    rows = []
    for smaller, larger in combinations(subsets, 2):
        if len(smaller) < len(larger):
            rule, p_value = _difference_rule(data, Prior(n0), larger, smaller)
            nested = set(smaller) < set(larger)
            names = (" + ".join(f"x{i + 1}" for i in each) or "1" for each in (smaller, larger))
            losses = rule.estimation_reduced, rule.selection_reduced, rule.estimation_full
            rows.append((n0, *names, nested, *map(float, losses), p_value if nested else np.nan))
    columns = ["n0", "h0", "h1", "nested", "trace_h0", "distance", "trace_h1", "p_value"]
    return pd.DataFrame(rows, columns=columns)


def vague_priors(data: Ingredients) -> pd.DataFrame:
    """Rule (4) and the Bayes factor as the prior flattens; n0 = 0 is the improper flat prior."""
    n0, every = np.array([1e-4, 1e-8, 1e-12]), range(data.predictors.shape[1])
    priors = [*map(Prior, n0), FLAT]
    rules = [_difference_rule(data, prior, every, data.kept)[0] for prior in priors]
    factors = Curves(data, n0, "percentages", "mean response").log10_bayes_factor()
    columns = {
        "n0": [*n0, 0],
        "loss_reduced": [float(rule.loss_reduced) for rule in rules],
        "loss_full": [float(rule.loss_full) for rule in rules],
        "log10_bayes_factor": [*factors, np.nan],
    }
    return pd.DataFrame(columns)


def units(data: Ingredients, n0: float) -> pd.DataFrame:
    """Rule (17), with the ingredients as percentages and as fractions."""
    rows = []
    for scaling in "percentages", "fractions":
        rule = Curves(data, np.array([n0]), scaling, "mean response").prediction()
        selected = "reduced" if rule.keeps_reduced[0] else "full"
        rows.append((n0, scaling, rule.loss_reduced[0], rule.loss_full[0], selected))
    return pd.DataFrame(rows, columns=["n0", "scaling", "loss_reduced", "loss_full", "selected"])


CONTRASTS: dict[str, Callable[[Any], Any]] = {"θ₁ - θ₂": lambda x: x, "exp θ₁ - exp θ₂": np.exp}


def conditioning(y: list[float], prior_mean: list[float], prior_variance: float) -> pd.DataFrame:
    """The common mean of two groups, under the prior given that a contrast of them is zero.

    Given g(θ₁) - g(θ₂) = 0, the prior's density along the diagonal is divided by g'.
    """
    values, centres = np.array(y[:2]), np.array(prior_mean[:2])
    theta = np.linspace(-12, 12, 2001)[:, None] + values.mean()
    log_density = -((theta - values) ** 2 + (theta - centres) ** 2 / prior_variance).sum(axis=1) / 2
    rows = []
    for name, transform in CONTRASTS.items():
        slope = transform(theta[:, 0] + 1e-30j).imag
        rows.append((name, special.softmax(log_density - np.log(slope)) @ theta[:, 0]))
    return pd.DataFrame(rows, columns=["contrast", "common_mean"])


def entropy(true: Any, estimate: Any, to_rate: Callable[[Any], Any]) -> Any:
    """The Kullback-Leibler distance of two Poisson laws."""
    rate, fitted = to_rate(true), to_rate(estimate)
    return rate * np.log(rate / fitted) - rate + fitted


def parametrisations(
    events: list[int], exposures: list[float], loss: Callable[..., Any] = entropy
) -> pd.DataFrame:
    """Rule (14) for a common Poisson rate, run once on the rates and once on their logarithms.

    Each run integrates and minimises on its own scale, from the same exponential priors.
    """
    nodes, weights = special.roots_legendre(400)
    shapes, rates = np.add(events, 1.0), np.add(exposures, 1.0)
    top = special.gammainccinv(shapes.max(), 1e-16) / rates.min()
    scales: dict[str, tuple[Callable[[Any], Any], float, float]] = {
        "rates": (lambda rate: rate, 0, top),
        "logarithms of the rates": (np.exp, -15, np.log(top)),
    }
    rows = []
    for name, (to_rate, low, high) in scales.items():
        points = low + (high - low) * (nodes + 1) / 2
        measure = weights * to_rate(points + 1e-30j).imag  # With the Jacobian.
        fits = [
            _bayes_estimate(points, measure, shape, rate, to_rate, loss)
            for shape, rate in [(shapes.sum(), rates.sum()), *zip(shapes, rates, strict=True)]
        ]
        (common, *separate), (common_loss, *separate_losses) = zip(*fits, strict=True)
        selection = sum(loss(common, each, to_rate) for each in separate)
        rule = Comparison(len(separate) * common_loss, selection, sum(separate_losses))
        rows.append((name, rule.loss_reduced, rule.loss_full))
    return pd.DataFrame(rows, columns=["parameters", "loss_reduced", "loss_full"])


def _bayes_estimate(
    points: Array,
    measure: Array,
    shape: float,
    rate: float,
    to_rate: Callable[[Any], Any],
    loss: Callable[..., Any],
) -> tuple[float, float]:
    """(12) under a Gamma posterior of the rate: the minimiser and the minimum."""
    log_density = (shape - 1) * np.log(to_rate(points)) - rate * to_rate(points)
    posterior = special.softmax(log_density + np.log(measure))

    def expected(estimate: Any) -> Any:
        return posterior @ loss(points, estimate, to_rate)

    # The complex step gives the slope without rounding error.
    best = optimize.brentq(lambda x: expected(x + 1e-30j).imag, *points[[0, -1]], xtol=1e-15)
    return best, expected(best)
