"""The outcome of a search for an adequate model."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import pandas as pd

from testimator.errors import counted, listing
from testimator.results.adequacy import Adequacy
from testimator.results.base import Block, Result

if TYPE_CHECKING:
    from testimator.plots.style import Figure


@dataclass(repr=False, eq=False)
class Respecification(Result):
    given: str
    steps: list[dict[str, Any]]
    """Every model tried: its `stage`, `change`, `model`, `n`, `adequate`, `p_value`, `in_doubt`
    and `outcome`."""
    adequacy: Adequacy
    """The check of the selected model; if none passes, that of the widest."""
    general: str | None = None
    """The first model that passed, which gives the intervals."""
    coefficients: pd.DataFrame | None = None
    """`estimate`, `lower` and `upper`, for each coefficient of the general model."""
    effects: pd.DataFrame | None = None
    """Each predictor's `slope` and `long_run` effect, with their intervals."""
    notices: list[str] = field(default_factory=list)

    @property
    def adequate(self) -> bool | None:
        return self.adequacy.adequate

    @property
    def model(self) -> str | None:
        """A formula that `check` accepts, or None if none was found."""
        return self.adequacy.model if self.adequate else None

    @property
    def in_doubt(self) -> list[str]:
        return self.adequacy.in_doubt

    @property
    def estimate(self) -> dict[str, float] | None:
        """The selected model's coefficients; zero for the terms that it dropped."""
        return _column(self.coefficients, "estimate")

    @property
    def intervals(self) -> dict[str, list[float]] | None:
        """For each coefficient of the general model, `[lower, upper]` at 95%."""
        return _pairs(self.coefficients, "lower", "upper")

    @property
    def long_run(self) -> dict[str, float] | None:
        return _column(self.effects, "long_run")

    @property
    def long_run_intervals(self) -> dict[str, list[float]] | None:
        return _pairs(self.effects, "long_run_lower", "long_run_upper")

    @property
    def verdict(self) -> str:
        if self.adequate:
            return f"Selected {self.model}, on {self.adequacy.n:,} rows. {self.adequacy.verdict}"
        if self.adequate is None:
            return f"No model can be checked, so there is no estimate. {self.adequacy.verdict}"
        return (
            f"No model passes the check, so there is no estimate. Still in doubt: "
            f"{listing(self.in_doubt)}. A transformation, weights or another predictor may help."
        )

    def to_frame(self) -> pd.DataFrame:
        """A row for every model tried."""
        table = pd.DataFrame(self.steps, pd.RangeIndex(1, len(self.steps) + 1, name="step"))
        return table.assign(in_doubt=table["in_doubt"].map(", ".join))

    def fields(self) -> dict[str, Any]:
        found = self.named("model", "adequate", "in_doubt", "verdict", "given", "general", "steps")
        estimates = self.named("estimate", "intervals", "long_run", "long_run_intervals")
        return found | estimates | self.named("adequacy")

    def tables(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        estimates = self.coefficients
        if estimates is None:
            estimates = pd.DataFrame(columns=["estimate", "lower", "upper"])
        return self.main_table(), estimates.rename_axis("parameter").reset_index()

    def blocks(self) -> list[Block]:
        lead = f"Respecified {self.given} in {counted(len(self.steps), 'step')}.\n{self.verdict}"
        steps = "\n".join(
            f"{number}. {step['model']}\n   Change: {step['change']}. {step['outcome']}"
            for number, step in enumerate(self.steps, 1)
        )
        if self.coefficients is None or self.effects is None:
            return [lead, steps]
        source = (
            "The 95% intervals are those of the general model, widened if need be to contain the "
            "estimate."
        )
        blocks: list[Block] = [lead, steps, self.coefficients, source]
        if len(self.effects):
            meaning = "The long-run effect is that of a lasting change, once the lags play out."
            if self.effects["long_run"].isna().any():
                meaning += " There is none here: the response does not settle, or not linearly."
            elif self.effects["long_run_lower"].isna().any():
                meaning += " It has no bounds here, as the response may never settle."
            blocks += [self.effects, meaning]
        return blocks

    def draw(self) -> "Figure":
        from testimator.plots.respecification import path

        return path(self.steps, bool(self.adequate), **vars(self.adequacy.series))


def _column(table: pd.DataFrame | None, name: str) -> dict[str, float] | None:
    return None if table is None else dict(zip(table.index, table[name].tolist(), strict=True))


def _pairs(table: pd.DataFrame | None, *ends: str) -> dict[str, list[float]] | None:
    if table is None:
        return None
    return dict(zip(table.index, table[list(ends)].to_numpy().tolist(), strict=True))
