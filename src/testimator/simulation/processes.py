"""Time series to simulate from; time runs along the last axis."""

import numpy as np

from testimator.arrays import Array, Numbers


def recursion(inputs: Array, coefficient: Numbers) -> Array:
    """z[t] = coefficient z[t - 1] + inputs[t], from z[0] = inputs[0]."""
    series = np.moveaxis(inputs, -1, 0).copy()
    for t in range(1, len(series)):
        series[t] += coefficient * series[t - 1]
    return np.moveaxis(series, 0, -1)


def autoregression(shocks: Array, rho: float) -> Array:
    """The AR(1) series with these innovations, stationary from its first value."""
    scale = np.ones(shocks.shape[-1])
    scale[0] /= np.sqrt(1 - rho**2)
    return recursion(shocks * scale, rho)


def markov(shocks: Array, rho: float) -> Array:
    """An AR(1) series with the variance of its shocks: Spanos's (15)."""
    return autoregression(shocks, rho) * np.sqrt(1 - rho**2)


def arch(shocks: Array, coefficient: float) -> Array:
    """ARCH(1) errors with unit variance."""
    series = np.moveaxis(shocks, -1, 0).copy()
    for t in range(1, len(series)):
        series[t] *= np.sqrt(1 - coefficient + coefficient * series[t - 1] ** 2)
    return np.moveaxis(series, 0, -1)
