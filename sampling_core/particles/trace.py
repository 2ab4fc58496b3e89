"""What a filter did, and its estimates.

Particles share ancestors, so their own scatter says little. An error bar comes from the scatter of
reruns on other random numbers. They are made only when one is asked for.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from sampling_core.densities.statistic import Statistic, as_function
from sampling_core.errors import InputError
from sampling_core.estimates import ALIKE, ALL_FOUND, Estimate, Running
from sampling_core.functions import check_pointwise
from sampling_core.particles.steps import ParticlesDied, Step
from sampling_core.randomness import rewound
from sampling_core.results.formulas import for_each_coordinate, of_points, plain_names
from sampling_core.results.trace import Trace, Variable, coordinates, numbered
from sampling_core.type_aliases import Floats, Ints

RERUNS = 16
WIDENING = 1.09
"""Student's t over the Gaussian, at 95%, for so few reruns."""
LEAST_ESS, RECENT, MOST_DISCORD = 20, 20, 0.6
FEW_PARTICLES = "the effective sample size of the particles has been too small"
DISCORD = "repeated runs with different random numbers disagree too much"
RARE_STATES = "the estimate depends on states that very few particles reach"
FEW_STATES = 10
"""A summary has a row for each state up to so many. Each row reruns the filter."""


@dataclass(frozen=True, repr=False)
class FilterTrace(Trace):
    model: Any
    observations: Sequence[Any]
    filtered: Floats
    """For each observation: each state's probability in a hidden Markov model, or else the mean."""
    ess: Floats
    log_ratios: Floats
    """The log probability of each observation, given the observations before it."""
    steps: Sequence[Step] = field(repr=False)
    """Those of a long run stop early."""
    last: Step = field(repr=False)
    _run: Callable[[Sequence[Generator]], Iterator[Step]] = field(repr=False)
    _rngs: Sequence[Generator] = field(repr=False)
    _known: dict[Statistic, tuple[Running, Running]] = field(default_factory=dict, repr=False)

    @property
    def n(self) -> int:
        return len(self.last.particles)

    @property
    def samples(self) -> Any:
        """The last particles. With their `log_weights`, they represent the last state."""
        return self.last.particles

    @property
    def log_weights(self) -> Floats:
        return self.last.weights.logs

    @property
    def variables(self) -> list[Variable]:
        states = len(getattr(self.model, "emission", ()))
        if 0 < states <= FEW_STATES:
            return [Variable("z", self.samples[None], numbered(states), self.log_weights)]
        return coordinates(self.samples.reshape(1, self.n, -1), self._names, self.log_weights)

    @property
    def _names(self) -> list[str]:
        return plain_names(self.samples[0].size)

    @property
    def log_likelihood(self) -> float:
        """Of all the observations. Its exponential is unbiased."""
        return float(self.log_ratios.sum())

    @property
    def uniforms(self) -> Floats:
        """(steps, n): in a hidden Markov model, the number that started or moved each particle."""
        return rewound(self._rngs[0]).random((len(self.steps), self.n))

    @property
    def last_heirs(self) -> Ints:
        """(steps, n): the last of the kept steps at which each particle has a descendant."""
        last = np.arange(len(self.steps))[:, None].repeat(self.n, axis=1)
        for step in reversed(range(len(self.steps) - 1)):
            np.maximum.at(last[step], self.steps[step].parents, last[step + 1])
        return last

    def running(self, f: Statistic = np.asarray) -> Running:
        """E[f(state)] given the observations so far, after each of them."""
        return self._estimates(f)[0]

    def estimate(self, f: Statistic = np.asarray, **options: Any) -> Estimate[Any]:
        return for_each_coordinate(f, self._names, partial(super().estimate, **options))

    @property
    def running_log_likelihood(self) -> Running:
        return self._estimates(next(iter(self._known), _first_coordinate))[1]

    def _estimates(self, f: Statistic) -> tuple[Running, Running]:
        if f not in self._known:
            function = of_points(f, self._names) if isinstance(f, str) else None
            self._known[f] = self._judged(
                lambda x: function(x.reshape(len(x), -1)) if function else as_function(f)(x)
            )
        return self._known[f]

    @np.errstate(invalid="ignore")
    def _judged(self, f: Callable[[Any], Any]) -> tuple[Running, Running]:
        check_pointwise(f, self.samples[:: self.n // 8 + 1], "f")
        others = rewound(self._rngs[2])
        runs = [[rewound(rng) for rng in self._rngs[:2]], *[[others, others]] * RERUNS]
        means, ess, log_ratios, reach = np.array([self._tally(f, r) for r in runs]).T.swapaxes(1, 2)
        logs = log_ratios.cumsum(axis=1)
        recent = logs - np.pad(logs, [(0, 0), (RECENT, 0)])[:, :-RECENT]
        is_thin = ~(np.median(ess, axis=0) >= LEAST_ESS)
        was_thin = np.convolve(is_thin, np.ones(RECENT))[: len(is_thin)] > 0

        # One imagined particle, as far off as any, stands for those that no rerun has met.
        imagined = reach.max(axis=0) / np.median(ess, axis=0)
        mean = (
            Estimate(means[0], np.hypot(_scatter(means), imagined))
            .withhold(ALIKE, ~(reach.max(axis=0) > 1e-12 * abs(means[0])))
            .withhold(DISCORD, ~(_scatter(recent) <= MOST_DISCORD))
            .withhold(FEW_PARTICLES, was_thin)
        )
        r = _scatter(logs)  # The log of an unbiased estimate is too low by r²/2.
        likelihood = (
            Estimate(logs[0], np.hypot(r, r * r / 2))
            .withhold(ALIKE, r < 1e-12)
            .withhold(DISCORD, ~(r <= 1))
            .withhold(FEW_PARTICLES, np.logical_or.accumulate(is_thin))
        )
        if out_of_reach := getattr(self.model, "out_of_reach", None):
            of_mean, of_log = out_of_reach(self.observations, self.n, f)
            mean = mean.withhold(RARE_STATES, ~(of_mean <= mean.error) & (mean.reasons == ""))
            is_missed = ~(of_log <= likelihood.error) & (likelihood.reasons == "")
            return mean, likelihood.withhold(RARE_STATES, is_missed)
        return replace(mean, assumes=ALL_FOUND), replace(likelihood, assumes=ALL_FOUND)

    def _tally(self, f: Callable[[Any], Any], rngs: Sequence[Generator]) -> Floats:
        """(observations, 4), with NaN from where a rerun died."""
        rows = np.full((len(self.ess), 4), np.nan)
        with suppress(ParticlesDied):
            for row, (particles, weights, _) in zip(rows, self._run(rngs), strict=True):
                try:
                    values = np.asarray(f(particles), dtype=float)
                except (TypeError, ValueError):
                    values = np.empty(0)
                if values.shape != (self.n,) or not np.isfinite(mean := weights.shares @ values):
                    raise InputError(
                        "f must give one finite number per particle, as lambda x: x == 0 does, or "
                        "lambda x: x[:, 0] where a particle is a row."
                    )
                row[:] = mean, weights.ess, weights.log_total, abs(values - mean).max()
        return rows


def _scatter(runs: Floats) -> Floats:
    return np.asarray(WIDENING * runs[1:].std(axis=0, ddof=1))


def _first_coordinate(particles: Any) -> Any:
    return particles.reshape(len(particles), -1)[:, 0]
