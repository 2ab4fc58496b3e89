import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components

import sampling_core as sc
from sampling_core.networks import convergence, gibbs
from sampling_core.networks.conditionals import conditional_cdf, over_choices
from sampling_core.networks.factors import Factor
from tests.sampling_core.networks.builders import (
    faint_evidence,
    fits,
    hidden_hub,
    joint,
    parity,
    random_network,
    shared_queries,
    yes_no,
)

SPRINKLER, STUDENT, ASIA = map(sc.example_network, ["sprinkler", "student", "asia"])
X_RAY = {"xray": "yes"}


def is_right(trace, query, exact):
    posterior, errors = trace.posterior(query), trace.standard_error(query)
    return all(abs(posterior[state] - p) < 4 * errors[state] for state, p in exact.items())


def sweep_matrix(trace):
    """The posterior over possible states, and the chance that a sweep leads from each to each."""
    table = joint(trace.net, trace.evidence)
    states, index = np.array(np.nonzero(table)), np.cumsum(table > 0).reshape(table.shape) - 1
    count = states.shape[1]
    matrix = np.eye(count)
    for group in trace.groups:
        for block, p in zip(
            group.blocks, np.diff(conditional_cdf(group, states), prepend=0), strict=True
        ):
            step = np.zeros((count, count))
            for choice, chance in zip(block.states, p.T, strict=False):
                moved = states.copy()
                moved[list(block.variables)] = choice[:, None]
                assert (table[tuple(moved)] > 0)[chance > 0].all()
                step[np.arange(count), index[tuple(moved)]] += chance
            matrix = matrix @ step
    return table[table > 0] / table.sum(), matrix


@given(st.integers(0, 10**6), st.sampled_from([0, 0.3, 0.6]), st.booleans())
def test_a_sweep_keeps_the_posterior_and_reaches_every_state(seed, zeros, near_zero_blocks):
    net = random_network(seed, size=6, zeros=zeros)
    evidence = {"v5": net["v5"].states[-1]}
    assume(joint(net, evidence).sum() > 0)
    with pytest.MonkeyPatch.context() as patch:
        if not near_zero_blocks:  # On networks this small they would hide a missing block.
            patch.setattr("sampling_core.networks.blocks.SMALL_BLOCK", 0)
        trace = sc.network_gibbs(net, evidence, sweeps=3, chains=2, start_draws=1, rng=seed)
    posterior, matrix = sweep_matrix(trace)
    assert posterior @ matrix == pytest.approx(posterior)
    assert connected_components(matrix > 0, connection="strong")[0] == 1
    assert joint(net, evidence)[tuple(trace.history.swapaxes(0, 1))].all()


def test_conditionals_too_large_to_work_out_ahead_give_the_same_draws(monkeypatch):
    net, _ = hidden_hub(0.5, copies=14)
    ahead = sc.network_gibbs(net, sweeps=20, rng=0)
    monkeypatch.setattr("sampling_core.networks.conditionals.WHOLE_ENTRIES", 0)
    as_needed = sc.network_gibbs(net, sweeps=20, rng=0)
    assert [len(run.groups[0].first_row) for run in (ahead, as_needed)] == [1, 3]
    assert np.array_equal(ahead.history, as_needed.history)


@given(st.integers(0, 10**6))
def test_impossible_evidence_is_found_without_sampling(seed):
    net = random_network(seed, size=6, zeros=0.7)
    evidence = {name: net[name].states[-1] for name in ("v3", "v4", "v5")}
    if joint(net, evidence).sum() > 0:
        assert sc.network_gibbs(net, evidence, sweeps=1, rng=0).sweeps == 1
    else:
        with pytest.raises(sc.ImpossibleEvidence):
            sc.network_gibbs(net, evidence, sweeps=1, rng=0)


@pytest.mark.parametrize(("net", "evidence"), [(ASIA, X_RAY), (STUDENT, {"Letter": "weak"})])
def test_every_decision_replays_against_the_joint(net, evidence):
    trace, table = sc.network_gibbs(net, evidence, sweeps=40, rng=0), joint(net, evidence)
    state = trace.history[0, :, 0].astype(int)
    for sweep in range(40):
        for place, block in enumerate(trace.blocks):
            update = trace.update(sweep, place)
            assert np.array_equal(update.before, state)
            options = np.tile(state, (len(block.states), 1))
            options[:, block.variables] = block.states
            p = table[tuple(options.T)] / table[tuple(options.T)].sum()
            assert update.conditional == pytest.approx(p)
            state = options[np.searchsorted(p.cumsum(), update.u, "right")]
            assert np.array_equal(update.after, state)


