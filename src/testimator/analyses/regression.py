from collections.abc import Mapping, Sequence
from functools import partial
from typing import Annotated, Any

import numpy as np
import pandas as pd

from testimator import options
from testimator.arrays import Array
from testimator.errors import InputError
from testimator.families import normal as family
from testimator.families.contest import Contest
from testimator.families.normal import LOSSES, Posterior
from testimator.formulas.candidates import contest_of
from testimator.formulas.design import Design
from testimator.options import Option
from testimator.results.adequacy import Adequacy
from testimator.results.base import Block, figures
from testimator.results.decision import Decision, Estimates, classical_test, outcome, rows
from testimator.results.decisions import GridDecision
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
) -> Decision:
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
    chain, posteriors = contest.chain(loss), candidates.posteriors(design.response, prior)
    is_grid = np.ndim(prior.n0) > 0
    rival = 1 if is_grid else 1 + int(chain.reduced_step)
    facts, remarks = _evidence(design, formulas, contest, chain, posteriors, rival)
    names, estimates = _estimates(design, posteriors, chain)
    return (GridDecision if is_grid else Decision)(
        chain.overall,
        estimates,
        names,
        models={"reduced": formulas[rival], "full": full},
        loss=loss,
        prior={"n0": np.nan if n0 is None else prior.n0},
        facts=facts,
        remarks=remarks,
        notices=design.data.notices,
        level=partial(contest.level, loss) if candidates.are_nested else None,
        rules=partial(_rules, contest),
    )


def _rules(contest: Contest) -> pd.DataFrame:
    """Every loss that applies."""
    losses = [loss for loss in LOSSES if loss != "control" or contest.point is not None]
    n0 = np.nan if contest.prior.n0 is None else contest.prior.n0
    tables = [rows({"n0": n0, "rule": x} | outcome(contest.chain(x).overall)) for x in losses]
    return pd.concat(tables, ignore_index=True)


def _estimates(
    design: Design, posteriors: list[Posterior], chain: Chain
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


def _evidence(
    design: Design,
    formulas: list[str],
    contest: Contest,
    chain: Chain,
    posteriors: list[Posterior],
    rival: int,
) -> tuple[dict[str, Any], list[Block]]:
    """What stands beside the decision: the steps, the classical test and the adequacy check."""
    full, is_grid = posteriors[0], np.ndim(contest.prior.n0) > 0
    facts: dict[str, Any] = {"n": design.n}
    remarks: list[Block] = []
    if len(formulas) > 2:
        facts["selected_model"] = np.array(formulas)[chain.depth]
        facts["steps"] = [
            {"full": formulas[index], "reduced": formulas[index + 1]} | outcome(step)
            for index, step in enumerate(chain.steps[: np.max(chain.depth) + 1])
        ]
        if not is_grid:
            facts["steps"] = [rows(step).iloc[0].to_dict() for step in facts["steps"]]
            steps = pd.DataFrame(facts["steps"]).set_index("reduced").rename_axis(None)
            remarks += ["The chain, with losses (35)-(36):", steps.iloc[:, 1:5]]
    if not contest.candidates.are_nested:
        remarks.append("The models are not nested: each pays its distance to their union.")
    elif not full.fit.is_exact:
        statistic, p_value = family.f_test(posteriors[rival].fit, full.fit)
        df = [full.model.size - posteriors[rival].model.size, full.fit.residual_df]
        facts["test"], remark = classical_test("F test", "F", statistic, df, p_value)
        remarks.append(remark)
    if full.fit.is_exact:
        design.data.notice("The full model fits exactly: its residuals are taken as zero.")
    if contest.prior.n0 is not None:
        logarithms = [family.log_bayes_factor(each, full) for each in posteriors[1:]]
        facts["log_bayes_factor"] = logarithm = np.choose(chain.reduced_step, logarithms)
        if not is_grid:
            size = figures(np.exp(logarithm)) if abs(logarithm) < 600 else f"e^{logarithm:.6g}"
            remarks.append(f"Bayes factor for the reduced model: {size}.")
    # Along a grid, the model that is selected most often.
    chosen = int(np.bincount(np.atleast_1d(chain.depth)).argmax())
    in_order = bool(design.variables.order_by or design.variables.computed)
    check = Adequacy.of(design, posteriors[chosen].fit, formulas[chosen], in_order)
    facts |= {"adequate": check.adequate, "adequacy": check}
    untested = "" if in_order else " Independence and constancy over time need `order_by`."
    remarks.append(f"Check of {check.model} on {design.n:,} rows. {check.verdict}{untested}")
    return facts, remarks
