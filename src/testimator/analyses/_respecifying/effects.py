"""The selected model's estimates, with the intervals of the general model."""

from dataclasses import replace
from typing import TypeGuard, cast

import numpy as np
import pandas as pd

from testimator.adequacy.feedback import find_feedback
from testimator.adequacy.layout import Layout
from testimator.analyses._respecifying.candidates import Candidate, columns_in, unlagged
from testimator.arrays import Array
from testimator.families.normal import Posterior
from testimator.formulas.frame import Term
from testimator.formulas.syntax import Call, Node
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
    """Each predictor's slope, and the effect of a lasting change once the lags have played out."""
    rest, posterior, rows = SteadyState(general), Posterior(general.fit), {}
    estimate = np.append(table["estimate"], 1)
    settles = rest.is_linear and rest.restoring @ estimate > 0
    for name, pull in rest.pulls.items():
        long_run = [np.nan] * 3
        if settles:
            effect = pull @ estimate / (rest.restoring @ estimate)
            lower, upper = _fieller(posterior, pull, rest.restoring)
            long_run = [effect, np.minimum(lower, effect), np.maximum(upper, effect)]
        rows[name] = [*table.reindex([name]).iloc[0], *long_run]
    headings = ["slope", "lower", "upper", "long_run", "long_run_lower", "long_run_upper"]
    return pd.DataFrame(list(rows.values()), list(rows), headings, dtype=float)


class SteadyState:
    """The model once every series is at rest: restoring * response = sum of pull * predictor.

    A lag then equals its series, and the difference of a series whose level is in the model is 0.
    `restoring` and the `pulls` are weights for the coefficients, followed by a constant.
    """

    def __init__(self, general: Candidate) -> None:
        frame, columns = general.frame, general.fit.model.columns
        *places, constant = np.eye(len(columns) + 1)
        place = dict(zip(columns, places, strict=True))
        terms = [_at_rest(term) for term in general.models.terms(0) if term.variables]
        offsets = [unlagged(cast(Call, each).arguments[0]) for each in frame.parsed[0].offsets]
        response = unlagged(frame.response)
        self._levels = {response, *offsets, *(t.variables[0] for t in terms if not t.variables[1:])}
        # A column made by hand may hold the response's past as well.
        held = find_feedback(frame.y, {c: frame.columns[c] for c in columns}, Layout(frame.periods))
        corrects_errors = self._vanishes(response) or any(f.accumulates for f in held.values())
        level = response.arguments[0] if corrects_errors and _is_difference(response) else response
        past = {column for column, each in held.items() if each.accumulates == corrects_errors}

        self.restoring = constant * ((not corrects_errors) - offsets.count(level))
        self.pulls: dict[str, Array] = {}
        others = [each for each in offsets if each != level and not self._vanishes(each)]
        for term in terms:
            column = term.columns[0] if len(term.columns) == 1 else None
            if column is not None and (column in past or term.variables == (level,)):
                self.restoring -= place[column]
            elif column not in held and not any(map(self._vanishes, term.variables)):
                others += term.variables
                if column is not None:
                    name = frame.names[column] if term.has_factor else term.name
                    fixed = constant * sum(term.variables == (each,) for each in offsets)
                    self.pulls[name] = self.pulls.get(name, fixed) + place[column]
        self.is_linear = not any(columns_in(level) & columns_in(each) for each in others)
        """False if the response's past enters in another way, as in lag(y):g."""

    def _vanishes(self, variable: Node) -> bool:
        if not _is_difference(variable):
            return False
        return variable.arguments[0] in self._levels or self._vanishes(variable.arguments[0])


def _at_rest(term: Term) -> Term:
    return replace(term, variables=tuple(map(unlagged, term.variables)))


def _is_difference(variable: Node) -> TypeGuard[Call]:
    return isinstance(variable, Call) and variable.function == "diff"


def _fieller(posterior: Posterior, pull: Array, restoring: Array) -> tuple[float, float]:
    """The ratios that a t-test keeps; NaN if they are unbounded, as near a unit root."""
    weights = np.stack([pull, restoring])
    above, below = weights @ np.append(posterior.coefficients, 1)
    roots = weights[:, :-1] @ posterior.root
    spread = posterior.reach(LEVEL) ** 2 * posterior.variance * roots @ roots.T
    a, b, c = below**2 - spread[1, 1], above * below - spread[0, 1], above**2 - spread[0, 0]
    if a <= 0 or below <= 0:
        return np.nan, np.nan
    half = np.sqrt(max(b**2 - a * c, 0))
    return (b - half) / a, (b + half) / a
