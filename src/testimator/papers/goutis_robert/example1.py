"""Example 1 in numbers: the thresholds of (8), confirmed against the general rule and (5)."""

from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from testimator.arrays import Array, Numbers, squared_norm
from testimator.errors import CONFIG, InputError
from testimator.families.means import posterior
from testimator.rule import Comparison


def threshold(p: Numbers, prior_variance: Numbers, form: str) -> Numbers:
    return (p - (1 / p if form == "printed" else 1)) * (1 + 1 / prior_variance)


def statistic(y: Array, prior_mean: Array, prior_variance: float) -> Numbers:
    """The left side of (8)."""
    shifted = y + prior_mean / prior_variance
    return squared_norm(shifted - shifted.mean(axis=-1, keepdims=True))


def comparison(y: Array, prior_mean: Array, prior_variance: float, form: str) -> Comparison:
    """The general rule; the printed form counts the common mean's variance only once."""
    both = posterior(y, 1.0, prior_mean, prior_variance)
    rule = both.compare()
    estimation = both.common_variance if form == "printed" else rule.estimation_reduced
    return Comparison(estimation, rule.selection_reduced, rule.estimation_full)


def thresholds(groups: list[int], prior_variances: list[Any]) -> pd.DataFrame:
    """With the chance of keeping the reduced model when the true and the prior means are equal."""
    table = pd.DataFrame(
        product(groups, map(float, prior_variances)), columns=["p", "prior_variance"]
    )
    for form in "printed", "consistent":
        table[f"threshold_{form}"] = threshold(table["p"], table["prior_variance"], form)
    for form in "printed", "consistent":
        table[f"keeps_{form}"] = special.chdtr(table["p"] - 1, table[f"threshold_{form}"])
    return table.assign(chi_square_median=special.chdtri(table["p"] - 1, 0.5))


def confirmation(
    rng: np.random.Generator, groups: list[int], prior_variances: list[Any], cases: int
) -> pd.DataFrame:
    """On random cases, how often each threshold decides as the general rule does."""
    rows = []
    for p, variance in product(groups, map(float, prior_variances)):
        y, prior_mean = rng.standard_normal((2, cases, p)) * [[[1]], [[min(variance, 1) / 2]]]
        general = comparison(y, prior_mean, variance, "consistent").keeps_reduced
        row = {"p": p, "prior_variance": variance, "cases": cases}
        for form in "printed", "consistent":
            keeps = statistic(y, prior_mean, variance) <= threshold(p, variance, form)
            row[f"{form}_agrees"] = np.mean(keeps == general)
        below_median = statistic(y, np.zeros(p), np.inf) <= special.chdtri(p - 1, 0.5)
        row |= {"below_chi_square_median": below_median.mean()}
        rows.append(row | {"below_chi_square_median_se": 0.5 / np.sqrt(cases)})
    return pd.DataFrame(rows)


def worked_case(
    rng: np.random.Generator,
    y: list[float],
    prior_mean: list[float],
    prior_variance: float,
    draws: int,
) -> pd.DataFrame:
    """The reduced model's loss for one data set, in each way that the paper gives it."""
    values, centre, p = np.array(y, float), np.array(prior_mean, float), len(y)
    if len(centre) != p:
        raise InputError(
            f"{CONFIG}: key 'example1.worked_case.prior_mean' needs {p} values, like y"
        )
    both = posterior(values, 1.0, centre, prior_variance)
    # (5) from its definition: draws of the common mean's prior, weighted by the likelihood.
    common = centre.mean() + np.sqrt(prior_variance / p) * rng.standard_normal((draws, 1))
    weights = special.softmax(-squared_norm(values - common) / 2)
    errors = squared_norm(common - both.separate)
    simulated = weights @ errors
    # Rotated so that the null reads as in (2), it has one free coordinate, sqrt(p) times the mean.
    rotation = np.linalg.qr(np.ones((p, 1)), mode="complete")[0]
    turned = posterior(values @ rotation, 1.0, centre @ rotation, prior_variance)
    losses = {
        "general rule": both.compare().loss_reduced,
        "(5) by simulation": simulated,
        "rotated to the form (2)": turned.separate_variance[0] + squared_norm(turned.separate[1:]),
        "as (8) implies": comparison(values, centre, prior_variance, "printed").loss_reduced,
        "(9) as printed": comparison(values, -centre, prior_variance, "printed").loss_reduced,
    }
    table = pd.DataFrame({"method": losses.keys(), "loss_reduced": map(float, losses.values())})
    error = np.linalg.norm(weights * (errors - simulated))
    return table.assign(se=np.where(table["method"] == "(5) by simulation", error, 0.0))
