"""Timing, memory and data for the benchmarks."""

import os
import subprocess
import time
import tracemalloc

import numpy as np
import pandas as pd


def seconds(job, repeats=3):
    """The best of a few runs; one run, if it is slow."""
    times = []
    while len(times) < repeats and sum(times) < 10:
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def megabytes(job):
    """The peak of what the job allocates."""
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def process(*command, cwd=None):
    """Seconds, and the peak megabytes of the process or of its largest child."""
    start = time.perf_counter()
    child = subprocess.Popen(command, cwd=cwd, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, command
    return time.perf_counter() - start, usage.ru_maxrss / 1e3


def regression_data(n, predictors, real=5, correlation=0.5, seed=0):
    """Predictors i and j are correlated by correlation^|i-j|; `real` of them have slope 1/2."""
    rng, places = np.random.default_rng(seed), np.arange(predictors)
    root = np.linalg.cholesky(correlation ** np.abs(places[:, None] - places))
    x = rng.standard_normal((n, predictors)) @ root.T
    y = x[:, rng.choice(predictors, real, replace=False)].sum(axis=1) / 2 + rng.standard_normal(n)
    return pd.DataFrame(x).add_prefix("x").assign(y=y)


def rounded(number):
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"


def show(*cells):
    print("|", " | ".join(c if isinstance(c, str) else rounded(c) for c in cells), "|", flush=True)
