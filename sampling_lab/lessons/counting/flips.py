"""The chain on independent sets, and how far it is from uniform."""

from dataclasses import dataclass

import numpy as np

import sampling_core as sc
from sampling_core.counting.flip_chain import FlipChain, FlipLaw
from sampling_lab import kit
from sampling_lab.kit.chains.readings import checkpoints
from sampling_lab.kit.chains.sweeps import turns
from sampling_lab.lessons.counting import flip_plots
from sampling_lab.lessons.counting.grid_picture import grid_panel
from sampling_lab.scene import Coded, Panel, Phase, Readout, Scene, Timeline, Track

SIDE = 4
OPENING, DETAILED = 6, 100
BATCH = 200
"""The moves that a late step stands for."""

PHASES = {
    "start": Phase("", "The chain starts from the empty set, which is always independent."),
    "pick": Phase("pick a vertex at random", "Move {n:,} picks the ringed vertex.", stop="Pick"),
    "flip": Phase(
        "flip it, if that is allowed",
        "The vertex is in the set, so it leaves.",
        when={
            "is_refused": "A neighbour is in the set, so the move is refused.",
            "joins": "No neighbour is in the set, so the vertex joins it.",
        },
        stop="Flip",
    ),
    "record": Phase(
        "record the set as a sample",
        "The set is recorded as sample {samples:,}.",
        when={
            "late": "After {n:,} moves, the {samples:,} samples hold {size:.2f} vertices "
            "on average.",
            "is_skipped": "The set did not change, and the broken sampler records nothing.",
            "is_refused": "The set did not change. It is recorded again, as sample {samples:,}.",
        },
        stop="Record",
    ),
}


@dataclass(frozen=True)
class Settings:
    moves: int = kit.ladder("Moves", 20_000, [2000, 5000, 10_000, 20_000, 50_000])
    skip: bool = kit.switch("Skip refused moves (broken)")
    seed: int = kit.random_seed()


def run(settings: Settings) -> FlipChain:
    edges, moves, skip = sc.grid_edges(SIDE), settings.moves, settings.skip
    return sc.flip_chain(SIDE**2, edges, steps=moves, rng=settings.seed, skip_refused=skip)


def draw(chain: FlipChain) -> Scene:
    moves, skip, exact = len(chain.picked), chain.skip_refused, flip_plots.exact_on(chain.graph)
    late = np.r_[BATCH:moves:BATCH, moves]
    timeline = Timeline.repeating(PHASES, min(DETAILED, moves)).then(
        late[late > DETAILED], "record"
    )
    shown, recorded, reveal = timeline.shown - 1, timeline.ends, timeline.after(DETAILED)

    sizes, refused = chain.sets.sum(axis=1), ~chain.allowed
    is_counted = (sizes[:, None] == np.arange(len(exact.sound.sizes))) & chain.recorded[:, None]
    tally = is_counted.cumsum(axis=0)[shown]
    samples = tally.sum(axis=1)  # never 0: the first move from the empty set is always allowed
    shares = Track(tally / samples[:, None], recorded)
    size = chain.running_size(checkpoints(int(samples[-1]), earliest=BATCH))[shown]
    distance_panel = flip_plots.frequency_panel if skip else flip_plots.distance_panel
    stops = {
        timeline.after(int(refused[:DETAILED].argmax()) + 1): "A refused move",
        **timeline.milestones("moves", DETAILED),
        **({timeline.after(exact.mixing): "Almost uniform"} if exact.mixing and not skip else {}),
    }
    return Scene(
        timeline,
        {
            "graph": _graph_panel(chain, timeline),
            "distance": distance_panel(exact, samples, recorded),
            "sizes": flip_plots.size_panel(exact, skip, shares, reveal),
        },
        grid=["graph " * 2 + "distance " * 3, "graph " * 2 + "sizes " * 3],
        phone_grid=["graph sizes", "distance distance"],
        opening=timeline.after(OPENING),
        stops=stops,
        readouts=[
            Readout("moves", "{n:,}"),
            Readout("refused", "{refused:.0%}"),
            kit.estimate_readout(
                "mean size of a sample", "size", size, recorded, exact.sound.mean_size
            ),
            *([kit.wrong_limit(f"{exact.broken.mean_size:.2f}", reveal)] if skip else []),
        ],
        fields={
            "joins": timeline.track(np.diff(sizes, prepend=0) > 0),
            "is_refused": timeline.track(refused),
            "is_skipped": timeline.track(~chain.recorded),
            "refused": Track(refused.cumsum()[shown] / timeline.shown, turns(timeline, "flip")),
            "samples": Track(samples, recorded),
            "sets": len(exact.sound.sets),
            "mixing": exact.mixing,
            "tolerance": flip_plots.TOLERANCE,
            "bias": exact.broken.limit_distance,
        },
        warning="Broken on purpose: a refused move gives no sample." if skip else "",
        samples={
            "vertex": chain.picked,
            "allowed": chain.allowed,
            "recorded": chain.recorded,
            "size": sizes,
        },
        code=[sc.flip_chain, sc.flip_law, FlipLaw.distances],
    )


