"""An area from darts, one at a time."""

from dataclasses import dataclass

import numpy as np

import sampling_core as sc
from sampling_core.darts.shapes import BLOB, Darts, Shape
from sampling_core.estimates import Z_95, weighted_share
from sampling_lab import kit
from sampling_lab.scene import (
    Axis,
    Bars,
    Curve,
    Mark,
    Panel,
    Path,
    Phase,
    Readout,
    Scene,
    Timeline,
    band,
    label,
)

SHAPES = {"circle": sc.CIRCLE, "blob": BLOB}
SHAPE_NAMES = {"circle": "Circle", "blob": "Irregular"}
BOARD = Axis(-1.03, 1.03, ticks=False)

PHASES = {
    "start": Phase("", "The square has area 4. What is the area of the shape inside it?"),
    "throw": Phase(
        "throw a dart at the square", "Dart {n:,} lands at x = {x:.2f}, y = {y:.2f}.", stop="Throw"
    ),
    "judge": Phase(
        "is it inside the shape?",
        "It is outside the shape: a miss.",
        when={"hit": "It is inside the shape: a hit."},
        stop="Hit or miss",
    ),
    "estimate": Phase(
        "area ≈ 4 × hits / N",
        "Hits so far: {hits:,} of N = {n:,}. The square has area 4, so the shape has about "
        "{area:.3f}.",
        stop="Estimate",
    ),
}


@dataclass(frozen=True)
class Settings:
    shape: str = kit.choice("Shape", SHAPE_NAMES)
    darts: int = kit.ladder("Darts N", 2000, [100, 200, 500, 1000, 2000, 5000])
    seed: int = kit.random_seed()


def run(settings: Settings) -> Darts:
    return sc.throw_darts(SHAPES[settings.shape], n=settings.darts, rng=settings.seed)


def draw(darts: Darts) -> Scene:
    """Shows the first run, if there are several."""
    shape, (x, y), hit, area = darts.shape, darts.points[0].T, darts.hit[0], darts.area[0]
    timeline, quarter = Timeline.repeating(PHASES, len(hit)), len(hit) // 4
    now_x, now_y, estimated = timeline.track(x), timeline.track(y), timeline.at("estimate")
    rim = shape.outline()

    board: list[Mark] = [
        Curve(rim[:, 0], rim[:, 1], "target", fill="toself", fill_opacity=0.1),
        Bars(-1, -1, 1, 1, outline=True, color="muted"),
        kit.judged(x, y, hit, born=timeline.at("judge")),
        kit.pointer(now_x, now_y),
    ]
    estimate = [
        *error_band(shape, 10, len(hit)),
        Path(timeline.shown, area.value, born=estimated, color="estimate", width=3),
        *kit.limit_level(shape.area, len(hit)),
    ]
    counts = kit.count_axis(10, len(hit), "darts N", spare=0.22)
    areas = Axis(shape.area - 0.75 * shape.dart_spread, shape.area + 0.75 * shape.dart_spread)
    return Scene(
        timeline,
        {
            "board": Panel(board, BOARD, BOARD, "● hit   × miss", to_scale=True),
            "estimate": Panel(estimate, counts, areas, "Estimated area"),
        },
        grid=["board estimate"],
        phone_grid=["board", "estimate"],
        opening=timeline.after(1),
        entrances={"estimate": timeline.after(20)},
        stops={timeline.after(quarter): "A quarter of the darts"},
        readouts=[
            Readout("darts N", "{n:,}"),
            Readout("hits", "{hits:,}"),
            kit.estimate_readout("area ± standard error", "area", area, estimated, shape.area),
        ],
        fields={
            "x": now_x,
            "y": now_y,
            "hit": timeline.track(hit),
            "hits": timeline.track(hit.cumsum(), "judge"),
            "spread": shape.dart_spread,
            "quarter": quarter,
            "quarter_error": area.error[quarter - 1],
        },
        samples={"x": x, "y": y, "hit": hit},
        code=[sc.throw_darts, weighted_share],
    )


def error_band(shape: Shape, first: int, last: int) -> list[Mark]:
    n = np.geomspace(first, last, 60)
    reach = Z_95 * shape.dart_spread / np.sqrt(n)
    return [
        band(n, shape.area - reach, shape.area + reach, "target"),
        label(n[18], shape.area + reach[18], "95% of runs", "target", align="left"),
    ]


VIEW = kit.View(
    id="darts",
    tagline="Some areas and averages are too hard to work out, but easy to try out. Throw N darts "
    "at random at a square, and the share that hits a shape measures its area.",
    settings=Settings,
    run=run,
    draw=draw,
    why=r"""
        Most questions about a distribution $p$ ask for an **expectation**: the average of some
        function $f(z)$ when $z$ follows $p$. It is a sum over the discrete parts of $z$ and an
        integral over the continuous ones, and is often too hard to work out.

        **Monte Carlo** draws $N$ independent samples $z_1, \dots, z_N$ from $p$, and averages:

        $$
        \begin{aligned}
        E[f] &\approx \frac{1}{N} \sum_i f(z_i) \\
        \text{standard error} &= \sqrt{\frac{\operatorname{Var} f}{N}}
        \end{aligned}
        $$

        The **standard error** is the typical size of the miss. Here $z$ is a dart, and $f$ is 4
        for a hit and 0 for a miss, so it is {spread:.4f} / √N. The shaded band reaches 1.96
        standard errors to each side of the exact area.

        The error after ± comes from this run alone. It allows for two more darts than were thrown,
        landing on the rarer side, since a short run may have had too few there by chance.
    """,
    fails=r"""
        It is slow to become precise: one more correct digit takes a hundred times the darts.

        The rate $1/\sqrt{N}$ is the same in any dimension, but $\operatorname{Var} f$ is not. It
        can [dwarf the answer](monte-carlo?experiment=vanishing-volume), or
        [be infinite](monte-carlo?experiment=infinite-variance).
    """,
)
