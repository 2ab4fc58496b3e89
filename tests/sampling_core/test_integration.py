"""`integrate`: its points, the textbook's variances, and its error bars."""

import math
import re

import numpy as np
import pytest
from scipy import stats
from scipy.stats import qmc

import sampling_core as sc
from benchmarks.coverage import integrals
from benchmarks.coverage.tally import Family, Tally
from sampling_core.integration import contest, methods
from tests.sampling_core.test_error_bars import keeps_the_promise

UNIT = [(0, 1)]
OPTIONS = {
    **{name: {"method": name} for name in ("plain", "antithetic", "stratified", "sobol")},
    "control": {"control": ("x + y", 5)},
    "importance": {"proposal": [stats.truncexpon(2), stats.norm(1.5, 0.5)]},
}


@pytest.mark.parametrize("options", OPTIONS.values(), ids=list(OPTIONS))
def test_every_method_finds_an_integral_over_a_box(options):
    def run(f):
        return sc.integrate(f, [(0, 2), (1, 2)], rng=1, **options)

    by_formula, by_function = run("y e^x"), run(lambda z: z[..., 1] * np.exp(z[..., 0]))
    estimate = by_formula.estimate()
    assert abs(estimate.value - 1.5 * math.expm1(2)) < 4 * estimate.error < 1.5
    assert by_function.estimate().value == pytest.approx(estimate.value, rel=1e-12)
    assert by_formula.summary().loc["integral"].tolist() == [estimate.value, estimate.error]


@pytest.mark.parametrize("method", ["plain", "antithetic", "stratified", "sobol"])
@pytest.mark.parametrize(("dimension", "n"), [(1, 3), (2, 1001), (7, 40_000)])
def test_the_samples_are_the_points_that_were_averaged(method, dimension, n):
    run = sc.integrate("z1^2", [(1, 3)] * dimension, n=n, method=method, rng=2)
    assert n / 2 < len(run.samples) <= n and run.samples.shape[1] == dimension
    assert run.estimate().value == pytest.approx(2**dimension * (run.samples[:, 0] ** 2).mean())


@pytest.mark.parametrize(
    ("method", "gain"), [("plain", 1), ("antithetic", 30.93), ("control", 61.43)]
)
def test_the_variances_are_the_textbooks(method, gain):
    estimates = contest.repeated(method, np.exp, 512, 4000, np.random.default_rng(0))
    assert estimates.var() == pytest.approx(0.242036 / 512 / gain, rel=0.09)


def test_one_sample_in_each_stratum_has_a_small_variance_and_no_error_bar():
    u = methods.stratified(1, 4000, 32, np.random.default_rng(0))[0]
    assert np.exp(u).mean(axis=1).var() == pytest.approx(0.266211 / 32**3, rel=0.09)
    for method in ("stratified", "sobol"):
        run = sc.integrate("e^u", UNIT, method=method, replicates=1, rng=0)
        assert "2 samples in each stratum" in run.estimate().withheld


def test_scrambled_points_are_uniform_and_fill_the_cells_that_scipys_fill():
    u = methods.sobol(5, 2000, 64, np.random.default_rng(0))
    assert stats.kstest(u[3, :, 17], "uniform").pvalue > 1e-4
    theirs = qmc.Sobol(5, rng=0).random(64).T
    for parts in [(64, 1, 1, 1, 1), (8, 8, 1, 1, 1), (1, 2, 4, 2, 4), (1, 1, 1, 8, 8)]:
        cells = [(each.T * parts).astype(int) for each in (theirs, u[:, 0], u[:, 1])]
        assert len({len(np.unique(each, axis=0)) for each in cells}) == 1
    # A random shift alone would leave a variance proportional to 1/n².
    assert u[0].mean(axis=1).var() < 4 / (12 * 64**3)


@pytest.mark.parametrize("method", ["stratified", "sobol"])
def test_a_jump_that_the_samples_variance_misses_is_in_the_error_bar(method):
    runs = [sc.integrate("u + (u > 0.3001)", UNIT, n=1280, method=method, rng=s) for s in range(40)]
    assert all(abs(r.estimate().value - 1.1999) < 3 * r.estimate().error < 0.01 for r in runs)


@pytest.mark.parametrize("method", ["plain", "antithetic", "stratified", "sobol"])
@pytest.mark.parametrize("f", ["u^-0.6", "1/u", "|u - 0.37|^-0.8", "u + 1e3 (u < 1e-4)"])
def test_a_singularity_gets_no_error_bar(method, f):
    for seed in range(5):
        with pytest.raises(sc.NoEstimate):
            float(sc.integrate(f, UNIT, method=method, rng=seed).estimate())


@pytest.mark.parametrize("method", ["plain", "antithetic", "stratified", "sobol"])
def test_a_run_of_homework_size_has_an_error_bar_and_a_shorter_one_says_what_it_needs(method):
    def estimate(n):
        return sc.integrate("e^x", UNIT, n=n, method=method, rng=0).estimate()

    needed = int(re.search(r"needs about (\d+) samples", estimate(20).withheld)[1])
    for n in (100, needed):
        assert abs(estimate(n).value - math.expm1(1)) < 4 * estimate(n).error


def test_a_finite_variance_is_not_called_infinite():
    reason = sc.integrate("x^(-0.25)", UNIT, n=200, rng=0).estimate().withheld
    assert "more samples will help" in reason and "infinite" not in reason


def test_a_proposal_allows_infinite_bounds():
    def estimate(f, low, q):
        return sc.integrate(f, (low, np.inf), proposal=q, rng=0).estimate()

    assert float(estimate("e^-x", 0, stats.expon())) == pytest.approx(1)
    bell = estimate(lambda z: np.exp(-(z[..., 0] ** 2)), -np.inf, stats.cauchy())
    assert abs(bell.value - math.pi**0.5) < 4 * bell.error < 0.1
    assert "dominate" in estimate("1/(1 + x^2)", 0, stats.expon()).withheld


