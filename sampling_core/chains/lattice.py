"""Points for exact means in one or two dimensions. They cut edges more finely than a grid does."""

from collections.abc import Callable

import numpy as np

from sampling_core.chains.grid import TOLERANCE, Box, Grid, Nodes, mean_and_sd, weighed
from sampling_core.errors import InputError
from sampling_core.type_aliases import Bools, Floats

MARGIN = 0.04
"""The fraction of a lattice's points at each end of an axis that crowd toward it."""
NEAREST = 1e-9
"""As a fraction of a range: how near a conditional distribution comes to an end of it."""
STRONG_POLE = (
    "Near a pole, the density grows too quickly to integrate accurately. Its integral may be "
    "infinite. Leave the pole out, with narrower ranges or with a condition."
)
LINES, POINTS_ON_A_LINE = 2000, 200
GOLDEN = (5**0.5 - 1) / 2


@np.errstate(all="ignore")
def lattice(log_p: Callable[[Floats], Floats], grid: Grid, *, crowded: bool = False) -> Nodes:
    """Fibonacci's. No two points share an x or a y, so an edge in any direction is cut finely.

    `crowded` puts more of its points where p is high, in case p ends abruptly there.
    """
    count, shift = 2, 1
    while count < 0.6 * len(grid.log_p) ** 2:
        # The Fibonacci numbers in between put their points on a few diagonals.
        count, shift = 2 * count + shift, count + shift
    columns, log_sizes, is_at_end = [], np.zeros(count), np.zeros(count, dtype=bool)
    for axis, (low, high) in enumerate(grid.box):
        # Each axis has its own offset, so that no point is on a diagonal, where a pole may be.
        even, logs = _crowding_at_ends((np.arange(count) + 0.5 + axis / 4) / count)
        shares, order = even, np.arange(count) * shift**axis % count
        if crowded:
            masses = grid.chances.sum(axis=1 - axis) + 0.5 / len(grid.log_p)
            cdf = np.append(0, masses.cumsum() / masses.sum())
            logs = logs - np.log(masses)[cdf[1:-1].searchsorted(even)]
            shares = np.interp(even, cdf, np.linspace(0, 1, len(cdf)))
        gap = 1e-14 * max(abs(low), abs(high))  # Rounding must not put a point on a pole.
        columns.append((low + (high - low) * shares).clip(low + gap, high - gap)[order])
        log_sizes += logs[order]
        is_at_end |= (abs(shares - 0.5) > 0.5 - NEAREST)[order]
    points = np.array(columns).T
    return _checked(points, log_p(points) + log_sizes, is_at_end)


@np.errstate(all="ignore")
def along_lines(log_p: Callable[[Floats], Floats], box: Box, axis: int) -> Nodes:
    """On lines along this axis. The points crowd toward the ends of each line's own support.

    So a pole on a slanting or curved edge is tamed too.
    """
    shares, log_gaps = _crowding_at_ends((np.arange(LINES)[:, None] + 0.5) / LINES)
    places = np.interp(shares.clip(1e-14, 1 - 1e-14), [0, 1], box[1 - axis])

    def points(values: Floats) -> Floats:
        columns = np.broadcast_arrays(*(values, places)[:: 1 - 2 * axis])
        return np.stack(columns, axis=-1).reshape(-1, 2)

    def is_inside(values: Floats) -> Bools:
        return np.isfinite(log_p(points(values))).reshape(LINES, -1)

    scan = np.interp(_crowding_at_ends(np.linspace(0, 1, 400))[0], [0, 1], box[axis])
    found = is_inside(scan)
    ends = np.column_stack([found.argmax(axis=1), len(scan) - 1 - found[:, ::-1].argmax(axis=1)])
    inner, outer = scan[ends], scan[np.clip(ends + np.array([-1, 1]), 0, len(scan) - 1)]
    for _ in range(48):
        is_in = is_inside(middle := (inner + outer) / 2)
        inner, outer = np.where(is_in, middle, inner), np.where(is_in, outer, middle)

    offsets = 0.25 + GOLDEN * np.arange(LINES)[:, None] % 0.5
    along, logs = _crowding_at_ends((np.arange(POINTS_ON_A_LINE) + offsets) / POINTS_ON_A_LINE)
    nodes = points(inner[:, :1] + np.diff(inner) * along.clip(1e-12, 1 - 1e-12))
    log_sizes = (log_gaps + logs + np.log(np.diff(inner))).ravel()
    is_at_end = (np.maximum(abs(along - 0.5), abs(shares - 0.5)) > 0.5 - NEAREST).ravel()
    return _checked(nodes, np.fmax(log_p(nodes) + log_sizes, -np.inf), is_at_end)


def _checked(points: Floats, log_weights: Floats, is_at_end: Bools) -> Nodes:
    weights = np.exp(log_weights - log_weights.max())
    if not weights @ is_at_end <= 2 * TOLERANCE * weights.sum():
        raise InputError(STRONG_POLE)
    return weighed(points, log_weights)


def do_agree(first: Nodes, second: Nodes) -> bool:
    """On the means, to a small fraction of a standard deviation."""
    (mean, sd), (others, theirs) = mean_and_sd(first), second
    return bool((abs(theirs @ others - mean) < TOLERANCE / 2 * sd).all())


def _crowding_at_ends(shares: Floats) -> tuple[Floats, Floats]:
    """As a fourth power does, which tames a pole there. Also the log of each point's new gap."""
    is_near, log_gaps = abs(shares - 0.5) > 0.5 - MARGIN, np.zeros(shares.shape)
    end = shares[is_near].round()
    near = abs(shares[is_near] - end) / MARGIN
    shares[is_near] = abs(end - MARGIN * near**4 * (4 - 3 * near))
    log_gaps[is_near] = np.log(near**3 * (16 - 15 * near))
    return shares, log_gaps


def mean_at(values: Floats, chances: Floats) -> float:
    """NaN if a few huge values make up much of it, as they do at a pole that leaves no mean."""
    sizes = abs(values)
    if len(places := np.flatnonzero(sizes)) > 100:
        top = places[np.argpartition(-sizes[places], [0, 30, 100])[:101]]
        is_peaked = sizes[top[0]] > 10 * sizes[top[100]]
        if is_peaked and chances[top[:30]] @ sizes[top[:30]] > 0.05 * chances @ sizes:
            return np.nan
    return float(chances @ values)
