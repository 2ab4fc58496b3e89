"""A chain's running estimate and its diagnostics, as read-outs."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

import sampling_core as sc
from sampling_core.kinds import Floats
from sampling_lab.lessons.chains.timeline import Timeline
from sampling_lab.scene import Readout, Track


def first(z: Floats) -> Floats:
    return z[..., 0]


def product(z: Floats) -> Floats:
    return z[..., 0] * z[..., 1]


@dataclass(frozen=True)
class Reading:
    """The mean follows every sweep. ESS and R-hat are costly, and follow a few checkpoints."""

    timeline: Timeline
    values: Floats
    """(chains, sweeps)."""
    burn_in: int
    checks: dict[int, sc.ChainEstimate]
    """By the number of sweeps done, rising."""

    @property
    def last(self) -> sc.ChainEstimate:
        return self.checks[self.timeline.sweeps]

    @cached_property
    def chain_means(self) -> Floats:
        """(chains, sweeps): each chain's own mean so far; NaN during the burn-in."""
        kept = self.values[:, self.burn_in :]
        means = kept.cumsum(axis=1) / np.arange(1, kept.shape[1] + 1)
        return np.pad(means, ((0, 0), (self.burn_in, 0)), constant_values=np.nan)

    @property
    def means(self) -> Floats:
        """After each sweep; NaN during the burn-in."""
        return np.asarray(self.chain_means.mean(axis=0))

    @property
    def errors(self) -> Floats:
        """The error of the latest checkpoint, shrunk by 1/√N since."""
        errors = np.full(self.timeline.sweeps, np.nan)
        for sweeps, estimate in self.checks.items():
            kept = np.arange(sweeps, len(errors) + 1) - self.burn_in
            errors[sweeps - 1 :] = estimate.error * np.sqrt(kept[0] / kept)
        return errors

    def fields(self, name: str) -> dict[str, Track]:
        track = self.timeline.track
        return {name: track(self.means), f"{name}_error": track(self.errors)}

    def words(self, before: str, describe: Callable[[int, sc.ChainEstimate], str]) -> Track:
        texts = [before, *(describe(*check) for check in self.checks.items())]
        return Track(texts, [0, *map(self.timeline.step_of, self.checks)])

    def ess(self, label: str) -> Readout:
        def describe(sweeps: int, estimate: sc.ChainEstimate) -> str:
            samples = len(self.values) * (sweeps - self.burn_in)
            if math.isnan(estimate.ess):
                return "undefined"
            so_far = "" if sweeps == self.timeline.sweeps else "the first "
            return f"{estimate.ess:,.0f} of {so_far}{samples:,}"

        return Readout(label, self.words("–", describe))

    def rhat(self, label: str) -> Readout:
        def describe(sweeps: int, estimate: sc.ChainEstimate) -> str:
            return f"{estimate.rhat:.2f}" if math.isfinite(estimate.rhat) else "undefined"

        return Readout(label, self.words("–", describe), "1", "if chains agree:")

    def verdict(self) -> Readout:
        """Why there is no error bar, or how it compares with that of independent draws."""
        reason = "too few sweeps"
        if self.last.withheld == "broken sampler":
            reason = self.last.withheld
        compared = "error bar, against independent draws"
        label = self.words("no error bar", lambda _, e: "no error bar" if e.withheld else compared)
        value = self.words(
            reason, lambda _, e: e.withheld or f"{e.error / e.naive_error:.1f} times as wide"
        )
        return Readout(label, value)


def checkpoints(timeline: Timeline, burn_in: int, needed: float, earliest: int = 20) -> list[int]:
    """The last sweep, each third of the one before, and the first that earns an error bar."""
    kept = timeline.sweeps - burn_in
    lengths = [kept // 3**power for power in range(1, 5)]
    if needed < kept:
        lengths.append(math.ceil(needed))
    wanted = [burn_in + length for length in lengths if length >= earliest]
    shown = timeline.shown[np.searchsorted(timeline.shown, wanted)]
    return sorted({*shown.tolist(), timeline.sweeps})


def read_gibbs(
    timeline: Timeline,
    trace: sc.GibbsTrace,
    f: Callable[[Floats], Floats],
    burn_in: int = 0,
    *,
    errors_only: bool = False,
) -> Reading:
    """`errors_only` skips the checkpoints that come too early to give an error bar."""
    earliest = int(min(trace.sweeps_needed, timeline.sweeps)) if errors_only else 20
    sweeps = checkpoints(timeline, burn_in, trace.sweeps_needed, earliest)
    checks = {n: trace.until(n).estimate(f, burn_in=burn_in) for n in sweeps}
    return Reading(timeline, f(trace.samples), burn_in, checks)


def mean_readout(label: str, name: str, exact: str, digits: int = 2) -> Readout:
    """For the fields that `Reading.fields(name)` gives."""
    return Readout(label, f"{{{name}:.{digits}f}} ± {{{name}_error:.{digits}f}}", exact)


def shortfall(needed: float, reading: Reading) -> str:
    """A sentence for the caption, where the whole run is too short for an error bar."""
    if needed <= reading.timeline.sweeps - reading.burn_in:
        return ""
    if needed > 1e6:
        return " The run is stuck: no error bar."
    return f" An error bar would need about {float(f'{needed:.2g}'):,.0f} sweeps."
