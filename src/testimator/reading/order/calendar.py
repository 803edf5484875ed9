"""Place new dates on the clock of the data."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from testimator.arrays import Array
from testimator.reading.data import Data
from testimator.reading.order.clock import Clock
from testimator.reading.order.times import scales


@dataclass(frozen=True)
class Calendar:
    """The data's distinct times as they were written, with their steps on the clock."""

    name: str
    written: pd.Series
    steps: Array
    season: int
    first_phase: int

    @classmethod
    def of(cls, data: Data, name: str, clock: Clock) -> "Calendar":
        steps, places = np.unique(clock.times, return_index=True)
        phase = 0 if clock.phases is None else int(clock.phases[0] - clock.times[0])
        return cls(
            name, data.column(name).iloc[clock.rows[places]], steps, clock.season or 1, phase
        )

    def place(self, new: Data) -> tuple[Array, Array]:
        """The steps of new rows, and their places in the season; NaN where there is no time."""
        old, added = self.written, new.column(self.name)
        if old.dtype.kind != added.dtype.kind and {old.dtype.kind, added.dtype.kind} - set("iuf"):
            old, added = (each.astype("string") for each in (old, added))
        index = [*["of the data"] * len(old), *new.frame.index]
        both = pd.concat([old, added]).set_axis(index).to_frame(self.name)
        for scale in scales(Data(both, new.source), self.name):
            known, asked = np.split(scale.times, [len(old)])
            line = np.polynomial.Polynomial.fit(known, self.steps, 1)
            if np.abs(line(known) - self.steps).max() < 0.2:
                steps = np.round(line(asked))
                return steps, (steps + self.first_phase) % self.season
        raise new.error(
            "the times are not evenly spaced; give trend or season as a column", self.name
        )
