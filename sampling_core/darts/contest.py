"""A grid against as many darts, each measuring the ball's share of the cube."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from sampling_core.checks import whole_number
from sampling_core.darts.ball import MAX_DIMENSION, ball_share, grid_share, points_per_axis
from sampling_core.errors import InputError
from sampling_core.estimates import Estimate, counted_share
from sampling_core.randomness import generator
from sampling_core.type_aliases import Floats, Ints, Seed

_remembered_grid_share = lru_cache(maxsize=256)(grid_share)


@dataclass(frozen=True)
class GridContest:
    """Each array has one entry per dimension."""

    dimensions: Ints
    per_axis: Ints
    points: Ints
    """How many the grid has, and so how many darts are thrown."""
    exact: Floats
    by_grid: Floats
    hits: Ints

    @property
    def by_darts(self) -> Estimate[Floats]:
        return counted_share(self.hits, self.points)

    @property
    def typical_error(self) -> Floats:
        """The standard error of the darts, relative to the exact share."""
        return np.sqrt((1 / self.exact - 1) / self.points)


def grid_against_darts(budget: int, dimensions: Iterable[int], *, rng: Seed = None) -> GridContest:
    """In each dimension, compare a grid with the same number of random points (darts).

    The grid is the finest one that has at most `budget` points.
    """
    listed = list(dimensions) if np.iterable(dimensions) else []
    if not listed:
        raise InputError("Give a list of dimensions, such as [2, 3, 10].")
    checked = [whole_number(d, "A dimension", 2, MAX_DIMENSION) for d in listed]

    per_axis = np.array([points_per_axis(budget, d) for d in checked])
    by_grid = np.array(list(map(_remembered_grid_share, per_axis.tolist(), checked)))
    points, exact = per_axis**checked, np.array([ball_share(d) for d in checked])
    # The number of hits is binomial, so we sample it directly instead of throwing every dart.
    hits = generator(rng).binomial(points, exact)
    return GridContest(np.array(checked), per_axis, points, exact, by_grid, hits)
