"""The integral of a function over a box."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from sampling_core.checks import check_number, check_size, real_array, whole_number
from sampling_core.densities.formula.points import PointFormula
from sampling_core.densities.formula.spikes import suspects
from sampling_core.densities.inputs import Distribution, support_of
from sampling_core.densities.statistic import LARGEST_F, Statistic
from sampling_core.errors import InputError
from sampling_core.estimates import Estimate, running_mean
from sampling_core.functions import Function, check_function
from sampling_core.integration import methods
from sampling_core.integration.error_bar import LEAST_SETS, integral_estimate
from sampling_core.integration.survey import Survey, survey
from sampling_core.randomness import rewound, streams
from sampling_core.results.formulas import of_points, plain_names
from sampling_core.results.trace import Trace, Variable, coordinates
from sampling_core.type_aliases import Floats, Seed

if TYPE_CHECKING:
    from sampling_core.results.summary import Summary

POINTS = {
    "plain": methods.plain,
    "antithetic": methods.antithetic,
    "stratified": methods.stratified,
    "sobol": methods.sobol,
    "control": methods.plain,
    "importance": methods.plain,
}
MOST_DIMENSIONS = 1000
ROUNDING, TAIL = 4e-15, 1e-7
BLOCK = 2**15
"""f gets about this many coordinates at a time, so that they stay in the processor's cache."""


@dataclass(frozen=True, repr=False)
class Integral(Trace):
    """The points at which f was evaluated, and what each of them says about the integral."""

    method: str
    box: "Box"
    points: Callable[[], Floats]
    """Makes the run's points in the unit cube again. A long run is quicker for not keeping them."""
    values: Floats
    """A row for each set, and one value for an antithetic pair. The estimate is their mean."""
    integrand: Function
    """Gives the values, from points in the unit cube."""
    rounding: float
    """Smaller differences between values mean nothing."""
    formulas: Sequence[PointFormula]
    """Those of f and the control that are not Python functions."""

    @cached_property
    def samples(self) -> Floats:
        """The points in the box, in the shape (n, dimension)."""
        return self.box.place(_rows(self.points()))

    @property
    def variables(self) -> list[Variable]:
        return coordinates(self.samples[None], plain_names(len(self.box.low)))

    def estimate(self, f: None = None, *, burn_in: int = 0, **_: Any) -> Estimate[float]:
        """The integral, with a standard error if that is reliable."""
        self._burnt(burn_in)
        if f is not None:
            raise InputError(
                "This run estimates one integral, so call estimate() with no function. "
                "For another function, call integrate again."
            )
        return self._estimate

    @cached_property
    def _estimate(self) -> Estimate[float]:
        return integral_estimate(self.values, self._survey, self.rounding, self.method)

    def _survey(self, n: int, sets: int) -> Survey:
        box = self.box
        found = [each for f in self.formulas for each in suspects(f, box.finite)]
        in_cube = [each._replace(point=box.unplace(each.point)) for each in found]
        return survey(self.integrand, len(box.low), n, sets, in_cube)

    def summary(self, *, burn_in: int = 0) -> "Summary":
        """A table with one row."""
        from sampling_core.results.summary import Summary  # It brings in pandas.

        estimate = self.estimate(burn_in=burn_in)
        row: dict[str, Any] = {"estimate": estimate.value, "standard error": estimate.error}
        row |= {"why no error bar": estimate.withheld} if estimate.withheld else {}
        table = Summary([row], index=["integral"])
        if estimate.assumes:
            table.notes = [f"The standard error assumes that {estimate.assumes}."]
        return table

    def __repr__(self) -> str:
        return f"<Integral by the {self.method} method: {self.estimate()!r}>"


