"""Random hierarchical models, whose spread between groups is the hardest quantity to estimate.

Each has a few groups or many, data that say little or much, and a vague or a narrow prior. The
groups' own parameters are integrated out, and the exact mean is a sum over a grid of the others.
"""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator
from scipy import special, stats

from benchmarks.coverage.models import Case, mean_of, problem
from benchmarks.coverage.tally import Family, Problem
from sampling_core.type_aliases import Floats

PRIORS: dict[str, Callable[[Floats], Floats]] = {
    "half_flat()": np.zeros_like,
    "half_cauchy(25)": lambda x: -np.log1p((x / 25) ** 2),
    "half_cauchy(2.5)": lambda x: -np.log1p((x / 2.5) ** 2),
    "exponential(1)": np.negative,
}
TAU = np.geomspace(1e-4, 1e3, 400)[:, None]


def _groups(rng: Generator) -> int:
    return int(rng.integers(7, 16) if rng.random() < 0.8 else rng.integers(30, 45))


def _effects(rng: Generator, likelihood: str) -> str:
    if rng.random() < 0.5:
        return f"a[g] ~ normal(mu, tau); y ~ {likelihood}"
    return f"z[g] ~ normal(0, 1); a = mu + tau * z; y ~ {likelihood}"


def measurements(rng: Generator) -> Case:
    """Gaussian data, whose standard deviation is known or not."""
    groups, n, prior = _groups(rng), rng.choice([2, 4, 10]), str(rng.choice(list(PRIORS)))
    y = rng.normal(rng.normal(0, rng.choice([0.2, 0.7, 2]), (groups, 1)), 1, (groups, n))
    within, between = n * y.var(axis=1).sum(), groups * y.mean(axis=1).var()
    is_known = rng.random() < 0.4
    sigma = np.ones(1) if is_known else np.geomspace(0.1, 20, 300)
    variance = TAU**2 + sigma**2 / n
    twice = -(groups - 1) * np.log(variance) - between / variance - within / sigma**2
    logs = twice / 2 - groups * (n - 1) * np.log(sigma) + np.log(TAU * sigma) + PRIORS[prior](TAU)
    lines = f"mu ~ flat(); tau ~ {prior}; " + "sigma ~ half_flat(); " * (not is_known)
    lines += _effects(rng, f"normal(a[g], {1 if is_known else 'sigma'})")
    data = {"y": y.ravel(), "g": np.repeat(np.arange(groups) + 1, n)}
    return Case("measurements", lines, data, "tau", _mean(TAU, logs))


def proportions(rng: Generator) -> Case:
    """Each group's log odds is integrated out on a grid."""
    groups, n, prior = _groups(rng), rng.choice([10, 40]), str(rng.choice(list(PRIORS)[2:]))
    y = rng.binomial(n, special.expit(rng.normal(-0.5, rng.choice([0.2, 0.6, 1.5]), groups)))
    mu, tau = np.linspace(-6, 6, 201), np.geomspace(1e-3, 30, 150)
    z = np.linspace(-6, 6, 241)
    counts, repeats = np.unique(y, return_counts=True)
    logs = np.log(tau[:, None]) + PRIORS[prior](tau[:, None]) - mu**2 / 8
    for row, scale in zip(logs, tau, strict=True):
        a = (mu[:, None] + scale * z)[..., None]
        each = np.exp(counts * a - n * np.logaddexp(0, a))
        row += np.log(stats.norm.pdf(z) @ each + 1e-300) @ repeats
    lines = f"mu ~ normal(0, 2); tau ~ {prior}; " + _effects(rng, f"binomial_logit({n}, a[g])")
    data = {"y": y, "g": np.arange(groups) + 1}
    return Case("proportions", lines, data, "tau", _mean(tau[:, None], logs))


def counts(rng: Generator) -> Case:
    """Gamma rates, which have no non-centred form."""
    exposure, spread = rng.uniform(1, rng.choice([3, 30]), _groups(rng)), rng.choice([0.7, 3])
    y = rng.poisson(exposure * rng.gamma(spread, 1 / spread, len(exposure)))
    shape, rate = np.geomspace(1e-2, 40, 200)[:, None], np.geomspace(1e-4, 60, 200)
    logs = np.log(shape) - shape + 0.5 * np.log(rate) - rate
    for count, time in zip(y, exposure, strict=True):
        logs += special.gammaln(shape + count) - special.gammaln(shape)
        logs += shape * np.log(rate) - (shape + count) * np.log(rate + time)
    lines = f"shape ~ exponential(1); rate ~ gamma(0.5, 1); a[{len(y)}] ~ gamma(shape, rate); "
    data = {"y": y, "t": exposure}
    return Case("counts", lines + "y ~ poisson(a * t)", data, "shape", _mean(shape, logs))


def _mean(values: Floats, logs: Floats) -> float:
    return mean_of(np.broadcast_to(values, logs.shape), logs)


def random_case(seed: int) -> Case:
    kinds = measurements, measurements, measurements, proportions, counts
    return kinds[seed % len(kinds)](np.random.default_rng(seed))


def problems() -> Iterator[Problem]:
    return (problem(random_case(seed), "auto", ordinary=True) for seed in range(1500))


def families() -> list[Family]:
    return [Family("Models with groups", problems, 1)]
