"""Heated copies of a target: swapping with them, and cooling to the mode."""

from dataclasses import dataclass

import numpy as np

import sampling_core as sc
from sampling_core.chains.kernels.hastings import metropolis_step
from sampling_core.chains.kernels.heat import AnnealedTrace, TemperedTrace, tempering_step
from sampling_core.type_aliases import Floats
from sampling_lab import kit
from sampling_lab.kit.chains.choices import LINES, Chosen, targets
from sampling_lab.kit.chains.shapes import frame, outline
from sampling_lab.kit.chains.stage import RECORD, Stage, first_chain, with_late_draws, worded
from sampling_lab.scene import (
    Axis,
    Coded,
    Curve,
    Mark,
    Panel,
    Path,
    Phase,
    Points,
    Readout,
    Scene,
    Segments,
    Timeline,
    Track,
    label,
)

DETAILED, CURVES = 16, 40
SWAPPING = {
    "start": Phase("", "Each level has p to a power β, and a chain of its own. Only β = 1 is p."),
    "walk": Phase(
        "each level: a Metropolis step",
        "Draw {n}: each chain takes a step on its own curve. The hotter ones take longer steps.",
        stop="Walk",
    ),
    "swap": Phase(
        "neighbours offer to swap",
        "The first pair's ratio is {ratio:.3g}, and u = {u:.2f} is not below it: they stay.",
        when={
            "is_alone": "There is no pair to swap this time.",
            "is_swapped": "The first pair's ratio is {ratio:.3g}, and u = {u:.2f} is below it: "
            "they swap.",
        },
        stop="Swap",
    ),
    "record": Phase("record the point at β = 1", RECORD.caption, when=RECORD.when, stop="Record"),
}
COOLING = {
    "start": Phase("", "We want the mode: the z at which p is highest."),
    "walk": Phase(
        "a Metropolis step on pᵝ",
        "Draw {n}: a step on p to the power β = {beta:.3g} ends at {now}.",
    ),
    "record": Phase(
        "raise β a little",
        "At β = {beta:.3g} the chain is at {now}. The highest point so far is {there}.",
    ),
}


@dataclass(frozen=True)
class Tempered(Chosen):
    target: str = targets("far-modes", LINES)
    levels: int = kit.slider("Levels", 4, 1, 6)
    hottest: float = kit.ladder("Hottest β", 0.02, [0.002, 0.005, 0.02, 0.05, 0.2, 0.5])
    stride: float = kit.slider("Step at β = 1", 1.5, 0.05, 10.0, 0.05, tucked=True)
    draws: int = kit.ladder("Draws", 1000, [300, 1000, 5000], tucked=True)
    seed: int = kit.random_seed()


def temper(s: Tempered) -> TemperedTrace:
    ladder = {"levels": s.levels, "draws": s.draws, "chains": 1, "rng": s.seed}
    return sc.tempering(s.p, step=s.stride, hottest=s.hottest, start=s.start, **ladder)


def _heated(target: sc.Target, z: Floats, beta: Floats | float) -> Floats:
    """p to the power β, with its peak at 1."""
    assert target.grid
    with np.errstate(all="ignore"):
        log_p = target.log_p(z.reshape(-1, 1)).reshape(z.shape)
    return np.asarray(np.exp(beta * np.minimum(log_p - target.grid.log_p.max(), 0)))


