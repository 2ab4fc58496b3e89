"""Scrambled Sobol points: stratified in many ways at once."""

import math
from dataclasses import replace

import numpy as np

from sampling_core.integration import methods
from sampling_core.type_aliases import Bools, Floats
from sampling_lab import kit
from sampling_lab.lessons.variance.runs import (
    AVERAGE,
    Runs,
    Settings,
    beside_plain,
    compared,
    timeline_of,
)
from sampling_lab.scene import Axis, Bars, Mark, Panel, Phase, Points, Scene, Segments, Timeline

PHASES = {
    "start": Phase("", "We integrate f(u₁) f(u₂) over a square."),
    "sample": Phase(
        "scramble the Sobol points",
        "On the left are {points} independent uniform points. On the right are {points} scrambled "
        "Sobol points.",
        stop="Sample",
    ),
    **{
        shape: Phase(
            "count the empty cells",
            f"We divide the square into {{points}} equal {shape}. Each of them contains exactly "
            f"one Sobol point. Plain sampling leaves {{{shape}}} of them empty (shaded).",
            stop=shape.title(),
        )
        for shape in ("squares", "columns", "rows")
    },
    "average": replace(
        AVERAGE, caption=AVERAGE.caption.replace("the integral", "the integral over the square")
    ),
}


def run(settings: Settings) -> Runs:
    return beside_plain(settings, methods.sobol, dimension=2)


def draw(runs: Runs) -> Scene:
    timeline, n = timeline_of(PHASES), runs.values.shape[1]
    grids = {"squares": (math.isqrt(n), math.isqrt(n)), "columns": (n, 1), "rows": (1, n)}
    pictures = {
        "plain": _square(runs.plain_u, grids, timeline, "Plain", "muted"),
        "sobol": _square(runs.u, grids, timeline, "Sobol", "estimate"),
    }
    empty = {
        shape: timeline.track(_empty(runs.plain_u, *grid).sum(axis=1))
        for shape, grid in grids.items()
    }
    return compared(
        runs, timeline, "Sobol", pictures, [methods.sobol, methods.sobol_basis], np.nan, **empty
    )


def _empty(u: Floats, across: int, up: int) -> Bools:
    """For each run, which cells of a grid have no point."""
    cells = (u[0] * across).astype(int) * up + (u[1] * up).astype(int)
    is_empty = np.ones(cells.shape, dtype=bool)
    np.put_along_axis(is_empty, cells, False, axis=1)
    return is_empty


def _square(
    u: Floats, grids: dict[str, tuple[int, int]], timeline: Timeline, title: str, color: str
) -> Panel:
    marks: list[Mark] = []
    for shape, (across, up) in grids.items():
        shown = timeline.during(shape)
        x, y = np.linspace(0, 1, across + 1), np.linspace(0, 1, up + 1)
        run, cell = np.nonzero(_empty(u, across, up)[: len(steps := timeline.at(shape))])
        (column, row), born = np.divmod(cell, up), steps[run]
        corners = x[column], y[row], x[column + 1], y[row + 1]
        marks += [
            Bars(*corners, color="wrong", opacity=0.25, born=born, until=born + 1),
            Segments(x, 0, x, 1, color="muted", width=1, shown=shown),
            Segments(0, y, 1, y, color="muted", width=1, shown=shown),
        ]
    marks += [
        Bars(0, 0, 1, 1, color="muted", outline=True),
        Points(*map(timeline.track, u), color=color, size=9),
    ]
    ends: dict[float, str] = {0: "0", 1: "1"}
    axes = (Axis(0, 1, name, ticks=ends) for name in ("u₁", "u₂"))
    return Panel(marks, next(axes), next(axes), title, to_scale=True)


VIEW = kit.View(
    id="sobol",
    tagline="**Sobol points** are designed to cover a square or a cube evenly. **Scrambling** "
    "makes them random, but keeps them evenly spread. Here we integrate $f(u_1) f(u_2)$ over the "
    r"unit square. The exact value is $(\int_0^1 f(u) \, du)^2$.",
    settings=Settings,
    run=run,
    draw=draw,
    why=r"""
        Stratified sampling must choose one grid. Squares are best for some integrands, and narrow
        columns are best for an integrand that depends only on $u_1$. Sobol points are stratified in
        all these ways at once. Take $n = 2^m$ of them in two dimensions, and divide the square into
        $2^a$ columns and $2^b$ rows with $a + b = m$. Then every cell contains exactly one point.

        Averaging over such evenly spread points is called **quasi-Monte Carlo**. The original Sobol
        points are not random. Scrambling changes their binary digits at random. For example, it may
        swap the left and right halves of the square. Points that were in different cells stay in
        different cells, so the points are still even. But each point is now uniform on the square,
        so the estimate is unbiased.

        For a smooth integrand in $d$ dimensions, the variance is at most proportional to
        $(\log n)^{d-1} / n^3$. For plain sampling, it is proportional to $1/n$.

        The points of one set are not independent, so the usual formula for the standard error does
        not apply. Instead, we scramble the points $R$ times independently, which gives $R$
        independent estimates. If $s$ is their standard deviation, their average has the standard
        error $s/\sqrt{R}$.
    """,
    fails="""
        The advantage shrinks if the integrand has [a jump, or many
        dimensions](variance?experiment=dimensions).

        The number of points should be a power of 2. Otherwise some cells get more points than
        others, and the error can be much larger.
    """,
)
