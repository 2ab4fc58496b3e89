"""A few states on a circle, with an arrow each way between them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sampling_core.type_aliases import Bools, Floats, Ints
from sampling_lab.lessons.markov.typed import NAMES
from sampling_lab.scene import Axis, Coded, Mark, Panel, Path, Points, Segments, Text, Track

RADIUS, ASIDE = 0.27, 0.09
"""Of a state, and how far an arrow keeps to its own side."""
TURN = np.exp(2j * np.pi * np.linspace(0, 1, 33))


def _xy(points: np.ndarray) -> tuple[Floats, Floats]:
    return points.real, points.imag


def short(values: Floats) -> Coded:
    """To two decimals, or three where that would be nothing."""
    rounded = np.where(values < 0.095, values.round(3), values.round(2))
    numbers, codes = np.unique(rounded, return_inverse=True)
    return Coded([f"{each:g}" for each in numbers], codes.reshape(values.shape))


@dataclass(frozen=True)
class Circle:
    """Places are complex numbers, so that a turn is a product."""

    moves: Bools
    """Which arrows and loops there are."""

    @cached_property
    def centres(self) -> np.ndarray:
        count = len(self.moves)
        first = np.pi * (1 if count == 2 else 0.5)
        return np.asarray(
            (1 if count < 5 else 1.25) * np.exp(1j * (first - 2 * np.pi * np.arange(count) / count))
        )

    @cached_property
    def arrows(self) -> tuple[Ints, Ints]:
        tails, heads = np.nonzero(self.moves & ~np.eye(len(self.moves), dtype=bool))
        return tails, heads

    def at(self, states: Ints, steps: Ints) -> tuple[Track, Track]:
        """A marker that sits on a state's rim."""
        x, y = _xy(self.centres[states] + RADIUS * np.exp(0.25j * np.pi))
        return Track(x, steps), Track(y, steps)

    def panel(self, shares: Track, numbers: Track, lit: Track, title: Track, *more: Mark) -> Panel:
        """An entry of `shares` is a distribution. One of `numbers` or `lit` is a matrix."""
        (tails, heads), centres = self.arrows, self.centres
        way = (centres[heads] - centres[tails]) / abs(centres[heads] - centres[tails])
        start = centres[tails] + way * (RADIUS - 1j * ASIDE)
        end = centres[heads] - way * (RADIUS + 1j * ASIDE)
        loops = np.flatnonzero(self.moves.diagonal())
        outward = centres[loops] / abs(centres[loops])
        rims = centres[loops] + outward * (RADIUS + 0.1)
        places = np.r_[start + (end - start) * 0.42 - way * 0.15j, rims + outward * 0.3]
        chosen = np.r_[tails, loops], np.r_[heads, loops]
        values, colors = (np.asarray(each.values)[:, *chosen] for each in (numbers, lit))
        hues, edges = ["muted", "active", "wrong"], len(tails)
        circles = centres[:, None] + RADIUS * TURN
        filled = np.asarray(shares.values)
        marks: list[Mark] = [
            Path(*_xy(rims[:, None] + 0.13 * TURN), color="muted")
            if len(loops)
            else Points([], []),
            Segments(
                *_xy(start),
                *_xy(end),
                width=Track(1 + 9 * values[:, :edges], numbers.at),
                color=Track(Coded(hues, colors[:, :edges]), lit.at),
                arrow=True,
            ),
            Path(*_xy(circles), color="paper", fill=1),
            Path(*_xy(circles), color="target", width=2.5),
            *(
                Path(
                    *(
                        Track(each, shares.at)
                        for each in _xy(centre + RADIUS * np.sqrt(column)[:, None] * TURN[::2])
                    ),
                    color="target",
                    width=0,
                    fill=0.4,
                )
                for centre, column in zip(centres, filled.T, strict=True)
            ),
            Text(*_xy(centres), list(NAMES[: len(centres)]), bold=True, size=19, side="above"),
            Text(*_xy(centres), Track(short(filled), shares.at), side="below"),
            Text(
                *_xy(places),
                Track(short(values), numbers.at),
                color=Track(Coded(["ink", *hues[1:]], colors), lit.at),
                bold=True,
                dodge=True,
            ),
            Text(0, np.inf, title, color="muted"),
            *more,
        ]
        x, y = _xy(centres)
        across, up = (
            Axis(x.min() - 0.85, x.max() + 0.85, ticks=False),
            Axis(y.min() - 0.75, y.max() + 1, ticks=False),
        )
        return Panel(marks, across, up, to_scale=True)
