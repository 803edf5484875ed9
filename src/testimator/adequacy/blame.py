"""Which assumptions fail, when the tests of several reject.

One departure sets off other tests: a shift looks like dependence, and unequal variances like heavy
tails. As in Spanos's joint regressions, each suspect is therefore tested again given the others:
first those of the mean, then those of the variance, and last normality.
"""

from collections.abc import Sequence

import numpy as np
from scipy import special

from testimator.adequacy import battery as tests
from testimator.adequacy.auxiliary import REDUNDANT
from testimator.adequacy.battery import Battery
from testimator.adequacy.calibration import Outcome, Test
from testimator.adequacy.linear import Fitted
from testimator.arrays import Array, Numbers, squared_norm

STILL_REJECTS = 0.01
"""About the level of one test among all."""

ORDER_FREE = tests.POWERS.assumption, tests.SPREAD.assumption


def in_doubt(outcomes: Sequence[Outcome]) -> list[str]:
    """The assumptions whose tests reject, the strongest evidence first."""
    rejections = sorted((each for each in outcomes if each.rejects), key=lambda o: o.p_value)
    return list(dict.fromkeys(each.test.assumption for each in rejections))


def blame(
    battery: Battery, fitted: Fitted, outcomes: Sequence[Outcome], rounding: Numbers = 0.0
) -> list[str]:
    suspects = in_doubt(outcomes)
    if len(suspects) < 2:
        return suspects
    rejected = [each.test for each in outcomes if each.rejects]
    residuals, layout = fitted.residuals[0], battery.layout
    named = [tests.UNITS.assumption] * (tests.UNITS in rejected)
    if named:
        sizes = np.diff(layout.unit_starts, append=battery.n)
        means = np.add.reduceat(residuals, layout.unit_starts) / sizes
        residuals = residuals - np.repeat(means, sizes)

    blocks = _of_mean(battery, fitted, rejected)
    named += _standing(blocks, residuals, battery.df, layout.is_dated, at_least_one=not named)
    residuals = _left(residuals, list(blocks.values()))[0]
    residuals = residuals / (residuals.std() or 1)

    size = battery.size(residuals)
    blocks = _of_variance(battery, fitted, rejected, size)
    named += _standing(blocks, size, battery.df - 1, layout.is_dated, at_least_one=not named)

    if tests.NORMALITY in rejected:
        absolute = battery.about_the_mean(np.abs(residuals))
        explained = (absolute - _left(absolute, list(blocks.values()))[0]) * battery.studentiser
        spread = np.maximum(1 + explained / np.abs(residuals).mean(), 1 / 4)
        residuals = battery.free(residuals / spread)
        if battery.normality(residuals, 0.0 if blocks else rounding)[1] <= STILL_REJECTS:
            named.append(tests.NORMALITY.assumption)
    return list(dict.fromkeys(named)) or suspects


def _of_mean(battery: Battery, fitted: Fitted, rejected: list[Test]) -> dict[str, Array]:
    """The rejecting tests' probes, apart from the model, by assumption."""
    probes = {t: p.reshape(-1, battery.n) for t, p in battery.mean_probes(fitted).items()}
    if 1 in battery.layout.lags:
        first = battery.layout.earlier(fitted.residuals, 1)
        probes |= {tests.DURBIN_WATSON: first, tests.RUNS: first}
    apart = {}
    for test in filter(probes.__contains__, rejected):
        block = battery.span.residuals(probes[test])
        for direction in fitted.directions:
            block -= block @ direction.T * direction
        block = block[squared_norm(block) > REDUNDANT * squared_norm(probes[test])]
        if test is tests.SHIFT:
            block = block[[np.argmax((block @ fitted.residuals[0]) ** 2 / squared_norm(block))]]
        apart[test] = block
    return _by_assumption(apart)


def _of_variance(
    battery: Battery, fitted: Fitted, rejected: list[Test], size: Array
) -> dict[str, Array]:
    probes = battery.variance_probes(fitted)
    if tests.CLUSTERING in rejected:
        probes[tests.CLUSTERING] = battery.layout.earlier(size, 1)
    own = {test: p.reshape(-1, battery.n) for test, p in probes.items() if test in rejected}
    plain = {test: each * battery.studentiser for test, each in own.items()}
    return _by_assumption({test: battery.about_the_mean(each) for test, each in plain.items()})


def _by_assumption(probes: dict[Test, Array]) -> dict[str, Array]:
    names = dict.fromkeys(test.assumption for test in probes)
    return {
        name: np.vstack([p for t, p in probes.items() if t.assumption == name]) for name in names
    }


def _left(target: Array, blocks: list[Array]) -> tuple[Array, int]:
    """What the blocks leave unexplained, and their rank."""
    if not blocks:
        return target, 0
    probes = np.vstack(blocks)
    slopes, _, rank, _ = np.linalg.lstsq(probes @ probes.T, probes @ target, rcond=1e-12)
    return target - slopes @ probes, int(rank)


def _standing(
    blocks: dict[str, Array], target: Array, df: int, is_dated: bool, at_least_one: bool
) -> list[str]:
    """The assumptions whose probes matter given the others', the strongest first.

    What needs no order stands by itself, since the order of the rows may merely follow it.
    """

    def evidence(name: str, given: list[str]) -> tuple[float, float]:
        without, others = _left(target, [blocks[each] for each in given])
        left, rank = _left(target, [blocks[each] for each in (*given, name)])
        count, df_left, rss = max(rank - others, 1), max(df - rank, 1), squared_norm(left)
        statistic = max(squared_norm(without) - rss, 0) / count / (max(rss, 1e-12) / df_left)
        return special.fdtrc(count, df_left, statistic), -statistic

    jointly = {name: evidence(name, [each for each in blocks if each != name]) for name in blocks}
    ranked = sorted(blocks, key=jointly.__getitem__)
    counted = jointly | {name: evidence(name, []) for name in blocks if name in ORDER_FREE}
    standing = [name for name in ranked if counted[name][0] <= STILL_REJECTS]
    if is_dated and standing and jointly[ranked[0]][0] > STILL_REJECTS:
        # The probes explain each other, as when the predictor is time: name the strongest too.
        standing.append(min(blocks, key=lambda name: evidence(name, [])))
    return standing or ranked[:at_least_one]
