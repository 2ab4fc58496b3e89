"""Langevin: a random walk that drifts uphill."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

import sampling_core as sc
from sampling_core.chains.kernels.drift import langevin_step
from sampling_core.chains.target import Line
from sampling_core.chains.trace import ChainTrace
from sampling_core.chains.wrong_limits import uncorrected_gaussian
from sampling_lab import kit
from sampling_lab.kit.chains.choices import Chosen, has_usual_size, own_size, targets, usual_step
from sampling_lab.kit.chains.deciding import CORRECTED, DECIDE, DETAILED, Proposals
from sampling_lab.kit.chains.stage import (
    ACCEPTED,
    RECORD,
    START,
    Stage,
    first_chain,
    with_late_draws,
    worded,
)
from sampling_lab.scene import Phase, Scene, Segments, Text, Timeline

PHASES = {
    "start": START,
    "drift": Phase(
        "drift along the gradient of log p",
        "Iteration {n}: we start at z = {here} and move along the gradient of log p, towards "
        "higher density. This move is called the drift. A steeper gradient gives a longer drift.",
        stop="Drift",
    ),
    "propose": Phase(
        "add Gaussian noise to get the proposal z′",
        "We add Gaussian noise to the point at the end of the “drift” arrow. This gives the "
        "proposal z′ = {there}.",
        stop="Noise",
    ),
    "ratio": CORRECTED,
    "decide": DECIDE,
    "record": RECORD,
}
BROKEN = "Broken on purpose: every proposal is accepted, unless its density is zero."
UNCORRECTED = PHASES | {
    "decide": replace(
        DECIDE,
        line="ignore the ratio: accept unless p̃(z′) = 0",
        caption="The target density is zero at z′, so even this chain rejects the proposal. The "
        "chain stays at {now}.",
        when={
            "is_accepted": "This chain ignores the acceptance ratio and accepts the proposal. The "
            "chain moves to {now}."
        },
    )
}


@dataclass(frozen=True)
class Settings(Chosen):
    target: str = targets("correlated")
    stride: float = kit.slider(
        "Step size", partial(usual_step, 0.7), 0.05, 1.9, 0.05, when=has_usual_size
    )
    own_stride: float = own_size("Step size", 0.7)
    uncorrected: bool = kit.switch("Ignore the acceptance ratio (broken)")
    draws: int = kit.ladder("Iterations", 1000, [300, 1000, 5000, 20_000])
    seed: int = kit.random_seed()


@dataclass(frozen=True)
class Run:
    trace: ChainTrace
    step: float


def run(s: Settings) -> Run:
    how = {"draws": s.draws, "chains": 1, "rng": s.seed}
    return Run(
        sc.langevin(s.p, step=s.size(), corrected=not s.uncorrected, start=s.start, **how), s.size()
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
        warning=BROKEN * is_broken,
        code=[langevin_step, sc.langevin],
    )


def handles(settings: Settings, scene: Scene) -> kit.Handles:
    return settings.knobs(settings.step_knob())


VIEW = kit.View(
    id="langevin",
    tagline="We want samples from a **target density p**, which is proportional to a known "
    "function p̃. The **Langevin** method proposes a random move, then accepts or rejects it. "
    "Each proposal is shifted along the **gradient** of log p, a vector that points towards "
    "higher density.",
    settings=Settings,
    caveat=Settings.range_note,
    run=run,
    draw=draw,
    handles=handles,
    main=["stride", "own_stride"],
    heavy=lambda settings: settings.draws > 1000,
    why=r"""
        Let $z$ be the current state and $\varepsilon$ the step size. Write $\nabla \log p$ for the
        gradient of $\log p$. Let “noise” be a sample from a standard Gaussian. The **Langevin**
        proposal is

        $$
        z' = z + \tfrac{\varepsilon^2}{2} \nabla \log p(z) + \varepsilon \cdot \text{noise}.
        $$

        The gradient term is called the **drift**. It pulls the chain towards high density, and the
        noise spreads the samples out. With an infinitely small step size, we could accept every
        proposal. The distribution of the samples would converge to exactly $p$.

        But a real step size is not infinitely small. Accepting every proposal would then give the
        wrong distribution. To correct this error, we accept or reject each proposal with the
        [Metropolis–Hastings rule](metropolis?experiment=walk). Write $q(z' \mid z)$ for the density
        of proposing $z'$ from $z$. Because of the drift, a move towards higher density is usually
        more likely to be proposed than the reverse move. To allow for this difference, the rule
        includes the Hastings correction $q(z \mid z') / q(z' \mid z)$. The full method is called
        the Metropolis-adjusted Langevin algorithm (MALA).

        We do not need the normalising constant of $p$. Multiplying $p$ by a constant only adds a
        constant to $\log p$, so the gradient stays the same.
    """,
    fails=r"""
        If we accept every proposal, the chain does not converge to the target. For example, let the
        target be a Gaussian with variance 1, and let the step size $\varepsilon$ be less than 2.
        The variance of the samples then converges to $1/(1 - \varepsilon^2/4)$, which is larger
        than the target's variance. Running the chain for longer does not remove this bias. If
        $\varepsilon$ is 2 or more, the variance grows without limit.

        Where the gradient is very steep, the move along the gradient is too long, and jumps past
        the region of high density. Most proposals are then rejected, so the chain stays at one
        point for a long time.

        A Langevin chain also travels slowly, like a random walk. The Gaussian noise in each
        proposal has a new random direction, so the chain often turns back instead of continuing in
        one direction.
    """,
)
