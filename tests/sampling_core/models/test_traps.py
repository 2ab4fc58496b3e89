"""Models that once got a confident wrong answer, or no answer; and a slice of `make coverage`."""

import math

import numpy as np
import pytest
from scipy import interpolate, special, stats
from scipy.signal import lfilter

import sampling_core as sc
from benchmarks.coverage import models
from benchmarks.coverage.models import EFFECTS, ERRORS, TIMES, Case, X, mean_of, on_a_grid
from benchmarks.coverage.tally import Tally
from sampling_core.chains.diagnostics import arviz
from sampling_core.models import doubts
from sampling_core.models.convergence import mixing
from sampling_core.models.gaussian import climb
from sampling_core.models.moments import EXPLODES, POLE
from sampling_core.models.posterior import Posterior
from sampling_core.models.starts import prior_points
from sampling_core.models.unexplored import unexplored

DOSES = {"x": [-0.86, -0.3, -0.05, 0.73], "y": [0, 1, 3, 5]}


def name(case):
    return getattr(case, "name", case)


def sampled(lines, data=None, **how):
    return sc.sample(sc.parse_model(lines.replace("; ", "\n"), data), rng=0, **how)


def has_no_variance(run, f):
    return run.moments.doubts(f) != [""]


def occupancy():
    seen = np.repeat([0, 1, 2, 3], [30, 12, 14, 8])
    psi, p = np.meshgrid(*[np.linspace(0, 1, 402)[1:-1]] * 2)
    logs = 34 * np.log(psi) + stats.binom.logpmf(seen[30:, None, None], 5, p).sum(axis=0)
    logs += 30 * np.log(1 - psi + psi * (1 - p) ** 5)
    lines = "psi ~ beta(1, 1); p ~ beta(1, 1); z[64] ~ bernoulli(psi); y ~ binomial(5, p * z)"
    return Case("many indicators that must be 1", lines, {"y": seen}, "psi", mean_of(psi, logs))


def lognormal_hierarchy():
    y, z = np.array([4, 6, 5, 3, 7]), special.ndtri((np.arange(200) + 0.5) / 200)
    tau = np.linspace(0, 5, 500)
    each = stats.poisson.pmf(y[:, None, None], np.exp(1.6 + tau[:, None] * z)).mean(axis=2)
    weights = each.prod(axis=0) * stats.norm.pdf(tau)
    exact = np.trapezoid(tau * weights) / np.trapezoid(weights)
    lines = "tau ~ half_normal(1); a[5] ~ lognormal(1.6, tau); y ~ poisson(a)"
    return Case("a lognormal funnel", lines, {"y": y}, "tau", exact)


ORDINARY = [
    models.WALL,
    occupancy(),
    lognormal_hierarchy(),
    Case(
        "a narrow support far from 0",
        "m ~ normal(0, 1000); y ~ uniform(m - 0.5, m + 0.5)",
        {"y": [50.1, 50.9, 50.4]},
        "m",
        50.5,
    ),
    Case(
        "a wall below the mode",
        "m ~ uniform(0, 10); y ~ pareto(m, 3)",
        {"y": TIMES + 1},
        "m",
        (TIMES.min() + 1) * 37 / 38,
    ),
    Case(
        "a root of 0",
        "a ~ exponential(1); y ~ normal(sqrt(a * x), 1)",
        {"x": [0, 4], "y": [0, 3]},
        "a",
        on_a_grid(lambda a: -a - (2 * np.sqrt(a) - 3) ** 2 / 2, 0, 30),
    ),
    Case(
        "flat, and proper",
        "a ~ flat(); b ~ flat(); y ~ binomial_logit(5, a + b * x)",
        DOSES,
        "a",
        1.3147,
    ),
]


@pytest.mark.parametrize("case", ORDINARY, ids=name)
def test_an_ordinary_model_gets_the_right_answer(case):
    estimate = sc.sample(case.model, rng=0).estimate(case.asked)
    assert abs(estimate.value - case.exact) < 4 * estimate.error


HIDDEN = [
    (models.two_roots(0.5), "auto"),
    (models.two_roots(2), "auto"),
    (models.two_roots(2), "gibbs"),
    (models.CONFLICT, "auto"),
    (models.RARE, "auto"),
    (models.RARE, "gibbs"),
    (models.slab(0.001), "auto"),
]


