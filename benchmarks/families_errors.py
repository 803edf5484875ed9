"""How right the binomial and Poisson families are: python benchmarks/families_errors.py PART.

`check`: false alarms and power. `search`: agreement with fitting every submodel.
`series`: the error of the estimation loss's series, over its gauge. `expected`: the expected loss.
"""

import sys
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, rel_entr
from shared import show

import testimator
from testimator.analyses._likelihood import flat_problem
from testimator.analyses.search import Scope
from testimator.families.exponential import Sample
from testimator.formulas.frame import ModelFrame
from testimator.formulas.models import Models
from testimator.glm import estimation, integration
from testimator.glm.design import Design
from testimator.glm.newton import maximise
from testimator.glm.problem import FAMILIES
from testimator.reading.files import as_data
from testimator.submodels import entropy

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


class Hard(NamedTuple):
    n: int = 60
    predictors: int = 7
    correlation: float = 0.3
    strength: float = 0.6
    level: float = 0
    skewed: int = 0
    dummies: int = 0
    terms: str = ""
    extreme: float = 1
    n0: float | None = None
    """With a prior, the first dummy's rows have no events."""

    def draw(self, family):
        n, p, rho = self.n, self.predictors, self.correlation
        x = (1 - rho) ** 0.5 * rng.normal(size=(n, p)) + rho**0.5 * rng.normal(size=(n, 1))
        x[:, : self.skewed] = np.exp(x[:, : self.skewed])
        x[:, : self.dummies] = rng.random((n, self.dummies)) < 0.1
        signal = x @ (rng.standard_normal(p) * (np.arange(p) % 2))
        eta = self.level + self.strength * (signal - signal.mean()) / signal.std()
        means = expit(eta) if family == "binomial" else np.exp(eta - self.strength)
        y = rng.binomial(1, means) if family == "binomial" else rng.poisson(means)
        x[0, 1] *= self.extreme
        data = pd.DataFrame(x).add_prefix("x")
        factors = {"f": rng.choice(list("abc"), n), "g": rng.choice(list("abcd"), n)}
        full = "y ~ " + (self.terms or " + ".join(data.columns))
        return data.assign(y=y * (1 - x[:, 0]) if self.n0 else y, **factors), full


HARD = {
    "plain": Hard(),
    "correlation .95": Hard(correlation=0.95),
    "nearly separated": Hard(strength=3),
    "30 rows": Hard(n=30),
    "rare events": Hard(n=200, level=-3),
    "skewed predictors": Hard(skewed=4),
    "rare dummies": Hard(dummies=3),
    "factors": Hard(n=100, terms="f + g + x0 * x1 + x2 + f:x2 + x3"),
    "an extreme value": Hard(predictors=6, extreme=1e4),
    "separated, with a prior": Hard(predictors=5, dummies=1, n0=1e-3),
}


def search(runs=6, *names):
    """The best 1, 3 and 10 against all. The gap is the most by which a listed loss is too large."""
    entropy.FEW_IF_UNSTEADY = entropy.FEW  # Else most of these would have every submodel fitted.
    show("design", "searches", "agree", "gap")
    for name in names or HARD:
        design, gaps = HARD[name], []
        for family in ("binomial", "poisson") * (int(runs) // 2):
            data, full = design.draw(family)
            with suppress(testimator.InputError):
                models = Models(ModelFrame(as_data(data), [full], family=family))
                space = Scope.of(models, [], spare_rows=0).space
                problem = replace(flat_problem(models, space.full, bool(design.n0)), n0=design.n0)
                found = [
                    entropy.search(problem, space, "exact", k) for k in (1, 3, 10, space.count)
                ]
                *some, every = ([model.reported_loss for model in each.ranked] for each in found)
                gaps += [np.subtract(best, every[: len(best)]).max() for best in some]
        show(name, len(gaps), sum(gap < 1e-6 for gap in gaps), max(gaps))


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
    {part.__name__: part for part in (check, search, series, expected)}[sys.argv[1]](*sys.argv[2:])
