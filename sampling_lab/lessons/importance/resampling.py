"""Weighted draws become equal ones, by two schemes side by side."""

from dataclasses import dataclass, replace

import numpy as np

import sampling_core as sc
from sampling_core import resampling
from sampling_core.densities.inputs import Distribution
from sampling_core.randomness import streams
from sampling_core.resampling import Resampled
from sampling_core.type_aliases import Floats
from sampling_lab import kit
from sampling_lab.kit.one_dimension.choices import TargetAndProposal
from sampling_lab.kit.one_dimension.drawing import Window
from sampling_lab.kit.one_dimension.handles import curve_handles
from sampling_lab.kit.weight_bar import pointers, weight_bar
from sampling_lab.scene import (
    Axis,
    Mark,
    Panel,
    Phase,
    Points,
    Readout,
    Scene,
    Text,
    Timeline,
    Track,
)

FEW = 20
SCHEMES = {"multinomial": (1, "chain3", "random"), "systematic": (-1, "chain1", "a comb")}
PHASES = {
    "start": Phase("", "Each disc is a draw from q, and its area is its weight."),
    "lay": Phase(
        "lay the weights end to end",
        "Each draw gets a piece of the bar, as long as its share of the weight.",
        stop="The bar",
    ),
    "multinomial": Phase(
        "place N pointers",
        "Multinomial, above the bar: {draws:,} uniform numbers, each a pointer of its own.",
        stop="Random",
    ),
    "systematic": Phase(
        "place N pointers",
        "Systematic, below: a comb with teeth 1/{draws:,} apart. One uniform number shifts it.",
        stop="The comb",
    ),
    "copy": Phase(
        "copy the draw under each",
        "Pointer {n:,} from the left. Above, at {multinomial_at:.3f}, it copies draw "
        "{multinomial_pick:,}. Below, at {systematic_at:.3f}, it copies draw {systematic_pick:,}.",
        stop="Copy",
    ),
}


@dataclass(frozen=True)
class Settings(TargetAndProposal):
    equal: bool = kit.switch("Make the weights equal", help="Then the draws stand for q, not p.")
    draws: int = kit.ladder("Draws N", 12, [5, 8, 12, 20, 50, 100, 200, 500, 1000])
    seed: int = kit.random_seed()


@dataclass(frozen=True)
class Resampling:
    p: sc.Density
    q: Distribution
    z: Floats
    weights: resampling.Weights
    picks: dict[str, Resampled]


def run(settings: Settings) -> Resampling:
    p, q, (for_draws, for_picks) = settings.p, settings.q, streams(settings.seed, 2)
    drawn = sc.importance_sample(p, q, settings.draws, rng=for_draws)
    order = drawn.z.argsort()  # So the bar has them in the order of the picture.
    weights = resampling.Weights(np.where(settings.equal, 0, drawn.log_weights[order]))
    picks = {name: sc.resample(weights, scheme=name, rng=for_picks) for name in SCHEMES}
    return Resampling(p, q, drawn.z[order], weights, picks)


