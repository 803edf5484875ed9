"""The outcome of a search among submodels."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pandas as pd

from testimator.results.base import Block, Result, figures

if TYPE_CHECKING:
    from testimator.plots.style import Figure


@dataclass(repr=False, eq=False)
class Ranking(Result):
    models: list[dict[str, Any]]
    """Best first. Each has `terms`, `size`, `reported_loss` with its two parts, and `bic`."""
    coefficients: pd.DataFrame
    """The best model's estimates and posterior sds."""
    method: str
    loss: str
    covered: int
    """How many models the answer covers."""
    loss_full: float
    n: int
    path: list[dict[str, Any]]
    """The models that backward elimination passes, from the full one, with their losses (36)."""
    simulate_optimism: Callable[[], dict[str, float]] | None
    notices: list[str] = field(default_factory=list)

    @property
    def terms(self) -> list[str]:
        return self.models[0]["terms"]

    @property
    def reported_loss(self) -> float:
        return self.models[0]["reported_loss"]

    @property
    def estimate(self) -> dict[str, float]:
        return self.coefficients["estimate"].to_dict()

    @cached_property
    def optimism(self) -> dict[str, float] | None:
        """Mean `reported` and `realised` losses over simulated searches; None if those are slow."""
        return self.simulate_optimism() if self.simulate_optimism else None

    def to_frame(self) -> pd.DataFrame:
        """A row for every ranked model."""
        table = pd.DataFrame(self.models, pd.RangeIndex(1, len(self.models) + 1, name="rank"))
        return table.assign(terms=[" + ".join(terms) or "(none)" for terms in table["terms"]])

    def fields(self) -> dict[str, Any]:
        names = ("models", "method", "loss", "covered", "loss_full", "n", "estimate", "optimism")
        steps = {"steps": self.path[1:]} if self.method == "backward" else {}
        return {name: getattr(self, name) for name in names} | steps

    def tables(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        return self.to_frame().reset_index(), self.coefficients.reset_index(names="parameter")

    def blocks(self) -> list[Block]:
        table = self.to_frame().rename_axis(None)
        scope = f"Best of all {self.covered:,} submodels"
        if self.method == "backward":
            scope = f"Backward elimination, after {self.covered:,} comparisons"
        lead = (
            f"{scope}: {table['terms'].iloc[0]}\nReported loss ({self.loss}): "
            f"{figures(self.reported_loss)}; the full model's is {figures(self.loss_full)}."
        )
        table["terms"] = [text if len(text) < 60 else f"{text[:56]} ..." for text in table["terms"]]
        shown = table[["terms", "size", "reported_loss", "bic"]]
        return [lead, shown, self.coefficients, self._caution()]

    def _caution(self) -> str:
        caution = "After a search the reported loss tends to be optimistic"
        if self.optimism is None:
            return f"{caution}; the full model's is the safer figure. This one is too slow to simulate."
        found = {name: figures(float(f"{value:.3g}")) for name, value in self.optimism.items()}
        return (
            f"{caution}. In {found['replicates']} simulated searches like this one, the winner "
            f"reported {found['reported']} and really lost {found['realised']}: an optimism of "
            f"{found['optimism']} (standard error {found['optimism_se']})."
        )

    def draw(self) -> "Figure":
        from testimator.plots import ranking

        path, unit = pd.DataFrame(self.path), f"Reported loss ({self.loss})"
        return ranking.loss_by_size(self.to_frame(), path, self.loss_full, unit)
