import numpy as np
import pytest
from arviz_stats.base import array_stats

import sampling_core as sc

NOISE = np.random.default_rng(0).standard_normal((4, 1000))


def test_ess_and_rhat_are_those_of_arviz():
    draws = NOISE.cumsum(axis=1)
    estimate = sc.chain_estimate(draws)
    assert estimate.ess == pytest.approx(array_stats.ess(draws, method="mean"))
    assert estimate.rhat == pytest.approx(array_stats.rhat(draws, method="split"))


@pytest.mark.parametrize("scale", [1e-20, 1, 1e20])
def test_independent_draws_get_the_usual_error_at_any_scale(scale):
    assert sc.chain_estimate(scale * NOISE).error / scale == pytest.approx(4000**-0.5, rel=0.1)


@pytest.mark.parametrize(
    "draws", [np.full(500, 0.1), [[0] * 500, [1] * 500], [NOISE[0], [0] * 1000]]
)
def test_a_constant_chain_is_undefined(draws):
    estimate = sc.chain_estimate(draws)
    assert estimate.withheld == "a chain has given the same value in every sample so far"
    assert np.isnan([estimate.ess, estimate.rhat, estimate.error]).all()
    assert np.isnan(sc.autocorrelation(draws, 3)).all()


@pytest.mark.parametrize(
    ("draws", "reason"),
    [
        ([1.0], "the chain has not run for long enough"),
        (NOISE[0, :40], "the chain has not run for long enough"),
        (NOISE[0].cumsum(), "the chain has not run for long enough"),
        ([0] * 50 + [1] * 50, "the chain has not run for long enough"),
        (
            NOISE + np.arange(4)[:, None],
            "the chains disagree with each other, so they may not have converged",
        ),
    ],
)
def test_an_error_bar_is_withheld_with_its_reason(draws, reason):
    estimate = sc.chain_estimate(draws)
    assert estimate.withheld == reason and np.isnan(estimate.error)


@pytest.mark.parametrize("draws", [[], [1, np.nan], [[1, 2], [3]], np.ones((2, 2, 2)), "abc"])
def test_bad_draws_are_refused(draws):
    with pytest.raises(sc.InputError):
        sc.chain_estimate(draws)
