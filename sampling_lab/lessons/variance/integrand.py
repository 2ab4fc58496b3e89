"""The one integral of the lesson: a typed formula, which becomes f(u) for u from 0 to 1."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache

import numpy as np

import sampling_core as sc
from sampling_core.densities.formula import Formula
from sampling_core.densities.formula.tree import Node, as_factor
from sampling_core.integration.moments import Moments, rests
from sampling_core.type_aliases import Floats
from sampling_lab import kit
from sampling_lab.kit.one_dimension.typed_target import read_range
from sampling_lab.kit.settings import Earlier, checked_by

UNIT = "0 to 1"
WHAT_U_IS = " Here u is 0 at the lower limit, and 1 at the upper limit."
GRID = (np.arange(4000) + 0.5) / 4000


@dataclass(frozen=True)
class Integrand:
    f: Formula
    exact: float
    heights: Floats
    """On the grid."""
    edges: Floats
    """f is smooth between them."""
    variance: float

    @property
    def is_wild(self) -> bool:
        """Without a fourth moment, a variance that is measured from samples is unreliable."""
        return not _uniform().has_moment(self.f, 4)


@cache
def _uniform() -> sc.Density:
    return sc.parse_density("1", (0, 1))


def read_limits(text: str) -> tuple[float, float]:
    if np.isinf(limits := read_range(text, example="0 to pi")).any():
        raise sc.InputError(
            "Uniform samples need finite limits. For an integral from 0 to infinity, substitute "
            "x = u / (1 − u), and integrate from 0 to 1."
        )
    return limits


def substituted(tree: Node, limits: tuple[float, float]) -> Node:
    """The integral of h from a to b is that of (b − a) h(a + (b − a) u) from 0 to 1."""
    low, high = limits

    def number(x: float) -> Node:
        return Node("number", text=repr(float(x)))

    def stretched(node: Node) -> Node:
        return node if high - low == 1 else Node("*", (number(high - low), node))

    x = stretched(Node("variable", text="u"))
    return stretched(_in_place_of_variable(tree, Node("+", (number(low), x)) if low else x))


def _in_place_of_variable(node: Node, new: Node) -> Node:
    args = tuple(_in_place_of_variable(arg, new) for arg in node.args)
    return new if node.kind == "variable" else replace(node, args=args)


@lru_cache(maxsize=32)
def integrand(text: str, span: str = UNIT) -> Integrand:
    limits = read_limits(span)
    tree = substituted(sc.parse_function(text).tree, limits)
    try:
        return _checked(Formula(f"{text} from {span}", tree))
    except sc.InputError as error:
        is_unclear = limits != (0, 1) and "u = " in str(error)
        raise sc.InputError(f"{error}{WHAT_U_IS * is_unclear}") from None


def _checked(f: Formula) -> Integrand:
    heights = f(GRID)
    if np.isnan(heights).any():
        place = GRID[np.isnan(heights)][0]
        raise sc.InputError(f"The formula has no value at u = {place:.3g}.")
    if np.isfinite(heights).all() and np.ptp(heights) <= 1e-6 * abs(heights).max():
        raise sc.InputError(
            "The formula is constant, or almost so. There is no variance to reduce."
        )
    if not 1e-9 < abs(heights).max() < 1e12:
        raise sc.InputError("Rescale the formula, so that its size is between 1e-9 and 1e12.")
    if not _uniform().has_moment(f, 2):
        raise sc.InputError(
            "The formula grows so fast near a limit that its variance is infinite, and perhaps its "
            "integral too. This lesson compares variances, so it needs a finite variance."
        )
    try:
        exact, edges = _uniform().expectation(f), _uniform().edges_for(f)
    except sc.InputError as error:
        reason = str(error).replace(" z = ", " u = ")
        if "unbounded" in reason or "too large" in reason:
            reason += " Change the variable so that the singularity is at a limit that is 0."
        raise sc.InputError(reason) from None
    variance = Moments.within(edges).variance(f)
    doubt = sum(np.exp(each.log_doubt) for each in rests(lambda u: (f(u) - exact) ** 2))
    if not doubt < 1e-3 * variance:
        raise sc.InputError("The formula grows too fast near a limit to calculate its variance.")
    return Integrand(f, exact, heights, edges, variance)


def as_integral(text: str, earlier: Earlier) -> str:
    """The integral as it was typed, and the substitution that gives the pictures' f(u)."""
    read, tree = integrand(text, earlier.limits), sc.parse_function(text).tree
    low, high = read_limits(earlier.limits)
    if tree != read.f.tree and tree.variable == "u":  # That letter is needed from 0 to 1.
        tree = _in_place_of_variable(tree, Node("variable", text="x"))
    x, stretch = tree.variable, rf"{high - low:.4g}\," * (high - low != 1)
    typed = rf"\int_{{{low:.4g}}}^{{{high:.4g}}} {as_factor(tree)} \, d{x} = {read.exact:.5g}"
    if tree == read.f.tree:
        return typed
    change = rf"{{{x} = {f'{low:.4g} + ' * bool(low)}{stretch}u}}"
    return rf"{typed},\ \allowbreak \text{{with }} {change},\ \allowbreak {{d{x} = {stretch}du}}"


@dataclass(frozen=True)
class WithIntegrand:
    limits: str = kit.typed(
        "Limits of the integral",
        UNIT,
        checked_by(read_limits),
        help="For example, type `0 to pi`. For the limits a and b, we substitute a + (b − a) u for "
        "the variable, and multiply by b − a. This gives f(u), which has the same integral from 0 "
        "to 1.",
    )
    integrand: str = kit.typed(
        "Integrand",
        "e^u",
        as_integral,
        help="For example, type `sqrt(1 - u^2)` or `sin(10u)`. A condition such as `u > 0.3` is 1 "
        "where it is true and 0 elsewhere, so it has a jump.",
    )
