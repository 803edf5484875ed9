"""From the options of a regression to the models that it compares."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from testimator import options
from testimator.errors import InputError
from testimator.families.contest import Contest
from testimator.families.normal import Candidates, Prior
from testimator.formulas.frame import ModelFrame
from testimator.formulas.models import Models
from testimator.reading.files import as_data
from testimator.reading.settings import Reading


def frame_of(data: Any, full: str, reduced: Any, reading: Reading, **shared: Any) -> ModelFrame:
    smaller = list(reduced) if isinstance(reduced, list | tuple) and reduced else [reduced]
    return ModelFrame(as_data(data, **reading), [full, *smaller], **shared)


def contest_of(settings: Mapping[str, Any]) -> tuple[ModelFrame, list[str], Contest]:
    """From an example's settings. The formulas are in the contest's order, the full one first."""
    reading: Any = {name: settings[name] for name in Reading.__annotations__ if name in settings}
    shared = {name: settings.get(name) for name in ("order_by", "panel", "weights")}
    frame = frame_of(settings["data"], settings["full"], settings["reduced"], reading, **shared)
    return frame, *normal_contest(Models(frame), settings.get("n0"), settings.get("at"))


def normal_contest(models: Models, n0: Any, at: Any) -> tuple[list[str], Contest]:
    frame, prior = models.frame, Prior(None if n0 is None else options.grid("n0", n0))
    # A flat prior's variance is finite only with three spare rows.
    formulas, candidates = arrange(models, spare_rows=3 if n0 is None else 1)
    models.require_rows(repr(formulas[0]), 1, 2)
    point = None if at is None else frame.recipe.point(options.pairs("at", at), frame.data)
    return formulas, Contest(candidates, models.response, prior, point)


def arrange(models: Models, spare_rows: int) -> tuple[list[str], Candidates]:
    """The formulas and their models, from the full one down."""
    formulas = models.frame.formulas
    full, *smaller = [(text, models.model(i, spare_rows)) for i, text in enumerate(formulas)]
    ranked = [full, *sorted(smaller, key=lambda pair: -pair[1].size)]
    for (above, larger), (below, model) in pairwise(ranked):
        if model.contains(larger):
            if larger.contains(model):
                raise InputError(f"{above!r} and {below!r} are the same model")
            raise InputError(f"the reduced model {below!r} contains the full one; swap them")
        if len(smaller) > 1 and not larger.contains(model):
            raise InputError(f"a chain needs nested models, and {below!r} is not within {above!r}")
    largest = full[1].union(ranked[1][1])
    models.require_rows("the union of the models", largest.size, spare_rows)
    return [text for text, _ in ranked], Candidates([model for _, model in ranked], largest)
