"""Spanos's statements on the t-test and on the separation of checking from inference."""

from typing import Any

from testimator.papers.judging import Book, Read, Slip, joined, rounds_to, simulated
from testimator.papers.ledger import APPROXIMATION, MISPRINT, Finding
from testimator.papers.spanos import combined_claims, series_claims

PAPER = "Spanos"
SKEWED = "skewed"
DERIVED = ", by the printed formula"


def ledger(read: Read, config: dict[str, Any]) -> Book:
    assumptions = series_claims.assumptions(config) | combined_claims.assumptions(config)
    assumptions[SKEWED] = (
        "the note names no departure, and ours is extreme skewness: independent values that are "
        "minus a lognormal (simulations.t_test.lognormal_sigmas)"
    )
    book = Book(PAPER, read, assumptions, config["tolerances"])
    for section in series_claims.add, _example, _laws, _sizes, _separation, combined_claims.add:
        section(book)
    return book


def _example(book: Book) -> None:
    values = book.values("t_test/numerical_example.csv", "t_test")
    test = "of the one-sided 5% t-test on 100 values"
    claim, found = f"The size {test} with autocorrelation .6", values["size, exact"]
    book.add("sp-size", "Section 2", claim, ".207", rounds_to(".207", found))
    for id, claim, printed, exact, shortcut, how in (
        (
            "sp-nominal",
            f"The power {test} that are independent, against a shift of .3",
            ".911",
            "nominal power",
            "nominal power with the normal critical value",
            "The normal critical value 1.645, in place of Student's,",
        ),
        (
            "sp-power",
            f"The power {test} with autocorrelation .6, against a shift of .3",
            ".745",
            "power, exact",
            "power by a shifted central t",
            "A shifted central t law",
        ),
    ):
        explains = rounds_to(printed, values[shortcut]).holds
        slip = Slip(APPROXIMATION, explains, f"{how} gives {values[shortcut]:.4f}.")
        book.add(id, "Section 2", claim, printed, rounds_to(printed, values[exact]), slip=slip)


def _laws(book: Book) -> None:
    """(16) and (17), at the values of the numerical example."""
    values = book.values("t_test/numerical_example.csv", "t_test")
    at = ", for 100 values with autocorrelation .6"

    def exactly(id: str, claim: str, printed: str, exact: str, slip: Slip | None = None) -> None:
        found = book.equal(values[printed], values[exact], f"{values[exact]:.6g}")
        book.add(id, "(16)", claim + at, f"{values[printed]:.6g}{DERIVED}", found, slip=slip)

    def as_by_17(id: str, claim: str, quantity: str, slip: Slip | None = None) -> None:
        printed = f"{values[f'{quantity} by (17)']:.3f}"
        found = rounds_to(printed, values[f"{quantity}, exact"])
        book.add(id, "(17)", claim + at, printed + DERIVED, found, slip=slip)

    claim = "The factor c by which dependence multiplies the variance of the mean"
    exactly("sp-c", claim, "c, printed formula", "c, exact")
    slip = Slip(
        MISPRINT,
        book.equal(values["d, printed formula"], values["d, with divisor n"]).holds,
        "The formula is exact for a variance with divisor n; the note's s² has n - 1.",
    )
    claim = "The factor d by which dependence multiplies the mean of s²"
    exactly("sp-d", claim, "d, printed formula", "d, exact", slip)
    slip = Slip(
        APPROXIMATION,
        abs(values["size by (17)"] - values["size, exact"]) < book.tolerances["size"],
        "The law is not a scaled chi-square, but taking it for one hardly moves the test's size.",
    )
    claim = "The variance of (n - 1)s², if that is a scaled chi-square"
    exactly("sp-16b", claim, "variance of (n-1)s² by (16b)", "variance of (n-1)s², exact", slip)
    as_by_17("sp-17-null", "The size of the t-test, from its law under the null", "size")
    mended = values["power by (17), noncentrality over sqrt(c)"]
    slip = Slip(
        MISPRINT,
        abs(mended - values["power, exact"]) < book.tolerances["size"],
        f"The noncentrality must be divided by √c; then (17) gives {mended:.3f}.",
    )
    as_by_17("sp-17", "The power of the t-test, from its law under a shift of .3", "power", slip)


