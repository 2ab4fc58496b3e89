"""Closing in on a tiny shape, one region at a time."""

from dataclasses import dataclass

import numpy as np

import sampling_core as sc
from sampling_core.counting.nested import NestedDarts
from sampling_core.counting.product import Population
from sampling_lab import kit
from sampling_lab.lessons.counting.nested_panels import board_panel, descent_panel
from sampling_lab.scene import Phase, Readout, Scene, Timeline

PROBABILITY = 1e-9

PHASES = {
    "start": Phase(
        "",
        "Each region lies inside the previous region. The last region is the target, and it is "
        "far too small to see.",
    ),
    "spread": Phase(
        "sample points in the current region",
        "We sample {darts:,} points uniformly from the whole square.",
        when={
            "outer": "We duplicate the accepted points until we have {darts:,} again. We then move "
            "each point by a few random steps inside region {outer}, so that the points spread "
            "evenly over this region."
        },
        stop="Sample",
    ),
    "keep": Phase(
        "accept the points in the next region",
        "Region {n} contains {kept:,} of the {darts:,} samples. We accept the samples inside this "
        "region, and reject the others.",
        stop="Accept",
    ),
    "multiply": Phase(
        "multiply by the fraction accepted",
        "The ratio for this stage is {kept:,} / {darts:,}. By multiplying all the ratios so far, "
        "we estimate that region {n} fills a fraction {product:.2g} of the square.",
        when={
            "died": "No sample is inside region {n}, so the estimate becomes 0. No accepted "
            "samples are left, so the run stops here."
        },
        stop="Multiply",
    ),
    "zoom": Phase(
        "zoom in on the next region",
        "We magnify the picture to show region {n} and the accepted samples inside it.",
        when={
            "last": "Region {n} is the target. Our final estimate is that the target fills a "
            "fraction {product:.2g} of the square."
        },
        stop="Zoom",
    ),
}


@dataclass(frozen=True)
class Settings:
    stages: int = kit.slider(
        "Number of stages",
        9,
        1,
        15,
        help="With only one stage, the method is simple Monte Carlo: all samples come from the "
        "whole square.",
    )
    darts: int = kit.ladder("Samples in each stage", 500, [100, 200, 500, 1000])
    seed: int = kit.random_seed()


def run(settings: Settings) -> NestedDarts:
    return sc.nested_darts(PROBABILITY, settings.stages, n=settings.darts, rng=settings.seed)


def draw(trace: NestedDarts) -> Scene:
    (reached, darts), stages, died = trace.kept.shape, len(trace.regions), trace.ratios == 0
    stage, ratio = np.arange(1, reached + 1), trace.probability ** (1 / stages)
    events = [(number, phase, 0) for number in stage for phase in list(PHASES)[1:]]
    # With no dart left, there is nothing to zoom in on.
    timeline = Timeline.of(PHASES, events[:-1] if died[-1] else events)
    multiplied = timeline.at("multiply")
    halfway = {timeline.after(stages // 2): "Halfway"} if 0 < stages // 2 < reached else {}
    return Scene(
        timeline,
        {"board": board_panel(trace, timeline), "descent": descent_panel(trace, timeline)},
        grid=["board " * 5 + "descent " * 4],
        phone_grid=["board"] * 5 + ["descent"] * 4,
        opening=int(timeline.at("spread" if died[0] else "keep")[0]),
        stops={timeline.after(1) + 1: "Sample again"} | halfway,
        readouts=[
            Readout("stage", "{n} of {stages}"),
            Readout("ratio (fraction accepted)", "{share:.3g}", f"{ratio:.3g}"),
            kit.estimate_readout(
                "product of the ratios", "product", trace.running, multiplied, ratio**stage
            ),
        ],
        fields={
            "stages": stages,
            "darts": darts,
            "ratio": ratio,
            "outer": timeline.track(stage - 1),
            "kept": timeline.track(trace.kept.sum(axis=1), "keep"),
            "share": timeline.fresh(trace.ratios, "keep"),
            "died": timeline.track(died),
            "total": stages * darts,
            "first_kept": trace.kept[0].sum(),
            "plain_runs": 1 / (stages * darts * trace.probability),
        },
        samples={"region": stage, "share_kept": trace.ratios, "product": trace.products[1:]},
        code=[sc.nested_darts, Population.narrow],
    )


VIEW = kit.View(
    id="nested",
    tagline="We want the area of a tiny **target** region in a square, but random points almost "
    "never fall in it. So we use smaller and smaller regions around the target. Each **stage** "
    "estimates one **ratio**: the fraction of a region that the next region fills. Then we "
    "multiply the ratios.",
    settings=Settings,
    run=run,
    draw=draw,
    why=r"""
        Suppose that we want the probability of a rare event $E_k$. We choose **nested events**
        $E_1 \supset E_2 \supset \dots \supset E_k$, which means that each event is contained in the
        previous one. By the product rule of probability,

        $$
        P(E_k) = P(E_1)\, P(E_2 \mid E_1) \cdots P(E_k \mid E_{k-1})
        $$

        Here $E_i$ is the event that a random point in the square is inside region $i$. So
        $P(E_2 \mid E_1)$ is the area of region 2 divided by the area of region 1. Each of the other
        probabilities in the product is also a ratio of two areas. With the current settings, every
        ratio equals {ratio:.2g}. To estimate a ratio, we sample from one region, and calculate the
        fraction of the samples that are inside the next region.

        Why do stages help? To estimate a probability $r$ to a given percentage accuracy, we need a
        number of samples proportional to $1/r$. Without stages, $r$ is the tiny probability
        $P(E_k)$, so we need a huge number of samples. With many stages, $r$ is the ratio for one
        stage, and this ratio is much larger than $P(E_k)$.

        If the ratios are large, each stage adds only a little error. We measure the error by the
        relative variance: the variance of an estimate divided by the square of its mean. When we
        multiply the estimated ratios, their relative variances roughly add up.

        To sample from a region, we start with the samples from the previous stage that are inside
        this region. We duplicate these samples until we have enough. We then move each sample by a
        few random steps (a random walk), so that the duplicates move apart. If a step would leave
        the region, we reject the step, and the sample stays where it is.
    """,
    fails="""
        The method has three requirements:

        1. Each region must lie inside the previous region, and the last region must be the target.
        2. Every ratio must be large enough to estimate from the samples of one stage.
        3. We must be able to sample from each region.

        The number after ± is the standard error of the product. We estimate it from the same random
        samples, so it can be inaccurate. Duplicates of one sample stay close together, so they give
        less information than independent samples. Our standard error allows for the duplicates.
        After many stages, all the samples may come from duplicating only a few samples of stage 1.
        We then cannot estimate the standard error, so we show none.
    """,
)
