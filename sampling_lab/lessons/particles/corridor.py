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
    "start": Phase(
        "",
        "The robot has a map of the doors, but it does not know which cell (position) it is in. "
        "Each particle will be one sample of the robot's position.",
    ),
    "move": Phase(
        MOVE,
        "Time {n}. The robot tries to drive one cell to the right. Its wheels can slip, so it "
        "sometimes moves zero or two cells. Each particle makes its own move, with the same "
        "probabilities.",
        when={
            "is_carried": "Time {n}. Someone carries the robot to cell {cell}. The filter does "
            "not know this, so the particles move as usual.",
            "is_first": "The robot is equally likely to be in any cell, so we sample the initial "
            "particles uniformly along the corridor.",
        },
        stop="Move",
    ),
    "weigh": Phase(
        WEIGH,
        "The sensor reports “{reading}”{error}. Each particle that is beside a {reading} gets the "
        "weight {accuracy:.2g}, and every other particle gets the weight {inaccuracy:.2g}.",
        stop="Weight",
    ),
    "resample": Phase(
        RESAMPLE,
        "Resampling tends to copy particles with large weights and to remove the others. The "
        f"filter gives probability {{near:.0%}} to the positions within {NEAR} cells of the robot.",
        stop="Resample",
    ),
}


@dataclass(frozen=True)
class Settings:
    particles: int = kit.ladder("Number of particles N", 400, [20, 50, 100, 200, 400, 800])
    accuracy: float = kit.slider("Probability that the sensor is right", 0.9, 0.6, 0.99, 0.01)
    scatter: float = kit.slider(
        "Probability of a random jump", 0, 0.0, 0.2, 0.01,
        help="At each move, each particle jumps to a random cell with this probability.",
    )  # fmt: skip
    kidnap: int = kit.slider(
        "Kidnap the robot at time",
        0,
        0,
        STEPS,
        help="At this time, someone carries the robot to another cell. Choose 0 for no kidnapping.",
    )
    to: int = kit.slider("Carry the robot to cell", 2, 0, LENGTH - 1, when=lambda e: e.kidnap > 0)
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
        Text(robot, 0.82, "sensor: {reading}", template=True, color="active", bold=True,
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
            "hall": Panel(hall, x, Axis(0, 1, ticks=False), "A circular corridor with three doors"),
            "particles": _particles(cloud, timeline, stripes),
            "belief": Panel(
                belief,
                x,
                Axis(0, POINTS, ticks=False),
                "Belief (√ scale): bars estimated, lines exact",
            ),
            "history": _history(trace.filtered, cells, timeline, x),
        },
        grid=["hall"] * 3 + ["particles"] * 4 + ["belief"] * 4 + ["history"] * 5,
        phone_grid=["hall"] * 3 + ["particles"] * 4 + ["belief"] * 4 + ["history"] * 5,
        opening=1,
        setup=["hall", "particles"],
        entrances={"belief": 2, "history": timeline.after(6)},
        stops={timeline.after(t): name for t, name in [(5, "First door"), (14, "Second door")]}
        | ({timeline.after(search.kidnap - 1) + 1: "Kidnapping"} if search.kidnap else {}),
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
            "error": timeline.track(
                Coded(["", ", which is wrong"], seen != corridor.is_door[cells])
            ),
            "accuracy": corridor.accuracy,
            "inaccuracy": 1 - corridor.accuracy,
            "near": over_time(ours, lambda belief: (belief * is_near).sum(axis=1)),
            "exact_near": over_time(theirs, lambda belief: (belief * is_near).sum(axis=1)),
            "least_door": float(by_door.min()),
            "doors": "{:.0%}, {:.0%} and {:.0%}".format(*by_door),
            "excuse": _excuse(near[-1], exact.filtered[-1] @ is_near[-1]),
        },
        samples=loop.columns(trace),
        code=[*loop.CODE, sc.Corridor],
    )


def _excuse(near: float, exact: float) -> str:
    if near >= 0.5:
        return ""
    if exact < 0.5:
        return (
            f" Even the exact filter gives only {exact:.0%}, because of sensor errors and wheel "
            "slips."
        )
    return f" The exact filter gives {exact:.0%}, so there were too few particles."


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
    return Panel(marks, x, Axis(-0.05, 1.05, ticks=False), "The particles: samples of the position")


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
    return Panel(marks, x, y, "Belief and true path (time runs downwards)")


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
    tagline="A robot has a map of a corridor, but does not know where it is. Its sensor reports "
    "“door” or “wall”, sometimes wrongly. The **belief** is the probability of each position, "
    "given the reports so far. A particle filter estimates the belief with weighted samples of "
    "the position, called **particles**.",
    settings=Settings,
    run=run,
    draw=draw,
    handles=handles,
    why="""
        The corridor is divided into cells. The hidden state is the cell that the robot is in. Each
        particle is one sample of the hidden state. The **transition model** says how the robot
        moves: usually one cell to the right, but sometimes zero or two cells. The **sensor model**
        gives the probability of observing “door” or “wall” in each cell.

        The **belief**, also called the filtering distribution, is the probability of each cell
        given the observations so far. To estimate the belief for one cell, the filter adds the
        weights of the particles in that cell, and divides by the total weight. The height of each
        bar is the square root of the belief, so that small probabilities are visible.

        The doors look the same. So after the robot observes the first door, the belief usually has
        three modes (peaks), with a group of particles at each. The gaps between the doors are
        different. So when the robot reaches the next door, only one of the three groups of
        particles reaches a door too. The particles in that group get large weights, and resampling
        copies them.

        A filter that stored only one best position, or one Gaussian distribution, could not
        represent three separate modes. In robotics, using a particle filter to find a robot's
        position is called **Monte Carlo localisation**.
    """,
    fails="""
        **Resampling only copies existing particles.** If the robot is [carried to another
        place](particles?experiment=kidnapped), there may be no particle near its true position.
        Every copy is then also in a wrong position. An exact calculation of the belief does better,
        because it keeps a tiny probability for every cell. Later observations can then slowly
        increase the probability of the true cell.

        Without random jumps, the filter's model of movement assumes that nobody ever carries the
        robot. We can correct the model by letting [a few particles jump to a random
        cell](particles?experiment=rescued) at each move. The disadvantage is that the filter then
        always gives some probability to cells far from the robot.
    """,
)
