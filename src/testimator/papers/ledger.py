"""The claims ledger: each statement of a paper, with a verdict derived from result files."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple
from urllib.parse import quote

import pandas as pd

VERDICTS = ("reproduced", "reproduced under an assumption", "differs", "not checkable")
REPRODUCED, ASSUMING, DIFFERS, UNCHECKABLE = VERDICTS

RESULT, CHECK = "result", "consistency check"
SLIPS = ("misprint", "approximation", "self-contradiction")
MISPRINT, APPROXIMATION, CONTRADICTION = SLIPS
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


class Finding(NamedTuple):
    computed: str
    holds: Any
    """None when the statement cannot be checked."""
    tolerance: str = "none"


def verdict(found: Finding, assumptions: Sequence[str]) -> str:
    if found.holds is None:
        return UNCHECKABLE
    if not found.holds:
        return DIFFERS
    return ASSUMING if assumptions else REPRODUCED


def table(claims: Iterable[Any]) -> pd.DataFrame:
    """Of single claims, and of whole books of them."""
    rows = (row for each in claims for row in getattr(each, "claims", [each]))
    return pd.DataFrame(map(asdict, rows))


def tally(claims: pd.DataFrame) -> pd.DataFrame:
    """How many of each paper's counted rows have each outcome."""
    counted = claims[claims["counted"]]
    outcome = counted["kind"].where(counted["kind"].isin(SLIPS), counted["verdict"])
    counts = pd.crosstab(counted["paper"], outcome).rename_axis(columns=None)
    return counts.reindex(counted["paper"].unique(), columns=OUTCOMES, fill_value=0).reset_index()


def markdown(claims: pd.DataFrame) -> str:
    # Users' text makes no tag and no link.
    claims = claims.replace(r"<(?=[A-Za-z/!?])|(?<=\])\(", r"\\\g<0>", regex=True)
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
                "Evidence": f"[{link}]({quote(link)})",
            }
            title = f"{row.where}: {row.claim}" if row.where else row.claim
            lines += ["", f"**{title}** (`{row.id}`)", ""]
            lines += [f"- {label}: {text}" for label, text in items.items() if text]
    return "\n".join(lines) + "\n"
