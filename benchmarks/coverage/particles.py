"""Particle filters, tempered SMC, and inverse transform sampling."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy import stats

import sampling_core as sc
from benchmarks.coverage.tally import Family, Problem, looks, steps
from sampling_core.particles.tempered import TemperedRun
from sampling_core.particles.trace import FilterTrace

UMBRELLA = sc.HiddenMarkovModel([0.5, 0.5], [[0.7, 0.3], [0.3, 0.7]], [[0.9, 0.1], [0.2, 0.8]])


def filtering(
    name: str, model: Any, seen: Any, n: int, ordinary: bool = False, **how: Any
) -> Iterator[Problem]:
    """The mean, or the chance of state 0, and the log likelihood."""
    is_linear, at = isinstance(model, sc.LinearGaussian), steps(len(seen), first=1) - 1
    exact = model.kalman(seen) if is_linear else model.forward(seen)
    f: Callable[[Any], Any] = np.asarray if is_linear else lambda state: state == 0

    def run(seed: int) -> FilterTrace:
        return sc.particle_filter(model, seen, n=n, rng=seed, **how)

    name, truth = f"{name}, n = {n}", exact.mean if is_linear else exact.filtered[:, 0]
    yield Problem(name, truth[at], lambda seed: run(seed).running(f)[at], ordinary)
    logs = exact.log_ratios.cumsum()[at]
    yield Problem(f"{name}, log", logs, lambda seed: run(seed).running_log_likelihood[at], ordinary)


def filters() -> Iterator[Problem]:
    rng = np.random.default_rng(0)
    for n in 30, 1000:
        yield from filtering("umbrella", UMBRELLA, [0, 0, 1, 0, 0], n, n > 100)
    for states in 3, 8:
        tables = rng.dirichlet(np.ones(states), states + 1), rng.dirichlet(np.ones(3), states)
        model = sc.HiddenMarkovModel(tables[0][0], tables[0][1:], tables[1])
        seen = rng.integers(3, size=20)
        yield from filtering(f"{states} states", model, seen, 1000, True, scheme="multinomial")
    for sensor, threshold in (1, 1), (3, 0.5), (0.5, 1):
        linear = sc.LinearGaussian(sensor_sd=sensor)
        readings = linear.simulate(30, rng=rng)[1]
        yield from filtering(f"sensor {sensor}", linear, readings, 1000, True, threshold=threshold)


def trapping_filters() -> Iterator[Problem]:
    usual, sharp, slow = (sc.LinearGaussian(*sds) for sds in [(1, 1), (1, 0.02), (0.03, 1)])
    seen = usual.simulate(40, rng=1)[1]
    yield from filtering("never resampled", usual, seen, 300, threshold=0)
    yield from filtering("sharp sensor", sharp, sharp.simulate(20, rng=1)[1], 300)
    for jump in 4, 12:
        yield from filtering(f"outlier {jump}", usual, seen + jump * (np.arange(40) == 4), 300)
    yield from filtering("slow", slow, slow.simulate(40, rng=1)[1], 300)
    for speed in 0.03, 0.1:
        yield from filtering(f"runaway {speed}", slow, speed * np.arange(60), 300)
    for rare in 1e-2, 1e-3, 1e-6:
        fault = sc.HiddenMarkovModel([rare, 1 - rare], np.eye(2), [[0.8, 0.2], [0.3, 0.7]])
        yield from filtering(f"a fault of {rare:g}", fault, [0] * 20, 300)
    corridor = sc.Corridor(20, [0, 1, 5, 6, 13, 14])
    kidnapped = corridor.drive(0, 40, kidnap=(15, 3), rng=1).observations
    yield from filtering("kidnapped", corridor, kidnapped, 300)


def tempered() -> Iterator[Problem]:
    def problems(name: str, p: sc.Density, q: Any, stages: int, usual: bool) -> Iterator[Problem]:
        def run(seed: int) -> TemperedRun:
            return sc.tempered_smc(p, q, n=300, stages=stages, rng=seed)

        yield Problem(f"{name}, Z", np.exp(p.log_z), lambda s: run(s).running_z[-1:], usual)
        yield Problem(name, p.mean, lambda s: run(s).running(lambda z: z[:, 0])[-1:], usual)

    spike = sc.parse_density("exp(-z^2/2) + 3000 exp(-(3000(z - 1))^2/2)", (-8, 8))
    yield from problems("far modes", sc.TARGETS["far-modes"], stats.norm(0, 5), 5, True)
    yield from problems("peaked", sc.TARGETS["peaked"], stats.norm(0, 3), 5, True)
    yield from problems("one side", sc.TARGETS["far-modes"], stats.norm(-5, 2), 5, False)
    yield from problems("narrow", sc.TARGETS["far-modes"], stats.norm(0, 2.5), 5, False)
    yield from problems("spike", spike, stats.norm(0, 2), 3, False)


def inverted() -> Iterator[Problem]:
    for p in (sc.TARGETS[name] for name in ("two-humps", "skewed", "peaked")):

        def run(seed: int, p: sc.Density = p) -> Any:
            return looks(sc.inverse_sample(p, 1000, rng=seed).running())

        yield Problem(p.name, p.mean, run, ordinary=True)


def families() -> list[Family]:
    return [
        Family("Inverse transform sampling", inverted, 400),
        Family("Particle filter", filters, 150),
        Family("Particle filter, traps", trapping_filters, 100),
        Family("Tempered SMC", tempered, 150),
    ]
