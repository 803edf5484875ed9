"""`draws`, `table` and `means`: their times at two sizes, and the accuracy of their simulations."""

import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats
from shared import show
from statsmodels.stats.contingency_tables import StratifiedTable

import testimator
from testimator.simulation.processes import markov

rng = np.random.default_rng(0)


def cpu_seconds(job):
    times = []
    while len(times) < 5 and sum(times) < 4:
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return min(times)


def cases(n, strata):
    levels = {"r": 2, "c": 2, "s": strata}
    return pd.DataFrame({name: rng.integers(0, size, n) for name, size in levels.items()})


def long_counts(counts):
    cells = pd.MultiIndex.from_product(map(range, counts.shape), names=["s", "r", "c"])
    return pd.DataFrame({"n": counts.ravel()}, cells).reset_index()


def draws_job(draws, parameters, folder=None, **options):
    full = pd.DataFrame(rng.standard_normal((draws, parameters))).add_prefix("b")
    both = [full, full.iloc[::-1, 1:]]
    if folder:
        for index, frame in enumerate(both):
            both[index] = Path(folder, f"{index}.csv")
            np.savetxt(both[index], frame, "%.6g", ",", header=",".join(frame), comments="")
    return partial(testimator.draws, *both, **options)


def means_job(groups, **options):
    data = {"y": rng.standard_normal(groups), "se": rng.uniform(1, 2, groups)}
    return partial(testimator.means, data, "y", "se", **options)


def table_job(n, strata):
    return partial(testimator.table, cases(n, strata), "r", "c", given="s" if strata > 1 else None)


def times():
    show("job", "usual size", "seconds", "ten times that", "seconds")
    with tempfile.TemporaryDirectory() as folder:
        for name, job, size in [
            ("draws of 20 parameters, by draws", lambda n: draws_job(n, 20), 4000),
            ("1,000 draws, by parameters", partial(draws_job, 1000), 500),
            ("the same under `squared`", partial(draws_job, 1000, loss="squared"), 500),
            ("the same under `absolute`", partial(draws_job, 1000, loss="absolute"), 500),
            ("the same from CSV files", partial(draws_job, 1000, folder=folder), 500),
            ("means, by groups", means_job, 100),
            ("the same under `squared`", partial(means_job, loss="squared"), 100),
            ("a table, by cases", lambda n: table_job(n, 1), 10_000),
            ("six strata, by cases", lambda n: table_job(n, 6), 10_000),
            ("strata of 500 cases, by strata", lambda n: table_job(500 * n, n), 200),
        ]:
            show(name, *(each for n in (size, 10 * size) for each in (n, cpu_seconds(job(n)))))
    data = cases(10_000, 6)

    def peer():
        strata = StratifiedTable.from_data("r", "c", "s", data)
        return strata.test_null_odds(), strata.oddsratio_pooled_confint()

    ours = partial(testimator.table, data, "r", "c", given="s")
    show("six strata beside statsmodels' StratifiedTable", cpu_seconds(ours), cpu_seconds(peer))


def bias(parameters=1000, draws=1000, runs=60):
    """The two models have one posterior, so the true margin is zero."""
    shape = (2, parameters, draws)
    laws = {
        "normal, independent": lambda: rng.standard_normal(shape),
        "normal, autocorrelation 0.8": lambda: markov(rng.standard_normal(shape), 0.8),
        "normal, autocorrelation -0.4": lambda: markov(rng.standard_normal(shape), -0.4),
        "exponential": lambda: rng.exponential(size=shape),
        "t on 7 degrees of freedom": lambda: rng.standard_t(7, shape),
    }
    show("posterior", "uncorrected margin", "margin", "its spread", "margin_se")
    for name, law in laws.items():
        found = []
        for _ in range(runs):
            full, reduced = (each.T for each in law())
            plain = (reduced.var(0) + (full.mean(0) - reduced.mean(0)) ** 2) / full.var(0)
            decision = testimator.draws(full, reduced)
            found.append([parameters - plain.sum(), decision.margin, decision.margin_se])
        mean, spread = np.mean(found, axis=0), np.std(found, axis=0, ddof=1)
        show(name, f"{mean[0]:.1f}", f"{mean[1]:.1f}", f"{spread[1]:.1f}", f"{mean[2]:.1f}")


def levels(studies=2000, analysed=20):
    """Independent strata, each with margins of its own from a Dirichlet law."""
    show("strata", "cases in each", "cells", "real level", "implied level", "refused")
    designs = [(6, 100, 2, 2), (6, 10, 2, 2), (30, 10, 2, 2), (200, 10, 2, 2), (200, 200, 2, 2)]
    for strata, n, *shape in [*designs, (100, 2, 2, 2), (10, 100, 3, 4), (40, 15, 3, 4)]:
        rows, columns = (stats.dirichlet([8] * size).rvs(strata, rng) for size in shape)
        chances = (rows[:, :, None] * columns[:, None]).reshape(strata, -1)
        counts = rng.multinomial(n, chances, (studies, strata)).reshape(studies, strata, *shape)
        each = testimator.table(counts.reshape(-1, *shape), alpha=0.5)
        real = ((each.loss_reduced - each.loss_full).reshape(studies, -1).sum(axis=1) > 0).mean()
        implied, refused = [], 0
        for study in counts[:analysed]:
            job = partial(testimator.table, long_counts(study), "r", "c", "n", given="s")
            try:
                implied.append(job(drop_rows="none").implied_level)
            except testimator.InputError:
                implied.append(job(drop_rows="none", alpha=0.5).implied_level)
                refused += 1
        shares = real, np.mean(implied), refused / analysed
        show(strata, n, f"{shape[0]} by {shape[1]}", *(f"{share:.0%}" for share in shares))


if __name__ == "__main__":
    for study in times, bias, levels:
        if study.__name__ in sys.argv[1:] or not sys.argv[1:]:
            study()
