"""Tables and sentences for decisions along a grid of priors."""

from collections.abc import Sized
from typing import Any

import numpy as np
import pandas as pd

from testimator.arrays import Array, Numbers
from testimator.errors import InputError
from testimator.results.base import Block, figures

MOST_WRITTEN = 5e6
"""Estimates along a grid that may be written out: as text, each takes hundreds of bytes."""


def require_printable(grid: Numbers, parameters: Sized) -> None:
    if np.size(grid) * len(parameters) > MOST_WRITTEN:
        raise InputError(
            f"{np.size(grid):,} priors times {len(parameters):,} estimates are past the limit of "
            f"{MOST_WRITTEN:,.0f} that can be written out; use a coarser grid"
        )


def rows(columns: dict[str, Any]) -> pd.DataFrame:
    """A table from numbers and arrays that broadcast."""
    arrays = np.broadcast_arrays(*map(np.atleast_1d, columns.values()))
    return pd.DataFrame({name: each.ravel() for name, each in zip(columns, arrays, strict=True)})


def estimates(prior: dict[str, Array], labels: list[str], columns: dict[str, Array]) -> pd.DataFrame:
    """A row for each prior and parameter."""
    keys = {name: grid[:, None] for name, grid in prior.items()}
    return rows(keys | {"parameter": np.array(labels, object)} | columns)


def summary(table: pd.DataFrame, models: dict[str, str], unit: str) -> list[Block]:
    """`table` has a row for every prior, which its first column gives."""
    axis = table.columns[0]
    table = table.sort_values(axis)
    choice = table.get("selected_model", table["selected"].map(models))
    lines = [
        f"For {axis} from {figures(part[axis].iloc[0])} to {figures(part[axis].iloc[-1])}, "
        f"selected the {part['selected'].iloc[0]} model: {choice[part.index[0]]}"
        for _, part in table.groupby((choice != choice.shift()).cumsum())
    ]
    sample = table.iloc[np.unique(np.linspace(0, len(table) - 1, 7).round().astype(int))]
    sample = sample.set_index(sample[axis].map(figures)).drop(columns=axis)
    title = f"{unit} at {len(sample)} of the {len(table):,} values:"
    return ["\n".join([*lines, title]), sample]
