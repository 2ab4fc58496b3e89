"""Metropolis, gradient and slice samplers, and a walk on a few states."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy import stats

import sampling_core as sc
from benchmarks.coverage.tally import Family, Problem, looks
from sampling_core.chains.target import as_target
from sampling_core.chains.trace import ChainTrace
from sampling_core.estimates import Running
from sampling_core.functions import Function
from sampling_core.type_aliases import Floats

HUMPS, RIDGE = as_target(sc.TARGETS["two-humps"]), sc.CorrelatedGaussian(0.8)
WALK, DRIFT = partial(sc.metropolis, draws=2000), partial(sc.langevin, draws=1500)
FLIGHT = partial(sc.hamiltonian, draws=400, leapfrogs=6)
NUTS, SLICE = partial(sc.nuts, draws=200, warm_up=60), partial(sc.slice_sample, draws=400)


def last(z: Floats) -> Floats:
    return z[..., -1]


def square(z: Floats) -> Floats:
    return z[..., -1] ** 2


def problem(
    sampler: Callable[..., ChainTrace],
    target: sc.Target,
    f: Function = last,
    exact: float | None = None,
    ordinary: bool = False,
    burn_in: int = 0,
    **how: Any,
) -> Problem:
    def run(seed: int) -> Running:
        trace = sampler(target, rng=seed, **how)
        kept = trace.draws - burn_in
        return looks(trace.running(f, burn_in=burn_in, checks=[kept // 9, kept // 3]))

    name = f"{getattr(sampler, 'func', sampler).__name__}, {type(target).__name__}, {f.__name__}"
    truth = target.expectation(f) if exact is None else exact
    return Problem(f"{name}, {how}", truth, run, ordinary)


def walks() -> Iterator[Problem]:
    ordinary = partial(problem, ordinary=True)
    yield ordinary(WALK, HUMPS, step=2.4, chains=1)
    yield ordinary(WALK, HUMPS, square, step=2.4)
    yield ordinary(WALK, RIDGE, step=1.2, burn_in=100)
    yield ordinary(WALK, sc.Ring(), step=2.5)
    yield ordinary(WALK, as_target(sc.TARGETS["gamma"]), step=0.7, proposal="scale", chains=1)
    yield ordinary(WALK, sc.Regression([-2, -1, 1, 2], [-1, 0, 1, 1.5]), step=0.5)
    yield ordinary(WALK, RIDGE, step=1.2, chains=64, draws=400)
    yield ordinary(SLICE, HUMPS, chains=1)
    yield ordinary(partial(sc.tempering, draws=2000), sc.TwoModes(4), step=1.5)


def gradients() -> Iterator[Problem]:
    ordinary = partial(problem, ordinary=True)
    yield ordinary(DRIFT, RIDGE, step=0.8)
    yield ordinary(DRIFT, as_target(sc.TARGETS["gaussian"]), square, step=1.5, chains=1)
    yield ordinary(FLIGHT, RIDGE, step=0.3)
    yield ordinary(FLIGHT, sc.Ring(), square, step=0.22)
    yield ordinary(NUTS, RIDGE)


def trapped() -> Iterator[Problem]:
    def neck(z: Floats) -> Floats:
        return (z[..., 1] < -5).astype(float)

    for offset in (2, 2.5, 4):
        yield problem(WALK, sc.TwoModes(offset), step=2, chains=1, draws=4000)
    lopsided = sc.parse_joint("e^(-x^2 - y^2) + 0.03 e^(-(x-4)^2 - (y-4)^2)", [(-5, 9), (-5, 9)])
    rosenbrock = sc.parse_joint("exp(-x^2/2 - 2(y - x^2)^2)", [(-5, 5), (-3, 25)])
    yield problem(WALK, lopsided, step=2, draws=4000, start=(0, 0))
    yield problem(WALK, rosenbrock, step=1.2, draws=4000, chains=8)
    yield problem(DRIFT, rosenbrock, step=0.5)
    yield problem(WALK, sc.Funnel(), step=2, draws=4000, chains=8)
    yield problem(FLIGHT, sc.Funnel(), neck, stats.norm.cdf(-5 / 3), step=0.3)
    # Six such leapfrogs are one whole swing across the ring, so the radius hardly changes.
    yield problem(FLIGHT, sc.Ring(), square, step=0.3)
    yield problem(WALK, RIDGE, step=1.2, chains=32, draws=600, start=(9, 9))
    yield problem(WALK, as_target(sc.TARGETS["peaked"]), step=0.8, chains=1)
    yield problem(WALK, as_target(sc.TARGETS["skewed"]), square, step=1.5, chains=1)


def functions() -> Iterator[Problem]:
    """Targets that are only Python functions, so that no grid knows where a chain should go."""

    def bell(dimension: int) -> sc.Target:
        return sc.Target(lambda z: -np.vecdot(z, z) / 2, dimension, gradient=np.negative)

    def pair(dimension: int, gap: float, odds: float) -> sc.Target:
        def log_p(z: Floats) -> Floats:
            far = np.log(odds) - np.vecdot(z - gap, z - gap) / 2
            return np.asarray(np.logaddexp(-np.vecdot(z, z) / 2, far))

        return sc.Target(log_p, dimension)

    def skewed(dimension: int) -> sc.Target:
        def log_normal(z: Floats) -> Floats:
            return np.asarray((-(np.log(z) ** 2) / 2 - np.log(z)).sum(axis=-1))

        return sc.Target(log_normal, dimension, bounds=[(0, np.inf)] * dimension)

    funnel = sc.Funnel()
    student = sc.Target(
        lambda z: -2 * np.log1p(z[..., 0] ** 2 / 3), 1, lambda z: -4 * z / (3 + z**2)
    )
    for dimension, step in (1, 1), (1, 3), (3, 1):
        yield problem(WALK, skewed(dimension), last, np.exp(0.5), step=step, draws=5000)
    yield problem(DRIFT, student, square, 3, step=1.2)
    yield problem(WALK, bell(3), last, 0, True, step=1.3)
    yield problem(DRIFT, bell(10), square, 1, True, step=1.1)
    yield problem(FLIGHT, bell(50), last, 0, True, step=0.25)
    for dimension, gap, odds in (1, 9, 1), (2, 7, 0.1), (5, 6, 1), (2, 3.5, 1):
        exact = gap * odds / (1 + odds)
        yield problem(WALK, pair(dimension, gap, odds), last, exact, step=1.5, draws=3000)
    yield problem(FLIGHT, sc.Target(funnel.log_density, 2, funnel.gradient), last, 0, step=0.3)
    yield problem(WALK, sc.Target(funnel.log_density, 2), last, 0, step=2, draws=4000, chains=8)


def few_states() -> Iterator[Problem]:
    def run(chain: sc.MarkovChain, seed: int) -> Running:
        return looks(chain.walk(3000, rng=seed).running(0))

    dice = np.random.default_rng(0)
    given: list[Any] = [[[0, 1, 0], [0, 0.1, 0.9], [0.6, 0.4, 0]], [[0.9, 0.1], [0.5, 0.5]]]
    traps: list[Any] = [[[0.98, 0.02], [0.02, 0.98]], [[0, 1, 0], [0.5, 0, 0.5], [0, 1, 0]]]
    drawn = [dice.dirichlet(np.full(n, 0.3), n) for n in (2, 3, 4, 5, 6, 6)]
    for place, matrix in enumerate([*given, *traps, *drawn]):
        chain = sc.MarkovChain(matrix)
        yield Problem(f"matrix {place}", chain.stationary[0], partial(run, chain), place < 2)


def families() -> list[Family]:
    return [
        Family("Metropolis, slices and tempering", walks, 100),
        Family("Langevin, HMC and NUTS", gradients, 100),
        Family("Kernels: modes, funnels, far starts", trapped, 200),
        Family("Kernels on Python functions", functions, 100),
        Family("A walk on a few states", few_states, 400),
    ]
