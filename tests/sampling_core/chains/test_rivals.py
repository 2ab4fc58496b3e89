"""What stands beside Gibbs on the Gaussian: mean-field, rejection and importance."""

import numpy as np
import pytest
from scipy import stats

import sampling_core as sc
from sampling_core.chains.rivals import (
    importance_rival,
    log_acceptance,
    log_weight_moment,
    rejection_rival,
    widest_variance,
)
from sampling_core.estimates import claimed_weighted_mean, running_ess


def neighbour_product(z):
    return (z[..., 1:] * z[..., :-1]).mean(axis=-1)


def test_mean_field_finds_the_mean_and_is_too_narrow():
    trace = sc.mean_field(sc.CorrelatedGaussian(0.9), sweeps=20, start=[-3, 3])
    assert trace.means[2:] / trace.means[1:-1] == pytest.approx(0.81)
    assert trace.variances == pytest.approx(0.19)


def test_mean_field_refuses_a_target_for_which_its_update_would_be_wrong():
    with pytest.raises(sc.InputError, match="CorrelatedGaussian"):
        sc.mean_field(sc.Banana(), sweeps=5, start=[0, 0])


def test_the_envelope_is_as_narrow_as_can_be():
    covariance = 0.6 ** np.abs(np.subtract.outer(range(100), range(100)))
    widest = np.linalg.eigvalsh(covariance)[-1]
    assert widest_variance(sc.CorrelatedGaussian(0.6, 100)) == pytest.approx(widest)


def test_the_weights_moments():
    target = sc.CorrelatedGaussian(0.1, 4)
    weights = np.exp(importance_rival(target, n=100_000, rng=0).log_weights)
    for power in (2, 3):
        powers = (weights / 0.99**1.5) ** power
        exact = np.exp(log_weight_moment(target, power))
        assert abs(powers.mean() - exact) < 4 * stats.sem(powers)
    assert log_weight_moment(sc.CorrelatedGaussian(0.6, 100), 2) == np.inf


def test_both_rivals_are_right_in_three_dimensions():
    target, n = sc.CorrelatedGaussian(0.3, 3), 100_000
    rejection = rejection_rival(target, n=n, rng=0)
    assert rejection.log_weights.max() <= 0
    assert stats.binomtest(rejection.kept.sum(), n, np.exp(log_acceptance(target))).pvalue > 1e-4
    kept = rejection.proposals[rejection.kept]
    assert stats.kstest(kept[:, 1], "norm").pvalue > 1e-4
    importance = importance_rival(target, n=n, rng=0)
    claimed = claimed_weighted_mean(neighbour_product(importance.proposals), importance.log_weights)
    for running in rejection.running(neighbour_product), claimed:
        assert abs(running.value[-1] - 0.3) < 4 * running.error[-1]


def test_only_gibbs_works_in_a_hundred_dimensions():
    target = sc.CorrelatedGaussian(0.6, 100)
    assert not rejection_rival(target, n=20_000, rng=0).kept.any()
    assert running_ess(importance_rival(target, n=20_000, rng=0).log_weights)[-1] < 10
    estimate = sc.gibbs_sample(target, sweeps=500, rng=0).estimate(neighbour_product, burn_in=50)
    assert abs(estimate.value - 0.6) < 4 * estimate.error < 0.05
