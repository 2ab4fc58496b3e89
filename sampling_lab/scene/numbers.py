"""Writing numbers of any size, to as many digits as mean something."""

import math
import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import sampling_core as sc
from sampling_core.type_aliases import Ints

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_FORMULA_OR_FIELD = re.compile(r"\$\$.*?\$\$|\$.*?\$|\{(\w+)(?::([^{}]*))?\}", re.DOTALL)
MOST_DIGITS = 12
FORMATS = [
    (".3g", ""),
    *((f",.{digits}f", f",.{digits}f") for digits in range(MOST_DIGITS + 1)),
    *((f".{digits}e", ".1e") for digits in range(MOST_DIGITS + 1)),
]
"""For a value and its error. The first is for a value that has none."""


def power_of_ten(power: int) -> str:
    return "10" + str(power).translate(_RAISED)


def from_log(log: float) -> str:
    """exp(log) to three digits, even where no float can hold it."""
    if -9 < log < 13 or log == -math.inf:
        value = math.exp(log)
        return f"{value:,.0f}" if value >= 999.5 else f"{value:.3g}"
    power = math.floor(log / math.log(10) + 2e-4)
    return f"{math.exp(log - power * math.log(10)):.2f}×{power_of_ten(power)}"


@np.errstate(all="ignore")
def format_codes(value: ArrayLike, error: ArrayLike) -> Ints:
    """Places in `FORMATS` that show each value as far as its error lets it mean something."""
    size, last = np.fmax(np.abs(value), error), np.floor(np.log10(2 * np.asarray(error))) - 1
    fixed = 1 + np.clip(-last, 0, MOST_DIGITS)
    scientific = MOST_DIGITS + 2 + np.clip(np.floor(np.log10(size)) - last, 1, MOST_DIGITS)
    codes = np.where((size < 1e-3) | (size > 1e7), scientific, fixed)
    return np.where(np.isfinite(last), codes, 0).astype(int)


def _formatted(value: Any, spec: str) -> str:
    """Rounding noise must not tip a tie such as 0.4875: the player gets the number without it."""
    return format(float(f"{value:.14g}") if isinstance(value, float) else value, spec)


def estimate_text(estimate: sc.Estimate[float]) -> str:
    if math.isnan(estimate.value):
        return "nothing"
    for_value, for_error = FORMATS[int(format_codes(estimate.value, estimate.error))]
    value = _formatted(estimate.value, for_value)
    return typeset(f"{value} ± {estimate.error:{for_error}}" if for_error else value)


def exact_text(value: float, error: float = math.nan) -> str:
    """At least three digits, and as many as an estimate with this error has. A count is whole."""
    if math.isnan(value):
        return "undefined"
    if abs(value) < 1e15 and value == round(value):
        return f"{round(value):,}"
    return format(value, FORMATS[int(format_codes(value, np.fmin(error, abs(value) / 30)))][0])


def percent(share: float) -> str:
    """Two significant digits, or as many as tell it from 100%."""
    if share < 1e-6:
        return typeset(f"{share:.2g}") if share else "0%"
    digits = 2 if share < 0.99 or share == 1 else 4
    return np.format_float_positional(100 * share, digits, fractional=False, trim="-") + "%"


def large_count(count: int) -> str:
    for size, name in ((1e12, "trillion"), (1e9, "billion"), (1e6, "million")):
        if count >= size:
            return f"{count / size:.4g} {name}" if count < 1e15 else from_log(math.log(count))
    return f"{count:,}"


def fields_in(template: str) -> list[str]:
    return [name for name, _ in _FORMULA_OR_FIELD.findall(template) if name]


def fill(template: str, values: Mapping[str, Any], escape: Callable[[str], str] = str) -> str:
    """Fills in each `{name:format}`. Braces inside `$ … $` are LaTeX, and stay.

    The player's templates.js does the same for numbers that change as a scene plays.
    """

    def filled(match: re.Match[str]) -> str:
        name, spec = match.groups()
        if name is None:
            return match[0]
        if isinstance(value := values[name], str):
            return escape(value)
        if isinstance(value, sc.Estimate):
            return estimate_text(value)
        return typeset(_formatted(math.nan if value is None else value, spec or ""))

    return _FORMULA_OR_FIELD.sub(filled, template)


def typeset(text: str) -> str:
    """Numbers as Python formats them, with true minus signs and powers of ten."""
    text = re.sub(r"-(?=[0.]+(?![\d.,]))", "", text)  # What rounds to 0 has no sign.
    text = re.sub(r"\b0\.0+e[-+]0+\b", "0", text)
    text = re.sub(r"e([-+]\d+)", lambda power: f"×{power_of_ten(int(power[1]))}", text)
    return text.replace("-", "−").replace("inf", "∞").replace("nan", "–")
