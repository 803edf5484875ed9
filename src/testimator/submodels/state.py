"""What the compiled loop works on. Its cache does not notice a new order of these fields."""

from typing import NamedTuple

from testimator.arrays import Array


class Rule(NamedTuple):
    """A model loses (base + slope * added) * trace + weight * distance.

    `added` is its RSS less the full model's. Under `fit` that and the size say all, so the trace
    stays at one and the distance at zero.
    """

    is_fit: bool
    base: Array
    """Responses by sizes."""
    slope: Array
    weight: float
    coefficients: Array
    """The full model's, for each response."""
    floor: Array
    """For each response, a loss that no model is below."""
    excess: Array
    """Responses by columns: what keeping (0) or dropping (1) the column adds to that floor."""
    follows: Array
    """Whether dropping column i drops column j too: in its own term, or in an interaction."""
    ties: Array
    """How many other columns each one follows, or is followed by."""


class Stack(NamedTuple):
    """The nodes from the full model down to the one in hand; the level is the first index."""

    nodes: Array
    """Records with the fields of `NODE`."""
    columns: Array
    coefficients: Array
    inverse: Array
    """W = (X'X)^-1, on the undecided columns."""
    gram: Array
    """W'QW: the loss's inner products of the directions in which the estimate can move."""
    pull: Array
    """W'Qd, for the distance d from the full model's estimate."""
    floors: Array
    """Of the child at each place; infinite if there is none."""
    steps: Array
    spread: Array
    """The v and |W|v of `_choose`."""
    seen: Array
    """In a sample of the tree: how many nodes have been met, by their undecided columns."""


NODE = [
    *((name, "i8") for name in ("pivot", "size", "undecided", "next")),
    *((name, "f8") for name in ("added", "trace", "distance", "floor", "stands_for")),
]
"""`pivot` is the column whose drop made the node, and `next` is the place of its next child."""


class Leaders(NamedTuple):
    """For each response, the best models so far, as a heap with the worst first."""

    losses: Array
    slots: Array
    pivots: Array
    """In each leader's slot, flags for the columns whose drops make it."""
