"""A response recorded to few digits is not thereby non-normal."""

import numpy as np
from scipy import special

from testimator.arrays import Array, Numbers

COARSEST = 1.5
"""In residual standard deviations. A response on a coarser grid, such as 0 or 1, is discrete."""

GOLDEN_RATIO = (1 + 5**0.5) / 2


def rounding_step(y: Array, sd: Numbers, recorded: Array | None = None) -> Numbers:
    """The spacing of the grid that y lies on, in standard deviations; 0 if it cannot matter.

    If y is a function of what was `recorded`, such as its logarithm, each row has its own step.
    """
    values = np.unique(y if recorded is None else recorded)
    gaps = np.diff(values)
    gaps = gaps[gaps > 1e-9 * np.ptp(values)]
    if not gaps.size or np.abs((multiples := gaps / gaps.min()) - multiples.round()).max() > 1e-3:
        return 0.0 if recorded is None else rounding_step(y, sd)
    step = gaps.min() / sd
    if recorded is not None:
        _, first, places = np.unique(recorded, return_index=True, return_inverse=True)
        step = step * np.abs(np.gradient(y[first], values))[places]
    matters = 0.1 / np.sqrt(len(y)) < np.median(step) <= COARSEST
    return np.minimum(step, COARSEST) if matters else 0.0


def unrounded(residuals: Array, step: Numbers) -> Array:
    """Standardised residuals, each moved within its rounding interval so that ties fill it evenly.

    They are spread as the normal law would have them, by rank and not by chance.
    """
    sd = np.sqrt(1 - np.mean(step**2) / 12)  # Sheppard's correction.
    ordered = np.sort(residuals, axis=-1)
    if np.ndim(step):
        step = np.take(step, np.argsort(residuals, axis=-1))
    share = (0.5 + np.arange(ordered.shape[-1]) * GOLDEN_RATIO) % 1
    share = np.where(ordered > 0, 1 - share, share)
    outer, inner = (special.log_ndtr((end * step - np.abs(ordered)) / sd) for end in (-0.5, 0.5))
    tail = inner + np.log(share + (1 - share) * np.exp(outer - inner))
    return np.where(ordered > 0, -1, 1) * special.ndtri_exp(tail)
