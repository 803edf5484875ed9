"""The logistic comparison beside statsmodels, and the exact search beside BranchGLM.

python benchmarks/families.py [RSCRIPT], with OMP_NUM_THREADS=1. Times are CPU seconds.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import statsmodels.api as sm
from shared import megabytes, regression_data, show

import testimator
from testimator.analyses._likelihood import flat_problem
from testimator.analyses.search import Scope
from testimator.formulas.frame import ModelFrame
from testimator.formulas.models import Models
from testimator.reading.files import as_data
from testimator.submodels import entropy


def cpu(job, repeats=3):
    def once():
        start = time.process_time()
        job()
        return time.process_time() - start

    return min(once() for _ in range(repeats))


def logistic_data(n, predictors, real=5, correlation=0.5, seed=0):
    """`real` predictors have the slope 1/2."""
    x = regression_data(n, predictors, real, correlation, seed).drop(columns="y")
    rng = np.random.default_rng(seed + 1)
    eta = x.to_numpy()[:, rng.choice(predictors, real, replace=False)].sum(axis=1) / 2
    return x.assign(y=(rng.logistic(size=n) < eta).astype(int))


def comparison(n, predictors):
    data = logistic_data(n, predictors)
    x, y = sm.add_constant(data.drop(columns="y").to_numpy()), data["y"].to_numpy()
    reduced = "y ~ " + " + ".join(data.columns[: predictors * 3 // 4])

    def ours():
        testimator.regression(data, "y ~ .", reduced, family="binomial")

    def peer():
        sm.Logit(y, x).fit(disp=False)

    times = np.min([(cpu(ours, 1), cpu(peer, 1)) for _ in range(7)], axis=0)  # In turns.
    memory = megabytes(ours), megabytes(peer)
    show(n, predictors, *times, times[1] / times[0], *memory)


def best_ten(data):
    """The search alone, without the replays of its expected loss and of its check."""
    models = Models(ModelFrame(as_data(data), ["y ~ ."], family="binomial"))
    space = Scope.of(models, [], spare_rows=0).space
    return entropy.search(flat_problem(models, space.full), space, "exact", top=10)


def search(rscript, predictors, real, correlation, seed):
    data = logistic_data(500, predictors, real, correlation, seed)
    alone = cpu(lambda: best_ten(data))
    whole = cpu(lambda: testimator.search(data, "y ~ .", family="binomial"))
    with tempfile.TemporaryDirectory() as folder:
        data.to_csv(path := Path(folder, "data.csv"), index=False)
        command = [rscript, Path(__file__).with_suffix(".R"), path]
        peer = min(map(float, subprocess.check_output(command).split()))
    show(predictors, real, correlation, alone, whole, peer, peer / alone, peer / whole)


if __name__ == "__main__":
    show("rows", "predictors", "ours", "Logit", "ratio", "our MB", "its MB")
    for size in (100_000, 20), (1_000_000, 5), (1_000_000, 20):
        comparison(*size)
    if sys.argv[1:]:
        show("predictors", "real", "correlation", "search", "whole", "BranchGLM", "ratios", "")
        designs = [(p, *rest) for p in (20, 25, 30) for rest in ((5, 0.5), (10, 0.8))]
        for seed, design in enumerate(designs):
            search(sys.argv[1], *design, seed)
