"""The same draws, in every format, give the same decision."""

from collections import UserDict
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from testimator import InputError, draws

N = 400
A, B, C, NOISE = np.random.default_rng(0).standard_normal((4, N))
FULL, REDUCED = pd.DataFrame({"a": 2 * A + 1, "b": B + 0.5}), pd.DataFrame({"a": C + 1.5})
MARGIN = approx(draws(FULL, REDUCED).margin)
CHAIN, DRAW = np.divmod(np.arange(N), N // 4)


def stan(frame, sampled=0, above=(), **settings):
    """A file as CmdStan writes it; `above` are the rows that come before the draws."""
    leading = {"lp__": -7.0, "accept_stat__": 0.9} | ({"stepsize__": 0.5} if sampled else {})
    table = pd.concat([frame.head(len(above)) + 100, frame])
    header, *rows = table.assign(**leading)[[*leading, *frame]].to_csv(index=False).splitlines()
    comments = [f"#     {k} = {v} (Default)" for k, v in ({"method": "sample"} | settings).items()]
    matrix = ["# Diagonal elements of inverse mass matrix:", "# " + ", ".join(["0.5"] * sampled)]
    adapted = ["# Adaptation terminated", *matrix] if sampled else []
    lines = [*comments, header, *rows[: len(above)], *adapted, *rows[len(above) :]]
    return "\n".join([*lines, "# ", "#  Elapsed Time: 0.1 seconds (Warm-up)", "# "])


def test_stan_chains_lose_their_warm_up_and_generated_quantities(save):
    noisy = FULL.assign(**{"log_lik.1": 9 * A, "y_rep.1": np.inf})
    settings = {"num_warmup": 99, "thin": 2, "save_warmup": "true"}
    chains = [
        save(stan(noisy[i : i + 200], 2, range(50), **settings), f"{i}.csv") for i in (0, 200)
    ]
    decision = draws(chains, save(stan(REDUCED, 1, num_warmup=50, save_warmup=0)))
    assert decision.margin == MARGIN
    assert set(decision.to_dict()["left_out"]["full"]) == {
        *("lp__", "accept_stat__", "stepsize__", "log_lik[1]", "y_rep[1]")
    }
    fit = SimpleNamespace(runset=SimpleNamespace(csv_files=chains))
    assert draws(fit, REDUCED).margin == MARGIN


@pytest.mark.parametrize(
    ("above", "settings"),
    [
        ([0], {"method": "variational"}),
        ([], {"method": "laplace"}),
        ([], {"method": "pathfinder"}),
        ([], {"algorithm": "fixed_param", "save_warmup": 1, "num_warmup": 100}),
        ([], {"algorithm": "hmc", "save_warmup": 1, "num_warmup": 100}),
    ],
)
def test_stan_method_says_which_rows_are_draws(save, above, settings):
    assert draws(save(stan(FULL, 0, above, **settings)), REDUCED).margin == MARGIN


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (stan(FULL, method="optimize"), "steps of an optimiser"),
        (stan(FULL, method="generate_quantities"), "a, b may be derived or generated"),
        (stan(FULL.assign(ratio=A), 2), "ratio may be derived"),
        (stan(FULL.assign(b=np.where(DRAW == 6, np.nan, B)), 2), "'b' has no value in draw 7"),
        (FULL.head(5).to_csv(), "at least 20 draws"),
        (FULL.add_prefix("X1.").to_csv(), "side by side"),
        ("variable,mean,rhat\na,1.5,1.01\nb,0.5,1.0\n", "a summary of draws"),
    ],
    ids=lambda value: value[-20:],
)
def test_what_is_no_sample_is_refused(save, content, message):
    with pytest.raises(InputError, match=message):
        draws(save(content), REDUCED)


