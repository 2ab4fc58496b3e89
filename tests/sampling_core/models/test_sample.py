import json
from pathlib import Path

import numpy as np
import pytest
from arviz_stats.base import array_stats
from scipy import special, stats

import sampling_core as sc
from sampling_core.models.examples import EXAMPLES

REFERENCES = sorted((Path(__file__).parents[4] / "shared" / "models").glob("*/reference.json"))
TOSSES = "p ~ beta(2, 2)\nk = 7\nk ~ binomial(20, p)"


def example(name):
    return sc.parse_model(EXAMPLES[name].text, EXAMPLES[name].data)


@pytest.mark.parametrize("path", REFERENCES, ids=lambda path: path.parent.name)
def test_reference_posteriors(path):
    model = sc.parse_model(path.with_name("model.txt").read_text(), path.with_name("data.csv"))
    # With an ESS of 400, even independent samples give the variance a skewed error.
    run, reference = sc.sample(model, ess=2000, rng=1), json.loads(path.read_text())
    del reference["source"]
    for name, known in reference.items():
        estimate, values = run.estimate(name), run[name]
        assert abs(estimate.value - known["mean"]) < 4 * np.hypot(estimate.error, known["mcse"])
        squares = (values - known["mean"]) ** 2
        error = np.hypot(array_stats.mcse(squares), 2**0.5 * known["sd"] * known["mcse"])
        assert abs(squares.mean() - known["sd"] ** 2) < 4.5 * error
        for key, q in ("q5", 0.05), ("q50", 0.5), ("q95", 0.95):
            # A discrete parameter's CDF jumps past q at its quantile.
            slack = 4.5 * np.sqrt(
                q * (1 - q) / min(array_stats.ess(values, method="quantile", prob=q), values.size)
            )
            assert np.mean(values < known[key]) - slack < q < np.mean(values <= known[key]) + slack


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_run_ends_when_arviz_agrees_that_it_has_mixed(name):
    run = sc.sample(example(name), rng=2)
    series, table = np.moveaxis(run.samples, -1, 0), run.summary().loc[run.names]
    ess, rhat = array_stats.ess(series, method="bulk"), array_stats.rhat(series)
    assert ess.min() >= 400 and rhat.max() < 1.01 and not run.fault
    assert table["ESS"].to_numpy() == pytest.approx(ess)
    assert table["R-hat"].to_numpy() == pytest.approx(rhat)


@pytest.mark.parametrize(
    "method", ["auto", "rejection", "importance", "gibbs", "metropolis", "nuts"]
)
def test_every_method_finds_a_conjugate_posterior(method):
    run, exact = sc.sample(sc.parse_model(TOSSES), method=method, rng=3), stats.beta(9, 15)
    for f, truth in (
        ("p", exact.mean()),
        ("p > 0.4", exact.sf(0.4)),
        (lambda s: s["p"] ** 2, exact.moment(2)),
    ):
        estimate = run.estimate(f)
        assert abs(estimate.value - truth) < 4 * estimate.error


def test_ancestral_sampling_gives_the_prior_and_the_data_that_it_expects():
    run = sc.sample(sc.parse_model(TOSSES), method="ancestral", rng=4)
    assert stats.kstest(run["p"][0], stats.beta(2, 2).cdf).pvalue > 1e-4
    counts = np.bincount(run.predict(10_000, rng=4)["k"][:, 0].astype(int), minlength=21)
    assert stats.chisquare(counts, 10_000 * stats.betabinom(20, 2, 2).pmf(range(21))).pvalue > 1e-4


def test_rejection_accepts_with_the_probability_of_the_data():
    rate = sc.sample(sc.parse_model(TOSSES), method="rejection", rng=5).acceptance
    assert abs(rate.value - stats.betabinom(20, 2, 2).pmf(7)) < 4 * rate.error


@pytest.mark.parametrize("method", ["rejection", "importance"])
def test_collapsed_weights_give_no_error_bar(method):
    assert sc.sample(example("coal"), method=method, rng=6).estimate("early").withheld


@pytest.mark.parametrize("method", ["gibbs", "metropolis", "nuts"])
def test_a_funnel_as_written_gets_advice_and_no_error_bar(method):
    run = sc.sample(
        example("schools-centred"),
        method=method,
        draws=1500 if method == "metropolis" else 200,
        rng=7,
    )
    assert run.summary()["standard error"].isna().all()
    assert "theta = mu + tau * z" in run.fault.advice
    with pytest.raises(sc.NoEstimate):
        float(run.estimate("tau"))


def test_quadrature_gives_the_closed_form():
    exact, truth, x = (
        sc.quadrature(sc.parse_model(TOSSES)),
        stats.beta(9, 15),
        np.linspace(0.1, 0.9),
    )
    assert exact.expectation("p") == pytest.approx(0.375)
    assert exact.expectation("p > 0.4") == pytest.approx(truth.sf(0.4), abs=2e-4)
    assert exact.log_marginal(0, x) == pytest.approx(truth.logpdf(x), abs=1e-4)
    assert np.exp(exact.log_evidence) == pytest.approx(stats.betabinom(20, 2, 2).pmf(7))


