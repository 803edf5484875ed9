"""One verdict from many tests: a Monte Carlo test of their smallest p-value.

By Spanos's (18) the law of the studentised residuals is free of the parameters, so the joint law
of any tests of them can be simulated on the design at hand. Nothing here knows the model's family.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from scipy import special

from testimator.arrays import Array, Numbers
from testimator.replay import replay

LEVEL = 0.05

FIRST_LOOK = 400
"""The replays that judge each test's nominal law. They settle a verdict that is plain."""

SHORT_LOOK, MANY_ROWS = 100, 2000
"""With so many rows, replays are dear: the verdict is looked at this often."""

PLAIN = 2
"""Standard errors from the level. A simulation that errs by more moves it by the excess only."""

FEWEST_WHEN_CLOSE, MOST_WHEN_CLOSE = 2000, 4000
CELLS_WHEN_CLOSE = 400_000
CELLS_AT_ONCE = 60_000
SMALLEST_P = 1e-300


@dataclass(frozen=True)
class Test:
    """`weight` is the test's share of the level, relative to the others'."""

    name: str
    assumption: str
    weight: float = 1.0
    needs_order: bool = False


Findings: TypeAlias = dict[Test, tuple[Numbers, Numbers]]
"""Each test's statistic and nominal p-value, for one response or a batch; NaN if it is void."""


@dataclass(frozen=True)
class Null:
    """The model as fitted: how to draw responses from it, and how to test a batch of them."""

    simulate: Callable[[int, np.random.Generator], Any]
    probe: Callable[[Any], Findings]
    rows: int


@dataclass(frozen=True)
class Outcome:
    test: Test
    statistic: float
    p_value: float
    adjusted_p_value: float
    """The chance that some test speaks this strongly against a correct model."""

    @property
    def rejects(self) -> bool:
        return self.adjusted_p_value <= LEVEL


def tests_run(findings: Findings) -> list[Test]:
    return [test for test, (_, p_value) in findings.items() if np.isfinite(p_value).any()]


def p_values_of(findings: Findings, tests: Sequence[Test]) -> Array:
    """A row for each response, and a column for each test."""
    table = np.stack([np.ravel(findings[test][1]) for test in tests], axis=-1)
    return np.clip(np.nan_to_num(table, nan=1.0), SMALLEST_P, 1)


class Law:
    """The joint law of the tests' p-values under the model.

    Without a `null` to simulate, the p-values are taken as uniform and independent. Given those
    `observed`, the simulation stops as soon as their verdict is plain.
    """

    def __init__(
        self, tests: Sequence[Test], null: Null | None, observed: Array | None = None
    ) -> None:
        self.tests, self.weights = list(tests), np.array([test.weight for test in tests])
        self.look = SHORT_LOOK if null and null.rows > MANY_ROWS else FIRST_LOOK
        self.simulated = np.empty((0, len(tests))) if null is None else self._replay(null, observed)

    def _replay(self, null: Null, observed: Array | None) -> Array:
        def is_plain(simulated: Array) -> bool:
            count = len(simulated)
            if observed is None or count % self.look:
                return False
            self.simulated = simulated
            share = np.mean(self._least(simulated) <= self._least(observed))
            return bool(abs(share - LEVEL) > PLAIN * np.sqrt(LEVEL * (1 - LEVEL) / count))

        def procedure(responses: Any) -> Array:
            return p_values_of(null.probe(responses), self.tests)

        times = min(max(CELLS_WHEN_CLOSE // null.rows, FEWEST_WHEN_CLOSE), MOST_WHEN_CLOSE)
        fitting = range(1, max(CELLS_AT_ONCE // null.rows, 10) + 1)
        batch = max(size for size in fitting if self.look % size == 0)
        return replay(null.simulate, procedure, times, batch, is_plain)

    @cached_property
    def _gamma_laws(self) -> dict[int, tuple[float, float]]:
        """For each test whose -log p is plainly not exponential, a shape and a scale that fit."""
        laws = {}
        for index, surprise in enumerate(-np.log(self.simulated[: self.look].T)):
            if len(surprise) and surprise.std() > 0.01:
                mean, variance = surprise.mean(), surprise.var()
                if abs(mean - 1) > 3 / np.sqrt(self.look):
                    laws[index] = mean**2 / variance, variance / mean
        return laws

    def mended(self, nominal: Array) -> Array:
        """Each test's own p-value, corrected where its nominal law fails on this design."""
        p_values = nominal.copy()
        for index, (shape, scale) in self._gamma_laws.items():
            p_values[:, index] = special.gammaincc(shape, -np.log(nominal[:, index]) / scale)
        if len(self.simulated):  # A p-value that underflows on the model itself says nothing.
            p_values[:, np.mean(self.simulated[: self.look] <= SMALLEST_P, axis=0) > LEVEL] = 1
        return p_values

    def _least(self, nominal: Array) -> Array:
        return (self.mended(nominal) / self.weights).min(axis=-1)

    def adjusted(self, nominal: Array) -> Array:
        """Westfall and Young's single-step p-values. Past the simulation's reach, Sidak's."""
        p_values = self.mended(nominal)
        weighted = p_values / self.weights
        shares = np.minimum(weighted[..., None] * self.weights, 1 - 1e-16)
        independent = -np.expm1(np.log1p(-shares).sum(axis=-1))
        least = np.sort(self._least(self.simulated))
        as_small = np.searchsorted(least, weighted, side="right")
        simulated = (1 + as_small) / (1 + len(least))
        adjusted = np.where(as_small > 0, simulated, np.minimum(simulated, independent))
        return np.maximum(adjusted, p_values)

    def outcomes(self, findings: Findings) -> list[Outcome]:
        """Of one response."""
        nominal = p_values_of(findings, self.tests)
        rows = zip(self.tests, self.mended(nominal)[0], self.adjusted(nominal)[0], strict=True)
        return [
            Outcome(test, float(np.ravel(findings[test][0])[0]), float(own), float(adjusted))
            for test, own, adjusted in rows
        ]


def calibrate(observed: Findings, null: Null | None) -> list[Outcome]:
    """The tests of one response, referred to their joint law under `null`."""
    if not (tests := tests_run(observed)):
        return []
    return Law(tests, null, p_values_of(observed, tests)).outcomes(observed)
