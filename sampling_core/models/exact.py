"""The posterior of a model with one or two parameters, by quadrature."""

import math
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import numpy as np

from sampling_core.errors import InputError
from sampling_core.logs import log_sum, log_sum_along
from sampling_core.models import doubts
from sampling_core.models.engine import sample
from sampling_core.models.model import Model
from sampling_core.models.posterior import Posterior
from sampling_core.models.trace import ModelTrace
from sampling_core.type_aliases import Bools, Floats

FAR = 100
"""Standard deviations from the middle, beyond which nothing may count."""
LATTICES = (514_229, 317_811), (75_025, 46_368), (28_657, 17_711), (10_946, 6765)
"""Fibonacci lattices. No two nodes share a coordinate, so even a step function integrates well.
In the Fibonacci lattices between these, the nodes line up along the edge of an event like a > b."""
QUICK_ROWS = 10_000
AIM, TOLERANCE = 2e-4, 2e-3
"""Errors of a probability: the first calls for the finest lattice, and the second for a refusal."""
MANY_ROWS = 300
"""With more rows, a node costs more and the posterior is smoother, so we use fewer nodes."""
_UNFIT = "The posterior is too narrow or too spread out to integrate on a grid."


@dataclass(frozen=True)
class Exact:
    posterior: Posterior
    points: Floats
    """(nodes, parameters), with these probabilities."""
    probabilities: Floats
    log_evidence: float
    """log p(data), if the priors are proper."""
    _is_far: Bools
    _middle: Floats
    _covariance: Floats
    _run: ModelTrace

    def expectation(self, expression: str) -> float:
        """The posterior mean of one number. It is NaN if a heavy tail or a pole leaves no mean."""
        parts = self.probabilities * self._values(expression)
        is_settled = abs(parts[self._is_far]).sum() <= 1e-3 * abs(parts).sum()
        has_mean = is_settled and not self._run.moments.has_no_mean(expression)
        return float(parts.sum()) if has_mean else np.nan

    def quantile(self, expression: str, q: float | Floats) -> Floats:
        values = self._values(expression)
        return np.asarray(np.quantile(values, q, weights=self.probabilities, method="inverted_cdf"))

    def _values(self, expression: str) -> Floats:
        names, values = self.posterior.model.quantity(expression, self.points)
        if len(names) > 1:
            raise InputError(f"This has {len(names):,} entries. Ask for one, such as {names[0]}.")
        return values[:, 0]

    @np.errstate(all="ignore")
    def log_marginal(self, axis: int, x: Floats) -> Floats:
        """The log density of one parameter at these values, or a discrete one's log probability."""
        if self.posterior.is_discrete[axis]:
            values, places = np.unique(self.points[:, axis], return_inverse=True)
            known = dict(zip(values, np.bincount(places, self.probabilities), strict=True))
            return np.log([known.get(each, 0) for each in x])
        posterior, points = self.posterior, np.tile(self.points[0], (2, len(x), 1))
        nudge = 1e-6 * np.ptp(x) + 1e-12
        points[..., axis] = x, x + nudge
        z, nudged = posterior.coordinates(points)
        log_jacobian = np.log((nudged - z)[:, axis] / nudge)
        if posterior.dimension == 1:
            log_p = posterior.log_p(z)
        else:
            other, covariance = 1 - axis, self._covariance
            slope = covariance[0, 1] / covariance[axis, axis]
            sd = np.sqrt(covariance[other, other] - slope * covariance[0, 1])
            count = 61 if posterior.model.rows > MANY_ROWS else 301
            offsets, widths = sd * np.array(_unrolled(np.arange(count), count))
            centres = self._middle[other] + slope * (z[:, axis] - self._middle[axis])
            if posterior.is_discrete[other]:
                offsets = np.unique(self.points[:, other])
                centres, widths = 0 * x, np.ones(len(offsets))
            grid = np.repeat(z[:, None], len(offsets), axis=1)
            grid[..., other] = centres[:, None] + offsets
            log_p = log_sum_along(posterior.log_p(grid) + np.log(widths), 1)
        return np.asarray(np.fmax(log_p + log_jacobian - self.log_evidence, -np.inf))


