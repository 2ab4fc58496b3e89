"""Exact gradients: record a function's numpy calls, then run the chain rule back along them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from scipy import special

from sampling_core.type_aliases import Floats

Slope = Callable[..., Any] | None
SLOPES: dict[Any, Sequence[Slope]] = {
    # For each argument, the slope as a function of the result and the arguments.
    np.add: (lambda y, a, b: 1, lambda y, a, b: 1),
    np.subtract: (lambda y, a, b: 1, lambda y, a, b: -1),
    np.multiply: (lambda y, a, b: b, lambda y, a, b: a),
    np.divide: (lambda y, a, b: 1 / b, lambda y, a, b: -y / b),
    np.power: (lambda y, a, b: b * a ** (b - 1), lambda y, a, b: y * np.log(a)),
    np.maximum: (
        lambda y, a, b: (np.sign(a - b) + 1) / 2,
        lambda y, a, b: (np.sign(b - a) + 1) / 2,
    ),
    np.logaddexp: (lambda y, a, b: np.exp(a - y), lambda y, a, b: np.exp(b - y)),
    np.where: (None, lambda y, c, a, b: 1 * c, lambda y, c, a, b: 1 - c),
    np.heaviside: (None, None),
    np.equal: (None, None),
    np.negative: (lambda y, a: -1,),
    np.absolute: (lambda y, a: np.sign(a),),
    np.exp: (lambda y, a: y,),
    np.log: (lambda y, a: 1 / a,),
    np.log1p: (lambda y, a: 1 / (1 + a),),
    np.sin: (lambda y, a: np.cos(a),),
    np.cos: (lambda y, a: -np.sin(a),),
    np.tanh: (lambda y, a: 1 - y * y,),
    np.arctan: (lambda y, a: 1 / (1 + a * a),),
    special.loggamma: (lambda y, a: special.digamma(a),),
}


@dataclass(frozen=True, eq=False)
class _Slot(NDArrayOperatorsMixin):
    """Stands in for an array, and writes down what is done to it."""

    tape: "Tape"
    place: int

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **_: Any) -> "_Slot":
        return self.tape.record(ufunc, inputs)

    def __array_function__(self, function: Any, types: Any, inputs: Any, _: Any) -> "_Slot":
        return self.tape.record(function, inputs)

    def __getitem__(self, everything: tuple[()]) -> "_Slot":
        return self


class Tape:
    """A function of so many arrays, which may use only the calls in `SLOPES`."""

    def __init__(self, function: Callable[..., Any], variables: int) -> None:
        self._variables = variables
        self._constants: list[Any] = [None] * variables
        """One entry for each place. None marks what depends on the variables."""
        self._calls: list[tuple[Any, list[int], int]] = []
        with np.errstate(all="ignore"):
            self._result = self._place(function(*(_Slot(self, i) for i in range(variables))))
        self._has_branches = any(call is np.where for call, _, _ in self._calls)

    def _place(self, value: Any) -> int:
        if isinstance(value, _Slot):
            return value.place
        self._constants.append(value)
        return len(self._constants) - 1

    def record(self, call: Any, inputs: Sequence[Any]) -> _Slot:
        places = [self._place(each) for each in inputs]
        self._calls.append((call, places, self._place(None)))
        return _Slot(self, len(self._constants) - 1)

    def _forward(self, z: Floats) -> list[Any]:
        values = [*(z[..., i] for i in range(self._variables)), *self._constants[self._variables :]]
        for call, places, result in self._calls:
            values[result] = call(*[values[place] for place in places])
        return values

    def __call__(self, z: Floats) -> Floats:
        """The variables lie along the last axis."""
        value = self._forward(z)[self._result]
        return np.asarray(value if self._calls else np.full(z.shape[:-1], value))

    def gradient(self, z: Floats) -> Floats:
        values = self._forward(z)
        pulls: dict[int, Any] = {self._result: 1.0}
        for call, places, result in reversed(self._calls):
            pull, given = pulls.get(result), [values[place] for place in places]
            for slope, place in zip(SLOPES[call], places, strict=True):
                if pull is not None and slope and self._constants[place] is None:
                    part = pull * slope(values[result], *given)
                    if self._has_branches:  # The branch not taken may have no value.
                        part = np.where((pull == 0) | np.isnan(part), 0, part)
                    pulls[place] = pulls[place] + part if place in pulls else part
        gradient = np.empty(z.shape)
        for i in range(self._variables):
            gradient[..., i] = pulls.get(i, 0)
        return gradient