@pytest.mark.parametrize(("case", "method"), HIDDEN, ids=name)
def test_a_second_mode_is_not_overlooked(case, method):
    estimate = sc.sample(case.model, method=method, rng=0).estimate(case.asked)
    assert not abs(estimate.value - case.exact) > 4 * estimate.error


def test_a_neck_that_centred_chains_never_reach_is_found():
    yields = [1545, 1440, 1440, 1520, 1580, 1540, 1555, 1490, 1560, 1495, 1595, 1550, 1605, 1510]
    yields += [1560, 1445, 1440, 1595, 1465, 1545, 1595, 1630, 1515, 1635, 1625, 1520, 1455, 1450]
    data = {"y": [*yields, 1480, 1445], "g": np.repeat(np.arange(1, 7), 5)}
    text = (
        "mu ~ normal(0, 1e5)\nt ~ gamma(0.001, 0.001)\ns ~ gamma(0.001, 0.001)\n"
        "a[6] ~ normal(mu, 1 / sqrt(t))\ny ~ normal(a[g], 1 / sqrt(s))"
    )
    posterior, rng = Posterior(sc.parse_model(text, data)), np.random.default_rng(0)
    start = [1527, -7.5, -7.8, *np.reshape(data["y"], (6, 5)).mean(axis=1)]
    with np.errstate(all="ignore"):
        z = climb(posterior, np.array([start])).modes[0].points(rng.standard_normal((800, 9)))
        fault = unexplored(posterior, z, prior_points(posterior.model, rng), rng)
    assert fault.reason == doubts.FUNNEL


def test_a_mean_that_does_not_exist_has_no_error_bar():
    assert sc.sample(models.NO_MEAN.model, rng=0).estimate("m").withheld


@pytest.mark.parametrize(
    ("lines", "data"),
    [
        (models.PLATEAU.lines, {"y": EFFECTS, "se": ERRORS / 4}),
        ("m ~ flat(); b ~ flat(); y ~ binomial_logit(5, b * (x - m))", DOSES),
        ("a ~ normal(3, 1); b ~ flat(); y ~ normal(a * b, 1)", {"y": [3, 4]}),
        ("a ~ flat(); b ~ flat(); y ~ bernoulli_logit(a + b * x)", {"x": X, "y": 1 * (X > 0.7)}),
        ("m ~ flat(); s ~ half_flat(); y ~ normal(m, s)", {"y": [1, 2]}),
        ("nu ~ half_flat(); y ~ student_t(nu, 0, 1)", {"y": [0.1, -9, 30, 2]}),
    ],
)
def test_an_improper_posterior_is_named(lines, data):
    assert sampled(lines, data).fault.reason == doubts.IMPROPER


@pytest.mark.parametrize("digits", [9, 0], ids=["continuous", "with ties"])
@pytest.mark.parametrize("correlation", [1, 0.7, 0, -0.9])
@pytest.mark.parametrize("draws", [10, 13, 300])
def test_rhat_and_the_ess_are_the_librarys(digits, correlation, draws):
    noise = np.random.default_rng(0).normal(size=(20, 4, draws))
    values = lfilter([1], [1, -correlation], noise).round(digits)
    values[1] += values[0].max() - values[1].min()  # A tie between two variables is no tie.
    assert mixing(values).rhat == pytest.approx(arviz().rhat(values, method="rank"))
    assert mixing(values).ess == pytest.approx(arviz().ess(values, method="bulk"))


@pytest.mark.slow
@pytest.mark.parametrize("family", models.families()[:2], ids=name)
def test_stated_error_bars_hold(family):
    tally = Tally.of(family, seeds=6)
    distances = tally.distances()
    assert stats.binom.sf((distances > 1.96).sum() - 1, len(distances), 0.08) > 1e-4
    assert distances.max() < 5 and tally.stated >= 0.9


@pytest.mark.parametrize("seed", range(4))
def test_separation_under_cauchy_priors_has_probabilities_but_no_means(seed):
    text = "a ~ cauchy(0, 10)\nb ~ cauchy(0, 2.5)\nc ~ normal(0, 1)\ny ~ bernoulli_logit(a + b * x)"
    run = sc.sample(sc.parse_model(text, {"x": X, "y": X > 0.5}), draws=300, rng=seed)
    assert run.estimate("b").withheld and run.summary().loc["a", "why no error bar"]
    assert has_no_variance(run, "a - b") and not has_no_variance(run, "c + (b > 20)")


