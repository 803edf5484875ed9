"""The check of a binomial or Poisson model: its score tests, and the law they are referred to."""

from dataclasses import replace

import numpy as np

from testimator.adequacy import scores
from testimator.adequacy.battery import LARGE
from testimator.adequacy.blame import in_doubt
from testimator.adequacy.calibration import Findings, Null, Outcome, calibrate
from testimator.adequacy.examination import has_rows
from testimator.adequacy.layout import Layout
from testimator.adequacy.scores import Scores
from testimator.arrays import squared_norm
from testimator.glm.newton import Fit, maximise

ROWS_PER_COLUMN = 40
"""With this many, a large sample's nominal p-values hold."""

MOST_CELLS = 100_000
"""Rows times coefficients, past which the tests' own p-values must serve."""

MOST_REDRAWS = 30

COINCIDENCES = 10
"""How often neighbouring rows must both have an event for the tests of dependence to be normal."""


def examine(fit: Fit, layout: Layout, is_quasi: bool) -> list[Outcome]:
    """No outcomes, if the rows are too few."""
    n, size = fit.design.n, fit.design.size
    observed = Scores(fit, layout, is_quasi)
    # A row of many trials, or a large count, says much by itself.
    is_grouped = not is_quasi and n - size >= 2 and observed.variance.sum() >= 10
    if not (is_grouped or has_rows(n, n - size)):
        return []
    findings = observed.findings()
    is_sparse = squared_norm(np.minimum(observed.variance, 0.25)) < COINCIDENCES
    is_large = n > LARGE and size <= n / ROWS_PER_COLUMN and not is_sparse
    if not (is_quasi or is_large or n * size > MOST_CELLS):
        return calibrate(findings, _null(fit, layout))
    if is_sparse and n > LARGE:
        of_pairs = scores.FIRST_LAG, scores.LAGS, scores.SEASONAL_LAG
        findings = {test: found for test, found in findings.items() if test not in of_pairs}
    return calibrate(findings, None)


def blame(outcomes: list[Outcome]) -> list[str]:
    """A wrong mean spreads the counts too, while its own tests allow for spread: it comes first."""
    of_counts = scores.OVERDISPERSION.assumption, scores.ZEROS.assumption
    return sorted(in_doubt(outcomes), key=of_counts.__contains__)


def _null(fit: Fit, layout: Layout) -> Null:
    """Samples from the fit that have an estimate, as the data do."""
    sample, mean = fit.sample, fit.moments[1]

    def simulate(count: int, rng: np.random.Generator) -> Fit:
        y, effects = np.tile(sample.y, (count, 1)), np.tile(fit.effects, (count, 1))
        information, wanted = np.tile(fit.information, (count, 1, 1)), np.arange(count)
        for _ in range(MOST_REDRAWS):
            drawn = sample.family.draw(mean, sample.weights, len(wanted), rng)
            again = maximise(fit.design, sample.with_response(drawn), fit.effects)
            kept, has_one = wanted[again.converged], again.converged
            y[kept], effects[kept] = drawn[has_one], again.effects[has_one]
            information[kept], wanted = again.information[has_one], wanted[~has_one]
            if not wanted.size:
                break
        # Any that are still wanted repeat the data, which can only make the check more cautious.
        return replace(
            fit, sample=sample.with_response(y), effects=effects, information=information
        )

    def probe(fits: Fit) -> Findings:
        return Scores(fits, layout, is_quasi=False).findings()

    return Null(simulate, probe, fit.design.n * (1 + fit.design.size // 20))
