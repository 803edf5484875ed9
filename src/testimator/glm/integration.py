"""The estimation loss of a small sample, by importance sampling from a t law that adapts.

Let D be the fall of the log likelihood from its peak, and S its slope along the ray from there.
Under the posterior E[S] = k exactly, and for a normal posterior D = S/2. So c = E[D - S/2] is the
mean of something small, and S serves as a control variate besides.
"""

from typing import NamedTuple

import numpy as np

from testimator.arrays import Array, squared_norm
from testimator.families.exponential import blocks
from testimator.glm.newton import Fit

PAIRS = 1000
MOST_ADAPTATIONS = 25
MOST_ROUNDS = 200
MOST_WORK = 1e8
"""Draws times rows, which take a second or two."""


class _Draws(NamedTuple):
    points: Array
    log_weights: Array
    fall: Array
    slope: Array


class _Posterior:
    """In coordinates where the information is the identity; rows not `among` these are normal."""

    def __init__(self, fit: Fit, among: Array) -> None:
        self.sample, self.eta = fit.sample.rows(among), fit.eta[among]
        self.columns = fit.inverse_root.T @ fit.design.rows(among).whole()
        self.cumulant, self.mean, variance = self.sample.family.moments(self.eta)
        own = (self.columns * (variance * self.sample.weights)) @ self.columns.T
        self.others = (np.eye(len(own)) - own) * (len(among) < fit.design.n)

    def draw(self, centre: Array, root: Array, rng: np.random.Generator) -> _Draws:
        """Antithetic pairs from a t law: draw i mirrors draw i + PAIRS."""
        size, weights = len(centre), self.sample.weights
        df = 4 + size
        half = rng.standard_normal((PAIRS, size)) / np.sqrt(rng.chisquare(df, (PAIRS, 1)) / df)
        standard = np.concatenate([half, -half])
        points = centre + standard @ root.T
        slope = np.vecdot(points @ self.others, points)
        fall = slope / 2
        for some in blocks(len(points), 1 + 16_000 // len(weights)):
            change = points[some] @ self.columns
            cumulant, mean, _ = self.sample.family.moments(self.eta + change)
            fall[some] += (cumulant - self.cumulant - self.mean * change) @ weights
            slope[some] += ((mean - self.mean) * change) @ weights
        log_weights = (df + size) / 2 * np.log1p(squared_norm(standard) / df) - fall
        return _Draws(points, log_weights, fall, slope)


def integrate(fit: Fit, among: Array, target: float) -> tuple[float, float]:
    """c and its standard error, which is `target` or less unless the work runs out."""
    posterior, size, rng = _Posterior(fit, among), fit.design.size, np.random.default_rng(0)
    rounds = int(np.clip(MOST_WORK / (2 * PAIRS * (len(among) + size)), 4, MOST_ROUNDS))
    centre, root = _adapted(posterior, size, min(MOST_ADAPTATIONS, rounds // 2), rng)
    kept: list[tuple[Array, ...]] = []
    wanted = 2
    while True:
        kept += [posterior.draw(centre, root, rng)[1:] for _ in range(wanted - len(kept))]
        log_weights, fall, slope = np.transpose(kept, (1, 0, 2))
        correction, error = _estimate(log_weights, fall, slope, size)
        if error <= target or wanted == rounds:
            return correction, error
        wanted = min(rounds, 4 * wanted, int(1.2 * wanted * (error / target) ** 2) + 1)


def _adapted(
    posterior: _Posterior, size: int, most: int, rng: np.random.Generator
) -> tuple[Array, Array]:
    """The t law's centre and root, moved to the posterior's moments until they fit no better."""
    centre, scale, before = np.zeros(size), np.eye(size), 0.0
    for _ in range(most):
        draws = posterior.draw(centre, np.linalg.cholesky(scale), rng)
        weights = _normalised(draws.log_weights)
        effective, power = float(1 / (weights @ weights)), 1.0
        while 1 / (weights @ weights) < PAIRS / 10 and power > 1e-3:
            power /= 1.5  # Go only part of the way while a few draws carry all the weight.
            weights = _normalised(power * draws.log_weights)
        centre = weights @ draws.points
        deviations = draws.points - centre
        trust = 1 / (1 + 5 * size * (weights @ weights))
        scale = trust * (deviations.T * weights) @ deviations + (1 - trust) * scale
        if effective > PAIRS or (power == 1 and effective < 1.1 * before):
            break
        before = effective
    return centre, np.linalg.cholesky(scale)


def _normalised(log_weights: Array) -> Array:
    weights = np.exp(log_weights - log_weights.max())
    return weights / weights.sum()


def _estimate(log_weights: Array, fall: Array, slope: Array, size: int) -> tuple[float, float]:
    """The weighted mean of D, regressed on S to where S = k. Each array is rounds by draws."""
    weights = _normalised(log_weights)

    def mean_and_errors(values: Array) -> tuple[float, Array]:
        mean = (weights * values).sum()
        return mean, (weights * (values - mean)).reshape(-1, 2, PAIRS).sum(axis=1).ravel()

    (mean_fall, fall_errors), (mean_slope, slope_errors) = map(mean_and_errors, (fall, slope))
    if 1 / np.square(weights).sum() < 50:  # Too few draws count for their scatter to be known.
        return mean_fall - mean_slope / 2, 1.0 + size
    share = (fall_errors @ slope_errors) / (slope_errors @ slope_errors)
    error = np.linalg.norm(fall_errors - share * slope_errors)
    return float(mean_fall - share * (mean_slope - size) - size / 2), float(error)
