"""Posterior draws, from Stan's CSV files, data frames and ArviZ objects, matched by name."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from testimator.arrays import Array
from testimator.errors import InputError, listing
from testimator.reading.data import ROW_LABELS, Data
from testimator.reading.files import as_table

BOOKKEEPING = re.compile(
    r".*__|\.?(chain|draw|iter|iteration)|lp|log.posterior|deviance|(?-i:X)|\.\.\.1", re.IGNORECASE
)
GENERATED = re.compile(
    r"log_?lik\w*|lprior|mean_ppd|log_prior|y_?(hat|rep|pred|sim|new|tilde)|\w+_(rep|pred|ppc|sim|tilde)",
    re.IGNORECASE,
)
FEWEST_DRAWS = 20


def element_name(name: str) -> str:
    """Stan's beta.1.2, R's beta.1.2. and ArviZ's beta[1, 2] are all beta[1,2]."""
    name = re.sub(r"(?<=\.\d)(\d*)\.$", r"\1", name)
    name = re.sub(r"(\.\d+)+$", lambda match: f"[{match[0][1:].replace('.', ',')}]", name.strip())
    return re.sub(r",\s+", ",", name)


def variable(name: str) -> str:
    return name.partition("[")[0]


@dataclass(frozen=True)
class Sample:
    """The chains of one model."""

    chains: list[Data]

    @property
    def source(self) -> str:
        return self.chains[0].source

    @cached_property
    def names(self) -> list[str]:
        names = self.chains[0].names
        return [n for n in names if not (BOOKKEEPING.fullmatch(n) or ROW_LABELS.fullmatch(n))]

    def elements(self, name: str) -> list[str]:
        return [each for each in self.names if name in (each, variable(each))]

    def parameters(self, notices: list[str]) -> list[str]:
        """The columns that are parameters, where that can be told."""
        # Stan writes the parameters first, and its mass matrix has an entry for each.
        lines = pairwise(self.chains[0].comments)
        sampled = next(
            (row.count(",") + 1 for top, row in lines if "inverse mass matrix" in top), 0
        )
        later = self.names[sampled:]
        others = [name for name in later if not GENERATED.fullmatch(variable(name))]
        if sampled and others:
            raise InputError(
                f"{self.source}: {listing(dict.fromkeys(map(variable, others)))} may be derived "
                "or generated quantities; list the parameters of interest under `parameters`"
            )
        if generated := {variable(name) for name in later} - set(map(variable, others)):
            notices.append(f"{self.source}: left out the generated {listing(sorted(generated))}.")
        return self.names[:sampled] + others

    def values(self, names: Sequence[str | None]) -> list[Array]:
        """Each chain's draws, with zeros for a name that is None."""
        return [
            np.column_stack(
                [chain.numbers(n, True) if n else np.zeros(len(chain.frame)) for n in names]
            )
            for chain in self.chains
        ]


def read_sample(source: Any, role: str) -> Sample:
    """One source, or a list of them with a chain each."""
    sources = source if isinstance(source, list | tuple) else [source]
    chains = [chain for each in sources for chain in _chains(each, role)]
    if not chains or sum(len(chain.frame) for chain in chains) < FEWEST_DRAWS:
        raise InputError(f"the {role} model needs at least {FEWEST_DRAWS} draws")
    if odd := [chain for chain in chains if set(chain.names) != set(chains[0].names)]:
        raise odd[0].error(f"its columns differ from those of {chains[0].source}")
    return Sample(chains)


def _chains(source: Any, role: str) -> list[Data]:
    if not isinstance(source, pd.DataFrame):
        source = getattr(source, "posterior", source)
    if hasattr(source, "dims") and not hasattr(source, "data_vars"):
        source = source.to_dataset()
    if hasattr(source, "groups") and not hasattr(source, "data_vars"):
        raise InputError(f"the {role} draws have no posterior group")
    data = as_table(_flatten(source) if hasattr(source, "data_vars") else source)
    if not data.has_header:
        raise data.error("the file has no header row with the parameters' names")
    if {"ess_bulk", "r_hat", "rhat", "n_eff"} & set(map(str.lower, data.names)):
        raise data.error("this is a summary of draws; the rule needs the draws themselves")
    frame = data.frame.rename(columns=element_name).iloc[_warm_up_rows(data) :]
    data = replace(data, frame=frame, source=data.source if data.is_file else f"the {role} draws")
    marker = next((n for n in data.names if n.lower().strip("._") == "chain"), None)
    if marker is None:
        return [data]
    return [replace(data, frame=part) for _, part in frame.groupby(marker, dropna=False)]


