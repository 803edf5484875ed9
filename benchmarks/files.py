"""Reading: a large CSV beside pyarrow, a small command, and how often totals are told from cases.

python benchmarks/files.py [speed | totals]
"""

import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
from shared import show

from testimator import InputError
from testimator.reading.files import as_data

ROWS, COLUMNS = 10**6, 50
WRITE = """
import sys, numpy as np, pyarrow as pa, pyarrow.csv
rng, digits = np.random.default_rng(0), int(sys.argv[2])
names = ["y", *(f"x{{i}}" for i in range(1, {columns}))]
table = pa.table({{name: rng.standard_normal({rows}).round(digits) for name in names}})
pa.csv.write_csv(table, sys.argv[1])
"""
KINDS = {
    "measurements": lambda rng, shape: rng.normal(50, 10, shape).round(1),
    "signed": lambda rng, shape: rng.normal(0, 1, shape).round(2),
    "skewed": lambda rng, shape: rng.lognormal(3, 1.5, shape).round(),
    "counts": lambda rng, shape: rng.poisson(6, shape),
    "ratings": lambda rng, shape: rng.integers(1, 6, shape),
    "correlated": lambda rng, shape: (rng.gamma(3, 9, (shape[0], 1)) + rng.random(shape)).round(),
}


def run(*arguments, repeats=3):
    """The least seconds on the clock, seconds of CPU and megabytes, of a new Python process."""
    costs = []
    for _ in range(repeats):
        start = time.perf_counter()
        child = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        assert status == 0, arguments
        cpu = usage.ru_utime + usage.ru_stime
        costs.append((time.perf_counter() - start, cpu, usage.ru_maxrss / 1e3))
    return np.min(costs, axis=0)


def speed():
    show("job", "peer", "seconds", "peer's", "CPU seconds", "peer's", "MB", "peer's")

    def compare(job, peer, ours, theirs):
        show(job, peer, *np.column_stack([ours, theirs]).ravel())

    command = "-m", "testimator", "regression"
    hald = "examples/hald/cement.csv", "--full", "heat ~ .", "--reduced", "heat ~ x1 + x2"
    importing = run("-c", "import statsmodels.api")
    compare("Hald's data", "`import statsmodels.api`", run(*command, *hald), importing)
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder, "large.csv"))
        for digits in 1, 5, 15:
            run("-c", WRITE.format(rows=ROWS, columns=COLUMNS), path, str(digits), repeats=1)
            ours = run(*command, path, "--full", "y ~ .", "--reduced", "y ~ x1")
            theirs = run("-c", f"import pyarrow.csv; pyarrow.csv.read_csv({path!r})")
            compare(f"1e6 by 50, to {digits} places", "`pyarrow.csv.read_csv`", ours, theirs)


def outcome(values, cases):
    try:
        kept = len(as_data(pd.DataFrame(values)).frame)
    except InputError:
        return "asked"
    return "right" if kept == cases else "wrong"


def totals(replicates=150):
    """With no label to help: clean tables, and the same with their sums as a last row."""
    rng = np.random.default_rng(1)
    show("rows", "columns", "clean: % asked", "% cut", "total: % dropped", "% asked", "% counted")
    for rows in 5, 20, 200:
        for columns in 1, 2, 5:
            clean, summed = Counter(), Counter()
            for make in list(KINDS.values()) * replicates:
                values = make(rng, (rows, columns))
                clean[outcome(values, rows)] += 1
                summed[outcome(np.vstack([values, values.sum(axis=0).round(2)]), rows)] += 1
            counts = clean["asked"], clean["wrong"], *map(summed.get, ("right", "asked", "wrong"))
            show(rows, columns, *(f"{100 * (n or 0) / clean.total():.1f}" for n in counts))


if __name__ == "__main__":
    for name in sys.argv[1:] or ["speed", "totals"]:
        {"speed": speed, "totals": totals}[name]()
