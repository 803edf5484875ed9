"""The choice between regression models."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from testimator.arrays import Array, Numbers
from testimator.families.expected import Expectation
from testimator.results import grids
from testimator.results.adequacy import Adequacy
from testimator.results.base import Block, figures
from testimator.results.decision import ClassicalTest, Decision, outcome, plain, report_of
from testimator.results.inference import Inference, Predicting, about_intervals, expected_sentence
from testimator.rule import Chain, Comparison

TESTS = {"F": "F test", "LR": "Likelihood-ratio test"}


@dataclass(frozen=True)
class Coefficients:
    """A coefficient that a model lacks is zero, unless the model has columns of its own."""

    inference: Inference
    rival: Numbers
    """The place of the reduced model among the posteriors; along a grid, for each prior."""

    @property
    def columns(self) -> list[int]:
        return list(
            dict.fromkeys(c for each in self.inference.posteriors for c in each.model.columns)
        )

    @property
    def names(self) -> list[str]:
        return [self.inference.recipe.names[column] for column in self.columns]

    @property
    def reduced(self) -> tuple[Array, Array]:
        return self.of(self.rival, "coefficients"), self.of(self.rival, "sd")

    @property
    def full(self) -> tuple[Array, Array]:
        first = np.zeros_like(self.rival)
        return self.of(first, "coefficients"), self.of(first, "sd")

    def of(self, places: Numbers, part: str) -> Array:
        """One part of the posterior that each point of a grid has at `places`."""
        posteriors, columns = self.inference.posteriors, self.columns
        full, position = posteriors[0].model, {column: i for i, column in enumerate(columns)}
        table = np.full((np.size(places), len(columns)), np.nan)
        for place in np.unique(places):
            rows, own = np.flatnonzero(places == place), posteriors[place].model.columns
            if set(own) <= set(full.columns):
                table[rows, : full.size] = 0
            values = np.atleast_2d(getattr(posteriors[place], part))
            table[rows[:, None], [position[column] for column in own]] = values[rows]
        if part == "coefficients":
            table += self.inference.shift[columns]
        return table.reshape(*np.shape(places), -1)


@dataclass(repr=False, eq=False, kw_only=True)
class RegressionDecision(Predicting, Decision):
    formulas: list[str]
    """From the full model down."""
    chain: Chain
    by_loss: dict[str, Comparison]
    """The comparison under every loss that applies."""
    n: int
    are_nested: bool
    test: ClassicalTest | None
    log_bayes_factor: Numbers
    """For the reduced model; None under the flat prior, where it is indeterminate."""
    expectation: Expectation
    inference: Inference
    predictions: pd.DataFrame | None = None
    adequacy: Adequacy
    """The check of the selected model; along a grid, of the one that is selected most often."""

    @property
    def adequate(self) -> bool | None:
        return self.adequacy.adequate

    @property
    def family(self) -> str:
        return self.adequacy.family

    @property
    def expected_loss(self) -> Numbers:
        """The loss that the selected estimate really has, on average, selection included."""
        return None if self.expectation.loss is None else plain(self.expectation.loss)

    @property
    def optimism(self) -> dict[str, float] | None:
        return self.expectation.optimism

    def _chosen(self, part: int) -> Array:
        coefficients = Coefficients(self.inference, self.chain.depth)
        return coefficients.of(self.chain.depth, ("coefficients", "sd")[part])

    @property
    def selected_model(self) -> Any:
        return plain(np.array(self.formulas)[self.chain.depth])

    @property
    def steps(self) -> list[dict[str, Any]]:
        """The tests of the chain, up to its first refusal."""
        return [
            {"full": self.formulas[index], "reduced": self.formulas[index + 1]} | outcome(step)
            for index, step in enumerate(self.chain.steps[: np.max(self.chain.depth) + 1])
        ]

    @property
    def log_loss_reduced(self) -> Numbers:
        return self._logarithm(self.comparison.loss_reduced)

    @property
    def log_loss_full(self) -> Numbers:
        return self._logarithm(self.comparison.loss_full)

    @property
    def log_reported_loss(self) -> Numbers:
        return self._logarithm(self.comparison.reported)

    def _logarithm(self, loss: Numbers) -> Numbers:
        """Under `prediction`, where the determinants themselves may underflow."""
        return plain(loss) if self.comparison.logarithmic else None

    def facts(self) -> dict[str, Any]:
        of_chain = ["selected_model", "steps"] if len(self.formulas) > 2 else []
        present = [name for name in ("test", "log_bayes_factor") if getattr(self, name) is not None]
        return self.named(
            "expected_loss", "family", "n", *of_chain, *present, "adequate", "adequacy"
        )

    def fields(self) -> dict[str, Any]:
        asked = [] if self.predictions is None else ["predictions"]
        why = {"why_no_expected_loss": self.expectation.why_not} if self.expectation.why_not else {}
        return super().fields() | why | self.named("optimism", "intervals", *asked)

    def to_frame(self) -> pd.DataFrame:
        table = super().to_frame()
        return table if self.is_grid else self.with_intervals(table)

    def shown_estimates(self) -> pd.DataFrame:
        return self.to_frame()[["estimate", "sd", "lower", "upper", self.rejected]]

    def headline(self) -> str:
        return (
            f"{self._choice()}\n{expected_sentence(self.expectation, self.loss)}\n{self._report()}"
        )

    def tables(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        rules = [
            grids.rows(self.prior | {"rule": loss} | outcome(comparison))
            for loss, comparison in self.by_loss.items()
        ]
        return pd.concat(rules, ignore_index=True), super().tables()[1]

    def remarks(self) -> list[Block]:
        remarks: list[Block] = [] if self.is_grid else [about_intervals(self.are_nested)]
        if len(self.formulas) > 2 and not self.is_grid:
            steps = pd.DataFrame(self.steps).set_index("reduced").rename_axis(None)
            remarks += ["The chain, with losses (35)-(36):", steps.iloc[:, 1:5]]
        if not self.are_nested:
            remarks.append("The models are not nested: each pays its distance to their union.")
        if self.test:
            remarks.append(report_of(TESTS[self.test["name"]], self.test))
        if (logarithm := self.log_bayes_factor) is not None and not self.is_grid:
            size = figures(np.exp(logarithm)) if abs(logarithm) < 600 else f"e^{logarithm:.6g}"
            remarks.append(f"Bayes factor for the reduced model: {size}.")
        return [*remarks, self.adequacy.remark, *self.prediction_blocks()]
