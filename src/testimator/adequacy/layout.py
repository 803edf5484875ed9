"""How the rows lie in time and in units."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from testimator.arrays import Array

USUAL_LAGS = 4


@dataclass(frozen=True)
class Layout:
    """The rows are sorted by unit, and within a unit by time."""

    periods: Array | None = None
    """Whole numbers, with units far apart; None if the rows have no order."""
    units: Array | None = None
    time: Array | None = None
    """From 0, on a scale that the units share."""
    lags: tuple[int, ...] = ()
    """Those at which dependence is probed together."""
    seasonal_lag: int | None = None
    is_dated: bool = False
    """Whether a column gave the order, which is then no accident of sorting."""

    @classmethod
    def in_time(
        cls,
        periods: Array,
        residual_df: int,
        units: Array | None = None,
        times: Array | None = None,
        lags: int | None = None,
        season: int | None = None,
    ) -> "Layout":
        """To lag 4 unless `lags` says otherwise, as far as the rows allow."""
        longest = min(USUAL_LAGS, residual_df // 4) if lags is None else min(lags, residual_df // 2)
        bare = cls(periods)
        usable = [lag for lag in range(1, max(longest, 1) + 1) if bare.follows(lag).sum() >= 5]
        has_cycles = season is not None and season > 1 and bare.follows(season).sum() >= 10
        time = periods if times is None else times
        return cls(
            periods, units, time - float(time.min()), tuple(usable), season if has_cycles else None
        )

    def follows(self, lag: int) -> Array:
        """For every row after the first `lag`, whether an unbroken stretch leads back that far."""
        return self._rows_before[lag:] >= lag

    @cached_property
    def _rows_before(self) -> Array:
        """How many rows of its own unbroken stretch precede each row."""
        assert self.periods is not None
        rows = np.arange(len(self.periods))
        starts = np.append(True, np.diff(self.periods) != 1)
        return rows - np.maximum.accumulate(rows * starts)

    def earlier(self, series: Array, lag: int) -> Array:
        """The values `lag` periods before; zero at the start of a unit and after a gap."""
        return self.at_lags(series, [lag])[..., 0, :]

    def at_lags(self, series: Array, lags: Sequence[int]) -> Array:
        """The same for several lags, along the second-last axis."""
        earlier = np.zeros((*series.shape[:-1], len(lags), series.shape[-1]))
        for place, lag in enumerate(lags):
            np.multiply(series[..., :-lag], self.follows(lag), out=earlier[..., place, lag:])
        return earlier

    def sources(self, lag: int) -> Array:
        """For each row, the row that lies `lag` periods before it, or -1."""
        assert self.periods is not None
        found = np.searchsorted(self.periods, self.periods - lag)
        return np.where(self.periods[found] == self.periods - lag, found, -1)

    @cached_property
    def unit_starts(self) -> Array:
        assert self.units is not None
        return np.flatnonzero(np.diff(self.units, prepend=-1))
