import os
from collections.abc import Sequence
from itertools import product
from typing import Annotated, Any, Unpack

import numpy as np
import pandas as pd
from scipy import special

from testimator import options
from testimator.arrays import Array, Numbers
from testimator.errors import InputError
from testimator.families import strata as family
from testimator.families.sparsity import DEFAULT_ALPHA, is_foregone, prior_decides
from testimator.families.table import Table, TablePosterior
from testimator.options import Option
from testimator.reading.data import Data
from testimator.reading.files import as_table
from testimator.reading.settings import Reading, Settings
from testimator.reading.summaries.totals import without_summaries
from testimator.reading.tables import margins
from testimator.reading.tables.counts import Counts, count_complaint, invalid_counts, tabulate
from testimator.reading.tables.cross_tables import cross_table, stacked_tables
from testimator.results.decision import Decision, Estimates, classical_test
from testimator.results.table import StackDecision, StrataDecision, TableDecision
from testimator.rule import Comparison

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
    given: Annotated[
        str | Sequence[str] | None,
        Option("the column whose levels are strata, to test within them", options.texts("COL")),
    ] = None,
    **reading: Unpack[Reading],
) -> Decision:
    """Choose between independence and dependence in a two-way table, or within its strata.

    Goutis and Robert's (20)-(28), under the entropy loss. An array with three axes is a stack of
    separate tables.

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
        if given is not None:
            raise InputError("given names a column; an array with three axes is a stack of tables")
        cells = weight if prior is None else cross_table(as_table(prior), _weights).to_numpy()
        return _stack(data, cells, is_default)

    data = as_table(data, **reading)
    given = [str(given)] if data.has(str(given)) and given is not None else options.names(given)
    as_read, counts = _read(data, rows, columns, count, given, Settings.of(reading))
    strata = Table(counts.values)
    if not strata.df.any():
        raise data.error("no stratum has counts in two rows and two columns")
    if np.size(weight) * counts.values.size > MOST_GRID_CELLS:
        raise InputError(f"the grid times the cells is past the limit of {MOST_GRID_CELLS:.0e}")
    cell_prior = np.expand_dims(weight, (-3, -2, -1))
    if prior is not None:
        weight, cell_prior = np.nan, _prior_table(as_table(prior), as_read, counts)[None]
    level = _level(strata, cell_prior, is_default, data)

    posterior = TablePosterior(strata, cell_prior)
    by_stratum = posterior.compare()
    statistics, df = strata.likelihood_ratio_test()[0], int(strata.df.sum())
    pair = f"{rows or 'rows'} and {columns or 'columns'}"
    within = f" given {', '.join(given)}" if given else ""
    labels = counts.labels if given else counts.labels[1:]
    shared: dict[str, Any] = {
        "comparison": family.summed(by_stratum),
        "estimates": Estimates(posterior.reduced, posterior.full),
        "parameters": list(product(*labels)),
        "models": {model: f"{pair} are {it}{within}" for model, it in MODELS.items()},
        "loss": "entropy",
        "prior": {"alpha": weight},
        "n": int(strata.n.sum()),
        "test": classical_test("G2", statistics.sum(), df, special.chdtrc(df, statistics.sum())),
        "notices": data.notices,
        "implied_level": level,
        "adjusted_residuals": pd.DataFrame(
            strata.adjusted_residuals().reshape(-1, len(labels[-1])),
            pd.MultiIndex.from_product(labels[:2], names=[", ".join(given), rows])
            if given
            else pd.Index(labels[0], name=rows),
            pd.Index(labels[-1], name=columns),
        ),
    }
    if not given:
        return TableDecision(**shared)
    is_two_by_two = counts.values.shape[1:] == (2, 2)
    return StrataDecision(
        **shared,
        strata=_by_stratum(strata, by_stratum, statistics).set_axis(labels[0]),
        mantel_haenszel=family.mantel_haenszel(strata)._asdict() if is_two_by_two else None,
    )


def _read(
    data: Data, rows: Any, columns: Any, count: Any, given: list[str], settings: Settings
) -> tuple[Counts, Counts]:
    """The counts as they stand, and without their totals and empty lines."""
    is_crossed = rows is None and columns is None and count is None
    if is_crossed:
        as_read = stacked_tables(data, given) if given else Counts.of(cross_table(data))
    elif rows is None or columns is None:
        raise InputError("name both the rows and the columns to cross")
    elif count is None:
        as_read = tabulate(without_summaries(data), str(rows), str(columns), None, given)
        return as_read, margins.without_empty_lines(as_read, data)
    else:
        as_read = tabulate(data, str(rows), str(columns), str(count), given)
    # A bare array is taken as given. A cross-table's Total column goes even if its rows all stay.
    asks = (data.is_file or data.has_names) and not settings.keeps_other_rows
    axes = [1, 2, 0] if not settings.keeps_other_rows else [2] if is_crossed else []
    counts = margins.without_empty_lines(margins.without_totals(as_read, data, axes, asks), data)
    margins.refuse_percentages(counts, data)
    return as_read, counts


def _by_stratum(strata: Table, losses: Comparison, statistics: Array) -> pd.DataFrame:
    """Along a grid of priors, the losses are left out."""
    columns = {"n": strata.n.astype(np.int64), "G2": statistics, "df": strata.df}
    if losses.margin.ndim == 1:
        margin = np.where(strata.df > 0, losses.margin, 0.0)
        columns |= {"loss_reduced": losses.loss_reduced, "loss_full": losses.loss_full}
        share = margin / (margin.sum() or np.nan) + 0.0  # The addition turns -0 into 0.
        columns |= {"margin": margin, "share": share}
    return pd.DataFrame(columns)


def _is_table(alpha: Any) -> bool:
    is_path = isinstance(alpha, str | os.PathLike) and os.path.isfile(alpha)  # noqa: PTH113
    return is_path or np.asarray(alpha, object).ndim == 2


def _weights(data: Data, name: str) -> Array:
    return data.numbers(name, complete=True)


def _prior_table(prior: Data, as_read: Counts, counts: Counts) -> Array:
    """The weights of a stratum's cells: by label, or by position if the prior has none."""
    weights, (_, rows, columns) = cross_table(prior, _weights), counts.labels
    if not (set(rows) <= set(weights.index) and set(columns) <= set(weights)):
        alike = [each for each in (as_read, counts) if each.values.shape[1:] == weights.shape]
        if not alike or prior.has_names:
            raise prior.error("the prior table needs the rows and columns of the counts")
        weights = pd.DataFrame(weights.to_numpy(), *alike[0].labels[1:])
    values = weights.loc[rows, columns].to_numpy()
    options.positive("every prior weight", values.min())
    return values


