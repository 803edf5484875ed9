"""The outcome of a search among submodels."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypedDict

import pandas as pd

from testimator.families.expected import Expectation
from testimator.results.adequacy import Adequacy
from testimator.results.base import Block, Result, figures
from testimator.results.inference import Inference, Predicting, about_intervals, expected_sentence

if TYPE_CHECKING:
    from testimator.plots.style import Figure


class RankedModel(TypedDict):
    terms: list[str]
    size: int
    reported_loss: float
    estimation_loss: float
    selection_loss: float
    bic: float


class Step(TypedDict):
    """One test of backward elimination, with the losses (36) of the model without `term`."""

    term: str
    accepted: bool
    size: int
    reported_loss: float
    estimation_loss: float
    selection_loss: float
    bic: float


@dataclass(repr=False, eq=False, kw_only=True)
class Ranking(Predicting, Result):
    models: list[RankedModel]
    """Best first."""
    selected_model: str
    """The best model, as a formula."""
    candidates: list[str]
    """The full model's terms."""
    coefficients: pd.DataFrame
    """The best model's estimates and posterior sds."""
    method: str
    loss: str
    covered: int
    """How many models the answer covers."""
    loss_full: float
    n: int
    steps: list[Step]
    """Empty for an exact search."""
    expectation: Expectation
    adequacy: Adequacy
    """The check of the best model."""
    inference: Inference
    predictions: pd.DataFrame | None = None
    notices: list[str] = field(default_factory=list)

    most_rows = None

    @property
    def terms(self) -> list[str]:
        return self.models[0]["terms"]

    @property
    def reported_loss(self) -> float:
        return self.models[0]["reported_loss"]

    @property
    def expected_loss(self) -> float | None:
        """The loss that the best model's estimate really has, on average, selection included."""
        return self.expectation.loss

    @property
    def optimism(self) -> dict[str, float] | None:
        return self.expectation.optimism

    @property
    def estimate(self) -> dict[str, float]:
        return self.coefficients["estimate"].to_dict()

    @property
    def family(self) -> str:
        return self.adequacy.family

    @property
    def adequate(self) -> bool | None:
        return self.adequacy.adequate

    def to_frame(self) -> pd.DataFrame:
        """A row for every ranked model."""
        table = pd.DataFrame(self.models, pd.RangeIndex(1, len(self.models) + 1, name="rank"))
        return table.assign(terms=[_joined(terms) for terms in table["terms"]])

    def estimates(self) -> pd.DataFrame:
        """Every coefficient of the full model with its interval; a dropped one is zero."""
        table = self.coefficients.reindex(list(self.intervals)).fillna({"estimate": 0.0})
        return self.with_intervals(table.rename_axis("parameter"))

    def fields(self) -> dict[str, Any]:
        why = {"why_no_expected_loss": self.expectation.why_not} if self.expectation.why_not else {}
        return why | self.named(
            *("selected_model", "expected_loss", "reported_loss", "optimism", "loss_full"),
            *("models", "method", "loss", "covered", "n", "estimate", "intervals"),
            *("family", "adequate", "adequacy"),
            *(["steps"] if self.steps else []),
            *([] if self.predictions is None else ["predictions"]),
        )

    def tables(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        return self.to_frame().reset_index(), self.estimates().reset_index()

    def blocks(self) -> list[Block]:
        scope = f"Best of all {self.covered:,} submodels"
        if self.method == "backward":
            scope = f"Backward elimination, after {self.covered:,} comparisons"
        lead = (
            f"{scope}: {_joined(self.terms)}\n{expected_sentence(self.expectation, self.loss)}\n"
            f"Reported loss ({self.loss}): {figures(self.reported_loss)}, which leaves selection "
            f"out; the full model's is {figures(self.loss_full)}."
        )
        estimates = self.estimates().rename_axis(None)
        about = f"The sds take the best model as given. {about_intervals()}"
        remarks = [about, self.adequacy.remark, *self.prediction_blocks()]
        return [lead, self._shown_models(), estimates, *remarks]

    def _shown_models(self) -> pd.DataFrame:
        models = self.to_frame().rename_axis(None)
        shown = models[["size", "reported_loss", "bic"]]
        shown.columns = ["size", "reported loss", "BIC"]
        shown = shown.dropna(axis="columns", how="all")  # A quasi family has no BIC.
        words = {"terms": list(models["terms"])}
        if max(map(len, words["terms"])) > 72:  # Long lists are hard to compare by eye.
            words = {"against the best": [self._change(m["terms"]) for m in self.models]} | words
        for heading, cells in words.items():
            width = max(map(len, cells))  # Padded, since pandas would align them to the right.
            shown[heading.ljust(width)] = [cell.ljust(width) for cell in cells]
        return shown

    def _change(self, terms: list[str]) -> str:
        own, best = set(terms), set(self.terms)
        added = [f"+ {term}" for term in terms if term not in best]
        return " ".join(added + [f"- {term}" for term in self.terms if term not in own])

    def draw(self) -> "Figure":
        from testimator.plots import ranking

        return ranking.models_and_terms(
            [model["terms"] for model in self.models],
            [model["reported_loss"] for model in self.models],
            self.candidates,
            self.loss_full,
            self.expected_loss,
            f"Reported loss\n({self.loss})",
        )


def _joined(terms: list[str]) -> str:
    return " + ".join(terms) or "(none)"
