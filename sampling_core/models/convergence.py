"""The bulk effective sample size and rank-normalised split R-hat (Vehtari and others, 2021)."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.fft import irfft, next_fast_len, rfft
from scipy.special import ndtri

from sampling_core.tape.program import CHUNK
from sampling_core.type_aliases import Bools, Floats

TAIL, TAIL_SHARE = 0.005, 0.5


class Mixing(NamedTuple):
    ess: Floats
    rhat: Floats


def _halves(values: Floats) -> Floats:
    half = values.shape[-1] // 2
    return np.concatenate([values[..., :half], values[..., -half:]], axis=-2)


def _normal_scores(values: Floats) -> Floats:
    """For all the variables at once, and three times as quickly as through SciPy's `rankdata`."""
    flat = values.reshape(len(values), -1)
    n = flat.shape[1]
    order = (flat.argsort(axis=1) + n * np.arange(len(flat))[:, None]).ravel()
    ordered = flat.ravel()[order]
    is_new = np.append(True, ordered[1:] != ordered[:-1])
    is_new[::n] = True
    firsts = np.flatnonzero(is_new)
    ties = np.diff(firsts, append=len(order))
    scores = np.empty(len(order))
    # Equal values share their mean rank, which is a multiple of a half.
    scores[order] = _scores_of_half_ranks(n)[2 * (firsts % n) + ties - 1].repeat(ties)
    return scores.reshape(values.shape)


@lru_cache(4)
def _scores_of_half_ranks(n: int) -> Floats:
    return np.asarray(ndtri((np.arange(2 * n) / 2 + 5 / 8) / (n + 1 / 4)))


def middle(values: Floats) -> Floats:
    """The median along the last axis, at a fifth of the cost of `np.median` for short arrays."""
    ordered, n = np.sort(values), values.shape[-1]
    return (ordered[..., (n - 1) // 2] + ordered[..., n // 2]) / 2


def _rhat(values: Floats) -> Floats:
    """For all the variables at once, likewise."""
    _, chains, n = values.shape
    means = values.sum(axis=2, keepdims=True) / n
    within = np.square(values - means).sum(axis=(1, 2)) / (chains * (n - 1))
    between = np.square(means - means.sum(axis=1, keepdims=True) / chains).sum(axis=(1, 2))
    return np.asarray(np.sqrt(1 - 1 / n + between / (chains - 1) / within))


def _ess(values: Floats) -> Floats:
    """Geyer's initial monotone sequence. It equals ArviZ's ESS, which loops over the variables."""
    count, chains, n = values.shape
    means, padded = values.mean(axis=2, keepdims=True), next_fast_len(2 * n, real=True)
    waves = rfft(values - means, padded)
    covariances = irfft((waves.real**2 + waves.imag**2).sum(axis=1), padded)[:, :n] / (chains * n)
    within = covariances[:, :1]
    rho = 1 - (within * n / (n - 1) - covariances) / (within + means.var(axis=1, ddof=1))
    rho[:, 0] = 1
    lags = 2 * max((n - 1) // 2, 1)
    even, pairs = rho[:, :lags:2], rho[:, :lags:2] + rho[:, 1:lags:2]
    is_kept = np.logical_and.accumulate(pairs > 0, axis=1)
    is_kept[:, -1] = False
    last = np.arange(count), is_kept.sum(axis=1)
    time = 2 * np.minimum.accumulate(pairs, axis=1).sum(axis=1, where=is_kept) - 1
    time += np.where((even[last] > 0) | (pairs[last] >= 0), even[last], 0)
    time = np.maximum(time, 1 / np.log10(chains * n))
    return np.asarray(chains * n / np.where(np.ptp(values, axis=(1, 2)) == 0, 1, time))


@np.errstate(all="ignore")
def mixing(values: Floats) -> Mixing:
    """`values` has the shape (variables, chains, samples). A constant's R-hat is NaN."""
    parts = np.array_split(values, min(values.size // CHUNK + 1, len(values)))
    return Mixing(*np.hstack([*map(_mixing, parts)]))


def _mixing(values: Floats) -> Mixing:
    halves, count = _halves(values), len(values)
    distances = abs(halves - middle(halves.reshape(count, -1))[:, None, None])
    scores = _normal_scores(np.concatenate([halves, distances]))
    bulk, folded = _rhat(scores).reshape(2, count)
    return Mixing(_ess(scores[:count]), np.fmax(bulk, folded))


@np.errstate(all="ignore")
def has_heavy_tails(values: Floats) -> Bools:
    """Whether one sample in 200 gives over half of the variance. It may then be infinite."""
    flat = values.reshape(len(values), math.prod(values.shape[1:]))
    squares = np.sort(np.square(flat - flat.mean(axis=1, keepdims=True)), axis=1)
    outer = squares[:, -max(round(TAIL * flat.shape[1]), 1) :]
    return np.asarray(~(outer.sum(axis=1) <= TAIL_SHARE * squares.sum(axis=1)))
