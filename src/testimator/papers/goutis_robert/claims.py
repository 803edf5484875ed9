"""Goutis and Robert's statements, but for those on Hald's data."""

from typing import Any

from testimator.papers.goutis_robert import example2_claims
from testimator.papers.judging import Book, Read, Slip, joined, simulated
from testimator.papers.ledger import CONTRADICTION, MISPRINT, Finding

PAPER = "Goutis and Robert"
SCAN = "scan"


def ledger(read: Read, config: dict[str, Any]) -> Book:
    assumptions = example2_claims.assumptions(read, config) | {
        SCAN: "our copy garbles the limits of the sums, so they are taken from (26)"
    }
    book = Book(PAPER, read, assumptions, config["tolerances"])
    for section in _formulas, _example1, _asymptotics, example2_claims.add, _example3:
        section(book)
    return book


def _formulas(book: Book) -> None:
    formulas = book.open("example1/formulas.csv", "thresholds").set_index("quantity")

    def add(id: str, where: str, claim: str, quantity: str, **more: Any) -> None:
        row = formulas.loc[quantity]
        found = Finding(row["derived"], row["agree"], "the same function, by computer algebra")
        book.add(id, where, claim, row["printed"], found, **more)

    add(
        "gr-6",
        "(6)",
        "The Bayes estimate of the common value of p equal normal means",
        "common mean",
    )
    add("gr-7", "(7)", "The Bayes estimate of each of p separate normal means", "separate means")
    once = Slip(
        CONTRADICTION,
        formulas["agree"]["threshold, with the variance counted once"],
        "The printed threshold counts the variance of the common mean once. The paper's own "
        "definition (5), and its invariance to rotations, count it in all p coordinates.",
    )
    claim = "The threshold below which rule (4) keeps p normal means equal"
    add("gr-8", "(8)", claim, "threshold", slip=once)
    claim += ", under a flat prior"
    add("gr-flat", "Example 1", claim, "threshold under a flat prior", slip=once, same_as="gr-8")
    sign = Slip(
        MISPRINT,
        formulas["agree"]["selection loss, with the sign mended"],
        "(9) has a minus sign before the prior means, where (6)-(8) imply a plus. Each S is a "
        "centred sum of squares or products.",
    )
    claim = "The selection loss that is reported when p normal means are kept equal"
    add("gr-9", "(9)", claim, "selection loss", slip=sign)
    falls = formulas["agree"]["sign of the cross products"]
    claim = "Data that correlate negatively with the prior means favour equal means"
    found = Finding("its loss " + ("falls" if falls else "rises"), falls, "by computer algebra")
    book.add("gr-conflict", "Example 1", claim, "the reduced model is preferred", found)


def _example1(book: Book) -> None:
    table = book.open("example1/thresholds.csv")
    below = table["p"] - table["chi_square_median"]
    shown = f"between p - {below.max():.3f} and p - {below.min():.3f}, up to p = {table['p'].max()}"
    claim = "The median of a chi-square law on p - 1 degrees of freedom"
    found = Finding(shown, below.between(1, 2).all())
    book.add("gr-median", "Example 1", claim, "between p - 2 and p - 1", found)

    table = book.open("example1/confirmation.csv")
    shown = f"{table['below_chi_square_median'].mean():.1%} of simulated values lie below it"
    claim = "When p normal means are equal, their sum of squares is chi-square on p - 1"
    found = book.consistent(table, "below_chi_square_median", 0.5, shown)
    book.add("gr-chi-square", "Example 1", claim, "so 50% lie below that law's median", found)

    cases = book.open("example1/worked_case.csv").set_index("method")
    losses, error = cases["loss_reduced"], cases["se"]["(5) by simulation"]
    general, row = losses["general rule"], {"loss": losses["(5) by simulation"], "loss_se": error}
    shown = f"{row['loss']:.4f} by simulation (se {error:.1g}) and {general:.4f}"
    claim = "The full estimate's error under H0 is the reduced estimation loss plus the distance"
    book.add("gr-5", "(5)", claim, "equal", book.consistent(row, "loss", general, shown))
    claim = "The losses of rule (4) do not change when the parameters are rotated"
    found = book.equal(general, losses["rotated to the form (2)"])
    book.add("gr-rotation", "Section 5", claim, "equal", found)

    means = book.values("example1/conditioning.csv")
    shown = joined(f"{mean:.4f} given {contrast} = 0" for contrast, mean in means.items())
    found = book.equal(means.iloc[0], means.iloc[1], f"the common mean is estimated as {shown}")
    claim = "A prior for H0 that is obtained by conditioning depends on the parametrisation"
    found = found._replace(holds=not found.holds)
    book.add("gr-conditioning", "Section 5", claim, "not invariant", found)


