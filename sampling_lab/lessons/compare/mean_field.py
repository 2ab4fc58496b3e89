"""Mean-field coordinate ascent beside Gibbs, on one Gaussian."""

from dataclasses import dataclass

import numpy as np

import sampling_core as sc
from sampling_core.chains.gibbs import GibbsTrace, sweep_in_turn
from sampling_core.chains.mean_field import MeanFieldTrace
from sampling_core.chains.targets import JointTarget
from sampling_core.chains.univariate import Normal
from sampling_core.type_aliases import Floats, Ints
from sampling_lab import kit
from sampling_lab.kit.chains.plane import histogram, staircase
from sampling_lab.kit.chains.readings import first, read_gibbs
from sampling_lab.kit.chains.shapes import ellipse, outline
from sampling_lab.kit.chains.sweeps import follow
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

DETAILED = 16
START = (-2.5, 2.6)

PHASES = {
    "start": Phase(
        "",
        "Mean-field fits q = q₁(z₁) q₂(z₂) to the target p. Gibbs samples p. "
        "Both start at one point.",
    ),
    "move q1": Phase(
        "mean-field: centre q₁ given q₂",
        "Sweep {n}: mean-field moves q₁ to the middle of the slice of p, {m1:.2f}.",
        stop="Move q₁",
    ),
    "draw z1": Phase(
        "Gibbs: draw z₁ given z₂",
        "Gibbs draws from its own slice of p, and gets z₁ = {z1:.2f}.",
        stop="Draw z₁",
    ),
    "move q2": Phase(
        "mean-field: centre q₂ given q₁",
        "Mean-field moves q₂ to the middle of the slice of p, {m2:.2f}.",
        stop="Move q₂",
    ),
    "draw z2": Phase(
        "Gibbs: draw z₂ given z₁",
        "Gibbs draws from its own slice of p, and gets z₂ = {z2:.2f}.",
        when={
            "late": "Sweep {n:,}: q is centred at ({m1:.2f}, {m2:.2f}), "
            "and Gibbs is at ({z1:.2f}, {z2:.2f})."
        },
        stop="Draw z₂",
    ),
}


@dataclass(frozen=True)
class Settings:
    correlation: float = kit.slider("Correlation", 0.9, 0.0, 0.99, 0.01)
    sweeps: int = kit.ladder("Sweeps", 2000, [200, 500, 1000, 2000, 5000, 10_000])
    seed: int = kit.random_seed()


@dataclass(frozen=True)
class FitAndChain:
    fit: MeanFieldTrace
    chain: GibbsTrace


def run(settings: Settings) -> FitAndChain:
    target, sweeps = sc.CorrelatedGaussian(settings.correlation), settings.sweeps
    return FitAndChain(
        sc.mean_field(target, sweeps=sweeps, start=START),
        sc.gibbs_sample(target, sweeps=sweeps, chains=1, start=START, rng=settings.seed),
    )


def draw(both: FitAndChain) -> Scene:
    fit, chain, target = both.fit, both.chain, both.chain.target
    timeline = Timeline.thinned(PHASES, chain.sweeps, detailed=DETAILED, unbroken=100, most=2000)
    mean = read_gibbs(timeline, chain, first, errors_only=True)
    spread = read_gibbs(timeline, chain, lambda z: first(z) ** 2, errors_only=True)
    # Far below what a read-out shows; left alone, such means would have to travel as doubles.
    fitted, m1, m2 = _moves(fit.means.round(9), timeline, "move q1", "move q2")
    walked, z1, z2 = _moves(chain.states[0], timeline, "draw z1", "draw z2")

    sd, (centres, since) = np.sqrt(fit.variances[0]), _visible_centres(m1, m2)
    rings, (x, y) = centres[:, :, None] + ellipse(0, 2 * sd), chain.states[0, timeline.shown].T
    outline = Track(rings[:, 0], since), Track(rings[:, 1], since)
    beside = Track(centres[:, 0] + 2.2 * sd, since), Track(centres[:, 1], since)
    variational: list[Mark] = [
        fitted,
        Path(*outline, color="proposal", width=2.5, fill=0.25),
        label(*beside, "q", "proposal", align="left", side="below"),
        Points(m1, m2, color="proposal", size=9),
        label(-2, -3, "p", "target", side="below"),
    ]
    sampled: list[Mark] = [
        Points(x, y, born=timeline.ends, color="kept", size=4, opacity=0.45),
        walked,
        Points(z1, z2, symbol="ring", size=14),
    ]
    bars = histogram(x, target.span, timeline, bins=40)
    return Scene(
        timeline,
        {
            "fit": _bare_plane(variational, target, "Mean-field"),
            "chain": _bare_plane(sampled, target, "Gibbs"),
            "marginal": _marginal_panel(target, bars, centres[:, 0], since, sd),
        },
        grid=["fit chain"] * 2 + ["marginal marginal"],
        phone_grid=["fit chain"] * 4 + ["marginal marginal"] * 3,
        setup=["fit", "chain"],
        stops=timeline.milestones("sweeps", DETAILED, 100),
        readouts=[
            Readout("mean-field: mean of z₁", "{m1:.2f}", "0"),
            Readout("mean-field: variance", "{variance:.2f}", "1"),
            mean.mean("Gibbs: mean of z₁", "mean", 0),
            spread.mean("Gibbs: variance about 0", "gibbs_variance", 1),
        ],
        fields={
            "m1": m1,
            "m2": m2,
            "z1": z1,
            "z2": z2,
            "variance": sd**2,
            "rate": target.second_eigenvalue,
        },
        samples={
            "mean_field_z1": fit.means[1:, 0],
            "mean_field_z2": fit.means[1:, 1],
            "gibbs_z1": chain.samples[0, :, 0],
            "gibbs_z2": chain.samples[0, :, 1],
        },
        code=[sc.mean_field, sweep_in_turn],
    )


