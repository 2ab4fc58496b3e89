"""What a Markov chain samples: any density whose log can be computed up to a constant."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sampling_core.chains.grid import Box, Grid, Nodes
from sampling_core.chains.lattice import lattice, mean_at
from sampling_core.checks import whole_number
from sampling_core.densities.density import Density
from sampling_core.densities.inputs import Distribution, as_density
from sampling_core.densities.statistic import Statistic
from sampling_core.errors import InputError
from sampling_core.functions import Function, check_function, values_of
from sampling_core.results.formulas import of_points, plain_names
from sampling_core.tape import Tape
from sampling_core.type_aliases import Floats

MAX_DIMENSION = 10_000
TOO_FINE = (
    "Between these bounds, the density is infinite somewhere or changes too quickly to "
    "integrate. Choose narrower bounds."
)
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
    latex = ""
    """p up to a constant, where it is known as a formula. Its letters are x and y."""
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

    @property
    def variable_names(self) -> Sequence[str]:
        """What a formula and a summary call the coordinates."""
        is_named = self.dimension == len(self.names) and all(map(str.isalpha, self.names))
        return self.names if is_named else plain_names(self.dimension)

    def log_density(self, z: Floats) -> Floats:
        """log p up to a constant, as it was given. Samplers call `log_p`."""
        return np.ma.filled(self._log_density(z), np.nan)  # Its data may be a masked array.

    def gradient(self, z: Floats) -> Floats:
        """Of log p."""
        if self._gradient is None:
            raise InputError(
                "This sampler needs the gradient of log p, and the target has none. Give one, as "
                "in Target(log_density, dimension, gradient=...), or use metropolis."
            )
        return np.ma.filled(self._gradient(z), np.nan)

    def log_p(self, z: Floats) -> Floats:
        """For (points, dimension): −inf outside the bounds, and never NaN."""
        values = np.atleast_1d(self.log_density(z))  # SciPy drops the axis of a lone point.
        if self.bounds is not None:
            is_inside = (self.bounds[:, 0] <= z) & (z <= self.bounds[:, 1])
            values = np.where(is_inside.all(axis=1), values, -np.inf)
        if math.isnan(values.dot(values)):
            suspects = z[np.isnan(values) & (abs(z) < TAME).all(axis=1)][:3]
            for point in (point for point in suspects if not self._overflows_at(point)):
                raise InputError(
                    f"The log density is NaN at {described(point)}. Where p is zero, return -inf, "
                    "or give the target bounds."
                )
            return np.where(np.isnan(values), -np.inf, values)
        return values

    def _overflows_at(self, point: Floats) -> bool:
        """As exp does where a diverging path has flung the log of a scale."""
        try:
            with np.errstate(all="ignore", over="raise", under="raise"):
                self.log_density(np.array([point, point]))
        except FloatingPointError:
            return True
        return False

    @cached_property
    def grid(self) -> Grid | None:
        """None where there can be no quadrature."""
        if self.bounds is None or not self._is_boxed:
            return None
        check_function(self.log_density, self.bounds.mean(axis=1), "The log density", ())
        return Grid.fitted(self.log_p, self.bounds)

    @property
    def _is_boxed(self) -> bool:
        return self.bounds is not None and self.dimension <= 2 and not np.isinf(self.bounds).any()

    @property
    def window(self) -> Box:
        """A (low, high) for each coordinate, which holds nearly all of p."""
        return self._known_grid().window

    def nodes(self) -> Nodes:
        return self._known_grid().nodes

    def expectation(self, f: Statistic) -> float:
        """E[f(z)], by quadrature. It is NaN if a pole of f leaves no mean."""
        points, chances = self.fine_nodes
        return mean_at(values_of(of_points(f, self.variable_names), points), chances)

    @cached_property
    def fine_nodes(self) -> Nodes:
        return lattice(self.log_p, self._known_grid())

    def _known_grid(self) -> Grid:
        if self.grid is None:
            unboxed = "Exact answers need one or two dimensions, and finite bounds."
            raise InputError(TOO_FINE if self._is_boxed else unboxed)
        return self.grid


class Line(Target):
    """A density of one variable, as the target of a chain."""

    names = ("z",)

    def __init__(self, density: Density) -> None:
        self.density, self._dimension = density, 1
        self.bounds = np.array([density.support]) if np.isfinite(density.support).any() else None
        self._gradient = Tape.of(density.traceable, 1).gradient if density.traceable else None

    def log_density(self, z: Floats) -> Floats:
        return self.density.log_formula(z[..., 0])

    @cached_property
    def grid(self) -> Grid:
        return Grid.over(self.log_p, self.window, 400)

    @property
    def window(self) -> Box:
        return np.array([self.density.window])

    def nodes(self) -> Nodes:
        z, chances = self.density.nodes
        return z[:, None], chances

    def expectation(self, f: Statistic) -> float:
        """NaN if there is none."""
        if isinstance(f, str):
            return self.density.expectation(f)
        return self.density.expectation(
            lambda z: of_points(f, self.names)(np.asarray(z)[..., None])
        )


def as_target(target: Target | Density | Distribution) -> Target:
    if isinstance(target, Target):
        return target
    if isinstance(target, Density) or hasattr(target, "dist"):
        return Line(as_density(target))
    raise InputError(
        "The target must be a Target(log_density, dimension), or come from parse_joint, "
        f"parse_density or a frozen SciPy distribution of one variable, not {target!r:.40}."
    )


def checked_bounds(bounds: Any, dimension: int) -> Box:
    rule = f"The bounds must be a list of {dimension} pairs: (low, high) for each coordinate."
    try:
        box = np.asarray(bounds, dtype=float)
    except (TypeError, ValueError):
        raise InputError(rule) from None
    box = box.reshape(1, -1) if dimension == 1 else box
    if _may_be_lows_and_highs(bounds, box):
        raise InputError(f"{rule} If these are (lows, highs), give list(zip(lows, highs)).")
    if box.shape != (dimension, 2):
        raise InputError(rule)
    if not (box[:, 0] < box[:, 1]).all():
        raise InputError("Each pair of bounds must run from low to high. For no limit, use np.inf.")
    return box


def _may_be_lows_and_highs(bounds: Any, box: Floats) -> bool:
    """In two dimensions both readings can fit. SciPy writes lows and highs as a tuple of lists."""
    if box.ndim != 2 or len(box) != 2 or not (box[0] < box[1]).all():
        return False
    if box.shape != (2, 2) or not (box[:, 0] < box[:, 1]).all():
        return True
    is_apart = box[0].max() <= box[1].min()
    return isinstance(bounds, tuple) and bool(is_apart or not isinstance(bounds[0], tuple))


def described(point: Floats) -> str:
    shown = ", ".join(f"{x:.4g}" for x in point[:4]) + ", …" * (len(point) > 4)
    return f"({shown})" if len(point) > 1 else shown
