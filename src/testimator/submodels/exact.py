"""The best submodels by rule (14), exactly: every one is evaluated, or bounded away."""

import numpy as np

from testimator.arrays import Array, squared_norm
from testimator.errors import InputError
from testimator.submodels import terms
from testimator.submodels.found import Found
from testimator.submodels.space import Problem, Space

MOST_TERMS = 70
MOST_ENUMERATED = 2**32
MOST_STACK = 2**26
"""Terms times squared columns: the numbers that the tree holds."""

MOST_CONDITION = 1e5
"""The tree squares the design's condition number; past this, each model needs its own QR."""

MOST_COLLINEAR = 2**14
SMALL = 2**18
"""Submodels times squared columns, up to which a QR of each is quicker than loading Numba."""


def search(problem: Problem, top: int) -> tuple[Found, float]:
    """Also gives the work that it took, in the tree's units."""
    _require_feasible(problem)
    space = problem.space
    # Two more than asked for, in case the fresh fits change the order at the cut.
    wanted = min(top + 2, space.count)
    if _takes_each_in_turn(space):
        dropped = terms.every(space.within)
        candidates = dropped[np.argsort(_losses(problem, dropped)[:, 0], kind="stable")[:wanted]]
        work = 20.0 * space.count * space.full.size
    else:
        from testimator.submodels.walk import Walk

        walk = Walk(problem, wanted).finish_with_progress()
        candidates, work = walk.dropped[0], walk.work
    ranked = sorted(map(problem.submodel, candidates), key=lambda m: (m.reported_loss, m.size))
    return Found(ranked[:top], [problem.whole], space.count), work


def winners(problem: Problem) -> tuple[Array, Array]:
    """For each response, the terms that are dropped and the reported loss."""
    if _takes_each_in_turn(problem.space):
        dropped = terms.every(problem.space.within)
        losses = _losses(problem, dropped)
        return dropped[losses.argmin(axis=0)], losses.min(axis=0)

    from testimator.submodels.walk import Walk

    walk = Walk(problem, top=1).finish()
    return walk.dropped[:, 0], walk.losses[:, 0]


def _takes_each_in_turn(space: Space) -> bool:
    return space.count * space.full.size**2 <= SMALL or space.condition > MOST_CONDITION


def _losses(problem: Problem, dropped: Array) -> Array:
    """Submodels by responses."""
    effects, width = problem.fit.effects, problem.space.full.size
    losses, step = [], max(1, 2**17 // (width * (width + len(effects))))
    for start in range(0, len(dropped), step):
        bases, size = problem.space.bases(dropped[start : start + step])
        lost = effects - effects @ bases @ bases.mT
        test = problem.comparison(
            rss=problem.fit.rss + squared_norm(lost),
            size=size[:, None],
            trace=problem.traces(bases)[:, None],
            distance=squared_norm(lost @ problem.view.T),
            total=problem.total,
            rival=None,
        )
        losses.append(test.loss_reduced)
    return np.concatenate(losses)


def _require_feasible(problem: Problem) -> None:
    space, count = problem.space, len(problem.space.places)
    columns = sum(map(len, space.places))
    if count > MOST_TERMS:
        cause = f"{count} terms are past the limit of {MOST_TERMS}"
    elif count * columns**2 > MOST_STACK:
        cause = f"{count} terms with {columns:,} columns take too much memory"
    elif problem.loss_name != "fit" and space.count > MOST_ENUMERATED:
        cause = f"{space.count:,} submodels are past the limit of {MOST_ENUMERATED:,}"
        cause = f"under the loss difference, {cause}"
    elif space.condition > MOST_CONDITION and space.count > MOST_COLLINEAR:
        cause = f"{space.count:,} submodels this collinear are past the limit of {MOST_COLLINEAR:,}"
    else:
        return
    raise InputError(f"{cause} for an exact search; use the method backward, or keep some terms")
