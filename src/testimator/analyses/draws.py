from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any

import numpy as np

from testimator import options
from testimator.arrays import Array, Numbers
from testimator.errors import InputError
from testimator.families import draws as family
from testimator.losses import DRAW_LOSSES, own_loss
from testimator.options import Option
from testimator.reading.samples import match, read_sample
from testimator.results.decision import Estimates
from testimator.results.draws import DrawsDecision


def draws(
    full: Annotated[Any, Option("draws under the full model; a file per chain", options.FILES)],
    reduced: Annotated[Any, Option("draws under the reduced model", options.FILES)],
    loss: Annotated[
        str | Callable[[Array, Array], Numbers],
        Option("the loss of an estimate", options.one_of(*DRAW_LOSSES)),
    ] = "squared",
    parameters: Annotated[
        str | Sequence[str] | None, Option("the parameters of interest; else all", options.NAMES)
    ] = None,
    map: Annotated[
        str | Mapping[str, str] | None,
        Option("pairs FULL=REDUCED for parameters whose names differ", options.PAIRS),
    ] = None,
) -> DrawsDecision:
    """Choose between any two models, from posterior draws under each.

    Goutis and Robert's (12)-(15). In Python the draws may also be data frames or ArviZ objects, and
    `loss` a function of (theta, estimate), arrays with the parameters along their last axis.

    >>> rng = np.random.default_rng(1)
    >>> wide = {"a": rng.normal(1, 1, 500), "b": rng.normal(0.1, 1, 500)}
    >>> draws(full=wide, reduced={"a": rng.normal(1, 0.9, 500)}).selected
    'reduced'
    """
    samples = read_sample(full, "full"), read_sample(reduced, "reduced")
    pairs, notices = match(*samples, options.names(parameters), options.pairs("map", map))
    chains = samples[0].values(list(pairs)), samples[1].values(list(pairs.values()))
    if callable(loss):
        name, chosen = "own", own_loss(loss, np.concatenate(chains[0])[:7])
    else:
        name = options.choice("loss", loss, list(DRAW_LOSSES))
        chosen = DRAW_LOSSES[name]
    larger, smaller = (family.DrawsPosterior(each, chosen) for each in chains)
    comparison, error = family.compare(smaller, larger), family.margin_error(smaller, larger)
    if not np.isfinite(comparison.margin):
        raise InputError("the loss is not finite for every draw")
    return DrawsDecision(
        comparison,
        Estimates((smaller.estimate, smaller.sd), (larger.estimate, larger.sd)),
        list(pairs),
        models={"full": samples[0].source, "reduced": samples[1].source},
        loss=name,
        margin_se=error,
        zero_in_reduced=[parameter for parameter, twin in pairs.items() if twin is None],
        notices=notices,
    )
