"""A curve drawn by hand, as a density."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.interpolate import PchipInterpolator

from sampling_core.checks import finite_array
from sampling_core.densities.density import Density
from sampling_core.densities.typed import checked_range
from sampling_core.errors import InputError
from sampling_core.logs import log

MOST_HEIGHTS = 1000
CELLS_PER_GAP = 8


def drawn_density(heights: ArrayLike, support: tuple[float, float] = (-5, 5)) -> Density:
    """A smooth curve through evenly spaced heights, which never overshoots them."""
    y, (low, high) = finite_array(heights, "The heights"), checked_range(support)
    if y.ndim != 1 or not 2 <= len(y) <= MOST_HEIGHTS or np.isinf([low, high]).any():
        raise InputError(f"A drawn curve needs 2 to {MOST_HEIGHTS:,} heights, on a finite range.")
    if y.min() < 0 or not 1e-100 < y.max() < 1e100:
        raise InputError("A drawn curve must rise above 0 somewhere, and never go below it.")
    x, positive = np.linspace(low, high, len(y)), np.flatnonzero(y)
    curve = PchipInterpolator(x, y)
    first, last = max(positive[0] - 1, 0), min(positive[-1] + 1, len(y) - 1)
    edges = np.linspace(x[first], x[last], CELLS_PER_GAP * (last - first) + 1)
    ends = float(x[first]), float(x[last])
    return Density("drawn by hand", lambda z: log(np.maximum(curve(z), 0)), ends, edges)
