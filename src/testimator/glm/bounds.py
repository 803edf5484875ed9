"""Lower bounds on the selection losses of all the submodels of a model.

A submodel's selection loss is the divergence of its fit from the larger one. It is at least the
least divergence of any member of the submodel, and that can only grow as more terms are dropped.
The divergence is not convex, so Newton's method may miss its least: the bounds are not proved.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from testimator.arrays import Array, Numbers, squared_norm
from testimator.families.exponential import blocks
from testimator.glm.newton import Fit
from testimator.glm.problem import Problem
from testimator.least_squares import Model, invert

CAUTION = 4
"""The divergence may still fall by this many times what a Newton step promises."""

MOST_STEPS = 6
CLOSE = 0.01

STEADY, WILD = 2, 100
"""Variances of a row's linear predictor."""


def _spreads(fit: Fit) -> Array:
    whitened = (block.T @ fit.inverse_root for _, block in fit.design)
    return np.concatenate(list(map(squared_norm, whitened)))


def is_steady(fit: Fit) -> bool:
    """Whether every row's linear predictor is known well enough for the bounds to be trusted."""
    return bool(_spreads(fit).max() < STEADY)


class Nearest(NamedTuple):
    """For each of a batch of submodels, in the larger model's effects."""

    effects: Array
    """About its member that diverges least."""
    covariance: Array
    """The inverse of the larger fit's information on the columns that it has; zero elsewhere."""
    bound: Array

    def take(self, which: Array | slice) -> "Nearest":
        return Nearest(*(part[which] for part in self))

    def without(self, columns: Array) -> "Nearest":
        """Drop each one's flagged columns by sweeping, in place. The old bounds still hold."""
        effects, covariance, columns = self.effects, self.covariance, columns.copy()
        while (which := np.flatnonzero(columns.any(axis=1))).size:
            pivot = columns[which].argmax(axis=1)
            row = covariance[which, pivot]
            slopes = row / row[range(len(which)), pivot, None]
            effects[which] -= slopes * effects[which, pivot, None]
            whole = slice(None) if len(which) == len(effects) else which
            covariance[whole] -= slopes[:, :, None] * row[:, None]
            covariance[which, :, pivot], columns[which, pivot] = 0, False
        return self


class Bounds:
    def __init__(self, problem: Problem, model: Model) -> None:
        fit, sample = problem.fit(model), problem.scaled
        self.design, self.eta = problem.designs.of(model, may_mix=False), fit.eta
        # No row's divergence is negative, so the wild ones, which mislead Newton, can be faded out.
        fading = (WILD / np.maximum(_spreads(fit), WILD)) ** 4
        self.sample = replace(sample, weights=sample.weights * np.maximum(fading, 1e-12))
        cumulant, _, variance = fit.moments
        self.cumulant, precision = cumulant @ self.sample.weights, variance * self.sample.weights
        information = sum((block * precision[rows]) @ block.T for rows, block in fit.design)
        mapping = np.linalg.solve(self.design.to_coefficients, fit.design.to_coefficients)
        root = mapping @ invert(np.linalg.cholesky(information).T)
        self.effects = mapping @ fit.effects
        self.whole = Nearest(self.effects[None], (root @ root.T)[None], np.zeros(1))

    def _divergence(self, effects: Array) -> tuple[Array, Array]:
        """With its gradient."""
        change = effects - self.effects
        total, gradient = np.full(len(change), self.cumulant), np.zeros(change.shape)
        for rows, block in self.design:
            weights = self.sample.weights[rows]
            for some in blocks(len(change), 1 + 8000 // len(weights)):
                moved = change[some] @ block
                cumulant, mean, variance = self.sample.family.moments(self.eta[rows] + moved)
                total[some] += (mean * moved - cumulant) @ weights
                gradient[some] += (variance * moved * weights) @ block.T
        return total, gradient

    def tighten(self, nearest: Nearest, room: Numbers) -> None:
        """Raise the bounds in place, by Newton steps, while one might yet pass its `room`."""
        effects, covariance, bound = nearest
        going, room = np.arange(len(bound)), np.broadcast_to(room, bound.shape)
        for _ in range(MOST_STEPS):
            divergence, gradient = self._divergence(effects[going])
            own = covariance if len(going) == len(bound) else covariance[going]
            step = (own @ gradient[..., None])[..., 0]
            promise = np.vecdot(step, gradient) / 2
            is_safe = promise < divergence
            effects[going] -= step * is_safe[:, None]
            bound[going] = np.fmax(bound[going], divergence - CAUTION * promise)
            undecided = (bound[going] <= room[going]) & (divergence > room[going])
            going = going[undecided & is_safe & (CAUTION * promise > CLOSE)]
            if not going.size:
                break
