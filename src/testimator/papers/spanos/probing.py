"""What Durbin-Watson's test and the joint tests (6)-(7) detect: the fallacy of acceptance."""

from collections.abc import Callable, Iterator

import numpy as np

from testimator.adequacy.residuals import Regression
from testimator.adequacy.single import durbin_watson
from testimator.arrays import Array
from testimator.papers.spanos.series import auxiliary
from testimator.simulation.processes import arch, markov
from testimator.simulation.tally import Observation

LEVEL = 0.05
NONE = "none"


def _time(shocks: Array) -> Array:
    return np.linspace(-1, 1, shocks.shape[-1])


def _at_lag_two(shocks: Array) -> Array:
    series = np.empty_like(shocks)
    for start in 0, 1:
        series[:, start::2] = markov(shocks[:, start::2], 0.5)
    return series


DEPARTURES: dict[str, Callable[[Array], Array]] = {
    NONE: lambda shocks: shocks,
    "autocorrelation 0.3 at lag 1": lambda shocks: markov(shocks, 0.3),
    "autocorrelation 0.5 at lag 2": _at_lag_two,
    "ARCH(1) with coefficient 0.5": lambda shocks: arch(shocks, 0.5),
    "the mean drifts by one sd": lambda shocks: shocks + _time(shocks) / 2,
    "the sd doubles over time": lambda shocks: shocks * 2 ** (_time(shocks) / 2),
}


def simulate(rng: np.random.Generator, replicates: int, n: int) -> Iterator[Observation]:
    """Series with mean zero. (6) and (7) share the level, so both procedures are 5% tests."""
    for name, depart in DEPARTURES.items():
        x = depart(rng.standard_normal((replicates, n)))
        simple = Regression.of_batch(x)
        p_values = [auxiliary(simple.residuals**k, x**k, [-1, 1])[1] for k in (1, 2)]
        values = {
            "durbin_watson": durbin_watson(simple)[1] <= LEVEL,
            "joint": np.minimum(*p_values) <= LEVEL / 2,
        }
        yield Observation("probing", {"n": n, "departure": name}, values)
