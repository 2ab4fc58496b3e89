"""A proposal that follows a funnel or a bend: a grid of one or two coordinates, and in each of its
cells a Gaussian's shape for the others.

Given a hierarchical model's scales, the other parameters are often almost Gaussian. So Laplace's
approximation fits in each cell, even far out where no pilot sample has been.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy.spatial.distance import cdist

from sampling_core.chains.target import Target
from sampling_core.models.gaussian import Gaussian, newton, triangle
from sampling_core.models.mixture import heavy_noise, log_noise
from sampling_core.models.posterior import Posterior
from sampling_core.type_aliases import Floats, Ints

CELLS, FINE_CELLS, NEWTON_STEPS = {1: 64, 2: 20}, 512, 10
"""The cells along each axis: for each number of axes, and in a fine grid."""
WIDTH, REACH = 2.5, 9
"""In standard deviations: the scale of the cells, and how far out we fit those of a coarse grid."""
FEW = 5
"""With so few parameters, it is cheap to try a fine grid along each."""
FLATTENING, FLOOR = 0.8, 1e-3
"""The tails get more than their share of the proposals, and every cell gets some."""


@dataclass(frozen=True)
class Profile:
    """The cells divide each axis at the quantiles of a Cauchy distribution."""

    axes: Ints
    grid: Gaussian
    """From Cauchy variables to the coordinates on the axes."""
    probabilities: Floats
    modes: Floats
    """Of the other coordinates, in the shape of the grid."""
    slopes: Floats
    """Of the modes, from one cell to the next along each axis."""
    roots: Floats
    """For each cell, of the covariance of the other coordinates."""

    @classmethod
    def of(cls, target: Target, whole: Gaussian, axes: Ints, count: int) -> "Profile":
        shape, is_held = (count,) * len(axes), np.isin(range(target.dimension), axes)
        grid = Gaussian(whole.mean[axes], WIDTH * triangle(whole.root[:, axes]))
        places: Floats = np.indices(shape, float).reshape(len(axes), -1).T + 0.5
        reach = REACH * max(1, count / CELLS[1])
        fitted = places[WIDTH * np.linalg.norm(_cauchy(places / count), axis=1) < reach]
        starts = np.tile(whole.mean, (len(fitted), 1))
        starts[:, axes] = grid.points(_cauchy(fitted / count))
        modes, log_p, roots, _ = newton(target, starts, is_held, NEWTON_STEPS)
        roots = triangle(roots[..., ~is_held])
        log_mass = log_p + _log_volumes(roots) - _log_cauchy(_cauchy(fitted / count))
        mass = np.nan_to_num(np.exp(FLATTENING * (log_mass - np.fmax.reduce(log_mass))))

        # A cell that is too far out, or whose middle is beyond a wall, copies the nearest one.
        gaps = cdist(places, fitted) + len(places) * ~np.isfinite(log_mass)
        nearest = gaps.argmin(axis=1)
        mass = mass[nearest] * (gaps.min(axis=1) < 1.5) + FLOOR
        modes = modes[nearest][:, ~is_held].reshape(*shape, -1)
        slopes = np.stack([np.gradient(modes, axis=i) for i in range(len(axes))], axis=-2)
        return cls(axes, grid, mass / mass.sum(), modes, slopes, roots[nearest])

    def sample(self, n: int, rng: Generator) -> tuple[Floats, Floats]:
        """Points and their log densities."""
        *shape, others = self.modes.shape
        cells = rng.choice(len(self.roots), n, p=self.probabilities)
        corners, within = np.unravel_index(cells, shape), rng.random((n, len(shape)))
        cauchy = _cauchy((np.transpose(corners) + within) / shape)
        noise = heavy_noise(n, others, rng)
        z = np.empty((n, len(shape) + others))
        z[:, self.axes] = self.grid.points(cauchy)
        rest = self._centres(cells, within) + np.einsum("ni,nij->nj", noise, self.roots[cells])
        z[:, np.delete(np.arange(z.shape[1]), self.axes)] = rest
        return z, self._log_density(cells, cauchy, noise)

    def log_density(self, z: Floats) -> Floats:
        count, cauchy = len(self.modes), self.grid.noise(z[:, self.axes])
        corners, within = np.divmod(count * (np.arctan(cauchy) / np.pi + 0.5), 1)
        cells = np.ravel_multi_index(tuple(corners.T.astype(int)), self.modes.shape[:-1], "clip")
        offsets = np.delete(z, self.axes, axis=1) - self._centres(cells, within)
        noise = np.einsum("ni,nij->nj", offsets, np.linalg.inv(self.roots)[cells])
        return self._log_density(cells, cauchy, noise)

    def _centres(self, cells: Ints, within: Floats) -> Floats:
        corners = np.unravel_index(cells, self.modes.shape[:-1])
        shifts = np.einsum("ni,nij->nj", within - 0.5, self.slopes[corners])
        return np.asarray(self.modes[corners] + shifts)

    def _log_density(self, cells: Ints, cauchy: Floats, noise: Floats) -> Floats:
        of_cells = np.log(self.probabilities * len(self.roots)) - _log_volumes(self.roots)
        on_axes = _log_cauchy(cauchy) - self.grid.log_volume
        return np.asarray(of_cells[cells] + on_axes + log_noise(noise))


def grids(posterior: Posterior, axes: Ints) -> Iterator[tuple[Ints, int]]:
    """The axes and the cells to try: one axis, then two if they are scales, then fine grids."""
    is_scale, is_discrete = posterior.is_scale, posterior.is_discrete
    for count, cells in CELLS.items():
        if is_discrete.sum() <= count <= max(1, (is_scale | is_discrete).sum()):
            yield axes[:count], cells
    if posterior.dimension <= FEW and is_discrete.sum() <= 1:
        yield from ((axis, FINE_CELLS) for axis in axes[: is_discrete.sum() or None, None])


def _cauchy(probabilities: Floats) -> Floats:
    return np.asarray(np.tan(np.pi * (probabilities - 0.5)))


def _log_cauchy(cauchy: Floats) -> Floats:
    return np.asarray(-np.log(np.pi * (1 + cauchy**2)).sum(axis=1))


def _log_volumes(triangles: Floats) -> Floats:
    return np.asarray(np.log(abs(triangles.diagonal(0, 1, 2))).sum(axis=1))
