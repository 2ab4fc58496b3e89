import numpy as np
import pytest

import sampling_core as sc
from sampling_core.estimates import BROKEN
from tests.sampling_core.networks.builders import faint_evidence, fits, joint, random_network

SPRINKLER, BURGLARY, ASIA = map(sc.example_network, ["sprinkler", "burglary", "asia"])
SAMPLERS = [sc.ancestral_sample, sc.likelihood_weighting]
BOTH_CALL = {"JohnCalls": "yes", "MaryCalls": "yes"}
NETWORKS = [*map(sc.example_network, sc.EXAMPLE_NETWORKS), random_network(3, 7, zeros=0.2)]


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_every_decision_replays(sampler):
    net, clamps = sc.example_network("student"), sampler is sc.likelihood_weighting
    evidence = {"Grade": "B", "Letter": "weak"}
    trace = sampler(net, evidence, n=300, rng=0)
    uniforms = trace.uniforms(300)
    for i, sample in enumerate(trace.states.T):
        weight, faults = 1, []
        for v, node in enumerate(net.nodes):
            row = node.table[tuple(sample[net.index(parent)] for parent in node.parents)]
            if clamps and node.name in evidence:
                weight *= row[sample[v]]
            else:
                assert sample[v] == np.searchsorted(row.cumsum(), uniforms[v, i], "right")
            if evidence.get(node.name, node.states[sample[v]]) != node.states[sample[v]]:
                faults.append(v)
        assert trace.rejected_at[i] == min(faults, default=len(net))
        assert np.exp(trace.log_weights[i]) == pytest.approx(0 if faults else weight)
    assert trace.kept.all() == clamps


@pytest.mark.parametrize("net", NETWORKS, ids=lambda net: net.name)
def test_samples_fit_the_joint(net):
    assert fits(sc.ancestral_sample(net, n=100_000, rng=1).states, joint(net))


def test_a_child_drawn_before_its_parent_fails_the_fit():
    net = sc.example_network("sprinkler")
    net.nodes = net.nodes[::-1]
    net.index = [node.name for node in net.nodes].index
    assert not fits(sc.ancestral_sample(net, n=100_000, rng=1).states, joint(net))


def test_samples_are_independent():
    wet = sc.ancestral_sample(SPRINKLER, n=100_000, rng=2).states[-1]
    for lag in (1, 2, 25_000):
        assert abs(np.corrcoef(wet[lag:], wet[:-lag])[0, 1]) < 4 / np.sqrt(len(wet) - lag)


def test_kept_samples_fit_the_posterior_and_clamped_ones_do_not():
    evidence = {"Sprinkler": "yes"}
    rejection = sc.ancestral_sample(SPRINKLER, evidence, n=100_000, rng=3)
    assert fits(rejection.states[:, rejection.kept], joint(SPRINKLER, evidence))
    clamped = sc.likelihood_weighting(SPRINKLER, evidence, n=100_000, rng=3)
    assert not fits(clamped.states, joint(SPRINKLER, evidence))
    assert abs(clamped.posterior("Rain")["yes"] - 0.3) < 4 * clamped.standard_error("Rain")["yes"]
    broken = clamped.without_weights().estimate("Rain")[0]
    assert abs(broken.value - 0.5) < 4 * np.sqrt(0.25 / 100_000)
    assert broken.withheld == BROKEN


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_intervals_cover_the_truth(sampler):
    evidence, covered = {"Sprinkler": "yes", "WetGrass": "yes"}, 0
    for seed in range(500):
        trace = sampler(SPRINKLER, evidence, n=2_000, rng=seed)
        error = abs(trace.posterior("Rain")["yes"] - 0.320388)
        covered += error < 1.96 * trace.standard_error("Rain")["yes"]
    assert abs(covered / 500 - 0.95) < 4 * np.sqrt(0.95 * 0.05 / 500)


