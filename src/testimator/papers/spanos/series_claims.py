"""Spanos's statements on his two series, and on what tests of assumptions detect."""

import re
from typing import Any

from testimator.papers.judging import Book, joined, rounds_to, simulated
from testimator.papers.ledger import CHECK, Finding

SERIES, TREND, DEPARTURES = "series", "trend", "departures"
WHERE = "Section 1.2"
NAMES = {"x1": "the independent series", "x2": "the dependent series"}
WHICH_RUNS = "The note does not say which runs it counts. We try both kinds, and one need not fit."
STATISTICS = {
    "constant of (6)": "The constant of the auxiliary regression (6)",
    "t in (6)": "The coefficient of time in the auxiliary regression (6)",
    "t² in (6)": "The coefficient of squared time in the auxiliary regression (6)",
    "lag in (6)": "The coefficient of the lag in the auxiliary regression (6)",
    "s of (6)": "The residual sd of the auxiliary regression (6)",
    "standard error of the lag": "The lag's standard error in the auxiliary regression (6)",
    "t ratio of the lag": "The lag's t ratio in the auxiliary regression (6)",
    "Anderson-Darling": "Anderson and Darling's statistic",
    "Durbin-Watson": "Durbin and Watson's statistic",
    "runs": "The statistic of the runs test, read as runs of signs,",
    "runs up and down": "The statistic of the runs test, read as runs up and down,",
    "AR(1) constant": "The constant of the AR(1) model",
    "AR(1) slope": "The slope of the AR(1) model",
    "AR(1) s": "The residual sd of the AR(1) model",
}


def assumptions(config: dict[str, Any]) -> dict[str, str]:
    return {
        SERIES: "the unpublished data are simulated, with {n} values and autocorrelation {rho}, "
        "as read off the printed statistics (series)".format(**config["series"]),
        TREND: "time runs from {} to {} (series.trend)".format(*config["series"]["trend"]),
        DEPARTURES: "the departures are ours, each in {n} values (simulations.probing)".format(
            **config["simulations"]["probing"]
        ),
    }


def add(book: Book) -> None:
    for section in _stand_ins, _arithmetic, _probing:
        section(book)


def _stand_ins(book: Book) -> None:
    """The simulation is tuned to the printed numbers, so agreement here counts for nothing."""
    book.open("spanos/series.csv", "t_plots")
    claim = "The plots of an independent and of a dependent series against time"
    found = Finding("simulated stand-ins are drawn", None)
    book.add("sp-data", "Figures 1-2", claim, "the data are not published", found, [SERIES])

    tail = 50 * (1 - book.tolerances["central_share"])
    for row in book.open("simulations/percentiles.csv").itertuples():
        name, statistic = row.statistic.split(": ")
        shown = (
            f"{row.mean:.3f} on average; the printed value is at percentile {row.percentile:.1f}"
        )
        words = re.findall(r"[a-z0-9]+", statistic.replace("²", "2").lower())
        holds = tail <= row.percentile <= 100 - tail
        book.add(
            f"sp-x{name[1:]}-{'-'.join(words)}",
            "(8)" if "(6)" in statistic else WHERE,
            f"{STATISTICS[statistic]} for {NAMES[name]}",
            f"{row.printed:g}",
            Finding(shown, holds, f"percentiles {tail:g} to {100 - tail:g}"),
            [SERIES] + [TREND] * ("(6)" in statistic),
            kind=CHECK,
            note=WHICH_RUNS if statistic.startswith("runs") else "",
        )

    rates = book.open("simulations/rejections.csv").set_index("test")
    for id, test, claim, printed in (
        ("sp-x1-passes", "x1: (6)", f"Test (6) on {NAMES['x1']}", "no departure"),
        ("sp-x2-fails", "x2: (6)", f"Test (6) on {NAMES['x2']}", "a departure"),
        ("sp-ar1-adequate", "x2: check of AR(1)", f"The AR(1) model of {NAMES['x2']}", "adequate"),
    ):
        row = rates.loc[test]
        holds = row["rejects"] > 0.9 if printed == "a departure" else row["rejects"] < 0.1
        shown = f"the chance of a rejection is {simulated(row, 'rejects')}"
        found = Finding(shown, holds, "in 90% of samples")
        book.add(id, WHERE, claim, printed, found, [SERIES], kind=CHECK)

    power = rates["rejects"].filter(like="ARCH")
    shown = "its power against ARCH is {:.2f} for data with mean zero, {:.2f} at the series' mean"
    note = f"With the squared lagged residual it is {power.iloc[2]:.2f} at any mean."
    note += " The note claims too little here to be wrong."
    claim = "In test (7) the squared lagged value indicates dependence in the variance"
    found = Finding(shown.format(*power), power.min() > 0.05, "power over the level")
    book.add("sp-7", "(7)", claim, "only indicative", found, [SERIES], cannot_fail=True, note=note)

    lags = book.open("simulations/replicas.csv").set_index("series")[["lag_1", "lag_2"]]
    gaps = (lags - lags.loc["the data"]).abs().max(axis=1)
    shown = joined(f"{a:.2f} and {b:.2f} for {name}" for name, a, b in lags.itertuples())
    book.add(
        "sp-replicas",
        "Section 5",
        "Series simulated from an adequate model share the structure of the data",
        "the same",
        Finding(f"the first two autocorrelations: {shown}", gaps["the AR(1) model"] < 0.05, "0.05"),
        [SERIES],
        kind=CHECK,
    )


