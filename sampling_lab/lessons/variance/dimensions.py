"""Where Sobol points lose their advantage: at a jump, and in many dimensions."""

import numpy as np

from sampling_core.integration import contest
from sampling_lab import kit
from sampling_lab.lessons.variance.exact import ONLY_ROUNDING
from sampling_lab.lessons.variance.integrand import integrand
from sampling_lab.lessons.variance.race import Settings, log_axis
from sampling_lab.lessons.variance.runs import gain_text
from sampling_lab.scene import Axis, Mark, Panel, Phase, Points, Readout, Scene, Timeline

DIMENSIONS, POINTS, RUNS = [1, 2, 3, 5, 10, 20], 128, 800
PHASES = {
    "start": Phase("", "Each run will evaluate the integrand at {points} points."),
    "whole": Phase(
        "integrate the product",
        "The dimension is d = {d}. {whole_outcome}",
    ),
    "cut": Phase(
        "add the jump, and integrate again",
        "We add the jump, still with d = {d}. {cut_outcome}",
    ),
}


def run(settings: Settings) -> contest.Gains:
    read = integrand(settings.integrand, settings.limits)
    size = abs(read.heights).max()  # A product of twenty large values would overflow.
    return contest.sobol_gains(
        lambda u: read.f(u) / size, DIMENSIONS, POINTS, RUNS, rng=settings.seed
    )


def _outcome(gain: float) -> str:
    if np.isnan(gain):
        return "The integrand is 0 at every point that we sampled, so we cannot compare variances."
    if gain > ONLY_ROUNDING:
        return "Sobol points give the same estimate in every run, so their variance is 0."
    return f"Sobol points divide the variance of plain sampling by about {gain_text(gain)}."


def draw(gains: contest.Gains) -> Scene:
    d, timeline = gains.dimensions, Timeline.repeating(PHASES, len(gains.dimensions))
    measured = {"whole": gains.whole, "cut": gains.cut}
    heights = {name: np.where(g < ONLY_ROUNDING, g, np.nan) for name, g in measured.items()}
    marks: list[Mark] = [*kit.limit_level(1, d[-1], "plain", "muted")]
    texts = {}
    for phase, name, color, symbol in (
        ("whole", "product", "estimate", "dot"),
        ("cut", "with jump", "wrong", "square"),
    ):
        born = timeline.at(phase)
        if (known := np.isfinite(heights[phase])).any():
            marks += kit.named_line(d[known], heights[phase][known], born[known], name, color)
        marks.append(Points(d, heights[phase], born=born, color=color, symbol=symbol, size=10))
        texts[phase] = [gain_text(gain) for gain in measured[phase]]
        texts[f"{phase}_outcome"] = [_outcome(gain) for gain in measured[phase]]
    across = Axis(0.85, d[-1] * 3, "dimension d", log=True, ticks={n: str(n) for n in d.tolist()})
    up = log_axis(np.nan_to_num(np.concatenate([[1], *heights.values()]), nan=1).clip(1))
    return Scene(
        timeline,
        {"gains": Panel(marks, across, up, "Sobol points divide the variance by")},
        opening=1,
        stops={int(step): f"d = {n}" for step, n in zip(timeline.ends, d, strict=True)},
        readouts=[Readout("dimension d", "{d}")],
        fields={
            "points": POINTS,
            "d": timeline.track(d),
            **{phase: timeline.track(each) for phase, each in texts.items()},
            "first_whole": texts["whole"][0],
            "first_cut": texts["cut"][0],
            "gain": gains.cut[-1],
        },
        samples={"dimension": d, "product": gains.whole, "with jump": gains.cut},
        code=[contest.sobol_gains],
    )


VIEW = kit.View(
    id="dimensions",
    tagline=r"We integrate the product $f(u_1) \cdots f(u_d)$ over a cube in d dimensions. Then we "
    "add a jump: we set the product to 0 wherever the average of the d coordinates is above 0.6.",
    settings=Settings,
    run=run,
    draw=draw,
    why=r"""
        Evenly spread points help because a smooth integrand hardly changes within a small cell.
        Divide a cube in $d$ dimensions into $n$ equal cubic cells, with one point in each. A cell
        has the width $h = n^{-1/d}$, and the variance within it is proportional to $h^2$. So the
        variance of the estimate is proportional to

        $$
        \frac{h^2}{n} = \frac{1}{n^{1 + 2/d}}.
        $$

        Within a cell that a jump passes through, the variance does not shrink. The fraction of such
        cells is proportional to $h$. So with a jump, the variance of the estimate is proportional
        to

        $$
        \frac{h}{n} = \frac{1}{n^{1 + 1/d}}.
        $$

        As $d$ grows, both rates approach the $1/n$ of plain sampling.

        Sobol points do better than one grid, because they are also evenly spread along each single
        axis. So they still integrate accurately the part of the integrand that is a sum of
        functions of one coordinate each. They help little with the part that depends on many
        coordinates together.
    """,
    fails="""
        A high dimension is not always harmful. If only a few coordinates matter, or if the
        integrand is almost a sum of functions of one coordinate each, Sobol points can help in
        hundreds of dimensions.

        The factors on this page are measured from repeated runs, so they change with the seed. They
        are unreliable if a few very large values dominate the product.
    """,
)
