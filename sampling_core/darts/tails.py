"""Draws with light tails and with heavy ones, to compare how their averages settle."""

from dataclasses import dataclass

from sampling_core.checks import check_number, whole_number
from sampling_core.randomness import streams
from sampling_core.type_aliases import Floats, Seed

MAX_DRAWS = 20_000_000


@dataclass(frozen=True)
class TailDraws:
    degrees_of_freedom: float
    light: Floats
    """(runs, n), from the standard Gaussian."""
    heavy: Floats
    """(runs, n), from Student's t."""


def tails_sample(
    degrees_of_freedom: float, *, n: int, runs: int = 1, rng: Seed = None
) -> TailDraws:
    """In each run, sample n values from a Gaussian and n values from Student's t distribution.

    With 1 degree of freedom, t is the Cauchy distribution. It has a mean only with more than 1
    degree of freedom, and a finite variance only with more than 2.
    """
    check_number(degrees_of_freedom, "The degrees of freedom", 0.5, 1000)
    n = whole_number(n, "The number of samples", 1, MAX_DRAWS)
    runs = whole_number(runs, "The number of runs", 1, MAX_DRAWS // n)
    for_light, for_heavy = streams(rng, 2)
    # Generate the first sample of every run, then the second, and so on. A larger n then extends
    # each run without changing its earlier samples.
    light = for_light.standard_normal((n, runs)).T
    heavy = for_heavy.standard_t(degrees_of_freedom, (n, runs)).T
    return TailDraws(degrees_of_freedom, light, heavy)
