"""From a model frame to a binomial or Poisson problem, and from its failures to words."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from testimator import options
from testimator.arrays import Array
from testimator.errors import InputError, counted, listing
from testimator.families.exponential import Sample
from testimator.formulas import responses
from testimator.formulas.frame import ModelFrame
from testimator.formulas.models import Models
from testimator.formulas.syntax import Column, walk
from testimator.glm import separation
from testimator.glm.posterior import Posterior
from testimator.glm.problem import FAMILIES, NoEstimate, Problem
from testimator.least_squares import CONSTANT, Model

LOSS = "entropy"
EXTREME = 1e6
"""Times a column's usual spread."""
WIDEST_OFFSET = 30
"""No real exposures differ by more, on the log scale."""


def family_for(family: str, loss: str = "fit") -> str:
    family = options.choice("family", family, responses.FAMILIES)
    if family != "normal" and loss != "fit":
        raise InputError(f"the loss {loss} needs the normal family; {family} has the entropy loss")
    return family


def loss_name(family: str, loss: str) -> str:
    """For successes and counts, the loss of the fit is the entropy."""
    return loss if family == "normal" else LOSS


def flat_problem(models: Models, largest: Model, has_prior: bool | None = False) -> Problem:
    """Its largest model has an estimate, unless a prior will supply one; None if none could."""
    frame, name = models.frame, models.frame.family.removeprefix("quasi")
    sample = Sample.of(FAMILIES[name], frame.y, frame.weights, frame.offset)
    problem = Problem(frame.columns, sample, largest)
    fit = problem.attempt(largest)
    if not fit.converged:
        if not (fit.separated and separation.certain_rows(fit).any()):
            raise _not_converged(frame)
        cause = _separation(frame, problem)
        if not has_prior:
            prior = "" if has_prior is None else ", or give a prior with `n0`"
            raise frame.data.error(
                f"{cause}, so no finite estimate exists; merge levels or drop a term{prior}"
            )
        frame.data.notice(
            f"The data are {cause.removeprefix('the data are ')}. The prior alone keeps the "
            "estimates finite, so n0 decides the answer."
        )
    if name == frame.family:
        return problem
    models.require_rows("a quasi family's largest model", largest.size, spare_rows=3)
    dispersion = sample.pearson(fit.eta) / (frame.n - largest.size)
    if dispersion < 1e-10 * np.mean(sample.weights * sample.y):
        raise frame.data.error("the model fits exactly, so its dispersion cannot be estimated")
    frame.data.notice(
        f"The dispersion is {dispersion:.5g}, by the largest model's Pearson residuals."
    )
    return replace(problem, dispersion=dispersion)


def _not_converged(frame: ModelFrame) -> InputError:
    advice = "look for an extreme value in a predictor or the weights, or for too small an n0"
    for name, column in zip(frame.names, frame.columns, strict=True):
        low, high = np.quantile(column, [0.1, 0.9])
        if np.ptp(column) > EXTREME * (high - low) > 0:
            advice = f"{name} has the extreme value {column[np.abs(column - low).argmax()]:.6g}"
    if frame.offset is not None and np.ptp(frame.offset) > WIDEST_OFFSET:
        advice = f"its offset spans {np.ptp(frame.offset):.3g}: an exposure needs offset(log(...))"
    return frame.data.error(
        f"the {frame.family} fit of {frame.response_name} does not converge; {advice}"
    )


@contextmanager
def converging(frame: ModelFrame) -> Iterator[None]:
    try:
        yield
    except (NoEstimate, np.linalg.LinAlgError):
        raise _not_converged(frame) from None


def _separation(frame: ModelFrame, problem: Problem) -> str:
    largest = problem.largest
    terms = {term.name: term for each in frame.terms for term in each if term.factors}
    places = {
        name: [largest.columns.index(c) for c in term.columns if c in largest.columns]
        for name, term in terms.items()
    }

    def model(names: list[str]) -> Model:
        own = sorted({largest.columns[place] for name in names for place in places[name]})
        return Model(largest.triangle, [CONSTANT] * largest.has_intercept + own)

    def separates(names: list[str]) -> bool:
        return bool(problem.attempt(model(names)).separated)

    guilty = separation.culprits(problem.attempt(largest), places, separates)
    rows = separation.certain_rows(problem.attempt(model(guilty)))
    values = np.unique(frame.y[rows])
    outcome = _only(frame, values[0]) if len(values) == 1 else "is predicted without error"
    parts = (part for name in guilty for node in terms[name].variables for part in walk(node))
    where = _levels(frame, list({part.name: 0 for part in parts if isinstance(part, Column)}), rows)
    is_whole = bool(rows.all() or (where and rows.sum() > 1))
    return (
        f"the data are separated by {listing(guilty)}: {frame.response_name} {outcome} in "
        f"{'all ' * is_whole}{counted(int(rows.sum()), 'row')}{where}"
    )


def _only(frame: ModelFrame, value: float) -> str:
    is_plain = isinstance(frame.response, Column) and frame.data.is_numeric(frame.response.name)
    if is_plain or frame.family.endswith("poisson"):
        return f"is {value:g}"
    return "has only successes" if value else "has only failures"


def _levels(frame: ModelFrame, names: list[str], rows: Array) -> str:
    """The few combinations of these columns' values that pick out the rows, if there are such."""
    if not names or len(names) > 3 or rows.all():
        return ""
    table = frame.data.frame[names].iloc[frame.rows]
    cells = table.groupby(names, observed=True, sort=False).ngroup().to_numpy()
    blank, first = np.unique(cells[rows], return_index=True)
    if len(blank) > 5 or np.isin(cells[~rows], blank).any():
        return ""
    found = table[rows].iloc[first].itertuples(index=False)
    return " with " + " or ".join(
        " and ".join(f"{name} = {value}" for name, value in zip(names, cell, strict=True))
        for cell in found
    )


def posterior_of(frame: ModelFrame, model: Model, mean: Array, root: Array) -> Posterior:
    name, why_not, df = frame.family.removeprefix("quasi"), "", np.inf
    if name != frame.family:
        df = frame.n - model.size
        why_not = f"the family {frame.family} gives a mean and a variance, but no distribution"
    elif (
        frame.weights is not None
        and not isinstance(frame.response, Column)
        and not frame.weights_name
    ):
        why_not = "a new row's trials are unknown; give proportions, with the trials as `weights`"
    return Posterior(model, mean, root, FAMILIES[name], why_not, df)


def notice_doubt(frame: ModelFrame, doubt: float) -> None:
    if doubt:
        frame.data.notice(
            f"The posterior is far from normal, and an estimation loss may be off by {doubt:.2g}."
        )
