"""A seeded slice of `make coverage`, and runs that fool the textbook's error bar."""

from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from scipy import stats

import sampling_core as sc
from benchmarks.coverage import chains, counting, densities, kernels, networks, particles
from benchmarks.coverage.tally import LEAST_HELD, MOST_FAR, Family, Problem, Tally, looks
from sampling_core.densities.pairing import Pairing
from sampling_core.estimates import claimed_weighted_mean

FAMILIES = [
    *densities.families(),
    *networks.families(None),
    *chains.families(),
    *kernels.families(),
    *counting.families(),
    *particles.families(),
]


def keeps_the_promise(tally):
    """A slice is too short to measure 92%, so it fails on what chance cannot explain.

    Looks at one run are not independent, so each look is tested on its own.
    """
    looks = range(-max(outcome.errors.shape[1] for outcome in tally.outcomes), 0)
    for distances in (tally.distances(slice(look, look + 1 or None)) for look in looks):
        for limit, allowed in (1.96, 1 - LEAST_HELD), (4, MOST_FAR):
            if stats.binom.sf((distances > limit).sum() - 1, len(distances), allowed) < 1e-4:
                return False
    return True


@pytest.mark.parametrize("family", FAMILIES, ids=lambda family: family.name)
@pytest.mark.slow
def test_stated_error_bars_hold(family):
    tally = Tally.of(family, seeds=family.seeds // 25)
    assert len(tally.distances()) >= 20
    assert keeps_the_promise(tally)
    assert not tally.stated < 0.9


@pytest.mark.slow
def test_stated_error_bars_hold_on_real_networks(shared):
    for family in networks.families(shared / "networks" / "bnlearn"):
        if "bnlearn" in family.name:
            some = replace(family, problems=lambda f=family: islice(f.problems(), 40))
            tally = Tally.of(some, seeds=family.seeds // 25)
            assert keeps_the_promise(tally) and tally.stated >= 0.9


def test_the_textbooks_error_bar_breaks_the_promise():
    q = networks.rare_heavy_weight(0.001)

    def run(seed):
        trace = sc.likelihood_weighting(q.net, q.evidence, n=10_000, rng=seed)
        return looks(claimed_weighted_mean(trace.states[0] == 0, trace.log_weights))

    exact = sc.exact_posterior(q.net, q.query, q.evidence)["yes"]
    tally = Tally.of(Family("textbook", lambda: [Problem("rare", exact, run)], 40))
    assert not keeps_the_promise(tally)
    assert "too many are far off" in tally.faults


def is_honest(running, exact):
    """At no step is a stated bar far off, and every other step has a reason."""
    assert np.array_equal(np.isnan(running.error), running.reasons != "")
    return not (abs(running.value - exact) > 4 * running.error).any()


@pytest.mark.parametrize("seed", range(5))
def test_a_rare_disease_that_no_sample_meets_gets_no_error_bar(seed):
    q = networks.diagnosis(1e-4, tests=3, symptoms=15)
    assert sc.exact_posterior(q.net, q.query, q.evidence)["yes"] == pytest.approx(0.982962)
    weighted = sc.likelihood_weighting(q.net, q.evidence, n=5000, rng=seed)
    assert (
        weighted.running(q.query, "yes").doubt
        == "too few samples with large weights have appeared so far"
    )
    gibbs = sc.network_gibbs(q.net, q.evidence, sweeps=300, rng=seed)
    assert is_honest(gibbs.running(q.query, "yes"), 0.982962)
    with pytest.raises(sc.NotConverged, match="pruned"):
        gibbs.posterior(q.query)
    part = q.net.pruned([q.query, *q.evidence])
    answer = sc.network_gibbs(part, q.evidence, sweeps=300, rng=seed).estimate(q.query)[0]
    assert abs(answer.value - 0.982962) < 4 * answer.error < 0.02


def test_weighting_that_has_not_met_a_burglary_gets_no_error_bar():
    net, calls = sc.example_network("burglary"), {"JohnCalls": "yes", "MaryCalls": "yes"}
    trace = sc.likelihood_weighting(net, calls, n=1000, rng=152)
    assert trace.estimate("Burglary")["yes"].value < 0.001
    assert (
        trace.estimate("Burglary")[0].withheld
        == "too few samples with large weights have appeared so far"
    )


def test_many_symptoms_of_one_cause_keep_their_error_bar():
    signs = [networks.yes_no(f"sign{i}", [0.6, 0.4], "cause") for i in range(60)]
    net = sc.Network([networks.yes_no("cause", 0.5), *signs])
    evidence = {sign.name: sign.states[i % 2] for i, sign in enumerate(signs)}
    answer = sc.likelihood_weighting(net, evidence, n=1000, rng=0).estimate("cause")[0]
    assert answer.error == pytest.approx(np.sqrt(0.25 / 1000), rel=0.02)


@pytest.mark.parametrize(
    ("target", "q", "f"),
    [("far-modes", stats.t(3, -5, 1), "z"), ("two-humps", stats.norm(0, 0.8), "z^2")],
)
def test_importance_is_judged_at_every_step(target, q, f):
    p = sc.TARGETS[target]
    for seed in (1, 2):
        trace = sc.importance_sample(p, q, 1000, rng=seed)
        assert is_honest(trace.running(f), p.expectation(f))
    assert not is_honest(trace.claimed(f), p.expectation(f))


def test_the_length_needed_for_a_rare_event_is_about_25_hits():
    pair = Pairing(sc.TARGETS["gaussian"], stats.norm())
    assert pair.scatter("z > 3").draws_needed * stats.norm.sf(3) == pytest.approx(25, rel=0.12)


@pytest.mark.parametrize("seed", range(4))
def test_the_counter_is_right_or_refuses_however_the_vertices_are_numbered(seed):
    vertices, edges = counting.hubs_and_triangles(18)
    if seed:
        edges = np.random.default_rng(seed).permutation(vertices)[np.array(edges)]
    assert sc.exact_independent_sets(vertices, edges) == 2**37 - 1
    try:
        count = sc.count_independent_sets(vertices, edges, n=10_000, rng=seed)
    except sc.InputError as refusal:
        assert "trapped" in str(refusal)
    else:
        assert abs(count.estimate - (2**37 - 1)) < 3 * count.standard_error


def test_a_dense_graph_too_wide_to_check_gets_no_error_bar(monkeypatch):
    monkeypatch.setattr("sampling_core.counting.graphs.MAX_EXACT_WORK", 10_000)
    graph = counting.random_graph(120, 10, seed=0)
    with pytest.raises(sc.InputError, match="too densely connected to check"):
        sc.count_independent_sets(*graph, n=200, rng=0)
    count = sc.count_independent_sets(*graph, n=200, rng=0, checked=False)
    assert count.estimate > 0 and np.isnan(count.interval).all()
    assert count.running.doubt == "the samples may have missed many of the independent sets"


@pytest.mark.parametrize("shape", [(20, 1, 0), (2, 3, 0), (2, 1, 150)])
def test_scouts_find_a_cause_however_well_it_is_hidden(shape):
    q = networks.hidden_cause(*shape)
    exact = sc.exact_posterior(q.net, q.query, q.evidence)["yes"]
    for seed in range(8):
        trace = sc.network_gibbs(q.net, q.evidence, sweeps=100, rng=seed)
        assert is_honest(trace.running(q.query, "yes", [20, 100]), exact)


def test_much_weak_evidence_keeps_a_tight_error_bar():
    q = networks.long_chain(40)
    trace = sc.likelihood_weighting(q.net, q.evidence, n=10_000, rng=0)
    textbook = claimed_weighted_mean(trace.states[0] == 0, trace.log_weights).last.error
    assert textbook < trace.standard_error("x0")["yes"] < 1.3 * textbook


def test_a_chain_allows_for_large_values_that_it_has_not_met():
    trace = sc.gibbs_sample(sc.CorrelatedGaussian(0.5), sweeps=1000, rng=0)
    assert trace.estimate(lambda z: z[..., 0] + 1000 * (z[..., 0] > 3.7)).withheld


def test_a_gap_in_q_matters_only_where_f_does():
    tail = sc.importance_sample(stats.norm(), stats.expon(4, 0.25), 2000, rng=0)
    plain = tail.estimate("z > 4", self_normalised=False)
    assert abs(plain.value - stats.norm.sf(4)) < 4 * plain.error
    assert tail.estimate("z > 4").withheld
    assert (
        tail.estimate("z > 3", self_normalised=False).withheld
        == "the proposal distribution q is zero in a region where the target is not"
    )
