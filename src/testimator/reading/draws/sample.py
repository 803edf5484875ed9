"""One model's draws, whatever format they came in."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from testimator.arrays import Array
from testimator.errors import InputError, listing
from testimator.reading.data import LARGEST
from testimator.reading.draws.names import LOG_WEIGHT, element_name, variable

FEWEST_DRAWS = 20


@dataclass
class Sample:
    source: str
    columns: dict[str, Array]
    """Every column of numbers, with a chain's draws together and in order."""
    chain_lengths: list[int]
    left_out: dict[str, str] = field(default_factory=dict)
    """The columns that are no parameters unless they are asked for, each with the reason."""
    doubtful: list[str] = field(default_factory=list)
    """The columns that the format shows may not be parameters."""
    notices: list[str] = field(default_factory=list)

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.source}: {cause}")

    @property
    def parameters(self) -> list[str]:
        return [name for name in self.columns if name not in self.left_out]

    @cached_property
    def _by_variable(self) -> dict[str, list[str]]:
        groups: dict[str, list[str]] = {}
        for name in self.columns:
            groups.setdefault(variable(name), []).append(name)
        return groups

    def elements(self, name: str) -> list[str]:
        """The columns that a user means: a whole variable, or one element."""
        spellings = [each for each in (name, element_name(name)) if each in self.columns]
        return self._by_variable.get(name, spellings[:1])

    def values(self, names: Sequence[str | None]) -> Array:
        """A row for each draw and a column for each name, with zeros for None."""
        zeros = np.zeros(sum(self.chain_lengths))
        values = np.array([zeros if name is None else self.columns[name] for name in names], float)
        sizes = np.maximum(values.max(axis=1), -values.min(axis=1))
        for column in np.flatnonzero(~(sizes <= LARGEST)).tolist():
            draw = int(np.argmin(np.abs(values[column]) <= LARGEST))
            value = values[column, draw]
            state = "has no value" if np.isnan(value) else f"is {value}, beyond the usable range"
            raise self.error(f"{names[column]!r} {state} in draw {draw + 1:,}")
        return values.T

    def weights(self) -> Array:
        """Each draw's share of the posterior."""
        logs = self.columns.get(LOG_WEIGHT, np.zeros(sum(self.chain_lengths)))
        if not np.isfinite(logs.max()):
            raise self.error(f"{LOG_WEIGHT!r} must be a number in every draw, or -Inf in some")
        weights = np.exp(logs - logs.max())
        return weights / weights.sum()


def require_distinct(names: Sequence[str], source: str) -> None:
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(
            f"{source}: several columns are named {listing(repeated)}; make the labels distinct"
        )


def joined(parts: Sequence[Sample]) -> Sample:
    """The chains of several files or objects."""
    first = parts[0]
    for part in parts[1:]:
        if odd := sorted(part.columns.keys() ^ first.columns.keys()):
            raise part.error(f"its columns differ from those of {first.source}: {listing(odd)}")
    if len(parts) == 1:
        return first
    return Sample(
        first.source,
        {name: np.concatenate([part.columns[name] for part in parts]) for name in first.columns},
        [length for part in parts for length in part.chain_lengths],
        {name: reason for part in parts for name, reason in part.left_out.items()},
        first.doubtful,
        [notice for part in parts for notice in part.notices],
    )
