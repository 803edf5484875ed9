"""How a statement gets its verdict: from a table of results, a tolerance and stated assumptions."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

import pandas as pd

from testimator.papers.ledger import (
    CHECK,
    DIFFERS,
    RESULT,
    UNCHECKABLE,
    Claim,
    Finding,
    verdict,
)

Read: TypeAlias = Callable[[str], pd.DataFrame]
"""Gives a table of results, by its path within results/."""


class Slip(NamedTuple):
    """A harmless reason for a failure. It stands only if the results bear it out."""

    kind: str
    explains: Any
    note: str


@dataclass
class Book:
    """One paper's rows. Each is added under the evidence that was last opened."""

    paper: str
    read: Read
    assumptions: dict[str, str]
    """What the paper leaves open: for each name, our choice and where it is set."""
    tolerances: dict[str, float]
    claims: list[Claim] = field(default_factory=list)
    evidence: str = ""
    figure: str = ""

    def open(self, evidence: str, figure: str = "") -> pd.DataFrame:
        self.evidence, self.figure = evidence, figure
        return self.read(evidence)

    def values(self, evidence: str, figure: str = "") -> pd.Series:
        """A table of named quantities."""
        table = self.open(evidence, figure)
        return table.set_index(table.columns[0])[table.columns[1]]

    def add(
        self,
        id: str,
        where: str,
        claim: str,
        printed: str,
        found: Finding,
        under: Sequence[str] = (),
        *,
        slip: Slip | None = None,
        kind: str = RESULT,
        same_as: str = "",
        cannot_fail: bool = False,
        note: str = "",
    ) -> None:
        outcome = verdict(found, under)
        if outcome == DIFFERS and slip and slip.explains:
            kind, note = slip.kind, slip.note
        row = Claim(
            id=id,
            paper=self.paper,
            where=where,
            claim=claim,
            printed=printed,
            computed=found.computed,
            verdict=outcome,
            evidence=f"results/{self.evidence}",
            tolerance=found.tolerance,
            assumptions="; ".join(self.assumptions[name] for name in under),
            kind=kind,
            counted=not (kind == CHECK or same_as or cannot_fail or outcome == UNCHECKABLE),
            same_as=same_as,
            figure=self.figure,
            note=note,
        )
        self.claims.append(row)

    def equal(self, value: Any, other: Any, computed: str = "") -> Finding:
        """Two numbers, or two columns of them."""
        gaps = pd.Series(abs(value - other) / (abs(value) + abs(other) + 1e-300))
        shown, allowed = computed or f"{value:.7g} and {other:.7g}", self.tolerances["relative"]
        return Finding(shown, (gaps <= allowed).all(), f"{allowed:g}, relative")

    def consistent(self, rows: Any, quantity: str, target: Any, computed: str = "") -> Finding:
        """Whether simulated means are all within the allowed standard errors of the target."""
        allowed = self.tolerances["standard_errors"]
        holds = pd.Series(abs(rows[quantity] - target) <= allowed * rows[f"{quantity}_se"]).all()
        return Finding(computed or simulated(rows, quantity), holds, f"{allowed:g} standard errors")


def rounds_to(printed: str, value: float) -> Finding:
    """A printed number holds if it is within one unit of its last digit."""
    unit = 10.0 ** -len(printed.partition(".")[2])
    return Finding(f"{value:.6g}", abs(value - float(printed)) <= unit, f"{unit:g}")


def simulated(row: Any, quantity: str) -> str:
    return f"{row[quantity]:.3g} (se {row[f'{quantity}_se']:.1g})"


def joined(parts: Iterable[str]) -> str:
    return "; ".join(parts) or "none"
