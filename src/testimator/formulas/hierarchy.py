"""Which terms of a formula a search may drop, and which must wait for others."""

from itertools import product

import numpy as np

from testimator.arrays import Array
from testimator.errors import InputError, listing
from testimator.formulas.frame import Term
from testimator.formulas.models import Models
from testimator.formulas.names import Names
from testimator.formulas.syntax import Node, blaming, show
from testimator.least_squares import CONSTANT, Model


def droppable(models: Models, model: Model, keep: list[str]) -> tuple[list[Term], Array]:
    """The terms that are neither kept nor margins of kept ones; and which is a margin of which."""
    terms = [term for term in models.terms(0) if term.factors]
    if not model.has_intercept and model.spans_constant:
        raise InputError(
            "without an intercept, dropping a term would recode the others; "
            "take the 0 or the -1 out of the formula"
        )
    _require_margins(terms)
    kept = [factors for name in keep for factors in _named(name, terms, models)]
    free = [term for term in terms if not any(term.factors <= each for each in kept)]
    if not free:
        raise InputError(f"{models.frame.formulas[0]!r} has no term that may be dropped")
    _require_own_columns(models, free)
    within = np.zeros((len(free), len(free)), bool)
    for index, above in enumerate(free):
        if len(above.factors) > 1:
            within[:, index] = [term.factors < above.factors for term in free]
    return free, within


def _require_margins(terms: list[Term]) -> None:
    """Interactions with factors that share a missing margin are coded by which comes first."""
    present = {term.factors for term in terms}
    coded = [term for term in terms if len(term.factors) > 1 and term.has_factor]
    for one, other in product(coded, terms):
        shared = one.factors & other.factors
        if shared and shared not in present:
            margin = ":".join(show(each) for each in one.variables if each in shared)
            raise InputError(
                f"dropping {other.name} could recode {one.name}; add the term {margin}"
            )


def _require_own_columns(models: Models, free: list[Term]) -> None:
    """An aliased column must stay so when any term that may go before its own has gone."""
    terms, aliased = models.terms(0), set(models.aliased(0))
    for term, whole in zip(terms, models.frame.terms[0], strict=True):
        if lost := aliased.intersection(whole.columns):
            staying = [each for each in terms if each not in free or each.factors <= term.factors]
            rest = Model(
                models.triangle, [c for each in staying for c in each.columns] or [CONSTANT]
            )
            if not term.columns or not all(map(rest.spans, lost)):
                raise InputError(
                    f"other terms determine part of {term.name}, so dropping one would recode it; "
                    "write nested factors as outer/inner, or keep the other terms"
                )


def _named(name: str, terms: list[Term], models: Models) -> list[frozenset[Node]]:
    """The terms that an entry of `keep` stands for."""
    frame = models.frame
    if exact := [term.factors for term in terms if term.name == name]:
        return exact
    try:
        with blaming(name):
            formula = Names(frame.data, []).formula(f"{show(frame.response, True)} ~ {name}")
        named = [frozenset(term) for term in formula.terms]
    except InputError:
        named = []
    if not named or not set(named) <= {term.factors for term in terms}:
        raise InputError(
            f"keep: no term {name!r}; there are {listing((t.name for t in terms), 20)}"
        )
    return named
