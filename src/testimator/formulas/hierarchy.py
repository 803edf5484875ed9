"""Which terms of a formula a search may drop, and which must wait for others."""

from itertools import product

import numpy as np

from testimator.arrays import Array
from testimator.errors import InputError, listing
from testimator.formulas.design import Design, Term
from testimator.least_squares import Model
from testimator.reading.data import loosely


def droppable(design: Design, model: Model, keep: list[str]) -> tuple[list[Term], Array]:
    """The terms that are neither kept nor margins of kept ones; and which is a margin of which."""
    terms = [term for term in design.terms[0] if term.factors]
    if not model.has_intercept and model.spans_constant:
        raise InputError("without an intercept, dropping a term would recode the others; keep it")
    _require_margins(design, terms)
    kept = [_named(name, terms) for name in keep]
    free = [term for term in terms if not any(term.factors <= each.factors for each in kept)]
    if not free:
        raise InputError(f"{design.formulas[0]!r} has no term that may be dropped")
    within = np.zeros((len(free), len(free)), bool)
    for index, above in enumerate(free):
        if len(above.factors) > 1:
            within[:, index] = [term.factors < above.factors for term in free]
    return free, within


def _require_margins(design: Design, terms: list[Term]) -> None:
    """Interactions with factors that share a missing margin are coded by which comes first."""
    present = {term.factors for term in terms}
    coded = [t for t in terms if len(t.factors) > 1 and "[" in design.names[t.columns[0]]]
    for one, other in product(coded, terms):
        shared = one.factors & other.factors
        if shared and shared not in present:
            margin = design.variables.decode(":".join(sorted(shared)))
            raise InputError(
                f"dropping {other.name} could recode {one.name}; add the term {margin}"
            )


def _named(name: str, terms: list[Term]) -> Term:
    def key(text: str) -> list[str]:
        return sorted(
            "".join(
                text.replace("^", "**").replace("factor(", "C(").replace("`", "").split()
            ).split(":")
        )

    matches = [term for term in terms if key(term.name) == key(name)]
    matches += [term for term in terms if key(loosely(term.name)) == key(loosely(name))]
    if not matches:
        raise InputError(
            f"keep: no term {name!r}; there are {listing((t.name for t in terms), 20)}"
        )
    return matches[0]
