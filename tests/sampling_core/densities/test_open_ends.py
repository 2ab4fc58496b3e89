"""Typed densities on infinite ranges, and with a pole at an end."""

import numpy as np
import pytest
from scipy import special, stats

import sampling_core as sc
from sampling_core.densities.cut_off import cut_off

LINE, POSITIVE, UNIT = (-np.inf, np.inf), (0, np.inf), (0, 1)
ROOT_2PI = np.sqrt(2 * np.pi)


@pytest.mark.parametrize(
    ("text", "support", "area", "law"),
    [
        (r"\frac{1}{\sqrt{2\pi}} e^{-x^2/2}", LINE, 1, stats.norm()),
        ("exp(-(x - 1e6)^2/2)", LINE, ROOT_2PI, stats.norm(1e6)),
        ("exp(-(x/1e9)^2/2)", LINE, 1e9 * ROOT_2PI, stats.norm(0, 1e9)),
        ("exp(-1e6x)", POSITIVE, 1e-6, stats.expon(0, 1e-6)),
        ("x^2 e^-x", POSITIVE, 2, stats.gamma(3)),
        ("t e^-t / gamma(2)", POSITIVE, 1, stats.gamma(2)),
        ("x^4 e^-x / 4!", POSITIVE, 1, stats.gamma(5)),
        ("e^x", (-np.inf, 0), 1, stats.weibull_max(1)),
        ("exp(-x - e^-x)", LINE, 1, stats.gumbel_r()),
        ("e^x/(1 + e^x)^2", LINE, 1, stats.logistic()),
        ("exp(-ln(x)^2/2)/x", POSITIVE, ROOT_2PI, stats.lognorm(1)),
        ("x^-3 e^(-1/x)", POSITIVE, 1, stats.invgamma(2)),
        ("1/(1 + x^2)", LINE, np.pi, stats.cauchy()),
        ("x^-2.05", (1, np.inf), 1 / 1.05, stats.pareto(1.05)),
        ("x^-1.05", (1, np.inf), 20, stats.pareto(0.05)),
        ("sqrt(x) e^-x, x > 0", LINE, special.gamma(1.5), stats.gamma(1.5)),
        ("0 if x < 5 else e^-x", LINE, np.exp(-5), stats.expon(5)),
        ("θ^3 (1-θ)", UNIT, 1 / 20, stats.beta(4, 2)),
        ("x^-0.5 (1-x)^-0.5", UNIT, np.pi, stats.arcsine()),
        ("x^-0.9 (1-x)^-0.8", UNIT, special.beta(0.1, 0.2), stats.beta(0.1, 0.2)),
        ("1/sqrt(2 - x^2)", (-(2**0.5), 2**0.5), np.pi, stats.arcsine(-(2**0.5), 8**0.5)),
        ("x^-0.5 e^-x", POSITIVE, np.pi**0.5, stats.gamma(0.5)),
        ("x^-0.9 e^-x", (0, 1e6), special.gamma(0.1), stats.gamma(0.1)),
        ("x^-0.5/(1 + x)", POSITIVE, np.pi, stats.betaprime(0.5, 0.5)),
    ],
)
def test_a_known_law_gets_its_area_moments_and_cdf(text, support, area, law):
    target = sc.parse_density(text, support)
    moments = np.nan_to_num([law.mean(), law.std()], nan=np.nan, posinf=np.nan)
    z = np.append(law.ppf([0.2, 0.5, 0.7]), support)
    assert np.exp(target.log_z) == pytest.approx(area, rel=1e-6)
    assert [target.mean, target.sd] == pytest.approx(moments, rel=1e-6, nan_ok=True)
    assert target.cdf(z) == pytest.approx(law.cdf(z), abs=1e-6)


def test_the_largest_of_three_curves_has_the_right_mean():
    target = sc.parse_density("max(exp(-abs(2x)), exp(-x^2/2), (x+2)/2)", (-2, 2))
    assert target.mean == pytest.approx(0.588298, abs=1e-6)


def test_a_narrow_spike_far_out_is_found():
    target = sc.parse_density("exp(-x^2) + exp(-1e6(x - 300)^2)", LINE)
    assert target.mean == pytest.approx(0.3 / 1.001)


def test_a_formula_that_ends_in_zeros_has_no_tails():
    target = sc.parse_density("(|x| < 100)/(1 + x^2)", LINE)
    assert target.support == pytest.approx((-100, 100))
    assert target.sd**2 == pytest.approx(100 / np.arctan(100) - 1)


def test_f_may_have_a_pole_where_p_has_one():
    target = sc.parse_density("x^-0.5 (1-x)^-0.5", UNIT)
    assert target.expectation("(1-x)^-0.4") == pytest.approx(special.beta(0.5, 0.1) / np.pi)
    assert np.isnan(target.expectation("1/x"))


