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
    "start": Phase("", "Each region lies inside the one before. The last is far too small to see."),
    "spread": Phase(
        "spread darts over this region",
        "{darts:,} darts land evenly on the square.",
        when={
            "outer": "The kept darts are copied and walk at random, "
            "until {darts:,} cover region {outer} evenly."
        },
        stop="Throw",
    ),
    "keep": Phase(
        "keep those in the next one",
        "{kept:,} of the {darts:,} darts lie in region {n}.",
        stop="Keep",
    ),
    "multiply": Phase(
        "multiply by the share kept",
        "Multiply by {kept:,} / {darts:,}: region {n} fills about {product:.2g} of the square.",
        when={
            "died": "No dart reached region {n}. "
            "The product is 0, and there is no dart to go on with."
        },
        stop="Multiply",
    ),
    "zoom": Phase(
        "zoom in on the next region",
        "Zoom in on region {n} and its {kept:,} darts.",
        when={"last": "Region {n} is the target. It fills about {product:.2g} of the square."},
        stop="Zoom",
    ),
}


@dataclass(frozen=True)
class Settings:
    stages: int = kit.slider("Stages", 9, 1, 15, help="With one stage these are plain darts.")
    darts: int = kit.ladder("Darts per stage", 500, [100, 200, 500, 1000])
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
        stops={timeline.after(1) + 1: "Spread"} | halfway,
        readouts=[
            Readout("stage", "{n} of {stages}"),
            Readout("share kept", "{share:.3g}", f"{ratio:.3g}"),
            kit.estimate_readout("product", "product", trace.running, multiplied, ratio**stage),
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
    tagline="Darts cannot measure a target so tiny that none of them hits it. So close in on it "
    "through ever smaller regions, and multiply the shares of darts that survive each stage.",
    settings=Settings,
    run=run,
    draw=draw,
    why=r"""
        Take events $E_1 \supset E_2 \supset \dots \supset E_k$, each inside the one before, where
        the last is the one that we want. Then

        $$
        P(E_k) = P(E_1)\, P(E_2 \mid E_1) \cdots P(E_k \mid E_{k-1})
        $$

        Each factor is a share that darts can measure: here {ratio:.2g}. The relative variances of
        the factors roughly add up, so the cost grows with a power of the number of stages, not
        with $1/P(E_k)$.

        To sample inside a region we copy the darts that reached it. The copies then take random
        steps, and stay put whenever a step would leave the region.
    """,
    fails="""
        Three things must hold. The events must be nested, and all contain the target. No ratio may
        be too small for the darts to measure. And every stage needs a sampler of its own region.

        The error bar is an estimate, not a proof. It allows for copies being alike, and it is left
        out when the darts descend from too few of the first ones.
    """,
)
