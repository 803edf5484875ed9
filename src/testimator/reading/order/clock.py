"""Put rows in the order of their units and times, and find the gaps."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from testimator.arrays import Array
from testimator.errors import InputError, counted
from testimator.reading.data import Data
from testimator.reading.order.times import Scale, holds_dates, scales

LONGEST_SEASON = 53


@dataclass(frozen=True)
class Clock:
    """`rows` lists positions in a frame of some `size`, by unit and then by time."""

    size: int
    rows: Array
    times: Array
    """Counted from 0 in steps, on a scale that the units share."""
    units: Array | None = None
    season: int | None = None
    """The steps in a year, a week or a day, where dates imply such a cycle."""
    phases: Array | None = None
    """Each row's place in that cycle."""

    @cached_property
    def periods(self) -> Array:
        """Neighbours differ by one, and units lie further apart than any of them is long."""
        if self.units is None:
            return self.times
        return self.times + self.units * 2 * (self.times.max() + LONGEST_SEASON)

    @property
    def gaps(self) -> int:
        continues = True if self.units is None else np.diff(self.units) == 0
        return int(np.count_nonzero((np.diff(self.times) > 1) & continues))

    def agrees_with(self, other: "Clock") -> bool:
        return np.array_equal(self.rows, other.rows) and np.array_equal(self.times, other.times)

    def by_row(self, values: Array, missing: float = np.nan) -> Array:
        """Values in the clock's order, put in the frame's."""
        placed = np.full(self.size, missing)
        placed[self.rows] = values
        return placed

    def earlier(self, lag: int) -> Array:
        """For each row of the frame, the row of `lag` periods before; -1 where there is none."""
        found = np.searchsorted(self.periods, self.periods - lag)
        exists = (self.periods[found] == self.periods - lag) & (self.times >= lag)
        return self.by_row(np.where(exists, self.rows[found], -1), missing=-1)

    def within(self, usable: Array) -> "Clock":
        """Only some rows of the frame, which keep their times."""
        if usable.all():
            return self
        kept = usable[self.rows]
        units, phases = (None if each is None else each[kept] for each in (self.units, self.phases))
        return Clock(self.size, self.rows[kept], self.times[kept], units, self.season, phases)


def of(data: Data, order_by: str | None, panel: str | None = None) -> Clock:
    """Without a column of times, time is the order of the rows."""
    size = len(data.frame)
    units = None if panel is None else data.labels(panel).codes.astype(np.int64)
    if units is not None and np.bincount(units + 1)[1:].max(initial=0) < 2:
        raise data.error("no unit has more than one row", panel)
    if order_by is None:
        if units is None:
            return Clock(size, np.arange(size), np.arange(size))
        rows = np.argsort(units, kind="stable")[np.count_nonzero(units < 0) :]
        return Clock(size, rows, _counted_within(units[rows], np.ones(len(rows), int)), units[rows])
    readings = [_clock(data, order_by, scale, units) for scale in scales(data, order_by)]
    # Of day first and month first, only the right one makes a long series regular.
    unbroken = [
        (each, True) for each, even in readings if even and not each.gaps and each.times.max() > 6
    ]
    (chosen, is_regular), *others = unbroken or readings
    if not all(chosen.agrees_with(other) for other, _ in others):
        raise data.error("the day and the month cannot be told apart; write 2024-01-31", order_by)
    if not is_regular:
        if (empty := data.column(order_by).isna()).any():
            raise data.error("the time is empty", order_by, int(empty.argmax()))
        data.notice(f"{order_by!r} is unevenly spaced; each row counts as one step.")
    elif chosen.gaps:
        data.notice(f"{order_by!r} has {counted(chosen.gaps, 'gap')}, which no lag bridges.")
    return chosen


def _counted_within(units: Array, steps: Array) -> Array:
    """The running sum of the steps to each row, from 0 at the first row of its unit."""
    total = np.cumsum(steps)
    return total - total[np.searchsorted(units, units)]


def _clock(data: Data, name: str, scale: Scale, panel: Array | None) -> tuple[Clock, bool]:
    """Also says whether the times lie on a regular grid."""
    size, units = len(data.frame), np.zeros(len(data.frame), int) if panel is None else panel
    rows = np.lexsort((scale.times, units))
    rows = rows[~np.isnan(scale.times[rows]) & (units[rows] >= 0)]
    times, units = scale.times[rows], units[rows]
    continues, steps = np.diff(units, prepend=-1) == 0, np.diff(times, prepend=0)
    if not continues.any():
        raise data.error("fewer than two rows have a time", name)
    for repeat in np.flatnonzero(continues & (steps == 0))[:1]:
        first, second = rows[repeat - 1], rows[repeat]
        when = data.column(name).iloc[first]
        cause = f"the time {when} is repeated from row {data.frame.index[first]}"
        advice = "; if the rows belong to units, name their column in `panel`" * (panel is None)
        raise data.error(cause + advice, name, second)
    step = np.quantile(steps[continues], 0.25, method="lower")
    whole = np.where(continues, np.maximum(np.round(steps / step), 1), 1)
    is_even = np.abs(steps / step / whole - 1)[continues] < 0.2
    of_panel = None if panel is None else units
    if not (is_even.all() and (whole[continues] == 1).mean() >= 0.5):
        return Clock(size, rows, _counted_within(units, np.ones(len(rows), int)), of_panel), False
    starts = np.round((times[np.searchsorted(units, units)] - times.min()) / step)
    counted_times = (starts + _counted_within(units, whole)).astype(np.int64)
    season, phases = _season(scale, step), None
    if season:
        first_phase = int(times.min() / scale.cycle(step) % 1 * season + 0.05)
        phases = (counted_times + first_phase) % season
    return Clock(size, rows, counted_times, of_panel, season, phases), True


def _season(scale: Scale, step: float) -> int | None:
    steps = scale.cycle(step) / step
    is_whole = abs(steps - round(steps)) <= 0.05 * steps
    return round(steps) if is_whole and 2 <= round(steps) <= LONGEST_SEASON else None


def require_one_series(data: Data) -> None:
    """Refuse lags over the rows' order where some column of years or dates starts over."""
    for name in filter(lambda name: data.names.count(name) == 1, data.names):
        try:
            readings = scales(data, name) if holds_dates(data, name) else []
        except InputError:
            continue
        for scale in readings:
            distinct, ranks = np.unique(scale.times[~np.isnan(scale.times)], return_inverse=True)
            moves = np.diff(ranks)
            is_in_runs = max((moves == 1).sum(), (moves == -1).sum()) >= len(moves) / 2
            if is_in_runs and len(distinct) < len(ranks) and moves.min() < 0 < moves.max():
                raise data.error(
                    "the times start over, so a lag would run from one unit into the next; "
                    f"name the units' column in `panel`, with `order_by` {name}",
                    name,
                )
