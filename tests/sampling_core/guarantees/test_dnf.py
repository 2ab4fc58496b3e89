import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from sampling_core import InputError
from sampling_core.guarantees.chernoff import Guarantee
from sampling_core.guarantees.dnf import Dnf, karp_luby, naive_dnf_count

DISJOINT = Dnf(60, [range(1, 21), range(21, 41), range(41, 61)])
OVERLAPPING = Dnf(6, [[1, 2], [2, -3, 4], [1], [-1, 5, 6]])


def solves(assignment, clause):
    return all(assignment[abs(literal) - 1] == (literal > 0) for literal in clause)


@given(
    st.lists(st.dictionaries(st.integers(1, 6), st.sampled_from([1, -1])), min_size=1, max_size=6)
)
def test_exact_count_and_satisfied_agree_with_a_truth_table(signs):
    clauses = [[variable * sign for variable, sign in clause.items()] for clause in signs]
    table = np.array(list(itertools.product([False, True], repeat=6)))
    truth = np.array([[solves(row, clause) for clause in clauses] for row in table])
    assert (Dnf(6, clauses).satisfied(table) == truth).all()
    assert Dnf(6, clauses).exact_count() == truth.any(axis=1).sum()


def test_long_clauses_defeat_naive_sampling_only():
    assert DISJOINT.exact_count() == 3_298_531_737_601
    assert naive_dnf_count(DISJOINT, n=1000, rng=0).estimate == 0
    assert karp_luby(DISJOINT, n=1000, rng=0).estimate == pytest.approx(3_298_531_737_601, rel=0.01)


@pytest.mark.parametrize("sampler", [naive_dnf_count, karp_luby])
def test_counted_draws_are_uniform_over_the_solutions(sampler):
    draws = sampler(OVERLAPPING, n=100_000, rng=1)
    _, counts = np.unique(draws.assignments[draws.counted] @ 2 ** np.arange(6), return_counts=True)
    assert len(counts) == OVERLAPPING.exact_count()
    assert stats.chisquare(counts).pvalue > 1e-4
    assert abs(draws.estimate - len(counts)) < 4 * draws.running.error[-1]


def test_keeping_the_duplicates_would_not_be_uniform():
    draws = karp_luby(OVERLAPPING, n=100_000, rng=1)
    assert draws.satisfied[np.arange(100_000), draws.picked].all()
    _, counts = np.unique(draws.assignments @ 2 ** np.arange(6), return_counts=True)
    assert stats.chisquare(counts).pvalue < 1e-4


@pytest.mark.parametrize("formula", [OVERLAPPING, Dnf(40, [range(1, 31)] * 4)])
def test_karp_luby_keeps_epsilon_and_delta_without_knowing_mu(formula):
    m = Guarantee(0.2, 0.05, mu=1 / len(formula.signs)).chernoff_samples
    estimates = np.array([karp_luby(formula, n=m, rng=seed).estimate for seed in range(300)])
    assert np.mean(abs(estimates / formula.exact_count() - 1) >= 0.2) <= 0.05


@pytest.mark.parametrize("sampler", [naive_dnf_count, karp_luby])
def test_more_samples_extend_the_run(sampler):
    short, long = (sampler(OVERLAPPING, n=n, rng=2).assignments for n in (11, 50))
    assert (long[:11] == short).all()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Dnf(3, []), "number of clauses"),
        (lambda: Dnf(3, [1, 2]), "list of literals"),
        (lambda: Dnf(3, [[0]]), "Clause 1 contains 0"),
        (lambda: Dnf(3, [[1], [-4]]), "Clause 2 contains -4"),
        (lambda: Dnf(3, [[2, -2]]), "both true and false"),
        (lambda: Dnf(3, [[1]] * 30).exact_count(), "limited to"),
        (lambda: karp_luby(OVERLAPPING, n=0), "number of samples"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
