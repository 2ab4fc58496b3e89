"""Searches an integrand on the unit cube for jumps and peaks that the samples may have missed."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sampling_core.densities.formula.spikes import Suspect
from sampling_core.functions import Function
from sampling_core.integration.methods import sobol
from sampling_core.type_aliases import Floats

LEAST_SEARCHED = 1024
"""A shorter run is compared with the values at this many other points."""
RARE = 0.04
"""The search comes so near a face or a corner that this fraction of runs would come nearer."""
GOLDEN = (5**0.5 - 1) / 2
TRIPLES, ZOOM = 64, 16
"""A zoom looks at so many triples of points in a box, and divides its volume by at most this."""
LAST_BOX = 16
"""The number of samples that the last box has room for."""


class Survey(NamedTuple):
    step: float
    """The largest abrupt change of the integrand between points that are as close as neighbours."""
    lowest: float
    highest: float


def survey(f: Function, dimension: int, n: int, sets: int, suspects: Sequence[Suspect]) -> Survey:
    found = [_around_a_loop(f, dimension, n, sets), _zoomed(f, dimension, n)]
    volume = min(LAST_BOX / n, 1)
    for point, is_bounded in suspects:
        if is_bounded:
            line = point + np.outer([-1, 0, 1], _skew(dimension)) * volume ** (1 / dimension) / 4
            inside = np.minimum(point, RARE / n), np.maximum(point, 1 - RARE / n)
            triples = line.clip(*inside)[:, None]
        else:  # What matters is how near a sample may come to the singularity.
            triples = _box(dimension, volume, point)
        found.append(_bends(f, triples)[0])
    steps, lows, highs = np.array(found).T
    return Survey(steps.max(), lows.min(), highs.max())


def _around_a_loop(f: Function, dimension: int, n: int, sets: int) -> Survey:
    """Evaluate f around a loop, and then closely along the loop's roughest part.

    A jump need not show in the samples' variance, as all the samples of its stratum may lie on one
    side of it. But the loop crosses every jump that is parallel to a face of the cube.
    """
    points, count = _searched(dimension, n)
    coarse = f(points)
    roughest = abs(coarse[2:count] - 2 * coarse[1 : count - 1] + coarse[: count - 2]).argmax()
    before, middle, after = points[roughest : roughest + 3]
    steps = math.ceil(2 * n * abs(after - before).max()) + 1
    t = np.arange(-steps, steps + 1) / steps
    parabola = (
        middle + t[:, None] * (after - before + t[:, None] * (after - 2 * middle + before)) / 2
    )
    fine = f(parabola)
    both = np.concatenate([coarse, fine])
    lag = min(4 * sets, 64, steps)  # The points of one set are sets/n apart, and these 1/(4n).
    return Survey(abs(fine[lag:] - fine[:-lag]).max(), both.min(), both.max())


@lru_cache(maxsize=16)
def _searched(dimension: int, n: int) -> tuple[Floats, int]:
    """Points to search, and how many of the first form a loop that almost touches every face."""
    count = 8 * math.isqrt(n)
    starts = (GOLDEN * count * np.arange(dimension)).round()
    angles = 2 * np.pi / count * (np.arange(count + 2)[:, None] + starts + GOLDEN / 10)
    points = 0.5 + (0.5 - RARE / n) * np.cos(angles)
    if n < LEAST_SEARCHED:
        others = sobol(dimension, 1, LEAST_SEARCHED, np.random.default_rng(0))[:, 0].T
        points = np.concatenate([points, others])
    return np.asfortranarray(points), count + 2


def _zoomed(f: Function, dimension: int, n: int) -> Survey:
    """Close in on the sharpest bend, to find a singular point, which the loop would pass by."""
    last, centre = min(LAST_BOX / n, 1), np.full(dimension, 0.5)
    rounds = max(math.ceil(math.log(1 / last, ZOOM)), 1)
    for i in range(rounds):
        centre = _bends(f, _box(dimension, last ** (i / rounds), centre))[1]
    return _bends(f, np.hstack([_box(dimension, last, centre), _corners(dimension, n)]))[0]


def _bends(f: Function, triples: Floats) -> tuple[Survey, Floats]:
    """The largest second difference, and its place. `triples` is (3, triples, dimension)."""
    before, middle, after = values = f(triples.reshape(-1, triples.shape[-1])).reshape(3, -1)
    bends = abs(before + after - 2 * middle)
    sharpest = bends.argmax()
    return Survey(bends[sharpest] / 2, values.min(), values.max()), triples[1, sharpest]


def _box(dimension: int, volume: float, centre: Floats) -> Floats:
    """Triples of points in a box. Near a face it touches that face, where f is often singular."""
    side = volume ** (1 / dimension)
    is_near = np.minimum(centre, 1 - centre) < side
    corner = np.where(is_near, (centre > 0.5) * (1 - side), centre - side / 2)
    return np.asarray(corner + side * _triples(dimension))


@lru_cache(maxsize=16)
def _triples(dimension: int) -> Floats:
    """Evenly spread, each along a short line."""
    rng, gap = np.random.default_rng(0), min(TRIPLES ** (-1 / dimension), 0.5) / 3
    middles = gap + (1 - 2 * gap) * sobol(dimension, 1, TRIPLES, rng)[:, 0].T
    moves = gap * rng.choice([-1, 1], middles.shape) * rng.uniform(0.5, 1, middles.shape)
    return np.array([middles - moves, middles, middles + moves])


@lru_cache(maxsize=16)
def _corners(dimension: int, n: int) -> Floats:
    """Triples that lead into the corners of the cube: into all of them, in up to six dimensions."""
    is_high = np.arange(2 ** min(dimension, 6))[:, None] >> np.arange(dimension) % 6 & 1
    distances = min((RARE / n) ** (1 / dimension), 0.6) * np.array([0.6, 1.1, 1.6])
    return np.asarray(abs(is_high - distances[:, None, None] * _skew(dimension)))


def _skew(dimension: int) -> Floats:
    """A direction beside the diagonal, because f may be infinite on it."""
    return np.asarray(1 - GOLDEN * np.arange(dimension) % 1 / 2)
