"""One run, a draw at a time: every draw is kept, with a weight."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

import sampling_core as sc
from sampling_core.densities.importance import ImportanceTrace, draw_and_weigh
from sampling_core.densities.statistic import as_function, values_at
from sampling_core.estimates import running_ess, running_largest_share
from sampling_core.type_aliases import Floats
from sampling_lab import kit
from sampling_lab.kit.decisions import importance_weight, weighted_average
from sampling_lab.kit.one_dimension.drawing import Window, with_z_format
from sampling_lab.kit.one_dimension.handles import curve_handles
from sampling_lab.lessons.importance.discs import Picture
from sampling_lab.lessons.importance.statistic import WithStatistic, in_words
from sampling_lab.scene import Phase, Readout, Scene, Timeline, Turn, value_at

AVERAGE, HISTOGRAMS, QUALITY = 3, 30, 200
"""The draws after which the average, the histograms and the rest come in."""
PHONE_GRID = ["curves curves"] * 6 + ["unweighted weighted"] * 4
NO_WEIGHT = "Every draw falls where p is zero, so nothing is learnt. Move q toward p."

PHASES = {
    "start": Phase("", "We want the mean of {formula} under p, but can only draw from q."),
    "draw": Phase("draw z from q", "Draw {n:,}: the proposal q gives z = {z}{where}.", stop="Draw"),
    "weigh": Phase(
        "weigh it: w = p(z) / q(z)",
        "Draw {n:,} is z = {z}. There p = {p:.3g} and q = {q:.3g}, so its weight is w = {w:.3g}.",
        stop="Weigh",
    ),
    "add": Phase(
        "add it to a weighted average",
        "We average {formula}. This draw adds the value {f:.3g}, counted {w:.3g} times. The total "
        "is divided by the sum of the weights.",
        stop="Add",
    ),
}


@dataclass(frozen=True)
class Settings(WithStatistic):
    draws: int = kit.ladder("Draws N", 1000, [100, 200, 500, 1000, 2000], tucked=True)
    seed: int = kit.random_seed()


def run(settings: Settings) -> ImportanceTrace:
    p, q, f = settings.p, settings.q, settings.function
    return sc.importance_sample(p, q, settings.draws, f=f, rng=settings.seed)


def draw(trace: ImportanceTrace) -> Scene:
    p, f, count = trace.pair.target, as_function(trace.f), len(trace.z)
    window = Window.around(p, trace.pair.proposal)
    timeline = Timeline.repeating(with_z_format(PHASES, window.format), count)
    picture, added = Picture(trace, window, timeline), timeline.at("add")
    mean, plain = trace.running(f), trace.running(f, self_normalised=False)
    exact, values, heaviest = p.expectation(f), values_at(f, trace.z), trace.log_weights.argmax()
    shapes, late = timeline.after(HISTOGRAMS), timeline.after(min(QUALITY, count // 2))
    weighted = kit.estimate_readout("weighted average of {formula}", "mean", mean, added, exact)
    unscaled = kit.estimate_readout("plain estimate (needs p's area)", "plain", plain, added, exact)
    return Scene(
        timeline,
        {
            "curves": picture.discs(),
            "weight": picture.weight_function(),
            "unweighted": picture.histogram(weighted=False),
            "weighted": picture.histogram(weighted=True),
        },
        grid=["curves curves"] * 5 + ["weight weight"] * 3 + ["unweighted weighted"] * 4,
        phone_grid=PHONE_GRID,
        opening=int(timeline.at("weigh")[0]),
        entrances={"unweighted": shapes, "weighted": shapes, "weight": late},
        stops=timeline.milestones("draws", HISTOGRAMS, max(count // 2, 2)),
        readouts=[
            weighted.since(timeline.after(AVERAGE)),
            kit.ess_readout("{ess:,.0f} of {finished:,}").since(late),
            Readout("largest weight's share", "{largest:.1%}").since(late),
            unscaled.since(late),
        ],
        fields={
            **picture.fields,
            "formula": in_words(f),
            "f": timeline.track(values),
            "ess": timeline.track(running_ess(trace.log_weights), "add"),
            "largest": timeline.track(running_largest_share(trace.log_weights), "add"),
            "claimed": trace.claimed(f).last,
            "unscaled": plain.last.scaled(np.exp(min(p.log_z, 300))),
            "heaviest": picture.weights[heaviest],
            "heaviest_z": trace.z[heaviest],
        },
        warning="" if trace.ess else NO_WEIGHT,
        samples={
            "z": trace.z,
            "log_weight": picture.log_weights,
            "f": values,
            "weight": picture.weights,
        },
        code=[sc.importance_sample, draw_and_weigh, ImportanceTrace.expectation],
        turns=lambda: _turns(picture, values, mean.value),
    )


def _turns(picture: Picture, values: Floats, means: Floats) -> Iterator[Turn]:
    for draw, step in enumerate(picture.timeline.starts[:20].tolist()):
        p, q = (value_at(picture.fields[name], step) for name in "pq")
        yield Turn(step, step + 1, importance_weight(p, q, picture.weights[draw]))
        if 1 <= draw < 5:
            so_far = values[: draw + 1], picture.weights[: draw + 1]
            if abs(np.dot(*so_far)) > 0.1 * np.dot(*np.abs(so_far)):  # Else rounding would decide.
                yield Turn(step + 1, step + 2, weighted_average(*so_far, means[draw]))


def handles(settings: Settings, scene: Scene) -> kit.Handles:
    return {"curves": curve_handles(settings, settings.p.log_z, 0)}


VIEW = kit.View(
    id="weights",
    tagline="We want an average over a curve, the **target p**, but can only draw numbers z from "
    "an easy one, the **proposal q**. So we keep every draw, and give it a **weight w** that makes "
    "up for drawing from the wrong curve.",
    settings=Settings,
    run=run,
    draw=draw,
    caveat=Settings.range_note,
    handles=handles,
    why=r"""
        If $q$ draws a place half as often as $p$ would, each draw there must count double. Then
        every place has its fair share of the total.

        We want $E_p[f]$, the mean of a function $f(z)$ under the **target** $p$, but draw from a
        **proposal** $q$. The **weight** $w = p/q$ makes up the difference:

        $$
        E_p[f] = \int f(z)\,\frac{p(z)}{q(z)}\,q(z)\,dz = E_q[w f].
        $$

        - The **plain** estimate averages $w f$ over the $N$ draws. It is right on average
          (*unbiased*), but needs $p$
          scaled to area 1, as it is in the picture.
        - The weighted average, or **self-normalised** estimate, divides by $\sum w$ instead of
          $N$. Any constant in $p$ cancels, so it is the one to use when the area is unknown. Its
          small bias vanishes as $N$ grows.

        The **effective sample size** is $\text{ESS} = (\sum w)^2 / \sum w^2$. It is $N$ when all
        weights are equal, and 1 when one draw has all the weight. Here it is {ess:,.0f} of {n:,}.
    """,
    fails="""
        - **$q$ must cover $p$.** Where $q$ is zero no draw lands, and no weight makes up for it.
        - **Thin tails** in $q$ give rare, huge weights. Their variance can be infinite, and then
          [the usual error bar lies](importance?experiment=narrow).
        - **A high ESS proves nothing.** It describes the draws that were made, and cannot see a
          mode that none of them reached.
        - **In many dimensions** [a few draws take all the weight](importance?experiment=dimension).

        This page knows $p$ exactly, so it can work out how many draws an error bar needs, and gives
        none before that. In real use nothing warns you.
    """,
)
