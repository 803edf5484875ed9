"""All of the tests, and one verdict from them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from testimator.adequacy import single
from testimator.adequacy.auxiliary import FEWEST_DF, JOINT, auxiliary_tests
from testimator.adequacy.calibration import calibrate
from testimator.adequacy.residuals import Regression
from testimator.arrays import Array, Numbers

LEVEL = 0.05
FEWEST_ROWS = 10

_AUXILIARY = {
    ("mean", "shape"): ("mean: powers", "linearity"),
    ("mean", "lag"): ("mean: lagged residual", "independence"),
    ("mean", "trend"): ("mean: trend", "constancy over time"),
    ("mean", JOINT): ("mean: all probes", JOINT),
    ("variance", "shape"): ("variance: predictors", "constant variance"),
    ("variance", "lag"): ("variance: lagged residual", "independence"),
    ("variance", "trend"): ("variance: trend", "constancy over time"),
    ("variance", JOINT): ("variance: all probes", JOINT),
}


@dataclass(frozen=True)
class Probe:
    """One test. Its numbers are NaN when there are too few rows for it."""

    name: str
    assumption: str
    statistic: Numbers
    p_value: Numbers


def probe(
    fitted: Regression, periods: Array | None = None, response_lags: Sequence[int] = ()
) -> list[Probe]:
    """The tests that apply: those of order need `periods`, the rows' whole-numbered times.

    `response_lags` are the places of the columns that hold earlier responses.
    """
    has_rows = fitted.n >= FEWEST_ROWS and fitted.residual_df >= FEWEST_DF
    not_run = (fitted.sd * np.nan,) * 2
    normality = single.anderson_darling(fitted.standardised) if has_rows else not_run
    probes = [Probe("Anderson-Darling", "normality", *normality)]
    tests = auxiliary_tests(fitted, periods)
    if periods is not None and response_lags and has_rows:
        persistence = fitted.coefficients[..., response_lags].sum(axis=-1)
        tests = calibrate(tests, fitted, periods, persistence)
    for key in filter(tests.__contains__, _AUXILIARY):
        outcome = (tests[key].statistic, tests[key].p_value) if has_rows else not_run
        probes.append(Probe(*_AUXILIARY[key], *outcome))
    if periods is None:
        return probes
    if not response_lags:
        follows = np.diff(periods) == 1
        has_pairs = has_rows and follows.sum() >= FEWEST_DF
        outcome = single.durbin_watson(fitted, follows) if has_pairs else not_run
        probes.append(Probe("Durbin-Watson", "independence", *outcome))
    outcome = single.runs(fitted.standardised) if has_rows else not_run
    return [*probes, Probe("runs", "independence", *outcome)]


def adjusted_p_values(probes: Sequence[Probe]) -> Array:
    """Holm's adjustment for the number of tests; the tests lie along the last axis."""
    p_values = np.stack([each.p_value for each in probes], axis=-1)
    order = np.argsort(p_values, axis=-1)
    remaining = np.isfinite(p_values).sum(axis=-1, keepdims=True) - np.arange(len(probes))
    stepped = np.maximum.accumulate(np.take_along_axis(p_values, order, -1) * remaining, axis=-1)
    return np.take_along_axis(np.minimum(stepped, 1), np.argsort(order, axis=-1), -1)


def raises_alarm(probes: Sequence[Probe]) -> Numbers:
    return (adjusted_p_values(probes) <= LEVEL).any(axis=-1)
