"""Markov chains on densities, on the Ising lattice and on independent sets."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy import signal, stats

import sampling_core as sc
from benchmarks.coverage.tally import Family, Problem, looks, steps
from sampling_core.chains.diagnostics import running_chain_mean
from sampling_core.chains.ising import exact_magnetisation
from sampling_core.chains.rivals import importance_rival, rejection_rival
from sampling_core.chains.targets import JointTarget
from sampling_core.estimates import Running
from sampling_core.type_aliases import Floats

MOMENTS: dict[str, Callable[[Floats], Floats]] = {
    "z₁": lambda z: z[..., 0],
    "z₁z₂": lambda z: z[..., 0] * z[..., 1],
    "z₁ > 2.5": lambda z: 1.0 * (z[..., 0] > 2.5),
    "z₁, or 100 more past 3": lambda z: z[..., 0] + 100 * (z[..., 0] > 3),
    "exp(2z₁)": lambda z: np.exp(2 * z[..., 0]),
}


def gibbs(
    target: JointTarget, f: str, exact: float, ordinary: bool, burn_in: int = 0, **how: Any
) -> Problem:
    def run(seed: int) -> Running:
        trace = sc.gibbs_sample(target, rng=seed, **how)
        # A page measures autocorrelation this seldom, and steps in between rely on it.
        kept = how["sweeps"] - burn_in
        return looks(trace.running(MOMENTS[f], burn_in=burn_in, checks=[kept // 9, kept // 3]))

    return Problem(f"{type(target).__name__}, {f}, {how}", exact, run, ordinary)


def moments(target: JointTarget, ordinary: bool, **how: Any) -> Iterator[Problem]:
    yield gibbs(target, "z₁", target.mean, ordinary, **how)
    yield gibbs(target, "z₁z₂", target.cross_moment, ordinary, **how)


def healthy() -> Iterator[Problem]:
    gaussian = sc.CorrelatedGaussian
    yield from moments(gaussian(0.8), True, sweeps=1000, chains=1)
    yield from moments(gaussian(-0.5), True, sweeps=1000, chains=4)
    yield from moments(gaussian(0.9), True, sweeps=500, chains=4, burn_in=20)
    yield from moments(gaussian(0.9), True, sweeps=1000, chains=4)
    yield from moments(gaussian(0.6, 10), True, sweeps=1000, chains=1)
    yield from moments(sc.Banana(), True, sweeps=2000, chains=1)
    yield from moments(sc.TwoModes(1.5), True, sweeps=2000, chains=2)


def trapped() -> Iterator[Problem]:
    gaussian = sc.CorrelatedGaussian
    yield from moments(gaussian(0.99), False, sweeps=12_000, chains=1)
    for offset in (2, 2.5, 4):
        yield from moments(sc.TwoModes(offset), False, sweeps=4000, chains=1)
    for start, burn_in in (2.5, 0), (2.5, 10), (12, 10):
        one_start = {"sweeps": 300, "chains": 32, "start": (start, start), "burn_in": burn_in}
        yield from moments(gaussian(0.9), False, **one_start)
    for f, exact in ("z₁ > 2.5", stats.norm.sf(2.5)), ("exp(2z₁)", np.exp(2)):
        yield gibbs(gaussian(0.8), f, exact, False, sweeps=5000, chains=2)
    jackpot = 100 * stats.norm.sf(3)
    yield gibbs(gaussian(0.5), "z₁, or 100 more past 3", jackpot, False, sweeps=10_000, chains=4)


def bare_numbers() -> Iterator[Problem]:
    """`chain_estimate` with no help from theory, on an autoregressive chain of variance 1."""

    def run(f: str, memory: float, seed: int) -> Running:
        noise = np.random.default_rng(seed).standard_normal(5200) * np.sqrt(1 - memory**2)
        z = signal.lfilter([1], [1, -memory], noise)[200:, None]
        return looks(running_chain_mean(MOMENTS[f](z), checks=steps(len(z))))

    for memory in (0, 0.5, 0.9, 0.96):
        for f, exact in ("z₁", 0), ("z₁ > 2.5", stats.norm.sf(2.5)), ("exp(2z₁)", np.exp(2)):
            ordinary = f == "z₁" and memory < 0.95
            yield Problem(f"memory {memory}, {f}", exact, partial(run, f, memory), ordinary)


def rivals() -> Iterator[Problem]:
    def run(sampler: Any, target: sc.CorrelatedGaussian, seed: int) -> Running:
        return looks(sampler(target, n=2000, rng=seed).running(MOMENTS["z₁z₂"]))

    for sampler in (rejection_rival, importance_rival):
        for rho, dimensions in (0.1, 3), (0.2, 2), (0.25, 5), (0.45, 2), (0.6, 10):
            each = partial(run, sampler, sc.CorrelatedGaussian(rho, dimensions))
            yield Problem(f"{sampler.__name__}, {rho} in {dimensions}", rho, each, rho <= 0.2)


def lattices() -> Iterator[Problem]:
    def small(beta: float, sweeps: int, seed: int) -> Running:
        return looks(sc.ising_gibbs(4, beta, sweeps=sweeps, rng=seed).running(checks=steps(sweeps)))

    def large(beta: float, seed: int) -> Running:
        runs = [
            sc.ising_gibbs(64, beta, sweeps=1000, start=start, rng=2 * seed + i)
            for i, start in enumerate(("up", "random"))
        ]
        sizes = np.abs([run.magnetisation[250:] for run in runs])
        return looks(running_chain_mean(sizes, checks=steps(750)))

    def flips(seed: int) -> Running:
        chain = sc.flip_chain(16, sc.grid_edges(4), steps=20_000, rng=seed)
        return looks(chain.running_size(steps(20_000)))

    for beta, sweeps in (0.1, 500), (0.3, 500), (0.4, 1000), (0.5, 5000), (0.6, 10_000):
        m, chances = exact_magnetisation(beta)
        yield Problem(f"4×4 at {beta}", abs(m) @ chances, partial(small, beta, sweeps), True)
    # This cold, a lattice of 64×64 is as good as infinite.
    yield Problem("64×64 at 0.6", sc.infinite_magnetisation(0.6), partial(large, 0.6))
    yield Problem("flips", sc.flip_law(16, sc.grid_edges(4)).sets.sum(axis=1).mean(), flips, True)


def families() -> list[Family]:
    return [
        Family("Gibbs on densities", healthy, 300),
        Family("Gibbs: ridges, modes, far starts, rare events", trapped, 200),
        Family("A chain given as plain numbers", bare_numbers, 400),
        Family("Rejection and importance beside Gibbs", rivals, 500),
        Family("Ising lattice and flips", lattices, 200),
    ]
