"""The outcome of the rule for one pair of models."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np
import pandas as pd

from testimator.arrays import Array, Numbers
from testimator.errors import spelt_out
from testimator.results.base import Block, Result, figures, percent
from testimator.rule import Comparison

if TYPE_CHECKING:
    from testimator.plots.style import Figure


class Posteriors(Protocol):
    """Each model's estimates and their posterior sds; NaN for a parameter that it does not have."""

    @property
    def reduced(self) -> tuple[Array, Array]: ...

    @property
    def full(self) -> tuple[Array, Array]: ...


class Estimates(NamedTuple):
    reduced: tuple[Array, Array]
    full: tuple[Array, Array]


def outcome(comparison: Comparison) -> dict[str, Any]:
    """The columns of rules.csv."""
    losses = {
        "loss_reduced": comparison.loss_reduced,
        "loss_full": comparison.loss_full,
        "reported_loss": comparison.reported,
    }
    columns = {"selected": np.where(comparison.keeps_reduced, "reduced", "full")}
    columns |= {name: comparison.plain(loss) for name, loss in losses.items()}
    return columns | {f"log_{name}": loss for name, loss in losses.items() if comparison.logarithmic}


def classical_test(
    title: str, name: str, statistic: Numbers, df: int | list[int], p_value: Numbers
) -> tuple[dict[str, Any], str]:
    """The fact `test`, and the remark that shows it."""
    test = {"name": name, "statistic": float(statistic), "df": df, "p_value": float(p_value)}
    return test, f"{title}: {name}({spelt_out(df)}) = {figures(statistic)}, p = {p_value:.3g}."


def rows(columns: dict[str, Any]) -> pd.DataFrame:
    """A table from numbers and arrays that broadcast."""
    arrays = np.broadcast_arrays(*map(np.atleast_1d, columns.values()))
    return pd.DataFrame(dict(zip(columns, arrays, strict=True)))


@dataclass(repr=False, eq=False)
class Decision(Result):
    """Has `selected`, `loss_reduced`, `loss_full`, `reported_loss` and each of `facts` too."""

    comparison: Comparison
    posteriors: Posteriors
    parameters: Sequence[Any]
    models: dict[str, str]
    """What "reduced" and "full" are, in words."""
    loss: str
    prior: dict[str, Numbers] = field(default_factory=dict)
    """The prior's setting, which leads the rows of rules.csv."""
    facts: dict[str, Any] = field(default_factory=dict)
    remarks: list[Block] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    level: Callable[[], Numbers] | None = None
    """Computes the implied test level; it may simulate, so it is called only when needed."""
    rules: Callable[[], pd.DataFrame] | None = None
    """Computes rules.csv, if that has more than this one loss."""

    @cached_property
    def _outcome(self) -> dict[str, Any]:
        columns = outcome(self.comparison) | self.facts
        is_single = {name: getattr(value, "shape", None) == () for name, value in columns.items()}
        return {name: value.item() if is_single[name] else value for name, value in columns.items()}

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._outcome:
            raise AttributeError(f"a decision has no {name!r}")
        return self._outcome[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._outcome]

    @cached_property
    def implied_level(self) -> Numbers:
        """How often the rule picks the full model when the reduced one is true."""
        return self.level() if self.level else None

    @cached_property
    def _estimates(self) -> dict[str, Array]:
        """Columns of the table of estimates, with the parameters along the last axis."""
        keeps = np.expand_dims(self.comparison.keeps_reduced, -1)
        shape = (*keeps.shape[:-1], len(self.parameters))
        both = [np.reshape(a, shape) for a in (*self.posteriors.reduced, *self.posteriors.full)]
        chosen = [np.where(keeps, both[index], both[index + 2]) for index in (0, 1)]
        names = ("estimate", "sd", "reduced", "reduced_sd", "full", "full_sd")
        return dict(zip(names, chosen + both, strict=True))

    @property
    def estimate(self) -> Any:
        """The selected model's estimate, by parameter; for a table, by row and then by column."""
        mapping: dict[Any, Any] = {}
        for name, value in zip(self.parameters, self._estimates["estimate"].T, strict=True):
            if not np.isnan(value).all():
                home = mapping.setdefault(name[0], {}) if isinstance(name, tuple) else mapping
                home[name[1] if isinstance(name, tuple) else name] = value if value.ndim else float(value)
        return mapping

    @cached_property
    def _labels(self) -> list[str]:
        return [", ".join(name) if isinstance(name, tuple) else name for name in self.parameters]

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
        table = pd.DataFrame(split, ["reduced", "full"], dtype=float)
        return table if self._in_logarithms else parts.plain(table)

    @property
    def _in_logarithms(self) -> bool:
        """Determinants are shown as such, unless they are too small or large for that."""
        totals = np.array([self.comparison.loss_reduced, self.comparison.loss_full])
        is_extreme = (np.abs(totals[np.isfinite(totals)]) > 600).any()
        return self.comparison.logarithmic and bool(totals.ndim > 1 or is_extreme)

    @property
    def _unit(self) -> str:
        return f"{'Log loss' if self._in_logarithms else 'Loss'} ({self.loss})"

    def to_frame(self) -> pd.DataFrame:
        """The selected estimate with its posterior sd, and those of both models."""
        return pd.DataFrame(self._estimates, pd.Index(self._labels, name="parameter"))

    def fields(self) -> dict[str, Any]:
        sd = dict(zip(self._labels, self._estimates["sd"].T, strict=True))
        return self._outcome | {
            "estimate": self.estimate,
            "posterior_sd": sd,
            "loss": self.loss,
            "estimation_loss_reduced": self.comparison.plain(self.comparison.estimation_reduced),
            "selection_loss": self.comparison.plain(self.comparison.selection_reduced),
            "implied_level": self.implied_level,
            **self.prior,
        }

    def _own_rules(self) -> pd.DataFrame:
        return rows(self.prior | outcome(self.comparison))

    def tables(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        return (self.rules or self._own_rules)(), self.to_frame().reset_index()

    def blocks(self) -> list[Block]:
        other = "full" if self.selected == "reduced" else "reduced"
        totals, margin = self.losses["total"], self.losses["total"].diff().abs().iloc[1]
        lead = (
            f"Selected the {self.selected} model: {self.models[self.selected]}\n"
            f"against the {other} model: {self.models[other]}\n"
            f"Reported {self._unit.lower()}: {figures(totals[self.selected])}, "
            + (f"by a margin of {figures(margin)}." if margin > 0 else "a tie.")
        )
        estimates = self.to_frame()[["estimate", "sd", other, f"{other}_sd"]].rename_axis(None)
        return [lead, self.losses, estimates, *self._level_remark(), *self.remarks]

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

        losses, unit = self.losses, self._unit
        if self._in_logarithms:
            losses = np.exp(losses - max(losses["total"].max(), -1e300))
            unit = "Loss, relative to the larger"
        estimates = self.to_frame().drop("Intercept", errors="ignore")
        estimates = estimates if len(estimates) else self.to_frame()
        return decisions.decision(losses, estimates, self.selected, unit)
