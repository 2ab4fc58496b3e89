"""The particles' family tree, which narrows toward its root."""

from dataclasses import dataclass, replace

import numpy as np

import sampling_core as sc
from sampling_core import resampling
from sampling_core.particles.steps import filter_steps
from sampling_core.particles.trace import FilterTrace
from sampling_core.randomness import streams
from sampling_lab import kit
from sampling_lab.lessons.particles import loop
from sampling_lab.scene import (
    Axis,
    Mark,
    Panel,
    Path,
    Phase,
    Points,
    Readout,
    Scene,
    Segments,
    Timeline,
)

STEPS = 50
PHASES = {
    "start": Phase("", "A line will join each particle to the one that it was copied from."),
    "grow": Phase(
        "resample, move and weigh",
        "Time {n}. Of the {size} first particles, {founders} still have descendants. Grey lines "
        "have died out.",
        when={
            "is_first": "Time 1. There are {size} particles, and each starts a family.",
            "is_one": "Time {n}. All {size} particles have the same ancestors up to time {trunk}.",
        },
    ),
}


@dataclass(frozen=True)
class Settings:
    particles: int = kit.ladder("Particles N", 20, [5, 10, 20, 50, 100])
    scheme: str = kit.choice("Pointers", loop.SCHEMES)
    seed: int = kit.random_seed()


def run(settings: Settings) -> FilterTrace:
    model, (for_world, for_filter) = sc.LinearGaussian(0.6, 1.5, 0.97), streams(settings.seed, 2)
    readings, n = model.simulate(STEPS, rng=for_world)[1], settings.particles
    return sc.particle_filter(model, readings, n=n, scheme=settings.scheme, rng=for_filter)


def draw(trace: FilterTrace) -> Scene:
    cloud, last_heirs = loop.Cloud(trace), trace.last_heirs
    timeline, places = Timeline.repeating(PHASES, len(cloud.moved)), cloud.moved
    times = timeline.shown
    time, ends = times.repeat(trace.n)[trace.n :], last_heirs[1:].ravel() + 2
    branches = time - 1, cloud.copied[:-1].ravel(), time, places[1:].ravel()
    # ancestors[t, s]: how many particles of time s have descendants at time t.
    ancestors = (last_heirs >= times[:, None, None] - 1).sum(axis=2)
    tree: list[Mark] = [
        Segments(*branches, born=ends, color="muted", width=1, opacity=0.3),
        Segments(*branches, born=time, until=ends, color="estimate", width=2.5),
        Points(timeline.track(times), timeline.track(places), color="estimate", size=8),
    ]
    x = Axis(0, len(times) + 1, "time")
    founders: list[Mark] = [Path(times, ancestors[:, 0], born=times, color="estimate", width=3)]
    y = Axis(0, trace.n, ticks={1: "1", trace.n: str(trace.n)})
    grid = ["tree"] * 7 + ["founders"] * 3
    return Scene(
        timeline,
        {
            "tree": Panel(
                tree,
                replace(x, title=""),
                Axis(places.min() - 0.3, places.max() + 0.3, "position"),
                "Who was copied from whom",
            ),
            "founders": Panel(founders, x, y, "First particles with descendants"),
        },
        grid=grid,
        phone_grid=grid,
        opening=2,
        stops=timeline.milestones("readings", 5, 15),
        readouts=[Readout("first particles with descendants", "{founders} of {size}")],
        fields={
            "size": trace.n,
            "founders": timeline.track(ancestors[:, 0]),
            "is_first": timeline.track(times == 1),
            "is_one": timeline.track(ancestors[:, 0] == 1),
            "trunk": timeline.track((ancestors == 1).sum(axis=1)),
            "usual_ess": float(np.median(trace.ess)),
        },
        samples=loop.columns(trace),
        code=[filter_steps, resampling.multinomial],
    )


VIEW = kit.View(
    id="family",
    tagline="Every particle was copied from an earlier one. Follow those lines back, and each "
    "particle is a guess at the whole path so far.",
    settings=Settings,
    run=run,
    draw=draw,
    why="""
        Each resampling drops some particles, and with them any family that had no other member. A
        family that is gone never comes back, so their number can only fall. Random pointers leave
        one family after about $2N$ steps, on average, even when all weights are equal. Uneven
        weights are quicker.
    """,
    fails="""
        The newest positions are still well spread, so **filtering**, the question “where is it
        now?”, is fine. But **smoothing**, “where was it at the start?”, rests on a single sample.
        This is called **path degeneracy**.

        It also spoils a filter that carries a fixed, unknown parameter: its copies never move
        apart, so one value is soon all that is left. More particles, or a comb, only put that off.
    """,
)
