"""Metropolis–Hastings with proposals that do not depend on the current point.

All the proposals can then be evaluated in one call, so nothing is quicker if they fit the posterior
well. They come from Student t distributions, whose heavy tails keep the weights p/q bounded.
"""

import numpy as np
from numpy.random import Generator

from sampling_core.chains.target import Target
from sampling_core.models.gaussian import Gaussian
from sampling_core.models.mixture import COARSE, FINE, Mixture
from sampling_core.models.pilot import USABLE, Pilot, Proposal, efficiency, propose
from sampling_core.models.profile import Profile, grids
from sampling_core.models.stretched import Stretched
from sampling_core.type_aliases import Floats, Ints

ROUNDS, MOST_SLICINGS, REFITS = 14, 7, 3
NEARLY_GAUSSIAN = 3.5
"""If the largest weights of one t distribution are smaller than this, it needs no other test."""


def refit(z: Floats, log_weights: Floats) -> Gaussian | None:
    """If a few points have all the weight, the weights are flattened, to move there by stages."""
    if np.count_nonzero(is_inside := log_weights > -np.inf) < 3 * z.shape[1] + 5:
        return None
    z, log_weights = z[is_inside], log_weights[is_inside] - log_weights.max()
    power = 1.0
    while efficiency(power * log_weights) < USABLE:
        power *= 0.6 if log_weights[log_weights < 0].max() * power > -10 else 0.1
    weights = np.exp(power * log_weights)
    return Gaussian.of(z, weights / weights.sum())


def adapt(
    target: Stretched, fit: Gaussian | None, n: int, rng: Generator
) -> tuple[Proposal, int] | None:
    """Adaptive importance sampling: a proposal whose weights are safe, and the thinning it needs.

    Rare, large weights would mean a region that a run seldom enters, and error bars that are too
    small. Then we go on adapting, or give up.
    """
    mixture, slicings = fit and Mixture([fit]), 0
    for _ in range(ROUNDS):
        if not mixture or slicings > MOST_SLICINGS:
            break
        pilot = Pilot(target, mixture, *propose(target, mixture, n, rng))
        if not efficiency(pilot.log_weights) > (USABLE if slicings == 0 else USABLE / 4):
            mixture = (fit := refit(pilot.z, pilot.log_weights)) and Mixture([fit])
            continue
        is_gaussian = slicings == 0 and pilot.unevenness < NEARLY_GAUSSIAN
        if is_gaussian or pilot.is_safe(rng, is_flexible=slicings > 1):
            return mixture, pilot.thinning
        for grid in () if slicings else grids(target.posterior, pilot.axes):
            if (better := _profiled(target, pilot.shape, *grid, 2 * n, rng)).is_safe(rng):
                return better.proposal, better.thinning
        slicings += 1
        slices = COARSE if slicings < 4 else FINE
        mixture = Mixture.sliced(pilot.z, pilot.weights, int(pilot.bends.argmax()), slices)
        n = max(n, (400 + 200 * target.dimension) * (1 if slicings < 3 else 3))
    return None


def _profiled(
    target: Stretched, shape: Gaussian, axes: Ints, cells: int, n: int, rng: Generator
) -> Pilot:
    """A profile may find the posterior far wider than its grid. We then fit it again."""
    for _ in range(REFITS):
        profile = Profile.of(target, shape, axes, cells)
        pilot = Pilot(target, profile, *propose(target, profile, n, rng))
        if not (pilot.is_usable and (pilot.shape.sd > 2 * shape.sd)[axes].any()):
            break
        shape = pilot.shape
    return pilot


def independence_chains(
    target: Target,
    proposal: Proposal,
    z: Floats,
    log_weight: Floats,
    kept: range,
    rng: Generator,
) -> tuple[Floats, Floats]:
    """Continue each chain from z. Returns the points and log weights at the `kept` steps."""
    chains = len(z)
    proposed, log_weights = propose(target, proposal, chains * kept.stop, rng)
    points, weights = np.vstack([z, proposed]), np.append(log_weight, log_weights)
    # A proposal is accepted if u < w′ / w, that is, if log w is below this threshold.
    thresholds = (weights + rng.exponential(size=len(weights))).tolist()
    listed, path = weights.tolist(), list(range(chains))
    for new in range(chains, len(points)):
        current = path[new - chains]
        path.append(new if listed[current] < thresholds[new] else current)
    order = np.array(path[chains:]).reshape(-1, chains)[kept.start :: kept.step]
    return points[order], weights[order]
