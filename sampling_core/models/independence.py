"""Metropolis–Hastings with proposals that do not depend on the current point.

All the proposals can then be evaluated in one call, so nothing is quicker if they fit the posterior
well. They come from Student t distributions, whose heavy tails keep the weights p/q bounded.
"""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from sampling_core.chains.target import Target
from sampling_core.logs import log_sum_along
from sampling_core.models.gaussian import Gaussian
from sampling_core.models.posterior import Posterior
from sampling_core.models.profile import Profile
from sampling_core.type_aliases import Floats

Mixture = Sequence[Gaussian]
"""A t distribution with the shape of each, in equal parts."""
DEGREES, ROUNDS, MOST_SLICINGS = 6, 14, 7
USABLE = 0.12
"""The effective sample size of the weights, as a fraction of the proposals."""
EVEN, LIGHT_TAIL = 3, 0.3
"""Limits on the largest weights: on their ratio to the mean weight, or on their tail index."""
PROFILE_TAIL = 0.4
"""A profile is fitted without the pilot's points, so it is less likely to pass by luck."""
COARSE = (0, 0.07), (0, 0.25), (0.1, 0.6), (0.4, 0.9), (0.75, 1), (0.93, 1)
"""Between quantiles of one coordinate. The tails get more than their share of the proposals."""
_CUTS = 0, 0.01, 0.03, 0.07, 0.13, 0.22, 0.35, 0.5, 0.65, 0.78, 0.87, 0.93, 0.97, 0.99, 1
FINE = tuple(zip(_CUTS[:-2], _CUTS[2:], strict=True))


def propose(
    target: Target, mixture: Mixture | Profile, n: int, rng: Generator
) -> tuple[Floats, Floats]:
    """Points from the mixture, and their log weights log p − log q, up to a constant."""
    size = target.dimension - isinstance(mixture, Profile)
    noise = rng.standard_normal((n, size)) / np.sqrt(rng.chisquare(DEGREES, (n, 1)) / DEGREES)
    if isinstance(mixture, Profile):
        z, logs = mixture.points(noise, rng)
        return z, target.log_p(z) - logs - log_q(np.vecdot(noise, noise), size)
    if len(mixture) == 1:
        z = mixture[0].points(noise)
        return z, target.log_p(z) - log_q(np.vecdot(noise, noise), size)
    parts = np.split(noise, rng.multinomial(n, [1 / len(mixture)] * len(mixture)).cumsum()[:-1])
    z = np.vstack([*map(Gaussian.points, mixture, parts)])[rng.permutation(n)]
    each_q = [log_q(each.squared_distances(z), size) - each.log_volume for each in mixture]
    return z, target.log_p(z) - log_sum_along(np.array(each_q), 0)


def log_q(squared_distances: Floats, dimension: int) -> Floats:
    return -(DEGREES + dimension) / 2 * np.log1p(squared_distances / DEGREES)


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


def bend(z: Floats, log_weights: Floats) -> tuple[Gaussian, int, Floats]:
    """The posterior's shape, the axis that says most about how far out a point is, and weights."""
    weights = np.exp(log_weights - log_weights.max())
    weights = weights.clip(max=weights.mean() * np.sqrt(len(z)) / 2)
    whole = Gaussian.of(z, weights := weights / weights.sum())
    scores, far = (z - whole.mean) / whole.covariance.diagonal() ** 0.5, whole.squared_distances(z)
    far = weights * (far - weights @ far)
    return whole, int((abs(far @ scores) + abs(far @ scores**2 - 2) / 2).argmax()), weights


def sliced(z: Floats, log_weights: Floats, slices: Sequence[tuple[float, float]]) -> Mixture:
    """One shape for each slice of the posterior, so that the proposals follow a bend."""
    whole, axis, weights = bend(z, log_weights)
    order, mixture = z[:, axis].argsort(), []
    z, weights = z[order], weights[order]
    for ends, (low, high) in zip(slices, weights.cumsum().searchsorted(slices), strict=True):
        shares = weights[low : high + 1] + 1e-300
        part = Gaussian.of(z[low : high + 1], shares := shares / shares.sum())
        doubt = 1 / (1 + 6 / (shares @ shares) / z.shape[1] ** 2)  # A few points give a poor shape.
        root = np.vstack([np.sqrt(1 - doubt) * part.root, np.sqrt(doubt) * whole.root])
        if 0 in ends or 1 in ends:  # The points may not have reached the end of the tail.
            root = np.vstack([root, 2 * root[:, axis] @ root / np.linalg.norm(root[:, axis])])
        mixture.append(Gaussian(part.mean, np.asarray(np.linalg.qr(root, mode="r"))))
    return mixture


def adapt(
    target: Posterior, fit: Gaussian | None, pilot: int, rng: Generator
) -> tuple[Mixture | Profile, float] | None:
    """Adaptive importance sampling: a proposal whose weights are safe, and its efficiency.

    Rare, large weights would mean a region that a run seldom enters, and error bars that are too
    small. Then we go on adapting, or give up.
    """
    mixture, slicings = [fit] if fit else [], 0
    for _ in range(ROUNDS):
        if not mixture or slicings > MOST_SLICINGS:
            break
        z, log_weights = propose(target, mixture, pilot, rng)
        share = float(efficiency(log_weights))
        if not share > (USABLE if slicings == 0 else USABLE / 4):
            mixture = [fit] if (fit := refit(z, log_weights)) else []
            continue
        is_light = slicings > 1 and _tail_index(log_weights) < LIGHT_TAIL
        if share > (USABLE if slicings > 3 else 2 * USABLE) and (_is_even(log_weights) or is_light):
            return mixture, share
        if not (slicings or target.is_discrete.any()) and target.dimension > 1:
            profile = Profile.of(target, *bend(z, log_weights)[:2])
            logs = propose(target, profile, 2 * pilot, rng)[1]
            if (its := float(efficiency(logs))) > USABLE and _tail_index(logs) < PROFILE_TAIL:
                return profile, its
        slicings += 1
        mixture = list(sliced(z, log_weights, COARSE if slicings < 4 else FINE))
        pilot = max(pilot, (400 + 200 * target.dimension) * (1 if slicings < 3 else 3))
    return None


def _tail_index(log_weights: Floats) -> float:
    """Hill's estimate. From 1/2 on, the weights have no variance."""
    logs = np.sort(log_weights)
    return float(logs[-30:].mean() - logs[-31])


def _is_even(log_weights: Floats) -> bool:
    weights = np.sort(np.exp(log_weights - log_weights.max()))
    return bool(weights[-(len(weights) // 200 + 1) :].mean() < EVEN * weights.mean())


def independence_chains(
    target: Target,
    mixture: Mixture | Profile,
    z: Floats,
    log_weight: Floats,
    steps: int,
    rng: Generator,
) -> tuple[Floats, Floats]:
    """Continue each chain from its point z. Returns the points and log weights after each step."""
    chains = len(z)
    proposed, log_weights = propose(target, mixture, chains * steps, rng)
    points, weights = np.vstack([z, proposed]), np.append(log_weight, log_weights)
    # A proposal is accepted if u < w′ / w, that is, if log w is below this threshold.
    thresholds = (weights + rng.exponential(size=len(weights))).tolist()
    listed, path = weights.tolist(), list(range(chains))
    for proposal in range(chains, len(points)):
        current = path[proposal - chains]
        path.append(proposal if listed[current] < thresholds[proposal] else current)
    order = np.array(path[chains:]).reshape(steps, chains)
    return points[order], weights[order]
