"""The rule under autocorrelated errors, with and without checking the selected model first."""

from collections.abc import Iterator

import numpy as np

from testimator.adequacy.battery import probe, raises_alarm
from testimator.adequacy.residuals import Regression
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
        for rho in rhos:
            shocks = rng.standard_normal((min(REPLICATES_PER_DESIGN, replicates - start), n))
            y = predictors[0] + markov(shocks, rho)
            response = Response(n, y @ basis, squared_norm(y - y @ basis @ basis.T))
            full, reduced = Candidates(pair, pair[0]).posteriors(response, FLAT)
            rule = compare(reduced, full, loss)
            fitted = np.where(rule.keeps_reduced[:, None], reduced.fit.fitted, full.fit.fitted)
            realised = squared_norm(fitted - triangle[:, 1]) / n
            alarm = np.zeros(len(y), bool)
            for chosen, kept in (rule.keeps_reduced, 1), (~rule.keeps_reduced, 2):
                if chosen.any():
                    selected = Regression.of_batch(y[chosen], *predictors[:kept])
                    alarm[chosen] = raises_alarm(probe(selected, np.arange(n)))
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
