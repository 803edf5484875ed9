"""Data under a family and a prior: the fits and entropy losses of the submodels of one model."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from testimator.arrays import Array, Numbers
from testimator.families.binomial import Binomial
from testimator.families.exponential import Family, Sample
from testimator.families.poisson import Poisson
from testimator.glm.design import Design, Designs
from testimator.glm.estimation import Estimation, estimation_loss
from testimator.glm.newton import MANY_ROWS, Fit, from_pilot, maximise
from testimator.glm.separation import reconsidered
from testimator.least_squares import CONSTANT, Model

FAMILIES: dict[str, Family] = {family.name: family for family in (Binomial(), Poisson())}


class NoEstimate(Exception):
    """A model's likelihood has no maximum that Newton's method could find."""


def with_prior(sample: Sample, n0: float | None) -> Sample:
    """The conjugate prior: each row gains n0 times its weight, at the intercept-only fit."""
    if n0 is None:
        return sample
    centre = maximise(Design.plain(np.ones((sample.n, 1))), sample).eta
    return sample.with_response((sample.y + n0 * sample.family.mean(centre)) / (1 + n0)).scaled(
        1 + n0
    )


@dataclass(frozen=True)
class Problem:
    """The models are on a triangle of `columns`, and all lie within `largest`."""

    columns: Sequence[Array]
    sample: Sample
    largest: Model
    dispersion: float | None = None
    """A quasi family divides the log likelihood by this."""
    n0: float | None = None
    _fits: dict[tuple[int, ...], Fit] = field(default_factory=dict, init=False)
    _estimations: dict[tuple[int, ...], Estimation] = field(default_factory=dict, init=False)

    @cached_property
    def scaled(self) -> Sample:
        """The sample whose rows the loss is summed over."""
        return self.sample.scaled(1 / (self.dispersion or 1))

    @cached_property
    def augmented(self) -> Sample:
        """The sample whose likelihood is the posterior."""
        return with_prior(self.scaled, self.n0)

    @property
    def shrinkage(self) -> float:
        """The real rows' share of the posterior's information."""
        return 1 / (1 + (self.n0 or 0))

    @cached_property
    def designs(self) -> Designs:
        return Designs(self.columns)

    def attempt(self, model: Model) -> Fit:
        """The fit, which may not have converged."""
        if (key := tuple(model.columns)) not in self._fits:
            design = self.designs.of(model)
            start = None if model is self.largest else self._start(model, design)
            fit = maximise(design, self.augmented, start)
            if start is not None and not fit.converged:
                fit = maximise(design, self.augmented)
            self._fits[key] = reconsidered(fit) if fit.separated else fit
        return self._fits[key]

    def fit(self, model: Model) -> Fit:
        if not (fit := self.attempt(model)).converged:
            raise NoEstimate
        return fit

    @property
    def has_estimate(self) -> bool:
        return bool(self.attempt(self.largest).converged)

    def around(self, truth: Model, n0: float | None = None) -> "Problem":
        """The problem whose responses are one model's fitted means."""
        mean = self.sample.family.mean(self.fit(truth).eta)
        return replace(self, sample=self.sample.with_response(mean), n0=n0)

    def forget(self, model: Model) -> None:
        """Free the rows that a fit holds."""
        if model is not self.largest:
            self._fits.pop(tuple(model.columns), None)

    def _start(self, model: Model, design: Design) -> Array | None:
        """From the largest fit: the maximum of its quadratic approximation, if that is near."""
        whole = self.attempt(self.largest)
        if not whole.converged or not model.size:
            return None
        if design.n >= MANY_ROWS:
            return from_pilot(design, self.augmented, whole)
        within = self.largest.combinations(model.columns).T @ design.to_coefficients
        seen, peak = whole.whitened(within), whole.whitened(whole.coefficients)
        basis, root = np.linalg.qr(seen)
        fall = peak @ peak - np.square(peak @ basis).sum()
        constant = whole.whitened(self.largest.combinations([CONSTANT])[0])
        is_near = fall < 0.1 * constant @ constant  # Their ratio is a row's mean square move.
        return np.linalg.solve(root, peak @ basis) if is_near else None

    def estimation(self, model: Model, ceiling: float = np.inf) -> float:
        """A loss past `ceiling` is of no interest, so it may be rough, and is not kept."""
        key, ceiling = tuple(model.columns), ceiling / self.shrinkage
        found = self._estimations.get(key) or estimation_loss(self.fit(model), ceiling)
        if found.loss <= ceiling:
            self._estimations[key] = found
        return found.loss * self.shrinkage

    @property
    def doubt(self) -> float:
        """The most by which an estimation loss so far may be off, if that is past the tolerance."""
        rough = [each.error for each in self._estimations.values() if not each.is_accurate]
        return max(rough, default=0.0) * self.shrinkage

    def selection(self, smaller: Model, larger: Model) -> Numbers:
        """(32): the loss of the larger fit, were the smaller one true."""
        return self.scaled.entropy_loss(self.fit(smaller).eta, self.fit(larger).eta)