def test_textbook_conditionals():
    for query, evidence, expected in [
        ("Cloudy", {"Sprinkler": "yes", "Rain": "no", "WetGrass": "yes"}, 0.047619),
        ("Rain", {"Cloudy": "no", "Sprinkler": "yes", "WetGrass": "yes"}, 0.215686),
    ]:
        update = sc.network_gibbs(SPRINKLER, evidence, sweeps=1, rng=0).update(0, 0)
        assert update.block.variables == (SPRINKLER.index(query),)
        assert update.conditional[0] == pytest.approx(expected, abs=1e-6)


def fits_the_posterior(net, evidence):
    trace = sc.network_gibbs(net, evidence, sweeps=500, chains=4_000, start_draws=8, rng=1)
    thinned = trace.history[20::20, :, : trace.chains]
    return fits(np.hstack(thinned), joint(net, evidence))


def test_draws_fit_the_posterior():
    assert fits_the_posterior(STUDENT, {"Letter": "weak"})
    assert fits_the_posterior(STUDENT, {})
    assert fits_the_posterior(ASIA, X_RAY)


def test_simultaneous_updates_fail_the_fit(monkeypatch):
    def from_stale_states(groups, state, uniforms):
        stale = state.copy()
        for group in groups:
            fresh = stale.copy()
            in_turn([group], fresh, uniforms)
            state[group.variables] = fresh[group.variables]

    in_turn = gibbs.sweep
    monkeypatch.setattr(gibbs, "sweep", from_stale_states)
    assert not fits_the_posterior(STUDENT, {"Letter": "weak"})


def test_ignoring_the_children_fails_the_fit(monkeypatch):
    def from_parents_alone(factor, block):
        term = over_choices(factor, block)
        is_own = factor.scope[-1] in block.variables
        return term if is_own else Factor(term.scope, np.zeros_like(term.log_table))

    monkeypatch.setattr("sampling_core.networks.conditionals.over_choices", from_parents_alone)
    assert not fits_the_posterior(STUDENT, {})


def test_single_sites_are_trapped_on_asia():
    trace = sc.network_gibbs(ASIA, X_RAY, sweeps=200, rng=0, blocks=False, start_draws=1)
    either = trace.history[:, ASIA.index("either")]
    assert (either == either[0]).all()
    assert connected_components(sweep_matrix(trace)[1] > 0)[0] == 2
    with pytest.raises(sc.NotConverged, match="keep giving different answers"):
        trace.posterior("lung")


def test_intervals_cover_the_truth():
    runs = [sc.network_gibbs(ASIA, X_RAY, sweeps=50, rng=seed) for seed in range(200)]
    z = [(r.posterior("lung")["yes"] - 0.488711) / r.standard_error("lung")["yes"] for r in runs]
    assert abs(np.mean(np.abs(z) < 1.96) - 0.95) < 4 * np.sqrt(0.95 * 0.05 / 200)


def test_agrees_with_other_programs(shared):
    for net, case in shared_queries(shared, ["asia", "child", "alarm", "sachs", "hepar2"]):
        trace = sc.network_gibbs(net, case["evidence"], sweeps=1_000, rng=0)
        assert is_right(trace, case["query"], case["posterior"]), case


def test_real_networks_with_huge_blocks_are_refused(shared):
    for net, case in shared_queries(shared, ["hailfinder", "win95pts", "water"]):
        with pytest.raises(sc.BlockTooLarge):
            sc.network_gibbs(net, case["evidence"], sweeps=10)


def test_a_block_is_used_while_it_is_small_and_refused_after():
    trace = sc.network_gibbs(parity(6), {"odd": "yes"}, sweeps=100, rng=0)
    assert [len(block.states) for block in trace.blocks] == [32]
    assert is_right(trace, "coin0", {"yes": 0.5})
    with pytest.raises(sc.BlockTooLarge, match="link coin0, coin1"):
        sc.network_gibbs(parity(14), {"odd": "yes"}, sweeps=100)


def test_zeros_that_cannot_trap_need_no_block():
    signs = [yes_no(f"sign{i}", [0.1, 0], "cause") for i in range(30)]
    trace = sc.network_gibbs(sc.Network([yes_no("cause", 0.5), *signs]), sweeps=1_000, rng=0)
    assert is_right(trace, "cause", {"yes": 0.5})