@pytest.mark.parametrize(("rows", "has_variance"), [(5, False), (7, False), (8, True)])
def test_a_variance_has_an_error_bar_only_if_it_has_a_third_moment(rows, has_variance):
    # Its posterior is an inverse gamma distribution with the shape (rows − 1) / 2.
    text = "v ~ inv_gamma(0.001, 1)\ny ~ normal(0, sqrt(v))"
    run = sc.sample(sc.parse_model(text, {"y": Y[: rows - 1]}), draws=50, rng=0)
    assert has_no_variance(run, "v") != has_variance


PRIORS = "a ~ normal(1, 1); b ~ normal(5, 1); g ~ gamma(1.9, 1); h ~ gamma(2.5, 1); p ~ beta(9, 2)"


@pytest.fixture(scope="module")
def far_from_the_poles():
    return sampled(
        f"{PRIORS}; c[30] ~ normal(6, 1); r = a / c; k ~ poisson(30)", method="ancestral"
    )


@pytest.mark.parametrize(
    "asked",
    [
        *(
            "a / b",
            "a / b^2",
            "b^-1",
            "a / abs(b) + 3",
            "a / (2 * b)",
            "1 / (b - a)",
            "1 / (b + 40)",
        ),
        *("1 / g", "p / (1 - p)", "1 / (c[29] + c[30])", "r[27]", "mean(r)", "1 / k", "1 / log(b)"),
        *("exp(-h / b)", "exp(h / b)", "exp(a + 0.5 / h)"),
        lambda each: each["a"] / each["b"],
        lambda each: (each["b"] - 2) / each["b"],
        lambda each: (each["b"] - 0.01) / each["b"],
        lambda each: each["a"] / each["b"] ** 2,
        lambda each: each["a"] / (each["c"][..., 28] + each["b"]) ** 2,
        lambda each: np.tan(np.array(each["b"].tolist()) / 10 - 0.3),
    ],
)
def test_a_ratio_has_no_error_bar_if_its_denominator_can_be_0(far_from_the_poles, asked):
    assert "denominator" in far_from_the_poles.estimate(asked).withheld


@pytest.mark.parametrize(
    "asked",
    [
        *("a / 2", "1 / h", "1 / sqrt(g)", "(1 - p) / p", "1 / (1 + b^2)", "1 / (1 + exp(-a))"),
        *("a / b > 0.2", "if_else(b > 1, a / b, 0)", "sin(a) / a", "1 / (k + 1)", "a / (g + h)"),
        *("g / (g + h)", "1 / exp(a)", "p^h", "log(g)"),
        *("1 / inv_logit(a)", "inv_logit(a) / (1 - inv_logit(a))", "exp(-1 / g)"),
        lambda each: each["a"] * each["b"],
    ],
)
def test_a_denominator_that_does_no_harm_is_no_pole(far_from_the_poles, asked):
    assert far_from_the_poles.moments.doubts(asked) != [POLE]


def test_the_table_withholds_a_ratio_too(far_from_the_poles):
    why = far_from_the_poles.summary(also=["1 / c", "a / b"])["why no error bar"]
    assert all("denominator" in why[name] for name in ("r[1]", "(1 / c)[2]", "a / b"))
    assert not why["c[1]"]


def test_quadrature_gives_a_ratios_mean_only_if_it_has_one():
    def risk_ratio(cases):
        text = f"p ~ beta(16, 86)\nq ~ beta({cases + 1}, {101 - cases})"
        return sc.quadrature(sc.parse_model(text)).expectation("p / q")

    assert np.isnan(risk_ratio(0))
    assert risk_ratio(1) == pytest.approx(16 / 102 * 101, rel=0.01)  # It has no variance.


def test_a_lognormal_mean_has_no_error_bar_if_its_sd_has_a_heavy_tail():
    lines = "m ~ normal(0, 3); s ~ half_cauchy(1); y ~ normal(m, s)"
    run = sampled(lines, {"y": X[:8]})
    assert has_no_variance(run, "exp(m + s^2 / 2)") and not has_no_variance(run, "exp(m)")


Y = np.random.default_rng(1).normal(1, 0.5, 2000)
SCHOOLS = {"y": np.divide(EFFECTS, 100), "se": np.divide(ERRORS, 100)}
NON_CENTRED = "z[8] ~ normal(0, 1); y ~ normal(m + t * z, se)"


