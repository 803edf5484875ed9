"""Goutis and Robert's checkable statements."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from testimator.errors import spelt_out
from testimator.papers.ledger import Finding, Ledger, joined, simulated

GRID, POINT, SCALE = "n0", "at", "rescaling"


def ledger(
    read: Callable[[str], pd.DataFrame], config: dict[str, Any], example: dict[str, Any]
) -> Ledger:
    """`example` has the settings of the example that stands for Example 2."""
    file = f"examples/{config['example2']['example']}/example.yaml"
    assumptions = {
        GRID: f"n0 has the grid {spelt_out(example['n0'])} ({file}: n0)",
        POINT: f"the control point is {spelt_out(example['at'])} ({file}: at)",
        SCALE: f"losses are rescaled to one {config['figure5']['rescaling']} (figure5.rescaling)",
    }
    book = Ledger("Goutis and Robert", read, assumptions, config["tolerances"])
    for section in _example1, _asymptotics, _example2, _example3, _chains:
        section(book)
    return book


def _example1(book: Ledger) -> None:
    formulas = book.open("example1/formulas.csv").set_index("quantity")
    for id, quantity, where, claim in (
        ("gr-6", "common", "(6)", "The estimate under the null"),
        ("gr-7", "separate", "(7)", "The estimate under the alternative"),
        ("gr-8-once", "threshold_printed", "(8)", "The threshold, if tr(V0) counts one variance"),
        ("gr-8", "threshold_consistent", "(8)", "The threshold follows from (4) and (5)"),
        ("gr-9", "selection", "(9)", "The selection loss in the report, with its minus sign"),
        (
            "gr-conflict",
            "sign_of_products",
            "Example 1",
            "Conflicting data and prior means favour the null: their product's sign in the loss",
        ),
        ("gr-flat", "flat_consistent", "Example 1", "The threshold under a flat prior"),
    ):
        row = formulas.loc[quantity]
        book.add(
            id, where, claim, row["printed"], Finding(row["derived"], row["agree"], "symbolic")
        )

    table = book.open("example1/thresholds.csv")
    below = table["p"] - table["chi_square_median"]
    shown = (
        f"between p - {below.max():.3f} and p - {below.min():.3f}, for p up to {table['p'].max()}"
    )
    found = Finding(shown, below.between(1, 2).all(), "none")
    claim = "The median of a chi-square on p - 1 degrees of freedom"
    book.add("gr-median", "Example 1", claim, "between p - 2 and p - 1", found)

    table = book.open("example1/confirmation.csv")
    share = table["below_chi_square_median"]
    found = book.consistent(
        table, share.name, 0.5, f"{share.mean():.3f} of samples lie below its median"
    )
    book.add(
        "gr-chi-square", "Example 1", "Under the null, s² is chi-square on p - 1", "0.5", found
    )

    cases = book.open("example1/worked_case.csv").set_index("method")
    losses, draws = cases["loss_reduced"], cases.loc["(5) by simulation"]
    row = {"loss": draws["loss_reduced"], "loss_se": draws["se"]}
    shown = f"{losses['general rule']:.6f}; by simulation {row['loss']:.4f} (se {draws['se']:.1g})"
    found = book.consistent(row, "loss", losses["general rule"], shown)
    book.add("gr-5", "(5)", "(5) is tr(V0) plus the squared distance", "equal", found)
    rotated = losses["rotated to the form (2)"]
    claim = "Rule (4) is invariant to rotations of the parameters"
    book.add(
        "gr-rotation", "Section 5", claim, "equal", book.equal(rotated, losses["general rule"])
    )


def _asymptotics(book: Ledger) -> None:
    table = book.open("simulations/asymptotics.csv")
    first, last = (
        table[table["n"] == n].set_index("truth") for n in table["n"].agg(["min", "max"])
    )
    h1, at = last.loc["H1"], f" at n = {last['n'].max():,}"
    shown = f"{simulated(h1, 'distance')}{at}; the limit is {h1['distance_limit']:.4g}"
    found = Finding(shown, abs(h1["distance"] / h1["distance_limit"] - 1) < 0.01, "1%")
    book.add("gr-10", "(10)", "Under H1 the distance tends to a positive limit", "> 0", found)
    found = Finding(f"{1 - h1['keeps_reduced']:.4f}{at}", h1["keeps_reduced"] < 0.001, "0.001")
    book.add("gr-power", "(10)", "The asymptotic power", "1", found)
    for id, where, truth in ("gr-10-consistent", "(10)", "H1"), ("gr-11", "(11)", "H0"):
        start, end = first.loc[truth], last.loc[truth]
        shown = f"squared error {end['squared_error']:.2g}, bias {simulated(end, 'bias')}{at}"
        shrinks = end["squared_error"] * end["n"] < 2 * start["squared_error"] * start["n"]
        unbiased = book.consistent(end, "bias", 0)
        found = Finding(shown, shrinks and unbiased.holds, f"falls as 1/n; {unbiased.tolerance}")
        claim = f"Under {truth} the estimate is consistent and asymptotically unbiased"
        book.add(id, where, claim, "tends to the truth", found)


def _example2(book: Ledger) -> None:
    curves = book.open("example2/curves.csv")
    grid = curves[curves["on_grid"]]
    selected = grid.pivot_table("selected", "n0", "rule", "first")

    def share(rule: str, other: Any, needed: float) -> Finding:
        agrees = (selected[rule] == other).mean()
        return Finding(f"at {agrees:.0%} of the grid", agrees >= needed, f"at least {needed:.0%}")

    claim = "The difference and Bayes-factor rules are identical"
    found = share("difference", selected["Bayes factor"], 1)
    book.add("gr-identical", "Figures 1-2", claim, "identical", found, [GRID])
    claim = "The difference rule gives least squares under H0 for the dropped coefficients"
    book.add(
        "gr-zero", "Figures 3-4", claim, "identical", share("difference", "reduced", 1), [GRID]
    )
    found = share("control", selected["difference"], book.tolerances["most"])
    claim = "The control rule overlaps with them"
    book.add("gr-control", "Figures 1-4", claim, "for most n0", found, [GRID, POINT])

    switches = book.open("example2/switches.csv")
    switches = switches[switches["n0"].between(*grid["n0"].agg(["min", "max"]))]
    jumps = {rule: switches["n0"][switches["rule"] == rule] for rule in selected}
    shown = joined(
        f"{rule} jumps at {', '.join(f'{n0:.7g}' for n0 in at)}"
        if len(at)
        else f"{rule} never jumps"
        for rule, at in jumps.items()
    )
    found = Finding(
        shown, len(jumps["Bayes factor"]) == len(switches) > 0, "only the Bayes factor jumps"
    )
    claim = "The rules' estimates do not change abruptly, as those of the Bayes factor do"
    book.add("gr-abrupt", "Example 2", claim, "less abrupt", found, [GRID, POINT])

    points = book.open("example2/control_points.csv")
    always = (points["selected"] == "reduced").groupby(points["point"], sort=False).all()
    rows, at_mean = always.drop("mean"), set(points["selected"][points["point"] == "mean"])
    shown = f"always reduced at {rows.sum()} of {len(rows)} rows; "
    shown += f"at their mean: {joined(sorted(at_mean))}"
    claim = "The control rule's result at the paper's own point"
    book.add("gr-point", "Example 2", claim, "the point is not given", Finding(shown, None, "none"))

    peaks = book.open("example2/peaks.csv")
    shown = joined(f"{row.rule} peaks at n0 = {row.n0:.3g}" for row in peaks.itertuples())
    found = Finding(shown, (peaks["n0"] >= grid["n0"].max()).all(), "none")
    claim = "All Bayes losses increase with the prior precision"
    book.add("gr-increase", "Figure 5", claim, "increase", found, [GRID, POINT])
    claim = "The heights of the rescaled losses"
    shown = joined(f"{row.rule} reaches {row.reported_loss:.4g}" for row in peaks.itertuples())
    found = Finding(shown, None, "none")
    book.add("gr-scale", "Figure 5", claim, "the rescaling is not given", found, [SCALE])

    test = book.open("example2/least_squares.csv").iloc[0]
    found = Finding(
        f"F = {test['f_statistic']:.5f}, p = {test['p_value']:.5f}",
        test["p_value"] > 0.05,
        "5% level",
    )
    book.add("gr-f-test", "Example 2", "A significance test keeps the null", "not rejected", found)

    design = book.values("example2/collinearity.csv")
    shown = f"from {design['smallest row sum']:g} to {design['largest row sum']:g}"
    found = Finding(
        shown, np.all(abs(design[["smallest row sum", "largest row sum"]] - 100) <= 5), "5"
    )
    book.add(
        "gr-sum", "Example 2", "The ingredients add to almost one hundred", "almost 100", found
    )
    pairs = design[["correlation of 1 and 3", "correlation of 2 and 4"]]
    found = Finding(joined(f"r = {r:.3f}" for r in pairs), (pairs.abs() > 0.7).all(), "beyond 0.7")
    claim = "The first and third, and the second and fourth, are strongly correlated"
    book.add("gr-correlation", "Example 2", claim, "strong", found)


def _example3(book: Ledger) -> None:
    estimates = book.open("example3/bayes_estimates.csv").set_index("estimate")
    for id, where, row, claim in (
        ("gr-21", "(21)", "(21)", "The Bayes estimate under dependence"),
        ("gr-23", "(23)", "(23)", "The Bayes estimate under independence"),
        ("gr-invariance", "Section 5", "logit", "The entropy loss is free of the parametrisation"),
    ):
        book.add(id, where, claim, "equal", book.equal(*estimates.loc[row]))
    table = book.open("example3/expected_log.csv").dropna()
    found = book.equal(table["finite_sum"], table["integral"], f"in {len(table)} cases")
    found = found if len(table) else found._replace(holds=None)
    book.add("gr-26", "(26)", "E[p log p] is the finite sum, for whole weights", "equal", found)
    for row in book.open("example3/identity.csv").itertuples():
        found = book.equal(row.estimation_plus_selection, row.loss_of_full_estimate)
        claim = f"Estimation plus selection loss is the full estimate's loss: {row.family}"
        book.add(f"gr-29-{row.family.lower()}", "(29)", claim, "equal", found)
    table = book.open("example3/tables.csv")
    shown = joined(
        f"{name} selects {' or '.join(rows['selected'].unique())} "
        f"(p = {rows['p_value'].iloc[0]:.2g})"
        for name, rows in table.groupby("table", sort=False)
    )
    claim = "The entropy rule on data, rebuilt from (22), (24) and (25)"
    book.add("gr-27", "(27)-(28)", claim, "no data are given", Finding(shown, None, "none"))


def _chains(book: Ledger) -> None:
    chains = book.open("example2/chains.csv")
    for id, column, rival in (
        ("gr-36", "h0_against_h1", "H1"),
        ("gr-36-direct", "h0_against_h2", "H2"),
    ):
        smaller = chains["loss_36"] < chains[column] * (1 - book.tolerances["relative"])
        shown = joined(
            f"smaller in {each.sum()} of {len(each)} chains at n0 = {n0:g}"
            for n0, each in smaller.groupby(chains["n0"])
        )
        chosen = smaller[chains["selected"] == "H0"]
        shown += f"; {chosen.sum()} of the {len(chosen)} in which both tests select H0"
        claim = f"The loss of H0 after two tests exceeds that after one test, against {rival}"
        book.add(id, "(36)", claim, "always larger", Finding(shown, not chosen.any(), "none"))
