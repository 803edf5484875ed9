"""Example 3: the entropy rule on the published tables, and identities (26) and (29)."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import integrate, optimize, special

from testimator import examples
from testimator.arrays import Array
from testimator.errors import CONFIG, InputError
from testimator.families.table import Table, TablePosterior
from testimator.losses import digamma_gap


def tables(named: dict[str, dict[str, Any]]) -> pd.DataFrame:
    """The rule across the prior weight, beside the likelihood-ratio test."""
    parts = []
    for name, example in named.items():
        decision: Any = examples.analyse(example)
        test = {"g_squared": decision.test["statistic"], "p_value": decision.test["p_value"]}
        parts.append(
            pd.DataFrame(
                {"table": name, "title": example.get("title", name), **decision.tables()[0], **test}
            )
        )
    return pd.concat(parts)


def expected_log(weights: list[list[float]]) -> pd.DataFrame:
    """E[p log p] for p ~ Beta(a, b): the finite sum (26), the closed form and the integral."""
    rows = []
    for a, b in weights:
        mean, gaps = a / (a + b), digamma_gap(np.array([a, a + b], float))
        rows.append(
            {
                "a": a,
                "b": b,
                "finite_sum": _finite_sum(a, b) if b % 1 == 0 else np.nan,
                "closed_form": mean * (np.log(mean) + gaps[0] / a - gaps[1] / (a + b)),
                "integral": _expectation(_p_log_p, partial(special.betaincinv, a, b)),
            }
        )
    return pd.DataFrame(rows)


def _finite_sum(a: float, b: float) -> float:
    """(26)."""
    return -a / (a + b) * np.sum(1 / (a + 1 + np.arange(b)))


def _p_log_p(p: float) -> float:
    return special.xlogy(p, p)


def _expectation(function: Callable[[float], float], quantile: Callable[[float], float]) -> float:
    return integrate.quad(lambda u: function(quantile(u)), 0, 1, epsabs=1e-12, epsrel=1e-12)[0]


def _multinomial(counts: Array) -> tuple[float, float]:
    """The right side needs only each margin's Beta law, since E0 of p_ij factorises."""
    posterior = TablePosterior(Table(counts), 1.0)
    weights = posterior.weights

    def moments(margin: Array) -> tuple[Array, float]:
        laws = [partial(special.betaincinv, a, weights.n - a) for a in margin]
        means = np.array([_expectation(lambda p: p, law) for law in laws])
        return means, sum(_expectation(_p_log_p, law) for law in laws)

    (rows, row_term), (columns, column_term) = moments(weights.rows), moments(weights.columns)
    cross = rows @ np.log(posterior.full[0]) @ columns
    return posterior.compare().loss_reduced, counts.sum() * (row_term + column_term - cross)


def _common_rate(
    divergence: Callable[[Any, Any], Any], shapes: Array, rates: Array, estimate: Callable[..., Any]
) -> tuple[float, float]:
    """Groups with Gamma posteriors for their rates, against one rate with the pooled posterior."""
    shape, rate = shapes.sum(), rates.sum()
    separate, common = estimate(shapes, rates), np.full(len(shapes), estimate(shape, rate))

    def expected_loss(at: Array) -> float:
        return _expectation(
            lambda true: divergence(true, at).sum(), lambda u: special.gammaincinv(shape, u) / rate
        )

    return expected_loss(common) + divergence(common, separate).sum(), expected_loss(separate)


def identity(counts: list[list[int]], events: list[int], exposures: list[float]) -> pd.DataFrame:
    """Both sides of (29), by quadrature. The Bayes estimates match the mean parameter: (33)."""
    if len(events) != len(exposures) or len(set(map(len, counts))) != 1:
        raise InputError(f"{CONFIG}: key 'example3.identity' has lists of unequal lengths")
    shapes, rates = np.array(events) + 1.0, np.array(exposures) + 1.0
    sides = {
        "multinomial": _multinomial(np.array(counts, float)),
        "Poisson": _common_rate(special.kl_div, shapes, rates, lambda a, b: a / b),
        "exponential": _common_rate(
            lambda true, at: at / true - np.log(at / true) - 1,
            shapes,
            rates,
            lambda a, b: (a - 1) / b,
        ),
    }
    rows = [(family, float(left), right) for family, (left, right) in sides.items()]
    return pd.DataFrame(
        rows, columns=["family", "estimation_plus_selection", "loss_of_full_estimate"]
    )


def bayes_estimates(counts: list[list[int]]) -> pd.DataFrame:
    """(21) and (23) for the first cell, beside the minimisers of the expected entropy loss."""
    posterior = TablePosterior(Table(np.array(counts, float)), 1.0)
    weights = posterior.weights

    def best(weight: float) -> float:
        mean = _expectation(lambda p: p, partial(special.betaincinv, weight, weights.n - weight))

        def loss(estimate: Any) -> Any:
            return -mean * np.log(estimate) - (1 - mean) * np.log(1 - estimate)

        # The complex step gives the slope without rounding error.
        return optimize.brentq(lambda p: loss(p + 1e-30j).imag, 1e-9, 1 - 1e-9, xtol=1e-15)

    rows = [
        ("(21)", posterior.full[0][0, 0], best(weights.counts[0, 0])),
        ("(23)", posterior.reduced[0][0, 0], best(weights.rows[0]) * best(weights.columns[0])),
    ]
    return pd.DataFrame(rows, columns=["estimate", "stated", "minimiser"])


def printed_sums(counts: list[list[int]]) -> pd.DataFrame:
    """(27) and (28), summed term by term with alpha = 1, beside (22), (24) and (25)."""
    cells, n = np.add(counts, 1.0), np.sum(counts)
    total, rows, columns = cells.sum(), cells.sum(axis=1), cells.sum(axis=0)

    def sums(weights: Array) -> float:
        return -sum(_finite_sum(a, total - a) for a in weights.ravel())

    full, reduced = cells / total, np.outer(rows, columns) / total**2
    rule = TablePosterior(Table(np.array(counts, float)), 1.0).compare()
    losses = [
        ("(27)", -n * (sums(rows) + sums(columns) + np.sum(reduced * np.log(full)))),
        ("(28)", -n * (sums(cells) + np.sum(full * np.log(full)))),
    ]
    table = pd.DataFrame(losses, columns=["equation", "printed_sum"])
    return table.assign(from_definitions=[float(rule.loss_reduced), float(rule.loss_full)])
