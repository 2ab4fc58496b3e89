"""Evaluates a tree without leaving the range of floats, on an array or on `Bounds` alike."""

from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

import numpy as np
from scipy import special

from sampling_core.densities.formula.intervals import unless_zero
from sampling_core.densities.formula.tree import Node

_ONE = np.float64(1)
_SMALL_POWER = 8
_LOG_OF_ZERO = -1e300
"""Stands in for −inf, so that 0 + 0 does not become inf − inf."""


@dataclass(frozen=True)
class Scaled:
    """The number factor × exp(exponent), so that exp(−800) is not 0. No exponent means 0."""

    factor: Any
    exponent: Any = None

    @property
    def plain(self) -> Any:
        return self.factor if self.exponent is None else self.factor * np.exp(self.exponent)

    @property
    def log(self) -> Any:
        if self.exponent is None:
            return np.log(self.factor)
        return self.exponent if self.factor is _ONE else np.log(self.factor) + self.exponent

    def __abs__(self) -> "Scaled":
        return self if self.factor is _ONE else Scaled(abs(self.factor), self.exponent)

    def __neg__(self) -> "Scaled":
        return Scaled(-self.factor, self.exponent)

    def __mul__(self, other: "Scaled") -> "Scaled":
        exponents = [a.exponent for a in (self, other) if a.exponent is not None]
        return Scaled(
            self.factor * other.factor, sum(exponents[1:], exponents[0]) if exponents else None
        )

    def __truediv__(self, other: "Scaled") -> "Scaled":
        quotient = Scaled(self.factor / other.factor, self.exponent)
        return quotient if other.exponent is None else quotient * Scaled(_ONE, -other.exponent)


def evaluate(node: Node, z: Any) -> Scaled:
    """Call it with numpy's warnings off: NaN and inf are answers here.

    For a formula in several letters, z is a dict.
    """
    node = node.as_cases
    match node.kind, [evaluate(arg, z) for arg in node.args]:
        case "number", _:
            return Scaled(np.float64(node.text))
        case "variable", _:
            return Scaled(z[node.text] if isinstance(z, dict) else z)
        case "pi", _:
            return Scaled(np.float64(np.pi))
        case "e", _:
            return Scaled(np.float64(np.e))
        case "negate", [a]:
            return -a
        case "+", [a, b]:
            return _aligned(np.add, a, b)
        case "-", [a, b]:
            return _aligned(np.subtract, a, b)
        case "max", values:
            return reduce(partial(_aligned, np.maximum), values)
        case "min", values:
            return -reduce(partial(_aligned, np.maximum), [-a for a in values])
        case "if", [a, condition]:
            return _only(a, condition.plain)
        case "if", [a, condition, b]:
            return _aligned(np.add, _only(a, condition.plain), _only(b, 1 - condition.plain))
        case "beta", [a, b]:
            return _gamma(a.plain) * _gamma(b.plain) / _gamma(a.plain + b.plain)
        case "binom", [n, k]:
            return _gamma(n.plain + 1) / _gamma(k.plain + 1) / _gamma(n.plain - k.plain + 1)
        case "*", [a, b]:
            return a * b
        case "/", [a, b]:
            return a / b
        case "^", [a, b]:
            return _power(a, b.plain)
        case (("<" | "<=" | ">" | ">=") as sign, [a, b]):
            larger, smaller = (a, b) if ">" in sign else (b, a)
            lead = _aligned(np.subtract, larger, smaller).factor
            return Scaled(np.heaviside(lead, float("=" in sign)))
        case name, [a]:
            return _call(name, a)
    raise AssertionError(node.kind)


def _call(name: str, a: Scaled) -> Scaled:
    match name:
        case "abs":
            return abs(a)
        case "sqrt":
            return _power(a, np.float64(0.5))
        case "exp":
            return Scaled(_ONE, a.plain)
        case "log":
            return Scaled(a.log)
        case "log2" | "log10":
            return Scaled(a.log / np.log(int(name[3:])))
        case "gamma":
            return _gamma(a.plain)
        case "factorial":
            return _gamma(a.plain + 1)
        case "tan":
            return Scaled(np.sin(a.plain) / np.cos(a.plain))
        case "sinh" | "cosh":
            join = np.add if name == "cosh" else np.subtract
            return _aligned(join, Scaled(_ONE / 2, a.plain), Scaled(_ONE / 2, -a.plain))
    waves = {"sin": np.sin, "cos": np.cos, "tanh": np.tanh, "arctan": np.arctan}
    return Scaled(waves[name](a.plain))


def _gamma(a: Any) -> Scaled:
    """It has a value at a negative number only if that is a constant."""
    if isinstance(a, float) and a < 20:  # So that 4! is exactly 24.
        return Scaled(special.gamma(a))
    return Scaled(_ONE, special.loggamma(a))


def _only(a: Scaled, condition: Any) -> Scaled:
    """a where the condition is 1, and 0 elsewhere, even if a has no value there."""
    exponent = 0.0 if a.exponent is None else a.exponent
    factor = unless_zero(a.factor, condition, 0.0) * condition
    return Scaled(factor, unless_zero(exponent, condition, _LOG_OF_ZERO))


def _aligned(join: np.ufunc, a: Scaled, b: Scaled) -> Scaled:
    """Join two numbers after giving both the larger exponent."""
    if a.exponent is None and b.exponent is None:
        return Scaled(join(a.factor, b.factor))
    first, second = (
        0.0 if x.exponent is None else np.maximum(x.exponent, _LOG_OF_ZERO) for x in (a, b)
    )
    lead = first - second
    factor = join(a.factor * np.exp(-np.maximum(-lead, 0)), b.factor * np.exp(-np.maximum(lead, 0)))
    return Scaled(factor, np.maximum(first, second))


def _power(base: Scaled, power: Any) -> Scaled:
    if not isinstance(power, float):
        return Scaled(_ONE, power * base.log)
    is_constant = isinstance(base.factor, float) and isinstance(base.exponent, float | None)
    whole_number_stays_exact = is_constant and abs(power * abs(base).log) < 40
    if abs(power) <= _SMALL_POWER or whole_number_stays_exact:
        exponent = None if base.exponent is None else power * base.exponent
        return Scaled(np.power(base.factor, power), exponent)
    if power % 1 != 0:
        return Scaled(_ONE, power * base.log)
    sign = _ONE if power % 2 == 0 else 2 * np.heaviside(base.factor, 1) - 1
    return Scaled(sign, power * abs(base).log)
