"""Estimates, intervals and predictions once a model has been selected.

The selected model's own intervals would undercover. Those of the largest model hold whichever is
selected; they are widened, if need be, to contain the selected estimate.
"""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Unpack

import numpy as np
import pandas as pd

from testimator import options
from testimator.arrays import Array, Numbers
from testimator.errors import InputError
from testimator.families.expected import Expectation
from testimator.families.posterior import Posterior
from testimator.formulas.models import Models
from testimator.formulas.recipe import NewRows, Recipe
from testimator.reading.data import Data
from testimator.reading.files import as_table
from testimator.reading.settings import Reading
from testimator.results.base import Block, figures

INTERVALS = ("confidence", "prediction")
LEVEL = 0.95
MOST_SHOWN = 8
"""Columns of new rows that the summary shows beside their predictions."""


@dataclass(frozen=True)
class Inference:
    recipe: Recipe
    posteriors: Sequence[Posterior]
    chosen: Numbers
    """The place of the selected posterior; along a grid, for each prior."""
    largest: Posterior
    shift: Array
    """What each column's coefficient gains under the first formula's own offset."""

    @classmethod
    def of(
        cls, models: Models, posteriors: Sequence[Posterior], chosen: Numbers, largest: Posterior
    ) -> "Inference":
        frame, shift = models.frame, np.zeros(len(models.frame.names))
        shift[largest.model.columns] = models.shift(0, largest.model)
        return cls(frame.recipe, posteriors, chosen, largest, shift)

    @cached_property
    def _in_largest(self) -> Array:
        """Every column of the frame as a combination of the largest model's."""
        return self.largest.model.combinations(range(len(self.recipe.names)))

    @cached_property
    def intervals(self) -> dict[str, list[Numbers]]:
        largest, columns = self.largest, self.largest.model.columns
        half = largest.reach(LEVEL) * largest.sd
        lower, upper = largest.coefficients - half, largest.coefficients + half
        for place in np.unique(self.chosen):
            own, wins = self.posteriors[place], np.expand_dims(self.chosen == place, -1)
            implied = own.coefficients @ self._in_largest[own.model.columns]
            np.minimum(lower, implied, out=lower, where=wins)
            np.maximum(upper, implied, out=upper, where=wins)
        lower, upper = lower + self.shift[columns], upper + self.shift[columns]
        ends = [each.tolist() if each.ndim == 1 else each.T for each in (lower, upper)]
        names = [self.recipe.names[column] for column in largest.model.columns]
        return {name: pair for name, *pair in zip(names, *ends, strict=True)}

    @property
    def redefined(self) -> list[str]:
        """Coefficients that mean another thing in the selected model, by its own columns."""
        own, columns = self.posteriors[int(self.chosen)].model.columns, self.largest.model.columns
        moved = self._in_largest[np.setdiff1d(own, columns).astype(int)].any(axis=0)
        return [
            self.recipe.names[c] for c in np.intersect1d(own, np.array(columns)[moved]).astype(int)
        ]

    def predict(self, new: Data, interval: str, level: float) -> pd.DataFrame:
        if np.ndim(self.chosen):
            raise InputError("predictions need one prior: give a single n0, not a grid")
        found, selected = self.recipe.new_rows(new), self.posteriors[int(self.chosen)]
        self._require_estimable(found, new)
        estimate = selected.mean_response(selected.linear(found.columns, found.offset)[0])
        linear, sd = self.largest.linear(found.columns, found.offset)
        if interval == "confidence":
            lower, upper = self.largest.interval(linear, sd, level)
        else:
            weights = np.broadcast_to(self.recipe.weights_of(new), len(new.frame))[found.rows]
            lower, upper = self.largest.predictive(linear, sd, weights, level)
        table = np.full((len(new.frame), 3), np.nan)
        table[found.rows] = np.c_[
            estimate, np.minimum(lower, estimate), np.maximum(upper, estimate)
        ]
        return pd.DataFrame(table, new.frame.index, ["estimate", "lower", "upper"])

    def _require_estimable(self, found: NewRows, new: Data) -> None:
        """A column that was left out must follow from the others, as it did in the data."""
        model, rows = self.largest.model, found.columns
        others = np.setdiff1d(range(rows.shape[1]), [0, *model.columns])
        own, weights = rows[:, model.columns], self._in_largest[others].T
        size = np.abs(own) @ np.abs(weights) + np.abs(rows[:, others]) + 1
        for row, other in np.argwhere(np.abs(own @ weights - rows[:, others]) > 1e-6 * size)[:1]:
            name = self.recipe.names[others[other]]
            cause = f"no row of the data has this combination, so {name} cannot be estimated"
            raise new.error(cause, row=found.rows[row])


