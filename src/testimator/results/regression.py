"""The choice between regression models."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from testimator.arrays import Numbers
from testimator.results import grids
from testimator.results.adequacy import Adequacy
from testimator.results.base import Block, figures
from testimator.results.decision import ClassicalTest, Decision, outcome, plain, report_of
from testimator.rule import Chain, Comparison

TESTS = {"F": "F test"}


@dataclass(repr=False, eq=False, kw_only=True)
class RegressionDecision(Decision):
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
    adequacy: Adequacy
    """The check of the selected model; along a grid, of the one that is selected most often."""

    @property
    def adequate(self) -> bool | None:
        return self.adequacy.adequate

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
        return self.named("n", *of_chain, *present, "adequate", "adequacy")

    def tables(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        rules = [
            grids.rows(self.prior | {"rule": loss} | outcome(comparison))
            for loss, comparison in self.by_loss.items()
        ]
        return pd.concat(rules, ignore_index=True), super().tables()[1]

    def remarks(self) -> list[Block]:
        remarks: list[Block] = []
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
        return [*remarks, self.adequacy.remark]
