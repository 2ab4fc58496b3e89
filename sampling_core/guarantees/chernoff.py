"""Estimating a probability μ by the share of hits in m independent samples."""

import math
from bisect import bisect_left
from dataclasses import dataclass
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betainc, betaincc

from sampling_core.checks import whole_number
from sampling_core.errors import InputError
from sampling_core.randomness import generator
from sampling_core.type_aliases import Bools, Floats, Ints, Seed

MAX_SAMPLES = 2**53  # up to here a float holds every whole number
MAX_RUNS = 10_000_000
MIN_EPSILON = 1e-4


@dataclass(frozen=True)
class GuaranteeRuns:
    samples: int
    hits: Ints
    failed: Bools
    guarantee: "Guarantee"

    @property
    def estimates(self) -> Floats:
        return self.hits / self.samples


@dataclass(frozen=True)
class Guarantee:
    """The requirement that an estimate misses μ by εμ or more with probability at most δ."""

    epsilon: float
    delta: float
    mu: float

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not isinstance(value, Real) or not 0 < float(value) < 1:
                raise InputError(f"{name} must be a number above 0 and below 1, not {value!r}.")
        if self.epsilon < MIN_EPSILON:
            raise InputError(f"epsilon must be at least {MIN_EPSILON}, not {self.epsilon}.")
        if 3 * math.log(2 / self.delta) > MAX_SAMPLES * self.epsilon**2 * self.mu:
            raise InputError(f"That takes over {MAX_SAMPLES:.0e} samples. Increase mu or epsilon.")

    @property
    def chernoff_samples(self) -> int:
        """A number of samples that is proven to be enough. Fewer often are."""
        return chernoff_samples(self.epsilon, self.delta, self.mu)

    def chernoff_failure(self, samples: ArrayLike) -> Floats:
        """Chernoff's upper bound on the probability that a run fails."""
        bound = 2 * np.exp(-_sizes(samples) * self.mu * self.epsilon**2 / 3)
        return np.asarray(np.minimum(bound, 1))

    def exact_failure(self, samples: ArrayLike) -> Floats:
        """The exact probability that a run fails, from the two tails of a binomial distribution."""
        m = _sizes(samples)
        too_few, too_many = self._failing_hits(m)
        low_tail = betaincc(too_few + 1, m - too_few, self.mu)
        high_tail = np.where(too_many <= m, betainc(too_many, m - too_many + 1, self.mu), 0)
        return np.asarray(np.minimum(low_tail + high_tail, 1))

    def run(self, samples: int, *, runs: int, rng: Seed = None) -> GuaranteeRuns:
        """Repeat the estimate, sampling each run's number of hits from a binomial distribution."""
        samples = whole_number(samples, "The number of samples", 1, MAX_SAMPLES)
        runs = whole_number(runs, "The number of runs", 1, MAX_RUNS)
        hits = generator(rng).binomial(samples, self.mu, size=runs)
        too_few, too_many = self._failing_hits(_sizes(samples))
        return GuaranteeRuns(samples, hits, (hits <= too_few) | (hits >= too_many), self)

    def enough_samples(self) -> int:
        """The smallest m such that every run of m or more samples fails with probability ≤ δ.

        The number of hits is a whole number, so the failure probability rises and falls as m grows,
        and a bisection search may stop too early. The probability has a peak whenever (1 − ε)μm or
        (1 + ε)μm passes a whole number. The pattern repeats about every 2/ε hits, so the peaks in
        the next few repeats are checked too.
        """
        crossing = self._first_success(1, self.chernoff_samples)
        ahead = np.arange(math.ceil(8 / self.epsilon) + 8)
        edges = self.mu * np.array([[1 - self.epsilon], [1 + self.epsilon]])
        passes = np.round((np.floor(crossing * edges) + ahead) / edges)
        peaks = np.unique(np.add.outer(passes, [-1, 0, 1]).clip(1, self.chernoff_samples))
        failing = np.flatnonzero(self.exact_failure(peaks) > self.delta)
        if not len(failing):
            return crossing
        last = failing[-1]
        return self._first_success(int(peaks[last]), int(peaks[last + 1]))

    def _first_success(self, low: int, high: int) -> int:
        return low + bisect_left(
            range(low, high), True, key=lambda m: bool(self.exact_failure(m) <= self.delta)
        )

    def _failing_hits(self, m: Floats) -> tuple[Floats, Floats]:
        """A run fails with at most the first number of hits, or at least the second."""
        # A run that lands on the band's edge fails, whichever way the product was rounded.
        low, high = m * self.mu * (1 - self.epsilon), m * self.mu * (1 + self.epsilon)
        return np.floor(low * (1 + 1e-15)), np.ceil(high * (1 - 1e-15))


def chernoff_samples(epsilon: float, delta: float, mu: float) -> int:
    """Chernoff's m, even for a μ of 1, or one too small for a `Guarantee` to run."""
    return math.ceil(3 * math.log(2 / delta) / (epsilon**2 * mu))


def _sizes(samples: ArrayLike) -> Floats:
    m = np.asarray(samples)
    if m.dtype.kind not in "iuf" or not ((m >= 1) & (m <= MAX_SAMPLES) & (m == m.round())).all():
        raise InputError(f"The number of samples must be a whole number from 1 to {MAX_SAMPLES:,}.")
    return m.astype(float)
