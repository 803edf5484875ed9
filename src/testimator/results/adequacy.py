"""The outcome of checking a model's assumptions."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import pandas as pd

from testimator.arrays import Array
from testimator.errors import counted, listing
from testimator.results.base import Block, Result

if TYPE_CHECKING:
    from testimator.plots.style import Figure

ROW_ORDER = "row"

FEW_DF = 50
"""With fewer residual degrees of freedom the check misses most departures of ordinary size."""


@dataclass(frozen=True)
class Series:
    """A fit row by row, in the order of time."""

    name: str
    y: Array
    fitted: Array
    residuals: Array
    """Weighted, so that a correct model gives them one variance."""
    periods: Array
    times: Array
    time_name: str


@dataclass(repr=False, eq=False)
class Adequacy(Result):
    model: str
    adequate: bool | None
    """True if no departure is found at a joint 5% level; None if nothing could be tested."""
    in_doubt: list[str]
    """The assumptions that fail, the likeliest cause first."""
    tests: list[dict[str, Any]]
    """Each has `name`, `assumption`, `statistic`, `p_value` and `adjusted_p_value`."""
    coefficients: pd.DataFrame
    """With standard errors that hold only if the model is adequate."""
    n: int
    order: str | None
    """What was taken as time, or None if the tests of order were not run."""
    panel: str | None
    lags: list[int]
    """Those at which dependence was probed."""
    rests_on_row_order: bool
    """Only tests of order reject, and the order is merely that of the rows."""
    is_exact: bool
    series: Series
    notices: list[str] = field(default_factory=list)
    family: str = "normal"
    why_untested: str = ""
    """The reason for no verdict, if it is not a lack of rows."""

    @property
    def verdict(self) -> str:
        if self.why_untested:
            return f"No verdict: {self.why_untested}."
        if self.is_exact:
            return "The fit is exact, so there are no residuals to check."
        if self.adequate is None:
            return f"No verdict: {self.n} rows are too few to test this model."
        if self.adequate:
            found = f"No departure found by {counted(len(self.tests), 'test')} at a joint 5% level."
            if self.n - len(self.coefficients) < FEW_DF:
                return f"{found} But {self.n} rows are too few to find much."
            return found
        is_series = self.order and self.family == "normal"
        sentences = [
            f"Not adequate. In doubt: {listing(self.in_doubt)}.",
            "Do not trust this model's standard errors or losses.",
        ]
        if self.rests_on_row_order:
            sentences.append(
                "This verdict rests on the order of the rows alone: if that order means nothing, "
                "check with `unordered`."
            )
        if "share of zeros" in self.in_doubt:
            sentences.append("There are too many zeros, which may have a cause of their own.")
        if "dispersion" in self.in_doubt:
            sentences.append(
                f"If the mean is right, the family quasi{self.family} allows for the dispersion."
            )
        elif {"independence", "constancy over time"} & {*self.in_doubt} and is_series:
            sentences.append("For a series, `respecify` looks for a model that passes.")
        else:
            sentences.append("Respecify the model, and check the new one.")
        return " ".join(sentences)

    @property
    def remark(self) -> str:
        """For the summary of an analysis that checks the model that it selects."""
        untested = "" if self.order else " Independence and constancy over time need `order_by`."
        return f"Check of {self.model} on {self.n:,} rows. {self.verdict}{untested}"

    def to_frame(self) -> pd.DataFrame:
        """A row for every test."""
        numbers = ["statistic", "p_value", "adjusted_p_value"]
        table = pd.DataFrame(self.tests, columns=["name", "assumption", *numbers])
        return table.astype(dict.fromkeys(numbers, float))

    def fields(self) -> dict[str, Any]:
        verdict = self.named("adequate", "in_doubt", "verdict", "rests_on_row_order", "tests")
        setting = self.named("model", "family", "n", "order", "panel", "lags")
        return verdict | setting | self.coefficients.to_dict()

    def tables(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        return self.to_frame(), self.coefficients.rename_axis("parameter").reset_index()

    def blocks(self) -> list[Block]:
        time = f", ordered by {self.order}" if self.order else ", in no order"
        units = f", {'within each' if self.order else 'grouped by'} {self.panel}" * bool(self.panel)
        lead = f"Checked {self.model} on {self.n:,} rows{time}{units}.\n{self.verdict}"
        if not self.tests:
            return [lead, self.coefficients]
        legend = "An adjusted p-value allows for all of the tests, on this design."
        if self.lags:
            legend += f" Lags probed: {listing(self.lags, 15)}."
        tests = self.to_frame().set_index("name").rename_axis(None)
        return [lead, tests, legend, self.coefficients]

    def draw(self) -> "Figure":
        from testimator.plots import residuals

        is_normal, in_order = self.family == "normal", self.order is not None
        return residuals.diagnostics(**vars(self.series), is_normal=is_normal, in_order=in_order)
