from itertools import pairwise

import numpy as np
import pytest
from scipy import stats

from sampling_core import InputError, nested_darts
from sampling_core.counting.nested import nested_regions


@pytest.mark.parametrize(("probability", "stages"), [(1e-9, 9), (0.26**5, 5), (0.26, 1)])
def test_regions_are_nested_and_end_at_the_probability(probability, stages):
    regions = nested_regions(probability, stages)
    assert regions[0].reach < 1
    assert regions[-1].area / 4 == pytest.approx(probability)
    assert all(outer.contains(inner.outline(720)).all() for outer, inner in pairwise(regions))


def test_each_ratio_replays_from_the_darts():
    run, regions = nested_darts(1e-9, 9, n=300, rng=0), nested_regions(1e-9, 9)
    for stage, region in enumerate(regions):
        assert run.ratios[stage] == region.contains(run.points[stage]).mean()
        assert stage == 0 or regions[stage - 1].contains(run.points[stage]).all()


def test_one_in_a_billion_is_unbiased_and_covered():
    runs = [nested_darts(1e-9, 9, n=400, rng=seed) for seed in range(200)]
    assert stats.ttest_1samp([run.estimate for run in runs], 1e-9).pvalue > 1e-4
    missed = sum(not low <= 1e-9 <= high for low, high in (run.interval for run in runs))
    assert stats.binomtest(missed, 200, 0.05).pvalue > 1e-4


def test_a_stage_that_no_dart_passes_ends_the_run_without_an_error_bar():
    run = nested_darts(1e-12, 2, n=100, rng=0)
    assert run.ratios.tolist() == [0] and run.estimate == 0 and np.isnan(run.standard_error)


@pytest.mark.parametrize(
    ("probability", "stages", "n", "cause"),
    [(0.1, 9, 100, "probability"), (np.nan, 2, 100, "probability"), (1e-9, 0, 100, "stages")],
)
def test_bad_input_is_named(probability, stages, n, cause):
    with pytest.raises(InputError, match=cause):
        nested_darts(probability, stages, n=n)
