"""Whether a quantity has a mean and a variance. Samples alone cannot tell."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from sampling_core.errors import InputError
from sampling_core.models.model import Model
from sampling_core.models.poles import denominators, intermediates, near_poles
from sampling_core.models.tails import explodes, slow_tails
from sampling_core.type_aliases import Floats

HEAVY_TAILS = "the tails are so heavy that the mean may not exist; use the quantiles"
POLE = "a denominator can come so near 0 that the mean may not exist; use the quantiles"
EXPLODES = (
    "it grows so quickly in a tail of the distribution that its mean is infinite, or depends on "
    "values that no sample reaches; use the quantiles"
)
Quantity = str | Callable[[dict[str, Floats]], Any]
"""An expression, or a function of a dict with each parameter's samples."""


def entries_of(model: Model, f: Quantity, points: Floats) -> tuple[list[str], Floats]:
    """The names of f's entries, and their values on the last axis. `points` has three axes."""
    if isinstance(f, str):
        return model.quantity(f, points)
    if not callable(f):
        raise InputError(f'Ask for an expression, such as "{model.names[0]} > 0", or a function.')
    values = np.asarray(f(model.by_name(points)))
    if values.shape != points.shape[:2]:
        raise InputError("The function must return one number for each sample.")
    return ["f"], values[..., None].astype(float)


class Search(NamedTuple):
    pole: float
    """Near a pole, the powers of f from this one on have no mean."""
    explodes: bool


@dataclass(frozen=True)
class Moments:
    model: Model
    points: Floats
    """Some samples that count equally."""
    log_p: Callable[[Floats], Floats]
    _searches: dict[Quantity, Search] = field(default_factory=dict)

    def doubts(self, f: Quantity, entries: int = 1) -> list[str]:
        """For each entry of f, why it has no standard error however long the run is, or else ""."""
        found, is_heavy = self._search(f), self._in_tails(f) <= 2
        shared = POLE if found.pole <= 2 else EXPLODES * found.explodes
        return [shared or HEAVY_TAILS * bool(each) for each in np.broadcast_to(is_heavy, entries)]

    def has_no_mean(self, f: Quantity) -> bool:
        found = self._search(f)
        return found.pole <= 1 or found.explodes or bool((self._in_tails(f) <= 1).any())

    def _values(self, f: Quantity, points: Floats) -> Floats:
        return entries_of(self.model, f, points)[1]

    @cached_property
    def _slow_tails(self) -> tuple[Floats, Floats]:
        return slow_tails(self.model, self.points[:: len(self.points) // 16 + 1], self.log_p)

    def _in_tails(self, f: Quantity) -> Floats:
        return self._first_infinite(f, *self._slow_tails)

    @np.errstate(all="ignore")
    def _first_infinite(self, f: Quantity, pairs: Floats, growth: Floats) -> Floats:
        """For each entry of f, its least power that grows as quickly as the probability falls.

        `growth` is the change in the log probability within each pair of points.
        """
        if not len(growth):
            return np.full(1, np.inf)
        first, second = abs(self._values(f, pairs))
        rise = np.log(second / first)
        powers = np.where(rise > 0, (-0.2 - growth[:, None]) / rise, np.inf)
        return np.asarray(np.where(np.isinf(second), 0, powers).min(axis=0))

    def _search(self, f: Quantity) -> Search:
        if f in self.model.names or not len(self.points):
            return Search(np.inf, False)
        if isinstance(f, str):  # One search serves a whole vector.
            f = re.sub(r"^(\w+)\[[^]]*]$", r"\1", f.strip())
        if f not in self._searches:
            model, values = self.model, partial(self._values, f)
            if isinstance(f, str):
                below = denominators(model, model.expression(f))
            else:
                below = [values, *intermediates(f, model, self.points)]
            near = (near_poles(each, self.points, self.log_p) for each in below)
            self._searches[f] = Search(
                min((self._first_infinite(f, *pairs).min() for pairs in near), default=np.inf),
                explodes(values, model, self.points, self.log_p),
            )
        return self._searches[f]
