"""Draws held as arrays: ArviZ 0.x and 1.x, xarray, netCDF files and dicts."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from testimator.arrays import Array
from testimator.errors import InputError, counted, listing
from testimator.reading.draws.names import element_name, no_parameters
from testimator.reading.draws.sample import FEWEST_DRAWS, Sample, require_distinct

MOST_CHAINS = 128
"""A first axis that is longer holds draws."""


def from_netcdf(path: Path) -> Sample:
    try:
        import xarray

        with xarray.open_datatree(path, engine="h5netcdf", decode_timedelta=False) as tree:
            return from_xarray(tree, str(path))
    except ImportError as error:
        raise InputError(f"{path}: for netCDF files, install testimator[netcdf]") from error
    except OSError as error:
        cause = "is no netCDF-4 file, as ArviZ writes them" if path.exists() else "does not exist"
        raise InputError(f"{path}: {cause}") from error


def from_xarray(held: Any, source: str) -> Sample:
    """An InferenceData or a DataTree, its posterior, or one variable of that."""
    dataset = _posterior(held, source)
    over = [axis for axis in ("chain", "draw") if axis in dataset.sizes]
    if "draw" not in over:  # Stacked, as by az.extract.
        over = [axis for axis in ("sample", "__sample__") if axis in dataset.sizes][:1]
    if not over:
        raise InputError(f"{source}: no dimension is named draw or sample")
    if over != ["chain", "draw"] and {"chain", "draw"} <= set(dataset.coords):
        dataset = dataset.sortby(["chain", "draw"]) if dataset["chain"].ndim else dataset
    draws = int(np.prod([dataset.sizes[axis] for axis in over]))
    lengths = [draws]
    if "chain" in over:
        lengths = [dataset.sizes["draw"]] * dataset.sizes["chain"]
    elif "chain" in dataset.coords and dataset["chain"].ndim:
        lengths = np.unique(dataset["chain"], return_counts=True)[1].tolist()

    columns: list[tuple[str, Array]] = []
    others = {}
    for name, values in dataset.data_vars.items():
        if not set(over) <= set(values.dims) or values.dtype.kind not in "biufc":
            others[str(name)] = "no draws of a number"
            continue
        values = values.transpose(*over, ...)
        labels = [values.get_index(axis) for axis in values.dims[len(over) :]]
        columns += _elements(str(name), np.asarray(values), draws, labels)
    return _sample(source, columns, lengths, others)


def _posterior(held: Any, source: str) -> Any:
    is_tree = bool(getattr(held, "children", None)) or not hasattr(held, "dims")
    if is_tree and "posterior" not in held:
        raise InputError(
            f"{source}: there is no posterior group, only {listing(held) or 'nothing'}"
        )
    held = held["posterior"] if is_tree else held
    if hasattr(held, "children"):
        return held.to_dataset()
    return held if hasattr(held, "data_vars") else held.to_dataset(name=held.name or "theta")


def as_arrays(held: Mapping[Any, Any], source: str) -> dict[str, Array]:
    try:
        return {str(name): np.asarray(values) for name, values in held.items()}
    except (ValueError, TypeError) as error:
        raise InputError(f"{source}: each variable's draws must be one array") from error


def from_mapping(arrays: dict[str, Array], source: str) -> Sample:
    """Arrays of (draw, ...), as NumPyro and CmdStanPy give them, or ArviZ's (chain, draw, ...)."""
    if odd := [name for name, each in arrays.items() if each.dtype.kind not in "biufc"]:
        raise InputError(f"{source}: {listing(map(repr, odd))} must hold numbers only")
    leading = _axes_of_draws({name: each.shape for name, each in arrays.items()}, source)
    draws = int(np.prod(leading))
    columns = [
        column
        for name, each in arrays.items()
        for column in _elements(name, each, draws, [range(n) for n in each.shape[len(leading) :]])
    ]
    sample = _sample(source, columns, [leading[-1]] * (draws // max(leading[-1], 1)), {})
    if all(each.ndim > 1 for each in arrays.values()):
        chains = f"{counted(leading[0], 'chain')} of " if len(leading) > 1 else ""
        sample.notices.append(f"Read the arrays of {source} as {chains}{leading[-1]:,} draws.")
    return sample


def _axes_of_draws(shapes: dict[str, tuple[int, ...]], source: str) -> tuple[int, ...]:
    """The lengths of the leading axes: draws, or chains and draws."""
    firsts, pairs = ({shape[:axes] for shape in shapes.values()} for axes in (1, 2))
    described = listing(f"{name} {shape}" for name, shape in shapes.items())
    if len(firsts) != 1 or firsts == {()}:
        raise InputError(f"{source}: the arrays must share a first axis of draws: {described}")
    pair = min(pairs)
    if len(pairs) > 1 or len(pair) < 2 or pair[0] > min(pair[1], MOST_CHAINS):
        return pair[:1]
    if pair[0] >= FEWEST_DRAWS:
        raise InputError(
            f"{source}: the first axis of {described} may hold chains or draws; "
            "pass an xarray or ArviZ object, which names its axes"
        )
    return pair


def _elements(
    name: str, values: Array, draws: int, labels: Sequence[Any]
) -> Iterator[tuple[str, Array]]:
    """A column for each element, named by its labels; two for a complex one."""
    places = list(product(*([str(label) for label in axis] for axis in labels)))
    for place, column in zip(places, values.reshape(draws, len(places)).T, strict=True):
        element = element_name(f"{name}[{','.join(place)}]" if place else name)
        if values.dtype.kind == "c":
            yield from ((f"{element}.real", column.real), (f"{element}.imag", column.imag))
        else:
            yield element, column


def _sample(
    source: str, columns: list[tuple[str, Array]], lengths: list[int], others: dict[str, str]
) -> Sample:
    names = [name for name, _ in columns]
    require_distinct(names, source)
    return Sample(source, dict(columns), lengths, no_parameters(names) | others)