def _sizes(book: Book) -> None:
    rates = book.open("t_test/error_rates.csv", "t_test")
    dependent = rates[(rates["discrepancy"] == 0) & (rates["rho"] != 0)]
    shown = f"the size runs from {dependent['exact'].min():.3g} to {dependent['exact'].max():.3g}"
    holds = ((dependent["exact"] - dependent["nominal"]) * dependent["rho"] > 0).all()
    claim = "Autocorrelation distorts the t-test's error probabilities, according to its sign"
    found = Finding(shown, holds if len(dependent) else None)
    book.add("sp-distorted", "Section 2", claim, "distorted", found)

    most = book.values("t_test/numerical_example.csv")["one-sided size at rho 0.9999"]
    table = book.open("simulations/skewness.csv")
    nearest = table.loc[(table["size"] - 0.7).abs().idxmin()]
    shown = f"{simulated(nearest, 'size')}, when the logarithm's sd is {nearest['sigma']:g}"
    book.add(
        "sp-seven",
        "Section 1.3",
        "The size that some departure from its assumptions can give the one-sided 5% t-test",
        "closer to .7",
        Finding(shown, nearest["size"] > 0.65, "it rounds to .7 or more"),
        [SKEWED],
        note=f"Dependence of normal values cannot do it: even rho = .9999 gives {most:.3f}.",
    )


def _separation(book: Book) -> None:
    table = book.open("simulations/separation.csv")
    overall = table[table["check"] == "all checks"].set_index("outcome")
    shown = joined(
        f"{simulated(row, 't_test_rejects')} if the check {name}"
        for name, row in overall.iterrows()
    )
    claim = "Testing the assumptions of a normal sample first leaves the t-test's size alone"
    # A rate's estimated standard error shrinks with the rate, so take that under the claim.
    at_level = table.assign(t_test_rejects_se=(0.05 * 0.95 / table["replicates"]) ** 0.5)
    shown += "; for single tests, from {:.3f} to {:.3f}".format(
        *table["t_test_rejects"].agg(["min", "max"])
    )
    found = book.consistent(at_level, "t_test_rejects", 0.05, shown)
    book.add("sp-18-size", "(18)", claim, ".05", found, same_as="sp-18")
    shown = joined(f"{key} {simulated(overall.loc['fails'], key)}" for key in ("mean", "variance"))
    found = book.consistent(table, "mean", 0, f"in samples that fail the check: {shown}")
    found = found._replace(holds=found.holds and book.consistent(table, "variance", 1, shown).holds)
    claim = "A normal sample's mean and variance are independent of tests on its residuals"
    book.add("sp-18", "(18)", claim, "so they average 0 and 1 whatever the tests find", found)

    low, high = (row for _, row in book.open("spanos/poisson_rest.csv").iterrows())
    shown = f"{low['n']:g} Poisson counts have zero residuals with chance " + " and ".join(
        f"{row['all_equal']:.3f} at mean {row['mean']:g}" for row in (low, high)
    )
    book.add(
        "sp-18-poisson",
        "(18)",
        "In every exponential family, the sample splits into a sufficient statistic and an "
        "independent rest whose law is free of the parameter",
        "it does, and the Poisson is among those named",
        book.equal(low["all_equal"], high["all_equal"], shown),
        note="No other rest would do: a total of zero leaves only one sample, so an independent "
        "rest would be constant. Given the total, the law is free of the parameter "
        f"({low['all_equal_given_total_n']:.3g} and {high['all_equal_given_total_n']:.3g}), "
        "so the argument survives for conditional tests.",
    )

    values, tiny = book.values("spanos/identities.csv"), book.tolerances["relative"]
    moved = {name: values[f"change of {name} when the data become 2x + 1"] > tiny for name in "SR"}
    shown = joined(
        f"{name} {'moves' if it else 'does not move'} with the parameters"
        for name, it in moved.items()
    )
    book.add(
        "sp-18-labels",
        "(18)",
        "Of the mean and variance S and the residuals R, which is sufficient and which ancillary",
        "R is sufficient, S is ancillary",
        Finding(shown, moved["R"] and not moved["S"], f"{tiny:g}"),
        slip=Slip(MISPRINT, moved["S"] and not moved["R"], "The two labels are swapped."),
    )
    square = values["mean square of the printed studentized residuals"]
    usual = values["mean square with the factor sqrt(n/(n-1))"]
    note = "The usual factor is √(n/(n - 1)). A constant factor does not affect the argument."
    book.add(
        "sp-studentized",
        "(18)",
        "The residuals, divided by s and multiplied by √n, are studentized",
        "so their mean square is 1",
        Finding(f"{square:.4g}", abs(square - 1) < 0.05, "0.05"),
        slip=Slip(MISPRINT, abs(usual - 1) < 0.05, note),
    )
    for number, claim, quantity in (
        (24, "The covariances of AR(1) errors", "(24)"),
        (
            25,
            "A regression with AR(1) errors is the dynamic one with a common factor",
            "the common factor in (25)",
        ),
    ):
        error = values[f"largest error of {quantity}"]
        found = Finding(
            "equal" if error < tiny else f"off by {error:.2g}", error < tiny, f"{tiny:g}"
        )
        book.add(f"sp-{number}", f"({number})", claim, "an identity", found)
