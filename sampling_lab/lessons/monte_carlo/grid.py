"""Darts against a grid with as many points, in more and more dimensions."""

from dataclasses import dataclass

import numpy as np

import sampling_core as sc
from sampling_core.darts.ball import ball_share, grid_share, points_per_axis
from sampling_core.darts.contest import GridContest, grid_against_darts
from sampling_core.type_aliases import Floats
from sampling_lab import kit
from sampling_lab.lessons.monte_carlo.darts import BOARD
from sampling_lab.scene import (
    Axis,
    Mark,
    Panel,
    Path,
    Phase,
    Points,
    Readout,
    Scene,
    Segments,
    Text,
    Timeline,
)

ERROR_TICKS = {1e-5: "0.001%", 1e-4: "0.01%", 1e-3: "0.1%", 0.01: "1%", 0.1: "10%", 1: "100%"}
FLOOR = 2e-6
MOST_DOTS_PER_AXIS = 32

PHASES = {
    "start": Phase(
        "",
        "A ball fits exactly inside a cube in d dimensions. We want to estimate the fraction of "
        "the cube that is inside the ball.",
    ),
    "fit": Phase(
        "make a grid of Nᵈ points",
        "In d = {d} dimensions, we use a grid with N = {per_axis:,} points on each axis, or "
        "{points:,} points in total. A larger N would exceed our limit on the total number of "
        "points.",
    ),
    "grid": Phase(
        "count the grid points in the ball",
        "The grid estimates that the ball fills a fraction {grid:.4g} of the cube. The relative "
        "error of this estimate is {grid_off:.3g}%.",
    ),
    "darts": Phase(
        "repeat with Nᵈ random samples",
        "With {points:,} random samples, we estimate that the ball fills a fraction {darts:.4g} "
        "of the cube. The relative error of this estimate is {darts_off:.3g}%.",
    ),
}


@dataclass(frozen=True)
class Settings:
    budget: int = kit.ladder("Maximum number of points", 4**10, [10_000, 100_000, 4**10])
    seed: int = kit.random_seed()


def run(settings: Settings) -> GridContest:
    return grid_against_darts(settings.budget, range(2, 13), rng=settings.seed)


def draw(contest: GridContest) -> Scene:
    d, points, exact = contest.dimensions, contest.points, contest.exact
    timeline = Timeline.repeating(PHASES, len(d))
    shares = {"grid": contest.by_grid, "darts": contest.by_darts.value}
    off = {method: abs(share / exact - 1) for method, share in shares.items()}
    landmarks = np.isin(d, [2, 3, 4, 6, 10])
    return Scene(
        timeline,
        {"errors": _errors_panel(contest, off, timeline), "lattice": _lattice(contest, timeline)},
        grid=["lattice lattice errors errors errors"],
        phone_grid=["lattice"] * 2 + ["errors"] * 3,
        opening=timeline.after(1),
        setup=["lattice"],
        stops={timeline.ends[i]: f"d = {d[i]}" for i in np.flatnonzero(landmarks)},
        readouts=[
            Readout("dimension d", "{d}"),
            Readout("grid points on each axis, N", "{per_axis:,}"),
            Readout("grid estimate", "{grid:.4g}", "{exact:.4g}"),
            _darts_readout(contest, timeline),
        ],
        fields={
            "d": timeline.track(d),
            "per_axis": timeline.track(contest.per_axis),
            "points": timeline.track(points),
            "exact": timeline.track(exact),
            "grid": timeline.fresh(contest.by_grid, "grid"),
            "grid_off": timeline.track(100 * off["grid"], "grid"),
            "darts_off": timeline.track(100 * off["darts"], "darts"),
            # For the experiment: grid_10 is how far off the grid is in 10 dimensions.
            **{f"{method}_{d[i]}": off[method][i] for method in off for i in range(len(d))},
        },
        samples={"dimension": d, "points": points, "exact": exact, **shares},
        code=[grid_against_darts, grid_share, points_per_axis, ball_share],
    )


def _darts_readout(contest: GridContest, timeline: Timeline) -> Readout:
    """It is blank in each dimension until the darts are thrown: a stale number would lie."""
    at = timeline.at("fit", "darts")
    row, is_blank = timeline.iteration[at] - 1, timeline.is_in("fit")[at]
    shown = contest.by_darts[row].scaled(np.where(is_blank, np.nan, 1)).withhold("", is_blank)
    return kit.estimate_readout("Monte Carlo estimate", "darts", shown, at, contest.exact[row])


