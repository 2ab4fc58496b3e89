"""A rare event: drawing from p itself, against a proposal that is moved onto the event."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from sampling_core.densities.importance import ImportanceTrace, claims_after, draw_and_weigh
from sampling_core.densities.pairing import Pairing
from sampling_core.densities.rare_event import RareEventRuns, rare_event_runs
from sampling_core.type_aliases import Floats
from sampling_lab import kit
from sampling_lab.kit.one_dimension.drawing import Window
from sampling_lab.scene import (
    Axis,
    Bars,
    Knob,
    Mark,
    Panel,
    Path,
    Phase,
    Points,
    Readout,
    Scene,
    Segments,
    Timeline,
    Track,
    label,
)

RUNS, DRAWS = 30, 10_000
GRID = ["curves curves", "direct shifted", "direct shifted"]

PHASES = {
    "start": Phase(
        "",
        "We want the probability that z > {t} under p. We will make {runs} runs that sample from "
        "p, and {runs} runs that sample from q.",
    ),
    # A step here covers many draws, so it always rests on the last line.
    "draw": Phase("in each run, sample z from q", ""),
    "weigh": Phase("give it the weight w = p(z) / q(z)", ""),
    "add": Phase(
        "sum the weights where z > t; divide by N",
        "Each run now has {n:,} samples. In {blind} of the {runs} runs that sample from p, no "
        "sample has z > {t}.",
    ),
}


@dataclass(frozen=True)
class Settings:
    threshold: float = kit.slider("Threshold t of the event z > t", 4, 1.0, 5.0, 0.1)
    centre: float = kit.slider("Centre of q", 4, 0.0, 8.0, 0.1)
    seed: int = kit.random_seed()


def run(settings: Settings) -> RareEventRuns:
    q = stats.norm(settings.centre)
    return rare_event_runs(settings.threshold, q, n=DRAWS, runs=RUNS, rng=settings.seed)


def draw(trace: RareEventRuns) -> Scene:
    pair, event, (runs, length) = trace.weighted[0].pair, trace.weighted[0].f, trace.hits.shape
    counts = np.unique(np.ceil(np.arange(1, 101) * length / 100).astype(int))
    timeline = Timeline.of(PHASES, []).then(counts, "add")
    steps, exact = timeline.starts, pair.target.expectation(event)

    direct = trace.hits.cumsum(axis=1)[:, counts - 1] / counts
    shifted = claims_after(trace.weighted, counts, self_normalised=False)
    one = pair.judged(shifted[0], event, counts, self_normalised=False)
    shifted_sd = pair.standard_error(event, 1, self_normalised=False)

    def typical_error(estimates: Floats) -> Track:
        return Track(np.sqrt(np.mean((estimates / exact - 1) ** 2, axis=0)), steps)

    blind = (direct == 0).sum(axis=0)
    tally = Track([f"{count} runs estimate 0" if count > 1 else "" for count in blind], steps)
    at_zero = label(timeline.fields["n"], 0, tally, "target", align="right", side="below")
    top = float(np.clip(3.3 / (length * exact), 2, 12))  # Room for a run with three hits.
    return Scene(
        timeline,
        {
            "curves": _curves(pair, trace.threshold),
            "direct": _runs(timeline, direct / exact, top, "target", "Sampling from p", at_zero),
            "shifted": _runs(
                timeline, shifted.value / exact, top, "proposal", "Sampling from q, with weights"
            ),
        },
        grid=GRID,
        phone_grid=GRID,
        entrances={"direct": 1, "shifted": 1},
        stops=timeline.milestones("samples", length // 10, length // 4, length // 2),
        readouts=[
            kit.estimate_readout("estimate from one run with q", "chance", one, steps, exact),
            Readout(
                "relative error, sampling from p",
                "{direct:,.0%}",
                "{direct_exact:,.0%}",
                "in theory",
                name="direct_error",
            ),
            Readout(
                "relative error, sampling from q",
                "{shifted:,.1%}",
                "{shifted_exact:,.1%}",
                "in theory",
                name="shifted_error",
            ),
        ],
        fields={
            "t": f"{trace.threshold:g}",
            "runs": runs,
            "blind": Track(blind, steps),
            "chance_of_no_hit": (1 - exact) ** length,
            "direct": typical_error(direct),
            "shifted": typical_error(shifted.value),
            "direct_exact": Track(np.sqrt((1 - exact) / exact / counts), steps),
            "shifted_exact": Track(shifted_sd / exact / np.sqrt(counts), steps),
        },
        samples={"from_p": direct[:, -1], "from_q": shifted.value[:, -1]},
        code=[rare_event_runs, draw_and_weigh, ImportanceTrace.claimed],
    )


def handles(settings: Settings, scene: Scene) -> kit.Handles:
    t, centre = (kit.notches(settings, name) for name in ("threshold", "centre"))
    return {
        "curves": [
            Knob("threshold", "t", settings.threshold, 0.1, across=t, color="evidence"),
            Knob("centre", "centre", settings.centre, 0.4, across=centre, color="proposal"),
        ]
    }


def _curves(pair: Pairing, t: float) -> Panel:
    right = max(8, t + 2, pair.proposal.median() + 3)
    window = Window(pair.target, pair.proposal, np.linspace(-4, right, 200))
    marks: list[Mark] = [
        Bars(t, 0, np.inf, np.inf, color="evidence", opacity=0.13),
        label(right, 0.46, f"the event z > {t:g} ", "evidence", align="right"),
        *window.curves(*window.densities),
    ]
    return Panel(marks, window.axis(), Axis(0, 1.3 * np.max(window.densities), ticks=False))


def _runs(
    timeline: Timeline, ratios: Floats, top: float, color: str, title: str, *remarks: Mark
) -> Panel:
    steps, length = timeline.starts, int(timeline.shown[-1])
    marks = [
        Path(timeline.shown, ratios, born=steps, color=color, width=1.5, opacity=0.5),
        Points(timeline.fields["n"], Track(ratios.T, steps), color=color, size=7, opacity=0.6),
        Segments(0, 1, length, 1, color="exact", dash=True, width=1.5),
        label(length * 0.8, 1 + top / 40, "exact", "exact"),
        *remarks,
    ]
    x = Axis(
        0,
        1.04 * length,
        "number of samples N",
        ticks={n: f"{n:,}" for n in (0, length // 2, length)},
    )
    return Panel(marks, x, Axis(-top / 9, top, "estimate ÷ exact value"), title)


VIEW = kit.View(
    id="rare",
    tagline="A variable z has the **target** distribution p. We want the probability that z is "
    "above a threshold t. One method is to sample from p, and count how often z > t. Another "
    "method samples from a **proposal distribution** q that is centred near t, and gives each "
    "sample an importance weight.",
    settings=Settings,
    run=run,
    draw=draw,
    handles=handles,
    shows="curves direct shifted direct_error shifted_error",
    why=r"""
        Under the standard Gaussian target $p$, the event $z > t$ has probability
        {chance_exact:.2e}. If we take {n:,} samples from $p$, the probability that the event never
        occurs is {chance_of_no_hit:.1%}.

        The proposal distribution $q$ is also a Gaussian. If we centre $q$ at $t$, then about half
        of its samples have $z > t$. We add up the weights $w = p/q$ of the samples with $z > t$,
        and divide by the total number of samples $N$. The result is the ordinary importance
        sampling estimate of the probability. This estimate is unbiased.

        Which $q$ is best? Let $f(z)$ be 1 if $z > t$, and 0 if $z \le t$. Then the probability that
        we want is the mean of $f$ under $p$. For any $f$, the ordinary estimate has the smallest
        variance when $q$ is proportional to $|f|\,p$. Here $|f|\,p$ is zero to the left of $t$, and
        equals $p$ to the right of $t$. So the best $q$ has the shape of $p$ where $z > t$, and is
        zero elsewhere.

        The relative error of a run is the error of its estimate, divided by the exact probability.
        This page combines the runs into one typical relative error. It squares each run's relative
        error, averages the squares, and takes the square root of that average.
    """,
    fails="""
        When a sample from $p$ is above the threshold $t$, it is usually only a little above $t$. So
        most of the probability of $z > t$ comes from values just above $t$. If you move $q$ far to
        the right of $t$, then $q$ rarely produces these values, and the estimate becomes less
        accurate.

        This experiment adds up the weights of the samples with $z > t$, and divides this sum by the
        number of samples. The result is the ordinary estimate, which needs the normalised density
        $p$. The self-normalised estimate divides the same sum by the total weight of all the
        samples. When $q$ is far from $p$, a sample from $q$ is rarely near the centre of $p$. But
        if a sample does land there, its weight $p/q$ is huge. So the total weight changes greatly
        from run to run, and the self-normalised estimate is inaccurate.

        A few huge weights also make the effective sample size (ESS) low. But the huge weights
        belong to samples with $z < t$, and the ordinary estimate leaves those samples out of its
        sum. So the ordinary estimate can be accurate even when the ESS is low.
    """,
)
