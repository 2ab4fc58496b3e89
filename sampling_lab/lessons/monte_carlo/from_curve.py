"""One uniform number becomes a draw from a density."""

from dataclasses import dataclass

import numpy as np

import sampling_core as sc
from sampling_core.densities.inverse import InverseDraws
from sampling_lab import kit
from sampling_lab.kit.one_dimension.choices import ChosenTarget
from sampling_lab.kit.one_dimension.drawing import BINS, Window, with_z_format
from sampling_lab.kit.one_dimension.handles import sketch
from sampling_lab.lessons.monte_carlo.staircase import GRID, across_and_down, u_axis
from sampling_lab.scene import Curve, Histogram, Mark, Panel, Phase, Scene, Segments, Timeline

LOW_GUESS = 0.7
PHASES = {
    "start": Phase("", "F(z) is the share of p's area that lies to the left of z."),
    "u": Phase("draw u from 0 to 1", "Draw {n:,}: the computer gives u = {u:.3f}.", stop="Draw u"),
    "across": Phase(
        "go across to the curve F", "Find the place where F has risen to {u:.3f}.", stop="Across"
    ),
    "down": Phase(
        "go down to z", "F reaches u = {u:.3f} at z = {z}{where}. That is draw {n:,}.", stop="Down"
    ),
}


@dataclass(frozen=True)
class Settings(ChosenTarget):
    broken: bool = kit.switch("Broken: guess Z too low")
    draws: int = kit.ladder("Draws N", 1000, [100, 200, 500, 1000, 2000])
    seed: int = kit.random_seed()


def run(settings: Settings) -> InverseDraws:
    guess = LOW_GUESS if settings.broken else 1
    return sc.inverse_sample(settings.p, settings.draws, guess=guess, rng=settings.seed)


def draw(trace: InverseDraws) -> Scene:
    p, z, guess, window = trace.target, trace.samples, trace.guess, Window.of(trace.target)
    timeline = Timeline.repeating(with_z_format(PHASES, window.format), len(z))
    density, rising, down = window.densities[0], p.cdf(window.z) / guess, timeline.at("down")
    now, is_broken = timeline.track(z), guess < 1
    curve: list[Mark] = [
        Curve(window.z, rising, "wrong" if is_broken else "target"),
        window.name(np.minimum(rising, 1), "F(z)", "wrong" if is_broken else "target", -1, 0.5),
        *(kit.level(1, "u stops here") if is_broken else []),
        *across_and_down(timeline, trace.u, z),
    ]
    draws: list[Mark] = [
        Curve(window.z, density, "target", fill="tozeroy"),
        Histogram(z, window.span, bins=BINS, born=down, color="kept"),
        Segments(now, np.inf, now, 0, color="active", shown=timeline.since("down")),
        window.name(density, "p / Z", "target", -1),
    ]
    readouts = [kit.estimate_readout("mean of z", "mean", trace.running(), down, p.mean)]
    if is_broken:
        reached = p.quantile(guess * (np.arange(20_000) + 0.5) / 20_000).mean()
        has_none = np.isnan(p.expectation(f"min(z, {float(p.quantile(guess)):f})"))
        limit = "none" if has_none else f"{reached:{window.format}}"
        readouts.append(kit.wrong_limit(limit, timeline.after(len(z) // 2)))
    return Scene(
        timeline,
        {
            "curve": Panel(
                curve, window.axis(), u_axis(1 / guess), "F(z): the area left of z, divided by Z"
            ),
            "draws": Panel(
                draws,
                window.axis("z"),
                window.density_axis(density / guess),
                "The target p, and the draws",
            ),
        },
        grid=GRID,
        phone_grid=GRID,
        opening=timeline.after(1),
        stops=timeline.milestones("draws", 30),
        readouts=readouts,
        fields={
            **window.fields(timeline, z),
            "u": timeline.track(trace.u),
            "steep_share": float(np.mean(p.log_p(z) - p.log_z > -np.log(window.width))),
            "unreached": float(1 - p.cdf(z.max())),
        },
        warning=f"Broken on purpose: the area is divided by {guess:.0%} of Z." * is_broken,
        samples={"u": trace.u, "z": z},
        code=[sc.inverse_sample, sc.Density.inverse_cdf],
    )


def handles(settings: Settings, scene: Scene) -> kit.Handles:
    return {"draws": sketch(settings, settings.p.log_z)}


VIEW = kit.View(
    id="inverse",
    tagline="To draw from a curve **p** with area **Z**, add up its area from the left. Then read "
    "that **cumulative curve F** backward, from an evenly spread **u** to a draw **z**.",
    settings=Settings,
    run=run,
    draw=draw,
    caveat=Settings.range_note,
    handles=handles,
    why=r"""
        The **cumulative curve** is $F(z) = \frac{1}{Z}\int_{-\infty}^{z} p(x)\,dx$. It rises from 0
        to 1, like [the staircase of a table](monte-carlo?experiment=table) with very many steps.

        The draw is $z = F^{-1}(u)$. It lies left of a point $a$ exactly when $u \le F(a)$, and that
        has the chance $F(a)$. So the draws follow $p$, and no $u$ is wasted.

        For $p(z) = e^{-z}$ on $z > 0$, $F(z) = 1 - e^{-z}$, and so $z = -\ln(1 - u)$.
    """,
    fails=r"""
        - **It needs $Z$**, and every partial area too. A posterior comes without them, and
          [a wrong guess](monte-carlo?experiment=unknown-z) gives wrong draws. This page adds up
          $p$ on a fine grid, which is cheap in one dimension.
        - **In many dimensions** there is no single left to right. One can take a coordinate at a
          time, but each then needs an integral over all that remain. A grid of 100 points a side
          has $10^{20}$ points in 10 dimensions.

        [Rejection sampling](rejection?experiment=envelope) needs neither: only the height of $p$ at
        the points that it tries.
    """,
)