def test_rare_evidence_wastes_both_methods():
    n = 2_000_000
    rejection, weighting = (sampler(BURGLARY, BOTH_CALL, n=n, rng=4) for sampler in SAMPLERS)
    assert rejection.kept_share == pytest.approx(0.0020841, abs=4 * np.sqrt(0.0020841 / n))
    assert rejection.ess == pytest.approx(rejection.kept.sum())
    assert weighting.ess / n == pytest.approx(0.0043, rel=0.1)
    error = np.exp(weighting.log_weights).std() / np.sqrt(n)
    assert np.exp(weighting.log_evidence_probability) == pytest.approx(0.0020841, abs=4 * error)


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_a_longer_run_extends_a_shorter_one(sampler):
    short, long = (sampler(ASIA, {"xray": "yes"}, n=n, rng=5) for n in (30_000, 60_000))
    assert np.array_equal(short.states, long.states[:, :30_000])
    running = long.running("lung", "yes")
    assert running.value[29_999] == pytest.approx(short.posterior("lung")["yes"])
    assert running.error[29_999] == pytest.approx(short.standard_error("lung")["yes"])


def test_a_rejected_sample_costs_only_the_nodes_up_to_its_fault():
    trace = sc.ancestral_sample(SPRINKLER, {"Cloudy": "yes"}, n=100, rng=0)
    assert np.array_equal(np.diff(trace.cost, prepend=0), np.where(trace.kept, 4, 1))


@pytest.mark.parametrize("sizes", [(300, 2), (16, 16), (2, 256), (1, 256), (256, 1), (200, 400)])
def test_states_and_rows_past_one_byte(sizes):
    parents = [
        sc.Node(name, tuple(map(str, range(size))), (), np.full(size, 1 / size))
        for name, size in zip("ab", sizes, strict=True)
    ]
    table = np.eye(7)[np.arange(np.prod(sizes)).reshape(sizes) % 7]
    net = sc.Network([*parents, sc.Node("c", tuple("0123456"), ("a", "b"), table)])
    a, b, c = sc.ancestral_sample(net, n=20_000, rng=0).states.astype(int)
    assert (a.max() + 1, b.max() + 1) == sizes
    assert np.array_equal(c, (a * sizes[1] + b) % 7)


def test_weights_too_small_for_a_float_still_count():
    net, evidence = faint_evidence()
    trace = sc.likelihood_weighting(net, evidence, n=10_000, rng=0)
    assert abs(trace.posterior("cause")["yes"] - 2 / 3) < 4 * trace.standard_error("cause")["yes"]


def test_a_run_that_keeps_nothing_says_so():
    net, evidence = faint_evidence()
    trace = sc.ancestral_sample(net, evidence, n=100, rng=0)
    assert trace.ess == 0
    assert np.isnan(trace.running("cause", "yes").value).all()
    with pytest.raises(sc.NoEstimate, match=r"None of the 100 samples was consistent.*is possible"):
        trace.posterior("cause")


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_impossible_evidence_is_named(sampler):
    with pytest.raises(sc.ImpossibleEvidence, match="either = no is impossible"):
        sampler(ASIA, {"lung": "yes", "either": "no"}, n=100, rng=0).posterior("smoke")


@pytest.mark.parametrize("sampler", SAMPLERS)
@pytest.mark.parametrize("n", [0, -1, 2.5, float("nan"), "10", 10**12])
def test_bad_lengths_are_refused(sampler, n):
    with pytest.raises(sc.InputError, match="n must be a whole number"):
        sampler(ASIA, {}, n=n)


def test_pruning_keeps_the_ancestors_and_the_answer():
    part = ASIA.pruned(["lung", "xray"])
    assert list(part) == ["asia", "smoke", "tub", "lung", "either", "xray"]
    assert sc.exact_posterior(part, "lung", {"xray": "yes"})["yes"] == pytest.approx(0.488711)
    for bad, cause in (["lungs"], "no variable"), ("lung", "as a list"), ([], "at least one"):
        with pytest.raises(sc.InputError, match=cause):
            ASIA.pruned(bad)


@pytest.mark.parametrize("seed", range(30))
def test_the_heaviest_weight_is_that_of_the_best_states(seed):
    net = random_network(seed, size=7)
    evidence = {name: net[name].states[0] for name in ("v2", "v5", "v6")}
    states = np.indices([len(node.states) for node in net.nodes]).reshape(len(net), -1)
    states[[net.index(name) for name in evidence]] = 0
    tables = [net[n].table[*(states[net.index(p)] for p in net[n].parents), 0] for n in evidence]
    heaviest = sc.likelihood_weighting(net, evidence, n=1, rng=0).heaviest_log_weight
    assert np.exp(heaviest) == pytest.approx(np.max(tables[0] * tables[1] * tables[2]))
