"""Tempered sequential Monte Carlo: the particle filter, on a path of densities from q to p.

Stage β has the density q^(1 − β) p^β. The mean weight of a stage estimates the ratio of its area to
that of the stage before, and q has area 1. So the product of the ratios estimates Z.
"""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from sampling_core.chains.driver import State
from sampling_core.chains.kernels.hastings import metropolis_step, walk
from sampling_core.chains.target import Target, as_target
from sampling_core.checks import check_number, whole_number
from sampling_core.densities.inputs import Distribution, support_of
from sampling_core.densities.statistic import Statistic
from sampling_core.errors import InputError
from sampling_core.estimates import ALL_FOUND, Estimate, Running
from sampling_core.functions import check_function
from sampling_core.logs import log_sum
from sampling_core.particles.filter import particle_filter
from sampling_core.particles.trace import FilterTrace
from sampling_core.results.formulas import for_each_coordinate, of_points
from sampling_core.results.trace import Trace, Variable, coordinates
from sampling_core.type_aliases import Floats, Seed

LEAST_WORTH = 10
MISSED = "the starting distribution q almost never samples an important part of the target"


@dataclass(frozen=True)
class Bridge:
    """A sequence of densities from q to the target, written as a model for the particle filter.

    The stage with exponent β has the unnormalised density q^(1 − β) p̃^β. The "observations" are
    the increases in β, and each particle is one row of an array.
    """

    target: Target
    q: Distribution
    betas: Floats
    moves: int
    step: float | None

    def log_q(self, z: Floats) -> Floats:
        return np.asarray(self.q.logpdf(z).sum(axis=1))

    def log_stage(self, z: Floats, beta: float) -> Floats:
        return (1 - beta) * self.log_q(z) + beta * self.target.log_p(z)

    def start(self, n: int, rng: Generator) -> Floats:
        return np.asarray(self.q.rvs(size=(n, self.target.dimension), random_state=rng))

    @np.errstate(all="ignore")
    def move(self, particles: Floats, step: int, rng: Generator) -> Floats:
        """Metropolis updates separate the copies, and leave the current density invariant."""
        stage = Target(lambda z: self.log_stage(z, self.betas[step]), self.target.dimension)
        state = State(particles, stage.log_p(particles))
        quartiles = np.quantile(particles, [0.25, 0.75], axis=0)
        spread = (quartiles[1] - quartiles[0]) / self.target.dimension**0.5
        # Vary the step size: a large one suits a single mode, and a small one suits several modes.
        for move in range(self.moves):
            size = np.asarray(self.step or spread / 3 ** (move % 3))
            state, _ = metropolis_step(stage, state, rng, propose=walk, step=size)
        return np.asarray(state.z)

    @np.errstate(all="ignore")
    def weigh(self, particles: Floats, rise: float) -> Floats:
        return rise * (self.target.log_p(particles) - self.log_q(particles))


@dataclass(frozen=True, repr=False)
class TemperedRun(Trace):
    bridge: Bridge
    run: FilterTrace

    @property
    def samples(self) -> Floats:
        """(n, dimension). Together with their `log_weights`, they represent the target."""
        return np.asarray(self.run.samples)

    @property
    def log_weights(self) -> Floats:
        return self.run.log_weights

    @property
    def variables(self) -> list[Variable]:
        return coordinates(self.samples[None], self.bridge.target.variable_names, self.log_weights)

    @property
    def log_z(self) -> float:
        return self.run.log_likelihood

    @property
    def running_log_z(self) -> Running:
        return self._judged(self.run.running_log_likelihood)

    @property
    @np.errstate(over="ignore")
    def running_z(self) -> Running:
        """The normalising constant of each stage. The last one is Z."""
        logs = self.running_log_z
        areas, r = np.exp(logs.value), logs.error
        return replace(logs, value=areas, error=areas * r * (1 + r / 2)).withhold(
            "Z is too large or too small to store as a float, so use running_log_z",
            abs(logs.value) > 700,
        )

    def running(self, f: Statistic) -> Running:
        """E[f(z)] at each stage. The last is under p."""
        return self._judged(self.run.running(of_points(f, self.bridge.target.variable_names)))

    def estimate(self, f: Statistic, **options: Any) -> Estimate[Any]:
        names = self.bridge.target.variable_names
        return for_each_coordinate(f, names, partial(super().estimate, **options))

    @np.errstate(all="ignore")
    def _judged(self, estimate: Running) -> Running:
        """Where quadrature knows p, it can tell of a part that no rerun would have found."""
        target = self.bridge.target
        if target.grid is None:
            return replace(estimate, assumes=ALL_FOUND)
        z, chances = target.nodes()
        log_weights = target.log_p(z) - self.bridge.log_q(z)
        log_z = -log_sum(np.log(chances) - target.log_p(z) + self.bridge.log_q(z))
        is_remote = log_weights - log_z > np.log(self.run.n / LEAST_WORTH)
        is_missed = chances[is_remote].sum() > 1 / self.run.n**0.5 / 2
        return replace(estimate, assumes="").withhold(MISSED, is_missed)


def tempered_smc(
    target: Target | Any,
    q: Distribution,
    *,
    n: int,
    stages: int = 10,
    moves: int = 3,
    step: float | None = None,
    rng: Seed = None,
) -> TemperedRun:
    """Tempered sequential Monte Carlo, with n particles that start from q.

    q is a SciPy distribution, and each coordinate is sampled from it. If no `step` is given, the
    step size is chosen from the particles, which biases the estimate of Z by about 1/n.
    """
    if step is not None:
        check_number(step, "The step size", 1e-100, 1e100)
    target, (low, high) = as_target(target), support_of(q, "start q")
    bounds = np.array([[-np.inf, np.inf]]) if target.bounds is None else target.bounds
    if bounds.min() < low or bounds.max() > high:
        raise InputError(
            "The starting distribution q does not cover the target: no particle could start in "
            "some parts of it. Make q wider."
        )
    check_function(target.log_density, np.full(target.dimension, q.median()), "The log density", ())
    stages = whole_number(stages, "The number of stages", 1, 10_000)
    betas = np.linspace(0, 1, stages + 1) ** 2  # The first rises change the density most.
    bridge = Bridge(target, q, betas, whole_number(moves, "The number of moves", 0, 1000), step)
    return TemperedRun(bridge, particle_filter(bridge, np.diff(betas), n=n, rng=rng))
