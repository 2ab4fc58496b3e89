"""Darts at a ball that all but vanishes inside its cube."""

from dataclasses import dataclass

import sampling_core as sc
from sampling_core.darts.ball import ball_share, dart_distances
from sampling_core.type_aliases import Floats
from sampling_lab import kit
from sampling_lab.scene import (
    Axis,
    Mark,
    Panel,
    Path,
    Phase,
    Points,
    Readout,
    Scene,
    Timeline,
    band,
    label,
)

MOST_DIMENSIONS = 25

PHASES = {
    "start": Phase(
        "",
        "The cube runs from −1 to 1 on every axis. The ball of radius 1 touches each of its faces.",
    ),
    "throw": Phase(
        "throw a dart at the cube", "Dart {n:,} lands {distance:.2f} from the centre.", stop="Throw"
    ),
    "judge": Phase(
        "is it within 1 of the centre?",
        "{distance:.2f} is more than 1: the dart misses the ball.",
        when={"hit": "{distance:.2f} is within 1: the dart hits the ball."},
        stop="Hit or miss",
    ),
    "estimate": Phase(
        "share ≈ hits / N", "So far {hits:,} of N = {n:,} darts have hit the ball.", stop="Estimate"
    ),
}


@dataclass(frozen=True)
class Settings:
    dimension: int = kit.slider("Dimension d", 20, 2, MOST_DIMENSIONS)
    darts: int = kit.ladder("Darts N", 2000, [100, 200, 500, 1000, 2000, 5000])
    seed: int = kit.random_seed()


@dataclass(frozen=True)
class Trace:
    dimension: int
    distance: Floats


def run(settings: Settings) -> Trace:
    d = settings.dimension
    return Trace(d, dart_distances(d, n=settings.darts, rng=settings.seed))


def draw(trace: Trace) -> Scene:
    d, distance, n = trace.dimension, trace.distance, len(trace.distance)
    hit, exact, timeline = distance <= 1, ball_share(d), Timeline.repeating(PHASES, n)
    share, now, reveal = sc.running_share(hit), timeline.track(distance), timeline.after(50)

    landings: list[Mark] = [
        band([0, 1], 0.5, 2 * n, "target"),
        kit.judged(distance, timeline.shown, hit, born=timeline.at("judge")),
        kit.pointer(now, timeline.track(timeline.shown)),
        label(0.5, 0.7, "in the ball", "target"),
    ]
    axes = Axis(0, 4, "distance from the centre"), Axis(0.7, 1.2 * n, "dart", log=True)
    return Scene(
        timeline,
        {
            "landings": Panel(landings, *axes, "● hit   × miss"),
            "shrinking": _shrinking_panel(d, n, reveal),
        },
        grid=["landings shrinking"],
        phone_grid=["landings", "shrinking"],
        opening=timeline.after(3),
        stops={reveal: "Every dimension"},
        readouts=[
            Readout("darts N", "{n:,}"),
            Readout("hits", "{hits:,}"),
            kit.estimate_readout(
                "the ball's share", "share", share, timeline.at("estimate"), exact
            ),
        ],
        fields={
            "dimension": d,
            "distance": now,
            "hit": timeline.track(hit),
            "hits": timeline.track(hit.cumsum(), "judge"),
            "one_in": 1 / exact,
            "needed": 100 * (1 / exact - 1),
            "typical": (d / 3) ** 0.5,
        },
        samples={"distance": distance, "hit": hit},
        code=[dart_distances, ball_share],
    )


def _shrinking_panel(d: int, n: int, reveal: int) -> Panel:
    """It opens on the dimensions that we can picture. The rest come once darts have tried."""
    dimensions = range(2, MOST_DIMENSIONS + 1)
    shares = [ball_share(each) for each in dimensions]
    familiar = f"{shares[0]:.0%} in 2, {shares[1]:.0%} in 3"
    marks: list[Mark] = [
        Points(dimensions[:2], shares[:2], size=8, color="target"),
        label(7, shares[1], familiar, "target", align="left", side="middle"),
        *kit.level(1 / n, f"1 in {n:,}"),
        *kit.revealed(
            reveal,
            Path(dimensions, shares, color="target", width=3),
            Points(d, ball_share(d), size=12, color="target"),
        ),
    ]
    axes = Axis(1, MOST_DIMENSIONS + 1, "dimension d"), Axis(shares[-1] / 5, 3, log=True)
    return Panel(marks, *axes, "The ball's share of the cube")


VIEW = kit.View(
    id="ball",
    tagline="Darts can only measure what they hit.",
    settings=Settings,
    run=run,
    draw=draw,
    why=r"""
        Each coordinate adds 1/3 to a dart's squared distance from the centre, on average. In
        {dimension} dimensions darts land about {typical:.1f} away, and the ball ends at 1.

        If the true share is $\mu$, the standard error is $\sqrt{\mu(1-\mu)/N}$. That is small in
        any dimension. But the error *relative to* $\mu$ is $\sqrt{(1-\mu)/(\mu N)}$, and that is
        small only after many hits.
    """,
    fails="""
        A relative standard error of 10% takes about {needed:,.0f} darts here. You may have read
        that darts escape the grid's exponential cost. On an exponentially small volume they do not.

        A run with no hit says 0 and has no error bar. There are two ways out:
        [importance sampling](importance?experiment=rare), and [counting in stages](counting).
    """,
)
