"""One uniform number becomes a draw from a table."""

from dataclasses import dataclass
from string import ascii_uppercase
from urllib.parse import urlencode

import numpy as np

import sampling_core as sc
from sampling_core.densities.inverse import TableDraws
from sampling_core.resampling import borders, piece_under
from sampling_core.type_aliases import Floats
from sampling_lab import kit
from sampling_lab.kit.decisions import is_clear_of_borders, landing
from sampling_lab.kit.typed_numbers import read_numbers, written
from sampling_lab.lessons.monte_carlo.staircase import GRID, across_and_down, u_axis
from sampling_lab.scene import (
    Axis,
    Bars,
    Coded,
    Knob,
    Mark,
    Notches,
    Panel,
    Phase,
    Scene,
    Segments,
    Text,
    Timeline,
    Turn,
)

NAMES = ascii_uppercase[:10]
PHASES = {
    "start": Phase(
        "",
        "The cumulative distribution function (CDF) adds up the probabilities from left to right. "
        "At each outcome, the CDF jumps up by the probability of that outcome.",
    ),
    "u": Phase(
        "sample u uniformly between 0 and 1",
        "To make sample {n:,}, the computer generates the uniform random number u = {u:.3f}.",
        stop="Sample u",
    ),
    "across": Phase(
        "go across to a jump of the CDF",
        "We move to the right at the height u = {u:.3f}, and meet the CDF where it jumps from "
        "{low:.3f} to {high:.3f}.",
        stop="Across",
    ),
    "down": Phase(
        "go down to the outcome of that jump",
        "The number u = {u:.3f} is between {low:.3f} and {high:.3f}. The CDF jumps between these "
        "two heights at outcome {outcome}, so sample {n:,} is {outcome}.",
        stop="Down",
    ),
}


def read_weights(text: str) -> Floats:
    weights = np.array(read_numbers(text.replace(";", " ")))
    if not 2 <= len(weights) <= len(NAMES) or not weights.any():
        raise sc.InputError(
            f"Enter 2 to {len(NAMES)} numbers. At least one must be greater than 0."
        )
    return weights


@dataclass(frozen=True)
class Settings:
    weights: str = kit.typed(
        "Probabilities of A, B, …",
        "0.1 0.4 0.2 0.3",
        kit.checked_by(read_weights),
        help="The numbers are normalised: each number is divided by their sum.",
    )
    draws: int = kit.ladder("Number of samples N", 1000, [100, 200, 500, 1000, 2000])
    seed: int = kit.random_seed()


def run(settings: Settings) -> TableDraws:
    return sc.table_sample(read_weights(settings.weights), settings.draws, rng=settings.seed)


def draw(trace: TableDraws) -> Scene:
    chances, drawn, places = trace.chances, trace.samples, np.arange(len(trace.chances))
    names = list(NAMES[: len(places)]) if len(places) <= len(NAMES) else list(map(str, places))
    timeline, highs = Timeline.repeating(PHASES, len(drawn)), chances.cumsum()
    lows, likeliest = highs - chances, int(chances.argmax())
    counts = (drawn[:, None] == places).cumsum(axis=0)
    so_far = timeline.track(counts / timeline.shown[:, None], "down")
    stairs: list[Mark] = [
        Segments(np.r_[-np.inf, places], np.r_[0, highs], np.r_[places, np.inf], np.r_[0, highs],
                 color="target"),
        Segments(places, lows, places, highs, color="target", width=9),
        Text(places + 0.06, highs, [f"{x:.3g}" for x in highs], align="left", side="below"),
        *across_and_down(timeline, trace.u, drawn),
    ]  # fmt: skip
    bars: list[Mark] = [
        Bars(places - 0.3, 0, places + 0.3, so_far, color="kept", opacity=0.55),
        Bars(places - 0.3, 0, places + 0.3, chances, color="target", outline=True),
    ]
    x = Axis(-0.9, len(places) - 0.4, ticks=dict(enumerate(names)))
    share = sc.running_share(drawn == likeliest)
    return Scene(
        timeline,
        {
            "curve": Panel(stairs, x, u_axis(), "Cumulative distribution function (CDF)"),
            "draws": Panel(
                bars,
                x,
                Axis(0, 1.5 * chances.max()),
                "Probability (outline), fraction of samples (filled)",
            ),
        },
        grid=GRID,
        phone_grid=GRID,
        opening=timeline.after(1),
        stops=timeline.milestones("samples", 30),
        readouts=[
            kit.estimate_readout(
                f"fraction of samples that are {names[likeliest]}",
                "share",
                share,
                timeline.at("down"),
                chances.max(),
            )
        ],
        fields={
            "u": timeline.track(trace.u),
            "low": timeline.track(lows[drawn]),
            "high": timeline.track(highs[drawn]),
            "outcome": timeline.track(Coded(names, drawn)),
            "commonest": int(counts[-1].argmax()),
        },
        samples={"u": trace.u, "outcome": np.take(names, drawn)},
        code=[sc.table_sample, borders, piece_under],
        turns=lambda: (
            Turn(step, step + 2, landing("the outcome", names, chances, round(u, 3), outcome))
            for step, u, outcome in zip(timeline.starts.tolist(), trace.u, drawn, strict=True)
            if is_clear_of_borders(u, chances)
        ),
    )


def handles(settings: Settings, scene: Scene) -> kit.Handles:
    """As one chance is dragged, the others make room in proportion."""
    weights, knobs, heights = read_weights(settings.weights), [], np.arange(1, 20) / 20
    for place, name in enumerate(NAMES[: len(weights)]):
        is_it = np.arange(len(weights)) == place
        others = np.where(is_it, 0, weights if weights[~is_it].any() else 1)
        ends = ((1 - h) * others.cumsum() / others.sum() for h in heights)
        rests = (np.diff(each.round(3), prepend=0) for each in ends)  # So they still sum to 1.
        rows = (np.where(is_it, h, rest) for h, rest in zip(heights, rests, strict=True))
        up = Notches(heights, [urlencode({"weights": written(row)}) for row in rows])
        chance = weights[place] / weights.sum()
        knobs.append(
            Knob(
                "weights", f"probability of {name}", place, chance, up=up, color="target", label=""
            )
        )
    return {"draws": knobs}


VIEW = kit.View(
    id="table",
    tagline="A computer generates random numbers **u** that are uniform between 0 and 1. To turn u "
    "into one of the outcomes A, B, …, we use the **cumulative distribution function (CDF)**, "
    "which adds up the probabilities of the outcomes from left to right.",
    settings=Settings,
    run=run,
    draw=draw,
    handles=handles,
    why=r"""
        The number $u$ is uniform between 0 and 1. Take any interval between 0 and 1. The
        probability that $u$ falls in this interval equals the length of the interval.

        We give each outcome an interval whose length is the probability of that outcome. If the
        probabilities are $p_1, p_2, \dots$, the first interval goes from 0 to $p_1$, the second
        goes from $p_1$ to $p_1 + p_2$, and so on. The ends of the intervals are the values of the
        **cumulative distribution function (CDF)**. The sample is the first outcome at which the CDF
        is greater than $u$. This is the **inverse CDF method** for a discrete distribution.

        Later lessons use this method as one step of a larger algorithm, for example in
        [ancestral sampling](ancestral?experiment=parents-first) and in
        [resampling](importance?experiment=resampling).
    """,
    fails="""
        We must first list every outcome and add up the probabilities. Such a list is too long when
        there are many variables: 100 binary variables have about $10^{30}$ combinations of values.
        The methods in the other lessons make samples without listing all the outcomes.
    """,
)
