"""What every view's scene has: a timeline that ends in whole iterations, read-outs and results."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from sampling_core.estimates import log_spaced
from sampling_core.models.names import listed
from sampling_core.models.trace import ModelChains
from sampling_core.type_aliases import Ints
from sampling_lab import kit
from sampling_lab.kit.chains.readings import checkpoints
from sampling_lab.kit.results import Results
from sampling_lab.lessons.model.curves import Frame
from sampling_lab.lessons.model.fit import Fit
from sampling_lab.lessons.model.graph import number
from sampling_lab.scene import Axis, Panel, Path, Phases, Readout, Scene, Timeline, Track
from sampling_lab.scene.numbers import typeset

LATE_STEPS, TRACED = 200, 300
WHY = "why no error bar"
ABOUT_THE_RUN = ("standard error", "ESS", "R-hat")


@dataclass(frozen=True)
class Stage:
    fit: Fit
    timeline: Timeline

    @classmethod
    def of(cls, fit: Fit, phases: Phases, events: Iterable[tuple[int, str, int]]) -> "Stage":
        """After the events come ever larger jumps to the end of the run, in the last phase."""
        opening, count = Timeline.of(phases, events), fit.trace.samples.shape[1]
        first = int(opening.iteration[-1]) + 1
        late = log_spaced(first, count, LATE_STEPS) if first <= count else np.arange(0)
        return cls(fit, opening.then(late, list(phases)[-1]) if len(late) else opening)

    @cached_property
    def born(self) -> Ints:
        """For every iteration, the step by which it is over."""
        iterations = 1 + np.arange(self.fit.trace.samples.shape[1])
        return self.timeline.ends[np.searchsorted(self.timeline.shown, iterations)]

    def counted(self, running: Any) -> Track:
        """From a value after each iteration."""
        return Track(np.asarray(running)[self.timeline.shown - 1], self.timeline.ends)

    def trace_panel(self) -> Panel:
        values = self.fit.values[:4, :TRACED]
        count, frame = values.shape[1], Frame.around(self.fit.values.ravel())
        colors = [f"chain{n + 1}" for n in range(len(values))]
        lines = Path(1 + np.arange(count), values, born=self.born[:count], color=colors, width=1)
        across = "iteration" + " (start of the run)" * (count < self.fit.values.shape[1])
        title = f"Trace plot of {self.fit.name}, in {len(values)} chains"
        return Panel([lines], Axis(0, count, across), frame.axis(), title)

    def _readouts(self) -> list[Readout]:
        fit, timeline = self.fit, self.timeline
        run = fit.trace.running(fit.query, checks=checkpoints(len(self.born), earliest=50))
        exact = fit.exact.expectation(fit.query) if fit.exact else np.nan
        shown = kit.estimate_readout(
            "{asked}",
            "estimate",
            run[timeline.shown - 1],
            timeline.ends,
            exact if np.isfinite(exact) else None,
        )
        return [shown.since(timeline.after(3))]

    def scene(
        self,
        panels: Mapping[str, Panel],
        *,
        readouts: Sequence[Readout] = (),
        fields: Mapping[str, Any] | None = None,
        **more: Any,
    ) -> Scene:
        fit, trace = self.fit, self.fit.trace
        which = "prior" if trace.method == "ancestral" else "posterior"
        asked = f"{which} P({fit.name})" if fit.is_event else f"{which} mean of {fit.name}"
        fault = trace.fault
        return Scene(
            self.timeline,
            panels,
            readouts=[*self._readouts(), *readouts],
            fields={
                "asked": Track([asked]),
                "name": Track([fit.name]),
                "rows": fit.model.rows,
                "parameters": fit.model.dimension,
                "chains": len(trace.samples),
                "fault": fault.reason if fault else "",
                "results": _results(fit),
                **(fields or {}),
            },
            warning=f"Do not trust these samples: {fault.reason}. The Results tab has advice."
            if fault
            else "",
            samples=_columns(fit),
            **more,
        )


def _results(fit: Fit) -> Results:
    trace = fit.trace
    if trace.log_weights is not None and trace.log_weights.max() == -np.inf:
        return Results([], [], trace.notes)
    table = trace.summary(also=[fit.query])
    text, reasons = table.as_text, defaultdict(list)
    for name, reason in text.pop(WHY).items() if WHY in text else ():
        reasons[reason].append(name)
    notes = [
        f"There is no Monte Carlo error for {listed(names)}, because {reason}."
        for reason, names in reasons.items()
        if reason and not trace.fault
    ]
    # A phone shows only the first columns, and there the error could be mistaken for the sd.
    text = text[sorted(text, key=lambda column: column in ABOUT_THE_RUN)]
    heads = ["", *(each.replace("standard error", "Monte Carlo error") for each in text.columns)]
    rows = [[name, *map(typeset, cells)] for name, *cells in text.itertuples()]
    return Results(heads, rows, [*notes, *table.notes])


def _columns(fit: Fit) -> dict[str, Any]:
    """The bookkeeping columns have names that no parameter can have."""
    trace = fit.trace
    chain, iteration = np.indices(trace.samples.shape[:2]).reshape(2, -1) + 1
    columns: dict[str, Any] = {".chain": chain, ".iteration": iteration}
    columns |= {each.name: each.draws.ravel() for each in trace.variables}
    columns[fit.query] = fit.values.ravel()
    if isinstance(trace, ModelChains):
        return columns | ({".diverged": trace.diverged.ravel()} if trace.divergences else {})
    assert trace.log_weights is not None
    if trace.method == "importance":
        return columns | {".log_weight": trace.log_weights}
    return {name: column[trace.log_weights == 0] for name, column in columns.items()}


def chain_readouts(fit: Fit, step: int) -> tuple[list[Readout], dict[str, Any]]:
    """About the whole run, with their fields. An event's samples are 0 or 1: it has no interval."""
    estimate: Any = fit.trace.estimate(fit.query)
    low, high = np.quantile(fit.values, [0.025, 0.975], method="inverted_cdf")
    fields = {"ess": estimate.ess, "rhat": estimate.rhat, "width": high - low}
    fields |= {
        "low": Track([number(low, (high - low) / 4)]),
        "high": Track([number(high, (high - low) / 4)]),
    }
    interval = Readout("95% credible interval", "{low} to {high}", name="interval")
    mixing = Readout("effective sample size (ESS)", "{ess:,.0f}", "{rhat:.3f}", "R-hat")
    return [each.since(step) for each in [*[interval] * (not fit.is_event), mixing]], fields
