"""Tables over several variables, held as logs so that a tiny number is never taken for 0."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import attrgetter

import numpy as np

from sampling_core.logs import log_sum_along
from sampling_core.networks.evidence import Observed
from sampling_core.networks.model import Network
from sampling_core.type_aliases import Floats

BOUNDING_ENTRIES = 10_000
"""The largest product of tables that a bound on the weights builds."""


@dataclass(eq=False, slots=True)
class Factor:
    """`log_table` has one axis for each variable in `scope`."""

    scope: tuple[int, ...]
    log_table: Floats

    def aligned(self, scope: Sequence[int]) -> Floats:
        """The table with its axes in the order of a wider scope, ready to broadcast."""
        if scope == self.scope:
            return self.log_table
        wider = self.scope + tuple([variable for variable in scope if variable not in self.scope])
        padded = self.log_table.reshape(
            self.log_table.shape + (1,) * (len(wider) - len(self.scope))
        )
        return padded.transpose([*map(wider.index, scope)])

    def given(self, known: Observed) -> "Factor":
        chosen = tuple([known.get(variable, slice(None)) for variable in self.scope])
        scope = tuple([variable for variable in self.scope if variable not in known])
        return Factor(scope, np.asarray(self.log_table[chosen]))

    def sum_out(self, variable: int) -> "Factor":
        """Sum over the states of one variable, which gives a factor without that variable."""
        axis = self.scope.index(variable)
        return Factor(
            self.scope[:axis] + self.scope[axis + 1 :], log_sum_along(self.log_table, axis)
        )

    def max_out(self, variable: int) -> "Factor":
        axis = self.scope.index(variable)
        return Factor(self.scope[:axis] + self.scope[axis + 1 :], self.log_table.max(axis))


def product(factors: Iterable[Factor], scope: Sequence[int]) -> Factor:
    """Multiply factors. They are stored as logs, so their tables are added."""
    scope = tuple(scope)
    tables = sorted([factor.aligned(scope) for factor in factors], key=attrgetter("size"))
    return Factor(scope, reduce(np.add, tables) if tables else np.zeros([1] * len(scope)))


def table_factor(net: Network, variable: int, observed: Observed) -> Factor:
    """P(variable | parents), with whatever is observed or has one state filled in."""
    table = Factor(net.families[variable], net.nodes[variable].log_table)
    known = net.constants | observed if net.constants else observed
    return table if known.keys().isdisjoint(table.scope) else table.given(known)


def log_weight_bound(net: Network, observed: Observed, power: float) -> float:
    """A bound on log E[wᵖ] / p for likelihood weights w. At p = ∞, on the heaviest weight's log.

    It removes the variables from the last to the first. Where their tables together would be too
    large, each is maximised on its own, which can only raise the result.
    """
    waiting: defaultdict[int, list[Factor]] = defaultdict(list)  # By their last variable.
    scale = power if power < math.inf else 1

    def put(factor: Factor) -> None:
        waiting[max(factor.scope, default=-1)].append(factor)

    for variable in observed:
        table = table_factor(net, variable, observed)
        put(Factor(table.scope, scale * table.log_table))
    while (variable := max(waiting, default=-1)) >= 0:
        factors = waiting.pop(variable)
        chances = [table_factor(net, variable, observed)] if power < math.inf else []
        scope = sorted({v for factor in factors + chances for v in factor.scope})
        if math.prod(len(net.nodes[v].states) for v in scope) > BOUNDING_ENTRIES:
            for factor in factors:
                put(factor.max_out(variable))
        else:
            joined = product(factors + chances, scope)
            put(joined.sum_out(variable) if chances else joined.max_out(variable))
    return float(sum(factor.log_table for factor in waiting[-1])) / scale
