"""The tests of a normal linear model, for a batch of fits on one design.

Every probe is built from standardised quantities, so no p-value depends on origin or units. Each
block is tested alone, so those that need no order do not change with it.
"""

from functools import cached_property

import numpy as np
from scipy import special

from testimator.adequacy import single
from testimator.adequacy.auxiliary import f_test, largest_t, ratio_tails, stacked, standardise
from testimator.adequacy.calibration import Findings, Test
from testimator.adequacy.linear import Fitted, LinearModel
from testimator.adequacy.rounding import unrounded
from testimator.arrays import Array, Numbers, squared_norm

# A test that overlaps another, or looks for something rarer, has a smaller share of the level.
NORMALITY = Test("Anderson-Darling", "normality", 1.2)
POWERS = Test("mean: powers", "linearity", 0.6)
SPREAD = Test("variance: predictors", "constant variance")
SPREAD_SQUARES = Test("variance: squares", "constant variance", 0.3)
UNITS = Test("mean: units", "independence")
DURBIN_WATSON = Test("Durbin-Watson", "independence", 0.8, needs_order=True)
FIRST_LAG = Test("mean: lagged residual", "independence", 0.8, needs_order=True)
LAGS = Test("mean: all lags", "independence", 0.5, needs_order=True)
SEASONAL_LAG = Test("mean: seasonal lag", "independence", 0.5, needs_order=True)
RUNS = Test("runs", "independence", 0.1, needs_order=True)
CLUSTERING = Test("variance: lagged residual", "independence", 0.8, needs_order=True)
TREND = Test("mean: trend", "constancy over time", 0.6, needs_order=True)
SHIFT = Test("mean: shift", "constancy over time", 0.6, needs_order=True)
SPREAD_TREND = Test("variance: trend", "constancy over time", 0.8, needs_order=True)

LARGE = 500
"""Past this many rows, the nominal laws should hold without simulation."""

MOST_PREDICTORS = 12
ROWS_PER_PREDICTOR = 6
SHIFTS, INDEPENDENT_SHIFTS = 7, 5.5
CLIPPINGS = 8
FARTHEST = 3
"""Probes of the variance stop at this many standard deviations, so that no one row decides."""


