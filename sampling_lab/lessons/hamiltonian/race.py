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
        "",
        "We have already tuned the settings of each method, such as its step size. Each chain may "
        "evaluate the density or its gradient {budget:,} times.",
    ),
    "run": Phase(
        "run each method for equally many evaluations",
        "Each chain has used about {spent:,} evaluations. A method that uses fewer evaluations "
        "per iteration produces more samples. But consecutive samples may be very similar, and "
        "add little information.",
        when={
            "last": "We ran {chains} chains with each method. Each bar shows one method's "
            "effective sample size: the number of independent samples that would be as "
            "informative as its {chains} chains."
        },
    ),
}
GROWING = {
    "start": Phase(
        "",
        "The target is a Gaussian with independent variables. For each number of dimensions, we "
        "first tune the settings of each method, such as its step size.",
    ),
    "run": Phase(
        "add dimensions, and run every method",
        "In {dimension} dimensions, Metropolis needs {Metropolis:,.0f} evaluations for one "
        "effective sample. The No-U-Turn sampler (NUTS) needs {NUTS:,.0f}.",
    ),
}


@dataclass(frozen=True)
class Race(TargetSettings):
    budget: int = kit.ladder("Evaluations per chain", 600, [300, 600, 2000, 10_000])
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
        bars, Axis(0, 1.3 * lengths.max() + 1, ticks=False), names, "Effective sample size"
    )
    top, bottom = " ".join(KERNELS[:3]), " ".join(KERNELS[3:])
    return Scene(
        timeline,
        panels,
        grid=[top] * 4 + [bottom] * 4 + ["worth worth worth"] * 4,
        phone_grid=[top, bottom, "worth worth worth"],
        setup=KERNELS,
        entrances={"worth": LAPS},
        readouts=[Readout("evaluations per chain", "{spent:,}")],
        fields={
            **worths,
            "budget": run.budget,
            "chains": len(run.traces["HMC"].states),
            "spent": Track(np.arange(LAPS + 1) * run.budget // LAPS),
        },
        samples={"kernel": list(worths), "effective samples": lengths},
        samples_note="The picture shows only the first chain of each method.",
        code=[kernel_race, worth],
    )


def race_handles(settings: Race, scene: Scene) -> kit.Handles:
    return {KERNELS[0]: shape_knobs(settings, settings.density())}


@dataclass(frozen=True)
class Growth:
    dimension: int = kit.ladder("Largest dimension D", 100, DIMENSIONS[1:])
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
    title = "Evaluations per effective sample (lower is better)"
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
    return {"costs": [Knob("dimension", "largest D", settings.dimension, 1.3, across=sizes)]}


RACE = kit.View(
    id="race",
    tagline="An **evaluation** is one calculation of the target density or its gradient. "
    "Metropolis needs one evaluation per iteration, but Hamiltonian Monte Carlo (HMC) needs "
    "several. To be fair, we give each method the same number of evaluations, and then compare "
    "their **effective sample sizes**.",
    settings=Race,
    run=race,
    draw=draw_race,
    handles=race_handles,
    heavy=lambda settings: settings.budget > 600 or settings.target != "gaussian",
    why="""
        One evaluation means calculating the density, its gradient, or both, at one point. For Gibbs
        sampling, one evaluation means sampling once from a conditional distribution. We do not
        count the evaluations that were used to tune the methods, for example to choose a step size.
        Every chain starts at a sample from the target, so no burn-in is needed.

        A chain may estimate the mean of a variable $z$ well, but the mean of $z^2$ badly. So we
        calculate the effective sample size (ESS) twice: once for the variables, and once for their
        squares. We report the smaller ESS. In this run, the ESS is {Metropolis:,.0f} for
        Metropolis, {Gibbs:,.0f} for Gibbs sampling and {HMC:,.0f} for HMC.
    """,
    fails="""
        Some evaluations take longer than others. A gradient may take a few times as long to
        calculate as a density. Also, Gibbs sampling is not always possible. It must sample each
        variable from its conditional distribution, given the other variables. In many models, we
        have no way to sample from these distributions.

        A small effective sample size is hard to estimate, so the shortest bars change a lot when
        you change the seed. If the target has two modes that are far apart, all six methods rarely
        move from one mode to the other.
    """,
)
GROWTH = kit.View(
    id="dimension",
    tagline="The **dimension D** is the number of variables. An **evaluation** is one calculation "
    "of the target density or its gradient. One **effective sample** is as much information as "
    "one independent sample gives. The **cost** of a sampler is the number of evaluations that it "
    "needs for one effective sample.",
    settings=Growth,
    run=grow,
    draw=draw_growth,
    handles=growth_handles,
    heavy=lambda settings: True,
    why=r"""
        As the dimension $D$ grows, Metropolis must take smaller steps to keep enough of its
        proposals accepted. The cost of a method is the number of evaluations for one effective
        sample.

        The rules below are for a target like this one, whose variables are independent and have the
        same distribution. The rules also assume that $D$ is large, and that each method is well
        tuned. Under these conditions, the best step size for Metropolis is proportional to
        $1/\sqrt{D}$, and the costs grow as follows.

        - For Metropolis, the cost is proportional to $D$.
        - For the Langevin method, the cost is proportional to $D^{1/3}$.
        - For Hamiltonian Monte Carlo (HMC), the cost is proportional to $D^{1/4}$.
        - For Gibbs sampling and slice sampling, the cost is proportional to $D$, because they
          update the $D$ variables one at a time. Slice sampling needs several evaluations for each
          variable.

        Both axes of the plot are logarithmic, so a cost that is proportional to a power of $D$
        appears as a straight line. A higher power gives a steeper line.

        In {dimension} dimensions, one effective sample needed {Metropolis:,.0f} evaluations with
        Metropolis, {Langevin:,.0f} with Langevin and {HMC:,.0f} with HMC.
    """,
    fails="""
        This target is very easy to sample from: it has one mode, and its variables are independent
        and have the same standard deviation. A real model is usually harder for every method.

        The comparison is also unfair to Gibbs sampling, which updates one variable at a time. We
        count each update as one evaluation of the whole density. But an update often uses only a
        few variables, and then takes much less time than an evaluation. So Gibbs sampling is often
        faster than this plot suggests.
    """,
)
