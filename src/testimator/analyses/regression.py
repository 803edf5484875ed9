from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import numpy as np

from testimator import options
from testimator.arrays import Array
from testimator.errors import InputError
from testimator.families import normal as family
from testimator.families.normal import LOSSES, Posterior
from testimator.formulas.candidates import contest_of
from testimator.formulas.frame import ModelFrame
from testimator.options import Option
from testimator.results.adequacy import Adequacy
from testimator.results.decision import Estimates, classical_test, plain
from testimator.results.regression import RegressionDecision
from testimator.rule import Chain


def regression(
    data: Annotated[Any, Option("a table with a row per case", options.FILE)],
    full: Annotated[str, Option("the larger model, such as 'y ~ a + b'", options.FORMULA)],
    reduced: Annotated[
        str | Sequence[str], Option("the smaller model; several make a chain", options.FORMULAS)
    ],
    loss: Annotated[str, Option("what the estimate is for", options.one_of(*LOSSES))] = "fit",
    n0: Annotated[
        Any, Option("the g-prior's precision, or a grid FROM:TO:POINTS; else flat", options.GRID)
    ] = None,
    at: Annotated[
        str | Mapping[str, Any] | None, Option("the point of the control loss", options.PAIRS)
    ] = None,
    order_by: Annotated[
        str | None, Option("a time column, for lags and the tests of order", options.COLUMN)
    ] = None,
) -> RegressionDecision:
    """Choose between linear models by the posterior loss of their estimates.

    Goutis and Robert's (4), (16) and (17); with several reduced models, their chain (34)-(36).

    >>> frame = {"x": [1, 2, 3, 4, 5, 6], "y": [1.1, 1.9, 3.2, 3.9, 5.1, 5.8]}
    >>> regression(frame, full="y ~ x", reduced="y ~ 1").selected
    'full'
    """
    loss = options.choice("loss", loss, LOSSES)
    if loss == "control" and at is None:
        raise InputError("the control loss needs its point: give `at`, as in x1=7,x2=26")
    design, formulas, contest = contest_of(
        {"data": data, "full": full, "reduced": reduced, "n0": n0, "at": at, "order_by": order_by}
    )
    candidates, prior = contest.candidates, contest.prior
    if at is not None and loss != "control":
        design.data.notice(f"The point `at` serves the control loss; the loss here is {loss}.")
    chain, posteriors = contest.chain(loss), candidates.posteriors(contest.response, prior)
    is_grid = np.ndim(prior.n0) > 0
    rival = 1 if is_grid else 1 + int(chain.reduced_step)
    names, estimates = _estimates(design, posteriors, chain)
    larger, test, bayes = posteriors[0], None, None
    if larger.fit.is_exact:
        design.data.notice("The full model fits exactly: its residuals are taken as zero.")
    elif candidates.are_nested:
        statistic, p_value = family.f_test(posteriors[rival].fit, larger.fit)
        df = [larger.model.size - posteriors[rival].model.size, larger.fit.residual_df]
        test = classical_test("F", statistic, df, p_value)
    if n0 is not None:
        logarithms = [family.log_bayes_factor(each, larger) for each in posteriors[1:]]
        bayes = plain(np.choose(chain.reduced_step, logarithms))
    chosen = int(np.bincount(np.atleast_1d(chain.depth)).argmax())
    in_order = bool(design.order_by or design.uses_time)
    losses = [each for each in LOSSES if each != "control" or at is not None]
    return RegressionDecision(
        chain.overall,
        estimates,
        names,
        models={"reduced": formulas[rival], "full": full},
        loss=loss,
        prior={"n0": np.nan if n0 is None else prior.n0},
        implied_level=contest.level(loss) if candidates.are_nested else None,
        notices=design.data.notices,
        formulas=formulas,
        chain=chain,
        by_loss={each: contest.chain(each).overall for each in losses},
        n=design.n,
        are_nested=candidates.are_nested,
        test=test,
        log_bayes_factor=bayes,
        adequacy=Adequacy.of(design, posteriors[chosen].fit, formulas[chosen], in_order),
    )


def _estimates(
    design: ModelFrame, posteriors: list[Posterior], chain: Chain
) -> tuple[list[str], Estimates]:
    """A coefficient that a model lacks is zero, unless the model has columns of its own."""
    full = posteriors[0].model
    columns = list(dict.fromkeys(c for each in posteriors for c in each.model.columns))
    place = {column: index for index, column in enumerate(columns)}

    def padded(posterior: Posterior) -> Array:
        table = np.full((2, *np.shape(posterior.variance), len(columns)), np.nan)
        if set(posterior.model.columns) <= set(full.columns):
            table[..., : full.size] = 0
        own = [place[column] for column in posterior.model.columns]
        table[..., own] = posterior.coefficients, posterior.sd
        return table

    reached = [np.expand_dims(chain.reduced_step == i, -1) for i in range(len(posteriors) - 1)]
    reduced = np.select(reached, [padded(posterior) for posterior in posteriors[1:]])
    names = [design.names[column] for column in columns]
    return names, Estimates(tuple(reduced), tuple(padded(posteriors[0])))
