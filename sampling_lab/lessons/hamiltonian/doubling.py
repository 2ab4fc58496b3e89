"""NUTS: a path that doubles until it turns back."""

from dataclasses import dataclass, replace

import numpy as np

import sampling_core as sc
from sampling_core.chains.kernels.no_u_turn import Doubling, NutsTrace, has_turned, nuts_step, tune
from sampling_core.chains.shapes import UNBENT_FUNNEL
from sampling_core.type_aliases import Floats
from sampling_lab import kit
from sampling_lab.kit.chains.choices import PLANES, Chosen, targets
from sampling_lab.kit.chains.shapes import frame, outline
from sampling_lab.kit.chains.stage import RECORD, Stage, first_chain, with_late_draws, worded
from sampling_lab.scene import (
    Axis,
    Curve,
    Mark,
    Panel,
    Path,
    Phase,
    Points,
    Readout,
    Scene,
    Timeline,
    Track,
    label,
)

DETAILED, FUNNEL = 12, sc.Funnel()
DOUBLE = "double the path, either way"
PHASES = {
    "start": Phase("", "A warm-up has tuned the step to {step:.2f}. The puck rests at the ring."),
    "flick": Phase("flick: a random momentum", "Draw {n}: the puck is flicked.", stop="Flick"),
    "double": Phase(
        DOUBLE, "A coin says {way}, so the path grows by {leaps} at that end.", stop="Double"
    ),
    "spoilt": Phase(
        DOUBLE,
        "Going {way}, the new part turns back within itself. It is dropped, and the path ends.",
        when={
            "blew_up": "Going {way}, the energy blows up. The new part is dropped, and the path "
            "ends.",
            "hit_wall": "Going {way}, the path reaches a place where p is zero. The new part is "
            "dropped, and the path ends.",
        },
        stop="Dropped",
    ),
    "turned": Phase(
        "stop when it turns back", "The ends have begun to come closer: a U-turn.", stop="A U-turn"
    ),
    "pick": Phase(
        "pick one of its points",
        "One of its points is picked at random, and the chain moves there: {now}.",
        stop="Pick",
    ),
    "record": RECORD,
}


@dataclass(frozen=True)
class Settings(Chosen):
    target: str = targets("correlated", PLANES)
    unbent: bool = kit.switch("Change variables", when=lambda earlier: earlier.target == "funnel")
    aim: float = kit.slider(
        "Aim to accept", 0.8, 0.5, 0.99, 0.01, help="Higher gives a smaller step."
    )
    draws: int = kit.ladder("Draws", 400, [200, 400, 1500, 4000])
    seed: int = kit.random_seed()


def run(s: Settings) -> NutsTrace:
    target, start = (UNBENT_FUNNEL, np.zeros(2)) if s.unbent else (s.p, s.start)
    return sc.nuts(target, draws=s.draws, chains=1, warm_up=80, aim=s.aim, start=start, rng=s.seed)


def _own(doublings: list[Doubling]) -> list[tuple[Doubling, Floats]]:
    """Those of the first chain, each with its points."""
    points = [[leap.z[0] for leap in each.leaps if leap.counts[0]] for each in doublings]
    return [(each, np.array(z)) for each, z in zip(doublings, points, strict=True) if z]


