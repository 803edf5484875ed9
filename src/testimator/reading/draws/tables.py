"""Draws with a row each: Stan's CSV, R's posterior and brms, ArviZ's and anyone's data frame."""

import ast
import re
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
    numbering = [name for name in names if _numbers_the_draws(name, frame)]
    order, lengths = _chains(frame[numbering], first, source)
    sure = set(stan.sampled(data, names))
    left_out = {name: why for name, why in no_parameters(names).items() if name not in sure}
    if is_from_brms(names):  # Its copies are what Stan samples.
        left_out = no_parameters(names)
    if not sure and "lp__" not in names:
        kept_by_sampler = _DENSITIES | (_TURING if "hamiltonian_energy" in names else set())
        left_out |= {name: SAMPLER for name in names if name.lower() in kept_by_sampler}
    left_out |= {name: f"in ArviZ's {group}" for name, group in parsed if group != "posterior"}
    left_out |= dict.fromkeys(numbering, NUMBERING)

    numeric = frame.loc[:, [dtype.kind in "biuf" for dtype in frame.dtypes]]
    block = dict(zip(numeric, numeric.to_numpy(float)[order].T, strict=True))
    columns = {
        name: block[name] if name in block else _numbers(data, heading, frame[name])[order]
        for name, heading in zip(names, data.names, strict=True)
        if name in block or name not in left_out
    }
    settings = stan.settings_of(data)
    is_generated = settings.get("method") == "generate_quantities"
    doubtful = [
        name
        for name in (names if sure or is_generated else [])
        if name not in sure and name not in left_out and not _is_brms_intercept(name, left_out)
    ]
    # Stan's comments were read, not skipped.
    notices = [text for text in data.notices if not (settings and "the comments" in text)]
    return Sample(source, columns, lengths, left_out, doubtful, notices)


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


def _numbers_the_draws(name: str, frame: pd.DataFrame) -> bool:
    """By its name and its values: a coefficient may be called X or iteration."""
    if _ROW_NAME.fullmatch(name):
        return True
    if not (_CHAIN.fullmatch(name) or _DRAW.fullmatch(name) or _ROW_NUMBER.fullmatch(name)):
        return False
    column = frame[name]
    if column.dtype.kind not in "iuf":
        return bool(_CHAIN.fullmatch(name))
    is_whole = bool((column % 1 == 0).all())
    if _ROW_NUMBER.fullmatch(name):
        return is_whole and (column.is_unique or (column.diff() == 1).mean() > 0.9)
    return is_whole


def _chains(numbering: pd.DataFrame, first: int, source: str) -> tuple[Any, list[int]]:
    """The rows that are draws, chain after chain, and the chains' lengths."""
    rows = np.arange(first, len(numbering))
    chain = next(filter(_CHAIN.fullmatch, numbering), None)
    draw = next(filter(_DRAW.fullmatch, numbering), None)
    if not len(rows) or not (chain or draw):
        return slice(first, None), [len(rows)]
    counter = numbering[draw].to_numpy()[rows] if draw else rows
    if chain:
        codes = pd.factorize(numbering[chain], use_na_sentinel=False)[0][rows]
    else:  # A count that starts over is a new chain, unless the rows are just out of order.
        restarts = (np.diff(counter, prepend=counter[0]) < 0) & (counter == counter.min())
        codes = np.cumsum(restarts)
    if pd.MultiIndex.from_arrays([codes, counter]).has_duplicates:
        raise InputError(
            f"{source}: several rows have the same {draw!r} in one chain, as in long data; "
            "give a column to each parameter, or pass the xarray object itself"
        )
    return rows[np.lexsort((counter, codes))], [int(n) for n in np.bincount(codes) if n]


def _numbers(data: Data, heading: str, column: pd.Series) -> Array:
    """R writes -Inf and Stan nan, which are harmless in a column that is not used."""
    with suppress(ValueError, TypeError):
        return np.asarray(column, float)
    return data.numbers(heading)


def _is_brms_intercept(name: str, left_out: dict[str, str]) -> bool:
    """brms samples a centred intercept, and generates the real one from it."""
    return bool(re.fullmatch(r"b_(\w+_)?Intercept", variable(name))) and "lprior" in left_out
