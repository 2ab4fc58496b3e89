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
    "start": Phase("", "Each of {runs:,} independent runs will estimate the same area."),
    "throw": Phase(
        "throw more darts in every run",
        "Every run has now thrown {darts:,} darts of its own.",
        stop="More darts",
    ),
    "estimate": Phase(
        "estimate ± 1.96 standard errors",
        "Each run makes an interval from its own darts alone.",
        stop="Intervals",
    ),
    "judge": Phase(
        "which hold the truth?",
        "After {darts:,} darts, {covered:,.0f} of the {runs:,} intervals hold the exact area.",
        stop="Which hold?",
    ),
}


@dataclass(frozen=True)
class Settings:
    shape: str = kit.choice("Shape", SHAPE_NAMES)
    darts: int = kit.ladder("Darts N in each run", 1000, [100, 200, 500, 1000, 2000])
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
    counts = kit.count_axis(FEWEST_DARTS, n, "darts N", spare=0.14)
    title = "Their intervals now: × misses the exact area"
    return Scene(
        timeline,
        {
            "fan": Panel(fan, counts, wide, "Each line is one run"),
            "intervals": Panel(intervals, Axis(0, runs + 1, "run"), near, title),
        },
        grid=["fan", "intervals"],
        phone_grid=["fan", "intervals"],
        opening=timeline.after(18) - 1,  # The intervals are made, but not yet judged.
        readouts=[
            Readout("darts N", "{darts:,}"),
            Readout("spread of the runs", "{spread:.3f}", "{expected:.3f}"),
            Readout("hold the truth", "{covered:,.0f} of {runs:,}", "95%", "promised"),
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
    tagline="An estimate is itself random. Repeat it a hundred times to see how random.",
    settings=Settings,
    run=run,
    draw=draw,
    why=r"""
        An average of many independent draws of finite variance is close to Gaussian: that is the
        central limit theorem. A Gaussian falls within 1.96 standard deviations of its mean 95% of
        the time.

        The standard deviation of an estimate is called its **standard error**. A run can judge it
        from the scatter of its own darts, so a single run gives an answer *and* an error bar.
    """,
    fails="""
        The 95% holds for large $N$. With a few darts, or only a few hits, the usual formula
        gives intervals that are too short, so ours are a little wider there. A run whose darts
        are all alike has no error bar at all, and counts as a miss.

        Among a hundred runs the number of misses is random too. Try some other seeds.
    """,
)
