"""What stands still: axes and curves."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

import numpy as np
from contourpy import contour_generator
from numpy.typing import ArrayLike

from sampling_lab.scene.layers import Layer


@dataclass(frozen=True)
class Axis:
    start: float = 0
    end: float = 1
    title: str = ""
    _: KW_ONLY
    log: bool = False
    ticks: Mapping[float, str] | bool = True
    """True for numbers, False for no axis at all, or a label for each place."""
    percent: bool = False


NO_AXIS = Axis(ticks=False)


@dataclass(frozen=True)
class Curve:
    x: ArrayLike
    y: ArrayLike
    color: str
    _: KW_ONLY
    width: float = 3
    dash: Literal["solid", "dash", "dot"] = "solid"
    fill: Literal["none", "tozeroy", "toself"] = "none"
    fill_opacity: float = 0.15


def band(x: ArrayLike, low: ArrayLike, high: ArrayLike, color: str, opacity: float = 0.18) -> Curve:
    """The shaded area between two curves."""
    along, below, above = np.broadcast_arrays(x, low, high)
    outline = np.r_[along, along[::-1]], np.r_[below, above[::-1]]
    return Curve(*outline, color, width=0, fill="toself", fill_opacity=opacity)


def contours(x: ArrayLike, y: ArrayLike, z: ArrayLike, levels: Iterable[float]) -> Curve:
    """Where a target's `z[row, column]`, at `(x[column], y[row])`, has each level."""
    lines = contour_generator(x, y, z, line_type="Separate").multi_lines(sorted(set(levels)))
    gap = np.full((1, 2), np.nan)
    pieces = [piece for level in lines for line in level for piece in (np.asarray(line), gap)]
    across, up = np.vstack([gap, *pieces]).T
    return Curve(across, up, "target", width=1.5)


Mark = Layer | Curve


@dataclass(frozen=True)
class Panel:
    """One plot. Its layers are drawn in order, over its curves."""

    marks: Sequence[Mark]
    x: Axis = NO_AXIS
    y: Axis = NO_AXIS
    title: str = ""
    to_scale: bool = False
    """Makes one unit as long on y as on x."""
