"""The searches of a binomial or Poisson model, under the entropy loss."""

from bisect import insort
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from testimator.arrays import Array
from testimator.errors import InputError
from testimator.families import expected
from testimator.families.expected import Expectation
from testimator.families.normal import Prior
from testimator.glm import replays
from testimator.glm.bounds import Bounds, is_steady
from testimator.glm.problem import Problem
from testimator.least_squares import Model
from testimator.rule import Comparison
from testimator.submodels import backward, progress, terms
from testimator.submodels.entropy_tree import Tree
from testimator.submodels.found import Found, Submodel
from testimator.submodels.replays import outcomes as normal_outcomes
from testimator.submodels.space import Problem as NormalProblem
from testimator.submodels.space import Space

MOST_TERMS = 40
MOST_CONDITION = 1e6
MOST_COLLINEAR_TERMS = 10
SMALL_SAMPLE = 2000
FEW, FEW_IF_UNSTEADY = 16, 1024
"""So few submodels are simply all fitted."""

SLACK = 0.02
"""What an estimation loss may fall by, beyond the bound that is taken for it."""

ADVICE = "for an exact search; use the method backward, or keep some terms"


def search(problem: Problem, space: Space, method: str, top: int) -> Found:
    return _exact(problem, space, top) if method == "exact" else _backward(problem, space, top)


def _fitted(
    problem: Problem, space: Space, dropped: Array, larger: Model, cut: float = np.inf
) -> Submodel:
    """Its losses against `larger`; if their sum is past `cut`, only roughly."""
    model = space.model(dropped) if dropped.any() else space.full
    deviance = -2 * problem.scaled.log_likelihood(problem.fit(model).eta)
    bic = np.nan if problem.dispersion else deviance + model.size * np.log(problem.sample.n)
    selection = float(problem.selection(model, larger))
    estimation = problem.estimation(model, cut - selection)
    problem.forget(model)
    return Submodel(dropped, model.size, estimation, selection, bic)


def _exact(problem: Problem, space: Space, top: int) -> Found:
    count, is_collinear = len(space.places), space.condition > MOST_CONDITION
    if count > MOST_TERMS:
        raise InputError(f"{count} terms are past this family's limit of {MOST_TERMS} {ADVICE}")
    if is_collinear and count > MOST_COLLINEAR_TERMS:
        limit = MOST_COLLINEAR_TERMS
        raise InputError(f"{count} terms this collinear are past the limit of {limit} {ADVICE}")

    def fitted(dropped: Array, cut: float = np.inf) -> Submodel:
        return _fitted(problem, space, dropped, space.full, cut)

    is_unsteady = problem.sample.n <= SMALL_SAMPLE and not is_steady(problem.fit(space.full))
    few = FEW_IF_UNSTEADY if is_unsteady else FEW
    if is_collinear or space.count <= max(few, top):
        models = _all_fitted(space, fitted, top)
    else:
        tree = Tree(Bounds(problem, space.full), space, fitted, top, SLACK * problem.shrinkage)
        tree.seed()
        if tree.is_too_large():
            raise InputError(f"{count} terms on {problem.sample.n:,} rows are too many {ADVICE}")
        with progress.bar(total=1.0) as bar:
            models = tree.walk(lambda share: bar.update(share - bar.n))
    ranked = sorted(models, key=lambda model: (model.reported_loss, model.size))
    return Found(ranked[:top], [fitted(np.zeros(count, bool))], space.count)


def _all_fitted(space: Space, fitted: Callable[..., Submodel], top: int) -> list[Submodel]:
    """Roughly at first; then closely, in that order, as far as they could be among the best."""
    rough = [fitted(dropped, -np.inf) for dropped in terms.every(space.within)]
    best: list[Submodel] = []
    for model in sorted(rough, key=lambda model: model.selection_loss + model.size / 2):
        cut = best[top - 1].reported_loss + SLACK if len(best) >= top else np.inf
        if model.selection_loss <= cut:
            insort(best, fitted(model.dropped, cut), key=lambda model: model.reported_loss)
    return best


def _backward(problem: Problem, space: Space, top: int) -> Found:
    """The chain (34)-(36): drop the cheapest term until the rule refuses."""
    steps, covered = [_fitted(problem, space, np.zeros(len(space.places), bool), space.full)], 0
    accepted = 1
    for _ in progress.bar(iterable=space.places):
        last = steps[-1]
        steps.append(step := _cheapest(problem, space, last))
        covered += int((~last.dropped).sum())
        if not Comparison(
            step.estimation_loss, step.selection_loss, last.estimation_loss
        ).keeps_reduced:
            break
        accepted += 1
    carried = np.cumsum([step.selection_loss for step in steps]).tolist()
    path = [step._replace(selection_loss=loss) for step, loss in zip(steps, carried, strict=True)]
    return Found(path[:accepted][::-1][:top], path, covered)


def _cheapest(problem: Problem, space: Space, last: Submodel) -> Submodel:
    """Single drops are fitted in the order of their bounds, until none left could be better."""
    larger = space.model(last.dropped) if last.dropped.any() else space.full
    free = np.flatnonzero(~last.dropped & ~(space.within @ ~last.dropped))
    columns = space.membership[free][:, ~(last.dropped @ space.membership)]
    floors = last.estimation_loss - (columns.sum(axis=1) / 2 + SLACK) * problem.shrinkage
    if space.condition <= MOST_CONDITION:
        bounds = Bounds(problem, larger)
        for some in np.array_split(np.arange(len(free)), 1 + len(free) * larger.size**2 // 10**6):
            nearest = bounds.whole.take(np.zeros(len(some), int)).without(columns[some])
            bounds.tighten(nearest, last.estimation_loss - floors[some])
            floors[some] += nearest.bound
    tried: list[Submodel] = []
    for index in np.argsort(floors):
        if any(model.reported_loss < floors[index] for model in tried):
            break
        dropped = last.dropped | (np.arange(len(space.places)) == free[index])
        tried.append(_fitted(problem, space, dropped, larger))
    problem.forget(larger)
    return min(tried, key=lambda model: model.reported_loss)


def expectation(flat: Problem, space: Space, best: Submodel, n0: float | None) -> Expectation:
    """Backward elimination is replayed on the normal approximation around the winner.

    In a small sample, fits lose more and report less than that says; replays of the full fit
    measure by how much.
    """
    winner, smallness = space.model(best.dropped), 1.0
    try:
        needs_replays = replays.needs_replays(flat)
        if n0 is None and needs_replays:
            smallness = replays.real_over_reported(flat, winner)
        elif n0 is None:
            replays.require_no_rare_level(flat, winner)
    except replays.Unreplayable as reason:
        return Expectation(why_not=str(reason))
    triangle, one = replays.as_normal(flat)
    alike = replace(space, full=Model(triangle, space.full.columns))
    normal = NormalProblem(alike, replace(one, coordinates=one.coordinates[None]), Prior(n0), "fit")
    outcomes = normal_outcomes(normal, backward.winners, best.dropped)
    return expected.expectation(best.reported_loss, outcomes * [1, smallness])
