"""The array type of the numerical core."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Numbers: TypeAlias = Any  # A number, or an array of them over a grid or a batch.


def squared_norm(vectors: Array) -> Numbers:
    """The squared length of the vectors along the last axis."""
    return np.einsum("...i,...i", vectors, vectors)