@pytest.mark.parametrize(
    ("text", "support", "cause"),
    [
        ("1", LINE, "no finite integral, so it cannot be normalised: far to the left"),
        ("1/x", (1, np.inf), "no finite integral, so it cannot be normalised: far to the right"),
        ("x^2 e^-x", LINE, "no finite integral, so it cannot be normalised: far to the left"),
        ("e^(e^x)", POSITIVE, "no finite integral, so it cannot be normalised: far to the right"),
        ("sin(x)^2", POSITIVE, "no finite integral, so it cannot be normalised: far to the right"),
        ("1/t", UNIT, "no finite integral, so it cannot be normalised: near t = 0"),
        ("x^-0.5 (1-x)^-2", UNIT, "no finite integral, so it cannot be normalised: near x = 1"),
        ("tan x", (0, np.pi / 2), "no finite integral, so it cannot be normalised: near x = 1.57"),
        ("e^(1/x)", UNIT, "no finite integral, so it cannot be normalised: near x = 0"),
        ("1/(x ln x)", (2, np.inf), "no finite integral, or too much"),
        ("x^-0.99", UNIT, "too much of the integral lies near x = 0"),
        ("x^-0.9 + x^-0.8", UNIT, "too much of the integral lies near x = 0"),
        ("|x|^-0.5", (-1, 1), "unbounded near x = 0.*range that ends at"),
        ("sqrt(x) e^-x", LINE, "no value at x = -"),
        ("x exp(-x^2)", LINE, "negative"),
        ("(sin x / x)^2", LINE, "too quickly"),
        ("0", LINE, "zero everywhere"),
    ],
)
def test_a_refusal_names_the_end_and_the_cause(text, support, cause):
    with pytest.raises(sc.InputError, match=cause):
        sc.parse_density(text, support)


@pytest.mark.parametrize("text", ["x^-0.5 (1-x)^-0.5", "(1-x)^-0.01", "-ln x"])
@pytest.mark.parametrize("q", [stats.uniform(), stats.cauchy(0.5, 0.5)])
def test_a_pole_has_no_envelope_but_can_be_weighed(text, q):
    target = sc.parse_density(text, UNIT)
    with pytest.raises(sc.NoEnvelopeError, match=r"No k works.*tends to infinity"):
        sc.rejection_sample(target, q, 10)
    estimate = sc.importance_sample(target, q, 200_000, rng=1).estimate("z").value
    assert estimate == pytest.approx(target.mean, abs=0.01)


@pytest.mark.parametrize(
    ("text", "support", "q", "k"),
    [
        ("1/sqrt(1 - x^2)", (-1, 1), stats.arcsine(-1, 2), np.pi),
        ("x^2 e^-x", POSITIVE, stats.expon(0, 3), 27 * np.exp(-2)),
        ("e^-|x|", LINE, stats.laplace(), 2),
        ("(1 + x^2/7)^-4", LINE, stats.t(7), 1 / stats.t(7).pdf(0)),
        *((f"exp(-x^2/2)(2 + sin {n}x)", LINE, stats.norm(), 3 * ROOT_2PI) for n in range(1, 5)),
    ],
)
def test_a_proposal_with_the_same_ends_is_an_envelope(text, support, q, k):
    target = sc.parse_density(text, support)
    trace = sc.rejection_sample(target, q, 100_000, rng=1)
    estimate = trace.estimate("z")
    assert np.exp(trace.log_k) == pytest.approx(k, rel=1e-6)
    assert stats.kstest(trace.samples, target.cdf).pvalue > 1e-4
    assert abs(estimate.value - target.mean) < 4 * estimate.error


@pytest.mark.parametrize(
    ("text", "support"), [("x^2 e^-x", POSITIVE), ("x^-4.5", (1, np.inf)), ("x^-0.3", UNIT)]
)
def test_error_bars_hold(text, support):
    target, f = sc.parse_density(text, support), sc.parse_function("z")
    q = stats.cauchy(target.mean, 1.5 * target.sd)
    runs = [sc.importance_sample(target, q, 2000, rng=seed).estimate(f) for seed in range(200)]
    assert np.mean([abs(run.value - target.mean) < 1.96 * run.error for run in runs]) >= 0.92


@pytest.mark.parametrize(
    ("text", "support", "share", "whole"),
    [
        ("e^(-x^2/2)", (-1, 1), 2 * stats.norm.sf(1), LINE),
        ("x^9 e^-x", (0, 6), stats.gamma(10).sf(6), POSITIVE),
        ("x^9 e^-x", (8, np.inf), stats.gamma(10).cdf(8), POSITIVE),
        ("e^-x", (0, 2), np.exp(-2), POSITIVE),
        ("x^-3", (1, 3), 1 / 9, (1, np.inf)),
        ("x^2 (1-x)^4", (0, 0.5), stats.beta(3, 5).sf(0.5), UNIT),
        ("x^2 (1-x)^5", UNIT, 0, UNIT),
        ("x^2 (1-x)^4", UNIT, 0, UNIT),
        ("x^2 exp(-x^2)", POSITIVE, 0, POSITIVE),
        ("1", UNIT, 0, UNIT),
        ("x", (1, 2), 0, (1, 2)),
        ("2 - x", UNIT, 0, UNIT),
        ("max(exp(-x^2/2), (x+2)/2)", (-2, 2), 0, (-2, 2)),
    ],
)
def test_a_range_cuts_off_only_what_goes_on_as_a_density(text, support, share, whole):
    lost = cut_off(text, support, sc.parse_density(text, support).log_z)
    assert (lost.share, lost.whole) == (pytest.approx(share), whole)
