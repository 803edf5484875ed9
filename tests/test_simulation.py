import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy import stats

from testimator.adequacy.residuals import Regression
from testimator.papers.spanos import combined, t_test
from testimator.simulation import tally


def test_pooled_shards_give_the_mean_and_standard_error_of_all_values():
    seen = []

    def study(rng, replicates):
        values = rng.standard_normal(replicates)
        seen.extend(values[values > -1])
        yield tally.Observation("table", {"row": 1}, {"x": np.where(values > -1, values, np.nan)})

    shards = [tally.run(study, tally.generator(0, "study", shard), 4500) for shard in range(3)]
    (row,) = tally.pool(shards)["table"].itertuples()
    assert (row.replicates, row.x, row.x_se) == approx(
        (len(set(seen)), np.mean(seen), stats.sem(seen))
    )


@pytest.mark.parametrize("n", [5, 100])
def test_the_inversion_gives_the_noncentral_t_under_independence(n):
    shifts, bound = np.array([-0.2, 0, 0.1, 0.3, 1]), t_test.critical_value(n)
    assert t_test.exact(n, 0, shifts, bound) == approx(
        stats.nct.sf(bound, n - 1, n**0.5 * shifts), abs=1e-10
    )


def test_the_dynamic_model_is_stationary_from_its_first_value():
    x, y = combined.draw(np.random.default_rng(0), 40_000, 40, 0.7, [1, 0.5, 0.6])
    assert np.cov(x[:, 0], y[:, 0]) == approx(np.cov(x[:, -1], y[:, -1]), rel=0.04)
    assert y[:, 0].mean() == approx(y[:, -1].mean(), abs=4 * y.std() * (2 / 40_000) ** 0.5)


def test_batched_estimators_agree_with_statsmodels():
    x, y = combined.draw(np.random.default_rng(0), 3, 100, 0.7, [1, -0.6, 0.6])
    found, residuals = combined.estimators(x, y), Regression.of_batch(y[:, 1:], x[:, 1:]).residuals
    for i in range(3):
        rho = sm.OLS(residuals[i, 1:], residuals[i, :-1]).fit().params[0]
        static = y[i, 1:], sm.add_constant(x[i, 1:])
        peers = {
            "OLS": sm.OLS(*static),
            "GLS": sm.GLS(*static, sigma=t_test.correlations(100, rho)),
            "fitting (25)": sm.OLS(y[i, 1:], np.c_[static[1], x[i, :-1], y[i, :-1]]),
        }
        for name, peer in peers.items():
            estimate, width = found[name]
            assert [estimate[i] - width[i], estimate[i] + width[i]] == approx(
                peer.fit().conf_int()[1]
            )
