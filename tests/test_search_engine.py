"""The compiled walk, against least squares on every submodel."""

import os
import shutil
import signal
import subprocess
import sys
from functools import partial
from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from support import ROOT

from testimator.families.normal import FLAT, Prior
from testimator.least_squares import Model, Response, compress, simulate_responses
from testimator.simulation.designs import correlated
from testimator.submodels import backward, exact, terms
from testimator.submodels.space import Problem, Space
from testimator.submodels.walk import Walk

SETS = [set(each) for size in (1, 2, 3) for each in combinations("abcde", size)]


def plain_space(full):
    count = full.size - 1
    return Space(full, [[i + 1] for i in range(count)], np.zeros((count, count), bool))


def noise_problem(predictors, loss="fit", responses=1):
    full, rng = (
        Model(correlated(predictors, 0.7, 150), range(predictors + 1)),
        np.random.default_rng(1),
    )
    response = simulate_responses(np.zeros(full.size), 1, 150, full, responses, rng)
    return Problem(plain_space(full), response, FLAT, loss)


def by_least_squares(x, y, kept, loss, n0):
    """Rule (14) as the paper writes it, on centred columns of which the first is the constant."""
    n, shrinkage = len(y), 1 / (1 + (n0 or 0))
    weight = x.T @ x / n if loss == "fit" else np.eye(x.shape[1])
    own, whole = np.zeros(x.shape[1]), np.linalg.lstsq(x, y)[0]
    own[kept] = np.linalg.lstsq(x[:, kept], y)[0]
    rss = np.square(y - x @ own).sum()
    variance = rss / (n - 2 - len(kept))
    if n0:
        variance = shrinkage**2 * (rss + n0 * n * y.var()) / (n - 2)
    trace = np.trace(weight[np.ix_(kept, kept)] @ np.linalg.inv(x[:, kept].T @ x[:, kept]))
    return variance * trace + shrinkage**2 * (own - whole) @ weight @ (own - whole)


@settings(max_examples=40)
@given(
    st.integers(0, 10**6), st.sampled_from(["fit", "difference"]), st.sampled_from([None, 0.02, 5])
)
def test_the_walk_agrees_with_brute_force(seed, loss, n0):
    rng = np.random.default_rng(seed)
    sets = [SETS[i] for i in rng.choice(16, 8, replace=False)]
    within = np.array([[one < other for other in sets] for one in sets])
    # The first block, after the constant, is in every model.
    ends = np.cumsum([1 + rng.integers(3), *rng.choice([1, 1, 2, 4], 8)])
    places = [list(range(*pair)) for pair in pairwise(ends)]
    n = ends[-1] + rng.integers(3, 40)
    x = rng.standard_normal((n, ends[-1])) + 2 * rng.random() * rng.standard_normal((n, 1))
    x = np.c_[np.ones(n), (x - x.mean(axis=0))[:, 1:]]
    y = x @ (rng.standard_normal(ends[-1]) * (rng.random(ends[-1]) < 0.3)) + rng.standard_normal(n)

    expected = {}
    for size in range(9):
        for gone in combinations(range(8), size):
            if not any(sets[i] < sets[j] for i in gone for j in range(8) if j not in gone):
                kept = sorted(set(range(ends[-1])).difference(*(places[i] for i in gone)))
                expected[gone] = by_least_squares(x, y, kept, loss, n0)
    assert terms.count(within) == len(terms.every(within)) == len(expected)

    triangle, one = compress(list(x.T[1:]), y)
    space = Space(Model(triangle, range(ends[-1])), places, within)
    problem = Problem(space, Response(n, one.coordinates[None], one.unexplained), Prior(n0), loss)
    for top in 1, 7, len(expected):
        done = Walk(problem, top).finish()
        found = {
            tuple(np.flatnonzero(d)): v
            for d, v in zip(done.dropped[0], done.losses[0], strict=True)
        }
        assert found == approx(
            {gone: expected[gone] for gone in sorted(expected, key=expected.get)[:top]}
        )


