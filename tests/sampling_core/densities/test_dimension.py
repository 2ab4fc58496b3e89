import numpy as np
import pytest
from scipy import stats

import sampling_core as sc
from sampling_core.densities.dimension import (
    gaussian_log_weights,
    gaussian_rejection,
    importance_by_dimension,
    rejection_by_dimension,
)


def test_known_values():
    assert 1 / sc.gaussian_acceptance(1000, 1.01) == pytest.approx(20_959, abs=0.5)
    shares = [sc.gaussian_ess_share(dimension, 1.2) for dimension in (1, 10, 50, 100)]
    assert shares == pytest.approx([0.952174, 0.612582, 0.086262, 0.007441], abs=1e-6)


def test_weights_follow_the_same_law_as_from_whole_vectors():
    z = np.random.default_rng(0).normal(0, 1.2, (20_000, 30))
    whole = (stats.norm.logpdf(z) - stats.norm.logpdf(z, 0, 1.2)).sum(axis=1)
    assert stats.ks_2samp(whole, gaussian_log_weights(30, 1.2, 100_000, rng=1)).pvalue > 1e-4


@pytest.mark.parametrize("dimension", [1, 100, 1000])
def test_acceptance_meets_the_exact_rate(dimension):
    kept = gaussian_rejection(dimension, 1.01, 500_000, rng=2)
    assert stats.binomtest(kept.sum(), 500_000, 1.01**-dimension).pvalue > 1e-4


@pytest.mark.parametrize("arguments", [(0, 1.1, 5), (3, 0.9, 5), (3, np.nan, 5), (3, 1.1, -1)])
def test_bad_input_is_refused(arguments):
    with pytest.raises(sc.InputError):
        gaussian_rejection(*arguments)


@pytest.mark.parametrize("sample", [rejection_by_dimension, importance_by_dimension])
@pytest.mark.parametrize("dimensions", [[], [0, 1], [3, 2], [1.5], ["2"], range(1, 10_000)])
def test_bad_dimensions_are_refused(sample, dimensions):
    with pytest.raises(sc.InputError):
        sample(dimensions, 1.1, n=100_000)
