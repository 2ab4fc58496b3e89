"""The pictures of the 4×4 lattice: a site, its conditional, and the tally of |m|."""

from dataclasses import dataclass

import numpy as np

from sampling_core.chains.ising import IsingTrace, chance_up, neighbours
from sampling_core.type_aliases import Floats, Ints
from sampling_lab.kit.chains.plane import histogram
from sampling_lab.scene import (
    Axis,
    Bars,
    Cells,
    Coded,
    Mark,
    Panel,
    Points,
    Segments,
    Text,
    Timeline,
    Track,
    label,
)

SIZE, SITES = 4, 16
UPDATE = ["add", "chance", "draw"]
"""The phases that each site goes through."""


@dataclass(frozen=True)
class Updates:
    """The first sweeps, site by site."""

    sites: Ints
    lattices: Ints
    """(updates + 1, sites): the start, then the spins after each update."""
    pull: Ints
    chance: Floats
    u: Floats
    spin: Ints

    @classmethod
    def of(cls, trace: IsingTrace, sweeps: int) -> "Updates":
        sites, spins = np.tile(trace.order, sweeps), trace.spins.reshape(-1, SITES)
        drawn = spins[1 : sweeps + 1, trace.order].ravel()
        lattices = np.tile(spins[0], (len(sites) + 1, 1))
        for update, site in enumerate(sites):
            lattices[update + 1 :, site] = drawn[update]
        pull = np.take_along_axis(lattices[:-1], neighbours(SIZE).T[sites], axis=1).sum(axis=1)
        u = trace.uniforms[:sweeps].ravel()
        return cls(sites, lattices, pull, chance_up(trace.beta[0], pull), u, drawn)


def lattice(trace: IsingTrace, updates: Updates, timeline: Timeline) -> Panel:
    picked, drawn, updating = timeline.at("add"), timeline.at("draw"), timeline.during(*UPDATE)
    flipped = np.diff(updates.lattices, axis=0).any(axis=1)
    keyframes, at = trace.spins[np.r_[0, timeline.shown]], np.r_[0, timeline.ends]
    late = at >= timeline.detailed
    up = np.vstack([updates.lattices, keyframes[late].reshape(-1, SITES)]) > 0
    arrows = Track(Coded(["down", "up"], up), np.r_[0, drawn, at[late]])
    rows, columns = np.divmod(np.arange(SITES), SIZE)

    def within(sites: Ints, x: float, y: float) -> tuple[Track, Track]:
        return Track(columns[sites] + x, picked), Track(rows[sites] + y, picked)

    def outline(sites: Ints, inset: float, color: str) -> Bars:
        corners = *within(sites, inset, inset), *within(sites, 1 - inset, 1 - inset)
        return Bars(*corners, color=color, outline=True, shown=updating)

    def note(sites: Ints, words: str) -> Text:
        x, y = within(sites, 0.5, 0.17)
        return Text(x, y, words, bold=True, dodge=True, room=0.85, size=14, shown=updating)

    around = neighbours(SIZE).T[updates.sites]
    marks: list[Mark] = [
        Cells(keyframes, at, flips=updates.sites[flipped], flipped_at=drawn[flipped], opacity=0.55),
        Points(columns + 0.5, rows + 0.55, size=22, symbol=arrows),
        outline(around, 0.05, "ink"),
        *(outline(updates.sites, inset, "active") for inset in (0.03, 0.05, 0.07)),
        note(around, "neighbour"),
        note(updates.sites, "this site"),
    ]
    side = Axis(0, SIZE, ticks=False)
    return Panel(marks, side, side, to_scale=True)


def conditional(updates: Updates, timeline: Timeline) -> Panel:
    chance, at, u = updates.chance, timeline.at("chance"), Track(updates.u, timeline.at("draw"))
    known, drawn = timeline.during("chance", "draw"), timeline.during("draw")
    marks: list[Mark] = [
        Bars(0, 0, 1, 0.6, color="faint"),
        Bars(0, 0, Track(chance, at), 0.6, color="target", opacity=0.55, shown=known),
        Text(Track(chance / 2, at), 0.3, "up", shown=known),
        Text(Track((1 + chance) / 2, at), 0.3, "down", shown=known),
        Text(0.5, 0.3, "P(up) = ?", shown=timeline.during("add")),
        Segments(u, 0.75, u, 0, color="active", width=3, shown=drawn),
        Text(u, 0.88, "u", color="active", bold=True, shown=drawn),
        Text(0.5, 0.3, "now one sweep per frame", color="muted", born=timeline.detailed),
    ]
    return Panel(marks, Axis(0, 1), Axis(0, 1, ticks=False), "Conditional distribution")


def tally(sizes: Floats, shares: Floats, timeline: Timeline) -> Panel:
    # The nine values of |m| lie 1/8 apart, so a bar's density is 8 times its share.
    span, top = (-1 / 16, 17 / 16), min(1.6 * shares.max(), 1.1)
    marks: list[Mark] = [
        histogram(sizes, span, timeline, bins=9),
        Points(np.linspace(0, 1, 9), 8 * shares, symbol="diamond", size=9, color="exact"),
        label(0, 7.9 * top, "◆ exact", align="left", side="below"),
    ]
    ticks = {0.8 * tenth: f"{10 * tenth}%" for tenth in range(0, 11, 1 if top < 0.5 else 2)}
    axes = Axis(*span, "absolute magnetisation |m|"), Axis(0, 8 * top, ticks=ticks)
    return Panel(marks, *axes, "Histogram of |m|")
