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
        "We can calculate only a function p̃ that is proportional to the target density p. We "
        "want samples from p. We also want the area under p̃, called the normalising constant Z.",
    ),
    "move": Phase(
        "move by Metropolis updates",
        "Each particle makes a few random moves, using the Metropolis algorithm. These moves "
        "spread out the copies of a particle. The moves do not change the distribution of this "
        "stage.",
        when={
            "is_first": "We sample the initial particles from q. This Gaussian is the "
            "distribution of stage 0, where β = 0."
        },
        stop="Move",
    ),
    "weigh": Phase(
        "increase β, and weight",
        "β rises to {beta:.3f}, giving a new unnormalised density. A particle's weight is (new "
        "density) / (old density). The mean weight, {ratio:.3f}, estimates the ratio of the areas "
        "under the two densities.",
        stop="Weight",
    ),
    "resample": Phase(
        RESAMPLE,
        "We copy particles in proportion to their weights. Multiplying the mean weights of all "
        "stages so far gives {area:.3g}. This product estimates the area under this stage's "
        "unnormalised density.",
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
    tagline="We want samples from a **target p**. We start with samples, called **particles**, "
    "from a Gaussian **q**. In several **stages**, we change their distribution from q to p, by "
    "weighting, copying and moving them. A number **β** shows how far we have come: β = 0 means "
    "q, and β = 1 means p.",
    settings=Settings,
    run=run,
    draw=draw,
    why=r"""
        We know the target only through its unnormalised density $\tilde p$. We start from a
        Gaussian density $q$. Each stage has its own value of $\beta$, and uses the unnormalised
        density $q^{1-\beta}\, \tilde p^{\,\beta}$. This formula gives $q$ when $\beta = 0$, and
        $\tilde p$ when $\beta = 1$. We write $Z_\beta$ for the area under this unnormalised
        density, which is its normalising constant.

        Consider one stage, with the value $\beta$, and the next stage, with the value $\beta'$. The
        two stages have similar distributions, so [importance
        sampling](importance?experiment=weights) from one to the next works well. The importance
        weight is the new unnormalised density divided by the old one. This weight simplifies to
        $(\tilde p/q)^{\beta' - \beta}$. The mean weight estimates $Z_{\beta'} / Z_\beta$.

        Suppose that there are $K$ stages. Stage $k$ has the value $\beta_k$, and the last stage has
        $\beta_K = 1$. Multiply the ratios $Z_{\beta'} / Z_\beta$ of all the stages. Everything
        cancels except $Z_1 / Z_0$. Here $Z_1$ is the area under $\tilde p$, and $Z_0$ is the area
        under $q$. The area under $q$ is 1. So the product is the normalising constant $Z$ of the
        target:

        $$
        Z = \frac{Z_{\beta_1}}{Z_0} \cdot \frac{Z_{\beta_2}}{Z_{\beta_1}} \cdots
        \frac{Z_1}{Z_{\beta_{K-1}}}.
        $$

        This method is called tempered **sequential Monte Carlo** (SMC). The lesson on counting uses
        a similar [product of ratios](counting?experiment=nested-regions).

        No particle has to cross the region of low density between two modes. The distributions of
        the early stages are wide, so some particles start near each mode. Weighting and resampling
        then give each mode approximately the correct fraction of the particles.
    """,
    fails="""
        - **The initial distribution $q$ must put some particles near every mode.** If $q$ is too
          narrow, the particles may never reach a mode that is far from the centre of $q$.
        - **With too few stages, the weights are very unequal.** With only one stage, the method is
          simply importance sampling. Importance sampling can work well in one dimension, but it
          [fails in many dimensions](importance?experiment=dimension).
    """,
)
