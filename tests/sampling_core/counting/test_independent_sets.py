from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from sampling_core import InputError, count_independent_sets, exact_independent_sets, grid_edges
from sampling_core.counting import independent_sets


def clique(size):
    return list(combinations(range(size), 2))


def bipartite(left, right):
    return list(product(range(left), range(left, left + right)))


def misses(runs, exact):
    return sum(not low <= exact <= high for low, high in (run.interval for run in runs))


@pytest.mark.parametrize(
    ("side", "count"), [(1, 2), (4, 1234), (6, 5_598_861), (8, 660_647_962_955)]
)
def test_exact_counts_of_grids(side, count):
    assert exact_independent_sets(side**2, grid_edges(side)) == count


def test_exact_ratios_of_the_4x4_grid():
    counts = np.array([exact_independent_sets(16, grid_edges(4)[:i]) for i in range(25)])
    ratios = counts[1:] / counts[:-1]
    assert (ratios.min(), round(ratios.max(), 3)) == (0.75, 0.943)


@settings(max_examples=40)
@given(st.lists(st.sampled_from(clique(8))), st.integers(0, 2**32))
def test_any_small_graph_agrees_with_enumeration(edges, seed):
    exact = sum(not any(s >> u & s >> v & 1 for u, v in edges) for s in range(256))
    assert exact_independent_sets(8, edges) == exact
    run = count_independent_sets(8, edges, n=2000, rng=seed)
    assert abs(np.log(run.estimate / exact)) <= 4 * run.relative_error


@pytest.mark.parametrize(
    ("vertices", "edges", "exact"),
    [
        (41, bipartite(1, 40), 2**40 + 1),
        (41, bipartite(40, 1), 2**40 + 1),
        (30, clique(30), 31),
        (50, bipartite(25, 25), 2**26 - 1),
        (1000, [(0, 999)], 3 * 2**998),
    ],
    ids=["star", "star with its centre last", "clique", "complete bipartite", "one edge"],
)
def test_awkward_graphs(vertices, edges, exact):
    run = count_independent_sets(vertices, edges, n=10_000, rng=0)
    assert run.relative_error < 0.07
    assert abs(run.estimate - exact) < 4 * run.standard_error


def test_without_the_shuffle_a_complete_bipartite_graph_loses_half_its_sets(monkeypatch):
    monkeypatch.setattr(independent_sets, "FAST_MIXING_DEGREE", 1000)
    runs = [count_independent_sets(50, bipartite(25, 25), n=2000, rng=seed) for seed in range(5)]
    assert np.median([run.estimate for run in runs]) < 0.65 * 2**26


def test_a_run_that_misses_half_of_the_sets_is_refused():
    # 50 free vertices, all joined to 25 triangles: both sides have 2^50 sets, but only at the end.
    triangles = [(first + a, first + b) for first in range(50, 125, 3) for a, b in clique(3)]
    with pytest.raises(InputError, match="trapped"):
        count_independent_sets(125, bipartite(50, 75) + triangles, n=5000, rng=0)


@pytest.mark.parametrize("vertices", [0, 1, 10])
def test_no_edges_is_exact(vertices):
    assert count_independent_sets(vertices, [], rng=0).interval == (2**vertices, 2**vertices)


def test_repeated_and_reversed_edges_count_once():
    edges = grid_edges(3)
    messy = np.array(edges + [(v, u) for u, v in edges])
    assert (
        count_independent_sets(9, messy, n=500, rng=1).estimate
        == count_independent_sets(9, iter(edges), n=500, rng=1).estimate
    )


def test_the_8x8_grid_comes_within_a_tenth_and_reports_progress():
    done = []
    run = count_independent_sets(64, grid_edges(8), rng=0, progress=done.append)
    assert run.estimate == pytest.approx(660_647_962_955, rel=0.1)
    assert run.relative_error < 0.025
    assert done == sorted(done) and len(done) == 112 and done[-1] == 1


@pytest.mark.parametrize(
    ("vertices", "edges"),
    [(16, grid_edges(4)), (9, clique(9)), (21, bipartite(1, 20)), (16, bipartite(8, 8))],
    ids=["grid", "clique", "star", "complete bipartite"],
)
@pytest.mark.slow
def test_estimates_are_unbiased_and_intervals_cover(vertices, edges):
    exact = exact_independent_sets(vertices, edges)
    runs = [count_independent_sets(vertices, edges, n=500, rng=seed) for seed in range(200)]
    assert stats.ttest_1samp([run.estimate for run in runs], exact).pvalue > 1e-4
    assert stats.binomtest(misses(runs, exact), 200, 0.05).pvalue > 1e-4


def test_the_error_bar_widens_to_cover_a_chain_that_never_moves(monkeypatch):
    moving = count_independent_sets(25, grid_edges(5), n=5000, rng=0)
    monkeypatch.setattr(independent_sets, "SWEEPS", 0)
    runs = [count_independent_sets(25, grid_edges(5), n=5000, rng=seed) for seed in range(100)]
    stated = [run for run in runs if not run.running.doubt]
    assert np.median([run.relative_error for run in stated]) > 1.5 * moving.relative_error
    assert stats.binomtest(misses(stated, 55_447), len(stated), 0.05).pvalue > 1e-4


def test_gibbs_sweeps_reach_every_independent_set_equally_often():
    edges = grid_edges(3)
    neighbours = {v: [a + b - v for a, b in edges if v in (a, b)] for v in range(9)}
    empty = np.zeros((9, 100_001), dtype=bool)
    sets = independent_sets.gibbs_sweeps(empty, neighbours, 30, np.random.default_rng(0))
    _, counts = np.unique(2 ** np.arange(9) @ sets, return_counts=True)
    assert len(counts) == exact_independent_sets(9, edges)
    assert stats.chisquare(counts).pvalue > 1e-4


def test_each_edge_is_tested_on_independent_sets_of_the_graph_before_it():
    run = count_independent_sets(16, grid_edges(4), n=100, rng=0)
    for added, sets in enumerate(run.shown):
        assert not any((sets[:, u] & sets[:, v]).any() for u, v in run.edges[:added])


@pytest.mark.parametrize(
    ("vertices", "edges", "n", "cause"),
    [
        (-1, [], 100, "number of vertices"),
        (2.5, [], 100, "number of vertices"),
        (1001, [], 100, "number of vertices"),
        (3, None, 100, "list of pairs"),
        (3, [0, 1], 100, "pair of whole numbers"),
        (3, [(0, 1, 2)], 100, "pair of whole numbers"),
        (3, [("a", "b")], 100, "pair of whole numbers"),
        (3, [(0, float("nan"))], 100, "pair of whole numbers"),
        (3, [(1, 3)], 100, "numbered from 0"),
        (3, [(-1, 2)], 100, "does not exist"),
        (3, [(1, 1)], 100, "to itself"),
        (400, combinations(range(400), 2), 100, "limit of 50,000 edges"),
        (3, [(0, 1)], 0, "number of samples"),
        (3, [(0, 1)], 10**12, "number of samples"),
    ],
)
def test_bad_input_is_named(vertices, edges, n, cause):
    with pytest.raises(InputError, match=cause):
        count_independent_sets(vertices, edges, n=n, rng=0)
