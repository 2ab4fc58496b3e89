"""The coin's posterior, heavy tails, the grid against darts, and the best draw."""

import numpy as np
import pytest
from scipy import stats

import sampling_core as sc
from sampling_core.darts.ball import grid_share
from sampling_core.darts.coin import coin_sample
from sampling_core.darts.contest import grid_against_darts
from sampling_core.darts.mode import best_so_far, running_mode
from sampling_core.darts.tails import tails_sample


def test_the_coins_draws_and_exact_answers_follow_prior_times_likelihood():
    coin = coin_sample(3, 1, prior=2.5, n=100_000, rng=0)
    theta = np.linspace(0, 1, 100_001)
    product = stats.beta.pdf(theta, 2.5, 2.5) * stats.binom.pmf(3, 4, theta)
    below = product.cumsum() / product.sum()
    assert stats.kstest(coin.theta, lambda x: np.interp(x, theta, below)).pvalue > 1e-4
    assert coin.exact_mode == pytest.approx(theta[product.argmax()], abs=1e-5)
    assert coin.exact_mean == pytest.approx(np.average(theta, weights=product))
    assert coin.maximum_likelihood == 0.75


@pytest.mark.parametrize(("freedom", "heavy"), [(1, stats.cauchy), (1.5, stats.t(1.5))])
def test_light_and_heavy_tails_fit_their_densities(freedom, heavy):
    draws = tails_sample(freedom, n=25_000, runs=4, rng=0)
    assert draws.light.shape == draws.heavy.shape == (4, 25_000)
    assert stats.kstest(draws.light.ravel(), stats.norm.cdf).pvalue > 1e-4
    assert stats.kstest(draws.heavy.ravel(), heavy.cdf).pvalue > 1e-4


def test_more_draws_extend_every_run():
    short, long = (tails_sample(1, n=n, runs=3, rng=2) for n in (10, 50))
    assert (long.light[:, :10] == short.light).all() and (long.heavy[:, :10] == short.heavy).all()


def test_the_grid_and_the_darts_have_the_same_number_of_points():
    contest = grid_against_darts(10_000, [2, 3, 20], rng=0)
    assert contest.per_axis.tolist() == [100, 21, 1]
    assert contest.points.tolist() == [10_000, 9261, 1]
    assert contest.by_grid.tolist() == [grid_share(100, 2), grid_share(21, 3), 1]


def test_the_darts_scatter_by_their_typical_error():
    contest = grid_against_darts(10_000, [3] * 5000, rng=0)
    misses = (contest.by_darts.value / contest.exact - 1) / contest.typical_error
    assert abs(misses.mean()) < 4 / 5000**0.5
    assert abs(misses.std() - 1) < 4 / 10_000**0.5


def test_the_mode_is_the_highest_draw_so_far_and_has_no_error_bar():
    heights = [-np.inf, 2, 1, 3, 0]
    assert best_so_far(heights).tolist() == [0, 1, 1, 3, 3]
    mode = running_mode([10, 20, 30, 40, 50], heights)
    assert mode.value.tolist() == [10, 20, 20, 40, 40]
    assert np.isnan(mode.error).all() and "a single sample" in mode.doubt


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: coin_sample(0, 0, n=5), "no tosses"),
        (lambda: coin_sample(-1, 2, n=5), "number of heads"),
        (lambda: coin_sample(1, 0.5, n=5), "number of tails"),
        (lambda: coin_sample(1, 2, prior=0, n=5), "prior"),
        (lambda: coin_sample(1, 2, n=0), "number of samples"),
        (lambda: coin_sample(1, 2, n=5, rng=-1), "rng"),
        (lambda: tails_sample(np.nan, n=5), "degrees of freedom"),
        (lambda: tails_sample(1, n="5"), "number of samples"),
        (lambda: tails_sample(1, n=10**6, runs=10**6), "number of runs"),
        (lambda: grid_against_darts(0, [2]), "budget"),
        (lambda: grid_against_darts(100, 3), "list of dimensions"),
        (lambda: grid_against_darts(100, []), "list of dimensions"),
        (lambda: grid_against_darts(100, [1]), "dimension must"),
        (lambda: running_mode([1, 2], [1]), "one density for each"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(sc.InputError, match=cause):
        call()
