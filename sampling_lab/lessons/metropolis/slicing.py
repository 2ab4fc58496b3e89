"""Slice sampling: a level, an interval that steps out, and then shrinks."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

import sampling_core as sc
from sampling_core.chains.kernels.slicing import Search, slice_step
from sampling_core.chains.target import Line
from sampling_core.chains.trace import ChainTrace
from sampling_core.type_aliases import Floats
from sampling_lab import kit
from sampling_lab.kit.chains.choices import Chosen
from sampling_lab.kit.chains.shapes import outline
from sampling_lab.kit.chains.stage import RECORD, Stage, first_chain, with_late_draws, worded
from sampling_lab.scene import Bars, Mark, Phase, Points, Readout, Scene, Segments, Timeline, Track

DETAILED = 10
TRY = "try a point; shrink if it is off"
PHASES = {
    "start": Phase("", "The chain starts at the ring."),
    "level": Phase(
        "draw a level under p(z)",
        "Draw {n}: a level is drawn at {share:.0%} of the height of p here. The slice is wherever "
        "p is above it.",
        stop="A level",
    ),
    "lay": Phase(
        "lay an interval over z", "An interval is laid over z, at random.", stop="An interval"
    ),
    "grow": Phase(
        "step its ends out",
        "An end is still on the slice, so it steps out. The interval is now {length:.2f} long.",
        stop="Step out",
    ),
    "miss": Phase(TRY, "{there} is off the slice, so the interval shrinks to it.", stop="Shrink"),
    "hit": Phase(TRY, "{there} is on the slice, so the chain moves there.", stop="On the slice"),
    "record": RECORD,
}


@dataclass(frozen=True)
class Settings(Chosen):
    width: float = kit.slider("Width of the interval", 1.5, 0.1, 10.0, 0.1)
    draws: int = kit.ladder("Draws", 400, [200, 400, 1000, 5000])
    seed: int = kit.random_seed()


class Event(NamedTuple):
    draw: int
    phase: str
    search: Search
    ends: Floats
    tried: float = np.nan


def run(settings: Settings) -> ChainTrace:
    how = {"draws": settings.draws, "chains": 1, "rng": settings.seed}
    return sc.slice_sample(settings.p, width=settings.width, start=settings.start, **how)


def _events(draw: int, search: Search) -> Iterator[Event]:
    """Of the first chain, which may have finished while others went on."""
    first, *grown = (ends[:, 0] for ends in search.growing)
    yield Event(draw, "level", search, first * np.nan)
    yield Event(draw, "lay", search, first)
    for before, ends in zip([first, *grown], grown, strict=False):
        if (ends != before).any():
            yield Event(draw, "grow", search, ends)
    for ends, tried, is_on in search.tries:
        yield Event(draw, "hit" if is_on[0] else "miss", search, ends[:, 0], tried[0])
        if is_on[0]:
            return


def _along(events: list[Event], places: Floats) -> Floats:
    """Each event's point, with the coordinate in hand replaced."""
    points = np.array([each.search.here[0] for each in events])
    points[range(len(events)), [each.search.axis for each in events]] = places
    return points


def _slices(stage: Stage, levels: Floats, events: list[Event]) -> Iterator[Mark]:
    """Under each detailed draw's level, a shade wherever p is above it."""
    shape, timeline = outline(stage.target), stage.timeline
    z, p = np.asarray(shape.x), np.asarray(shape.y)
    drawn = levels[[each.phase == "level" for each in events]]
    for level, born, until in zip(drawn, timeline.at("level"), timeline.ends, strict=False):
        edges = np.flatnonzero(np.diff(np.r_[False, p > level, False]))
        left, right = z[edges.clip(max=len(z) - 1)].reshape(-1, 2).T
        yield Bars(left, 0, right, level, color="active", opacity=0.15, born=born, until=until)


