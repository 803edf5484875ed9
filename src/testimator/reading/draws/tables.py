"""Draws with a row each: Stan's CSV, R's posterior and brms, ArviZ's and anyone's data frame."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from testimator.arrays import Array
from testimator.errors import InputError
from testimator.reading.data import Data
from testimator.reading.draws import stan
from testimator.reading.draws.names import (
    SAMPLER,
    element_name,
    is_from_brms,
    no_parameters,
    variable,
)
from testimator.reading.draws.sample import Sample, require_distinct

NUMBERING = "a count of the draws"
_CHAIN = re.compile(r"\.?chain(__)?", re.IGNORECASE)
_DRAW = re.compile(r"\.?(draw|iter|iteration)(__)?", re.IGNORECASE)
_ROW_NAME = re.compile(r"rownames|row\.names|Unnamed: 0|\.\.\.1|")
_ROW_NUMBER = re.compile(r"X|index|sample|draws|step")
_GROUP = re.compile(r"(\w+_)?(posterior|prior|predictions|sample_stats|log_likelihood)(_\w+)?")
_SUMMARY = {"ess_bulk", "r_hat", "rhat", "n_eff"}
_DENSITIES = {"lp", "deviance"}
"""As Turing and JAGS name theirs. Stan's is lp__, so beside that these names are the user's."""
_TURING = {
    *("n_steps", "is_accept", "acceptance_rate", "log_density", "hamiltonian_energy"),
    *("hamiltonian_energy_error", "max_hamiltonian_energy_error", "tree_depth"),
    *("numerical_error", "step_size", "nom_step_size", "logprior", "loglikelihood", "logjoint"),
}


def from_table(data: Data, source: str) -> Sample:
    first = stan.rows_before_draws(data)
    _require_draws(data, source)
    given = data.names if data.has_names else [f"theta[{name}]" for name in data.names]
    parsed = [_parsed(heading) for heading in given]
    names = [name for name, _ in parsed]
    require_distinct(names, source)

    frame = data.frame.set_axis(names, axis=1)
    numbering = [name for name in names if numbers_the_draws(name, frame)]
    order, lengths = _chains(frame[numbering], first, source)
    sampled, settings = set(stan.sampled(data, names)), stan.settings_of(data)
    left_out = _by_convention(names, sampled)
    left_out |= {name: f"in ArviZ's {group}" for name, group in parsed if group != "posterior"}
    left_out |= dict.fromkeys(numbering, NUMBERING)
    columns = {name: values[order] for name, values in _columns(data, frame, left_out)}
    left_out = {name: "not numbers" for name in names if name not in columns} | left_out

    shows_derived = sampled or settings.get("method") == "generate_quantities"
    others = [name for name in names if name not in sampled and name not in left_out]
    doubtful = [name for name in others if shows_derived and not _is_brms_intercept(name, left_out)]
    # Stan's comments were read, not skipped.
    notices = [text for text in data.notices if not (settings and "the comments" in text)]
    return Sample(source, columns, lengths, left_out, doubtful, notices)


def _by_convention(names: list[str], sampled: set[str]) -> dict[str, str]:
    """What Stan sampled is a parameter under any name, except for the copies that brms samples."""
    left_out = no_parameters(names)
    if not sampled and "lp__" not in names:
        kept_by_sampler = _DENSITIES | (_TURING if "hamiltonian_energy" in names else set())
        left_out |= {name: SAMPLER for name in names if name.lower() in kept_by_sampler}
    if is_from_brms(names):
        return left_out
    return {name: reason for name, reason in left_out.items() if name not in sampled}


def _columns(
    data: Data, frame: pd.DataFrame, left_out: dict[str, str]
) -> Iterator[tuple[str, Array]]:
    """Those that hold numbers. The typed ones come in one block, which is quick for thousands."""
    numeric = frame.loc[:, [dtype.kind in "biuf" for dtype in frame.dtypes]]
    block = dict(zip(numeric, numeric.to_numpy(float).T, strict=True))
    for name, heading in zip(frame, data.names, strict=True):
        if name in block:
            yield name, block[name]
        elif name not in left_out and (values := _numbers(data, heading)) is not None:
            yield name, values


def _require_draws(data: Data, source: str) -> None:
    if not data.has_header:
        cause = "the file has no header row with the parameters' names"
    elif _SUMMARY & set(map(str.lower, data.names)) and _has_means(data):
        cause = "this is a summary of draws; the rule needs the draws themselves"
    elif len(data.names) > 1 and all(re.match(r"X?\d+\.[^\d]", name) for name in data.names[1:]):
        cause = "its chains lie side by side; in R, write as_draws_df() of the draws"
    else:
        return
    raise InputError(f"{source}: {cause}")


def _has_means(data: Data) -> bool:
    """A parameter may be called n_eff, but a summary also has means, or names its rows."""
    return "mean" in map(str.lower, data.names) or not data.is_numeric(data.names[0])


def _parsed(heading: str) -> tuple[str, str]:
    """The element and its ArviZ group, which to_dataframe() gives as (group, name, labels...)."""
    parts: Any = None
    if heading.startswith("('"):
        with suppress(ValueError, SyntaxError):
            parts = ast.literal_eval(re.sub(r"np\.\w+\((.*?)\)", r"\1", heading))
    if not isinstance(parts, tuple) or len(parts) < 2:
        return element_name(heading), "posterior"
    group, name, *labels = map(str, parts if _GROUP.fullmatch(parts[0]) else ("posterior", *parts))
    name = f"{variable(name)}[{','.join(labels)}]" if labels else name
    return element_name(name if group == "posterior" else f"{group}.{name}"), group


def numbers_the_draws(name: str, table: pd.DataFrame | dict[str, Array]) -> bool:
    """By its name and its values: a coefficient may be called X or iteration."""
    if _ROW_NAME.fullmatch(name):
        return True
    if not (_CHAIN.fullmatch(name) or _DRAW.fullmatch(name) or _ROW_NUMBER.fullmatch(name)):
        return False
    column = pd.Series(table[name])
    if column.dtype.kind not in "iuf":
        return bool(_CHAIN.fullmatch(name))
    is_whole = bool((column.dropna() % 1 == 0).all())
    if _ROW_NUMBER.fullmatch(name):
        return is_whole and (column.is_unique or (column.diff() == 1).mean() > 0.9)
    return is_whole


def _chains(numbering: pd.DataFrame, first: int, source: str) -> tuple[Any, list[int]]:
    """The rows that are draws, chain after chain, and the chains' lengths."""
    rows = np.arange(first, len(numbering))
    numbering = numbering.dropna(axis=1)  # tidybayes has NA where it lost track of the chains.
    chain = next(filter(_CHAIN.fullmatch, numbering), None)
    draw = next(filter(_DRAW.fullmatch, numbering), None)
    if not len(rows) or not (chain or draw):
        return slice(first, None), [len(rows)]
    counter = numbering[draw].to_numpy()[rows] if draw else rows
    if chain:
        codes = pd.factorize(numbering[chain])[0][rows]
    else:  # A count that starts over is a new chain, unless the rows are just out of order.
        restarts = (np.diff(counter, prepend=counter[0]) < 0) & (counter == counter.min())
        codes = np.cumsum(restarts)
    if pd.MultiIndex.from_arrays([codes, counter]).has_duplicates:
        raise InputError(
            f"{source}: several rows have the same {draw!r} in one chain, as in long data; "
            "give a column to each parameter, or pass the xarray object itself"
        )
    return rows[np.lexsort((counter, codes))], [int(n) for n in np.bincount(codes) if n]


def _numbers(data: Data, heading: str) -> Array | None:
    """R writes -Inf and Stan nan, which are harmless in a column that is not used."""
    if (column := data.column(heading)).dtype.kind == "O":
        with suppress(ValueError, TypeError):
            return np.asarray(column, float)
    return data.numbers(heading) if data.is_numeric(heading) else None


def _is_brms_intercept(name: str, left_out: dict[str, str]) -> bool:
    """brms samples a centred intercept, and generates the real one from it."""
    return bool(re.fullmatch(r"b_(\w+_)?Intercept", variable(name))) and "lprior" in left_out
