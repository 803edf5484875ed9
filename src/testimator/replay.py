"""Replay a procedure on simulated responses.

The implied level, the expected loss and the check's calibration all come from here.
"""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from testimator.arrays import Array

Responses = TypeVar("Responses")

SEED = 0
"""Fixed, so that the same data always get the same answer."""


def replay(
    simulate: Callable[[int, np.random.Generator], Responses],
    procedure: Callable[[Responses], Array],
    times: int,
    batch: int | None = None,
    enough: Callable[[Array], bool] = lambda outcomes: False,
) -> Array:
    """The procedure's outcomes, with the replicates along the first axis.

    They are simulated `batch` at a time, until there are `times` of them or they are `enough`.
    """
    rng, batch, outcomes = np.random.default_rng(SEED), batch or times, []
    for done in range(0, times, batch):
        outcomes.append(procedure(simulate(min(batch, times - done), rng)))
        if enough(np.concatenate(outcomes)):
            break
    return np.concatenate(outcomes)
