"""The posterior of a coin's chance of heads θ (Bishop, section 2.1.1)."""

from dataclasses import dataclass

from sampling_core.checks import check_number, whole_number
from sampling_core.errors import InputError
from sampling_core.randomness import generator
from sampling_core.type_aliases import Floats, Seed

MAX_TOSSES = 1_000_000
MAX_DRAWS = 20_000_000


@dataclass(frozen=True)
class CoinDraws:
    heads: int
    tails: int
    prior: float
    """The prior is Beta(prior, prior). 1 is flat, and more trusts a fair coin."""
    theta: Floats
    """(n,)"""

    @property
    def posterior(self) -> tuple[float, float]:
        """The a and b of the posterior, Beta(a, b)."""
        return self.prior + self.heads, self.prior + self.tails

    @property
    def maximum_likelihood(self) -> float:
        return self.heads / (self.heads + self.tails)

    @property
    def exact_mode(self) -> float:
        a, b = self.posterior
        return (a - 1) / (a + b - 2)

    @property
    def exact_mean(self) -> float:
        a, b = self.posterior
        return a / (a + b)


def coin_sample(heads: int, tails: int, *, prior: float = 1, n: int, rng: Seed = None) -> CoinDraws:
    """Sample n values of the probability of heads from its posterior, given these tosses."""
    heads = whole_number(heads, "The number of heads", 0, MAX_TOSSES)
    tails = whole_number(tails, "The number of tails", 0, MAX_TOSSES)
    check_number(prior, "The prior", 1, MAX_TOSSES)
    n = whole_number(n, "The number of samples", 1, MAX_DRAWS)
    if heads + tails == 0:
        raise InputError("With no tosses there is no likelihood. Add a head or a tail.")
    # A Beta prior gives a Beta posterior: add the heads and the tails to its two parameters.
    theta = generator(rng).beta(float(prior) + heads, float(prior) + tails, n)
    return CoinDraws(heads, tails, float(prior), theta)
