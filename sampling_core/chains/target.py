"""What a Markov chain samples: any density whose log can be computed up to a constant."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from sampling_core.chains.grid import Box, Grid
from sampling_core.checks import finite_array, whole_number
from sampling_core.densities import Density, as_density
from sampling_core.densities.inputs import Distribution
from sampling_core.errors import InputError
from sampling_core.tape import Tape
from sampling_core.type_aliases import Floats

Function = Callable[[Floats], Floats]
"""Of points, whose coordinates lie along the last axis."""
MAX_DIMENSION = 10_000
TAME = 1e3
"""Past this, a NaN is put down to overflow on a path that has flown off, not to the target."""


class Target:
    """`log_density` maps (..., dimension) to (...), and `gradient` to (..., dimension).

    Outside `bounds`, a (low, high) for each coordinate, p is zero. With finite bounds in one or two
    dimensions, exact answers come by quadrature.
    """

    bounds: Box | None = None
    names: Sequence[str] = ("x", "y")
    """Of the first coordinates."""
    _gradient: Function | None = None

    def __init__(
        self,
        log_density: Function,
        dimension: int,
        gradient: Function | None = None,
        bounds: ArrayLike | None = None,
    ) -> None:
        if not callable(log_density) or not (gradient is None or callable(gradient)):
            raise InputError("The log density and its gradient must be functions of z.")
        self._dimension = whole_number(dimension, "The dimension", 1, MAX_DIMENSION)
        self._log_density, self._gradient = log_density, gradient
        self.bounds = None if bounds is None else checked_bounds(bounds, self._dimension)

    @property
    def dimension(self) -> int:
        return self._dimension

    def log_density(self, z: Floats) -> Floats:
        """log p up to a constant, as it was given. Samplers call `log_p`."""
        return self._log_density(z)

    def gradient(self, z: Floats) -> Floats:
        """Of log p."""
        if self._gradient is None:
            raise InputError(
                "This sampler needs the gradient of log p, and the target has none. Give one, as "
                "in Target(log_density, dimension, gradient=...), or use metropolis."
            )
        return self._gradient(z)

    def log_p(self, z: Floats) -> Floats:
        """For (points, dimension): −inf outside the bounds, and never NaN."""
        values = self.log_density(z)
        if self.bounds is not None:
            is_inside = (self.bounds[:, 0] <= z) & (z <= self.bounds[:, 1])
            values = np.where(is_inside.all(axis=1), values, -np.inf)
        if math.isnan(values.dot(values)):
            for point in z[np.isnan(values) & (abs(z) < TAME).all(axis=1)]:
                raise InputError(
                    f"The log density is NaN at {described(point)}. Where p is zero, return -inf, "
                    "or give the target bounds."
                )
            return np.where(np.isnan(values), -np.inf, values)
        return values

    @cached_property
    def grid(self) -> Grid | None:
        """None where there can be no quadrature."""
        if self.bounds is None or self.dimension > 2 or np.isinf(self.bounds).any():
            return None
        return Grid.fitted(self.log_p, self.bounds)

    @property
    def window(self) -> Box:
        """A (low, high) for each coordinate, which holds nearly all of p."""
        return self._known_grid().window

    def nodes(self) -> tuple[Floats, Floats]:
        """Points, and the probability that each stands for."""
        return self._known_grid().nodes

    def expectation(self, f: Function) -> float:
        """E[f(z)], by quadrature."""
        points, chances = self.nodes()
        return float(chances @ values_of(f, points))

    def _known_grid(self) -> Grid:
        if self.grid is None:
            raise InputError("Exact answers need one or two dimensions, and finite bounds.")
        return self.grid


class Line(Target):
    """A density of one variable, as the target of a chain."""

    names = ("z",)

    def __init__(self, density: Density) -> None:
        self.density, self._dimension = density, 1
        self.bounds = np.array([density.support]) if np.isfinite(density.support).any() else None
        self._gradient = Tape(density.traceable, 1).gradient if density.traceable else None

    def log_density(self, z: Floats) -> Floats:
        return self.density.log_formula(z[..., 0])

    @cached_property
    def grid(self) -> Grid:
        return Grid.over(self.log_p, self.window, 400)

    @property
    def window(self) -> Box:
        return np.array([self.density.window])

    def nodes(self) -> tuple[Floats, Floats]:
        z, chances = self.density.nodes
        return z[:, None], chances

    def expectation(self, f: Function) -> float:
        """NaN if there is none."""
        return self.density.expectation(lambda z: f(np.asarray(z)[..., None]))


def as_target(target: Target | Density | Distribution) -> Target:
    if isinstance(target, Target):
        return target
    if isinstance(target, Density) or hasattr(target, "dist"):
        return Line(as_density(target))
    raise InputError(
        "The target must be a Target(log_density, dimension), or come from parse_joint, "
        f"parse_density or SciPy, not {target!r:.40}."
    )


def checked_bounds(bounds: ArrayLike, dimension: int) -> Box:
    try:
        box = np.asarray(bounds, dtype=float).reshape(dimension, 2)
    except (TypeError, ValueError):
        raise InputError(f"The bounds must be {dimension} pairs, as (low, high).") from None
    if not (box[:, 0] < box[:, 1]).all():
        raise InputError("Each pair of bounds must run from low to high.")
    return box


def values_of(f: Function, points: Floats) -> Floats:
    with np.errstate(all="ignore"):
        values = finite_array(f(points) if callable(f) else 0, "The values of f")
    if values.shape != points.shape[:-1]:
        raise InputError("f must give one number per point, as lambda z: z[..., 0] does.")
    return values


def described(point: Floats) -> str:
    shown = ", ".join(f"{x:.4g}" for x in point[:4]) + ", …" * (len(point) > 4)
    return f"({shown})" if len(point) > 1 else shown
