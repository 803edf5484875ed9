from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any

import numpy as np
import pandas as pd
from tqdm import tqdm

from testimator import options
from testimator.arrays import Array
from testimator.errors import InputError
from testimator.families.normal import Prior, information_criterion
from testimator.formulas.frame import ModelFrame
from testimator.formulas.hierarchy import droppable
from testimator.formulas.models import Models
from testimator.least_squares import Response
from testimator.options import Option
from testimator.reading.files import as_data
from testimator.results.ranking import Ranking
from testimator.rule import Chain, Comparison
from testimator.submodels import backward, exact, optimism
from testimator.submodels.nodes import MOST_TERMS
from testimator.submodels.space import LOSSES, Method, Problem, Space

METHODS = ("exact", "backward")
MOST_ENUMERATED = 2**32
MOST_COLLINEAR_TERMS = 14
QUICK = 2**16
"""The work of a search, in models evaluated, up to which its optimism is simulated."""


def search(
    data: Annotated[Any, Option("a table with a row per case", options.FILE)],
    full: Annotated[str, Option("the model with every candidate term", options.FORMULA)],
    keep: Annotated[
        str | Sequence[str] | None, Option("terms that every model has", options.NAMES)
    ] = None,
    loss: Annotated[str, Option("what the estimate is for", options.one_of(*LOSSES))] = "fit",
    n0: Annotated[
        float | None, Option("the g-prior's precision; else flat", options.NUMBER)
    ] = None,
    top: Annotated[int, Option("how many models to list", options.NUMBER)] = 10,
    method: Annotated[str, Option("all submodels, or a chain", options.one_of(*METHODS))] = "exact",
) -> Ranking:
    """Find the submodels with the smallest reported loss.

    `exact` compares each with the full model by (14); `backward` is the chain of tests (34)-(36).

    >>> frame = {"a": range(7), "b": [3, 1, 4, 1, 5, 9, 2], "y": [2, 4, 7, 8, 9, 12, 14]}
    >>> search(frame, "y ~ a + b").terms
    ['a']
    """
    loss, method = options.choice("loss", loss, LOSSES), options.choice("method", method, METHODS)
    prior = Prior(None if n0 is None else options.positive("n0", n0))
    top = options.whole("top", top, 1, 100_000)
    design = ModelFrame(as_data(data), [full])
    models = Models(design)
    model = models.model(0, spare_rows=3)
    terms, within = droppable(models, model, options.names(keep))
    place = {column: index for index, column in enumerate(model.columns)}
    space = Space(model, [[place[column] for column in term.columns] for term in terms], within)
    one = models.response
    problem = Problem(space, Response(one.n, one.coordinates[None], one.unexplained), prior, loss)
    if problem.fit.is_exact.any():
        raise design.data.error(f"{full!r} fits exactly, so only rounding could rank its submodels")

    def names(dropped: Array) -> list[str]:
        gone = {terms[index].name for index in np.flatnonzero(dropped)}
        return [term.name for term in design.terms[0] if term.factors and term.name not in gone]

    if method == "exact":
        _require_feasible(problem)
        steps = list(backward.eliminate(problem))
    else:
        eliminating = _progress(iterable=backward.eliminate(problem), total=len(terms))
        steps = backward.until_refused(iter(eliminating))
    path = _path(problem, steps, [term.name for term in terms])
    winners: Method
    if method == "exact":
        order = exact.decision_order(problem, [int(step.term[0]) for step in steps])
        ranked, work = _best(problem, order, top)
        covered, winners = space.count, partial(exact.winners, order=order)
    else:
        depth = int(Chain([step.test for step in steps]).depth[0])
        ranked = [row for row, _ in path[depth::-1]][:top]
        covered = sum(len(terms) - index for index in range(len(steps)))
        work, winners = model.size**3 // 4, backward.winners

    best = problem.refit(ranked[0]["dropped"])[0]
    estimates = {"estimate": best.coefficients[0], "sd": best.sd[0]}
    is_quick = work <= QUICK and space.condition <= exact.MOST_CONDITION
    return Ranking(
        models=[{"terms": names(row["dropped"])} | _without_flags(row) for row in ranked],
        coefficients=pd.DataFrame(estimates, [design.names[c] for c in best.model.columns]),
        method=method,
        loss=loss,
        covered=covered,
        loss_full=float(problem.loss_full[0]),
        n=design.n,
        path=[step | _without_flags(row) for row, step in path],
        simulate_optimism=partial(optimism.estimate, problem, winners, best.fit)
        if is_quick
        else None,
        notices=design.data.notices,
    )


