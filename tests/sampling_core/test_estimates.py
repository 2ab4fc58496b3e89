import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import sampling_core as sc
from sampling_core.chains.diagnostics import running_chain_mean
from sampling_core.estimates import (
    claimed_weighted_mean,
    counted_share,
    running_ess,
    running_mean,
    running_moments,
)


def test_the_running_mean_matches_scipy_far_from_zero():
    draws = 1e9 + np.random.default_rng(0).normal(size=50)
    running = running_mean(draws, needed=20)
    assert running.value[19] == pytest.approx(draws[:20].mean(), abs=1e-6)
    assert running.error[19] == pytest.approx(stats.sem(draws[:20]))
    assert running[18].withheld == "the run is too short (it needs about 20 samples)"
    assert running_moments(draws)[2][-1] == pytest.approx(stats.skew(draws - 1e9))


def test_draws_that_are_all_alike_get_no_error_bar():
    draws = [0.1, 0.1, 0.1, 0.7]
    weighted = claimed_weighted_mean(draws, np.log([1, 3, 2, 9]))
    for running in (running_mean(draws, needed=0), weighted):
        assert np.isnan(running.error).tolist() == [True, True, True, False]


def test_a_huge_value_of_no_weight_does_not_spoil_the_rest():
    running = claimed_weighted_mean([1e20, 1, 3], np.array([-1400.0, -1000, -1000]))
    assert (running.value[-1], running.error[-1]) == pytest.approx((2, np.sqrt(2) / 2))


def test_the_error_of_a_share_by_hand():
    share = counted_share(30, 100)
    assert (share.value, share.withheld) == (0.3, "")
    assert share.error == pytest.approx(np.sqrt(30 * 0.7**2 + 70 * 0.3**2 + 2 * 0.7**2) / 100)


@pytest.mark.parametrize("draws", [10, 30, 100, 10_000])
def test_the_interval_of_a_share_holds_whatever_the_chance(draws):
    """Exactly, by the binomial distribution, among the runs that state one."""
    hits = np.arange(draws + 1)
    share = counted_share(hits, draws)
    for chance in np.geomspace(0.01 / draws, 0.5, 400):
        among_stated = stats.binom.pmf(hits, draws, chance) * np.isfinite(share.error)
        distance = abs(share.value - chance) / share.error
        assert among_stated[distance > 1.96].sum() < 0.08 * among_stated.sum()
        assert among_stated[distance > 4].sum() < 0.005 * among_stated.sum()


@given(st.lists(st.booleans(), min_size=1, max_size=150))
def test_there_is_an_error_bar_or_a_reason_and_never_both(hits):
    for running in sc.running_share(hits), running_mean(hits), running_chain_mean(hits):
        assert np.array_equal(np.isnan(running.error), running.reasons != "")
        assert not (running.error <= 0).any()


def test_the_effective_sample_size_counts_equal_weights():
    log_weights = np.array([-np.inf, -900, -900, -np.inf])
    assert running_ess(log_weights) == pytest.approx([0, 1, 2, 2])
