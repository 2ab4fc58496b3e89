"""Where draws come from: a uniform number, sent back through the cumulative curve."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from sampling_core.checks import MAX_NUMBERS, check_number, finite_array, whole_number
from sampling_core.densities.density import Density
from sampling_core.densities.inputs import Distribution, as_density
from sampling_core.densities.statistic import Statistic, for_each_state
from sampling_core.errors import InputError
from sampling_core.estimates import (
    BROKEN,
    LEAST_DRAWS,
    Running,
    draws_for_skew,
    running_mean,
)
from sampling_core.randomness import generator
from sampling_core.resampling import piece_under
from sampling_core.results.trace import Trace, Variable, numbered
from sampling_core.type_aliases import Floats, Ints, Seed


@dataclass(frozen=True, repr=False)
class TableDraws(Trace):
    chances: Floats
    u: Floats
    samples: Ints
    """Indices into the table, from 0."""

    @property
    def variables(self) -> list[Variable]:
        return [Variable("z", self.samples[None], numbered(len(self.chances)))]

    def running(self, f: Statistic = "z") -> Running:
        """The estimate of E[f(z)] after each sample."""
        values = for_each_state(f, len(self.chances))
        offset = values - self.chances @ values
        variance = self.chances @ offset**2
        skew = np.asarray(self.chances @ offset**3 / variance**1.5 if variance > 0 else 0)
        return running_mean(values[self.samples], needed=float(LEAST_DRAWS + draws_for_skew(skew)))


@dataclass(frozen=True, repr=False)
class InverseDraws(Trace):
    target: Density
    guess: float
    u: Floats
    samples: Floats

    @property
    def variables(self) -> list[Variable]:
        return [Variable("z", self.samples[None])]

    def running(self, f: Statistic = "z") -> Running:
        """The estimate of E[f(z)] after each sample."""
        return self.target.running_mean(f, self.samples).withhold(BROKEN, self.guess < 1)


def table_sample(weights: ArrayLike, n: int, *, rng: Seed = None) -> TableDraws:
    """Take n samples from a discrete distribution, given by weights that need not sum to 1."""
    table = finite_array(weights, "The weights")
    if table.ndim != 1 or (table < 0).any() or not table.any():
        raise InputError("Give one row of weights, none negative and not all 0.")
    chances = table / table.max() / (table / table.max()).sum()
    # 1. sample u uniformly between 0 and 1
    u = generator(rng).random(whole_number(n, "n", 1, MAX_NUMBERS))
    # 2. take the first value whose cumulative probability is above u
    return TableDraws(chances, u, piece_under(u, chances))


def inverse_sample(
    target: Density | Distribution, n: int, *, guess: float = 1, rng: Seed = None
) -> InverseDraws:
    """Take n samples from a density by inverting its cumulative distribution function (CDF).

    A `guess` below 1 breaks the sampler: it uses guess × Z as the normalising constant Z.
    """
    density = as_density(target)
    check_number(guess, "The guess at Z, as a fraction of Z,", 0.01, 1)
    # 1. sample u uniformly between 0 and 1
    u = generator(rng).random(whole_number(n, "n", 1, MAX_NUMBERS // 50))
    z = density.inverse_cdf(u * guess)  # 2. find the z at which the CDF equals u
    return InverseDraws(density, guess, u, z)
