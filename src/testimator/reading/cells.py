"""Parse regular lines into typed columns; a large file in pieces, on every core."""

import io
import os
import re
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import pandas as pd

from testimator.reading.layout import SPACES, Layout

PIECE_CELLS = 1_000_000

_MANY_ZEROS = re.compile(rb"00000\d{10}")
"""pandas' quick parser keeps 17 digits, and counts leading zeros among them."""


def parse(lines: list[bytes], layout: Layout) -> pd.DataFrame:
    size = max(PIECE_CELLS // layout.width, 1)
    pieces = [lines[start : start + size] for start in range(0, len(lines), size)]
    read = partial(_read, layout=layout, is_large=len(pieces) > 1)
    if len(pieces) == 1:
        return read(lines)
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        frames = list(threads.map(read, pieces))
        frame = pd.concat(frames, ignore_index=True)
        is_number = pd.DataFrame(
            [[dtype.kind in "iuf" for dtype in each.dtypes] for each in frames]
        )
        # A column that is text in one piece is text in all.
        if mixed := list(frame.columns[is_number.any() & ~is_number.all()]):
            texts = threads.map(partial(read, usecols=mixed, dtype=str), pieces)
            frame[mixed] = pd.concat(texts, ignore_index=True)
    return frame


def _read(lines: list[bytes], layout: Layout, is_large: bool, **options: Any) -> pd.DataFrame:
    text = b"\n".join(lines)
    return pd.read_csv(
        io.BytesIO(text),
        sep=r"\s+" if layout.separator == SPACES else layout.separator,
        names=range(layout.width),
        decimal=layout.decimal or ".",
        skipinitialspace=True,
        skip_blank_lines=False,
        keep_default_na=False,
        na_values=[""],
        float_precision=None if is_large and not _MANY_ZEROS.search(text) else "round_trip",
        low_memory=False,
        **options,
    )
