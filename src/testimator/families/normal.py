"""The normal linear model under a flat prior or the g-prior (18)-(19), and its four losses."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np
from scipy import special

from testimator.arrays import Array, Numbers, squared_norm
from testimator.families import posterior
from testimator.least_squares import CONSTANT, Fit, Model, Response
from testimator.rule import Chain, Comparison

LOSSES = ("fit", "control", "difference", "prediction")


@dataclass(frozen=True)
class Prior:
    """The g-prior with relative precision `n0`, a number or a grid; flat when that is None."""

    n0: Numbers = None

    @property
    def shrinkage(self) -> Numbers:
        """The weight of least squares in the posterior mean."""
        return 1.0 if self.n0 is None else 1 / (1 + self.n0)

    @property
    def pull(self) -> Numbers:
        """The weight of the prior mean."""
        return 0.0 if self.n0 is None else self.n0 / (1 + self.n0)

    def variance(self, rss: Numbers, total: Numbers, size: Numbers, n: int) -> Numbers:
        """The factor of (X'X)^-1 in the posterior covariance.

        `total` is the response's sum of squares about the prior mean.
        """
        if self.n0 is None:
            return rss / (n - 2 - size)
        return (self.shrinkage * rss + self.pull * total) * (self.shrinkage / (n - 2))


FLAT = Prior()


def prior_fit(fit: Fit) -> tuple[Array, Numbers]:
    """The prior mean's effects, and the response's sum of squares about it.

    The prior mean is the mean response, or zero for a model that cannot fit a constant.
    """
    level = np.zeros_like(fit.response.coordinates)
    if fit.model.spans_constant:
        level[..., CONSTANT] = fit.response.coordinates[..., CONSTANT]
    total = fit.response.unexplained + squared_norm(fit.response.coordinates - level)
    return level @ fit.model.basis, total


class Posterior(posterior.Posterior):
    """The t posterior of a model's effects, whose covariance is `variance` times I.

    `weight` is that of an average row, in the units of the user's weights.
    """

    def __init__(self, fit: Fit, prior: Prior = FLAT, weight: float = 1.0) -> None:
        self.fit, self.model, self.prior, self.weight = fit, fit.model, prior, weight
        self.prior_effects, total = prior_fit(fit)
        self.root, self.df = (
            fit.model.to_coefficients,
            fit.residual_df if prior.n0 is None else fit.n,
        )
        self.variance = prior.variance(fit.rss, total, self.model.size, fit.n)

    def mean(self, view: Array) -> Array:
        """The posterior mean of `view` times the effects."""
        fitted = self.fit.effects @ view.T
        if self.prior.n0 is None:
            return fitted
        pull, shrinkage, expected = (
            self.prior.pull,
            self.prior.shrinkage,
            self.prior_effects @ view.T,
        )
        # Step from the nearer end, so that an extreme n0 loses no digits.
        shares = np.stack([pull < 0.5, pull >= 0.5, np.where(pull < 0.5, -pull, shrinkage)], -1)
        return np.einsum("...i,i...j->...j", shares, [fitted, expected, fitted - expected])

    @property
    def coefficients(self) -> Array:
        return self.mean(self.root)

    def predictive(
        self, linear: Array, sd: Array, weights: Numbers, level: float
    ) -> tuple[Array, Array]:
        noise = self.variance / self.prior.shrinkage * self.weight / weights
        return self.interval(linear, np.sqrt(sd**2 + noise), level)


@dataclass(frozen=True)
class Loss:
    """A quadratic loss, as a map from any model's effects to the quantities of interest."""

    view: Callable[[Model], Array]
    log_volume: Callable[[Model], float] | None = None
    """For (17): the log determinant of a model's covariance when its `variance` is one."""

    def estimation(self, posterior: Posterior) -> Numbers:
        if self.log_volume is None:
            return posterior.variance * np.square(self.view(posterior.model)).sum()
        log_scale = special.xlogy(posterior.model.size, posterior.variance)
        return log_scale + self.log_volume(posterior.model)

    def quantities(self, posterior: Posterior) -> Array:
        return posterior.mean(self.view(posterior.model))

    def selection(self, smaller: Posterior, larger: Posterior) -> Numbers:
        """The squared distance of the posterior means, expanded so that a grid costs little."""
        prior, own, other = smaller.prior, self.view(smaller.model).T, self.view(larger.model).T
        of_fits = smaller.fit.effects @ own - larger.fit.effects @ other
        # Two exact fits agree; rounding must not tell them apart.
        of_fits *= ~np.expand_dims(smaller.fit.is_exact, -1)
        distance = prior.shrinkage**2 * squared_norm(of_fits)
        if smaller.model.spans_constant != larger.model.spans_constant:
            of_priors = smaller.prior_effects @ own - larger.prior_effects @ other
            cross = 2 * prior.shrinkage * np.vecdot(of_fits, of_priors)
            distance = np.maximum(
                distance + prior.pull * (cross + prior.pull * squared_norm(of_priors)), 0
            )
        return distance if self.log_volume is None else special.xlogy(1, distance)


def make_loss(name: str, largest: Model, n: int, point: Array | None = None) -> Loss:
    """One of `LOSSES`, for the submodels of `largest`.

    `point` is the control point, with a value for every column of the triangle.
    """
    if name == "fit":
        return Loss(lambda model: model.basis / np.sqrt(n))
    if name == "control":
        assert point is not None
        return Loss(lambda model: (point[model.columns] - model.centre)[None] @ model.inverse_root)

    def log_volume(model: Model) -> float:
        stretch = np.linalg.qr(model.embedding(largest)).R.diagonal()
        return 2 * np.log(np.abs(stretch / model.root.diagonal())).sum()

    return Loss(
        cache(lambda model: model.embedding(largest) @ model.inverse_root),
        cache(log_volume) if name == "prediction" else None,
    )


def compare(
    reduced: Posterior, full: Posterior, loss: Loss, union: Posterior | None = None
) -> Comparison:
    """Rules (4), (16) and (17). Models that are not nested each pay the distance to `union`."""
    return Comparison(
        estimation_reduced=loss.estimation(reduced),
        selection_reduced=loss.selection(reduced, union or full),
        estimation_full=loss.estimation(full),
        selection_full=loss.selection(full, union) if union else None,
        logarithmic=loss.log_volume is not None,
    )


@dataclass(frozen=True)
class Candidates:
    """A full model and ever smaller ones. `largest` is the full one, or a pair's union."""

    models: Sequence[Model]
    largest: Model

    @property
    def are_nested(self) -> bool:
        return self.largest is self.models[0]

    def posteriors(self, response: Response, prior: Prior) -> list[Posterior]:
        return [Posterior(Fit(model, response), prior) for model in self.models]

    def chain(self, response: Response, prior: Prior, loss: Loss) -> Chain:
        union = None if self.are_nested else Posterior(Fit(self.largest, response), prior)
        pairs = pairwise(self.posteriors(response, prior))
        return Chain([compare(smaller, larger, loss, union) for larger, smaller in pairs])


def log_bayes_factor(reduced: Posterior, full: Posterior) -> Numbers:
    """Of the reduced model against the full one, under their g-priors."""
    occam = (full.model.size - reduced.model.size) * np.log1p(1 / full.prior.n0)
    return (occam + full.fit.n * np.log(full.variance / reduced.variance)) / 2


def f_test(reduced: Fit, full: Fit) -> tuple[Numbers, Numbers]:
    """The F statistic and its p-value; NaN when both fits are exact."""
    dropped = full.model.size - reduced.model.size
    gained = np.where(reduced.is_exact, 0.0, squared_norm(full.fitted - reduced.fitted))
    with np.errstate(divide="ignore", invalid="ignore"):
        statistic = (gained / dropped) / (full.rss / full.residual_df)
    return statistic, special.fdtrc(dropped, full.residual_df, statistic)


def implied_f_level(dropped: int, residual_df: int) -> float:
    """Under `fit` and the flat prior, the rule is the test F > v/(v - 2); this is its size."""
    return float(special.fdtrc(dropped, residual_df, residual_df / (residual_df - 2)))


def information_criterion(rss: Numbers, size: int, n: int, penalty: float) -> Numbers:
    """Minus twice the log likelihood, plus `penalty` a coefficient: 2 for AIC, log n for BIC."""
    return special.xlogy(n, 2 * np.pi * np.e * rss / n) + penalty * size
