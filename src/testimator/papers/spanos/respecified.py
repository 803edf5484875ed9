"""`respecify` under the truths of the combined estimator's study: how often does it cover?"""

from collections.abc import Iterator

import numpy as np
from scipy import special

from testimator.adequacy.calibration import LEVEL
from testimator.adequacy.examination import examine_many
from testimator.adequacy.linear import LinearModel
from testimator.adequacy.residuals import Regression
from testimator.analyses._respecifying.candidates import Problem
from testimator.analyses._respecifying.effects import coefficients
from testimator.analyses._respecifying.widening import widen
from testimator.arrays import Array
from testimator.reading.files import as_data
from testimator.simulation.processes import markov, recursion
from testimator.simulation.tally import Observation

REPLICATES_PER_DESIGN = 500
BURN_IN = 50


def intervals(x: Array, y: Array) -> Array:
    """The two ends for the slope of x, for each row of y; NaN where there is no estimate.

    The first model that `respecify` tries is checked for all rows at once. If it passes it is the
    general model, whose interval is reported; the few other rows are widened one by one.
    The reduction is left out, as it can only stretch an interval to reach its estimate.
    """
    now, before = y[:, 1:], y[:, :-1]
    first = Regression.of_batch(now, x[1:], x[:-1], before)
    half = special.stdtrit(first.residual_df, 1 - LEVEL / 2) * first.standard_errors[:, 1]
    ends = first.coefficients[:, 1:2] + np.outer(half, [-1, 1])
    model = LinearModel.of_series(len(x) - 1, x[1:], x[:-1], lags=[1])
    for row in np.flatnonzero(examine_many(model, now, [before])):
        general = widen(Problem(as_data({"x": x, "y": y[row]}), "y ~ x"))[-1].candidate
        found = coefficients(general, general).loc["x", ["lower", "upper"]]
        ends[row] = found if general.adequacy.adequate else np.nan
    return ends


def simulate(
    rng: np.random.Generator,
    replicates: int,
    n: int,
    predictor_rho: float,
    truths: dict[str, list[float]],
) -> Iterator[Observation]:
    """The truths are the coefficients of (25). Each design is one series x."""
    for truth, (a1, a2, a3) in truths.items():
        for start in range(0, replicates, REPLICATES_PER_DESIGN):
            x = markov(rng.standard_normal(n + BURN_IN + 1), predictor_rho)
            count = min(REPLICATES_PER_DESIGN, replicates - start)
            shocks = rng.standard_normal((count, n + BURN_IN))
            y = recursion(1 + a1 * x[1:] + a2 * x[:-1] + shocks, a3)
            lower, upper = intervals(x[-n - 1 :], y[:, -n - 1 :]).T
            has_estimate = np.isfinite(lower)
            values = {
                "gives_estimate": has_estimate,
                "coverage": np.where(has_estimate, (lower <= a1) & (a1 <= upper), np.nan),
                "width": upper - lower,
            }
            yield Observation("respecified", {"truth": truth}, values)
