from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Unpack

import numpy as np

from testimator import options
from testimator.analyses._checking import check_fit
from testimator.analyses._shared import LOSS_HELP, Interval, Level, OrderBy, Panel, Predict, Weights
from testimator.errors import InputError
from testimator.families import normal
from testimator.families.normal import LOSSES
from testimator.formulas.candidates import frame_of, normal_contest
from testimator.formulas.models import Models
from testimator.least_squares import Fit
from testimator.options import Option
from testimator.reading.settings import Reading
from testimator.results.decision import classical_test, plain
from testimator.results.inference import Inference, asked_for
from testimator.results.regression import Coefficients, RegressionDecision


def regression(
    data: Annotated[Any, Option("a table with a row per case", options.FILE)],
    full: Annotated[str, Option("the larger model, such as 'y ~ a + b'", options.FORMULA)],
    reduced: Annotated[
        str | Sequence[str], Option("the smaller model; several make a chain", options.FORMULAS)
    ],
    loss: Annotated[str, Option(LOSS_HELP, options.one_of(*LOSSES))] = "fit",
    n0: Annotated[
        Any, Option("the prior's precision, or a grid FROM:TO:POINTS; else flat", options.GRID)
    ] = None,
    at: Annotated[
        str | Mapping[str, Any] | None, Option("the point of the control loss", options.PAIRS)
    ] = None,
    order_by: OrderBy = None,
    *,
    panel: Panel = None,
    weights: Weights = None,
    predict: Predict = None,
    interval: Interval = "confidence",
    level: Level = 0.95,
    **reading: Unpack[Reading],
) -> RegressionDecision:
    """Choose between regression models by the posterior loss of their estimates.

    Goutis and Robert's (4), (16) and (17); with several reduced models, their chain (34)-(36).

    >>> frame = {"x": [1, 2, 3, 4, 5, 6], "y": [1.1, 1.9, 3.2, 3.9, 5.1, 5.8]}
    >>> regression(frame, full="y ~ x", reduced="y ~ 1").selected
    'full'
    """
    loss = options.choice("loss", loss, LOSSES)
    if loss == "control" and at is None:
        raise InputError("the control loss needs its point: give `at`, as in x1=7,x2=26")
    frame = frame_of(data, full, reduced, reading, order_by=order_by, panel=panel, weights=weights)
    if at is not None and loss != "control":
        frame.data.notice(f"The point `at` serves the control loss; the loss here is {loss}.")
    decision = _of_normal(Models(frame), loss, n0, at)
    decision.predictions = asked_for(decision.inference, predict, interval, level, reading)
    return decision


def _of_normal(models: Models, loss: str, n0: Any, at: Any) -> RegressionDecision:
    frame, (formulas, contest) = models.frame, normal_contest(models, n0, at)
    candidates, prior, chain = contest.candidates, contest.prior, contest.chain(loss)
    weight = 1.0 if frame.weights is None else frame.weights.mean()
    *posteriors, largest = (
        normal.Posterior(Fit(model, models.response), prior, weight)
        for model in (*candidates.models, candidates.largest)
    )
    rival = 1 if np.ndim(prior.n0) else 1 + int(chain.reduced_step)
    larger, test, bayes = posteriors[0], None, None
    if larger.fit.is_exact:
        frame.data.notice("The full model fits exactly: its residuals are taken as zero.")
    elif candidates.are_nested:
        statistic, p_value = normal.f_test(posteriors[rival].fit, larger.fit)
        df = [larger.model.size - posteriors[rival].model.size, larger.fit.residual_df]
        test = classical_test("F", statistic, df, p_value)
    if n0 is not None:
        logarithms = [normal.log_bayes_factor(each, larger) for each in posteriors[1:]]
        bayes = plain(np.choose(chain.reduced_step, logarithms))
    commonest = int(np.bincount(np.atleast_1d(chain.depth)).argmax())
    inference = Inference.of(models, posteriors, chain.depth, largest)
    coefficients = Coefficients(inference, 1 + chain.reduced_step)
    losses = [each for each in LOSSES if each != "control" or at is not None]
    return RegressionDecision(
        chain.overall,
        coefficients,
        coefficients.names,
        models={"reduced": formulas[rival], "full": formulas[0]},
        loss=loss,
        prior={"n0": np.nan if n0 is None else prior.n0},
        implied_level=contest.level(loss) if candidates.are_nested else None,
        notices=frame.data.notices,
        formulas=formulas,
        chain=chain,
        by_loss={each: contest.chain(each).overall for each in losses},
        n=frame.n,
        are_nested=candidates.are_nested,
        test=test,
        log_bayes_factor=bayes,
        expectation=contest.expectation(loss, chain),
        inference=inference,
        adequacy=check_fit(frame, posteriors[commonest].fit, formulas[commonest]),
    )
