"""The share of the cube [-1, 1]^d that the unit ball fills: exactly, by a grid, and by darts."""

import math

import numpy as np

from sampling_core.checks import whole_number
from sampling_core.errors import InputError
from sampling_core.randomness import generator
from sampling_core.type_aliases import Floats, Seed

MAX_DIMENSION = 200
MAX_POINTS = 20_000_000


def ball_share(dimension: int) -> float:
    """The exact fraction of the cube [-1, 1]^d that lies inside the unit ball."""
    d = whole_number(dimension, "The dimension", 1, MAX_DIMENSION)
    return math.exp(d / 2 * math.log(math.pi / 4) - math.lgamma(d / 2 + 1))


def points_per_axis(budget: int, dimension: int) -> int:
    """The largest N for which a grid of N^d points has at most `budget` points."""
    budget = whole_number(budget, "The budget", 1, MAX_POINTS)
    d = whole_number(dimension, "The dimension", 1, MAX_DIMENSION)
    nearest: int = round(budget ** (1 / d))
    return nearest if nearest**d <= budget else nearest - 1


def grid_share(per_axis: int, dimension: int) -> float:
    """Divide the cube into N^d cells, and return the fraction of their midpoints in the ball."""
    per_axis = whole_number(per_axis, "The number of points per axis", 1, MAX_POINTS)
    d = whole_number(dimension, "The dimension", 1, MAX_DIMENSION)
    if per_axis**d > MAX_POINTS:
        raise InputError(f"A grid of {per_axis}^{d} points is over the limit of {MAX_POINTS:,}.")
    # Multiplied by N, the midpoints are whole numbers, so there is no rounding error.
    squares = np.arange(1 - per_axis, per_axis, 2) ** 2
    inside = np.zeros(1, dtype=np.int64)
    for _ in range(d):
        squared_distances = np.add.outer(inside, squares).ravel()
        inside = squared_distances[squared_distances <= per_axis**2]
    return float(len(inside) / per_axis**d)


def dart_distances(dimension: int, *, n: int, rng: Seed = None) -> Floats:
    """The distances from the centre of n uniform points in the cube. Up to 1 is in the ball."""
    d = whole_number(dimension, "The dimension", 1, MAX_DIMENSION)
    n = whole_number(n, "The number of darts", 1, MAX_POINTS // d)
    darts = generator(rng).uniform(-1, 1, (n, d))
    distances: Floats = np.linalg.norm(darts, axis=1)
    return distances
