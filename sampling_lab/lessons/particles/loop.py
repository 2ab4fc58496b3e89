"""What every picture of a filter shares: its three lines, and tracks that follow them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from sampling_core import resampling
from sampling_core.particles.steps import filter_steps
from sampling_core.particles.trace import FilterTrace
from sampling_lab import kit
from sampling_lab.scene import Axis, Mark, Panel, Path, Readout, Timeline, Track

MOVE = "move each particle at random"
WEIGH = "weight it by the observation"
RESAMPLE = "resample in proportion to weight"
SCHEMES = {"multinomial": "Multinomial (independent)", "systematic": "Systematic (evenly spaced)"}
CODE: list[Callable[..., Any]] = [filter_steps, resampling.systematic]


class Cloud:
    """The particles of a trace, as arrays with a row for each observation."""

    def __init__(self, trace: FilterTrace) -> None:
        self.moved = np.array([step.particles for step in trace.steps])
        self.shares = np.array([step.weights.shares for step in trace.steps])
        self.parents = np.array([step.parents for step in trace.steps])
        self.copied = self.moved[np.arange(len(self.moved))[:, None], self.parents]
        self.is_resampled = np.array([step.resampled is not None for step in trace.steps])
        self.carried = np.where(self.is_resampled[:, None], 1 / trace.n, self.shares)

    def sizes(self, timeline: Timeline, usual: float, most: float = 30) -> Track:
        """A disc's area is its weight."""
        n = self.shares.shape[1]
        before = np.vstack([np.full(n, 1 / n), self.carried[:-1]])
        stages = before, self.shares, self.carried
        return by_phase(timeline, *(np.clip(usual * np.sqrt(n * s), 2, most).round().astype(int)
                                    for s in stages))  # fmt: skip


def by_phase(timeline: Timeline, moved: Any, weighed: Any, resampled: Any) -> Track:
    """One row per observation for each phase. A row that repeats is sent only once."""
    at = timeline.at("move", "weigh", "resample")
    stage = timeline.has_reached("weigh").astype(int) + timeline.has_reached("resample")
    rows = np.stack([moved, weighed, resampled], axis=1)[timeline.iteration[at] - 1, stage[at]]
    places: dict[bytes, int] = {}
    firsts = [places.setdefault(row.tobytes(), place) for place, row in enumerate(rows)]
    kept, pick = np.unique(firsts, return_inverse=True)
    return Track(rows[kept], at, pick)


def ess_readout(trace: FilterTrace, timeline: Timeline) -> Readout:
    return Readout(
        "effective sample size (ESS)",
        f"{{ess:,.1f}} of {trace.n:,}",
        fields={"ess": timeline.track(trace.ess, "weigh")},
    )


def ess_panel(trace: FilterTrace, timeline: Timeline, x: Axis) -> Panel:
    marks: list[Mark] = [
        *kit.level(1, "ESS = 1"),
        Path(timeline.shown, trace.ess, born=timeline.at("weigh"), color="estimate", width=3),
    ]
    y = Axis(0.7, 1.3 * trace.n, log=True, ticks={1: "1", 10: "10", trace.n: f"{trace.n:,}"})
    return Panel(marks, x, y, "Effective sample size (ESS)")


def columns(trace: FilterTrace, **more: Any) -> dict[str, Any]:
    """For the download: a row for each particle at each observation."""
    cloud = Cloud(trace)
    time, particle = np.indices(cloud.shares.shape) + 1
    every = {"observation": time, "particle": particle, "state": cloud.moved, **more}
    every |= {"normalised weight": cloud.shares, "resampled from": cloud.parents + 1}
    return {name: values.ravel() for name, values in every.items()}
