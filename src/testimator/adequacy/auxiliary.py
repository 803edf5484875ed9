"""Auxiliary regressions, as in Spanos's (6) and (7): does a block of probes explain a target?

Rows lie along the last axis. Probes may be shared by a batch of targets, or differ with them.
"""

from collections.abc import Sequence

import numpy as np
from scipy import special

from testimator.arrays import Array, Numbers, squared_norm

FEWEST_DF = 3
"""An auxiliary regression with fewer residual degrees of freedom is void."""

REDUNDANT = 1e-8
"""A probe with no more than this share of its sum of squares left adds no direction."""


def standardise(series: Array) -> Array:
    centred = series - series.mean(axis=-1, keepdims=True)
    spread = np.sqrt(squared_norm(centred) / series.shape[-1])[..., None]
    centred /= np.where(spread > 0, spread, 1)
    return centred


def stacked(probes: Sequence[Array]) -> Array:
    return np.stack(np.broadcast_arrays(*probes), axis=-2)


def products(probes: Array, target: Array) -> Array:
    return target @ probes.T if probes.ndim == 2 else np.vecdot(probes, target[..., None, :])


def f_test(
    probes: Array, inside: Sequence[Array], target: Array, df: int, expected: Numbers = 0.0
) -> tuple[Array, Array]:
    """The F statistic and its p-value, for a target that is orthogonal to the model.

    `inside` holds the probes' coordinates in the model. `expected` is the mean of their products
    with the target, which is not zero for probes that are made from it.
    """
    gram = probes @ probes.mT
    floors = REDUNDANT * np.diagonal(gram, axis1=-2, axis2=-1)
    for coordinates in inside:
        gram = gram - coordinates @ coordinates.mT
    explained, count = sweep(gram, products(probes, target) - expected, floors)
    total = squared_norm(target)
    count = np.where((count > 0) & (df - count >= FEWEST_DF) & (total > 1e-12), count, np.nan)
    statistic = explained / count / (np.maximum(total - explained, 1e-14 * total) / (df - count))
    return statistic, special.fdtrc(count, df - count, statistic)


def sweep(gram: Array, scores: Array, floors: Array) -> tuple[Numbers, Numbers]:
    """The sum of squares explained by the probes that clear their floors, and how many do."""
    explained, count = np.zeros(scores.shape[:-1]), np.zeros(gram.shape[:-2])
    for index in range(floors.shape[-1]):
        usable = gram[..., 0, 0] > floors[..., index]
        pivot = np.where(usable, gram[..., 0, 0], np.inf)
        explained, count = explained + scores[..., 0] ** 2 / pivot, count + usable
        slopes = gram[..., 1:, 0] / pivot[..., None]
        scores = scores[..., 1:] - slopes * scores[..., :1]
        gram = gram[..., 1:, 1:] - slopes[..., None] * gram[..., :1, 1:]
    return explained, count


def largest_t(
    probes: Array, inside: Sequence[Array], target: Array, df: int, tries: float
) -> tuple[Array, Array]:
    """The largest |t| of the probes taken singly, as if they were `tries` independent ones."""
    whole = squared_norm(probes)
    left = whole - sum(squared_norm(coordinates) for coordinates in inside)
    left = np.where(left > REDUNDANT * whole, left, np.nan)
    explained = np.fmax.reduce(products(probes, target) ** 2 / left, axis=-1)
    total = squared_norm(target)
    statistic = np.sqrt(explained * (df - 1) / np.maximum(total - explained, 1e-14 * total))
    single = np.minimum(2 * special.stdtr(df - 1, -statistic), 1 - 1e-16)
    return statistic, -np.expm1(tries * np.log1p(-single))


def ratio_tails(
    ratio: Array, traces: tuple[float, float], df: int, most: float
) -> tuple[Array, Array]:
    """The lower and upper tails of u'Au / u'u, from the beta law with its exact mean and variance.

    `traces` are those of MA and MAMA, and the ratio lies between 0 and `most`.
    """
    mean = traces[0] / df / most
    variance = 2 * (traces[1] - traces[0] ** 2 / df) / (df * (df + 2)) / most**2
    if variance * df**2 < REDUNDANT:  # The design alone fixes the ratio.
        return ratio * np.nan, ratio * np.nan
    size, share = mean * (1 - mean) / variance - 1, np.clip(ratio / most, 0, 1)
    a, b = mean * size, (1 - mean) * size
    return special.betainc(a, b, share), special.betainc(b, a, 1 - share)
