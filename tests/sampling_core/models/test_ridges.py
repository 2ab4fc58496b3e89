"""Posteriors along a bent ridge, whose end a fitted proposal can miss."""

import numpy as np
import pytest
from scipy import special, stats

import sampling_core as sc
from benchmarks.coverage import ridges
from sampling_core.models.gaussian import Gaussian
from sampling_core.models.mixture import Mixture
from sampling_core.models.pilot import Pilot, propose
from sampling_core.models.posterior import Posterior
from sampling_core.models.profile import Profile
from sampling_core.models.ridges import Ridges
from sampling_core.models.stretched import Stretched

BANANA = "a ~ normal(0, 3)\nb ~ normal(a^2, 0.5)"
SHAPE = Gaussian(np.array([0, 9.0]), np.diag([3, 13.0]))


def banana():
    return Stretched(Posterior(sc.parse_model(BANANA)))


@pytest.mark.parametrize("seed", [61, 1098, 1394])
def test_small_populations_are_not_missed(seed):
    text = "N ~ discrete_uniform(1, 1000)\np ~ beta(1, 1)\ny ~ binomial(N, p)"
    run = sc.sample(sc.parse_model(text, {"y": [53, 57, 66, 67, 72]}), rng=seed)
    estimate = run.estimate("N > 200")
    assert abs(estimate.value - 0.7603) < 4 * estimate.error


@pytest.mark.parametrize("seed", [10208, *range(10001, 10004)])
def test_a_ridge_gets_the_right_answer(seed):
    case = ridges.random_case(seed)
    estimate = sc.sample(case.model, rng=seed).estimate(case.asked)
    assert abs(estimate.value - case.exact) < 4 * estimate.error


def test_a_long_tail_behind_a_sharp_peak_is_not_missed():
    case, n = ridges.random_case(10204), np.arange(70.0, 2001)
    y = np.array(case.data["y"])
    logs = np.log(special.comb(n, y[:, None])).sum(axis=0)
    logs += special.betaln(y.sum() + 1, len(y) * n - y.sum() + 1)
    estimate = sc.sample(case.model, ess=2000, rng=10204).estimate("a > 150")
    assert abs(estimate.value - special.softmax(logs) @ (n > 150)) < 4 * estimate.error


def test_a_profile_knows_its_density_at_any_point_and_that_is_normalised():
    target, rng = banana(), np.random.default_rng(0)
    profile = Profile.of(target, SHAPE, np.array([0]), 64)
    z, log_q = profile.sample(20_000, rng)
    assert profile.log_density(z) == pytest.approx(log_q)
    weights = np.exp(target.log_p(z) - log_q)
    assert abs(weights.mean() - 1) < 4 * stats.sem(weights)


def test_the_points_on_a_ridge_stand_for_the_whole_posterior():
    target, rng = banana(), np.random.default_rng(0)
    found = [Ridges.of(target, SHAPE, np.array([0]), rng) for _ in range(30)]
    # Within two standard deviations, no point is magnified.
    masses = [np.exp(special.logsumexp(each.log_stake[abs(each.z[:, 0]) < 6])) for each in found]
    assert abs(np.mean(masses) - (2 * special.ndtr(2) - 1)) < 4 * stats.sem(masses)


def test_a_proposal_that_covers_half_of_a_ridge_is_not_safe():
    target, rng = banana(), np.random.default_rng(0)
    for low, is_safe in (-16, True), (0, False):
        places = stats.truncnorm(low / 4, 4, 0, 4).ppf(np.linspace(0.001, 0.999, 400))
        parts = [
            Gaussian(np.array([a, a * a]), np.array([[0.1, 0.2 * a], [0, 0.5]])) for a in places
        ]
        z, log_weights = propose(target, mixture := Mixture(parts), 1000, rng)
        pilot = Pilot(target, mixture, z, log_weights.clip(max=np.median(log_weights) + 1))
        assert pilot.unevenness < 6 and pilot.is_safe(rng) == is_safe


@pytest.mark.parametrize(("seen", "has_error_bar"), [(4, False), (7, True)])
def test_a_wide_uniform_prior_counts_as_flat(seen, has_error_bar):
    text = "N ~ discrete_uniform(1, 10000)\ny ~ discrete_uniform(1, N)"
    run = sc.sample(sc.parse_model(text, {"y": [60, 19, 40, 42, 7, 9, 33][:seen]}), rng=0)
    assert (run.moments.doubts("N") == [""]) == has_error_bar
    assert run.moments.doubts("N > 100") == [""] and not run.moments.has_no_mean("N^4")


ENZYME = "V ~ uniform(0, 1000)\nK ~ uniform(0, 1000)\nv ~ normal(V * s / (K + s), {})"
SUBSTRATE = [0.5, 1, 2, 4, 8]


def test_a_plateau_that_the_samples_reach_is_no_heavy_tail():
    model = sc.parse_model(ENZYME.format(0.7), {"s": SUBSTRATE, "v": [1.4, 2.4, 4.3, 6.3, 8.6]})
    estimate = sc.sample(model, rng=0).estimate("V")
    assert abs(estimate.value - sc.quadrature(model).expectation("V")) < 4 * estimate.error


def test_quadrature_refines_its_lattice_for_a_thin_ridge():
    model = sc.parse_model(ENZYME.format(0.5), {"s": SUBSTRATE, "v": [1.1, 1.7, 3.9, 6.1, 10.2]})
    exact = sc.quadrature(model)
    # V is Gaussian given K, which leaves an integral over K alone.
    assert exact.expectation("K > 20") == pytest.approx(0.947515, abs=4e-4)
    assert exact.expectation("K > 15") == pytest.approx(0.970387, abs=4e-4)


@pytest.mark.parametrize("rows", [10, 4000])
@pytest.mark.parametrize("sign", ["+", "-"])
def test_quadrature_integrates_an_event_along_a_diagonal(sign, rows):
    text = "a ~ flat()\nb ~ flat()\nx ~ normal(a, 1)\ny ~ normal(b, 1)"
    exact = sc.quadrature(sc.parse_model(text, dict.fromkeys("xy", np.zeros(rows))))
    for score in np.linspace(-1, 1, 21):
        found = exact.expectation(f"a {sign} b < {score * np.sqrt(2 / rows):.12f}")
        assert found == pytest.approx(stats.norm.cdf(score), abs=2e-3)
