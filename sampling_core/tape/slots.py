"""Stand-ins for arrays, which write down what is done to them.

A slot stands for an array of the shape (points, length). All else is a constant: a number, or a
row of that length. Calls on constants alone are made at once, and so never reach the tape.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from scipy import special

Value = Any
"""A slot or a constant."""
Call = Callable[..., Value]
_NUMBERS = int, float

SLOPES: dict[Any, Sequence[Call | None]] = {
    # For each argument, the slope as a function of the result and the arguments.
    np.add: (lambda y, a, b: 1, lambda y, a, b: 1),
    np.subtract: (lambda y, a, b: 1, lambda y, a, b: -1),
    np.multiply: (lambda y, a, b: b, lambda y, a, b: a),
    np.divide: (lambda y, a, b: 1 / b, lambda y, a, b: -y / b),
    np.power: (lambda y, a, b: b * a ** (b - 1), lambda y, a, b: y * np.log(a + (a == 0))),
    np.maximum: (
        lambda y, a, b: (np.sign(a - b) + 1) / 2,
        lambda y, a, b: (np.sign(b - a) + 1) / 2,
    ),
    np.logaddexp: (lambda y, a, b: np.exp(a - y), lambda y, a, b: np.exp(b - y)),
    np.where: (None, lambda y, c, a, b: 1 * c, lambda y, c, a, b: 1 - c),
    np.negative: (lambda y, a: -1,),
    np.absolute: (lambda y, a: np.sign(a),),
    np.square: (lambda y, a: 2 * a,),
    np.sqrt: (lambda y, a: 0.5 / y,),
    np.exp: (lambda y, a: y,),
    np.log: (lambda y, a: 1 / a,),
    np.log1p: (lambda y, a: 1 / (1 + a),),
    np.sin: (lambda y, a: np.cos(a),),
    np.cos: (lambda y, a: -np.sin(a),),
    np.tanh: (lambda y, a: 1 - y * y,),
    np.arctan: (lambda y, a: 1 / (1 + a * a),),
    special.loggamma: (lambda y, a: special.digamma(a),),
    special.gammaln: (lambda y, a: special.digamma(a),),
    special.betaln: (
        lambda y, a, b: special.digamma(a) - special.digamma(a + b),
        lambda y, a, b: special.digamma(b) - special.digamma(a + b),
    ),
    special.expit: (lambda y, a: y * (1 - y),),
    special.ndtr: (lambda y, a: np.exp(-0.5 * a * a) / np.sqrt(2 * np.pi),),
    special.log_ndtr: (lambda y, a: np.exp(-0.5 * a * a - y) / np.sqrt(2 * np.pi),),
}
"""Any other call is a step function, such as a comparison."""


@dataclass(eq=False, slots=True)
class Slot(NDArrayOperatorsMixin):
    recorded: dict[Any, "Slot"]
    """All the slots of one function, in order. A call that is repeated is recorded once."""
    length: int
    call: Any = None
    args: tuple[Value, ...] = ()

    def __array_ufunc__(self, ufunc: Any, method: str, *args: Value, **_: Any) -> Value:
        return record(ufunc, *args)

    def __array_function__(self, function: Any, types: Any, args: Any, _: Any) -> Value:
        return record(function, *args)

    def __getitem__(self, everything: tuple[()]) -> "Slot":
        return self


def inputs(lengths: Sequence[int]) -> list[Slot]:
    recorded: dict[Any, Slot] = {}
    recorded |= {place: Slot(recorded, size) for place, size in enumerate(lengths)}
    return list(recorded.values())


def needed_for(results: Sequence[Value]) -> list[Slot]:
    """The calls that the results depend on, in order."""
    recorded = next((each.recorded for each in results if isinstance(each, Slot)), {})
    wanted, needed = set(map(id, results)), []
    for slot in reversed(list(recorded.values())):
        if id(slot) in wanted and slot.call:
            wanted.update(map(id, slot.args))
            needed.append(slot)
    return needed[::-1]


def length(value: Value) -> int:
    return value.length if isinstance(value, Slot) else getattr(value, "size", 1)


def argument_of(call: Any, value: Value) -> Value | None:
    """x, if the value is call(x)."""
    return value.args[0] if isinstance(value, Slot) and value.call is call else None


def record(call: Any, *args: Value, size: int = 0) -> Value:
    if (simpler := _simplified(call, *args)) is not None:
        return simpler
    recorded = [arg.recorded for arg in args if isinstance(arg, Slot)].pop()
    key = call, *[(arg,) if isinstance(arg, _NUMBERS) else id(arg) for arg in args]
    if key not in recorded:
        recorded[key] = Slot(recorded, size or max(map(length, args)), call, args)
    return recorded[key]


def _simplified(call: Any, a: Value, b: Value = None, *_: Value) -> Value | None:
    """An equal value that costs less, or does not overflow."""
    if call is np.add and (_is(a, 0) or _is(b, 0)):
        return b if _is(a, 0) else a
    if call is np.subtract and _is(b, 0):
        return a
    if call in (np.divide, np.power) and _is(b, 1):
        return a
    if call is np.power and _is(b, 2):
        return np.square(a)
    if call is np.multiply:
        if _is(a, 1) or _is(b, 1):
            return b if _is(a, 1) else a
        for factor, row in (a, b), (b, a):
            if length(factor) == 1 < length(row) and (parts := factored(row)):
                return (factor * parts[0]) * parts[1]
            if isinstance(factor, np.ndarray) and (parts := _scaled_column(row)):
                return parts[0] * (parts[1] * factor)
    if call is np.log:
        if (x := argument_of(np.exp, a)) is not None:
            return x
        if (x := argument_of(special.expit, a)) is not None:
            negated = argument_of(np.negative, x)  # So that p and 1 − p share one softplus.
            return x - softplus(x) if negated is None else -softplus(negated)
        if (x := argument_of(special.ndtr, a)) is not None:
            return special.log_ndtr(x)
    return None


def _is(value: Value, number: int) -> bool:
    return isinstance(value, _NUMBERS) and value == number


def factored(row: Value) -> tuple[Value, Value] | None:
    """A single number and a row, if this row is their product."""
    if argument_of(np.multiply, row) is not None:
        factor, rest = sorted(row.args, key=length)
        return (factor, rest) if length(factor) == 1 else None
    return None


def _scaled_column(row: Value) -> tuple[Slot, Value] | None:
    """A coefficient and a column of data, if this row is their product."""
    parts = factored(row)
    return parts if parts and not isinstance(parts[1], Slot) and length(row) > 1 else None


def primitive(*slopes: Call | None, size: Call | None = None) -> Callable[[Call], Call]:
    """Makes a function of arrays into one call on the tape. `size` gives its result's length."""

    def decorate(function: Call) -> Call:
        @wraps(function)
        def recording(*args: Value) -> Value:
            if not any(isinstance(arg, Slot) for arg in args):
                return function(*args)
            return record(function, *args, size=size(*args) if size else 0)

        SLOPES[function] = slopes
        return recording

    return decorate


