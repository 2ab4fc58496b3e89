"""Timelines that show a chain's first sweeps in detail, and then one sweep in so many."""

import numpy as np

from sampling_core.type_aliases import Floats, Ints
from sampling_lab.scene import Timeline, Track


def later_sweeps(opening: Timeline, sweeps: int, *, unbroken: int, most: int) -> Ints:
    """Those that `Timeline.thinned` would show after this opening."""
    thinned = Timeline.thinned(opening.phases, sweeps, detailed=0, unbroken=unbroken, most=most)
    return thinned.shown[len(opening.shown) :]


def turns(timeline: Timeline, phase: str) -> Ints:
    """The step at which each sweep that is shown gets to this phase. A late one does so at once."""
    is_late = np.arange(timeline.steps + 1) >= timeline.detailed
    return np.flatnonzero(timeline.is_in(phase) | is_late)


def follow(timeline: Timeline, path: Floats, moved: Ints, states: Floats) -> tuple[Track, Track]:
    """A chain's current z₁ and z₂: along `path` while that lasts, then sweep by sweep."""
    later = timeline.ends > moved[-1]
    z1, z2 = np.vstack([path, states[timeline.shown[later]]]).T
    since = np.r_[moved, timeline.ends[later]]
    return Track(z1, since), Track(z2, since)


def thinning(timeline: Timeline, unit: str = "sweep") -> str:
    """A sentence to add to a caption, if sweeps are skipped."""
    gaps = np.diff(timeline.shown, prepend=0)
    if gaps.max() == 1:
        return ""
    unbroken = np.argmax(gaps > 1)
    return (
        f" The picture shows {unit}s 1 to {unbroken}, and then one in every {gaps.max()}. The "
        f"estimates also use the skipped {unit}s."
    )
