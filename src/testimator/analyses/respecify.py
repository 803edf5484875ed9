from typing import Annotated, Any, Unpack

from testimator import options
from testimator.analyses._checking import MOST_LAGS
from testimator.analyses._respecifying import effects
from testimator.analyses._respecifying.candidates import Candidate, Problem
from testimator.analyses._respecifying.reduction import Reduced, reduce
from testimator.analyses._respecifying.widening import Widened, widen
from testimator.analyses._shared import Panel, Weights
from testimator.errors import listing
from testimator.formulas.syntax import Column, walk
from testimator.options import Option
from testimator.reading.files import as_data
from testimator.reading.settings import Reading
from testimator.results.respecification import Respecification


def respecify(
    data: Annotated[Any, Option("a table with a row per period", options.FILE)],
    model: Annotated[str, Option("your own terms, which stay, as in 'y ~ x'", options.FORMULA)],
    order_by: Annotated[
        str | None, Option("a column of numbers or dates; else the rows' order", options.COLUMN)
    ] = None,
    panel: Panel = None,
    lags: Annotated[
        int | None, Option("the longest lag to probe and to add; else 4", options.NUMBER)
    ] = None,
    weights: Weights = None,
    **reading: Unpack[Reading],
) -> Respecification:
    """Find a dynamic model that passes the check, and reduce it by the loss rule.

    Spanos's order of work: specify, test, respecify, test again, and only then infer. The
    reduction is Goutis and Robert's chain (34)-(36).

    >>> import numpy as np
    >>> walk = np.random.default_rng(0).standard_normal(80).cumsum()
    >>> respecify({"y": walk}, "y ~ 1").model
    'y ~ lag(y)'
    """
    lags = None if lags is None else options.whole("lags", lags, 1, MOST_LAGS)
    widened = widen(Problem(as_data(data, **reading), model, order_by, panel, weights, lags))
    general = widened[-1].candidate
    steps = [_of_widening(each, each is widened[-1]) for each in widened]
    if not general.adequacy.adequate:
        return Respecification(model, steps, general.adequacy, notices=general.adequacy.notices)
    reduced = reduce(general)
    passed = [each.candidate for each in reduced if each.candidate.adequacy.adequate]
    selected = [general, *passed][-1]
    table = effects.coefficients(general, selected)
    return Respecification(
        model,
        steps + [_of_reduction(each) for each in reduced],
        selected.adequacy,
        general=general.formula,
        coefficients=table,
        effects=effects.effects(general, table),
        notices=selected.adequacy.notices + _cautions(general),
    )


def _step(candidate: Candidate, stage: str, change: str, outcome: str) -> dict[str, Any]:
    check = candidate.adequacy
    return {
        "stage": stage,
        "change": change,
        "model": candidate.formula,
        "n": check.n,
        "adequate": check.adequate,
        "p_value": min((test["adjusted_p_value"] for test in check.tests), default=None),
        "in_doubt": check.in_doubt,
        "outcome": outcome,
    }


def _of_widening(step: Widened, is_last: bool) -> dict[str, Any]:
    check = step.candidate.adequacy
    outcome = "No departure found: this is the general model." if check.adequate else check.verdict
    if check.in_doubt:
        then = "nothing is left to add" if is_last else "so it is widened"
        outcome = f"In doubt: {listing(check.in_doubt)}; {then}."
    added = step.candidate.problem.compact(step.added)
    change = f"add {' + '.join(added)}" if added else "as given"
    return _step(step.candidate, "widen", change, outcome)


def _of_reduction(step: Reduced) -> dict[str, Any]:
    check = step.candidate.adequacy
    outcome = f"The loss falls by {step.saving:.3g}, and no departure is found."
    if not check.adequate:
        outcome = f"The loss would fall, but in doubt: {listing(check.in_doubt)}. The term stays."
    return _step(step.candidate, "reduce", f"drop {step.dropped}", outcome)


def _cautions(general: Candidate) -> list[str]:
    frame = general.frame
    used = {node for term in frame.terms[0] for each in term.variables for node in walk(each)}
    if frame.panel is None or Column(frame.data.find(frame.panel), "") not in used:
        return []
    return [
        "Beside effects of units, a lagged response's coefficient is too low by about "
        "(1 + rho) / periods (Nickell's bias). The intervals do not allow for that."
    ]
