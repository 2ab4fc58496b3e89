"""Averages after each draw, with their standard errors. NaN stands for "not defined yet"."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from sampling_core.kinds import Floats, Ints

__all__ = ["Running", "running_ess", "running_mean", "running_weighted_mean"]
Z_95 = 1.96
"""Standard errors to each side of a 95% interval."""


@dataclass(frozen=True)
class Running:
    """`value[i]` and `error[i]` use draws 0 to i."""

    value: Floats
    error: Floats


def running_mean(values: ArrayLike) -> Running:
    """The mean of independent draws along the last axis.

    Draws that are all alike say nothing about the spread, so they get no error bar.
    """
    draws = np.asarray(values, dtype=float)
    count = np.arange(1, draws.shape[-1] + 1)
    # Measuring from the first draw keeps the sums of squares from cancelling.
    origin = draws[..., :1]
    shift = np.cumsum(draws - origin, axis=-1) / count
    spread = np.cumsum((draws - origin) ** 2, axis=-1) / count - shift**2
    variance_of_mean = np.where(spread > 0, spread, np.nan) / np.maximum(count - 1, 1)
    return Running(origin + shift, np.sqrt(variance_of_mean))


def running_weighted_mean(values: ArrayLike, log_weights: ArrayLike) -> Running:
    """The self-normalised mean Σwf / Σw, with the delta method's error √Σw²(f − mean)² / Σw."""
    draws, log_weights = np.asarray(values, dtype=float), np.asarray(log_weights, dtype=float)
    with np.errstate(invalid="ignore", divide="ignore"):
        weights = np.exp(log_weights - log_weights.max())
        origin = draws[np.argmax(log_weights)]
        f = np.where(weights > 0, draws - origin, 0)
        total = np.cumsum(weights)
        shift = np.cumsum(weights * f) / total
        w2 = weights**2
        spread = np.cumsum(w2 * f**2) - 2 * shift * np.cumsum(w2 * f) + shift**2 * np.cumsum(w2)
        counted = np.where(weights > 0, draws, np.nan)
        varied = (np.fmax.accumulate(counted) > np.fmin.accumulate(counted)) & (spread > 0)
        return Running(origin + shift, np.sqrt(np.where(varied, spread, np.nan)) / total)


def running_ess(log_weights: ArrayLike) -> Floats:
    """The effective sample size (Σw)² / Σw² after each draw; 0 while every weight is 0."""
    log_weights = np.asarray(log_weights, dtype=float)
    with np.errstate(invalid="ignore"):
        log_total = np.logaddexp.accumulate(log_weights)
        ess: Floats = np.exp(2 * log_total - np.logaddexp.accumulate(2 * log_weights))
    return np.nan_to_num(ess)


@np.errstate(invalid="ignore")
def running_largest_share(log_weights: Floats) -> Floats:
    """The heaviest draw's share of all the weight, after each draw."""
    heaviest, total = np.maximum.accumulate(log_weights), np.logaddexp.accumulate(log_weights)
    return np.asarray(np.exp(heaviest - total))


def log_spaced(first: float, last: float, most: int) -> Ints:
    """Lengths of a run at which to look at it, evenly spread on a log axis."""
    return np.unique(np.geomspace(first, last, most).round().astype(int))