def draw_tempered(whole: TemperedTrace) -> Scene:
    trace, target = first_chain(whole), whole.target
    if target.dimension != 1:
        raise sc.InputError("To draw the levels, temper a target of one variable.")
    swaps = trace.details[:DETAILED]
    timeline = with_late_draws(
        Timeline.repeating(worded(SWAPPING, target), len(swaps)), trace.draws
    )
    stage, at, count = Stage(trace, timeline, "swap"), timeline.at("swap"), len(trace.betas)
    is_alone = [not (each.colder < count).any() for each in swaps]

    def of_first_pair(name: str) -> Track:
        return Track([np.append(getattr(each, name), 0)[0] for each in swaps], at)

    sides = np.sign(stage.states[:, 0] - np.mean(frame(target)))
    crossings = np.cumsum(sides[1:] != sides[:-1])[timeline.shown - 1]
    return stage.scene(
        [],
        beside={"ladder": _ladder(stage, trace)},
        readouts=[Readout("crossings of the middle", "{crossings:,}")],
        fields={
            "ratio": of_first_pair("ratio"),
            "u": of_first_pair("u"),
            "is_swapped": of_first_pair("swapped"),
            "is_alone": Track(is_alone, at),
            "crossings": Track(crossings, timeline.ends),
        },
        grid=["ladder target"] * 5 + ["ladder trace"] * 4,
        phone_grid=["ladder"] * 3 + ["target"] * 2,
        setup=["ladder"],
        opening=1,
        code=[tempering_step, metropolis_step, sc.tempering],
    )


def _ladder(stage: Stage, trace: TemperedTrace) -> Panel:
    target, timeline, betas = trace.target, stage.timeline, trace.betas
    ((low, high),) = frame(target) + np.diff(frame(target)) * [-0.25, 0.25]
    z, floors, swaps = np.linspace(low, high, 200), np.arange(len(betas)), trace.details[:DETAILED]
    walked = np.array([each.walked[: len(betas), 0] for each in swaps])
    steps = np.r_[timeline.at("walk"), stage.moved]
    places = np.r_[walked, trace.ladder[:, np.r_[0, timeline.shown], 0].T][steps.argsort()]
    heights = floors + 0.72 * _heated(target, places, betas)
    marks: list[Mark] = []
    for floor, beta in enumerate(betas):
        color = "proposal" if floor else "target"
        marks.append(Curve(z, floor + 0.72 * _heated(target, z, beta), color, width=2))
        marks.append(label(low, floor + 0.7, f"β = {beta:.2g}", color, align="left"))
    for swap, row, step in zip(swaps, walked, timeline.at("swap"), strict=True):
        pairs = swap.colder[swap.colder < len(betas)]
        tops = floors + 0.72 * _heated(target, row, betas)
        verdict = Coded(["rejected", "kept"], swap.swapped[: len(pairs)])
        ends = row[pairs], tops[pairs], row[pairs + 1], tops[pairs + 1]
        marks.append(Segments(*ends, color=verdict, width=3, dash=True, born=step, until=step + 1))
    marks.append(Points(Track(places, np.sort(steps)), Track(heights, np.sort(steps)), size=13))
    return Panel(
        marks, Axis(low, high, "z"), Axis(-0.05, len(betas), ticks=False), "Hotter is flatter"
    )


@dataclass(frozen=True)
class Cooled(Chosen):
    target: str = targets("two-humps", LINES)
    hottest: float = kit.ladder("β at the start", 0.1, [0.02, 0.1, 0.5, 2, 10, 50])
    draws: int = kit.ladder("Draws", 600, [100, 300, 600, 2000])
    seed: int = kit.random_seed()


def cool(s: Cooled) -> AnnealedTrace:
    return sc.anneal(
        s.p, draws=s.draws, chains=1, step=1.5, hottest=s.hottest, start=s.start, rng=s.seed
    )


