"""Updates before each trajectory, for the parameters that trajectories move badly or not at all."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from sampling_core.chains.driver import Info, State
from sampling_core.chains.kernels.adaptation import Step
from sampling_core.chains.target import Target
from sampling_core.models.gibbs import sample_discrete
from sampling_core.models.posterior import Posterior
from sampling_core.type_aliases import Floats

UNCERTAIN = 0.15
"""A scale whose log has a larger standard deviation may be able to come near 0."""
Update = Callable[[State, Generator], State]


def with_updates(kernel: Step, updates: Sequence[Update]) -> Step:
    def both(target: Target, state: State, rng: Generator, **options: Any) -> tuple[State, Info]:
        for update in updates:
            state = update(state, rng)
        return kernel(target, state._replace(gradient=target.gradient(state.z)), rng, **options)

    return both if updates else kernel


def discrete_updates(posterior: Posterior) -> list[Update]:
    """A trajectory moves only the continuous parameters. Gibbs updates move the others."""
    discrete = [each for each in posterior.model.parameters if each.family.is_discrete]
    blocks = [block for each in discrete for block in posterior.blocks(each)]

    def update(state: State, rng: Generator) -> State:
        z = state.z.copy()
        for block in blocks:
            z[:, block.axes] = sample_discrete(block, z, rng)
        return State(z, posterior.log_p(z))

    return [update] if blocks else []


def scale_updates(posterior: Posterior, points: Floats) -> list[Update]:
    """The log of a scale that may be near 0 has a long tail, which short trajectories cross slowly.

    A Metropolis step in the scale itself, reflected at 0, enters or leaves that tail at once.
    """
    axes = np.flatnonzero(posterior.is_scale & (points.std(axis=0) > UNCERTAIN))
    steps = np.exp(points[:, axes]).std(axis=0)

    def update(state: State, rng: Generator) -> State:
        z, which, chains = state.z.copy(), rng.integers(len(axes)), len(state.z)
        old = state.z[:, axes[which]]
        z[:, axes[which]] = new = np.log(abs(np.exp(old) + rng.normal(0, steps[which], chains)))
        # The density of the scale is that of its log, divided by the scale.
        log_p = posterior.log_p(z)
        accepted = (log_p - new) - (state.log_p - old) > -rng.exponential(size=chains)
        return State(z, log_p).where(accepted, state)

    return [update] if len(axes) else []
