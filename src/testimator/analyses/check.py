from typing import Annotated, Any

from testimator import options
from testimator.formulas.frame import ROWS_AS_TIME, ModelFrame
from testimator.formulas.models import Models
from testimator.least_squares import Fit
from testimator.options import Option
from testimator.reading.files import as_data
from testimator.results.adequacy import Adequacy


def check(
    data: Annotated[Any, Option("a table with a row per observation", options.FILE)],
    model: Annotated[str, Option("such as 'y ~ 1', 'y ~ lag(y)' or 'y ~ x'", options.FORMULA)],
    order_by: Annotated[
        str | None, Option("a column of numbers or dates; else the rows' order", options.COLUMN)
    ] = None,
) -> Adequacy:
    """Test a linear model's assumptions before trusting its inferences.

    Spanos's auxiliary regressions (6)-(7), with Anderson-Darling, Durbin-Watson and runs tests.

    >>> check({"y": [(t / 5) ** 2 for t in range(40)]}, "y ~ 1").adequate
    False
    """
    frame = ModelFrame(as_data(data), [model], order_by)
    if order_by is None:
        frame.data.notice(ROWS_AS_TIME)
    models = Models(frame)
    return Adequacy.of(frame, Fit(models.model(0), models.response), model, in_order=True)
