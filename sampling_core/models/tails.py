"""Far out in the tails, where no sample goes, a quantity may grow faster than the density falls."""

from collections.abc import Callable, Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from sampling_core.models.doubts import FAR, FARTHER, hierarchical
from sampling_core.models.model import Model
from sampling_core.models.poles import Entries, linked_moves
from sampling_core.models.posterior import Posterior
from sampling_core.type_aliases import Bools, Floats

HEAVY_TAILED = "flat", "half_flat", "cauchy", "half_cauchy", "student_t", "inv_gamma", "pareto"
INSIDE = 10
"""A tail that a prior cuts off is measured from its end, and from so many times nearer to 0."""
DISTANCES = np.geomspace(30, 1e14, 36)
"""In standard deviations."""
MOST_AXES, MOST_SCALES, MOST_VECTORS, ZOOMS = 4, 6, 2, 4
MARGIN = 1.1
"""On log f, because the highest point lies between two of the distances."""
NOTICEABLE = 0.01
"""A part of the mean, in standard deviations of the quantity."""


class Widening(NamedTuple):
    """A way for the other parameters to keep the data plausible, as one goes far out."""

    is_scale: Bools
    """These grow or shrink by a common factor."""
    z: slice = slice(0)
    """A vector that may be the z in μ + τ z. It changes so that the sum does not."""
    power: int = 1
    """The scale parameter is this power of τ: 2 for a variance, and −2 for a precision."""


def slow_tails(
    model: Model, points: Floats, log_p: Callable[[Floats], Floats]
) -> tuple[Floats, Floats]:
    """Pairs of far points between which the probability falls only as a power, and by how much.

    As in `improper`, we stretch each parameter with a heavy-tailed prior, and then all together.
    """
    is_heavy = np.zeros(model.dimension, dtype=bool)
    for each in model.parameters:
        is_heavy[model.spans[each]] = each.family.name in HEAVY_TAILED
    alone = np.flatnonzero(is_heavy)[:20, None] == np.arange(model.dimension)
    moved = np.vstack([alone, is_heavy]) if len(alone) > 1 else alone
    factors = np.multiply.outer([FAR, FARTHER], [1, -1])[..., None, None, None]
    far = np.where(moved[:, None], factors * _few(points), _few(points))
    return _slow(far, moved.sum(axis=1)[:, None] * np.log(FARTHER / FAR), log_p)


def cut_tails(
    model: Model, points: Floats, log_p: Callable[[Floats], Floats]
) -> tuple[Floats, Floats]:
    """The same where a uniform prior ends far above the samples, and so acts as a flat one.

    Every moment then exists, but may depend on values that a run seldom reaches.
    """
    ends, scope = np.zeros(model.dimension), model.blank_scope()[1]
    for each in model.parameters:
        if each.family.name.endswith("uniform") and model.is_fixed(each.statement.args):
            ends[model.spans[each]] = scope.within(each.rows).all(each.statement.args)[1]
    axes = np.flatnonzero((ends > 2 * INSIDE * abs(points)).sum(axis=0) > 0.95 * len(points))[:20]
    is_moved = axes[:, None, None] == np.arange(model.dimension)
    far = np.where(is_moved, ends / np.reshape([INSIDE, 1], (2, 1, 1, 1)), _few(points))
    return _slow(far, np.log(INSIDE), log_p)


