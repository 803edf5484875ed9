"""The progress of a long search, on standard error."""

from typing import Any

from tqdm import tqdm

DELAY = 2
"""The seconds after which a bar appears."""


def bar(**options: Any) -> tqdm:
    layout = "Searching: {percentage:3.0f}%|{bar}| {elapsed}, about {remaining} to go"
    pace = {"delay": DELAY, "mininterval": 1, "miniters": 0, "smoothing": 0}
    return tqdm(leave=False, bar_format=layout, **pace, **options)
