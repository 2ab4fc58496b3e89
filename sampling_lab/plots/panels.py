"""Figures for a view that has no single sampler's trace: its own charts, as they end."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import plotly.graph_objects as go

from sampling_lab.plots.style import COLORS, figure, inert
from sampling_lab.scene import (
    Axis,
    Bars,
    Curve,
    Histogram,
    Panel,
    Path,
    Points,
    Scene,
    Segments,
    Text,
    value_at,
)
from sampling_lab.scene.packing import packed_axis
from sampling_lab.scene.tracks import Coded

SYMBOLS = {
    "dot": "circle",
    "ring": "circle-open",
    "cross": "x",
    "up": "triangle-up",
    "down": "triangle-down",
}


def figures_of(scene: Scene) -> list[go.Figure]:
    charts = [each for each in scene.panels.values() if each.x.ticks or each.y.ticks]
    return [_figure(panel, scene) for panel in charts]


def _axis(axis: Axis) -> dict[str, Any]:
    layout = {"range": packed_axis(axis)["range"], "type": "log" if axis.log else "linear"}
    if isinstance(axis.ticks, Mapping):
        layout |= {"tickvals": list(axis.ticks), "ticktext": [*map(inert, axis.ticks.values())]}
    layout["visible"] = bool(axis.ticks)
    return layout | ({"tickformat": "~%"} if axis.percent else {})


def _figure(panel: Panel, scene: Scene) -> go.Figure:
    marks = [each for mark in panel.marks for each in _marks(mark, panel, scene)]
    axes = {"xaxis": _axis(panel.x), "yaxis": _axis(panel.y)}
    return figure(panel.title, panel.x.title, panel.y.title, marks, showlegend=False, **axes)


def _at_the_end(value: Any, step: int) -> Any:
    now = value_at(value, step)
    return (
        np.asarray(now.names)[np.asarray(now.codes, dtype=int)] if isinstance(now, Coded) else now
    )


def _marks(mark: Any, panel: Panel, scene: Scene) -> Iterator[go.Scatter]:
    now = {name: _at_the_end(value, scene.steps) for name, value in vars(mark).items()}
    places = [name for name in ("x", "y", "x0", "y0", "x1", "y1") if name in now]
    if any(now[name] is None for name in places) or (
        getattr(mark, "shown", None) and not now["shown"]
    ):
        return
    for name in places:  # An infinite place is the panel's edge.
        ends = sorted(vars(panel.x if name[0] == "x" else panel.y)[end] for end in ("start", "end"))
        now[name] = np.nan_to_num(
            np.asarray(now[name], float), nan=np.nan, neginf=ends[0], posinf=ends[1]
        )
    if isinstance(mark, Curve | Path):
        yield from _lines(mark, now)
    elif isinstance(mark, Histogram):
        yield from _histogram(mark, now)
    elif isinstance(mark, Points | Segments | Bars | Text):
        names = [
            *places,
            "color",
            *(n for n in ("size", "symbol", "text", "until") if now.get(n) is not None),
        ]
        length = min((len(now[n]) for n in names if np.ndim(now[n])), default=1)
        columns = {n: np.resize(now[n], length) for n in names}
        stays = columns.get("until", np.inf) > scene.steps
        for color in sorted(set(columns["color"]) - {"none"}):
            its = {n: column[(columns["color"] == color) & stays] for n, column in columns.items()}
            yield _scatter(mark, its, COLORS[color], float(np.mean(now["opacity"])), scene)


def _lines(mark: Curve | Path, now: dict[str, Any]) -> Iterator[go.Scatter]:
    x, y = np.broadcast_arrays(np.atleast_2d(now["x"]), np.atleast_2d(now["y"]))
    colors = np.resize(now["color"], len(x))
    for color in sorted(set(colors) - {"none"}):
        gaps = np.full(((colors == color).sum(), 1), np.nan)
        across, up = (np.hstack([each[colors == color], gaps]).ravel()[:-1] for each in (x, y))
        line = {"x": across, "y": up, "mode": "lines", "name": ""}
        fill, opacity = (
            (mark.fill, mark.fill_opacity) if isinstance(mark, Curve) else ("toself", mark.fill)
        )
        if fill != "none" and opacity:
            yield go.Scatter(
                **line, fill=fill, fillcolor=COLORS[color], opacity=opacity, line_width=0
            )
        dash = mark.dash if isinstance(mark, Curve) else "dash" if mark.dash else "solid"
        look = {"color": COLORS[color], "width": now["width"], "dash": dash}
        yield go.Scatter(**line, line=look, opacity=float(np.mean(now.get("opacity", 1))))


def _histogram(mark: Histogram, now: dict[str, Any]) -> Iterator[go.Bar]:
    if mark.until is None:
        logs = np.zeros(np.size(now["values"])) if mark.log_weights is None else now["log_weights"]
        weights = np.exp(logs - np.max(logs))
        masses, edges = np.histogram(
            now["values"], mark.bins, mark.span, weights=weights / weights.sum()
        )
        bins = (edges[1:] + edges[:-1]) / 2, masses / np.diff(edges)
        x, y = bins[:: -1 if mark.sideways else 1]
        look = {"marker_color": COLORS[now["color"]], "opacity": 0.55, "width": np.diff(edges)}
        yield go.Bar(x=x, y=y, orientation="h" if mark.sideways else "v", name="", **look)


def _scatter(
    mark: Any, its: dict[str, Any], color: str, opacity: float, scene: Scene
) -> go.Scatter:
    look: dict[str, Any] = {"opacity": opacity, "name": ""}
    if isinstance(mark, Points):
        symbols = [SYMBOLS.get(each, each) for each in its["symbol"].tolist()]
        marker = {
            "color": color,
            "size": np.nan_to_num(its["size"]),
            "symbol": symbols,
            "line_width": 0,
        }
        return go.Scatter(x=its["x"], y=its["y"], mode="markers", marker=marker, **look)
    if isinstance(mark, Text):
        texts = [
            scene.text_at(each, scene.steps) if mark.template else each
            for each in its["text"].tolist()
        ]
        side = {"above": "top", "middle": "middle", "below": "bottom"}[mark.side]
        align = {"left": "right", "center": "center", "right": "left"}[mark.align]
        look |= {
            "text": [*map(inert, texts)],
            "textposition": f"{side} {align}",
            "hoverinfo": "skip",
        }
        return go.Scatter(
            x=its["x"], y=its["y"], mode="text", textfont_color=color, cliponaxis=False, **look
        )
    corners = ["00", "11"] if isinstance(mark, Segments) else ["00", "10", "11", "01", "00"]
    gap = np.full(len(its["x0"]), np.nan)
    x, y = (
        np.column_stack([*(its[n + c[i]] for c in corners), gap]).ravel()
        for i, n in enumerate("xy")
    )
    if isinstance(mark, Bars) and not mark.outline:
        look |= {"fill": "toself", "fillcolor": color, "line_width": 0, "hoveron": "points"}
    dash = "dash" if getattr(mark, "dash", False) else "solid"
    return go.Scatter(x=x, y=y, mode="lines", line_color=color, line_dash=dash, **look)
