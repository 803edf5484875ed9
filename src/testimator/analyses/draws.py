from collections.abc import Callable, Mapping, Sequence
from itertools import compress
from typing import Annotated, Any, Unpack

import numpy as np

from testimator import options
from testimator.arrays import Array, Numbers
from testimator.errors import InputError, listing
from testimator.families import draws as family
from testimator.families import standardised
from testimator.losses import DRAW_LOSSES, own_loss
from testimator.options import Option
from testimator.reading.draws import matching
from testimator.reading.draws.sources import read_sample
from testimator.reading.settings import Reading
from testimator.results.decision import Estimates
from testimator.results.draws import DrawsDecision

LOSSES = ["standardised", *DRAW_LOSSES]


def draws(
    full: Annotated[Any, Option("draws under the full model; a file per chain", options.FILES)],
    reduced: Annotated[Any, Option("draws under the reduced model", options.FILES)],
    loss: Annotated[
        str | Callable[[Array, Array], Numbers],
        Option("the loss of an estimate; only the first is free of units", options.one_of(*LOSSES)),
    ] = "standardised",
    parameters: Annotated[
        str | Sequence[str] | None, Option("the parameters of interest; else all", options.NAMES)
    ] = None,
    map: Annotated[
        str | Mapping[str, str] | None,
        Option("pairs FULL=REDUCED for parameters whose names differ", options.PAIRS),
    ] = None,
    **reading: Unpack[Reading],
) -> DrawsDecision:
    """Choose between any two models, from posterior draws under each.

    Goutis and Robert's (12)-(15). In Python the draws may also be data frames, dicts of arrays or
    ArviZ objects, and `loss` a function of (theta, estimate), with parameters along the last axis.

    >>> rng = np.random.default_rng(1)
    >>> wide = {"a": rng.normal(1, 1, 500), "b": rng.normal(0.1, 1, 500)}
    >>> draws(full=wide, reduced={"a": rng.normal(1, 0.9, 500)}).selected
    'reduced'
    """
    name = "own" if callable(loss) else options.choice("loss", loss, LOSSES)
    wide, narrow = read_sample(full, "full", **reading), read_sample(reduced, "reduced", **reading)
    pairs = matching.match(wide, narrow, options.names(parameters), options.pairs("map", map))
    values, constants = wide.values(list(pairs)), {}
    if name == "standardised" and (constant := standardised.is_constant(values)).any():
        constants = dict.fromkeys(compress(pairs, constant), "constant under the full model")
        if constant.all():
            raise wide.error(f"{listing(pairs)} must vary, or there is nothing to standardise by")
        pairs, values = dict(compress(pairs.items(), ~constant)), values[:, ~constant]

    larger = family.Draws(values, wide.weights(), wide.chain_lengths)
    twins = list(pairs.values())
    smaller = family.Draws(narrow.values(twins), narrow.weights(), narrow.chain_lengths)
    if name == "standardised":
        outcome = standardised.compare(smaller, larger)
    else:
        chosen = own_loss(loss, values[:7]) if callable(loss) else DRAW_LOSSES[name]
        outcome = family.compare(smaller, larger, chosen)
    if not np.isfinite(outcome.comparison.margin):
        raise InputError("the loss is not finite for every draw")

    left_out = {
        "full": matching.unused(wide, list(pairs), constants),
        "reduced": matching.unused(narrow, twins, constants),
    }
    zero = [parameter for parameter, twin in pairs.items() if twin is None]
    notices = [*wide.notices, *matching.in_words(wide.source, left_out["full"])]
    notices += [*narrow.notices, *matching.in_words(narrow.source, left_out["reduced"])]
    if zero:
        notices.append(f"Zero in the reduced model, whose draws lack it: {listing(zero, 20)}.")
    return DrawsDecision(
        outcome.comparison,
        Estimates((outcome.reduced_estimate, smaller.sd), (outcome.full_estimate, larger.sd)),
        list(pairs),
        models={"full": wide.source, "reduced": narrow.source},
        loss=name,
        margin_se=float(outcome.margin_se),
        zero_in_reduced=zero,
        left_out=left_out,
        notices=list(dict.fromkeys(notices)),
    )
