"""The choice between two models, from their posterior draws."""

from dataclasses import dataclass
from typing import Any

from testimator.errors import listing
from testimator.results.base import Block
from testimator.results.decision import Decision


@dataclass(repr=False, eq=False, kw_only=True)
class DrawsDecision(Decision):
    margin_se: float
    """The margin's Monte Carlo standard error."""
    zero_in_reduced: list[str]
    left_out: dict[str, dict[str, str]]
    """For "full" and "reduced", every column that is not in the loss, with the reason."""

    @property
    def margin(self) -> float:
        """What the reduced model saves."""
        return float(self.comparison.margin)

    @property
    def within_monte_carlo_error(self) -> bool:
        return abs(self.margin) < 2 * self.margin_se

    def facts(self) -> dict[str, Any]:
        return self.named(
            "margin", "margin_se", "within_monte_carlo_error", "zero_in_reduced", "left_out"
        )

    def remarks(self) -> list[Block]:
        error = f"The margin has a Monte Carlo standard error of {self.margin_se:.2g}."
        if self.within_monte_carlo_error:
            error += (
                " It is within twice that error, so these draws are too few to tell the models "
                "apart: another run may select the other one. Draw more."
            )
        return [
            error,
            f"The loss counts {listing(self.parameters)}. The rule is no 5% test; draws alone "
            "cannot give its level, which in a normal model is 32% to 50%.",
        ]
