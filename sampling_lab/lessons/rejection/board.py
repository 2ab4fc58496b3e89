"""The picture of a run: the darts under their envelope, and a histogram of those kept."""

from dataclasses import replace

import numpy as np

from sampling_core.densities.rejection import RejectionTrace
from sampling_core.type_aliases import Floats
from sampling_lab import kit
from sampling_lab.kit.one_dimension.drawing import BINS, Window
from sampling_lab.scene import (
    Axis,
    Curve,
    Histogram,
    Mark,
    Panel,
    Path,
    Points,
    Segments,
    Timeline,
    Track,
    band,
    label,
)
from sampling_lab.scene.numbers import power_of_ten

ROUNDING = 1e-6
"""Two ks whose logs differ by less than this are the same."""
DART_SIZES = {0: 9, 150: 7, 500: 5}
"""By the number thrown: they shrink as they crowd."""


class Board:
    """Heights are in units of 10 to some `power`, since they may lie beyond the range of floats."""

    def __init__(self, trace: RejectionTrace) -> None:
        smallest = trace.smallest
        slack = trace.log_k - smallest.log_k if smallest else -np.inf
        self.trace, self.is_too_low = trace, slack < -ROUNDING
        self.touches = [smallest.touch] if smallest and abs(slack) < ROUNDING else []
        self.window = Window.around(trace.target, trace.proposal, *self.touches)
        log_p, log_kq = self.window.log_p, trace.log_k + self.window.log_q
        power = int(max(log_p.max(), log_kq.max()) // np.log(10))
        self.power = power if abs(power) > 4 else 0
        self.p, self.kq = self.height(log_p), self.height(log_kq)

    @np.errstate(over="ignore")
    def height(self, logs: Floats) -> Floats:
        return np.asarray(np.exp(logs - self.power * np.log(10)))

    def darts_panel(self, timeline: Timeline) -> Panel:
        trace, window = self.trace, self.window
        z, u = timeline.track(trace.z), self.height(trace.log_u)
        sizes = {timeline.after(n): size for n, size in DART_SIZES.items() if n <= len(u)}
        size = Track(list(sizes.values()), list(sizes))
        marks = [
            kit.judged(trace.z, u, trace.kept, timeline.at("decide"), size),
            *(mark for touch in self.touches for mark in self._touch_marks(touch)),
            Segments(z, 0, z, timeline.track(self.height(trace.log_kq)), color="active"),
            replace(kit.pointer(z, timeline.track(u)), shown=timeline.since("draw u")),
            *window.curves(self.p, self.kq, "target p̃", "envelope k q", is_q_filled=True),
            *(self._shortfall_marks() if self.is_too_low else []),
        ]
        title = "unnormalised density" + f" / {power_of_ten(self.power)}" * bool(self.power)
        y = Axis(0, 1.3 * max(self.p.max(), self.kq.max()), title)
        return Panel(marks, window.axis("z"), y)

    def kept_panel(self, timeline: Timeline, reveal: int) -> Panel:
        """If the darts tend to a wrong limit, that appears at step `reveal`."""
        trace, window = self.trace, self.window
        density, limit = trace.target.pdf(window.z), trace.limit.pdf(window.z)
        born = timeline.at("decide")[trace.kept]
        marks: list[Mark] = [
            Curve(window.z, density, "target"),
            Histogram(trace.samples, window.span, bins=BINS, born=born, color="kept"),
            window.name(density, "density p", "target", -1),
        ]
        if trace.limit is not trace.target:
            curve = Path(window.z, limit, color="wrong", width=3, dash=True)
            marks += kit.revealed(
                reveal, curve, window.name(limit, "what the samples follow", "wrong", 1)
            )
        y = window.density_axis(density, limit, title="density")
        return Panel(marks, window.axis("z"), y, "Histogram of the accepted samples")

    def _touch_marks(self, touch: float) -> list[Mark]:
        """Where the smallest envelope meets the target."""
        window, kq = self.window, self.kq
        if window.holds(touch):
            height = float(np.interp(touch, window.z, kq))
            on_right = touch > window.z[kq.argmax()]
            return [
                Points(touch, height, symbol="diamond", size=13),
                label(touch, height, "  curves touch  ", align="left" if on_right else "right"),
            ]
        text = f"the curves touch at z = {touch:{window.format}}"
        text = text if abs(touch) < 1e4 else "the curves touch far away"
        text = f"{text} →" if touch > window.z[-1] else f"← {text}"
        return [label(np.clip(touch, *window.span), 0.3 * kq.max(), text)]

    def _shortfall_marks(self) -> list[Mark]:
        """Where too low an envelope leaves the target uncovered."""
        z, p, kq = self.window.z, self.p, self.kq
        marks: list[Mark] = [band(z, np.minimum(p, kq), p, "wrong", 0.7)]
        worst = np.argmax(p - kq)
        if p[worst] > kq[worst]:
            marks.append(label(z[worst], p[worst], "no dart can land here", "wrong"))
        return marks
