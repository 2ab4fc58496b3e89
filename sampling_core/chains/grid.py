"""Quadrature in one or two dimensions: p at the middles of equal cells."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage

from sampling_core.errors import InputError
from sampling_core.type_aliases import Floats, Ints

Box = Floats
"""(dimension, 2): the low and the high end of each coordinate."""
Nodes = tuple[Floats, Floats]
"""Points, and the probability that each stands for."""
NEGLIGIBLE = 25
"""So far below its peak, log p counts as nothing."""
LEAST_ISLAND, LEAST_PEAK = 0.002, 1e-4
MARGIN = 0.04
"""The fraction of a lattice's points at each end of an axis that crowd toward it."""
NEAREST = 1e-9
"""As a fraction of a range: how near a conditional distribution comes to an end of it."""
STRONG_POLE = (
    "Near a pole, the density grows too quickly to integrate accurately. Its integral may be "
    "infinite. Leave the pole out, with narrower ranges or with a condition."
)
TOLERANCE = 0.003
"""In standard deviations: how well two grids must agree on the means."""


@dataclass(frozen=True, eq=False)
class Grid:
    box: Box
    axes: list[Floats]
    log_p: Floats
    """One array axis for each coordinate."""

    @classmethod
    @np.errstate(all="ignore")
    def over(cls, log_p: Callable[[Floats], Floats], box: Box, cells: int) -> "Grid":
        axes = [low + (high - low) * (np.arange(cells) + 0.5) / cells for low, high in box]
        values = log_p(_points(axes)).reshape([cells] * len(axes))
        if not np.isfinite(values.max()):
            fault = "infinite somewhere" if values.max() > 0 else "zero everywhere"
            raise InputError(f"The density is {fault} between the bounds.")
        if values.max() - NEGLIGIBLE == values.max():
            raise InputError(
                "Between the bounds, the density is so small or so large that its shape is lost in "
                "rounding error. Choose bounds that fit closely around its mode."
            )
        return cls(box, axes, values)

    @classmethod
    def fitted(
        cls, log_p: Callable[[Floats], Floats], bounds: Box, cells: int = 300
    ) -> "Grid | None":
        """Closes in on where p matters, and refines until the answers stand still, if they do."""
        grid = cls.over(log_p, bounds, cells)
        for _ in range(30):
            box = grid._around(grid.log_p > grid.log_p.max() - NEGLIGIBLE)
            if (np.diff(box) > 0.7 * np.diff(grid.box)).all():
                break
            # By stages, so that a narrow hill which the last grid missed may yet be seen.
            box = box + np.maximum(np.diff(grid.box) / 3 - np.diff(box), 0) * [-0.5, 0.5]
            grid = cls.over(log_p, box.clip(bounds[:, :1], bounds[:, 1:]), cells)
        for finer in (cells * 4 // 3 + 1, 800, 1201):
            coarse, grid = grid, cls.over(log_p, grid.box, finer)
            (mean, sd), (old_mean, old_sd) = grid._moments, coarse._moments
            if (np.maximum(abs(mean - old_mean), abs(sd - old_sd)) < TOLERANCE * sd).all():
                return grid
        return None

    @cached_property
    def chances(self) -> Floats:
        p = np.exp(self.log_p - self.log_p.max())
        return np.asarray(p / p.sum())

    @cached_property
    def nodes(self) -> Nodes:
        return weighed(_points(self.axes), self.log_p.ravel())

    @property
    def _moments(self) -> tuple[Floats, Floats]:
        points, chances = self.nodes
        mean = chances @ points
        return mean, np.sqrt(chances @ (points - mean) ** 2)

    @np.errstate(all="ignore")
    def misses_a_peak(self, log_p: Callable[[Floats], Floats], point: Floats) -> bool:
        """Whether a part of a cell at this point has much more probability than its neighbours."""
        cells, sizes = len(self.log_p), 0.25 ** np.arange(16)
        width, inside = np.diff(self.box)[:, 0] / cells, _points([np.linspace(-0.45, 0.45, 8)] * 2)
        logs = log_p((point + np.multiply.outer(sizes, width * inside)).reshape(-1, 2))
        heights = np.exp(logs - self.log_p.max()).reshape(len(sizes), -1).mean(axis=1)
        x, y = ((point - self.box[:, 0]) // width).clip(-2, cells + 1).astype(int)
        seen = self.chances[max(x - 1, 0) : x + 2, max(y - 1, 0) : y + 2].max(initial=0)
        return bool((heights * sizes**2).max() * self.chances.max() > 3 * seen + LEAST_PEAK)

    def level_holding(self, share: float) -> float:
        """The log p above which this share of the probability lies."""
        return float(np.interp(share, *self._levels))

    @cached_property
    def _levels(self) -> tuple[Floats, Floats]:
        logs = -np.sort(-self.log_p[self.log_p > self.log_p.max() - NEGLIGIBLE])
        return np.exp(logs - logs[0]).cumsum() * self.chances.max(), logs

    @cached_property
    def window(self) -> Box:
        box = self._around(self.log_p >= self.level_holding(0.995))
        return np.asarray(box + np.diff(box) * [-0.08, 0.08])

    def _around(self, cells: np.ndarray) -> Box:
        """The box that holds these cells and their neighbours."""
        places = np.array([(each.min() - 1, each.max() + 2) for each in np.nonzero(cells)])
        shares = np.clip(places / len(self.log_p), 0, 1)
        return np.asarray(self.box[:, :1] + np.diff(self.box) * shares)

    @cached_property
    def islands(self) -> list[Ints]:
        """Maps of p's separate hills, numbered from 1, at the sea levels that leave several."""
        maps: list[Ints] = []
        for share in (0.8, 0.97, 0.999):
            land = self.log_p >= self.level_holding(share)
            labels = ndimage.label(land, np.ones([3] * land.ndim))[0]
            is_large = np.bincount(labels.ravel(), (self.chances * land).ravel()) > LEAST_ISLAND
            if is_large.sum() > 1:
                maps.append(np.where(is_large, np.cumsum(is_large), 0)[labels])
        return maps

    def look_up(self, cells: Ints, z: Floats) -> Ints:
        """The entry of the cell that holds each point, or of the nearest one."""
        places = (z - self.box[:, 0]) / np.diff(self.box)[:, 0] * len(cells)
        return np.asarray(cells[*np.moveaxis(places.clip(0, len(cells) - 1).astype(int), -1, 0)])


@np.errstate(all="ignore")
def lattice(
    log_p: Callable[[Floats], Floats], grid: Grid, *, crowded: bool = False, fineness: float = 0.6
) -> Nodes:
    """Fibonacci's. No two points share an x or a y, so an edge in any direction is cut finely.

    `crowded` puts more of its points where p is high, in case p ends abruptly there.
    """
    count, shift = 2, 1
    while count < fineness * len(grid.log_p) ** 2:
        # The Fibonacci numbers in between put their points on a few diagonals.
        count, shift = 2 * count + shift, count + shift
    # Near each end the points crowd together as a fourth power does, which tames a pole there.
    even, log_gaps = (np.arange(count) + 0.5) / count, np.zeros(count)
    near = even[even < MARGIN] / MARGIN
    even[: len(near)] = MARGIN * near**4 * (4 - 3 * near)
    log_gaps[: len(near)] = np.log(near**3 * (16 - 15 * near))
    even[-len(near) :], log_gaps = 1 - even[: len(near)][::-1], log_gaps + log_gaps[::-1]

    columns, log_sizes, is_at_end = [], np.zeros(count), np.zeros(count, dtype=bool)
    for axis, (low, high) in enumerate(grid.box):
        shares, logs, order = even, log_gaps, np.arange(count) * shift**axis % count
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
    log_weights = log_p(points) + log_sizes
    weights = np.exp(log_weights - log_weights.max())
    if not weights @ is_at_end <= 2 * TOLERANCE * weights.sum():
        raise InputError(STRONG_POLE)
    return weighed(points, log_weights)


def mean_at(values: Floats, chances: Floats) -> float:
    """NaN if a few huge values make up much of it, as they do at a pole that leaves no mean."""
    sizes = abs(values)
    if len(places := np.flatnonzero(sizes)) > 100:
        top = places[np.argpartition(-sizes[places], [0, 30, 100])[:101]]
        is_peaked = sizes[top[0]] > 10 * sizes[top[100]]
        if is_peaked and chances[top[:30]] @ sizes[top[:30]] > 0.05 * chances @ sizes:
            return np.nan
    return float(chances @ values)


def weighed(points: Floats, log_weights: Floats) -> Nodes:
    matters = log_weights > log_weights.max() - NEGLIGIBLE
    weights = np.exp(log_weights[matters] - log_weights.max())
    return points[matters], weights / weights.sum()


def _points(axes: list[Floats]) -> Floats:
    return np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1).reshape(-1, len(axes))
