"""Regression designs to simulate on, given by their triangles."""

import numpy as np
from scipy import linalg

from testimator.arrays import Array


def correlated(predictors: int, correlation: float, n: int) -> Array:
    """A constant and centred unit-variance predictors, i and j correlated by correlation^|i-j|."""
    moments = linalg.toeplitz(correlation ** np.arange(predictors))
    return np.sqrt(n) * linalg.block_diag(1, linalg.cholesky(moments))
