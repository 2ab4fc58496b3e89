"""Adaptive rejection sampling (Gilks and Wild 1992; Bishop, section 11.1.3)."""

from dataclasses import dataclass
from functools import cached_property, partial
from itertools import accumulate

import numpy as np
from numpy.typing import ArrayLike

from sampling_core.checks import finite_array, whole_number
from sampling_core.densities.density import Density
from sampling_core.densities.inputs import Distribution, as_density
from sampling_core.densities.log_concave import (
    NotLogConcaveError,
    Outline,
    check_log_concave,
    rounding,
)
from sampling_core.densities.rejection import ProposalTrace
from sampling_core.densities.statistic import Statistic
from sampling_core.densities.tangents import Tangents
from sampling_core.errors import InputError
from sampling_core.estimates import Running, after_each_draw
from sampling_core.randomness import generator
from sampling_core.type_aliases import Bools, Floats, Seed

MOST_PROPOSALS = 10_000_000


@dataclass(frozen=True, repr=False)
class AdaptiveTrace(ProposalTrace):
    """The proposals under an envelope that closes in on the target."""

    target: Density
    first: Tangents
    """The envelope before any rejection."""
    z: Floats
    log_u: Floats
    """The log of u, which is uniform between 0 and the envelope at z."""
    log_p: Floats
    log_envelope: Floats
    kept: Bools

    @cached_property
    def envelopes(self) -> list[Tangents]:
        """The first envelope, and then the envelope after each rejection."""
        return list(
            accumulate(self.z[~self.kept], partial(with_tangent, self.target), initial=self.first)
        )

    def running(self, f: Statistic = "z") -> Running:
        """The estimate of E[f(z)] after each proposal, from the accepted samples."""
        return after_each_draw(self.target.running_mean(f, self.samples), self.kept)


def adaptive_rejection_sample(
    target: Density | Distribution, n: int, *, start: ArrayLike | None = None, rng: Seed = None
) -> AdaptiveTrace:
    """Rejection sampling from a log-concave density of one variable, with n proposals.

    The first tangents touch log p̃ at the points `start`, or else on each side of the mode.
    """
    target, n = as_density(target), whole_number(n, "n", 1, MOST_PROPOSALS)
    envelope = first = first_envelope(target, start)
    uniforms, batches, done = generator(rng).random((n, 3)), [], 0
    while done < n:
        # The envelope changes only at a rejection, so we make many proposals at once.
        for_piece, for_place, for_u = uniforms[done : done + 16 + done // 8].T
        z = envelope.sample(for_piece, for_place)  # 1. sample z from the envelope
        log_p, log_envelope = target.log_p(z), envelope(z)
        log_u = log_envelope + np.log(1 - for_u)  # 2. sample u uniformly under the envelope
        kept = log_u <= log_p  # 3. accept z if u ≤ p̃(z)
        if (under := z[log_p - log_envelope > 100 * rounding(log_p)]).size:  # The check missed it.
            raise NotLogConcaveError(target, envelope.z[envelope.line_at(under)[0]], under[0])

        # Those after the first rejection are made again, from the new envelope.
        count = len(z) if kept.all() else int(kept.argmin()) + 1
        if not kept.all():  # 4. add a tangent at the rejected z
            envelope = with_tangent(target, envelope, z[count - 1])
        batches.append([each[:count] for each in (z, log_u, log_p, log_envelope, kept)])
        done += count
    return AdaptiveTrace(target, first, *map(np.concatenate, zip(*batches, strict=True)))


def with_tangent(target: Density, envelope: Tangents, z: float) -> Tangents:
    return Tangents.of(target, envelope.support, [*envelope.z, z])


def first_envelope(target: Density, start: ArrayLike | None) -> Tangents:
    outline = Outline.of(target)
    check_log_concave(target, outline)
    at = outline.shoulders() if start is None else finite_array(start, "The starting points")
    envelope, (low, high) = Tangents.of(target, outline.support, at), outline.support
    if not 0 < len(envelope.z) == len(np.unique(at)):
        raise InputError("Give one or more starting points, at which the target is positive.")
    if (low == -np.inf and envelope.slope[0] <= 0) or (high == np.inf and envelope.slope[-1] >= 0):
        raise InputError(
            "The area under these tangents is infinite. Give a starting point on each side of the "
            "mode."
        )
    return envelope
