"""False alarms and power of `check`, beside statsmodels' tests under a Bonferroni bound."""

import numpy as np
from peers import battery
from shared import show

from testimator.adequacy.battery import probe, raises_alarm
from testimator.adequacy.residuals import Regression
from testimator.simulation.adequacy import cases

REPLICATES = 4000
SIZES = 30, 100, 1000


def rates(case, n):
    fitted = Regression.of_batch(case.y, *case.predictors)
    ours = raises_alarm(probe(fitted, np.arange(n), case.response_lags)).mean()
    designs = np.stack(fitted.columns, axis=-1)
    p_values = np.array([battery(y, design) for y, design in zip(case.y, designs, strict=True)])
    theirs = np.mean(p_values.min(axis=1) * (p_values < 1).sum(axis=1) <= 0.05)
    return f"{100 * ours:.1f} ({100 * theirs:.1f})"


if __name__ == "__main__":
    show("truth", *(f"n = {n:,}" for n in SIZES))
    show(*["---"] * 4)
    for row in zip(*(cases(np.random.default_rng(n), REPLICATES, n) for n in SIZES), strict=True):
        sizes = SIZES if row[0].is_correct else SIZES[:2]
        show(row[0].name, *[*map(rates, row, sizes), ""][:3])
