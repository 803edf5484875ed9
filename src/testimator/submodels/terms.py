"""The sets of terms that may be dropped together.

`within[i, j]` says that term i is a margin of term j, which must then go first.
"""

from functools import cache

import numpy as np

from testimator.arrays import Array


def count(within: Array) -> int:
    """How many submodels there are, the full one among them."""

    @cache
    def among(terms: tuple[int, ...]) -> int:
        related = within[np.ix_(terms, terms)]
        if not related.any():
            return 2 ** len(terms)
        pivot = (related.sum(axis=0) + related.sum(axis=1)).argmax()
        # Dropping the pivot settles the terms above it; keeping it settles those below.
        rests = (np.flatnonzero(~side) for side in (related[pivot], related[:, pivot]))
        return sum(among(tuple(terms[i] for i in rest if i != pivot)) for rest in rests)

    return among(tuple(range(len(within))))


def every(within: Array) -> Array:
    """Each submodel as a row of flags for its dropped terms; the full model comes first."""
    dropped = np.zeros((1, len(within)), bool)
    for term in np.argsort(within.sum(axis=1)):
        smaller = dropped[dropped[:, within[term]].all(axis=1)]
        smaller[:, term] = True
        dropped = np.concatenate([dropped, smaller])
    return dropped
