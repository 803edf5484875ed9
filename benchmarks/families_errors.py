"""How right the binomial and Poisson families are: python benchmarks/families_errors.py PART.

`check`: false alarms and power. `search`: agreement with fitting every submodel.
`series`: the error of the estimation loss's series, over its gauge. `expected`: the expected loss.
"""

import sys
from collections import Counter
from contextlib import suppress

import numpy as np
import pandas as pd
from scipy.special import expit, rel_entr
from shared import show

import testimator
from testimator.families.exponential import Sample
from testimator.glm import estimation, integration
from testimator.glm.design import Design
from testimator.glm.newton import maximise
from testimator.glm.problem import FAMILIES

rng = np.random.default_rng(7)


def persistent(n, rho=0.7):
    return np.convolve(rng.standard_normal(n + 50), rho ** np.arange(50), "same")[:n]


def case(name, n):
    """The data, the model and its options."""
    x, z, unit = rng.standard_normal(n), rng.standard_normal(n), np.arange(n) // 5
    eta, model, options = x / 2, "y ~ x + z", {"family": name.split(",")[0]}
    eta = eta + ("rare" in name) * -2.5 + ("square" in name) * 0.4 * (x**2 - 1)
    eta = eta + ("dependent" in name) * 0.6 * persistent(n)
    if "panel" in name:
        options["panel"] = "unit"
        eta = eta + ("effects" in name) * rng.standard_normal(n)[unit]
    if "groups" in name:
        model, eta = "y ~ x + C(unit)", eta + 1
    trials = 12 if "trials" in name else 1
    if name.startswith("binomial"):
        y = rng.binomial(trials, expit(eta + ("overdispersed" in name) * 0.6 * rng.normal(size=n)))
        model = model.replace("y", "cbind(y, failures)")
    else:
        noise = rng.gamma(4, 1 / 4, n) if "overdispersed" in name else 1
        y = rng.poisson(np.exp(eta + 1) * noise) * (rng.random(n) >= 0.1 * ("zeros" in name))
    return {"x": x, "z": z, "unit": unit, "y": y, "failures": trials - y}, model, options


CORRECT = [
    *[("binomial", 40), ("binomial", 1000), ("binomial, rare", 200), ("binomial, trials", 20)],
    *[("binomial, panel", 600), ("poisson", 30), ("poisson", 1000), ("poisson, rare", 2000)],
    *[("poisson, groups", 50), ("quasipoisson, overdispersed", 60), ("binomial", 20000)],
]
WRONG = [
    *[("poisson, overdispersed", 100), ("poisson, zeros", 100), ("poisson, square", 100)],
    *[("binomial, square", 600), ("binomial, trials, overdispersed", 50)],
    *[("binomial, dependent", 600), ("binomial, panel, effects", 600)],
]


def check():
    show("truth", "rows", "runs", "objects", "named first")
    for name, n in CORRECT + WRONG:
        found = []
        for _ in range(400 if (name, n) in CORRECT else 60):
            data, model, options = case(name, n)
            with suppress(testimator.InputError):
                found.append(testimator.check(data, model, **options).in_doubt[:1])
        named = Counter(name for each in found for name in each).most_common(1)
        show(name, n, len(found), np.mean(list(map(bool, found))), str(named))


def search():
    agreed = []
    for run in range(40):
        n, family = (60, 150, 400)[run % 3], ("binomial", "poisson")[run % 2]
        x = rng.standard_normal((n, 8)) + rng.standard_normal((n, 1)) * (run % 4 > 1)
        x[:, :2], x[:, 2] = rng.random((n, 2)) < 0.12, np.exp(x[:, 2] / 1.5)
        eta = (x - x.mean(axis=0)) @ (rng.standard_normal(8) * (rng.random(8) < 0.5)) / 2
        y = rng.binomial(1, expit(eta)) if family == "binomial" else rng.poisson(np.exp(eta - 0.5))
        data = pd.DataFrame(x).add_prefix("x").assign(y=y)
        with suppress(testimator.InputError):
            best, every = (
                testimator.search(data, "y ~ .", top=k, family=family) for k in (10, 256)
            )
            agreed.append(best.models == every.models[:10])
    show("agree", sum(agreed), "of", len(agreed))


def series():
    show("family", "rows", "coefficients", "series", "integral", "its error", "gauge")
    for name, family in FAMILIES.items():
        for n, size in (20, 2), (60, 4), (60, 10), (200, 10), (200, 20), (500, 30):
            x = np.c_[np.ones(n), rng.standard_normal((n, size - 1))]
            mean = family.mean(x @ rng.standard_normal(size) / size**0.5 - 1)
            y = family.draw(mean, np.ones(n), 1, rng)[0]
            if (fit := maximise(Design.plain(x), Sample.of(family, y))).converged:
                own, gauge, _ = estimation.series(fit)
                show(name, n, size, own, *integration.integrate(fit, np.arange(n), 5e-4), gauge)


def expected():
    show("rows", "slope", "method", "reported / real", "expected / real")
    for n, slope, method in [(180, 0, "exact"), (180, 0.25, "exact"), (600, 0.12, "backward")]:
        x, losses = pd.DataFrame(rng.standard_normal((n, 8))).add_prefix("x"), []
        p = expit(0.7 * x["x0"] + slope * x.iloc[:, 1:5].sum(axis=1))
        for _ in range(120):
            data = x.assign(y=rng.binomial(1, p))
            found = testimator.search(data, "y ~ .", family="binomial", method=method, top=1)
            q = found.predict(x)["estimate"]
            real = (rel_entr(p, q) + rel_entr(1 - p, 1 - q)).sum()
            losses.append([found.reported_loss, found.expected_loss, real])
        means = np.mean(losses, axis=0)
        show(n, slope, method, *(means[:2] / means[2]))


if __name__ == "__main__":
    {part.__name__: part for part in (check, search, series, expected)}[sys.argv[1]]()
