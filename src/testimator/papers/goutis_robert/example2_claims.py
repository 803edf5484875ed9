"""Goutis and Robert's statements that are judged on Hald's data."""

from typing import Any

from testimator.papers.judging import Book, Read, Slip, joined
from testimator.papers.ledger import CONTRADICTION, Finding

RANGE, POINT, SCALE, PLAUSIBLE, SEPARATE = "range", "point", "scale", "plausible", "separate"
FIGURES = {"identical": "figure1", "overlaps": "figure2", "zero": "figure3", "increase": "figure5"}


def assumptions(read: Read, config: dict[str, Any]) -> dict[str, str]:
    ours, example = read("example2/readings.csv").iloc[0], config["example2"]["example"]
    return {
        RANGE: f"the prior precision n0 runs from {ours['range']} (example2.range)",
        POINT: f"the control point is {ours['point']} (examples/{example}/example.yaml: at)",
        SCALE: f"losses are rescaled to one {config['figure5']['rescaling']} (figure5.rescaling)",
        PLAUSIBLE: "it speaks of reductions that a 5% F test allows",
        SEPARATE: "rule (4) is applied as it stands, with zeros for absent coefficients",
    }


def add(book: Book) -> None:
    for section in _captions, _data, _remarks:
        section(book)


def _captions(book: Book) -> None:
    readings = book.open("example2/readings.csv")
    ours, curves = readings.iloc[0], book.read("example2/curves.csv")
    selected = curves[curves["on_grid"]].pivot_table("selected", "n0", "rule", "first")
    low, high = selected.index[[0, -1]]

    def add(statement: str, id: str, where: str, claim: str, printed: str, *found: str) -> None:
        under = [RANGE] if statement in ("identical", "zero") else [RANGE, POINT]
        note = f"It holds under {readings[statement].sum():,} of {len(readings):,} readings."
        finding = Finding(found[0], ours[statement], *found[1:])
        book.figure = FIGURES[statement]
        book.add(id, where, claim, printed, finding, under, note=note)

    def agreement(rule: str, other: Any) -> str:
        return f"at {(selected[rule] == other).mean():.0%} of the values of n0"

    claim = "On Hald's data the difference rule (4) and the Bayes factor give the same estimates"
    shown = agreement("difference", selected["Bayes factor"])
    add("identical", "gr-identical", "Figures 1-2", claim, "identical", shown)
    claim = "The difference and Bayes-factor rules set Hald's last two coefficients to 0, like H0"
    add("zero", "gr-zero", "Figures 3-4", claim, "identical", agreement("difference", "reduced"))
    claim = "On Hald's data the control rule (16) overlaps with the difference rule (4)"
    shown = agreement("control", selected["difference"])
    most = f"over {book.tolerances['most']:.0%}, and not all"
    add("overlaps", "gr-control", "Figures 1-4", claim, "for most values of n0", shown, most)
    peaks = book.read("example2/peaks.csv")
    shown = joined(f"{row.rule} rises until n0 = {row.n0:.3g}" for row in peaks.itertuples())
    claim = "On Hald's data all three reported losses increase with the prior precision n0"
    add("increase", "gr-increase", "Figure 5", claim, "they increase", shown)

    switches = book.read("example2/switches.csv").query(f"{low} <= n0 <= {high}")
    jumps = {rule: switches["n0"][switches["rule"] == rule] for rule in selected}
    shown = joined(
        f"{rule} jumps at n0 = {', '.join(f'{n0:.3g}' for n0 in at)}"
        if len(at)
        else f"{rule} never jumps"
        for rule, at in jumps.items()
    )
    conflict = Slip(
        CONTRADICTION,
        not (readings["abrupt"] & readings["identical"]).any(),
        "The captions call the difference and Bayes-factor rules identical, so neither can jump "
        f"alone. The sentence holds under {readings['abrupt'].sum():,} of {len(readings):,} "
        "readings, and under none together with the captions.",
    )
    claim = "On Hald's data the three rules' estimates do not change abruptly with n0"
    printed, found = "unlike those of the Bayes factor", Finding(shown, ours["abrupt"])
    book.figure = "readings"
    book.add("gr-abrupt", "Example 2", claim, printed, found, [RANGE, POINT], slip=conflict)

    book.open("example2/curves.csv", "figure5")
    claim = "The heights of the rescaled losses of the control and prediction rules"
    found = Finding("drawn, with the factors stated", None)
    book.add("gr-scale", "Figure 5", claim, "the factors are not given", found, [SCALE])


