"""Mean-field coordinate ascent (Bishop, section 10.1.2): fit q(z) = q₁(z₁) q₂(z₂) ... to p."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from sampling_core.chains.driver import checked
from sampling_core.chains.targets import CorrelatedGaussian
from sampling_core.checks import MAX_NUMBERS, check_size, check_type, whole_number
from sampling_core.type_aliases import Floats


@dataclass(frozen=True)
class MeanFieldTrace:
    means: Floats
    """(sweeps + 1, dimensions): the start, then the factors' means after each sweep."""
    variances: Floats
    """(dimensions,): the factors' variances, which their first update settles."""


def mean_field(target: CorrelatedGaussian, *, sweeps: int, start: ArrayLike) -> MeanFieldTrace:
    """Fit a mean-field approximation, with one independent factor for each coordinate.

    For a Gaussian target, the best factor for one coordinate is its conditional distribution, given
    the means of the other factors. So the update is like a Gibbs sweep, but it takes the mean of
    each conditional distribution instead of sampling from it.
    """
    check_type(target, CorrelatedGaussian, "The target", "CorrelatedGaussian(0.9)")
    sweeps = whole_number(sweeps, "The number of sweeps", 1, MAX_NUMBERS)
    check_size(sweeps * target.dimensions)

    m = checked(start, target, chains=1)[0].tolist()
    means, variances = [m.copy()], np.empty(target.dimensions)
    for _ in range(sweeps):
        for axis in range(target.dimensions):
            factor = target.conditional(axis, m)
            m[axis], variances[axis] = factor.mean, factor.sd**2
        means.append(m.copy())
    return MeanFieldTrace(np.array(means), variances)
