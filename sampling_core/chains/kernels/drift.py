"""The Langevin sampler (Roberts and Tweedie, 1996): a random walk that drifts uphill."""

from functools import partial
from itertools import repeat
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from sampling_core.chains.driver import Info, State, drive, first_state, run_size, step_sizes
from sampling_core.chains.kernels.hastings import Decision
from sampling_core.chains.target import Target, as_target
from sampling_core.chains.trace import ChainTrace
from sampling_core.estimates import BROKEN
from sampling_core.randomness import streams
from sampling_core.type_aliases import Floats, Seed


def langevin_step(
    target: Target, state: State, rng: Generator, *, step: Floats, corrected: bool = True
) -> tuple[State, Info]:
    """One iteration of the Metropolis-adjusted Langevin algorithm.

    With `corrected=False` it accepts every proposal whose density is not zero, so it is biased.
    """
    noise = rng.standard_normal(state.z.shape)
    # 1. propose: move along the gradient of log p, and add Gaussian noise
    z = state.z + step * (step / 2 * state.gradient + noise)
    proposed = State(z, target.log_p(z), target.gradient(z))
    # 2. find the noise that would propose the reverse move, for the Hastings term
    noise_back = noise + step / 2 * (state.gradient + proposed.gradient)
    log_hastings = (np.vecdot(noise, noise) - np.vecdot(noise_back, noise_back)) / 2
    ratio = np.exp(proposed.log_p - state.log_p + log_hastings)
    u = rng.random(len(z))
    # 3. accept the proposal, or reject it and stay at z
    accepted = u < ratio if corrected else proposed.log_p > -np.inf
    decision = Decision(state, proposed, log_hastings, u)
    return proposed.where(accepted, state), Info(decision, ratio, accepted)


def langevin(
    target: Target | Any,
    *,
    draws: int,
    chains: int = 4,
    step: ArrayLike = 0.5,
    corrected: bool = True,
    start: ArrayLike | None = None,
    rng: Seed = None,
) -> ChainTrace:
    """Langevin sampling. The proposal is z + (step²/2) ∇log p(z) + step × Gaussian noise."""
    target = as_target(target)
    draws, chains = run_size(target, draws, chains)
    for_starts, for_steps = streams(rng, 2)
    kernel = partial(
        langevin_step, step=step_sizes(step, chains, target.dimension), corrected=corrected
    )
    state = first_state(target, start, chains, for_starts, with_gradient=True)
    path, info = drive(target, state, repeat(kernel, draws), for_steps)
    return ChainTrace.of(target, path, info, fault=BROKEN * (not corrected))
