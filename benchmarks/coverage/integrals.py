"""Random integrands with known integrals, in 1 to 20 dimensions, for each method of `integrate`."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy import special, stats
from scipy.integrate import quad

import sampling_core as sc
from benchmarks.coverage.tally import Family, Problem
from sampling_core.estimates import Running
from sampling_core.functions import Function
from sampling_core.integration.integral import POINTS

Known = tuple[Function, float]
"""A function on the unit cube, and its integral."""
Maker = Callable[[int, np.random.Generator], tuple[Function | str, float]]
DIMENSIONS = (1, 2, 3, 5, 10, 20)
COUNTS = (32, 64, 100, 300, 1000, 4096)
DRAW = 5
"""The seed of the integrands' parameters. The rules were developed on the seeds 0 to 4."""


def exponential(d: int, rng: np.random.Generator) -> Known:
    a = rng.uniform(-2, 2, d) / d**0.5
    return lambda z: np.exp(z @ a), np.prod(np.expm1(a) / a)


def wave(d: int, rng: np.random.Generator) -> Known:
    a, phase = rng.uniform(1, 12, d) / d**0.5, rng.uniform(0, 6)
    exact = np.cos(phase + a.sum() / 2) * np.prod(np.sinc(a / 2 / np.pi))
    return lambda z: np.cos(phase + z @ a), exact


def kink(d: int, rng: np.random.Generator) -> Known:
    a, c = rng.uniform(1, 4, d) / d**0.5, rng.random(d)
    exact = np.prod((2 - np.exp(-a * c) - np.exp(a * (c - 1))) / a)
    return lambda z: np.exp(-abs(z - c) @ a), exact


def step(d: int, rng: np.random.Generator) -> Known:
    """A jump across one axis, on a slope."""
    c, slope = rng.uniform(0.05, 0.95), rng.choice([0, 0.1, 1])
    return lambda z: (z[..., -1] > c) + slope * z.mean(axis=-1), 1 - c + slope / 2


def corner(d: int, rng: np.random.Generator) -> Known:
    """An exponential, cut to a box in up to two coordinates."""
    a, c = rng.uniform(-2, 2, d) / d**0.5, np.r_[rng.uniform(0.2, 0.9, 2), np.ones(d)][:d]
    return lambda z: np.exp(z @ a) * (z <= c).all(axis=-1), np.prod(np.expm1(a * c) / a)


def slant(d: int, rng: np.random.Generator) -> Known:
    """A jump that is parallel to no face."""
    t = d / 2 + rng.uniform(-1.5, 1.5) * (d / 12) ** 0.5
    return lambda z: 1.0 * (z.sum(axis=-1) < t), stats.irwinhall(d).cdf(t)


def pole(lowest: float, highest: float, d: int, rng: np.random.Generator) -> Known:
    """On a face, or inside the cube. From the power 1/2 on, the variance is infinite."""
    a, c = rng.uniform(lowest, highest), rng.choice([0, rng.random()])
    exact = (c ** (1 - a) + (1 - c) ** (1 - a)) / (1 - a) + 0.5
    return lambda z: abs(z[..., 0] - c) ** -a + z[..., -1], exact


def point_pole(d: int, rng: np.random.Generator) -> Known:
    """At a corner, or inside the cube. From the power d/2 on, the variance is infinite."""
    a, c = min(d, 5) * rng.uniform(0.05, 0.6), rng.choice([rng.integers(2, size=d), rng.random(d)])

    def inside(r: float) -> float:
        return float(np.prod(np.minimum(c + r, 1) - np.maximum(c - r, 0)))

    exact = 1 + quad(lambda r: a * r ** (-a - 1) * inside(r), 0, 1, points=[*c, *(1 - c)])[0]
    return lambda z: abs(z - c).max(axis=-1) ** -a, exact


def spike(d: int, rng: np.random.Generator) -> tuple[str, float]:
    """A formula with a bump or a plateau that fills from 0.000001% to 0.1% of up to four axes."""
    c, height = rng.uniform(0.3, 0.7, k := min(d, 4)).round(3), round(10 ** rng.uniform(-1, 3), 2)
    r = round((10 ** rng.uniform(-8, -3)) ** (1 / k) / 3, 10)
    square = "+".join(f"((x{i + 1} - {at})/{r:.10f})^2" for i, at in enumerate(c))
    if rng.random() < 0.5:
        return f"x{d} + {height} exp(-({square}))", 0.5 + height * (r * math.pi**0.5) ** k
    ball = (r * math.pi**0.5) ** k / math.gamma(k / 2 + 1)
    return f"x{d} + {height} * ({square} < 1)", 0.5 + height * ball


def logarithm(d: int, rng: np.random.Generator) -> Known:
    a = rng.random(d) ** 3
    return lambda z: np.log(z) @ a, -a.sum()


def peak(floor: float, d: int, rng: np.random.Generator) -> Known:
    """A Gaussian that fills from 0.3% to 10% of the cube, on a slope of height `floor`."""
    c, s = rng.uniform(0.2, 0.8, d), (10 ** rng.uniform(-2.5, -1)) ** (1 / d) / math.tau**0.5
    mass = np.prod(s * math.tau**0.5 * (special.ndtr((1 - c) / s) - special.ndtr(-c / s)))

    def f(z: Any) -> Any:
        return np.exp(-(((z - c) / s) ** 2).sum(axis=-1) / 2) / mass + floor * z[..., 0]

    return f, 1 + floor / 2


KINDS: dict[str, list[Maker]] = {
    "smooth": [exponential, wave, kink],
    "jumps": [step, corner, slant],
    "singularities": [partial(pole, 0.1, 0.45), partial(pole, 0.5, 0.9), logarithm],
    "singular points": [point_pole],
    "narrow peaks": [partial(peak, 0), partial(peak, 1)],
    "spikes in formulas": [spike],
}


def run(f: Function | str, d: int, method: str, seed: int) -> Running:
    extra: dict[str, dict[str, Any]] = {
        "control": {"control": (lambda z: z.sum(axis=-1), d / 2)},
        "importance": {"proposal": [TILTED] + [EVEN] * (d - 1)},
    }
    rng, options = np.random.default_rng(seed), extra.get(method, {})
    runs = [sc.integrate(f, [(0, 1)] * d, n=n, method=method, rng=rng, **options) for n in COUNTS]
    values, errors = np.array([(each.estimate().value, each.estimate().error) for each in runs]).T
    return sc.Estimate(values, errors)


TILTED, EVEN = stats.truncexpon(1), stats.uniform()


def problems(kind: str, methods: list[str]) -> Iterator[Problem]:
    for method in methods:
        rng = np.random.default_rng([DRAW, len(kind)])
        # SciPy's distributions are slow to call, once for each coordinate.
        for d in DIMENSIONS[: 3 if method == "importance" else None]:
            for number, make in enumerate(KINDS[kind] * 2):
                f, exact = make(d, rng)
                name = f"{method}, {d} dimensions, integrand {number}"
                yield Problem(name, exact, partial(run, f, d, method), kind == "smooth")


def families() -> list[Family]:
    groups = {
        "independent points": [each for each in POINTS if each not in ("stratified", "sobol")],
        "strata": ["stratified"],
        "Sobol": ["sobol"],
    }
    return [
        Family(
            f"Integrals by {name}: {kind}", partial(problems, kind, methods), 100 // len(methods)
        )
        for name, methods in groups.items()
        for kind in KINDS
    ]
