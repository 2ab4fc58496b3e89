"""Three step sizes, side by side."""

from dataclasses import dataclass

import numpy as np

import sampling_core as sc
from sampling_core.chains.diagnostics import running_chain_mean
from sampling_core.chains.kernels.hastings import metropolis_step, walk
from sampling_core.chains.trace import ChainTrace
from sampling_lab import kit
from sampling_lab.kit.chains.choices import Chosen, targets
from sampling_lab.kit.chains.readings import checkpoints
from sampling_lab.kit.chains.stage import Stage, with_late_draws
from sampling_lab.scene import Phase, Readout, Scene, Timeline, Track

DRAWS = 1000
SIZES = ["short", "middle", "long"]
PHASES = {
    "start": Phase("", "Three chains start at one point. Only their steps differ."),
    "decide": Phase(
        "propose; accept or refuse", "Draw {n}: each chain proposes a step of its own size."
    ),
    "record": Phase(
        "record the point",
        "After {n:,} draws they have accepted {short:.0%}, {middle:.0%} and {long:.0%} of their "
        "moves.",
    ),
}


@dataclass(frozen=True)
class Settings(Chosen):
    target: str = targets("gaussian")
    short: float = kit.slider("Short step", 0.1, 0.01, 1.0, 0.01)
    stride: float = kit.slider("Middle step", 2.4, 0.05, 10.0, 0.05)
    long: float = kit.slider("Long step", 20, 1.0, 50.0, 1)
    seed: int = kit.random_seed()


@dataclass(frozen=True)
class Run:
    trace: ChainTrace
    steps: list[float]


def run(settings: Settings) -> Run:
    steps, p = [settings.short, settings.stride, settings.long], settings.p
    trace = sc.metropolis(
        p, draws=DRAWS, chains=3, step=steps, start=settings.start, rng=settings.seed
    )
    return Run(trace, steps)


def draw(run: Run) -> Scene:
    timeline = with_late_draws(Timeline.repeating(PHASES, 4), run.trace.draws)
    panels, readouts, fields, samples = {}, [], {}, {}
    for chain, (size, step) in enumerate(zip(SIZES, run.steps, strict=True)):
        stage = Stage(run.trace.chain(chain), timeline, "decide")
        panels["target" if size == "middle" else size] = stage.picture(title=f"Step {step:g}")
        panels[f"{size}-trace"] = stage.trace_panel()
        values, accepted = stage.states[1:, stage.axis], stage.trace.accepted[0]
        ess = running_chain_mean(values, checks=checkpoints(len(values), earliest=100)).ess
        fields[size] = Track(
            (accepted.cumsum() / np.arange(1, len(values) + 1))[timeline.shown - 1], timeline.ends
        )
        fields[f"{size}_ess"] = Track(ess[timeline.shown - 1], timeline.ends)
        readouts.append(
            Readout(f"step {step:g}", f"{{{size}:.0%}} accepted", f"{{{size}_ess:,.0f}}", "ESS")
        )
        samples[f"{stage.name}, {size} step"] = values
    traces = [f"{size}-trace" for size in SIZES]
    return Scene(
        timeline,
        panels,
        grid=["short target long"] * 5 + [" ".join(traces)] * 4,
        phone_grid=["short short-trace", "target middle-trace", "long long-trace"],
        setup=["short", "target", "long"],
        stops=timeline.milestones("draws", 100),
        readouts=readouts,
        fields=fields,
        samples=samples,
        code=[metropolis_step, walk],
    )


def handles(settings: Settings, scene: Scene) -> kit.Handles:
    return {"target": [settings.step_knob()]}


VIEW = kit.View(
    id="steps",
    tagline="Every step size gives the right answer in the end. They differ in how soon, which the "
    "**effective sample size (ESS)** tells: how many independent draws would do as well.",
    settings=Settings,
    caveat=Settings.range_note,
    run=run,
    draw=draw,
    handles=handles,
    main=["stride"],
    why=r"""
        A short step is nearly always accepted, since $p$ hardly changes. But it goes nowhere.
        A long step goes far, but nearly always lands where $p$ is tiny, and is refused. Either
        way each sample is much like the last.

        On a Gaussian of width 1, a step $s$ is accepted at the rate $\frac{2}{\pi}\arctan(2/s)$.
        The best is near $s = 2.4$, with 44% accepted. In many dimensions the best share falls to
        about 23%, and the step shrinks like $1/\sqrt{D}$.

        Here the three runs of {n:,} draws are worth {short_ess:,.0f}, {middle_ess:,.0f} and
        {long_ess:,.0f}.
    """,
    fails="""
        One step cannot suit a target that is narrow in one place and wide in another. Try the
        funnel: whichever you choose is wrong for one end.

        An ESS under about 100 is itself a rough guess, and it cannot see a mode that the chain
        has never visited.
    """,
)
