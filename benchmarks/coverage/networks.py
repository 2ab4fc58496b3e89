"""Questions on Bayesian networks: built in, from bnlearn's repository, random, and traps."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

import sampling_core as sc
from benchmarks.coverage.tally import Family, Problem, looks, steps
from sampling_core.estimates import Running
from sampling_core.networks.evidence import Evidence
from sampling_core.networks.samples import NetworkSamples

SAMPLES, SWEEPS = 10_000, 300
BNLEARN = ("cancer", "survey", "sachs", "child", "alarm", "hepar2", "insurance", "win95pts")
COMMON = 0.02
"""A question is ordinary if its evidence and its state are both at least this likely."""


@dataclass(frozen=True)
class Question:
    net: sc.Network
    query: str
    state: str
    evidence: Evidence
    is_trap: bool = False


def yes_no(name: str, p_yes: ArrayLike, *parents: str) -> sc.Node:
    yes = np.asarray(p_yes, dtype=float)
    return sc.Node(name, ("yes", "no"), parents, np.stack([yes, 1 - yes], axis=-1))


def random_questions(net: sc.Network, count: int, rng: np.random.Generator) -> Iterator[Question]:
    """In half of them the evidence is a sample's. In the rest it is arbitrary, and often rare."""
    for asked in range(count):
        query, *seen = rng.permutation(len(net))[: rng.integers(1, min(len(net), 6))].tolist()
        sample = sc.ancestral_sample(net, n=1, rng=rng).states[:, 0]
        anyhow = [rng.integers(len(node.states)) for node in net.nodes]
        states = sample if asked % 2 else anyhow
        evidence = {net.nodes[v].name: net.nodes[v].states[states[v]] for v in seen}
        yield Question(net, net.nodes[query].name, net.nodes[query].states[anyhow[query]], evidence)


def built_in() -> Iterator[Question]:
    rng, burglary = np.random.default_rng(0), sc.example_network("burglary")
    yield Question(burglary, "Burglary", "yes", {"JohnCalls": "yes", "MaryCalls": "yes"})
    for name in sc.EXAMPLE_NETWORKS:
        yield from random_questions(sc.example_network(name), 8, rng)


def from_files(folder: Path) -> Iterator[Question]:
    rng = np.random.default_rng(1)
    for name in BNLEARN:
        yield from random_questions(sc.read_network(folder / f"{name}.bif"), 8, rng)


def generated() -> Iterator[Question]:
    """Tables from mild to nearly deterministic."""
    rng = np.random.default_rng(2)
    for evenness in (2, 1, 0.5, 0.2) * 4:
        nodes: list[sc.Node] = []
        for v in range(rng.integers(5, 16)):
            parents = [nodes[p] for p in rng.permutation(v)[: rng.integers(4)]]
            states = tuple("abc"[: rng.integers(2, 4)])
            table = rng.dirichlet([evenness] * len(states), [len(p.states) for p in parents])
            nodes.append(sc.Node(f"v{v}", states, tuple(p.name for p in parents), table))
        yield from random_questions(sc.Network(nodes, f"random {evenness}"), 3, rng)


def diagnosis(prior: float, tests: int, symptoms: int, reported: bool = False) -> Question:
    """Positive tests point to a rare disease, and its unseen symptoms hold a chain in place."""
    nodes = [yes_no("disease", prior)]
    nodes += [yes_no(f"test{i}", [0.99, 0.01], "disease") for i in range(tests)]
    nodes += [yes_no(f"symptom{i}", [0.99, 0.3], "disease") for i in range(symptoms)]
    if reported:  # Weak evidence below each symptom, so that none can be pruned.
        nodes += [yes_no(f"report{i}", [0.52, 0.48], f"symptom{i}") for i in range(symptoms)]
    evidence = {node.name: "yes" for node in nodes if node.name.startswith(("test", "report"))}
    name = f"disease {prior:g}, {tests} tests, {symptoms} symptoms" + ", reported" * reported
    return Question(sc.Network(nodes, name), "symptom0", "yes", evidence, is_trap=True)


def rare_heavy_weight(prior: float) -> Question:
    """Most of a rare state's posterior comes from a few of its samples, which weigh far more."""
    nodes = [yes_no("cause", prior), yes_no("alarm", [0.94, 0.001], "cause")]
    net = sc.Network([*nodes, yes_no("call", [0.97, 0.06], "alarm")], f"rare cause {prior:g}")
    return Question(net, "cause", "yes", {"call": "no"}, is_trap=True)


