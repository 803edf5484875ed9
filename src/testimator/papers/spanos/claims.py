"""Spanos's checkable statements."""

import re
from collections.abc import Callable
from typing import Any

import pandas as pd

from testimator.errors import spelt_out
from testimator.papers.ledger import Finding, Ledger, joined, simulated
from testimator.papers.spanos.combined_claims import TRUTHS, claims_on_combining

SERIES, TREND, RUNS = "series", "trend", "runs"
DERIVED = ", from the printed formula"


def ledger(read: Callable[[str], pd.DataFrame], config: dict[str, Any]) -> Ledger:
    series = dict(config["series"])
    trend = series.pop("trend")
    combined = {
        k: v for k, v in config["simulations"]["combined"].items() if k in ("n", "predictor_rho")
    }
    assumptions = {
        SERIES: f"the unpublished data are simulated with {spelt_out(series)} (series), "
        "values read off the printed ones, so this tests only that those agree with each other",
        TREND: f"the trend runs from {trend[0]} to {trend[1]} (series.trend)",
        RUNS: "the runs are those of the residuals' signs",
        TRUTHS: f"the design is ours, with {spelt_out(combined)} (simulations.combined)",
    }
    book = Ledger("Spanos", read, assumptions, config["tolerances"])
    for section in _series, _t_test, _separation, claims_on_combining:
        section(book)
    return book


def _series(book: Ledger) -> None:
    book.open("spanos/series.csv")
    found = Finding("simulated stand-ins are drawn", None, "none")
    book.add(
        "sp-data", "Figures 1-2", "The t-plots of the two series", "unpublished", found, [SERIES]
    )

    tail = 50 * (1 - book.tolerances["central_share"])
    for row in book.open("simulations/percentiles.csv").itertuples():
        shown = f"percentile {row.percentile:.1f} (se {row.percentile_se:.1g}); mean {row.mean:.3f}"
        found = Finding(
            shown, tail <= row.percentile <= 100 - tail, f"percentiles {tail:g} to {100 - tail:g}"
        )
        under = [SERIES] + [TREND] * ("(6)" in row.statistic) + [RUNS] * ("runs" in row.statistic)
        id = "sp-" + "-".join(re.findall(r"[a-z0-9]+", row.statistic.replace("²", "2").lower()))
        where = "(8)" if "(6)" in row.statistic or "lag" in row.statistic else "Section 1.2"
        book.add(id, where, row.statistic, f"{row.printed:g}", found, under)

    rates = book.open("simulations/rejections.csv").set_index("test")
    for id, test, claim, should_reject in (
        ("sp-x1-passes", "x1: (6)", "(6) finds no departure in x1", False),
        ("sp-x2-fails", "x2: (6)", "(6) finds the dependence in x2", True),
        ("sp-ar1-adequate", "x2: check of AR(1)", "The AR(1) model is adequate for x2", False),
    ):
        row = rates.loc[test]
        holds = row["rejects"] > 0.9 if should_reject else row["rejects"] < 0.1
        found = Finding(
            f"rejects in {simulated(row, 'rejects')} of samples", holds, "in 90% of samples"
        )
        book.add(
            id,
            "Section 1.2",
            claim,
            "rejected" if should_reject else "not rejected",
            found,
            [SERIES],
        )
    arch = rates[rates.index.str.startswith("ARCH")]
    shown = joined(f"{name[10:]}: {simulated(row, 'rejects')}" for name, row in arch.iterrows())
    found = Finding(f"Its power against ARCH depends on the origin, {shown}", None, "none")
    book.add(
        "sp-7", "(7)", "The squared lag indicates dependence", "only indicative", found, [SERIES]
    )

    values = book.values("spanos/identities.csv")
    for id, quantity, printed in (
        ("sp-ad-p", "p-value of the printed Anderson-Darling", ".240"),
        ("sp-t-ratio", "printed lag over its printed standard error", "6.941"),
        ("sp-t-p", "p-value of the printed ratio", ".00001"),
        ("sp-runs-p", "p-value of the printed runs statistic", ".000"),
    ):
        book.number(id, "Section 1.2", f"The {quantity}", printed, values[quantity])
    implied = values["2(1 - printed slope)"]
    found = Finding(
        f"2(1 - .584) = {implied:.3f}", abs(implied - 0.834) < 0.02, "0.02, for the end terms"
    )
    book.add(
        "sp-dw-slope", "Section 1.2", "Durbin-Watson agrees with the AR(1) slope", ".834", found
    )