def draw(whole: ChainTrace) -> Scene:
    trace, target, events, rows = first_chain(whole), whole.target, list[Event](), []
    for number, searches in enumerate(trace.details[:DETAILED], start=1):
        own = [event for search in searches for event in _events(number, search)]
        rows += [*((number, each.phase, 0) for each in own), (number, "record", 0)]
        events += own
    timeline = with_late_draws(Timeline.of(worded(PHASES, target), rows), trace.draws)
    stage, at = Stage(trace, timeline, "record"), timeline.at("level", "lay", "grow", "miss", "hit")
    low, high = np.array([each.ends for each in events]).T
    here = np.array([each.search.here[0] for each in events])
    tried = _along(events, np.array([each.tried for each in events]))
    share = np.exp(np.array([each.search.level[0] for each in events]) - target.log_p(here))

    def on_slice(z: Floats) -> tuple[Track, Track]:
        x, y = stage.following(z, at)
        return x, Track(share * stage.place(here)[1], at) if isinstance(target, Line) else y

    left, right = (on_slice(_along(events, end)) for end in (low, high))
    searching = timeline.during("level", "lay", "grow", "miss", "hit")
    marks: list[Mark] = [
        Segments(*left, *right, color="proposal", width=5, shown=searching),
        *(
            Points(*end, symbol="square", size=10, color="proposal", shown=searching)
            for end in (left, right)
        ),
        Points(*on_slice(here), color="active", size=10, shown=searching),
        Points(
            *on_slice(tried),
            symbol="cross",
            color="rejected",
            size=14,
            shown=timeline.during("miss"),
        ),
        Points(
            *on_slice(tried), symbol="diamond", color="kept", size=14, shown=timeline.during("hit")
        ),
    ]
    if isinstance(target, Line):
        x, level = on_slice(here)
        marks[:0] = [
            *_slices(stage, share * stage.place(here)[1], events),
            Segments(
                -np.inf, level, np.inf, level, color="active", width=1.5, dash=True, shown=searching
            ),
            Segments(x, 0, *stage.following(here, at), color="active", shown=searching),
        ]
    costs = trace.costs[0].cumsum()[timeline.shown - 1] / timeline.shown
    return stage.scene(
        marks,
        readouts=[Readout("looks at p, per draw", "{cost:.1f}").since(timeline.after(1))],
        fields={
            **stage.point_fields("there", tried, at),
            "share": Track(share, at),
            "length": Track(high - low, at),
            "cost": Track(costs, timeline.ends),
            "repeats": np.count_nonzero(~np.diff(stage.states, axis=0).any(axis=1)),
        },
        opening=2,
        code=[slice_step, sc.slice_sample],
    )


def handles(settings: Settings, scene: Scene) -> kit.Handles:
    return settings.knobs(settings.step_knob("width"))


VIEW = kit.View(
    id="slice",
    tagline="A poor step size cripples Metropolis. Slice sampling finds its own each time: it "
    "draws "
    "a level under p, and then a point at which p is above that level.",
    settings=Settings,
    caveat=Settings.range_note,
    run=run,
    draw=draw,
    handles=handles,
    main=["width"],
    heavy=lambda settings: settings.draws * settings.p.dimension**2 > 1000,
    why=r"""
        Points spread evenly under the curve $p$ have positions that follow $p$, as in rejection
        sampling. This is Gibbs on such a point: redraw its height given $z$, and then $z$ given its
        height. The second draw is even over the **slice**, where $p$ is above the level.

        The slice's ends are unknown. So an interval **steps out** until both its ends are off the
        slice, and **shrinks** toward $z$ after each miss. From the new point the same interval
        would have been as likely, which keeps the move fair.

        Any width is right. A poor one only costs more looks at $p$: here {cost:.1f} for each draw.
        In two dimensions, the coordinates take turns.
    """,
    fails="""
        Stepping out stops at the first end that is off the slice, so a wide valley is seldom
        crossed. And since it moves along the axes, a thin, tilted ridge slows it just as it slows
        Gibbs.
    """,
)
