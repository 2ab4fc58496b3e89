"""The f of E[f(z)]."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sampling_core.checks import finite_array
from sampling_core.densities.formula import Formula, parse_function
from sampling_core.errors import InputError
from sampling_core.functions import check_pointwise
from sampling_core.type_aliases import Floats

Statistic = Callable[[Any], Any] | str
"""A Python function, or a formula as text."""
_NAMING = re.compile(r"\s*([fgh]\s*\(\s*\w\s*\)\s*=|([fghy])\s*=(?!.*\2).*[xz])")
"""As in "f(z) = z^2" and "y = x^2"."""
LARGEST_F = 1e100
"""Error bars need the square of f to fit in a float."""


def as_function(f: Statistic) -> Callable[[Floats], Any]:
    if not (isinstance(f, str) or callable(f)):
        raise InputError("f must be a function, such as np.square, or a formula, such as 'z^2'.")
    return parse_function(with_events_spelled_out(f)) if isinstance(f, str) else f


def with_events_spelled_out(text: str) -> str:
    """An f may be an event, with "=", "!=" and "and". In a density, "=" only gives p a name."""
    if re.search(r"[^\W\d]\[\s*(\d+|\.\.\..*)\s*\]", text):
        raise InputError("A formula has no indices. Call the coordinates z1, z2 and so on.")
    if len(parts := re.split(r"\band\b|&", text)) > 1:
        return " * ".join(f"({with_events_spelled_out(part)})" for part in parts)
    sides = re.fullmatch(r"([^=<>]+?)(==?|!=)([^=<>]+)", text)
    if not sides or (sides[2] == "=" and _NAMING.match(text)):
        return text
    return f"abs(({sides[1]}) - ({sides[3]})) {'>' if sides[2] == '!=' else '<'} 1e-12"


def check_statistic(f: Statistic, z: NDArray[Any]) -> None:
    """We call f on other points than the samples, so it may not look at its whole batch."""
    if callable(f) and not isinstance(f, Formula) and len(z) > 1:
        check_pointwise(partial(values_at, f), z[:8], "f")


@np.errstate(all="ignore")
def values_at(f: Callable[[Floats], Any], z: NDArray[Any]) -> Floats:
    """f at each of a row of points, whether it takes arrays or, like `math.cos`, one number."""
    try:
        values = np.asarray(f(z))
    except (TypeError, ValueError):
        values = np.array([_value_at(f, point) for point in z])
    if values.ndim == 0:  # A constant, unless it sums up the batch, as np.var does.
        is_constant = all(_value_at(f, point) == values for point in z[:8])
        values = np.full(z.shape, values) if is_constant else values
    if values.shape != z.shape or values.dtype.kind not in "biuf":
        raise InputError("f must give one real number for each z, as np.square does.")
    return values.astype(float)


def for_each_state(f: Statistic, states: int) -> Floats:
    """f of the numbers 0, 1, 2 and so on."""
    check_statistic(f, np.arange(states))
    return finite_array(values_at(as_function(f), np.arange(states)), "The values of f")


def _value_at(f: Callable[[Floats], Any], point: Any) -> Any:
    try:
        return f(point)
    except (ArithmeticError, ValueError):  # Where numpy says NaN or inf, `math` raises.
        return np.nan


@np.errstate(all="ignore")
def sign_and_log(f: Callable[[Floats], Any], z: Floats) -> tuple[Floats, Floats]:
    """The sign of f(z) and log |f(z)|."""
    if isinstance(f, Formula):
        factor, log = f.factor_and_log(z)
        return np.sign(factor), log
    values = values_at(f, z.ravel()).reshape(z.shape)
    return np.sign(values), np.log(np.abs(values))


@np.errstate(all="ignore")
def deviation(sign: Floats, log_size: Floats, mean: float) -> tuple[Floats, Floats]:
    """From the sign and log of a number that may be too large for a float, those of it − mean."""
    difference = np.nan_to_num(sign) * np.exp(np.minimum(log_size, 600)) - mean
    return np.sign(difference), np.where(log_size > 600, log_size, np.log(np.abs(difference)))
