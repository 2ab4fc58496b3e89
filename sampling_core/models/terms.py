"""The terms that each statement adds to the log density. Constants are checked here, once."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

import numpy as np

from sampling_core.errors import InputError
from sampling_core.models.distributions import Family, Terms
from sampling_core.tape.residuals import quick_total
from sampling_core.tape.slots import Slot, Value, primitive

if TYPE_CHECKING:
    from sampling_core.models.model import Random

__all__ = ["Terms"]

Where = Callable[[Value], str]
"""Words for the first row that is marked."""


@primitive()
def barrier(is_excluded: Value) -> Value:
    return np.where(is_excluded, -np.inf, 0.0)


@primitive()
def _clipped(x: Value, low: Value, high: Value) -> Value:
    return np.minimum(np.maximum(x, low), high)


def is_bound(end: Value) -> bool:
    return isinstance(end, Slot) or bool(np.isfinite(end).all())


def outside(x: Value, low: Value, high: Value) -> Terms:
    tests = [(x < low) if is_bound(low) else None, (x > high) if is_bound(high) else None]
    return [barrier(test) for test in tests if isinstance(test, Slot)]


def log_sum(terms: Iterable[tuple[Value, int]]) -> Value:
    """Each term comes with its number of entries. Constants go first, to be added only once."""
    totals = [quick_total(term, entries) for term, entries in terms]
    return sum(sorted(totals, key=lambda each: isinstance(each, Slot)), 0)


def argument_terms(family: Family, args: list[Value], where: Where) -> Terms:
    """Where an argument is impossible, such as a negative sd, the density is 0."""
    terms = []
    for (name, domain), arg in zip(family.parameters.items(), args, strict=True):
        if isinstance(is_excluded := domain.excludes(arg), Slot):
            terms.append(barrier(is_excluded))
        elif np.count_nonzero(is_excluded):
            raise InputError(
                f"In {family.signature}, {name} must be {domain.words}, but it is "
                f"{_first(arg, is_excluded)}{where(is_excluded)}."
            )
    low, high = family.support(*args)
    is_empty = low > high if family.is_discrete else low >= high
    if not isinstance(is_empty, Slot) and np.count_nonzero(is_empty):
        raise InputError(f"In {family.signature}, low must be less than high{where(is_empty)}.")
    return terms


def prior_terms(parameter: "Random", x: Value, args: list[Value]) -> tuple[Value, Terms]:
    """A discrete parameter is its coordinate, rounded. So every sampler can move it."""
    family, support = parameter.family, parameter.family.support(*args)
    x = np.rint(x) if family.is_discrete else x
    walls = outside(x, *support)
    x = _clipped(x, *support) if family.is_discrete else x  # It may be used as an index.
    return x, walls + family.terms(x, *args)


def observed_terms(observed: "Random", x: Value, args: list[Value], where: Where) -> Terms:
    family = observed.family
    if not family.simulate:
        raise InputError(f"{observed.shown} is observed, and {family.name} is only for priors.")
    low, high = family.support(*args)
    tests = [(x != np.rint(x), "a whole number", None)] if family.is_discrete else []
    if family.is_open:
        tests += [(x <= low, "above", low), (x >= high, "below", high)]
    tests += [(x < low, "at least", low), (x > high, "at most", high)]
    for is_wrong, rule, end in tests:
        if not isinstance(is_wrong, Slot) and np.count_nonzero(is_wrong):
            rule += "" if end is None else f" {_first(end, is_wrong)}"
            raise InputError(
                f"The data are outside the support of {family.signature}: {observed.shown} is "
                f"{_first(x, is_wrong)}{where(is_wrong)}, but it must be {rule}."
            )
    return outside(x, low, high) + family.terms(x, *args)


def _first(values: Value, is_wrong: Value) -> str:
    return f"{np.broadcast_to(values, np.shape(is_wrong)).flat[np.argmax(is_wrong)]:.10g}"
