"""The proposals and updates that explore the scale of a hierarchical model."""

import numpy as np
import pytest
from scipy import signal, special, stats

import sampling_core as sc
from benchmarks.coverage import hierarchies, models
from sampling_core.chains.diagnostics import running_chain_mean
from sampling_core.chains.driver import State
from sampling_core.models import doubts
from sampling_core.models.gaussian import Gaussian
from sampling_core.models.mixture import heavy_noise, log_noise
from sampling_core.models.pilot import efficiency, propose
from sampling_core.models.posterior import Posterior
from sampling_core.models.profile import CELLS, Profile
from sampling_core.models.updates import scale_updates


@np.errstate(all="ignore")
def profiled(model, names):
    """The parameters' values at a profile's proposals, and their log weights."""
    posterior = Posterior(model, doubts.relative_names(model)[-1])
    z = posterior.coordinates(sc.sample(model, draws=50, rng=0).thinned(200))
    axes = np.array([model.names.index(name) for name in names])
    profile = Profile.of(posterior, Gaussian.of(z, np.full(200, 1 / 200)), axes, CELLS[len(axes)])
    z, logs = propose(posterior, profile, 100_000, np.random.default_rng(0))
    return posterior.values(z)[:, axes].clip(max=1e6).T, logs


def test_a_profile_has_the_right_weights_far_out_in_a_funnel():
    (tau,), logs = profiled(models.schools(is_flat=True).model, ["tau"])
    assert efficiency(logs) > 0.5
    # By quadrature over τ alone.
    assert special.softmax(logs) @ tau == pytest.approx(6.5755, abs=0.08)
    assert special.softmax(logs) @ (tau > 30) == pytest.approx(0.00501, rel=0.12)


def test_a_profile_of_two_scales_has_the_right_weights():
    cases = (hierarchies.measurements(np.random.default_rng(seed)) for seed in range(99))
    case = next(c for c in cases if "sigma" in c.lines and c.model.dimension < 15)
    (tau, _), logs = profiled(case.model, ["tau", "sigma"])
    weights = special.softmax(logs)
    assert efficiency(logs) > 0.3
    assert abs(weights @ tau - case.exact) < 4 * np.linalg.norm(weights * (tau - case.exact))


def test_heavy_noise_has_the_density_that_it_states():
    noise = heavy_noise(200_000, 5, np.random.default_rng(0))
    weights = np.exp(stats.norm.logpdf(noise).sum(axis=1) - log_noise(noise))
    assert abs(weights.mean() - 1) < 4 * stats.sem(weights)


def test_a_scale_update_moves_the_scale_and_keeps_its_distribution():
    posterior = Posterior(sc.parse_model("s ~ half_normal(2)\ny ~ normal(0, s)", {"y": 0.1}), set())
    s = np.geomspace(1e-3, 12, 4000)
    cdf = np.cumsum(stats.norm.pdf(s, 0, 2) * stats.norm.pdf(0.1, 0, s) * s)
    rng = np.random.default_rng(0)
    z = np.interp(rng.random((20_000, 1)), cdf / cdf[-1], np.log(s))
    (update,), state = scale_updates(posterior, z), State(z, posterior.log_p(z))
    for _ in range(10):
        state = update(state, rng)
    assert np.mean(state.z != z) > 0.95
    assert stats.kstest(np.interp(state.z[:, 0], np.log(s), cdf / cdf[-1]), "uniform").pvalue > 1e-4


def test_a_run_that_stops_itself_gets_an_error_bar_that_is_a_little_wider():
    runs = signal.lfilter([1], [1, -0.6], np.random.default_rng(0).normal(size=(100, 4, 500)))
    plain, wider = (
        np.array([running_chain_mean(x, checks=(), is_self_stopped=so).error[-1] for x in runs])
        for so in (False, True)
    )
    assert (wider >= plain).all() and (wider > 1.05 * plain).any()
    assert wider.mean() == pytest.approx(1 / 0.4 / 2000**0.5, rel=0.1)


def test_only_the_groups_with_weak_data_are_sampled_in_the_non_centred_form():
    rng, g = np.random.default_rng(0), np.arange(1, 21)
    model = sc.parse_model(
        "s ~ half_normal(5)\nt ~ half_normal(1)\nsharp[g] ~ normal(0, s)\nvague[g] ~ normal(0, t)\n"
        "x ~ normal(sharp, 0.2)\ny ~ normal(vague, 3)",
        {"g": g, "x": rng.normal(0, 4, 20), "y": rng.normal(0, 3, 20)},
    )
    run = sc.sample(model, rng=0)
    assert "It sampled vague in the non-centred form." in run.report[0] and not run.fault


@pytest.mark.parametrize("seed", [22535, 24116])
def test_a_scale_is_not_underestimated(seed):
    case = hierarchies.random_case(seed)
    estimate = sc.sample(case.model, rng=seed).estimate(case.asked)
    assert abs(estimate.value - case.exact) < 4 * estimate.error
