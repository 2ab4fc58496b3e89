"""Signs that a healthy-looking chain has not seen all of its target.

Where there is quadrature, the target says where a chain must have been. Elsewhere a survey finds
the tails, and scouts find the hills.
"""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

import numpy as np

from sampling_core.chains.grid import Nodes, weighed
from sampling_core.chains.target import Function, Target
from sampling_core.densities.scatter import FEWEST_DRAWS, scatter_among
from sampling_core.errors import InputError
from sampling_core.type_aliases import Bools, Floats, Ints

DIVERGED = "some paths diverged"
FEW_CROSSINGS = "too few moves between modes"
FEW_TRIPS = "too few trips into the tails"
CROSSINGS, TRIPS = 12, 6
"""Into each mode, and into each tail. A healthy run must pass with ease: were it a near thing,
the runs that passed would be those with too many draws in the tails."""
NEAR, FAR_TRIPS = 2, 30
"""A tail that begins over so many standard deviations out needs more trips, up to so many."""
TAIL_SHARE = 0.5
"""A tail is where this much of the variance on its side of the mean comes from."""
SCOUTS, CLIMB, MOST_SUMMITS = 64, 120, 8
SURVEYED, WIDEST_SURVEY, LEAST_SURVEYED = 8000, 12, 100

Spread = tuple[float, Floats, Floats]
"""The mean of f, and at each node its deviation from that and its chance."""
Tails = tuple[float, float, float]
_coordinates: WeakKeyDictionary[Target, list[Tails]] = WeakKeyDictionary()


@np.errstate(all="ignore")
def survey(target: Target, samples: Floats) -> Nodes:
    """Stands in for a grid: weighted draws from a t law, which reaches far beyond the samples.

    In many dimensions the weights are too uneven, and the samples must speak for themselves.
    """
    rng, size = np.random.default_rng(0), target.dimension
    seen = samples[tuple(rng.integers(samples.shape[:2], size=(SURVEYED, 2)).T)]
    if size <= WIDEST_SURVEY:
        offsets = rng.standard_normal(seen.shape) / np.sqrt(rng.chisquare(2, (SURVEYED, 1)) / 2)
        spreads, axes = np.linalg.eigh(np.atleast_2d(np.cov(seen.T)))
        points = seen.mean(axis=0) + offsets * np.sqrt(abs(spreads)) @ axes.T
        log_q = -(size + 2) / 2 * np.log1p(np.vecdot(offsets, offsets) / 2)
        points, chances = weighed(points, _height(target, points) - log_q)
        if len(chances) and 1 / (chances @ chances) > LEAST_SURVEYED:
            return points, chances
    return seen, np.full(SURVEYED, 1 / SURVEYED)


@np.errstate(all="ignore")
def spread_of(nodes: Nodes, f: Function) -> Spread:
    points, chances = nodes
    values = np.ravel(f(points[None])).astype(float)
    counts = np.isfinite(values) & (chances > 0)
    mean = float(np.average(values[counts], weights=chances[counts]))
    return mean, values[counts] - mean, chances[counts]


@np.errstate(all="ignore")
def draws_needed(spread: Spread) -> float:
    """How many independent draws f needs. Nodes show its rare, large values; a run cannot."""
    _, deviation, chances = spread
    log_size = np.log(abs(deviation))
    scatter = scatter_among(np.log(chances) + 2 * log_size, deviation, log_size)
    return scatter.draws_needed - FEWEST_DRAWS


@np.errstate(all="ignore")
def _tails(spread: Spread) -> Tails:
    """Where the lower tail of f ends, its mean, and where its upper tail begins."""
    mean, deviation, chances = spread
    cuts = []
    for side in (-1, 1):
        sizes, weights = (each[side * deviation > 0] for each in (abs(deviation), chances))
        order = np.argsort(-sizes)
        parts = np.cumsum((weights * sizes**2)[order])
        size = sizes[order][np.searchsorted(parts, TAIL_SHARE * parts[-1])] if len(parts) else 0
        cuts.append(mean + side * 0.97 * size)  # A node stands for a cell, which reaches inward.
    return cuts[0], mean, cuts[1]


def untravelled(spread: Spread, values: Floats) -> Iterator[tuple[str, Bools]]:
    """Reasons, each with the lengths of run at which it holds: here, for the tails of f."""
    _, deviation, chances = spread
    low, mean, high = tails = _tails(spread)
    # The further out a tail lies, the slower a chain is there, and the more each trip counts.
    reach = max(high - mean, mean - low) ** 2 / (float(chances @ deviation**2) or 1)
    return _trips(values, tails, TRIPS * np.clip(reach / NEAR**2, 1, FAR_TRIPS / TRIPS))


