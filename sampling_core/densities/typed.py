"""A typed formula on a range, as a density."""

import numpy as np

from sampling_core.densities.density import Density
from sampling_core.densities.formula import Formula, density_cells, parse_function
from sampling_core.densities.formula.evaluate import evaluate
from sampling_core.densities.formula.frame import NEAREST, Frame
from sampling_core.densities.formula.intervals import Bounds
from sampling_core.densities.quadrature import Function
from sampling_core.densities.tails import approach, is_integrable, rest
from sampling_core.errors import InputError
from sampling_core.type_aliases import Floats

MAX_END = 1e12
MOST_DOUBT = 1e-4
"""How unsure the area beyond the last cell may be, as a share of Z."""


def parse_density(text: str, support: tuple[float, float] = (-6, 6)) -> Density:
    """Read a target such as "e^-|z|". It is zero outside `support`. See docs/formulas.md."""
    formula = parse_function(text)
    low, high = checked_range(support)
    try:
        return _density(formula, (low, high), Frame.of(low, high))
    except InputError:
        ends = ((low, high), (high, low))
        poles = tuple(end for end, other in ends if _is_pole(formula, end, other))
        if not poles:
            raise
    return _density(formula, (low, high), Frame.of(low, high, poles))


def checked_range(support: tuple[float, float]) -> tuple[float, float]:
    try:
        low, high = map(float, support)
    except (TypeError, ValueError, OverflowError):
        raise InputError("The range must be two numbers, such as (-6, 6).") from None
    if not all(abs(end) <= MAX_END or np.isinf(end) for end in (low, high)):
        raise InputError(
            f"Each end of the range must be infinite, or between -{MAX_END:g} and {MAX_END:g}."
        )
    if low >= high:
        raise InputError(f"The range must run from low to high, not from {low:g} to {high:g}.")
    if high - low < max(1e-6 * max(abs(low), abs(high)), 1e-12):
        raise InputError("The range is too short for numbers of this size. Move it nearer to 0.")
    return low, high


def _is_pole(formula: Formula, end: float, other: float) -> bool:
    """Does the formula rise toward this end, with no bound there?"""
    if np.isinf(end):
        return False
    gap = NEAREST * max(abs(end), min(abs(other - end), 1))
    near, far = formula.factor_and_log(end + np.copysign([gap, 2 * gap], other - end))[1]
    around = Bounds.over(np.array([end - gap / 1024]), np.array([end + gap / 1024]))
    return bool(near > far + 1e-6 and formula.bounds(around)[1].value[1] == np.inf)


def _density(formula: Formula, support: tuple[float, float], frame: Frame) -> Density:
    doubts = {end: _log_doubt_of_rest(formula, frame, end) for end in frame.open_ends}
    edges, holes = density_cells(formula, frame)
    support, edges = _without_empty_tails(formula, support, edges)
    open_ends = tuple(end for end in frame.open_ends if end in support)
    log_formula = _log_formula(formula, holes, frame)
    about = formula.latex, open_ends, lambda z: evaluate(formula.tree, z).log
    density = Density(formula.text, log_formula, support, edges, *about)
    for end in open_ends:
        if doubts[end] > density.log_z + np.log(MOST_DOUBT):
            raise _too_slow(formula, end)
    return density


def _log_formula(formula: Formula, holes: list[tuple[float, float]], frame: Frame) -> Function:
    poles = [end for end in frame.open_ends if np.isfinite(end)]
    least = 1e-290 if frame.is_endless else 0  # Half underflowed, a tail would show a false trend.

    def log_formula(z: Floats) -> Floats:
        # Where the formula reads 0/0, as sin(z)/z does at 0, take the value just beside it.
        for start, end in holes:
            z = np.where((start <= z) & (z <= end), end if end < frame.edges[-1] else start, z)
        factor, log = formula.factor_and_log(z)
        log = np.where((factor > least) & (log < np.inf), log, -np.inf)
        return np.where(np.isin(z, poles), np.inf, log) if poles else log

    return log_formula


@np.errstate(all="ignore")
def _log_doubt_of_rest(formula: Formula, frame: Frame, end: float) -> float:
    """How unsure the area between the last cell and an open end is. Refuses an infinite one."""

    def log_p(z: Floats) -> Floats:
        factor, log = formula.factor_and_log(z)
        return np.where(factor > 0, log, -np.inf)

    edge = frame.edges[0] if end < frame.edges[0] else frame.edges[-1]
    at_edge = log_p(np.array([edge]))[0]
    if not at_edge > -np.inf:
        return -np.inf
    beyond = rest(log_p, edge, end)
    path = approach(end, frame.edges[len(frame.edges) // 2], frame.unit)
    if at_edge < np.inf and is_integrable(path, log_p(path.z)):
        return beyond.log_doubt
    if 1e-4 < beyond.decay < 0.3:  # Falling, if barely.
        raise _too_slow(formula, end)
    z, place = formula.letter, _place(formula, end)
    if np.isinf(end):
        cause = (
            f"it does not decrease faster than 1/|{z}|. Give the range a finite end on that side"
        )
    else:
        cause = "it grows at least as fast as 1/distance. End the range before that point"
    raise InputError(
        f"The formula has no finite integral, so it cannot be normalised: {place} {cause}."
    )


def _too_slow(formula: Formula, end: float) -> InputError:
    return InputError(
        "The formula has no finite integral, or too much of the integral lies "
        f"{_place(formula, end)} to be computed. End the range earlier on that side."
    )


def _place(formula: Formula, end: float) -> str:
    if np.isfinite(end):
        return f"near {formula.letter} = {end:.7g}"
    return f"far to the {'right' if end > 0 else 'left'}"


def _without_empty_tails(
    formula: Formula, support: tuple[float, float], edges: Floats
) -> tuple[tuple[float, float], Floats]:
    """A formula such as max(0, 1 − z²) ends where it becomes zero for good, and has no tail."""
    low, high = support
    if not np.isinf(support).any() or formula.factor_and_log(edges[[0, -1]])[0].all():
        return support, edges
    alive = np.flatnonzero(formula.bounds(Bounds.over(edges[:-1], edges[1:]))[0].value[1] > 0)
    first, last = 0, len(edges) - 1
    if np.isinf(low) and alive[0] > 0:
        first, low = alive[0], float(edges[alive[0]])
    if np.isinf(high) and alive[-1] + 1 < last:
        last, high = alive[-1] + 1, float(edges[alive[-1] + 1])
    return (low, high), edges[first : last + 1]