def test_quadrature_gives_a_marginal_of_two_parameters():
    y = np.array([1.2, 0.4, 2.2, 1.9, 0.8, 1.1])
    model = sc.parse_model("m ~ flat()\nv ~ inv_gamma(2, 1)\ny ~ normal(m, sqrt(v))", {"y": y})
    variance, x = stats.invgamma(4.5, scale=1 + 3 * y.var()), np.linspace(0.2, 3)
    assert sc.quadrature(model).log_marginal(1, x) == pytest.approx(variance.logpdf(x), abs=1e-3)


def test_a_summary_keeps_the_digits_that_tell_values_apart():
    row = sc.sample(example("coal"), rng=8).summary(also=["t < 1890"]).as_text
    assert list(row.index[:2]) == ["t < 1890", "t"] and row.loc["t", "2.5%"] == "1887"


def test_a_seed_fixes_the_run_and_arviz_gets_the_names():
    first, second = (sc.sample(example("schools"), rng=9) for _ in range(2))
    assert np.array_equal(first.samples, second.samples)
    assert first.estimate("theta")["theta[2]"].value == pytest.approx(
        first["mu + tau * z[2]"].mean()
    )
    assert np.array_equal(first.to_arviz().posterior["theta[1]"], first["theta[1]"])


def test_metropolis_takes_a_step_for_each_parameter():
    run = sc.sample(
        example("bioassay"), method="metropolis", draws=300, steps={"beta": 1e-3}, rng=0
    )
    assert run.steps[1] == 1e-3 and run.steps[0] > 0.3
    assert abs(np.diff(run["beta"])).max() < 6e-3 and run.fault


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sc.sample("p ~ beta(1, 1)"), "parse_model"),
        (lambda: sc.sample(example("coin"), method="hmc"), "Choose from"),
        (lambda: sc.sample(sc.parse_model("a ~ flat()"), method="ancestral"), "flat prior"),
        (lambda: sc.sample(example("midge"), method="rejection"), "wing is continuous"),
        (lambda: sc.sample(example("coin"), rng=0).estimate("q"), "The name q is unknown"),
        (lambda: sc.sample(example("coin"), rng=0).estimate("log(p - 0.4)"), "undefined"),
        (lambda: sc.sample(example("coin"), rng=0).estimate("p", burn_in=5), "already been left"),
        (lambda: sc.quadrature(example("coal")), "one or two parameters"),
        (
            lambda: sc.sample(sc.parse_model("a ~ uniform(0, 1)\ny ~ uniform(0, a)", {"y": 2})),
            "Line 2: y has probability 0",
        ),
    ],
)
def test_what_cannot_be_done_is_named(call, message):
    with pytest.raises(sc.InputError, match=message):
        call()


SCALES = np.array([1e-3, 1, 1e3])
COVARIANCE = (0.999 + 0.001 * np.eye(3)) * np.outer(SCALES, SCALES)
PRECISION = np.linalg.inv(COVARIANCE)
NEEDLE = sc.Target(lambda z: -np.vecdot(z @ PRECISION, z) / 2, 3, lambda z: -z @ PRECISION)


@pytest.mark.parametrize(
    "sampler",
    [
        lambda: sc.nuts(NEEDLE, draws=400, rng=10),
        lambda: sc.hamiltonian(NEEDLE, draws=400, mass="dense", step=0.3, leapfrogs=5, rng=10),
        lambda: sc.hamiltonian(
            NEEDLE, draws=400, mass=PRECISION, step=0.3, leapfrogs=5, start=[0, 0, 0], rng=10
        ),
    ],
)
def test_a_mass_matrix_makes_a_needle_round(sampler):
    run = sampler()
    assert run.samples.std(axis=(0, 1)) == pytest.approx(SCALES, rel=0.12)
    assert array_stats.ess(run.samples[..., 2], method="bulk") > 400 and run.costs.mean() < 8


WATERBUCK = "N ~ discrete_uniform(1, 500)\ntheta ~ beta(1, 1)\ny ~ binomial(N, theta)"


def test_quadrature_is_right_at_each_value_of_a_discrete_parameter():
    y, n = np.array([53, 57, 66, 67, 72]), np.arange(72.0, 501)
    logs = np.log(special.comb(n, y[:, None])).sum(axis=0) + special.betaln(316, 5 * n - 314)
    exact = sc.quadrature(sc.parse_model(WATERBUCK, {"y": y}))
    assert np.exp(exact.log_marginal(0, n)) == pytest.approx(special.softmax(logs), abs=1e-5)
    assert exact.expectation("N") == pytest.approx(special.softmax(logs) @ n, abs=0.01)


def test_a_rare_event_says_what_it_needs():
    model = sc.parse_model(TOSSES)
    assert "rare samples" in sc.sample(model, rng=0).estimate("p > 0.6").withheld
    estimate = sc.sample(model, ess=20_000, rng=0).estimate("p > 0.6")
    assert abs(estimate.value - stats.beta(9, 15).sf(0.6)) < 4 * estimate.error


def test_an_expression_of_the_data_alone_is_called_exact():
    model = sc.parse_model("m ~ normal(0, 1)\ny ~ normal(m, 1)", data={"y": [1, 2]})
    estimate = sc.sample(model, rng=0).estimate("mean(y)")
    assert estimate.value == 1.5
    assert "depends on no parameter" in estimate.withheld
