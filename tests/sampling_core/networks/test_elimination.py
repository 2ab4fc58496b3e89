import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sampling_core as sc
from sampling_core.networks.grid import grid_network
from sampling_core.networks.orders import RULES
from tests.sampling_core.networks.builders import (
    faint_evidence,
    joint,
    random_network,
    shared_queries,
    yes_no,
)


@pytest.mark.parametrize(
    ("name", "query", "state", "evidence", "expected"),
    [
        ("sprinkler", "WetGrass", "yes", {}, 0.6471),
        ("sprinkler", "Rain", "yes", {"Sprinkler": "yes"}, 0.3),
        ("sprinkler", "Rain", "yes", {"Sprinkler": "yes", "WetGrass": "yes"}, 0.320388),
        ("burglary", "Burglary", "yes", {"JohnCalls": "yes", "MaryCalls": "yes"}, 0.284172),
        ("student", "Letter", "strong", {}, 0.502336),
        ("student", "Intelligence", "high", {"Grade": "C"}, 0.078947),
        ("student", "Intelligence", "high", {"Grade": "C", "SAT": "high"}, 0.578313),
        ("asia", "either", "yes", {}, 0.064828),
        ("asia", "lung", "yes", {"xray": "yes"}, 0.488711),
        ("asia", "lung", "no", {"lung": "no"}, 1),
    ],
)
def test_textbook_values(name, query, state, evidence, expected):
    posterior = sc.exact_posterior(sc.example_network(name), query, evidence)
    assert posterior[state] == pytest.approx(expected, abs=1e-6)


@given(st.integers(0, 10**6), st.sets(st.integers(1, 5), max_size=3))
def test_agrees_with_the_whole_joint(seed, seen):
    net = random_network(seed, size=6, zeros=0.3)
    evidence = {f"v{i}": net[f"v{i}"].states[-1] for i in seen}
    table = joint(net, evidence)
    assert sc.evidence_probability(net, evidence) == pytest.approx(table.sum())
    if table.sum() == 0:
        with pytest.raises(sc.ImpossibleEvidence, match="impossible"):
            sc.exact_posterior(net, "v0", evidence)
    else:
        expected = table.reshape(len(table), -1).sum(axis=1) / table.sum()
        assert list(sc.exact_posterior(net, "v0", evidence).values()) == pytest.approx(expected)


def test_agrees_with_other_programs(shared):
    for net, case in shared_queries(shared):
        evidence = case["evidence"]
        posterior = sc.exact_posterior(net, case["query"], evidence)
        assert posterior == pytest.approx(case["posterior"], abs=1e-6)
        assert sc.evidence_probability(net, evidence) == pytest.approx(case["p_evidence"], 1e-5)


def test_evidence_too_faint_for_a_float_is_not_impossible():
    net, evidence = faint_evidence()
    assert sc.exact_posterior(net, "cause", evidence)["yes"] == pytest.approx(2 / 3)
    expected = 399 * math.log(0.001) + math.log(0.0015)
    assert sc.log_evidence_probability(net, evidence) == pytest.approx(expected)


def dense_network(roots):
    """Every pair of roots has a child, so that observing the children ties all the roots."""
    nodes = [yes_no(f"r{i}", 0.5) for i in range(roots)]
    pairs = zip(*np.triu_indices(roots, 1), strict=True)
    nodes += [yes_no(f"c{i}-{j}", [[0.6, 0.4], [0.4, 0.6]], f"r{i}", f"r{j}") for i, j in pairs]
    return sc.Network(nodes), {node.name: "yes" for node in nodes[roots:]}


def test_declines_before_building_a_huge_factor():
    net, evidence = dense_network(40)
    assert sc.elimination_plan(net, "r0", evidence).largest_factor == 2**40
    with pytest.raises(sc.TooLargeForExact, match="10,000,000"):
        sc.exact_posterior(net, "r0", evidence)


def test_only_ancestors_count():
    net, _ = dense_network(40)
    assert sc.elimination_plan(net, "c0-1").largest_factor == 8


def test_a_long_chain_is_cheap():
    links = [yes_no(f"x{i}", [0.9, 0.3], f"x{i - 1}") for i in range(1, 2_000)]
    net = sc.Network([yes_no("x0", 0.5), *links])
    assert sc.exact_posterior(net, "x1999", max_factor=1_000)["yes"] == pytest.approx(0.75)


@pytest.mark.parametrize(
    ("query", "evidence", "message"),
    [
        ("lungs", {}, "no variable 'lungs'"),
        ("lung", {"x-ray": "yes"}, "no variable 'x-ray'"),
        ("lung", {"xray": True}, "no state True"),
        ("lung", ["xray"], "as a dict"),
    ],
)
def test_bad_questions_name_their_fault(query, evidence, message):
    with pytest.raises(sc.InputError, match=message):
        sc.exact_posterior(sc.example_network("asia"), query, evidence)


@pytest.mark.parametrize("seed", range(12))
def test_every_order_gives_the_answer_at_the_cost_that_the_sets_say(seed):
    net = random_network(seed, 7)
    query, seen, *hidden = np.random.default_rng(seed).permutation(list(net)).tolist()
    evidence = {seen: net[seen].states[0]}
    run = sc.eliminate(net, query, evidence, order=hidden)
    margin = np.einsum(joint(net, evidence), range(7), [net.index(query)])
    assert list(run.posterior.values()) == pytest.approx(margin / margin.sum())

    scopes, largest = [{*node.parents, node.name} - {seen} for node in net.nodes], 1
    for name in (name for name in hidden if len(net[name].states) > 1):
        joined = set().union(*(scope for scope in scopes if name in scope))
        scopes = [scope for scope in scopes if name not in scope] + [joined - {name}]
        largest = max(largest, np.prod([len(net[each].states) for each in joined]))
    assert run.largest_factor == largest
    for rule in RULES:
        other = sc.eliminate(net, query, evidence, hidden[:1], rule=rule, rng=seed)
        assert other.posterior == pytest.approx(run.posterior)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"order": ["lung"]}, "query variable"),
        ({"order": ["xray"]}, "observed"),
        ({"order": ["tub", "tub"]}, "twice"),
        ({"order": ["tb"]}, "tb"),
        ({"order": "tub"}, "list of variables"),
        ({"order": 3}, "list of variables"),
        ({"rule": "best"}, "least-fill"),
    ],
)
def test_a_bad_order_is_named(given, cause):
    with pytest.raises(sc.InputError, match=cause):
        sc.eliminate(sc.example_network("asia"), "lung", {"xray": "yes"}, **given)


def test_the_trace_keeps_only_a_corner_of_a_large_product():
    run = sc.eliminate(grid_network(12), "12,12", rule="parents-first")
    assert run.largest_factor == 2**13
    assert max(step.product.log_table.size for step in run.steps) == 256
    assert all(step.product.log_table.base is None for step in run.steps)
