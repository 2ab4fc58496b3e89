"""Three samplers that propose from the prior: ancestral, rejection and importance sampling."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from sampling_core.errors import InputError
from sampling_core.estimates import LEAST_DRAWS, Estimate, counted_share
from sampling_core.logs import effective_size
from sampling_core.models.model import Model
from sampling_core.models.simulate import check_proper, simulate, simulate_prior
from sampling_core.models.trace import ModelTrace
from sampling_core.type_aliases import Floats, Ints

BATCH, SHOWN = 128, 200
"""Rows are simulated in batches. The first batch is kept for the first samples, to be shown."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Matching(ModelTrace):
    matched: Ints
    """For each proposal, the number of simulated values before the first that differs."""
    simulated: Floats

    @property
    def acceptance(self) -> Estimate[float]:
        """This estimates the probability of the data."""
        return counted_share(np.count_nonzero(self.matched == self.model.rows), len(self.matched))


def ancestral(model: Model, n: int, rng: Generator) -> ModelTrace:
    """Sample from the prior. The data play no part."""
    points, log_weights, report = _proposals(model, n, rng)
    words = f"These {n:,} samples come from the prior, so they ignore the data."
    return ModelTrace(
        model=model,
        method="ancestral",
        samples=points[None],
        log_weights=log_weights,
        report=[words, *report],
    )


def importance(model: Model, n: int, rng: Generator) -> ModelTrace:
    """Sample from the prior, and weight each sample by its likelihood."""
    points, log_weights, report = _proposals(model, n, rng)  # 1. sample from the prior
    log_weights = log_weights + model.log_likelihood(points)  # 2. weight by the likelihood
    words = (
        f"{n:,} samples from the prior were weighted by the likelihood. Their effective sample "
        f"size is {(ess := effective_size(log_weights)):,.1f}."
    )
    if ess < LEAST_DRAWS:
        words += " That is so few that the means, sds and quantiles may all be far from the truth."
    return ModelTrace(
        model=model,
        method="importance",
        samples=points[None],
        log_weights=log_weights,
        report=[words, *report],
    )


def rejection(model: Model, n: int, rng: Generator) -> Matching:
    """Sample from the prior, simulate data, and accept the sample if they equal the real data."""
    _check_discrete(model)
    points, _, report = _proposals(model, n, rng)  # 1. sample from the prior
    alive, matched, shown = np.arange(n), np.zeros(n, dtype=int), list[Floats]()
    for observed in model.observed:
        data = model.data_of(observed)
        for first in range(0, observed.size, BATCH):
            if not len(alive):
                break
            batch = slice(first, first + BATCH)
            simulated = simulate(model, observed, points[alive], rng, observed.rows[batch])  # 2.
            agrees = np.logical_and.accumulate(simulated == data[batch], axis=1)
            matched[alive] += agrees.sum(axis=1)
            alive = alive[agrees[:, -1]]  # 3. reject a sample as soon as one value differs
            shown = shown or [simulated[:SHOWN]]
    words = (
        f"Of {n:,} samples from the prior, {len(alive):,} reproduced the data and were accepted."
    )
    return Matching(
        model=model,
        method="rejection",
        samples=points[None],
        log_weights=np.where(matched == model.rows, 0, -np.inf),
        matched=matched,
        simulated=shown[0],
        report=[words, *report],
    )


def _check_discrete(model: Model) -> None:
    if not model.observed:
        raise InputError(
            "Rejection sampling compares simulated data with real data. Add some data."
        )
    for each in model.observed:
        if not each.family.is_discrete:
            raise InputError(
                f"{each.shown} is continuous, so a simulated value has probability 0 of being "
                "equal to the observed one, and every sample would be rejected. Use importance "
                "sampling, which weights each sample by the likelihood."
            )


def _proposals(model: Model, n: int, rng: Generator) -> tuple[Floats, Floats, list[str]]:
    """The prior is cut off where a distribution would have an impossible parameter."""
    check_proper(model)
    points = simulate_prior(model, n, rng)
    is_impossible = np.isnan(points).any(axis=1)
    words = (
        f"{is_impossible.sum():,} samples were left out, because they gave some distribution an "
        "impossible parameter, such as a negative standard deviation."
    )
    log_weights = np.where(is_impossible, -np.inf, 0)
    return (
        np.nan_to_num(points).clip(-1e100, 1e100),
        log_weights,
        [words] * bool(is_impossible.any()),
    )
