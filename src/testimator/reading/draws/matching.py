"""Pair each parameter of the full model with its counterpart in the reduced one."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from testimator.errors import InputError, listing
from testimator.reading.draws.names import index_of, variable, variables
from testimator.reading.draws.sample import Sample

Pairs: TypeAlias = dict[str, str | None]
"""For a column of the full sample, its column in the reduced one, or None where it is zero."""


def match(
    full: Sample, reduced: Sample, wanted: Sequence[str], mapping: Mapping[str, str]
) -> Pairs:
    mapped = _mapped(full, reduced, mapping)
    names = [each for name in wanted for each in _elements(full, name)] or _parameters(full, mapped)
    pairs = {name: mapped.get(name, name if name in reduced.columns else None) for name in names}
    unmapped = [name for name in names if name not in mapped]
    for array in variables(unmapped):
        _require_same_numbering(array, full, reduced, mapped)

    used = set(pairs.values())
    stray = [name for name in reduced.parameters if name not in full.columns and name not in used]
    if wanted:
        absent = {name.lower() for name in unmapped if pairs[name] is None}
        stray = [name for name in stray if name.lower() in absent]
    if stray:
        raise reduced.error(
            f"{listing(stray)} has no match in {full.source}; say what it stands for with `map` "
            "(full=reduced), or leave it out with `parameters`"
        )
    return pairs


def _elements(full: Sample, name: str) -> list[str]:
    if not (elements := full.elements(name)):
        known = listing(variables(full.parameters), 20)
        raise full.error(f"no parameter {name!r}; there are {known}")
    return elements


def _parameters(full: Sample, mapped: Pairs) -> list[str]:
    if full.doubtful:
        raise full.error(
            f"{listing(variables(full.doubtful))} may be derived or generated quantities; "
            "list the parameters of interest under `parameters`"
        )
    if not (
        names := [name for name in full.columns if name in mapped or name not in full.left_out]
    ):
        raise full.error(
            f"no column is a parameter; name any of {listing(variables(full.left_out))} "
            "that is one under `parameters`"
        )
    return names


def _mapped(full: Sample, reduced: Sample, mapping: Mapping[str, str]) -> Pairs:
    mapped: Pairs = {}
    for name, target in mapping.items():
        elements = _elements(full, name)
        targets: list[str | None] = [None] if target == "0" else [*reduced.elements(target)]
        if len(targets) not in (1, len(elements)):
            raise reduced.error(f"{target!r} is absent, or not as long as {name!r}")
        mapped |= zip(elements, targets * (len(elements) // len(targets)), strict=True)
    return mapped


def _require_same_numbering(array: str, full: Sample, reduced: Sample, mapped: Pairs) -> None:
    """Numbered elements shift when one is dropped; labelled ones do not."""
    ours, theirs = full.elements(array), reduced.elements(array)
    if not theirs or _line_up(ours, theirs):
        return
    taken = set(mapped.values())
    if all(name in taken and (name in mapped or name not in full.columns) for name in theirs):
        return
    raise InputError(
        f"{array!r} has {len(ours)} elements in {full.source} and {len(theirs)} in "
        f"{reduced.source}, and their indices do not show which is which; pair each with `map`, "
        f"as in {ours[0]}={theirs[0]},{ours[-1]}=0"
    )


def _line_up(ours: Sequence[str], theirs: Sequence[str]) -> bool:
    """Whether, on every axis, the same index means the same thing in both."""
    our_axes, their_axes = (
        [set(axis) for axis in zip(*map(index_of, names), strict=False)] for names in (ours, theirs)
    )
    if len(our_axes) != len(their_axes):
        return False
    return all(
        our == their or (our & their and not _are_positions(their))
        for our, their in zip(our_axes, their_axes, strict=True)
    )


def _are_positions(labels: set[str]) -> bool:
    return any(labels == set(map(str, range(start, start + len(labels)))) for start in (0, 1))


def unused(
    sample: Sample, used: Sequence[str | None], reasons: Mapping[str, str]
) -> dict[str, str]:
    """Every column that is not in the loss, with the reason."""
    counted, known = set(used), sample.left_out | dict(reasons)
    return {
        name: known.get(name, "not among `parameters`")
        for name in (*sample.columns, *sample.left_out)
        if name not in counted
    }


def in_words(source: str, left_out: Mapping[str, str]) -> list[str]:
    """A notice of what was left out, with long arrays named once."""
    by_reason: dict[str, list[str]] = {}
    for name, reason in left_out.items():
        by_reason.setdefault(reason, []).append(name)
    parts = [
        f"{listing(names if len(names) <= 8 else dict.fromkeys(map(_whole, names)), 12)} ({reason})"
        for reason, names in by_reason.items()
    ]
    return [f"Left out of {source}: {'; '.join(parts)}."] if parts else []


def _whole(name: str) -> str:
    return name if variable(name) == name else f"{variable(name)}[...]"
