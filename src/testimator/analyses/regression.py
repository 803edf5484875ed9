from collections.abc import Mapping, Sequence
from typing import Annotated, Any, NamedTuple, Unpack

import numpy as np

from testimator import options
from testimator.analyses import _likelihood
from testimator.analyses._checking import check_fit
from testimator.analyses._checking_counts import check_counts
from testimator.analyses._shared import (
    LOSS_HELP,
    Family,
    Interval,
    Level,
    OrderBy,
    Panel,
    Predict,
    Weights,
)
from testimator.arrays import Numbers
from testimator.errors import InputError
from testimator.families import normal
from testimator.families.expected import Expectation
from testimator.families.normal import LOSSES
from testimator.families.posterior import Posterior
from testimator.formulas.candidates import arrange, frame_of, normal_contest
from testimator.formulas.models import Models
from testimator.glm.contest import MOST_PRIORS, Contest
from testimator.least_squares import Fit
from testimator.options import Option
from testimator.reading.settings import Reading
from testimator.results.adequacy import Adequacy
from testimator.results.decision import ClassicalTest, classical_test, plain
from testimator.results.inference import Inference, asked_for
from testimator.results.regression import Coefficients, RegressionDecision
from testimator.rule import Chain, Comparison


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
    family: Family = "normal",
    panel: Panel = None,
    weights: Weights = None,
    predict: Predict = None,
    interval: Interval = "confidence",
    level: Level = 0.95,
    **reading: Unpack[Reading],
) -> RegressionDecision:
    """Choose between regression models by the posterior loss of their estimates.

    Goutis and Robert's (4), (16) and (17); with several reduced models, their chain (34)-(36).
    For successes and counts, the entropy loss of (29)-(33).

    >>> frame = {"x": [1, 2, 3, 4, 5, 6], "y": [1.1, 1.9, 3.2, 3.9, 5.1, 5.8]}
    >>> regression(frame, full="y ~ x", reduced="y ~ 1").selected
    'full'
    """
    loss = options.choice("loss", loss, LOSSES)
    family = _likelihood.family_for(family, loss)
    if loss == "control" and at is None:
        raise InputError("the control loss needs its point: give `at`, as in x1=7,x2=26")
    shared = {"order_by": order_by, "panel": panel, "weights": weights, "family": family}
    frame = frame_of(data, full, reduced, reading, **shared)
    n0, loss = None if n0 is None else options.grid("n0", n0), _likelihood.loss_name(family, loss)
    if at is not None and loss != "control":
        frame.data.notice(f"The point `at` serves the control loss; the loss here is {loss}.")
    models = Models(frame)
    compared = _of_normal(models, loss, n0, at) if family == "normal" else _of_counts(models, n0)
    decision = _decision(models, compared, loss, n0)
    decision.predictions = asked_for(decision.inference, predict, interval, level, reading)
    return decision


class Compared(NamedTuple):
    """What a family supplies."""

    formulas: list[str]
    chain: Chain
    by_loss: dict[str, Comparison]
    posteriors: Sequence[Posterior]
    """Of each formula's model, and last of the largest."""
    are_nested: bool
    implied_level: Numbers
    test: ClassicalTest | None
    expectation: Expectation
    adequacy: Adequacy
    log_bayes_factor: Numbers = None


def _rival(chain: Chain) -> int:
    """The place of the model that is shown against the full one."""
    return 1 if np.ndim(chain.depth) else 1 + int(chain.reduced_step)


def _commonest(chain: Chain) -> int:
    return int(np.bincount(np.atleast_1d(chain.depth)).argmax())


def _of_normal(models: Models, loss: str, n0: Numbers, at: Any) -> Compared:
    frame, (formulas, contest) = models.frame, normal_contest(models, n0, at)
    candidates, chain = contest.candidates, contest.chain(loss)
    weight = 1.0 if frame.weights is None else frame.weights.mean()
    posteriors = [
        normal.Posterior(Fit(model, models.response), contest.prior, weight)
        for model in (*candidates.models, candidates.largest)
    ]
    larger, smaller, test, bayes = posteriors[0], posteriors[_rival(chain)], None, None
    if larger.fit.is_exact:
        frame.data.notice("The full model fits exactly: its residuals are taken as zero.")
    elif candidates.are_nested:
        statistic, p_value = normal.f_test(smaller.fit, larger.fit)
        df = [larger.model.size - smaller.model.size, larger.fit.residual_df]
        test = classical_test("F", statistic, df, p_value)
    if n0 is not None:
        logarithms = [normal.log_bayes_factor(each, larger) for each in posteriors[1:-1]]
        bayes = plain(np.choose(chain.reduced_step, logarithms))
    losses = [each for each in LOSSES if each != "control" or at is not None]
    return Compared(
        formulas,
        chain,
        {each: contest.chain(each).overall for each in losses},
        posteriors,
        candidates.are_nested,
        contest.level(loss) if candidates.are_nested else None,
        test,
        contest.expectation(loss, chain),
        check_fit(frame, posteriors[_commonest(chain)].fit, formulas[_commonest(chain)]),
        bayes,
    )


def _of_counts(models: Models, n0: Numbers) -> Compared:
    frame, (formulas, candidates) = models.frame, arrange(models, spare_rows=0)
    if np.size(n0) > MOST_PRIORS:
        raise InputError(f"this family fits each n0 afresh, so a grid has at most {MOST_PRIORS:,}")
    with _likelihood.converging(frame):
        flat = _likelihood.flat_problem(models, candidates.largest, has_prior=n0 is not None)
        contest = Contest(flat, candidates, n0)
        chain, level, test = contest.chain, None, None
        if flat.has_estimate and candidates.are_nested:
            found = contest.test(candidates.models[_rival(chain)])
            level, test = contest.level(), classical_test("F" if flat.dispersion else "LR", *found)
        _likelihood.notice_doubt(frame, contest.doubt)
        posteriors = [
            _likelihood.posterior_of(frame, model, *contest.moments(place))
            for place, model in enumerate([*candidates.models, candidates.largest])
        ]
        chosen = _commonest(chain)
        return Compared(
            formulas,
            chain,
            {_likelihood.LOSS: chain.overall},
            posteriors,
            candidates.are_nested,
            level,
            test,
            contest.expectation(),
            check_counts(frame, flat, candidates.models[chosen], formulas[chosen]),
        )


def _decision(models: Models, compared: Compared, loss: str, n0: Numbers) -> RegressionDecision:
    shared, chain, formulas = compared._asdict(), compared.chain, compared.formulas
    *posteriors, largest = shared.pop("posteriors")
    inference = Inference.of(models, posteriors, chain.depth, largest)
    coefficients = Coefficients(inference, 1 + chain.reduced_step)
    return RegressionDecision(
        chain.overall,
        coefficients,
        coefficients.names,
        models={"reduced": formulas[_rival(chain)], "full": formulas[0]},
        loss=loss,
        prior={"n0": np.nan if n0 is None else n0},
        notices=models.frame.data.notices,
        n=models.frame.n,
        inference=inference,
        **shared,
    )
