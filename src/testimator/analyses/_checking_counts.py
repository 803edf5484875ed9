"""From a binomial or Poisson fit to an `Adequacy`."""

from dataclasses import replace

import numpy as np
import pandas as pd

from testimator.adequacy.calibration import Outcome
from testimator.adequacy.counts import blame, examine
from testimator.adequacy.examination import has_rows
from testimator.adequacy.layout import Layout
from testimator.analyses._checking import has_order, layout_of, report
from testimator.arrays import squared_norm
from testimator.families.exponential import Sample
from testimator.formulas.frame import ModelFrame
from testimator.glm.newton import Fit
from testimator.glm.problem import Problem
from testimator.least_squares import Model
from testimator.results.adequacy import Adequacy

MOST_CASES = 2_000_000


def check_counts(
    frame: ModelFrame,
    flat: Problem,
    model: Model,
    formula: str,
    in_order: bool | None = None,
    lags: int | None = None,
) -> Adequacy:
    """The check of one of the problem's models, by its maximum-likelihood fit."""
    in_order = has_order(frame) if in_order is None else in_order
    fit, is_quasi, outcomes = flat.attempt(model), flat.dispersion is not None, []
    if counts_cases := not is_quasi and _weights_count_cases(frame):
        in_order = False
    layout = layout_of(frame, in_order, lags, model.size)
    _, mean, variance = fit.moments
    pearson = (frame.y - mean) * np.sqrt(flat.sample.weights / np.maximum(variance, 1e-300))
    errors = np.full(model.size, np.nan)
    if fit.converged:
        # A quasi fit's weights are divided by the largest model's dispersion; this one has its own.
        own = (
            squared_norm(pearson) / (frame.n - model.size) / flat.dispersion
            if flat.dispersion
            else 1
        )
        errors = np.sqrt(own * squared_norm(fit.covariance_root))
        outcomes = _by_case(frame, fit) if counts_cases else examine(fit, layout, is_quasi)
    names = [frame.names[column] for column in model.columns]
    estimate = np.where(fit.converged, fit.coefficients, np.nan)
    table = pd.DataFrame({"estimate": estimate, "standard_error": errors}, names)
    found = report(
        frame, formula, outcomes, table, mean.copy(), pearson, in_order, blame(outcomes), layout
    )
    found.family = frame.family
    if not fit.converged:
        found.why_untested = "the data are separated, so the model has no fit to test"
    elif not outcomes and has_rows(frame.n, frame.n - model.size):
        found.why_untested = (
            "the model already fits each group's mean, which leaves nothing to test"
        )
    return found


def _weights_count_cases(frame: ModelFrame) -> bool:
    """As in a table of frequencies: a whole count, or a 0 or 1, is no mean of several."""
    if frame.weights is None or frame.weights_name is None or (frame.weights == 1).all():
        return False
    return bool((frame.y == np.rint(frame.y)).all())


def _by_case(frame: ModelFrame, fit: Fit) -> list[Outcome]:
    sample = fit.sample
    if sample.weights.sum() > MOST_CASES or (sample.weights != np.rint(sample.weights)).any():
        frame.data.notice("With these weights, the check probes only the mean.")
        return examine(fit, Layout(), is_quasi=True)
    frame.data.notice("The check takes each weight as a number of like cases, in no order.")
    rows = np.repeat(np.arange(sample.n), sample.weights.astype(int))
    cases = Sample.of(sample.family, sample.y[rows], offset=sample.offset[rows])
    return examine(replace(fit, design=fit.design.rows(rows), sample=cases), Layout(), False)