@pytest.mark.parametrize(
    ("lines", "data", "asked"),
    [
        *(
            (lines, {"y": Y[:rows]}, asked)
            for rows in (20, 2000)
            for lines, asked in [
                ("m ~ flat(); s ~ half_flat(); y ~ normal(m, s)", "exp(m)"),
                ("m ~ flat(); s ~ exponential(10); y ~ normal(m, s)", "exp(m)"),
                ("m ~ flat(); l ~ flat(); y ~ normal(m, exp(l))", "10^(-m)"),
                ("m ~ cauchy(0, 1); t ~ gamma(1, 1); y ~ normal(m, 1 / sqrt(t))", "exp(m)"),
                ("m ~ normal(0, 1000); v ~ inv_gamma(1, 1); y ~ normal(m, sqrt(v))", "exp(m)"),
                ("m ~ normal(0, 1); s ~ exponential(1); y ~ normal(m, s)", "exp(m + s^2 / 2)"),
                ("m ~ normal(0, 1); s ~ half_normal(2); y ~ normal(m, s)", "exp(m + s^2 / 2)"),
                ("m ~ flat(); y ~ student_t(4, m, 1)", lambda each: np.exp(each["m"])),
            ]
        ),
        (f"m ~ flat(); t ~ half_flat(); {NON_CENTRED}", SCHOOLS, "exp(m)"),
        (f"m ~ normal(0, 100); t ~ half_cauchy(1); {NON_CENTRED}", SCHOOLS, "exp(m)"),
        (f"m ~ normal(0, 1); t ~ half_normal(2); {NON_CENTRED}", SCHOOLS, "exp(m + t^2 / 2)"),
        (
            "m ~ flat(); t ~ half_flat(); a[8] ~ normal(m, t); y ~ normal(a, se)",
            SCHOOLS,
            "exp(m)",
        ),
        ("m ~ normal(0, 30); s ~ exponential(1); y ~ normal(m, s)", {"y": Y[:12]}, "exp(m)"),
        ("m ~ normal(0, 30); s ~ half_normal(25); y ~ normal(m, s)", {"y": Y[:40]}, "exp(m)"),
        ("a ~ exponential(3)", None, "exp(3.5 * a)"),
    ],
)
def test_an_exponential_has_no_error_bar_if_a_far_tail_decides_its_mean(lines, data, asked):
    run = sampled(lines, data, draws=100)
    assert run.moments.doubts(asked) == [EXPLODES] and run.estimate(asked).withheld


@pytest.mark.parametrize(
    ("lines", "data", "asked"),
    [
        ("m ~ flat(); y ~ normal(m, 1)", {"y": Y[:5]}, "exp(m)"),
        ("m ~ flat(); s ~ half_normal(1); y ~ normal(m, s)", {"y": Y[:30]}, "exp(m)"),
        ("m ~ normal(0, 10); s ~ half_cauchy(1); y ~ normal(m, s)", {"y": Y[:30]}, "exp(m)"),
        ("m ~ flat(); s ~ uniform(0, 5); y ~ normal(m, s)", {"y": Y[:30]}, "exp(m + s^2 / 2)"),
        ("m ~ flat(); s ~ half_normal(0.5); y ~ normal(m, s)", {"y": Y[:30]}, "exp(m + s^2 / 2)"),
        ("a ~ flat(); y ~ poisson_log(a)", {"y": [3, 5, 4]}, "exp(a)"),
        ("a ~ flat(); y ~ bernoulli_logit(a)", {"y": [0, 1] * 10}, "exp(a)"),
        (f"m ~ normal(0, 1); t ~ half_cauchy(1); {NON_CENTRED}", SCHOOLS, "exp(m)"),
        (f"m ~ normal(0, 1); t ~ half_cauchy(1); {NON_CENTRED}", SCHOOLS, "exp(z[1] / 4)"),
        ("a ~ exponential(3)", None, "exp(a / 2)"),
    ],
)
def test_an_exponential_keeps_its_error_bar_if_the_tails_are_light(lines, data, asked):
    assert sampled(lines, data, ess=2000).estimate(asked).error > 0  # Enough for any skew.


def test_quadrature_gives_no_mean_that_is_infinite():
    text = "m ~ flat()\ns ~ half_flat()\ny ~ normal(m, s)"
    exact = sc.quadrature(sc.parse_model(text, {"y": Y[:40]}))
    assert np.isnan(exact.expectation("exp(m)"))
    assert exact.expectation("m") == pytest.approx(Y[:40].mean(), abs=1e-3)


@pytest.fixture
def one_mean():
    return sampled("mu ~ normal(0, 10); twice = 2 * mu; y ~ normal(mu, 1)", {"y": [1, 2, 3]})


