"""The way in: any file or frame becomes `Data`."""

import os
import struct
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from testimator.errors import InputError
from testimator.reading import frames, text
from testimator.reading.data import Data
from testimator.reading.settings import Reading, Settings
from testimator.reading.summaries.totals import without_summaries

MOST_BYTES = 4 * 2**30
WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}


def as_data(source: Any, **reading: Unpack[Reading]) -> Data:
    """The cases of a table, without any rows that summarise them."""
    return without_summaries(as_table(source, **reading))


def as_table(source: Any, **reading: Unpack[Reading]) -> Data:
    """A path, a data frame or anything that pandas makes one from. `Data` has been read already."""
    if isinstance(source, str | os.PathLike):
        return read(Path(source), **reading)
    settings = Settings.of(reading)
    if isinstance(source, Data):
        return source
    data = Data(rows_are_settled=settings.keeps_other_rows)
    frames.fill(data, frames.from_object(source), settings)
    return data


def read(path: Path, **reading: Unpack[Reading]) -> Data:
    settings, suffix = Settings.of(reading), path.suffix.lower()
    data = Data(source=str(path), is_file=True, rows_are_settled=settings.keeps_other_rows)
    data.has_own_types = suffix in frames.READERS
    try:
        if path.stat().st_size > MOST_BYTES:
            raise data.error("the file is larger than the limit of 4 GB")
        if suffix in frames.READERS:
            frames.fill(data, _typed_file(path, data), settings)
        elif suffix in WORKBOOKS:
            from testimator.reading import workbooks

            workbooks.read(path, settings, data)
        else:
            text.read(path, settings, data)
    except OSError as error:
        raise data.error(f"cannot be read: {error.strerror or error}") from error
    return data


def _typed_file(path: Path, data: Data) -> pd.DataFrame:
    """Its rows are numbered from 1, as its own program shows them."""
    try:
        frame = frames.READERS[path.suffix.lower()](path, data)
    except InputError:
        raise
    except (ValueError, struct.error, NotImplementedError) as error:
        raise data.error(f"cannot be read as a {path.suffix} file: {error}") from error
    return frame.set_axis(pd.RangeIndex(1, len(frame) + 1))
