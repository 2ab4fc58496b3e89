"""One chain, one update at a time."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

import sampling_core as sc
from sampling_core.chains.gibbs import SWEEPS, GibbsTrace, spread_starts
from sampling_core.type_aliases import Floats
from sampling_lab import kit
from sampling_lab.kit.chains.plane import TargetSettings, marginal, over_sweeps, plane, shape_knobs
from sampling_lab.kit.chains.readings import first, product, read_gibbs
from sampling_lab.kit.chains.shapes import outline
from sampling_lab.kit.chains.sweeps import thinning
from sampling_lab.lessons.gibbs.slice_marks import DETAILED, UNBROKEN, chain_marks, slice_marks
from sampling_lab.lessons.gibbs.turns import on_a_plane
from sampling_lab.scene import Knob, Path, Phase, Readout, Scene, Timeline

TRACED = 1000
"""Any more sweeps, and a slow chain's trace would look like a quick one's."""
HISTOGRAMS, REVEAL = 20, 100
"""The sweeps after which the histograms come in, and the trace."""

PHASES = {
    "start": Phase(
        "", "The chain may start anywhere. The target p is highest inside the smallest ring."
    ),
    "slice z1": Phase(
        "slice p at the current z₂",
        "Sweep {n}: hold z₂ = {old_z2:.2f}. Along that line p is a curve in z₁ alone: a slice, "
        "with mean {slice_mean:.2f} and width (sd) {slice_sd:.2f}.",
        stop="Slice",
    ),
    "draw z1": Phase(
        "draw z₁ from that slice",
        "Holding z₂, the slice of p has mean {slice_mean:.2f} and width {slice_sd:.2f}. A random "
        "draw from it gives z₁ = {z1:.2f}, and the point moves there.",
        when={"broken": "The slice gives z₁ = {z1:.2f}, but the point does not move yet."},
        stop="Draw z₁",
    ),
    "slice z2": Phase(
        "slice p at the new z₁",
        "Now hold z₁ = {z1:.2f}. Along that line the slice of p has mean {slice_mean:.2f} and "
        "width {slice_sd:.2f}.",
        when={
            "broken": "Hold the old z₁ = {old_z1:.2f}, not the one just drawn. This is the mistake."
        },
        stop="Slice again",
    ),
    "draw z2": Phase(
        "draw z₂ from that slice",
        "A random draw from that slice gives z₂ = {z2:.2f}. The point moves up or down only.",
        when={"broken": "The slice gives z₂ = {z2:.2f}, which knows nothing of the new z₁."},
        stop="Draw z₂",
    ),
    "record": Phase(
        "record (z₁, z₂): one sweep",
        "Both coordinates are new, so ({z1:.2f}, {z2:.2f}) is sample {n}.",
        when={
            "late": "Sweep {n:,} ends at ({z1:.2f}, {z2:.2f}).{thinning}",
            "broken": "The point jumps to ({z1:.2f}, {z2:.2f}), where p may be almost nothing.",
        },
        stop="Record",
    ),
}
BROKEN_PHASES = PHASES | {
    "slice z2": replace(PHASES["slice z2"], line="slice p at the OLD z₁"),
    "record": replace(PHASES["record"], line="move both at once; record"),
}


def _start(name: str) -> Any:
    def corner(earlier: Any) -> float:
        return round(float(spread_starts(TargetSettings.density(earlier), 1)[0, 0]), 12)

    return kit.slider(f"Start of {name}", corner, -10.0, 10.0, 0.1, tucked=True)


@dataclass(frozen=True)
class Settings(TargetSettings):
    sweeps: int = kit.ladder("Sweeps", 1000, [200, 500, 1000, 2000, 5000, 10_000, 20_000])
    at_once: bool = kit.switch("Update both at once (broken)")
    seed: int = kit.random_seed()
    start1: float = _start("z₁")
    start2: float = _start("z₂")


def run(settings: Settings) -> GibbsTrace:
    target, sweeps = settings.density(), settings.sweeps
    update = "at-once" if settings.at_once else "in-turn"
    start, seed = [settings.start1, settings.start2], settings.seed
    return sc.gibbs_sample(target, sweeps=sweeps, chains=1, start=start, update=update, rng=seed)


def handles(settings: Settings, scene: Scene) -> kit.Handles:
    low, high = settings.density().span
    across, up = (kit.notches(settings, name).within(low, high) for name in ("start1", "start2"))
    start = Knob("start1", "start", settings.start1, settings.start2, across=across, up=up)
    return {"plane": [*shape_knobs(settings, settings.density()), start]}


def draw(trace: GibbsTrace) -> Scene:
    """Of several chains, it shows and measures the first."""
    if trace.target.dimensions != 2 or trace.update == "block" or trace.sweeps < 2:
        raise sc.InputError(
            "To draw slices, run at least 2 sweeps on a target with two coordinates, "
            'and not with update="block".'
        )
    trace, target, sweeps = trace.chain(0), trace.target, trace.sweeps
    broken, states, samples = trace.update == "at-once", trace.states[0], trace.samples[0]
    phases, detailed = BROKEN_PHASES if broken else PHASES, min(DETAILED, sweeps)
    timeline = Timeline.thinned(phases, sweeps, detailed=detailed, unbroken=UNBROKEN, most=2500)
    mean = read_gibbs(timeline, trace, first)
    cross = read_gibbs(timeline, trace, product, errors_only=True)
    # Simultaneous updates run two separate chains, so z₁ and z₂ end up independent.
    limit = [kit.wrong_limit(f"{target.mean**2:.2f}", timeline.after(REVEAL))] if broken else []

    z1, z2 = states[timeline.shown].T
    traced = np.arange(1, min(sweeps, TRACED) + 1)
    born = timeline.ends[np.searchsorted(timeline.shown, traced)]
    walk = Path(traced, states[traced, 0], born=born, color="kept", width=1)
    slices, slice_fields = slice_marks(trace, timeline)
    picture = [outline(target), *chain_marks(trace, timeline), *slices]
    shapes, late = timeline.after(HISTOGRAMS), timeline.after(REVEAL)
    settled = timeline.after(math.ceil(min(trace.sweeps_needed, sweeps // 2)))
    sides = ["first"] * 2 + ["second"] * 2 + ["trace"] * 3
    return Scene(
        timeline,
        {
            "plane": plane(picture, target.span),
            "first": marginal(target, z1, timeline, "z₁"),
            "second": marginal(target, z2, timeline, "z₂"),
            "trace": over_sweeps([walk], len(traced), target.span, "Trace of z₁, sweep by sweep"),
        },
        grid=["plane " * 5 + f"{side} " * 3 for side in sides],
        phone_grid=["plane plane"] * 5 + ["first trace"] * 2,
        opening=int(timeline.at("draw z1")[0]),
        entrances={"first": shapes, "second": shapes, "trace": late},
        stops=timeline.milestones("sweeps", HISTOGRAMS, REVEAL),
        readouts=[
            Readout("samples", "{finished:,}"),
            mean.mean("mean of z₁", "mean", target.mean).since(settled),
            cross.mean("mean of z₁z₂", "cross", target.cross_moment).since(settled),
            *(each.since(settled) for each in limit),
            mean.ess().since(settled),
        ],
        fields={
            **slice_fields,
            "broken": broken,
            "thinning": thinning(timeline),
            "old_z2": timeline.track(states[:-1, 1], "slice z1"),
            "old_z1": timeline.track(states[:-1, 0], "slice z2"),
            "z1": timeline.track(samples[:, 0]),
            "z2": timeline.track(samples[:, 1]),
            "widening": (sweeps / mean.run.ess[-1]) ** 0.5,
            "second_eigenvalue": target.second_eigenvalue,
            **_sideways_moves(states),
            "sampled_means": samples.mean(axis=0),
            "sampled_sds": samples.std(axis=0),
            "sampled_correlation": np.corrcoef(samples.T)[0, 1],
        },
        warning="Broken on purpose: both updates read the old point." if broken else "",
        samples=dict(
            zip(["z1", "z2", "u1", "u2"], [*samples.T, *trace.uniforms[0].T], strict=True)
        ),
        code=[SWEEPS[trace.update], type(target).conditional, sc.gibbs_sample],
        turns=lambda: on_a_plane(trace, timeline),
    )


def _sideways_moves(states: Floats) -> dict[str, float]:
    """The average length of a move in z₁, where z₂ is below its median and where it is above."""
    length, held = abs(np.diff(states[:, 0])), states[:-1, 1]
    low = held <= np.median(held)
    return {"low_move": length[low].mean(), "high_move": length[~low].mean()}


VIEW = kit.View(
    id="slices",
    tagline="We want random points (z₁, z₂) that follow a **target p**, a hill whose height the "
    "rings show, but drawing both numbers at once is hard. So we hold one and redraw the other, in "
    "turn, and the **chain** of points that we visit is our samples.",
    settings=Settings,
    run=run,
    draw=draw,
    handles=handles,
    why=r"""
        Drawing a whole point $z = (z_1, z_2)$ from $p$ can be hard. Drawing one coordinate is
        often easy. Fix $z_2$, and what is left of $p$ is a curve in $z_1$ alone. Scaled to area 1,
        that slice is the **conditional**:

        $$
        p(z_1 \mid z_2) = \frac{p(z_1, z_2)}{\int p(z_1', z_2)\,dz_1'}
        $$

        Any constant factor in $p$ cancels, so you need not know it.

        Suppose the point already follows $p$. Then $z_2$ has the right distribution, and the new
        $z_1$ has the right distribution given $z_2$. So the new point follows $p$ too.

        The start does not follow $p$. But each update swaps one of its numbers for a fresh draw, so
        less and less of it is left. If the chain can get everywhere, its averages tend to those of
        $p$.

        An **update** changes at most one coordinate. A **sweep** updates each in turn, so it may
        change them all.
    """,
    fails=r"""
        **Samples are not independent.** Each starts from the one before. In the slowest direction,
        a sweep here keeps {second_eigenvalue:.1%} of where it was. The **effective sample size**
        (ESS) is the
        number of independent draws that would give as good a mean. For $z_1$ it is about
        {ess:,.0f}, from {n:,} sweeps.

        The naive error, $\text{sd}/\sqrt{N}$ for $N$ sweeps, ignores this. The error after ± is
        about $\text{sd}/\sqrt{\text{ESS}}$. It is left out until the run is long enough.

        **A chain can be stuck and look healthy.** Choose two modes and move them apart: the ESS
        is high and the mean is wrong. This page knows its targets, so it can tell. With a real
        model you cannot, and should run several chains.

        **One update at a time.** Either coordinate may go first, but each update must see the one
        before it.
    """,
)