def test_what_stan_samples_is_a_parameter_under_any_name(save):
    full = FULL.set_axis(["deviance", "y_hat"], axis=1)
    reduced = REDUCED.set_axis(["deviance"], axis=1)
    assert draws(save(stan(full, 2)), save(stan(reduced, 1), "reduced.csv")).margin == MARGIN


def test_complex_parameters_go_by_their_variable(save):
    full = FULL.set_axis(["z.real", "z.imag"], axis=1).assign(other=NOISE)
    reduced = REDUCED.set_axis(["z.real"], axis=1)
    assert draws(save(stan(full, 3)), reduced, parameters="z").margin == MARGIN
    assert draws({"z": FULL.a + 1j * FULL.b}, reduced).margin == MARGIN


def test_brms_loses_its_priors_and_copies():
    extras = ["Intercept", "prior_b", "prior_Intercept", "z_1[1,1]", "lprior", "lp__"]
    counters = {".chain": CHAIN + 1, ".iteration": DRAW + 1, ".draw": np.arange(N) + 1}
    full, reduced = (
        each.rename(columns={"a": "b_Intercept", "b": "b_pred"}).assign(
            **dict.fromkeys(extras, NOISE), **counters
        )
        for each in (FULL, REDUCED)
    )
    decision = draws(full, reduced)
    assert decision.margin == MARGIN and list(decision.left_out["reduced"]) == [*extras, *counters]
    assert draws(full, reduced, parameters="Intercept").parameters == ["Intercept"]


def test_words_and_empty_counters_are_left_out(save):
    extras = {".chain": np.nan, ".iteration": np.nan, ".draw": range(N), "model": "wide"}
    decision = draws(save(FULL.assign(**extras).to_csv(index=False, na_rep="NA")), REDUCED)
    assert decision.margin == MARGIN and set(decision.left_out["full"]) == set(extras)


