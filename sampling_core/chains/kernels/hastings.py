"""Metropolis–Hastings (Bishop, section 11.2.2): propose a move, then accept it or stay."""

from collections.abc import Callable
from functools import partial
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from sampling_core.chains.driver import Info, State, drive, first_state, run_size, step_sizes
from sampling_core.chains.target import Target, as_target
from sampling_core.chains.targets import JointTarget
from sampling_core.chains.trace import ChainTrace
from sampling_core.checks import check_type
from sampling_core.errors import InputError
from sampling_core.estimates import BROKEN
from sampling_core.randomness import streams
from sampling_core.type_aliases import Floats, Seed

Proposal = Callable[[Target, State, Generator, Floats], tuple[Floats, Any]]
"""Gives z′, and the Hastings term log q(z | z′) − log q(z′ | z)."""


class Decision(NamedTuple):
    here: State
    proposed: State
    log_hastings: Any
    u: Floats


def metropolis_step(
    target: Target,
    state: State,
    rng: Generator,
    *,
    propose: Proposal,
    step: Floats,
    hastings: bool = True,
    beta: Any = 1,
) -> tuple[State, Info]:
    """One Metropolis–Hastings iteration, for the target raised to the power `beta`.

    `log_hastings` is the log of q(z | z′) / q(z′ | z), where q is the proposal distribution. With
    `hastings=False` this term is left out, which is wrong unless q is symmetric.
    """
    z, log_hastings = propose(target, state, rng, step)  # 1. propose z′
    proposed = State(z, target.log_p(z))
    log_hastings = log_hastings if hastings else 0
    # 2. compute the acceptance ratio
    ratio = np.exp(beta * (proposed.log_p - state.log_p) + log_hastings)
    u = rng.random(len(z))
    accepted = u < ratio  # 3. accept z′ if u < ratio; otherwise stay at z
    decision = Decision(state, proposed, log_hastings, u)
    return proposed.where(accepted, state), Info(decision, ratio, accepted)


def walk(target: Target, state: State, rng: Generator, step: Floats) -> tuple[Floats, float]:
    """Propose z′ = z + Gaussian noise. This is symmetric, so the log Hastings term is 0."""
    return state.z + step * rng.standard_normal(state.z.shape), 0


def scale(target: Target, state: State, rng: Generator, step: Floats) -> tuple[Floats, Floats]:
    """Propose z′ = z × log-normal noise. This is asymmetric: q(z | z′) / q(z′ | z) = z′/z."""
    logs = step * rng.standard_normal(state.z.shape)
    return state.z * np.exp(logs), logs.sum(axis=1)


def conditional(target: Target, state: State, rng: Generator, _: Floats) -> tuple[Floats, Floats]:
    """The Gibbs proposal: sample one random coordinate from its conditional distribution."""
    assert isinstance(target, JointTarget)
    z, log_hastings = state.z.copy(), np.empty(len(state.z))
    for chain, point in enumerate(state.z.tolist()):
        axis = int(rng.random() * len(point))
        law = target.conditional(axis, point)
        z[chain, axis] = new = law.draw(rng.random())
        back, there = law.pdf(np.array([point[axis], new]))
        log_hastings[chain] = np.log(back / there)
    return z, log_hastings


PROPOSALS: dict[str, Proposal] = {"walk": walk, "scale": scale, "conditional": conditional}


def metropolis(
    target: Target | Any,
    *,
    draws: int,
    chains: int = 4,
    step: ArrayLike = 1,
    proposal: str = "walk",
    hastings: bool = True,
    start: ArrayLike | None = None,
    rng: Seed = None,
) -> ChainTrace:
    """Run Metropolis–Hastings for `draws` iterations in each chain.

    `step` is the step size, which is the standard deviation of the proposal's noise. Give one
    number, or one number for each coordinate.
    """
    target = as_target(target)
    draws, chains = run_size(target, draws, chains)
    _check_proposal(proposal, target)
    for_starts, for_steps = streams(rng, 2)
    propose, sizes = PROPOSALS[proposal], step_sizes(step, chains, target.dimension)
    kernel = partial(metropolis_step, propose=propose, step=sizes, hastings=hastings)
    state = first_state(target, start, chains, for_starts)
    path, info = drive(target, state, repeat(kernel, draws), for_steps)
    return ChainTrace.of(target, path, info, fault=BROKEN * (proposal != "walk" and not hastings))


def _check_proposal(proposal: str, target: Target) -> None:
    if proposal not in PROPOSALS:
        raise InputError(f"There is no proposal {proposal!r}. Choose from: {', '.join(PROPOSALS)}.")
    if proposal == "scale" and (target.bounds is None or (target.bounds[:, 0] < 0).any()):
        raise InputError(
            "This proposal multiplies z by a positive number, "
            "so the target must be bounded below by 0."
        )
    if proposal == "conditional":
        check_type(target, JointTarget, "For the Gibbs proposal, the target", "Banana()")
