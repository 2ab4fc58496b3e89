"""Where a broken chain on a line ends up: points, and the probability of each."""

import numpy as np

from sampling_core.chains.target import Line
from sampling_core.type_aliases import Floats

Limit = tuple[Floats, Floats]


def _even(target: Line, reach: float = 0.25) -> Floats:
    ((low, high),) = target.window + np.diff(target.window) * [-reach, reach]
    low, high = np.clip([low, high], *target.density.support)
    edges = np.linspace(low, high, 301)
    return np.asarray((edges[1:] + edges[:-1]) / 2)


def without_repeats(target: Line, step: float) -> Limit:
    """Each point of a random walk counts only as often as the chain moves on from it."""
    z = _even(target)
    p = target.density.pdf(z)
    moves = np.minimum.outer(p, p) * np.exp(-0.5 * (np.subtract.outer(z, z) / step) ** 2)
    return z, moves.sum(axis=1) / moves.sum()


def without_hastings(target: Line) -> Limit:
    """A walk that multiplies is symmetric in log z, so it follows p(z)/z."""
    z = _even(target)
    p = target.density.pdf(z) / z
    return z, p / p.sum()


def uncorrected_gaussian(target: Line, step: float) -> Limit:
    """Langevin's moves on a Gaussian, all taken, have a variance too large by 1/(1 − ε²/4σ²)."""
    z, variance = _even(target, 0.6), target.density.sd**2
    p = np.exp(-0.5 * (z - target.density.mean) ** 2 / variance * (1 - step**2 / variance / 4))
    return z, p / p.sum()
