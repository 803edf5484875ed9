import re
from typing import Annotated, Any, Unpack

import numpy as np
from scipy import special

from testimator import options
from testimator.arrays import Array, Numbers
from testimator.errors import InputError
from testimator.families import means as family
from testimator.options import Option
from testimator.reading.data import ROW_LABELS, Data
from testimator.reading.files import as_data
from testimator.reading.numerals import is_number
from testimator.reading.settings import Reading, Settings
from testimator.replay import replay
from testimator.results.decision import Estimates, classical_test
from testimator.results.means import MeansDecision

LOSSES = ["weighted", "squared"]
_VARIANCE_NAMES = re.compile(r"vi?|var(iance)?s?", re.IGNORECASE)


def means(
    data: Annotated[Any, Option("a table with a row per group", options.FILE)],
    value: Annotated[str, Option("the column of estimates", options.COLUMN)],
    se: Annotated[
        str | float | None, Option("their known standard errors", options.COLUMN_OR_NUMBER)
    ] = None,
    prior_mean: Annotated[
        str | float | None, Option("the normal prior's mean", options.COLUMN_OR_NUMBER)
    ] = None,
    prior_variance: Annotated[
        float | None, Option("its variance; without it the prior is flat", options.NUMBER)
    ] = None,
    variance: Annotated[
        str | float | None,
        Option("the estimates' variances, in place of se", options.COLUMN_OR_NUMBER),
    ] = None,
    loss: Annotated[
        str, Option("squared errors weighted by precision, or plain", options.one_of(*LOSSES))
    ] = "weighted",
    **reading: Unpack[Reading],
) -> MeansDecision:
    """Choose between one common mean and separate means, from estimates and standard errors.

    Goutis and Robert's Example 1, with unequal standard errors and the threshold that (5) implies.

    >>> means({"effect": [28, 8, -3, 7]}, value="effect", se=15).selected
    'reduced'
    """
    loss = options.choice("loss", loss, LOSSES)
    if se is None and variance is None:
        raise InputError("give the estimates' standard errors in `se`, or else their `variance`")
    if se is not None and variance is not None:
        raise InputError("give the estimates' se or their variance, but not both")
    if str(prior_variance) == "inf":
        prior_mean = prior_variance = None
    if (prior_mean is None) != (prior_variance is None):
        raise InputError("a normal prior needs both prior_mean and prior_variance")
    spread = (
        np.inf if prior_variance is None else options.positive("prior_variance", prior_variance)
    )
    data = as_data(data, **reading)
    given = {"variance": variance} if se is None else {"se": se}
    given["prior_mean"] = 0.0 if prior_mean is None else prior_mean
    rows, values, errors, centre = _groups(data, str(value), given)
    if not Settings.of(reading).keeps_other_rows:
        _refuse_pooled_rows(data, rows, values, errors)

    weights = family.precision_weights(errors) if loss == "weighted" else np.ones(len(errors))
    posterior = family.posterior(values, errors, centre, spread)
    common = [np.full(len(values), x) for x in (posterior.common, posterior.common_variance**0.5)]
    q, df = float(family.cochran_q(values, errors)), len(values) - 1
    if spread == np.inf and (loss == "weighted" or np.ptp(errors) == 0):
        level = float(special.chdtrc(df, df))
    else:
        level = _simulated_level(posterior.common, errors, centre, spread, weights)
    names = _group_names(data)
    return MeansDecision(
        posterior.compare(weights),
        Estimates((common[0], common[1]), (posterior.separate, posterior.separate_variance**0.5)),
        [names[row] for row in rows],
        models={"reduced": "one common mean", "full": "a mean for each group"},
        loss=loss,
        prior={"prior_variance": spread},
        n=len(values),
        test=classical_test("Q", q, df, special.chdtrc(df, q)),
        notices=data.notices,
        implied_level=level,
    )


def _groups(data: Data, value: str, given: dict[str, Any]) -> tuple[Array, Array, Array, Array]:
    """The complete rows, with their estimates, standard errors and prior means."""
    used = [data.numbers(value), *(_column_or_number(data, *each) for each in given.items())]
    headings = [value, *map(str, given.values())]
    kept = data.complete_rows(dict(zip(headings, map(np.isnan, used), strict=True)))
    if (unusable := kept & (used[1] <= 0)).any():
        noun = "standard error" if "se" in given else "variance"
        raise data.error(f"a {noun} must be positive", headings[1], int(unusable.argmax()))
    if kept.sum() < 2:
        raise data.error("at least two groups are needed")
    if "se" in given and _VARIANCE_NAMES.fullmatch(headings[1]):
        data.notice(f"Took {headings[1]!r} as standard errors; variances go under `variance`.")
    values, errors, centre = (each[kept] for each in used)
    return np.flatnonzero(kept), values, errors if "se" in given else np.sqrt(errors), centre


def _refuse_pooled_rows(data: Data, rows: Array, values: Array, se: Array) -> None:
    """A meta-analysis prints its pooled estimates below its studies, under any label."""
    slack = min(_last_digit(values), se.min() / 5), _last_digit(se)
    for estimate, error in family.pooled_so_far(values, se):
        same_value = np.abs(values[2:] - estimate[1:-1]) <= slack[0] + 1e-6 * se[2:]
        same_error = np.abs(se[2:] - error[1:-1]) <= np.clip(slack[1], 1e-6 * se[2:], se[2:] / 10)
        for position in np.flatnonzero(same_value & same_error):
            below = ",".join(map(str, data.frame.index[rows[position + 2 :]][:10]))
            raise data.error(
                f"this row pools those above it, so it is no group; `drop_rows` {below} drops it "
                "with those below, and `drop_rows` none keeps every row",
                row=int(rows[position + 2]),
            )


def _last_digit(values: Array) -> float:
    """The unit to which the numbers were rounded, or zero."""
    return next((10.0**-n for n in range(7) if (values.round(n) == values).all()), 0.0)


def _column_or_number(data: Data, option: str, given: Any) -> Array:
    if data.has(str(given)) and is_number(str(given)):
        data.notice(f"Took {option} {given} as a column; write {float(given)} for the number.")
    if data.has(str(given)) or (isinstance(given, str) and not is_number(given)):
        return data.numbers(str(given))
    check = options.number if option == "prior_mean" else options.positive
    return np.full(len(data.frame), check(option, given))


def _group_names(data: Data) -> list[str]:
    """From a column of distinct words, if there is one; else a frame's index, or 1, 2, 3."""
    unique = [name for name in data.names if data.names.count(name) == 1]
    labels = [name for name in unique if data.is_row_label(name)]
    for name in sorted(labels, key=lambda name: bool(ROW_LABELS.fullmatch(name))):
        names = [str(label).strip() for label in data.column(name).dropna()]
        if len(set(names)) == len(data.frame):
            return names
    index = data.frame.index
    is_named = index.dtype.kind == "O" and index.is_unique
    return [str(label) for label in (index if is_named else range(1, len(index) + 1))]


def _simulated_level(
    common: Numbers, se: Array, prior_mean: Array, prior_variance: float, weights: Array
) -> float:
    """With the common estimate as truth."""

    def keeps_reduced(values: Array) -> Array:
        posterior = family.posterior(values, se, prior_mean, prior_variance)
        return posterior.compare(weights).keeps_reduced

    kept = replay(
        lambda times, rng: common + se * rng.standard_normal((times, len(se))),
        keeps_reduced,
        times=int(np.clip(2e6 / len(se), 20, 20_000)),
    )
    return 1 - float(kept.mean())
