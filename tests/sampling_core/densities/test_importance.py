from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import sampling_core as sc
from sampling_core.densities.importance import claims_after
from sampling_core.densities.pairing import Pairing
from sampling_core.densities.rare_event import rare_event_runs

HUMPS, GAUSSIAN = sc.TARGETS["two-humps"], sc.TARGETS["gaussian"]
WIDE = stats.norm(0, 2)


def within_four_errors(trace, f, truth, **options):
    run = trace.running(f, **options)
    return abs(run.value[-1] - truth) < 4 * run.error[-1]


def fits(trace):
    """Chi-square on the weighted counts in ten bins, with their covariance from the run."""
    cuts = HUMPS.quantile(np.linspace(0.1, 0.9, 9))
    hits = (trace.z < cuts[:, None]) - HUMPS.cdf(cuts)[:, None]
    terms = hits * trace.shares
    miss = terms.sum(axis=1)
    return stats.chi2.sf(miss @ np.linalg.solve(terms @ terms.T, miss), 9) > 1e-4


def test_each_weight_can_be_replayed():
    trace = sc.importance_sample(HUMPS, WIDE, n=500, rng=1)
    weights = np.exp(0.4 * (trace.z - 0.4) ** 2 - 0.08 * trace.z**4) / WIDE.pdf(trace.z)
    np.testing.assert_allclose(np.exp(trace.log_weights), weights)
    assert trace.expectation(np.square) == pytest.approx(np.average(trace.z**2, weights=weights))
    assert trace.ess == pytest.approx(weights.sum() ** 2 / (weights**2).sum())
    assert trace.log_z == pytest.approx(np.log(weights.mean()))
    plain = trace.running("z", self_normalised=False).value[-1]
    assert plain == pytest.approx((weights * trace.z).mean() / 7.852178)


def test_weighted_draws_follow_the_target():
    trace = sc.importance_sample(HUMPS, WIDE, n=100_000, rng=2)
    assert fits(trace)
    for self_normalised in (True, False):
        assert within_four_errors(trace, "z", -0.682815, self_normalised=self_normalised)
        assert within_four_errors(trace, "z > 0", 0.300555, self_normalised=self_normalised)


def test_dropped_weights_fail_the_same_checks():
    trace = sc.importance_sample(HUMPS, WIDE, n=100_000, rng=2)
    broken = replace(trace, log_weights=np.zeros(100_000))
    assert not fits(broken)
    run = broken.claimed("z")
    assert abs(run.value[-1] + 0.682815) > 4 * run.error[-1]


@pytest.mark.parametrize("self_normalised", [True, False])
def test_intervals_cover_the_truth_95_times_in_100(self_normalised):
    covered = 0
    for seed in range(400):
        trace = sc.importance_sample(HUMPS, WIDE, n=400, rng=seed)
        run = trace.claimed("z", self_normalised=self_normalised)
        covered += abs(run.value[-1] - HUMPS.mean) < 1.96 * run.error[-1]
    assert stats.binomtest(covered, 400, 0.95).pvalue > 1e-4


@pytest.mark.parametrize("self_normalised", [True, False])
def test_the_true_error_is_what_a_long_run_claims(self_normalised):
    trace = sc.importance_sample(HUMPS, WIDE, n=100_000, rng=9)
    true_error = trace.pair.standard_error("z^2", 100_000, self_normalised=self_normalised)
    claimed = trace.running("z^2", self_normalised=self_normalised).error[-1]
    assert claimed == pytest.approx(true_error, rel=0.02)


def test_a_shifted_proposal_finds_a_rare_event():
    assert GAUSSIAN.expectation("z > 4") == pytest.approx(3.167124e-5, rel=1e-6)
    trace = sc.importance_sample(GAUSSIAN, stats.norm(4, 1), n=10_000, rng=3)
    assert within_four_errors(trace, "z > 4", 3.167124e-5, self_normalised=False)
    error = trace.running("z > 4", self_normalised=False).error[-1]
    assert error / 3.167124e-5 == pytest.approx(0.021, abs=0.001)


def test_a_missed_mode_has_a_perfect_ess():
    trace = sc.importance_sample(sc.TARGETS["far-modes"], stats.norm(-5, 1), n=2000, rng=4)
    assert trace.ess > 1990
    assert trace.estimate("z").value == pytest.approx(-5, abs=0.1)
    assert "over a billion samples" in trace.running("z").doubt
    assert trace.pair.ess_share == pytest.approx(4 * np.exp(-100), rel=1e-4, abs=0)


