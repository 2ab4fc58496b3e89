"""The bulk effective sample size and rank-normalised split R-hat (Vehtari and others, 2021)."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from sampling_core.chains.diagnostics import arviz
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


@np.errstate(all="ignore")
def mixing(values: Floats) -> Mixing:
    """`values` has the shape (variables, chains, samples). A constant's R-hat is NaN."""
    halves, count = _halves(values), len(values)
    distances = abs(halves - middle(halves.reshape(count, -1))[:, None, None])
    scores = _normal_scores(np.concatenate([halves, distances]))
    bulk, folded = _rhat(scores).reshape(2, count)
    return Mixing(arviz().ess(scores[:count], method="identity"), np.fmax(bulk, folded))


@np.errstate(all="ignore")
def has_heavy_tails(values: Floats) -> Bools:
    """Whether one sample in 200 gives over half of the variance. It may then be infinite."""
    flat = values.reshape(len(values), math.prod(values.shape[1:]))
    squares = np.sort(np.square(flat - flat.mean(axis=1, keepdims=True)), axis=1)
    outer = squares[:, -max(round(TAIL * flat.shape[1]), 1) :]
    return np.asarray(~(outer.sum(axis=1) <= TAIL_SHARE * squares.sum(axis=1)))
