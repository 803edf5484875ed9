"""Spanos's joint auxiliary regressions (6)-(7), for the mean and the variance of the residuals.

Every probe is built from standardised quantities, so no p-value depends on origin or units.
"""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from scipy import special

from testimator.adequacy.residuals import Regression
from testimator.arrays import Array, Numbers, squared_norm

FEWEST_DF = 5
"""An auxiliary regression with fewer residual degrees of freedom is not run."""

REDUNDANT = 1e-8
"""A probe with no more than this share of its sum of squares left adds no direction."""

JOINT = "joint"

Key: TypeAlias = tuple[str, str]
"""A regression, "mean" or "variance", and a block of its probes."""


@dataclass(frozen=True)
class FTest:
    """NaN where there are too few rows."""

    statistic: Numbers
    p_value: Numbers


def standardise(series: Array) -> Array:
    centred = series - series.mean(axis=-1, keepdims=True)
    spread = np.sqrt(squared_norm(centred) / series.shape[-1])[..., None]
    return centred / np.where(spread > 0, spread, 1)


def _earlier(series: Array, periods: Array) -> Array:
    """The previous period's value, or the mean, zero, where there is none."""
    earlier = np.zeros_like(series)
    earlier[..., 1:] = series[..., :-1] * (np.diff(periods) == 1)
    return earlier


def _directions(fitted: Regression) -> tuple[list[Array], list[Array]]:
    """The fitted values, unless they are flat; and the predictors, if the rows can afford them."""
    predictors = fitted.columns[fitted.has_intercept :]
    varies = np.all(fitted.signal.std(axis=-1) > 1e-6 * fitted.sd)
    affordable = len(predictors) <= min(10, fitted.n / 10) and (len(predictors) > 1 or not varies)
    singly = [standardise(predictor) for predictor in predictors] if affordable else []
    return [standardise(fitted.signal)] if varies else [], singly


def auxiliary_tests(fitted: Regression, periods: Array | None) -> dict[Key, FTest]:
    """(6) regresses the residuals on the model's columns and on probes, and (7) their size.

    Size is the absolute value, since squares are so skewed that their F tests raise false alarms.
    The lagged residual stands for the lagged response, whose square depends on the origin.
    """
    signal, predictors = _directions(fitted)
    residuals, size = fitted.standardised, np.abs(fitted.standardised)
    of_mean: dict[str, list[Array]] = {}
    of_size: dict[str, list[Array]] = {}
    if periods is not None:
        time = standardise(periods.astype(float))
        for blocks, target in (of_mean, residuals), (of_size, size):
            blocks |= {"trend": [time, time**2], "lag": [_earlier(standardise(target), periods)]}
    constant = [] if fitted.spans_constant else [np.ones(fitted.n)]
    squares = [each**2 for each in signal + predictors]
    of_mean["shape"] = constant + squares + [each * each * each for each in signal]
    of_size["shape"] = (predictors or signal) + [each**2 for each in predictors or signal]

    series = _stack(of_mean, residuals)
    means = _f_tests(of_mean, series, fitted.coordinates(series), fitted.residual_df)
    series = _stack(of_size, size)
    sizes = _f_tests(of_size, series, series.sum(-1, keepdims=True) / fitted.n**0.5, fitted.n - 1)
    both = {"mean": means, "variance": sizes}
    return {(name, block): test for name, tests in both.items() for block, test in tests.items()}


def _stack(blocks: dict[str, list[Array]], target: Array) -> Array:
    probes = [probe for block in blocks.values() for probe in block]
    return np.stack(np.broadcast_arrays(*probes, target), axis=-2)


def _f_tests(
    blocks: dict[str, list[Array]], series: Array, inside: Array, df: int
) -> dict[str, FTest]:
    """Each block given the others, and all together. A block that adds nothing is left out.

    `series` has the probes and, last, the target; `inside` has their coordinates in the model.
    """
    raw = series @ series.mT
    gram = raw - inside @ inside.mT
    floors = REDUNDANT * np.diagonal(raw, axis1=-2, axis2=-1)
    owners = np.repeat(list(blocks), [len(block) for block in blocks.values()])
    rss, usable = _eliminate(gram, floors[..., :-1])
    rss = np.maximum(rss, 1e-6 * floors[..., -1])
    df_left = df - usable.sum(axis=-1)
    is_short = np.min(df_left) < FEWEST_DF
    members = {name: owners == name for name, block in blocks.items() if block}
    members = {name: own for name, own in members.items() if is_short or usable[..., own].any()}
    if len(members) > 1:
        members[JOINT] = np.ones(len(owners), bool)

    def test(own: Array) -> FTest:
        if is_short:
            return FTest(rss * np.nan, rss * np.nan)
        without, _ = _eliminate(gram, np.where(usable & ~own, 0, np.inf))
        count = np.maximum((usable & own).sum(axis=-1), 1)
        gained = np.where(gram[..., -1, -1] > floors[..., -1], np.maximum(without - rss, 0), 0)
        statistic = (gained / count) / (rss / df_left)
        return FTest(statistic, special.fdtrc(count, df_left, statistic))

    return {name: test(own) for name, own in members.items()}


def _eliminate(gram: Array, floors: Array) -> tuple[Numbers, Array]:
    """The target's sum of squares after the probes that clear their floors, and which do."""
    usable = np.zeros(floors.shape, bool)
    for index in range(floors.shape[-1]):
        pivot, column = gram[..., 0, 0], gram[..., 1:, :1]
        usable[..., index] = pivot > floors[..., index]
        divisor = np.where(usable[..., index], pivot, np.inf)[..., None, None]
        gram = gram[..., 1:, 1:] - column * (column.mT / divisor)
    return gram[..., 0, 0], usable
