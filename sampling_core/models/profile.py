"""A proposal that follows a funnel: one coordinate, and a Gaussian's shape for the rest given it.

Given a hierarchical model's scale, the other parameters are often almost Gaussian. So Laplace's
approximation fits at each value of the scale, even far out where no pilot sample has been.
"""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from sampling_core.chains.target import Target
from sampling_core.models.gaussian import Gaussian, newton
from sampling_core.type_aliases import Floats

CELLS, NEWTON_STEPS = 64, 10
WIDTH, REACH = 2.5, 9
"""In standard deviations: the scale of the cells, and how far out we fit them."""
FLATTENING, FLOOR = 0.8, 1e-3
"""The tails get more than their share of the proposals, and every cell gets some."""


@dataclass(frozen=True)
class Profile:
    """The cells divide the axis at the quantiles of a Cauchy distribution."""

    axis: int
    middle: float
    width: float
    probabilities: Floats
    modes: Floats
    roots: Floats
    """For each cell, of the covariance of the other coordinates."""

    @classmethod
    def of(cls, target: Target, whole: Gaussian, axis: int) -> "Profile":
        is_held, sd = np.arange(target.dimension) == axis, whole.covariance[axis, axis] ** 0.5
        scores = WIDTH * np.tan(np.pi * ((np.arange(CELLS) + 0.5) / CELLS - 0.5))
        fitted = np.flatnonzero(abs(scores) < REACH)
        starts = whole.mean + sd * scores[fitted, None] * is_held
        modes, log_p, roots, _ = newton(target, starts, is_held, NEWTON_STEPS)
        roots = np.asarray(np.linalg.qr(roots[..., ~is_held], mode="r"))
        log_mass = log_p + _log_volumes(roots) + np.log1p((scores[fitted] / WIDTH) ** 2)
        mass = np.zeros(CELLS)
        mass[fitted] = np.nan_to_num(np.exp(FLATTENING * (log_mass - np.nanmax(log_mass))))
        nearest = (np.arange(CELLS) - fitted[0]).clip(0, len(fitted) - 1)
        mass += FLOOR
        modes, roots = modes[nearest][:, ~is_held], roots[nearest]
        return cls(axis, whole.mean[axis], WIDTH * sd, mass / mass.sum(), modes, roots)

    def points(self, noise: Floats, rng: Generator) -> tuple[Floats, Floats]:
        """A point for each row of noise, and its log density divided by that of the noise."""
        cells = rng.choice(CELLS, len(noise), p=self.probabilities)
        cauchy = np.tan(np.pi * ((cells + rng.random(len(noise))) / CELLS - 0.5))
        others = self.modes[cells] + np.einsum("ni,nij->nj", noise, self.roots[cells])
        log_q = (np.log(self.probabilities) - _log_volumes(self.roots))[cells] - np.log1p(cauchy**2)
        return np.insert(others, self.axis, self.middle + self.width * cauchy, axis=1), log_q


def _log_volumes(triangles: Floats) -> Floats:
    return np.asarray(np.log(abs(triangles.diagonal(0, 1, 2))).sum(axis=1))
