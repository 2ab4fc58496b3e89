"""All the kernels at equal cost: on one target, and as the dimension grows."""

from dataclasses import dataclass

import numpy as np

from sampling_core.chains.race import (
    KERNELS,
    CostByDimension,
    KernelRace,
    cost_by_dimension,
    kernel_race,
    worth,
)
from sampling_lab import kit
from sampling_lab.kit.chains.plane import TargetSettings, shape_knobs
from sampling_lab.kit.chains.shapes import outline
from sampling_lab.scene import (
    Axis,
    Bars,
    Knob,
    Mark,
    Notches,
    Panel,
    Path,
    Phase,
    Points,
    Readout,
    Scene,
    Text,
    Timeline,
    Track,
)

LAPS = 50
COLORS = dict(
    zip(KERNELS, ["chain4", "chain2", "muted", "chain3", "chain1", "target"], strict=True)
)
DIMENSIONS = [2, 5, 10, 20, 50, 100]
RACING = {
    "start": Phase(
        "", "Each kernel is tuned, and may look at p or its gradient {budget:,} times a chain."
    ),
    "run": Phase(
        "spend evaluations of p",
        "Each chain has made {spent:,} evaluations. Cheap steps give many samples, but alike ones.",
        when={"last": "The bars count what the samples of all {chains} chains are worth."},
    ),
}
GROWING = {
    "start": Phase(
        "", "The target is a Gaussian with independent coordinates. Each kernel is tuned anew."
    ),
    "run": Phase(
        "add dimensions; run them all",
        "In {dimension} dimensions one effective sample costs Metropolis {Metropolis:,.0f} "
        "evaluations, and NUTS {NUTS:,.0f}.",
    ),
}


@dataclass(frozen=True)
class Race(TargetSettings):
    budget: int = kit.ladder("Evaluations", 600, [300, 600, 2000, 10_000])
    seed: int = kit.random_seed()


def race(settings: Race) -> KernelRace:
    return kernel_race(settings.density(), budget=settings.budget, rng=settings.seed)


