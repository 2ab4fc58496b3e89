"""Signs that a healthy-looking chain has not seen all of its target.

Where there is quadrature, the target says where a chain must have been. Elsewhere, scouts look.
"""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

import numpy as np

from sampling_core.chains.target import Function, Target
from sampling_core.densities.scatter import FEWEST_DRAWS, scatter_among
from sampling_core.errors import InputError
from sampling_core.type_aliases import Bools, Floats, Ints

DIVERGED = "some paths diverged"
MISSED = "a mode has been missed"
FEW_CROSSINGS = "too few moves between modes"
FEW_TRIPS = "too few trips into the tails"
CROSSINGS, TRIPS = 12, 8
"""Into each mode, and into each tail."""
TAIL_SHARE = 0.2
"""A tail is where this much of the variance on its side of the mean comes from."""
SCOUTS, CLIMB = 48, 120

Tails = tuple[float, float, float]
_coordinates: WeakKeyDictionary[Target, list[Tails]] = WeakKeyDictionary()


@np.errstate(all="ignore")
def _deviations(target: Target, f: Function) -> tuple[float, Floats, Floats]:
    """The exact mean of f, and at each node its deviation from that and its chance."""
    points, chances = target.nodes()
    values = np.ravel(f(points)).astype(float)
    counts = np.isfinite(values) & (chances > 0)
    mean = float(np.average(values[counts], weights=chances[counts]))
    return mean, values[counts] - mean, chances[counts]


@np.errstate(all="ignore")
def draws_needed(target: Target, f: Function) -> float:
    """How many independent draws f needs. A grid can see its rare, large values; a run cannot."""
    _, deviation, chances = _deviations(target, f)
    log_size = np.log(abs(deviation))
    scatter = scatter_among(np.log(chances) + 2 * log_size, deviation, log_size)
    return scatter.draws_needed - FEWEST_DRAWS


@np.errstate(all="ignore")
def _tails(target: Target, f: Function) -> Tails:
    """Where the lower tail of f ends, its mean, and where its upper tail begins."""
    mean, deviation, chances = _deviations(target, f)
    cuts = []
    for side in (-1, 1):
        sizes, weights = (each[side * deviation > 0] for each in (abs(deviation), chances))
        order = np.argsort(-sizes)
        parts = np.cumsum((weights * sizes**2)[order])
        size = sizes[order][np.searchsorted(parts, TAIL_SHARE * parts[-1])] if len(parts) else 0
        cuts.append(mean + side * 0.97 * size)  # A node stands for a cell, which reaches inward.
    return cuts[0], mean, cuts[1]


def unvisited(
    target: Target, f: Function, values: Floats, samples: Floats
) -> Iterator[tuple[str, Bools]]:
    """Reasons, each with the lengths of run at which it holds."""
    if target not in _coordinates:
        axes = range(target.dimension)
        _coordinates[target] = [_central(target, axis) for axis in axes]
    looks = [(values, _tails(target, f))]
    looks += zip(np.moveaxis(samples, -1, 0), _coordinates[target], strict=True)
    for series, (low, mean, high) in looks:
        for far, home in (series <= low, series >= mean), (series >= high, series <= mean):
            yield FEW_TRIPS, _arrivals(far, home) < TRIPS
    assert target.grid
    for islands in target.grid.islands:
        island = target.grid.look_up(islands, samples)
        for each in range(1, islands.max() + 1):
            yield FEW_CROSSINGS, _arrivals(island == each, island > 0) < CROSSINGS


def _central(target: Target, axis: int) -> Tails:
    """A coordinate's outer 3% on each side, and its median. It may have no variance."""
    points, chances = target.nodes()
    low, median, high = np.quantile(
        points[:, axis], [0.03, 0.5, 0.97], weights=chances, method="inverted_cdf"
    )
    return low, median, high


def _arrivals(far: Bools, home: Bools) -> Ints:
    """How often, by each draw, a chain has come from home to the far place."""
    latest = np.maximum.accumulate((far | home) * np.arange(far.shape[1]), axis=1)
    is_away = np.take_along_axis(far | ~home, latest, axis=1)
    return np.append(0, (far[:, 1:] & ~is_away[:, :-1]).sum(axis=0).cumsum())


@np.errstate(all="ignore")
def scouted(target: Target, near: Floats) -> Floats:
    """Where climbers end up that start all around the chains, near and far."""
    rng, shape = np.random.default_rng(0), (SCOUTS, target.dimension)
    stride = np.geomspace(1, 100, SCOUTS)[:, None] * max(1, near.std(axis=0).mean())
    z = near[np.arange(SCOUTS) % len(near)] + stride * rng.standard_normal(shape)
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
    return z[height > -np.inf]


def _height(target: Target, z: Floats) -> Floats:
    """Scouts go where no chain would, so a NaN there is no fault of the target's."""
    values = np.fmax(target.log_density(z), -np.inf)
    if target.bounds is None:
        return values
    return np.where((z == z.clip(*target.bounds.T)).all(axis=1), values, -np.inf)


@np.errstate(all="ignore")
def has_missed(summits: Floats, samples: Floats, target: Target) -> Bools:
    """By each draw: is some summit about as high as the samples, and still far outside them?"""
    some = samples[:, :: max(1, samples.shape[1] // 50)].reshape(-1, target.dimension)
    rivals = summits[target.log_density(summits) > np.median(target.log_density(some)) - 5]
    if not len(rivals):
        return np.zeros(samples.shape[1], dtype=bool)
    low, high = samples.min(axis=0), samples.max(axis=0)
    low, high = np.minimum.accumulate(low), np.maximum.accumulate(high)
    margin = (high - low) / 4
    is_outside = (rivals.min(axis=0) < low - margin) | (rivals.max(axis=0) > high + margin)
    return np.asarray(is_outside.any(axis=1))
