"""Langevin: a random walk that drifts uphill."""

from dataclasses import dataclass, replace

import numpy as np

import sampling_core as sc
from sampling_core.chains.kernels.drift import langevin_step
from sampling_core.chains.target import Line
from sampling_core.chains.trace import ChainTrace
from sampling_core.chains.wrong_limits import uncorrected_gaussian
from sampling_lab import kit
from sampling_lab.kit.chains.choices import Chosen, targets
from sampling_lab.kit.chains.deciding import DECIDE, DETAILED, Proposals
from sampling_lab.kit.chains.stage import (
    ACCEPTED,
    RECORD,
    Stage,
    first_chain,
    with_late_draws,
    worded,
)
from sampling_lab.scene import Phase, Scene, Segments, Text, Timeline

PHASES = {
    "start": Phase("", "The chain starts at the ring."),
    "drift": Phase(
        "drift up the gradient",
        "Draw {n}: from {here} the proposal drifts up the slope of log p. The steeper, the "
        "further.",
        stop="Drift",
    ),
    "propose": Phase(
        "add noise: that is z′", "Noise is added, which proposes z′ = {there}.", stop="Noise"
    ),
    "ratio": Phase(
        "ratio = p(z′) / p(z) × back / there",
        "The heights give {p_there:.3g} / {p_here:.3g}. The way back is {hastings:.3g} times as "
        "likely as the way there, so the ratio is {ratio:.3g}.",
        stop="The ratio",
    ),
    "decide": DECIDE,
    "record": RECORD,
}
UNCORRECTED = PHASES | {
    "decide": replace(
        DECIDE,
        line="move, whatever the ratio",
        caption="The ratio is ignored, and the chain is at {now}.",
        when={},
    )
}


@dataclass(frozen=True)
class Settings(Chosen):
    target: str = targets("correlated")
    stride: float = kit.slider("Step", 0.7, 0.05, 1.9, 0.05)
    uncorrected: bool = kit.switch("Accept every move (broken)")
    draws: int = kit.ladder("Draws", 1000, [300, 1000, 5000, 20_000])
    seed: int = kit.random_seed()


@dataclass(frozen=True)
class Run:
    trace: ChainTrace
    step: float


def run(s: Settings) -> Run:
    how = {"draws": s.draws, "chains": 1, "rng": s.seed}
    return Run(
        sc.langevin(s.p, step=s.stride, corrected=not s.uncorrected, start=s.start, **how), s.stride
    )


def draw(run: Run) -> Scene:
    trace, target, is_broken = first_chain(run.trace), run.trace.target, bool(run.trace.fault)
    phases = worded(UNCORRECTED if is_broken else PHASES, target)
    timeline = with_late_draws(
        Timeline.repeating(phases, min(DETAILED, len(trace.details))), trace.draws
    )
    is_known = is_broken and isinstance(target, Line) and target.density is sc.TARGETS["gaussian"]
    limit = (
        uncorrected_gaussian(target, run.step) if is_known and isinstance(target, Line) else None
    )
    stage = Stage(trace, timeline, "decide", limit=limit)
    proposals = Proposals(stage)
    slopes = np.array([each.here.gradient[0] for each in proposals.decisions])
    here, drifted = (
        proposals.each(proposals.here),
        proposals.each(proposals.here + run.step**2 / 2 * slopes),
    )
    shown = timeline.during("drift", "propose")
    marks = [
        Segments(*here, *drifted, color="active", width=4, arrow=True, shown=shown),
        Text(*drifted, "drift", color="active", bold=True, side="above", dodge=True, shown=shown),
        Segments(
            *drifted,
            *proposals.each(proposals.there),
            color="muted",
            dash=True,
            shown=timeline.during("propose"),
        ),
    ]
    return stage.scene(
        [*marks, *proposals.marks()],
        beside={} if is_broken else proposals.panels(),
        readouts=[ACCEPTED.since(timeline.after(3))],
        fields=proposals.fields(),
        opening=2,
        warning="Broken on purpose: no move is refused." * is_broken,
        code=[langevin_step, sc.langevin],
    )


def handles(settings: Settings, scene: Scene) -> kit.Handles:
    return settings.knobs(settings.step_knob())


VIEW = kit.View(
    id="langevin",
    tagline="A random walk on a **target p** proposes blindly, and in many dimensions nearly every "
    "long step lowers p. The **gradient** of log p points uphill, so we let it steer.",
    settings=Settings,
    caveat=Settings.range_note,
    run=run,
    draw=draw,
    handles=handles,
    main=["stride"],
    heavy=lambda settings: settings.draws > 1000,
    why=r"""
        With a step $\varepsilon$, the **Langevin** proposal is

        $$
        z' = z + \tfrac{\varepsilon^2}{2} \nabla \log p(z) + \varepsilon \cdot \text{noise}.
        $$

        The drift gathers points where $p$ is high, and the noise spreads them out. With infinitely
        small steps the two would balance at exactly $p$. The gradient of $\log p$ needs no
        normalising constant.

        Real steps are not infinitely small, so each is accepted or refused by the
        [Metropolis–Hastings rule](metropolis?experiment=walk). The drift makes the way back differ
        from the way there, and the Hastings term measures that. This is often called MALA.
    """,
    fails=r"""
        Without the correction, any step is biased. On a Gaussian of width 1 the variance comes out
        as $1/(1 - \varepsilon^2/4)$, and no number of draws mends it.

        Where $p$ is steep the drift overshoots, and the chain sticks. And it is still a random
        walk: each step forgets which way the last one went.
    """,
)
