"""The standard error of an integral. docs/integration.md gives the rules in words."""

import math
from collections.abc import Callable

import numpy as np
from scipy.special import stdtrit

from sampling_core.estimates import (
    ALIKE,
    IMAGINED_DRAWS,
    Z_95,
    Estimate,
    draws_for_skew,
    needs_about,
)
from sampling_core.integration.survey import Survey
from sampling_core.type_aliases import Floats

LEAST_VALUES = 30
"""Other means need more, but here a search also looks for the values that a short run misses."""
LEAST_SETS = 8
FEW_SETS = f"a standard error needs 2 samples in each stratum, or {LEAST_SETS} scramblings"
FEW_LARGE = (
    "a few very large values dominate the variance, so this run cannot estimate it. The integrand "
    "may have a narrow peak or a singularity. If the variance is finite, more samples will help"
)
NO_HIDDEN_PEAK = "the integrand has no peak so narrow that every sample missed it"
LARGEST_SHARE = 0.25
"""Of the sum of squared deviations, that one value may have."""


@np.errstate(all="ignore")
def integral_estimate(
    values: Floats, survey: Callable[[int, int], Survey], rounding: float, method: str
) -> Estimate[float]:
    """`values` has a row for each independent set of points. Their mean is the estimate."""
    (sets, size), n = values.shape, values.size
    means = values.mean(axis=1)
    mean = float(means.sum() / sets)

    def without_error(reason: str) -> Estimate[float]:
        return Estimate(mean, math.nan, reason)

    def too_short(needed: float) -> Estimate[float]:
        # The next run will measure another skewness, so the advice has a margin.
        return without_error(needs_about(2 * needed * (1 + (method == "antithetic")), "samples"))

    by_stratum = method == "stratified"
    if n < LEAST_VALUES:
        return too_short(LEAST_VALUES)
    if sets < (2 if by_stratum else LEAST_SETS):
        return without_error(FEW_SETS)
    found = survey(n, sets)
    if not math.isfinite(sum(found)):
        return without_error(FEW_LARGE)
    # Measuring in this unit keeps the powers of very small or large values within a float.
    unit = max(abs(mean), abs(found.lowest), abs(found.highest)) or 1.0

    # Strata are independent of each other. Otherwise only whole sets are.
    scatter = (values - values.mean(axis=0)) / size if by_stratum else (means - mean)[:, None]
    variances = ((scatter / unit) ** 2).sum(axis=0) / (sets * (sets - 1))
    variance = variances.sum() + IMAGINED_DRAWS * (found.step / unit / n) ** 2
    # A variance from few numbers is itself uncertain. Student's t allows for that (Welch's rule).
    freedom = (sets - 1) / ((variances / variance) ** 2).sum() if variance else math.inf
    error = unit * math.sqrt(variance) * stdtrit(freedom, 0.975) / Z_95

    squares, cubes, largest = _moments(values.ravel(), mean, unit)
    largest = max(largest, (found.highest - mean) / unit, (mean - found.lowest) / unit)
    if largest * unit <= rounding:
        return without_error(ALIKE)
    if not largest**2 < LARGEST_SHARE * squares:
        return without_error(FEW_LARGE)
    if n < (needed := LEAST_VALUES + draws_for_skew(cubes / squares**1.5 * math.sqrt(n))):
        return too_short(float(needed))
    return Estimate(mean, float(max(error, rounding)), assumes=NO_HIDDEN_PEAK)


def _moments(values: Floats, mean: float, unit: float) -> Floats:
    """The sums of the squared and the cubed deviations, and the largest deviation."""
    squares = cubes = largest = 0.0
    for start in range(0, len(values), 2**14):  # Pieces that stay in the processor's cache.
        deviations = (values[start : start + 2**14] - mean) * (1 / unit)
        squared = deviations * deviations
        squares += float(deviations @ deviations)
        cubes += float(squared @ deviations)
        largest = max(largest, squared.max())
    return np.array([squares, cubes, math.sqrt(largest)])
