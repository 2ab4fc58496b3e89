"""Rejection and importance sampling on a correlated Gaussian, to set beside Gibbs.

Both propose each coordinate independently, from the normal that suits the method best.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import eigvalsh_tridiagonal

from sampling_core.chains.targets import CorrelatedGaussian
from sampling_core.checks import MAX_NUMBERS, check_size, check_type, whole_number
from sampling_core.densities.importance import draw_and_weigh
from sampling_core.densities.rejection import accept_reject
from sampling_core.estimates import (
    LEAST_DRAWS,
    Running,
    after_each_draw,
    claimed_weighted_mean,
    needs_about,
    running_mean,
)
from sampling_core.randomness import generator
from sampling_core.type_aliases import Bools, Floats, Seed


@dataclass(frozen=True)
class RivalTrace:
    proposals: Floats
    """(n, dimensions)."""
    log_weights: Floats
    """log p/q up to a constant. For rejection it is log p/kq, the log chance of being kept."""
    kept: Bools
    draws_needed: float | None = None
    """For weighted draws: how many an error bar needs."""

    def running(self, f: Callable[[Floats], Floats]) -> Running:
        """The estimate of E[f(z)] after each proposal."""
        if self.draws_needed is None:
            return after_each_draw(running_mean(f(self.proposals[self.kept])), self.kept)
        claimed = claimed_weighted_mean(f(self.proposals), self.log_weights)
        if self.draws_needed == math.inf:
            return claimed.withhold("the importance weights vary too much")
        too_few = np.arange(1, len(self.kept) + 1) < self.draws_needed
        return claimed.withhold(needs_about(self.draws_needed, "samples"), too_few)


@dataclass(frozen=True)
class IndependentNormals:
    """The proposal N(0, sd² I). Like the target's density, its own is scaled to 1 at the origin."""

    dimensions: int
    sd: float

    def rvs(self, size: int, random_state: np.random.Generator) -> Floats:
        return self.sd * random_state.standard_normal((size, self.dimensions))

    def logpdf(self, z: Floats) -> Floats:
        return np.asarray(-0.5 * (z**2).sum(axis=1) / self.sd**2)


def axis_variances(target: CorrelatedGaussian) -> Floats:
    """The variances along the target's principal axes, from its tridiagonal precision matrix."""
    rho = target.correlation
    beside = np.full(target.dimensions - 1, -rho)
    return np.asarray((1 - rho**2) / eigvalsh_tridiagonal(target.precision_diagonal(), beside))


def widest_variance(target: CorrelatedGaussian) -> float:
    return float(axis_variances(target).max())


def log_weight_moment(target: CorrelatedGaussian, power: int) -> float:
    """log E[wᵖ] for the weights of `importance_rival`, scaled to mean 1. It may be infinite."""
    variances = axis_variances(target)
    precisions = power / variances - (power - 1)
    if precisions.min() <= 0:
        return math.inf
    return float(-(power * np.log(variances) + np.log(precisions)).sum() / 2)


def log_acceptance(target: CorrelatedGaussian) -> float:
    """log Z/k for `rejection_rival`: the target's volume over the proposal's."""
    log_determinant = (target.dimensions - 1) * math.log(1 - target.correlation**2)
    return (log_determinant - target.dimensions * math.log(widest_variance(target))) / 2


def rejection_rival(target: CorrelatedGaussian, *, n: int, rng: Seed = None) -> RivalTrace:
    """Propose from the narrowest round Gaussian for which a finite k exists."""
    n = checked_draws(target, n)
    q = IndependentNormals(target.dimensions, math.sqrt(widest_variance(target)))
    log_k = 0  # p and q touch at the origin.
    darts = accept_reject(target.log_density, q, log_k, n, rng)
    return RivalTrace(darts.z, darts.log_p - darts.log_kq, darts.kept)


def importance_rival(target: CorrelatedGaussian, *, n: int, rng: Seed = None) -> RivalTrace:
    """Propose from the target's own marginals, the product closest to it in KL(p ‖ q)."""
    n = checked_draws(target, n)
    q = IndependentNormals(target.dimensions, 1)
    draws = draw_and_weigh(target.log_density, q, n, generator(rng))
    # A run's own ESS misses the heavy weights that it never drew, so this uses exact moments.
    # The error bar is an average of squared weights, and settles only as fast as E[w⁴] allows.
    with np.errstate(over="ignore"):
        needed = float(2 * LEAST_DRAWS * np.exp(log_weight_moment(target, 4)))
    return RivalTrace(draws.z, draws.log_weights, np.ones(n, dtype=bool), needed)


def checked_draws(target: CorrelatedGaussian, n: int) -> int:
    check_type(target, CorrelatedGaussian, "The target", "CorrelatedGaussian(0.9)")
    n = whole_number(n, "The number of samples", 1, MAX_NUMBERS)
    check_size(n * target.dimensions)
    return n
