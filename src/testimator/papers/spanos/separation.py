"""The separation (18): under the model, what the checks find says nothing of the estimates."""

from collections.abc import Iterator

import numpy as np

from testimator.adequacy.battery import Battery
from testimator.adequacy.calibration import LEVEL, tests_run
from testimator.adequacy.examination import examine_many
from testimator.adequacy.linear import LinearModel
from testimator.papers.spanos.t_test import critical_value, t_ratio
from testimator.simulation.tally import Observation


def simulate(rng: np.random.Generator, replicates: int, n: int) -> Iterator[Observation]:
    """The mean, the variance and the t-test of standard normal samples, by each check's outcome."""
    samples = rng.standard_normal((replicates, n))
    model = LinearModel.of_series(n)
    findings = Battery(model).probe(model.fit(samples))
    inference = {
        "t_test_rejects": t_ratio(samples) > critical_value(n),
        "mean": samples.mean(axis=-1),
        "variance": samples.var(axis=-1, ddof=1),
    }
    failures = {"all checks": examine_many(model, samples)}
    failures |= {test.name: findings[test][1] <= LEVEL for test in tests_run(findings)}
    for name, fails in failures.items():
        for outcome, chosen in ("passes", ~fails), ("fails", fails):
            values = {quantity: each[chosen] for quantity, each in inference.items()}
            yield Observation("separation", {"check": name, "outcome": outcome}, values)