def dataset(frame, **more):
    by_chain = {name: np.reshape(each, (4, -1)) for name, each in (dict(frame) | more).items()}
    variables = {name: (("chain", "draw"), each) for name, each in by_chain.items()}
    return xr.Dataset(variables, {"chain": range(4), "draw": range(N // 4)})


class InferenceData(UserDict):
    """ArviZ 0.x's container is a mapping of groups."""

    def add_groups(self): ...


FORMS = {
    "Dataset": dataset,
    "DataTree": lambda frame: xr.DataTree.from_dict({"posterior": dataset(frame)}),
    "InferenceData": lambda frame: InferenceData(posterior=dataset(frame), prior=None),
    "extracted": lambda frame: dataset(frame).stack(sample=("chain", "draw")),
    "shuffled": lambda frame: dataset(frame).stack(sample=("draw", "chain")),
    "transposed": lambda frame: dataset(frame).transpose(),
    "xarray's frame": lambda frame: dataset(frame).to_dataframe(),
    "draws": lambda frame: {name: each.to_numpy() for name, each in frame.items()},
    "chains": lambda frame: {name: each.to_numpy() for name, each in dataset(frame).items()},
}


@given(
    st.sampled_from(list(FORMS)),
    st.sampled_from(list(FORMS)),
    st.permutations(["X", "iteration", "index", "Intercept", "prior_scale", "n_eff", "step"]),
)
def test_any_container_and_any_name(full, reduced, names):
    named = (each.set_axis(names[: each.shape[1]], axis=1) for each in (FULL, REDUCED))
    decision = draws(FORMS[full](next(named)), FORMS[reduced](next(named)))
    assert decision.margin == MARGIN and decision.parameters == names[:2]


def test_lp_and_deviance_are_parameters_in_arviz_but_not_from_jags():
    names = {"a": "lp", "b": "deviance"}
    full, reduced = (dataset(each.rename(columns=names)) for each in (FULL, REDUCED))
    assert draws(full, reduced).margin == MARGIN
    jags = draws(FULL.assign(deviance=NOISE, X=np.arange(N), chain=CHAIN), REDUCED)
    assert draws(dict(FULL, iteration=range(N)), REDUCED).margin == MARGIN
    assert jags.margin == MARGIN and list(jags.left_out["full"]) == ["deviance", "X", "chain"]


def test_one_chain_and_a_netcdf_file(tmp_path, command):
    tree = xr.DataTree.from_dict({"posterior": dataset(FULL), "sample_stats": dataset(REDUCED)})
    assert draws(tree.sel(chain=1), REDUCED).margin == approx(draws(FULL[100:200], REDUCED).margin)
    tree.to_netcdf(tmp_path / "full.nc")
    dataset(REDUCED).to_netcdf(tmp_path / "reduced.nc")
    files = "--full", tmp_path / "full.nc", "--reduced", tmp_path / "reduced.nc"
    assert command("draws", *files, "--json")[1]["margin"] == MARGIN
    with pytest.raises(InputError, match="no posterior group, only prior"):
        draws(xr.DataTree.from_dict({"prior": dataset(FULL)}), REDUCED)


def vector(frame, labels, **second_axis):
    values = frame.to_numpy().reshape(4, N // 4, -1)
    beta = xr.DataArray(values, dims=["chain", "draw", "term"], coords={"term": labels})
    return beta.expand_dims(second_axis, -1 if second_axis else None).to_dataset(name="beta")


def test_arrays_are_matched_by_label_and_copies_left_out():
    full, reduced = vector(FULL[["b", "a"]], ["b", "a"]), vector(REDUCED, ["a"])
    decision = draws(full.assign(beta_log__=full.beta), reduced.beta)
    assert decision.margin == MARGIN and decision.zero_in_reduced == ["beta[b]"]
    assert decision.left_out["full"]["beta_log__[a]"] == "a transformed copy"
    assert draws(vector(FULL, [2019, 2020]), vector(REDUCED, [2019])).margin == MARGIN
    as_arviz_writes = {
        "('posterior', 'beta[0]', 'a')": FULL.a,
        "('posterior', 'beta[1]', 'b')": B + 0.5,
    }
    table = pd.DataFrame(as_arviz_writes | {"('sample_stats', 'energy')": NOISE})
    assert draws(table, reduced).margin == MARGIN


@pytest.mark.parametrize(
    ("full", "reduced", "message"),
    [
        (vector(FULL, [0, 1], g=["u"]), vector(REDUCED, [0], g=["u"]), "which is which"),
        (vector(FULL, ["a", "b"]), vector(REDUCED, [0]), "which is which"),
        (vector(FULL, [0, 1]), vector(FULL, [1, 2]), "which is which"),
        (FULL.to_numpy(), REDUCED.to_numpy(), "which is which"),
        (vector(FULL, ["a", "a"]), REDUCED, r"several columns are named beta\[a\]"),
        (vector(FULL, [0, 1]).to_dataframe(), REDUCED, "long data"),
        (vector(FULL, [0, 1]).to_dataframe().reset_index(), REDUCED, "long data"),
        ({"a": np.ones((8, 100)), "b": np.ones((1, 100))}, REDUCED, "share a first axis"),
        ({"a": np.ones((32, 100))}, REDUCED, "chains or draws"),
        (FULL, REDUCED.rename(columns={"a": "mu"}), "mu has no match"),
    ],
)
def test_what_cannot_be_paired_is_asked_about(full, reduced, message):
    with pytest.raises(InputError, match=message):
        draws(full, reduced)


def test_numbered_vectors_of_different_lengths_need_a_map():
    full, reduced = FULL.set_axis(["beta.1", "beta.2"], axis=1), {"beta.1": REDUCED.a}
    with pytest.raises(InputError, match="'beta' has 2 elements"):
        draws(full, reduced)
    assert draws(full, reduced, map="beta.1=beta.1,beta.2=0").margin == MARGIN
    assert draws(full, reduced, map="beta[2]=beta[1],beta[1]=0").zero_in_reduced == ["beta[1]"]
