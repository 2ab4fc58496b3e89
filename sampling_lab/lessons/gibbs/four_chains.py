"""Four chains from spread-out starts: burn-in, autocorrelation, ESS and R-hat."""

from dataclasses import dataclass

import numpy as np

import sampling_core as sc
from sampling_core.chains.gibbs import SWEEPS, GibbsTrace
from sampling_lab import kit
from sampling_lab.kit.chains.plane import TargetSettings, plane, shape_knobs
from sampling_lab.kit.chains.readings import first, product, read_gibbs
from sampling_lab.kit.chains.shapes import outline
from sampling_lab.kit.chains.sweeps import later_sweeps, thinning
from sampling_lab.lessons.gibbs.chain_panels import autocorrelation_panel, chain_marks, trace_panel
from sampling_lab.scene import Phase, Phases, Scene, Timeline, Track

DETAILED = 12
STARTS = np.array([[-0.6, 0.9], [0.6, -0.9], [-0.9, 0.35], [0.9, 0.6]])
"""In half-widths of the picture. They are lopsided, so that their errors do not cancel."""
IN_TURN = (
    ("each chain: draw z₁ given z₂", "Sweep {n}: each chain redraws z₁, given its own z₂."),
    ("each chain: draw z₂ given z₁", "Sweep {n}: each chain redraws z₂, given its new z₁."),
)
AS_BLOCK = (
    (
        "draw z₁, ignoring the old point",
        "Sweep {n}: each chain draws z₁ from its marginal p(z₁), wherever it stands.",
    ),
    (
        "draw z₂ given z₁; move there",
        "Sweep {n}: each draws z₂ given that z₁, and moves in both coordinates.",
    ),
)


def _phases(update: str) -> Phases:
    first_draw, second_draw = AS_BLOCK if update == "block" else IN_TURN
    last_draw = Phase(*second_draw, stop="Draw z₂")
    return {
        "start": Phase("", "Four chains start far apart. Each has its own random numbers."),
        "draw z1": Phase(*first_draw, stop="Draw z₁"),
        "draw z2": last_draw,
        "burn-in": Phase(
            last_draw.line, "Sweep {n:,} is part of the burn-in, and is left out of the estimates."
        ),
        "keep": Phase(
            "past the burn-in, keep the point",
            "Sweep {n:,}: the chains' means of z₁ go from {lowest:.2f} to {highest:.2f}.{thinning}",
        ),
    }


@dataclass(frozen=True)
class Settings(TargetSettings):
    block: bool = kit.switch("Update as one block")
    burn_in: int = kit.ladder("Burn-in", 20, [0, 5, 10, 20, 50, 100, 200], help="Sweeps left out.")
    sweeps: int = kit.ladder("Sweeps", 500, [300, 500, 1000, 2000, 5000])
    far: bool = kit.switch("Start far away", tucked=True)
    seed: int = kit.random_seed()


@dataclass(frozen=True)
class Chains:
    trace: GibbsTrace
    burn_in: int
    span: tuple[float, float]
    """Of the picture, which must hold the starts."""


def run(settings: Settings) -> Chains:
    target, update = settings.density(), "block" if settings.block else "in-turn"
    low, high = target.span
    margin = (high - low) * settings.far
    low, high = low - margin, high + margin
    start = (low + high) / 2 + STARTS * (high - low) / 2
    trace = sc.gibbs_sample(
        target, sweeps=settings.sweeps, start=start, update=update, rng=settings.seed
    )
    return Chains(trace, settings.burn_in, (low, high))


