"""Maximum likelihood by Newton's method, for one response or a batch of them.

Under the entropy loss and a flat prior this is the Bayes estimate, by (33).
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import solve_triangular

from testimator.arrays import Array, Numbers
from testimator.families.exponential import Sample, blocks
from testimator.glm.design import Design
from testimator.least_squares import invert

MOST_STEPS = 200
MANY_ROWS = 100_000
PILOT_ROWS, RUN = 60_000, 16
"""The pilot's rows come in runs, which are read faster than single ones."""

FLAT = 3e-12
"""Long steps that gain this share of the sample's information will find no maximum."""


@dataclass(frozen=True)
class Fit:
    design: Design
    sample: Sample
    effects: Array
    information: Array
    converged: Numbers
    runaway: Array
    """The direction in which the likelihood rises for ever, if there is one; else zeros."""

    @property
    def separated(self) -> Numbers:
        return self.runaway.any(axis=-1)

    @cached_property
    def eta(self) -> Array:
        return self.design.times(self.effects) + self.sample.offset

    @property
    def log_likelihood(self) -> float:
        return self.sample.log_likelihood(self.eta)

    @cached_property
    def moments(self) -> Array:
        """The family's moments of every row, stacked."""
        moments = np.empty((3, *self.eta.shape))
        for rows in blocks(self.design.n):
            moments[..., rows] = self.sample.family.moments(self.eta[..., rows])
        return moments

    @cached_property
    def root(self) -> Array:
        return np.linalg.cholesky(self.information).T

    @cached_property
    def inverse_root(self) -> Array:
        """Its product with its transpose is the inverse of the information."""
        return invert(self.root)

    def whitened(self, coefficients: Array) -> Array:
        """A vector of coefficients, or columns of them, where the information is the identity."""
        return self.root @ solve_triangular(self.design.to_coefficients, coefficients)

    @property
    def coefficients(self) -> Array:
        return self.effects @ self.design.to_coefficients.T

    @property
    def covariance_root(self) -> Array:
        return self.design.to_coefficients @ self.inverse_root


def maximise(
    design: Design,
    sample: Sample,
    start: Array | None = None,
    settled: float | None = None,
    has_maximum: bool = False,
) -> Fit:
    """A step that does not climb is halved. Each response of a batch stops by itself.

    `settled` replaces `last_move`. With `has_maximum`, no plateau is taken for separation.
    """
    y = np.atleast_2d(sample.y)
    if start is None:
        start = from_pilot(design, sample) if _is_large(sample) else _first_guess(design, sample)
    batch, size = len(y), design.size
    effects = np.array(np.broadcast_to(start, (batch, size)))
    step, runaway = np.zeros((2, batch, size))
    information, height = np.zeros((batch, size, size)), np.full(batch, -np.inf)
    converged, idle, going = np.zeros(batch, bool), np.zeros(batch, int), np.arange(batch)
    settled, flat = settled or last_move(sample), min(FLAT * _events(sample), 1e-6)
    for _ in range(MOST_STEPS):
        active = sample.with_response(y if len(going) == batch else y[going])
        reached, score, curvature = _evaluate(design, active, effects[going] + step[going])
        # A short Newton step always climbs, even if rounding hides it.
        is_short = np.abs(step[going]) @ design.reach < 0.5
        rose = is_short | (reached >= height[going] - 1e-11 * np.abs(reached))
        step[going[~rose]] /= 2
        moved, score = going[rose], score[rose]
        effects[moved] += step[moved]
        height[moved], information[moved] = reached[rose], curvature[rose]
        step[moved] = _newton_step(curvature[rose], score)
        length, gain = _length(design, step[moved]), np.vecdot(step[moved], score)
        # One far-out row can make a single step look long, but not several in a row.
        idle[moved] = (idle[moved] + 1) * (
            (length > 0.1) & (np.abs(gain) < flat) & (not has_maximum)
        )
        is_still = (np.abs(gain) < 1e-10 * flat) & (idle[moved] < 2)
        done, lost = moved[(length < settled) | is_still], moved[idle[moved] > 2]
        effects[done] += step[done]
        converged[done], runaway[lost] = True, step[lost]
        going = going[~converged[going] & ~runaway[going].any(axis=1)]
        if not going.size:
            break
    which = 0 if sample.y.ndim == 1 else slice(None)
    return Fit(design, sample, effects[which], information[which], converged[which], runaway[which])


