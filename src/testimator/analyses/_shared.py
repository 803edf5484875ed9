"""The options that the analyses of a regression formula share."""

from typing import Annotated, Any, TypeAlias

from testimator import options
from testimator.formulas.responses import FAMILIES
from testimator.options import Option
from testimator.results.inference import INTERVALS

OrderBy: TypeAlias = Annotated[
    str | None, Option("a time column, for lags and the tests of order", options.COLUMN)
]
Panel: TypeAlias = Annotated[
    str | None, Option("the column of units, within which time and lags stay", options.COLUMN)
]
Family: TypeAlias = Annotated[
    str, Option("of the response: a measurement, successes or counts", options.one_of(*FAMILIES))
]
Weights: TypeAlias = Annotated[
    str | None, Option("a column of precisions, or of a proportion's trials", options.COLUMN)
]
Predict: TypeAlias = Annotated[Any, Option("a table of new rows to predict", options.FILE)]
Interval: TypeAlias = Annotated[
    str,
    Option("for a mean response, or for a new one", options.one_of(*INTERVALS)),
]
Level: TypeAlias = Annotated[float, Option("of the predictions' intervals", options.NUMBER)]
LOSS_HELP = "what the estimate is for; `fit` is the one for predicting"
