"""The numbers that the article and the manual quote, as text, from the tables of results."""

from typing import Any

import pandas as pd

from testimator.papers.goutis_robert.readings import CHOICES
from testimator.papers.judging import Read

_RULES = {"loss rule": "rule", "AIC": "aic", "BIC": "bic", "F test": "f", "Bayes factor": "factor"}


def findings(read: Read) -> dict[str, str]:
    parts = _example1, _example2, _spanos, _combining, _two_models, _searches, _logistic, _checking
    return {name: str(text) for part in parts for name, text in part(read).items()}


def _span(values: Any, form: str) -> str:
    low, high = (format(end, form) for end in (min(values), max(values)))
    return low if low == high else f"{low.removesuffix('%')}\N{EN DASH}{high}"


def _nearest(table: pd.DataFrame, column: str, value: float) -> Any:
    return table.loc[(table[column] - value).abs().idxmin()]


def _example1(read: Read) -> dict[str, Any]:
    table = read("example1/thresholds.csv")
    flat = table[table["prior_variance"] == table["prior_variance"].max()]
    null = read("simulations/asymptotics.csv").query("truth == 'H0'")
    return {
        "splits_equal_means": _span(1 - flat["keeps_consistent"], ".0%"),
        "printed_disagrees": f"{1 - read('example1/confirmation.csv')['printed_agrees'].min():.0%}",
        "keeps_true_null": f"{null['keeps_reduced'][null['n'].idxmax()]:.0%}",
    }


def _example2(read: Read) -> dict[str, Any]:
    readings, others = read("example2/readings.csv"), [c for c in CHOICES if c != "point"]
    ours = readings.iloc[0]
    rows = readings[(readings[others] == ours[others]).all(axis=1)]
    rows = rows[rows["point"].str.startswith("row")]
    switches, chains = read("example2/switches.csv"), read("example2/chains.csv")
    test = read("example2/least_squares.csv").iloc[0]

    def jumps(rule: str) -> str:
        return " and ".join(f"{n0:.3g}" for n0 in switches["n0"][switches["rule"] == rule])

    return {
        "range": ours["range"],
        "point": ours["point"],
        "readings": f"{len(readings):,}",
        "readings_with_captions": f"{readings['all_captions'].sum():,}",
        "readings_with_sentence": f"{readings['abrupt'].sum():,}",
        "readings_with_both": (readings["all_captions"] & readings["abrupt"]).sum() or "none",
        "rows": len(rows),
        "rows_with_captions": rows["all_captions"].sum(),
        "control_jumps": jumps("control") or "no value",
        "prediction_jumps": jumps("prediction") or "no value",
        "peaks": _span(read("example2/peaks.csv")["n0"], ".2f"),
        "f_test": f"F = {test['f_statistic']:.2f}, p = {test['p_value']:.2f}",
        "chains": len(chains),
        "chains_below_direct": (chains["loss_36"] < chains["h0_against_h2"] * (1 - 1e-9)).sum(),
    }


def _spanos(read: Read) -> dict[str, Any]:
    values = read("t_test/numerical_example.csv").set_index("quantity")["value"]
    names = {
        "size": "size, exact",
        "power": "power, exact",
        "nominal_power": "nominal power",
        "power_by_17": "power by (17)",
        "power_by_17_mended": "power by (17), noncentrality over sqrt(c)",
    }
    skewed = _nearest(read("simulations/skewness.csv"), "size", 0.7)
    overall = read("simulations/separation.csv").query("check == 'all checks'")
    sizes = overall.set_index("outcome")["t_test_rejects"]
    arch = read("simulations/rejections.csv").set_index("test")["rejects"].filter(like="ARCH")
    probing = read("simulations/probing.csv").query("departure != 'none'")
    return {name: f"{values[quantity]:.3f}" for name, quantity in names.items()} | {
        "skewed_size": f"{skewed['size']:.2f}",
        "size_if_passed": f"{sizes['passes']:.3f}",
        "size_if_failed": f"{sizes['fails']:.3f}",
        "arch_power_centred": f"{arch.iloc[0]:.2f}",
        "arch_power_shifted": f"{arch.iloc[1]:.2f}",
        "single_power": _span(probing["durbin_watson"], ".0%"),
        "joint_power": _span(probing["joint"], ".0%"),
    }


def _combining(read: Read) -> dict[str, Any]:
    mixing = read("simulations/mixing.csv")
    worst = mixing.loc[mixing["size_combined"].idxmax()]
    table = read("simulations/combined.csv").set_index(["estimator", "truth"])
    truth = table.loc["combined"]["bias"].abs().idxmax()
    respecified = read("simulations/respecified.csv")
    return {
        "mixing_n": f"{worst['n']:g}",
        "mixing_rho": f"{worst['rho']:g}",
        "mixing_size": f"{worst['size_combined']:.0%}",
        "mixing_size_gls": f"{worst['size_gls']:.0%}",
        "combined_bias": f"{table['bias']['combined', truth]:.2f}",
        "combined_coverage": f"{1 - table['size']['combined', truth]:.0%}",
        "ols_bias": f"{table['bias']['OLS', truth]:.2f}",
        "respecified_coverage": _span(respecified["coverage"], ".0%"),
    }


def _two_models(read: Read) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for row in read("simulations/rules_summary.csv").itertuples():
        if row.rule in _RULES:
            name = f"{row.loss}_{_RULES[str(row.rule)]}"
            found |= {
                f"{name}_keeps": _span([row.keeps_from, row.keeps_to], ".0%"),
                f"{name}_if_true": _span([row.error_if_true_from, row.error_if_true_to], ".2f"),
                f"{name}_worst": f"{row.worst_error:.2f}",
                f"{name}_honesty": _span([row.honesty_from, row.honesty_to], ".2f"),
            }
    return found


def _searches(read: Read) -> dict[str, Any]:
    table = read("simulations/searches.csv")
    errors = table.pivot_table("realised", ["n", "effect", "method"], "rule")
    found = {}
    for rule, name in _RULES.items():
        own = table[table["rule"] == rule]
        found[f"search_{name}_honesty"] = _span(own["reported"] / own["realised"], ".2f")
        found[f"search_{name}_error"] = _span(errors[rule] / errors["always full"], ".2f")
    own = table[table["rule"] == "loss rule"]
    return found | {"search_expected": _span(own["expected"] / own["realised"], ".2f")}


def _logistic(read: Read) -> dict[str, Any]:
    table, found = read("simulations/logistic.csv").set_index(["rule", "effect"]), {}
    for rule in "loss rule", "AIC", "BIC":
        own, name = table.loc[rule], f"logistic_{_RULES[rule]}"
        errors = own["realised"] / table.loc["always full"]["realised"]
        found[f"{name}_best"], found[f"{name}_worst"] = f"{errors.min():.2f}", f"{errors.max():.2f}"
        found[f"{name}_honesty"] = _span(own["reported"] / own["realised"], ".2f")
    return found


def _checking(read: Read) -> dict[str, Any]:
    table = read("simulations/dependence.csv")
    found: dict[str, Any] = {}
    for name, rho in ("weak", 0.2), ("strong", 0.6):
        row = _nearest(table, "rho", rho)
        found |= {
            f"{name}_rho": f"{row['rho']:g}",
            f"{name}_understatement": f"{row['realised'] / row['reported']:.1f}",
            f"{name}_alarm": f"{row['alarm']:.0%}",
        }
    correct = read("simulations/adequacy.csv").query("correct")
    return found | {"false_alarms": _span(correct["alarm"], ".1%")}