@dataclass(frozen=True)
class Box:
    """Moves points from the unit cube into a box: evenly, or so that they follow `proposals`."""

    low: Floats
    high: Floats
    proposals: Sequence[Distribution]

    def place(self, u: Floats) -> Floats:
        if self.proposals:
            return np.stack([q.ppf(u[:, i]) for i, q in enumerate(self.proposals)], axis=-1)
        z = u * (self.high - self.low)
        z += self.low
        return z

    def unplace(self, z: Floats) -> Floats:
        if self.proposals:
            return np.array([q.cdf(each) for q, each in zip(self.proposals, z, strict=True)])
        return (z - self.low) / (self.high - self.low)

    @property
    def finite(self) -> tuple[tuple[float, float], ...]:
        """The bounds, without the far tails of the proposals."""
        ends = np.array([self.low, self.high])
        if self.proposals:
            ends = self.place(np.outer([TAIL, 1 - TAIL], np.ones(len(self.low)))).clip(*ends)
        return tuple(zip(*ends.tolist(), strict=True))

    @cached_property
    def volume(self) -> float:
        return math.prod((self.high - self.low).tolist())

    def weighted(self, f: Function, u: Floats) -> Floats:
        """f(z) / q(z), where q is the density of the points z. Its mean is the integral."""
        z = self.place(u)
        if not self.proposals:
            return real_array(f(z), "The values of f") * self.volume
        q = np.prod([q.pdf(z[:, i]) for i, q in enumerate(self.proposals)], axis=0)
        inside = z.clip(self.low, self.high)
        return np.where((inside == z).all(axis=1), real_array(f(inside), "The values of f") / q, 0)


@np.errstate(all="ignore")
def integrate(
    f: Statistic,
    bounds: ArrayLike,
    *,
    n: int = 4096,
    method: str | None = None,
    control: tuple[Statistic, float] | None = None,
    proposal: Distribution | Sequence[Distribution] | None = None,
    replicates: int | None = None,
    rng: Seed = None,
) -> Integral:
    """Estimate the integral of f over a box, from at most n points. See docs/integration.md.

    `bounds` has a pair (low, high) for each coordinate. They may be infinite if there is a
    `proposal`. f is a formula, or a function of points with their coordinates along the last axis.
    `method` is "sobol" (the default), "plain", "antithetic" or "stratified". Or give
    `control=(g, integral of g)` for a control variate, or `proposal=q` for importance sampling.
    `replicates` is the number of samples in each stratum, or of independent scramblings of the
    Sobol points.
    """
    method = _checked_method(method, control, proposal)
    box = _checked_box(bounds, proposal)
    function, dimension = _checked_function(f, box, "f"), len(box.low)
    sets, size = _layout(method, whole_number(n, "n", 2, 10**9), replicates)
    check_size(sets * size * dimension)

    given = [function]
    (stream,) = streams(rng, 1)
    points = partial(_points, method, (dimension, sets, size), stream)
    values = _values(function, box, points(), "f")
    integrand = partial(box.weighted, function)
    rounding = ROUNDING * abs(values.flat[:100]).max()
    if method == "antithetic":
        values, integrand = values.mean(axis=1, keepdims=True), partial(_paired, integrand)
    if control is not None:
        g, known = _checked_function(control[0], box, "The control"), control[1]
        given.append(g)
        of_g = _values(g, box, points(), "The control")
        _check_known(of_g.ravel(), known)
        beta = methods.best_coefficient(values.ravel(), of_g.ravel()).item()
        values = methods.controlled(values, of_g, known, beta)
        integrand = partial(_controlled, integrand, partial(box.weighted, g), known, beta)
    formulas = [each for each in given if isinstance(each, PointFormula)]
    return Integral(method, box, points, values, integrand, rounding, formulas)


def _points(method: str, shape: tuple[int, int, int], stream: np.random.Generator) -> Floats:
    return POINTS[method](*shape, rewound(stream))


def _paired(f: Function, u: Floats) -> Floats:
    return (f(u) + f(1 - u)) / 2


def _controlled(f: Function, g: Function, known: float, beta: float, u: Floats) -> Floats:
    return methods.controlled(f(u), g(u), known, beta)


