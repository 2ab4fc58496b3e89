"""The area of a shape, from darts thrown at the square [-1, 1]² around it."""

from dataclasses import dataclass

import numpy as np

from sampling_core.checks import check_type, whole_number
from sampling_core.errors import InputError
from sampling_core.estimates import Running, running_share
from sampling_core.randomness import generator
from sampling_core.type_aliases import Bools, Floats, Seed

SQUARE_AREA = 4
MAX_DARTS = 20_000_000


@dataclass(frozen=True)
class Shape:
    """A circle with a wavy rim: r(θ) = radius · (1 + Σ height · cos(lobes · (θ − turn)))."""

    radius: float
    waves: tuple[tuple[int, float, float], ...] = ()
    """(lobes, height, turn) of each wave; no two have the same number of lobes."""

    @property
    def area(self) -> float:
        """½∫r²dθ, in which the products of different waves cancel."""
        return np.pi * self.radius**2 * (1 + sum(height**2 for _, height, _ in self.waves) / 2)

    @property
    def dart_spread(self) -> float:
        """The standard deviation of a dart that scores 4 for a hit and 0 for a miss."""
        return float(np.sqrt(self.area * (SQUARE_AREA - self.area)))

    @property
    def reach(self) -> float:
        """No point of the shape is further than this from the centre."""
        return self.radius * (1 + sum(abs(height) for _, height, _ in self.waves))

    def rim(self, angle: Floats) -> Floats:
        ripple = np.ones_like(angle)
        for lobes, height, turn in self.waves:
            ripple += height * np.cos(lobes * (angle - turn))
        return self.radius * ripple

    def contains(self, points: Floats) -> Bools:
        """`points` has x and y along its last axis."""
        x, y = points[..., 0], points[..., 1]
        rim = self.rim(np.arctan2(y, x)) if self.waves else self.radius
        return x**2 + y**2 <= rim**2

    def outline(self, corners: int = 120) -> Floats:
        """(corners + 1, 2): a closed polygon along the rim."""
        angle = np.linspace(0, 2 * np.pi, corners + 1)
        rim = self.rim(angle)
        return np.column_stack([rim * np.cos(angle), rim * np.sin(angle)])


CIRCLE = Shape(1.0)
BLOB = Shape(0.66, ((2, 0.14, 0.5), (3, 0.22, 1.4), (5, 0.14, 0.2)))


@dataclass(frozen=True)
class Darts:
    points: Floats
    """(runs, n, 2)"""
    hit: Bools
    """(runs, n)"""
    shape: Shape

    @property
    def area(self) -> Running:
        """Each run's estimate after each dart: the square's area times the fraction of hits."""
        return running_share(self.hit).scaled(SQUARE_AREA)


def throw_darts(shape: Shape, *, n: int, runs: int = 1, rng: Seed = None) -> Darts:
    """Sample n uniform points (darts) in the square, in each of several independent runs."""
    check_type(shape, Shape, "The shape", "CIRCLE")
    n = whole_number(n, "The number of darts", 1, MAX_DARTS)
    runs = whole_number(runs, "The number of runs", 1, MAX_DARTS // n)
    if not 0 < shape.reach <= 1:
        raise InputError("The shape must fit inside the square from -1 to 1.")
    # Generate the first dart of every run, then the second, and so on. A larger n then extends each
    # run without changing its earlier darts.
    points = generator(rng).uniform(-1, 1, (n, runs, 2)).swapaxes(0, 1)
    return Darts(points, hit=shape.contains(points), shape=shape)
