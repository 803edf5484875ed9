"""Spanos's statements on the combined estimator (23)."""

import pandas as pd

from testimator.papers.ledger import Finding, Ledger, joined, simulated

TRUTHS = "truths"
MISLEADS = "The combined estimator's error probabilities mislead"


def _cases(table: pd.DataFrame) -> dict[str, set[str]]:
    """The names of the truths under which each model is the adequate one."""
    is_independent = (table["a2"] == 0) & (table["a3"] == 0)
    has_common_factor = (table["a2"] + table["a1"] * table["a3"]).abs() < 1e-12
    cases = {
        "20": is_independent,
        "21": has_common_factor & ~is_independent,
        "25": ~has_common_factor,
    }
    return {model: set(table["truth"][rows]) for model, rows in cases.items()}


def claims_on_combining(book: Ledger) -> None:
    table = book.open("simulations/combined.csv")
    cases, margin = _cases(table), book.tolerances["size"]

    def of(table: pd.DataFrame, estimator: str, model: str) -> pd.DataFrame:
        return table[table["truth"].isin(cases[model]) & (table["estimator"] == estimator)]

    def add(
        id: str, claim: str, rows: pd.DataFrame, quantity: str, target: float, meets: bool
    ) -> None:
        """The claim is that every row meets the target, or that some row misses it."""
        shown = joined(f"{row['truth']}: {simulated(row, quantity)}" for _, row in rows.iterrows())
        found = book.consistent(rows, quantity, target, shown)
        if quantity == "size":  # With enough replicates, any size differs from 0.05.
            found = Finding(shown, ((rows["size"] - target).abs() <= margin).all(), f"{margin:g}")
        found = found._replace(holds=found.holds == meets if len(rows) else None)
        printed = f"{quantity.replace('_', ' ')} {'is' if meets else 'is not'} {target:g}"
        book.add(id, "Section 4", claim, printed, found, [TRUTHS])

    for model in cases:
        claim = f"{MISLEADS} when ({model}) is the adequate model"
        add(f"sp-23-under-{model}", claim, of(table, "combined", model), "size", 0.05, False)
    claim = "Inference in the respecified model (25) is reliable"
    add("sp-25-respecified", claim, of(table, "fitting (25)", "25"), "size", 0.05, True)
    claim, rows = (
        "The combined estimator is often not normal",
        table.query("estimator == 'combined'"),
    )
    add("sp-23-normal", claim, rows, "rejection_of_normality", 0.05, False)
    for file, fault in ("combined", "biased"), ("consistency", "inconsistent"):
        table = book.open(f"simulations/{file}.csv")
        for estimator in "OLS", "GLS", "combined":
            id, claim = (
                f"sp-25-{estimator.lower()}-{fault}",
                f"Under (25) the {estimator} estimator is {fault}",
            )
            add(id, claim, of(table, estimator, "25"), "bias", 0, False)