def _moves(states: Floats, timeline: Timeline, *phases: str) -> tuple[Path, Track, Track]:
    """The first moves, made in these phases, as a path; and the current point."""
    path = staircase(states[: DETAILED + 1])
    moved = np.r_[0, timeline.at(*phases)][: len(path)]
    x, y = follow(timeline, path, moved, states)
    return Path(*path.T, born=moved, color="muted", width=1.5), x, y


def _visible_centres(m1: Track, m2: Track) -> tuple[Floats, Ints]:
    """The centres at which q has visibly moved and is worth drawing afresh, and their steps."""
    centres = np.column_stack([np.asarray(m1.values), np.asarray(m2.values)])
    fresh = np.r_[True, np.diff((centres / 0.04).round(), axis=0).any(axis=1)]
    fresh[: 2 * DETAILED + 1] = True
    return centres[fresh], np.asarray(m1.at)[fresh]


def _bare_plane(marks: list[Mark], target: JointTarget, title: str) -> Panel:
    """Without axes, so that two fit side by side on a phone."""
    low, high = target.span
    frame = Curve([low, low, high], [high, low, low], "muted", width=1)
    names = [
        label(high, low, "z₁", "muted", align="right"),
        label(low, high, " z₂", "muted", align="left", side="below"),
    ]
    side = Axis(low, high, ticks=False)
    return Panel([frame, outline(target), *marks, *names], side, side, title, to_scale=True)


def _marginal_panel(
    target: JointTarget, samples: Mark, means: Floats, since: Ints, sd: float
) -> Panel:
    offsets, grid = sd * np.linspace(-4, 4, 41), np.linspace(*target.span, 120)
    bump, beside = Normal(0, sd).pdf(offsets), Track(means - 1.2 * sd, since)
    top = min(bump.max(), 1.5)
    marks: list[Mark] = [
        Curve(grid, target.marginal.pdf(grid), "target"),
        samples,
        Path(Track(means[:, None] + offsets, since), bump, color="proposal", width=3, dash=True),
        label(beside, 0.7 * top, "mean-field q₁", "proposal", align="right"),
        label(-2.6, 0.05, "exact", "target"),
        label(3.2, 0.1 * top, "Gibbs samples", "kept"),
    ]
    return Panel(marks, Axis(*target.span, "z₁"), Axis(0, 1.15 * top, "density"))


VIEW = kit.View(
    id="mean-field",
    tagline="Two ways to approximate a target p: fit a simpler distribution q, or draw samples.",
    settings=Settings,
    run=run,
    draw=draw,
    why=r"""
        **Variational** inference turns inference into optimisation. It picks the member $q$ of a
        simple family that is closest to $p$, by the divergence
        $\mathrm{KL}(q \,\|\, p) = E_q[\log q - \log p]$. **Mean-field** takes the family in which
        the coordinates are independent: $q(z) = q_1(z_1)\,q_2(z_2)$.

        Coordinate ascent improves one factor at a time. On a Gaussian, the best $q_1$ is the slice
        of $p$ at the mean of $q_2$. So it makes the moves of Gibbs, without the noise. Each sweep
        multiplies its distance from the true mean by {rate:.2f}. The picture outlines $q$ at two
        standard deviations, to match the middle contour of $p$.
    """,
    fails="""
        **Mean-field is too narrow.** The divergence punishes q for going where p is small, so q
        stays inside the ridge. Its variance is {variance:.2f}, where the truth is 1. More sweeps do
        not help: the family holds nothing better.

        **Gibbs is noisy.** Each seed gives another answer. But its error shrinks to nothing as the
        run grows.
    """,
)
