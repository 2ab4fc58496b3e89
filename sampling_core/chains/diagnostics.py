"""How far to trust an average over correlated draws. NaN stands for "undefined"."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Generic, cast

import numpy as np
from numpy.typing import ArrayLike

from sampling_core.checks import finite_array, whole_number
from sampling_core.errors import InputError
from sampling_core.estimates import (
    ALL_FOUND,
    LEAST_DRAWS,
    Estimate,
    V,
    draws_for_skew,
    log_spaced,
    needs_about,
    running_moments,
)
from sampling_core.type_aliases import Floats

FEWEST_DRAWS = 8
SPARE_ESS = 20
LARGEST_RHAT = 1.05
TOO_FEW_SWEEPS = "the chain has not run for long enough"
DISAGREE = "the chains disagree with each other, so they may not have converged"
CONSTANT = "a chain has given the same value in every sample so far"


@dataclass(frozen=True, kw_only=True, repr=False)
class ChainEstimate(Estimate[V], Generic[V]):
    """An estimate from Markov chains, with its effective sample size (ESS) and R-hat.

    The standard error is sd / √(ESS − 20). Subtracting 20 allows for the fact that the ESS is
    itself an estimate, which is inaccurate when it is small.
    """

    naive_error: V
    """sd / √N, which would be the standard error if the samples were independent."""
    ess: V
    rhat: V


def arviz() -> Any:
    # Imported on first use: it takes 0.2 s, which users of the other samplers need not pay.
    from arviz_stats.base import array_stats

    return array_stats


def chain_estimate(
    values: ArrayLike, *, sweeps_needed: float | None = None
) -> ChainEstimate[float]:
    """The mean of `values`, with its standard error, effective sample size (ESS) and split R-hat.

    `values` has the shape (iterations,) or (chains, iterations). Give `sweeps_needed` if theory
    says how long a chain must be. Otherwise the run's own ESS decides whether it is long enough,
    and that ESS is too high if the run has missed a tail of the target.
    """
    draws = as_chains(values)
    if len(draws) > draws.shape[1] > 1 and lag_one_gap(draws) > 5:
        raise InputError(
            f"These values have the shape {draws.shape}, and each column looks like a chain. "
            "Transpose them, so that each row is a chain."
        )
    run = running_chain_mean(draws, sweeps_needed=sweeps_needed, checks=())
    return cast(ChainEstimate[float], run.last)


def running_chain_mean(
    values: ArrayLike,
    *,
    sweeps_needed: float | None = None,
    checks: Iterable[int] | None = None,
    is_self_stopped: bool = False,
) -> ChainEstimate[Floats]:
    """`chain_estimate` after each sweep.

    Autocorrelation and R-hat are costly. They are measured at the end, and after as many sweeps
    as each of `checks`. Until the next check they stand, and all else follows every sweep.

    A run that stops when its own ESS and R-hat are good enough tends to stop when they are too
    good by luck. So `is_self_stopped` takes the smaller of two estimates of the ESS.
    """
    draws = as_chains(values)
    chains, length = draws.shape
    mean, variance, skew = running_moments(draws, pooled=True)
    done = np.arange(1, length + 1)
    worth, rhat = np.full((2, length), np.nan)
    for sweeps in sorted({*(log_spaced(1, length, 30) if checks is None else checks), length}):
        worth[sweeps - 1 :], rhat[sweeps - 1 :] = _worth_and_rhat(
            draws[:, :sweeps], is_self_stopped
        )
    ess = worth * chains * done
    naive_error = np.sqrt(variance / (chains * done))
    error = np.sqrt(variance / np.maximum(ess - SPARE_ESS, 1))
    estimate = ChainEstimate(
        mean, error, "", ALL_FOUND, naive_error=naive_error, ess=ess, rhat=rhat
    )

    least = LEAST_DRAWS if sweeps_needed is None else 2 * SPARE_ESS
    has_moved = np.logical_or.accumulate(draws != draws[:, :1], axis=1).all(axis=0)
    return (
        estimate.withhold(TOO_FEW_SWEEPS, ~(ess >= np.maximum(least, draws_for_skew(skew))))
        .withhold(TOO_FEW_SWEEPS, ~(rhat <= LARGEST_RHAT))
        .withhold(needs_about(sweeps_needed or 0, "sweeps"), done < (sweeps_needed or 0))
        .withhold(DISAGREE, (chains > 1) & (rhat > LARGEST_RHAT))
        .withhold(CONSTANT, ~has_moved & (done >= FEWEST_DRAWS))
    )


def _worth_and_rhat(draws: Floats, is_self_stopped: bool) -> tuple[float, float]:
    """How many independent draws one is worth, and split R-hat."""
    # arviz-stats credits a constant chain with a full ESS.
    if draws.shape[1] < FEWEST_DRAWS or is_constant(draws):
        return math.nan, math.nan
    scaled = (draws - draws.mean()) / draws.std()
    # Halving the chains here, not in the library, gives a lone chain an R-hat too.
    half = draws.shape[1] // 2
    halves = np.vstack([scaled[:, :half], scaled[:, -half:]])
    with np.errstate(divide="ignore", invalid="ignore"):
        rhat = float(arviz().rhat(halves, method="identity"))
    time = draws.size / float(arviz().ess(scaled, method="mean"))
    return 1 / (max(time, _lugsail_time(scaled, 8 * time)) if is_self_stopped else time), rhat


def _lugsail_time(scaled: Floats, batch: float) -> float:
    """The autocorrelation time from overlapping batch means (Vats and Flegal, 2022).

    Batches underestimate it, and shorter ones more so. Extrapolating from two sizes offsets that.
    """
    sums, size = scaled.cumsum(axis=1), min(max(round(batch), 6), scaled.shape[1] // 2)
    long, short = (np.mean((sums[:, n:] - sums[:, :-n]) ** 2) / n for n in (size, size // 3))
    return float(2 * long - short)


def autocorrelation(values: ArrayLike, lags: int) -> Floats:
    """The correlation of samples 0, 1, ... `lags` iterations apart, averaged over the chains."""
    draws = as_chains(values)
    lags = whole_number(lags, "The number of lags", 0, draws.shape[1] - 1)
    if is_constant(draws):
        return np.full(lags + 1, np.nan)
    return np.asarray(arviz().autocorr(draws)[:, : lags + 1].mean(axis=0))


def as_chains(values: ArrayLike) -> Floats:
    draws = np.atleast_2d(finite_array(values, "The samples"))
    if draws.ndim > 2 or draws.size == 0:
        raise InputError("Give at least one sample, as one list or as one row per chain.")
    return draws


def lag_one_gap(draws: Any) -> float:
    """How much more correlated neighbours are in a column than in a row, in standard errors."""
    signs = np.sign(draws - draws.mean()).astype(np.float32)
    down, across = (signs[1:] * signs[:-1]).mean(), (signs[:, 1:] * signs[:, :-1]).mean()
    return float((abs(down) - abs(across)) * math.sqrt(signs.size / 2))


def is_constant(draws: Floats) -> bool:
    """Whether some chain never changes."""
    return bool((draws == draws[:, :1]).all(axis=1).any())
