"""A robot finds out where it is, and loses itself when it is carried off."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

import sampling_core as sc
from sampling_core.particles.corridor import Journey
from sampling_core.particles.trace import FilterTrace
from sampling_core.randomness import streams
from sampling_core.type_aliases import Floats, Ints
from sampling_lab import kit
from sampling_lab.lessons.particles import loop
from sampling_lab.lessons.particles.loop import MOVE, RESAMPLE, WEIGH, Cloud, by_phase
from sampling_lab.scene import (
    Axis,
    Bars,
    Coded,
    Knob,
    Mark,
    Panel,
    Phase,
    Points,
    Readout,
    Scene,
    Segments,
    Text,
    Timeline,
    Track,
)

LENGTH, START, STEPS, NEAR = 50, 3, 60, 2
DOORS = [first + i for first in (5, 13, 30) for i in range(3)]
POINTS = 250
LANES = 5
"""Places across a cell, so that its particles do not all stand on one line."""
PHASES = {
    "start": Phase("", "The robot has a map of the doors, and no idea where it is."),
    "move": Phase(
        MOVE,
        "Time {n}. The robot drives about one cell to the right, and so does each particle.",
        when={
            "is_carried": "Time {n}. The robot is carried to cell {cell}. The particles are not "
            "told, and drive on.",
            "is_first": "The robot could be anywhere, so the particles start everywhere.",
        },
        stop="Move",
    ),
    "weigh": Phase(
        WEIGH,
        "The sensor says “{reading}”{error}. Particles at a {reading} get the weight "
        "{accuracy:.2g}, and the others {inaccuracy:.2g}.",
        stop="Weigh",
    ),
    "resample": Phase(
        RESAMPLE,
        "Heavy particles are copied, and light ones dropped. {near:.0%} of the belief is within "
        f"{NEAR} cells of the robot.",
        stop="Resample",
    ),
}


@dataclass(frozen=True)
class Settings:
    particles: int = kit.ladder("Particles N", 400, [20, 50, 100, 200, 400, 800])
    accuracy: float = kit.slider("Chance that the sensor is right", 0.9, 0.6, 0.99, 0.01)
    scatter: float = kit.slider(
        "Share to scatter", 0, 0.0, 0.2, 0.01,
        help="At each move, this share of the particles jumps to a random cell.",
    )  # fmt: skip
    kidnap: int = kit.slider("Carry the robot off at time", 0, 0, STEPS, help="0 is never.")
    to: int = kit.slider("Put it down in cell", 2, 0, LENGTH - 1, when=lambda e: e.kidnap > 0)
    seed: int = kit.random_seed()


@dataclass(frozen=True)
class Search:
    trace: FilterTrace
    journey: Journey
    kidnap: int
    """The time at which the robot was carried off, or 0."""


def run(settings: Settings) -> Search:
    corridor = sc.Corridor(LENGTH, DOORS, accuracy=settings.accuracy, scatter=settings.scatter)
    for_robot, for_filter = streams(settings.seed, 2)
    kidnap = (settings.kidnap - 1, settings.to) if settings.kidnap else None
    journey = corridor.drive(START, STEPS, kidnap=kidnap, rng=for_robot)
    trace = sc.particle_filter(corridor, journey.observations, n=settings.particles, rng=for_filter)
    return Search(trace, journey, settings.kidnap)


def draw(search: Search) -> Scene:
    trace, cells, seen = search.trace, search.journey.cells, search.journey.observations
    corridor: sc.Corridor = trace.model
    timeline, cloud, exact = (
        Timeline.repeating(PHASES, len(cells)),
        Cloud(trace),
        corridor.forward(seen),
    )
    places, half = np.arange(len(corridor)), len(corridor) // 2
    is_near = abs((places - cells[:, None] + half) % len(corridor) - half) <= NEAR
    counted = np.array([np.bincount(row, minlength=len(places)) for row in cloud.moved]) / trace.n
    ours, theirs = (counted, trace.filtered), (exact.predicted, exact.filtered)
    near = (trace.filtered * is_near).sum(axis=1)
    by_door = np.array([trace.filtered[4, first : first + 5].sum() for first in DOORS[::3]])

    def over_time(beliefs: tuple[Floats, Floats], f: Callable[[Floats], Any]) -> Track:
        return by_phase(timeline, f(beliefs[0]), f(beliefs[1]), f(beliefs[1]))

    x, robot = Axis(-0.5, len(corridor) - 0.5, ticks=False), timeline.track(cells)
    doors = places[corridor.is_door]
    stripes = Bars(doors - 0.5, -np.inf, doors + 0.5, np.inf, color="proposal", opacity=0.13)
    plumb = Segments(robot, -np.inf, robot, np.inf, color="active", width=1.5, dash=True)
    hall: list[Mark] = [
        Bars(-np.inf, 0, np.inf, 0.62, color="faint"),
        Bars(doors - 0.52, 0, doors + 0.52, 0.56, color="proposal"),
        Points(robot, 0.2, symbol="square", size=20, color="active"),
        Text(robot, 0.82, "robot sees: {reading}", template=True, color="active", bold=True,
             shown=timeline.since("weigh")),
    ]  # fmt: skip
    bars, dashes = over_time(ours, _in_points), over_time(theirs, _in_points)
    belief: list[Mark] = [
        stripes,
        Bars(places - 0.45, 0, places + 0.45, bars, color="estimate", opacity=0.7),
        Segments(places - 0.5, dashes, places + 0.5, dashes, color="exact"),
        plumb,
    ]
    return Scene(
        timeline,
        {
            "hall": Panel(hall, x, Axis(0, 1, ticks=False), "A ring corridor with three doors"),
            "particles": _particles(cloud, timeline, stripes),
            "belief": Panel(
                belief,
                x,
                Axis(0, POINTS, ticks=False),
                "Belief: bars, on a √ scale. Exact: the thin steps",
            ),
            "history": _history(trace.filtered, cells, timeline, x),
        },
        grid=["hall"] * 3 + ["particles"] * 4 + ["belief"] * 4 + ["history"] * 5,
        phone_grid=["hall"] * 3 + ["particles"] * 4 + ["belief"] * 4 + ["history"] * 5,
        opening=1,
        setup=["hall", "particles"],
        entrances={"belief": 2, "history": timeline.after(6)},
        stops={timeline.after(t): name for t, name in [(5, "One door"), (14, "Two doors")]}
        | ({timeline.after(search.kidnap - 1) + 1: "Carried off"} if search.kidnap else {}),
        readouts=[
            Readout(
                f"belief within {NEAR} cells of the robot", "{near:.0%}", "{exact_near:.0%}"
            ).since(2),
            loop.ess_readout(trace, timeline).since(2),
        ],
        fields={
            "cell": robot,
            "is_first": timeline.track(timeline.shown == 1),
            "is_carried": timeline.track(timeline.shown == search.kidnap),
            "reading": timeline.track(Coded(["wall", "door"], seen)),
            "error": timeline.track(Coded(["", ", wrongly"], seen != corridor.is_door[cells])),
            "accuracy": corridor.accuracy,
            "inaccuracy": 1 - corridor.accuracy,
            "near": over_time(ours, lambda belief: (belief * is_near).sum(axis=1)),
            "exact_near": over_time(theirs, lambda belief: (belief * is_near).sum(axis=1)),
            "least_door": float(by_door.min()),
            "doors": ", ".join(f"{share:.0%}" for share in by_door),
            "excuse": _excuse(near[-1], exact.filtered[-1] @ is_near[-1]),
        },
        samples=loop.columns(trace),
        code=[*loop.CODE, sc.Corridor],
    )


def _excuse(near: float, exact: float) -> str:
    if near >= 0.5:
        return ""
    if exact < 0.5:
        return f" The sensor and the wheels misled even the exact filter, which has {exact:.0%}."
    return f" The exact filter has {exact:.0%}, so the particles were too few."


def _in_points(chances: Floats) -> Ints:
    """Heights go by the square root, so that a belief spread over every cell still shows."""
    return np.asarray((POINTS * np.sqrt(chances)).round().astype(int))


def _particles(cloud: Cloud, timeline: Timeline, doors: Bars) -> Panel:
    """It counts in lanes, since whole numbers are a quarter of the size to send."""
    number = np.arange(cloud.moved.shape[1])
    moved, copied = (LANES * cells + number % LANES for cells in (cloud.moved, cloud.copied))
    size = cloud.sizes(timeline, 5 if len(number) > 100 else 8, most=14)
    dots = Points(by_phase(timeline, moved, moved, copied), kit.scattered(number), size=size,
                  color="estimate", opacity=0.6)  # fmt: skip
    left = LANES * (np.asarray(doors.x0) + 0.5) - 0.5
    x = Axis(-0.5, LANES * LENGTH - 0.5, ticks=False)
    marks: list[Mark] = [replace(doors, x0=left, x1=left + LANES), dots]
    return Panel(marks, x, Axis(-0.05, 1.05, ticks=False), "The particles: guesses at its place")


def _history(beliefs: Floats, cells: Ints, timeline: Timeline, x: Axis) -> Panel:
    time, cell = np.nonzero(beliefs > 0.01)
    weighed, is_jump = timeline.at("weigh"), abs(np.diff(cells)) > 2
    later = np.where(is_jump, np.nan, cells[1:])
    marks: list[Mark] = [
        Bars(cell - 0.5, time + 0.5, cell + 0.5, time + 1.5, born=weighed[time], color="estimate",
             opacity=np.minimum(1, 1.5 * np.sqrt(beliefs[time, cell]))),
        Segments(cells[:-1], timeline.shown[:-1], later, timeline.shown[1:], born=weighed[1:],
                 color="active"),
    ]  # fmt: skip
    y = Axis(len(cells) + 1, 0, ticks=False)
    return Panel(marks, x, y, "Time runs down: the belief, and the robot's line")


def handles(settings: Settings, scene: Scene) -> kit.Handles:
    """The knob rides on the robot. Taking it goes back to the move, and says at what time."""
    timeline = scene.timeline
    knob = Knob(
        "to",
        "robot",
        scene.values["cell"],
        0.2,
        across=kit.notches(settings, "to"),
        step=timeline.track(timeline.starts),
        also=timeline.track([f"kidnap={time}" for time in timeline.shown]),
        label="drag me",
        color="active",
    )
    return {"hall": [knob]}


VIEW = kit.View(
    id="corridor",
    tagline="A robot knows the map, but not its place on it. Its wheels slip, and its sensor can "
    "only say “door” or “wall”, and not always rightly.",
    settings=Settings,
    run=run,
    draw=draw,
    handles=handles,
    why="""
        The hidden state is the robot's cell. Each particle is a guess at it, which drives as the
        robot was told to: one cell, and now and then none or two. The **belief** in a cell is the
        share of the weight there. The bars' heights go by its square root, so that small beliefs
        show.

        One door could be any door, so the belief splits. Only one guess also explains the gap to
        the next door, and its copies take over. A filter that kept one best guess, or one Gaussian,
        could not wait like that. Robotics calls this **Monte Carlo localisation**.
    """,
    fails="""
        **Resampling copies, and never invents.** Once no particle is near the truth, as when the
        robot is [carried off](particles?experiment=kidnapped), the weights can only choose among
        wrong guesses. The exact belief keeps a tiny chance everywhere, so it can come back, slowly.

        The model was wrong: it said that robots are never carried.
        [Scattering a few particles](particles?experiment=rescued) at each move puts that chance
        into the model. The price is a belief that is never quite as sharp.
    """,
)