@given(st.integers(0, 10**6), st.integers(16, 80), st.sampled_from([None, 0.01, 5]))
def test_bounding_loses_no_model(seed, n, n0):
    rng = np.random.default_rng(seed)
    full = Model(correlated(12, rng.uniform(-0.9, 0.98), n), range(13))
    response = simulate_responses(2 * rng.standard_normal(13), 1, n, full, 2, rng)
    problem = Problem(plain_space(full), response, Prior(n0), "fit")
    few, every = Walk(problem, 5).finish(), Walk(problem, 4096).finish()
    assert len(np.unique(every.dropped[1], axis=0)) == 4096
    assert np.sort(few.losses) == approx(np.sort(every.losses)[:, :5])


@pytest.mark.parametrize("scale", [1e-95, 1e95])
def test_the_units_of_the_response_do_not_matter(scale):
    problem = noise_problem(14)
    one = problem.response
    scaled = problem.with_response(
        Response(one.n, scale * one.coordinates, scale**2 * one.unexplained)
    )
    assert (Walk(scaled, 5).finish().dropped == Walk(problem, 5).finish().dropped).all()


@pytest.mark.parametrize("method", [exact.winners, backward.winners])
@pytest.mark.parametrize("loss", ["fit", "difference"])
@pytest.mark.parametrize("predictors", [5, 12])
def test_a_batch_of_searches_is_its_members(method, loss, predictors):
    problem = noise_problem(predictors, loss, responses=6)
    dropped, reported = method(problem)
    for i, estimate in enumerate(problem.estimates(dropped)[0]):
        one = problem.member(i)
        assert list(method(one)[0][0]) == list(dropped[i])
        assert method(one)[1][0] == approx(reported[i])
        assert estimate == approx(one.loss.quantities(one.posterior(dropped[i]))[0])


@pytest.mark.parametrize(("predictors", "loss"), [(50, "fit"), (21, "difference")])
def test_a_walk_pauses_and_foresees_its_end(predictors, loss):
    problem = noise_problem(predictors, loss)
    whole = Walk(problem, 10).finish()
    halting, foreseen = Walk(problem, 10), []
    while not halting.is_done:
        halting.advance(int(whole.work / 20))
        foreseen.append(halting.foreseen_work())
    assert len(foreseen) >= 20 and (halting.dropped == whole.dropped).all()
    assert foreseen[5:] == approx([whole.work] * len(foreseen[5:]), rel=0.25)


def test_a_small_search_does_without_numba():
    job = "import sys, testimator as t; t.search(sys.argv[1], 'heat ~ .'); print(*sys.modules)"
    command = [sys.executable, "-c", job, ROOT / "examples/hald/cement.csv"]
    assert "numba" not in subprocess.check_output(command, text=True).split()


@pytest.mark.parametrize("has_home", [True, False])
def test_an_install_that_cannot_be_written_uses_the_users_cache_or_none(tmp_path, has_home):
    shutil.copy(ROOT / "src/testimator/submodels/tree.py", tmp_path)
    (tmp_path / "__pycache__").touch()  # Not even root can make a folder in its place.
    home = tmp_path / ("home" if has_home else "__pycache__")
    environment = {name: value for name, value in os.environ.items() if "NUMBA" not in name}
    environment |= {"HOME": str(home), "XDG_CACHE_HOME": str(home)}
    command = [sys.executable, "-c", "import tree; print(tree.walk.stats.cache_path)"]
    cache = subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)
    assert cache.startswith(str(home) if has_home else "None")


def test_a_long_search_shows_its_progress_and_stops_when_interrupted(tmp_path):
    rng = np.random.default_rng(0)
    table = rng.standard_normal((200, 71)).cumsum(axis=1)
    table[:, 0] = rng.standard_normal(200)
    header = ",".join(["y", *(f"x{i}" for i in range(70))])
    np.savetxt(tmp_path / "a.csv", table, delimiter=",", header=header, comments="")
    command = [sys.executable, "-m", "testimator", "search", tmp_path / "a.csv", "--full", "y ~ ."]
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # A background job ignores it.
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=heed) as child:
        try:
            assert "Searching:" in child.stderr.read(20)
            child.send_signal(signal.SIGINT)
            assert "interrupted" in child.communicate(timeout=10)[1] and child.returncode == 130
        finally:
            child.kill()
