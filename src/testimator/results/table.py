"""The choice between independence and dependence, in one table or in a stack of them."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from testimator.arrays import Array
from testimator.results.base import Block
from testimator.results.decision import ClassicalTest, Decision, report_of

if TYPE_CHECKING:
    from testimator.plots.style import Figure


@dataclass(repr=False, eq=False, kw_only=True)
class TableDecision(Decision):
    n: int
    test: ClassicalTest

    def facts(self) -> dict[str, Any]:
        return {"n": self.n, "test": self.test}

    def remarks(self) -> list[Block]:
        return [report_of("Likelihood-ratio test", self.test)]


@dataclass(repr=False, eq=False, kw_only=True)
class StackDecision(Decision):
    """Arrays with an entry for every table. One that the default prior would decide is
    "undecided", and its reported loss and estimate are NaN."""

    undecided: Array

    @property
    def selected(self) -> Array:
        return np.where(self.undecided, "undecided", super().selected)

    @property
    def reported_loss(self) -> Array:
        return np.where(self.undecided, np.nan, super().reported_loss)

    @property
    def estimate(self) -> Array:
        """The selected cell probabilities, shaped like the stack."""
        chosen = self.selected[:, None, None]
        means = [self.estimates.reduced[0], self.estimates.full[0]]
        return np.select([chosen == "reduced", chosen == "full"], means, np.nan)

    def to_frame(self) -> pd.DataFrame:
        """A row for every table."""
        return pd.DataFrame(self.named("selected", "loss_reduced", "loss_full", "reported_loss"))

    def fields(self) -> dict[str, Any]:
        return self.named(*self.to_frame(), "estimate")

    def blocks(self) -> list[Block]:
        tally = self.to_frame()["selected"].value_counts().items()
        lead = ", ".join(f"{count:,} {name}" for name, count in tally)
        return [f"Of {len(self.selected):,} tables: {lead}.", self.to_frame().head(10)]

    def draw(self) -> "Figure":
        from testimator.plots import decisions

        return decisions.over_stack(self.to_frame())
