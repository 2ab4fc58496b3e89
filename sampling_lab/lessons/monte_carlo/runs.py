"""A hundred runs at once, and how many of their 95% intervals hold the truth."""

from dataclasses import dataclass

import numpy as np

import sampling_core as sc
from sampling_core.darts.shapes import Darts
from sampling_core.estimates import Z_95, log_spaced, weighted_share
from sampling_core.type_aliases import Bools, Floats
from sampling_lab import kit
from sampling_lab.lessons.monte_carlo.darts import SHAPE_NAMES, SHAPES, error_band
from sampling_lab.scene import (
    Axis,
    Coded,
    Mark,
    Panel,
    Path,
    Phase,
    Points,
    Readout,
    Scene,
    Segments,
    Timeline,
    Track,
)

FEWEST_DARTS = 20

PHASES = {
    "start": Phase("", "We will estimate the same area in {runs:,} independent runs."),
    "throw": Phase(
        "take more samples in every run",
        "Each run now has {darts:,} samples, which are independent of the samples in the other "
        "runs.",
        stop="More samples",
    ),
    "estimate": Phase(
        "interval = estimate ± 1.96 standard errors",
        "Each run uses its own samples to calculate a 95% confidence interval: its estimate ± "
        "1.96 standard errors.",
        stop="Intervals",
    ),
    "judge": Phase(
        "check which contain the exact area",
        "With {darts:,} samples in each run, {covered:,.0f} of the {runs:,} intervals contain the "
        "exact area.",
        stop="Check",
    ),
}


@dataclass(frozen=True)
class Settings:
    shape: str = kit.choice("Shape", SHAPE_NAMES)
    darts: int = kit.ladder("Number of samples N in each run", 1000, [100, 200, 500, 1000, 2000])
    seed: int = kit.random_seed()


def run(settings: Settings) -> Darts:
    return sc.throw_darts(SHAPES[settings.shape], n=settings.darts, runs=100, rng=settings.seed)


def draw(darts: Darts) -> Scene:
    shape, (runs, n) = darts.shape, darts.hit.shape
    sizes = log_spaced(min(FEWEST_DARTS, n), n, 36)
    area = darts.area[:, sizes - 1]
    value, reach = area.value.T, Z_95 * area.error.T  # (sizes, runs)
    covers, timeline = abs(value - shape.area) <= reach, Timeline.repeating(PHASES, len(sizes))

    fan = [
        Path(sizes, value.T, born=timeline.at("throw"), color="estimate", width=1, opacity=0.35),
        *error_band(shape, FEWEST_DARTS, n),
        *kit.limit_level(shape.area, n),
    ]
    intervals = _intervals(value, reach, covers, shape.area, timeline)
    wide, near = (
        Axis(shape.area - half, shape.area + half, "area")
        for half in shape.dart_spread * np.array([0.65, min(0.65, 11 / n**0.5)])
    )
    counts = kit.count_axis(FEWEST_DARTS, n, "number of samples N", spare=0.14)
    title = "95% intervals (× does not contain the exact area)"
    return Scene(
        timeline,
        {
            "fan": Panel(fan, counts, wide, "Estimated area (one line for each run)"),
            "intervals": Panel(intervals, Axis(0, runs + 1, "run"), near, title),
        },
        grid=["fan", "intervals"],
        phone_grid=["fan", "intervals"],
        opening=timeline.after(18) - 1,  # The intervals are made, but not yet judged.
        readouts=[
            Readout("number of samples N", "{darts:,}"),
            Readout("standard deviation of the estimates", "{spread:.3f}", "{expected:.3f}"),
            Readout(
                "intervals containing the exact area",
                "{covered:,.0f} of {runs:,}",
                "95%",
                "expected",
            ),
        ],
        fields={
            "runs": runs,
            "darts": timeline.track(sizes),
            "covered": timeline.fresh(covers.sum(axis=1), "judge"),
            "spread": timeline.track(value.std(axis=1, ddof=1)),
            "expected": timeline.track(shape.dart_spread / np.sqrt(sizes)),
            "missed": (~covers[-1]).sum(),
        },
        samples={
            "estimate": value[-1],
            "half_width": reach[-1],
            "covers": covers[-1],
            "darts": np.full(runs, n),
        },
        code=[sc.throw_darts, weighted_share],
    )


def _intervals(
    value: Floats, reach: Floats, covers: Bools, exact: float, timeline: Timeline
) -> list[Mark]:
    # An interval is grey from when it is made until it is judged.
    at = timeline.at("estimate", "judge")
    verdict = np.where(timeline.is_in("judge")[at, None], covers[timeline.iteration[at] - 1], 2)
    color = Track(Coded(["wrong", "kept", "muted"], verdict), at)
    symbol = Track(Coded(["cross", "dot", "dot"], verdict), at)
    low, middle, high = (
        timeline.track(each, "estimate") for each in (value - reach, value, value + reach)
    )
    number = np.arange(1, value.shape[1] + 1)
    return [
        Segments(number, low, number, high, color=color),
        Points(
            number, middle, color=color, symbol=symbol, size=Track(np.where(verdict, 5, 10), at)
        ),
        Segments(-np.inf, exact, np.inf, exact, color="exact", dash=True),
    ]


VIEW = kit.View(
    id="runs",
    tagline="One **run** estimates the area of a shape from random samples. Each run uses new "
    "samples, so the estimates differ. The **standard error** is the standard deviation of the "
    "estimate. A **95% confidence interval** is the estimate ± 1.96 standard errors.",
    settings=Settings,
    run=run,
    draw=draw,
    why="""
        The **central limit theorem** says that the average of many independent samples has
        approximately a Gaussian distribution, if the samples have a finite variance. Our estimate
        of the area is such an average, and its mean is the exact area. A Gaussian variable is
        within 1.96 standard deviations of its mean with probability 95%.

        The standard deviation of an estimate is called its **standard error**. So, in about 95% of
        runs, the estimate is within 1.96 standard errors of the exact value. In those runs, the
        interval “estimate ± 1.96 standard errors” contains the exact value. This interval is called
        a **95% confidence interval**.

        We can estimate the standard error from the variance of the samples in one run. So a single
        run gives both an estimate and a confidence interval.
    """,
    fails="""
        The figure of 95% is accurate only when the number of samples $N$ is large. If a run has few
        samples, or few samples inside the shape, the estimated standard error is often too small.
        The interval would then be too narrow. To reduce this problem, this page makes the intervals
        slightly wider.

        If the samples of a run are all inside the shape, or all outside it, we cannot estimate the
        standard error. Such a run has no interval. We treat this run as if its interval did not
        contain the exact area.

        The number of intervals that contain the exact area is also random. Change the random seed
        to see how much this number varies.
    """,
)