def draw(trace: Resampling) -> Scene:
    z, shares, n = trace.z, trace.weights.shares, len(trace.z)
    is_few, window = n <= FEW, _window(trace)
    opening = [(1, phase, 0) for phase in ("lay", *SCHEMES)]
    timeline = Timeline.of(PHASES, opening + [(i + 1, "copy", 0) for i in range(n)])
    copied, expected = timeline.at("copy"), resampling.expected_distinct(shares, n)
    size = float(np.clip(75 / n**0.5, 4, 22))
    bar: list[Mark] = [*weight_bar(shares, "target", born=1)]
    panels, readouts, fields = {"discs": _discs(trace, window, size)}, [], dict[str, Track]()
    tallest = max(np.bincount(picks.parents).max() for picks in trace.picks.values())
    for name, (side, color, nickname) in SCHEMES.items():
        parents, places = trace.picks[name]
        storey = np.arange(n) - parents.searchsorted(parents)
        lost, born = np.setdiff1d(range(n), parents), int(timeline.at(name)[0])
        arrows = pointers(places, side, color=color, born=born, width=2 if is_few else 0.5)
        bar += [
            arrows if n <= 5 * FEW else replace(arrows, arrow=False, opacity=0.5),
            pointers(timeline.track(places, "copy"), side, color="active", width=4),
            Text(
                0,
                3.6 * side,
                f"{name}: {nickname}",
                color=color,
                align="left",
                born=born,
                bold=True,
            ),
        ]
        copies: list[Mark] = [
            Points(z[lost], 0.3, symbol="cross", color="rejected", size=size / 2, born=copied[-1]),
            Points(z[parents], storey + 1, color=color, size=0.8 * size, born=copied, opacity=0.7),
        ]
        if is_few:
            names = (parents + 1).astype(str)
            copies.append(Text(z[parents], storey + 1, names, size=12, color="paper", born=copied))
        y = Axis(0, max(tallest, 4) + 0.8, ticks=False)
        panels[name] = Panel(copies, window.axis(), y, f"{name.title()}: copies, ✕ lost")
        value = f"{{{name}:,}} of {n:,}"
        survivors = Readout(
            f"{name}: different draws kept", value, f"{expected[name]:,.1f}", "on average"
        )
        readouts.append(survivors.since(int(copied[0])))
        fields |= {
            name: timeline.track((storey == 0).cumsum(), "copy"),
            f"{name}_at": timeline.track(places),
            f"{name}_pick": timeline.track(parents + 1),
        }
    panels["bar"] = Panel(bar, Axis(-0.01, 1.01, ticks=False), Axis(-4.4, 4.4, ticks=False))
    grid = ["discs discs"] * 5 + ["bar bar"] * 3 + ["multinomial systematic"] * 4
    return Scene(
        timeline,
        panels,
        grid=grid,
        phone_grid=grid,
        entrances={"bar": 1} | dict.fromkeys(SCHEMES, int(copied[0])),
        readouts=[kit.ess_readout(f"{trace.weights.ess:,.1f} of {n:,}"), *readouts],
        fields={**fields, "draws": n},
        samples={"z": z, "share of the weight": shares}
        | {f"{k} copies": np.bincount(v.parents, minlength=n) for k, v in trace.picks.items()},
        code=[resampling.multinomial, resampling.systematic, resampling.borders],
    )


def _window(trace: Resampling) -> Window:
    """A few draws must all be in sight, unless one is very far out."""
    usual = Window.around(trace.p, trace.q)
    (low, high), reach = usual.span, usual.width * (len(trace.z) <= FEW) / 2
    ends = np.clip([trace.z[0] - reach / 10, trace.z[-1] + reach / 10], low - reach, high + reach)
    return Window.between(trace.p, trace.q, min(low, ends[0]), max(high, ends[1]))


def _discs(trace: Resampling, window: Window, size: float) -> Panel:
    """A disc of the average weight has the given size."""
    n, top = len(trace.z), window.density_axis(*window.densities).end
    depths = -top * (0.15 + 0.65 * kit.scattered(range(n)))
    sizes = np.clip(size * np.sqrt(n * trace.weights.shares), 2, 60)
    marks: list[Mark] = [
        *window.curves(*window.densities),
        Points(trace.z, depths, size=sizes, color="target", opacity=0.4),
    ]
    if n <= FEW:
        marks.append(Text(trace.z, depths, [str(i + 1) for i in range(n)], size=13))
    y = Axis(-top, top / 1.1, ticks=False)
    return Panel(marks, window.axis(), y, "Each disc is a draw z; its area is its weight")


def handles(settings: Settings, scene: Scene) -> kit.Handles:
    return {"discs": curve_handles(settings, settings.p.log_z, 0)}


VIEW = kit.View(
    id="resampling",
    tagline="Weighted draws are awkward to go on with. **Resampling** turns them into equal ones: "
    "it copies the heavy draws, and drops the light.",
    settings=Settings,
    run=run,
    draw=draw,
    caveat=Settings.range_note,
    handles=handles,
    why=r"""
        A draw with the share $W$ of the weight has a piece of length $W$, so on average $N W$ of
        the $N$ pointers land on it. Counting copies then does what the weights did.

        - **Multinomial**: each pointer is [a draw from a table](monte-carlo?experiment=table). A
          draw is missed with the chance $(1 - W)^N$. If all are equal that is about $1/e$, or 37%.
        - **Systematic**: the pointers are $(u + i)/N$, for one $u$ and $i = 0, \dots, N - 1$. A
          draw gets $N W$ copies, rounded up or down. So it is the usual choice.

        A [particle filter](particles?experiment=by-hand) resamples after each observation.
    """,
    fails="""
        - **It adds no information**, only noise. For one estimate, use the weights as they are. It
          pays when the draws will move on, so that copies can part and go different ways.
        - **The copies are not independent.** Their weights are equal, but they are worth no more
          than the weighted draws were, so an error bar made from their number would lie.
        - It cannot bring back [a mode that was missed](importance?experiment=missed-mode).
    """,
)
