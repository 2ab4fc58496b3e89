"""Heating a target flattens it: p to a power β below 1 has shallower valleys."""

from dataclasses import dataclass
from functools import partial
from itertools import cycle, islice
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from sampling_core.chains.doubts import NO_FIXED_TARGET
from sampling_core.chains.driver import Info, State, drive, first_state, run_size, step_sizes
from sampling_core.chains.kernels.hastings import Decision, metropolis_step, walk
from sampling_core.chains.target import Target, as_target
from sampling_core.chains.trace import ChainTrace
from sampling_core.checks import check_number, check_size, whole_number
from sampling_core.randomness import streams
from sampling_core.type_aliases import Bools, Floats, Ints, Seed


class Swap(NamedTuple):
    decision: Decision
    walked: Floats
    """The points before any swap."""
    colder: Ints
    ratio: Floats
    u: Floats
    swapped: Bools


def tempering_step(
    target: Target, state: State, rng: Generator, *, beta: Floats, step: Floats, colder: Ints
) -> tuple[State, Info]:
    """One iteration of parallel tempering. Each row of the state is a chain with its own β.

    Each row in `colder` proposes to swap states with the next row, which is one level hotter.
    """
    # 1. make one Metropolis update at every temperature
    state, info = metropolis_step(target, state, rng, propose=walk, step=step, beta=beta)
    hotter = colder + 1
    ratio = np.exp((beta[colder] - beta[hotter]) * (state.log_p[hotter] - state.log_p[colder]))
    u = rng.random(len(colder))
    swapped = u < ratio  # 2. accept or reject each swap, like any other proposal
    rows = np.arange(len(beta))
    rows[colder] += swapped
    rows[hotter] -= swapped
    swap = Swap(info.detail, state.z, colder, ratio, u, swapped)
    return State(state.z[rows], state.log_p[rows]), Info(swap, info.ratio, info.accepted)


@dataclass(frozen=True, kw_only=True, repr=False)
class TemperedTrace(ChainTrace):
    """Its chains are those at β = 1."""

    betas: Floats
    ladder: Floats
    """(levels, draws + 1, dimension): the first chain, and its hotter companions."""


def tempering(
    target: Target | Any,
    *,
    draws: int,
    chains: int = 4,
    step: float = 1,
    levels: int = 4,
    hottest: float = 0.02,
    start: ArrayLike | None = None,
    rng: Seed = None,
) -> TemperedTrace:
    """Parallel tempering, with inverse temperatures β from 1 down to `hottest`.

    A hotter level has a flatter target, so it uses a larger step size.
    """
    target = as_target(target)
    draws, chains = run_size(target, draws, chains)
    levels = whole_number(levels, "The number of levels", 1, 100)
    check_number(hottest, "The hottest β", 1e-6, 1)
    check_size(levels * chains * draws * target.dimension)
    betas, (for_starts, for_steps) = np.geomspace(1, hottest, levels), streams(rng, 2)
    beta, level = np.tile(betas, chains), np.tile(np.arange(levels), chains)
    step_at = partial(
        tempering_step,
        beta=beta,
        step=step_sizes(step, 1, target.dimension) / np.sqrt(beta)[:, None],
    )
    pairs = [np.flatnonzero((level % 2 == odd) & (level < levels - 1)) for odd in (0, 1)]
    kernels = islice(cycle([partial(step_at, colder=each) for each in pairs]), draws)
    z, log_p, _ = first_state(target, start, chains, for_starts)
    path, info = drive(target, State(z.repeat(levels, 0), log_p.repeat(levels)), kernels, for_steps)
    cold = slice(None, None, levels)
    info = Info(
        info.detail, info.ratio[:, cold], info.accepted[:, cold], info.diverged, info.cost * levels
    )
    ladder = path[:, :levels].swapaxes(0, 1)
    return TemperedTrace.of(target, path[:, cold], info, betas=betas, ladder=ladder)


@dataclass(frozen=True, kw_only=True, repr=False)
class AnnealedTrace(ChainTrace):
    betas: Floats
    """The inverse temperature at each iteration."""

    @property
    def best(self) -> Floats:
        """The point with the highest density that any chain has visited."""
        points = self.states.reshape(-1, self.target.dimension)
        return np.asarray(points[self.target.log_p(points).argmax()])


def anneal(
    target: Target | Any,
    *,
    draws: int,
    chains: int = 4,
    step: float = 1,
    hottest: float = 0.05,
    coldest: float = 200,
    start: ArrayLike | None = None,
    rng: Seed = None,
) -> AnnealedTrace:
    """Simulated annealing, which searches for the highest mode of the target.

    It runs Metropolis while the inverse temperature β grows by the same factor at each iteration.
    """
    target = as_target(target)
    draws, chains = run_size(target, draws, chains)
    check_number(hottest, "The hottest β", 1e-6, 1e6)
    check_number(coldest, "The coldest β", hottest, 1e6)
    betas, (for_starts, for_steps) = np.geomspace(hottest, coldest, draws), streams(rng, 2)
    sizes = step_sizes(step, chains, target.dimension)
    kernels = (partial(metropolis_step, propose=walk, step=sizes / b**0.5, beta=b) for b in betas)
    path, info = drive(target, first_state(target, start, chains, for_starts), kernels, for_steps)
    return AnnealedTrace.of(target, path, info, betas=betas, fault=NO_FIXED_TARGET)
