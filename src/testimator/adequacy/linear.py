"""A normal linear model on its rows: it fits responses, and simulates more like them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias

import numpy as np
from scipy.linalg import lapack

from testimator.adequacy.auxiliary import standardise
from testimator.adequacy.feedback import Feedback
from testimator.adequacy.layout import Layout
from testimator.adequacy.span import Span
from testimator.arrays import Array, squared_norm
from testimator.least_squares import Model, compress
from testimator.replay import replay

BIAS_REPLAYS, BIAS_CELLS, MOST_CORRECTIONS = 200, 40_000, 4


@dataclass(frozen=True)
class Fitted:
    """A batch of fits, one to a row."""

    residuals: Array
    """Weighted, and scaled to a variance of 1."""
    sd: Array
    signal: Array
    """The fitted values, about their mean and in standard deviations. A batch may share one."""
    lagged: list[Array] = field(default_factory=list)
    """The columns that hold earlier responses."""
    directions: list[Array] = field(default_factory=list)
    """Those columns, made orthonormal to the fixed ones."""


Simulator: TypeAlias = Callable[[int, np.random.Generator], Fitted]


@dataclass(frozen=True)
class LinearModel:
    span: Span
    """Of the columns that do not depend on the response."""
    layout: Layout
    feedback: Sequence[Feedback] = ()

    @classmethod
    def of_series(cls, n: int, *predictors: Array, lags: Sequence[int] = ()) -> "LinearModel":
        """For studies: an intercept, predictors and lags of the response, on n periods."""
        triangle, _ = compress(predictors, np.zeros(n))
        span = Span(Model(triangle, range(len(triangle))), [np.ones(n), *predictors])
        layout = Layout.in_time(np.arange(n), n - span.size - len(lags))
        return cls(span, layout, [Feedback(lag) for lag in lags])

    @property
    def residual_df(self) -> int:
        return self.span.n - self.span.size - len(self.feedback)

    def _apart(self, series: Array) -> Array:
        """What the fixed columns leave of a series. Centring first saves its digits."""
        if self.span.model.spans_constant:
            series = series - series.mean(axis=-1, keepdims=True)
        return self.span.residuals(self.span.weighted(series))

    def fit(self, y: Array, lagged: Sequence[Array] = ()) -> Fitted:
        """`y` has a response in each row, and `lagged` the columns of `feedback` for each."""
        residuals = self._apart(y)
        directions: list[Array] = []
        for column in map(self._apart, lagged):
            for earlier in directions:
                column -= np.vecdot(column, earlier)[:, None] * earlier
            directions.append(column / np.sqrt(squared_norm(column))[:, None])
            residuals -= np.vecdot(residuals, directions[-1])[:, None] * directions[-1]
        sd = np.sqrt(squared_norm(residuals) / self.residual_df)
        signal = y - y.mean(axis=-1, keepdims=True) - self.span.unweighted(residuals)
        signal /= sd[:, None]
        residuals /= sd[:, None]
        return Fitted(residuals, sd, signal, list(lagged), directions)

    def simulator(self, y: Array, observed: Fitted) -> Simulator:
        """Fits to responses from the model as it was fitted to `y`."""
        if not self.feedback:
            return self._given_the_fit(observed.signal[0])
        draw = self._autoregression(y, observed, self._unbiased(y, observed))
        return lambda count, rng: self.fit(*draw(count, rng))

    def memory(self, coefficients: Array) -> Array:
        """The sum of the lagged responses' coefficients, in the average row."""
        return coefficients @ [np.mean(each.multiplier) for each in self.feedback]

    def _unbiased(self, y: Array, observed: Fitted) -> Array:
        """The lagged responses' coefficients under which least squares gives what it did.

        Least squares understates persistence; the correction stops at a unit root. In a wide
        panel the bias is many standard errors, so that the correction must be repeated.
        """
        estimate = corrected = self.lag_coefficients(y[None], observed)[0]
        unit_root = float(not any(each.accumulates for each in self.feedback))
        room = max(unit_root - self.memory(estimate), 0)
        times = int(np.clip(BIAS_CELLS // self.span.n, 10, BIAS_REPLAYS))
        for _ in range(MOST_CORRECTIONS):
            draw = self._autoregression(y, observed, corrected)
            again = replay(draw, lambda d: self.lag_coefficients(d[0], self.fit(*d)), times, 50)
            bias = again.mean(axis=0) - corrected
            share = min(room / -self.memory(bias), 1) if self.memory(bias) < 0 else 1
            before, corrected = corrected, estimate - share * bias
            if abs(self.memory(corrected - before)) < 2 * self.memory(again).std():
                break
        return corrected

    def _given_the_fit(self, signal: Array) -> Simulator:
        """By (18) the residuals are independent of the fitted values, which can stay as they are.

        Each row's noise follows from what the row holds, so shuffling the rows changes nothing.
        """
        others = [key for key in (self.layout.units, self.span.root_weights) if key is not None]
        ranks = np.argsort(np.lexsort([*others, *self.span.predictors, signal.round(4)]))

        def simulate(count: int, rng: np.random.Generator) -> Fitted:
            residuals = self.span.residuals(rng.standard_normal((count, len(ranks))).take(ranks, 1))
            sd = np.sqrt(squared_norm(residuals) / self.residual_df)
            return Fitted(residuals / sd[:, None], sd, signal)

        return simulate

    def lag_coefficients(self, y: Array, fitted: Fitted) -> Array:
        directions = np.stack(fitted.directions, axis=1)
        columns = self._apart(np.stack([*fitted.lagged, y], axis=1))
        triangle = directions @ columns.mT
        return np.linalg.solve(triangle[..., :-1], triangle[..., -1:])[..., 0]

    @cached_property
    def _has_unit_effects(self) -> bool:
        return (
            self.layout.units is not None and self.span.unit_traces(self.layout.unit_starts)[0] < 1
        )

    def _noise_in_effects(self, fixed: Array, lagged: list[Array], sd: Array) -> Array:
        """What to take from the units' estimated effects, so that they spread as the true ones do.

        Otherwise simulated units start too far from their means, however many units there are.
        """
        starts, n = self.layout.unit_starts, self.span.n
        weights = self.span.weighted(np.ones(n)) ** 2
        totals = np.add.reduceat(weights, starts)
        effects = np.add.reduceat(fixed * weights, starts) / totals
        first = np.column_stack([np.ones(len(starts)), *(standardise(x[starts]) for x in lagged)])
        slopes, _, rank, _ = np.linalg.lstsq(first, effects)
        unexplained = effects - first @ slopes
        noise = sd**2 * np.mean(1 / totals) * (len(starts) - rank)
        real_share = 1 - noise / max(squared_norm(unexplained), noise) if noise else 1
        return np.repeat(unexplained * (1 - np.sqrt(real_share)), np.diff(starts, append=n))

    def _autoregression(
        self, y: Array, observed: Fitted, coefficients: Array
    ) -> Callable[[int, np.random.Generator], tuple[Array, list[Array]]]:
        """New series, as departures from the observed one: they share its starting values."""
        n, span = self.span.n, self.span
        lagged = [column[0] for column in observed.lagged]
        errors = span.unweighted(self._apart(y - coefficients @ lagged))
        sd = observed.sd
        if self._has_unit_effects:
            sd = np.sqrt(squared_norm(span.weighted(errors)) / (n - span.size))
            fixed = y - coefficients @ lagged - errors
            errors = errors + self._noise_in_effects(fixed, lagged, sd)
        sources = [self.layout.sources(each.lag) for each in self.feedback]
        # With an accumulated column the unknowns are the levels, and the response their change.
        in_levels = any(each.accumulates for each in self.feedback)
        previous = self.layout.sources(1)
        links = [(previous, 1.0)] * in_levels
        for each, source, coefficient in zip(self.feedback, sources, coefficients, strict=True):
            coefficient = coefficient * each.multiplier
            links.append((source, coefficient))
            if in_levels and not each.accumulates:
                links.append((np.where(source >= 0, previous[source], -1), -coefficient))
        bands = np.zeros((max(each.lag for each in self.feedback) + 2, n))
        for source, coefficient in links:
            rows = np.flatnonzero(source >= 0)
            bands[rows - source[rows], source[rows]] -= np.broadcast_to(coefficient, n)[rows]

        def at(series: Array, source: Array) -> Array:
            return series.take(source, axis=1) * (source >= 0)

        def draw(count: int, rng: np.random.Generator) -> tuple[Array, list[Array]]:
            shocks = sd * span.unweighted(rng.standard_normal((count, n))) - errors
            solved = lapack.dtbtrs(bands, shocks.T, uplo="L", diag="U")[0].T
            change = solved - at(solved, previous) if in_levels else solved
            moved = [
                column + each.multiplier * at(solved if each.accumulates else change, source)
                for each, column, source in zip(self.feedback, lagged, sources, strict=True)
            ]
            return y + change, moved

        return draw
