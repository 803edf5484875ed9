from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Annotated, Any, NamedTuple, Unpack

import numpy as np
import pandas as pd

from testimator import options
from testimator.analyses import _likelihood
from testimator.analyses._checking import check_fit
from testimator.analyses._checking_counts import check_counts
from testimator.analyses._shared import (
    LOSS_HELP,
    Family,
    Interval,
    Level,
    OrderBy,
    Panel,
    Predict,
    Weights,
)
from testimator.arrays import Array
from testimator.families.expected import Expectation
from testimator.families.normal import Posterior, Prior
from testimator.formulas.frame import ModelFrame, Term
from testimator.formulas.hierarchy import droppable
from testimator.formulas.models import Models
from testimator.formulas.syntax import show
from testimator.least_squares import Fit, Response
from testimator.options import Option
from testimator.reading.files import as_data
from testimator.reading.settings import Reading
from testimator.results.adequacy import Adequacy
from testimator.results.inference import Inference, asked_for
from testimator.results.ranking import Ranking, Step
from testimator.submodels import entropy, normal
from testimator.submodels.found import Found, Submodel
from testimator.submodels.space import LOSSES, Problem, Space

METHODS = ("exact", "backward")


def search(
    data: Annotated[Any, Option("a table with a row per case", options.FILE)],
    full: Annotated[str, Option("the model with every candidate term", options.FORMULA)],
    keep: Annotated[
        str | Sequence[str] | None, Option("terms that every model has", options.NAMES)
    ] = None,
    loss: Annotated[str, Option(LOSS_HELP, options.one_of(*LOSSES))] = "fit",
    n0: Annotated[float | None, Option("the prior's precision; else flat", options.NUMBER)] = None,
    top: Annotated[int, Option("how many models to list", options.NUMBER)] = 10,
    method: Annotated[str, Option("all submodels, or a chain", options.one_of(*METHODS))] = "exact",
    *,
    family: Family = "normal",
    order_by: OrderBy = None,
    panel: Panel = None,
    weights: Weights = None,
    predict: Predict = None,
    interval: Interval = "confidence",
    level: Level = 0.95,
    **reading: Unpack[Reading],
) -> Ranking:
    """Find the submodels with the smallest reported loss.

    `exact` compares each with the full model by (14); `backward` is the chain of tests (34)-(36).

    >>> frame = {"a": range(7), "b": [3, 1, 4, 1, 5, 9, 2], "y": [2, 4, 7, 8, 9, 12, 14]}
    >>> search(frame, "y ~ a + b").terms
    ['a']
    """
    loss, method = options.choice("loss", loss, LOSSES), options.choice("method", method, METHODS)
    n0 = None if n0 is None else options.positive("n0", n0)
    top = options.whole("top", top, 1, 100_000)
    family = _likelihood.family_for(family, loss)
    frame = ModelFrame(as_data(data, **reading), [full], order_by, panel, weights, family)
    scope = Scope.of(Models(frame), options.names(keep), spare_rows=3 if family == "normal" else 0)
    if family == "normal":
        searched = _of_normal(scope, loss, n0, method, top)
    else:
        searched = _of_counts(scope, n0, method, top)
    ranking = _ranking(scope, searched, _likelihood.loss_name(family, loss), method)
    ranking.predictions = asked_for(ranking.inference, predict, interval, level, reading)
    return ranking


@dataclass(frozen=True)
class Scope:
    """The submodels of a frame's formula, and their names."""

    models: Models
    free: list[Term]
    """The terms that may be dropped."""
    space: Space

    @classmethod
    def of(cls, models: Models, keep: list[str], spare_rows: int) -> "Scope":
        full = models.model(0, spare_rows)
        free, within = droppable(models, full, keep)
        place = {column: index for index, column in enumerate(full.columns)}
        places = [[place[column] for column in term.columns] for term in free]
        return cls(models, free, Space(full, places, within))

    @cached_property
    def terms(self) -> dict[str, Term]:
        return {term.name: term for term in self.models.terms(0) if term.factors}

    def names(self, dropped: Array) -> list[str]:
        free = self.free_names
        gone = {free[index] for index in np.flatnonzero(dropped)}
        return [name for name in self.terms if name not in gone]

    @cached_property
    def free_names(self) -> list[str]:
        return [term.name for term in self.free]

    def formula(self, dropped: Array) -> str:
        parsed = self.models.frame.parsed[0]
        parts = [] if self.space.full.has_intercept else ["0"]
        parts += [self.terms[name].code for name in self.names(dropped)]
        parts += [show(offset, quoted=True) for offset in parsed.offsets]
        return f"{show(parsed.response, quoted=True)} ~ {' + '.join(parts) or '1'}"


