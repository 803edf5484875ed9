"""The claims ledger: each statement of a paper, with a verdict derived from result files."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

import pandas as pd

VERDICTS = ("reproduced", "reproduced under an assumption", "differs", "not checkable")
REPRODUCED, ASSUMING, DIFFERS, UNCHECKABLE = VERDICTS

RESULT, CHECK = "result", "consistency check"
SLIPS = ("misprint", "approximation", "self-contradiction")
KINDS = (RESULT, *SLIPS, CHECK)

OUTCOMES = (REPRODUCED, ASSUMING, *SLIPS, DIFFERS)
"""What the tally counts. A slip counts under its kind, and any other failure as `differs`."""


@dataclass(frozen=True)
class Claim:
    """A row of the ledger."""

    id: str
    paper: str
    where: str
    claim: str
    printed: str
    computed: str
    verdict: str
    evidence: str
    tolerance: str
    assumptions: str = ""
    kind: str = RESULT
    counted: bool = True
    """Whether the row is in the tally: it could have failed, and no other row counts it."""
    same_as: str = ""
    """The row that counts this finding."""
    figure: str = ""
    note: str = ""


def table(claims: Iterable[Any]) -> pd.DataFrame:
    rows = (row for each in claims for row in getattr(each, "claims", [each]))
    return pd.DataFrame(map(asdict, rows))


def tally(claims: pd.DataFrame) -> pd.DataFrame:
    """How many of each paper's counted rows have each outcome."""
    counted = claims[claims["counted"]]
    outcome = counted["kind"].where(counted["kind"].isin(SLIPS), counted["verdict"])
    counts = pd.crosstab(counted["paper"], outcome).rename_axis(columns=None)
    return counts.reindex(counted["paper"].unique(), columns=OUTCOMES, fill_value=0).reset_index()


def markdown(claims: pd.DataFrame) -> str:
    lines, counts = ["# Claims ledger"], tally(claims).set_index("paper")
    for paper, of_paper in claims.fillna("").groupby("paper", sort=False):
        lines += ["", f"## {paper}"]
        if paper in counts.index:
            outcomes = ", ".join(f"{name}: {n}" for name, n in counts.loc[paper].items() if n)
            lines += ["", f"Of the statements that could have failed, {outcomes}."]
        for row in of_paper.itertuples():
            link = row.evidence.removeprefix("results/")
            items = {
                "Verdict": f"**{row.verdict}**",
                "Kind": row.kind if row.counted else f"{row.kind}, not counted",
                "Printed": row.printed,
                "Computed": row.computed,
                "Tolerance": row.tolerance,
                "Note": row.note,
                "Counted under": row.same_as,
                "Assumed": row.assumptions,
                "Evidence": f"[{link}]({link})",
            }
            lines += ["", f"**{row.where}: {row.claim}** (`{row.id}`)", ""]
            lines += [f"- {label}: {text}" for label, text in items.items() if text]
    return "\n".join(lines) + "\n"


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