def draw_race(run: KernelRace) -> Scene:
    timeline, panels, worths = Timeline.repeating(RACING, LAPS), {}, {}
    for name, trace in run.traces.items():
        spent = trace.costs.mean(axis=0).cumsum()[:2000]
        born = np.ceil(spent / run.budget * LAPS).astype(int).clip(max=LAPS)
        x, y = trace.samples[0, :2000, :2].T
        marks: list[Mark] = [
            outline(trace.target),
            Path(x, y, born=born, color=COLORS[name], width=1, opacity=0.35),
            Points(x, y, born=born, color=COLORS[name], size=4, opacity=0.7),
        ]
        side = Axis(*trace.target.window[0], ticks=False)
        panels[name], worths[name] = Panel(marks, side, side, name, to_scale=True), worth(trace)
    places, lengths = np.arange(len(worths)), np.array(list(worths.values()))
    bars = [
        Bars(0, places - 0.35, lengths, places + 0.35, color=list(COLORS.values())),
        Text(lengths, places, [f" {each:,.0f}" for each in lengths], align="left"),
    ]
    names = Axis(len(worths) - 0.5, -0.5, ticks=dict(enumerate(worths)))
    panels["worth"] = Panel(
        bars, Axis(0, 1.3 * lengths.max() + 1, ticks=False), names, "Effective samples"
    )
    top, bottom = " ".join(KERNELS[:3]), " ".join(KERNELS[3:])
    return Scene(
        timeline,
        panels,
        grid=[top] * 4 + [bottom] * 4 + ["worth worth worth"] * 4,
        phone_grid=[top, bottom, "worth worth worth"],
        setup=KERNELS,
        entrances={"worth": LAPS},
        readouts=[Readout("evaluations, each chain", "{spent:,}")],
        fields={
            **worths,
            "budget": run.budget,
            "chains": len(run.traces["HMC"].states),
            "spent": Track(np.arange(LAPS + 1) * run.budget // LAPS),
        },
        samples={"kernel": list(worths), "effective samples": lengths},
        samples_note="The picture shows the first chain of each kernel.",
        code=[kernel_race, worth],
    )


def race_handles(settings: Race, scene: Scene) -> kit.Handles:
    return {KERNELS[0]: shape_knobs(settings, settings.density())}


@dataclass(frozen=True)
class Growth:
    dimension: int = kit.ladder("Dimension D, up to", 100, DIMENSIONS[1:])
    seed: int = kit.random_seed()


def grow(settings: Growth) -> CostByDimension:
    dimensions = [*(each for each in DIMENSIONS if each < settings.dimension), settings.dimension]
    return cost_by_dimension(dimensions, rng=settings.seed, progress=kit.report_progress)


def draw_growth(run: CostByDimension) -> Scene:
    timeline, marks = Timeline.repeating(GROWING, len(run.dimensions)), list[Mark]()
    for name, costs in run.costs.items():
        marks += kit.named_line(run.dimensions, costs, timeline.starts, name, COLORS[name], width=3)
        marks.append(
            Points(run.dimensions, costs, born=timeline.starts, color=COLORS[name], size=8)
        )
    x = Axis(
        1.7, 3 * DIMENSIONS[-1], "dimension D", log=True, ticks={d: str(d) for d in DIMENSIONS}
    )
    title = "Evaluations for one effective sample. Lower is better"
    return Scene(
        timeline,
        {"costs": Panel(marks, x, Axis(1, 2000, log=True), title)},
        opening=1,
        readouts=[Readout("dimension D", "{dimension}")],
        fields={"dimension": timeline.track(run.dimensions)}
        | {n: timeline.track(c) for n, c in run.costs.items()},
        samples={"dimension": run.dimensions, **run.costs},
        code=[cost_by_dimension, worth],
    )


def growth_handles(settings: Growth, scene: Scene) -> kit.Handles:
    sizes = Notches(DIMENSIONS[1:], [f"dimension={each}" for each in DIMENSIONS[1:]])
    return {"costs": [Knob("dimension", "up to", settings.dimension, 1.3, across=sizes)]}


RACE = kit.View(
    id="race",
    tagline="A draw of HMC costs several looks at p, and a draw of Metropolis one. So give each "
    "kernel the same number of **evaluations**, and count the independent draws that they are "
    "worth.",
    settings=Race,
    run=race,
    draw=draw_race,
    handles=race_handles,
    heavy=lambda settings: settings.budget > 600 or settings.target != "gaussian",
    why="""
        An evaluation is one look at the target at one point: its height, its gradient, or both.
        For Gibbs it is one draw from a slice. Tuning is not counted, and every chain starts from an
        exact draw.

        A run's worth is the effective sample size of a coordinate or of its square, whichever is
        smaller. Here that is {Metropolis:,.0f} for Metropolis, {Gibbs:,.0f} for Gibbs and
        {HMC:,.0f} for HMC.
    """,
    fails="""
        Evaluations are not seconds. A gradient may cost a few times as much as a height, and exact
        slices are seldom to be had. The figures for slow kernels rest on few effective samples, so
        they change with the seed. On two far modes, all of them fail.
    """,
)
GROWTH = kit.View(
    id="dimension",
    tagline="In two dimensions almost anything works. What sets the kernels apart is how their "
    "cost "
    "grows with the **dimension D**.",
    settings=Growth,
    run=grow,
    draw=draw_growth,
    handles=growth_handles,
    heavy=lambda settings: True,
    why=r"""
        To keep its moves accepted, a random walk must shrink its step like $1/\sqrt{D}$, and then
        needs about $D$ steps to cross the target. Langevin needs about $D^{1/3}$, and HMC about
        $D^{1/4}$ leapfrogs. Gibbs and slice sampling visit every coordinate, so they cost $D$ and
        several times $D$. On these axes a power of $D$ is a straight line.

        In {dimension} dimensions, one effective sample took Metropolis {Metropolis:,.0f}
        evaluations, Langevin {Langevin:,.0f} and HMC {HMC:,.0f}.
    """,
    fails="""
        This is the easiest of targets: round, with one mode. And a draw from one slice often needs
        only a small part of a model, which this count does not reward, so Gibbs does better in
        seconds than it does here.
    """,
)
