"""Posterior draws for the `draws` example: a Poisson regression on simulated counts."""

import numpy as np
import pandas as pd

from testimator.arrays import Array

WARM_UP = 500


def sample(
    rng: np.random.Generator, n: int, coefficients: dict[str, float], chains: int, draws: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Draws under the full model, and under the one without its last coefficient."""
    design = np.column_stack([np.ones(n), rng.standard_normal((n, len(coefficients) - 1))])
    counts = rng.poisson(np.exp(design @ list(coefficients.values())))

    def table(size: int) -> pd.DataFrame:
        values = _metropolis(rng, design[:, :size], counts, chains, draws).reshape(-1, size)
        frame = pd.DataFrame(values, columns=list(coefficients)[:size])
        return frame.assign(chain=np.repeat(np.arange(chains) + 1, draws))

    return table(len(coefficients)), table(len(coefficients) - 1)


def _metropolis(
    rng: np.random.Generator, design: Array, counts: Array, chains: int, draws: int
) -> Array:
    """A random walk on the posterior under a flat prior; chains by draws by coefficients."""

    def log_density(coefficients: Array) -> Array:
        predictor = coefficients @ design.T
        return predictor @ counts - np.exp(predictor).sum(axis=-1)

    size = design.shape[1]
    step = 2.4 / np.sqrt(size * counts.sum())
    current, visited = np.zeros((chains, size)), []
    for _ in range(WARM_UP + draws):
        proposal = current + step * rng.standard_normal(current.shape)
        accepted = -rng.exponential(size=chains) < log_density(proposal) - log_density(current)
        current = np.where(accepted[:, None], proposal, current)
        visited.append(current)
    return np.stack(visited[WARM_UP:], axis=1)
