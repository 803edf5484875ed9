"""The outcome of checking a model's assumptions."""

from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from testimator.adequacy import battery
from testimator.adequacy.auxiliary import JOINT
from testimator.adequacy.residuals import Regression
from testimator.arrays import Array, squared_norm
from testimator.errors import listing
from testimator.formulas.frame import ModelFrame
from testimator.formulas.lags import response_lags
from testimator.least_squares import Fit
from testimator.results.base import Block, Result

if TYPE_CHECKING:
    from testimator.plots.style import Figure


@dataclass(repr=False, eq=False)
class Adequacy(Result):
    model: str
    tests: list[dict[str, Any]]
    """Each has `name`, `assumption`, `statistic`, `p_value` and Holm's `adjusted_p_value`."""
    coefficients: pd.DataFrame
    """Least squares, with standard errors that hold only if the model is adequate."""
    n: int
    order: str | None
    """What was taken as time, or None if the tests of order were not run."""
    series: dict[str, Any]
    notices: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, design: ModelFrame, fit: Fit, formula: str, in_order: bool) -> "Adequacy":
        fitted = Regression.of_fit(fit, design.columns, design.y)
        periods = design.periods if in_order else None
        lags = response_lags(design, fit.model) if in_order else []
        probes = [] if fit.is_exact else battery.probe(fitted, periods, lags)
        adjusted = battery.adjusted_p_values(probes) if probes else np.empty(0)
        tests = [
            {key: _plain(value) for key, value in (asdict(each) | {"adjusted_p_value": p}).items()}
            for each, p in zip(probes, adjusted, strict=True)
        ]
        errors = np.sqrt(fit.rss / fit.residual_df * squared_norm(fit.model.to_coefficients))
        names = [design.names[column] for column in fit.model.columns]
        coefficients = pd.DataFrame({"estimate": fit.coefficients, "standard_error": errors}, names)
        order = (design.order_by or "row") if in_order else None
        series: Any = {"y": design.y.copy(), "residuals": fitted.residuals * ~fit.is_exact, "periods": design.periods}
        series |= {"name": design.response_name, **_time_axis(design)}
        return cls(formula, tests, coefficients, design.n, order, series, design.data.notices)

    @cached_property
    def _run(self) -> list[dict[str, Any]]:
        return [test for test in self.tests if test["p_value"] is not None]

    @cached_property
    def in_doubt(self) -> list[str]:
        """The assumptions whose tests reject. A joint test alone blames its weakest part."""
        rejected = [test for test in self._run if test["adjusted_p_value"] <= battery.LEVEL]
        named = [test for test in rejected if test["assumption"] != JOINT]
        for joint in [] if named else rejected:
            regression = joint["name"].partition(":")[0]
            parts = [t for t in self._run if t["name"].startswith(regression) and t is not joint]
            named.append(min(parts, key=lambda test: test["p_value"]))
        named.sort(key=lambda test: test["p_value"])
        return list(dict.fromkeys(test["assumption"] for test in named))

    @property
    def adequate(self) -> bool | None:
        """None when nothing is rejected but some test could not be run."""
        if self.in_doubt:
            return False
        return True if self._run and len(self._run) == len(self.tests) else None

    @property
    def verdict(self) -> str:
        if not self.tests:
            return "The fit is exact, so there are no residuals to check."
        if self.in_doubt:
            return (
                f"Not adequate. In doubt: {listing(self.in_doubt)}. Do not trust this model's "
                "standard errors or losses. The tests show no replacement: respecify the model, "
                "and check the new one."
            )
        if self.adequate is None:
            skipped = [test["name"] for test in self.tests if test not in self._run]
            tests = listing(skipped) if self._run else "the tests"
            return f"No verdict: {self.n} rows are too few for {tests}."
        return f"Adequate: no departure found by {len(self.tests)} tests at a joint 5% level."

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
        names = ("adequate", "in_doubt", "tests", "model", "n", "order")
        return {name: getattr(self, name) for name in names} | self.coefficients.to_dict()

    def tables(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        return self.to_frame(), self.coefficients.rename_axis("parameter").reset_index()

    def blocks(self) -> list[Block]:
        time = f", ordered by {self.order}" if self.order else ", in no order"
        tests: list[Block] = [self.to_frame().set_index("name").rename_axis(None)]
        tests.append("Each mean and variance probe is tested given the others in its regression.")
        lead = f"Checked {self.model} on {self.n:,} rows{time}.\n{self.verdict}"
        return [lead, *tests * bool(self.tests), self.coefficients]

    def draw(self) -> "Figure":
        from testimator.plots import residuals

        return residuals.diagnostics(**self.series)


def _plain(value: Any) -> Any:
    return value if isinstance(value, str) else None if np.isnan(value) else float(value)


def _time_axis(design: ModelFrame) -> dict[str, Array | str]:
    name = design.order_by
    if name and design.data.column(name).dtype.kind in "iuf":
        times = design.data.numbers(name)[design.rows]
        if np.corrcoef(times, design.periods)[0, 1] > 0.9999:  # Not codes such as 202401.
            return {"times": times, "time_name": name}
    return {"times": design.periods + 1, "time_name": f"Period, by {name}" if name else "Row"}