def _t_test(book: Ledger) -> None:
    values = book.values("t_test/numerical_example.csv")
    where = "Section 2"
    book.number("sp-size", where, "The actual size of the t-test", ".207", values["size, exact"])
    note = f"; {values['nominal power with the normal critical value']:.4f} with 1.645 as bound"
    book.number("sp-nominal", where, "The nominal power", ".911", values["nominal power"], note)
    note = f"; {values['power by a shifted central t']:.4f} from a shifted central t"
    book.number("sp-power", where, "The actual power", ".745", values["power, exact"], note)
    for id, claim, printed, exact in (
        (
            "sp-c",
            "c(rho), the factor in the variance of the mean",
            "c, printed formula",
            "c, exact",
        ),
        ("sp-d", "d(rho), the factor in the mean of s²", "d, printed formula", "d, exact"),
        (
            "sp-16b",
            "(n-1)s² is a scaled chi-square: its variance",
            "variance of (n-1)s² by (16b)",
            "variance of (n-1)s², exact",
        ),
    ):
        found = book.equal(values[printed], values[exact], f"{values[exact]:.6g}")
        book.add(id, "(16)", claim, f"{values[printed]:.6g}{DERIVED}", found)
    printed = f"{values['size by (17)']:.3f}"
    book.number(
        "sp-17-null",
        "(17)",
        "The size that (17) gives",
        printed,
        values["size, exact"],
        "",
        DERIVED,
    )
    mended = values["power by (17), noncentrality over sqrt(c)"]
    note = f"; {mended:.3f} if the noncentrality is divided by sqrt(c)"
    printed = f"{values['power by (17)']:.3f}"
    book.number(
        "sp-17", "(17)", "The power that (17) gives", printed, values["power, exact"], note, DERIVED
    )
    most, rho = (
        values["one-sided size at rho 0.9999"],
        values["rho at which the two-sided size is 0.7"],
    )
    shown = f"Under (15) it is {most:.3f} at rho = .9999, and never over .5; "
    shown += f"the two-sided test reaches .7 at rho = {rho:.3f}"
    claim = "The type I error of the one-sided test (14) may be near .7, under unnamed departures"
    book.add("sp-seven", "Section 1.3", claim, ".7", Finding(shown, None, "none"))

    rates = book.open("t_test/error_rates.csv")
    dependent = rates[(rates["discrepancy"] == 0) & (rates["rho"] != 0)]
    shown = f"the size runs from {dependent['exact'].min():.3g} to {dependent['exact'].max():.3g}"
    holds = ((dependent["exact"] - dependent["nominal"]) * dependent["rho"] > 0).all()
    claim = "The error probabilities are distorted, according to the sign of rho"
    book.add(
        "sp-distorted",
        where,
        claim,
        "distorted",
        Finding(shown, holds if len(dependent) else None, "none"),
    )


def _separation(book: Ledger) -> None:
    table = book.open("simulations/separation.csv")
    overall = table[table["check"] == "all checks"].set_index("outcome")
    shown = joined(
        f"{simulated(row, 't_test_rejects')} if the check {name}"
        for name, row in overall.iterrows()
    )
    found = book.consistent(table, "t_test_rejects", 0.05, shown)
    book.add("sp-18-size", "(18)", "Checking first leaves the t-test's size alone", ".05", found)
    failing = overall.loc["fails"]
    shown = joined(f"{name} {simulated(failing, name)}" for name in ("mean", "variance"))
    shown += ", if the check fails"
    found = book.consistent(table, "mean", 0, shown)
    found = found._replace(holds=found.holds and book.consistent(table, "variance", 1, shown).holds)
    claim = "The sufficient statistics are independent of the residuals' tests"
    book.add("sp-18", "(18)", claim, "mean 0 and variance 1, as without them", found)

    values, tiny = book.values("spanos/identities.csv"), book.tolerances["relative"]
    moved = {name: values[f"change of {name} when the data become 2x + 1"] > tiny for name in "SR"}
    shown = joined(
        f"{name} {'moves' if it else 'does not move'} with the parameters"
        for name, it in moved.items()
    )
    found = Finding(shown, moved["R"] and not moved["S"], f"{tiny:g}")
    book.add(
        "sp-18-labels", "(18)", "R is sufficient and S is ancillary", "R moves, S does not", found
    )
    square = values["mean square of the printed studentized residuals"]
    found = Finding(
        f"{square:.4g}; it is 1 with the factor sqrt(n/(n-1))", abs(square - 1) < 0.05, "0.05"
    )
    book.add(
        "sp-studentized",
        "(18)",
        "The factor sqrt(n) studentizes the residuals",
        "mean square 1",
        found,
    )
    for id, where, claim, quantity in (
        ("sp-24", "(24)", "The covariances of AR(1) errors", "largest error of (24)"),
        (
            "sp-25",
            "(25)",
            "AR(1) errors are (25) with a common factor",
            "largest error of the common factor in (25)",
        ),
    ):
        holds = values[quantity] < tiny
        found = Finding("equal" if holds else f"off by {values[quantity]:.2g}", holds, f"{tiny:g}")
        book.add(id, where, claim, "equal", found)