def _require_feasible(problem: Problem) -> None:
    terms, space = len(problem.space.places), problem.space
    if terms > MOST_TERMS:
        cause = f"{terms} terms are past the limit of {MOST_TERMS}"
    elif problem.loss_name != "fit" and space.count > MOST_ENUMERATED:
        cause = f"{space.count:,} submodels are past the limit of {MOST_ENUMERATED:,}"
    elif space.condition > exact.MOST_CONDITION and terms > MOST_COLLINEAR_TERMS:
        cause = f"{terms} terms this collinear are past the limit of {MOST_COLLINEAR_TERMS}"
    else:
        return
    raise InputError(f"{cause} for an exact search; use the method backward, or keep some terms")


def _progress(**options: Any) -> tqdm:
    layout = "Searching: {percentage:3.0f}%|{bar}| {elapsed}"
    return tqdm(delay=2, mininterval=1, miniters=0, leave=False, bar_format=layout, **options)


def _best(problem: Problem, order: list[int], top: int) -> tuple[list[dict[str, Any]], int]:
    """The best models, each fitted afresh, and how many the search evaluated."""
    if problem.space.condition > exact.MOST_CONDITION:
        candidates = exact.every_submodel(problem)
        work = len(candidates)
    else:
        # Two more than asked for, in case the fresh fits change the order at the cut.
        tree = exact.Tree(problem, order, min(top + 2, problem.space.count))
        with _progress(total=1.0) as bar:
            tree.walk(lambda share: bar.update(share - bar.n))
        candidates, work = list(tree.dropped[0]), tree.evaluated
    fits = [(dropped, *problem.refit(dropped)) for dropped in candidates]
    rows = [_row(problem, d, test, each.fit.rss, each.model.size) for d, each, test in fits]
    return sorted(rows, key=lambda row: (row["reported_loss"], row["size"]))[:top], work


def _path(
    problem: Problem, steps: list[backward.Step], names: list[str]
) -> list[tuple[dict[str, Any], dict[str, Any]]]:
    """The full model and the one after each step, with what the rule said of that step."""
    dropped, whole = np.zeros(len(names), bool), Comparison(problem.loss_full, np.zeros(1), None)
    path: list[Any] = [
        (_row(problem, dropped, whole, problem.fit.rss, problem.space.full.size), {})
    ]
    for step, carried in zip(steps, Chain([step.test for step in steps]).steps, strict=True):
        dropped = dropped | (np.arange(len(names)) == step.term[0])
        verdict = {"term": names[step.term[0]], "accepted": bool(step.test.keeps_reduced[0])}
        path.append((_row(problem, dropped, carried, step.rss, step.size[0]), verdict))
    return path


def _row(
    problem: Problem, dropped: Array, test: Comparison, rss: Array, size: int
) -> dict[str, Any]:
    n = problem.response.n
    return {
        "dropped": dropped,
        "size": int(size),
        "reported_loss": float(test.loss_reduced[0]),
        "estimation_loss": float(test.estimation_reduced[0]),
        "selection_loss": float(test.selection_reduced[0]),
        "bic": float(information_criterion(rss[0], size, n, penalty=np.log(n))),
    }


def _without_flags(row: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in row.items() if name != "dropped"}