def draw_cooled(whole: AnnealedTrace) -> Scene:
    trace, target = first_chain(whole), whole.target
    if target.dimension != 1:
        raise sc.InputError("To draw the cooling, anneal a target of one variable.")
    opening = Timeline.repeating(worded(COOLING, target), min(4, trace.draws))
    timeline, shape = with_late_draws(opening, trace.draws), outline(target)
    stage, z, peak = Stage(trace, timeline, "walk"), np.asarray(shape.x), np.max(shape.y)
    some = np.unique(np.linspace(0, len(timeline.shown) - 1, CURVES).astype(int))
    curves = peak * _heated(target, z, trace.betas[timeline.shown[some] - 1, None])
    since = np.r_[0, timeline.starts[some[1:]]]
    log_p = target.log_p(stage.states)
    leader = np.maximum.accumulate(np.arange(len(log_p)) * (log_p == np.maximum.accumulate(log_p)))
    best, (points, _) = stage.states[leader[timeline.shown]], target.nodes()
    marks: list[Mark] = [
        Path(z, Track(curves, since), color="proposal", width=3, dash=True),
        label(z[-1], 1.2 * peak, "dashed: p to the power β", "proposal", align="right"),
        Points(*stage.following(best, timeline.ends), symbol="diamond", size=12, color="kept"),
    ]
    grid = ["target"] * 3 + ["trace"] * 2
    return Scene(
        timeline,
        {"target": stage.picture(*marks, with_samples=False), "trace": stage.trace_panel()},
        grid=grid,
        phone_grid=grid,
        entrances={"trace": timeline.after(20)},
        stops=timeline.milestones("draws", trace.draws // 4, trace.draws // 2),
        readouts=[
            Readout("coldness β", "{beta:.3g}"),
            Readout("highest point so far", "{there_x:.2f}", "{mode:.2f}", "the mode:"),
        ],
        fields={
            **stage.point_fields("now", stage.visited, stage.moved),
            **stage.point_fields("there", best, timeline.ends),
            "beta": timeline.track(trace.betas),
            "mode": points[target.log_p(points).argmax(), 0],
        },
        samples={"z": stage.states[1:, 0], "beta": trace.betas},
        code=[sc.anneal, metropolis_step],
    )


def handles(settings: Chosen, scene: Scene) -> kit.Handles:
    knobs = settings.knobs()
    return {"ladder": knobs["target"]} if "ladder" in scene.panels else knobs


TEMPERING = kit.View(
    id="tempering",
    tagline="A chain cannot cross a deep valley. Raising p to a power **β** below 1 heats it, and "
    "flattens the valley. So run hotter chains too, and let them hand their points down.",
    settings=Tempered,
    caveat=Tempered.range_note,
    run=temper,
    draw=draw_tempered,
    handles=handles,
    main=["levels"],
    heavy=lambda settings: settings.draws > 1000,
    why=r"""
        In **parallel tempering**, the chain at level $i$ samples $p^{\beta_i}$. Together they
        sample the product of those. A swap of two levels' points is one more Metropolis proposal
        for that product, with the ratio

        $$
        \big(p(z_j) / p(z_i)\big)^{\beta_i - \beta_j}.
        $$

        So each level keeps its own distribution, and the one at $\beta = 1$ keeps $p$. Only that
        one gives samples. The hot chains cross the valley, and the swaps bring their points down:
        here the cold chain crossed {crossings:,} times.
    """,
    fails="""
        Each level costs as much as the chain that you wanted. Levels too far apart refuse to swap,
        and a hottest level that is too cold is stuck like the rest. In many dimensions the levels
        must lie close, so there must be many.
    """,
)
ANNEALING = kit.View(
    id="annealing",
    tagline="To find the highest point of p, sample p to a power **β**, and raise β slowly. The "
    "chain roams while it is hot, and settles as it cools.",
    settings=Cooled,
    caveat=Cooled.range_note,
    run=cool,
    draw=draw_cooled,
    handles=handles,
    main=["hottest"],
    why=r"""
        As $\beta$ grows, $p^\beta$ piles up on the highest peak of $p$: a peak twice as high as
        another is $2^\beta$ times as high in $p^\beta$. A chain that keeps up with the cooling ends
        there.

        This is **simulated annealing**. It answers the third question of inference, the most
        probable state. It gives no samples of $p$, and so no error bar.
    """,
    fails="""
        A chain that starts cold, or cools fast, only climbs the hill that it is on. The cooling
        that is sure to work is too slow to use, so nothing tells you that the best point found is
        the best there is. Run it several times.
    """,
)
