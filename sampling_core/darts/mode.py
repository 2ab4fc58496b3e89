"""The mode of a density, estimated by the draw at which it is highest."""

import numpy as np
from numpy.typing import ArrayLike

from sampling_core.errors import InputError
from sampling_core.estimates import Estimate, Running
from sampling_core.type_aliases import Ints


def best_so_far(heights: ArrayLike) -> Ints:
    """After each sample, the index of the sample with the highest density (or log density) yet."""
    is_record = np.equal(heights, np.maximum.accumulate(heights))
    return np.maximum.accumulate(np.arange(len(is_record)) * is_record)


def running_mode(draws: ArrayLike, heights: ArrayLike) -> Running:
    """After each sample, the sample with the highest density so far. It has no standard error."""
    if np.ndim(draws) != 1 or np.shape(draws) != np.shape(heights):
        raise InputError("Give a list of samples, and one density for each sample.")
    best = np.asarray(draws, dtype=float)[best_so_far(heights)]
    return Estimate(best, best).withhold("this estimate is a single sample, not an average")
