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
from sampling_lab.scene.numbers import typeset

DETAILED, FUNNEL = 12, sc.Funnel()
DOUBLE = "double the path, forward or backward"
PHASES = {
    "start": Phase(
        "",
        "The warm-up has tuned the step size to {step:.2f}. The small circle marks the state of "
        "the chain at the end of the warm-up.",
    ),
    "flick": Phase(
        "sample a random momentum",
        "Iteration {n}: we sample a random momentum, and start a new path at the current state.",
        stop="Momentum",
    ),
    "double": Phase(
        DOUBLE,
        "We choose at random whether to extend the path forward or backward in time. The choice "
        "is {way}, so we add {leaps} at that end.",
        stop="Double",
    ),
    "spoilt": Phase(
        DOUBLE,
        "We extend the path {way} in time, but the new part contains a U-turn of its own. So we "
        "discard the new part, and stop extending the path.",
        when={
            "blew_up": "We extend the path {way} in time, but the energy diverges (grows very "
            "large). So we discard the new part, and stop extending the path.",
            "hit_wall": "We extend the path {way} in time, but it reaches a point where the "
            "density is zero. So we discard the new part, and stop extending the path.",
        },
        stop="Discard",
    ),
    "turned": Phase(
        "stop when the path makes a U-turn",
        "The two ends of the path have started to move towards each other. This is a U-turn, so "
        "we stop extending the path.",
        stop="U-turn",
    ),
    "pick": Phase(
        "choose a point on the path at random",
        "We choose one point on the path at random. This point, {now}, is the next state of the "
        "chain.",
        stop="Choose",
    ),
    "record": RECORD,
}


@dataclass(frozen=True)
class Settings(Chosen):
    target: str = targets("correlated", PLANES)
    unbent: bool = kit.switch("Reparameterise", when=lambda earlier: earlier.target == "funnel")
    aim: float = kit.slider(
        "Desired acceptance rate",
        0.8,
        0.5,
        0.99,
        0.01,
        help="The warm-up tunes the step size to reach this rate. A higher rate gives a smaller "
        "step size.",
    )
    draws: int = kit.ladder("Iterations", 400, [200, 400, 1500, 4000])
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
        raise sc.InputError("The paths can be plotted only for a target with two variables.")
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
        tip="A path that started here diverged.",
    )
    middle = np.median(stage.states[diverged, 1]) if len(diverged) else np.nan
    started = f" Their median starting point was at {target.names[1]} = {middle:.1f}."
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
                "leapfrog steps per iteration",
                "{cost:.1f}",
                "{divergences:,}",
                "divergent paths (×):",
            ).since(timeline.after(1))
        ],
        fields={
            "step": trace.steps[-1],
            "way": Track(
                ["forward" if each.is_forward[0] else "backward" for each, _ in doublings], grown
            ),
            "leaps": Track(
                [f"{len(z)} leapfrog step{'s' * (len(z) > 1)}" for _, z in doublings], grown
            ),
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
            "width_there": np.exp(middle / 2),
            "started": typeset(started) if len(diverged) else "",
        },
        opening=2,
        code=[nuts_step, has_turned, tune],
    )


def _tuning(steps: Floats) -> Panel:
    marks: list[Mark] = [
        Curve(np.arange(len(steps)), steps, "proposal", width=2),
        Points(len(steps) - 1, steps[-1], color="proposal", size=10),
        label(len(steps) - 1, 2 * steps[-1], f"final: {steps[-1]:.2f}", "proposal", align="right"),
    ]
    heights = Axis(steps[-1] / 12, steps[-1] * 12, log=True)
    return Panel(
        marks,
        Axis(0, 1.05 * len(steps), "warm-up iteration"),
        heights,
        "Step size during the warm-up",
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
    return Panel([outline(FUNNEL), dots], x, v, "The same samples, converted to x and v")


def handles(settings: Settings, scene: Scene) -> kit.Handles:
    knobs = settings.knobs()
    named = [
        replace(k, name="start of warm-up") if k.name == "start" else k for k in knobs["target"]
    ]
    return {**knobs, "target": [] if settings.unbent else named}


VIEW = kit.View(
    id="nuts",
    tagline="Hamiltonian Monte Carlo (HMC) needs a step size and a path length. The **No-U-Turn "
    "sampler (NUTS)** chooses both automatically. It tunes the step size in some early "
    "iterations, called the **warm-up**. It doubles the length of each path until the path starts "
    "to turn back.",
    settings=Settings,
    caveat=Settings.range_note,
    run=run,
    draw=draw,
    handles=handles,
    main=["aim"],
    heavy=lambda s: s.draws > 400 or s.target not in ("correlated", "regression", "two-modes"),
    why="""
        Suppose that we simply ran each path forward and stopped at its first U-turn. A path that
        started from the far end would usually stop somewhere else, so the chain would not satisfy
        detailed balance.

        Instead, **NUTS** repeatedly doubles the path, and chooses at random whether to extend it
        forward or backward in time. The same finished path could then have been built from any of
        its points. NUTS chooses one of these points as the next state. Each point has the weight
        $e^{-H}$, where $H$ is its total energy, and the newer half of the path is preferred. There
        is no separate decision to accept or reject.

        During the warm-up, the step size is reduced when the energy changes too much along a path,
        and is increased otherwise. We discard the samples from the warm-up, because $p$ may not be
        invariant while the step size is still changing. In this run, the final step size was
        {step:.2f}, and the average path had {cost:.1f} leapfrog steps.
    """,
    fails=r"""
        NUTS uses one step size for the whole target. In **Neal's funnel**, $v$ has standard
        deviation 3, and $x$ given $v$ has standard deviation $e^{v/2}$. So the funnel is about a
        thousand times as wide at $v = 7$ as at $v = -7$.

        Paths that enter the narrow end often **diverge**, which means that their energy grows very
        large. The chain rarely enters the narrow end, and gets stuck when it does. The estimates
        can then be badly wrong, so this page shows no standard error after even one divergence.

        Hierarchical models often have this funnel shape. The solution is to **reparameterise** the
        model: we sample $x\,e^{-v/2}$ instead of $x$. This new variable is a standard Gaussian for
        every value of $v$. Afterwards, we multiply it by $e^{v/2}$ to get $x$.
    """,
)
