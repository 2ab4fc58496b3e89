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
            (mean, sd), (old_mean, old_sd) = mean_and_sd(grid.nodes), mean_and_sd(coarse.nodes)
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

    @np.errstate(all="ignore")
    def misses_a_peak(self, log_p: Callable[[Floats], Floats], point: Floats) -> bool:
        """Whether a part of a cell at this point has much more probability than its neighbours."""
        cells, sizes = len(self.log_p), 0.25 ** np.arange(16)
        width = np.diff(self.box)[:, 0] / cells
        inside = _points([np.linspace(-0.45, 0.45, 8), np.linspace(-0.42, 0.48, 8)])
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


def mean_and_sd(nodes: Nodes) -> tuple[Floats, Floats]:
    points, chances = nodes
    mean = chances @ points
    return mean, np.sqrt(chances @ (points - mean) ** 2)


def weighed(points: Floats, log_weights: Floats) -> Nodes:
    matters = log_weights > log_weights.max() - NEGLIGIBLE
    weights = np.exp(log_weights[matters] - log_weights.max())
    return points[matters], weights / weights.sum()


def _points(axes: list[Floats]) -> Floats:
    return np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1).reshape(-1, len(axes))
