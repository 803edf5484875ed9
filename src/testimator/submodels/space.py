"""The submodels to search, and what a search needs to know of the full model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np

from testimator.arrays import Array, Numbers
from testimator.families.normal import (
    Loss,
    Posterior,
    Prior,
    compare,
    information_criterion,
    make_loss,
    prior_fit,
)
from testimator.least_squares import Fit, Model, Response
from testimator.rule import Comparison
from testimator.submodels import terms
from testimator.submodels.found import Submodel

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
        return terms.count(self.within)

    @cached_property
    def condition(self) -> float:
        """Of the centred design with columns of one length."""
        return float(np.linalg.cond(self.full.root / np.linalg.norm(self.full.root, axis=0)))

    @cached_property
    def directions(self) -> Array:
        """Row j is the unit vector of effects that goes when column j is dropped."""
        rows = self.full.inverse_root
        return rows / np.linalg.norm(rows, axis=1, keepdims=True)

    def model(self, dropped: Array) -> Model:
        kept = np.array(self.full.columns)[~(dropped @ self.membership)]
        return Model(self.full.triangle, kept.tolist())

    def keeping(self, kept: Array) -> "Space":
        """The submodels that have some terms, whose margins are among them."""
        places = [each for each, is_kept in zip(self.places, kept, strict=True) if not is_kept]
        return Space(self.full, places, self.within[np.ix_(~kept, ~kept)])

    def without(self, dropped: Array) -> "Space":
        """The submodels of a submodel."""
        position, rest = (~(dropped @ self.membership)).cumsum() - 1, self.keeping(dropped)
        places = [position[each].tolist() for each in rest.places]
        return Space(self.model(dropped), places, rest.within)

    def bases(self, dropped: Array) -> tuple[Array, Array]:
        """Each submodel's orthonormal basis in the full model's effects, padded; and its size."""
        gone = dropped @ self.membership
        size = self.full.size - gone.sum(axis=1)
        kept_first = self.full.root.T[np.argsort(gone, axis=1, kind="stable")[:, : size.max()]].mT
        return np.linalg.qr(kept_first).Q * (np.arange(size.max()) < size[:, None, None]), size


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

    def posterior(self, dropped: Array) -> Posterior:
        return Posterior(Fit(self.space.model(dropped), self.response), self.prior)

    def submodel(self, dropped: Array) -> Submodel:
        """For the first response, by its own QR factorisation, as a pairwise comparison has it."""
        posterior = self.posterior(dropped)
        test = compare(posterior, Posterior(self.fit, self.prior), self.loss)
        return self.described(dropped, test, posterior.fit.rss)

    def described(self, dropped: Array, test: Comparison, rss: Array) -> Submodel:
        n, size = self.response.n, self.space.full.size - int(self.space.membership[dropped].sum())
        losses = float(test.estimation_reduced[0]), float(test.selection_reduced[0])
        bic = information_criterion(rss[0], size, n, penalty=np.log(n))
        return Submodel(dropped, size, *losses, float(bic))

    @property
    def whole(self) -> Submodel:
        test = Comparison(self.loss_full, np.zeros(1), None)
        return self.described(np.zeros(len(self.space.places), bool), test, self.fit.rss)

    def estimates(self, dropped: Array) -> tuple[Array, Array]:
        """For each response, the quantities of interest under its own submodel; and its trace."""
        bases, prior_effects = self.space.bases(dropped)[0], prior_fit(self.fit)[0]
        effects = (self.fit.effects[:, None] @ bases @ bases.mT)[:, 0]
        effects = prior_effects + self.prior.shrinkage * (effects - prior_effects)
        return effects @ self.view.T, self.traces(bases)

    def traces(self, bases: Array) -> Array:
        """tr(Q (X'X)^-1) for each submodel."""
        return np.square(self.view @ bases).sum(axis=(1, 2))

    def member(self, index: int) -> "Problem":
        """With one response of the batch."""
        n, rows = self.response.n, slice(index, index + 1)
        parts = self.response.coordinates[rows], self.response.unexplained[rows]
        return self.with_response(Response(n, *parts))

    def with_response(self, response: Response) -> "Problem":
        return replace(self, response=response)


Method: TypeAlias = Callable[[Problem], tuple[Array, Array]]
"""A kind of search: for each response, the terms that it drops and the loss that it reports."""
