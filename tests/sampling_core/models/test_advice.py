"""A run with no error bars names the true cause."""

import numpy as np
import pytest

import sampling_core as sc

X, NOISE = np.arange(30.0), np.random.default_rng(0).normal(size=30)
METHODS = ["auto", "gibbs", "metropolis", "nuts"]
FLAT = "a ~ flat(); b ~ flat(); s ~ half_flat(); "
PROPER = "a ~ normal(0, 100); b ~ normal(0, 10); s ~ exponential(1); "
LINE = "y ~ normal(a + b * x, s)"


def sampled(lines, data, method="auto", draws=200):
    model = sc.parse_model(lines.replace("; ", "\n"), data)
    return sc.sample(model, method=method, draws=draws, rng=0)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("priors", "rows"), [(FLAT, 30), (PROPER, 4)])
def test_data_without_noise_are_named(priors, rows, method):
    run = sampled(priors + LINE, {"x": X[:rows], "y": 32 + 1.8 * X[:rows]}, method)
    assert run.fault.reason == "the model fits y exactly"


def test_a_parameter_for_each_row_is_no_exact_fit():
    lines = "s ~ half_normal(1); m[8] ~ normal(0, 1); y ~ normal(m, s)"
    assert "exactly" not in sampled(lines, {"y": NOISE[:8]}, "metropolis").fault.reason


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("z", "names"), [(1.8 * X + 32, "a, b and c"), (2 * X, "b and c"), (0 * X + 3, "a and c")]
)
def test_confounded_flat_parameters_are_named(z, names, method):
    lines = FLAT + "c ~ flat(); y ~ normal(a + b * x + c * z, s)"
    run = sampled(lines, {"x": X, "z": z, "y": NOISE}, method)
    assert run.fault.advice.startswith(f"The data cannot tell {names} apart")


@pytest.mark.parametrize("method", ["gibbs", "metropolis"])
def test_strongly_correlated_parameters_are_not_called_confounded(method):
    lines = FLAT + "c ~ flat(); d ~ flat(); y ~ normal(a + b * x + c * x^2 + d * x^3, s)"
    run = sampled(lines, {"x": 1990 + X, "y": NOISE}, method)
    assert "may be strongly correlated" in run.fault.advice


def test_data_far_from_zero_have_a_proper_posterior():
    slope = sampled(FLAT + LINE, {"x": X, "y": 1.7e12 + 50 * NOISE}, draws=None).estimate("b")
    assert abs(slope.value - np.polyfit(X, 50 * NOISE, 1)[0]) < 4 * slope.error


def test_an_event_that_always_happened_is_not_blamed_on_the_chains():
    run = sampled(PROPER + LINE, {"x": X, "y": X + NOISE})
    assert "too rare to measure" in run.estimate("b > 0").withheld


def test_collapsed_weights_cast_doubt_on_the_whole_table():
    run = sampled(PROPER + LINE, {"x": X, "y": X + NOISE}, "importance")
    assert "sds and quantiles may all be far" in run.notes[0]


def test_a_mistyped_label_gets_a_suggestion():
    data = {"site": ["Genève", "Bern"], "y": [1, 2]}
    run = sampled("a[site] ~ normal(0, 1); y ~ normal(a[site], 1)", data)
    with pytest.raises(sc.InputError, match='Did you mean "Genève"'):
        run.estimate("a[Geneve]")