def draw(whole: NutsTrace) -> Scene:
    trace, target = first_chain(whole), whole.target
    if target.dimension != 2:
        raise sc.InputError("To draw the puck, give it a target of two variables.")
    paths, events, marks = list(map(_own, trace.details[:DETAILED])), [], list[Mark]()
    for number, path in enumerate(paths, start=1):
        phases = ["flick", *("double" if each.is_sound[0] else "spoilt" for each, _ in path)]
        phases += ["turned"] * bool(path[-1][0].is_sound[0] and not path[-1][0].goes_on[0])
        events += [(number, phase, 0) for phase in [*phases, "pick", "record"]]
    timeline = with_late_draws(Timeline.of(worded(PHASES, target), events), trace.draws)
    stage, grown = Stage(trace, timeline, "pick"), timeline.at("double", "spoilt")
    steps = iter(grown)
    for path, here, until in zip(paths, stage.states, timeline.ends, strict=False):
        ends = {True: here, False: here}
        for each, points in path:
            is_forward, born = bool(each.is_forward[0]), next(steps)
            color = ("proposal" if is_forward else "evidence") if each.is_sound[0] else "rejected"
            line = np.vstack([ends[is_forward], points]).T
            marks.append(
                Path(*line, born=born, until=until, color=color, dash=not each.is_sound[0])
            )
            marks.append(Points(*points.T, born=born, until=until, color=color, size=7))
            ends[is_forward] = points[-1]
    diverged = np.flatnonzero(trace.diverged[0])
    crosses = Points(
        *stage.states[diverged].T,
        born=stage.born[diverged],
        symbol="cross",
        color="wrong",
        size=11,
        tip="A path from here diverged.",
    )
    doublings = [pair for path in paths for pair in path]
    costs = trace.costs[0].cumsum()[timeline.shown - 1] / timeline.shown
    beside = (
        {"funnel": _bent_back(stage)}
        if target is UNBENT_FUNNEL
        else {"tuning": _tuning(trace.steps)}
    )
    return stage.scene(
        [*marks, crosses],
        beside=beside,
        readouts=[
            Readout(
                "leapfrogs per draw", "{cost:.1f}", "{divergences:,}", "paths that blew up (×):"
            ).since(timeline.after(1))
        ],
        fields={
            "step": trace.steps[-1],
            "way": Track(
                ["forward" if each.is_forward[0] else "backward" for each, _ in doublings], grown
            ),
            "leaps": Track([f"{len(z)} leapfrog{'s' * (len(z) > 1)}" for _, z in doublings], grown),
            "blew_up": Track(
                [any(x.diverged[0] & x.counts[0] for x in each.leaps) for each, _ in doublings],
                grown,
            ),
            "hit_wall": Track([(target.log_p(z) == -np.inf).any() for _, z in doublings], grown),
            "cost": Track(costs, timeline.ends),
            "lengths": len(set(trace.costs[0].tolist())),
            "shortest": trace.costs.min(),
            "longest": trace.costs.max(),
            "lowest": stage.states[:, 1].min(),
            "width_there": np.exp(np.median(stage.states[diverged, 1]) / 2)
            if len(diverged)
            else np.nan,
        },
        opening=2,
        code=[nuts_step, has_turned, tune],
    )


def _tuning(steps: Floats) -> Panel:
    marks: list[Mark] = [
        Curve(np.arange(len(steps)), steps, "proposal", width=2),
        Points(len(steps) - 1, steps[-1], color="proposal", size=10),
        label(len(steps) - 1, 2 * steps[-1], f"kept: {steps[-1]:.2f}", "proposal", align="right"),
    ]
    heights = Axis(steps[-1] / 12, steps[-1] * 12, log=True)
    return Panel(
        marks, Axis(0, 1.05 * len(steps), "warm-up draw"), heights, "The step, as it was tuned"
    )


def _bent_back(stage: Stage) -> Panel:
    dots = Points(
        *FUNNEL.bent(stage.visited[1:]).T,
        born=stage.timeline.ends,
        color="kept",
        size=4,
        opacity=0.5,
    )
    x, v = (Axis(low, high) for low, high in frame(FUNNEL))
    return Panel([outline(FUNNEL), dots], x, v, "The same samples, as x and v")


def handles(settings: Settings, scene: Scene) -> kit.Handles:
    knobs = settings.knobs()
    named = [
        replace(k, name="warm-up's start") if k.name == "start" else k for k in knobs["target"]
    ]
    return {**knobs, "target": [] if settings.unbent else named}


VIEW = kit.View(
    id="nuts",
    tagline="HMC needs a step and a path length. The **No-U-Turn sampler** tunes the step in a "
    "**warm-up**, and doubles each path until it starts to come back.",
    settings=Settings,
    caveat=Settings.range_note,
    run=run,
    draw=draw,
    handles=handles,
    main=["aim"],
    heavy=lambda s: s.draws > 400 or s.target not in ("correlated", "regression", "two-modes"),
    why=r"""
        Stopping at the first U-turn would be unfair: from the far end, the rule would stop
        elsewhere. So **NUTS** doubles the path forward or backward in time, by the toss of a coin.
        Any point of the finished path could then have grown the same path. It picks one of them,
        with weight $e^{-H}$ and favouring the newer half, and needs no step that accepts or
        refuses.

        In the warm-up the step shrinks whenever the energy changes too much, and grows otherwise.
        Those draws are thrown away, since a chain that keeps changing its rule need not follow $p$.
        Here it settled on {step:.2f}, and a path took {cost:.1f} leapfrogs on average.
    """,
    fails=r"""
        One step must suit the whole target. In **Neal's funnel**, $v$ has width 3 and $x$ has width
        $e^{v/2}$, so the neck is a thousand times as narrow as the mouth. Paths that enter it
        **diverge**. The chain seldom gets in, and when it does, it sticks. That is why one
        divergence takes the error bar away.

        Hierarchical models have such funnels. The cure is to sample $x\,e^{-v/2}$ in place of $x$,
        which is Gaussian whatever $v$ is, and to multiply back afterwards.
    """,
)