def _graph_panel(chain: FlipChain, timeline: Timeline) -> Panel:
    """The set after each shown move. An early move rings its vertex, in red if it is refused."""
    early = np.arange(1, timeline.detailed)
    move = timeline.iteration[early] - 1
    is_red = ~chain.allowed[move] & timeline.has_reached("flip")[early]
    rings = np.zeros((timeline.detailed + 1, chain.graph.n_vertices), dtype=np.uint8)
    rings[early, chain.picked[move]] = 1 + is_red

    members = np.insert(chain.sets[timeline.shown - 1], 0, False, axis=0)
    color = Track(Coded(["paper", "target"], members), np.r_[0, turns(timeline, "flip")])
    ring = Track(Coded(["none", "active", "rejected"], rings))
    return grid_panel(chain.graph, "● is in the set", color=color, ring=ring)


VIEW = kit.View(
    id="flips",
    tagline="Walk at random over the independent sets: those in which no two vertices are joined.",
    settings=Settings,
    run=run,
    draw=draw,
    why=r"""
        The **total variation distance** between two distributions is the most that they disagree
        on the probability of any event. A **fully polynomial almost uniform sampler (FPAUS)**
        gets within distance $\varepsilon$ of uniform. Its time may grow only polynomially with the
        input's size and with $\ln(1/\varepsilon)$.

        A move from one set to another is exactly as likely as the move back, and every set can be
        reached, so the limit is uniform. The plotted distance is exact, worked out over all
        {sets:,} sets. It soon falls along a straight line on the log scale: that is the
        $\ln(1/\varepsilon)$.

        **For independent sets, an FPAUS gives an FPRAS**: a count to any relative error
        $\varepsilon$ in polynomial time. A sampler within distance $d$ of uniform shifts each ratio
        of the edge-by-edge count by at most $d$. The ratios are at least 3/4, so with $E$ edges a
        $d$ well below $\varepsilon/E$ does no harm, and it costs only a logarithm.
    """,
    fails="""
        The repeats matter. Without them a set is sampled in proportion to the moves that it
        allows. Sizes then also alternate between odd and even, so that chain never settles, and
        its plot shows the frequencies of the samples so far.

        Fast mixing on this grid proves nothing about other graphs. What is proven depends on the
        **degree**, the most neighbours that any vertex has:

        - **Up to 5**, approximate counting takes polynomial time (Weitz, 2006, without sampling).
          Chains that update one vertex at a time mix fast too (Anari, Liu and Oveis Gharan, 2020).
        - **From 6 on**, no FPRAS covers all such graphs unless NP = RP, that is, unless random
          algorithms solve every NP problem quickly (Sly, 2010).
    """,
)
