"""Why sample at all: the exact method's work on ever larger grids, beside forward sampling's."""

import math
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

import sampling_core as sc
from sampling_core.estimates import counted_share
from sampling_core.networks.grid import grid_network
from sampling_core.networks.orders import EliminationPlan
from sampling_core.networks.samples import NetworkSamples
from sampling_core.type_aliases import Bools, Ints
from sampling_lab import kit
from sampling_lab.scene import (
    Axis,
    Bars,
    Mark,
    Panel,
    Phase,
    Points,
    Readout,
    Scene,
    Segments,
    Timeline,
    Track,
)

SIDES = np.array([2, 3, 4, 5, 8, 12, 16, 20, 24, 30])
MOST_WORK = 2_000_000
"""Past this many table entries the page counts elimination's work without doing it."""

PHASES = {
    "start": Phase(
        "",
        "Each circle is a variable that is either on or off. Its probability of being on depends "
        "on the variable above it and the variable to its left, if it has these neighbours.",
    ),
    "grow": Phase(
        "make the grid larger",
        "The {side} × {side} grid has {variables} variables. We want the probability that the last "
        "variable, at the bottom right, is on.",
        stop="A larger grid",
    ),
    "exact": Phase(
        "exact: variable elimination",
        "Elimination must build a table with at least as many variables as one row of the grid. "
        "Its largest table has {joined} variables, each on or off, so that table has {largest:,} "
        "entries.",
        stop="The exact answer",
    ),
    "sampling": Phase(
        "estimate: ancestral sampling",
        "To make one sample of the grid, we sample each of the {variables} variables once. The "
        "picture shows one sample, with a filled circle for each variable that is on.",
        stop="A sample",
    ),
}


@dataclass(frozen=True)
class Settings:
    samples: int = kit.ladder("Number of samples", 1000, [100, 200, 500, 1000, 2000, 5000])
    seed: int = kit.random_seed()


@cache
def _largest_grid() -> sc.Network:
    """Each smaller grid is its top left corner: the ancestors of a variable on the diagonal."""
    return grid_network(int(SIDES[-1]))


@cache
def _elimination(side: int) -> tuple[EliminationPlan, float]:
    corner = f"{side},{side}"
    plan = sc.elimination_plan(_largest_grid(), corner)
    if plan.total_entries > MOST_WORK:
        return plan, math.nan
    return plan, sc.exact_posterior(_largest_grid(), corner)["on"]


def run(settings: Settings) -> NetworkSamples:
    return sc.ancestral_sample(_largest_grid(), n=settings.samples, rng=settings.seed)


def draw(trace: NetworkSamples) -> Scene:
    """From samples of the largest grid."""
    n, timeline = trace.states.shape[1], Timeline.repeating(PHASES, len(SIDES))
    on = trace.states.reshape(SIDES[-1], SIDES[-1], n) == 0
    hits, sampled = on[SIDES - 1, SIDES - 1].sum(axis=1), timeline.at("sampling")
    plans, exact = zip(*map(_elimination, SIDES.tolist()), strict=True)
    work, draws = np.array([plan.total_entries for plan in plans]), n * SIDES**2
    estimates = counted_share(hits, n)
    share = kit.estimate_readout("P(last variable is on)", "estimate", estimates, sampled, exact)
    exact_texts = ["too costly" if math.isnan(p) else f"{p:.3f}" for p in exact]
    return Scene(
        timeline,
        {"work": _work_panel(work, draws, timeline), "grid": _grid_panel(on[:, :, 0], timeline)},
        grid=["grid grid work work work"],
        phone_grid=["grid", "grid", "work", "work", "work"],
        opening=timeline.after(3),
        setup=["grid"],
        stops={int(sampled[np.argmax(work > draws)]): "Sampling is cheaper"},
        readouts=[
            Readout("factor entries for the exact answer", "{work:,}"),
            Readout("values generated for {samples:,} samples", "{draws:,}"),
            replace(share, exact=Track(exact_texts, sampled)),
        ],
        fields={
            "side": timeline.track(SIDES),
            "variables": timeline.track(SIDES**2),
            "joined": timeline.track([plan.width + 1 for plan in plans], "exact"),
            "largest": timeline.track([plan.largest_factor for plan in plans], "exact"),
            "work": timeline.track(work, "exact"),
            "draws": timeline.track(draws, "sampling"),
            "samples": n,
            "gigabytes": plans[-1].largest_factor * 8 / 1e9,
            "error": 0.5 / math.sqrt(n),
            "most_work": MOST_WORK,
        },
        samples={
            "side": SIDES,
            "factor entries": work,
            "sampled values": draws,
            "samples": np.full(len(hits), n),
            "samples with the last variable on": hits,
        },
        code=[sc.exact_posterior, sc.ancestral_sample],
    )


