"""Spanos's statements on the combined estimator (23)."""

from typing import Any

import pandas as pd

from testimator.papers.judging import Book, joined, simulated
from testimator.papers.ledger import Finding

SHORT, LONG, SWEEP, AUTOMATED = "short", "long", "sweep", "automated"
WHERE = "Section 4"
NOMINAL = 0.05


def assumptions(config: dict[str, Any]) -> dict[str, str]:
    studies = config["simulations"]
    design = "the design is ours, with n = {} and a predictor with autocorrelation {} ({})"
    rho, sweep = studies["combined"]["predictor_rho"], studies["mixing"]
    sizes = ", ".join(map(str, sweep["n"]))
    return {
        SHORT: design.format(studies["combined"]["n"], rho, "simulations.combined"),
        LONG: design.format(f"{studies['consistency']['n']:,}", rho, "simulations.consistency"),
        SWEEP: design.format(sizes, sweep["predictor_rho"], "simulations.mixing")
        + "; the t-test is that of the model which the pre-test picks",
        AUTOMATED: "our automatic respecification stands for the modeller",
    }


def add(book: Book) -> None:
    for section in _best_case, _worst_case, _respecification:
        section(book)


def _best_case(book: Book) -> None:
    table, margin = book.open("simulations/mixing.csv", "mixing"), book.tolerances["size"]
    sizes = table["size_combined"]
    off, worst = (sizes - NOMINAL).abs() > margin, table.loc[sizes.idxmax()]
    shown = f"the size of the 5% test is off in {off.sum()} of {len(table)} designs; it reaches "
    shown += f"{simulated(worst, 'size_combined')} at n = {worst['n']:g}, rho = {worst['rho']:g}"
    independent = sizes[table["rho"] == 0]
    note = f"With independent errors it is at most {independent.max():.3f}."
    book.add(
        "sp-23-best-case",
        WHERE,
        "Choosing OLS or GLS by a pre-test misleads, even when one of the two models is adequate",
        "misleading error probabilities",
        Finding(shown, off.mean() > book.tolerances["most"], f"off by {margin:g} in most designs"),
        [SWEEP],
        note=note if len(independent) else "",
    )


def _worst_case(book: Book) -> None:
    table = book.open("simulations/combined.csv", "combined")
    dynamic = set(table["truth"][(table["a2"] + table["a1"] * table["a3"]).abs() > 1e-12])

    def under_25(table: pd.DataFrame, estimator: str) -> pd.DataFrame:
        return table[table["truth"].isin(dynamic) & (table["estimator"] == estimator)]

    def misses(rows: pd.DataFrame, quantity: str, target: float) -> Finding:
        shown = joined(f"{simulated(row, quantity)} with {row.truth}" for _, row in rows.iterrows())
        found = book.consistent(rows, quantity, target, shown)
        return found._replace(holds=not found.holds if len(rows) else None)

    rows, margin = under_25(table, "fitting (25)"), book.tolerances["size"]
    found = misses(rows, "size", NOMINAL)
    holds = ((rows["size"] - NOMINAL).abs() <= margin).all() if len(rows) else None
    claim = "The size of the 5% t-test in the dynamic regression (25), when that is adequate"
    found = Finding(found.computed, holds, f"{margin:g}")
    book.add("sp-25-respecified", WHERE, claim, "reliable", found, [SHORT])

    found = misses(table[table["estimator"] == "combined"], "rejection_of_normality", NOMINAL)
    found = found._replace(computed=f"a 5% test rejects its normality at the rate {found.computed}")
    claim = "The law of the estimator that chooses OLS or GLS by a pre-test"
    note = "A normal law would give a rate of 0.05. One truth with a higher rate suffices."
    book.add("sp-23-normal", WHERE, claim, "often not normal", found, [SHORT], note=note)

    for file, fault, design in ("combined", "biased", SHORT), ("consistency", "inconsistent", LONG):
        table = book.open(f"simulations/{file}.csv", "combined")
        for estimator in "OLS", "GLS", "combined":
            id = f"sp-25-{estimator.lower()}-{fault}"
            claim = f"The {estimator} estimator's bias in {design} samples, when the truth is the "
            claim += "dynamic regression (25)"
            found = misses(under_25(table, estimator), "bias", 0)
            # In this design the pre-test nearly always picks GLS; and inconsistency implies bias.
            counter = "sp-25-" + ("ols" if estimator == "OLS" else "gls") + "-inconsistent"
            same_as = "" if counter == id else counter
            book.add(id, WHERE, claim, fault, found, [design], same_as=same_as)


def _respecification(book: Book) -> None:
    table = book.open("simulations/respecified.csv")
    shown = joined(f"{simulated(row, 'coverage')} with {row.truth}" for _, row in table.iterrows())
    allowed, floor = book.tolerances["standard_errors"], 1 - NOMINAL - 2 * book.tolerances["size"]
    upper = table["coverage"] + allowed * table["coverage_se"]
    book.add(
        "sp-respecification",
        "Section 1.2",
        "Testing, respecifying and testing again, before any inference, gives reliable intervals",
        "so 95% intervals cover about 95% of the time",
        Finding(shown, (upper >= floor).all(), f"at least {floor:g}, within {allowed:g} se"),
        [SHORT, AUTOMATED],
        note="Among the samples for which an adequate model is found, which is nearly all. The "
        "first model that is tried contains every truth of this design.",
    )
