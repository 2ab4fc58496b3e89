"""A model's posterior as a target, in coordinates that may take any real value.

A positive parameter x has the coordinate log x, and one between two bounds has a logit. The log
of the Jacobian |dx/du| is added, so that x still follows the posterior.
"""

from collections.abc import Collection
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit

from sampling_core.chains.target import Target
from sampling_core.models.distributions import FAMILIES
from sampling_core.models.model import Model, Random
from sampling_core.models.terms import Terms, is_bound, log_sum, prior_terms
from sampling_core.tape import Program, Tape
from sampling_core.tape.chain_rule import SEVERAL, owners
from sampling_core.tape.slots import Slot, Value, add_at
from sampling_core.type_aliases import Bools, Floats, Ints

FEW_VALUES = 200


class Block(NamedTuple):
    """Coordinates that are independent given all the others, so they can be updated at once."""

    parameter: Random
    axes: Ints
    log_conditional: Program
    """From points to a log density for each of the axes, up to a constant."""
    values: Floats | None
    """All that a discrete parameter can take, if they are few."""


def has_non_centred_form(parameter: Random) -> bool:
    """A lognormal parameter has one on the log scale."""
    return parameter.family.is_location_scale or parameter.family.name == "lognormal"


class Posterior(Target):
    """The coordinates of a `relative` parameter are measured from its prior's location and scale,
    or from its bounds, even where those depend on other parameters. That is the non-centred form.
    """

    def __init__(self, model: Model, relative: Collection[str] = ()) -> None:
        self.model, self.relative, self._dimension = model, frozenset(relative), model.dimension
        self.names = model.names
        self._recording = recording = model.record(self._place)
        self._tape = Tape(recording.coordinates, recording.log_density(list(recording.terms)))
        self.is_discrete: Bools = np.repeat(
            [each.family.is_discrete for each in model.parameters],
            [each.size for each in model.parameters],
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Posterior, (self.model, self.relative)

    @property
    def variable_names(self) -> list[str]:
        return self.model.names

    @cached_property
    def is_log(self) -> Bools:
        """Whether each coordinate is a log or a logit."""
        scope, parameters = self.model.blank_scope()[1], self.model.parameters
        lows = [self._bounds(p, scope.within(p.rows).all(p.statement.args))[0] for p in parameters]
        return np.repeat([is_bound(low) for low in lows], [p.size for p in parameters])

    @cached_property
    def is_scale(self) -> Bools:
        """Whether each coordinate is the log or logit of a single number, such as a prior's sd."""
        sizes = [each.size for each in self.model.parameters]
        return np.asarray(self.is_log & (np.repeat(sizes, sizes) == 1))

    def _is_non_centred(self, parameter: Random) -> bool:
        return parameter.name in self.relative and has_non_centred_form(parameter)

    def _bounds(self, parameter: Random, args: list[Value]) -> tuple[Value, Value]:
        """Those that the coordinate takes care of."""
        low, high = parameter.family.support(*args)
        if parameter.family.is_discrete:
            return -np.inf, np.inf
        if parameter.name in self.relative:
            return low, high
        return (-np.inf, np.inf) if isinstance(low, Slot) or isinstance(high, Slot) else (low, high)

    def _place(self, parameter: Random, u: Value, args: list[Value]) -> tuple[Value, Terms]:
        family, (low, high) = parameter.family, self._bounds(parameter, args)
        if self._is_non_centred(parameter):
            *shape, location, scale = args
            if not family.is_location_scale:
                return np.exp(location + scale * u), FAMILIES["normal"].terms(u, 0, 1)
            return location + scale * u, family.terms(u, *shape, 0, 1)
        if is_bound(high):
            x = low + (high - low) * expit(u)
            jacobian = [np.log(high - low), np.log(expit(u)), np.log(expit(-u))]
        elif is_bound(low):
            x, jacobian = low + np.exp(u), [u]
        else:
            return prior_terms(parameter, u, args)
        return x, jacobian + family.terms(x, *args)

    def _coordinate(self, parameter: Random, x: Value, args: list[Value]) -> Value:
        low, high = self._bounds(parameter, args)
        if self._is_non_centred(parameter):
            return ((np.log(x) if is_bound(low) else x) - args[-2]) / args[-1]
        if is_bound(high):
            return np.log(x - low) - np.log(high - x)
        return np.log(x - low) if is_bound(low) else x

    @cached_property
    def values(self) -> Program:
        """From coordinates to the parameters' values."""
        return Program(self._recording.coordinates, self._recording.values)

    @cached_property
    def coordinates(self) -> Program:
        """The reverse of `values`."""
        values, scope = self.model.blank_scope()
        coordinates = [
            self._coordinate(each, x, scope.within(each.rows).all(each.statement.args))
            for each, x in zip(self.model.parameters, values, strict=True)
        ]
        return Program(values, coordinates)

    def log_p(self, z: Floats) -> Floats:
        """What cannot be computed, far out in a tail or beyond a wall, has the density 0."""
        values = self._tape(z)
        return np.where(values < np.inf, values, -np.inf)

    log_density = log_p

    def gradient(self, z: Floats) -> Floats:
        slopes = self._tape.gradient(z)
        slopes[np.isnan(slopes)] = 0
        return slopes

    def blocks(self, parameter: Random) -> list[Block]:
        """Only the terms that depend on the parameter count: those of its Markov blanket."""
        coordinates, size = self._recording.coordinates, parameter.size
        terms = [(term, each.size) for each, its in self._recording.terms.items() for term in its]
        variable = coordinates[self.model.parameters.index(parameter)]
        owned = owners(variable, [term for term, _ in terms])
        terms = [(term, entries) for term, entries in terms if id(term) in owned]
        axes = np.arange(self.dimension)[self.model.spans[parameter]]
        values = self._few_values(parameter)
        if size == 1 or any((owned[id(term)] == SEVERAL).any() for term, _ in terms):
            program = Program(coordinates, [log_sum(terms)])
            return [Block(parameter, axis, program, values) for axis in axes[:, None]]
        parts = []
        for term, entries in terms:
            places = np.broadcast_to(owned[id(term)], entries)
            is_aligned = np.array_equal(places, np.arange(size))
            parts.append(term if is_aligned else add_at(term, places, size))
        return [Block(parameter, axes, Program(coordinates, [sum(parts)], [size]), values)]

    def _few_values(self, parameter: Random) -> Floats | None:
        args = self.model.blank_scope()[1].within(parameter.rows).all(parameter.statement.args)
        low, high = parameter.family.support(*args)
        if not parameter.family.is_discrete or isinstance(low, Slot) or isinstance(high, Slot):
            return None
        low, high = np.min(low), np.max(high)
        return np.arange(low, high + 1.0) if high - low < FEW_VALUES else None