def test_the_error_bar_scales_with_the_integrand():
    tiny, usual = (sc.integrate(f, UNIT, rng=0).estimate() for f in ("exp(u - 400)", "exp(u)"))
    assert tiny.error / tiny.value == pytest.approx(usual.error / usual.value, rel=1e-3)


@pytest.mark.parametrize("family", integrals.families(), ids=lambda family: family.name)
@pytest.mark.slow
def test_stated_error_bars_hold(family):
    tally = Tally.of(Family(family.name, family.problems, family.seeds // 25))
    assert len(tally.distances()) >= 20 and keeps_the_promise(tally) and not tally.stated < 0.9


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"bounds": [(1, 0)]}, "lower first"),
        ({"bounds": [(0, np.inf)]}, "or a proposal"),
        ({"bounds": (-np.inf, np.inf), "proposal": stats.expon()}, "does not cover"),
        ({"bounds": (0, np.inf), "proposal": stats.uniform(0, 9)}, "does not cover"),
        ({"bounds": [0, 1, 2]}, "a pair"),
        ({"f": "log(u - 0.5)"}, "no value"),
        ({"f": lambda z: z[0] * z[1], "bounds": UNIT * 2}, "last axis"),
        ({"method": "simpson"}, "one of plain"),
        ({"method": "control"}, "needs control="),
        ({"method": "sobol", "control": ("u", 0.5)}, "only one"),
        ({"control": "u"}, "integral of g"),
        ({"control": ("u", 0.6)}, "given as 0.6"),
        ({"proposal": stats.uniform(0, 0.5)}, "does not cover"),
        ({"method": "plain", "replicates": 4}, "take replicates"),
        ({"n": 10**9}, "limit"),
    ],
)
def test_bad_input_is_refused_in_words(changes, message):
    with pytest.raises(sc.InputError, match=message):
        sc.integrate(**{"f": "e^u", "bounds": UNIT, "rng": 0} | changes)


SPIKE = "exp(-((x - 0.31)^2 + (y - 0.72)^2) / 0.000001)"


@pytest.mark.parametrize("method", ["sobol", "stratified", "plain", "antithetic"])
@pytest.mark.parametrize(
    ("f", "exact"),
    [
        (f"x y + 10000 {SPIKE}", 0.25 + 0.01 * np.pi),
        (f"x y + 0.2 {SPIKE}", 0.25 + 2e-7 * np.pi),
        (f"2 ((x > 0.1) - 5000 {SPIKE})", 1.8 - 0.01 * np.pi),
        (f"x^(-0.1) * (1 + 10000 {SPIKE})", 1 / 0.9 + 0.01 * np.pi * 0.31**-0.1),
        ("x + 3 * (abs(x - 0.4) < 0.005) * (abs(y - 0.3) < 0.005)", 0.5003),
        ("x + 900 * (abs(y - 0.3) < 0.000005)", 0.509),
    ],
)
def test_a_spike_in_a_formula_is_in_the_error_bar_or_there_is_none(method, f, exact):
    runs = [sc.integrate(f, [(0, 1)] * 2, n=1024, method=method, rng=i) for i in range(10)]
    assert not any(abs(r.estimate().value - exact) > 4 * r.estimate().error for r in runs)


def test_a_proposals_far_tail_is_no_spike():
    estimate = sc.integrate(
        "u^2 e^-u", (0, np.inf), n=2**13, proposal=stats.expon(), rng=0
    ).estimate()
    assert abs(estimate.value - 2) < 4 * estimate.error


def test_a_spike_is_found_under_a_proposal_and_in_a_control():
    f, q = "e^-u / (1 + u) + 1000 exp(-(u - 3)^2 / 0.000000000001)", stats.expon()
    assert "narrow peak" in sc.integrate(f, (0, np.inf), proposal=q, rng=0).estimate().withheld
    control = f"x + 1000 {SPIKE}", 0.5 + 0.001 * np.pi
    assert sc.integrate("e^x", [(0, 1)] * 2, n=256, control=control, rng=0).estimate().withheld


@pytest.mark.parametrize("method", ["sobol", "plain"])
@pytest.mark.parametrize(
    ("f", "dimension"),
    [
        (lambda z: 1 / z.sum(axis=-1), 2),
        (lambda z: 1 / (1 - z.prod(axis=-1)), 2),
        (lambda z: 1 / np.hypot(z[..., 0] - 0.3, z[..., 1] - 0.6), 2),
        (lambda z: z.sum(axis=-1) ** -2.5, 5),
    ],
)
def test_an_infinite_variance_at_one_point_gets_no_error_bar(method, f, dimension):
    runs = [sc.integrate(f, [(0, 1)] * dimension, method=method, rng=i) for i in range(60)]
    assert all(run.estimate().withheld for run in runs)


@pytest.mark.parametrize(
    ("f", "exact"),
    [
        ("log(abs(x - y))", -1.5),
        ("x^(-0.2) + sqrt(x)", 1.25 + 2 / 3),
        ("sin(x) / x", 0.946083070367183),
        ("(x + y)^(-0.5)", 8 / 3 * (2**0.5 - 1)),
        ("x^2 + y^2 < 1", np.pi / 4),
    ],
)
def test_a_mild_singularity_keeps_its_error_bar(f, exact):
    estimate = sc.integrate(f, [(0, 1)] * 2, n=2**16, rng=0).estimate()
    assert abs(estimate.value - exact) < 4 * estimate.error < 0.01
