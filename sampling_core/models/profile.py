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
from sampling_core.models.stretched import Stretched
from sampling_core.type_aliases import Floats, Ints

CELLS, NEWTON_STEPS = {1: 64, 2: 20}, 10
"""The cells along each axis, for each number of axes."""
WIDTH, REACH = 2.5, 9
"""In standard deviations: the scale of the cells, and how far out we fit them."""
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
    def of(cls, target: Target, whole: Gaussian, axes: Ints) -> "Profile":
        shape, is_held = (CELLS[len(axes)],) * len(axes), np.isin(range(target.dimension), axes)
        grid = Gaussian(whole.mean[axes], WIDTH * triangle(whole.root[:, axes]))
        places: Floats = np.indices(shape, float).reshape(len(axes), -1).T + 0.5
        fitted = places[WIDTH * np.linalg.norm(_cauchy(places), axis=1) < REACH]
        starts = np.tile(whole.mean, (len(fitted), 1))
        starts[:, axes] = grid.points(_cauchy(fitted))
        modes, log_p, roots, _ = newton(target, starts, is_held, NEWTON_STEPS)
        roots = triangle(roots[..., ~is_held])
        log_mass = log_p + _log_volumes(roots) - _log_cauchy(_cauchy(fitted))
        mass = np.nan_to_num(np.exp(FLATTENING * (log_mass - np.fmax.reduce(log_mass))))

        # A cell that is too far out, or whose middle is beyond a wall, copies the nearest one.
        gaps = cdist(places, fitted) + len(places) * ~np.isfinite(log_mass)
        nearest = gaps.argmin(axis=1)
        mass = mass[nearest] * (gaps.min(axis=1) < 1.5) + FLOOR
        modes = modes[nearest][:, ~is_held].reshape(*shape, -1)
        slopes = np.stack([np.gradient(modes, axis=i) for i in range(len(axes))], axis=-2)
        return cls(axes, grid, mass / mass.sum(), modes, slopes, roots[nearest])

    def sample(self, n: int, rng: Generator) -> tuple[Floats, Floats]:
        """Points and their log densities, up to a constant."""
        *shape, others = self.modes.shape
        cells = rng.choice(len(self.roots), n, p=self.probabilities)
        corners, within = np.unravel_index(cells, shape), rng.random((n, len(shape)))
        cauchy, noise = _cauchy(np.transpose(corners) + within), heavy_noise(n, others, rng)
        z = np.empty((n, len(shape) + others))
        z[:, self.axes] = self.grid.points(cauchy)
        z[:, np.delete(np.arange(z.shape[1]), self.axes)] = (
            self.modes[corners]
            + np.einsum("ni,nij->nj", within - 0.5, self.slopes[corners])
            + np.einsum("ni,nij->nj", noise, self.roots[cells])
        )
        of_cells = np.log(self.probabilities) - _log_volumes(self.roots)
        return z, of_cells[cells] + _log_cauchy(cauchy) + log_noise(noise)


def profiles(target: Stretched, whole: Gaussian, bend: Floats) -> Iterator[Profile]:
    """With one axis, and then two. Discrete parameters come first, and then single scales."""
    is_scale, is_discrete = target.posterior.is_scale, target.posterior.is_discrete
    axes = np.lexsort([-bend, ~is_scale, ~is_discrete])
    for count in CELLS:
        if is_discrete.sum() <= count <= max(1, (is_scale | is_discrete).sum()):
            yield Profile.of(target, whole, axes[:count])


def _cauchy(places: Floats) -> Floats:
    """From places on the grid, counted in cells."""
    return np.asarray(np.tan(np.pi * (places / CELLS[places.shape[1]] - 0.5)))


def _log_cauchy(cauchy: Floats) -> Floats:
    return np.asarray(-np.log1p(cauchy**2).sum(axis=1))


def _log_volumes(triangles: Floats) -> Floats:
    return np.asarray(np.log(abs(triangles.diagonal(0, 1, 2))).sum(axis=1))