class Battery:
    def __init__(self, model: LinearModel) -> None:
        self.model, self.span, self.layout = model, model.span, model.layout
        self.n, self.df, self.hat = model.span.n, model.residual_df, model.span.hat(model.layout)
        # A row counts by the share of its error that is left in its residual: none, if it is the
        # only one of its level, and a half in a pair, whose residuals mirror each other.
        room = 1 - self.hat.leverages
        self.is_free = room > 1e-8
        self.root_room = np.sqrt(room * self.is_free)
        self.studentiser = self.is_free / np.maximum(self.root_room, 1e-4)
        count = self.n - self.df - self.span.model.has_intercept
        self.is_narrow = count <= min(MOST_PREDICTORS, self.n / ROWS_PER_PREDICTOR)
        self.predictors = [standardise(x) for x in self.span.predictors * self.is_narrow]

    def probe(self, fitted: Fitted, rounding: Numbers = 0.0) -> Findings:
        """`rounding` is the step to which the response was recorded, in standard deviations."""
        # Unequal leverages look like heavy tails. Studentising cures that, but the usual statistic
        # is that of the plain residuals, which a simulation can allow for.
        scale = self.studentiser if self.n > LARGE else 1
        residuals = self.free(fitted.residuals * scale)
        found: Findings = {NORMALITY: self.normality(residuals, rounding)}
        for test, probes in self.mean_probes(fitted).items():
            found[test] = self._of_mean(test, probes, fitted)
        size = self.size(fitted.residuals)
        for test, probes in self.variance_probes(fitted).items():
            found[test] = self._of_variance(probes, size)
        if self.layout.units is not None:
            found[UNITS] = self._between_units(fitted.residuals)
        if 1 in self.layout.lags:
            if not self.model.feedback:
                found[DURBIN_WATSON] = self._durbin_watson(fitted.residuals)
            found[RUNS] = self._runs(fitted.residuals)
            found[CLUSTERING] = self.clustering(size)
        return found

    def normality(self, free_residuals: Array, rounding: Numbers) -> tuple[Numbers, Numbers]:
        if np.any(rounding):
            steps = self.free(np.asarray(rounding)) if np.ndim(rounding) else rounding
            free_residuals = unrounded(free_residuals, steps)
        return single.anderson_darling(free_residuals)

    def free(self, series: Array) -> Array:
        return series if self.is_free.all() else series[..., self.is_free]

    def _directions(self, fitted: Fitted) -> tuple[list[Array], list[Array]]:
        """The fitted values, unless they are flat; and the predictors, if the rows afford them."""
        varies = np.all(fitted.signal.std(axis=-1) > 1e-6)
        lagged = map(standardise, fitted.lagged * self.is_narrow)
        return [standardise(fitted.signal)] if varies else [], [*self.predictors, *lagged]

    @cached_property
    def _in_time(self) -> tuple[Array, Array]:
        """A quadratic trend, and steps at evenly spaced times."""
        time = self.layout.time
        assert time is not None
        places = np.arange(1, SHIFTS + 1) / (SHIFTS + 1)
        steps = (time > places[:, None] * time.max()) - (1 - places[:, None])
        time = standardise(time)
        return stacked([time, time**2 - 1]), self.span.weighted(steps)

    def mean_probes(self, fitted: Fitted) -> dict[Test, Array]:
        """Those of (6). The lagged residual stands for the lagged response."""
        signal, predictors = self._directions(fitted)
        constant = [] if self.span.model.spans_constant else [np.ones(self.n)]
        probes = {}
        if bases := constant + predictors * (len(predictors) > len(signal)) + signal * 2:
            powers = stacked(bases)  # In place: at a million rows, fresh memory is the main cost.
            powers *= powers
            for each in signal:
                powers[..., -1, :] *= each
            probes[POWERS] = self.span.weighted(powers)
        if self.layout.periods is not None:
            probes |= {TREND: self.span.weighted(self._in_time[0]), SHIFT: self._in_time[1]}
        for test, lags in self._lags.items():
            probes[test] = self.layout.at_lags(fitted.residuals, lags)
        return probes

    @cached_property
    def _lags(self) -> dict[Test, tuple[int, ...]]:
        lags, season = self.layout.lags, self.layout.seasonal_lag
        blocks = {
            FIRST_LAG: lags[:1] if self.model.feedback else (),
            LAGS: lags if lags[1:] else (),
            SEASONAL_LAG: (season,) if season else (),
        }
        return {test: block for test, block in blocks.items() if block}

    def inside(self, probes: Array, fitted: Fitted) -> list[Array]:
        """The probes' coordinates along the model's fixed columns and its lagged responses."""
        moving = [np.vecdot(probes, each[:, None])[..., None] for each in fitted.directions]
        return [self.span.coordinates(probes), *moving]

    def _of_mean(self, test: Test, probes: Array, fitted: Fitted) -> tuple[Array, Array]:
        regression = probes, self.inside(probes, fitted), fitted.residuals, self.df
        if test is SHIFT:
            return largest_t(*regression, INDEPENDENT_SHIFTS)
        if test not in self._lags or self.model.feedback:
            return f_test(*regression)
        # Fitting makes residuals correlated: strongly so within pairs and short units.
        return f_test(*regression, [-self.hat.bands[lag].sum() for lag in self._lags[test]])

    def size(self, residuals: Array) -> Array:
        """The target of (7), centred: like the square near zero, and like |u| for an outlier."""
        size = np.sqrt(1 + np.square(residuals * self.studentiser))
        return self.about_the_mean(size)

    def about_the_mean(self, series: Array) -> Array:
        """Centred and scaled for a regression in which each row counts by its room."""
        room = self.root_room**2
        return (series - (series @ room / room.sum())[..., None]) * self.root_room

    @cached_property
    def _tamed(self) -> list[Array]:
        """The predictors, clipped again and again, as a wild value inflates the first scale."""
        tamed = []
        for x in self.predictors:
            for _ in range(CLIPPINGS):
                if max(x.max(), -x.min()) < 2 * FARTHEST:
                    break
                x = standardise(np.clip(x, -FARTHEST, FARTHEST))
            tamed.append(x)
        return tamed

    def variance_probes(self, fitted: Fitted) -> dict[Test, Array]:
        """Those of (7), but for its lag, with each row scaled as its size is."""
        signal, predictors = self._directions(fitted)
        others = predictors[len(self.predictors) :] if predictors else signal
        if (weights := self.span.root_weights) is not None and np.ptp(weights) > 0:
            others = [*others, standardise(np.log(weights))]
        linear = [*self._tamed, *others]
        curved = [x for x in linear if _has_three_values(x)]
        probes = {}
        for test, bases in {SPREAD: linear, SPREAD_SQUARES: curved}.items():
            if bases:
                probes[test] = block = stacked(bases)
                np.clip(block, -FARTHEST, FARTHEST, out=block)
                if test is SPREAD_SQUARES:
                    block *= block
                block *= self.root_room
        if self.layout.periods is not None:
            probes[SPREAD_TREND] = self._in_time[0] * self.root_room
        return probes

    def _of_variance(self, probes: Array, size: Array) -> tuple[Array, Array]:
        rows = self.n - self.span.size
        along_constant = (probes @ self.root_room)[..., None] / np.sqrt(rows)
        return f_test(probes, [along_constant], size, rows - 1)

    @cached_property
    def _neighbours(self) -> Array:
        """The correlation that fitting gives to each residual and the one before."""
        return -self.hat.bands[1][1:] * self.studentiser[1:] * self.studentiser[:-1]

    def clustering(self, size: Array) -> tuple[Array, Array]:
        """ARCH: the z of the correlation between neighbours' sizes, which can only be positive."""
        pairs = (self.root_room * self.layout.earlier(self.root_room, 1))[1:]
        rows = self.n - self.span.size
        together = np.vecdot(size, self.layout.earlier(size, 1))
        together /= np.maximum(squared_norm(size) / rows, 1e-12)
        expected = pairs @ self._neighbours**2 - pairs.sum() / rows
        statistic = (together - expected) / np.sqrt(squared_norm(pairs) or np.nan)
        return statistic, special.ndtr(-statistic)

    def _durbin_watson(self, residuals: Array) -> tuple[Array, Array]:
        follows = self.layout.follows(1)
        ratio = squared_norm(np.diff(residuals) * follows) / self.df
        tails = ratio_tails(ratio, self.hat.differences, self.df, most=4)
        # Scaled for the pairs that gaps took away, so that 2 still means independence.
        return ratio * (self.n - 1) / follows.sum(), 2 * np.minimum(*tails)

    def _runs(self, residuals: Array) -> tuple[Array, Array]:
        """Wald and Wolfowitz's z, less the changes of sign that fitting makes (Sheppard's law)."""
        made = -np.arcsin(np.clip(self._neighbours, -1, 1)).sum() / np.pi - 1 / np.pi
        return single.runs(residuals, made)

    @cached_property
    def _unit_traces(self) -> tuple[float, float]:
        return self.span.unit_traces(self.layout.unit_starts)

    def _between_units(self, residuals: Array) -> tuple[Array, Array]:
        """The share of the residual sum of squares that lies in the units' means."""
        starts = self.layout.unit_starts
        sums = np.add.reduceat(residuals, starts, axis=-1)
        share = np.square(sums) @ (1 / np.diff(starts, append=self.n)) / self.df
        return share, ratio_tails(share, self._unit_traces, self.df, most=1)[1]


def _has_three_values(series: Array) -> bool:
    """A dummy's square is the dummy again."""
    first = series.reshape(-1, series.shape[-1])[0]
    return bool(np.any((first > first.min() + 1e-6) & (first < first.max() - 1e-6)))
