"""What the views that add dimensions to a Gaussian target share."""

from collections.abc import Sequence

import numpy as np

from sampling_core.type_aliases import Floats, Ints
from sampling_lab.scene import Axis, Mark, Panel, Path, Phase, Segments, Track, label

INTRODUCTION = Phase(
    "",
    "The target p is a Gaussian with standard deviation 1 in every dimension. The proposal "
    "distribution q is a Gaussian with standard deviation s = {s} in every dimension.",
)
WIDTH_HELP = (
    "The proposal distribution q has this standard deviation in every dimension. The standard "
    "deviation of the target is 1."
)


def dimensions_up_to(last: int, count: int) -> Ints:
    """At most `count` of them, evenly spaced from 1."""
    return np.unique(np.maximum(np.linspace(0, last, count).round(), 1).astype(int))


def decay_panel(
    measured: Sequence[Mark], now: Track, exact: Floats, name: str, y: Axis, title: str
) -> Panel:
    """`now` steps through the dimensions. The exact line grows with it, to leave room to guess."""
    dimensions = np.asarray(now.values)
    line = np.maximum(exact, y.start * 1e-9)  # A log axis has no place for 0.
    # Its name stays by the last point that is inside the picture.
    inside = int(np.count_nonzero(line > 3 * y.start))
    named = np.minimum(np.arange(len(line)), max(inside - 1, 0))
    tip = Track(dimensions[named], now.at), Track(line[named] / 1.4, now.at)
    marks = [
        Segments(now, -np.inf, now, np.inf, color="active", width=1.5, dash=True),
        Path(dimensions, line, born=now.at, color="exact"),
        *measured,
        label(*tip, f"{name}   ", "exact", align="right", side="below"),
    ]
    last = max(dimensions[-1], 2)
    return Panel(marks, Axis(1 - 0.04 * last, 1.04 * last, "number of dimensions D"), y, title)
