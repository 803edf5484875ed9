"""The compiled loop of the exact search: a depth-first walk down from the full model.

A node is a model whose first `undecided` columns may yet be dropped. It puts them in order, and has
a child for each: that child drops the column, keeps those after it, and leaves the rest undecided.

At each node `walk` does three things:

1. `_branch` fits the model from its parent, by the usual formulas for deleting a variable.
2. `_admit` puts it among the leaders, if its loss is below the last one's. That loss is the bar.
3. `_plan` orders its children, and leaves out those below which nothing can beat the bar.

The arrays are described in state.py. Numba's cache watches one file, so all the loop calls is here.
"""

from contextlib import suppress
from typing import Any

import numpy as np
from numba import njit

from testimator.arrays import Array
from testimator.submodels.state import Leaders, Rule, Stack

# The loop allocates nothing, so it can do without Numba's reference counts, which are slow.
_OPTIONS: Any = {"fastmath": {"reassoc", "contract"}, "error_model": "numpy", "_nrt": False}
_INNER: Any = {"forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
_inlined = njit(**_INNER, **_OPTIONS)

NODE_WORK = 100
"""Work is counted in matrix entries, and a node's bookkeeping takes as long as this many."""


@njit(**_OPTIONS)
def walk(
    rule: Rule, stack: Stack, leaders: Leaders, response: int, level: int, budget: int, sample: int
) -> tuple[int, int, float]:
    """Work for `budget`; return the response and the level at which to resume, and the work done.

    With a `sample`, only about that many nodes of each kind are visited, each standing for those
    that were skipped (Chen 1992). The work returned then estimates that of the whole walk.
    """
    nodes, work, luck = stack.nodes, 0.0, 1
    while budget > 0 and response < len(rule.base):
        if level < 0:
            _start(rule, stack, response)
        else:  # Go to the next child that is worth a visit; if there is none, back up.
            parent = nodes[level]
            place = parent.next
            if place == parent.undecided:
                level -= 1
                response += level < 0
                continue
            parent.next += 1
            if stack.floors[level, place] >= leaders.losses[response, 0]:
                continue
            stands_for = parent.stands_for
            if sample:
                stack.seen[place] += stands_for
                stands_for = max(stands_for, stack.seen[place] / sample)
                luck = luck * 48271 % (2**31 - 1)  # Lehmer's random numbers.
                if luck / 2**31 * stands_for > parent.stands_for:
                    continue
            nodes[level + 1].stands_for = stands_for
            _branch(rule, stack, level, place)
        level += 1
        node = nodes[level]
        variance = rule.base[response, node.size] + rule.slope[node.size] * node.added
        loss = variance * node.trace + rule.weight * node.distance
        if loss < leaders.losses[response, 0]:
            _admit(leaders, response, loss, nodes, level)
        _plan(rule, stack, level, response, leaders.losses[response, 0])
        cost = NODE_WORK + node.undecided**2
        budget, work = budget - cost, work + cost * node.stands_for
    return response, level, work


with suppress(RuntimeError):  # Neither the package's folder nor the user's cache is writable.
    walk.enable_caching()


@_inlined
def _start(rule: Rule, stack: Stack, response: int) -> None:
    """The root is the full model."""
    stack.nodes[0].floor = rule.floor[response]
    for i in range(stack.nodes[0].undecided):
        stack.coefficients[0, i] = rule.coefficients[response, stack.columns[0, i]]


@_inlined
def _branch(rule: Rule, stack: Stack, level: int, place: int) -> None:
    """Make the child that lacks the column at `place`, and all that must go with it."""
    pivot, source, child = stack.columns[level, place], level, level + 1
    stack.nodes[child].pivot, stack.nodes[child].floor = pivot, stack.floors[level, place]
    while place >= 0:
        _drop(rule, stack, source, child, place)
        source, last, place = child, place - 1, -1
        if rule.ties[pivot]:
            for i in range(last, -1, -1):
                if rule.follows[pivot, stack.columns[child, i]]:
                    _swap(rule, stack, child, i, last)
                    place = last
                    break


@_inlined
def _drop(rule: Rule, stack: Stack, source: int, target: int, last: int) -> None:
    """Remove the column k at `last`; the columns before it stay undecided.

    With W = (X'X)^-1, the RSS gains b_k² / W_kk, the coefficients b lose W_k b_k / W_kk,
    and W loses W_k W_k' / W_kk.
    """
    old, new = stack.nodes[source], stack.nodes[target]
    inverse, gram, pull = stack.inverse, stack.gram, stack.pull
    precision = 1 / inverse[source, last, last]
    step = stack.coefficients[source, last] * precision
    new.size, new.undecided = old.size - 1, last
    new.added = old.added + step * stack.coefficients[source, last]
    for i in range(last):
        overlap = inverse[source, last, i]
        stack.columns[target, i] = stack.columns[source, i]
        stack.coefficients[target, i] = stack.coefficients[source, i] - step * overlap
        for j in range(last):
            inverse[target, i, j] = (
                inverse[source, i, j] - overlap * precision * inverse[source, last, j]
            )
    if rule.is_fit:
        return
    # `difference` also needs tr(QW) and d'Qd, which follow from the same step.
    own = gram[source, last, last]
    pulled = pull[source, last] - step * own
    new.trace = old.trace - own * precision
    new.distance = old.distance - step * (pull[source, last] + pulled)
    for i in range(last):
        ratio, shared = inverse[source, last, i] * precision, gram[source, last, i]
        pull[target, i] = pull[source, i] - step * shared - ratio * pulled
        rest = (shared - ratio * own) * precision
        for j in range(last):
            change = ratio * gram[source, last, j] + rest * inverse[source, last, j]
            gram[target, i, j] = gram[source, i, j] - change


@_inlined
def _plan(rule: Rule, stack: Stack, level: int, response: int, bar: float) -> None:
    """Order the node's columns, last place first, until no model further down can beat `bar`."""
    node = stack.nodes[level]
    count, floor = node.undecided, node.floor
    if rule.is_fit:
        _measure(stack, level, count)
    while count and floor < bar:
        place = _choose(rule, stack, level, count, response, bar) if rule.is_fit else count - 1
        if place < 0:
            break
        pivot = stack.columns[level, place]
        stack.floors[level, count - 1] = floor + rule.excess[response, pivot, 1]
        while place >= 0:
            count, floor = count - 1, floor + rule.excess[response, stack.columns[level, place], 0]
            _keep(rule, stack, level, place, count)
            place = -1
            if rule.ties[pivot]:  # Keeping a column keeps its term, and that term's margins.
                for i in range(count):
                    if rule.follows[stack.columns[level, i], pivot]:
                        place, stack.floors[level, count - 1] = i, np.inf
    node.next = count


@_inlined
def _measure(stack: Stack, level: int, count: int) -> None:
    """The v and |W|v of the bound in `_choose`, with v_i = |b_i| / W_ii."""
    for i in range(count):
        stack.steps[i] = abs(stack.coefficients[level, i]) / stack.inverse[level, i, i]
    for i in range(count):
        spread = 0.0
        for j in range(count):
            spread += abs(stack.inverse[level, i, j]) * stack.steps[j]
        stack.spread[i] = spread


@_inlined
def _choose(rule: Rule, stack: Stack, level: int, count: int, response: int, bar: float) -> int:
    """The place of the column whose drop costs most; or -1, if no drops can beat `bar`.

    The RSS that a model may add and still beat `bar` is convex in its size, so each drop buys at
    most `price` more. By Gershgorin's theorem, W is at most the diagonal matrix of |W|v / v for
    any positive v. So each drop also adds at least a fixed amount, whichever others go with it.
    """
    node = stack.nodes[level]
    size, least = node.size, node.size - count
    room = (bar - rule.base[response, size]) / rule.slope[size]
    price = ((bar - rule.base[response, least]) / rule.slope[least] - room) / count
    room -= node.added
    for i in range(count):
        b = stack.coefficients[level, i]
        room += max(0.0, price - b * b * stack.steps[i] / max(stack.spread[i], 1e-300))
    if room <= 0:
        return -1
    place, largest = 0, 0.0
    for i in range(count):
        gain = abs(stack.coefficients[level, i]) * stack.steps[i]
        gain *= 1 + rule.ties[stack.columns[level, i]]  # Wide terms are best settled early.
        if gain > largest:
            place, largest = i, gain
    return place


@_inlined
def _keep(rule: Rule, stack: Stack, level: int, place: int, last: int) -> None:
    """Decide to keep a column: it moves behind the undecided ones, and leaves their bound."""
    if place != last:
        _swap(rule, stack, level, place, last)
    if rule.is_fit:
        step = stack.steps[place]
        stack.steps[place], stack.spread[place] = stack.steps[last], stack.spread[last]
        for i in range(last):
            stack.spread[i] -= abs(stack.inverse[level, last, i]) * step


@_inlined
def _swap(rule: Rule, stack: Stack, level: int, i: int, j: int) -> None:
    """Two undecided columns change places, in all that the node holds."""
    count = stack.nodes[level].undecided
    _exchange(stack.columns, level, i, j)
    _exchange(stack.coefficients, level, i, j)
    _exchange_both_ways(stack.inverse, level, i, j, count)
    if not rule.is_fit:
        _exchange(stack.pull, level, i, j)
        _exchange_both_ways(stack.gram, level, i, j, count)


@_inlined
def _exchange(values: Array, level: int, i: int, j: int) -> None:
    values[level, i], values[level, j] = values[level, j], values[level, i]


@_inlined
def _exchange_both_ways(matrix: Array, level: int, i: int, j: int, count: int) -> None:
    for k in range(count):
        matrix[level, i, k], matrix[level, j, k] = matrix[level, j, k], matrix[level, i, k]
    for k in range(count):
        matrix[level, k, i], matrix[level, k, j] = matrix[level, k, j], matrix[level, k, i]


@_inlined
def _admit(leaders: Leaders, response: int, loss: float, nodes: Array, level: int) -> None:
    """Replace the worst leader by the node in hand, which then sinks to its place in the heap."""
    losses, slots = leaders.losses[response], leaders.slots[response]
    slot, place = slots[0], 0
    while 2 * place + 1 < len(losses):
        child = 2 * place + 1
        if child + 1 < len(losses) and losses[child + 1] > losses[child]:
            child += 1
        if losses[child] <= loss:
            break
        losses[place], slots[place], place = losses[child], slots[child], child
    losses[place], slots[place] = loss, slot
    pivots = leaders.pivots[response, slot]
    for column in range(len(pivots)):
        pivots[column] = False
    for above in range(level):
        pivots[nodes[above + 1].pivot] = True
