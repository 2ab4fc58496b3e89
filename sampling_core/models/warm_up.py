"""Brings chains into the bulk of a posterior, and learns its shape on the way."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from sampling_core.chains.driver import State
from sampling_core.chains.kernels.adaptation import (
    WIDEST_DENSE,
    explore,
    first_mass,
    refitted,
)
from sampling_core.chains.kernels.mass import Mass
from sampling_core.chains.kernels.momentum import hamiltonian_step
from sampling_core.models.gaussian import Gaussian
from sampling_core.models.posterior import Posterior
from sampling_core.models.updates import discrete_updates, with_updates
from sampling_core.type_aliases import Floats, Progress

WINDOWS, LAST_WINDOW, PATIENCE, MOST_WINDOWS = (8, 8, 12, 16, 24), 24, 15, 30


class Warm(NamedTuple):
    state: State
    mass: Mass
    step: float
    points: Floats
    """From the last part of the warm-up."""

    @property
    def fit(self) -> Gaussian:
        """The mass matrix is well conditioned, but knows no discrete parameter and no wall."""
        mean, sd, scales = self.points.mean(axis=0), self.points.std(axis=0), self.mass.scales
        shrink = np.where((sd > 0) & (3 * sd < scales), sd / scales.clip(1e-300), 1)
        inverse = self.mass.inverse * shrink * (shrink[:, None] if self.mass.is_dense else shrink)
        discrete = (self.mass.scales == 0) * (self.points.var(axis=0) + 0.1)
        if not self.mass.is_dense:
            return Gaussian(mean, np.sqrt(inverse + discrete))
        return Gaussian(mean, np.linalg.cholesky(inverse + np.diag(discrete)).T)


def state_at(posterior: Posterior, z: Floats) -> State:
    return State(z, posterior.log_p(z), posterior.gradient(z))


def warm_up(posterior: Posterior, starts: Floats, rng: Generator, progress: Progress) -> Warm:
    """Fit the mass matrix in windows of growing length, until the chains have stopped climbing."""
    kernel = with_updates(hamiltonian_step, discrete_updates(posterior))
    state = state_at(posterior, starts)
    mass, stage = Mass(first_mass(state).inverse * ~posterior.is_discrete), 0
    noise = 3 + np.sqrt(posterior.dimension)
    for tries in range(MOST_WINDOWS):
        length = WINDOWS[stage] * (
            2 if 2 * len(starts) * 9 < posterior.dimension <= WIDEST_DENSE else 1
        )
        window = explore(posterior, state, rng, kernel, mass, length)
        is_climbing = np.median(window.state.log_p - state.log_p) > 3 * noise
        # A chain may linger at a poor mode. We wait for it a while, since it may be a true one.
        is_climbing |= stage > 2 and tries < PATIENCE and np.ptp(window.state.log_p) > 2.5 * noise
        state, mass = _regrouped(window.state, 5 * noise), refitted(window, mass)
        progress(0.02 * stage)
        if (stage := stage + (not is_climbing)) == len(WINDOWS):
            break
    window = explore(posterior, state, rng, kernel, mass, LAST_WINDOW)
    return Warm(window.state, mass, window.step, window.points)


def _regrouped(state: State, gap: float) -> State:
    """A chain that is far below the others takes the place of one of them."""
    order = np.argsort(-state.log_p)
    is_behind = state.log_p < np.median(state.log_p[order[: len(order) // 2 + 1]]) - gap
    source = np.where(
        is_behind,
        order[np.arange(len(order)) % (len(order) - is_behind.sum())],
        np.arange(len(order)),
    )
    return State(*(each[source] for each in state))
