"""Which variables a Gibbs chain must change together.

A zero in a table can wall off states that no single change can reach. Variables that may be tied
in that way form a block, or the network is refused. Near-zeros build walls that a chain can climb,
but seldom does; their variables are joined too, while the block stays small.
"""

import itertools
import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from sampling_core.errors import NoEstimate
from sampling_core.networks.evidence import Observed
from sampling_core.networks.factors import Factor
from sampling_core.networks.model import Network, listed
from sampling_core.type_aliases import Bools, Ints

MAX_BLOCK = 2_000
"""Joint states of a block that zeros demand."""
SMALL_BLOCK = 64
"""Joint states of a block that near-zeros only suggest."""
STICKY_ODDS = 1_000
"""The odds ratio between two variables above which changing one alone is too rare."""


class BlockTooLarge(NoEstimate):
    """Gibbs cannot update all the variables that must change together."""


@dataclass(frozen=True, eq=False)
class Block:
    variables: tuple[int, ...]
    states: Ints
    """(joint states, variables): the combinations that the block may take."""


def single_sites(net: Network, factors: list[Factor]) -> list[Block]:
    free = sorted({variable for factor in factors for variable in factor.scope})
    return [Block((v,), np.arange(len(net.nodes[v].states))[:, None]) for v in free]


def find_blocks(net: Network, factors: list[Factor]) -> tuple[list[Block], Observed | None]:
    """Blocks whose updates can reach every possible state, and one such state if there is any."""
    if any(factor.log_table.max() == -np.inf for factor in factors):
        return [], None
    sites = single_sites(net, factors)
    possible, walls = _remove_harmless_zeros(factors)

    block_of = {block.variables[0]: block for block in sites}
    for wall in walls:
        tied = list(dict.fromkeys(block_of[variable] for variable in wall.scope))
        block = _join(net, tied, wall)
        if not len(block.states):
            return [], None
        block_of.update(dict.fromkeys(block.variables, block))
    for block in set(block_of.values()):
        possible = dict(zip(block.variables, block.states[0].tolist(), strict=True)) | possible

    for u, v in _sticky_pairs(factors):
        first, second = block_of[u], block_of[v]
        if first is not second and len(first.states) * len(second.states) <= SMALL_BLOCK:
            block = _both(first, second)
            block_of.update(dict.fromkeys(block.variables, block))
    return list(dict.fromkeys(block_of.values())), possible


def _remove_harmless_zeros(factors: list[Factor]) -> tuple[Observed, list[Factor]]:
    """Safe states, and the factors whose zeros may still trap a chain once those are set.

    A state is safe if a variable can move to it from anywhere. Every chain can then get there, so
    only the zeros that remain with the variable in that state can keep two chains apart. Those
    zeros hold for its other states too, or the state would not be safe.
    """
    walls = dict(enumerate(factor for factor in factors if factor.log_table.min() == -np.inf))
    around = defaultdict(list)
    for key, wall in walls.items():
        for variable in wall.scope:
            around[variable].append(key)
    safe: Observed = {}
    waiting = set(around)
    while waiting:
        variable = waiting.pop()
        choices = np.logical_and.reduce([_safe(walls[key], variable) for key in around[variable]])
        if choices.any():
            safe[variable] = int(choices.argmax())
            for key in around[variable]:
                walls[key] = walls[key].given({variable: safe[variable]})
                waiting.update(walls[key].scope)
    return safe, [wall for wall in walls.values() if wall.log_table.min() == -np.inf]


def _safe(factor: Factor, variable: int) -> Bools:
    """For each state: is it allowed wherever any state of the variable is?"""
    allowed = np.moveaxis(factor.log_table > -np.inf, factor.scope.index(variable), 0)
    allowed = allowed.reshape(len(allowed), -1)
    return np.asarray((allowed == allowed.any(axis=0)).all(axis=1))


def _join(net: Network, blocks: list[Block], wall: Factor) -> Block:
    """One block of all these, without the combinations that `wall` rules out."""
    joined = Block((), np.zeros((1, 0), dtype=int))
    for block in blocks:
        if len(joined.states) * len(block.states) > 100 * MAX_BLOCK:
            raise _too_large(net, blocks)
        joined = _both(joined, block)
    allowed = wall.log_table[*(joined.states[:, joined.variables.index(v)] for v in wall.scope)]
    states = joined.states[allowed > -np.inf]
    if len(states) > MAX_BLOCK:
        raise _too_large(net, blocks)
    return Block(joined.variables, states)


def _both(first: Block, second: Block) -> Block:
    left, right = np.divmod(np.arange(len(first.states) * len(second.states)), len(second.states))
    states = np.hstack([first.states[left], second.states[right]])
    return Block(first.variables + second.variables, states)


def _too_large(net: Network, blocks: list[Block]) -> BlockTooLarge:
    names = [net.nodes[v].name for v in sorted(v for block in blocks for v in block.variables)]
    return BlockTooLarge(
        "Gibbs sampling gives no estimate here. Zeros in the conditional probability tables link "
        f"{listed(names, 6)}, so a chain that changes one variable at a time could be trapped. "
        f"Together these variables have over {MAX_BLOCK:,} joint states, which is too many to "
        "update as one block. Likelihood weighting does not have this problem."
    )


def _sticky_pairs(factors: list[Factor]) -> list[tuple[int, int]]:
    """Pairs of variables whose odds ratio, over all their tables, is extreme. The worst first."""
    log_odds: defaultdict[tuple[int, int], float] = defaultdict(float)
    for factor in factors:
        if len(factor.scope) < 2 or factor.log_table.size > 10_000:
            continue
        lowest = factor.log_table.min(where=factor.log_table > -np.inf, initial=0)
        table = np.maximum(factor.log_table, lowest - 2 * math.log(STICKY_ODDS))
        for (i, u), (j, v) in itertools.combinations(enumerate(factor.scope), 2):
            # Centring along both axes leaves only how the two act on each other.
            coupling = table - table.mean(axis=i, keepdims=True)
            coupling -= coupling.mean(axis=j, keepdims=True)
            log_odds[min(u, v), max(u, v)] += 2 * np.ptp(coupling, axis=(i, j)).max()
    sticky = [pair for pair, strength in log_odds.items() if strength > math.log(STICKY_ODDS)]
    return sorted(sticky, key=lambda pair: -round(log_odds[pair], 6))
