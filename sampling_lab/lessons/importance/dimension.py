"""The weights collapse onto a few draws as the dimension grows."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

import sampling_core as sc
from sampling_core.densities.dimension import (
    ImportanceByDimension,
    gaussian_log_weights,
    importance_by_dimension,
)
from sampling_core.densities.importance import draw_and_weigh
from sampling_core.type_aliases import Floats
from sampling_lab import kit
from sampling_lab.kit.many_dimensions import INTRODUCTION, WIDTH_HELP, decay_panel, dimensions_up_to
from sampling_lab.scene import Axis, Mark, Panel, Path, Phase, Points, Readout, Scene, Timeline

RUNS, DRAWS = 20, 1000
DETAILED = 4
"""So many dimensions take a step for each line. Later ones take one step in all."""

PHASES = {
    "start": INTRODUCTION,
    "add": Phase("add dimensions", "Now each z has D = {dimension} coordinates."),
    "draw": Phase(
        "draw N points z from q", "Before they are weighed, all {draws:,} draws count the same."
    ),
    "weigh": Phase(
        "weigh each: w = p(z) / q(z)",
        "In {dimension} dimensions, {few:,} of the {draws:,} draws hold half of all the weight.",
    ),
}


@dataclass(frozen=True)
class Settings:
    dimension: int = kit.slider("Dimension D, up to", 200, 1, 500)
    width: float = kit.slider("Width s of q", 1.2, 0.8, 2.0, 0.01, help=WIDTH_HELP)
    seed: int = kit.random_seed()


def run(settings: Settings) -> ImportanceByDimension:
    dimensions, s = dimensions_up_to(settings.dimension, 21), settings.width
    return importance_by_dimension(dimensions, s, n=DRAWS, runs=RUNS, rng=settings.seed)


def draw(trace: ImportanceByDimension) -> Scene:
    dimensions, s, (count, runs, draws) = trace.dimensions, trace.width, trace.log_weights.shape
    timeline = Timeline.repeating(PHASES, min(DETAILED, count))
    timeline = timeline.then(np.arange(DETAILED, count) + 1, "weigh")
    now, weighed = timeline.track(dimensions), timeline.at("weigh")

    shares = softmax(trace.log_weights, axis=2)
    ess, first = 1 / (shares**2).sum(axis=2), shares[:, 0]
    few = 1 + (np.sort(first)[:, ::-1].cumsum(axis=1) < 0.5 - 1e-9).sum(axis=1)
    limits = draws * np.array([sc.gaussian_ess_share(d, s) for d in dimensions])
    measured: list[Mark] = [
        Path(dimensions, ess.T, born=weighed, color="muted", width=1, opacity=0.4),
        Points(dimensions, ess[:, 0], born=weighed, color="kept", size=9),
    ]
    y = Axis(0.5, 1.5 * draws, "effective sample size", log=True)
    title = f"This run, and {runs - 1} more in grey" if runs > 1 else ""
    return Scene(
        timeline,
        {
            "discs": _discs(timeline, first),
            "decay": decay_panel(measured, now, limits, "long-run rate", y, title),
        },
        grid=["discs decay"],
        phone_grid=["discs", "decay"],
        opening=timeline.after(1),
        stops={int(at): f"D = {d}" for at, d in zip(weighed[::5], dimensions[::5], strict=True)},
        readouts=[
            Readout("dimension D", "{dimension}"),
            Readout("effective sample size", "{ess:.3g}", "{limit:.3g}", "long-run rate"),
            Readout("largest weight's share", "{largest:.1%}"),
        ],
        fields={
            "s": f"{s:g}",
            "draws": draws,
            "dimension": now,
            "few": timeline.track(few, "weigh"),
            "ess": timeline.fresh(ess[:, 0], "weigh"),
            "largest": timeline.fresh(first.max(axis=1), "weigh"),
            "limit": timeline.track(limits),
            "per_axis": sc.gaussian_ess_share(1, s),
            "share": limits[-1] / draws,
        },
        samples={"log_weight": trace.log_weights[-1, 0]},
        code=[gaussian_log_weights, draw_and_weigh],
    )


def _discs(timeline: Timeline, shares: Floats) -> Panel:
    """A sunflower's spiral spreads the discs evenly. Their places mean nothing."""
    draws = shares.shape[1]
    radius, angle = np.sqrt(np.arange(0.5, draws) / draws), 2.399963 * np.arange(draws)
    x, y = radius * np.cos(angle), radius * np.sin(angle)
    sizes = timeline.track(np.maximum(4.5 * np.sqrt(shares * draws), 0.8), "weigh")
    marks = [
        Points(x, y, size=4.5, color="proposal", opacity=0.6, shown=timeline.during("draw")),
        Points(x, y, size=sizes, color="kept", opacity=0.6, shown=timeline.during("weigh")),
    ]
    side = Axis(-1.35, 1.35, ticks=False)
    return Panel(marks, side, side, f"{draws:,} draws; area is weight", to_scale=True)


VIEW = kit.View(
    id="dimension",
    tagline="A draw's weight is a product, with one factor for each axis.",
    settings=Settings,
    run=run,
    draw=draw,
    why=r"""
        The target is a Gaussian in $D$ dimensions, of width 1 along every axis. The proposal has
        width $s$. A draw's weight $w = p/q$ is a product of $D$ factors, one for each axis.

        The **effective sample size** $(\sum w)^2 / \sum w^2$ says how many equal draws the
        weighted ones are worth. In the long run each axis multiplies it by
        $\sqrt{2s^2 - 1}/s^2$, here {per_axis:.3f}. After {dimension} axes, a share of
        {share:.2g} is left.

        A weight depends only on the draw's distance from the centre, so that one number is drawn
        in place of all $D$ coordinates.
    """,
    fails="""
        The measured size cannot fall below 1, so it flatters the run: the dots level off while the
        long-run rate goes on falling. The draws that would show the truth have not been made.

        Rejection [fails in the same way](rejection?experiment=dimension). Changing one coordinate
        at a time does not: see
        [Gibbs sampling in 100 dimensions](gibbs?experiment=hundred-dimensions).
    """,
)
