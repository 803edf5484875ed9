"""The submodels to search, and what a search needs to know of the full model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import TypeAlias

import numpy as np

from testimator.arrays import Array, Numbers
from testimator.families.normal import (
    Loss,
    Posterior,
    Prior,
    compare,
    make_loss,
    prior_fit,
)
from testimator.least_squares import Fit, Model, Response
from testimator.rule import Comparison

LOSSES = ("fit", "difference")


@dataclass(frozen=True)
class Space:
    """A submodel is a row of flags, one for each term, that say which are dropped."""

    full: Model
    places: Sequence[Sequence[int]]
    """For each term that may be dropped, where its columns are in the full model."""
    within: Array
    """Whether term i is a margin of term j, which must then go first."""

    @cached_property
    def membership(self) -> Array:
        """Terms by columns."""
        flags = np.zeros((len(self.places), self.full.size), bool)
        for row, places in zip(flags, self.places, strict=True):
            row[places] = True
        return flags

    @cached_property
    def count(self) -> int:
        """How many submodels there are, the full one among them."""

        @cache
        def among(terms: tuple[int, ...]) -> int:
            related = self.within[np.ix_(terms, terms)]
            if not related.any():
                return 2 ** len(terms)
            pivot = (related.sum(axis=0) + related.sum(axis=1)).argmax()
            # Dropping the pivot settles the terms above it; keeping it settles those below.
            rests = (np.flatnonzero(~side) for side in (related[pivot], related[:, pivot]))
            return sum(among(tuple(terms[i] for i in rest if i != pivot)) for rest in rests)

        return among(tuple(range(len(self.places))))

    @cached_property
    def condition(self) -> float:
        """Of the centred design with columns of one length."""
        return float(np.linalg.cond(self.full.root / np.linalg.norm(self.full.root, axis=0)))

    def model(self, dropped: Array) -> Model:
        kept = np.array(self.full.columns)[~(dropped @ self.membership)]
        return Model(self.full.triangle, kept.tolist())


@dataclass(frozen=True)
class Problem:
    """A space with data, a prior and one of `LOSSES`. The response is a batch, if only of one."""

    space: Space
    response: Response
    prior: Prior
    loss_name: str

    @cached_property
    def loss(self) -> Loss:
        return make_loss(self.loss_name, self.space.full, self.response.n)

    @cached_property
    def fit(self) -> Fit:
        return Fit(self.space.full, self.response)

    @cached_property
    def view(self) -> Array:
        return self.loss.view(self.space.full)

    @cached_property
    def total(self) -> Array:
        return prior_fit(self.fit)[1]

    @cached_property
    def loss_full(self) -> Array:
        return self.loss.estimation(Posterior(self.fit, self.prior))

    def comparison(
        self, rss: Array, size: Array, trace: Array, distance: Array, total: Numbers, rival: Numbers
    ) -> Comparison:
        """Rule (14) from a submodel's least-squares summary, against the loss `rival`.

        `trace` is tr(Q (X'X)^-1), and `distance` is d'Qd between least-squares estimates.
        """
        estimation = self.prior.variance(rss, total, size, self.response.n) * trace
        shrunk = distance if self.prior.n0 is None else self.prior.shrinkage**2 * distance
        return Comparison(estimation, shrunk, rival)

    def refit(self, dropped: Array) -> tuple[Posterior, Comparison]:
        """One submodel by its own QR factorisation, as the pairwise comparison has it."""
        posterior = Posterior(Fit(self.space.model(dropped), self.response), self.prior)
        return posterior, compare(posterior, Posterior(self.fit, self.prior), self.loss)

    def estimates(self, dropped: Array) -> Array:
        """For each response, the quantities of interest under its own submodel."""
        rows = self.space.full.inverse_root
        rows = rows / np.linalg.norm(rows, axis=1, keepdims=True)
        gone = dropped @ self.space.membership
        system = np.where(gone[:, :, None] & gone[:, None], rows @ rows.T, np.eye(len(rows)))
        weights = np.linalg.solve(system, (gone * (self.fit.effects @ rows.T))[..., None])[..., 0]
        prior_effects = prior_fit(self.fit)[0]
        effects = self.fit.effects - weights @ rows
        return (prior_effects + self.prior.shrinkage * (effects - prior_effects)) @ self.view.T

    def with_response(self, response: Response) -> "Problem":
        return replace(self, response=response)


Method: TypeAlias = Callable[[Problem], tuple[Array, Array]]
"""A kind of search: for each response, the terms that it drops and the loss that it reports."""
