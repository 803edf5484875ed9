from typing import Annotated, Any, Unpack

from testimator import options
from testimator.analyses import _likelihood
from testimator.analyses._checking import MOST_LAGS, check_fit, has_order
from testimator.analyses._checking_counts import check_counts
from testimator.analyses._shared import Family, Panel
from testimator.errors import InputError
from testimator.formulas.frame import ROWS_AS_TIME, ModelFrame
from testimator.formulas.models import Models
from testimator.least_squares import Fit
from testimator.options import Option
from testimator.reading.files import as_data
from testimator.reading.settings import Reading
from testimator.results.adequacy import Adequacy


def check(
    data: Annotated[Any, Option("a table with a row per observation", options.FILE)],
    model: Annotated[str, Option("such as 'y ~ 1', 'y ~ lag(y)' or 'y ~ x'", options.FORMULA)],
    order_by: Annotated[
        str | None, Option("a column of numbers or dates; else the rows' order", options.COLUMN)
    ] = None,
    panel: Panel = None,
    unordered: Annotated[
        bool, Option("the rows have no order: leave out the tests of it", options.FLAG)
    ] = False,
    lags: Annotated[
        int | None, Option("how far back dependence is probed; else 4", options.NUMBER)
    ] = None,
    weights: Annotated[
        str | None, Option("a column of weights, as precisions", options.COLUMN)
    ] = None,
    family: Family = "normal",
    **reading: Unpack[Reading],
) -> Adequacy:
    """Test a linear model's assumptions before trusting its inferences.

    Spanos's auxiliary regressions (6)-(7), with Anderson-Darling, Durbin-Watson and runs tests.
    By his (18), their joint law can be simulated on the design itself.
    Binomial and Poisson models get score tests.

    >>> check({"y": [(t / 5) ** 2 for t in range(40)]}, "y ~ 1").adequate
    False
    """
    in_order = not options.flag("unordered", unordered)
    lags = None if lags is None else options.whole("lags", lags, 1, MOST_LAGS)
    frame = ModelFrame(as_data(data, **reading), [model], order_by, panel, weights, family)
    if not in_order and (has_order(frame) or lags):
        raise InputError("rows that are `unordered` can have no `order_by`, lags or trend")
    if in_order and order_by is None:
        frame.data.notice(ROWS_AS_TIME)
    models = Models(frame)
    if frame.family != "normal":
        with _likelihood.converging(frame):
            flat = _likelihood.flat_problem(models, models.model(0, spare_rows=0), has_prior=None)
            return check_counts(frame, flat, flat.largest, model, in_order, lags)
    return check_fit(frame, Fit(models.model(0), models.response), model, in_order, lags)
