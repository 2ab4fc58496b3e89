"""Both samplers in D dimensions, for p = N(0, I) and q = N(0, s² I).

p/q depends on a draw only through its squared length, which under q is s² times a chi-square
with D degrees of freedom. Drawing that one number gives exactly the weights and decisions that
drawing all D coordinates would, at a cost that does not grow with D.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from sampling_core.checks import check_number, check_size, whole_number
from sampling_core.densities.envelope import NoEnvelopeError
from sampling_core.densities.importance import draw_and_weigh
from sampling_core.densities.inputs import MAX_DRAWS
from sampling_core.densities.rejection import accept_reject
from sampling_core.errors import InputError
from sampling_core.randomness import generator, streams
from sampling_core.type_aliases import Bools, Floats, Ints, Seed

MAX_DIMENSION = 10**9


@dataclass(frozen=True)
class RoundGaussian:
    """N(0, width² I), in which a point is known by its squared length alone."""

    dimension: int
    width: float

    def rvs(self, size: int, random_state: np.random.Generator) -> Floats:
        return self.width**2 * random_state.chisquare(self.dimension, size)

    def logpdf(self, z: Floats) -> Floats:
        """At a point of squared length z, less a constant that all widths share."""
        return np.asarray(z * (-0.5 / self.width**2) - self.dimension * np.log(self.width))


def gaussian_log_weights(dimension: int, width: float, n: int, *, rng: Seed = None) -> Floats:
    """The log weights log p/q of n samples from q = N(0, width² I), for the target p = N(0, I)."""
    _check(dimension, width)
    n = whole_number(n, "n", 1, MAX_DRAWS)
    p, q = RoundGaussian(dimension, 1), RoundGaussian(dimension, width)
    return draw_and_weigh(p.logpdf, q, n, generator(rng)).log_weights


def gaussian_rejection(dimension: int, width: float, n: int, *, rng: Seed = None) -> Bools:
    """Which of n proposals are accepted with the smallest envelope, k = width^dimension."""
    log_k, n = _log_k(dimension, width), whole_number(n, "n", 1, MAX_DRAWS)
    p, q = RoundGaussian(dimension, 1), RoundGaussian(dimension, width)
    return accept_reject(p.logpdf, q, log_k, n, rng).kept


def gaussian_acceptance(dimension: int, width: float) -> float:
    """The exact acceptance rate, which is 1/k."""
    return float(np.exp(-_log_k(dimension, width)))


def gaussian_ess_share(dimension: int, width: float) -> float:
    """The limit of ESS/N for large N. It is 0 if the weights have infinite variance."""
    _check(dimension, width)
    return float((np.sqrt(max(2 * width**2 - 1, 0)) / width**2) ** dimension)


@dataclass(frozen=True)
class RejectionByDimension:
    dimensions: Ints
    width: float
    kept: Bools
    """(dimensions, n)"""


@dataclass(frozen=True)
class ImportanceByDimension:
    dimensions: Ints
    width: float
    log_weights: Floats
    """(dimensions, runs, n)"""


def rejection_by_dimension(
    dimensions: ArrayLike, width: float, *, n: int, rng: Seed = None
) -> RejectionByDimension:
    """Throw n darts in each of these dimensions."""
    n = whole_number(n, "n", 1, MAX_DRAWS)
    rising = _checked_dimensions(dimensions, n)
    pairs = zip(rising, streams(rng, len(rising)), strict=True)
    kept = [gaussian_rejection(dimension, width, n, rng=stream) for dimension, stream in pairs]
    return RejectionByDimension(rising, width, np.array(kept))


def importance_by_dimension(
    dimensions: ArrayLike, width: float, *, n: int, runs: int = 1, rng: Seed = None
) -> ImportanceByDimension:
    """Make some runs of n weighted draws in each of these dimensions."""
    n, runs = whole_number(n, "n", 1, MAX_DRAWS), whole_number(runs, "runs", 1, MAX_DRAWS)
    rising = _checked_dimensions(dimensions, runs * n)
    pairs = zip(rising, streams(rng, len(rising)), strict=True)
    logs = [gaussian_log_weights(d, width, runs * n, rng=stream) for d, stream in pairs]
    return ImportanceByDimension(rising, width, np.reshape(logs, (-1, runs, n)))


def _checked_dimensions(dimensions: ArrayLike, draws_in_each: int) -> Ints:
    given = np.ravel(np.asarray(dimensions, dtype=object))
    whole = np.array([whole_number(each, "A dimension", 1, MAX_DIMENSION) for each in given])
    if not len(whole) or (np.diff(whole) <= 0).any():
        raise InputError("Give the dimensions in increasing order, such as [1, 10, 100].")
    check_size(len(whole) * draws_in_each)
    return whole


def _log_k(dimension: int, width: float) -> float:
    _check(dimension, width)
    if width < 1:
        raise NoEnvelopeError(
            "No k works: the proposal distribution q is narrower than the target p, "
            "so the ratio p/q has no upper bound."
        )
    return float(dimension * np.log(width))


def _check(dimension: int, width: float) -> None:
    whole_number(dimension, "The dimension", 1, MAX_DIMENSION)
    check_number(width, "The width", 1e-6, 1e6)
