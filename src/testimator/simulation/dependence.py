"""The rule under autocorrelated errors, with and without checking the selected model first."""

from collections.abc import Iterator

import numpy as np

from testimator.adequacy.examination import examine_many
from testimator.adequacy.linear import LinearModel
from testimator.arrays import squared_norm
from testimator.families.normal import FLAT, Candidates, compare, make_loss
from testimator.least_squares import Model, Response
from testimator.simulation.processes import markov
from testimator.simulation.tally import Observation

REPLICATES_PER_DESIGN = 250


def simulate(
    rng: np.random.Generator,
    replicates: int,
    n: int,
    rhos: list[float],
    predictor_rho: float,
    understatement: float,
) -> Iterator[Observation]:
    """y = x1 + error, chosen against y ~ x1 + x2.

    A report misleads when the real loss is over `understatement` times the reported one.
    """
    for start in range(0, replicates, REPLICATES_PER_DESIGN):
        predictors = markov(rng.standard_normal((2, n)), predictor_rho)
        basis, triangle = np.linalg.qr(np.column_stack([np.ones(n), *predictors]))
        pair = [Model(triangle, range(size)) for size in (3, 2)]
        loss = make_loss("fit", pair[0], n)
        shape = min(REPLICATES_PER_DESIGN, replicates - start), n
        ys = [predictors[0] + markov(rng.standard_normal(shape), rho) for rho in rhos]
        models = [LinearModel.of_series(n, *predictors[:kept]) for kept in (1, 2)]
        alarms = [np.split(examine_many(each, np.vstack(ys)), len(rhos)) for each in models]
        for rho, y, of_reduced, of_full in zip(rhos, ys, *alarms, strict=True):
            response = Response(n, y @ basis, squared_norm(y - y @ basis @ basis.T))
            full, reduced = Candidates(pair, pair[0]).posteriors(response, FLAT)
            rule = compare(reduced, full, loss)
            fitted = np.where(rule.keeps_reduced[:, None], reduced.fit.fitted, full.fit.fitted)
            realised = squared_norm(fitted - triangle[:, 1]) / n
            alarm = np.where(rule.keeps_reduced, of_reduced, of_full)
            misleads = realised > understatement * rule.reported
            values = {
                "keeps_reduced": rule.keeps_reduced,
                "reported": rule.reported,
                "realised": realised,
                "alarm": alarm,
                "misleads_unchecked": misleads,
                "misleads_checked": misleads & ~alarm,
                "reported_if_passed": np.where(alarm, np.nan, rule.reported),
                "realised_if_passed": np.where(alarm, np.nan, realised),
            }
            yield Observation("dependence", {"n": n, "rho": rho}, values)
