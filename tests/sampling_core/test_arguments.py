"""Arguments as a notebook user gives them."""

import math

import numpy as np
import pytest
from scipy import stats

import sampling_core as sc
from sampling_core.chains.rivals import rejection_rival

ASIA, BELL, RIDGE = sc.example_network("asia"), sc.TARGETS["gaussian"], sc.CorrelatedGaussian(0.5)
WIDE = stats.norm(0, 2)
SAMPLERS = [
    lambda n, rng: sc.ancestral_sample(ASIA, {"xray": "yes"}, n=n, rng=rng).log_weights,
    lambda n, rng: sc.likelihood_weighting(ASIA, {"xray": "yes"}, n=n, rng=rng).log_weights,
    lambda n, rng: sc.network_gibbs(ASIA, sweeps=n, rng=rng).history,
    lambda n, rng: sc.rejection_sample(BELL, WIDE, n=n, rng=rng).samples,
    lambda n, rng: sc.importance_sample(BELL, WIDE, n=n, rng=rng).z,
    lambda n, rng: sc.count_independent_sets(4, sc.grid_edges(2), n=n, rng=rng).ratios,
    lambda n, rng: sc.gibbs_sample(RIDGE, sweeps=n, rng=rng).samples,
    lambda n, rng: sc.ising_gibbs(4, 0.3, sweeps=n, rng=rng).spins,
    lambda n, rng: rejection_rival(RIDGE, n=n, rng=rng).kept,
    lambda n, rng: sc.throw_darts(sc.CIRCLE, n=n, rng=rng).points,
    lambda n, rng: sc.naive_dnf_count(sc.Dnf(2, [[1]]), n=n, rng=rng).counted,
]


@pytest.mark.parametrize("sample", SAMPLERS)
def test_every_way_to_write_a_count_or_a_seed_gives_one_run(sample):
    usual = sample(100, 1)
    np.testing.assert_array_equal(sample(1e2, np.int64(1)), usual)
    np.testing.assert_array_equal(sample(np.int8(100), np.random.default_rng(1)), usual)


@pytest.mark.parametrize("sample", SAMPLERS)
def test_a_generator_that_cannot_spawn_still_repeats(sample):
    first, second = (sample(100, np.random.Generator(np.random.Philox(key=1))) for _ in range(2))
    np.testing.assert_array_equal(first, second)


@pytest.mark.parametrize("sample", SAMPLERS)
@pytest.mark.parametrize(("n", "rng"), [(True, 1), ("100", 1), (np.inf, 1), (100, -1), (100, 0.5)])
def test_a_bad_count_or_seed_is_refused(sample, n, rng):
    with pytest.raises(sc.InputError, match="must be a whole number"):
        sample(n, rng)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: sc.exact_posterior("asia.bif", "lung"), "must be a Network"),
        (lambda: sc.network_gibbs("asia.bif", sweeps=10), "must be a Network"),
        (lambda: sc.exact_posterior(ASIA, ["lung", "tub"]), "no variable .* It has asia, smoke"),
        (lambda: sc.gibbs_sample(BELL, sweeps=10), "such as CorrelatedGaussian"),
        (lambda: sc.karp_luby([[1, 2]], n=10), "must be a Dnf"),
        (lambda: sc.rejection_sample(lambda z: z, WIDE, n=10), "parse_density"),
        (lambda: sc.importance_sample(BELL, stats.vonmises(2), n=10), "on a circle"),
    ],
)
def test_the_wrong_kind_of_thing_is_named(call, cause):
    with pytest.raises(sc.InputError, match=cause):
        call()


@pytest.mark.parametrize(
    ("f", "formula"),
    [(math.cos, "cos z"), (math.exp, "e^z"), (lambda z: 1 if z > 0 else 0, "z > 0")],
)
def test_f_may_take_one_number_at_a_time(f, formula):
    trace = sc.importance_sample(BELL, WIDE, n=1000, rng=0)
    assert trace.expectation(f) == pytest.approx(trace.expectation(formula))
    assert trace.running(f).error[-1] == pytest.approx(trace.running(formula).error[-1])


@pytest.mark.parametrize("f", [lambda z: np.exp(1j * z), lambda z: [z, z], math.log])
def test_an_f_without_one_real_value_is_refused(f):
    with pytest.raises(sc.InputError, match=r"one real number|undefined"):
        sc.importance_sample(BELL, WIDE, n=100, rng=0).expectation(f)


def test_a_bounded_proposal_is_refused_only_if_it_leaves_out_enough_to_matter():
    half = sc.importance_sample(BELL, stats.expon(1), n=1000, rng=0)
    assert half.pair.uncovered == pytest.approx(stats.norm.cdf(1))
    with pytest.raises(sc.InputError, match=r"misses 84\.1% of the target"):
        half.expectation(np.square)
    nearly_all = sc.importance_sample(BELL, stats.uniform(-5, 10), n=10_000, rng=0)
    assert nearly_all.expectation(np.square) == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("sample", [sc.rejection_sample, sc.importance_sample])
def test_draws_that_round_onto_a_pole_are_refused(sample):
    with pytest.raises(sc.InputError, match="rounded to z = 1"):
        sample(stats.beta(0.5, 0.5), stats.beta(0.1, 0.1), n=10_000, rng=0)
