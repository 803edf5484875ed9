from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from testimator import InputError, draws
from testimator.simulation.processes import markov

N = 20_000


@pytest.fixture
def samples():
    rng = np.random.default_rng(0)
    full = pd.DataFrame({"a": rng.normal(1, 2, N), "b": rng.normal(0.5, 1, N)})
    return full, pd.DataFrame({"a": rng.normal(1.5, 1, N)})


@pytest.mark.parametrize(
    ("loss", "margin"), [("squared", 5 - 1.5), ("absolute", 2 * (2 / np.pi) ** 0.5 - 1)]
)
def test_normal_posteriors_have_their_known_margin(samples, loss, margin):
    decision = draws(*samples, loss)
    assert decision.margin == approx(margin, abs=3 * decision.margin_se)
    assert decision.zero_in_reduced == ["b"] and not decision.within_monte_carlo_error


def test_an_asymmetric_loss_has_the_reduced_estimate_as_truth(samples):
    def pinball(theta, estimate):
        return np.maximum(0.9 * (theta - estimate), 0.1 * (estimate - theta)).sum(axis=-1)

    decision = draws(*samples, pinball, parameters="a")
    wide, narrow = (np.quantile(sample["a"], 0.9) for sample in samples)
    assert list(decision.to_frame().loc["a", ["full", "reduced"]]) == approx(
        [wide, narrow], abs=0.01
    )
    assert decision.losses.selection.reduced == approx(0.1 * (wide - narrow), abs=0.002)
    assert decision.loss_full == approx(2 * stats.norm.pdf(stats.norm.ppf(0.9)), rel=0.02)


def test_a_loss_written_for_one_draw_works_too(samples):
    few = [sample.head(200) for sample in samples]
    own = draws(*few, lambda theta, at: (theta[0] - at[0]) ** 2 + (theta[1] - at[1]) ** 2)
    assert (own.margin, own.margin_se) == approx(
        (draws(*few).margin, draws(*few).margin_se), rel=1e-3
    )


@pytest.mark.parametrize("loss", ["squared", "absolute"])
@pytest.mark.parametrize("rho", [0, 0.9])
def test_the_monte_carlo_error_is_the_spread_over_reruns(loss, rho):
    chains = markov(np.random.default_rng(0).standard_normal((150, 3, 4000)), rho)
    runs = [draws({"a": a, "b": b + 1}, {"a": c + 0.5}, loss) for a, b, c in chains]
    spread = np.std([run.margin for run in runs], ddof=1)
    assert np.mean([run.margin_se for run in runs]) == approx(spread, rel=3 / (2 * 149) ** 0.5)


def test_a_close_call_says_so(samples):
    assert "too few to tell the models apart" in " ".join(
        repr(draws(samples[0], samples[0])).split()
    )


def stan(frame, sampled, warm_up=0):
    table = pd.concat([frame.head(warm_up) + 100, frame]).assign(lp__=-7.0, energy__=3.0)
    header, *rows = table.to_csv(index=False).splitlines()
    settings = [f"#     num_warmup = {warm_up}", f"#     save_warmup = {int(warm_up > 0)}"]
    adapted = ["# Diagonal elements of inverse mass matrix:", "# " + ", ".join(["0.5"] * sampled)]
    return "\n".join(
        [*settings, header, *rows[:warm_up], *adapted, *rows[warm_up:], "# Elapsed: 1 s"]
    )


def test_stan_files_give_what_their_parameters_give(samples, save):
    full, reduced = (sample.head(400) for sample in samples)
    noisy = full.assign(**{"log_lik.1": full.a * 9, "y_rep.1": full.b * 9})
    chains = [save(stan(noisy[i : i + 200], 2, warm_up=50), f"full-{i}.csv") for i in (0, 200)]
    decision = draws(chains, save(stan(reduced, 1)))
    assert decision.margin == approx(draws(full, reduced).margin)
    non_centred = full.rename(columns={"b": "b_tilde"}).assign(b=1.0)
    with pytest.raises(InputError, match="b may be derived"):
        draws(save(stan(non_centred, 2), "derived.csv"), reduced)
    with pytest.raises(InputError, match="ratio may be derived or generated"):
        draws(save(stan(full.assign(ratio=1.0), 2), "extra.csv"), reduced)


def test_vectors_of_different_lengths_need_a_map(samples):
    full, reduced = (
        samples[0].set_axis(["beta.1", "beta.2"], axis=1),
        samples[1].set_axis(["beta.1"], axis=1),
    )
    with pytest.raises(InputError, match="'beta' has 2 elements"):
        draws(full, reduced)
    assert draws(full, reduced, map="beta.1=beta.1,beta.2=0").margin == approx(
        draws(*samples).margin
    )
    assert draws(full, reduced, map="beta[2]=beta[1],beta[1]=0").zero_in_reduced == ["beta[1]"]
    with pytest.raises(InputError, match="mu has no match"):
        draws(samples[0], samples[1].rename(columns={"a": "mu"}))


class Variable:
    """As much of xarray's interface as an ArviZ posterior needs."""

    def __init__(self, values, **coordinates):
        self.values, self.shape, self.coordinates = values, values.shape, coordinates
        self.dims = ("chain", "draw", *coordinates)

    def transpose(self, *_):
        return self

    def __getitem__(self, dimension):
        return self.coordinates[dimension]

    def __array__(self, dtype=None, copy=None):
        return self.values


def test_arviz_objects_are_matched_by_coordinate(samples):
    def inference(frame):
        beta = Variable(frame.to_numpy().reshape(4, N // 4, -1), term=list(frame))
        sizes = {"chain": 4, "draw": N // 4}
        return SimpleNamespace(posterior=SimpleNamespace(data_vars={"beta": beta}, sizes=sizes))

    decision = draws(*map(inference, samples))
    assert decision.margin == approx(draws(*samples).margin)
    assert decision.zero_in_reduced == ["beta[b]"]
