"""The panels beside a chain's graph."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sampling_core.chains.finite import Walk
from sampling_core.type_aliases import Floats
from sampling_lab.lessons.markov.picture import FEW, short
from sampling_lab.lessons.markov.typed import NAMES
from sampling_lab.scene import (
    Axis,
    Bars,
    Column,
    Curve,
    Mark,
    Panel,
    Path,
    Points,
    Segments,
    Shares,
    Sheet,
    Table,
    Text,
    Timeline,
    Track,
    label,
)

WATCHED = 40


def written_factor(size: float) -> str:
    """With enough digits to tell it from 1."""
    return np.format_float_positional(size, 12 if size > 0.9995 else 3, trim="-")


def matrix_panel(walk: Walk, timeline: Timeline) -> Panel:
    matrix = walk.chain.matrix
    if len(matrix) > FEW:
        return _row_panel(walk, timeline)
    row, column = np.nonzero(matrix)
    right, width = matrix.cumsum(axis=1)[row, column], matrix[row, column]
    u, lit = timeline.track(walk.uniforms), walk.states[:-1]
    marks: list[Mark] = [
        Bars(
            right - width,
            row - 0.4,
            right,
            row + 0.4,
            color="target",
            opacity=np.take([0.42, 0.14, 0.28], column % 3),
        ),
        Text(right - width / 2, row - 0.12, _pieces(matrix)[row, column], size=14),
        Segments(
            u,
            timeline.track(lit - 0.5),
            u,
            timeline.track(lit + 0.5),
            color="active",
            width=4,
            shown=timeline.during("walk"),
        ),
    ]
    rows = Axis(len(matrix) - 0.3, -0.5, ticks={i: f"from {NAMES[i]}" for i in range(len(matrix))})
    return Panel(marks, Axis(0, 1, ticks=False), rows, "Transition matrix: one bar for each row")


def _row_panel(walk: Walk, timeline: Timeline) -> Panel:
    """Of a large matrix, only the row that the iteration uses."""
    widths, names = walk.chain.matrix, list(NAMES[: len(walk.chain)])
    right, at = widths.cumsum(axis=1), np.r_[0, timeline.starts]
    rows = walk.states[np.r_[0, timeline.shown - 1]]

    def of_row(values: ArrayLike) -> Track:
        return Track(values, at, rows)

    u, shades = (
        timeline.track(walk.uniforms),
        np.take([0.42, 0.14, 0.28], (widths > 0).cumsum(1) % 3),
    )
    marks: list[Mark] = [
        Bars(of_row(right - widths), 0, of_row(right), 1, color="target", opacity=of_row(shades)),
        Text(of_row(right - widths / 2), 0.5, of_row(_pieces(widths)), size=14),
        Text(
            0,
            1.6,
            of_row([f"Transition matrix: the bar “from {n}”" for n in names]),
            bold=True,
            align="left",
        ),
        Segments(u, -0.15, u, 1.15, color="active", width=4, shown=timeline.during("walk")),
    ]
    return Panel(marks, Axis(0, 1, ticks=False), Axis(-0.2, 2.1, ticks=False))


def _pieces(matrix: Floats) -> NDArray[np.str_]:
    """What there is room to write on each piece of the rows' bars."""
    names, chances = np.array(list(NAMES[: len(matrix)])), short(matrix)
    in_full = np.strings.add(
        names, np.strings.add(" ", np.take(chances.names, np.asarray(chances.codes)))
    )
    return np.select([matrix > 0.19, matrix > 0.04], [in_full, names], "")


def distance_panel(distance: Floats, rate: float, cycles: bool, timeline: Timeline) -> Panel:
    steps, floor = np.arange(len(distance)), 1e-4
    born = np.array([timeline.after(step) for step in steps.tolist()])
    fading = np.maximum(distance[0] * rate**steps, floor / 10)
    named = np.flatnonzero(fading > 20 * floor)[-1:].sum() * 2 // 3
    marks: list[Mark] = [
        Curve(steps, fading, "exact", width=2, dash="dash"),
        Path(steps, np.maximum(distance, floor / 10), born=born, color="estimate", width=3),
        label(
            named, fading[named], f"  × {written_factor(rate)} per iteration", "exact", align="left"
        ),
    ]
    title = f"Distance from the {'time average' if cycles else 'limit'}, by iteration"
    return Panel(marks, Axis(0, max(WATCHED, steps[-1])), Axis(floor, 8, log=True), title)


def visits_panel(visits: Track, limit: Floats) -> Panel:
    columns: list[Column | Shares] = [
        Column("", list(NAMES[: len(limit)])),
        Shares("", visits, color="estimate", exact=limit),
        Column("", visits, format=".3f", align="right"),
    ]
    return Panel([Table([Sheet("Fraction of time in each state (tick: exact)", columns)])])


def bars_panel(shares: Track, visits: Track, limit: Floats) -> Panel:
    x, top, now = np.arange(len(limit)), min(1.1, 2 * limit.max()), np.asarray(shares.values)
    marks: list[Mark] = [
        Bars(x - 0.35, 0, x + 0.35, shares, color="target", opacity=0.5),
        Segments(x - 0.45, limit, x + 0.45, limit, color="exact"),
        Points(x, visits, color="estimate", size=7),
        # A bar that is too tall for the axis says its height.
        label(x, Track(np.where(now > top, top, np.nan), shares.at), Track(short(now), shares.at)),
    ]
    states = Axis(-0.6, len(x) - 0.4, ticks=dict(enumerate(NAMES[: len(x)])))
    return Panel(marks, states, Axis(0, top), "Probabilities (● this run, ━ long run)")
