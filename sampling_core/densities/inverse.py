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
    """Places in the table, from 0."""

    @property
    def variables(self) -> list[Variable]:
        return [Variable("z", self.samples[None], numbered(len(self.chances)))]

    def running(self, f: Statistic = "z") -> Running:
        """E[f(z)] after each draw. The table knows how many draws a rare, large value takes."""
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
        """E[f(z)] after each draw."""
        return self.target.running_mean(f, self.samples).withhold(BROKEN, self.guess < 1)


def table_sample(weights: ArrayLike, n: int, *, rng: Seed = None) -> TableDraws:
    """Draw n times from a table of weights, which need not sum to 1."""
    table = finite_array(weights, "The weights")
    if table.ndim != 1 or (table < 0).any() or not table.any():
        raise InputError("Give one row of weights, none negative and not all 0.")
    chances = table / table.max() / (table / table.max()).sum()
    u = generator(rng).random(whole_number(n, "n", 1, MAX_NUMBERS))  # 1. draw u
    return TableDraws(chances, u, piece_under(u, chances))  # 2. take the first total above it


def inverse_sample(
    target: Density | Distribution, n: int, *, guess: float = 1, rng: Seed = None
) -> InverseDraws:
    """Draw n times from a density. A `guess` below 1 takes Z for that share of its true size."""
    density = as_density(target)
    check_number(guess, "The guess at Z, as a share of Z,", 0.01, 1)
    u = generator(rng).random(whole_number(n, "n", 1, MAX_NUMBERS // 50))  # 1. draw u
    z = density.inverse_cdf(u * guess)  # 2. find the z with an area u Z to its left
    return InverseDraws(density, guess, u, z)
