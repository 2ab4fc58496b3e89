"""Cuts a range into cells until bounds prove that a formula hides nothing inside any of them."""

import numpy as np

from sampling_core.densities.formula.formula import Formula
from sampling_core.densities.formula.frame import Frame
from sampling_core.densities.formula.intervals import Bounds
from sampling_core.densities.quadrature import Function, split
from sampling_core.errors import InputError
from sampling_core.logs import log_sum
from sampling_core.type_aliases import Bools, Floats

MAX_CELLS = 150_000
MAX_WORK = 1_500_000
"""Cells times the formula's size."""
MAX_LOG = 1e8
"""Beyond it, a float holds too few digits of log p."""

_BEND = 4e-3
"""How far the slope of log p may vary in a cell. log p is then within half that of its chord."""
_OFF_CENTRE = 0.381966
"""A share of a cell that no typed number lands on, so 0/0 at one point is not seen there."""


@np.errstate(all="ignore")
def density_cells(formula: Formula, frame: Frame) -> tuple[Floats, list[tuple[float, float]]]:
    """The `edges` of a typed density, and the tiny ranges in which it reads 0/0.

    Raises an `InputError` that says why, if the formula is no density that can be computed.
    """
    first, log_sizes, z = frame.edges, frame.log_sizes, formula.letter
    budget = min(MAX_CELLS, MAX_WORK // formula.tree.size)
    left, right = first[:-1], first[1:]
    edges, slivers = [first], []
    peaks = np.full(len(left), -np.inf)  # The highest log p yet seen in each first cell.
    log_mass = -np.inf  # A lower bound on log Z.
    while len(left):
        budget -= len(left)
        if budget < 0:
            raise InputError(
                f"Between {z} = {left[0]:.3g} and {right[-1]:.3g} the formula changes too quickly "
                "to follow, or is lost in rounding error. Try a shorter range or a simpler formula."
            )
        home = frame.home(left)
        np.maximum.at(peaks, home, _checked_log(formula, left + _OFF_CENTRE * (right - left)))
        log_p = formula.bounds(Bounds.over(left, right))[1]
        (bottom, top), (down, up) = log_p.value, log_p.slope
        log_width = np.log(right - left)
        log_mass = max(log_mass, (bottom + log_width).max())

        # Far below the peak, less care is needed.
        slack = 1 + np.maximum((peaks + log_sizes).max() - (top + log_sizes[home]), 0)
        # Beside a zero log p bends without end, while p itself stays tame.
        bend = _BEND * np.maximum(slack, np.exp(np.minimum(peaks[home] - top, 12) / 2))
        smooth = (up - down <= bend) & (np.maximum(up, -down) <= 0.2 * slack)
        negligible = (top < peaks[home] - 12) & (top + log_width < log_mass - 16)
        if frame.is_endless:  # No budget could follow a tail's wiggles for ever.
            negligible |= top + log_width < log_mass - 24
        unsettled = ~((smooth & (top - bottom < np.inf)) | negligible | (top == -np.inf))
        sliver = unsettled & (right - left <= 4 * frame.finest(left))
        slivers.append(np.stack([left, right, top, up - down])[:, sliver])
        left, right = split(left[unsettled & ~sliver], right[unsettled & ~sliver], 4)
        edges.append(left)

    all_edges = np.unique(np.concatenate(edges))
    every_sliver = np.concatenate(slivers, axis=1)
    every_sliver = every_sliver[:, np.argsort(every_sliver[0])]
    starts, ends = every_sliver[0, 1:], every_sliver[1, :-1]
    gaps = np.flatnonzero(starts > ends + 64 * frame.finest(ends)) + 1
    runs = np.split(every_sliver, gaps, axis=1) if every_sliver.size else []
    if len(runs) > 100:
        raise InputError("The formula jumps too often to be followed exactly. Try a shorter range.")
    for run in runs:
        _check_slivers(formula, run, (first[0], first[-1]), log_mass)
    _check_digits(formula, frame, all_edges, ~np.isin(all_edges[:-1], every_sliver[0]))
    return all_edges, [(run[0, 0], run[1, -1]) for run in runs if run[2].max() == np.inf]


def _place(z: float, finest: float = 1e-12) -> str:
    return f"{0 if abs(z) < 1e4 * finest else z:.7g}"


def _plainest(z: Floats) -> float:
    """Of some places, one that is neither tiny nor huge."""
    return float(z[np.argmin(np.abs(np.abs(z) - 1))])


def _checked_log(formula: Formula, z: Floats) -> Floats:
    factor, log = formula.factor_and_log(z)
    if np.isnan(log).any():
        raise InputError(
            f"The formula has no value at {formula.letter} = {_plainest(z[np.isnan(log)]):.4g}. "
            "Look for a root, log or gamma of a negative number, a division by zero, or a number "
            "that is too large. If the formula is right, choose a range that leaves that place out."
        )
    if (factor < 0).any():
        suspects = z[factor < 0]
        beyond_rounding = formula.bounds(Bounds.at(suspects))[0].value[1] < 0
        if beyond_rounding.any():
            deepest = np.argmax(np.where(beyond_rounding, log[factor < 0], -np.inf))
            raise InputError(
                f"The formula is negative at {formula.letter} = {suspects[deepest]:.4g}. "
                "A density cannot be negative."
            )
    if (log == np.inf).any():
        raise InputError(
            "The formula is unbounded, or too large to compute, "
            f"at {formula.letter} = {_plainest(z[log == np.inf]):.4g}."
        )
    return log


def _check_slivers(
    formula: Formula, run: Floats, support: tuple[float, float], log_mass: float
) -> None:
    """Cells that never settled are harmless at a jump, a cusp or a 0/0, and fatal elsewhere."""
    left, right, top, bend = run
    start, end, width = left[0], right[-1], right[0] - left[0]
    worst = int(np.argmax(top))
    inner = _simplest(start, end)
    points = np.clip([inner, start, end, start - 1e3 * width, end + 1e3 * width], *support)
    inside, *around = formula.factor_and_log(points)[1]
    near, far = np.fmax.reduce(around[:2]), np.fmax.reduce(around[2:])

    if top[worst] == np.inf:
        if np.isnan(inside) and near <= far + 0.01:  # As sin(z)/z at 0.
            return
        raise InputError(
            f"The formula is unbounded near {formula.letter} = {_place(inner, width)}, or divides "
            "by zero there. Choose a range that ends at that place, or leaves it out."
        )
    allowance = 1e-6
    if bend[worst] == np.inf:  # Bounds across a jump count the pieces on both sides at once.
        allowance = np.log(4) if formula.tree.has_comparison else 1e-4
    hides_peak = top[worst] > max(near, far) + allowance or inside > max(near, far) + 1e-4
    if hides_peak or log_sum(top) + np.log(width) > log_mass - 9:
        raise InputError(
            f"Near {formula.letter} = {_place(inner, width)} the formula has a spike too narrow to "
            "measure on this range, or is lost in rounding error. Widen the spike, or shorten the "
            "range."
        )


def _simplest(low: float, high: float) -> float:
    """The number in [low, high] with the fewest digits: the one that was typed, most likely."""
    candidates = [0.0, *(float(f"{(low + high) / 2:.{digits}g}") for digits in range(1, 18))]
    return next(z for z in candidates if low <= z <= high)


def _check_digits(formula: Formula, frame: Frame, edges: Floats, settled: Bools) -> None:
    """Refuse a formula whose values are zero, out of range, or mostly rounding error."""
    z = (edges[:-1] + _OFF_CENTRE * np.diff(edges))[settled]
    factor, log_p = formula.bounds(Bounds.at(z))
    logs = np.where(factor.middle > 0, log_p.middle, -np.inf)
    masses = logs + frame.log_sizes[frame.home(z)]
    peak = np.argmax(masses)
    if logs[peak] == -np.inf or factor.middle[peak] < 1e-290:
        raise InputError(
            "The formula is zero everywhere in this range, or too small to tell from zero."
        )
    if abs(logs[peak]) > MAX_LOG:
        size = "large" if logs[peak] > 0 else "small"
        raise InputError(f"The formula's values are too {size} to compute with, even as logs.")
    blurred = (log_p.value[1] - logs > 1e-3) & (masses > masses[peak] - 10)
    if blurred.any():
        raise InputError(
            f"Near {formula.letter} = {z[blurred][0]:.4g} the formula subtracts nearly equal "
            "numbers, and rounding error takes over. Write it another way."
        )


@np.errstate(all="ignore")
def integrand_cells(f: Formula, edges: Floats, log_p: Function) -> Floats:
    """Refine a density's `edges` until f, too, hides nothing that matters to ∫ f p."""
    left, right = edges[:-1], edges[1:]
    pieces = [edges]
    waiting = np.empty((3, 0))  # Each cell's two ends, and the log of its possible error.
    log_scale = -np.inf  # A lower bound on log ∫ |f| p.
    per_round = min(400, MAX_WORK // (200 * f.tree.size))
    for rounds_left in reversed(range(24)):
        log_f = f.bounds(Bounds.over(left, right))[1]
        (bottom, top), bend = log_f.value, log_f.slope[1] - log_f.slope[0]
        at_ends, log_width = log_p(np.stack([left, right])), np.log(right - left)
        log_scale = np.fmax.reduce(bottom + at_ends.min(axis=0) + log_width, initial=log_scale)
        error = top + at_ends.max(axis=0) + log_width
        waiting = np.hstack([waiting, np.stack([left, right, error])[:, ~(bend <= 0.05)]])
        waiting = waiting[:, waiting[2] > log_scale - 16]
        waiting = waiting[:, np.argsort(-waiting[2], kind="stable")]
        divisible = waiting[1] - waiting[0] > 2.0**-46 * np.abs(waiting[0])
        chosen = np.flatnonzero(divisible)[:per_round]
        if not (len(chosen) and rounds_left):
            break
        left, right = split(waiting[0, chosen], waiting[1, chosen], 4)
        waiting = np.delete(waiting, chosen, axis=1)
        pieces.append(left)

    all_edges = np.unique(np.concatenate(pieces))
    sizes = f.factor_and_log(all_edges[1:])[1] + log_p(all_edges[1:]) + np.log(np.diff(all_edges))
    total = log_sum(np.where(sizes < np.inf, sizes, -np.inf))
    if waiting.size and log_sum(waiting[2]) > total - 6:
        start, end, error = waiting[:, np.argmax(waiting[2])]
        fault = "is unbounded or divides by zero" if error == np.inf else "changes too quickly"
        place = _place(_simplest(start, end))
        raise InputError(f"f {fault} near z = {place}, so its exact mean cannot be found.")
    return all_edges
