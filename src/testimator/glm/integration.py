"""The correction c to a small sample's estimation loss, by Monte Carlo.

Importance sampling from a t law adapts to a posterior of any width, but fails when it is skewed in
many directions at once. Hamiltonian chains then take over.
"""

from typing import NamedTuple

import numpy as np

from testimator.arrays import Array, squared_norm
from testimator.glm.landscape import Landscape
from testimator.glm.newton import Fit

PAIRS = 1000
MOST_ADAPTATIONS = 25
MOST_ROUNDS = 200
GOOD_SHARE = 0.4
"""Importance sampling serves if its draws are worth this share of their number."""

CHAINS, LEAPS, WARM_UP = 400, 6, 25
MOST_WORK = 1e8
"""Evaluations of a row, which take a second or two."""


class _Draws(NamedTuple):
    points: Array
    log_weights: Array
    fall: Array
    slope: Array


def integrate(fit: Fit, among: Array, target: float) -> tuple[float, float]:
    """c and its standard error, which is `target` or less unless the work runs out."""
    landscape, rng = Landscape(fit, among), np.random.default_rng(0)
    points = MOST_WORK / landscape.cost
    rounds = int(np.clip(points / (2 * PAIRS), 4, MOST_ROUNDS))
    centre, root, share = _adapted(landscape, min(MOST_ADAPTATIONS, rounds // 2), rng)
    moves = int(points / (CHAINS * LEAPS))
    is_narrow = np.linalg.norm(root, 2) < landscape.size / 2  # Chains are slow to cross a plateau.
    if share < GOOD_SHARE and is_narrow and moves > 2 * WARM_UP:
        return _by_chains(landscape, root, target, min(moves, 4 * MOST_ROUNDS), rng)
    kept: list[tuple[Array, ...]] = []
    wanted = 2
    while True:
        kept += [_draw(landscape, centre, root, rng)[1:] for _ in range(wanted - len(kept))]
        parts = (
            np.reshape(part, (-1, 2, PAIRS)).swapaxes(0, 1) for part in zip(*kept, strict=True)
        )
        log_weights, fall, slope = (part.reshape(2, -1) for part in parts)
        correction, error = landscape.correction(weights := _normalised(log_weights), fall, slope)
        if 1 / np.square(weights).sum() < 50:  # Too few draws count for their scatter to be known.
            error = 1.0 + landscape.size
        if error <= target or wanted == rounds:
            return correction, error
        wanted = min(rounds, 4 * wanted, int(1.2 * wanted * (error / target) ** 2) + 1)


def _draw(landscape: Landscape, centre: Array, root: Array, rng: np.random.Generator) -> _Draws:
    """Antithetic pairs from a t law: draw i mirrors draw i + PAIRS."""
    size, df = landscape.size, 4 + landscape.size
    half = rng.standard_normal((PAIRS, size)) / np.sqrt(rng.chisquare(df, (PAIRS, 1)) / df)
    standard = np.concatenate([half, -half])
    fall, gradient = landscape.at(points := centre + standard @ root.T)
    log_weights = (df + size) / 2 * np.log1p(squared_norm(standard) / df) - fall
    return _Draws(points, log_weights, fall, np.vecdot(points, gradient))


def _adapted(
    landscape: Landscape, most: int, rng: np.random.Generator
) -> tuple[Array, Array, float]:
    """A t law's centre and root, moved to the posterior's moments; and what its draws are worth."""
    far, before = landscape.plateaus(), 0.0
    centre, scale = far.sum(axis=0), np.eye(landscape.size) + far.T @ far
    for _ in range(most):
        draws = _draw(landscape, centre, np.linalg.cholesky(scale), rng)
        weights = _normalised(draws.log_weights)
        effective, power = float(1 / (weights @ weights)), 1.0
        while 1 / (weights @ weights) < PAIRS / 10 and power > 1e-3:
            power /= 1.5  # Go only part of the way while a few draws carry all the weight.
            weights = _normalised(power * draws.log_weights)
        centre = weights @ draws.points
        deviations = draws.points - centre
        trust = 1 / (1 + 5 * landscape.size * (weights @ weights))
        scale = trust * (deviations.T * weights) @ deviations + (1 - trust) * scale
        if effective > PAIRS or (power == 1 and effective < 1.1 * before):
            break
        before = effective
    return centre, np.linalg.cholesky(scale), effective / (2 * PAIRS)


def _normalised(log_weights: Array) -> Array:
    weights = np.exp(log_weights - log_weights.max())
    return weights / weights.sum()


def _by_chains(
    landscape: Landscape,
    root: Array,
    target: float,
    most: int,
    rng: np.random.Generator,
) -> tuple[float, float]:
    """Many short chains side by side, which start from the peak and first tune their step."""
    points = np.zeros((CHAINS, landscape.size))
    (fall, gradient), step, sums = landscape.at(points), 0.3, np.zeros((2, 1, CHAINS))
    for move in range(1 - WARM_UP, most - WARM_UP):
        momentum, steps = (
            rng.standard_normal(points.shape),
            step * rng.uniform(0.3, 1.7, (CHAINS, 1)),
        )
        energy, there, pull = fall + squared_norm(momentum) / 2, points, gradient
        with np.errstate(over="ignore", invalid="ignore"):  # A path that flies off is refused.
            for _ in range(LEAPS):
                momentum = momentum - steps / 2 * (pull @ root)
                there = there + steps * (momentum @ root.T)
                depth, pull = landscape.at(there)
                momentum = momentum - steps / 2 * (pull @ root)
            moved = depth + squared_norm(momentum) / 2 - energy < rng.exponential(size=CHAINS)
        points[moved], fall[moved], gradient[moved] = there[moved], depth[moved], pull[moved]
        if move <= 0:
            step *= np.exp(moved.mean() - 0.8)
            continue
        sums[:, 0] += fall, np.vecdot(points, gradient)
        found = landscape.correction(np.full((1, CHAINS), 1 / CHAINS), *sums / move)
        if found[1] <= target and move >= WARM_UP:
            break
    return found
