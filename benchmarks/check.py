"""The time of `check` and `respecify`, beside statsmodels' tests of the same assumptions."""

import time
import warnings
from functools import partial

import numpy as np
import statsmodels.api as sm
from shared import regression_data, show
from statsmodels.sandbox.stats.runs import runstest_1samp
from statsmodels.stats import diagnostic

import testimator
from testimator.simulation.processes import autoregression

warnings.simplefilter("ignore", FutureWarning)


def battery(y, design):
    """The p-values of statsmodels' tests of the same assumptions."""
    fit = sm.OLS(y, design).fit()
    time = np.vander(np.linspace(-1, 1, len(y)), 3)
    sm.stats.durbin_watson(fit.resid)
    return [
        diagnostic.normal_ad(fit.resid)[1],
        diagnostic.het_breuschpagan(fit.resid, design)[1] if design.shape[1] > 1 else 1,
        diagnostic.linear_reset(fit, use_f=True).pvalue if design.shape[1] > 1 else 1,
        diagnostic.acorr_breusch_godfrey(fit, 1)[1],
        diagnostic.het_arch(fit.resid, 1)[1],
        sm.OLS(y, np.c_[design, time[:, :2]]).fit().compare_f_test(fit)[1],
        diagnostic.het_breuschpagan(fit.resid, time)[1],
        runstest_1samp(fit.resid, 0)[1],
    ]


def seconds(job):
    start = time.process_time()
    job()
    return time.process_time() - start


def their_seconds(frame):
    design = sm.add_constant(frame.drop(columns="y").to_numpy())
    return seconds(partial(battery, frame.y.to_numpy(), design))


def frames(n, samples):
    """Enough of them that some verdicts are close, which takes the longest."""
    return [regression_data(n, 5, seed=seed) for seed in range(samples)]


def up_to_100_000_rows():
    unit = np.median([their_seconds(frame) for frame in frames(100, 50)])
    show(f"rows; in runs of the battery on 100 rows, {1000 * unit:.2f} ms", *MODELS)
    show(*["---"] * (1 + len(MODELS)))
    for n in 30, 100, 300, 500, 1000, 10_000, 100_000:
        samples = frames(n, 40 if n <= 1000 else 3)
        runs = [[seconds(partial(job, f)) / unit for f in samples] for job in MODELS.values()]
        show(f"{n:,}", *(f"{np.median(each):.0f} ({max(each):.0f})" for each in runs))


MODELS = {
    "check": lambda frame: testimator.check(frame, "y ~ ."),
    "check, with lag(y)": lambda frame: testimator.check(frame, "y ~ . + lag(y)"),
    "regression": lambda frame: testimator.regression(frame, "y ~ .", "y ~ x0"),
}


def a_million_rows():
    for predictors in 5, 20:
        frame = regression_data(10**6, predictors)
        pairs = [(seconds(partial(MODELS["check"], frame)), their_seconds(frame)) for _ in range(2)]
        ours, theirs = np.min(pairs, axis=0)
        print(f"1,000,000 by {predictors}: {ours:.2f} s, {theirs / ours:.1f} times as fast")


def respecification():
    rng, model = np.random.default_rng(0), "y ~ x0 + x1 + x2"
    truths = {
        "independent errors": lambda noise: noise,
        "AR(1) errors": lambda noise: autoregression(noise, 0.6),
        "errors at lag 4": lambda noise: autoregression(noise.reshape(4, -1), 0.6).T.ravel(),
        "no model passes": np.exp,
    }
    samples = [regression_data(200, 3, real=3, seed=seed) for seed in range(20)]
    unit = np.mean([seconds(partial(testimator.check, frame, model)) for frame in samples])
    for name, errors in truths.items():
        changed = [f.assign(y=f.x0 + f.x1 + errors(rng.standard_normal(200))) for f in samples]
        runs = [seconds(partial(testimator.respecify, frame, model)) / unit for frame in changed]
        print(f"respecify, {name}: {np.median(runs):.0f} checks, at most {max(runs):.0f}")


if __name__ == "__main__":
    for job in MODELS.values():
        job(regression_data(100, 5))  # The first call imports.
    up_to_100_000_rows()
    respecification()
    a_million_rows()
