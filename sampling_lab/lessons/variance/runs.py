"""What the four methods' views share: many short runs of a method, beside plain sampling."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from sampling_core.integration import methods
from sampling_core.randomness import streams
from sampling_core.type_aliases import Floats
from sampling_lab import kit
from sampling_lab.lessons.variance.exact import ONLY_ROUNDING
from sampling_lab.lessons.variance.integrand import GRID, Integrand, WithIntegrand, integrand
from sampling_lab.scene import (
    Axis,
    Curve,
    Mark,
    Panel,
    Phase,
    Phases,
    Points,
    Readout,
    Scene,
    Segments,
    Timeline,
    label,
)
from sampling_lab.scene.numbers import typeset

RUNS, FEWEST_RUNS = 300, 20
"""A variance from fewer runs than the second number is not shown."""
DRAWN = slice(5, None, 10)
"""The part of the grid that a curve needs."""
NO_VARIANCE = "The variance is 0: every run gives the exact value."
UNRELIABLE = " This f has rare, very large values, so the measurement is unreliable."
AVERAGE = Phase(
    "average the values",
    "Run {n:,} estimates the integral as {estimate:.4g}. With the same number of evaluations of f, "
    "plain sampling gives {plain:.4g}.",
    stop="Estimate",
)


def points_setting() -> Any:
    return kit.choice("Evaluations in each run", {n: n for n in ("4", "16", "64")}, "16")


@dataclass(frozen=True)
class Settings(WithIntegrand):
    points: str = points_setting()
    seed: int = kit.random_seed()


@dataclass(frozen=True)
class Runs:
    """Points have the shape (dimension, runs, n), and values (runs, n)."""

    integrand: Integrand
    u: Floats
    values: Floats
    plain_u: Floats
    plain_values: Floats


def beside_plain(settings: Any, method: Callable[..., Floats], dimension: int = 1) -> Runs:
    read = integrand(settings.integrand, settings.limits)
    shape = dimension, RUNS, int(settings.points)
    ours, theirs = streams(settings.seed, 2)
    u, plain_u = method(*shape, ours), methods.plain(*shape, theirs)
    return Runs(read, u, read.f(u).prod(axis=0), plain_u, read.f(plain_u).prod(axis=0))


def timeline_of(phases: Phases) -> Timeline:
    return Timeline.thinned(phases, RUNS, detailed=3, unbroken=RUNS, most=RUNS)


def graph(read: Integrand, marks: Sequence[Mark], *also_shown: Floats) -> Panel:
    """The curve of f, under a method's marks."""
    u, heights = GRID[DRAWN], read.heights[DRAWN]
    everything = np.concatenate([heights, *also_shown])
    low, high = everything.min(), everything.max()
    margin = (high - low) / 8 or read.heights.std()
    name = label(u[-40], heights[-40], "f(u)", "target", align="right")
    line = Segments(0, read.exact, 1, read.exact, color="exact", dash=True)
    word = label(1, read.exact, "integral", "exact", align="right", side="below")
    return Panel(
        [Curve(u, heights, "target"), line, *marks, name, word],
        Axis(0, 1, "u"),
        Axis(low - margin, high + margin),
    )


def gain_text(gain: float, digits: int = 2) -> str:
    rounded = float(f"{gain:.{digits}g}")
    return typeset(f"{rounded:,.0f}" if 100 <= gain < 1e7 else f"{rounded:g}")


@np.errstate(all="ignore")
def compared(
    runs: Runs,
    timeline: Timeline,
    name: str,
    pictures: Mapping[str, Panel],
    code: Sequence[Callable[..., Any]],
    exact_gain: float,
    **fields: Any,
) -> Scene:
    """The pictures of one run, above the estimates of all the runs so far.

    `exact_gain` is the exact factor by which the method divides the variance, or NaN if unknown.
    """
    estimates = {"plain": runs.plain_values.mean(axis=1), name: runs.values.mean(axis=1)}
    exact = runs.integrand.exact ** len(runs.u)
    count = np.arange(1, RUNS + 1)
    squared = [np.cumsum((each - exact) ** 2) / count for each in estimates.values()]
    note = f"Measured from {{finished}} runs.{UNRELIABLE * runs.integrand.is_wild}"
    if exact_gain == np.inf or squared[0][-1] > ONLY_ROUNDING * squared[1][-1]:
        squared[1], note = np.zeros(RUNS), NO_VARIANCE
    gains = squared[0] / squared[1]
    exact_factor = "" if np.isnan(exact_gain) else gain_text(exact_gain, 3)
    row, first = " ".join(pictures), timeline.after(1)
    layout = [row, row, " ".join(["estimates"] * len(pictures))]
    this_run = Readout("this run's estimate", "{estimate:.4g}", typeset(f"{exact:.4g}"))
    variances = [
        Readout("variance, plain", "{plain_variance:.2g}"),
        Readout(f"variance, {name}", "{variance:.2g}"),
        Readout("the variance is divided by", "{factor}", exact_factor, note=note),
    ]
    return Scene(
        timeline,
        {**pictures, "estimates": _estimates_panel(estimates, exact, timeline)},
        grid=layout,
        phone_grid=layout,
        opening=timeline.starts[0],
        setup=list(pictures),
        entrances={"estimates": first},
        stops=timeline.milestones("runs", FEWEST_RUNS),
        readouts=[
            this_run.since(first),
            *(v.since(timeline.after(FEWEST_RUNS)) for v in variances),
        ],
        fields={
            "points": runs.values.shape[1],
            "plain": timeline.track(estimates["plain"], "average"),
            "estimate": timeline.fresh(estimates[name], "average"),
            "plain_variance": timeline.track(squared[0], "average"),
            "variance": timeline.track(squared[1], "average"),
            "factor": timeline.track([gain_text(each) for each in gains], "average"),
            "gain": gains[-1],
            "exact_gain": exact_gain,
            "exact_factor": exact_factor,
            **fields,
        },
        samples={"run": count, **estimates},
        code=code,
    )


def _estimates_panel(estimates: Mapping[str, Floats], exact: float, timeline: Timeline) -> Panel:
    reach = 1.05 * max(abs(each - exact).max() for each in estimates.values()) or 1
    jitter = 0.5 * kit.scattered(np.arange(RUNS))
    marks: list[Mark] = [Segments(exact, -np.inf, exact, np.inf, color="exact", dash=True)]
    looks = (1, "muted", "ring"), (0, "estimate", "dot")
    for (name, each), (row, color, symbol) in zip(estimates.items(), looks, strict=True):
        born = timeline.at("average")
        marks += [
            Points(each, row + jitter, born=born, color=color, symbol=symbol, opacity=0.7),
            label(-np.inf, row + 0.45, name, color, align="left"),
        ]
    across = Axis(exact - reach, exact + reach)
    return Panel(marks, across, Axis(-0.15, 2, ticks=False), "One estimate from each run")
