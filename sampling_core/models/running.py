"""Runs chains until they have mixed, or until it is plain that they will not."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from sampling_core.chains.diagnostics import LARGEST_RHAT
from sampling_core.chains.doubts import DIVERGED
from sampling_core.checks import MAX_NUMBERS
from sampling_core.estimates import LEAST_DRAWS, draws_for_skew
from sampling_core.models import advice, doubts
from sampling_core.models.convergence import has_heavy_tails, mixing
from sampling_core.models.doubts import Fault
from sampling_core.models.posterior import Posterior
from sampling_core.models.starts import prior_points
from sampling_core.models.unexplored import unexplored
from sampling_core.type_aliases import Bools, Floats, Progress

RHAT, FIRST_DRAWS = 1.01, 200
Advance = Callable[[int], tuple[Floats, Bools]]
"""Continues the chains: their coordinates and divergences, with the iterations on axis 0."""


@dataclass(frozen=True)
class Goal:
    ess: float
    draws: int | None
    """A fixed length for each chain, in place of the ESS."""
    progress: Progress


class Outcome(NamedTuple):
    samples: Floats
    diverged: Bools
    fault: Fault | None
    is_done: bool
    words: str


def run_until(
    posterior: Posterior,
    advance: Advance,
    goal: Goal,
    most: int,
    rng: Generator,
    *,
    ends_at_divergence: bool = False,
    from_prior: Floats | None = None,
) -> Outcome:
    """`most` is the limit on each chain's length, for an ESS of 400."""
    model, (z, diverged) = posterior.model, advance(goal.draws or FIRST_DRAWS)
    most = min(int(most * max(goal.ess / 400, 1)), MAX_NUMBERS // (4 * z[0].size))
    is_improper = doubts.improper(posterior, z[-1])
    while True:
        fault = is_improper or doubts.funnel(posterior, z.reshape(-1, model.dimension), rng)
        samples = posterior.values(z.swapaxes(0, 1))
        series = np.fmin(np.fmax(samples.transpose(2, 0, 1), -1e100), 1e100, order="C")
        ess, rhat = mixing(series)
        # The data may leave a discrete parameter only one value. A continuous one must move.
        rhat = np.where(np.isnan(rhat), np.where(posterior.is_discrete, 1, np.inf), rhat)
        # An indicator that is seldom 1 is skewed too, but the run need not wait for it.
        is_indicator = posterior.is_discrete & (np.ptp(series, axis=(1, 2)) < 10)
        needed = np.where(is_indicator, goal.ess, _ess_needed(series, goal.ess))
        shortfall = max((needed / ess).max(), (rhat.max() - 1) / (RHAT - 1))
        is_hopeless = len(z) >= most / 8 and shortfall * len(z) > 4 * most
        is_faulty = fault or (ends_at_divergence and diverged.any())
        if shortfall < 1 or goal.draws or len(z) >= most or is_hopeless or is_faulty:
            break
        goal.progress(0.1 + 0.9 * max(1 / shortfall, len(z) / most))
        more = advance(min(round(len(z) * np.clip(1.2 * shortfall - 1, 0.3, 2)), most - len(z)))
        z, diverged = np.concatenate([z, more[0]]), np.concatenate([diverged, more[1]])

    slowest, apart = (model.names[i] for i in (ess.argmin(), rhat.argmax()))
    figures = (
        f"Among the parameters, the smallest effective sample size (ESS) is {ess.min():,.0f}, for "
        f"{slowest}, and the largest R-hat is {rhat.max():.3f}, for {apart}."
    )
    is_done = bool(ess.min() >= goal.ess and rhat.max() < RHAT)
    words = f"{z.shape[1]} chains took {len(z):,} samples each after the warm-up. {figures}"
    if goal.draws and not (is_done or is_faulty):
        words += (
            f" Take more samples, to reach an ESS of {goal.ess:,.0f} and an R-hat under {RHAT}."
        )
    if not (is_done or goal.draws or is_faulty):
        words += (
            f" The run stopped before every ESS was {goal.ess:,.0f} and every R-hat was under "
            f"{RHAT}, because that would take more than {most:,} samples in each chain."
        )
    points = z.reshape(-1, model.dimension)
    if not fault and rhat.max() > LARGEST_RHAT:
        fault = Fault(
            f"the chains disagree about {apart}", advice.on_mixing(posterior, points, apart)
        )
    if not fault and diverged.any():
        fault = Fault(DIVERGED, _SHARP.format(count=diverged.sum()))
    if not fault and ess.min() < LEAST_DRAWS:
        fault = Fault(f"{slowest} mixes too slowly", advice.on_mixing(posterior, points, slowest))
    if not fault:
        from_prior = prior_points(model, rng) if from_prior is None else from_prior
        fault = unexplored(posterior, points, from_prior, rng)
    if fault:
        fault = advice.exact_fit(posterior, z[-1]) or fault
    return Outcome(samples, diverged.T, fault, is_done, words)


_SHARP = (
    "In {count:,} of the iterations, the trajectory met a region where the posterior is too "
    "sharply curved for the step size. The samples may miss that region. Narrower priors, or "
    "another parameterisation, may remove it."
)


def _ess_needed(series: Floats, least: float) -> Floats:
    """A skewed parameter needs more for an error bar, unless its tails rule one out."""
    flat = series.reshape(len(series), -1)
    centred = flat - flat.mean(axis=1, keepdims=True)
    skew = (
        np.vecdot(centred**2, centred) / np.vecdot(centred, centred) ** 1.5 * flat.shape[1] ** 0.5
    )
    needed = np.fmax(np.minimum(1.5 * draws_for_skew(skew), 3000), least)
    if (is_more := needed > least).any():
        needed[is_more] = np.where(has_heavy_tails(series[is_more]), least, needed[is_more])
    return np.asarray(needed)