@np.errstate(all="ignore")
def quadrature(model: Model) -> Exact:
    """Integrate a posterior with one or two parameters. A run of `sample` tells where it lies."""
    if model.dimension > 2:
        raise InputError("The exact posterior is computed only for one or two parameters.")
    run, posterior = sample(model, rng=0), Posterior(model)
    if run.fault and run.fault.reason == doubts.IMPROPER:
        raise InputError(f"The posterior is improper. {run.fault.advice}")
    z = posterior.coordinates(run.samples.reshape(-1, model.dimension))
    z = z[np.isfinite(z).all(axis=1)]
    middle = np.median(z, axis=0)
    z = z[(abs(z - middle) <= np.quantile(abs(z - middle), 0.97, axis=0)).all(axis=1)]
    covariance = np.atleast_2d(np.cov(z.T)) + np.diag(posterior.is_discrete / 4)
    if not np.linalg.det(covariance) > 0:
        raise InputError(_UNFIT)
    integrated = partial(_integrated, run, posterior, middle, covariance)
    first = 1 + (model.rows > MANY_ROWS)
    fine, coarse = (integrated(*lattice) for lattice in LATTICES[first : first + 2])
    if (error := _error(fine, coarse, run)) > AIM and model.rows <= MANY_ROWS:
        fine, coarse = integrated(*LATTICES[0]), fine
        error = _error(fine, coarse, run)
    if not error < TOLERANCE:
        raise InputError(_UNFIT)
    return fine


def _error(fine: Exact, coarse: Exact, run: ModelTrace) -> float:
    gaps = [abs(fine.log_evidence - coarse.log_evidence), fine.probabilities[fine._is_far].sum()]
    for axis in range(run.model.dimension):
        cuts = np.quantile(run.samples[..., axis], np.linspace(0.02, 0.98, 25))
        below = [e.probabilities @ (e.points[:, axis, None] <= cuts) for e in (fine, coarse)]
        gaps.append(abs(below[0] - below[1]).max() / 3)  # The coarse one errs over thrice as much.
    return float(np.max(gaps))


def _unrolled(places: Any, count: int) -> tuple[Floats, Floats]:
    """Nodes that cover all the real numbers, with over half of them within ±3, and their widths."""
    t = 2 * (places + 0.5) / count - 1
    return 3 * t / (1 - t * t), 6 * (1 + t * t) / (1 - t * t) ** 2 / count


def _integrated(
    run: ModelTrace,
    posterior: Posterior,
    middle: Floats,
    covariance: Floats,
    count: int,
    stride: int,
) -> Exact:
    size, is_discrete = posterior.dimension, posterior.is_discrete
    scores, widths = _unrolled(np.arange(count)[:, None] * [1, stride][:size] % count, count)
    nodes = middle + scores @ (root := np.linalg.cholesky(covariance).T)
    log_volumes = np.log(count * widths * np.diag(root)).sum(axis=1) - np.log(count)
    is_far = np.asarray((abs(scores) > FAR).any(axis=1))
    if is_discrete.any():
        nodes, log_volumes, is_far = _whole_nodes(posterior, middle, covariance, 4 * count)
    logs = posterior.log_p(nodes) + log_volumes
    counts = (probabilities := np.exp(logs - (total := log_sum(logs)))) > 1e-30
    points = posterior.values(nodes[counts])
    return Exact(
        posterior, points, probabilities[counts], total, is_far[counts], middle, covariance, run
    )


def _whole_nodes(
    posterior: Posterior, middle: Floats, covariance: Floats, count: int
) -> tuple[Floats, Floats, Bools]:
    """A discrete parameter needs a node at every one of its values."""
    sd, is_discrete = np.sqrt(covariance.diagonal()), posterior.is_discrete
    reach, values = np.where(is_discrete, np.ceil(10 + 25 * sd), FAR * sd), []
    for axis in np.flatnonzero(is_discrete).tolist():
        near = np.rint(middle[axis]) + np.arange(-min(reach[axis], count), min(reach[axis], count))
        prior = posterior.model.log_own_prior(axis, near)
        values.append(near if prior is None else near[prior > -np.inf])
    listed = math.prod(map(len, values))
    if not 0 < listed <= count / (1 if is_discrete.all() else 30):
        raise InputError(_UNFIT)
    nodes, log_widths = np.stack(np.meshgrid(*values), -1).reshape(listed, -1), np.zeros(listed)
    for axis in np.flatnonzero(~is_discrete).tolist():
        # Each value's nodes are shifted by the golden ratio, as in a Fibonacci lattice.
        shifts = (np.arange(listed)[:, None] + 0.5) * 0.618034 % 1 - 0.5
        scores, widths = _unrolled((np.arange(count // listed) + shifts).ravel(), count // listed)
        nodes = np.insert(
            nodes.repeat(count // listed, 0), axis, middle[axis] + sd[axis] * scores, 1
        )
        log_widths = np.log(sd[axis] * widths)
    return nodes, log_widths, np.asarray((abs(nodes - middle) > 0.8 * reach).any(axis=1))


@lru_cache(maxsize=8)
def exact_if_quick(model: Model) -> Exact | None:
    """For a picture, which can do without it."""
    with suppress(InputError):
        return quadrature(model) if model.rows <= QUICK_ROWS else None
    return None
