"""The samples of a model's parameters, and what can be estimated from them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from sampling_core.chains.diagnostics import (
    CONSTANT,
    LARGEST_RHAT,
    TOO_FEW_SWEEPS,
    running_chain_mean,
)
from sampling_core.chains.trace import ChainTrace
from sampling_core.checks import check_size, whole_number
from sampling_core.errors import InputError, NoEstimate
from sampling_core.estimates import (
    HEAVY_WEIGHTS,
    LEAST_DRAWS,
    TOO_FEW,
    Estimate,
    claimed_weighted_mean,
    draws_for_skew,
    labelled,
    running_ess,
)
from sampling_core.models.convergence import has_heavy_tails, mixing
from sampling_core.models.doubts import Fault
from sampling_core.models.model import Model
from sampling_core.models.moments import HEAVY_TAILS, Moments, Quantity, entries_of
from sampling_core.models.simulate import simulate
from sampling_core.randomness import generator
from sampling_core.resampling import resample
from sampling_core.results.trace import Trace, Variable, coordinates
from sampling_core.type_aliases import Bools, Floats, Ints, Seed

if TYPE_CHECKING:
    from sampling_core.results.summary import Summary

RARE_VALUES = "it depends on rare samples, so it needs a larger effective sample size"
ONE_VALUE = "it has the same value in every sample, so any other value is too rare to measure"
MOST_ENTRIES = 5_000


@dataclass(frozen=True, kw_only=True, repr=False)
class ModelTrace(Trace):
    quantiles = (0.025, 0.5, 0.975)

    model: Model
    method: str
    samples: Floats
    """(chains, samples, parameters), without the warm-up. Independent samples are one chain."""
    log_weights: Floats | None = None
    """None for Markov chains."""
    fault: Fault | None = None
    """Why no estimate has an error bar."""
    report: Sequence[str] = ()
    """How the samples were made, and why the run stopped."""

    @property
    def names(self) -> list[str]:
        return self.model.names

    @property
    def notes(self) -> list[str]:
        words = (
            [f"There are no error bars, because {self.fault.reason}. {self.fault.advice}"]
            if self.fault
            else []
        )
        return [*words, *self.report, *self.model.notes]

    def __getitem__(self, f: Quantity) -> Floats:
        """The samples of a parameter or an expression. A vector's entries are on the last axis."""
        names, values = self._entries(f)
        return values[..., 0] if len(names) == 1 else values

    def _entries(self, f: Quantity) -> tuple[list[str], Floats]:
        return entries_of(self.model, f, self.samples)

    @cached_property
    def moments(self) -> Moments:
        points = self.thinned(200) if len(self._unweighted) else self.samples[0, :0]
        log_p = self.model.log_prior if self.method == "ancestral" else self.model.log_joint
        return Moments(self.model, points, log_p)

    @cached_property
    def variables(self) -> list[Variable]:
        found = coordinates(self.samples, self.names, self.log_weights)
        for name in self.model.derived:
            names, values = self._entries(name)
            found += (
                coordinates(values, names, self.log_weights) if np.isfinite(values).all() else []
            )
        return found

    def _finite(self, f: Quantity) -> tuple[list[str], Floats]:
        names, values = self._entries(f)
        if self.log_weights is not None:
            values = np.where(self.log_weights[:, None] > -np.inf, values, 0)
        if not np.isfinite(values).all():
            raise InputError(f"{names[0][:60]} is infinite or undefined in some of the samples.")
        return names, values

    def estimate(self, f: Quantity, *, burn_in: int = 0, **_: Any) -> Any:
        """The posterior mean of an expression, such as "beta", "theta[1]" or "beta > 0"."""
        self._burnt(burn_in)
        names, values = self._finite(f)
        if len(names) > MOST_ENTRIES:
            raise InputError(f"This has {len(names):,} entries. Ask for one, or for their mean.")
        doubts = self._doubts(f, values)
        each = {name: self._mean(values[..., i], doubts[i]) for i, name in enumerate(names)}
        return each[names[0]] if len(names) == 1 else labelled(each)

    def variable(self, f: Quantity) -> Variable:
        names, values = self._finite(f)
        if len(names) > 1:
            raise InputError(f"This has {len(names):,} entries. Ask for one, such as {names[0]}.")
        return Variable(names[0], values[..., 0], (), self.log_weights)

    def running(self, f: Quantity, *, checks: Sequence[int] | None = None) -> Estimate[Floats]:
        draws = self.variable(f).draws
        return self._running(draws, self._doubts(f, draws[..., None])[0], checks)

    def marginal(self, variable: Variable, burn_in: int = 0) -> Any:
        return self._mean(variable.draws, self._doubts(variable.name, variable.draws[..., None])[0])

    def _doubts(self, f: Quantity, values: Floats) -> list[str]:
        """For each entry of f, why no run would give it a standard error, or else ""."""
        typical = values.reshape(-1, values.shape[-1])[self._unweighted].T
        is_heavy = [
            len(np.unique(each)) > LEAST_DRAWS and bool(has_heavy_tails(each[None])[0])
            for each in typical
        ]
        doubts = [""] * len(typical)
        with suppress(InputError):  # The name of an expression's entry is no expression.
            doubts = self.moments.doubts(f, len(typical))
        reason = HEAVY_TAILS * (any(is_heavy) and not self.moments.is_bounded(f))
        return [doubt or reason * heavy for doubt, heavy in zip(doubts, is_heavy, strict=True)]

    def _burnt(self, burn_in: int) -> dict[str, int]:
        if burn_in:
            raise InputError("This run takes no burn_in: the warm-up has already been left out.")
        return {}

    def _mean(self, values: Floats, doubt: str) -> Any:
        estimate = self._running(values, doubt, checks=()).last
        if self.log_weights is not None:
            return estimate
        (ess,), (rhat,) = mixing(values[None])
        return replace(estimate, ess=float(ess) if np.ptp(values) else np.nan, rhat=float(rhat))

    def _running(
        self, values: Floats, doubt: str, checks: Sequence[int] | None = None
    ) -> Estimate[Floats]:
        run: Estimate[Floats]
        if (logs := self.log_weights) is None:
            chains = running_chain_mean(values, checks=checks, is_self_stopped=True)
            is_rare = (
                (chains.reasons == TOO_FEW_SWEEPS)
                & (chains.ess >= LEAST_DRAWS)
                & (chains.rhat <= LARGEST_RHAT)
            )
            # One chain may not have met a rare event at all.
            is_rare |= (chains.reasons == CONSTANT) & (np.ptp(values) > 0)
            run = chains.withhold(RARE_VALUES, is_rare)
            run = run.withhold(ONE_VALUE, run.reasons == CONSTANT)
        else:
            run, typical = claimed_weighted_mean(values[0], logs), values[0, self._unweighted]
            centred = typical - typical.mean() if len(typical) else np.zeros(1)
            with np.errstate(all="ignore"):
                skew = np.nan_to_num(np.mean(centred**3) / np.mean(centred**2) ** 1.5)
            is_short = running_ess(logs) < LEAST_DRAWS + draws_for_skew(skew)
            reason = HEAVY_WEIGHTS if self.method == "importance" else TOO_FEW
            run = run.withhold(reason, is_short & np.isfinite(run.error))
        run = run.withhold(doubt, bool(doubt) & np.isfinite(run.value))
        return run.withhold(self.fault.reason, np.full(len(run.value), True)) if self.fault else run

    @cached_property
    def _unweighted(self) -> Ints:
        """Places of samples that count equally, in `samples` with its chains joined."""
        if self.log_weights is None:
            return np.arange(self.samples[..., 0].size)
        count = int(np.count_nonzero(self.log_weights > -np.inf))
        return resample(self.log_weights, count, rng=0).parents if count else np.arange(0)

    def thinned(self, n: int) -> Floats:
        """At most n points that count equally, spread evenly over the run."""
        if not len(places := self._unweighted):
            raise NoEstimate("Every sample in this run was rejected or has weight 0.")
        some = places[np.linspace(0, len(places) - 1, min(n, len(places))).astype(int)]
        return np.asarray(self.samples.reshape(-1, self.model.dimension)[some])

    def predict(self, n: int = 500, *, rng: Seed = None) -> dict[str, Floats]:
        """Simulate n new data sets. Each observed column gets the shape (n, rows).

        A row whose outcome is missing is predicted too. One with a missing predictor is NaN.
        """
        points, stream = self.thinned(whole_number(n, "n", 1, 10**6)), generator(rng)
        points = points[np.arange(n) % len(points)]  # A short run's samples are used again.
        layout, predictions = self.model.layout, {}
        for each in self.model.observed:
            length = layout.length([each.node, *each.statement.args])
            check_size(length * len(points))
            rows = layout.complete_rows(each.statement.args, length)
            predictions[each.shown] = np.full((len(points), length), np.nan)
            predictions[each.shown][:, rows] = simulate(self.model, each, points, stream, rows)
        return predictions

    def summary(self, *, also: Sequence[str] = (), burn_in: int = 0) -> "Summary":
        """A table with a row for each parameter, after rows for any expressions in `also`."""
        from sampling_core.results.summary import summarised  # It brings in pandas.

        self._burnt(burn_in)
        known = {each.name for each in self.variables}
        asked, doubts = list[Variable](), dict[str, str]()
        for f in [also] if isinstance(also, str) else also:
            names, values = self._finite(f)
            asked += [
                v for v in coordinates(values, names, self.log_weights) if v.name not in known
            ]
            doubts |= dict(zip(names, self._doubts(f, values), strict=True))

        def marginal(each: Variable) -> Any:
            if each.name in doubts:
                return self._mean(each.draws, doubts[each.name])
            return self.marginal(each)

        table = summarised([*asked, *self.variables], marginal, self.quantiles)
        table.notes = [*self.notes, *table.notes]
        return table


@dataclass(frozen=True, kw_only=True, repr=False)
class ModelChains(ModelTrace):
    diverged: Bools
    """(chains, samples)."""
    steps: Floats | None = None
    """Of Metropolis: the step size for each coordinate."""
    record: ChainTrace | None = None
    """Of a method that was named: its kernel's own record, in the posterior's coordinates."""

    @property
    def divergences(self) -> int:
        return int(self.diverged.sum())