def _lattice(contest: GridContest, timeline: Timeline) -> Panel:
    """Each grid seen along all but two of its axes. A fine one is drawn as its cells' borders."""
    marks: list[Mark] = []
    for n, born, until in zip(contest.per_axis, timeline.starts, timeline.ends + 1, strict=True):
        borders, midpoints = np.linspace(-1, 1, n + 1), (2 * np.arange(n) + 1) / n - 1
        faint = min(0.5, 40 / n)
        marks += [
            Segments(*ends, born=born, until=until, color="proposal", width=1, opacity=faint)
            for ends in ((borders, -1, borders, 1), (-1, borders, 1, borders))
        ]
        if n <= MOST_DOTS_PER_AXIS:
            x, y, size = np.tile(midpoints, n), np.repeat(midpoints, n), min(12, 100 / n)
            marks.append(
                Points(x, y, born=born, until=until, color="proposal", symbol="square", size=size)
            )
        else:
            marks.append(
                Text(0, 0, f"{n:,} points on each axis", born=born, until=until, bold=True)
            )
    marks.append(Path(*sc.CIRCLE.outline().T, color="target", width=3))
    return Panel(marks, BOARD, BOARD, "The grid (2 of its d axes)", to_scale=True)


def _errors_panel(contest: GridContest, off: dict[str, Floats], timeline: Timeline) -> Panel:
    d = contest.dimensions
    marks: list[Mark] = [
        Path(d, contest.typical_error, born=timeline.at("darts"), color="estimate", dash=True),
        Path(d, off["grid"].clip(FLOOR), born=timeline.at("grid"), color="proposal"),
    ]
    for method, name, color, symbol in (
        ("grid", "grid", "proposal", "square"),
        ("darts", "samples", "estimate", "dot"),
    ):
        error = off[method].clip(FLOOR)
        marks += [
            Points(d, error, born=timeline.at(method), color=color, symbol=symbol, size=10),
            kit.end_label(timeline.track(d, method), timeline.track(error, method), name, color),
        ]
    ticks = {each: str(each) for each in d[::2]}
    across = Axis(d.min() - 0.5, d.max() + 3.5, "dimension d", ticks=ticks)
    heights = Axis(FLOOR / 1.5, 4, log=True, ticks=ERROR_TICKS)
    return Panel(marks, across, heights, "Relative error (dashed: standard error)")


VIEW = kit.View(
    id="grid",
    tagline="A ball lies inside a cube. What fraction of the cube does the ball fill? We estimate "
    "this fraction twice: first from a regular grid of points, and then from the same number of "
    "random points. The **relative error** of an estimate is the size of its error divided by the "
    "exact value.",
    settings=Settings,
    run=run,
    draw=draw,
    why=r"""
        A grid with $N$ points on each of $d$ axes has $N^d$ points. If the total number of points
        is limited, $N$ must fall quickly as $d$ grows. With only a few points on each axis, the
        grid is too coarse to show where the ball ends. A fine grid needs exponentially more points
        as $d$ grows. This problem is called the **curse of dimensionality**.

        Random samples need no grid. Each sample counts as 1 if it is inside the ball, and as 0 if
        it is outside. Let $\sigma$ be the standard deviation of this 0-or-1 value. In any
        dimension, the average of $n$ samples has the standard error $\sigma/\sqrt{n}$. The dashed
        line shows this standard error, divided by the exact fraction of the cube that the ball
        fills.

        The number of samples inside the ball has a binomial distribution. To save time, this page
        samples that number directly from the binomial distribution, instead of generating every
        point.
    """,
    fails="""
        The relative error is the size of the error divided by the exact answer. Even with random
        samples, the relative error grows with the dimension. The ball fills a smaller and smaller
        fraction of the cube, so fewer samples are inside it.
        [In 20 dimensions](monte-carlo?experiment=vanishing-volume), there is usually no sample
        inside the ball.

        The error of the grid rises and falls irregularly as the dimension grows. The reason is that
        many grid points can lie just inside or just outside the ball. The grid is sometimes very
        accurate by luck. But a grid gives no standard error, so we cannot tell how accurate it is
        unless we know the exact answer.
    """,
)