def hidden_cause(states: int, causes: int, bystanders: int) -> Question:
    """The disease is one state of many, or takes a coincidence, or is lost in a large network."""
    roots = [yes_no(f"cause{i}", 1e-5 ** (1 / causes)) for i in range(causes)]
    others = np.full(states - 1, 1 / (states - 1))
    table = np.tile(np.r_[0, others], (2,) * causes + (1,))
    table[(0,) * causes] = np.r_[1, 0 * others]
    names = tuple(map(str, range(states)))
    nodes = [*roots, sc.Node("disease", names, tuple(root.name for root in roots), table)]
    for node in diagnosis(0.5, tests=3, symptoms=25, reported=True).net.nodes[1:]:
        rows = node.table[[0] + [1] * (states - 1)] if "disease" in node.parents else node.table
        nodes.append(replace(node, table=rows))
    nodes += [yes_no(f"other{i}", 0.5) for i in range(bystanders)]
    nodes += [yes_no(f"echo{i}", [0.7, 0.3], f"other{i}") for i in range(bystanders)]
    evidence = {node.name: "yes" for node in nodes if node.name.startswith(("test", "report"))}
    name = f"{causes} causes, {states} states, {bystanders} bystanders"
    return Question(sc.Network(nodes, name), "symptom0", "yes", evidence, is_trap=True)


def long_chain(length: int) -> Question:
    """Much weak evidence. The heaviest possible weight is far beyond any that matters."""
    nodes = [yes_no("x0", 0.5)] + [yes_no(f"x{i + 1}", [0.7, 0.3], f"x{i}") for i in range(length)]
    signs = [yes_no(f"sign{i}", [0.6, 0.4], f"x{i}") for i in range(length)]
    evidence = {sign.name: sign.states[i % 3 == 0] for i, sign in enumerate(signs)}
    return Question(sc.Network(nodes + signs, f"chain of {length}"), "x0", "yes", evidence, True)


def traps() -> Iterator[Question]:
    for prior, tests in (1e-4, 3), (1e-4, 2), (1e-2, 1), (1e-2, 0), (1e-6, 3):
        for symptoms, reported in (3, False), (6, False), (9, True), (15, False), (25, True):
            yield diagnosis(prior, tests, symptoms, reported)
    yield from map(rare_heavy_weight, (3e-4, 1e-3, 3e-3, 1e-2))
    yield from (hidden_cause(20, 1, 0), hidden_cause(2, 3, 0), hidden_cause(2, 1, 50))
    yield long_chain(40)


def one_pass(sampler: Callable[..., NetworkSamples], q: Question, seed: int) -> Running:
    return looks(sampler(q.net, q.evidence, n=SAMPLES, rng=seed).running(q.query, q.state))


def gibbs(q: Question, seed: int) -> Running:
    chains = (64, 64, 64, 16, 256)[seed % 5] if q.is_trap else 64
    trace = sc.network_gibbs(q.net, q.evidence, sweeps=SWEEPS, chains=chains, rng=seed)
    return trace.running(q.query, q.state, steps(SWEEPS))


def problems(
    questions: Callable[[], Iterator[Question]], run: Callable[[Question, int], Running]
) -> Iterator[Problem]:
    for q in questions():
        # Impossible evidence has no answer, and Gibbs declines some networks outright.
        with suppress(sc.ImpossibleEvidence, sc.BlockTooLarge):
            exact = sc.exact_posterior(q.net, q.query, q.evidence)[q.state]
            run(q, 0)
            rarest = min(exact, 1 - exact, sc.evidence_probability(q.net, q.evidence))
            name = f"{q.net.name}: {q.query} = {q.state}, {len(q.evidence)} seen"
            yield Problem(name, exact, partial(run, q), rarest >= COMMON and not q.is_trap)


def families(folder: Path | None) -> Iterator[Family]:
    sources: dict[str, Callable[[], Iterator[Question]]] = {"built-in": built_in}
    if folder:
        sources["bnlearn"] = partial(from_files, folder)
    for source, questions in (sources | {"random": generated, "trap": traps}).items():
        for method, run, seeds in (
            ("Ancestral", partial(one_pass, sc.ancestral_sample), 200),
            ("Weighting", partial(one_pass, sc.likelihood_weighting), 200),
            ("Network Gibbs", gibbs, 50),
        ):
            yield Family(f"{method}, {source} networks", partial(problems, questions, run), seeds)
