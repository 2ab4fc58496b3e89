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
        "In the cube, every coordinate is between −1 and 1. The ball has radius 1 and the same "
        "centre, so it touches every face of the cube.",
    ),
    "throw": Phase(
        "sample a point uniformly in the cube",
        "Sample {n:,} is at a distance of {distance:.2f} from the centre.",
        stop="Sample",
    ),
    "judge": Phase(
        "test whether it is inside the ball",
        "The distance from the centre is {distance:.2f}. This distance is more than the radius 1, "
        "so the sample is outside the ball.",
        when={
            "hit": "The distance from the centre is {distance:.2f}. This distance is at most the "
            "radius 1, so the sample is inside the ball."
        },
        stop="Test",
    ),
    "estimate": Phase(
        "fraction ≈ samples inside / N",
        "After sample {n:,}, the number of samples inside the ball is {hits:,}. We divide this "
        "number by N = {n:,} to estimate the fraction of the cube that the ball fills.",
        stop="Estimate",
    ),
}


@dataclass(frozen=True)
class Settings:
    dimension: int = kit.slider("Dimension d", 20, 2, MOST_DIMENSIONS)
    darts: int = kit.ladder("Number of samples N", 2000, [100, 200, 500, 1000, 2000, 5000])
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
    axes = Axis(0, 4, "distance from the centre"), Axis(0.7, 1.2 * n, "sample number", log=True)
    return Scene(
        timeline,
        {
            "landings": Panel(landings, *axes, "Samples: ● inside the ball   × outside"),
            "shrinking": _shrinking_panel(d, n, reveal),
        },
        grid=["landings shrinking"],
        phone_grid=["landings", "shrinking"],
        opening=timeline.after(3),
        stops={reveal: "Every dimension"},
        readouts=[
            Readout("number of samples N", "{n:,}"),
            Readout("samples inside the ball", "{hits:,}"),
            kit.estimate_readout(
                "estimated fraction of the cube", "share", share, timeline.at("estimate"), exact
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
    familiar = f"{shares[0]:.0%} for d = 2, {shares[1]:.0%} for d = 3"
    marks: list[Mark] = [
        Points(dimensions[:2], shares[:2], size=8, color="target"),
        label(5, shares[1], familiar, "target", align="left", side="middle"),
        *kit.level(1 / n, f"1 in {n:,}"),
        *kit.revealed(
            reveal,
            Path(dimensions, shares, color="target", width=3),
            Points(d, ball_share(d), size=12, color="target"),
        ),
    ]
    axes = Axis(1, MOST_DIMENSIONS + 1, "dimension d"), Axis(shares[-1] / 5, 3, log=True)
    return Panel(marks, *axes, "Fraction of the cube inside the ball")


VIEW = kit.View(
    id="ball",
    tagline="A ball lies inside a cube. We sample random points in the cube, and count how many "
    "are inside the ball. The count tells us what fraction of the cube the ball fills. This "
    "estimate is accurate only if many points are inside the ball.",
    settings=Settings,
    run=run,
    draw=draw,
    why=r"""
        Each coordinate of a sample is uniform between −1 and 1, so the square of a coordinate has
        the mean 1/3. The squared distance from the centre is the sum of the $d$ squared
        coordinates, so its mean is $d/3$. A typical distance is therefore the square root of $d/3$.
        In {dimension} dimensions, this distance is about {typical:.1f}. The radius of the ball is
        always 1.

        Let $\mu$ be the fraction of the cube that is inside the ball. With $N$ samples, the
        standard error (the typical error) of our estimate of $\mu$ is $\sqrt{\mu(1-\mu)/N}$. For a
        large $N$, this standard error is small in any dimension.

        But if $\mu$ is tiny, even a small error can be much larger than $\mu$. So we use the
        **relative standard error**, which is the standard error divided by $\mu$. The relative
        standard error equals $\sqrt{(1-\mu)/(\mu N)}$. Here $\mu N$ is the expected number of
        samples inside the ball. So an accurate estimate of a tiny $\mu$ needs many samples inside
        the ball.
    """,
    fails="""
        In {dimension} dimensions, we need about {needed:,.0f} samples to make the standard error
        10% of the exact answer. The fraction of the cube inside the ball shrinks at least
        exponentially as the dimension grows. If the ball fills half as much of the cube, we need
        about twice as many samples. So the number of samples also grows at least exponentially.

        If no sample is inside the ball, the estimate is 0, and we cannot estimate its standard
        error. Two methods can estimate such small probabilities:
        [importance sampling](importance?experiment=rare), and [a product of ratios](counting).
    """,
)