def _asymptotics(book: Book) -> None:
    table = book.open("simulations/asymptotics.csv", "asymptotics")
    first, last = (
        table[table["n"] == n].set_index("truth") for n in table["n"].agg(["min", "max"])
    )
    h0, h1, at = last.loc["H0"], last.loc["H1"], f" at n = {last['n'].max():,}"
    shown = f"{simulated(h1, 'distance')}{at}; the limit is {h1['distance_limit']:.4g}"
    found = Finding(shown, abs(h1["distance"] / h1["distance_limit"] - 1) < 0.01, "1%")
    claim = "Under H1 the squared distance between the two estimates tends to a positive limit"
    book.add("gr-10", "(10)", claim, "positive", found)
    found = Finding(f"{1 - h1['keeps_reduced']:.4f}{at}", h1["keeps_reduced"] < 0.001, "0.001")
    book.add("gr-power", "(10)", "The asymptotic power of rule (4), seen as a test", "1", found)
    for id, where, truth in ("gr-10-consistent", "(10)", "H1"), ("gr-11", "(11)", "H0"):
        start, end = first.loc[truth], last.loc[truth]
        shown = f"squared error {end['squared_error']:.2g}, bias {simulated(end, 'bias')}{at}"
        shrinks = end["squared_error"] * end["n"] < 2 * start["squared_error"] * start["n"]
        unbiased = book.consistent(end, "bias", 0)
        found = Finding(shown, shrinks and unbiased.holds, f"falls as 1/n; {unbiased.tolerance}")
        claim = f"Under {truth} the estimate of rule (4) is consistent and asymptotically unbiased"
        book.add(id, where, claim, "tends to the truth", found)
    shown = f"under H0 the squared distance averages {h0['distance'] / h0['allowance']:.3f} times "
    book.add(
        "gr-hausman",
        "Section 3",
        "Like Hausman's test, rule (4) sets the distance of two estimates against its variance",
        "similar",
        book.consistent(h0, "distance", h0["allowance"], f"{shown}tr(V1) - tr(V0){at}"),
        note="The rule cuts Hausman's contrast at its mean, and his test at a quantile.",
    )


def _example3(book: Book) -> None:
    estimates = book.open("example3/bayes_estimates.csv").set_index("estimate")
    for number, model in (21, "dependence"), (23, "independence"):
        stated, minimiser = estimates.loc[f"({number})"]
        claim = f"The estimate of a cell's probability that minimises entropy loss under {model}"
        found = book.equal(stated, minimiser, f"{minimiser:.7g}, by numerical minimisation")
        book.add(f"gr-{number}", f"({number})", claim, f"{stated:.7g}, by the formula", found)

    table = book.open("example3/expected_log.csv").dropna()
    shown = f"equal to the integral in {len(table)} cases"
    found = book.equal(table["finite_sum"], table["integral"], shown)
    found = found if len(table) else found._replace(holds=None)
    claim = "For a Beta law with whole weights, E[p log p] is a finite sum"
    book.add("gr-26", "(26)", claim, "equal", found)

    table = book.open("example3/printed_sums.csv", "entropy")
    printed, ours = (" and ".join(f"{x:.7g}" for x in table[key]) for key in table.columns[1:])
    found = book.equal(table["printed_sum"], table["from_definitions"], f"{ours}, from (22)-(25)")
    claim = "The entropy losses of independence and of dependence in a table, as finite sums"
    book.add("gr-27", "(27)-(28)", claim, f"{printed}, by the formulas", found, [SCAN])

    for row in book.open("example3/identity.csv").itertuples():
        book.add(
            f"gr-29-{row.family.lower()}",
            "(29)" if row.family == "multinomial" else "(30)-(33)",
            f"For {row.family} data, the reduced model's estimation and selection losses add up "
            "to the entropy loss of the full estimate under H0",
            "equal",
            book.equal(row.estimation_plus_selection, row.loss_of_full_estimate),
            same_as="gr-29-poisson" if row.family == "exponential" else "",
        )

    table = book.open("example3/parametrisations.csv").set_index("parameters")
    shown = joined(f"{a:.7g} against {b:.7g} on the {name}" for name, a, b in table.itertuples())
    claim = "Under the entropy loss, the rule does not depend on the parametrisation"
    found = book.equal(table.iloc[0], table.iloc[1], shown)
    book.add("gr-invariance", "Section 5", claim, "the same losses", found)
