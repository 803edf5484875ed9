"""Score tests of a binomial or Poisson model, for a batch of fits on one design.

Each asks whether the likelihood would rise along a further direction, given those that were fitted.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy import special

from testimator.adequacy.auxiliary import stacked, standardise, sweep
from testimator.adequacy.battery import (
    FARTHEST,
    FIRST_LAG,
    MOST_PREDICTORS,
    ROWS_PER_PREDICTOR,
    SEASONAL_LAG,
    TREND,
    UNITS,
)
from testimator.adequacy.calibration import Findings, Test
from testimator.adequacy.layout import Layout
from testimator.arrays import Array, Numbers, squared_norm
from testimator.glm.newton import Fit, last_move

Probes = Callable[[slice], list[Array]]
"""A test's directions in a run of rows; a large sample's are never held whole."""

CERTAIN = 40
"""A row whose linear predictor is past this must not set the scale for the others."""

LINK = Test("mean: powers of the fit", "linearity")
SQUARES = Test("mean: squared predictors", "linearity")
OVERDISPERSION = Test("overdispersion", "dispersion", 1.2)
UNDERDISPERSION = Test("underdispersion", "dispersion", 0.3)
ZEROS = Test("excess zeros", "share of zeros", 0.8)
LAGS = Test("mean: all lags", "independence", 0.4, needs_order=True)
SHIFT = Test("mean: shift", "constancy over time", 0.4, needs_order=True)


class Scores:
    """A quasi family has no distribution to test, and its dispersion is estimated."""

    def __init__(self, fit: Fit, layout: Layout, is_quasi: bool) -> None:
        self.fit, self.layout, self.is_quasi = fit, layout, is_quasi
        self.design, self.sample = fit.design, fit.sample
        self.df, weights = fit.design.n - fit.design.size, fit.sample.weights
        self.is_binary = self.sample.family.most == 1 and not is_quasi and weights.max() == 1
        self.cumulant, self.mean, variance = fit.moments
        self.variance = np.maximum(variance * weights, 1e-100)
        self.residuals = (self.sample.y - self.mean) * weights
        # A probe with no more than this share outside the model's span lies within it.
        self._redundant = 5 * last_move(self.sample)

    @cached_property
    def pearson(self) -> Array:
        return self.residuals / np.sqrt(self.variance)

    def findings(self) -> Findings:
        found = {test: self._of_mean(probes) for test, probes in self._probes().items()}
        if not self.is_quasi and not self.is_binary:
            found |= self._dispersion() | {ZEROS: self._zeros()}
        if self.layout.units is not None:
            found[UNITS] = self._between_units()
        lags, season = self.layout.lags, self.layout.seasonal_lag
        blocks = {FIRST_LAG: lags[:1], LAGS: lags * (len(lags) > 1), SEASONAL_LAG: (season,)}
        return found | {test: self._of_lags(each) for test, each in blocks.items() if any(each)}

    def _probes(self) -> dict[Test, Probes]:
        offset, columns, n = self.sample.offset, self.design.columns, self.design.n
        offsets = [offset] if np.ptp(offset) else []
        linear = self.fit.eta - offset if offsets else self.fit.eta
        signal = _bounded(np.clip(linear, -CERTAIN, CERTAIN), least_spread=1e-10)

        def powers(rows: slice) -> list[Array]:
            square = (first := signal(rows)) * first
            return [square, square * first, *_held(offsets)(rows)]

        probes: dict[Test, Probes] = {LINK: powers}
        if len(columns) - 1 <= MOST_PREDICTORS or n <= 100_000:
            curved = [_bounded(x) for x in columns if _has_three_values(x)]
            if len(columns) > 2 and 0 < len(curved) <= min(50, n / ROWS_PER_PREDICTOR):
                probes[SQUARES] = lambda rows: [np.square(x(rows)) for x in curved]
        if (time := self.layout.time) is not None:
            probes[TREND] = _held([standardise(time), np.square(standardise(time))])
            probes[SHIFT] = _held(
                [1.0 * (time > share * time.max()) for share in (0.25, 0.5, 0.75)]
            )
        return probes

    @cached_property
    def _whitener(self) -> Array:
        return np.linalg.inv(np.linalg.cholesky(self.fit.information))

    def _of_mean(self, probes: Probes, expected: Numbers = 0.0) -> tuple[Numbers, Numbers]:
        """Rao's statistic. Its scale allows for overdispersion, which is then not blamed on it."""
        gram: Numbers = 0.0
        crossed, scores = gram, -expected
        for rows, block in self.design:
            some = stacked(probes(rows))
            weighted = some * self.variance[..., None, rows]
            gram, crossed = gram + weighted @ some.mT, crossed + weighted @ block.T
            scores = scores + (some @ self.residuals[..., rows, None])[..., 0]
        inside = crossed @ self._whitener.mT
        floors = self._redundant * np.diagonal(gram, axis1=-2, axis2=-1)
        explained, count = sweep(gram - inside @ inside.mT, scores, floors)
        count = np.where((count > 0) & (count < self.df), count, np.nan)
        if self.is_binary:
            return explained, special.chdtrc(count, explained)
        left = np.maximum(squared_norm(self.pearson) - explained, 1e-100) / (self.df - count)
        if self.is_quasi:
            statistic = explained / count / left
            return statistic, special.fdtrc(count, self.df - count, statistic)
        statistic = explained / np.maximum(left, 1)
        return statistic, special.chdtrc(count, statistic)

    def _basis(self, rows: slice, block: Array) -> Array:
        """Some rows of an orthonormal basis of the weighted columns."""
        return (self._whitener @ block) * np.sqrt(self.variance[..., None, rows])

    @cached_property
    def _hat(self) -> dict[int, Array]:
        """The diagonal of the hat matrix, at 0, and its bands at the lags that are probed."""
        lags = {0, *self.layout.lags, self.layout.seasonal_lag or 0}
        bands = {lag: np.zeros(self.variance.shape) for lag in lags}
        for rows, block in self.design:
            basis = self._basis(rows, block)
            for lag, band in bands.items():
                pairs = basis[..., lag:], basis[..., : -lag or None]
                band[..., rows][..., lag:] = np.einsum("...ji,...ji->...i", *pairs)
        return bands

    @cached_property
    def _scale(self) -> Numbers:
        scale = squared_norm(self.pearson) / self.df
        return scale if self.is_quasi else np.maximum(scale * (not self.is_binary), 1)

    def _of_lags(self, lags: tuple) -> tuple[Numbers, Numbers]:
        """Fitting makes residuals correlated, by minus the hat matrix."""
        earlier = [self.layout.earlier(self.pearson, lag) / np.sqrt(self.variance) for lag in lags]
        made = [-self._hat[lag][..., lag:] @ self.layout.follows(lag) * self._scale for lag in lags]
        return self._of_mean(_held(earlier), np.stack(made, -1))

    def _dispersion(self) -> Findings:
        """Dean's statistic, from each row's second orthogonal polynomial."""
        variance, (third, fourth) = self.variance, self.sample.family.shape(self.mean)
        spread = np.maximum(variance * (fourth - third**2) + 2 * variance**2, 0)
        excess = self.residuals * (self.residuals - third) - variance
        excess += self._hat[0] * spread / (2 * variance)  # What fitting took from the residual.
        weight = 1 / (1 + variance)
        total = np.vecdot(weight**2, spread * (1 - self._hat[0])) + 1e-100
        z = np.vecdot(weight, excess) / np.sqrt(total)
        skew = np.vecdot(weight**3, 2 * spread + (2 * spread) ** 1.5) / total**1.5
        return {OVERDISPERSION: (z, _upper_tail(z, skew)), UNDERDISPERSION: (z, special.ndtr(z))}

    def _zeros(self) -> tuple[Numbers, Numbers]:
        """After van den Broek, with a bound on the weight of any one unlikely zero."""
        chance = np.maximum(np.exp(-self.sample.weights * self.cumulant), 1e-60)
        weight, spread = 1 / (chance + 0.05), chance * (1 - chance)
        covariances = -weight * chance * self.mean * self.sample.weights
        whole = np.vecdot(weight**2, spread)
        crossed = sum(covariances[..., rows, None].mT @ block.T for rows, block in self.design)
        left = whole - squared_norm(crossed @ self._whitener.mT)[..., 0]
        left = np.where(left > self._redundant * whole, left, np.nan)
        z = np.vecdot(weight, (self.sample.y == 0) - chance) / np.sqrt(left)
        return z, _upper_tail(z, np.vecdot(weight**3, spread * (1 - 2 * chance)) / whole**1.5)

    def _between_units(self) -> tuple[Numbers, Numbers]:
        """The products of residuals within units, less what fitting makes of them."""

        def totals(series: Array) -> Array:
            return np.add.reduceat(series, self.layout.unit_starts, axis=-1)

        variance, scale = totals(self.variance), np.expand_dims(self._scale, -1)
        basis = self._basis(slice(None), self.design.whole())
        fitted = np.square(totals(basis * np.sqrt(self.variance[..., None, :]))).sum(axis=-2)
        products = (totals(self.residuals) ** 2 - totals(self.residuals**2)) / scale
        products += fitted - totals(self.variance * self._hat[0])
        room = np.maximum(1 - fitted / variance, 0)  # None, if the model has the unit's effect.
        spread = 2 * room * (1 - totals(self.variance**2) / variance**2)
        total = np.where(spread.sum(axis=-1) > 1e-4, spread.sum(axis=-1), np.nan)
        z = ((room > 1e-6) * products / variance).sum(axis=-1) / np.sqrt(total)
        return z, _upper_tail(z, np.sqrt(16 / total))


def _held(series: list[Array]) -> Probes:
    return lambda rows: [each[..., rows] for each in series]


def _bounded(series: Array, least_spread: float = 0.0) -> Callable[[slice], Array]:
    """Standard scores, kept within `FARTHEST`; zeros, if the series is constant."""
    centre, spread = series.mean(axis=-1, keepdims=True), series.std(axis=-1, keepdims=True)
    scale = 1 / np.where(spread > least_spread, spread, np.inf)
    return lambda rows: ((series[..., rows] - centre) * scale).clip(-FARTHEST, FARTHEST)


def _has_three_values(column: Array) -> bool:
    return any(((x > x.min()) & (x < x.max())).any() for x in (column[:100], column))


def _upper_tail(z: Numbers, skew: Numbers) -> Numbers:
    """By the Poisson law with this skewness, which also suits a sum of a few rare events."""
    rate = 1 / np.maximum(skew, 0.01) ** 2
    count = rate + z * np.sqrt(rate)
    return special.gammainc(np.maximum(count + 0.5 * rate / (1 + rate), 1e-300), rate)
