"""Targets in the plane that trouble a chain, each in its own way."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from sampling_core.chains.grid import Box, Grid, Nodes
from sampling_core.chains.target import Target
from sampling_core.checks import check_number, finite_array
from sampling_core.errors import InputError
from sampling_core.type_aliases import Floats

CELLS = 120


class Plane(Target):
    """A built-in target, whose window is known. Its grid reaches well past that."""

    _dimension = 2

    def __init__(self) -> None:
        """It has methods of its own, where a plain target is given functions."""

    @cached_property
    def grid(self) -> Grid | None:
        box = self.window + np.diff(self.window) * [-0.3, 0.3]
        return Grid.over(self.log_p, box, CELLS) if self.dimension == 2 else None


@dataclass(frozen=True)
class Ring(Plane):
    """A ring. The distance from the origin is about `radius`, with standard deviation `width`."""

    radius: float = 2.5
    width: float = 0.3

    def __post_init__(self) -> None:
        check_number(self.radius, "The ring's radius", 0.01, 1000)
        check_number(self.width, "The ring's width", self.radius / 25, self.radius)

    @property
    def latex(self) -> str:  # type: ignore[override]
        gap = rf"\sqrt{{x^2 + y^2}} - {self.radius:g}"
        return rf"\exp\left(-\frac{{({gap})^2}}{{{2 * self.width**2:g}}}\right)"

    def log_density(self, z: Floats) -> Floats:
        return np.asarray(-0.5 * ((np.hypot(z[..., 0], z[..., 1]) - self.radius) / self.width) ** 2)

    def gradient(self, z: Floats) -> Floats:
        distance = np.hypot(z[..., :1], z[..., 1:]) + 1e-300
        return np.asarray(z / distance * (self.radius - distance) / self.width**2)

    @property
    def window(self) -> Box:
        reach = self.radius + 4.5 * self.width
        return np.array([[-reach, reach]] * 2)


@dataclass(frozen=True)
class Funnel(Plane):
    """Neal's funnel: v ~ N(0, 3²), and x has the variance exp(v)."""

    names = ("x", "v")
    latex = r"\exp\left(-y^2/18 - y/2 - x^2 e^{-y}/2\right)"

    def log_density(self, z: Floats) -> Floats:
        x, v = z[..., 0], z[..., 1]
        return np.asarray(-v * v / 18 - v / 2 - x * x * np.exp(-v) / 2)

    def gradient(self, z: Floats) -> Floats:
        x, v = z[..., 0], z[..., 1]
        pull, gradient = x * np.exp(-v), np.empty(z.shape)
        gradient[..., 0], gradient[..., 1] = -pull, x * pull / 2 - v / 9 - 0.5
        return gradient

    @property
    def window(self) -> Box:
        return np.array([[-15.0, 15], [-9, 9]])

    def nodes(self) -> Nodes:
        return self.fine_nodes

    @cached_property
    def fine_nodes(self) -> Nodes:
        """No even grid can see down the neck, so this one is even before the funnel is bent."""
        points, chances = UNBENT_FUNNEL.fine_nodes
        return self.bent(points), chances

    @staticmethod
    def bent(z: Floats) -> Floats:
        """From (x exp(−v/2), v), two independent Gaussians, to (x, v)."""
        return np.stack([z[..., 0] * np.exp(z[..., 1] / 2), z[..., 1]], axis=-1)


@dataclass(frozen=True)
class UnbentFunnel(Plane):
    """The same model in the variables x exp(−v/2) and v."""

    names = ("x exp(−v/2)", "v")

    def log_density(self, z: Floats) -> Floats:
        return np.asarray(-(z[..., 0] ** 2) / 2 - z[..., 1] ** 2 / 18)

    def gradient(self, z: Floats) -> Floats:
        return z / [-1, -9]

    @property
    def window(self) -> Box:
        return np.array([[-3.5, 3.5], [-9, 9]])

    @cached_property
    def fine_nodes(self) -> Nodes:
        """Cells end at each whole v, and reach far enough for the variance of x."""
        points = np.stack(np.meshgrid(np.arange(-7, 7, 0.25), np.arange(-21, 39, 0.1)), axis=-1)
        points = points.reshape(-1, 2) + np.array([0.125, 0.05])
        chances = stats.norm.pdf(points, scale=[1, 3]).prod(axis=1)
        return points, chances / chances.sum()

    def nodes(self) -> Nodes:
        return self.fine_nodes


UNBENT_FUNNEL = UnbentFunnel()


class Regression(Plane):
    """The posterior distribution of a line through a few points, which may include an outlier.

    The slope and the intercept have Gaussian priors. The noise follows Student's t distribution,
    whose heavy tails make the fit robust to outliers.
    """

    names = ("slope", "intercept")
    PRIOR_SD, NOISE, FREEDOM = 2.0, 0.6, 3

    def __init__(self, x: ArrayLike, y: ArrayLike) -> None:
        self.x, self.y = finite_array(x, "x"), finite_array(y, "y")
        if self.x.ndim != 1 or self.x.shape != self.y.shape or not 1 <= len(self.x) <= 50:
            raise InputError("Give 1 to 50 points, as two lists of equal length.")
        self._inputs = np.stack([self.x, np.ones_like(self.x)])
        self._scale = self.FREEDOM * self.NOISE**2

    @property
    def latex(self) -> str:  # type: ignore[override]
        """x is the slope, and y the intercept."""
        fits = (
            rf"(1 + ({y:g} {-x:+g}x - y)^2/{self._scale:g})^{{{-(self.FREEDOM + 1) / 2:g}}}"
            for x, y in zip(self.x, self.y, strict=True)
        )
        return rf"e^{{-(x^2 + y^2)/{2 * self.PRIOR_SD**2:g}}} \cdot " + r" \cdot ".join(fits)

    def log_density(self, z: Floats) -> Floats:
        misfit = np.log1p((self.y - z @ self._inputs) ** 2 / self._scale).sum(axis=-1)
        prior = (z * z).sum(axis=-1) / self.PRIOR_SD**2
        return np.asarray(-((self.FREEDOM + 1) * misfit + prior) / 2)

    def gradient(self, z: Floats) -> Floats:
        errors = self.y - z @ self._inputs
        pulls = (self.FREEDOM + 1) * errors / (self._scale + errors**2)
        return np.asarray(pulls @ self._inputs.T - z / self.PRIOR_SD**2)

    @cached_property
    def grid(self) -> Grid | None:
        reach = 5 * self.PRIOR_SD
        return Grid.fitted(self.log_p, np.array([[-reach, reach]] * 2), 90)
