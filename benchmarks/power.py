"""False alarms and power of `check`, through the public function, on a new design every time.

Run it with `level` or `power`, and the number of samples in each cell.
"""

import sys

import numpy as np
from check import battery
from designs import CORRECT, further_departures
from shared import show

import testimator
from testimator.simulation.adequacy import cases


def level(samples):
    show("design", "false alarms in percent, at these rows")
    show("---", "---")
    for draw, sizes in CORRECT:
        cells = []
        for n in sizes:
            rng = np.random.default_rng([2027, n])
            drawn = (draw(rng, n) for _ in range(samples))
            alarms = [not testimator.check(frame, **options).adequate for frame, options in drawn]
            cells.append(f"{100 * np.mean(alarms):.1f} ({n:,})")
        show(draw.__name__.replace("_", " "), ", ".join(cells))


def outcomes(case):
    """Our alarm; statsmodels', under a Bonferroni bound; and whether we name the cause first."""
    (y,), (x, z) = case.y, case.predictors
    ours = testimator.check({"y": y, "x": x, "z": z}, "y ~ x + z")
    p_values = battery(y, np.column_stack([np.ones(len(y)), x, z]))
    theirs = min(p_values) * len(p_values) <= 0.05
    return not ours.adequate, theirs, ours.in_doubt[:1] == [case.fails], len(ours.in_doubt) > 1


def power(samples, sizes=(30, 100)):
    found = {}
    for n in sizes:
        rng = np.random.default_rng([2027, n])
        for _ in range(samples):
            for case in (*cases(rng, 1, n), *further_departures(rng, n)):
                if case.fails:
                    found.setdefault(case.name, {}).setdefault(n, []).append(outcomes(case))
    show("departure", *(f"n = {n}" for n in sizes), "named first", "more than one named")
    show(*["---"] * (len(sizes) + 3))
    for name, by_size in found.items():
        rates = [100 * np.mean(each, axis=0) for each in by_size.values()]
        naming = (f"{100 * share / rates[-1][0]:.0f}" for share in rates[-1][2:])
        show(name, *(f"{ours:.0f} ({theirs:.0f})" for ours, theirs, *_ in rates), *naming)


if __name__ == "__main__":
    {"level": level, "power": power}[sys.argv[1]](int(sys.argv[2]))
