"""The claims ledger: each statement of a paper, with a verdict derived from result files."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

import pandas as pd


class Finding(NamedTuple):
    computed: str
    holds: Any
    """None when the claim cannot be checked."""
    tolerance: str


def verdict(found: Finding, assumptions: Sequence[str]) -> str:
    if found.holds is None:
        return "not checkable"
    if not found.holds:
        return "differs"
    return "reproduced under an assumption" if assumptions else "reproduced"


@dataclass(frozen=True)
class Claim:
    id: str
    paper: str
    where: str
    claim: str
    printed: str
    computed: str
    verdict: str
    evidence: str
    tolerance: str
    assumptions: str


@dataclass
class Ledger:
    """Claims are added under the evidence that was last opened."""

    paper: str
    read: Callable[[str], pd.DataFrame]
    assumptions: dict[str, str]
    """What the paper forced on us: for each name, where it is set and to what."""
    tolerances: dict[str, float]
    claims: list[Claim] = field(default_factory=list)
    evidence: str = ""

    def open(self, evidence: str) -> pd.DataFrame:
        self.evidence = evidence
        return self.read(evidence)

    def values(self, evidence: str) -> pd.Series:
        """A table of named quantities."""
        table = self.open(evidence)
        return table.set_index(table.columns[0])[table.columns[1]]

    def add(
        self,
        id: str,
        where: str,
        claim: str,
        printed: str,
        found: Finding,
        under: Sequence[str] = (),
    ) -> None:
        assumed = "; ".join(self.assumptions[name] for name in under)
        outcome = (
            found.computed,
            verdict(found, under),
            f"results/{self.evidence}",
            found.tolerance,
            assumed,
        )
        self.claims.append(Claim(id, self.paper, where, claim, printed, *outcome))

    def number(
        self,
        id: str,
        where: str,
        claim: str,
        printed: str,
        value: float,
        note: str = "",
        source: str = "",
    ) -> None:
        """A printed number holds if it is within one unit of its last digit."""
        unit = 10.0 ** -len(printed.partition(".")[2])
        holds = abs(value - float(printed)) <= unit
        self.add(
            id, where, claim, printed + source, Finding(f"{value:.6g}{note}", holds, f"{unit:g}")
        )

    def equal(self, value: Any, other: Any, computed: str = "") -> Finding:
        """Two numbers, or two columns of them."""
        gap = pd.Series(abs(value - other) / (abs(value) + abs(other) + 1e-300)).max()
        shown = computed or f"{other:.7g}, against {value:.7g}"
        return Finding(
            shown, gap <= self.tolerances["relative"], f"{self.tolerances['relative']:g}, relative"
        )

    def consistent(self, rows: Any, quantity: str, target: Any, computed: str = "") -> Finding:
        """Whether simulated means are all within the allowed standard errors of the target."""
        allowed = self.tolerances["standard_errors"]
        holds = pd.Series(abs(rows[quantity] - target) <= allowed * rows[f"{quantity}_se"]).all()
        return Finding(computed or simulated(rows, quantity), holds, f"{allowed:g} standard errors")


def simulated(row: Any, quantity: str) -> str:
    return f"{row[quantity]:.3g} (se {row[f'{quantity}_se']:.1g})"


def joined(parts: Iterable[str]) -> str:
    return "; ".join(parts) or "none"


def table(ledgers: Iterable[Ledger]) -> pd.DataFrame:
    return pd.DataFrame([asdict(claim) for ledger in ledgers for claim in ledger.claims])


def markdown(claims: pd.DataFrame) -> str:
    lines = ["# Claims ledger"]
    for paper, of_paper in claims.groupby("paper", sort=False):
        tally = ", ".join(f"{n} {name}" for name, n in of_paper["verdict"].value_counts().items())
        lines += ["", f"## {paper}", "", f"Verdicts: {tally}."]
        for claim in of_paper.itertuples():
            link = claim.evidence.removeprefix("results/")
            lines += [
                "",
                f"**{claim.where}: {claim.claim}** (`{claim.id}`)",
                "",
                f"- Verdict: **{claim.verdict}** (tolerance: {claim.tolerance})",
                f"- Printed: {claim.printed}",
                f"- Computed: {claim.computed}",
                *([f"- Assumed: {claim.assumptions}"] if claim.assumptions else []),
                f"- Evidence: [{link}]({link})",
            ]
    return "\n".join(lines) + "\n"
