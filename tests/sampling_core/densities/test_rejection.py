import numpy as np
import pytest
from scipy import stats

import sampling_core as sc
from sampling_core.estimates import running_mean

HUMPS = sc.TARGETS["two-humps"]
WIDE = stats.norm(0, 2)


def fits(samples, target):
    return stats.kstest(samples, target.cdf).pvalue > 1e-4


def test_each_decision_can_be_replayed():
    trace = sc.rejection_sample(HUMPS, WIDE, n=2000, rng=1)
    p = np.exp(0.4 * (trace.z - 0.4) ** 2 - 0.08 * trace.z**4)
    u, kq = np.exp(trace.log_u), np.exp(trace.log_k) * WIDE.pdf(trace.z)
    assert np.array_equal(trace.kept, u <= p)
    assert np.array_equal(trace.samples, trace.z[u <= p])
    assert stats.kstest(u / kq, "uniform").pvalue > 1e-4


@pytest.mark.parametrize("target", sc.TARGETS.values(), ids=sc.TARGETS)
def test_samples_follow_the_target_at_the_exact_rate(target):
    trace = sc.rejection_sample(target, stats.cauchy(1, 3), n=100_000, rng=2)
    rate = np.exp(target.log_z - trace.log_k)
    assert fits(trace.samples, target)
    assert trace.exact_acceptance == pytest.approx(rate)
    assert abs(trace.acceptance - rate) < 4 * np.sqrt(rate * (1 - rate) / 100_000)


def test_samples_match_scipy_and_are_independent():
    trace = sc.rejection_sample(sc.TARGETS["gamma"], stats.cauchy(9, 19**0.5), n=100_000, rng=3)
    samples = trace.samples
    assert trace.exact_acceptance == pytest.approx(0.554248, abs=1e-6)
    assert fits(samples, stats.gamma(10))
    assert abs(np.corrcoef(samples[1:], samples[:-1])[0, 1]) < 4 / np.sqrt(len(samples))


def test_a_low_envelope_fails_the_fit_and_follows_its_wrong_limit():
    trace = sc.rejection_sample(HUMPS, WIDE, n=100_000, k=10, rng=4)
    assert not fits(trace.samples, HUMPS)
    assert fits(trace.samples, trace.limit)
    assert trace.exact_acceptance == pytest.approx(0.610490, abs=2e-6)
    assert trace.limit.mean == pytest.approx(-0.366456, abs=2e-6)


def test_intervals_cover_the_truth_95_times_in_100():
    samples = sc.rejection_sample(HUMPS, WIDE, n=700_000, rng=5).samples
    runs = running_mean(samples[:200_000].reshape(1000, 200))
    covered = np.abs(runs.value[:, -1] - HUMPS.mean) < 1.96 * runs.error[:, -1]
    assert stats.binomtest(covered.sum(), 1000, 0.95).pvalue > 1e-4


def test_a_longer_run_extends_a_shorter_one():
    short, long = (sc.rejection_sample(HUMPS, WIDE, n=n, rng=6) for n in (100, 300))
    assert np.array_equal(short.log_u, long.log_u[:100])


def test_lift_multiplies_k_whether_it_is_found_or_given():
    found, given = (sc.rejection_sample(HUMPS, WIDE, n=10, k=k, lift=3) for k in (None, 10))
    assert np.exp([found.log_k, given.log_k]) == pytest.approx([3 * 23.096545, 30])
    assert found.smallest == given.smallest == sc.smallest_envelope(HUMPS, WIDE)


def test_logs_beyond_float_range():
    target = sc.parse_density("exp(-z^2/2)", support=(40, 41))
    trace = sc.rejection_sample(target, stats.uniform(40, 1), n=100_000, rng=7)
    assert trace.log_k == pytest.approx(-800, abs=1e-6)
    assert fits(trace.samples, stats.truncnorm(40, 41))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"n": 0}, "whole number"),
        ({"n": 2.5}, "whole number"),
        ({"n": np.nan}, "whole number"),
        ({"n": 10**12}, "whole number"),
        ({"lift": 0}, "lift must be"),
        ({"k": 0}, "positive"),
        ({"k": np.nan}, "positive"),
        ({"k": 30, "log_k": 3}, "either"),
        ({"proposal": stats.norm}, "frozen"),
        ({"proposal": stats.poisson(3)}, "continuous"),
        ({"proposal": stats.norm(0, -1)}, "out of range"),
        ({"proposal": stats.norm(np.nan, 1), "k": 3}, "out of range"),
        ({"proposal": stats.norm([0, 1])}, "single numbers"),
        ({"target": "exp(-z^2)"}, "parse_density"),
    ],
)
def test_bad_input_names_its_cause(change, cause):
    with pytest.raises(sc.InputError, match=cause):
        sc.rejection_sample(**{"target": HUMPS, "proposal": WIDE, "n": 10} | change)
