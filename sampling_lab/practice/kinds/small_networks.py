"""Networks with round numbers, and how they are shown on paper."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from numpy.random import Generator

import sampling_core as sc
from sampling_core.networks.evidence import Evidence
from sampling_core.networks.files.packed import pack
from sampling_core.networks.forward import table_row
from sampling_core.networks.samples import NetworkSamples
from sampling_core.type_aliases import Bools, Floats
from sampling_lab.kit.decisions import said
from sampling_lab.kit.networks.control import write_evidence
from sampling_lab.practice.exercise import GAP, lesson_run, one_of
from sampling_lab.scene import Given

STATES = ("yes", "no")
SHAPES = [("", "A", "A", "BC"), ("", "", "AB", "C"), ("", "A", "B", "B"), ("", "A", "AB", "C")]
"""The parents of A, B, C and D."""
INTRO = (
    "Each variable in this Bayesian network has the value yes or no. The tables give the "
    "probability of yes for each variable, given its parents."
)
RULE = (
    "You are given a uniform random number u for each variable that you sample. Set the variable "
    "to yes if u is below the variable's probability of yes, and to no otherwise."
)


def network(rng: Generator, shape: Sequence[str] = ()) -> sc.Network:
    nodes = []
    for name, parents in zip("ABCDEFG", shape or one_of(rng, SHAPES), strict=False):
        yes = rng.choice([1, 2, 3, 4, 6, 7, 8, 9], 2 ** len(parents), replace=False)
        table = np.column_stack([yes, 10 - yes]).reshape([2] * len(parents) + [2]) / 10
        nodes.append(sc.Node(name, STATES, tuple(parents), table))
    return sc.Network(nodes, "exercise")


def larger_network(rng: Generator) -> sc.Network:
    """Seven variables, each with one or two parents but for the first two."""
    earlier = [list("ABCDEFG"[:place]) for place in range(2, 7)]
    parents = [sorted(rng.choice(each, rng.integers(1, 3), replace=False)) for each in earlier]
    return network(rng, ["", "", *map("".join, parents)])


def tables(net: sc.Network) -> list[Given]:
    return [
        Given(
            [*node.parents, f"P({node.name} = yes)"],
            [
                [*given, said(row[0])]
                for given, row in zip(
                    product(STATES, repeat=len(node.parents)), node.rows, strict=True
                )
            ],
        )
        for node in net.nodes
    ]


def edges(net: sc.Network) -> str:
    return ", ".join(sorted(f"{p} → {node.name}" for node in net.nodes for p in node.parents))


def arrows(net: sc.Network) -> str:
    return f"A Bayesian network has the arrows {edges(net)}."


def observed(rng: Generator, names: str) -> dict[str, str]:
    return {name: one_of(rng, STATES) for name in names}


def listed(states: Evidence) -> str:
    return ", ".join(f"{name} = {state}" for name, state in states.items())


def one_pass(rng: Generator, evidence: Evidence) -> tuple[NetworkSamples, str]:
    settings = {"network": pack(network(rng)), "query": "A", "samples": 100}
    if evidence:
        settings |= {"view": "evidence", "evidence": write_evidence(evidence.items())}
        settings["method"] = "weighting"
    asked, watch = lesson_run(rng, "ancestral", settings)
    return asked.trace, watch


def first_draws(trace: NetworkSamples) -> tuple[Floats, Floats, Bools] | None:
    """For each variable: its u, its chance of yes, and whether it was drawn. None near a border."""
    net, sample = trace.net, trace.states[:, :1]
    u, is_drawn = trace.uniforms(1)[:, 0].round(2), ~np.isin(list(net), list(trace.evidence))
    yes = np.array([node.rows[table_row(net, v, sample)[0], 0] for v, node in enumerate(net.nodes)])
    is_clear = (abs(u - yes) > GAP) & (u > 0) & (u < 1)
    return (u, yes, is_drawn) if is_clear[is_drawn].all() else None


def sample_table(trace: NetworkSamples, count: int, *, weighted: bool = False) -> Given:
    weights = np.exp(trace.log_weights)
    cells = [
        [str(i + 1), *np.take(STATES, trace.states[:, i]).tolist(), *[said(weights[i])] * weighted]
        for i in range(count)
    ]
    return Given(["sample", *trace.net, *["weight"] * weighted], cells)