def _few(points: Floats) -> Floats:
    return points[:: len(points) // 16 + 1]


def _slow(
    far: Floats, log_widening: Floats, log_p: Callable[[Floats], Floats]
) -> tuple[Floats, Floats]:
    logs = log_p(far)
    with np.errstate(invalid="ignore"):
        growth = logs[1] - logs[0] + log_widening
    is_slow = (abs(logs) < FAR).all(axis=0) & (growth > -50)
    return far[:, is_slow], growth[is_slow]


@np.errstate(all="ignore")
def explodes(f: Entries, model: Model, points: Floats, log_p: Callable[[Floats], Floats]) -> bool:
    """Whether f grows exponentially, and so quickly that a far tail changes its mean.

    The usual case is exp(μ), where μ has a t distribution because σ is unknown.
    """
    start, moves = points[0], linked_moves(f, points)
    if len(moves):
        moves = moves[np.isinf(f(start + DISTANCES[-1] * moves[None])[0]).any(axis=1)]
    for move in moves[:MOST_AXES]:
        line = start + DISTANCES[:, None] * move
        log_f = _log_growth(f, start, line, f(points[None])[0].std(axis=0))
        for log_mass in _highest_beside(line, start, model, log_p):
            if (MARGIN * log_f + log_mass + np.log(DISTANCES) > np.log(NOTICEABLE)).any():
                return True
    return False


def _log_growth(f: Entries, start: Floats, line: Floats, sd: Floats) -> Floats:
    """The log of how far f moves along the line, in units of sd, even where f is too large."""
    first, values = f(start[None, None])[0, 0], f(line[None])[0]
    entry = np.isinf(values).sum(axis=0).argmax()
    logs = np.log(abs(values[:, entry] - first[entry]) / sd[entry])
    if (end := np.isinf(values[:, entry]).argmax()) < 2:
        return np.where(np.isinf(values[:, entry]), 1e300, logs)
    # log f goes on as a power of the distance.
    near, far = np.log(abs(values[end - 2 : end, entry] / first[entry]))
    logs[end:] = logs[end - 1] + far * ((far / near) ** np.arange(1, len(logs) - end + 1) - 1)
    return np.asarray(logs)


def _highest_beside(
    line: Floats, start: Floats, model: Model, log_p: Callable[[Floats], Floats]
) -> Iterator[Floats]:
    """For each widening, the highest log probability at each distance, less that at the start."""
    is_moved, is_log = line[0] != start, Posterior(model).is_log
    here, shift = line[:, None], (line - start)[:, None, is_moved]

    def log_mass(way: Widening, log_factor: Floats) -> Floats:
        logs = log_factor[..., None] * way.is_scale
        far = np.where(is_log, here * np.exp(logs), here + logs)
        # With no other scale parameter, the one that goes far out may be τ itself.
        tau, offset = (way.is_scale, shift) if way.is_scale.any() else (is_moved, 0)
        old, new = (np.where(is_log, x, np.exp(x))[..., [tau.argmax()]] for x in (start, far))
        old, new = old ** (1 / way.power), new ** (1 / way.power)
        far[..., way.z] = (old * start[way.z] - offset) / new
        shrinking = np.log((old / new) * np.ones(len(start[way.z]))).sum(axis=-1)
        return np.asarray(np.fmax(log_p(far) + logs @ is_log + shrinking, -np.inf))

    for way in _widenings(model, is_log, is_moved):
        best, step = np.zeros(len(line)), np.log(DISTANCES)
        for _ in range(ZOOMS if way.is_scale.any() else 1):
            tried = best[:, None] + np.outer(step, np.arange(-2, 3))
            logs = log_mass(way, tried)
            best, step = tried[np.arange(len(line)), logs.argmax(axis=1)], step / 3
        yield logs.max(axis=1) - log_p(start)


def _widenings(model: Model, is_log: Bools, is_moved: Bools) -> Iterator[Widening]:
    """The scale is nothing, or one parameter, or all the positive parameters."""
    singles = [span.start for each, span in model.spans.items() if each.size == 1]
    singles = sorted(singles, key=lambda axis: not is_log[axis])[:MOST_SCALES]
    alone = np.array([-1, *singles])[:, None] == np.arange(model.dimension)
    centred = hierarchical(model)
    vectors = [span for each, span in model.spans.items() if each.size > 1 and each not in centred]
    vectors = [span for span in vectors if not is_moved[span].any()]
    for is_scale in np.unique(np.vstack([alone, is_log]) & ~is_moved, axis=0):
        yield Widening(is_scale)
        for z, power in product(vectors[:MOST_VECTORS], (1, 2, -2)):
            yield Widening(is_scale, z, power)
