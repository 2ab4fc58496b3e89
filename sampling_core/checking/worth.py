"""How many independent samples some dependent or weighted ones are worth."""

from functools import cached_property
from typing import Any

import numpy as np

from sampling_core.chains.diagnostics import arviz
from sampling_core.checking.draws import Draws
from sampling_core.type_aliases import Bools, Floats

BLOCKS = 1000


class Blocks:
    """A long series is summed in blocks before its autocorrelation is measured, for speed."""

    def __init__(self, draws: Draws) -> None:
        self.weights, self.is_weighted = draws.weights, draws.is_weighted
        size = max(1, len(self.weights) // BLOCKS)
        self.size = size // 8 * 8 or size  # Hits are counted eight to a byte.
        self.whole = len(self.weights) // self.size * self.size
        self._totals, self._total = self._cut(self.weights).sum(axis=1), self.weights.sum()
        if self.is_weighted:
            self._light = self.weights.astype(np.float32)
            self._squares = self._light**2

    def _cut(self, series: Any) -> Any:
        return series[: self.whole].reshape(-1, self.size)

    def of_event(self, hits: Bools) -> tuple[float, float]:
        """Its weighted share, and how many of these samples are worth one independent one."""
        if self.is_weighted:
            ones = hits.astype(np.float32)
            sums = np.vecdot(self._cut(self._light), self._cut(ones)).astype(float)
            squares = float(self._squares @ ones), self._all_squares
        else:
            packed = np.packbits(self._cut(hits), axis=1)
            sums = np.bitwise_count(packed).sum(axis=1, dtype=np.int32)
            squares = float(sums.sum()), self.whole
        share = (sums.sum() + self.weights[self.whole :] @ hits[self.whole :]) / self._total
        scatter = squares[0] * (1 - share) ** 2 + max(squares[1] - squares[0], 0) * share**2
        return share, self._slowness(sums - share * self._totals, scatter)

    @cached_property
    def _all_squares(self) -> float:
        return float(self.weights @ self.weights)

    def slowness_of(self, values: Floats) -> float:
        series = self.weights * (values - self.weights @ values / self._total)
        return self._slowness(self._cut(series).sum(axis=1), float(series @ series))

    def _slowness(self, sums: Floats, scatter: float) -> float:
        """`scatter` is the sum of the squares of the terms, whose mean is 0."""
        if len(sums) < 10 or not 0 < 1e-12 * scatter < sums.var() * len(sums):
            return 1
        worth = float(arviz().ess(sums[None] / sums.std(), method="mean"))
        return max(1, float(sums.var() * len(sums) ** 2 / scatter / worth))


def copies_of(points: Floats) -> tuple[float, int]:
    """How often a point occurs: on average over the points, and at most."""
    labels = points @ [1, np.pi][: points.shape[1]]
    labels.sort()
    extra = np.unique_counts(labels[1:][labels[1:] == labels[:-1]]).counts
    return 1 + float(extra @ (extra + 1) / len(labels)), 1 + int(extra.max(initial=0))


def copies(draws: Draws, collisions: float) -> float:
    """Only rounding gives a point twice. More copies are dependent, however they are shuffled."""
    (mean, most), by_rounding = copies_of(draws.values), collisions * len(draws.values)
    return max(mean - by_rounding, (most - 8 * by_rounding) / 8)
