"""The auxiliary regressions of an autoregression, calibrated by simulation.

A persistent series wanders, and a trend fits the wandering: its F test then rejects far too often,
and the others somewhat. The distortion depends on little but n(1 - rho), so short simulated series
stand in for long ones.
"""

from functools import cache

import numpy as np
from scipy import special

from testimator.adequacy.auxiliary import FTest, Key, auxiliary_tests
from testimator.adequacy.residuals import Regression
from testimator.arrays import Array, Numbers
from testimator.simulation.processes import autoregression

REVERSIONS = np.array([0, 1, 2, 3, 5, 8, 12, 18, 27, 40, 60, 100])
"""The values of n(1 - rho) that are simulated. Past the last, the F test needs no help."""

LONGEST = 100
REPLICATES = 2000
SEED = 0


@cache
def _null_law(length: int, reversion: float, has_trend: bool) -> dict[Key, tuple[float, float]]:
    """The shape and scale of a gamma law for -log p, which is exponential when p is uniform."""
    shocks = np.random.default_rng(SEED).standard_normal((REPLICATES, length + 1))
    series = autoregression(shocks, max(1 - max(reversion, 0.01) / length, 0))
    periods = np.arange(length)
    fitted = Regression.of_batch(series[:, 1:], series[:, :-1], *[periods * 1.0] * has_trend)
    tests = auxiliary_tests(fitted, periods)
    surprises = {name: -np.log(test.p_value) for name, test in tests.items()}
    return {name: (s.mean() ** 2 / s.var(), s.var() / s.mean()) for name, s in surprises.items()}


def calibrate(
    tests: dict[Key, FTest], fitted: Regression, periods: Array, persistence: Numbers
) -> dict[Key, FTest]:
    """`persistence` is the sum of the estimated coefficients of the lagged responses."""
    time = (periods - periods.mean())[None]
    has_trend = bool(np.all(np.square(fitted.coordinates(time)).sum(-1) > 0.9999 * (time**2).sum()))
    bias = (2 + 4 * persistence if has_trend else 1 + 3 * persistence) / fitted.n
    reversion = np.maximum(fitted.n * (1 - persistence - bias), 0)
    nodes = REVERSIONS[np.searchsorted(REVERSIONS, reversion, side="right") - 1]

    def calibrated(name: Key, test: FTest) -> FTest:
        p_value = np.array(test.p_value)
        for node in np.unique(nodes[nodes < REVERSIONS[-1]]):
            law = _null_law(min(fitted.n, LONGEST), float(node), has_trend)
            shape, scale = law.get(name, (1.0, 1.0))
            surprise = -np.log(np.maximum(test.p_value, 1e-300))
            simulated = np.fmax(special.gammaincc(shape, surprise / scale), test.p_value)
            p_value = np.where(nodes == node, simulated, p_value)
        return FTest(test.statistic, p_value)

    return {name: calibrated(name, test) for name, test in tests.items()}
