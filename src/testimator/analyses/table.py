import os
from itertools import product
from typing import Annotated, Any

import numpy as np
import pandas as pd

from testimator import options
from testimator.arrays import Array, Numbers
from testimator.errors import InputError
from testimator.families.sparsity import DEFAULT_ALPHA, prior_decides
from testimator.families.table import Table, TablePosterior, simulate_independent
from testimator.options import Option
from testimator.reading import counts as reading
from testimator.reading.cross_tables import cross_table, trim
from testimator.reading.data import Data
from testimator.reading.files import as_table
from testimator.results.decision import Decision, classical_test
from testimator.results.table import StackDecision, TableDecision

MODELS = {"reduced": "independent", "full": "dependent"}
MOST_GRID_CELLS = 2e7


def table(
    data: Annotated[Any, Option("a cross-table, long counts or a row per case", options.FILE)],
    rows: Annotated[str | None, Option("the column that gives the rows", options.COLUMN)] = None,
    columns: Annotated[str | None, Option("the column to cross it with", options.COLUMN)] = None,
    count: Annotated[str | None, Option("the column of counts, if any", options.COLUMN)] = None,
    alpha: Annotated[
        Any, Option("the prior weight of a cell (1/2), or a grid FROM:TO:POINTS", options.GRID)
    ] = None,
    prior: Annotated[
        Any, Option("instead of alpha, a cross-table of prior weights", options.FILE)
    ] = None,
) -> Decision:
    """Choose between independence and dependence in a two-way table, under the entropy loss.

    Goutis and Robert's (20)-(28). An array with three axes is a stack of tables.

    >>> table([[10, 5], [3, 12]]).selected
    'full'
    """
    if alpha is not None and prior is not None:
        raise InputError("give alpha or a prior table, not both")
    if _is_table(alpha):
        alpha, prior = None, alpha
    is_default = alpha is None and prior is None
    weight = DEFAULT_ALPHA if alpha is None else options.grid("alpha", alpha)
    if getattr(data, "ndim", 0) == 3 or (
        isinstance(data, list) and np.asarray(data[:1], object).ndim == 3
    ):
        cells = weight if prior is None else cross_table(as_table(prior), _weights).to_numpy()
        return _stack(data, cells, is_default)

    data = as_table(data)
    if rows is None and columns is None and count is None:
        given = cross_table(data)
    elif rows is None or columns is None:
        raise InputError("name both the rows and the columns to cross")
    else:
        given = reading.tabulate(data, str(rows), str(columns), count and str(count))
    crossed = trim(given, data)
    counts = Table(crossed.to_numpy(float))
    if is_default and prior_decides(counts):
        raise data.error(
            f"{counts.n:,.0f} cases in {crossed.shape[0]} by {crossed.shape[1]} cells are so "
            "sparse that the prior would decide; merge rare levels, or state a prior with alpha"
        )
    if np.size(weight) * crossed.size > MOST_GRID_CELLS:
        raise InputError(f"the grid times the cells is past the limit of {MOST_GRID_CELLS:.0e}")
    cell_prior = np.expand_dims(weight, (-2, -1))
    if prior is not None:
        weight, cell_prior = np.nan, _prior_table(as_table(prior), given, crossed)
    posterior = TablePosterior(counts, cell_prior)
    statistic, p_value = counts.likelihood_ratio_test()
    return TableDecision(
        posterior.compare(),
        posterior,
        list(product(crossed.index, crossed.columns)),
        {
            model: f"{rows or 'rows'} and {columns or 'columns'} are {it}"
            for model, it in MODELS.items()
        },
        loss="entropy",
        prior={"alpha": weight},
        n=int(counts.n),
        test=classical_test("G2", statistic, int(counts.df), p_value),
        notices=data.notices,
        implied_level=_level(counts, cell_prior),
    )


def _is_table(alpha: Any) -> bool:
    is_path = isinstance(alpha, str | os.PathLike) and os.path.isfile(alpha)  # noqa: PTH113
    return is_path or np.asarray(alpha, object).ndim == 2


def _weights(data: Data, name: str) -> Array:
    return data.numbers(name, complete=True)


def _prior_table(prior: Data, given: pd.DataFrame, crossed: pd.DataFrame) -> Array:
    """The weights of the cells in `crossed`: by label, or by position if the prior has none."""
    weights = cross_table(prior, _weights)
    is_labelled = set(crossed.index) <= set(weights.index) and set(crossed) <= set(weights)
    if not is_labelled:
        like = next((each for each in (given, crossed) if each.shape == weights.shape), None)
        if like is None or prior.has_names:
            raise prior.error("the prior table needs the rows and columns of the counts")
        weights = pd.DataFrame(weights.to_numpy(), like.index, like.columns)
    values = weights.loc[crossed.index, crossed.columns].to_numpy()
    options.positive("every prior weight", values.min())
    return values


def _level(counts: Table, cell_prior: Array) -> Numbers:
    """With the observed margins as truth; along a grid, its range."""
    replicates = int(np.clip(2e5 / counts.counts.size, 20, 4000))
    simulated = simulate_independent(counts, replicates, np.random.default_rng(0))

    def at(weight: Numbers) -> float:
        return 1 - TablePosterior(simulated, weight).compare().keeps_reduced.mean()

    if cell_prior.ndim == 2:
        return at(cell_prior)
    levels = [at(each) for each in np.quantile(cell_prior, np.linspace(0, 1, 5), method="lower")]
    return [min(levels), max(levels)]


def _stack(stack: Any, weight: Numbers, is_default: bool) -> Decision:
    try:
        values = np.asarray(stack, float)
    except ValueError as error:
        raise InputError("a stack needs tables of counts, all of one shape") from error
    if not values.size:
        raise InputError("the stack is empty")
    if np.shape(weight) not in ((), values.shape[1:]):
        raise InputError("a stack takes one alpha, or a prior table of its tables' shape")
    options.positive("every prior weight", np.min(weight))
    if (invalid := reading.invalid_counts(values)).any():
        cell = np.argwhere(invalid)[0]
        raise InputError(f"cell {cell.tolist()}: {reading.count_complaint(values[tuple(cell)])}")
    counts = Table(values)
    posterior = TablePosterior(counts, weight)
    undecided = (counts.df == 0) | (is_default and prior_decides(counts))
    notice = (
        f"{undecided.sum():,} tables are undecided: they have one row or column, or are so "
        "sparse that the prior would decide. State a prior with alpha to decide the sparse ones."
    )
    return StackDecision(
        posterior.compare(),
        posterior,
        range(values[0].size),
        MODELS,
        loss="entropy",
        notices=[notice] if undecided.any() else [],
        undecided=undecided,
    )
