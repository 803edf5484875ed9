"""Which of the statements on Figures 1-5 hold, under each way to read Example 2.

The paper gives neither the range of n0 nor the control point. Its scaling, prior mean and cut are
given, and are varied to see if a slip in one of them would explain the text. The posterior is
written out here, since the library's g-prior has no choice of prior mean.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from testimator.arrays import Array, squared_norm
from testimator.rule import Comparison

CHOICES = ("range", "point", "scaling", "prior_mean", "log10_cut")
CAPTIONS = ("identical", "zero", "overlaps", "increase")
STATEMENTS = (*CAPTIONS, "abrupt")
POINTS = 250

SCALINGS: dict[str, Callable[[Array], Any]] = {
    "percentages": lambda predictors: 1,
    "fractions": lambda predictors: 100,
    "standardised": lambda predictors: predictors.std(axis=0, ddof=1),
}
PRIOR_MEANS: dict[str, Callable[[Array], Any]] = {"mean response": np.mean, "zero": lambda y: 0.0}


@dataclass(frozen=True)
class Ingredients:
    """The response, the predictors as columns, those that H0 keeps, and the control point."""

    y: Array
    predictors: Array
    kept: list[int]
    at: Array

    def points(self) -> dict[str, Array]:
        """The adopted control point first, then the other rows and their mean."""
        named = {f"row {index}": row for index, row in enumerate(self.predictors, 1)}
        named["mean"] = self.predictors.mean(axis=0)
        ours = next((name for name, row in named.items() if (row == self.at).all()), "as given")
        return {ours: self.at} | named


class Curves:
    """Both posteriors under (18)-(19) along a grid of n0, and the rules' losses."""

    def __init__(self, data: Ingredients, n0: Array, scaling: str, prior_mean: str) -> None:
        self.centre, self.unit = data.predictors.mean(axis=0), SCALINGS[scaling](data.predictors)
        design, self.n0 = self._columns(data.predictors), n0
        self.gap = data.y - PRIOR_MEANS[prior_mean](data.y)
        self.kept = np.array([0, *np.add(data.kept, 1)])
        self.scale0, self.inverse0, step0 = self._posterior(design[:, self.kept])
        self.scale1, self.inverse1, self.shift = self._posterior(design)
        self.shift[:, self.kept] -= step0

    def _columns(self, values: Array) -> Array:
        return np.insert((values - self.centre) / self.unit, 0, 1, axis=-1)

    def _posterior(self, design: Array) -> tuple[Array, Array, Array]:
        """V is the first result times the second; the third is the mean less the prior mean."""
        inverse, shrinkage = np.linalg.inv(design.T @ design), 1 / (1 + self.n0)
        step = inverse @ design.T @ self.gap
        squares = squared_norm(self.gap) - shrinkage * squared_norm(design @ step)
        return squares * shrinkage / (len(design) - 2), inverse, np.outer(shrinkage, step)

    def difference(self) -> Comparison:
        """Rule (4)."""
        reduced, full = self.scale0 * self.inverse0.trace(), self.scale1 * self.inverse1.trace()
        return Comparison(reduced, squared_norm(self.shift), full)

    def control(self, at: Array) -> Comparison:
        """Rule (16)."""
        point = self._columns(at)
        part = point[self.kept]
        reduced, full = part @ self.inverse0 @ part, point @ self.inverse1 @ point
        return Comparison(self.scale0 * reduced, (self.shift @ point) ** 2, self.scale1 * full)

    def prediction(self) -> Comparison:
        """Rule (17)."""
        reduced = self.scale0 ** len(self.inverse0) * np.linalg.det(self.inverse0)
        full = self.scale1 ** len(self.inverse1) * np.linalg.det(self.inverse1)
        return Comparison(reduced, squared_norm(self.shift), full)

    def log10_bayes_factor(self) -> Array:
        occam = (len(self.inverse1) - len(self.inverse0)) * np.log10(1 + 1 / self.n0)
        return (occam + len(self.gap) * np.log10(self.scale1 / self.scale0)) / 2


def grid(ends: Sequence[float]) -> Array:
    """An axis from zero is linear, and any other logarithmic."""
    low, high = sorted(ends)
    return np.geomspace(low, high, POINTS) if low else np.linspace(0, high, POINTS + 1)[1:]


def range_name(ends: Sequence[float]) -> str:
    low, high = sorted(ends)
    return f"{low:g} to {high:g}" + (", logarithmic" if low else "")


def statements(rules: list[Comparison], by_factor: Array, most: float) -> dict[str, bool]:
    """`rules` are (4), (16) and (17); `by_factor` says where the Bayes factor keeps H0."""
    difference, control, _ = keeps = [rule.keeps_reduced for rule in rules]
    return {
        "identical": bool((difference == by_factor).all()),
        "zero": bool((difference & by_factor).all()),
        # The captions set "overlaps for most values" against "identical".
        "overlaps": bool(most < np.mean(control == difference) < 1),
        "increase": all((np.diff(rule.reported) > 0).all() for rule in rules),
        "abrupt": bool(np.diff(by_factor).any() and not np.diff(keeps).any()),
    }


def search(data: Ingredients, settings: dict[str, Any], most: float) -> pd.DataFrame:
    """Every combination of the choices. `changes` counts departures from the first, ours."""
    others = settings["other_readings"]
    ranges = dict.fromkeys(map(tuple, [settings["range"], *others["range"]]))
    cuts = dict.fromkeys([settings["log10_bayes_factor"], *others["log10_cut"]])
    rows = []
    for ends, scaling, prior_mean in product(ranges, SCALINGS, PRIOR_MEANS):
        curves = Curves(data, grid(ends), scaling, prior_mean)
        difference, prediction = curves.difference(), curves.prediction()
        factor = curves.log10_bayes_factor()
        for (name, point), cut in product(data.points().items(), cuts):
            reading = range_name(ends), name, scaling, prior_mean, cut
            holds = statements([difference, curves.control(point), prediction], factor > cut, most)
            rows.append(dict(zip(CHOICES, reading, strict=True)) | holds)
    table = pd.DataFrame(rows)
    return table.assign(
        all_captions=table[list(CAPTIONS)].all(axis=1),
        changes=sum(table[choice] != table[choice][0] for choice in CHOICES),
    )
