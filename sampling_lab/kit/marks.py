"""Marks and axes that mean the same in every lesson."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sampling_core.type_aliases import Floats
from sampling_lab.scene import (
    Axis,
    Coded,
    Layer,
    Mark,
    Path,
    Points,
    Readout,
    Segments,
    Text,
    Track,
    label,
)
from sampling_lab.scene.tracks import Numbers


def judged(
    x: ArrayLike, y: ArrayLike, kept: ArrayLike, born: ArrayLike, size: Numbers = 6
) -> Points:
    """A dot for each point that is kept, and a cross for each that is not."""
    color, symbol = Coded(["rejected", "kept"], kept), Coded(["cross", "dot"], kept)
    return Points(x, y, born=born, color=color, symbol=symbol, size=size, opacity=0.8)


def scattered(numbers: ArrayLike) -> Floats:
    """Heights from 0 to 1 for numbered marks, spread by the golden ratio so that few overlap."""
    return np.asarray(np.multiply(numbers, 0.618034) % 1)


def pointer(x: Numbers, y: Numbers) -> Points:
    """A ring round the point that the caption speaks of."""
    return Points(x, y, symbol="ring", size=18, color="active")


def level(y: float, text: str, color: str = "muted") -> list[Layer]:
    """A dashed line across a panel, named above its right end."""
    return [
        Segments(-np.inf, y, np.inf, y, color=color, dash=True),
        label(np.inf, y, text, color, align="right"),
    ]


def end_label(x: Numbers, y: Numbers, text: str, color: str) -> Text:
    """A line's name, just past its right end. The axis must leave room there."""
    return label(x, y, f"   {text}", color, align="left", side="middle")


def named_line(
    x: ArrayLike, y: ArrayLike, born: ArrayLike, name: str, color: str, **look: Any
) -> list[Layer]:
    """A line that grows, with its name at its tip. `look` is passed to the `Path`."""
    tip = end_label(Track(x, born), Track(y, born), name, color)
    return [Path(x, y, born=born, color=color, **look), tip]


def limit_level(y: float, last: float, text: str = "exact", color: str = "exact") -> list[Layer]:
    """The line that runs end on, named past their end."""
    return [Segments(-np.inf, y, last, y, color=color, dash=True), end_label(last, y, text, color)]


def count_axis(first: int, last: int, title: str, spare: float = 0) -> Axis:
    """Logarithmic, so that the first few draws and the whole run both show.

    `spare` is the share of its length that lies past `last`, to hold labels.
    """
    decades = [10**power for power in range(len(str(last))) if 10**power >= first]
    ticks: dict[float, str] = {n: f"{n:,}" for n in decades[:: 2 if len(decades) > 4 else 1]}
    return Axis(first, first * (last / first) ** (1 / (1 - spare)), title, log=True, ticks=ticks)


def revealed(step: int, *layers: Layer) -> list[Mark]:
    """Holds back what would answer an experiment's question before the run does."""
    shown = Track([False, True], [0, step])
    return [replace(layer, shown=shown) for layer in layers]


def wrong_limit(value: str, step: int) -> Readout:
    """Where a broken sampler's estimate ends up. Until `step`, that is the student's to predict."""
    return Readout("the estimate converges to", Track(["?", value], [0, step]), name="limit")