@pytest.mark.parametrize("slip", [0, 1e-12])
def test_a_cause_too_rare_for_any_starting_draw_is_found(slip):
    nodes = [yes_no("cause", 1e-9), yes_no("copy", [1 - slip, slip], "cause")]
    net = sc.Network([*nodes, yes_no("sign", [1, 1e-9], "copy")])
    trace = sc.network_gibbs(net, {"sign": "yes"}, sweeps=100, rng=0)
    assert is_right(trace, "cause", sc.exact_posterior(net, "cause", {"sign": "yes"}))


def test_chains_start_even_if_every_draw_weighs_nothing():
    nodes = [yes_no("a", 1e-9), yes_no("b", 3e-9), yes_no("or", [[1, 1], [1, 0]], "a", "b")]
    trace = sc.network_gibbs(sc.Network(nodes), {"or": "yes"}, sweeps=100, rng=0)
    assert is_right(trace, "a", {"yes": 0.25})


@pytest.mark.parametrize("prior", [1e-2, 1e-3, 1e-6])
@pytest.mark.parametrize("query", ["hub", "copy19"])
def test_chains_held_by_many_children_give_no_estimate(prior, query):
    net, evidence = hidden_hub(prior)
    for seed in range(5):
        trace = sc.network_gibbs(net, evidence, sweeps=100, rng=seed)
        with pytest.raises(sc.NotConverged, match="Not converged after 100 sweeps"):
            trace.posterior(query)


def test_only_the_scouts_expose_chains_that_all_start_in_the_wrong_place():
    net, evidence = hidden_hub(1e-6)
    unchecked = sc.network_gibbs(net, evidence, sweeps=100, scouts=0, rng=0)
    assert sc.exact_posterior(net, "hub", evidence)["yes"] == pytest.approx(0.5)
    assert unchecked.posterior("hub")["yes"] == 0


@pytest.mark.parametrize("copies", [6, 20])
def test_slow_chains_count_if_they_start_from_the_posterior(copies):
    net, _ = hidden_hub(0.5, copies)
    trace = sc.network_gibbs(net, sweeps=1_000, rng=0)
    assert trace.running_by_chain("hub", "yes")[-1].std() > 0.25
    assert is_right(trace, "hub", {"yes": 0.5})


@pytest.mark.parametrize("copies", [6, 7, 8])
def test_slow_chains_that_start_elsewhere_give_no_wrong_answer(copies):
    net, evidence = hidden_hub(1e-4, copies)
    for seed in range(3):
        trace = sc.network_gibbs(net, evidence, sweeps=1_000, rng=seed)
        assert not trace.fair_starts
        assert not trace.converged("hub") or is_right(trace, "hub", {"yes": 0.5})


def test_drift_and_a_gap_to_the_scouts_are_noticed():
    early, late, scouts = np.random.default_rng(0).normal(0.5, 0.02, (3, 64))
    assert not convergence.drifting(early, late)
    assert convergence.drifting(early, late + 0.03)
    assert not convergence.apart(late, scouts[:16])
    assert convergence.apart(late, scouts[:16] + 0.05)


def test_evidence_too_faint_for_a_float():
    net, evidence = faint_evidence()
    assert is_right(sc.network_gibbs(net, evidence, sweeps=50, rng=0), "cause", {"yes": 2 / 3})


def test_a_longer_run_extends_a_shorter_one():
    short, long = (sc.network_gibbs(ASIA, X_RAY, sweeps=n, rng=2) for n in (52, 90))
    running = long.running("lung", "yes")
    assert running.value[51] == pytest.approx(short.posterior("lung")["yes"])
    assert running.error[51] == pytest.approx(short.standard_error("lung")["yes"])


def test_one_chain_has_no_error_bar_and_a_short_run_no_estimate():
    trace = sc.network_gibbs(ASIA, X_RAY, sweeps=500, chains=1, rng=0)
    assert np.isnan(trace.standard_error("lung")["yes"])
    with pytest.raises(sc.NotConverged, match="fewer than 10"):
        sc.network_gibbs(ASIA, X_RAY, sweeps=5, rng=0).posterior("lung")


def test_a_network_with_nothing_left_to_draw():
    trace = sc.network_gibbs(sc.Network([yes_no("a", 0.5)]), {"a": "no"}, sweeps=10, rng=0)
    assert trace.posterior("a") == {"yes": 0, "no": 1}


@pytest.mark.parametrize(
    "bad", [{"sweeps": 0}, {"chains": 0}, {"chains": 1.5}, {"scouts": -1}, {"sweeps": 10**7}]
)
def test_bad_lengths_are_refused(bad):
    with pytest.raises(sc.InputError, match=r"whole number|limit"):
        sc.network_gibbs(ASIA, X_RAY, **{"sweeps": 10} | bad)
