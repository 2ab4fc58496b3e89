"""The distribution of the quantity that is followed: its samples, its prior and its posterior."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

import sampling_core as sc
from sampling_core.models.simulate import improper_priors
from sampling_core.type_aliases import Floats, Ints
from sampling_lab.lessons.model.fit import Fit
from sampling_lab.scene import Axis, Histogram, Layer, Mark, Panel, Path, Points, Text, Track, label
from sampling_lab.scene.numbers import typeset

NODES, MOST_VALUES = 120, 4000


@dataclass(frozen=True)
class Frame:
    """A range of values. Whole numbers get bars that are centred on them."""

    low: float
    high: float
    is_whole: bool = False
    bins: int = 40

    @classmethod
    def around(cls, values: Floats, tail: float = 0.002) -> "Frame":
        """Far outliers, such as a Cauchy prior gives, are left outside."""
        values = values[np.isfinite(values)] if np.isfinite(values).any() else np.zeros(1)
        low, first, third, high = np.quantile(values, [tail, 0.15, 0.85, 1 - tail])
        reach = 2.5 * (third - first) or np.inf
        low, high = max(low, first - reach), min(high, third + reach)
        if (values == np.rint(values)).all() and abs(values).max() < 1e12:
            return cls(np.floor(low) - 0.5, np.ceil(high) + 0.5, True)
        margin = 0.08 * (high - low) or 0.5 + 0.01 * abs(low)
        return cls(low - margin, high + margin)

    def towards(self, other: "Frame") -> "Frame":
        """Wider, but not so much that this range becomes hard to see."""
        room = (
            np.ceil(0.6 * (self.high - self.low)) if self.is_whole else 0.6 * (self.high - self.low)
        )
        low, high = np.clip(
            [other.low, other.high], [self.low - room, self.high], [self.low, self.high + room]
        )
        return Frame(low, high, self.is_whole and other.is_whole)

    @property
    def edges(self) -> Floats:
        if not self.is_whole:
            return np.linspace(self.low, self.high, self.bins + 1)
        width = np.ceil((self.high - self.low) / 60)
        return np.arange(self.low, self.high + width, width)

    @property
    def nodes(self) -> Floats:
        if self.is_whole:
            return np.unique(np.rint(np.linspace(self.low + 0.5, self.high - 0.5, NODES)))
        return np.linspace(self.low, self.high, NODES)

    @property
    def round_numbers(self) -> Floats:
        """Two to five of them."""
        rough = (self.high - self.low) / 5
        power = 10.0 ** np.floor(np.log10(rough))
        step = float(
            max(next(power * k for k in (1, 2, 5, 10) if power * k >= rough), self.is_whole)
        )
        return np.arange(np.ceil(self.low / step), np.floor(self.high / step) + 1) * step + 0

    @property
    def has_few_values(self) -> bool:
        return self.is_whole and self.high - self.low <= 8

    def axis(self, title: str = "") -> Axis:
        """The player's own ticks would fall between whole numbers, and put a comma in a year."""
        if not (self.has_few_values or 1000 < self.low < self.high < 3000):
            return Axis(self.low, self.high, title)
        places = self.nodes + 0 if self.has_few_values else self.round_numbers
        return Axis(self.low, self.high, title, ticks={x: typeset(f"{x:.10g}") for x in places})

    def density(self, values: Floats, weights: Floats | None = None) -> tuple[Floats, Floats]:
        weights = np.full(values.shape, 1 / values.size) if weights is None else weights
        masses, edges = np.histogram(values, self.edges, weights=weights)
        return (edges[1:] + edges[:-1]) / 2, masses / np.diff(edges)

    def bars(
        self, values: Floats, born: ArrayLike, color: str, logs: Floats | None = None
    ) -> Histogram:
        edges = self.edges
        inside = np.nan_to_num(values).clip(2 * edges[0] - edges[-1], 2 * edges[-1] - edges[0])
        span = float(edges[0]), float(edges[-1])
        return Histogram(
            inside, span, bins=len(edges) - 1, born=born, color=color, log_weights=logs
        )


Shape = tuple[Floats, Floats]


