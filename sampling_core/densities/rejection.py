"""Rejection sampling (Bishop, Pattern Recognition and Machine Learning, section 11.1.2)."""

from dataclasses import dataclass
from functools import cached_property, partial
from numbers import Real
from typing import NamedTuple

import numpy as np

from sampling_core.checks import check_number, whole_number
from sampling_core.densities.density import Density
from sampling_core.densities.envelope import Envelope, smallest_envelope
from sampling_core.densities.inputs import (
    MAX_DRAWS,
    Distribution,
    Proposal,
    as_density,
    log_p_of_draws,
    support_of,
)
from sampling_core.densities.own_proposal import as_proposal, with_edges_of
from sampling_core.densities.pairing import Pairing
from sampling_core.densities.quadrature import Function, refined
from sampling_core.densities.statistic import Statistic
from sampling_core.errors import InputError
from sampling_core.estimates import BROKEN, Running, after_each_draw
from sampling_core.randomness import sample_from, streams
from sampling_core.results.trace import Trace, Variable
from sampling_core.type_aliases import Bools, Floats, Seed


class Throws(NamedTuple):
    z: Floats
    log_u: Floats
    log_p: Floats
    log_kq: Floats
    kept: Bools


def accept_reject(log_target: Function, q: Proposal, log_k: float, n: int, rng: Seed) -> Throws:
    """Make n proposals under the envelope k q, and accept those that are under the target p̃."""
    for_z, for_u = streams(rng, 2)

    z = sample_from(q, n, for_z)  # 1. sample z from q
    log_kq = log_k + q.logpdf(z)
    log_u = log_kq + np.log(1 - for_u.random(n))  # 2. sample u uniformly from (0, k q(z)]
    log_p = log_target(z)
    kept = log_u <= log_p  # 3. accept z if u ≤ p̃(z)

    return Throws(z, log_u, log_p, log_kq, kept)


class ProposalTrace(Trace):
    """Every proposal, accepted or rejected. Each array has shape (n,)."""

    z: Floats
    kept: Bools

    @property
    def samples(self) -> Floats:
        return self.z[self.kept]

    @property
    def variables(self) -> list[Variable]:
        return [Variable("z", self.samples[None])]

    @property
    def acceptance(self) -> float:
        return float(self.kept.mean())


@dataclass(frozen=True, repr=False)
class RejectionTrace(ProposalTrace):
    """The proposals under one envelope, k q."""

    target: Density
    proposal: Distribution
    log_k: float
    z: Floats
    log_u: Floats
    """The log of u, which is uniform between 0 and k q(z)."""
    log_p: Floats
    log_kq: Floats
    kept: Bools
    found: Envelope | None = None
    """The smallest envelope, if the sampler had to find it."""

    @cached_property
    def smallest(self) -> Envelope | None:
        """The smallest envelope, or None if no k can be found."""
        try:
            return self.found or smallest_envelope(self.target, self.proposal)
        except InputError:
            return None

    def running(self, f: Statistic) -> Running:
        """The estimate of E[f(z)] after each proposal, from the accepted samples."""
        of_kept = self.target.running_mean(f, self.samples)
        return after_each_draw(of_kept.withhold(BROKEN, self.limit is not self.target), self.kept)

    @cached_property
    def limit(self) -> Density:
        """The density that the samples follow: min(p̃, k q), which is p̃ unless k is too small."""
        target = self.target

        def log_lower(z: Floats) -> Floats:
            with np.errstate(all="ignore"):
                return np.asarray(np.fmin(target.log_p(z), self.log_k + self.proposal.logpdf(z)))

        _, log_p, log_q = Pairing(target, self.proposal).grid
        covered = np.fmin(log_p, self.log_k + log_q) >= log_p - 1e-12 * np.abs(log_p)
        # Where p is as good as zero, SciPy's log q may have underflowed.
        if (covered | (log_p < target.log_z - 300)).all():
            return target
        low, high = np.clip(self.proposal.support(), target.edges[0], target.edges[-1])
        edges = np.unique(np.clip(with_edges_of(self.proposal, target.edges), low, high))
        if len(edges) < 2 or (log_lower(edges) == -np.inf).all():
            raise InputError(
                "q never proposes a point where the target density is positive, "
                "so every proposal is rejected."
            )
        return Density("min(p, kq)", log_lower, target.support, refined(log_lower, edges))

    @property
    def exact_acceptance(self) -> float:
        """The exact acceptance rate. It is Z/k if k is large enough."""
        return float(np.exp(self.limit.log_z - self.log_k))


def rejection_sample(
    target: Density | Distribution,
    proposal: Density | Distribution,
    n: int,
    *,
    k: float | None = None,
    log_k: float | None = None,
    lift: float = 1,
    rng: Seed = None,
) -> RejectionTrace:
    """Rejection sampling from a density of one variable, with n proposals.

    Without `k` or `log_k`, k is the smallest number for which k q ≥ p̃ everywhere. In either case,
    k is then multiplied by `lift`.
    """
    target, n = as_density(target), whole_number(n, "n", 1, MAX_DRAWS)
    proposal = as_proposal(proposal)
    check_number(lift, "lift", 1e-9, 1e9)
    found = smallest_envelope(target, proposal) if k is None and log_k is None else None
    log_k = (found.log_k if found else _given_log_k(proposal, k, log_k)) + float(np.log(lift))

    throws = accept_reject(partial(log_p_of_draws, target), proposal, log_k, n, rng)
    return RejectionTrace(target, proposal, log_k, *throws, found)


def _given_log_k(proposal: Distribution, k: float | None, log_k: float | None) -> float:
    support_of(proposal, "proposal")
    if log_k is None and isinstance(k, Real) and 0 < k < np.inf:
        return float(np.log(float(k)))
    if k is None and isinstance(log_k, Real) and -np.inf < log_k < np.inf:
        return float(log_k)
    raise InputError("Give either k, a positive finite number, or log_k, a finite one.")