def _data(book: Book) -> None:
    test = book.open("example2/least_squares.csv").iloc[0]
    shown = f"F = {test['f_statistic']:.3f}, p = {test['p_value']:.3f}"
    claim = "A significance test keeps the null, that two of Hald's four ingredients suffice"
    found = Finding(shown, test["p_value"] > 0.05, "the 5% level")
    book.add("gr-f-test", "Example 2", claim, "not rejected", found)

    design = book.values("example2/collinearity.csv")
    sums = design[["smallest row sum", "largest row sum"]]
    found = Finding("from {:g} to {:g}".format(*sums), (abs(sums - 100) <= 5).all(), "5")
    book.add("gr-sum", "Example 2", "The sum of Hald's four percentages", "almost 100", found)
    pairs = design[["correlation of 1 and 3", "correlation of 2 and 4"]]
    found = Finding("{:.3f} and {:.3f}".format(*pairs), (pairs.abs() > 0.7).all(), "beyond 0.7")
    claim = "The correlations of Hald's first and third ingredients, and second and fourth"
    book.add("gr-correlation", "Example 2", claim, "strong", found)

    chains = book.open("example2/chains.csv", "chains")
    larger = chains["loss_36"] > chains["h0_against_h1"]
    direct = chains["loss_36"] < chains["h0_against_h2"] * (1 - book.tolerances["relative"])
    book.add(
        "gr-36",
        "(36)",
        "The simplest of three nested models reports a larger loss after two tests than after one",
        "always larger",
        Finding(f"larger in {larger.sum()} of {len(chains)} chains on Hald's data", larger.all()),
        cannot_fail=True,
        note="True by construction, as (36) adds a loss to that of the single test against H1. "
        f"A direct test against H2, which the paper does not mean, reports more in {direct.sum()}.",
    )


def _remarks(book: Book) -> None:
    pairs = book.open("example2/pairs.csv")
    smaller = pairs["trace_h0"] < pairs["trace_h1"]
    allowed, nested = smaller[pairs["p_value"] > 0.05], smaller[pairs["nested"]]
    shown = f"in {allowed.sum()} of {len(allowed)} pairs of Hald's submodels that an F test allows"
    book.add(
        "gr-traces",
        "Section 3",
        "The reduced model has the smaller estimation loss, tr(V0) < tr(V1)",
        "typically",
        Finding(shown, allowed.mean() > book.tolerances["most"], "in most"),
        [PLAUSIBLE],
        note=f"Of all {len(nested)} nested pairs it holds in {nested.sum()}: a model that omits a "
        "real effect has a larger posterior noise variance.",
    )
    apart = pairs[~pairs["nested"]]
    keeps = apart["trace_h0"] + apart["distance"] <= apart["trace_h1"]
    shown = (
        f"it keeps the smaller of two in {keeps.sum()} of {len(apart)} such pairs on Hald's data"
    )
    claim, found = "The rule extends to models that are not nested", Finding(shown, True)
    note = "The paper gives no formula or result that could fail."
    book.add(
        "gr-non-nested",
        "Section 4",
        claim,
        "easily",
        found,
        [SEPARATE],
        cannot_fail=True,
        note=note,
    )

    vague = book.open("example2/vague_priors.csv")
    (_, early), (_, late), (_, flat) = vague.iloc[-3:].iterrows()
    losses, factors = ["loss_reduced", "loss_full"], vague["log10_bayes_factor"].dropna()
    settles = (abs(early[losses] / late[losses] - 1) < 1e-3).all()
    shown = "under the flat prior the losses are {:.3g} and {:.3g}".format(*flat[losses])
    shown += f"; at n0 = {late['n0']:g} the Bayes factor is {10 ** factors.iloc[-1]:.1g} and rising"
    holds = settles and (flat[losses] < float("inf")).all() and factors.diff().min() > 1
    claim = "The rule is determined under improper priors, where the Bayes factor is not"
    book.add("gr-improper", "Section 5", claim, "determined", Finding(shown, holds))

    units = book.open("example2/units.csv")
    shown = joined(f"the {row.selected} model with {row.scaling}" for row in units.itertuples())
    shown = f"at n0 = {units['n0'][0]:g}, rule (17) selects {shown}"
    claim = "In general the rule's choice depends on the parametrisation"
    found = Finding(shown, units["selected"].nunique() > 1)
    book.add("gr-units", "Section 5", claim, "not invariant", found)
