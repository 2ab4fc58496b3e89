"""A typed formula in two variables, as a target."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from sampling_core.chains.grid import Grid, Nodes
from sampling_core.chains.lattice import NEAREST, STRONG_POLE, along_lines, do_agree, lattice
from sampling_core.chains.target import TOO_FINE, Target, checked_bounds, described
from sampling_core.chains.univariate import Tabulated
from sampling_core.densities.formula.evaluate import evaluate
from sampling_core.densities.formula.grammar import parse_pair
from sampling_core.densities.formula.points import PointFormula
from sampling_core.densities.formula.spikes import suspects
from sampling_core.densities.formula.tree import typeset
from sampling_core.densities.typed import checked_range
from sampling_core.errors import InputError
from sampling_core.tape import Tape
from sampling_core.type_aliases import Bools, Floats


class Typed(Target):
    def __init__(self, text: str, bounds: ArrayLike) -> None:
        self._tree, self._letters = parse_pair(text)
        first, second = self._letters
        box = np.array([finite_range(pair) for pair in checked_bounds(bounds, 2)])
        self.latex = typeset(self._tree)
        self._tape = Tape.of(lambda x, y: evaluate(self._tree, {first: x, second: y}).log, 2)
        super().__init__(self._tape, 2, self._tape.gradient, box)
        formula = PointFormula(self._tree, ((first, 0), (second, 1)))
        found = suspects(formula, tuple(map(tuple, box)))
        has_pole = not all(each.is_bounded for each in found)
        usual = Grid.fitted(self._checked_log_p, box)
        if has_pole or not usual:
            usual = Grid.fitted(self._halved_at_edges, box, cells=600)
        if usual is None:
            raise InputError(TOO_FINE)
        self.grid: Grid = usual
        self.fine_nodes = lattice(self.log_p, self.grid, crowded=True)
        for point, is_bounded in found:
            if self.grid.misses_a_peak(self.log_p, point):
                raise InputError(
                    f"Near ({first}, {second}) = {described(point)}, the density has a peak that "
                    "is too narrow to integrate. Widen the peak, or choose narrower bounds."
                    if is_bounded
                    else STRONG_POLE
                )
        if has_pole:
            self.fine_nodes = self._beside_poles(self.fine_nodes)

    def _beside_poles(self, nodes: Nodes) -> Nodes:
        """A lattice resolves a pole on a slanting edge poorly. So two rules must agree."""
        rows, columns = (along_lines(self.log_p, self.grid.box, axis) for axis in (0, 1))
        if do_agree(rows, columns):
            return columns
        if do_agree(nodes, rows) or do_agree(nodes, columns):
            return nodes
        raise InputError(STRONG_POLE)

    def log_formula(self, z: Floats) -> Floats:
        """Beyond the bounds too, and NaN where the formula is negative or has no value."""
        return self._tape(z)

    @np.errstate(all="ignore")
    def log_density(self, z: Floats) -> Floats:
        """A lone point with no value, such as one that reads 0/0, counts as zero."""
        return np.fmax(self._tape(z), -np.inf)

    @np.errstate(all="ignore")
    def gradient(self, z: Floats) -> Floats:
        """Where p is zero there is none, and a path coasts."""
        slopes = self._tape.gradient(z)
        return np.where(np.isfinite(slopes), slopes, 0)

    @np.errstate(all="ignore")
    def conditional(self, axis: int, z: Sequence[float]) -> Tabulated:
        """The conditional distribution of z[axis] given the other coordinate.

        It has no formula. So we compute p̃ at many points along the line through z, and normalise
        these values. Sampling then inverts their cumulative sum.
        """

        def along_line(values: Floats) -> Floats:
            points = np.empty((len(values), 2))
            points[:, axis], points[:, 1 - axis] = values, z[1 - axis]
            return self.log_density(points)

        line = self._lines[axis]
        # The line through z meets the support at z itself, however thin the support is there.
        law = Tabulated.of(along_line, line) or Tabulated.of(
            along_line, np.sort(np.append(line, np.clip(z[axis], line[0], line[-1])))
        )
        if law is None:
            raise InputError(
                f"Gibbs sampling cannot update the point {described(np.array(z))}: the density is "
                f"zero along the whole {('horizontal', 'vertical')[axis]} line through it, or "
                "infinite on that line. Choose a starting point where the density is positive."
            )
        return law

    @cached_property
    def _lines(self) -> list[Floats]:
        """Close together where p matters. They stop short of the bounds, which may be poles."""
        assert self.bounds is not None
        inner = self.bounds + np.diff(self.bounds) * [NEAREST, -NEAREST]
        return [
            np.union1d(np.linspace(low, high, 64), np.linspace(start, end, 600).clip(low, high))
            for (low, high), (start, end) in zip(inner, self.grid.box, strict=True)
        ]

    @cached_property
    def marginals(self) -> list[Tabulated]:
        """The distribution of each coordinate alone, accurately enough for a picture."""
        grid, laws = self.grid, []
        for (low, high), masses in zip(grid.box, map(grid.chances.sum, (1, 0)), strict=True):
            edges, cdf = np.linspace(low, high, len(masses) + 1), np.append(0, masses.cumsum())
            laws.append(Tabulated(edges, np.gradient(cdf, edges), cdf / cdf[-1]))
        return laws

    @cached_property
    def means(self) -> Floats:
        points, chances = self.fine_nodes
        return self._without_noise(points.T, chances)

    @cached_property
    def cross_moment(self) -> float:
        points, chances = self.fine_nodes
        return float(self._without_noise(points.prod(axis=1), chances))

    @staticmethod
    def _without_noise(values: Floats, chances: Floats) -> Floats:
        """What is left when equal halves cancel is the quadrature's error, not an answer."""
        mean = values @ chances
        return np.where(abs(mean) > 2e-4 * (abs(values) @ chances), mean, 0)

    @cached_property
    def second_eigenvalue(self) -> float:
        """The factor by which Gibbs forgets its start each sweep, found on a coarser grid."""
        grid = self.grid
        joint = grid.chances * (grid.log_p >= grid.level_holding(0.9999))
        for axis in range(2):
            joint = joint.compress(joint.any(axis=1 - axis), axis)
            cells = joint.shape[axis]
            joint = np.add.reduceat(joint, np.arange(0, cells, cells // 300 + 1), axis)
        roots = np.sqrt(np.outer(joint.sum(axis=1), joint.sum(axis=0)))
        return round(float(np.linalg.svd(joint / roots, compute_uv=False)[1] ** 2), 9)

    def is_in_bulk(self, z: Floats) -> Bools:
        return self.log_p(z) >= self.grid.level_holding(0.99) - 1e-9

    def nearest_in_bulk(self, z: Floats) -> Floats:
        """For each point, a start nearby. The formula may be zero at the point itself."""
        points = self.nodes()[0]
        points, sides = points[self.is_in_bulk(points)], np.diff(self.window)[:, 0]
        return np.array(
            [points[(((points - each) / sides) ** 2).sum(axis=1).argmin()] for each in z]
        )

    def _halved_at_edges(self, z: Floats) -> Floats:
        """An edge such as x = y passes through the middles of cells. Those must count half.

        A pole on that edge must be kept at a distance too.
        """
        nudge = np.array([np.ptp(z[:, 0]) / len(z) ** 0.5 / 4, 0])
        left, right = self.log_density(z - nudge), self.log_density(z + nudge)
        return np.asarray(np.logaddexp(left, right) - np.log(2))

    def _checked_log_p(self, z: Floats) -> Floats:
        values = self._tape(z)
        # A line of 0/0, as in sin(x)/x, meets one row of cells at most.
        if len(faults := z[np.isnan(values)]) > 3 * len(z) ** 0.5:
            first, second = self._letters
            raise InputError(
                f"The formula is negative, or has no value, at ({first}, {second}) = "
                f"{described(faults[0])}. A density must be 0 or more everywhere inside the "
                f"ranges. The first range is for {first}, and the second is for {second}."
            )
        return np.fmax(values, -np.inf)


def finite_range(ends: tuple[float, float]) -> tuple[float, float]:
    if np.isinf(checked_range(ends)).any():
        raise InputError(
            "With two variables, both ends of each range must be finite. In place of "
            "infinity, give a number beyond which the density is almost zero."
        )
    return ends


def parse_joint(text: str, bounds: ArrayLike = ((-5, 5), (-5, 5))) -> Typed:
    """Read a target such as "exp(-x^2 - 4(y - x^2)^2)". It is zero outside `bounds`."""
    return Typed(text, bounds)
