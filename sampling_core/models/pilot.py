"""A trial of a proposal: what its weighted points say about it, and about the posterior."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import Generator

from sampling_core.chains.target import Target
from sampling_core.logs import log_sum_along
from sampling_core.models.gaussian import Gaussian
from sampling_core.models.mixture import Mixture
from sampling_core.models.profile import Profile
from sampling_core.models.ridges import Ridges
from sampling_core.models.stretched import Stretched
from sampling_core.type_aliases import Floats, Ints

Proposal = Mixture | Profile
USABLE = 0.12
"""The effective sample size of the weights, as a fraction of the proposals."""
EVEN, LIGHT_TAIL = 6, 0.3
"""Limits on the largest weights: on their ratio to the mean weight, or on their tail index."""
MOST_RIDGES, HARMLESS = 3, 0.5


def propose(target: Target, proposal: Proposal, n: int, rng: Generator) -> tuple[Floats, Floats]:
    """Points from the proposal, and their log weights log p − log q."""
    z, log_q = proposal.sample(n, rng)
    return z, target.log_p(z) - log_q


def efficiency(log_weights: Floats) -> Floats:
    weights = np.exp(log_weights - log_weights.max())
    return np.asarray(weights.sum(axis=-1) ** 2 / np.vecdot(weights, weights) / weights.shape[-1])


@dataclass(frozen=True)
class Pilot:
    target: Stretched
    proposal: Proposal
    z: Floats
    log_weights: Floats

    @cached_property
    def weights(self) -> Floats:
        """They sum to 1. The very largest are cut, so that no point decides a fit alone."""
        weights = np.exp(self.log_weights - self.log_weights.max())
        weights = weights.clip(max=weights.mean() * np.sqrt(len(weights)) / 2)
        return np.asarray(weights / weights.sum())

    @cached_property
    def shape(self) -> Gaussian:
        """Of the posterior."""
        return Gaussian.of(self.z, self.weights)

    @cached_property
    def bends(self) -> Floats:
        """How much each coordinate says about how far out a point is."""
        scores, far = (
            (self.z - self.shape.mean) / self.shape.sd,
            self.shape.squared_distances(self.z),
        )
        far = self.weights * (far - self.weights @ far)
        return np.asarray(abs(far @ scores) + abs(far @ scores**2 - 2) / 2)

    @property
    def axes(self) -> Ints:
        """Discrete parameters first, then single scales, each in the order of their bends."""
        posterior = self.target.posterior
        return np.asarray(np.lexsort([-self.bends, ~posterior.is_scale, ~posterior.is_discrete]))

    @cached_property
    def unevenness(self) -> float:
        """The mean of the largest weights (one in 200), divided by the mean of all."""
        weights = np.sort(np.exp(self.log_weights - self.log_weights.max()))
        return float(weights[-(len(weights) // 200 + 1) :].mean() / weights.mean())

    @property
    def thinning(self) -> int:
        """A chain stays at a point for about as many iterations as its weight is times the mean."""
        return round(1 + self.unevenness**2 / 12)

    @property
    def is_usable(self) -> bool:
        return bool(efficiency(self.log_weights) > USABLE)

    def is_safe(self, rng: Generator, is_flexible: bool = True) -> bool:
        """One t distribution can miss a funnel while its weights seem to have a light tail."""
        return (
            self.is_usable
            and (self.unevenness < EVEN or (is_flexible and self._tail_index < LIGHT_TAIL))
            and self._follows_the_ridges(rng)
        )

    @property
    def _tail_index(self) -> float:
        """Hill's estimate. From 1/2 on, the weights have no variance."""
        logs = np.sort(self.log_weights)
        return float(logs[-30:].mean() - logs[-31])

    def _follows_the_ridges(self, rng: Generator) -> bool:
        """Newton's method can move only continuous parameters, and needs at least one to move."""
        discrete = self.target.posterior.is_discrete.sum()
        if self.target.dimension == 1 or discrete > 1:
            return True
        ridges = Ridges.of(self.target, self.shape, self.axes[: discrete or MOST_RIDGES], rng)
        log_total = float(log_sum_along(self.log_weights, 0) - np.log(len(self.z)))
        return ridges.harm(self.proposal.log_density(ridges.z), log_total) < HARMLESS
