"""The pictures of nested regions: the darts on the board, and the product as it falls."""

from dataclasses import replace

import numpy as np

from sampling_core.counting.nested import NestedDarts
from sampling_core.type_aliases import Floats
from sampling_lab import kit
from sampling_lab.scene import Axis, Coded, Mark, Panel, Path, Points, Text, Timeline, Track, label

SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]], dtype=float)
REGIONS_IN_VIEW = 4


def board_panel(trace: NestedDarts, timeline: Timeline) -> Panel:
    """Frame k shows region k, magnified to fill the panel. Frame 0 shows the square."""
    outlines = [SQUARE, *(region.outline(72) for region in trace.regions)]
    zoom = np.array([1, *(1 / region.reach for region in trace.regions)])
    framed, stages = np.r_[0, timeline.at("zoom")], timeline.shown

    def rim(depth: int) -> tuple[Track, Track]:
        # Past the last region there is nothing more to draw.
        shapes = [*outlines[depth:], *[np.full((1, 2), np.nan)] * depth]
        rims = [shapes[frame] * zoom[frame] for frame in range(len(framed))]
        return Track([r[:, 0] for r in rims], framed), Track([r[:, 1] for r in rims], framed)

    def darts(factors: Floats) -> tuple[Track, Track]:
        x, y = np.moveaxis(trace.points * factors[:, None, None], -1, 0)
        return timeline.track(x), timeline.track(y)

    def outcome(if_lost: str, if_kept: str) -> Track:
        return timeline.track(Coded([if_lost, if_kept], trace.kept))

    tested, zoomed = darts(zoom[stages - 1]), darts(zoom[stages])
    color, symbol = outcome("rejected", "kept"), outcome("cross", "dot")
    judging = timeline.during("keep", "multiply")
    titles = [f"Region {k}, magnified {zoom[k]:,.0f} times" for k in range(1, len(framed))]
    tops = timeline.track([outlines[k][:, 1].max() * zoom[k - 1] + 0.02 for k in stages])
    name = label(0, tops, timeline.track([f"region {k}" for k in stages]), "target")
    marks: list[Mark] = [
        Path(*rim(0), color="muted", width=2.5),
        *(Path(*rim(depth), color="target", fill=0.13) for depth in range(1, REGIONS_IN_VIEW)),
        Points(*tested, color="muted", size=4, opacity=0.7, shown=timeline.during("spread")),
        Points(*tested, color=color, symbol=symbol, size=5, opacity=0.8, shown=judging),
        Points(*zoomed, color=outcome("none", "kept"), size=6, shown=timeline.during("zoom")),
        Text(0, 1.12, Track(["The square", *titles], framed), bold=True),
        replace(name, shown=Track(~timeline.is_in("zoom"))),
    ]
    axes = Axis(-1.03, 1.03, ticks=False), Axis(-1.03, 1.22, ticks=False)
    return Panel(marks, *axes, to_scale=True)


def descent_panel(trace: NestedDarts, timeline: Timeline) -> Panel:
    stages, exact, since = len(trace.regions), trace.probability, np.r_[0, timeline.at("multiply")]
    stage, products = timeline.iteration[since], np.where(trace.products, trace.products, np.nan)
    one_dart = 1 / (stages * trace.kept.shape[1])
    marks: list[Mark] = [
        Path([0, stages], [1, exact], color="exact", dash=True),
        *kit.level(one_dart, "simple Monte Carlo"),
        label(np.inf, one_dart, "fails below this line", "muted", align="right", side="below"),
        Path(stage, products, born=since, color="estimate", width=3),
        Points(stage, products, born=since, color="estimate", size=9),
        Points(stages, exact, color="exact", symbol="ring", size=14),
        label(0.93 * stages, exact, "target", "exact", align="right", side="middle"),
    ]
    ticks: dict[float, str] = {k: str(k) for k in range(0, stages + 1, 1 + stages // 8)}
    across = Axis(-0.04 * stages, 1.06 * stages, "region", ticks=ticks)
    return Panel(marks, across, Axis(exact / 20, 3, log=True), "Estimated fraction of the square")
