"""Means with standard errors, from shards that may run anywhere and in any order.

A study yields observations. Only their counts, sums and sums of squares are kept, so memory does
not grow with the replicates.
"""

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from testimator.arrays import Array

BATCH = 2000


class Share(NamedTuple):
    """Short for `trials` values, of which `hits` equal `worth` and the rest are zero."""

    hits: int
    trials: int
    worth: float = 1.0


class Observation(NamedTuple):
    """Values for one row of a table, one per replicate; NaN where a replicate does not count."""

    table: str
    row: dict[str, Any]
    values: Mapping[str, Array | Share]


Study: TypeAlias = Callable[..., Iterator[Observation]]
"""Takes a generator, a number of replicates and its settings."""


def generator(seed: int, name: str, shard: int = 0) -> np.random.Generator:
    """An independent stream for every step and shard."""
    return np.random.default_rng([seed, zlib.crc32(name.encode()), shard])


def _sums(values: Array | Share) -> tuple[float, float, float]:
    if isinstance(values, Share):
        return values.trials, values.hits * values.worth, values.hits * values.worth**2
    counted = np.asarray(values[values == values], float)
    return len(counted), counted.sum(), counted @ counted


def run(study: Study, rng: np.random.Generator, replicates: int, **settings: Any) -> list[Any]:
    """The sums of one shard, as plain values."""
    sums: dict[Any, Array] = defaultdict(lambda: np.zeros(3))
    for start in range(0, replicates, BATCH):
        for table, row, values in study(rng, min(BATCH, replicates - start), **settings):
            for quantity, each in values.items():
                sums[table, tuple(row.items()), quantity] += _sums(each)
    return [[table, dict(row), name, total.tolist()] for (table, row, name), total in sums.items()]


def pool(shards: Iterable[list[Any]]) -> dict[str, pd.DataFrame]:
    """Each table, with the mean of every quantity and its standard error."""
    totals: dict[Any, Array] = defaultdict(lambda: np.zeros(3))
    for shard in shards:
        for table, row, quantity, sums in shard:
            totals[table, tuple(row.items()), quantity] += sums
    tables: dict[str, dict[Any, dict[str, Any]]] = defaultdict(dict)
    for (table, row, quantity), (count, total, squares) in totals.items():
        mean = total / count if count else np.nan
        error = np.sqrt(max(squares / count - mean**2, 0) / (count - 1)) if count > 1 else np.nan
        cells = tables[table].setdefault(row, dict(row) | {"replicates": int(count)})
        cells |= {quantity: mean, f"{quantity}_se": error}
    return {table: pd.DataFrame(rows.values()) for table, rows in tables.items()}
