"""From the options of a regression to the models that it compares."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from testimator import options
from testimator.errors import InputError
from testimator.families.contest import Contest
from testimator.families.normal import Candidates, Prior
from testimator.formulas.design import Design
from testimator.reading.files import as_data


def contest_of(settings: Mapping[str, Any]) -> tuple[Design, list[str], Contest]:
    """Also gives the formulas in the contest's order, from the full one down."""
    n0, at, reduced = settings.get("n0"), settings.get("at"), settings["reduced"]
    prior = Prior(None if n0 is None else options.grid("n0", n0))
    smaller = list(reduced) if isinstance(reduced, list | tuple) and reduced else [reduced]
    data = as_data(settings["data"])
    design = Design(data, [settings["full"], *smaller], settings.get("order_by"))
    formulas, candidates = _arrange(design, prior)
    point = None if at is None else design.point(options.pairs("at", at))
    return design, formulas, Contest(candidates, design.response, prior, point)


def _arrange(design: Design, prior: Prior) -> tuple[list[str], Candidates]:
    spare = 3 if prior.n0 is None else 1  # A flat prior's variance is finite only from there.
    full, *smaller = [(text, design.model(i, spare)) for i, text in enumerate(design.formulas)]
    ranked = [full, *sorted(smaller, key=lambda pair: -pair[1].size)]
    for (above, larger), (below, model) in pairwise(ranked):
        if model.contains(larger):
            if larger.contains(model):
                raise InputError(f"{above!r} and {below!r} are the same model")
            raise InputError(f"the reduced model {below!r} contains the full one; swap them")
        if len(smaller) > 1 and not larger.contains(model):
            raise InputError(f"a chain needs nested models, and {below!r} is not within {above!r}")
    largest = full[1].union(ranked[1][1])
    design.require_rows("the union of the models", largest.size, spare)
    design.require_rows(repr(full[0]), 1, 2)
    return [text for text, _ in ranked], Candidates([model for _, model in ranked], largest)
