"""The findings that the README and the manual quote are those of the reference results."""

import re

import pytest
from support import REFERENCE, ROOT

from testimator.papers.findings import findings
from testimator.saving import read_table

RULES = {"this rule": "rule", "AIC": "aic", "F test": "f", "BIC": "bic", "Bayes factor": "factor"}


def rows(study, columns, rules):
    return [
        f"| {rule} | " + " | ".join(f"{{{study}_{RULES[rule]}_{each}}}" for each in columns) + " |"
        for rule in rules
    ]


TWO_MODELS = "keeps", "if_true", "worst", "honesty"
QUOTED = {
    "README.md": [
        "runs from {range}.",
        "has size {size}, as printed. Its power is {power} where",
        "(17) gives {power_by_17} until",
        "a pre-test covers {combined_coverage} of the time",
        "`respecify` it covers {respecified_coverage} ",
        "splits equal means {splits_equal_means} of the time",
        "at worst {fit_rule_worst} times the full model's, against {fit_aic_worst} for AIC",
        "AIC wins, {difference_aic_worst} to {difference_rule_worst}.",
        "is {search_rule_honesty} of the real one, and our `expected_loss` {search_expected}.",
    ],
    "docs/behaviour.md": [
        *rows("fit", TWO_MODELS, RULES),
        *rows("difference", TWO_MODELS, RULES),
        "worst error is {control_rule_worst}, against {control_aic_worst} for AIC and "
        "{control_bic_worst} for BIC",
        "between {logistic_rule_best} and {logistic_rule_worst}, AIC's between {logistic_aic_best} "
        "and {logistic_aic_worst}, and BIC's between {logistic_bic_best} and {logistic_bic_worst}",
        *rows("search", ["error", "honesty"], list(RULES)[:4]),
        "`expected_loss` | the same | {search_expected} |",
        "= {strong_rho} the real error is {strong_understatement} times the reported loss, and the "
        "check objects in {strong_alarm} of samples",
        "= {weak_rho} it is still {weak_understatement} times as large, and the check objects in "
        "only {weak_alarm}:",
    ],
}


@pytest.fixture(scope="module")
def found():
    return findings(lambda path: read_table(REFERENCE / path))


def text_of(page):
    return " ".join((ROOT / page).read_text(encoding="utf-8").split())


@pytest.mark.parametrize("page", QUOTED)
def test_a_page_quotes_the_results(page, found):
    phrases = [phrase.format(**found) for phrase in QUOTED[page]]
    assert [phrase for phrase in phrases if phrase not in text_of(page)] == []


def test_the_advice_has_no_other_measured_number(found):
    text = text_of("docs/behaviour.md")
    for phrase in QUOTED["docs/behaviour.md"]:
        text = text.replace(phrase.format(**found), "")
    assert re.findall(r"\d*\.\d+|\d+%", text) == []


def test_the_results_rank_the_rules_as_the_advice_does():
    table = read_table(REFERENCE / "simulations/rules_summary.csv").set_index(["loss", "rule"])
    fit, own = (
        table.loc[loss].loc[["loss rule", "AIC", "F test", "BIC"]] for loss in ("fit", "difference")
    )
    assert fit.worst_error.idxmin() == fit.honesty_from.idxmax() == "loss rule"
    assert own.worst_error.idxmax() == own.error_if_true_from.idxmax() == "loss rule"
    assert own.worst_error.idxmin() == "AIC"
