"""Goutis and Robert's rule. Every family supplies its losses; the comparison is made here."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from testimator.arrays import Numbers


@dataclass(frozen=True)
class Comparison:
    """Rule (14) and its report (15), for one pair of models or a batch of pairs.

    Equations (4), (8), (16), (17) and (27)-(28) are this comparison under particular losses.

    >>> Comparison(estimation_reduced=1.0, selection_reduced=0.5, estimation_full=2.0).reported
    np.float64(1.5)
    """

    estimation_reduced: Numbers
    selection_reduced: Numbers
    estimation_full: Numbers
    selection_full: Numbers = None
    """Paid only by a full model that is itself a reduction: of a union, or earlier in a chain."""
    logarithmic: bool = False
    """Whether the losses are logarithms, which keeps determinants from underflowing."""

    def add(self, loss: Numbers, further: Numbers) -> Numbers:
        if further is None:
            return loss
        return np.logaddexp(loss, further) if self.logarithmic else loss + further

    def plain(self, loss: Numbers) -> Numbers:
        """A loss of this comparison on its own scale, not as a logarithm."""
        with np.errstate(over="ignore"):
            return np.exp(loss) if self.logarithmic else loss

    @cached_property
    def loss_reduced(self) -> Numbers:
        return self.add(self.estimation_reduced, self.selection_reduced)

    @cached_property
    def loss_full(self) -> Numbers:
        return self.add(self.estimation_full, self.selection_full)

    @property
    def margin(self) -> Numbers:
        """What the reduced model saves; negative when it loses more."""
        return self.loss_full - self.loss_reduced

    @property
    def keeps_reduced(self) -> Numbers:
        """A tie goes to the reduced model."""
        return self.loss_reduced <= self.loss_full

    @property
    def reported(self) -> Numbers:
        return np.minimum(self.loss_reduced, self.loss_full)


@dataclass(frozen=True)
class Chain:
    """A sequence of tests, each of a model against the next larger one: (34)-(36).

    The sequence ends at the first reduction that the rule refuses.
    """

    tests: Sequence[Comparison]

    @cached_property
    def depth(self) -> Numbers:
        """How many reductions are accepted."""
        return np.cumprod([test.keeps_reduced for test in self.tests], axis=0).sum(axis=0)

    @cached_property
    def steps(self) -> list[Comparison]:
        """The tests, with both sides carrying the selection losses of the earlier ones."""
        steps = [self.tests[0]]
        for test in self.tests[1:]:
            carried = steps[-1].selection_reduced
            selection = test.add(test.selection_reduced, carried)
            steps.append(
                Comparison(
                    test.estimation_reduced,
                    selection,
                    test.estimation_full,
                    carried,
                    test.logarithmic,
                )
            )
        return steps

    @cached_property
    def reduced_step(self) -> Numbers:
        """The step that leads to the selected model, or the first if the full model stands."""
        return np.maximum(self.depth - 1, 0)

    @cached_property
    def overall(self) -> Comparison:
        """The model of `reduced_step`, with its loss (35) or (36), against the full one."""
        first = self.tests[0]
        reached = [self.reduced_step == index for index in range(len(self.steps))]
        return Comparison(
            np.select(reached, [step.estimation_reduced for step in self.steps]),
            np.select(reached, [step.selection_reduced for step in self.steps]),
            first.estimation_full,
            first.selection_full,
            first.logarithmic,
        )