def unvisited(target: Target, samples: Floats) -> Iterator[tuple[str, Bools]]:
    """The same for the tails and the hills that the target's grid shows."""
    if target not in _coordinates:
        axes = range(target.dimension)
        _coordinates[target] = [_central(target, axis) for axis in axes]
    for series, tails in zip(np.moveaxis(samples, -1, 0), _coordinates[target], strict=True):
        yield from _trips(series, tails)
    assert target.grid
    for islands in target.grid.islands:
        yield from _uncrossed(target.grid.look_up(islands, samples), islands.max())


def _trips(series: Floats, tails: Tails, least: float = TRIPS) -> Iterator[tuple[str, Bools]]:
    low, mean, high = tails
    for far, home in (series <= low, series >= mean), (series >= high, series <= mean):
        yield FEW_TRIPS, _arrivals(far, home) < least


def _uncrossed(mode: Ints, count: int) -> Iterator[tuple[str, Bools]]:
    """`mode` says which one each draw is in, from 1, or 0 for none."""
    for each in range(1, count + 1):
        yield FEW_CROSSINGS, _arrivals(mode == each, mode > 0) < CROSSINGS


def _central(target: Target, axis: int) -> Tails:
    """A coordinate's outer 6% on each side, and its median. It may have no variance."""
    points, chances = target.nodes()
    low, median, high = np.quantile(
        points[:, axis], [0.06, 0.5, 0.94], weights=chances, method="inverted_cdf"
    )
    return low, median, high


def _arrivals(far: Bools, home: Bools) -> Ints:
    """How often, by each draw, a chain has come from home to the far place."""
    latest = np.maximum.accumulate((far | home) * np.arange(far.shape[1]), axis=1)
    is_away = np.take_along_axis(far | ~home, latest, axis=1)
    return np.append(0, (far[:, 1:] & ~is_away[:, :-1]).sum(axis=0).cumsum())


@np.errstate(all="ignore")
def summits(target: Target, samples: Floats) -> Floats:
    """The separate hills of p that rival the samples. Scouts climb to them from all around."""
    near, spread = samples[:, -1], max(samples[:, -200:].std(axis=(0, 1)).mean(), 1)
    rng, shape = np.random.default_rng(0), (SCOUTS, target.dimension)
    reach = np.geomspace(0.1, 100, SCOUTS)[:, None] * spread
    z = near[np.arange(SCOUTS) % len(near)] + reach * rng.standard_normal(shape)
    stride = reach / 8  # A long one would leap from a lower hill to a higher.
    try:
        target.gradient(near[:1])
        heading = target.gradient
    except InputError:
        heading = lambda z: rng.standard_normal(shape)  # noqa: E731
    height = _height(target, z)
    for _ in range(CLIMB):
        way = heading(z)
        tried = z + stride * way / np.linalg.norm(way, axis=1, keepdims=True)
        is_higher = (new := _height(target, tried)) > height
        z, height = np.where(is_higher[:, None], tried, z), np.maximum(new, height)
        stride = stride * np.where(is_higher, 1.6, 0.8)[:, None]
    found, between = list[Floats](), np.linspace(0, 1, 17)[:, None]
    least = np.median(_height(target, near)) - 6
    for scout in np.argsort(-height)[: np.count_nonzero(height > least)]:
        lows = (_height(target, top + between * (z[scout] - top)).min() for top in found)
        if len(found) < MOST_SUMMITS and all(low < height[scout] - 1 for low in lows):
            found.append(z[scout])
    return np.array(found)


def _height(target: Target, z: Floats) -> Floats:
    """Scouts go where no chain would, so a NaN there is no fault of the target's."""
    values = np.fmax(target.log_density(z), -np.inf)
    if target.bounds is None:
        return values
    return np.where((z == z.clip(*target.bounds.T)).all(axis=1), values, -np.inf)


def uncrossed(tops: Floats, samples: Floats) -> Iterator[tuple[str, Bools]]:
    """Like `unvisited`, with each draw on the hill whose top is nearest."""
    if len(tops) > 1:
        nearness = samples @ tops.T - np.vecdot(tops, tops) / 2
        yield from _uncrossed(1 + nearness.argmax(axis=-1), len(tops))
