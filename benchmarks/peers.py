"""Every job beside its peer, on one core: ./run python benchmarks/peers.py [NAME ...]"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import sys
from functools import partial

import numpy as np
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy.stats import chi2_contingency
from shared import megabytes, regression_data, rounded, seconds, show
from statsmodels.stats.meta_analysis import combine_effects

import testimator
from testimator import least_squares
from testimator.papers.spanos import combined
from testimator.simulation import tally


def ratio(job, peer, ours, theirs, unit="s"):
    show(job, peer, f"{rounded(ours)} {unit}", f"{rounded(theirs)} {unit}", theirs / ours)


def regression():
    frame = regression_data(10**6, 50)
    design = sm.add_constant(frame.drop(columns="y"))
    jobs = (
        partial(testimator.regression, frame, "y ~ .", "y ~ x0"),
        lambda: sm.OLS(frame.y, design).fit(),
    )
    ratio("regression, 1e6 by 50", "one statsmodels OLS fit", *map(seconds, jobs))
    ratio("its peak memory beyond the data", "the same", *map(megabytes, jobs), unit="MB")

    small, formulas = regression_data(100, 5), ("y ~ x0 + x1 + x2 + x3 + x4", "y ~ x0 + x1")

    def compare(**options):
        least_squares._even_quantiles.cache_clear()  # Else repeats would be quicker.
        testimator.regression(small, *formulas, **options)

    anova = seconds(
        lambda: sm.stats.anova_lm(*(smf.ols(f, small).fit() for f in formulas[::-1])), 50
    )
    ratio("regression, 100 by 5", "statsmodels `anova_lm`", seconds(compare, 50), anova)
    grid, one = (seconds(partial(compare, n0=n0), 50) for n0 in (np.geomspace(1e-4, 100, 1000), 1))
    ratio("a grid of 1,000 n0", "one n0", grid, one)


def tables():
    stack = np.random.default_rng(0).poisson(20, (100_000, 3, 4))
    loop = seconds(lambda: [chi2_contingency(each) for each in stack[:5000]]) * 20
    ours = seconds(lambda: testimator.table(stack).selected, 5)
    ratio("100,000 tables of 3 by 4", "a `chi2_contingency` loop", ours, loop)
    times = [seconds(partial(job, stack[0]), 200) for job in (testimator.table, chi2_contingency)]
    ratio("one such table", "`chi2_contingency`", *times)


def means():
    groups = {"y": np.random.default_rng(0).standard_normal(8), "se": np.linspace(1, 2, 8)}
    peer = seconds(lambda: combine_effects(groups["y"], groups["se"] ** 2).test_homogeneity(), 200)
    ratio(
        "eight means",
        "statsmodels `combine_effects`",
        seconds(lambda: testimator.means(groups, "y", "se"), 200),
        peer,
    )


def simulation():
    slopes, rng = [1, -0.6, 0.6], np.random.default_rng(0)

    def loop():
        for x, y in zip(*combined.draw(rng, 500, 100, 0.7, slopes), strict=True):
            design = sm.add_constant(x[1:])
            ols = sm.OLS(y[1:], design).fit()
            rho = ols.resid[1:] @ ols.resid[:-1] / (ols.resid[:-1] @ ols.resid[:-1])
            both = np.c_[y[1:], design]
            white = np.vstack([np.sqrt(1 - rho**2) * both[0], both[1:] - rho * both[:-1]])
            gls = sm.OLS(white[:, 0], white[:, 1:]).fit()
            dynamic = sm.OLS(y[1:], np.c_[design, x[:-1], y[:-1]]).fit()
            sm.stats.durbin_watson(ols.resid), ols.conf_int(), gls.conf_int(), dynamic.conf_int()

    settings = {"n": 100, "predictor_rho": 0.7, "truths": {"": slopes}, "error_range": [-0.6, 2]}
    ours = partial(tally.run, combined.simulate, rng, **settings)
    ratio(
        "20,000 combined estimators",
        "a statsmodels loop",
        seconds(partial(ours, 20_000)),
        40 * seconds(loop),
    )
    memory = [megabytes(partial(ours, replicates)) for replicates in (200_000, 20_000)]
    ratio("its memory at 200,000", "at 20,000", *memory, unit="MB")


if __name__ == "__main__":
    show("job", "peer", "ours", "peer's", "peer's / ours")
    show(*["---"] * 5)
    for benchmark in regression, tables, means, simulation:
        if benchmark.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            benchmark()
