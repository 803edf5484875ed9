"""The choice between independence and dependence, in a table, within strata or in a stack."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from testimator.arrays import Array
from testimator.results.base import Block
from testimator.results.decision import ClassicalTest, Decision, classical_test, report_of

if TYPE_CHECKING:
    from testimator.plots.style import Figure

MOST_COLUMNS = 12
_IN_WORDS = {"loss_reduced": "reduced loss", "loss_full": "full loss"}


@dataclass(repr=False, eq=False, kw_only=True)
class TableDecision(Decision):
    n: int
    test: ClassicalTest
    adjusted_residuals: pd.DataFrame
    """Laid out as the table is, with one stratum below another."""

    @property
    def residuals(self) -> dict[str, Any]:
        """Each cell's adjusted residual, nested as `estimate` is."""
        nested: dict[str, Any] = {}
        table, columns = self.adjusted_residuals, list(self.adjusted_residuals)
        for label, values in zip(table.index, table.to_numpy().tolist(), strict=True):
            cells = dict(zip(columns, values, strict=True))
            if isinstance(label, tuple):
                nested.setdefault(label[0], {})[label[1]] = cells
            else:
                nested[label] = cells
        return nested

    def facts(self) -> dict[str, Any]:
        return self.named("n", "test", "residuals")

    def to_frame(self) -> pd.DataFrame:
        frame = super().to_frame()
        return frame if self.is_grid else frame.assign(residual=np.ravel(self.adjusted_residuals))

    def remarks(self) -> list[Block]:
        cut = f", in {MOST_COLUMNS} columns" * (self.adjusted_residuals.shape[1] > MOST_COLUMNS)
        return [
            report_of("Likelihood-ratio test", self.test),
            f"Adjusted residuals{cut}. Under independence about one in twenty lies beyond 2 or -2.",
            self.adjusted_residuals.iloc[:, :MOST_COLUMNS].round(2),
        ]

    def _margins(self) -> pd.Series | None:
        return None

    def draw(self) -> "Figure":
        from testimator.plots import tables

        cells = self.adjusted_residuals
        if cells.index.nlevels > 1:
            name = ", ".join(filter(None, cells.index.names))
            cells = cells.set_axis(pd.Index(map(", ".join, cells.index), name=name))
        losses = self.to_frame().sort_values("alpha") if self.is_grid else self.losses
        title = (
            "The smaller loss wins" if self.is_grid else f"The {self.selected} model is selected"
        )
        return tables.table(losses, cells, self._margins(), title, self.unit)


@dataclass(repr=False, eq=False, kw_only=True)
class StrataDecision(TableDecision):
    """Independence within strata. Each estimate is a probability within its stratum."""

    strata: pd.DataFrame
    """Each one's size, test, losses, `margin` (what independence saves) and `share` of the sum."""
    mantel_haenszel: dict[str, Any] | None
    """The test, `odds_ratio` and its `interval`, if the strata are 2 by 2."""

    def facts(self) -> dict[str, Any]:
        strata = self.strata.rename_axis("stratum").reset_index()
        return super().facts() | {"strata": strata, "mantel_haenszel": self.mantel_haenszel}

    def remarks(self) -> list[Block]:
        test, *residuals = super().remarks()
        lead = "By stratum" + ("." if self.is_grid else "; a positive margin favours independence.")
        return [test, *self._odds_remark(), lead, self.strata.rename(columns=_IN_WORDS), *residuals]

    def _odds_remark(self) -> list[Block]:
        if (found := self.mantel_haenszel) is None:
            return []
        (_, top), (_, bottom) = self.adjusted_residuals.index[:2]
        low, high = found["interval"]
        interval = f" (95%: {low:.4g} to {high:.4g})" if np.isfinite(high) else ""
        test = classical_test("X2", found["statistic"], 1, found["p_value"])
        return [
            f"{report_of('Mantel-Haenszel test', test)}\nCommon odds ratio of "
            f"{self.adjusted_residuals.columns[0]}, for {top} against {bottom}: "
            f"{found['odds_ratio']:.4g}{interval}. A single ratio misleads if the strata disagree."
        ]

    def _margins(self) -> pd.Series | None:
        return self.strata.get("margin")


@dataclass(repr=False, eq=False, kw_only=True)
class StackDecision(Decision):
    """Arrays with an entry for every table. One that the default prior would decide is
    "undecided", and its reported loss and estimate are NaN."""

    undecided: Array
    residuals: Array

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
        return self.named(*self.to_frame(), "estimate", "residuals")

    def blocks(self) -> list[Block]:
        tally = self.to_frame()["selected"].value_counts().items()
        lead = ", ".join(f"{count:,} {name}" for name, count in tally)
        return [f"Of {len(self.selected):,} tables: {lead}.", self.to_frame().head(10)]

    def draw(self) -> "Figure":
        from testimator.plots import decisions

        return decisions.over_stack(self.to_frame())
