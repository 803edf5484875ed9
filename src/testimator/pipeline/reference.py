"""The committed snapshot of a run: `refresh` writes it, and `verify` compares a run with it."""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.image import imread

from testimator.arrays import Array
from testimator.errors import listing
from testimator.pipeline import RESULTS, housekeeping
from testimator.saving import read_json, read_table, write_json, write_table

REFERENCE = RESULTS / "reference"
INDEX = REFERENCE / "index.json"
"""The files that `refresh` made. Any other in that folder is the user's."""

LEDGER = RESULTS / "claims.csv"
FIGURES = ("figures/figure2.png",)
RELATIVE, ABSOLUTE = 1e-6, 1e-10
"""Another processor rounds differently, and root finding and quadrature magnify that."""

INK = 0.1
"""The share of a figure's ink that may move: fonts differ between builds."""

MOST_SHOWN = 10


def refresh() -> int:
    """Ten digits keep the snapshot small. Clean copies of data and simulated draws are left out."""
    entries = read_json(RESULTS / "manifest.json")["results"].items()
    tables = [
        file
        for file, entry in entries
        if file.endswith(".csv")
        and entry["rule"] != "poisson_draws"
        and not (entry["rule"].startswith("example_") and file.endswith("/data.csv"))
    ]
    housekeeping.remove(REFERENCE / name for name in (read_json(INDEX) if INDEX.exists() else []))
    write_json(sorted([*(file.removeprefix("results/") for file in tables), *FIGURES]), INDEX)
    for path in map(Path, tables):
        rounded = read_table(path).map(lambda x: float(f"{x:.10g}") if isinstance(x, float) else x)
        write_table(rounded, REFERENCE / path.relative_to(RESULTS))
    for name in FIGURES:
        (REFERENCE / name).parent.mkdir(exist_ok=True)
        shutil.copyfile(RESULTS / name, REFERENCE / name)
    print(f"Wrote {len(tables) + len(FIGURES)} files to {REFERENCE}.")
    return 0


def table_differences(found: pd.DataFrame, expected: pd.DataFrame) -> Iterator[str]:
    if list(found) != list(expected) or len(found) != len(expected):
        yield (
            f"has {len(found)} rows of {', '.join(found)}; "
            f"the reference has {len(expected)} rows of {', '.join(expected)}"
        )
        return
    for column in expected:
        ours, theirs = found[column].reset_index(drop=True), expected[column]
        numbers = [pd.to_numeric(each, errors="coerce").astype(float) for each in (ours, theirs)]
        agrees = (
            np.isclose(numbers[0], numbers[1], RELATIVE, ABSOLUTE)
            | (ours == theirs)
            | (ours.isna() & theirs.isna())
        )
        for row in np.flatnonzero(~agrees):
            line = found.index[row] + 2
            yield f"row {line}, column {column}: {ours[row]}; the reference has {theirs[row]}"


def without_added_claims(found: pd.DataFrame, expected: pd.DataFrame) -> pd.DataFrame:
    """The ledger less the claims that examples have gained. Only their ids have a slash."""
    return found[found["id"].isin(expected["id"]) | ~found["id"].str.contains("/")]


def _differences(found: Path, expected: Path) -> list[str]:
    if not found.is_file():
        return ["is missing"]
    if not expected.is_file():
        return ["has lost its reference"]
    if found.suffix == ".csv":
        try:
            table, known = read_table(found), read_table(expected)
            table = without_added_claims(table, known) if found == LEDGER else table
            return list(table_differences(table, known))
        except (ValueError, KeyError) as error:
            return [f"is no table: {error}"]
    ours, theirs = _ink(found), _ink(expected)
    is_alike = ours.shape == theirs.shape and np.abs(ours - theirs).sum() <= INK * theirs.sum()
    return [] if is_alike else ["looks different from the reference"]


def _ink(path: Path, block: int = 12) -> Array:
    """The darkness of each small square."""
    dark = 1 - imread(path)[..., :3].mean(axis=-1)
    for axis in 0, 1:
        dark = np.add.reduceat(dark, np.arange(0, dark.shape[axis], block), axis)
    return dark


def verify() -> int:
    names = read_json(INDEX) if INDEX.is_file() else []
    differing = 0
    for name in names:
        differences = _differences(RESULTS / name, REFERENCE / name)
        differing += bool(differences)
        for difference in differences[:MOST_SHOWN]:
            print(f"{RESULTS / name}: {difference}")
        if len(differences) > MOST_SHOWN:
            print(f"{RESULTS / name}: and {len(differences) - MOST_SHOWN} more cells")
    examples = {path.parent.name for path in RESULTS.glob("*/example.json")}
    if added := sorted(examples - {Path(name).parent.name for name in names}):
        print(f"Not in the reference, and so not compared: {listing(added)}.")
    limits = f"relative {RELATIVE:g}, absolute {ABSOLUTE:g}"
    print(f"{len(names) - differing} of {len(names)} files match {REFERENCE} ({limits}).")
    return 1 if differing or not names else 0


if __name__ == "__main__":
    sys.exit(refresh() if sys.argv[1:] == ["reference"] else verify())