def draw(chains: Chains) -> Scene:
    trace, burn_in, target = chains.trace, chains.burn_in, chains.trace.target
    opening = Timeline.repeating(_phases(trace.update), DETAILED, ["draw z1", "draw z2"])
    later = later_sweeps(opening, trace.sweeps, unbroken=200, most=600)
    timeline = opening.then(later, np.where(later > burn_in, "keep", "burn-in"))
    mean = read_gibbs(timeline, trace, first, burn_in)
    cross = read_gibbs(timeline, trace, product, burn_in, errors_only=True)
    own_means = first(trace.samples[:, burn_in:]).cumsum(axis=1)[:, mean.kept - 1] / mean.kept
    chain, sweep = 1 + np.indices(trace.samples.shape[:2]).reshape(2, -1)
    z1, z2 = trace.samples.reshape(-1, 2).T
    burnt_in = {timeline.after(burn_in): "Burnt in"} if burn_in else {}
    return Scene(
        timeline,
        {
            "plane": plane([outline(target), *chain_marks(trace, timeline, burn_in)], chains.span),
            "trace": trace_panel(trace, timeline, burn_in, chains.span),
            "lags": autocorrelation_panel(trace, timeline, burn_in),
        },
        grid=["plane " * 4 + f"{side} " * 3 for side in ("trace", "lags")],
        phone_grid=["plane plane"] * 5 + ["trace lags"] * 3,
        opening=timeline.after(1),
        entrances={"trace": timeline.after(3), "lags": timeline.after(burn_in + 1)},
        stops=timeline.milestones("sweeps", DETAILED, 100) | burnt_in,
        readouts=[
            readout.since(timeline.after(burn_in + 1))
            for readout in [
                mean.mean("mean of z₁", "mean", target.mean),
                cross.mean("mean of z₁z₂", "cross", target.cross_moment),
                mean.rhat("R-hat of z₁"),
                mean.ess(chains=len(trace.states)),
            ]
        ],
        fields={
            "burn_in": burn_in,
            "thinning": thinning(timeline),
            "lowest": Track(own_means.min(axis=0), mean.at),
            "highest": Track(own_means.max(axis=0), mean.at),
            "cross_unburnt": product(trace.samples).mean(),
            "crossing": np.diff(first(trace.samples) > 0).mean(),
        },
        samples={"chain": chain, "sweep": sweep, "z1": z1, "z2": z2, "kept": sweep > burn_in},
        code=[SWEEPS[trace.update], sc.chain_estimate],
    )


def handles(settings: Settings, scene: Scene) -> kit.Handles:
    """From far away the target is so small that a knob would hide the chains."""
    return {} if settings.far else {"plane": shape_knobs(settings, settings.density())}


VIEW = kit.View(
    id="four-chains",
    tagline="A chain's first points still show where it began, so they are left out: the "
    "**burn-in**. Start four chains far apart, and trust them only once they agree.",
    settings=Settings,
    run=run,
    draw=draw,
    handles=handles,
    why="""
        A chain follows the target only once it has forgotten its start. Four checks help.

        - **Burn-in.** The first sweeps still show the start, so they are left out: here
          {burn_in} of each chain.
        - **Autocorrelation.** The correlation between samples of one chain, so many sweeps apart.
          The faster it falls to 0, the more each sweep adds.
        - **Effective sample size (ESS).** How many independent draws would give as good a mean.
          These {samples:,} samples are worth about {ess:,.0f}.
        - **R-hat.** Cut each chain in half. R-hat is the spread of all the samples over the spread
          within a half. It tends to 1 as they come to agree, and is {rhat:.2f} here.

        A **block** update draws several coordinates together, given the rest. It can move along
        a thin ridge or jump between modes, where one coordinate alone cannot.
    """,
    fails="""
        **These checks can show a failure, but cannot prove success.** If all four chains miss the
        same mode, they agree, and R-hat is 1. Autocorrelation is measured within each chain, so a
        chain that is stuck in one mode shows none.

        **Burn-in cures a bad start, not a slow chain.** Leaving out more sweeps does not help a
        chain across a valley.

        **A block must be one that you can draw from.** Here the block is the whole point, so the
        draws are independent. In a large model you block only the few variables that are tied most
        closely.
    """,
)
