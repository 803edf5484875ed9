"""Many decisions at once: along a grid of priors, or over a stack of tables."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from testimator.arrays import Array
from testimator.results.base import Block, figures
from testimator.results.decision import Decision, rows

if TYPE_CHECKING:
    from testimator.plots.style import Figure


class GridDecision(Decision):
    """`selected`, the losses and each estimate are arrays, with an entry for every prior."""

    def to_frame(self) -> pd.DataFrame:
        """A row for every prior."""
        varying = {name: v for name, v in self._outcome.items() if isinstance(v, np.ndarray)}
        return rows(self.prior | varying)

    def tables(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        keys = {name: grid[:, None] for name, grid in self.prior.items()}
        columns = keys | {"parameter": np.array(self._labels, object)} | self._estimates
        flat = map(np.ravel, np.broadcast_arrays(*columns.values()))
        return (self.rules or self._own_rules)(), rows(dict(zip(columns, flat, strict=True)))

    def blocks(self) -> list[Block]:
        (axis,) = self.prior
        table = self.to_frame().sort_values(axis)
        choice = table.get("selected_model", table["selected"].map(self.models))
        stretches = table.groupby((choice != choice.shift()).cumsum())
        lines = [
            f"For {axis} from {figures(part[axis].iloc[0])} to {figures(part[axis].iloc[-1])}, "
            f"selected the {part['selected'].iloc[0]} model: {choice[part.index[0]]}"
            for _, part in stretches
        ]
        sample = table.iloc[np.unique(np.linspace(0, len(table) - 1, 7).round().astype(int))]
        sample = sample.set_index(sample[axis].map(figures)).drop(columns=axis)
        title = f"{self._unit} at {len(sample)} of the {len(table):,} values:"
        return ["\n".join([*lines, title]), sample, *self._level_remark(), *self.remarks]

    def draw(self) -> "Figure":
        from testimator.plots import decisions

        estimates = pd.DataFrame(self._estimates["estimate"], columns=self._labels)
        if estimates.shape[1] > 1:
            estimates = estimates.drop(columns="Intercept", errors="ignore")
        return decisions.along_grid(self.to_frame(), estimates, next(iter(self.prior)), self._unit)


@dataclass(repr=False, eq=False)
class StackDecision(Decision):
    """Arrays with an entry for every table. One that the default prior would decide is
    "undecided", and its reported loss and estimate are NaN."""

    undecided: Any = False

    @cached_property
    def _outcome(self) -> dict[str, Any]:
        columns = super()._outcome
        if np.any(self.undecided):
            columns["selected"] = np.where(self.undecided, "undecided", columns["selected"])
            columns["reported_loss"] = np.where(self.undecided, np.nan, columns["reported_loss"])
        return columns

    @property
    def estimate(self) -> Array:
        """The selected cell probabilities, shaped like the stack."""
        chosen = self.selected[:, None, None]
        means = [self.posteriors.reduced[0], self.posteriors.full[0]]
        return np.select([chosen == "reduced", chosen == "full"], means, np.nan)

    def to_frame(self) -> pd.DataFrame:
        """A row for every table."""
        return rows(self._outcome)

    def fields(self) -> dict[str, Any]:
        return self._outcome | {"estimate": self.estimate}

    def blocks(self) -> list[Block]:
        tally = self.to_frame()["selected"].value_counts().items()
        lead = ", ".join(f"{count:,} {name}" for name, count in tally)
        return [f"Of {len(self.selected):,} tables: {lead}.", self.to_frame().head(10)]

    def draw(self) -> "Figure":
        from testimator.plots import decisions

        return decisions.over_stack(self.to_frame())
