"""Refusals for the arguments that many samplers share."""

from numbers import Real
from typing import TypeGuard, cast

import numpy as np
from numpy.typing import ArrayLike

from sampling_core.errors import InputError
from sampling_core.type_aliases import Floats

MAX_NUMBERS = 50_000_000
"""How many numbers the trace of a chain may hold."""


def whole_number(value: object, name: str, least: int, most: int) -> int:
    """A plain int, whether it came as 10_000, as 1e4, or as a numpy integer that could overflow."""
    if not (_is_within(value, least, most) and value == int(value)):
        raise InputError(
            f"{name} must be a whole number from {least} to {most:,}, not {value!r:.40}."
        )
    return int(value)


def check_number(value: object, name: str, least: float, most: float) -> None:
    if not _is_within(value, least, most):
        raise InputError(f"{name} must be a number from {least:g} to {most:g}, not {value!r:.40}.")


def _is_within(value: object, least: float, most: float) -> TypeGuard[float]:
    return (
        isinstance(value, int | Real)  # The first is the quicker test.
        and not isinstance(value, bool)
        and least <= cast(float, value) <= most
    )


def check_type(value: object, kind: type, name: str, example: str) -> None:
    if not isinstance(value, kind):
        raise InputError(f"{name} must be a {kind.__name__}, such as {example}, not {value!r:.40}.")


def check_size(numbers: int) -> None:
    if numbers > MAX_NUMBERS:
        raise InputError(
            f"This run would record {numbers:,} numbers, and the limit is {MAX_NUMBERS:,}. "
            "Ask for a shorter run."
        )


def finite_array(values: ArrayLike, name: str) -> Floats:
    array = real_array(values, name)
    if not np.isfinite(array).all():
        raise InputError(f"{name} must be finite numbers, without NaN.")
    return array


def real_array(values: ArrayLike, name: str) -> Floats:
    """numpy would silently drop a mask, or an imaginary part."""
    try:
        if not (np.ma.is_masked(values) or np.iscomplexobj(values)):
            return np.asarray(values, dtype=float)
    except (TypeError, ValueError):
        raise InputError(f"{name} must be numbers, in rows of equal length.") from None
    raise InputError(f"{name} must be real numbers, with none of them masked.")


def chance_rows(rows: Floats, name: str) -> Floats:
    """A table whose rows are distributions, with any rounding taken out."""
    for number, row in enumerate(rows, start=1):
        which = f"{name} {number}" if len(rows) > 1 else name
        if row.min() < 0:
            raise InputError(f"{which} has the negative probability {row.min():g}.")
        if abs(row.sum() - 1) > 1e-6:
            hint = " The columns sum to 1, so transpose the matrix." * np.allclose(
                rows.sum(axis=0), 1
            )
            raise InputError(f"{which} sums to {row.sum():.7g}, and must sum to 1.{hint}")
    return np.asarray(rows / rows.sum(axis=1, keepdims=True))