def _flatten(dataset: Any) -> dict[str, Array]:
    """An xarray posterior, with a column per element, named by its coordinates."""
    if "sample" in dataset.sizes:
        dataset = dataset.unstack("sample")
    if "chain" not in dataset.sizes:
        dataset = dataset.expand_dims("chain")
    columns = {"chain": np.repeat(np.arange(dataset.sizes["chain"]), dataset.sizes["draw"])}
    for name, values in dataset.data_vars.items():
        values = values.transpose("chain", "draw", ...)
        axes = [np.asarray(values[dimension]) for dimension in values.dims[2:]]
        flat = np.asarray(values).reshape(len(columns["chain"]), -1)
        for column, index in enumerate(np.ndindex(values.shape[2:])):
            labels = ",".join(str(axis[i]) for axis, i in zip(axes, index, strict=True))
            columns[f"{name}[{labels}]" if axes else str(name)] = flat[:, column]
    return columns


def _warm_up_rows(data: Data) -> int:
    text = "\n".join(data.comments)
    settings = dict(re.findall(r"(?m)^(\w+) ?= ?(\w+)", text))
    if settings.get("save_warmup", "0").lower() not in ("1", "true"):
        return 0
    warm_up = int(settings.get("num_warmup") or settings.get("warmup") or 0)
    rows = -(-warm_up // int(settings.get("thin", 1)))
    data.notice(f"{data.source}: left out {rows:,} warm-up draws.")
    return rows


def match(
    full: Sample, reduced: Sample, wanted: Sequence[str], mapping: Mapping[str, str]
) -> tuple[dict[str, str | None], list[str]]:
    """For each parameter of interest, its column in the reduced sample or None; and notices."""
    notices = [text for chain in (*full.chains, *reduced.chains) for text in chain.notices]

    def expand(name: str) -> list[str]:
        if not (elements := full.elements(element_name(name))):
            known = listing(dict.fromkeys(map(variable, full.names)), 20)
            raise InputError(f"{full.source}: no parameter {name!r}; there are {known}")
        return elements

    mapped: dict[str, str | None] = {}
    for name, target in mapping.items():
        elements = expand(name)
        targets: list[Any] = [None] if target == "0" else reduced.elements(element_name(target))
        if len(targets) not in (1, len(elements)):
            raise InputError(f"{reduced.source}: {target!r} is absent, or not as long as {name!r}")
        mapped |= zip(elements, targets * (len(elements) // len(targets)), strict=True)

    names = [each for name in wanted for each in expand(name)] or full.parameters(notices)
    if not names:
        raise InputError(f"{full.source}: no column is a parameter")
    available = set(reduced.names)
    pairs = {name: mapped.get(name, name if name in available else None) for name in names}
    unmapped = [name for name in names if name not in mapped]
    for vector in dict.fromkeys(map(variable, unmapped)):
        _require_same_length(vector, full, reduced, mapped)
    unmatched = [n for n in reduced.names if n not in full.names and n not in pairs.values()]
    unmatched = [name for name in unmatched if not GENERATED.fullmatch(variable(name))]
    absent = [name for name in unmapped if pairs[name] is None]
    respelt = [name for name in unmatched if name.lower() in map(str.lower, absent)]
    if stray := (respelt if wanted else unmatched):
        raise InputError(
            f"{reduced.source}: {listing(stray)} has no match in {full.source}; say what it stands "
            "for with `map` (full=reduced), or leave it out with `parameters`"
        )
    if absent:
        notices.append(f"Zero in the reduced model, whose draws lack it: {listing(absent, 20)}.")
    return pairs, list(dict.fromkeys(notices))


def _require_same_length(
    vector: str, full: Sample, reduced: Sample, mapped: Mapping[str, str | None]
) -> None:
    """Numbered elements shift when one is dropped; named ones do not."""
    ours, theirs = full.elements(vector), reduced.elements(vector)
    is_named = all(re.search(r"\[.*[^\W\d]", name) for name in ours + theirs)
    if theirs and set(ours) != set(theirs) and not is_named:
        if set(theirs) <= set(mapped.values()):
            clash = [name for name in theirs if name in ours and name not in mapped]
            if not clash:
                return
        raise InputError(
            f"{vector!r} has {len(ours)} elements in {full.source} and {len(theirs)} in "
            f"{reduced.source}; pair each with `map`, as in {ours[0]}={theirs[0]},{ours[-1]}=0"
        )
