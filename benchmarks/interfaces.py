"""The whole workflow, and each analysis as a function, a command and an example."""

import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from shared import process, regression_data, seconds, show

import testimator

ROOT = Path(__file__).parents[1]


def jobs(times):
    """A name, an analysis and its options, at `times` the usual size."""
    rng, frame = np.random.default_rng(times), regression_data(10_000 * times, 10, seed=times)
    cases = pd.DataFrame(rng.integers(0, 6, (10_000 * times, 3)), columns=["a", "b", "c"])
    sample = regression_data(4000 * times, 20)
    pair = {"data": frame, "full": "y ~ .", "reduced": "y ~ x0 + x1"}
    binary = frame.assign(y=(frame.y > 0) * 1)
    few, many = regression_data(1000 * times, 20), regression_data(2000, 50 * times)
    series = regression_data(200 * times, 3, real=2, seed=times)
    yield "regression", "regression", pair
    yield "logistic", "regression", pair | {"data": binary, "family": "binomial"}
    yield "search", "search", {"data": few, "full": "y ~ ."}
    yield "backward", "search", {"data": many, "full": "y ~ .", "method": "backward"}
    yield "check", "check", {"data": frame, "model": "y ~ lag(y) + x0 + x1"}
    yield "respecify", "respecify", {"data": series, "model": "y ~ ."}
    yield "table", "table", {"data": cases, "rows": "a", "columns": "b", "given": "c"}
    yield "means", "means", {"data": frame.head(100 * times).abs(), "value": "y", "se": "x0"}
    yield "draws", "draws", {"full": sample, "reduced": sample.iloc[:, :10]}


def add_example(folder, kind, options):
    """Gives the same job as the arguments of a command."""
    folder.mkdir()
    settings, arguments = {"kind": kind}, [kind]
    for key, value in options.items():
        settings[key] = value
        if isinstance(value, pd.DataFrame):
            settings[key] = f"{key}.csv"
            value.round(6).to_csv(value := folder / settings[key], index=False)
        arguments += [value] if key == "data" else [f"--{key}", value]
    (folder / "example.yaml").write_text(yaml.safe_dump(settings))
    return arguments


def main(project):
    run = partial(process, sys.executable, "run", cwd=project)
    unit = seconds(
        partial(process, sys.executable, "-c", "import pandas, scipy.stats, matplotlib.pyplot")
    )
    show("run", "seconds", "imports", "largest process, MB")
    for name in "from nothing", "with nothing to do":
        time, memory = run()
        show(name, time, time / unit, memory)
    show("analysis", "size", "function", "command", "example")
    for times in 1, 10:
        for job, kind, options in jobs(times):
            name = f"{job}{times}"
            arguments = add_example(project / "examples" / name, kind, options)
            function = seconds(lambda: getattr(testimator, kind)(**options).to_dict())  # noqa: B023
            command = seconds(partial(process, sys.executable, "-m", "testimator", *arguments))
            shape = " by ".join(f"{side:,}" for side in next(iter(options.values())).shape)
            show(
                job,
                shape,
                function,
                command,
                run(f"results/{name}/figure.png")[0],
            )
    run()
    show("new examples", "seconds", "seconds each")
    for count in 20, 200:
        for index in range(count):
            options = {
                "data": regression_data(50, 5, seed=index),
                "full": "y ~ .",
                "reduced": "y ~ x0",
            }
            add_example(project / "examples" / f"many{count}_{index}", "regression", options)
        time = run()[0]
        show(str(count), time, time / count)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(ROOT, Path(scratch) / "project", ignore=shutil.ignore_patterns(".*"))
        shutil.rmtree(copy / "results")
        main(copy)
