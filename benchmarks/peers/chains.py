"""emcee and BlackJAX on a Gaussian with the given precision matrix. Each gives its draws of z₁."""

from collections.abc import Callable
from typing import Any, NamedTuple

import blackjax
import emcee
import jax
import numpy as np

from sampling_core.type_aliases import Floats

jax.config.update("jax_enable_x64", True)


class Draws(NamedTuple):
    first: Floats
    """(chains, draws)."""
    acceptance: float
    """The mean chance of accepting."""


def ensemble(precision: Floats, start: Floats, draws: int, step: float) -> Draws:
    """Its Gaussian move is our random walk, and its log density is vectorised as ours is."""
    sampler = emcee.EnsembleSampler(
        *start.shape,
        lambda z: -np.vecdot(z @ precision, z) / 2,
        moves=emcee.moves.MHMove(
            lambda z, rng: (z + step * rng.standard_normal(z.shape), np.zeros(len(z)))
        ),
        vectorize=True,
    )
    sampler.run_mcmc(start, draws, skip_initial_state_check=True)
    return Draws(sampler.get_chain()[..., 0].T, sampler.acceptance_fraction.mean())


def jitted(
    kernel: str, precision: Floats, start: Floats, draws: int, step: float, leapfrogs: int
) -> Callable[[], Draws]:
    """The first call compiles."""
    jax.clear_caches()
    ones = np.ones(len(precision))

    def log_p(z: Any) -> Any:
        return -z @ precision @ z / 2

    makers = {
        "metropolis": lambda: blackjax.normal_random_walk(log_p, step * ones),
        "langevin": lambda: blackjax.mala(log_p, step**2 / 2),
        "hamiltonian": lambda: blackjax.hmc(log_p, step, ones, leapfrogs),
        "nuts": lambda: blackjax.nuts(log_p, step, ones),
    }
    sampler = makers[kernel]()

    def advance(state: Any, key: Any) -> Any:
        state, info = sampler.step(key, state)
        return state, (state.position, info.acceptance_rate)

    def chain(z: Any, key: Any) -> Any:
        return jax.lax.scan(advance, sampler.init(z), jax.random.split(key, draws))[1]

    chains = jax.jit(jax.vmap(chain))

    def run() -> Draws:
        z, chances = chains(start, jax.random.split(jax.random.key(0), len(start)))
        return Draws(np.asarray(z)[..., 0], float(np.mean(np.asarray(chances))))

    return run
