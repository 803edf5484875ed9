from typing import Annotated, Any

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
from testimator.results.decision import Estimates, classical_test
from testimator.results.means import MeansDecision


def means(
    data: Annotated[Any, Option("a table with a row per group", options.FILE)],
    value: Annotated[str, Option("the column of estimates", options.COLUMN)],
    se: Annotated[str | float, Option("their known standard errors", options.COLUMN_OR_NUMBER)],
    prior_mean: Annotated[
        str | float | None, Option("the normal prior's mean", options.COLUMN_OR_NUMBER)
    ] = None,
    prior_variance: Annotated[
        float | None, Option("its variance; without it the prior is flat", options.NUMBER)
    ] = None,
) -> MeansDecision:
    """Choose between one common mean and separate means, under the summed squared error.

    Goutis and Robert's Example 1, with unequal standard errors and the threshold that (5) implies.

    >>> means({"effect": [28, 8, -3, 7]}, value="effect", se=15).selected
    'reduced'
    """
    if str(prior_variance) == "inf":
        prior_mean = prior_variance = None
    if (prior_mean is None) != (prior_variance is None):
        raise InputError("a normal prior needs both prior_mean and prior_variance")
    variance = (
        np.inf if prior_variance is None else options.positive("prior_variance", prior_variance)
    )
    data = as_data(data)
    given = {"se": se, "prior_mean": 0.0 if prior_mean is None else prior_mean}
    used = [data.numbers(str(value)), *(_column_or_number(data, *each) for each in given.items())]
    kept = data.complete_rows(
        dict(zip(map(str, (value, *given.values())), map(np.isnan, used), strict=True))
    )
    if (unusable := kept & (used[1] <= 0)).any():
        raise data.error("a standard error must be positive", str(se), int(unusable.argmax()))
    values, errors, centre = (each[kept] for each in used)
    if len(values) < 2:
        raise data.error("at least two groups are needed")

    posterior = family.posterior(values, errors, centre, variance)
    common = [np.full(len(values), x) for x in (posterior.common, posterior.common_variance**0.5)]
    q, df = float(family.cochran_q(values, errors)), len(values) - 1
    return MeansDecision(
        posterior.compare(),
        Estimates((common[0], common[1]), (posterior.separate, posterior.separate_variance**0.5)),
        [name for name, is_kept in zip(_group_names(data), kept, strict=True) if is_kept],
        models={"reduced": "one common mean", "full": "a mean for each group"},
        loss="squared",
        prior={"prior_variance": variance},
        n=len(values),
        test=classical_test("Q", q, df, special.chdtrc(df, q)),
        notices=data.notices,
        implied_level=_level(posterior.common, errors, centre, variance),
    )


def _column_or_number(data: Data, option: str, given: Any) -> Array:
    if data.has(str(given)) and is_number(str(given)):
        data.notice(f"Took {option} {given} as a column; write {float(given)} for the number.")
    if data.has(str(given)) or (isinstance(given, str) and not is_number(given)):
        return data.numbers(str(given))
    check = options.positive if option == "se" else options.number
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


def _level(common: Numbers, se: Array, prior_mean: Array, prior_variance: float) -> float:
    """With the common estimate as truth."""
    if np.ptp(se) == 0 and prior_variance == np.inf:
        return float(special.chdtrc(len(se) - 1, len(se) - 1))
    replicates = int(np.clip(2e6 / len(se), 20, 20_000))
    values = common + se * np.random.default_rng(0).standard_normal((replicates, len(se)))
    simulated = family.posterior(values, se, prior_mean, prior_variance)
    return 1 - simulated.compare().keeps_reduced.mean()
