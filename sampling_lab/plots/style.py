"""How all figures look."""

from collections.abc import Sequence
from html import escape
from typing import Any

import plotly.graph_objects as go

BLUE, AMBER, GREEN, RED, PURPLE = "#0066b3", "#a86400", "#007a5a", "#c23d0c", "#93389a"
INK, MUTED, FAINT, PAPER = "#1b1f27", "#646c7a", "#e3e7ee", "#ffffff"
COLORS = {
    **{"target": BLUE, "proposal": AMBER, "kept": GREEN, "estimate": GREEN, "evidence": PURPLE},
    **{"rejected": RED, "wrong": RED, "exact": INK, "ink": INK, "active": "#d4006a"},
    **{"muted": MUTED, "faint": FAINT, "paper": PAPER},
    **{"chain1": GREEN, "chain2": AMBER, "chain3": PURPLE, "chain4": RED},
}
"""The player's light theme. The page puts the dark theme's in their place."""
_AXIS = {"showline": True, "linecolor": MUTED, "gridcolor": FAINT, "zeroline": False}
_AXIS |= {"ticks": "outside", "automargin": True, "exponentformat": "power"}
TEMPLATE = go.layout.Template(
    layout={
        "font": {"color": INK, "size": 14},
        "paper_bgcolor": PAPER,
        "plot_bgcolor": PAPER,
        "margin": {"l": 10, "r": 15, "t": 60, "b": 10},
        "title": {"x": 0.02, "y": 1, "yanchor": "top", "pad": {"t": 34}, "font": {"size": 16}},
        "legend": {"orientation": "h", "x": 0, "y": 0, "yref": "container", "yanchor": "bottom"},
        "xaxis": _AXIS,
        "yaxis": _AXIS,
    }
)  # fmt: skip


def inert(text: str) -> str:
    """Plotly reads tags and links in any text."""
    return escape(text, quote=False).replace("$", "&#36;").replace("\n", "<br>")


def figure(title: str, x: str, y: str, marks: Sequence[Any], **layout: Any) -> go.Figure:
    titles = {"title_text": title, "xaxis_title_text": x, "yaxis_title_text": y}
    words = {name: inert(text) for name, text in titles.items()}
    return go.Figure(marks, go.Layout(template=TEMPLATE, **words, **layout))
