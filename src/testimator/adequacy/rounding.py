"""A response recorded to few digits is not thereby non-normal."""

import numpy as np
from scipy import special

from testimator.arrays import Array

COARSEST = 1.5
"""In residual standard deviations. A response on a coarser grid, such as 0 or 1, is discrete."""

GOLDEN_RATIO = (1 + 5**0.5) / 2


def rounding_step(y: Array, sd: float) -> float:
    """The spacing of the grid that y lies on, in standard deviations; 0 if it cannot matter."""
    gaps = np.diff(np.unique(y))
    gaps = gaps[gaps > 1e-6 * sd]
    if not gaps.size:
        return 0.0
    step, multiples = gaps.min() / sd, gaps / gaps.min()
    is_grid = np.abs(multiples - multiples.round()).max() < 1e-3
    return float(step) if is_grid and 0.1 / np.sqrt(len(y)) < step <= COARSEST else 0.0


def unrounded(residuals: Array, step: float) -> Array:
    """Standardised residuals, each moved within its rounding interval so that ties fill it evenly.

    They are spread as the normal law would have them, by rank and not by chance.
    """
    sd = np.sqrt(1 - step**2 / 12)  # Sheppard's correction.
    ordered = np.sort(residuals, axis=-1)
    share = (0.5 + np.arange(ordered.shape[-1]) * GOLDEN_RATIO) % 1
    share = np.where(ordered > 0, 1 - share, share)
    outer, inner = (special.log_ndtr((end * step - np.abs(ordered)) / sd) for end in (-0.5, 0.5))
    tail = inner + np.log(share + (1 - share) * np.exp(outer - inner))
    return np.where(ordered > 0, -1, 1) * special.ndtri_exp(tail)
