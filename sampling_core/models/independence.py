"""Metropolis–Hastings with proposals that do not depend on the current point.

All the proposals can then be evaluated in one call, so nothing is quicker if they fit the posterior
well. They come from Student t distributions, whose heavy tails keep the weights p/q bounded.
"""

import numpy as np
from numpy.random import Generator

from sampling_core.chains.target import Target
from sampling_core.models.gaussian import Gaussian
from sampling_core.models.mixture import COARSE, FINE, Mixture
from sampling_core.models.profile import Profile, profiles
from sampling_core.models.stretched import Stretched
from sampling_core.type_aliases import Floats

Proposal = Mixture | Profile
ROUNDS, MOST_SLICINGS = 14, 7
USABLE = 0.12
"""The effective sample size of the weights, as a fraction of the proposals."""
EVEN, LIGHT_TAIL = 6, 0.3
"""Limits on the largest weights: on their ratio to the mean weight, or on their tail index."""


def propose(target: Target, proposal: Proposal, n: int, rng: Generator) -> tuple[Floats, Floats]:
    """Points from the proposal, and their log weights log p − log q, up to a constant."""
    z, log_q = proposal.sample(n, rng)
    return z, target.log_p(z) - log_q


def efficiency(log_weights: Floats) -> Floats:
    weights = np.exp(log_weights - log_weights.max())
    return np.asarray(weights.sum(axis=-1) ** 2 / np.vecdot(weights, weights) / weights.shape[-1])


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


def bends(z: Floats, log_weights: Floats) -> tuple[Floats, Gaussian, Floats]:
    """Weights, the posterior's shape, and how much each axis says about how far out a point is."""
    weights = np.exp(log_weights - log_weights.max())
    weights = weights.clip(max=weights.mean() * np.sqrt(len(z)) / 2)
    whole = Gaussian.of(z, weights := weights / weights.sum())
    scores, far = (z - whole.mean) / whole.covariance.diagonal() ** 0.5, whole.squared_distances(z)
    far = weights * (far - weights @ far)
    return weights, whole, abs(far @ scores) + abs(far @ scores**2 - 2) / 2


def adapt(
    target: Stretched, fit: Gaussian | None, pilot: int, rng: Generator
) -> tuple[Proposal, int] | None:
    """Adaptive importance sampling: a proposal whose weights are safe, and the thinning it needs.

    Rare, large weights would mean a region that a run seldom enters, and error bars that are too
    small. Then we go on adapting, or give up.
    """
    mixture, slicings = fit and Mixture([fit]), 0
    for _ in range(ROUNDS):
        if not mixture or slicings > MOST_SLICINGS:
            break
        z, log_weights = propose(target, mixture, pilot, rng)
        share = float(efficiency(log_weights))
        if not share > (USABLE if slicings == 0 else USABLE / 4):
            mixture = (fit := refit(z, log_weights)) and Mixture([fit])
            continue
        if share > USABLE and _is_safe(log_weights, is_flexible=slicings > 1):
            return mixture, _thinning(log_weights)
        weights, whole, bend = bends(z, log_weights)
        for profile in () if slicings else profiles(target, whole, bend):
            logs = propose(target, profile, 2 * pilot, rng)[1]
            if efficiency(logs) > USABLE and _is_safe(logs, is_flexible=True):
                return profile, _thinning(logs)
        slicings += 1
        mixture = Mixture.sliced(z, weights, int(bend.argmax()), COARSE if slicings < 4 else FINE)
        pilot = max(pilot, (400 + 200 * target.dimension) * (1 if slicings < 3 else 3))
    return None


def _is_safe(log_weights: Floats, is_flexible: bool) -> bool:
    """One t distribution can miss a whole funnel while its weights seem to have a light tail."""
    return _unevenness(log_weights) < EVEN or (
        is_flexible and _tail_index(log_weights) < LIGHT_TAIL
    )


def _thinning(log_weights: Floats) -> int:
    """A chain stays at a point for about as many iterations as its weight is times the mean."""
    return round(1 + _unevenness(log_weights) ** 2 / 12)


def _tail_index(log_weights: Floats) -> float:
    """Hill's estimate. From 1/2 on, the weights have no variance."""
    logs = np.sort(log_weights)
    return float(logs[-30:].mean() - logs[-31])


def _unevenness(log_weights: Floats) -> float:
    """The mean of the largest weights (one in 200), divided by the mean of all."""
    weights = np.sort(np.exp(log_weights - log_weights.max()))
    return float(weights[-(len(weights) // 200 + 1) :].mean() / weights.mean())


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
