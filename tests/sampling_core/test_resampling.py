"""Resampling, and draws by the cumulative curve."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import sampling_core as sc
from sampling_core.logs import log
from sampling_core.resampling import expected_distinct

WEIGHTS = np.array([0, 3, 0, 0.5, 1, 7, 0.25, 0])
SHARES = WEIGHTS / WEIGHTS.sum()


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.integers(0, 9), min_size=1, max_size=9).filter(any), st.integers(1, 30))
def test_each_pointer_copies_the_piece_under_it(weights, n):
    ends = np.cumsum(weights) / sum(weights)
    for scheme in ("multinomial", "systematic"):
        parents, pointers = sc.resample(log(np.array(weights, float)), n, scheme=scheme, rng=n)
        assert parents.tolist() == [min(np.flatnonzero(ends > u)) for u in pointers]
    copies = np.bincount(parents, minlength=len(weights))
    assert (abs(copies - n * np.divide(weights, sum(weights))) < 1).all()


@pytest.mark.parametrize("scheme", ["multinomial", "systematic"])
def test_copies_are_right_on_average_even_for_tiny_weights(scheme):
    rng = np.random.default_rng(0)
    runs = [sc.resample(log(WEIGHTS) - 5000, 5, scheme=scheme, rng=rng) for _ in range(5000)]
    counts = np.bincount(np.concatenate([run.parents for run in runs]), minlength=len(WEIGHTS))
    assert not counts[WEIGHTS == 0].any()
    assert stats.chisquare(counts[WEIGHTS > 0], 25_000 * SHARES[WEIGHTS > 0]).pvalue > 1e-4
    distinct = [run.distinct for run in runs]
    assert abs(np.mean(distinct) - expected_distinct(SHARES, 5)[scheme]) < 4 * stats.sem(distinct)


def test_equal_weights_lose_a_third_at_random_and_none_to_a_comb():
    assert expected_distinct(np.full(1000, 1e-3), 1000)["multinomial"] == pytest.approx(632.3, 1e-4)
    assert sc.resample(np.zeros(1000), rng=1).distinct == 1000


@pytest.mark.parametrize(
    ("logs", "words"),
    [
        ([-np.inf] * 2, "Every weight is 0"),
        ([0, np.nan], "NaN"),
        ([[0]], "one row"),
        ("a", "one row"),
    ],
)
def test_weights_that_are_none_are_refused(logs, words):
    with pytest.raises(sc.InputError, match=words):
        sc.resample(logs)


@pytest.mark.parametrize("known", [stats.expon(), stats.cauchy(), stats.beta(0.5, 2)])
def test_a_draw_is_the_quantile_of_its_uniform(known):
    draws = sc.inverse_sample(known, 2000, rng=1)
    assert known.cdf(draws.samples) == pytest.approx(draws.u, abs=1e-6)


def test_a_low_guess_at_z_cuts_off_the_right():
    draws = sc.inverse_sample(stats.norm(), 2000, guess=0.5, rng=1)
    assert -0.01 < draws.samples.max() < 0 and draws.running().last.withheld


def test_draws_from_a_table_fit_it():
    counts = np.bincount(sc.table_sample(WEIGHTS, 100_000, rng=1).samples, minlength=len(WEIGHTS))
    assert stats.chisquare(counts[WEIGHTS > 0], 1e5 * SHARES[WEIGHTS > 0]).pvalue > 1e-4
