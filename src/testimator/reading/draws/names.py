"""What a column's name says: its variable, its place in an array, and whether it is a parameter."""

import re
from collections.abc import Iterable, Sequence

SAMPLER = "kept by the sampler"
LOG_WEIGHT = ".log_weight"
"""The column that R's posterior package reserves for importance weights."""

_GENERATED = re.compile(
    r"log_?lik\w*|lprior|log_prior|log.posterior|mean_ppd|y_?(hat|rep|pred|ppc|sim|new|tilde)", re.I
)
_PREDICTIONS = re.compile(r"\w+_(rep|pred|ppc|sim)")
_BRMS_WORKING = re.compile(
    r"(z|L|Cor|zme|Lme|Corme)_\d+|(zs|zgp)_\w+|Rescor|Lrescor|LSigma"
    r"|(bQ|zb|zbs|zbsp|zar|zma|zcar|zerr|merged_Intercept|ordered_Intercept)(_\w+)?"
)


def element_name(name: str) -> str:
    """Stan's beta.1.2, R's beta.1.2., PyMC3's beta__1_2 and ArviZ's beta[1, 2] are beta[1,2]."""

    def bracketed(match: re.Match[str]) -> str:
        return f"[{','.join(re.findall(r'[0-9]+', match[0]))}]"

    name = re.sub(r"((\.\d+)+\.?|__\d+(_\d+)*)(?=(\.real|\.imag)?$)", bracketed, name.strip())
    return re.sub(r",\s+", ",", name)


def variable(name: str) -> str:
    """The name without its index, its part of a complex number or its slot in a Stan tuple."""
    return re.sub(r"(?<=.)(\[.*|\.(real|imag)|(\.\d+)*:\d[\d.:]*)$", "", name, flags=re.DOTALL)


def variables(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(map(variable, names)))


def index_of(name: str) -> list[str]:
    """The element's label on each axis."""
    return (
        name[name.index("[") + 1 : name.rindex("]")].split(",") if re.search(r"\[.*]", name) else []
    )


def is_from_brms(names: Sequence[str]) -> bool:
    has_effects = any(name.startswith("b_") for name in names)
    return has_effects and bool({"lprior", "b_Intercept", "prior_b"} & set(variables(names)))


def no_parameters(names: Sequence[str]) -> dict[str, str]:
    """The columns that the conventions of Stan, PyMC and brms mark as something else, and why."""
    present, brms = set(variables(names)), is_from_brms(names)

    def reason(name: str) -> str | None:
        stem = variable(name)
        if stem.endswith("__"):
            is_copy = stem.rstrip("_").rpartition("_")[0] in present
            return "a transformed copy" if is_copy else SAMPLER
        if _GENERATED.fullmatch(stem):
            return "generated"
        if brms:  # Its names end in the user's own, as in r_rep for a factor rep.
            return _in_brms(stem, present)
        return "generated" if stem != name and _PREDICTIONS.fullmatch(stem) else None

    return {name: why for name in names if (why := reason(name))}


def _in_brms(stem: str, present: set[str]) -> str | None:
    if stem.startswith("prior_"):
        return "drawn from the prior"
    centred = re.fullmatch(r"Intercept(_.+)?", stem)
    if (centred and f"b{centred[1] or ''}_Intercept" in present) or _BRMS_WORKING.fullmatch(stem):
        return "a transformed copy"
    return None
