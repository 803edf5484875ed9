"""Which format's rules apply to the draws that a user gives."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Unpack

import numpy as np
import pandas as pd

from testimator.arrays import squared_norm
from testimator.errors import InputError
from testimator.reading.draws import arrays
from testimator.reading.draws.names import LOG_WEIGHT
from testimator.reading.draws.sample import FEWEST_DRAWS, Sample, joined
from testimator.reading.draws.tables import from_table, numbers_the_draws
from testimator.reading.files import as_table
from testimator.reading.settings import Reading

_LIKE_WEIGHTS = re.compile(r"\.?(log|importance)?[._]?weights|\.weight|log[._]weight|lw", re.I)


def read_sample(source: Any, role: str, **reading: Unpack[Reading]) -> Sample:
    """One source, or a list of them with a chain or more each."""
    if "runset" in getattr(source, "__dict__", ()):  # A fit from CmdStanPy.
        source = source.runset.csv_files
    sources = source if isinstance(source, list | tuple) else [source]
    parts = [_read(each, f"the {role} draws", **reading) for each in sources]
    if sum(sum(part.chain_lengths) for part in parts) < FEWEST_DRAWS:
        raise InputError(f"the {role} model needs at least {FEWEST_DRAWS} draws")
    sample = joined(parts)
    if LOG_WEIGHT in sample.columns:
        _note_weights(sample)
    for name in filter(_LIKE_WEIGHTS.fullmatch, sample.parameters):
        sample.notices.append(
            f"Took {name!r} as a parameter. Log importance weights belong in {LOG_WEIGHT!r}."
        )
    return sample


def _read(source: Any, name: str, **reading: Unpack[Reading]) -> Sample:
    if isinstance(source, str | os.PathLike) and Path(source).suffix.lower() in (".nc", ".nc4"):
        return arrays.from_netcdf(Path(source))
    if hasattr(type(source), "dims") or hasattr(type(source), "add_groups"):
        return arrays.from_xarray(source, name)
    if isinstance(source, np.ndarray) and not source.dtype.names:
        source = {"theta": source}
    if isinstance(source, Mapping):
        if isinstance(group := source.get("posterior", source.get("/posterior")), Mapping):
            return _read(group, name)
        held = arrays.as_arrays(source, name)
        is_flat = all(each.ndim == 1 for each in held.values())
        if not (is_flat and any(numbers_the_draws(key, held) for key in held)):
            return arrays.from_mapping(held, name)
    if isinstance(source, pd.DataFrame):
        source = _with_its_index(source)
    data = as_table(source, **reading)
    return from_table(data, data.source if data.is_file else name)


def _with_its_index(frame: pd.DataFrame) -> pd.DataFrame:
    """xarray's to_dataframe() puts the chain and the draw there, and any further axis."""
    if {"chain", "draw"} & (set(frame.index.names) - set(frame.columns)):
        return frame.reset_index([name for name in frame.index.names if name not in frame.columns])
    return frame


def _note_weights(sample: Sample) -> None:
    effective, draws = 1 / squared_norm(sample.weights()), sum(sample.chain_lengths)
    worth = f"the {draws:,} weighted draws are worth {effective:,.0f} equal ones"
    if effective < FEWEST_DRAWS - 0.5:
        raise sample.error(f"{worth}, and at least {FEWEST_DRAWS} are needed")
    sample.left_out[LOG_WEIGHT] = "used as importance weights"
    sample.notices.append(f"{sample.source}: {worth}.")
