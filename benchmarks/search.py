"""The exact search beside lmSubsets and BAS, in processor time on one core. It needs R."""

import os

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import argparse
import resource
import subprocess
import sys
import tempfile
import time
import timeit
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
from shared import process, regression_data, rounded, show

import testimator
from testimator.analyses.search import Scope
from testimator.families.normal import FLAT
from testimator.formulas.frame import ModelFrame
from testimator.formulas.models import Models
from testimator.least_squares import Response
from testimator.reading.files import as_data
from testimator.submodels import exact
from testimator.submodels.space import Problem

N = 200


def cpu(job):
    times = []
    while len(times) < 5 and sum(times) < 1:
        times.append(timeit.timeit(job, timer=time.process_time, number=1))
    return min(times)


def bare(frame, loss="fit"):
    """From the data frame to the best ten, without the expected loss and the check."""
    models = Models(ModelFrame(as_data(frame), ["y ~ ."]))
    one = Response(len(frame), models.response.coordinates[None], models.response.unexplained)
    return exact.search(Problem(Scope.of(models, [], 3).space, one, FLAT, loss), top=10)


def in_r(package, frame, *more, patience=60):
    """Seconds, and the best model's terms; None if it is stopped after `patience` seconds."""
    limit = partial(resource.setrlimit, resource.RLIMIT_CPU, (patience + 1, patience + 1))
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        frame.to_csv(file.name, index=False)
        script = ["Rscript", Path(__file__).with_name("search.R"), package, file.name, *more]
        done = subprocess.run(script, stdout=subprocess.PIPE, text=True, preexec_fn=limit)
    if done.returncode < 0:
        return None
    done.check_returncode()
    seconds, *terms = done.stdout.split()
    return float(seconds), terms


def best_ten(sizes):
    show("terms", "real", "correlation", "bare", "whole call", "lmSubsets", "over bare")
    show(*["---"] * 7)
    ratios = []
    for terms, real, correlation in product(sizes, (5, 0), (0.5, 0.9)):
        frame = regression_data(N, terms, real, correlation, seed=terms)
        results, ours = [], cpu(partial(bare, frame))
        whole = cpu(lambda: results.append(testimator.search(frame, "y ~ .")))  # noqa: B023
        # Near the winner's size, this penalty ranks models as the rule does.
        penalty, patience = N / (N - 2 - results[0].models[0]["size"]), int(8 + 3 * ours)
        peer = in_r("lmSubsets", frame, str(penalty), patience=patience)
        if peer:
            rival = testimator.regression(frame, "y ~ .", f"y ~ {' + '.join(peer[1])}")
            assert results[0].reported_loss <= rival.loss_reduced * (1 + 1e-9)
        theirs, sign = (peer[0], "") if peer else (patience, "over ")
        ratios.append([theirs / ours, theirs / whole])
        beside = (sign + rounded(each) for each in (theirs, theirs / ours))
        show(terms, real, correlation, ours, whole, *beside)
    for name, column in zip(("bare", "whole"), np.transpose(ratios), strict=True):
        mean = np.exp(np.log(column).mean())
        print(f"lmSubsets over {name}: geometric mean {mean:.1f}, least {column.min():.1f}")


def enumeration():
    """Under `difference`. The bound saves least where predictors are alike, and rows few."""
    theirs = 2**17 / in_r("BAS", regression_data(N, 17))[0]
    for n, real, correlation in (N, 5, 0.5), (N, 0, 0.5), (N, 5, 0.9), (40, 0, 0.9):
        ours = 2**24 / cpu(partial(bare, regression_data(n, 24, real, correlation), "difference"))
        print(f"n = {n}, {real} real, correlation {correlation}: {ours / theirs:.0f} times BAS")


def commands():
    """Whole processes, with a cache of their own."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["NUMBA_CACHE_DIR"], file = folder, Path(folder, "data.csv")
        jobs = [(8, "fit", "no Numba"), (20, "fit", "compiling"), (20, "fit", "cached")]
        for terms, loss, note in [*jobs, (26, "difference", "enumerated")]:
            regression_data(N, terms).to_csv(file, index=False)
            options = ["search", file, "--full", "y ~ .", "--loss", loss]
            before = os.times()
            megabytes = process(sys.executable, "-m", "testimator", *options)[1]
            seconds = sum(os.times()[2:4]) - sum(before[2:4])
            print(f"The command on {terms} terms, {note}: {seconds:.2f} s, {megabytes:.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--terms", type=int, nargs="*", default=[40, 50, 60, 70])
    sizes = parser.parse_args().terms
    commands()  # First, since a child inherits its parent's peak memory.
    testimator.search(regression_data(N, 15), "y ~ .")  # Loads the compiled loop.
    enumeration()
    if sizes:
        best_ten(sizes)
