"""A user's Python function gets many points at once. These refusals see that it can take them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from sampling_core.checks import finite_array
from sampling_core.errors import InputError
from sampling_core.type_aliases import Floats

Function = Callable[[Floats], Floats]
"""Of points, whose coordinates lie along the last axis."""
MISUSE = (TypeError, ValueError, IndexError, ArithmeticError)
DISTANCES = np.array([0, 0.001, 0.03, 1, -0.002, -0.1, -0.7])
"""From a point to its neighbours in a trial batch, in units of its own size."""


@np.errstate(all="ignore")
def check_function(function: Function, point: Floats, name: str, each: tuple[int, ...]) -> None:
    """It must give a value of the shape `each` for each point, from that point alone."""
    # Two sizes, unlike the dimension, so that neither a wrong axis nor the data's length fits.
    for count in [size for size in (3, 4, 5) if size != len(point)][:2]:
        batch = np.tile(point, (count, 1))
        given: object
        try:
            given = function(batch)
        except InputError:
            raise
        except MISUSE as error:
            given = error
        if not isinstance(given, np.ndarray) or given.shape != (count, *each):
            outcome = f"the shape {given.shape}" if hasattr(given, "shape") else f"{given!r:.80}"
            raise InputError(
                f"{name} must take many points at once, with their coordinates along the last "
                f"axis, as z[..., 0] and sum(axis=-1) do. For the shape {batch.shape} it must "
                f"give an array of shape {(count, *each)}, and it gave {outcome}."
            )
        if (batch != point).any():
            raise InputError(f"{name} changes the array that it is given. Work on z.copy().")
    directions = np.cos(np.arange(len(point)))
    check_pointwise(function, point + np.outer(DISTANCES, (1 + abs(point)) * directions), name)


@np.errstate(all="ignore")
def check_pointwise(function: Callable[[Any], Any], points: Any, name: str) -> None:
    """The values must be the same whether the points come in one batch or in two."""
    try:
        whole, again = (np.array(function(points.copy()), dtype=float) for _ in range(2))
        parts = [np.atleast_1d(function(part.copy())) for part in np.array_split(points, 2)]
        halves = np.concatenate(parts, dtype=float).reshape(whole.shape)
    except MISUSE:  # These points may lie where no sampler would go.
        return
    if not np.array_equal(whole, again, equal_nan=True):  # A random value tells nothing.
        return
    gaps, sizes = halves - whole, abs(whole[np.isfinite(whole)])
    # Rounding may depend on the batch too. But it is small, and does not shift all values alike.
    is_large = (abs(gaps) > 1e-5 * (abs(whole) + (np.median(sizes) if len(sizes) else 0))).any()
    shifts = (half[np.isfinite(half)] for half in np.array_split(gaps, 2))
    is_shifted = all(len(s) > 2 and abs(s).min() > 1000 * np.ptp(s) + 1e-12 for s in shifts)
    if is_large or is_shifted or (np.isfinite(whole) != np.isfinite(halves)).any():
        raise InputError(
            f"{name} mixes up the points that it is given: its value at one point depends on the "
            "others. Give every sum, mean, max or norm in it the argument axis=-1, or work that "
            "number out first and use it as a constant."
        )


def values_of(f: Function, points: Floats) -> Floats:
    rule = "f must give one number per point, as lambda z: z[..., 0] does."
    try:
        with np.errstate(all="ignore"):
            given = f(points.copy())
    except MISUSE as error:
        raise InputError(f"{rule} It gave {error!r:.100}.") from error
    values = finite_array(given, "The values of f")
    if values.shape != points.shape[:-1]:
        raise InputError(rule)
    rows = points[0] if points.ndim == 3 else points
    check_pointwise(lambda z: f(z[None])[0], rows[:: len(rows) // 8 + 1], "f")
    return values