def test_a_function_cannot_change_the_samples(one_mean):
    def in_place(each):
        each["mu"] *= 100
        return np.exp(each["mu"] / 1000, out=each["mu"])

    before = one_mean.samples.copy()
    assert one_mean.estimate(in_place).error > 0 and (one_mean.samples == before).all()


@pytest.mark.parametrize(
    "f",
    [
        np.vectorize(math.exp),
        interpolate.interp1d([-5, 0, 10], [0, 1, 4]),
        lambda mu: np.random.default_rng().poisson(np.exp(mu / 2)),
        lambda mu: stats.norm.rvs(mu, 1),
    ],
)
def test_a_function_need_work_only_on_the_samples(one_mean, f):
    assert one_mean.moments.doubts(lambda each: f(each["mu"])) == [""]


def test_a_function_can_use_definitions(one_mean):
    assert one_mean.estimate(lambda each: each["twice"]).value == one_mean.estimate("twice").value
    with pytest.raises(sc.InputError, match="thrice"):
        one_mean.estimate(lambda each: each["thrice"])
    with pytest.raises(sc.InputError, match="summary"):
        one_mean.estimate("sd(mu)")


@pytest.mark.parametrize("seed", range(5))
def test_a_pole_counts_whichever_sign_the_numerator_has(seed):
    text = "a ~ normal(0, 5)\nb ~ half_flat()\ny ~ binomial_logit(5, a + b * x)"
    assert sc.sample(sc.parse_model(text, DOSES), rng=seed).estimate("exp(-a / b)").withheld


def test_two_heavy_tails_need_only_a_variance():
    assert not has_no_variance(sampled("a ~ student_t(3, 0, 1)"), "a")
    assert has_no_variance(sampled("a ~ student_t(3, 0, 1)"), "abs(a)")


def test_a_quantity_may_be_indexed_by_a_discrete_parameter():
    lines = "z ~ bernoulli(0.5); mu[2] ~ normal(0, 1); m = mu[z + 1]; y ~ normal(m, 1)"
    run = sampled(lines, {"y": Y[:12]})
    assert run.estimate("m").error > 0 and run.estimate("exp(m)").error > 0
    assert run.estimate("1 / m").withheld == POLE


def test_a_probability_near_1_needs_more_samples_but_has_no_heavy_tail():
    model, asked = sc.parse_model("a ~ normal(9, 2)"), "inv_logit(a)"
    assert "rare samples" in sc.sample(model, rng=0).estimate(asked).withheld
    run, exact = sc.sample(model, ess=300_000, rng=0), stats.norm(9, 2).expect(special.expit)
    assert abs(run.estimate(asked).value - exact) < 4 * run.estimate(asked).error
    assert "heavy" in run.estimate("exp(-a)").withheld


def test_an_indicator_has_no_unexplored_tail():
    model = sc.parse_model("c ~ bernoulli(0.5)\ny ~ bernoulli(0.5 * c)", {"y": [0, 0]})
    assert not sc.sample(model, method="metropolis", rng=5).fault


def test_a_parameter_is_not_taken_for_a_column_in_another_case():
    text, table = "b ~ normal(0, 9)\ny ~ normal(b * x, 1)", "X,Y,B\n1,2.1,0\n2,3.9,1"
    with pytest.raises(sc.InputError, match="Line 1: b could be a parameter, or the column B"):
        sc.parse_model(text, table)
    assert sc.parse_model(text, table.replace("B", "C")).names == ["b"]


def test_a_suggested_column_can_be_typed():
    with pytest.raises(sc.InputError, match="Did you mean Dosis_mg"):
        sc.parse_model("b ~ normal(0, 9)\ny ~ normal(b * Dosis, 1)", "Dosis mg,y\n1,2\n2,4")


def test_a_short_run_gives_all_the_predictions_that_are_asked_for():
    predicted = sc.sample(models.VARIANCE.model, rng=0).predict(9000, rng=0)["y"]
    assert predicted.shape == (9000, 12) and len(np.unique(predicted[:, 0])) == 9000


def test_a_german_spreadsheets_truth_values_and_missing_cells_are_read():
    model = sc.parse_model("p ~ beta(1, 1)\ny ~ bernoulli(p)", "x;y\n1,5;WAHR\n2;#NV\n3;FALSCH")
    assert model.data_of(model.observed[0]).tolist() == [1, 0] and "row 2" in model.notes[0]
