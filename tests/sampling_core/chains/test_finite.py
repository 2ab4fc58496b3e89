import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sampling_core as sc

CIRCLING = sc.MarkovChain([[0, 1, 0], [0, 0.1, 0.9], [0.6, 0.4, 0]])


def test_known_values():
    assert CIRCLING.stationary == pytest.approx(np.array([27, 50, 45]) / 122)
    assert CIRCLING.second_eigenvalue == pytest.approx(0.734847, abs=1e-6)
    assert CIRCLING.period == 1 and not CIRCLING.is_balanced
    sticky = sc.MarkovChain([[1 - 1e-15, 1e-15], [3e-15, 1 - 3e-15]])
    assert sticky.stationary == pytest.approx([0.75, 0.25])


def test_a_periodic_chain_has_one_stationary_and_a_reducible_one_many():
    swap = sc.MarkovChain([[0, 1], [1, 0]])
    assert (swap.period, swap.second_eigenvalue, swap.stationary.tolist()) == (2, 1, [0.5, 0.5])
    traps = sc.MarkovChain([[1, 0, 0], [0.1, 0.6, 0.3], [0, 0, 1]])
    assert traps.long_run(1) == pytest.approx([0.25, 0, 0.75])
    assert (
        traps.walk(100, start=1, rng=0).running(0).doubt
        == "the long-run average depends on the starting state"
    )
    with pytest.raises(sc.InputError, match="2 closed classes"):
        _ = traps.stationary


@given(st.integers(2, 6), st.integers(0, 10**6))
def test_any_chain_has_its_long_run_and_can_be_thinned_to_any_target(size, seed):
    rng = np.random.default_rng(seed)
    weights = rng.integers(1, 4, (size, size)) * (rng.random((size, size)) < 0.4)
    weights[range(size), rng.integers(size, size=size)] += 1
    chain = sc.MarkovChain(weights / weights.sum(axis=1, keepdims=True))
    lazy = np.linalg.matrix_power((chain.matrix + np.eye(size)) / 2, 2**16)
    assert chain.long_run(0) == pytest.approx(lazy[0], abs=1e-8)
    target = rng.random(size) + 0.01
    flows = chain.thinned(chain.accepting(target)).flows(target)
    assert flows == pytest.approx(flows.T)


def test_a_walk_replays_and_visits_as_it_should():
    walk = CIRCLING.walk(100_000, rng=1)
    ends = CIRCLING.matrix.cumsum(axis=1)[walk.states[:-1]]
    assert np.array_equal(walk.states[1:], (ends <= walk.uniforms[:, None]).sum(axis=1))
    share = walk.running(2).last
    assert abs(share.value - 45 / 122) < 4 * share.error


@pytest.mark.parametrize(
    ("matrix", "cause"),
    [
        ([[0.9, 0.5], [0.1, 0.5]], "Row 1 sums to 1.4.*transpose"),
        ([[1.5, -0.5], [0, 1]], "negative"),
        ([[1, 0]], "square"),
        ([[1], [0, 1]], "equal length"),
        ([[np.nan, 1], [0, 1]], "finite"),
    ],
)
def test_a_bad_matrix_is_named(matrix, cause):
    with pytest.raises(sc.InputError, match=cause):
        sc.MarkovChain(matrix)


@pytest.mark.parametrize("leak", [1e-15, 1e-20])
def test_the_smallest_leak_drains_a_state(leak):
    assert sc.MarkovChain([[1, leak], [0, 1]]).long_run(0) == pytest.approx([0, 1])


def test_a_long_one_sided_walk_does_not_overflow():
    matrix = 0.9 * np.eye(400, k=1) + 0.1 * np.eye(400, k=-1)
    chain = sc.MarkovChain(matrix + np.diag(1 - matrix.sum(axis=1)))
    assert chain.stationary[-2:] == pytest.approx([8 / 81, 8 / 9])
