"""Goutis and Robert's chain (34)-(36), through those models only that pass the check."""

from dataclasses import dataclass

from testimator.analyses._respecifying.candidates import Candidate
from testimator.families.normal import Posterior, compare, make_loss
from testimator.formulas.frame import Term
from testimator.least_squares import Fit, Model


@dataclass(frozen=True)
class Reduced:
    candidate: Candidate
    dropped: str
    saving: float
    """In the loss of the fit, against the model before."""


def reduce(general: Candidate) -> list[Reduced]:
    """The models tried: each drops the added term whose loss the rule most wants to save.

    Losses are compared on the general model's rows. A term stays if the model fails without it.
    """
    loss = make_loss("fit", general.fit.model, general.frame.n)

    def posterior(terms: list[Term]) -> Posterior:
        columns = sorted([*general.own_columns, *(c for term in terms for c in term.columns)])
        return Posterior(Fit(Model(general.models.triangle, columns), general.models.response))

    def without(term: Term) -> list[Term]:
        return [each for each in kept if each != term]

    kept, tried, code = general.added_terms, [], general.problem.code
    droppable = list(kept)
    while droppable and (general.own_columns or kept[1:]):
        larger = posterior(kept)
        tests = [compare(posterior(without(term)), larger, loss) for term in droppable]
        term, test = max(zip(droppable, tests, strict=True), key=lambda pair: pair[1].margin)
        if not test.keeps_reduced:
            break
        smaller = Candidate(general.problem, list(map(code, without(term))))
        tried.append(Reduced(smaller, code(term), float(test.margin)))
        droppable.remove(term)
        if smaller.adequacy.adequate:
            kept = without(term)
    return tried
