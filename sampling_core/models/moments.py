"""Whether a quantity has a mean and a variance. Samples alone cannot tell."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from sampling_core.errors import InputError
from sampling_core.models.doubts import FAR
from sampling_core.models.model import ByName, Model
from sampling_core.models.poles import (
    Entries,
    denominators,
    intermediates,
    linked_moves,
    near_poles,
)
from sampling_core.models.tails import cut_tails, explodes, slow_tails
from sampling_core.type_aliases import Floats

FIXED = "it depends on no parameter, so its value is exact"
HEAVY_TAILS = "the tails are too heavy; use the quantiles"
POLE = (
    "a denominator can come so near 0 that the mean may not exist; use the quantiles, or a prior "
    "that keeps it away from 0"
)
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
    values = np.asarray(f(ByName(model, points)))
    if values.squeeze().shape != points[..., 0].squeeze().shape:
        raise InputError("The function must return one number for each sample.")
    return ["f"], values.reshape(*points.shape[:2], 1).astype(float)


def _wherever_it_works(f: Entries, points: Floats) -> Floats:
    """A user's function may fail at our points, which lie far beyond the samples."""
    try:
        return f(points)
    except Exception as error:
        if points[..., 0].size <= 1:
            failed = np.inf if isinstance(error, OverflowError) else np.nan
            return np.full((*points.shape[:2], 1), failed)
    halves = np.array_split(points.reshape(1, -1, points.shape[-1]), 2, axis=1)
    values = np.hstack([_wherever_it_works(f, half) for half in halves])
    return values.reshape(*points.shape[:2], 1)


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
    _searches: dict[str, Search] = field(default_factory=dict)

    def doubts(self, f: Quantity, entries: int = 1) -> list[str]:
        """For each entry of f, why it has no standard error however long the run is, or else ""."""
        if self._is_random(f):
            return [""] * entries
        if isinstance(f, str) and self.model.is_constant(f):
            return [FIXED] * entries
        found = self._search(f)
        powers = np.minimum(self._in_tails(f), self._first_infinite(f, *self._cut_tails))
        # One heavy tail makes the error skewed. Then the third moment must exist too.
        is_heavy = (powers.min(axis=0) <= 2) | ((powers <= 3).sum(axis=0) == 1)
        shared = POLE if found.pole <= 2 else EXPLODES * found.explodes
        return [shared or HEAVY_TAILS * bool(each) for each in np.broadcast_to(is_heavy, entries)]

    @np.errstate(all="ignore")
    def is_bounded(self, f: Quantity) -> bool:
        """Whether f stays between 0 and 1, as inv_logit does, however far the parameters go."""
        moved = np.vstack([np.eye(self.model.dimension)[:100], np.ones(self.model.dimension)])
        far = self.points[0] + np.multiply.outer([FAR, -FAR], moved)
        try:
            values = self._values(f, np.hstack([far, [self.points] * 2]))
        except InputError:
            return False
        return bool((abs(values - 0.5) <= 0.5).all())

    def has_no_mean(self, f: str) -> bool:
        found = self._search(f)
        return found.pole <= 1 or found.explodes or bool((self._in_tails(f) <= 1).any())

    def _values(self, f: Quantity, points: Floats) -> Floats:
        def values(points: Floats) -> Floats:
            return entries_of(self.model, f, points)[1]

        if isinstance(f, str):
            return self._with_whole_indices(values, points)
        return _wherever_it_works(partial(self._with_whole_indices, values), points)

    def _with_whole_indices(self, f: Entries, points: Floats) -> Floats:
        """The searches move a discrete parameter smoothly, but it may be an index."""
        try:
            return f(points)
        except InputError:
            return f(self.model.possible(points))

    def _is_random(self, f: Quantity) -> bool:
        """As a prediction is. Its noise would look like growth."""
        if isinstance(f, str) or not len(self.points):
            return False
        first, second = (self._values(f, self.points[None]) for _ in range(2))
        return not np.array_equal(first, second, equal_nan=True)

    @cached_property
    def _slow_tails(self) -> tuple[Floats, Floats]:
        return slow_tails(self.model, self.points, self.log_p)

    @cached_property
    def _cut_tails(self) -> tuple[Floats, Floats]:
        return cut_tails(self.model, self.points, self.log_p)

    def _in_tails(self, f: Quantity) -> Floats:
        return self._first_infinite(f, *self._slow_tails)

    @np.errstate(all="ignore")
    def _first_infinite(self, f: Quantity, pairs: Floats, growth: Floats) -> Floats:
        """For each entry of f, its least power that grows as quickly as the probability falls.

        There is a row for positive values of f, and one for negative values.
        `growth` is the change in the log probability within each pair of points.
        """
        if not len(growth):
            return np.full((2, 1), np.inf)
        first, second = self._values(f, pairs)
        rise = np.log(abs(second / first))
        powers = np.where(rise > 0, (-0.2 - growth[:, None]) / rise, np.inf)
        powers[np.isinf(second)] = 0
        return np.array([powers.min(0, where=second * s > 0, initial=np.inf) for s in (1, -1)])

    def _search(self, f: Quantity) -> Search:
        if f in self.model.names or not len(self.points):
            return Search(np.inf, False)
        if not isinstance(f, str):
            values = partial(self._values, f)
            return self._searched(f, [values, *intermediates(f, self.model, self.points)])
        whole = re.sub(r"^(\w+)\[[^]]*]$", r"\1", f.strip())  # One search serves a whole vector.
        if whole not in self._searches:
            found = denominators(self.model, self.model.expression(whole))
            below: list[Entries] = [partial(self._with_whole_indices, each) for each in found]
            self._searches[whole] = self._searched(whole, below)
        return self._searches[whole]

    def _searched(self, f: Quantity, below: list[Entries]) -> Search:
        values = partial(self._values, f)
        mirrors = list(linked_moves(values, self.points)[:3] > 0) if below else []
        near = (near_poles(each, self.points, self.log_p, mirrors) for each in below)
        return Search(
            min((self._first_infinite(f, *pairs).min() for pairs in near), default=np.inf),
            explodes(values, self.model, self.points, self.log_p),
        )
