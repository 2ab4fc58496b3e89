"""Searches beyond the samples, for a mode, a neck or a tail that the chains have missed."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.special import expit

from sampling_core.models.convergence import middle
from sampling_core.models.doubts import FUNNEL, MISSED, NARROW, Fault, funnel_advice, hierarchical
from sampling_core.models.gaussian import Gaussian, climb
from sampling_core.models.mixture import Mixture, log_noise
from sampling_core.models.pilot import propose
from sampling_core.models.posterior import Posterior, has_non_centred_form
from sampling_core.type_aliases import Floats

WIDEST_SEARCH, SUSPECTS, SURPRISE = 60, 6, 3
THROWS = np.array([-16, -8, -4, 4, 8, 16])
NOTICEABLE = 0.03
"""A shift of a mean by so many standard deviations is about one standard error."""


class Explored(NamedTuple):
    z: Floats
    fit: Gaussian
    log_total: float
    """Of the density's integral over this region, in the units of Laplace's approximation."""
    log_weight: Floats
    """log p − log q at some of the samples, where q is the fitted t distribution."""


def unexplored(posterior: Posterior, z: Floats, from_prior: Floats, rng: Generator) -> Fault | None:
    """ESS and R-hat know only the samples z. So we also look at the density far from them."""
    if posterior.dimension > WIDEST_SEARCH:
        return None
    z = np.where(posterior.is_discrete, np.rint(z), z)
    blurred = z + posterior.is_discrete * rng.uniform(-0.5, 0.5, z.shape)
    fit = Gaussian.of(blurred, np.full(len(z), 1 / len(z)))
    if not fit.root.diagonal().all() or len(z) <= posterior.dimension:
        return None
    seen = z[rng.integers(len(z), size=10 + len(from_prior) // 16)]
    log_p, squares = posterior.log_p(seen), fit.squared_distances(seen)
    explored = Explored(
        z,
        fit,
        log_total=float(middle(log_p + squares / 2)) + fit.log_volume,
        log_weight=log_p - log_noise(fit.noise(seen)),
    )
    return (
        _missed_neck(posterior, explored)  # A neck may be a mode too, but has a better remedy.
        or _missed_mode(posterior, explored, from_prior, rng)
        or _long_tail(posterior, explored, rng)
    )


def _missed_mode(
    posterior: Posterior, explored: Explored, from_prior: Floats, rng: Generator
) -> Fault | None:
    """Search for another mode that would change a mean noticeably.

    We climb only from points whose density is a surprise, going by the shape of the samples, and
    from the next values of a discrete parameter that never moved.
    """
    z, fit, size, is_discrete = explored.z, explored.fit, posterior.dimension, posterior.is_discrete
    sd, stuck = fit.sd, np.eye(size)[is_discrete & (z == z[0]).all(0)]
    scouts = _scouts(z, sd, posterior.coordinates(from_prior), rng)
    points = np.vstack([z[0] + stuck, z[0] - stuck, np.where(is_discrete, np.rint(scouts), scouts)])
    log_p = posterior.log_p(points)
    log_weights = log_p - log_noise(fit.noise(points))
    log_weights[: 2 * len(stuck)] += np.inf
    if not len(suspects := np.flatnonzero(log_weights > explored.log_weight.max() + SURPRISE)):
        return None
    # The greatest surprises tend to be far out in a tail, so half are chosen by their density.
    best = [suspects[np.argsort(-by[suspects])[: SUSPECTS // 2]] for by in (log_p, log_weights)]
    for mode in climb(posterior, points[np.union1d(*best)], is_discrete).modes:
        share = expit(posterior.log_p(mode.mean) + mode.log_volume - explored.log_total)
        visits = np.mean(mode.squared_distances(z) < 2 * size + 4)
        distances = abs(mode.mean - fit.mean) / sd
        if visits < share / 10 and share * distances.max() > NOTICEABLE:
            point, axis = posterior.values(mode.mean), distances.argmax()
            return Fault(
                MISSED,
                f"There is another mode where {posterior.model.names[axis]} is about "
                f"{point[axis]:.3g}, and the chains do not move between the modes. If only one "
                "mode makes sense, choose priors that rule out the others.",
                tuple(point),
            )
    return None


def _missed_neck(posterior: Posterior, explored: Explored) -> Fault | None:
    """Whether the data allow a prior so narrow that all its entries are equal.

    Centred chains may never come near that neck. In the non-centred form its volume is known.
    """
    model, fit, size = posterior.model, explored.fit, posterior.dimension
    sd, some = fit.sd, explored.z[:: len(explored.z) // 12 + 1]
    for parameter in hierarchical(model):
        if parameter.name in posterior.relative or not has_non_centred_form(parameter):
            continue
        form = Posterior(model, posterior.relative | {parameter.name})
        is_own = np.isin(np.arange(size), np.arange(size)[model.spans[parameter]])
        moves = np.diag(sd)[~is_own & ~posterior.is_discrete, None]
        points = np.where(is_own, 0, some + THROWS[:, None, None, None] * moves)
        low, high = (posterior.coordinates(form.values(points + u * is_own)) for u in (0, 1))
        is_narrow = ((high - low) / sd)[..., is_own].max(axis=-1) < NARROW
        log_volume = np.linalg.slogdet(fit.covariance[np.ix_(~is_own, ~is_own)])[1] / 2
        shares = np.exp(form.log_p(points) + log_volume - explored.log_total)
        if (is_narrow & (shares * abs(THROWS)[:, None, None] > NOTICEABLE)).any():
            return Fault(FUNNEL, funnel_advice(model, parameter))
    return None


def _long_tail(posterior: Posterior, explored: Explored, rng: Generator) -> Fault | None:
    """Whether more of the variance lies beyond the farthest sample than within it.

    Importance sampling with a much wider proposal estimates that.
    """
    fit, size = explored.fit, posterior.dimension
    farthest = fit.squared_distances(explored.z).max()
    wider = 4 * np.sqrt(farthest / size)
    points, logs = propose(
        posterior, Mixture([Gaussian(fit.mean, wider * fit.root)]), len(explored.log_weight), rng
    )
    weights = np.exp(logs - fit.log_volume - middle(explored.log_weight))
    squares = fit.squared_distances(np.where(posterior.is_discrete, np.rint(points), points))
    if not np.mean(weights * squares * (squares > farthest)) > size:
        return None
    return Fault(
        "the posterior has a heavy tail that the chains have not explored",
        "A mean or a standard deviation may not exist, so use the quantiles. A prior with lighter "
        "tails, such as a normal distribution, may remove the heavy tail.",
    )


def _scouts(z: Floats, sd: Floats, from_prior: Floats, rng: Generator) -> Floats:
    """Samples of the prior, and samples with some coordinates negated or thrown far away."""
    count = max(len(from_prior) // 4, 16)
    some = z[rng.integers(len(z), size=count)]
    thrown = some + sd * rng.standard_normal(some.shape) * 10 ** rng.uniform(0.5, 2.5, (count, 1))
    changed = np.where(np.arange(count)[:, None] % 3, thrown, -some)
    is_changed = rng.random(some.shape) < rng.uniform(0.2, 1.3, (count, 1))
    return np.vstack([from_prior, np.where(is_changed, changed, some)])