@dataclass(frozen=True)
class Curves:
    fit: Fit
    with_prior: bool = False

    @cached_property
    def _prior_values(self) -> Floats | None:
        model = self.fit.model
        if improper_priors(model):
            return None
        if self.fit.trace.log_weights is not None:  # These were proposed from the prior.
            return self.fit.values.ravel()
        prior = sc.sample(
            model, method="ancestral", draws=min(20_000, 10**6 // model.dimension), rng=0
        )
        return np.compress(np.ravel(prior.log_weights == 0), prior[self.fit.query])

    @cached_property
    def _typical(self) -> Floats:
        fit = self.fit
        if fit.exact:
            return fit.exact.quantile(fit.query, (np.arange(2000) + 0.5) / 2000)
        logs = fit.trace.log_weights
        return (
            fit.at(fit.trace.thinned(2000))
            if logs is None or logs.max() > -np.inf
            else fit.values[0]
        )

    @cached_property
    def frame(self) -> Frame:
        own = Frame.around(self._typical)
        if not self.with_prior or self._prior_values is None:
            return own
        wide = Frame.around(self._prior_values)
        is_collapsed = len(np.unique(self._typical)) < 100 and not self.fit.exact
        return (
            wide if is_collapsed and self.fit.trace.log_weights is not None else own.towards(wide)
        )

    @property
    def _axis(self) -> int | None:
        names = self.fit.model.names
        return names.index(self.fit.query) if self.fit.query in names else None

    @cached_property
    def _log_prior(self) -> Floats | None:
        """At the nodes, if the prior is given by a formula of its own."""
        return (
            None
            if self._axis is None
            else self.fit.model.log_own_prior(self._axis, self.frame.nodes)
        )

    @cached_property
    def _log_posterior(self) -> Floats | None:
        exact = self.fit.exact
        return (
            exact.log_marginal(self._axis, self.frame.nodes)
            if exact and self._axis is not None
            else None
        )

    @property
    def is_flat(self) -> bool:
        model = self.fit.model
        return any(self.fit.query in model.names[model.spans[p]] for p in improper_priors(model))

    @cached_property
    def prior(self) -> Shape | None:
        if (logs := self._log_prior) is not None:
            return self.frame.nodes, np.exp(logs) * (0.15 * self.top if self.is_flat else 1)
        return None if self._prior_values is None else self.frame.density(self._prior_values)

    @cached_property
    @np.errstate(all="ignore")
    def likelihood(self) -> Shape | None:
        """Posterior / prior, which is the likelihood averaged over any other parameter."""
        if self._log_prior is None or self._log_posterior is None or not self.fit.model.observed:
            return None
        logs = np.where(self._log_prior > -np.inf, self._log_posterior - self._log_prior, np.nan)
        x, heights = self.frame.nodes, np.exp(logs - np.nanmax(logs))
        return x, heights / np.nansum(heights) / (np.ptp(x) / (len(x) - 1) if len(x) > 1 else 1)

    @cached_property
    def posterior(self) -> Shape | None:
        if self._log_posterior is not None:
            return self.frame.nodes, np.exp(self._log_posterior)
        exact = self.fit.exact
        return self.frame.density(self.fit.at(exact.points), exact.probabilities) if exact else None

    @cached_property
    def top(self) -> float:
        if self.frame.has_few_values and self.with_prior:
            return 0.85  # The prior's probabilities are single points, and must all be in view.
        heights = [
            self.frame.density(self._typical)[1].max(),
            1 / (self.frame.high - self.frame.low),
        ]
        return float(
            max(*heights, min(self.posterior[1].max(), 2 * heights[0]) if self.posterior else 0)
        )

    def line(
        self,
        shape: Shape | None,
        name: str,
        color: str,
        shown: Track | None = None,
        *,
        side: int = 0,
    ) -> list[Layer]:
        """Its name stands at its peak, or on the flank to one `side` of the peak."""
        if shape is None or not np.nanmax(shape[1]) > 0:
            return []
        x, y = shape[0], np.minimum(shape[1], 3 * self.top)
        high = np.flatnonzero(y >= (0.6 if side else 1) * min(np.nanmax(y), 1.2 * self.top))
        place = high[-1 if side > 0 else 0]
        align: Literal["left", "center", "right"] = (
            "center" if not side or np.ptp(high) > 0.7 * len(x) else "left" if side > 0 else "right"
        )
        text = label(x[place], min(y[place], 1.2 * self.top), f" {name} ", color, align=align)
        is_few = self.frame.has_few_values
        curve: Layer = (
            Points(x, y, color=color, size=11, symbol="diamond")
            if is_few
            else Path(x, y, color=color, width=3, dash=color != "target")
        )
        marks = [curve, text]
        return [replace(mark, shown=shown) for mark in marks]

    def samples(self, born: Ints) -> Histogram:
        """`born` has the step at which each iteration's samples appear."""
        values, logs = self.fit.values, self.fit.trace.log_weights
        if logs is None:
            every = -(-values.size // MOST_VALUES)
            return self.frame.bars(
                values[:, ::every].T.ravel(), born[::every].repeat(len(values)), "kept"
            )
        counts = logs > np.maximum.accumulate(logs) - 9  # A lighter one would not show.
        color = "proposal" if self.fit.trace.method == "ancestral" else "kept"
        logs = logs[counts] - logs.max() if counts.any() and np.ptp(logs[counts]) else None
        frame = replace(self.frame, bins=20) if counts.sum() < 1000 else self.frame
        return frame.bars(values[0, counts], born[counts], color, logs)

    def panel(self, marks: Sequence[Mark], title: str) -> Panel:
        marks = sorted(marks, key=lambda mark: isinstance(mark, Text))  # No curve covers a name.
        return Panel(
            marks, self.frame.axis(self.fit.name), Axis(0, 1.35 * self.top, ticks=False), title
        )

    def histogram(self, born: Ints, title: str = "Samples of the posterior") -> Panel:
        prior = self.line(self.prior, "prior", "proposal", side=1) if self.with_prior else []
        exact = self.line(self.posterior, "exact posterior", "target")
        return self.panel([self.samples(born), *prior, *exact], title)