def _is_large(sample: Sample) -> bool:
    return sample.n >= MANY_ROWS and sample.y.ndim == 1


def last_move(sample: Sample) -> float:
    """The most by which the last step moves a row along any column.

    The estimate is left with about its square as error. The information dates from before it.
    """
    return 1e-4 if _is_large(sample) else 1e-7


def _length(design: Design, step: Array) -> Numbers:
    return np.max(np.abs(step) * design.reach, axis=-1, initial=0)


def _events(sample: Sample) -> float:
    """About the information on an intercept, and at least that of one row."""
    return float(max(np.abs(sample.y @ sample.weights).mean(), sample.weights.mean()))


def _evaluate(design: Design, sample: Sample, effects: Array) -> tuple[Array, Array, Array]:
    """The log likelihood, the score and the information, in one pass."""
    height, score = np.zeros(effects.shape[:-1]), np.zeros(effects.shape)
    information = np.zeros((*effects.shape, design.size))
    for rows, block in design:
        y, weights = sample.y[..., rows], np.ascontiguousarray(sample.weights[rows])
        eta = effects @ block + sample.offset[rows]
        cumulant, mean, variance = sample.family.moments(eta)
        height += (y * eta - cumulant) @ weights
        score += ((y - mean) * weights) @ block.T
        weighted = block * np.sqrt(variance * weights)[..., None, :]
        information += weighted @ weighted.mT
    return height, score, information


def _score(design: Design, sample: Sample, effects: Array) -> Array:
    score = np.zeros(design.size)
    for rows, block in design:
        mean = sample.family.mean(effects @ block + sample.offset[rows])
        score += block @ ((sample.y[rows] - mean) * sample.weights[rows])
    return score


def _newton_step(information: Array, score: Array) -> Array:
    identity = np.eye(score.shape[-1])
    # The last digit of the diagonal keeps a matrix that rounding has made singular solvable.
    steadied = information * (1 + 1e-15 * identity) + 1e-300 * identity
    return np.linalg.solve(steadied, score[..., None])[..., 0]


def _first_guess(design: Design, sample: Sample) -> Array:
    """Weighted least squares on the link of the responses, drawn in from the ends of the range."""
    family, weights = sample.family, sample.weights / sample.weights.mean()
    y = np.atleast_2d(sample.y).mean(axis=0)
    level = np.clip(y @ weights / sample.n, 1e-9, family.most - 1e-9)
    eta = family.link((weights * y + level) / (weights + 1))
    precision = weights * family.moments(eta)[2]
    gram, moments = np.zeros((design.size, design.size)), np.zeros(design.size)
    for rows, block in design:
        weighted = block * precision[rows]
        gram += weighted @ block.T
        moments += weighted @ (eta - sample.offset)[rows]
    return _newton_step(gram, moments)


def from_pilot(design: Design, sample: Sample, larger: Fit | None = None) -> Array:
    """Fit some of the rows, and step on with their information: it is the costly part of a pass.

    A larger model's fitted means have the data's sufficient statistics, without their noise.
    """
    runs = min(PILOT_ROWS, design.n // 8) // RUN
    starts = np.sort(np.random.default_rng(0).integers(design.n - RUN, size=runs))
    rows = np.add.outer(starts, np.arange(RUN)).ravel()
    some = sample.rows(rows)
    if larger is not None:
        some = some.with_response(sample.family.mean(larger.eta[rows]))
    pilot = maximise(design.rows(rows), some, settled=0.01)
    if not pilot.converged or not (pilot.information.diagonal() > 0).all():
        return _first_guess(design, sample)
    information = pilot.information * (sample.weights.sum() / pilot.sample.weights.sum())
    effects, step, gain = pilot.effects, np.zeros(design.size), np.inf
    for _ in range(5):
        score = _score(design, sample, effects + step)
        further = _newton_step(information, score)
        if not further @ score < gain / 4:  # The pilot has missed something, such as a rare level.
            return effects
        before, gain = gain, float(further @ score)
        effects, step = effects + step, further
        if (
            before < np.inf
            and _length(design, step) * np.sqrt(gain / before) < last_move(sample) / 2
        ):
            return effects + step
    return effects
