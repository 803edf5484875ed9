"""Losses that are not tied to one model: entropy, and losses averaged over posterior draws."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import special

from testimator.arrays import Array, Numbers, squared_norm
from testimator.errors import InputError


def divergence(excess: Array) -> Array:
    """r log r - r + 1 at r = 1 + excess: a cell's part of the entropy loss (20)."""
    direct = (1 + excess) * np.log1p(np.maximum(excess, -1 + 2**-53)) - excess
    near = np.abs(excess) < 1e-3
    small = excess[near]
    direct[near] = small**2 * (1 / 2 - small * (1 / 6 - small * (1 / 12 - small / 20)))
    return direct


def digamma_gap(a: Array) -> Array:
    """a (digamma(a + 1) - log a), which rises from 0 to 1/2, without its cancellation."""
    inverse = 1 / np.maximum(a, 30)
    square = inverse * inverse
    gap = np.asarray(
        0.5 - inverse * (1 / 12 - square * (1 / 120 - square * (1 / 252 - square / 240)))
    )
    small = a[a < 30]
    gap[a < 30] = small * special.digamma(small + 1) - special.xlogy(small, small)
    return gap


@dataclass(frozen=True)
class DrawLoss:
    """A loss L(theta, estimate), with what rule (14) needs to apply it to posterior draws."""

    value: Callable[[Array, Array], Array]
    """The loss of each row of draws at one estimate."""
    minimiser: Callable[[Array, Array], Array]
    """The Bayes estimate (12)-(13), from the draws and their weights, which sum to one."""
    influence: Callable[[Array, Array, Array], Array]
    """Each draw's first-order pull on that estimate, for the Monte Carlo error."""
    slope: Callable[[Array], Array] | None = None
    """The gradient in theta - estimate, for a loss that depends on nothing else."""


def _quantiles(draws: Array, weights: Array, levels: Numbers) -> Array:
    if np.ptp(weights) == 0:
        return np.quantile(draws, levels, axis=0)
    return np.quantile(draws, levels, axis=0, weights=weights, method="inverted_cdf")


def _median_influence(draws: Array, weights: Array, median: Array) -> Array:
    half_width = squared_norm(weights) ** (1 / 3)
    low, high = _quantiles(draws, weights, [0.5 - half_width, 0.5 + half_width])
    return np.sign(draws - median) * ((high - low) / (4 * half_width))


DRAW_LOSSES = {
    "squared": DrawLoss(
        lambda draws, estimate: squared_norm(draws - estimate),
        lambda draws, weights: weights @ draws,
        lambda draws, weights, mean: draws - mean,
        lambda error: 2 * error,
    ),
    "absolute": DrawLoss(
        lambda draws, estimate: np.abs(draws - estimate).sum(axis=-1),
        lambda draws, weights: _quantiles(draws, weights, 0.5),
        _median_influence,
        np.sign,
    ),
}


def own_loss(function: Callable[[Array, Array], Numbers], trial: Array) -> DrawLoss:
    """A user's loss(theta, estimate), minimised numerically; `trial` has a few draws to try it."""
    value = _over_draws(function, trial)

    def minimiser(draws: Array, weights: Array) -> Array:
        from scipy.optimize import minimize

        start, moves = _quantiles(draws, weights, 0.5), _moves(draws)
        if not len(moves):
            return start
        unit = abs(weights @ value(draws, start)) or 1.0
        found = minimize(
            lambda step: weights @ value(draws, start + step @ moves) / unit,
            np.zeros(len(moves)),
            method="Powell",
            options={"xtol": 1e-7, "ftol": 1e-10},
        )
        if not (found.success and np.isfinite(found.fun) and np.abs(found.x).max() < 1e6):
            raise InputError("the loss has no minimum that could be found; is it bounded below?")
        return start + found.x @ moves

    def influence(draws: Array, weights: Array, estimate: Array) -> Array:
        # Wide steps smooth over a kink, as in a quantile loss.
        steps = 0.1 * _moves(draws)

        def slopes(at: Array) -> Array:
            change = [value(draws, at + step) - value(draws, at - step) for step in steps]
            return np.reshape(change, (len(steps), len(draws)))

        curvature = [(slopes(estimate + s) - slopes(estimate - s)) @ weights / 2 for s in steps]
        inverse = np.linalg.pinv(np.reshape(curvature, (len(steps), len(steps))))
        return -slopes(estimate).T @ inverse @ steps

    return DrawLoss(value, minimiser, influence)


def _moves(draws: Array) -> Array:
    """One posterior standard deviation along each free parameter; copies move together."""
    distinct, copy_of = np.unique(draws, axis=1, return_inverse=True)
    moves = np.equal.outer(np.arange(distinct.shape[1]), copy_of.ravel()) * draws.std(axis=0)
    return moves[np.ptp(distinct, axis=0) > 0]


def _over_draws(
    function: Callable[[Array, Array], Numbers], trial: Array
) -> Callable[[Array, Array], Array]:
    """The user's function on all draws at once where that gives the same, else draw by draw."""

    def singly(draws: Array, estimate: Array) -> Array:
        return np.array([np.sum(function(draw, estimate)) for draw in draws], dtype=float)

    def at_once(draws: Array, estimate: Array) -> Array:
        return np.reshape(function(draws, estimate), (len(draws), -1)).sum(axis=1)

    def attempt(form: Callable[[Array, Array], Array]) -> Array | None:
        try:
            return form(trial, trial.mean(axis=0))
        except (ValueError, IndexError, TypeError):
            return None

    one_by_one, together = attempt(singly), attempt(at_once)
    if together is not None and (one_by_one is None or np.allclose(one_by_one, together, atol=0)):
        return at_once
    return singly