def _arithmetic(book: Book) -> None:
    """These need only the printed numbers."""
    values = book.values("spanos/identities.csv")
    for id, claim, printed, quantity in (
        (
            "sp-ad-p",
            "The p-value of an Anderson-Darling statistic of .471",
            ".240",
            "p-value of the printed Anderson-Darling",
        ),
        (
            "sp-t-ratio",
            "The t ratio of a coefficient of .583 with standard error .084",
            "6.941",
            "printed lag over its printed standard error",
        ),
        ("sp-t-p", "The p-value of a t ratio of 6.941", ".00001", "p-value of the printed ratio"),
        (
            "sp-runs-p",
            "The p-value of a runs statistic of -5.266",
            ".000",
            "p-value of the printed runs statistic",
        ),
    ):
        note = "The printed value is read as an upper bound." if id == "sp-t-p" else ""
        book.add(id, WHERE, claim, printed, rounds_to(printed, values[quantity]), note=note)
    implied = values["2(1 - printed slope)"]
    found = Finding(f"{implied:.3f}", abs(implied - 0.834) < 0.02, "0.02, for the end terms")
    claim = "Durbin and Watson's statistic for a series whose AR(1) slope is .584"
    book.add("sp-dw-slope", WHERE, claim, ".834", found)


def _probing(book: Book) -> None:
    table = book.open("simulations/probing.csv", "probing").set_index("departure").drop("none")
    single, joint = table["durbin_watson"], table["joint"]
    weakest = single.idxmin()
    shown = f"{single.min():.2f} when {weakest}, where the joint tests have {joint[weakest]:.2f}"
    claim = "The power of Durbin and Watson's test against a departure that is there"
    found = Finding(shown, single.min() < 0.2, "below 0.2")
    book.add("sp-acceptance", "Section 4", claim, "can be very low", found, [DEPARTURES])
    shown = f"they have more power against {(joint > single).sum()} of {len(table)} departures"
    book.add(
        "sp-joint",
        WHERE,
        "The joint tests (6)-(7) probe more widely than Durbin and Watson's encompassing test",
        "more effective",
        Finding(shown, (joint > single).mean() > book.tolerances["most"], "against most"),
        [DEPARTURES],
        note=f"Durbin and Watson's test compares best against {(single - joint).idxmax()}.",
    )
