"""The reported and the realised loss after a search, under the rule and the usual criteria."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product

import numpy as np
from scipy import special

from testimator.arrays import Array, Numbers, squared_norm
from testimator.families.normal import FLAT, Prior
from testimator.least_squares import Model, simulate_responses
from testimator.rule import Comparison
from testimator.simulation.designs import correlated
from testimator.simulation.tally import Observation
from testimator.submodels import backward, exact, normal
from testimator.submodels.space import Method, Problem, Space


@dataclass(frozen=True)
class Criterion(Problem):
    """A usual rule as a loss to search by: a sum of squares, times a factor for the size."""

    factors: Array
    pull: float = 0.0

    def comparison(
        self, rss: Array, size: Array, trace: Array, distance: Array, total: Numbers, rival: Numbers
    ) -> Comparison:
        squares = (1 - self.pull) * rss + self.pull * total
        return Comparison(squares * self.factors[size.astype(int)], np.zeros_like(rss), rival)

    @cached_property
    def loss_full(self) -> Array:
        rss, size = self.fit.rss, np.array(self.space.full.size)
        return self.comparison(rss, size, rss, rss, self.total, None).loss_reduced


def _rules(problem: Problem) -> dict[str, Problem]:
    n, sizes = problem.response.n, np.arange(problem.space.full.size + 1)
    criterion = partial(Criterion, problem.space, problem.response, FLAT, "fit")
    return {
        "loss rule": problem,
        "F test": criterion(np.cumprod(1 + special.fdtri(1, n - sizes, 0.95) / (n - sizes))),
        "AIC": criterion(np.exp(2 * sizes / n)),
        "BIC": criterion(n ** (sizes / n)),
        "Bayes factor": criterion((1 + n) ** (sizes / n), Prior(1 / n).pull),
    }


def expected_losses(
    problem: Problem, method: str, reported: Array, runs: int, rng: np.random.Generator
) -> Array:
    """Values whose mean estimates that of `expected_loss` over a batch, from only a few `runs`.

    It is nearly proportional to the report, so responses are sampled in proportion to theirs.
    """
    order = np.argsort(reported / problem.fit.rss)
    shares = reported[order].cumsum() / reported.sum()
    picks = order[np.searchsorted(shares, (np.arange(runs) + rng.random()) / runs)]
    losses = [normal.search(problem.member(pick), method, top=1)[1].loss for pick in picks]
    return losses / reported[picks] * reported.mean()


def simulate(
    rng: np.random.Generator,
    replicates: int,
    n: list[int],
    real: int,
    noise: int,
    correlation: float,
    effects: list[float],
) -> Iterator[Observation]:
    """The first `real` predictors have the coefficient `effect`; the loss is `fit`."""
    terms = real + noise
    methods: dict[str, Method] = {
        "exact": exact.winners,
        "backward": backward.winners,
    }
    for rows, effect in product(n, effects):
        full = Model(correlated(terms, correlation, rows), range(terms + 1))
        space = Space(full, [[term + 1] for term in range(terms)], np.zeros((terms, terms), bool))
        is_idle = (np.arange(terms) >= real) | (effect == 0)
        mean = full.triangle[:, 1:] @ (effect * ~is_idle)
        problem = Problem(
            space, simulate_responses(mean, 1, rows, full, replicates, rng), FLAT, "fit"
        )
        truth, whole = problem.view @ (mean @ full.basis), problem.fit.effects @ problem.view.T
        for method, winners in methods.items():
            outcomes = {name: winners(rule) for name, rule in _rules(problem).items()}
            outcomes["always full"] = np.zeros((replicates, terms), bool), problem.loss_full
            for name, (dropped, reported) in outcomes.items():
                estimates = problem.estimates(dropped)[0]
                size = full.size - dropped.sum(axis=1)
                if name != "loss rule":
                    rss = problem.fit.rss + rows * squared_norm(estimates - whole)
                    reported = FLAT.variance(rss, None, size, rows) * size / rows
                values = {
                    "finds_true_model": (dropped == is_idle).all(axis=1),
                    "size": size,
                    "realised": squared_norm(estimates - truth),
                    "reported": reported,
                }
                if name == "loss rule":
                    runs = 1 + replicates // 30
                    values["expected"] = expected_losses(problem, method, reported, runs, rng)
                row = {"n": rows, "effect": effect, "method": method, "rule": name}
                yield Observation("searches", row, values)
