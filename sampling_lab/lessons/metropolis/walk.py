"""Metropolis–Hastings, one decision at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

import sampling_core as sc
from sampling_core.chains import wrong_limits
from sampling_core.chains.kernels.hastings import PROPOSALS, metropolis_step
from sampling_core.chains.target import Line
from sampling_core.chains.targets import JointTarget
from sampling_core.chains.trace import ChainTrace
from sampling_lab import kit
from sampling_lab.kit.chains.choices import LINES, Chosen
from sampling_lab.kit.chains.deciding import DECIDE, DETAILED, Proposals
from sampling_lab.kit.chains.stage import (
    ACCEPTED,
    RECORD,
    Stage,
    first_chain,
    with_late_draws,
    worded,
)
from sampling_lab.kit.decisions import acceptance, under_the_bar
from sampling_lab.scene import Phase, Phases, Scene, Timeline, Track, Turn, value_at

WAYS = {"walk": "Add noise", "scale": "Multiply by noise", "conditional": "Redraw, as Gibbs does"}
PROPOSING = {
    "walk": "a random step from z = {here} proposes z′ = {there}.",
    "scale": "z = {here} times a random factor proposes z′ = {there}.",
    "conditional": "one coordinate of {here} is redrawn from its slice, which proposes {there}.",
}
FAULTS = {
    "none": "Nothing",
    "repeats": "The repeats (broken)",
    "hastings": "The Hastings term (broken)",
}
WARNINGS = {
    "repeats": "Broken on purpose: a refused move records no sample.",
    "hastings": "Broken on purpose: the ratio ignores that this proposal is lopsided.",
}
OF_HEIGHTS = (
    "The ratio of the heights is p(z′) / p(z) = {p_there:.3g} / {p_here:.3g} = {ratio:.3g}."
)


def _phases(proposal: str, fault: str) -> Phases:
    ratio = Phase(
        "ratio = p(z′) / p(z)",
        f"{OF_HEIGHTS} Downhill, that is the chance of accepting.",
        when={"is_uphill": f"{OF_HEIGHTS} Uphill, a move is always accepted."},
        stop="The ratio",
    )
    if proposal != "walk" and fault != "hastings":
        ratio = Phase(
            "ratio = p(z′) / p(z) × Hastings",
            "The heights give {p_there:.3g} / {p_here:.3g}. The way back is {hastings:.3g} times "
            "as likely as the way there, so the ratio is {ratio:.3g}.",
            stop="The ratio",
        )
    refused = "The chain stayed, and nothing is recorded. This is the mistake."
    repeated = "The chain stayed, so {now} is recorded again, as sample {n:,}."
    if fault == "repeats":
        counted = "Draw {n:,} was accepted, so sample {recorded:,} is {now}."
        record = replace(RECORD, caption=counted, when={"stayed": refused})
    else:
        record = replace(RECORD, when={"stayed": repeated, **RECORD.when})
    return {
        "start": Phase("", "The chain starts at the ring."),
        "propose": Phase(
            "propose a point z′ near z", "Draw {n}: " + PROPOSING[proposal], stop="Propose"
        ),
        "ratio": ratio,
        "decide": DECIDE,
        "record": record,
    }


@dataclass(frozen=True)
class Settings(Chosen):
    proposal: str = kit.choice("Proposal", WAYS, tucked=True)
    stride: float = kit.slider(
        "Step", 2.4, 0.05, 10.0, 0.05, when=lambda e: e.proposal != "conditional"
    )
    omit: str = kit.choice("Leave out", FAULTS, tucked=True)
    draws: int = kit.ladder("Draws", 1200, [300, 1200, 5000, 20_000])
    seed: int = kit.random_seed(2)


@dataclass(frozen=True)
class Run:
    trace: ChainTrace
    proposal: str = "walk"
    omit: str = "none"
    step: float = 1


def run(settings: Settings) -> Run:
    proposal, omit, step = settings.proposal, settings.omit, settings.stride
    if proposal == "conditional" and not isinstance(settings.p, JointTarget):
        raise sc.InputError("Gibbs's proposal needs known slices: a 2-D Gaussian, banana or modes.")
    if omit == "hastings" and proposal == "walk":
        raise sc.InputError("Adding noise has no Hastings term to leave out. Multiply by noise.")
    if omit == "repeats" and (settings.target not in LINES or proposal != "walk"):
        raise sc.InputError("To leave out the repeats, add noise on a 1-D target.")
    trace = sc.metropolis(
        settings.p,
        draws=settings.draws,
        chains=1,
        step=step,
        proposal=proposal,
        hastings=omit != "hastings",
        start=settings.start,
        rng=settings.seed,
    )
    return Run(trace, proposal, omit, step)


def draw(given: Run | ChainTrace) -> Scene:
    run = given if isinstance(given, Run) else Run(given)
    trace, target, limit = first_chain(run.trace), run.trace.target, None
    if isinstance(target, Line) and run.omit == "repeats":
        limit = wrong_limits.without_repeats(target, run.step)
    elif isinstance(target, Line) and run.omit == "hastings":
        limit = wrong_limits.without_hastings(target)
    phases = worded(_phases(run.proposal, run.omit), target)
    opening = Timeline.repeating(phases, min(DETAILED, len(trace.details)))
    timeline, accepted = with_late_draws(opening, trace.draws), trace.accepted[0]
    stage = Stage(trace, timeline, "decide", accepted if run.omit == "repeats" else None, limit)
    proposals = Proposals(stage)
    scene = stage.scene(
        proposals.marks(),
        beside=proposals.panels(),
        readouts=[ACCEPTED.since(timeline.after(3))],
        fields={
            **proposals.fields(),
            "stayed": Track(~accepted[timeline.shown - 1], timeline.starts),
            "recorded": Track(accepted.cumsum()[timeline.shown - 1], timeline.starts),
            "downhill": np.count_nonzero(accepted & (trace.chances[0] < 1)),
            "refused": np.count_nonzero(~accepted),
        },
        opening=1,
        warning=WARNINGS.get(run.omit, ""),
        code=[metropolis_step, PROPOSALS[run.proposal], sc.metropolis],
    )
    return replace(scene, turns=lambda: _turns(scene, run.omit == "hastings"))


def _turns(scene: Scene, is_broken: bool) -> Iterator[Turn]:
    names = "p_here", "p_there", "hastings", "ratio", "u", "is_accepted"
    for step in scene.timeline.at("propose").tolist():
        *numbers, ratio, u, moved = (float(value_at(scene.fields[n], step)) for n in names)
        if numbers[0] > 0 and np.isfinite([*numbers, ratio]).all():
            here, there, hastings = numbers
            task = acceptance(here, there, hastings, ratio, omits_hastings=is_broken)
            yield Turn(step, step + 1, task)
            outcomes = ["The chain moves to z′", "The chain stays at z"]
            yield Turn(
                step + 1, step + 2, under_the_bar(u, "the ratio", ratio, bool(moved), outcomes)
            )


def handles(settings: Settings, scene: Scene) -> kit.Handles:
    return settings.knobs(*[settings.step_knob()] * (settings.proposal == "walk"))


VIEW = kit.View(
    id="walk",
    tagline="We can compute the height of a **target p** at any point z, but have no envelope for "
    "it and cannot draw from its slices. So we wander: propose a nearby point **z′**, and let the "
    "two heights decide whether to go.",
    settings=Settings,
    caveat=Settings.range_note,
    run=run,
    draw=draw,
    handles=handles,
    main=["stride"],
    heavy=lambda settings: settings.draws > 5000,
    why=r"""
        From $z$, propose $z'$ with density $q(z' \mid z)$. Accept it with chance

        $$
        \min\Big(1,\ \frac{p(z')}{p(z)} \cdot \frac{q(z \mid z')}{q(z' \mid z)}\Big).
        $$

        If it is refused, record $z$ again. Any constant in $p$ cancels, so its area is not needed.
        In this run, {acceptance:.0%} of the proposals were accepted.

        The second factor is the **Hastings term**. It is 1 for a step that is as likely to be
        undone as done, such as adding noise. The method is then plain **Metropolis**.

        Suppose that $z$ follows $p$. The flow from $z$ to $z'$ is then the smaller of
        $p(z)\,q(z' \mid z)$ and $p(z')\,q(z \mid z')$, and so is the flow back. That is
        [detailed balance](markov?experiment=build), and it keeps $p$ as it is.

        Gibbs is the case in which $q$ is a slice of $p$ itself. The two factors then cancel, and
        every move is accepted.
    """,
    fails="""
        - **The step must suit the target.** [Too short or too long](metropolis?experiment=steps),
          and each sample nearly repeats the last.
        - **It moves like a drunk.** Going ten steps' length takes about a hundred steps.
          [Momentum](hamiltonian?experiment=leapfrog) cures that.
        - **A deep valley stops it**, and [it looks healthy](metropolis?experiment=stuck) all the
          same. This page knows its targets, so it gives no error bar until the chain has been to
          every mode and both tails, several times.
        - **The repeats are samples.** Proposals are rejected more often at some points than at
          others. Without the repeats, those points get too few samples.
    """,
)
