"""The outcome of the rule for one pair of models, under one prior or along a grid of them."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypedDict

import numpy as np
import pandas as pd

from testimator.arrays import Array, Numbers
from testimator.errors import spelt_out
from testimator.results import grids
from testimator.results.base import Block, Result, figures, percent
from testimator.rule import Comparison

if TYPE_CHECKING:
    from testimator.plots.style import Figure


class BothModels(Protocol):
    """Each model's estimates and their posterior sds; NaN for a parameter that it does not have."""

    @property
    def reduced(self) -> tuple[Array, Array]: ...

    @property
    def full(self) -> tuple[Array, Array]: ...


class Estimates(NamedTuple):
    reduced: tuple[Array, Array]
    full: tuple[Array, Array]


class ClassicalTest(TypedDict):
    name: str
    statistic: float
    df: int | list[int]
    p_value: float


def classical_test(
    name: str, statistic: Numbers, df: int | list[int], p_value: Numbers
) -> ClassicalTest:
    return {"name": name, "statistic": float(statistic), "df": df, "p_value": float(p_value)}


def report_of(title: str, test: ClassicalTest) -> str:
    statistic = f"{test['name']}({spelt_out(test['df'])}) = {figures(test['statistic'])}"
    return f"{title}: {statistic}, p = {test['p_value']:.3g}."


def plain(values: Numbers) -> Any:
    """A Python number or word, unless there is one for each point of a grid."""
    return values if np.ndim(values) else np.asarray(values).item()


def outcome(comparison: Comparison) -> dict[str, Any]:
    """The columns of rules.csv."""
    losses = {
        "loss_reduced": comparison.loss_reduced,
        "loss_full": comparison.loss_full,
        "reported_loss": comparison.reported,
    }
    columns = {"selected": np.where(comparison.keeps_reduced, "reduced", "full")}
    columns |= {name: comparison.plain(loss) for name, loss in losses.items()}
    if comparison.logarithmic:
        columns |= {f"log_{name}": loss for name, loss in losses.items()}
    return {name: plain(values) for name, values in columns.items()}