class Predicting:
    """What a result can do with its `inference`."""

    inference: Inference
    predictions: pd.DataFrame | None
    """For the rows that the option `predict` gave."""

    @property
    def intervals(self) -> dict[str, list[Numbers]]:
        """For each coefficient of the largest model, `[lower, upper]` at 95%."""
        return self.inference.intervals

    def predict(
        self,
        new: Any,
        interval: str = "confidence",
        level: float = LEVEL,
        **reading: Unpack[Reading],
    ) -> pd.DataFrame:
        """The `estimate`, `lower` and `upper` for each row of a table; empty if it lacks a value.

        A `confidence` interval is for the mean response, a `prediction` interval for a new one.
        """
        return predictions(self.inference, new, interval, level, **reading)

    def with_intervals(self, estimates: pd.DataFrame) -> pd.DataFrame:
        """A table that is indexed by coefficient, with `lower` and `upper` after its `sd`."""
        ends = pd.DataFrame(self.intervals, ["lower", "upper"]).T.drop(self.inference.redefined)
        table = estimates.reindex(estimates.index.union(ends.index, sort=False))
        parts = [table.loc[:, :"sd"], ends.reindex(table.index), table.loc[:, "sd":].iloc[:, 1:]]
        return pd.concat(parts, axis=1).rename_axis(estimates.index.name)

    def prediction_blocks(self) -> list[Block]:
        if self.predictions is None:
            return []
        asked = self.predictions.attrs
        title = f"Predictions, with {asked['level']:.4g}% {asked['interval']} intervals:"
        table = self.predictions
        if isinstance(table.index, pd.MultiIndex):
            table = table.reset_index(drop=table.index.nlevels > MOST_SHOWN, allow_duplicates=True)
            table.index += 1
        return [title, table.rename_axis(None)]


def expected_sentence(expectation: Expectation, loss: str) -> str:
    if expectation.loss is None:
        return f"No expected loss: {expectation.why_not}."
    size = figures(float(f"{expectation.loss:.3g}"))
    return f"Expected loss ({loss}): {size}, on average over samples, selection included."


def about_intervals(are_nested: bool = True) -> str:
    source = "the full model" if are_nested else "the models' union"
    return (
        f"The 95% intervals are those of {source}, widened if need be to contain the estimate, "
        "so they hold whichever model is selected."
    )


def predictions(
    inference: Inference, new: Any, interval: str, level: Any, **reading: Unpack[Reading]
) -> pd.DataFrame:
    interval, level = (
        options.choice("interval", interval, INTERVALS),
        options.number("level", level),
    )
    if not 0 < level < 1:
        raise InputError(f"level must lie between 0 and 1, such as 0.95, not {level:g}")
    is_one_row = isinstance(new, Mapping | pd.Series) and not any(map(np.ndim, dict(new).values()))
    table = inference.predict(
        as_table([dict(new)] if is_one_row else new, **reading), interval, level
    )
    table.attrs = {"interval": interval, "level": 100 * level}
    return table.rename_axis(table.index.name or "row")


def asked_for(
    inference: Inference, new: Any, interval: str, level: Any, reading: Reading
) -> pd.DataFrame | None:
    """For the option `predict`, whose file is taken to be written like the data's."""
    if new is None:
        if (interval, options.number("level", level)) != (INTERVALS[0], LEVEL):
            raise InputError("`interval` and `level` serve `predict`; a coefficient's is at 95%")
        return None
    alike: Any = {name: value for name, value in reading.items() if name in ("decimal", "missing")}
    if not isinstance(new, str | os.PathLike):
        return predictions(inference, new, interval, level)
    rows = as_table(new, **alike)
    table = predictions(inference, rows, interval, level)
    return table.set_axis(pd.MultiIndex.from_frame(rows.frame))  # So a row says what it predicts.
