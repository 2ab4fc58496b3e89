"""A one-dimensional density known up to a constant, and its exact answers by quadrature."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize.elementwise import find_root

from sampling_core.densities.formula import Formula, integrand_cells
from sampling_core.densities.quadrature import Function, gauss_nodes, refined
from sampling_core.densities.scatter import Scatter, scatter_of
from sampling_core.densities.statistic import (
    LARGEST_F,
    Statistic,
    as_function,
    check_statistic,
    deviation,
    sign_and_log,
    values_at,
)
from sampling_core.densities.tails import Approach, approach, is_integrable, rest
from sampling_core.errors import InputError
from sampling_core.estimates import Running, running_mean
from sampling_core.logs import log_sum
from sampling_core.type_aliases import Floats


def spread_edges(low: float, high: float, support: tuple[float, float]) -> Floats:
    """Cells for a smooth density whose bulk is in [low, high]: even there, widening outside."""
    outward = (high - low) * np.append(np.geomspace(1 / 512, 4, 60), 2.0 ** np.arange(3, 201))
    edges = np.concatenate([low - outward, np.linspace(low, high, 513), high + outward])
    return np.unique(np.clip(edges, *support))


@dataclass(frozen=True, eq=False)
class Density:
    """An unnormalised target density p̃. Its integral is the normalising constant Z.

    `edges` divide the support into cells so small that p̃ is smooth inside each one. Every exact
    answer, and the search for the envelope's k, depends on this.
    """

    name: str
    log_formula: Function = field(repr=False)
    support: tuple[float, float]
    edges: Floats = field(repr=False)
    latex: str = field(default="", repr=False)
    open_ends: tuple[float, ...] = field(default=(), repr=False)
    """Poles and infinite ends that the edges stop short of. The trend gives what lies beyond."""
    traceable: Function | None = field(default=None, repr=False)
    """log p in calls that a `Tape` can follow, if there is to be a gradient."""

    @property
    def poles(self) -> list[float]:
        return [end for end in self.open_ends if np.isfinite(end)]

    def log_p(self, z: ArrayLike) -> Floats:
        """log p̃(z), which is −inf outside the support."""
        points = np.asarray(z, dtype=float)
        inside = np.clip(points, *self.support)
        with np.errstate(all="ignore"):
            return np.where(inside == points, self.log_formula(inside), -np.inf)

    def pdf(self, z: ArrayLike) -> Floats:
        """The normalised density p(z) = p̃(z) / Z."""
        return np.asarray(np.exp(self.log_p(z) - self.log_z))

    def cdf(self, z: ArrayLike) -> Floats:
        """The probability of a value up to z."""
        points = np.asarray(np.clip(z, self.edges[0], self.edges[-1]), dtype=float)
        cell = np.searchsorted(self.edges, points, side="right") - 1
        nodes, log_weights = gauss_nodes(np.asarray(self.edges[cell]), points)
        part = np.exp(self.log_p(nodes) + log_weights - self.log_z).sum(axis=-1)
        share = np.minimum(self._mass_below_edges[cell] + part, 1)
        low, high = self.support
        return np.select([np.less_equal(z, low), np.greater_equal(z, high)], [0.0, 1.0], share)

    def quantile(self, share: ArrayLike) -> Floats:
        """The inverse of `cdf`, to within a cell."""
        shares = np.asarray(share, dtype=float)
        return np.asarray(np.interp(shares, self._mass_below_edges, self.edges))

    def inverse_cdf(self, share: Floats) -> Floats:
        """The z at which the cumulative distribution function (CDF) equals `share`.

        Find the cell of the grid that contains z, then solve CDF(z) = share there, to within 1e-10.
        """
        below = self._mass_below_edges
        cell = np.clip(below.searchsorted(share, side="right"), 1, len(below) - 1)
        bracket = self.edges[cell - 1], self.edges[cell]

        def excess(z: Floats, /, *wanted: Any, **_: Any) -> Floats:
            return np.asarray(self.cdf(z) - wanted[0])

        found = find_root(excess, bracket, args=(share,), tolerances={"fatol": 1e-10})
        # Beyond the outermost cells the search fails, but there is almost no probability there.
        return np.where(found.success, found.x, self.quantile(share))

    @cached_property
    def log_z(self) -> float:
        return float(np.logaddexp.reduce([log_sum(self._log_masses), *self._log_rests(self.log_p)]))

    @cached_property
    def mean(self) -> float:
        """NaN if there is none."""
        return self.expectation(lambda z: z)

    @cached_property
    def sd(self) -> float:
        """The standard deviation, or NaN if there is none."""
        mean = self.mean
        return mean if np.isnan(mean) else self.expectation(lambda z: (z - mean) ** 2) ** 0.5

    def expectation(self, f: Statistic) -> float:
        """E[f(z)], or NaN if f has no finite mean.

        A formula is searched for spikes and poles. A Python function can only be sampled.
        """
        function = as_function(f)
        if isinstance(function, Formula):
            return _formula_mean(self, function)
        return self._mean_of(function)

    def _mean_of(self, function: Callable[[Floats], Any]) -> float:
        if not self.has_moment(function, 1):
            return np.nan

        def log_size(z: Floats) -> Floats:
            return self._log_product(sign_and_log(function, z)[1], z)

        edges = refined(log_size, self.edges_for(function))
        nodes, log_weights = gauss_nodes(edges[:-1], edges[1:])
        sign, log_f = sign_and_log(function, nodes)
        logs = self._log_product(log_f, nodes) + log_weights - self.log_z
        if self.open_ends:
            outermost = self.edges[[0, -1]]
            nodes, sign = (
                np.append(nodes, outermost),
                np.append(sign, sign_and_log(function, outermost)[0]),
            )
            logs = np.append(logs, self._log_rests(log_size) - self.log_z)
        if np.isnan(logs).any() or logs.max() > np.log(LARGEST_F):
            place = nodes.flat[np.argmax(logs)]
            raise InputError(f"f is undefined, or too large to compute, at z = {place:.4g}.")
        terms = np.nan_to_num(sign) * np.exp(logs)
        total = float(terms.sum())
        # What is left when equal halves cancel is the quadrature's error, not an answer.
        return total if abs(total) > 1e-9 * np.abs(terms).sum() else 0.0

    def running_mean(self, f: Statistic, draws: Floats) -> Running:
        """The estimate of E[f(z)] after each of some independent samples from this density."""
        check_statistic(f, draws)
        function = as_function(f)
        values = values_at(function, draws)
        if np.isnan(self.expectation(function)):
            return running_mean(values).withhold(
                "the quantity being averaged has no finite mean under the target"
            )
        if not self.has_moment(function, 2):
            return running_mean(values).withhold(
                "the quantity being averaged has infinite variance under the target"
            )
        needed = _scatter(self, function).draws_needed
        return running_mean(values, needed=needed, unit="samples")

    def has_moment(self, f: Statistic, order: int) -> bool:
        """Is E|f|^order finite, as far as the ends of the support decide?"""
        function = as_function(f)
        return all(
            is_integrable(end, self.log_p(end.z), order * sign_and_log(function, end.z)[1])
            for end in self.ends
        )

    def edges_for(self, f: Callable[[Floats], Any]) -> Floats:
        """Cells in which neither p nor f has a surprise. They stop just short of a finite end."""
        return _formula_edges(self, f) if isinstance(f, Formula) else self.inner_edges

    @cached_property
    def ends(self) -> list[Approach]:
        """Paths to the two ends of the support, on which p is not plainly zero."""
        low, middle, high = self.quantile([0.1, 0.5, 0.9])
        paths = [approach(end, middle, high - low) for end in self.support]
        return [
            path
            for path in paths
            if len(path.z)
            and (np.isinf(path.end) or path.end in self.poles or self.log_p(path.z[-1]) > -np.inf)
        ]

    @cached_property
    def inner_edges(self) -> Floats:
        finite = [end for end in self.ends if np.isfinite(end.end) and end.end not in self.poles]
        edges = np.unique(np.concatenate([self.edges, *(end.z for end in finite)]))
        return edges[~np.isin(edges, [end.end for end in finite])]

    @cached_property
    def log_p_at_inner_edges(self) -> Floats:
        return self.log_p(self.inner_edges)

    @cached_property
    def window(self) -> tuple[float, float]:
        """The range worth drawing: nearly all the mass, but not the whole of an endless tail."""
        first, low, high, last = self.quantile([2e-4, 0.1, 0.9, 1 - 2e-4])
        reach = 1.25 * (high - low) if np.isinf(self.support).any() else np.inf
        return float(max(first, low - reach)), float(min(last, high + reach))

    def _log_product(self, log_f: Floats, z: Floats) -> Floats:
        """log |f p|. Where p has long vanished, f may overflow or have no value."""
        log_p = self.log_p(z)
        with np.errstate(invalid="ignore"):
            return np.where((log_f < np.inf) | (log_p > self.log_z - 700), log_f + log_p, -np.inf)

    def _log_rests(self, log_g: Function) -> Floats:
        """log ∫ g before the first cell, and after the last."""
        return np.array(
            [
                rest(log_g, edge, end).log if end in self.open_ends else -np.inf
                for edge, end in zip(self.edges[[0, -1]], self.support, strict=True)
            ]
        )

    @cached_property
    def nodes(self) -> tuple[Floats, Floats]:
        """Points, and the probability that each stands for."""
        points = gauss_nodes(self.edges[:-1], self.edges[1:])[0].ravel()
        chances = np.exp(self._log_masses.ravel() - self.log_z)
        return points[chances > 0], chances[chances > 0]

    @cached_property
    def _log_masses(self) -> Floats:
        nodes, log_weights = gauss_nodes(self.edges[:-1], self.edges[1:])
        return self.log_p(nodes) + log_weights

    @cached_property
    def _mass_below_edges(self) -> Floats:
        before = np.exp(self._log_rests(self.log_p)[0] - self.log_z)
        return np.cumsum(np.append(before, np.exp(self._log_masses - self.log_z).sum(axis=1)))


@lru_cache(maxsize=32)
def _formula_mean(density: Density, f: Formula) -> float:
    return density._mean_of(f)


@lru_cache(maxsize=32)
def _formula_edges(density: Density, f: Formula) -> Floats:
    nodes = gauss_nodes(density.edges[:-1], density.edges[1:])[0][:, 1]
    log_p = density.log_p(nodes)
    undefined = np.isnan(f.factor_and_log(nodes)[1]) & (log_p > density.log_z - 700)
    if undefined.any():
        place = nodes[np.argmax(np.where(undefined, log_p, -np.inf))]
        raise InputError(f"f has no value at z = {place:.4g}, where the target is not zero.")
    return integrand_cells(f, density.inner_edges, density.log_p)


@lru_cache(maxsize=32)
def _scatter(density: Density, f: Callable[[Floats], Any]) -> Scatter:
    def log_pdf(z: Floats) -> Floats:
        return density.log_p(z) - density.log_z

    mean = density.expectation(f)
    return scatter_of(lambda z: deviation(*sign_and_log(f, z), mean), log_pdf, density.edges_for(f))
