"""Points along a posterior's ridges, which test a proposal where its own samples never go.

A proposal that misses the end of a bent ridge shows no large weights, because it proposes nothing
there. Newton's method finds that end however thin the ridge is.
"""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from sampling_core.chains.target import Target
from sampling_core.models.gaussian import Gaussian, newton, triangle
from sampling_core.type_aliases import Floats, Ints

PLACES, POINTS, NEWTON_STEPS = 28, 10, 8
"""The places along each axis, and the points at each."""
WIDTH, REACH = 2, 4.2
"""The places are WIDTH × sinh(t) standard deviations out, where t lies within ±REACH."""
LARGE, HUGE = 10, 100
"""Weights, as multiples of the mean weight. A run seldom proposes a point with a huge one."""


class Ridges(NamedTuple):
    z: Floats
    log_p: Floats
    log_stake: Floats
    """The integral of p that each point stands for, magnified if the point is far out."""

    @classmethod
    def of(cls, target: Target, whole: Gaussian, axes: Ints, rng: Generator) -> "Ridges":
        """We hold one coordinate at each place, and sample the others near their mode."""
        size, held = target.dimension, axes.repeat(PLACES)
        is_held, unit = held[:, None] == np.arange(size), WIDTH * whole.sd[held]
        t = (np.tile(np.arange(PLACES), len(axes)) + rng.random(len(held))) / PLACES
        t = REACH * (2 * t - 1)
        starts = whole.mean + is_held * (unit * np.sinh(t))[:, None]
        modes, _, roots, _ = newton(target, starts, is_held, NEWTON_STEPS)
        roots = triangle(np.hstack([roots * ~is_held[:, None], np.eye(size) * is_held[:, None]]))
        noise = rng.standard_normal((POINTS, len(held), size)) * ~is_held
        z = modes + np.einsum("pni,nij->pnj", noise, roots) * ~is_held
        log_q = -(np.vecdot(noise, noise) + (size - 1) * np.log(2 * np.pi)) / 2
        log_q -= np.linalg.slogdet(roots)[1] + np.log(2 * REACH * unit * np.cosh(t))
        log_p = target.log_p(z)
        # A small mass still moves the mean if it is far away.
        log_stake = log_p - log_q + np.log(np.maximum(abs(np.sinh(t)), 1) / (PLACES * POINTS))
        return cls(z.reshape(-1, size), log_p.ravel(), log_stake.ravel())

    def harm(self, log_q: Floats, log_total: float) -> float:
        """About how much the large weights p/q on the ridges add to the variance of the weights."""
        weights = np.exp(self.log_p - log_q - log_total)
        terms = np.exp(self.log_stake - log_total) * weights.clip(max=HUGE)
        return float(terms.sum(where=weights > LARGE))
