"""Hamiltonian Monte Carlo (Neal, 2011): a puck with a random momentum slides over −log p."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from sampling_core.chains.driver import (
    Info,
    State,
    checked,
    drive,
    first_state,
    run_size,
    step_sizes,
)
from sampling_core.chains.target import Target, as_target
from sampling_core.chains.trace import ChainTrace
from sampling_core.checks import whole_number
from sampling_core.randomness import streams
from sampling_core.type_aliases import Bools, Floats, Seed

DIVERGENCE = 1000
"""A path whose energy rises by so much has blown up."""


class Puck(NamedTuple):
    z: Floats
    momentum: Floats
    gradient: Floats


class Flight(NamedTuple):
    path: list[Puck]
    u: Floats
    step: Floats


def leapfrog(target: Target, puck: Puck, step: Floats) -> Puck:
    """One leapfrog step: half a momentum update, a position update, and half a momentum update.

    It is reversible: with the momentum negated, the same step returns to the starting point.
    """
    half = step / 2
    momentum = puck.momentum + half * puck.gradient
    z = puck.z + step * momentum
    gradient = target.gradient(z)
    return Puck(z, momentum + half * gradient, gradient)


def energy(log_p: Floats, momentum: Floats) -> Floats:
    return np.asarray(np.vecdot(momentum, momentum) / 2 - log_p)


def has_diverged(before: Floats, log_p: Floats, momentum: Floats) -> Bools:
    """A path that merely leaves the support has not, unless it is also moving wildly."""
    height = np.where(log_p > -np.inf, log_p, -before)
    return ~(energy(height, momentum) - before < DIVERGENCE)


def hamiltonian_step(
    target: Target,
    state: State,
    rng: Generator,
    *,
    step: Floats,
    leapfrogs: int,
    momentum: Floats | None = None,
) -> tuple[State, Info]:
    """One iteration of Hamiltonian Monte Carlo."""
    drawn = rng.standard_normal(state.z.shape)  # 1. sample a momentum
    path = [Puck(state.z, drawn if momentum is None else momentum, state.gradient)]
    for _ in range(leapfrogs):  # 2. follow the trajectory with leapfrog steps
        path.append(leapfrog(target, path[-1], step))
    end = path[-1]
    proposed = State(end.z, target.log_p(end.z), end.gradient)
    before = energy(state.log_p, path[0].momentum)
    # 3. accept the end point with probability min(1, exp(energy before − energy after))
    ratio = np.exp(before - energy(proposed.log_p, end.momentum))
    u = rng.random(len(ratio))
    accepted = u < ratio
    diverged = has_diverged(before, proposed.log_p, end.momentum)
    return proposed.where(accepted, state), Info(
        Flight(path, u, step), ratio, accepted, diverged, leapfrogs
    )


def hamiltonian(
    target: Target | Any,
    *,
    draws: int,
    chains: int = 4,
    step: ArrayLike = 0.2,
    leapfrogs: int = 10,
    start: ArrayLike | None = None,
    momentum: ArrayLike | None = None,
    rng: Seed = None,
) -> ChainTrace:
    """Run Hamiltonian Monte Carlo, with `leapfrogs` leapfrog steps of size `step` per iteration.

    If `momentum` is given, the first iteration uses it in place of a random momentum.
    """
    target = as_target(target)
    draws, chains = run_size(target, draws, chains)
    leapfrogs = whole_number(leapfrogs, "The number of leapfrog steps", 1, 10_000)
    for_starts, for_steps = streams(rng, 2)
    kernel = partial(
        hamiltonian_step, step=step_sizes(step, chains, target.dimension), leapfrogs=leapfrogs
    )
    first = partial(
        kernel, momentum=None if momentum is None else checked(momentum, target, chains, "momentum")
    )
    state = first_state(target, start, chains, for_starts, with_gradient=True)
    return ChainTrace.of(target, *drive(target, state, [first, *[kernel] * (draws - 1)], for_steps))
