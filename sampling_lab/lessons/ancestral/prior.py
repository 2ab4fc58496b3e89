"""Ancestral sampling with no evidence."""

import contextlib
import math
from dataclasses import dataclass
from functools import partial

import numpy as np

import sampling_core as sc
from sampling_core.networks.samples import NetworkSamples
from sampling_lab import kit
from sampling_lab.kit.networks import control
from sampling_lab.kit.networks.answer import QUICK_FACTOR, Asked, Query, check_length
from sampling_lab.kit.networks.graph import nearest, short
from sampling_lab.kit.networks.handles import node_spots
from sampling_lab.lessons.ancestral import stage
from sampling_lab.lessons.ancestral.tables import node_table, stack
from sampling_lab.lessons.ancestral.walk import Walk
from sampling_lab.scene import Column, Panel, Phase, Readout, Scene, Shares, Sheet, Table, Track

MARGINALS = 8
PHASES = {
    "start": Phase(
        "", "Each node has a table, with one row for each way its parents can turn out."
    ),
    "select": stage.SELECT,
    "draw": stage.DRAW,
    "record": stage.record(
        "at the end, record the sample",
        "Sample {n:,} is complete: every variable has been drawn. It has {node} = {state}.",
    ),
}


@dataclass(frozen=True)
class Settings:
    network: sc.Network = control.network("sprinkler")
    query: str = control.query("WetGrass")
    samples: int = kit.ladder("Samples", 2_000, stage.SAMPLES)
    seed: int = kit.random_seed()


def run(settings: Settings) -> Asked[NetworkSamples]:
    net, n = settings.network, settings.samples
    check_length(n, len(net), "samples")
    trace = sc.ancestral_sample(net, n=n, rng=settings.seed, progress=kit.report_progress)
    return Asked(trace, settings.query)


def draw(asked: Asked[NetworkSamples]) -> Scene:
    walk, question = Walk(asked, PHASES), Query.asked(asked.trace.net, asked.query, {})
    counted, n = question.states[0], int(walk.counts[-1])
    running = asked.trace.running(asked.query, counted, walk.counts)
    hits = round(running.value[-1] * n)
    event = f"{short(asked.query)} = {short(counted)}"
    return stage.staged(
        walk,
        {"table": node_table(walk), "stack": stack(walk), "result": _marginals(walk, question)},
        [question.readout(running, walk.endings), Readout("samples", "{finished:,}")],
        {
            "ending": f"{event} in {hits:,} of {n:,} samples. That share is the estimate.",
            "variables": len(walk.net),
            "hits": hits,
            "expected_hits": question.truth * n,
        },
        question.declined,
    )


def _marginals(walk: Walk, question: Query) -> Panel:
    """A bar for the query's states, and for the first state of its neighbours."""
    net, states = walk.net, walk.trace.states
    others = nearest(net, question.query)[1 : 1 + MARGINALS - len(question.states)]
    rows = [(walk.query, net[question.query].state_index(state)) for state in question.states]
    rows = sorted(rows + [(variable, 0) for variable in others])
    hits = np.array([np.cumsum(states[v] == state)[walk.counts - 1] for v, state in rows])
    unknown = np.full(len(rows), np.nan)
    shares = Track(np.vstack([unknown, (hits / walk.counts).T]), np.r_[0, walk.endings])
    names = [f"{short(net.nodes[v].name)} = {short(net.nodes[v].states[s])}" for v, s in rows]
    exact = [_exact_share(net, net.nodes[v], state, question) for v, state in rows]
    columns: list[Column | Shares] = [
        Column("", names, align="right"),
        Shares("", shares, color="estimate", exact=exact),
        Column("", shares, format=question.format, align="right"),
    ]
    asked = min(place for place, (variable, _) in enumerate(rows) if variable == walk.query)
    return Panel([Table([Sheet("Share of samples. The tick is exact", columns)], lit=asked)])


def _exact_share(net: sc.Network, node: sc.Node, state: int, question: Query) -> float:
    if node.name == question.query:
        return question.exact[node.states[state]] if question.exact else math.nan
    with contextlib.suppress(sc.TooLargeForExact):
        return sc.exact_posterior(net, node.name, max_factor=QUICK_FACTOR // 5)[node.states[state]]
    return math.nan


VIEW = kit.View(
    id="prior",
    tagline="A **Bayesian network** gives each variable a table of chances that depend on its "
    "**parents**, whose arrows point at it. To find how likely something is, we make up many "
    "whole cases, or **samples**, by drawing each variable after its parents.",
    settings=Settings,
    run=run,
    draw=draw,
    handles=partial(node_spots, view="evidence"),
    heavy=lambda s: stage.is_slow(s.network, s.query, {}, s.samples),
    why=r"""
        A Bayesian network writes the probability of all its variables $x_1, \dots, x_M$ as a
        product, with one table for each variable:

        $$
        p(x_1, \dots, x_M) = \prod_{i=1}^{M} p(x_i \mid \text{parents of } x_i).
        $$

        The pass takes the variables in a *topological order*, which puts parents before their
        children. So the row that a variable needs is always known. That row is laid out as a bar
        from 0 to 1. A number $u$, uniform between 0 and 1, lands on each piece as often as the
        piece is long. The chance of a whole sample is the product of those lengths, which is
        exactly its probability.

        To estimate the probability of one state, count the samples that have it and ignore their
        other variables. The samples are independent, so the standard error after $N$ of them is
        $\sqrt{p(1-p)/N}$, where $p$ is that probability. The error after ± is a little wider,
        since a short run may by chance have met a rare state too seldom.

        One sample costs {variables:,} draws, one for each variable. That is linear in $M$, as
        long as the numbers of parents and states stay bounded.
    """,
    fails="""
        - **Rare states.** A state of probability 0.001 turns up about once in 1,000 samples. A
          short run may never see it, and then has no error bar to give.
        - **Evidence.** The pass draws from the prior. Once something is observed, most samples
          may contradict it. Then [reject them](ancestral?experiment=rejection), or
          [weigh](ancestral?experiment=weighting).
        - **The wrong order.** A child drawn before its parent has no row to use. Any topological
          order works.
        - **No arrows.** An undirected model has no parents to start from. In general it has no
          one-pass sampler, though a tree has one after message passing.
    """,
)