def _layout(method: str, n: int, replicates: int | None) -> tuple[int, int]:
    """The number of independent sets of points, and the most points in each."""
    if method not in ("stratified", "sobol"):
        if replicates is not None:
            raise InputError('Only the methods "stratified" and "sobol" take replicates.')
        return (n // 2, 2) if method == "antithetic" else (n, 1)
    usual = 2 if method == "stratified" else min(LEAST_SETS, n)
    sets = usual if replicates is None else whole_number(replicates, "replicates", 1, n)
    if method == "stratified":
        return sets, n // sets
    size = 2 ** ((n // sets).bit_length() - 1)  # Sobol points are even only in powers of 2.
    return (n // size if replicates is None else sets), size


def _rows(u: Floats) -> Floats:
    return u.reshape(len(u), -1).T


def _values(f: Function, box: Box, u: Floats, name: str) -> Floats:
    """They take the place of the points' first coordinate, which saves a large array."""
    rows, length = _rows(u), max(BLOCK // len(u), 2048)
    for start in range(0, len(rows), length):
        block = box.weighted(f, rows[start : start + length])
        if not block @ block < LARGEST_F**2:
            point = box.place(rows[start + abs(block).argmax(), None])[0]
            raise InputError(
                f"{name} has no value, or is too large to compute with, at the point "
                f"({', '.join(f'{z:.4g}' for z in point[:6])}{', …' * (len(point) > 6)})."
            )
        rows[start : start + length, 0] = block
    return rows[:, 0].reshape(u.shape[1:])


def _checked_method(method: str | None, control: Any, proposal: Any) -> str:
    needs = {
        "control": (control, 'control=(g, integral of g), such as control=("x", 0.5)'),
        "importance": (proposal, "proposal=q, such as proposal=scipy.stats.beta(1, 2)"),
    }
    given = [name for name, (value, _) in needs.items() if value is not None]
    method = next(iter(given), "sobol") if method is None else method
    if not isinstance(method, str) or method not in POINTS:
        raise InputError(f"method must be one of {', '.join(POINTS)}, not {method!r:.40}.")
    if method in needs and method not in given:
        raise InputError(f'The method "{method}" needs {needs[method][1]}.')
    if given and given != [method]:
        raise InputError(
            "A control variate and importance sampling are methods of their own. "
            "Give only one of method, control and proposal."
        )
    if control is not None:
        if not (isinstance(control, tuple | list) and len(control) == 2):
            raise InputError(f"Give the control variate as {needs['control'][1]}.")
        check_number(control[1], "The integral of the control", -LARGEST_F, LARGEST_F)
    return method


def _check_known(of_g: Floats, known: float) -> None:
    """A wrong integral would bias the estimate, and leave its standard error small."""
    seen = running_mean(of_g[:10_000]).last
    if abs(seen.value - known) > 7 * seen.error:
        raise InputError(
            f"The integral of the control over the box is given as {known:g}, but the samples "
            f"estimate it as {seen!r}"
        )


def _checked_box(bounds: ArrayLike, proposal: Any) -> Box:
    pairs = np.atleast_2d(real_array(bounds, "The bounds"))
    if pairs.shape[1:] != (2,) or not 0 < len(pairs) <= MOST_DIMENSIONS:
        raise InputError(
            "The bounds must be a pair (low, high) for each coordinate, such as [(0, 2), (0, 1)], "
            f"for at most {MOST_DIMENSIONS:,} coordinates."
        )
    low, high = pairs.T.copy()
    if not (low < high).all():
        raise InputError("Each pair of bounds must be two numbers, with the lower first.")
    if proposal is None:
        if np.isinf(pairs).any():
            raise InputError(
                "Uniform points cannot fill an infinite range. Give finite bounds, or a proposal "
                "distribution that covers the range, such as proposal=scipy.stats.expon() for "
                "the range from 0 to infinity."
            )
        return Box(low, high, ())
    proposals = proposal if isinstance(proposal, list | tuple) else [proposal] * len(pairs)
    if len(proposals) != len(pairs):
        raise InputError(f"Give one proposal, or one for each of the {len(pairs)} coordinates.")
    for q, (start, end) in zip(proposals, pairs, strict=True):
        first, last = support_of(q, "proposal")
        slack = 1e-12 * np.nan_to_num(end - start, posinf=0)
        if first > start + slack or last < end - slack:
            raise InputError(
                f"The proposal distribution is zero outside {first:g} to {last:g}, so it does not "
                f"cover the range {start:g} to {end:g}. Make it wider."
            )
    return Box(low, high, proposals)


def _checked_function(f: Statistic, box: Box, name: str) -> Function:
    if isinstance(f, str):
        return _formula(f, len(box.low))
    function = of_points(f, plain_names(len(box.low)))
    middle = box.place(np.full((1, len(box.low)), 0.5))[0]
    check_function(function, middle.clip(box.low, box.high), name, ())
    return function


@lru_cache(maxsize=64)
def _formula(text: str, dimension: int) -> Function:
    """The coordinates are x, y and z, or else are numbered, as x1, u1 or z1."""
    numbered = re.sub(r"[xu](?=_?\d|[₀-₉])", "z", text)
    return of_points(numbered, ["x", "y", "z"] if dimension == 3 else plain_names(dimension))
