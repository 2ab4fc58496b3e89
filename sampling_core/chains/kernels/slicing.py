"""Slice sampling (Neal, 2003): draw a level under p, then a point at which p is above it."""

from functools import partial
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from sampling_core.chains.driver import Info, State, drive, first_state, run_size
from sampling_core.chains.target import Target, as_target
from sampling_core.chains.trace import ChainTrace
from sampling_core.checks import check_number
from sampling_core.randomness import streams
from sampling_core.type_aliases import Bools, Floats, Seed

MOST_WIDTHS = 64
"""Of an interval. They are shared out between its ends at random, which keeps the step fair."""
OUTWARD = np.array([[-1], [1]])
PILOT = 12
"""Sweeps that find a width, if none is given."""


class Search(NamedTuple):
    """One coordinate's update. An interval has the shape (2, chains)."""

    axis: int
    here: Floats
    level: Floats
    growing: list[Floats]
    tries: list[tuple[Floats, Floats, Bools]]
    """Each interval, the point that was tried in it, and whether that is on the slice."""


def slice_step(
    target: Target, state: State, rng: Generator, *, widths: Floats
) -> tuple[State, Info]:
    """One sweep of slice sampling, which updates each coordinate in turn."""
    chains, cost, searches = len(state.z), np.zeros(len(state.z), dtype=int), []
    for axis, width in enumerate(widths):
        # 1. sample a level uniformly between 0 and the density at z (here in logs)
        x, level = state.z[:, axis], state.log_p - rng.exponential(size=chains)
        offset, share = rng.random((2, chains))
        ends = x - width * offset + width * (OUTWARD > 0)  # 2. place an interval at random around z
        leftward = np.floor(MOST_WIDTHS * share)
        spare = np.array([leftward, MOST_WIDTHS - 1 - leftward])
        search = Search(axis, state.z, level, [ends], [])

        is_inside = spare > 0
        while is_inside.any():  # 3. step out: move each end until it is outside the slice
            cost += is_inside.sum(axis=0)
            is_inside &= _moved(target, state.z, axis, ends).log_p.reshape(2, -1) > level
            ends, spare = ends + width * OUTWARD * is_inside, spare - 1
            is_inside &= spare > 0
            search.growing.append(ends)

        is_seeking = np.full(chains, True)
        # 4. sample a point in the interval; if it is outside the slice, shrink the interval to it
        while is_seeking.any():
            cost += is_seeking
            tried = ends[0] + (ends[1] - ends[0]) * rng.random(chains)
            there = _moved(target, state.z, axis, tried)
            is_found = is_seeking & (there.log_p >= level)
            search.tries.append((ends, tried, is_found))
            state, is_seeking = there.where(is_found, state), is_seeking & ~is_found
            ends = np.where(OUTWARD * (tried - x) > 0, tried, ends)
        searches.append(search)
    return state, Info(searches, cost=cost)


def _moved(target: Target, z: Floats, axis: int, places: Floats) -> State:
    """With one coordinate replaced, once for each row of `places`."""
    moved = np.concatenate([z] * (places.size // len(z)))
    moved[:, axis] = places.ravel()
    return State(moved, target.log_p(moved))


def slice_sample(
    target: Target | Any,
    *,
    draws: int,
    chains: int = 4,
    width: float | None = None,
    start: ArrayLike | None = None,
    rng: Seed = None,
) -> ChainTrace:
    """Run slice sampling, with intervals that start at the given `width`.

    Every width gives the correct distribution, but a poor choice is slow. If no width is given, a
    few trial sweeps choose one.
    """
    target = as_target(target)
    draws, chains = run_size(target, draws, chains)
    check_number(1 if width is None else width, "The width", 1e-12, 1e12)
    for_starts, for_pilot, for_steps = streams(rng, 3)
    state = first_state(target, start, chains, for_starts)
    widths = np.full(target.dimension, float(width or 1))
    with np.errstate(all="ignore"):
        for _ in range(0 if width else PILOT):
            before, (state, _) = state, slice_step(target, state, for_pilot, widths=widths)
            widths = (widths + 5 * abs(state.z - before.z).mean(axis=0)) / 2
    kernels = repeat(partial(slice_step, widths=widths), draws)
    return ChainTrace.of(target, *drive(target, state, kernels, for_steps))