@pytest.mark.parametrize("width", [0.3, 0.7, 0.7071, 0.7072, 0.75, 1, 1.2, 5])
def test_the_long_run_ess_meets_its_closed_form(width):
    pair = Pairing(GAUSSIAN, stats.norm(0, width))
    assert pair.ess_share == pytest.approx(sc.gaussian_ess_share(1, width), rel=1e-5)
    assert (pair.doubt is not None) == (width <= 0.7071)


@pytest.mark.parametrize(
    ("target", "proposal", "f", "doubt"),
    [
        (GAUSSIAN, stats.norm(0, 0.5), "z", "weights have infinite variance"),
        (GAUSSIAN, stats.norm(0, 0.5**0.5), "z", "weights have infinite variance"),
        (GAUSSIAN, stats.uniform(-0.5, 4), "z", "q is zero in a region"),
        (sc.TARGETS["cauchy"], stats.cauchy(), "z", "no finite mean"),
        (sc.TARGETS["cauchy"], stats.t(3), "z > 0", "weights have infinite variance"),
        (stats.t(2), stats.t(2), "z", "w(z) f(z) have infinite variance"),
        (GAUSSIAN, stats.norm(), "exp(0.3z^2)", "w(z) f(z) have infinite variance"),
        (sc.TARGETS["skewed"], stats.gamma(2), "1/z", "w(z) f(z) have infinite variance"),
        (stats.uniform(), stats.beta(2, 1), "z", "weights have infinite variance"),
    ],
)
def test_no_error_bar_where_none_holds(target, proposal, f, doubt):
    trace = sc.importance_sample(target, proposal, n=100, rng=5)
    assert doubt in trace.running(f).doubt
    assert np.isnan(trace.running(f).error).all()


def test_weights_beyond_float_range():
    target = sc.parse_density("exp(-z^2/2)", support=(40, 41))
    trace = sc.importance_sample(target, stats.expon(40, 0.05), n=10_000, rng=6)
    for self_normalised in (True, False):
        truth = stats.truncnorm(40, 41).mean()
        assert within_four_errors(trace, "z", truth, self_normalised=self_normalised)


def test_f_need_have_no_value_outside_the_target():
    trace = sc.importance_sample(sc.TARGETS["gamma"], stats.cauchy(9, 4), n=10_000, rng=7)
    assert within_four_errors(trace, np.log, 2.251753)  # The digamma function at 10.


def test_f_may_overflow_where_the_weights_vanish():
    trace = sc.importance_sample(GAUSSIAN, stats.cauchy(), n=100_000, rng=10)
    assert trace.z.max() > 710
    assert within_four_errors(trace, "e^z", np.exp(0.5))


def test_a_run_with_no_weight_gives_no_estimate():
    trace = sc.importance_sample(sc.parse_density("1", (40, 41)), WIDE, n=10, rng=8)
    assert trace.ess == 0
    with pytest.raises(sc.InputError, match="Every sample"):
        trace.expectation("z")


def test_a_long_run_splits_into_shorter_ones():
    trace = sc.importance_sample(HUMPS, WIDE, n=300, f="z^2", rng=1)
    runs = trace.split(3)
    assert np.array_equal([run.log_weights for run in runs], trace.log_weights.reshape(3, 100))
    claims = claims_after(runs, np.array([10, 100]))
    assert claims.value[:, -1] == pytest.approx([run.estimate("z^2").value for run in runs])
    with pytest.raises(sc.InputError, match="equally long"):
        trace.split(7)


def test_both_ways_find_the_chance_of_an_event():
    runs, exact = rare_event_runs(2, stats.norm(2), n=25_000, runs=4, rng=0), stats.norm.sf(2)
    assert stats.binomtest(runs.hits.sum(), 100_000, exact).pvalue > 1e-4
    assert all(
        within_four_errors(run, run.f, exact, self_normalised=False) for run in runs.weighted
    )


@pytest.mark.parametrize("change", [{"threshold": np.nan}, {"runs": 0}, {"proposal": stats.norm}])
def test_a_bad_rare_event_is_refused(change):
    with pytest.raises(sc.InputError):
        rare_event_runs(**{"threshold": 4, "proposal": WIDE, "n": 10} | change)
