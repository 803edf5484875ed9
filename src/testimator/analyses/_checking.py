"""From a model frame and a fit to an `Adequacy`: every analysis checks its model through here."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from testimator.adequacy import blame
from testimator.adequacy.calibration import Outcome
from testimator.adequacy.examination import examine, has_rows
from testimator.adequacy.feedback import Feedback, find_feedback, interaction
from testimator.adequacy.layout import Layout
from testimator.adequacy.linear import LinearModel
from testimator.adequacy.rounding import rounding_step
from testimator.adequacy.span import Span
from testimator.arrays import Array, Numbers, squared_norm
from testimator.formulas.frame import ModelFrame
from testimator.formulas.names import lagged
from testimator.formulas.syntax import Column, walk
from testimator.formulas.variables import is_of_time
from testimator.least_squares import CONSTANT, Fit, Model
from testimator.reading.data import Data
from testimator.results.adequacy import ROW_ORDER, Adequacy, Series

MOST_LAGS = 60


def has_order(frame: ModelFrame) -> bool:
    """Whether the user has said that the rows lie in time."""
    return bool(frame.order_by or frame.uses_time)


def layout_of(
    frame: ModelFrame, in_order: bool, lags: int | None = None, size: int | None = None
) -> Layout:
    """`size` counts the model's coefficients, if it lacks some of the frame's columns."""
    if not in_order:
        return Layout(units=frame.units)
    df = frame.n - (len(frame.columns) if size is None else size)
    layout = Layout.in_time(frame.periods, df, frame.units, frame.times, lags, frame.season)
    layout = replace(layout, is_dated=frame.order_by is not None)
    if lags is not None and lags not in layout.lags:
        frame.data.notice(f"The rows allow dependence to be probed to lag {len(layout.lags)} only.")
    return layout


def check_fit(
    frame: ModelFrame,
    fit: Fit,
    formula: str,
    in_order: bool | None = None,
    lags: int | None = None,
) -> Adequacy:
    """The check of a normal linear model, whose columns are among the frame's."""
    in_order = has_order(frame) if in_order is None else in_order
    layout = layout_of(frame, in_order, lags, fit.model.size)
    y = frame.y if frame.offset is None else frame.y - frame.offset
    own = {index: frame.columns[index] for index in fit.model.columns if index != CONSTANT}
    feedback = {} if fit.is_exact else _feedback(frame, own, layout)
    fixed = fit.model
    if feedback:
        fixed = Model(fixed.triangle, [index for index in fixed.columns if index not in feedback])
    model = LinearModel(
        Span(fixed, frame.columns, frame.root_weights), layout, list(feedback.values())
    )

    outcomes: list[Outcome] = []
    doubts, residuals = None, np.zeros(frame.n)
    if not fit.is_exact:
        fitted = model.fit(y[None], [own[index][None] for index in feedback])
        residuals = fitted.residuals[0] * fitted.sd
        if has_rows(frame.n, fit.residual_df):
            outcomes, doubts = examine(model, y, fitted, _rounding(frame, fitted.sd[0]))
    errors = np.sqrt(fit.rss / fit.residual_df * squared_norm(fit.model.to_coefficients))
    names = [frame.names[column] for column in fit.model.columns]
    coefficients = pd.DataFrame({"estimate": fit.coefficients, "standard_error": errors}, names)
    means = frame.y - model.span.unweighted(residuals)
    return report(
        frame, formula, outcomes, coefficients, means, residuals, in_order, doubts, layout
    )


def _feedback(frame: ModelFrame, columns: dict[int, Array], layout: Layout) -> dict[int, Feedback]:
    """The columns that hold earlier responses, alone or as in lag(y):g."""
    found = find_feedback(frame.y, columns, layout)
    products = [term for terms in frame.terms for term in terms if term.variables[1:]]
    lags = {lagged(frame.response, lag): lag for lag in range(1, MOST_LAGS + 1)} if products else {}
    for term in products:
        own = [lags[each] for each in term.variables if each in lags]
        if len(own) == 1:
            for index in filter(columns.__contains__, term.columns):
                found[index] = interaction(frame.y, columns[index], own[0], layout)
    return found


def _rounding(frame: ModelFrame, sd: float) -> Numbers:
    """Each row's rounding step, on the scale of the weighted residuals; 0 if it cannot matter."""
    parts, recorded = set(walk(frame.response)), None
    names = [each.name for each in parts if isinstance(each, Column)]
    if len(names) == 1 and len(parts) > 1 and not any(map(is_of_time, parts)):
        is_numeric = frame.data.column(names[0]).dtype.kind in "iuf"
        recorded = frame.data.numbers(names[0])[frame.rows] if is_numeric else None
    return rounding_step(
        frame.y, sd if frame.root_weights is None else sd / frame.root_weights, recorded
    )


def report(
    frame: ModelFrame,
    formula: str,
    outcomes: Sequence[Outcome],
    coefficients: pd.DataFrame,
    fitted: Array,
    residuals: Array,
    in_order: bool,
    in_doubt: list[str] | None = None,
    layout: Layout | None = None,
) -> Adequacy:
    """The result of any family's check. No outcomes mean too few rows, or an exact fit."""
    rejected = [each.test for each in outcomes if each.rejects]
    order = (frame.order_by or ROW_ORDER) if in_order else None
    by_order_alone = bool(rejected) and all(test.needs_order for test in rejected)
    layout = layout or layout_of(frame, in_order, size=len(coefficients))
    return Adequacy(
        model=formula,
        adequate=not rejected if outcomes else None,
        in_doubt=blame.in_doubt(outcomes) if in_doubt is None else in_doubt,
        tests=[
            {"name": each.test.name, "assumption": each.test.assumption}
            | {key: getattr(each, key) for key in ("statistic", "p_value", "adjusted_p_value")}
            for each in outcomes
        ],
        coefficients=coefficients,
        n=frame.n,
        order=order,
        panel=frame.panel,
        lags=sorted({*layout.lags, layout.seasonal_lag or 0} - {0}) if outcomes else [],
        rests_on_row_order=by_order_alone and not frame.order_by,
        is_exact=not residuals.any(),
        series=Series(
            frame.response_name,
            frame.y.copy(),
            fitted,
            residuals,
            frame.periods,
            *_time_axis(frame),
        ),
        notices=frame.data.notices,
    )


def _time_axis(frame: ModelFrame) -> tuple[Array, str]:
    name = frame.order_by
    if name and frame.data.column(name).dtype.kind in "iuf":
        times = frame.data.numbers(name)[frame.rows]
        if np.ptp(times) and np.corrcoef(times, frame.times)[0, 1] > 0.9999:  # Not codes: 202401.
            return times, name
    elif name:
        (first,) = dates_as_written(frame.data, name, frame.rows[[frame.times.argmin()]])
        return frame.times - frame.times.min(), f"Periods since {first}"
    return frame.times + 1, f"Period, by {name}" if name else "Row"


def dates_as_written(data: Data, name: str, rows: Array) -> list[str]:
    return [str(date).removesuffix(" 00:00:00") for date in data.column(name).iloc[rows]]
