"""Random models whose data fix only a combination of two parameters, which makes a bent ridge.

Given the first parameter, the second can be integrated out. The exact mean is a sum over the first.
"""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator
from scipy import special, stats

from benchmarks.coverage.models import Case, mean_of, problem
from benchmarks.coverage.tally import Family, Problem
from sampling_core.type_aliases import Floats


def population(rng: Generator) -> Case:
    """Counts with an unknown number of trials, and an unknown probability."""
    y = rng.binomial(rng.choice([30, 100, 300]), rng.uniform(0.2, 0.8), rng.integers(3, 12))
    n = np.arange(y.max(), int(rng.choice([500, 2000])) + 1.0)
    logs = (special.gammaln(n + 1) - special.gammaln(n - y[:, None] + 1)).sum(axis=0)
    logs += special.betaln(y.sum() + 1, len(y) * n - y.sum() + 1)
    lines = f"a ~ discrete_uniform(1, {n[-1]:.0f}); p ~ beta(1, 1); y ~ binomial(a, p)"
    return _case("population", lines, y.tolist(), n, logs, rng)


def product(rng: Generator) -> Case:
    sd, noise, y = rng.choice([3, 10]), rng.choice([0.3, 1, 3]), round(rng.uniform(2, 20), 1)
    a = np.linspace(0, 8 * sd, 40_001)
    logs = stats.norm.logpdf(a, 0, sd) + stats.norm.logpdf(y, 0, np.hypot(a * sd, noise))
    lines = f"a ~ half_normal({sd}); b ~ normal(0, {sd}); y ~ normal(a * b, {noise})"
    return _case("product", lines, [y], a, logs, rng)


def curve(rng: Generator) -> Case:
    """With up to three more parameters, which add to the second."""
    text = ["a^2", "exp(a)", "a^3"][rng.integers(3)]
    sd, noise, y = rng.choice([1, 3]), rng.choice([0.2, 0.5, 2]), round(rng.uniform(0, 10), 1)
    a, others = np.linspace(-8 * sd, 8 * sd, 40_001), list("cde"[: rng.integers(4)])
    spread = np.sqrt(100 + len(others) + noise**2)
    means = {"a^2": a**2, "exp(a)": np.exp(a), "a^3": a**3}[text]
    logs = stats.norm.logpdf(a, 0.5, sd) + stats.norm.logpdf(y, means, spread)
    lines = "".join(f"{name} ~ normal(0, 1); " for name in others)
    lines += f"a ~ normal(0.5, {sd}); b ~ normal(0, 10); "
    lines += f"y ~ normal({' + '.join([text, 'b', *others])}, {noise})"
    return _case("curve", lines, [y], a, logs, rng)


def _case(name: str, lines: str, y: list[float], a: Floats, logs: Floats, rng: Generator) -> Case:
    """It asks for the mean of a, or for the probability of one end of the ridge."""
    if rng.random() < 0.4:
        return Case(name, lines, {"y": y}, "a", mean_of(a, logs))
    cut = round(a[special.softmax(logs).cumsum().searchsorted(rng.choice([0.2, 0.8]))], 2)
    return Case(name, lines, {"y": y}, f"a > {cut}", mean_of(1.0 * (a > cut), logs))


def random_case(seed: int) -> Case:
    kinds = population, product, curve, curve
    return kinds[seed % len(kinds)](np.random.default_rng(seed))


def problems() -> Iterator[Problem]:
    return (problem(random_case(seed), "auto") for seed in range(1000))


def families() -> list[Family]:
    return [Family("Models with ridges", problems, 1)]
