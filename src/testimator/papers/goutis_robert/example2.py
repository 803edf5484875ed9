"""Example 2: the regression rules as functions of the prior precision n0."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import combinations, pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import brentq

from testimator.arrays import Array, Numbers
from testimator.errors import InputError
from testimator.families.contest import Contest
from testimator.families.normal import Candidates, Prior, f_test, log_bayes_factor
from testimator.formulas.candidates import contest_of
from testimator.least_squares import Fit, Model
from testimator.papers.goutis_robert import readings

RULES = ("difference", "control", "prediction")
BAYES_FACTOR = "Bayes factor"
POINTS_PER_DECADE = 100


class Replication:
    """The paper's analysis of one regression example."""

    def __init__(
        self, example: dict[str, Any], log10_bayes_factor: float, scan: list[float]
    ) -> None:
        self.design, _, self.contest = contest_of(example)
        if self.contest.point is None or np.size(self.contest.prior.n0) < 2:
            raise InputError("the example that stands for Example 2 needs `at` and a grid of `n0`")
        if self.contest.candidates.largest.size != 5 or not self.contest.candidates.are_nested:
            raise InputError("Example 2 needs four predictors, and a reduced model within them")
        self.grid, self.cut = np.sort(self.contest.prior.n0), log10_bayes_factor * np.log(10)
        low, high = min(*scan, self.grid[0]), max(*scan, self.grid[-1])
        self.scan = np.geomspace(low, high, int(POINTS_PER_DECADE * np.log10(high / low)) + 1)
        self.full, self.reduced = self.contest.candidates.models[:2]

    def _at(self, n0: Numbers, **changes: Any) -> Contest:
        return replace(self.contest, prior=Prior(n0), **changes)

    def _posteriors(self, n0: Numbers) -> list[Any]:
        return self.contest.candidates.posteriors(self.contest.response, Prior(n0))

    def margin(self, rule: str, n0: Numbers, **changes: Any) -> Numbers:
        """Not negative where the rule keeps the reduced model."""
        if rule != BAYES_FACTOR:
            return self._at(n0, **changes).chain(rule).overall.margin
        full, reduced = self._posteriors(n0)[:2]
        return log_bayes_factor(reduced, full) - self.cut

    def reported(self, rule: str, n0: Numbers) -> Numbers:
        comparison = self._at(n0).chain(rule).overall
        return comparison.plain(comparison.reported)

    def _roots(self, function: Callable[[Numbers], Numbers]) -> list[float]:
        changes = np.flatnonzero(np.diff(function(self.scan) >= 0))
        return [brentq(function, *self.scan[i : i + 2], xtol=1e-300, rtol=1e-13) for i in changes]

    def switches(self) -> pd.DataFrame:
        """Where each rule changes its mind, by root finding."""
        rows = [
            (rule, n0, "reduced" if self.margin(rule, n0 * (1 + 1e-6)) >= 0 else "full")
            for rule in (*RULES, BAYES_FACTOR)
            for n0 in self._roots(partial(self.margin, rule))
        ]
        return pd.DataFrame(rows, columns=["rule", "n0", "selected_above"])

    def peaks(self) -> pd.DataFrame:
        """Where each reported loss is largest: at a turning point, a switch or an end."""

        def slope(rule: str, n0: Numbers) -> Numbers:
            around = self.reported(rule, np.multiply.outer(n0, np.exp([-2e-3, -1e-3, 1e-3, 2e-3])))
            return around @ [1, -8, 8, -1]

        rows = []
        for rule in RULES:
            turns = self._roots(partial(slope, rule)) + self._roots(partial(self.margin, rule))
            candidates = np.array([*turns, *self.scan[[0, -1]]])
            losses = self.reported(rule, candidates)
            rows.append((rule, candidates[losses.argmax()], losses.max()))
        return pd.DataFrame(rows, columns=["rule", "n0", "reported_loss"])

    def curves(self, grid: Array, switches: pd.DataFrame) -> pd.DataFrame:
        """Figures 1-5: each rule's estimates and loss, on the grid and around each switch."""
        inside = switches["n0"][switches["n0"].between(*grid[[0, -1]])].to_numpy(float)
        n0 = np.sort([*grid, *inside * (1 - 1e-8), *inside * (1 + 1e-8)])
        full, reduced = self._posteriors(n0)[:2]
        tables = []
        for rule in (*RULES, BAYES_FACTOR):
            keeps = self.margin(rule, n0) >= 0
            table = pd.DataFrame({"n0": n0, "on_grid": np.isin(n0, grid), "rule": rule})
            table["selected"] = np.where(keeps, "reduced", "full")
            table["reported_loss"] = np.nan if rule == BAYES_FACTOR else self.reported(rule, n0)
            table["bayes_factor"] = np.exp(log_bayes_factor(reduced, full))
            chosen = np.where(keeps[:, None], self._padded(reduced.coefficients), full.coefficients)
            tables.append(table.join(pd.DataFrame(chosen[:, 1:], columns=self._slopes)))
        return pd.concat(tables, ignore_index=True)

    @property
    def _slopes(self) -> list[str]:
        return [f"beta{index}" for index in range(1, self.full.size)]

    def _padded(self, coefficients: Array) -> Array:
        return coefficients @ np.equal.outer(self.reduced.columns, self.full.columns)

    def least_squares(self) -> pd.DataFrame:
        reduced, full = (Fit(model, self.contest.response) for model in (self.reduced, self.full))
        statistic, p_value = map(float, f_test(reduced, full))
        slopes = [self._padded(reduced.coefficients)[1:], full.coefficients[1:]]
        table = pd.DataFrame({"model": ["reduced", "full"]})
        return table.join(pd.DataFrame(slopes, columns=self._slopes)).assign(
            variance_sum=[fit.sampling_variances.sum() for fit in (reduced, full)],
            f_statistic=statistic,
            p_value=p_value,
        )

    def ingredients(self) -> readings.Ingredients:
        assert self.contest.point is not None
        slopes = self.full.columns[1:]
        predictors = np.column_stack([self.design.columns[column] for column in slopes])
        kept = [slopes.index(column) for column in self.reduced.columns[1:]]
        return readings.Ingredients(self.design.y, predictors, kept, self.contest.point[slopes])

    def collinearity(self) -> pd.DataFrame:
        predictors = self.ingredients().predictors.T
        sums, correlations = predictors.sum(axis=0), np.corrcoef(predictors)
        values = {"smallest row sum": sums.min(), "largest row sum": sums.max()}
        for i, j in combinations(range(len(predictors)), 2):
            values[f"correlation of {i + 1} and {j + 1}"] = correlations[i, j]
        return pd.DataFrame(values.items(), columns=["quantity", "value"])

    def control_points(self) -> pd.DataFrame:
        """The control rule at every row of the data and at their mean: a row per stretch of n0."""
        rows = np.column_stack(self.design.columns)
        points = {str(index + 1): row for index, row in enumerate(rows)} | {"mean": rows.mean(0)}
        stretches = []
        for name, point in points.items():
            margin = partial(self.margin, "control", point=point)
            ends = [self.scan[0], *self._roots(margin), self.scan[-1]]
            for low, high in pairwise(ends):
                selected = "reduced" if margin(np.sqrt(low * high)) >= 0 else "full"
                stretches.append((name, low, high, selected))
        return pd.DataFrame(stretches, columns=["point", "n0_from", "n0_to", "selected"])

    def chains(self, n0: list[float]) -> pd.DataFrame:
        """(34)-(36) for every two nested submodels: after two tests, after one, and directly."""
        slopes = self.full.columns[1:]
        subsets = [s for size in range(len(slopes)) for s in combinations(slopes, size)]
        models = {subset: Model(self.full.triangle, [0, *subset]) for subset in subsets}
        rows = []
        for middle, small in ((m, s) for m in subsets for s in subsets if set(s) < set(m)):
            chain, direct = (
                self._at(np.array(n0), candidates=Candidates(each, self.full)).chain("difference")
                for each in ([self.full, models[middle], models[small]], [self.full, models[small]])
            )
            columns = {
                "n0": n0,
                "h1": " + ".join(self.design.names[column] for column in middle),
                "h0": " + ".join(self.design.names[column] for column in small) or "1",
                "selected": np.array(["H2", "H1", "H0"])[chain.depth],
                "reported_loss": chain.overall.reported,
                "loss_35": chain.steps[0].loss_reduced,
                "loss_36": chain.steps[1].loss_reduced,
                "h0_against_h1": chain.tests[1].loss_reduced,
                "h0_against_h2": direct.overall.loss_reduced,
            }
            rows.append(pd.DataFrame(columns))
        return pd.concat(rows).sort_values("n0", kind="stable")
