"""A Gaussian that approximates a posterior, and how to find one by climbing to the mode."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sampling_core.chains.target import Target
from sampling_core.type_aliases import Bools, Floats, Ints

MOST_NEWTON_STEPS, NUDGE = 50, 1e-4
LENGTHS = np.array([4, 2, 1, 1 / 2, 1 / 6, 1 / 30, 1e-2 / 3, 1e-4])
"""Multiples of Newton's step that are tried."""
RIVAL = 8
"""A second mode counts unless its log probability is so much lower."""


def triangle(rows: Floats) -> Floats:
    """A square, triangular root of the covariance rows.T @ rows."""
    return np.asarray(np.linalg.qr(rows, mode="r"))


@dataclass(frozen=True)
class Gaussian:
    """The distribution of mean + noise @ root. A root of one dimension is a diagonal."""

    mean: Floats
    root: Floats

    @classmethod
    def of(cls, points: Floats, weights: Floats) -> "Gaussian":
        """The weights sum to 1."""
        mean = weights @ points
        rows = (points - mean) * np.sqrt(weights)[:, None]
        return cls(mean, triangle(rows))

    def points(self, noise: Floats) -> Floats:
        return self.mean + (noise @ self.root if self.root.ndim == 2 else noise * self.root)

    @property
    def covariance(self) -> Floats:
        return self.root.T @ self.root if self.root.ndim == 2 else self.root**2

    @property
    def sd(self) -> Floats:
        return np.asarray(np.linalg.norm(np.atleast_2d(self.root), axis=0))

    @cached_property
    def _inverse_root(self) -> Floats:
        return np.asarray(np.linalg.inv(self.root))

    @cached_property
    def _precision(self) -> Floats:
        return self._inverse_root @ self._inverse_root.T

    def regression(self, axes: Ints) -> tuple[Floats, Floats, Floats]:
        """The intercepts, slopes and standard deviations of these coordinates, given the others."""
        if self.root.ndim == 1:
            return self.mean[axes], np.zeros((len(self.mean), 1)), self.root[axes]
        covariance = np.linalg.inv(self._precision[np.ix_(axes, axes)])
        slopes = -self._precision[:, axes] @ covariance
        slopes[axes] = 0
        return self.mean[axes] - self.mean @ slopes, slopes, np.sqrt(np.diag(covariance))

    def noise(self, points: Floats) -> Floats:
        """The reverse of `points`."""
        return np.asarray((points - self.mean) @ self._inverse_root)

    def squared_distances(self, points: Floats) -> Floats:
        """From the mean, in standard deviations (Mahalanobis)."""
        noise = self.noise(points)
        return np.asarray(np.vecdot(noise, noise))

    @cached_property
    def log_volume(self) -> float:
        return float(np.linalg.slogdet(self.root)[1])


class Climb(NamedTuple):
    modes: list[Gaussian]
    """Laplace's approximation at each mode that matters, the most probable first."""
    ends: Floats


def climb(target: Target, starts: Floats, is_held: Bools | None = None) -> Climb:
    ends = newton(target, starts, is_held, MOST_NEWTON_STEPS)
    return Climb(_distinct(*ends), ends[0])


def newton(
    target: Target, starts: Floats, is_held: Bools | None, steps: int
) -> tuple[Floats, Floats, Floats, Bools]:
    """From all the starts at once: the ends, their log p and shapes, and which of them are modes.

    Each climber measures the curvature in the coordinates in which it last found it to be 1. So
    neither a correlation of 0.99999 nor very unequal scales cost any accuracy.
    """
    z, (climbers, size) = starts.copy(), starts.shape
    log_p, roots = target.log_p(z), np.tile(np.eye(size), (climbers, 1, 1))
    is_mode, active = np.zeros(climbers, dtype=bool), np.arange(climbers)
    held = np.broadcast_to(False if is_held is None else is_held, starts.shape)[:, None]
    for _ in range(steps):
        here, root, is_free = z[active, None], roots[active], ~held[active]
        free = root * is_free
        slopes = target.gradient(np.hstack([here, here + NUDGE * free])) @ free.mT
        curvature = np.nan_to_num((slopes[:, :1] - slopes[:, 1:]) / NUDGE).clip(-1e30, 1e30)
        if is_held is not None:  # This gives it the width 1, as a discrete parameter's value has.
            curvature += 2 * np.pi * (root * ~is_free) @ root.mT
        scales = 1 / np.sqrt(abs(curvature.diagonal(0, 1, 2)).clip(1e-2))[..., None]
        values, vectors = np.linalg.eigh(
            np.nan_to_num(scales * curvature * scales.mT).clip(-1e6, 1e6)
        )
        change = vectors.mT * scales.mT / np.sqrt(abs(values).clip(1e-4))[..., None]
        roots[active] = root = change @ root
        slope = slopes[:, :1] @ change.mT
        tried = here + LENGTHS[:, None] * (slope @ root * is_free)
        heights = target.log_p(tried)
        best, gain = heights.argmax(axis=1), heights.max(axis=1) - log_p[active]
        rises = gain > 0
        z[active[rises]], log_p[active[rises]] = (
            tried[rises, best[rises]],
            heights.max(axis=1)[rises],
        )
        is_steady = (values[:, 0] > 0.3) & (abs(np.log(scales)) < 0.3).all(axis=(1, 2))
        is_mode[active] = is_steady & (np.square(slope).sum(axis=(1, 2)) < 0.05)
        if not len(active := active[~is_mode[active]]):
            break
    return z, log_p, roots, is_mode


def _distinct(z: Floats, log_p: Floats, roots: Floats, is_mode: Bools) -> list[Gaussian]:
    if not is_mode.any() or log_p.max() > log_p[is_mode].max() + 1:
        return []  # The density rises higher somewhere than at any mode.
    z, roots = z[is_mode], roots[is_mode]
    log_mass, modes = log_p[is_mode] + np.linalg.slogdet(roots)[1], list[Gaussian]()
    for i in np.argsort(-log_mass)[: np.count_nonzero(log_mass > log_mass.max() - RIVAL)]:
        if all(mode.squared_distances(z[i]) > 1 for mode in modes):
            modes.append(Gaussian(z[i], roots[i]))
    return modes