@primitive(lambda y, a: 1 / (1 + np.exp(-a)))  # Without y, a gradient needs no log.
def softplus(a: Value) -> Value:
    """log(1 + eᵃ), at a third of the cost of np.logaddexp."""
    return np.maximum(a, 0) + np.log(1 + np.exp(-abs(a)))


@primitive(lambda y, a, b: b, lambda y, a, b: a, size=lambda a, b: 1)
def dot(a: Value, b: Value) -> Value:
    return np.vecdot(a, b)[..., None]


@primitive(size=lambda row, matrix: matrix.shape[1])
def matrix_product(row: Value, matrix: Value) -> Value:
    return row @ matrix


def combination(columns: Value, *coefficients: Value) -> Value:
    return np.hstack(coefficients) @ columns


def add_up(terms: Sequence[Value]) -> Value:
    """The terms of a regression become one matrix product."""
    pairs = [_scaled_column(term) for term in terms]
    if len(linear := [pair for pair in pairs if pair]) < 2:
        return sum(terms[1:], terms[0])
    coefficients, columns = zip(*linear, strict=True)
    fused = record(combination, np.array(columns), *coefficients, size=len(columns[0]))
    return sum(term for term, pair in zip(terms, pairs, strict=True) if not pair) + fused


def total(value: Value, entries: int) -> Value:
    """The sum of so many entries. A single number stands for that many equal ones."""
    if length(value) == 1:
        return value * entries
    if not isinstance(value, Slot):
        return value.sum()
    if parts := factored(value):
        return parts[0] * total(parts[1], entries)
    if value.call in (np.multiply, np.square):
        return dot(value.args[0], value.args[-1])
    return dot(value, np.ones(entries))


@primitive(size=lambda row, places: length(places))
def take(row: Value, places: Value) -> Value:
    """The entries at these places, counted from 0. The places may differ from point to point."""
    if places.ndim == 1:
        return row.take(places, axis=-1)
    return np.take_along_axis(np.atleast_2d(row), places, axis=-1)


@primitive(size=lambda values, places, size: size)
def add_at(values: Value, places: Value, size: int) -> Value:
    """The reverse of `take`: a row of this size, with each value added at its place."""
    flat = places + size * np.arange(len(values))[:, None]
    weights = values if values.shape == flat.shape else np.broadcast_to(values, flat.shape)
    return np.bincount(flat.ravel(), weights.ravel(), size * len(values)).reshape(-1, size)


@primitive(size=lambda value, like, size: size)
def spread(value: Value, like: Value, size: int) -> Value:
    """The value at full size: a row for each of the points in `like`."""
    return np.broadcast_to(value, (len(like), size))