class Searched(NamedTuple):
    """What a family supplies. The inference has the winner's posterior, and the full model's."""

    found: Found
    expectation: Expectation
    inference: Inference
    adequacy: Adequacy


def _of_normal(scope: Scope, loss: str, n0: float | None, method: str, top: int) -> Searched:
    frame, response, prior = scope.models.frame, scope.models.response, Prior(n0)
    batch = Response(response.n, response.coordinates[None], response.unexplained)
    problem = Problem(scope.space, batch, prior, loss)
    if problem.fit.is_exact.any():
        cause = "fits exactly, so only rounding could rank its submodels"
        raise frame.data.error(f"{frame.formulas[0]!r} {cause}")
    found, expectation = normal.search(problem, method, top)
    dropped = found.ranked[0].dropped
    weight = 1.0 if frame.weights is None else frame.weights.mean()
    best, full = (
        Posterior(Fit(model, response), prior, weight)
        for model in (scope.space.model(dropped), scope.space.full)
    )
    inference = Inference.of(scope.models, [best], 0, full)
    return Searched(
        found, expectation, inference, check_fit(frame, best.fit, scope.formula(dropped))
    )


def _of_counts(scope: Scope, n0: float | None, method: str, top: int) -> Searched:
    frame, space = scope.models.frame, scope.space
    with _likelihood.converging(frame):
        flat = _likelihood.flat_problem(scope.models, space.full, has_prior=n0 is not None)
        problem = flat if n0 is None else replace(flat, n0=n0)
        found = entropy.search(problem, space, method, top)
        _likelihood.notice_doubt(frame, problem.doubt)
        winner, formula = (
            space.model(found.ranked[0].dropped),
            scope.formula(found.ranked[0].dropped),
        )
        best, full = (
            _likelihood.posterior_of(frame, model, fit.coefficients, fit.covariance_root)
            for model, fit in ((each, problem.fit(each)) for each in (winner, space.full))
        )
        return Searched(
            found,
            entropy.expectation(flat, space, found.ranked[0], n0),
            Inference.of(scope.models, [best], 0, full),
            check_counts(frame, flat, winner, formula),
        )


def _ranking(scope: Scope, searched: Searched, loss: str, method: str) -> Ranking:
    frame, found, (best,) = scope.models.frame, searched.found, searched.inference.posteriors
    names = [frame.names[column] for column in best.model.columns]
    return Ranking(
        models=[{"terms": scope.names(model.dropped)} | _figures(model) for model in found.ranked],
        selected_model=scope.formula(found.ranked[0].dropped),
        candidates=list(scope.terms),
        coefficients=pd.DataFrame({"estimate": best.coefficients, "sd": best.sd}, names),
        method=method,
        loss=loss,
        covered=found.covered,
        loss_full=found.path[0].reported_loss,
        n=frame.n,
        steps=_steps(scope, found) if method == "backward" else [],
        expectation=searched.expectation,
        adequacy=searched.adequacy,
        inference=searched.inference,
        notices=frame.data.notices,
    )


def _steps(scope: Scope, found: Found) -> list[Step]:
    return [
        {
            "term": scope.free_names[(after.dropped & ~before.dropped).argmax()],
            "accepted": after.size >= found.ranked[0].size,
        }
        | _figures(after)
        for before, after in pairwise(found.path)
    ]


def _figures(model: Submodel) -> Any:
    names = ("size", "reported_loss", "estimation_loss", "selection_loss", "bic")
    return {name: getattr(model, name) for name in names}
