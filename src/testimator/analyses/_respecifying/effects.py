"""The selected model's estimates, with the intervals of the general model."""

from collections import defaultdict

import numpy as np
import pandas as pd

from testimator.adequacy.feedback import find_feedback
from testimator.adequacy.layout import Layout
from testimator.analyses._respecifying.candidates import Candidate, unlagged
from testimator.arrays import Array
from testimator.families.normal import Posterior
from testimator.formulas.syntax import Column, Node, show, walk
from testimator.results.inference import LEVEL


def coefficients(general: Candidate, selected: Candidate) -> pd.DataFrame:
    """A row for each coefficient of the general model; zero where the selected one lacks it."""
    posterior = Posterior(general.fit)
    estimate = _estimates(selected).reindex(_estimates(general).index, fill_value=0.0)
    half = posterior.reach(LEVEL) * posterior.sd
    lower = np.minimum(posterior.coefficients - half, estimate)
    upper = np.maximum(posterior.coefficients + half, estimate)
    return pd.DataFrame({"estimate": estimate, "lower": lower, "upper": upper})


def _estimates(candidate: Candidate) -> pd.Series:
    return candidate.adequacy.coefficients["estimate"]


def effects(general: Candidate, table: pd.DataFrame) -> pd.DataFrame:
    """Each predictor's slope, and the effect of a lasting change once the lags have played out.

    That is the sum of its coefficients, over one less the sum of the lagged responses'.
    """
    frame, columns = general.frame, np.array(general.fit.model.columns)
    sums: dict[Node | str, Array] = defaultdict(lambda: np.zeros(len(columns)))
    for term in general.models.terms(0):
        if len(term.variables) == 1 and not term.has_factor and len(term.columns) == 1:
            sums[unlagged(term.variables[0])] += columns == term.columns[0]
        elif term.variables and len(term.columns) == 1:
            sums[frame.names[term.columns[0]]] += columns == term.columns[0]
    # A column made by hand may hold the response's past as well.
    held = find_feedback(frame.y, {c: frame.columns[c] for c in columns}, Layout(frame.periods))
    is_past = np.isin(columns, list(held)) | (sums.pop(frame.response, 0) > 0)
    memory, rows = 1.0 * is_past, {}
    sums = {predictor: own for predictor, own in sums.items() if not own @ memory}
    estimate, posterior = table["estimate"].to_numpy(), Posterior(general.fit)
    settles = memory @ estimate < 1 and _has_only_plain_lags(general)
    settles &= not any(each.accumulates for each in held.values())
    for predictor, own in sums.items():
        name = predictor if isinstance(predictor, str) else show(predictor)
        long_run = [np.nan] * 3
        if settles:
            effect = own @ estimate / (1 - memory @ estimate)
            lower, upper = _fieller(posterior, own, memory)
            long_run = [effect, np.minimum(lower, effect), np.maximum(upper, effect)]
        rows[name] = [*table.reindex([name]).iloc[0], *long_run]
    headings = ["slope", "lower", "upper", "long_run", "long_run_lower", "long_run_upper"]
    return pd.DataFrame(list(rows.values()), list(rows), headings, dtype=float)


def _has_only_plain_lags(general: Candidate) -> bool:
    """Whether the response's past enters in no other way, as it does in diff(y) ~ lag(y)."""
    response = general.frame.response
    own = {node for node in walk(response) if isinstance(node, Column)}
    return all(
        len(term.variables) == 1 and unlagged(variable) == response
        for term in general.frame.terms[0]
        for variable in term.variables
        if own.intersection(walk(variable))
    )


def _fieller(posterior: Posterior, own: Array, memory: Array) -> tuple[float, float]:
    """The ratios that a t-test keeps; NaN if they are unbounded, as near a unit root."""
    above, below = own @ posterior.coefficients, 1 - memory @ posterior.coefficients
    roots = np.stack([own, -memory]) @ posterior.root
    spread = posterior.reach(LEVEL) ** 2 * posterior.variance * roots @ roots.T
    a, b, c = below**2 - spread[1, 1], above * below - spread[0, 1], above**2 - spread[0, 0]
    if a <= 0 or below <= 0:
        return np.nan, np.nan
    half = np.sqrt(max(b**2 - a * c, 0))
    return (b - half) / a, (b + half) / a