@dataclass(repr=False, eq=False)
class Decision(Result):
    """Along a grid of priors, `selected`, the losses and each estimate are arrays.

    An analysis with more to say adds fields, and shows them through `facts` and `remarks`.
    """

    comparison: Comparison
    estimates: BothModels
    parameters: Sequence[Any]
    models: dict[str, str]
    """What "reduced" and "full" are, in words."""
    loss: str
    _: KW_ONLY
    prior: dict[str, Numbers] = field(default_factory=dict)
    """The prior's setting, which leads the rows of rules.csv."""
    implied_level: Numbers = None
    """How often the rule picks the full model when the reduced one is true."""
    notices: list[str] = field(default_factory=list)

    def facts(self) -> dict[str, Any]:
        """Further keys of `to_dict`."""
        return {}

    def remarks(self) -> list[Block]:
        """Further paragraphs of the summary."""
        return []

    @property
    def selected(self) -> Any:
        """Either "reduced" or "full"."""
        return plain(np.where(self.comparison.keeps_reduced, "reduced", "full"))

    @property
    def loss_reduced(self) -> Numbers:
        return plain(self.comparison.plain(self.comparison.loss_reduced))

    @property
    def loss_full(self) -> Numbers:
        return plain(self.comparison.plain(self.comparison.loss_full))

    @property
    def reported_loss(self) -> Numbers:
        """The smaller of the two: (15)."""
        return plain(self.comparison.plain(self.comparison.reported))

    @property
    def is_grid(self) -> bool:
        return np.ndim(self.comparison.keeps_reduced) > 0

    @property
    def labels(self) -> list[str]:
        return [", ".join(name) if isinstance(name, tuple) else name for name in self.parameters]

    def _by_parameter(self, values: Array) -> Array:
        return np.reshape(values, (*np.shape(self.comparison.keeps_reduced), len(self.parameters)))

    def _chosen(self, part: int) -> Array:
        """The selected model's estimates (0) or sds (1), with parameters along the last axis."""
        keeps = np.expand_dims(self.comparison.keeps_reduced, -1)
        reduced = self._by_parameter(self.estimates.reduced[part])
        return np.where(keeps, reduced, self._by_parameter(self.estimates.full[part]))

    def _columns(self) -> dict[str, Array]:
        both = map(self._by_parameter, (*self.estimates.reduced, *self.estimates.full))
        names = ("estimate", "sd", "reduced", "reduced_sd", "full", "full_sd")
        return dict(zip(names, (self._chosen(0), self._chosen(1), *both), strict=True))

    @property
    def estimate(self) -> Any:
        """The selected model's estimate, by parameter; for a table, by row and then by column."""
        nested: dict[Any, Any] = {}
        for name, values in zip(self.parameters, self._chosen(0).T, strict=True):
            if not np.isnan(values).all():
                *outer, last = name if isinstance(name, tuple) else [name]
                home = nested
                for key in outer:
                    home = home.setdefault(key, {})
                home[last] = plain(values)
        return nested

    @property
    def losses(self) -> pd.DataFrame:
        """Each model's loss, split into estimation and selection."""
        parts = self.comparison
        nothing = -np.inf if parts.logarithmic else 0.0
        selection_full = nothing if parts.selection_full is None else parts.selection_full
        split = {
            "estimation": [parts.estimation_reduced, parts.estimation_full],
            "selection": [parts.selection_reduced, selection_full],
            "total": [parts.loss_reduced, parts.loss_full],
        }
        table = pd.DataFrame(split, ["reduced", "full"], dtype=object if self.is_grid else float)
        return table if self._in_logarithms else parts.plain(table)

    @property
    def _in_logarithms(self) -> bool:
        """Determinants are shown as such, unless they are too small or large for that."""
        totals = np.array([self.comparison.loss_reduced, self.comparison.loss_full])
        is_extreme = (np.abs(totals[np.isfinite(totals)]) > 600).any()
        return self.comparison.logarithmic and bool(self.is_grid or is_extreme)

    @property
    def unit(self) -> str:
        return f"{'Log loss' if self._in_logarithms else 'Loss'} ({self.loss})"

    def to_frame(self) -> pd.DataFrame:
        """The selected estimate and its sd, then each model's; along a grid, a row per prior."""
        if self.is_grid:
            varying = {k: v for k, v in self.facts().items() if isinstance(v, np.ndarray)}
            return grids.rows(self.prior | outcome(self.comparison) | varying)
        return pd.DataFrame(self._columns(), pd.Index(self.labels, name="parameter"))

    def fields(self) -> dict[str, Any]:
        grids.require_printable(self.comparison.keeps_reduced, self.parameters)
        return {
            **outcome(self.comparison),
            **self.facts(),
            "estimate": self.estimate,
            "posterior_sd": dict(zip(self.labels, self._chosen(1).T, strict=True)),
            "loss": self.loss,
            "estimation_loss_reduced": self.comparison.plain(self.comparison.estimation_reduced),
            "selection_loss": self.comparison.plain(self.comparison.selection_reduced),
            "implied_level": self.implied_level,
            **self.prior,
        }

    def tables(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        rules = grids.rows(self.prior | outcome(self.comparison))
        if self.is_grid:
            grids.require_printable(self.comparison.keeps_reduced, self.parameters)
            return rules, grids.estimates(self.prior, self.labels, self._columns())
        return rules, self.to_frame().reset_index()

    def blocks(self) -> list[Block]:
        if self.is_grid:
            opening = grids.summary(self.to_frame(), self.models, self.unit)
        else:
            opening = [self.headline(), self.losses, self.shown_estimates().rename_axis(None)]
        return [*opening, *self._level_remark(), *self.remarks()]

    @property
    def rejected(self) -> str:
        return "full" if self.selected == "reduced" else "reduced"

    def headline(self) -> str:
        return f"{self._choice()}\n{self._report()}"

    def _choice(self) -> str:
        return (
            f"Selected the {self.selected} model: {self.models[self.selected]}\n"
            f"against the {self.rejected} model: {self.models[self.rejected]}"
        )

    def _report(self) -> str:
        totals = self.losses["total"]
        margin = totals.diff().abs().iloc[1]
        ending = f"by a margin of {figures(margin)}" if margin > 0 else "a tie"
        return f"Reported {self.unit.lower()}: {figures(totals[self.selected])}, {ending}."

    def shown_estimates(self) -> pd.DataFrame:
        return self.to_frame()[["estimate", "sd", self.rejected, f"{self.rejected}_sd"]]

    def _level_remark(self) -> list[Block]:
        if self.implied_level is None:
            return []
        ends = dict.fromkeys(map(percent, np.quantile(self.implied_level, [0, 1])))
        return [
            f"Implied test level: {' to '.join(ends)}. The rule is no 5% test: this is how often "
            "it picks the full model when the reduced one is true."
        ]

    def draw(self) -> "Figure":
        from testimator.plots import decisions

        slopes = [name for name in self.labels if name != "Intercept"] or self.labels
        if self.is_grid:
            curves = pd.DataFrame(self._chosen(0), columns=self.labels, copy=False)[slopes]
            return decisions.along_grid(self.to_frame(), curves, next(iter(self.prior)), self.unit)
        losses, unit = self.losses, self.unit
        if self._in_logarithms:
            losses = np.exp(losses - max(losses["total"].max(), -1e300))
            unit = "Loss, relative to the larger"
        estimates = self.to_frame()
        return decisions.decision(losses, estimates[estimates.index.isin(slopes)], self.selected, unit)
