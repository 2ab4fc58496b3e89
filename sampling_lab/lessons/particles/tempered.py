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
        "Two far modes, one larger",
        r"e^{-2(z+5)^2} + 3e^{-2(z-5)^2}",
        lambda z: np.logaddexp(-2 * (z + 5) ** 2, np.log(3) - 2 * (z - 5) ** 2),
        (-9, 9),
    ),
    **{name: sc.TARGETS[name] for name in ("far-modes", "two-humps", "peaked")},
}
PHASES = {
    "start": Phase(
        "", "We can draw from q, whose area is 1. We want draws from p, and its area Z."
    ),
    "move": Phase(
        "move by Metropolis steps",
        "A few Metropolis steps spread the copies apart, and keep them true to this stage.",
        when={"is_first": "The particles start as draws from q, which is stage β = 0."},
        stop="Move",
    ),
    "weigh": Phase(
        "raise β, and weigh",
        "β rises to {beta:.3f}. Each weight is the new stage's height over the old one's. Their "
        "mean, {ratio:.3f}, estimates the ratio of the two areas.",
        stop="Weigh",
    ),
    "resample": Phase(
        RESAMPLE,
        "Now the particles stand for stage β = {beta:.3f}. The ratios so far multiply to "
        "{area:.3g}.",
        stop="Resample",
    ),
}


@dataclass(frozen=True)
class Settings:
    target: str = kit.choice("Target p", {key: each.name for key, each in TARGETS.items()})
    width: float = kit.slider("Width of q", 5, 1.0, 8.0, 0.5)
    stages: int = kit.slider("Stages", 6, 1, 10)
    particles: int = kit.ladder("Particles N", 400, [50, 100, 200, 400, 800])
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
                "This stage, and its particles",
            ),
            "product": Panel(product, x, y, "Area of each stage: estimated, and ◆ exact"),
        },
        grid=grid,
        phone_grid=grid,
        opening=1,
        entrances={"product": 3},
        readouts=[
            kit.estimate_readout("area of this stage", "area", area, weighed, areas[1:]),
            kit.estimate_readout("share right of 0", "right", right, weighed, (rights / areas)[1:]),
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
    tagline="A filter needs no time series. Let its steps be **stages** that turn an easy curve "
    "**q** into the target **p**, as a number **β** rises from 0 to 1.",
    settings=Settings,
    run=run,
    draw=draw,
    why=r"""
        Stage $\beta$ has the height $q^{1-\beta} p^{\beta}$, and some area $Z_\beta$. Neighbouring
        stages are alike, so [importance sampling](importance?experiment=weights) from one to the
        next works well, with the weight $(p/q)^{\beta' - \beta}$. The mean weight estimates
        $Z_{\beta'} / Z_\beta$. The first area is 1, so

        $$
        Z = \frac{Z_{\beta_1}}{Z_0} \cdot \frac{Z_{\beta_2}}{Z_{\beta_1}} \cdots
        \frac{Z_1}{Z_{\beta_{K-1}}}.
        $$

        That is the counting lesson's [product of ratios](counting?experiment=nested-regions),
        where a weight is only 0 or 1. Here it is called tempered **sequential Monte Carlo** (SMC).

        No particle has to cross the valley. They are on both sides before it forms, and resampling
        gives each side its due.
    """,
    fails="""
        - **$q$ must reach every mode.** Make it narrow, and a mode is found late or never.
        - **Too few stages** make the weights uneven. One stage is plain importance sampling, which
          does well enough in one dimension, but [not in many](importance?experiment=dimension).
    """,
)
