"""Example 1 by computer algebra: from the normal densities and rule (4) to the threshold of (8)."""

from typing import Any

import sympy
from sympy import Symbol, latex

p, sigma = sympy.symbols("p sigma", positive=True)
variance = sigma**2
theta, y, mu = sympy.symbols("theta y_i mu_i", real=True)
y_bar, mu_bar = sympy.symbols("ybar mubar", real=True)
# The centred sums of squares and products of y and mu.
yy, mm, ym, T = sympy.symbols("S_yy S_mumu S_ymu T", real=True)


# Each symbol that needs help to be typeset: in LaTeX, and in plain letters.
_TYPESET = {
    y_bar: (r"\bar y", "ȳ"),
    mu_bar: (r"\bar\mu", "μ̄"),
    mm: (r"S_{\mu\mu}", "S_μμ"),
    ym: (r"S_{y\mu}", "S_yμ"),
}


def _plain(formula: Any) -> Any:
    return formula.subs({symbol: Symbol(names[1]) for symbol, names in _TYPESET.items()})


def _text(formula: Any) -> str:
    """On one line; a threshold is shown as the paper shows it."""
    if formula.free_symbols == {p, sigma}:
        factor = sympy.expand(sympy.cancel(formula / (1 + 1 / variance)))
        if not factor.has(sigma):
            return f"({_text(factor)})(1 + 1/σ²)"
    text = str(_plain(formula)).replace("**2", "²").replace("**4", "⁴").replace("*", " ")
    return text.replace("sigma", "\N{GREEK SMALL LETTER SIGMA}").replace("mu", "μ")


def _posterior(value: Any, prior_mean: Any, copies: Any) -> tuple[Any, Any]:
    """The mean and variance of theta, from `copies` of an observation and of its prior."""
    log_density = -copies * ((value - theta) ** 2 + (theta - prior_mean) ** 2 / variance) / 2
    (mean,) = sympy.solve(log_density.diff(theta), theta)
    return sympy.factor(mean), sympy.factor(-1 / log_density.diff(theta, 2))


def _summed_square(linear: Any) -> Any:
    """The sum over i of the square of a y_i + b mu_i, once both are centred."""
    a, b = linear.diff(y), linear.diff(mu)
    return sympy.factor(a**2 * yy + 2 * a * b * ym + b**2 * mm)


def derive() -> dict[str, Any]:
    separate, separate_variance = _posterior(y, mu, 1)
    common, common_variance = _posterior(y_bar, mu_bar, p)
    selection = _summed_square(separate - common)
    statistic = yy + mm / variance**2 + 2 * ym / variance
    weight = sympy.simplify(selection / statistic)

    def threshold(reduced_estimation: Any) -> Any:
        (root,) = sympy.solve(reduced_estimation + weight * T - p * separate_variance, T)
        return sympy.factor(root)

    printed, consistent = threshold(common_variance), threshold(p * common_variance)
    return {
        "separate": separate,
        "separate_variance": separate_variance,
        "common": common,
        "common_variance": common_variance,
        "selection": selection,
        "statistic": statistic,
        "weight": weight,
        "sign_of_products": sympy.sign(selection.diff(ym)),
        "threshold_printed": printed,
        "threshold_consistent": consistent,
        "flat_printed": sympy.expand(sympy.limit(printed, sigma, sympy.oo)),
        "flat_consistent": sympy.limit(consistent, sigma, sympy.oo),
    }


def against_paper(derived: dict[str, Any]) -> list[dict[str, Any]]:
    """Each printed formula beside the derived one, and whether they are the same function."""
    threshold = (p - 1 / p) * (1 + 1 / variance)
    minus, plus = (_summed_square((variance * y + sign * mu) / (variance + 1)) for sign in (-1, 1))
    pairs = {
        "common mean": ((mu_bar + variance * y_bar) / (1 + variance), "common"),
        "separate means": ((mu + variance * y) / (1 + variance), "separate"),
        "threshold, with the variance counted once": (threshold, "threshold_printed"),
        "threshold": (threshold, "threshold_consistent"),
        "selection loss": (minus, "selection"),
        "selection loss, with the sign mended": (plus, "selection"),
        "sign of the cross products": (sympy.Integer(1), "sign_of_products"),
        "threshold under a flat prior": (p - 1 / p, "flat_consistent"),
    }
    return [
        {
            "quantity": quantity,
            "printed": _text(printed),
            "derived": _text(derived[name]),
            "agree": sympy.simplify(printed - derived[name]) == 0,
        }
        for quantity, (printed, name) in pairs.items()
    ]


def steps(derived: dict[str, Any]) -> list[dict[str, str]]:
    """The derivation for a reader: a sentence and a formula at a time."""
    outline = [
        ("With yᵢ ~ N(θᵢ, 1) and θᵢ ~ N(μᵢ, σ²), each posterior mean is (7):", "separate"),
        ("Each has this posterior variance, and tr(V₁) is p times it:", "separate_variance"),
        ("Given that all θᵢ are equal, the posterior mean of the common value is (6):", "common"),
        ("Its posterior variance is", "common_variance"),
        (
            "The selection loss is the summed squared difference of the estimates. With S for "
            "centred sums of squares and products, it has a plus where (9) prints a minus:",
            "selection",
        ),
        ("That is a multiple of T, the left side of (8):", "statistic"),
        ("The multiple is", "weight"),
        (
            "Rule (4) keeps the common mean while tr(V₀) plus that multiple of T is at most "
            "tr(V₁). If tr(V₀) counts the common variance once, T may reach the printed threshold:",
            "threshold_printed",
        ),
        (
            "But (5) sums the error over all p coordinates, so tr(V₀) counts that variance p "
            "times. The consistent threshold is",
            "threshold_consistent",
        ),
        ("As σ² grows without bound, T tends to S_yy and the printed threshold to", "flat_printed"),
        ("The consistent one tends to the mean of the chi-square law of S_yy:", "flat_consistent"),
    ]
    return [
        {
            "text": text,
            "latex": latex(derived[name], symbol_names={s: n[0] for s, n in _TYPESET.items()}),
            "mathml": sympy.mathml(_plain(derived[name]), printer="presentation"),
        }
        for text, name in outline
    ]


def markdown(derivation: list[dict[str, str]]) -> str:
    paragraphs = [f"{step['text']}\n\n$${step['latex']}$$" for step in derivation]
    return "\n\n".join(["# The threshold of Example 1", *paragraphs]) + "\n"
