"""The picture of one run: a disc for each draw, the weight function, and two histograms."""

import numpy as np

from sampling_core.densities.importance import ImportanceTrace
from sampling_lab.kit.marks import scattered
from sampling_lab.kit.one_dimension.drawing import BINS, Window
from sampling_lab.scene import (
    Axis,
    Curve,
    Histogram,
    Mark,
    Panel,
    Points,
    Segments,
    Timeline,
    Track,
)

FEW, ENLARGED = 29, 2.2
"""While there are so few discs, they are all so many times as wide."""


class Picture:
    """Here p is scaled to area 1, so the weights average 1."""

    def __init__(self, trace: ImportanceTrace, window: Window, timeline: Timeline) -> None:
        self.trace, self.window, self.timeline = trace, window, timeline
        self.top = window.density_axis(*window.densities).end
        self.log_weights = trace.log_weights - window.p.log_z
        self.weights = np.exp(self.log_weights)
        self.weighed = timeline.since("weigh")
        self.fields = {
            **window.fields(timeline, trace.z),
            "p": timeline.track(np.exp(trace.log_p - window.p.log_z)),
            "q": timeline.track(np.exp(trace.log_q)),
            "w": timeline.track(self.weights),
        }

    def discs(self) -> Panel:
        timeline, z, weighed = self.timeline, self.fields["z"], self.weighed
        depths = -self.top * (0.08 + 0.4 * scattered(timeline.shown - 0.3))
        sizes = np.clip(9 * np.sqrt(self.weights / max(1, self.weights.max() / 60)), 1.5, None)
        fading = timeline.track(np.clip(3 / np.sqrt(timeline.shown), 0.14, 0.55))
        depth, born = timeline.track(depths), timeline.at("weigh")
        ring = timeline.track(sizes * np.where(timeline.shown <= FEW, ENLARGED, 1) + 6)
        size = Track([ENLARGED * sizes, sizes], [0, timeline.after(FEW) + 1])
        marks: list[Mark] = [
            Points(self.trace.z, depths, born=born, size=size, color="kept", opacity=fading),
            Segments(z, depth, z, self.top, color="active", width=1.5),
            Points(z, depth, size=ring, symbol="ring", color="active", shown=weighed),
            Points(z, self.fields["p"], size=11, color="target", shown=weighed),
            Points(z, self.fields["q"], size=11, color="proposal", symbol="square", shown=weighed),
            *self.window.curves(*self.window.densities),
        ]
        y = Axis(-0.56 * self.top, self.top / 1.1, ticks=False)
        return Panel(
            marks, self.window.axis("z"), y, "Each disc is a sample, and its area shows its weight"
        )

    def weight_function(self) -> Panel:
        window, z, w = self.window, self.fields["z"], self.fields["w"]
        log_q = np.where(window.log_q > -np.inf, window.log_q, np.nan)  # No draw, so no weight.
        log_w = window.log_p - window.p.log_z - log_q
        # Room for the curve's peak, unless it would dwarf the weights that were drawn.
        peak, heaviest = np.exp(min(np.nanmax(log_w), 99)), self.weights.max()
        top = 1.25 * max(1, heaviest, min(peak, 2 * heaviest))
        marks: list[Mark] = [
            Curve(window.z, np.exp(np.minimum(log_w, np.log(3 * top))), "ink", width=2),
            Segments(z, 0, z, w, color="active", shown=self.weighed),
            Points(z, w, size=9, color="active", shown=self.weighed),
        ]
        return Panel(marks, window.axis(), Axis(0, top), "The weight w = p/q at each z")

    def histogram(self, *, weighted: bool) -> Panel:
        window, (p, q) = self.window, self.window.densities
        proposal = Curve(window.z, q, "proposal", width=2, dash="dash")
        bars = Histogram(
            self.trace.z,
            window.span,
            bins=BINS * 3 // 5,
            born=self.timeline.at("add" if weighted else "draw"),
            log_weights=self.log_weights if weighted else None,
            color="kept" if weighted else "proposal",
        )
        marks: list[Mark] = [
            Curve(window.z, p, "target", width=2) if weighted else proposal,
            bars,
            window.name(p, "p  ", "target", -1)
            if weighted
            else window.name(q, " q", "proposal", 1),
        ]
        title = "Histogram with weights" if weighted else "Histogram without weights"
        return Panel(marks, window.axis(), Axis(0, self.top, ticks=False), title)
