"""Particles cross from an easy density to a hard one in stages, and measure its area."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

import sampling_core as sc
from sampling_core.densities.targets import smooth_density
from sampling_core.particles.steps import filter_steps
from sampling_core.particles.tempered import Bridge, TemperedRun
from sampling_core.type_aliases import Bools, Floats
from sampling_lab import kit
from sampling_lab.kit.one_dimension.drawing import Window
from sampling_lab.lessons.particles import loop
from sampling_lab.lessons.particles.loop import RESAMPLE, Cloud, by_phase
from sampling_lab.scene import (
    Axis,
    Curve,
    Mark,
    Panel,
    Path,
    Phase,
    Points,
    Scene,
    Timeline,
    Track,
)

TARGETS = {
    "uneven": smooth_density(
        "Two distant, unequal modes",
        r"e^{-2(z+5)^2} + 3e^{-2(z-5)^2}",
        lambda z: np.logaddexp(-2 * (z + 5) ** 2, np.log(3) - 2 * (z - 5) ** 2),
        (-9, 9),
    ),
    **{name: sc.TARGETS[name] for name in ("far-modes", "two-humps", "peaked")},
}
PHASES = {
    "start": Phase(
        "",
        "We can sample from the normalised density q. We want samples from the target, and we "
        "want the normalising constant Z of its unnormalised density p̃.",
    ),
    "move": Phase(
        "move by Metropolis updates",
        "Each particle makes a few Metropolis updates. These updates separate the copies from "
        "each other, and leave the distribution of this stage invariant.",
        when={
            "is_first": "We sample the initial particles from q. This is the distribution of "
            "stage 0, where β = 0."
        },
        stop="Move",
    ),
    "weigh": Phase(
        "increase β, and weight",
        "β increases to {beta:.3f}. Each weight is the new unnormalised density divided by the "
        "old one. The mean weight, {ratio:.3f}, estimates the ratio of their normalising "
        "constants.",
        stop="Weight",
    ),
    "resample": Phase(
        RESAMPLE,
        "After resampling, the particles represent the stage with β = {beta:.3f}. The product of "
        "the mean weights so far, {area:.3g}, estimates the normalising constant of this stage.",
        stop="Resample",
    ),
}


@dataclass(frozen=True)
class Settings:
    target: str = kit.choice(
        "Target distribution", {key: each.name for key, each in TARGETS.items()}
    )
    width: float = kit.slider("Standard deviation of q", 5, 1.0, 8.0, 0.5)
    stages: int = kit.slider("Number of stages", 6, 1, 10)
    particles: int = kit.ladder("Number of particles N", 400, [50, 100, 200, 400, 800])
    seed: int = kit.random_seed()


def run(settings: Settings) -> TemperedRun:
    p, q = TARGETS[settings.target], stats.norm(0, settings.width)
    n, stages = settings.particles, settings.stages
    return sc.tempered_smc(p, q, n=n, stages=stages, step=0.6, rng=settings.seed)


def _is_right(z: Floats) -> Bools:
    return np.asarray(z[:, 0] > 0)


def draw(tempered: TemperedRun) -> Scene:
    bridge, trace, cloud = tempered.bridge, tempered.run, Cloud(tempered.run)
    p: sc.Density = bridge.target.density  # type: ignore[attr-defined]
    timeline, window = Timeline.repeating(PHASES, len(trace.steps)), Window.around(p, bridge.q)
    weighed, betas, stages = timeline.at("weigh"), bridge.betas, timeline.shown
    low, high = bridge.q.interval(1 - 1e-12)
    z = np.union1d(np.linspace(low, high, 2000), np.linspace(*window.span, 2000))
    heights = np.exp([bridge.log_stage(z[:, None], beta) for beta in betas])
    areas, rights = (np.trapezoid(each, z) for each in (heights, heights * (z > 0)))
    curves = np.exp([bridge.log_stage(window.z[:, None], beta) for beta in betas]) / areas[:, None]
    top, moved, copied = 1.15 * curves.max(), cloud.moved[..., 0], cloud.copied[..., 0]
    target = window.densities[0]
    marks: list[Mark] = [
        Curve(window.z, target, "target", width=1.5, dash="dot"),
        Path(window.z, Track(curves, np.r_[0, weighed]), color="ink", width=3),
        window.name(target, "target p", "target", 1),
        Points(
            by_phase(timeline, moved, moved, copied),
            -top * (0.05 + 0.35 * kit.scattered(range(trace.n))),
            size=cloud.sizes(timeline, 6),
            color="estimate",
            opacity=0.5,
        ),
    ]
    right, area = tempered.running(_is_right), tempered.running_z
    ours, every = np.r_[1, area.value], np.r_[0, stages]
    product: list[Mark] = [
        Points(every, areas, symbol="diamond", color="exact", size=9),
        kit.end_label(stages[-1], areas[-1], "Z", "exact"),
        Path(every, ours, born=np.r_[0, weighed], color="estimate", width=3),
    ]
    x = Axis(-0.2, 1.1 * stages[-1], "stage", ticks={i: str(i) for i in every.tolist()})
    y = Axis(0, 1.2 * max(areas.max(), ours.max()))
    grid = ["stage"] * 6 + ["product"] * 4
    return Scene(
        timeline,
        {
            "stage": Panel(
                marks,
                window.axis(),
                Axis(-0.45 * top, top, ticks=False),
                "The density of this stage, and its particles",
            ),
            "product": Panel(product, x, y, "Normalising constant: — estimate, ◆ exact"),
        },
        grid=grid,
        phone_grid=grid,
        opening=1,
        entrances={"product": 3},
        readouts=[
            kit.estimate_readout(
                "normalising constant of this stage", "area", area, weighed, areas[1:]
            ),
            kit.estimate_readout(
                "probability that z > 0", "right", right, weighed, (rights / areas)[1:]
            ),
            loop.ess_readout(trace, timeline).since(2),
        ],
        fields={
            "is_first": timeline.track(stages == 1),
            "beta": timeline.track(betas[1:]),
            "ratio": timeline.track(np.exp(trace.log_ratios)),
        },
        samples=loop.columns(trace),
        code=[Bridge, filter_steps],
    )


VIEW = kit.View(
    id="tempered",
    tagline="A particle filter can also sample from one fixed target distribution. The particles "
    "pass through several **stages**. As a number **β** increases from 0 to 1, their distribution "
    "changes gradually from a simple Gaussian **q** to the target **p**.",
    settings=Settings,
    run=run,
    draw=draw,
    why=r"""
        We know the target only through its unnormalised density $\tilde p$. The stage with a given
        $\beta$ has the unnormalised density $q^{1-\beta}\, \tilde p^{\,\beta}$, and we write
        $Z_\beta$ for its normalising constant. So $\beta = 0$ gives $q$, and $\beta = 1$ gives the
        target.

        Consecutive stages $\beta$ and $\beta'$ have similar distributions, so [importance
        sampling](importance?experiment=weights) from one stage to the next works well. The
        importance weight is $(\tilde p/q)^{\beta' - \beta}$, and the mean weight estimates
        $Z_{\beta'} / Z_\beta$. Because $q$ is normalised, $Z_0 = 1$. So with $K$ stages, the
        normalising constant of the target is

        $$
        Z = \frac{Z_{\beta_1}}{Z_0} \cdot \frac{Z_{\beta_2}}{Z_{\beta_1}} \cdots
        \frac{Z_1}{Z_{\beta_{K-1}}}.
        $$

        This method is called tempered **sequential Monte Carlo** (SMC). The lesson on counting uses
        the same [product of ratios](counting?experiment=nested-regions), but there every weight is
        0 or 1.

        No particle has to cross the region of low density between two modes. The early stages are
        wide, so they put particles near both modes. Weighting and resampling then give each mode
        approximately the correct fraction of the particles.
    """,
    fails="""
        - **The initial distribution $q$ must cover every mode.** If $q$ is too narrow, the
          particles find a distant mode late, or they never find it.
        - **With too few stages, the weights are very unequal.** With only one stage, the method is
          simply importance sampling. Importance sampling can work well in one dimension, but it
          [fails in many dimensions](importance?experiment=dimension).
    """,
)