def _work_panel(work: Ints, draws: Ints, timeline: Timeline) -> Panel:
    marks: list[Mark] = []
    for method, cost, color, symbol in [
        ("exact", work, "exact", "square"),
        ("sampling", draws, "estimate", "dot"),
    ]:
        at = timeline.at(method)
        marks += [
            *kit.named_line(SIDES**2, cost, at, method, color, width=3, dash=method == "exact"),
            Points(SIDES**2, cost, born=at, color=color, symbol=symbol, size=10),
        ]
    across = Axis(3, 9 * SIDES[-1] ** 2, "number of variables", log=True)
    return Panel(
        marks, across, Axis(1, 30 * work[-1], "work (entries or sampled values)", log=True)
    )


def _grid_panel(on: Bools, timeline: Timeline) -> Panel:
    """Each grid in turn fills the unit square. Step 0 shows the first."""
    marks: list[Mark] = []
    is_summing, is_sampling = timeline.is_in("exact"), timeline.is_in("sampling")
    for number, side in enumerate(SIDES.tolist(), 1):
        row, column = np.divmod(np.arange(side * side), side)
        x, y, gap = (column + 0.5) / side, 1 - (row + 0.5) / side, 1 / side
        size, lit, middle = min(24, 100 / side), on[row, column], 1 - (side // 2) * gap
        now = np.maximum(timeline.iteration, 1) == number
        whole, summing, sampling = Track(now), Track(now & is_summing), Track(now & is_sampling)
        marks += [
            Bars(0, middle - gap, 1, middle, color="active", opacity=0.3, shown=summing),
            Points(x, y, symbol="ring", size=size, color="muted", shown=whole),
            Points(x[lit], y[lit], size=size, color="estimate", shown=sampling),
            Points(x[-1], y[-1], symbol="ring", size=size + 9, color="active", shown=whole),
        ]
        if side <= 5:
            tails, heads = np.column_stack([x, y])[np.transpose(sc.grid_edges(side))]
            start, end = (tails + share * (heads - tails) for share in (0.28, 0.72))
            marks.append(
                Segments(*start.T, *end.T, width=1.5, color="muted", arrow=True, shown=whole)
            )
    return Panel(marks, to_scale=True)


VIEW = kit.View(
    id="grids",
    tagline="Variable elimination calculates an exact probability in a Bayesian network by "
    "building tables of numbers. In some networks, these tables are too large for any computer. "
    "Here we compare the work of elimination with the work of sampling, on larger and larger grids "
    "of variables.",
    settings=Settings,
    run=run,
    draw=draw,
    why="""
        Variable elimination works with tables of numbers, called **factors**. It eliminates
        (removes) the variables from these factors, one at a time. To eliminate a variable, it
        multiplies all the factors that contain that variable, and adds over the variable's values.
        Here every variable has two values, so a product that contains $k$ variables is a table with
        $2^k$ entries.

        The size of the largest product depends on the order in which we eliminate the variables.
        Take the best order, and count the variables in its largest product. This number minus 1 is
        called the **treewidth** of the network.

        The work needed for the exact answer grows exponentially with the treewidth. If the
        variables are connected in a single line, each product needs only 2 variables, so the
        treewidth is 1. Even a line of a million variables is easy. A grid is hard, because its
        treewidth grows with the number of rows. For the {side} × {side} grid, the largest product
        has {joined} variables. At 8 bytes for each entry, this product would need {gigabytes:.0f}
        GB of memory. This page runs variable elimination only if it needs at most {most_work:,}
        entries in total. For larger grids, the page only reports how many entries would be needed.

        Ancestral sampling makes one sample by sampling each variable once, whatever the treewidth
        is. With {samples:,} samples, the standard error of an estimated probability is at most
        {error:.3f}, for a grid of any size.
    """,
    fails="""
        Sampling gives only an estimate. Variable elimination is exact, and on small grids it also
        needs less work than sampling.

        This example has no evidence (no variable is observed), so every sample is useful. Sampling
        is harder if the evidence is very improbable, or if we want to estimate a tiny probability.
        Then the number of samples that we need can also grow exponentially with the size of the
        network.
    """,
)
