"""What a search returns, whatever the family."""

from typing import NamedTuple

from testimator.arrays import Array


class Submodel(NamedTuple):
    dropped: Array
    """A flag for each term that may be dropped."""
    size: int
    estimation_loss: float
    selection_loss: float
    bic: float

    @property
    def reported_loss(self) -> float:
        return self.estimation_loss + self.selection_loss


class Found(NamedTuple):
    ranked: list[Submodel]
    """Best first."""
    path: list[Submodel]
    """The full model, then those that backward elimination passes, with their losses (36)."""
    covered: int
    """How many models the answer covers."""
