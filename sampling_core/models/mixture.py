"""Proposals with heavy tails, which keep the weights p/q bounded."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from sampling_core.logs import log_sum_along
from sampling_core.models.gaussian import Gaussian, triangle
from sampling_core.type_aliases import Floats

TOGETHER, ALONE, SHARE_ALONE = 6, 3, 0.25
"""The degrees of freedom of the two kinds of noise, and the proportion of the second kind."""
COARSE = (0, 0.07), (0, 0.25), (0.1, 0.6), (0.4, 0.9), (0.75, 1), (0.93, 1)
"""Between quantiles of one coordinate. The tails get more than their share of the proposals."""
_CUTS = 0, 0.01, 0.03, 0.07, 0.13, 0.22, 0.35, 0.5, 0.65, 0.78, 0.87, 0.93, 0.97, 0.99, 1
FINE = tuple(zip(_CUTS[:-2], _CUTS[2:], strict=True))


def heavy_noise(n: int, size: int, rng: Generator) -> Floats:
    """Each row is a multivariate t variable or, less often, a row of independent t variables.

    The first goes far out in all the coordinates together, as a posterior does if a scale is
    unknown. The second goes far out in one alone, as it does for a group with no events.
    """
    noise = rng.standard_normal((n, size)) / np.sqrt(rng.chisquare(TOGETHER, (n, 1)) / TOGETHER)
    rows = np.flatnonzero(rng.random(n) < SHARE_ALONE)
    noise[rows] = rng.standard_t(ALONE, (len(rows), size))
    return noise


def log_noise(noise: Floats) -> Floats:
    """The log density of `heavy_noise`."""
    together = _log_t(np.vecdot(noise, noise), noise.shape[-1], TOGETHER)
    alone = _log_t(noise * noise, 1, ALONE).sum(axis=-1)
    return np.asarray(np.logaddexp(together + np.log(1 - SHARE_ALONE), alone + np.log(SHARE_ALONE)))


def _log_t(squared_distances: Floats, size: int, degrees: int) -> Floats:
    power = (degrees + size) / 2
    constant = math.lgamma(power) - math.lgamma(degrees / 2) - size / 2 * math.log(degrees * np.pi)
    return np.asarray(constant - power * np.log1p(squared_distances / degrees))


@dataclass(frozen=True)
class Mixture:
    """Heavy noise in the shape of each part, in equal proportions."""

    parts: Sequence[Gaussian]

    def sample(self, n: int, rng: Generator) -> tuple[Floats, Floats]:
        """Points and their log densities."""
        noise, count = heavy_noise(n, len(self.parts[0].mean), rng), len(self.parts)
        if count == 1:
            return self.parts[0].points(noise), log_noise(noise) - self.parts[0].log_volume
        shares = np.split(noise, rng.multinomial(n, [1 / count] * count).cumsum()[:-1])
        z = np.vstack([*map(Gaussian.points, self.parts, shares)])[rng.permutation(n)]
        return z, self.log_density(z)

    def log_density(self, z: Floats) -> Floats:
        each = [log_noise(part.noise(z)) - part.log_volume for part in self.parts]
        return np.asarray(log_sum_along(np.array(each), 0) - np.log(len(each)))

    @classmethod
    def sliced(
        cls, z: Floats, weights: Floats, axis: int, slices: Sequence[tuple[float, float]]
    ) -> "Mixture":
        """One part for each slice of the weighted points, so that the proposals follow a bend."""
        whole, order, parts = Gaussian.of(z, weights), z[:, axis].argsort(), []
        z, weights = z[order], weights[order]
        for ends, (low, high) in zip(slices, weights.cumsum().searchsorted(slices), strict=True):
            shares = weights[low : high + 1] + 1e-300
            part = Gaussian.of(z[low : high + 1], shares := shares / shares.sum())
            doubt = 1 / (1 + 6 / (shares @ shares) / z.shape[1] ** 2)  # Few points fit poorly.
            root = np.vstack([np.sqrt(1 - doubt) * part.root, np.sqrt(doubt) * whole.root])
            if 0 in ends or 1 in ends:  # The points may not have reached the end of the tail.
                root = np.vstack([root, 2 * root[:, axis] @ root / np.linalg.norm(root[:, axis])])
            parts.append(Gaussian(part.mean, triangle(root)))
        return cls(parts)