def _level(strata: Table, cell_prior: Array, is_default: bool, data: Data) -> Numbers:
    """The implied level, or along a grid its range; a refusal if the default prior would decide."""
    number, height, width = strata.counts.shape
    is_grid = cell_prior.ndim == 4
    priors = (
        np.quantile(cell_prior, np.linspace(0, 1, 5), method="lower") if is_grid else cell_prior
    )
    if not (is_default and number == 1 and prior_decides(strata).all()):
        saved = family.margins_under_independence(strata, priors)
        if not (is_default and number > 1 and is_foregone(saved)):
            levels = (saved < 0).mean(axis=0)
            return [levels.min(), levels.max()] if is_grid else levels[0]
    within = f"{number:,} strata of " if number > 1 else ""
    raise data.error(
        f"{strata.n.sum():,.0f} cases in {within}{height} by {width} cells are so sparse that the "
        f"prior would decide; merge rare levels{' or strata' * (number > 1)}, or state a prior "
        "with alpha"
    )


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
    if (invalid := invalid_counts(values)).any():
        cell = np.argwhere(invalid)[0]
        raise InputError(f"cell {cell.tolist()}: {count_complaint(values[tuple(cell)])}")
    counts = Table(values)
    posterior = TablePosterior(counts, weight)
    undecided = (counts.df == 0) | (is_default and prior_decides(counts))
    notice = (
        f"{undecided.sum():,} tables are undecided: they have one row or column, or are so "
        "sparse that the prior would decide. State a prior with alpha to decide the sparse ones."
    )
    return StackDecision(
        posterior.compare(),
        Estimates(posterior.reduced, posterior.full),
        range(values[0].size),
        MODELS,
        loss="entropy",
        notices=[notice] if undecided.any() else [],
        undecided=undecided,
        residuals=counts.adjusted_residuals(),
    )
