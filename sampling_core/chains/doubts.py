"""Signs that a healthy-looking chain has not seen all of its target.

Where there is quadrature, the target says where a chain must have been. Elsewhere a survey finds
the tails, and climbers find the hills.
"""

from collections.abc import Iterator
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from scipy.optimize import minimize

from sampling_core.chains.grid import Nodes, weighed
from sampling_core.chains.target import Target
from sampling_core.densities.scatter import FEWEST_DRAWS, scatter_among
from sampling_core.errors import InputError
from sampling_core.functions import Function
from sampling_core.type_aliases import Bools, Floats, Ints

DIVERGED = "some trajectories diverged (their energy error became very large)"
FEW_CROSSINGS = "there have been too few moves between the modes of the target"
FEW_TRIPS = "there have been too few visits to the tails of the target"
NECK = "the target has a narrow region of high density that no chain has entered"
NO_FIXED_TARGET = "the temperature changes during the run, so there is no fixed target"
STICKS = "a chain was stuck at some points for a very long time"
LONG_STAY = 25
"""In units of the mean stay at one point. A run with no such stay does not stick."""
WIDEST_CLIMB = 500
"""In more dimensions, finite differences would cost too much."""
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
    values = np.ravel(np.ma.filled(f(points[None]), 0)).astype(float)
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


def slowest_coordinate(samples: Floats) -> int:
    """The one that stays longest on one side of its median. An ESS for each would cost too much."""
    some = samples[:, :: samples.shape[1] // 1000 + 1]
    sides = np.where(some > np.median(some, axis=(0, 1)), 1, -1)
    stretches = np.array_split(sides, min(max(16 // len(some), 2), some.shape[1]), axis=1)
    return int(np.square([each.mean(axis=1) for each in stretches]).sum(axis=(0, 1)).argmax())


def sticks(samples: Floats) -> bool:
    """Whether the lengths of the stays at one point may have an infinite variance.

    A place that is hard to leave, such as a pole of p, is as hard to reach. So it can hold much of
    p and few of the samples. The sign is a heavy tail of long stays near it.
    """
    is_new = np.ones(samples.shape[:2], dtype=bool)
    is_new[:, 1:] = (samples[:, 1:] != samples[:, :-1]).any(axis=-1)
    stays = np.sort(np.diff(np.flatnonzero(is_new), append=is_new.size))
    if stays[-1] < LONG_STAY * stays.mean():
        return False
    count = int(len(stays) ** 0.5)
    tail_index = np.log(stays[-count:] / stays[-count - 1]).mean()  # Hill's estimate
    return bool(tail_index * (1 + 2 / count**0.5) > 0.5)


@np.errstate(all="ignore")
def has_neck(target: Target, samples: Floats, log_p: Floats) -> bool:
    """Whether p goes on rising, from the highest sample, further than any bell shape would.

    A log-concave p peaks at most D above its mean log height. Beyond that lies a funnel's neck,
    too narrow for the steps that suit the rest. It can hold much of p, and none of the samples.
    """
    size, scales = target.dimension, samples.std(axis=(0, 1))
    start, enough = samples.reshape(-1, size)[log_p.argmax()], log_p.max() + size + 2
    has_gradient, highest = _has_gradient(target, start), -np.inf
    if size > WIDEST_CLIMB and not has_gradient:
        return False

    def descent(offset: Floats) -> tuple[float, Floats]:
        nonlocal highest
        z = start + scales * offset
        highest = max(highest, height := _height(target, z[None])[0])
        if has_gradient:
            slopes = target.gradient(z[None])[0] * scales
        else:
            ahead, behind = (_height(target, z + np.diag(h * scales)) for h in (1e-6, -1e-6))
            slopes = (ahead - behind) / 2e-6
        return -max(height, log_p.min() - 100), -np.where(np.isfinite(slopes), slopes, 0)

    box: Any = None
    if (
        target.bounds is not None
    ):  # A mild pole at a bound does no harm, and chains stick at a steep one.
        box = (target.bounds - start[:, None]) / scales[:, None] + [1e-3, -1e-3]
    minimize(
        descent, np.zeros(size), jac=True, method="L-BFGS-B", bounds=box, options={"maxfun": 200}
    )
    return bool(highest > enough)


def _has_gradient(target: Target, point: Floats) -> bool:
    try:
        target.gradient(point[None])
    except InputError:
        return False
    return True


@np.errstate(all="ignore")
def summits(target: Target, samples: Floats) -> Floats:
    """The separate hills of p that rival the samples. Scouts climb to them from all around."""
    near, spread = samples[:, -1], max(samples[:, -200:].std(axis=(0, 1)).mean(), 1)
    rng, shape = np.random.default_rng(0), (SCOUTS, target.dimension)
    reach = np.geomspace(0.1, 100, SCOUTS)[:, None] * spread
    z = near[np.arange(SCOUTS) % len(near)] + reach * rng.standard_normal(shape)
    step = reach / 8  # A long one would leap from a lower hill to a higher.
    has_gradient, height = _has_gradient(target, near[0]), _height(target, z)
    for _ in range(CLIMB):
        way = target.gradient(z) if has_gradient else rng.standard_normal(shape)
        tried = z + step * way / np.linalg.norm(way, axis=1, keepdims=True)
        is_higher = (new := _height(target, tried)) > height
        z, height = np.where(is_higher[:, None], tried, z), np.maximum(new, height)
        step = step * np.where(is_higher, 1.6, 0.8)[:, None]
    found, between = list[Floats](), np.linspace(0, 1, 17)[:, None]
    least = np.median(_height(target, near)) - 6
    for climber in np.argsort(-height)[: np.count_nonzero(height > least)]:
        lows = (_height(target, top + between * (z[climber] - top)).min() for top in found)
        if len(found) < MOST_SUMMITS and all(low < height[climber] - 1 for low in lows):
            found.append(z[climber])
    return np.array(found)


def _height(target: Target, z: Floats) -> Floats:
    """Scouts go where no chain would, so a NaN there is no fault of the target's."""
    values = np.fmax(np.atleast_1d(target.log_density(z)), -np.inf)
    if target.bounds is None:
        return values
    return np.where((z == z.clip(*target.bounds.T)).all(axis=1), values, -np.inf)


def uncrossed(tops: Floats, samples: Floats) -> Iterator[tuple[str, Bools]]:
    """Like `unvisited`, with each draw on the hill whose top is nearest."""
    if len(tops) > 1:
        nearness = samples @ tops.T - np.vecdot(tops, tops) / 2
        yield from _uncrossed(1 + nearness.argmax(axis=-1), len(tops))
