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
    "start": Phase(
        "",
        "Resampling makes each new particle by copying an earlier particle, called its parent. A "
        "line will join each particle to its parent.",
    ),
    "grow": Phase(
        "resample, move and weight",
        "Time {n}. Of the {size} initial particles, {founders} still have descendants (copies, or "
        "copies of copies). Grey lines lead to earlier particles that have no descendants left.",
        when={
            "is_first": "Time 1. The filter starts with {size} particles. We will follow the "
            "descendants of each of these initial particles.",
            "is_one": "Time {n}. All {size} current particles are descended from one particle of "
            "time {trunk}. So their paths are identical up to time {trunk}.",
        },
    ),
}


@dataclass(frozen=True)
class Settings:
    particles: int = kit.ladder("Number of particles N", 20, [5, 10, 20, 50, 100])
    scheme: str = kit.choice("Resampling method", loop.SCHEMES)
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
                "Each particle, joined to its parent",
            ),
            "founders": Panel(founders, x, y, "Initial particles that still have descendants"),
        },
        grid=grid,
        phone_grid=grid,
        opening=2,
        stops=timeline.milestones("observations", 5, 15),
        readouts=[Readout("initial particles with descendants", "{founders} of {size}")],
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
    tagline="A particle filter tracks an object with samples of its position, called "
    "**particles**. At each time, **resampling** makes new particles by copying old ones. The "
    "particle that was copied is the **parent**. A particle, its parent, its parent's parent and "
    "so on form one possible path of the object.",
    settings=Settings,
    run=run,
    draw=draw,
    why="""
        Each resampling step copies some particles and removes others. The descendants of a particle
        are its copies, the copies of those copies, and so on. When an initial particle loses its
        last descendant, there is nothing left to copy. So the number of initial particles with
        descendants can never increase.

        **Multinomial resampling** chooses each copy independently. By chance, some particles get no
        copies, even when all the weights are equal. Suppose that there are $N$ particles with equal
        weights. On average, it takes about $2N$ resampling steps until only one initial particle
        has descendants. With unequal weights, it takes fewer steps.
    """,
    fails="""
        **Filtering** means estimating the object's current position. The particles have many
        different current positions, so filtering works well. **Smoothing** means estimating an
        earlier position from all the observations. Smoothing works badly, because all the particles
        are soon descended from one early particle. The estimate of an early position then uses only
        one sample. This problem is called **path degeneracy**.

        A similar problem occurs if we use the particles to estimate an unknown constant, such as
        the size of the sensor's noise. Each particle carries one value of the constant, and its
        copies keep that value. Once all the particles are descended from one initial particle, they
        all have the same value.

        Using more particles delays path degeneracy. **Systematic resampling** also delays it,
        because this method leaves fewer particles without a copy than multinomial resampling does.
        But with either change, path degeneracy still happens in the end.
    """,
)
