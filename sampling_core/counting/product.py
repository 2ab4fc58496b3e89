"""A population of samples that passes through nested events, and the product of its ratios.

At each stage the samples outside the next event are replaced by copies of those inside. The
population then follows the next event's uniform law already, so a chain has only to move the
copies apart. This is sequential Monte Carlo, also called splitting.
"""

import math
from dataclasses import dataclass

import numpy as np

from sampling_core.estimates import ALIKE, Z_95, Estimate, Running
from sampling_core.resampling import resample
from sampling_core.type_aliases import Bools, Floats, Ints

MIN_SAMPLES = 20
LARGEST_LOG_ERROR = 0.7


@dataclass(frozen=True)
class RatioProduct:
    start: float
    """The size of the first sample space."""
    ratios: Floats
    """The fraction of the samples that each stage accepted."""
    log_errors: Floats
    """The estimated standard error of the log of the product, after each stage."""
    doubt: str
    """Why that standard error cannot be trusted, or ""."""

    @property
    def running(self) -> Running:
        """The product after each stage.

        The ratios' errors multiply, so a product that is too low also claims too small an error.
        The factor 1 + r/2 makes up for that.
        """
        products, r = self.products[1:], self.log_errors
        return (
            Estimate(products, products * r * (1 + r / 2))
            .withhold("there are too few samples at each stage", ~(r <= LARGEST_LOG_ERROR))
            .withhold(ALIKE, r == 0)
            .withhold("at one stage, every sample was rejected", products == 0)
            .withhold(self.doubt, bool(self.doubt))
        )

    @property
    def products(self) -> Floats:
        """The estimate before the first stage and after each."""
        return np.cumprod(np.concatenate([[self.start], self.ratios]))

    @property
    def estimate(self) -> float:
        return float(self.products[-1])

    @property
    def standard_error(self) -> float:
        """Where it is NaN, `running.doubt` gives the reason."""
        return float(self.running.error[-1]) if len(self.ratios) else 0.0

    @property
    def relative_error(self) -> float:
        return self.standard_error / self.estimate if self.estimate else math.nan

    @property
    def interval(self) -> tuple[float, float]:
        """About 95%. The errors of the ratios multiply, so it is symmetric in the logarithm."""
        has_bar = self.standard_error > 0
        factor = math.exp(Z_95 * (self.log_errors[-1] if has_bar else self.standard_error))
        return self.estimate / factor, self.estimate * factor


class Population:
    """Keeps the ratios, and which of the first n samples each sample descends from.

    Copies are not independent, and a slow chain leaves them alike. Samples of different
    families are as good as independent, so pairs of them estimate the square of the true
    product. The variance is how far the estimate's own square exceeds that. This follows
    Lee and Whiteley's variance estimate for particle filters.
    """

    def __init__(self, n: int, rng: np.random.Generator) -> None:
        self._n = n
        self._rng = rng
        self._family = np.arange(n)
        self._ratios: list[float] = []
        self._variances: list[float] = []
        self._variance_if_independent = 0.0
        self._log_pair_growth = 0.0

    def narrow(self, kept: Bools) -> tuple[Ints, Ints]:
        """Record the fraction of the samples that this stage accepted.

        Returns the indices of the rejected samples, and of the accepted samples that replace them.
        """
        n = self._n
        lost: Ints = np.flatnonzero(~kept)
        k = n - len(lost)
        self._ratios.append(k / n)
        if k == 0:
            self._variances.append(math.nan)
            return lost[:0], lost[:0]
        copied, log_weights = lost, np.where(kept, 0, -np.inf)
        if k < n:  # Copying each accepted sample equally often adds the least variance.
            copied = resample(log_weights, n - k, scheme="even", rng=self._rng).parents
        self._family[lost] = self._family[copied]
        self._variance_if_independent += (n - k) / (n * k)
        self._variances.append(self._variance(k, *divmod(n - k, k)))
        return lost, copied

    def product(self, start: float) -> RatioProduct:
        return RatioProduct(start, np.array(self._ratios), np.sqrt(self._variances), doubt="")

    def _variance(self, k: int, rounds: int, extra: int) -> float:
        n = self._n
        sizes = np.bincount(self._family)
        unrelated_pairs = n**2 - int(sizes @ sizes)
        if unrelated_pairs == 0:
            return math.nan
        # Copying turns a pair of survivors into this many pairs, on average.
        growth = (n**2 - (k - extra) * (rounds + 1) ** 2 - extra * (rounds + 2) ** 2) / (k**2 - k)
        self._log_pair_growth += math.log(growth * (k / n) ** 2)
        from_families = self._log_pair_growth - math.log(unrelated_pairs / (n**2 - n))
        # The family estimate is noisy, and copies cannot do better than fresh samples would.
        return max(from_families, self._variance_if_independent)
