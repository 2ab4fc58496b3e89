"""Counting a grid's independent sets, edge by edge."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

import sampling_core as sc
from sampling_core.counting.independent_sets import (
    SHOWN_EDGES,
    SHOWN_SAMPLES,
    IndependentSetCount,
    gibbs_sweeps,
)
from sampling_core.counting.product import Population
from sampling_core.type_aliases import Floats
from sampling_lab import kit
from sampling_lab.lessons.counting.edge_panels import counts_panel, ratios_panel, sample_panel
from sampling_lab.scene import Phase, Readout, Scene, Timeline, Track

EPSILON, DELTA = 0.1, 0.05

PHASES = {
    "start": Phase(
        "",
        "A set of vertices is independent if no edge joins two of them. "
        "With no edges, every set is.",
    ),
    "add": Phase(
        "add an edge",
        "Add edge {n}. We have {samples:,} random sets that were independent without it.",
        stop="Add an edge",
    ),
    "test": Phase(
        "drop sets that hold both ends",
        "Set {set} does not hold both ends of the new edge, so it is kept.",
        when={"dropped": "Set {set} holds both ends of the new edge, so it is dropped."},
        stop="Test a set",
    ),
    "multiply": Phase(
        "multiply by the share kept",
        "In all, {kept:,} of the {samples:,} sets are kept. Multiply the count by {ratio:.3f}.",
        stop="Multiply",
    ),
    "refill": Phase(
        "copy the kept; run the chain",
        "Copies replace the dropped sets. A Markov chain then changes them all, vertex by vertex.",
        when={"last": "Every edge is in. The count is the number of subsets times all {n} ratios."},
        stop="Run the chain",
    ),
}
ONE_EDGE = ["add", *["test"] * SHOWN_SAMPLES, "multiply", "refill"]
"""A few samples are tested in view, and then the rest at once."""


@dataclass(frozen=True)
class Settings:
    side: int = kit.slider("Side of the grid", 4, 2, 8)
    samples: int = kit.ladder("Samples per ratio", 2000, [100, 500, 2000, 10_000, 100_000])
    seed: int = kit.random_seed()


def run(settings: Settings) -> IndependentSetCount:
    vertices, edges = settings.side**2, sc.grid_edges(settings.side)
    return sc.count_independent_sets(
        vertices, edges, n=settings.samples, rng=settings.seed, progress=kit.report_progress
    )


@lru_cache(maxsize=16)
def _exact_counts(graph: sc.Graph) -> Floats:
    """With none, one, two, … of the edges."""
    firsts = [graph.edges[:k] for k in range(len(graph.edges) + 1)]
    return np.array([sc.exact_independent_sets(graph.n_vertices, each) for each in firsts], float)


def draw(trace: IndependentSetCount) -> Scene:
    graph, ratios, edges = sc.Graph(len(trace.example), trace.edges), trace.ratios, len(trace.edges)
    if not 1 <= edges <= SHOWN_EDGES:
        raise sc.InputError(f"To draw a count, use a graph with 1 to {SHOWN_EDGES} edges.")
    exact, timeline = _exact_counts(graph), Timeline.repeating(PHASES, edges, ONE_EDGE)
    exact_ratios, multiplied = exact[1:] / exact[:-1], timeline.at("multiply")
    pairs = zip(trace.shown, trace.edges, strict=True)
    dropped = np.array([sets[:, u] & sets[:, v] for sets, (u, v) in pairs])
    # Ratios within ε/(2E) each, each failing with at most δ/E, multiply to within ε.
    proof = sc.Guarantee(EPSILON / (2 * edges), DELTA / edges, mu=0.75)
    return Scene(
        timeline,
        {
            "graph": sample_panel(trace, graph, dropped, timeline),
            "ratios": ratios_panel(ratios, exact_ratios, timeline),
            "counts": counts_panel(trace.products, exact, timeline),
        },
        grid=["graph ratios", "graph counts"],
        phone_grid=["graph"] * 4 + ["ratios"] * 3 + ["counts"] * 3,
        opening=timeline.after(min(2, edges - 1)) + 1,
        stops={timeline.after(edges // 2): "Every row joined"},
        readouts=[
            Readout("edges", "{added} of {edges}"),
            Readout("share kept", "{ratio:.3f}", "{exact_ratio:.3f}"),
            kit.estimate_readout("independent sets", "count", trace.running, multiplied, exact[1:]),
        ],
        fields={
            "edges": edges,
            "samples": trace.n,
            "added": Track(timeline.iteration),
            "set": Track(timeline.part),
            "dropped": Track(dropped.ravel(), timeline.at("test")),
            "kept": timeline.track((trace.n * ratios).round().astype(int), "multiply"),
            "ratio": timeline.fresh(ratios, "multiply"),
            "exact_ratio": timeline.track(exact_ratios),
            "off": abs(trace.estimate / exact[-1] - 1),
            "one_in": exact[0] / exact[-1],
            "lowest": ratios.min(),
            "highest": ratios.max(),
            "proven": proof.chernoff_samples,
            "epsilon": EPSILON,
            "delta": DELTA,
        },
        samples={"edge": timeline.shown, "ratio": ratios, "exact_ratio": exact_ratios},
        code=[sc.count_independent_sets, gibbs_sweeps, Population.narrow],
    )


VIEW = kit.View(
    id="edges",
    tagline="A set of vertices is independent if no two are joined. Count them, edge by edge.",
    settings=Settings,
    run=run,
    draw=draw,
    heavy=lambda settings: settings.side > 6 or settings.samples > 10_000,
    why=r"""
        With $V$ vertices and no edges there are $2^V$ independent sets. Add the edges one by one.
        Of the sets that are independent before edge $i$ is added, let $r_i$ be the share that still
        are after it. With $E$ edges,

        $$
        \text{count} = 2^V\, r_1\, r_2 \cdots r_E
        $$

        Every $r_i$ is at least 3/4. A set that holds both ends of the new edge has three relatives
        that survive: take out one end, the other, or both. So a sampler of independent sets can
        estimate each ratio, and **sampling gives counting**.

        The samples come from a Markov chain: each vertex in turn tosses a coin to be in the set,
        unless a neighbour is in it. The exact counts come from another method, only to compare.
    """,
    fails=r"""
        **What is proven.** To be within a share $\varepsilon$ of the count in all but a share
        $\delta$ of runs, estimate each ratio to a relative error of $\varepsilon/(2E)$, failing
        with probability at most $\delta/E$. For $\varepsilon$ = {epsilon} and $\delta$ = {delta},
        Chernoff asks here for {proven:,} independent, uniform samples per ratio. That is polynomial
        in $E$, but large.

        **What we do.** We use {samples:,} per ratio, and pass them on from edge to edge. The error
        bar is measured from the run, and allows for copies being alike. It is no guarantee.

        The proof needs a fast sampler. There is one while no vertex has more than 5 neighbours.
        [The almost uniform sampler](counting?experiment=almost-uniform) says more.
    """,
)
