"""A seeded slice of `make calibration`."""

import pytest

from benchmarks.calibration import LAWS, RandomModel, calibrate, failures, without_jacobian


def test_the_random_models_use_every_distribution_in_both_roles():
    models = [RandomModel(seed) for seed in range(120)]
    assert {model.likelihood.family for model in models} == LAWS.keys()
    assert {line.family for model in models for line in model.priors} == LAWS.keys()


def small(seeds, most, families=LAWS):
    """Models with few parameters are quick."""
    for seed in range(seeds):
        priors = RandomModel(seed).priors
        if sum(p.size for p in priors) <= most and all(p.family in families for p in priors):
            yield seed


@pytest.mark.slow
def test_the_ranks_are_uniform():
    results = [calibrate(seed) for seed in small(8 * len(LAWS), 5)]
    assert not failures(results)
    assert sum(bool(result.fault) for result in results) <= len(results) / 20


@pytest.mark.slow
def test_the_ranks_are_not_uniform_without_the_jacobian():
    """With these priors the broken posterior is still proper, so nothing else gives it away."""
    seeds = small(3000, 2, {"gamma", "lognormal", "inv_gamma", "weibull"})
    with without_jacobian():
        assert failures([calibrate(seed) for seed in seeds])
