"""Exact inference by variable elimination (Koller and Friedman, chapter 9)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from sampling_core.checks import whole_number
from sampling_core.errors import InputError
from sampling_core.networks.evidence import Evidence, ImpossibleEvidence, observe
from sampling_core.networks.factors import Factor, product, table_factor
from sampling_core.networks.model import Network
from sampling_core.networks.orders import EliminationPlan, elimination_plan
from sampling_core.type_aliases import Seed

MAX_FACTOR = 10_000_000
"""Entries in the largest table that elimination builds by default: 80 MB."""
FACTORS_AT_THE_LIMIT = 10
"""All its tables together may hold this many times the limit on one."""
HOPELESS = 10**30
"""Past a product of this size, nobody needs to know the rest of an order's cost."""
RECORDED = 256
"""Entries of a product that the trace keeps."""

Tables = dict[int, Factor]
"""By origin: a variable's place for its own table, or −k for what the k-th to go left behind."""


class TooLargeForExact(InputError):
    """Elimination would build tables past the limit. Sampling still works."""


@dataclass(frozen=True)
class EliminationStep:
    """Of a large product it holds a corner, in which some variables have their first state."""

    tables: Tables
    product: Factor
    result: Factor

    @classmethod
    def recorded(cls, tables: Tables, joined: Factor, result: Factor) -> "EliminationStep":
        fixed, entries = {}, joined.log_table.size
        for variable, size in zip(joined.scope[1:], joined.log_table.shape[1:], strict=True):
            if entries > RECORDED:
                fixed[variable], entries = 0, entries // size

        def corner(factor: Factor) -> Factor:
            if not fixed:
                return factor
            part = factor.given(fixed)
            return Factor(part.scope, part.log_table.copy())  # A view would keep all of it alive.

        return cls(
            {k: corner(table) for k, table in tables.items()}, corner(joined), corner(result)
        )


@dataclass(frozen=True)
class Elimination:
    net: Network
    query: str | None
    evidence: Evidence
    plan: EliminationPlan
    steps: list[EliminationStep]
    """One for each variable of the plan's order."""
    left: Tables
    joint: Factor
    """The product of the tables that are left: P(query, evidence)."""

    @property
    def order(self) -> list[str]:
        return [self.net.nodes[variable].name for variable in self.plan.order]

    @property
    def largest_factor(self) -> int:
        """The entries of the largest product, before summing out."""
        return max(self.plan.largest_factor, self.joint.log_table.size)

    @property
    def log_evidence_probability(self) -> float:
        return float(np.logaddexp.reduce(self.joint.log_table.ravel()))

    @property
    def posterior(self) -> dict[str, float]:
        """P(query | evidence), by state."""
        if self.query is None:
            raise InputError("There is no posterior without a query.")
        states, logs = self.net[self.query].states, self.joint.log_table.ravel().tolist()
        if self.query in self.evidence:
            return {state: float(state == self.evidence[self.query]) for state in states}
        top = max(logs)
        total = sum(joint := [math.exp(each - top) for each in logs])
        return {state: p / total for state, p in zip(states, joint, strict=True)}


def eliminate(
    net: Network,
    query: str | None,
    evidence: Evidence | None = None,
    order: Sequence[str] | None = None,
    *,
    rule: str = "cheapest",
    rng: Seed = None,
    max_factor: int = MAX_FACTOR,
    with_steps: bool = True,
) -> Elimination:
    """Sum out every unobserved variable except the query.

    The variables in `order` are eliminated first, and `rule` orders the rest.
    """
    plan = affordable_plan(net, query, evidence, order, rule, rng, max_factor)
    observed = observe(net, evidence)

    # Each factor goes in the bucket of whichever of its variables is eliminated first.
    turn = {variable: place for place, variable in enumerate(plan.order)}
    if query is not None:
        turn[net.index(query)] = len(plan.order)
    buckets: list[Tables] = [{} for _ in range(len(plan.order) + 1)]

    def put(origin: int, table: Factor) -> None:
        buckets[min(map(turn.__getitem__, table.scope), default=-1)][origin] = table

    for variable in plan.scopes:
        put(variable, table_factor(net, variable, observed))

    steps = []
    for variable, neighbours in zip(plan.order, plan.neighbours, strict=True):
        # Take all the factors that contain this variable, multiply them, and sum the variable out.
        tables, buckets[turn[variable]] = buckets[turn[variable]], {}
        joined = product(tables.values(), [variable, *sorted(neighbours)])
        result = joined.sum_out(variable)
        put(-1 - turn[variable], result)
        if with_steps:
            steps.append(EliminationStep.recorded(tables, joined, result))

    left = buckets[-1]
    joint = product(left.values(), list({v for table in left.values() for v in table.scope}))
    if query is not None and max(joint.log_table.ravel().tolist()) == -math.inf:
        raise ImpossibleEvidence(evidence or {})
    return Elimination(net, query, dict(evidence or {}), plan, steps, left, joint)


def affordable_plan(
    net: Network,
    query: str | None,
    evidence: Evidence | None,
    order: Sequence[str] | None,
    rule: str,
    rng: Seed,
    max_factor: int,
) -> EliminationPlan:
    """Refuses before any table is built. An order that was chosen is told its whole cost."""
    max_factor = (
        whole_number(max_factor, "max_factor", 1, HOPELESS) if max_factor != math.inf else HOPELESS
    )
    is_chosen = (order is not None and np.size(order) > 0) or rule not in ("cheapest", "quick")
    limit = HOPELESS if is_chosen else max_factor
    plan = elimination_plan(net, query, evidence, order=order, rule=rule, rng=rng, limit=limit)
    if refusal := past_the_limit(plan, max_factor):
        subject = "This order" if is_chosen else "Elimination, in the best order found,"
        raise TooLargeForExact(f"{subject} {refusal}")
    return plan


def past_the_limit(plan: EliminationPlan, max_factor: int = MAX_FACTOR) -> str:
    """What the plan needs that it may not have, if anything."""
    if plan.largest_factor > max_factor:
        size = format(plan.largest_factor, "," if plan.largest_factor < 10**15 else ".1e")
        entries = f"{'' if plan.is_whole else 'at least '}{size} entries"
        return f"needs a factor with {entries}, and the limit is {max_factor:,}."
    if plan.total_entries > (most := FACTORS_AT_THE_LIMIT * max_factor):
        return (
            f"needs factors with {plan.total_entries:,} entries in all, and the limit is {most:,}."
        )
    return ""


_quickly = partial(eliminate, rule="quick", with_steps=False)


def exact_posterior(
    net: Network, query: str, evidence: Evidence | None = None, *, max_factor: int = MAX_FACTOR
) -> dict[str, float]:
    """The exact P(query | evidence) for each state of the query, by variable elimination."""
    return _quickly(net, query, evidence, max_factor=max_factor).posterior


def log_evidence_probability(
    net: Network, evidence: Evidence | None, *, max_factor: int = MAX_FACTOR
) -> float:
    """ln P(evidence). It is −∞ for impossible evidence, and for nothing else."""
    return _quickly(net, None, evidence, max_factor=max_factor).log_evidence_probability


def evidence_probability(
    net: Network, evidence: Evidence | None, *, max_factor: int = MAX_FACTOR
) -> float:
    """P(evidence). A float rounds to 0 below 5e-324: there, use `log_evidence_probability`."""
    return math.exp(log_evidence_probability(net, evidence, max_factor=max_factor))
