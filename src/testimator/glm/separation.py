"""Separation: a direction in which the likelihood rises for ever, so that no estimate exists."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from testimator.arrays import Array
from testimator.glm.newton import Fit, maximise

FARTHEST_ETA = 1e12
"""Past this, the rounding of one row's linear predictor would show in the losses."""


def certain_rows(fit: Fit) -> Array:
    """Flags the rows whose fitted means run off to an end of the range."""
    moves = np.abs(fit.design.times(fit.runaway))
    return (moves > 0.1) & ((fit.sample.y == 0) | (fit.sample.y == fit.sample.family.most))


def reconsidered(fit: Fit) -> Fit:
    """Rows with extreme predictors can mimic separation. There is none if the rest have a fit."""
    design, sample, rest = fit.design, fit.sample, np.flatnonzero(~certain_rows(fit))
    if design.mix is not None or not (inner := design.rows(rest)).has_full_rank:
        return fit
    if not (without := maximise(inner, sample.rows(rest))).converged:
        return fit
    start = max(fit, replace(fit, effects=without.effects), key=lambda each: each.log_likelihood)
    fit = maximise(design, sample, start.effects, has_maximum=True)
    return replace(fit, converged=fit.converged and np.abs(fit.eta).max() < FARTHEST_ETA)


def culprits(
    fit: Fit, places: Mapping[str, Sequence[int]], separates: Callable[[list[str]], bool]
) -> list[str]:
    """Terms that separate the rows, none of which could be spared.

    `places` are each term's columns in the fit, and `separates` fits a model of some terms.
    """
    direction = fit.design.to_coefficients @ fit.runaway
    pull = np.abs(direction) * [np.ptp(column.astype(float)) for column in fit.design.columns]
    suspects = sorted(places, key=lambda name: -pull[places[name]].max(initial=0))
    count = 1
    while count < len(suspects) and not separates(suspects[:count]):
        count *= 2
    guilty = suspects[:count]
    for name in reversed(suspects[:count]):
        rest = [other for other in guilty if other != name]
        if rest and separates(rest):
            guilty = rest
    return [name for name in places if name in guilty]


def chance_of_a_blank_level(fit: Fit, columns: Sequence[Array]) -> float:
    """That a new sample has only zeros, or only successes, where some dummy column is one."""
    sample, spared = fit.sample, 1.0
    for column in columns:
        if column[:100].min() >= 0 and np.isin(column[:100], (0, 1)).all():
            rows = np.flatnonzero(column)
            eta, weights = fit.eta[rows], sample.weights[rows]
            cumulant = weights @ sample.family.moments(eta)[0]
            spared *= -np.expm1(-cumulant)
            if sample.family.most == 1:
                spared *= -np.expm1(weights @ eta - cumulant)
    return float(1 - spared)
