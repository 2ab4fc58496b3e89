"""A vote's result: bars for choices, and dots for numbers. Two rounds stand side by side."""

from collections.abc import Sequence

import numpy as np

from sampling_core.type_aliases import Floats, Ints
from sampling_lab.kit.decisions import said
from sampling_lab.scene import (
    Axis,
    Bars,
    Mark,
    Panel,
    Phase,
    Points,
    Scene,
    Segments,
    Text,
    Timeline,
)

LETTERS = "ABCDEFGH"
BINS = 60


def _still(panels: dict[str, Panel], rounds: Sequence[Floats | Ints]) -> Scene:
    counts = [f"{len(each):,} vote{'s' * (len(each) != 1)}" for each in rounds]
    caption = f"This round has {counts[-1]}."
    if counts[1:]:
        caption += f" The previous round, in grey, had {counts[0]}."
    grid = list(panels)
    return Scene(Timeline.of({"start": Phase("", caption)}, []), panels, grid=grid, phone_grid=grid)


def bars(rounds: Sequence[Ints], choices: Sequence[str], right: Sequence[float] | None) -> Scene:
    count = len(choices)
    places, width, marks = np.arange(count), 0.8 / len(rounds), list[Mark]()
    shares = [np.bincount(votes, minlength=count) / len(votes) for votes in rounds]
    is_right = places == (right[0] if right else -1)
    for number, heights in enumerate(shares):
        left = places - 0.4 + number * width
        color = np.where(is_right, "kept", "target") if heights is shares[-1] else "muted"
        marks += [
            Bars(left, 0, left + 0.95 * width, heights, color=color, opacity=0.8),
            Text(
                left + width / 2,
                heights,
                [f"{x:.0%}" for x in heights],
                side="above",
                size=20,
                bold=True,
            ),
        ]
    top = 1.2 * np.max(shares)
    names = [LETTERS[place] + " ✓" * bool(is_right[place]) for place in range(count)]
    words = ["" if "$" in choice else choice for choice in choices]  # A canvas has no maths.
    marks.append(Text(places, 0, names, side="below", size=26, bold=True))
    marks.append(Text(places, -np.inf, words, size=17, room=0.95))
    axes = Axis(-0.6, count - 0.4, ticks=False), Axis(-0.26 * top, top, ticks=False)
    return _still({"votes": Panel(marks, *axes)}, rounds)


def dots(rounds: Sequence[Floats], right: Sequence[float] | None) -> Scene:
    """A wild guess must not squeeze the rest, so it is drawn at the edge, as a triangle."""
    every = np.concatenate(rounds)
    quarter, _, three = np.quantile(every, [0.25, 0.5, 0.75])
    reach = 3 * (three - quarter) or abs(three) or 1
    ends = [*every[(quarter - reach <= every) & (every <= three + reach)], *(right or [])]
    margin = np.ptp(ends) / 10 or reach / 2
    low, high, panels = min(ends) - margin, max(ends) + margin, {}
    for number, votes in enumerate(rounds):
        shown = np.sort(votes.clip(low + margin / 4, high - margin / 4))
        bins = ((shown - low) / (high - low) * BINS).astype(int)
        storey, median = np.arange(len(bins)) - bins.searchsorted(bins) + 1, float(np.median(votes))
        symbol = np.where(shown == np.sort(votes), "dot", "up")
        color = "target" if votes is rounds[-1] else "muted"
        marks: list[Mark] = [
            Points(shown, storey, symbol=symbol, color=color, size=13, opacity=0.7)
        ]
        top = max(1.2 * storey.max(), 8)
        if right:
            truth = (right[0] + right[1]) / 2
            marks += [
                Bars(right[0], 0, right[1], 0.9 * top, color="kept", opacity=0.15),
                Segments(truth, 0, truth, 0.9 * top, color="exact", dash=True),
                Text(truth, 0.95 * top, f"correct answer: {said(truth)}", bold=True),
            ]
        y = Axis(0, top, ticks=False)
        panels[f"round{number}"] = Panel(
            marks, Axis(low, high), y, f"Median answer: {said(median)}"
        )
    return _still(panels, rounds)
