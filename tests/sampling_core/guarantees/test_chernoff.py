import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from sampling_core import InputError
from sampling_core.guarantees.chernoff import Guarantee


def test_the_bound_asks_for_far_more_than_is_needed():
    wish = Guarantee(0.1, 0.05, np.pi / 4)
    assert wish.chernoff_samples == 1410
    assert wish.exact_failure(1410) == pytest.approx(2.1e-12, rel=0.03)
    assert wish.enough_samples() == 106


def test_the_burglary_evidence():
    assert Guarantee(0.1, 0.05, 0.002084100239).chernoff_samples == 531_004


@pytest.mark.parametrize(("epsilon", "mu"), [("0.1", "0.5"), ("0.3", "0.9"), ("0.2", "0.3")])
def test_exact_failure_counts_a_run_on_the_edge_as_failed(epsilon, mu):
    epsilon, mu = Fraction(epsilon), Fraction(mu)
    wish = Guarantee(float(epsilon), 0.05, float(mu))
    for m in [1, 2, 7, 20, 50, 100, 200]:
        failing = [k for k in range(m + 1) if abs(Fraction(k, m) - mu) >= epsilon * mu]
        expected = sum(math.comb(m, k) * mu**k * (1 - mu) ** (m - k) for k in failing)
        assert wish.exact_failure(m) == pytest.approx(float(expected), rel=1e-9)


@pytest.mark.parametrize("epsilon", [0.05, 0.13, 0.5, 0.9])
def test_enough_samples_agrees_with_trying_every_m(epsilon):
    for delta, mu in itertools.product([0.001, 0.05, 0.5], [0.03, 0.5, 0.8, 0.99]):
        wish = Guarantee(epsilon, delta, mu)
        sizes = np.arange(1, min(wish.chernoff_samples, 2 * wish.enough_samples() + 2000) + 1)
        failure = wish.exact_failure(sizes)
        assert (failure <= wish.chernoff_failure(sizes)).all()
        assert wish.enough_samples() == sizes[failure > delta].max(initial=0) + 1


@pytest.mark.parametrize(
    ("epsilon", "delta", "mu"),
    list(itertools.product([0.02, 0.3], [0.01, 0.2], [1e-9, 0.002, 0.7])),
)
def test_runs_keep_the_stated_epsilon_and_delta(epsilon, delta, mu):
    wish = Guarantee(epsilon, delta, mu)
    for m in (wish.chernoff_samples, wish.enough_samples()):
        runs = wish.run(m, runs=20_000, rng=0)
        assert (runs.failed == (abs(runs.estimates - mu) >= epsilon * mu * (1 - 1e-12))).all()
        assert wish.exact_failure(m) <= delta
        assert stats.binomtest(runs.failed.sum(), 20_000, wish.exact_failure(m)).pvalue > 1e-4
    assert wish.run(wish.enough_samples() // 4, runs=20_000, rng=0).failed.mean() > delta


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Guarantee(1, 0.05, 0.5), "epsilon"),
        (lambda: Guarantee(1e-6, 0.05, 0.5), "epsilon"),
        (lambda: Guarantee(0.1, float("nan"), 0.5), "delta"),
        (lambda: Guarantee(0.1, 0.05, "half"), "mu"),
        (lambda: Guarantee(0.1, 0.05, 1e-300), "Increase mu"),
        (lambda: Guarantee(0.1, 0.05, 0.5).exact_failure([10, 0]), "samples"),
        (lambda: Guarantee(0.1, 0.05, 0.5).run(10, runs=0), "runs"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
