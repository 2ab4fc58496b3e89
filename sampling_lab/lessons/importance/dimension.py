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
    "add": Phase("add dimensions", "The number of dimensions is now D = {dimension}."),
    "draw": Phase(
        "sample N points z from q",
        "We take {draws:,} new samples from q. They have no weights yet.",
    ),
    "weigh": Phase(
        "give each point a weight w = p/q",
        "With D = {dimension}, half of the total weight belongs to {few:,} of the {draws:,} "
        "samples.",
    ),
}


@dataclass(frozen=True)
class Settings:
    dimension: int = kit.slider("Largest dimension D", 200, 1, 500)
    width: float = kit.slider("Standard deviation s of q", 1.2, 0.8, 2.0, 0.01, help=WIDTH_HELP)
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
    y = Axis(0.5, 1.5 * draws, "effective sample size (ESS)", log=True)
    title = f"This run, and {runs - 1} other runs in grey" if runs > 1 else ""
    return Scene(
        timeline,
        {
            "discs": _discs(timeline, first),
            "decay": decay_panel(measured, now, limits, "theoretical ESS", y, title),
        },
        grid=["discs decay"],
        phone_grid=["discs", "decay"],
        opening=timeline.after(1),
        stops={int(at): f"D = {d}" for at, d in zip(weighed[::5], dimensions[::5], strict=True)},
        readouts=[
            Readout("number of dimensions D", "{dimension}"),
            Readout("effective sample size (ESS)", "{ess:.3g}", "{limit:.3g}", "large-N formula"),
            Readout("largest weight ÷ total weight", "{largest:.1%}"),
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
    return Panel(marks, side, side, f"{draws:,} samples (disc area = weight)", to_scale=True)


VIEW = kit.View(
    id="dimension",
    tagline="We use importance sampling in D dimensions, for larger and larger D. The **target** p "
    "and the **proposal distribution** q are Gaussians with the same mean. In every dimension, p "
    "has standard deviation 1, and q has standard deviation s.",
    settings=Settings,
    run=run,
    draw=draw,
    shows="discs decay dimension ess",
    why=r"""
        The $D$ coordinates are independent under both $p$ and $q$. So the weight $w = p/q$ of a
        sample is a product of $D$ one-dimensional weights, one for each coordinate.

        The **effective sample size** (ESS) is $(\sum w)^2 / \sum w^2$. An ESS of 10 suggests that
        our weighted samples are about as useful as 10 samples taken directly from $p$. This
        comparison is only a rough guide: the error of an estimate also depends on which function we
        average.

        When the number of samples $N$ is very large, the ESS is close to $N c^D$, where
        $c = \sqrt{2s^2 - 1}/s^2$. The value of this large-$N$ formula is called the theoretical
        ESS. Each extra dimension multiplies the theoretical ESS by $c$. Here $c$ is {per_axis:.3f}.
        With $D$ = {dimension}, the theoretical ESS is $N$ times {share:.2g}.

        The weight of a sample depends only on the distance between the sample and the mean of $p$.
        To save time, this page samples that distance directly, instead of sampling all $D$
        coordinates.
    """,
    fails="""
        In many dimensions, the effective sample size (ESS) that we calculate from the samples is
        usually higher than the theoretical ESS in the graph. Some values of $z$ have huge weights.
        But $q$ produces these values so rarely that most runs contain none of them. So the weights
        in a run look more equal than they would in a much longer run. Also, the calculated ESS is
        always at least 1, but the theoretical ESS can fall far below 1.

        Rejection sampling [also fails in many dimensions](rejection?experiment=dimension). Some
        other methods make each new sample by changing one coordinate of the previous sample. These
        methods can work well in many dimensions. For an example, see
        [Gibbs sampling in 100 dimensions](gibbs?experiment=hundred-dimensions).
    """,
)
