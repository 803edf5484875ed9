"""False alarms and power of `check`, and how often it names the assumption that fails.

Run it with `level`, `power` or `naming`, and the number of samples in each cell. `level` also takes
the names of some designs.
"""

import sys
from collections import defaultdict

import numpy as np
from check import battery
from designs import CORRECT, further_departures
from shared import show

import testimator
from testimator.simulation.adequacy import cases, with_alarms


def level(samples, *names):
    """Through the public function, on a new design every time."""
    show("design", "false alarms in percent, at these rows")
    for draw, sizes in CORRECT:
        if names and draw.__name__ not in names:
            continue
        cells = []
        for n in sizes:
            rng = np.random.default_rng([2027, n])
            drawn = (draw(rng, n) for _ in range(samples))
            alarms = [not testimator.check(frame, **options).adequate for frame, options in drawn]
            cells.append(f"{100 * np.mean(alarms):.1f} ({n:,})")
        show(draw.__name__.replace("_", " "), ", ".join(cells))


def departures(rng, replicates, n):
    usual = [case for case in cases(rng, replicates, n) if case.fails]
    return [*usual, *further_departures(rng, replicates, *usual[0].predictors)]


def their_alarm(y, predictors):
    """statsmodels' battery, under a Bonferroni bound."""
    p_values = battery(y, np.column_stack([np.ones(len(y)), *predictors]))
    return min(p_values) * len(p_values) <= 0.05


def power(samples, sizes=(30, 100)):
    """Each design serves 25 samples of every departure, and is calibrated once."""
    found = defaultdict(lambda: defaultdict(list))
    for n in sizes:
        rng = np.random.default_rng([2027, n])
        for _ in range(samples // 25):
            for case, ours in with_alarms(departures(rng, 25, n)):
                theirs = [their_alarm(y, case.predictors) for y in case.y]
                found[case.name][n].append([np.mean(ours), np.mean(theirs)])
    show("departure", *(f"n = {n}" for n in sizes))
    for name, by_size in found.items():
        rates = [100 * np.mean(each, axis=0) for each in by_size.values()]
        show(name, *(f"{ours:.0f} ({theirs:.0f})" for ours, theirs in rates))


def naming(samples, n=100):
    """Of the alarms: how many name the false assumption first, and how many name it alone."""
    found, rng = defaultdict(list), np.random.default_rng(2027)
    for _ in range(samples):
        for name, fails, (y,), (x, z), _ in departures(rng, 1, n):
            if doubts := testimator.check({"y": y, "x": x, "z": z}, "y ~ x + z").in_doubt:
                found[name].append([doubts[0] == fails, doubts == [fails]])
    show("departure", "named first", "named alone")
    for name, each in found.items():
        show(name, *(f"{100 * share:.0f}" for share in np.mean(each, axis=0)))


if __name__ == "__main__":
    study, samples, *names = sys.argv[1:]
    {"level": level, "power": power, "naming": naming}[study](int(samples), *names)
