import numpy as np
import pytest
from scipy import stats
from scipy.integrate import cumulative_trapezoid

import sampling_core as sc
from sampling_core.estimates import BROKEN

TARGETS = [sc.CorrelatedGaussian(0.8), sc.CorrelatedGaussian(-0.5), sc.Banana(), sc.TwoModes(1.5)]
each_target = pytest.mark.parametrize("target", TARGETS, ids=lambda each: type(each).__name__)
GRID = np.linspace(-9, 9, 901)


def first(z):
    return z[..., 0]


def product(z):
    return z[..., 0] * z[..., 1]


def joint_on_grid(target):
    """Rows are z₁. Nothing here uses the target's conditionals."""
    density = np.exp(target.log_density(np.stack(np.meshgrid(GRID, GRID, indexing="ij"), axis=-1)))
    return density / density.sum()


def slice_of_joint(target, axis, z, grid):
    points = np.tile(np.asarray(z, dtype=float), (len(grid), 1))
    points[:, axis] = grid
    log_density = target.log_density(points)
    density = np.exp(log_density - log_density.max())
    return density / np.trapezoid(density, grid)


@pytest.mark.parametrize("target", [*TARGETS, sc.TwoModes(4), sc.CorrelatedGaussian(0.7, 5)])
def test_conditionals_are_slices_of_the_joint(target):
    grid = np.linspace(-12, 12, 4801)
    for z in np.random.default_rng(0).normal(0, 2, (10, target.dimensions)).tolist():
        for axis in range(target.dimensions):
            expected = slice_of_joint(target, axis, z, grid)
            assert np.allclose(target.conditional(axis, z).pdf(grid), expected, atol=1e-9)


@each_target
def test_a_conditional_draws_from_its_own_density(target):
    uniforms = (np.arange(20_000) + 0.5) / 20_000
    grid = np.linspace(-9, 9, 9001)
    for law in [target.conditional(0, [0, 0.4]), target.marginal]:
        cdf = cumulative_trapezoid(law.pdf(grid), grid, initial=0)
        draws = np.sort([law.draw(u) for u in uniforms])
        assert np.abs(np.interp(draws, grid, cdf) - uniforms).max() < 2e-4


@each_target
def test_exact_answers_agree_with_quadrature(target):
    joint = joint_on_grid(target)
    assert target.mean == pytest.approx(GRID @ joint.sum(axis=1), abs=1e-6)
    assert target.cross_moment == pytest.approx(GRID @ joint @ GRID, abs=1e-6)
    for axis in (0, 1):
        assert np.allclose(target.marginal.pdf(GRID), joint.sum(axis=axis) / 0.02, atol=1e-5)


def test_the_long_gaussian_has_its_stated_covariance_and_second_eigenvalue():
    target = sc.CorrelatedGaussian(0.7, 6)
    covariance = 0.7 ** np.abs(np.subtract.outer(range(6), range(6)))
    z = np.random.default_rng(0).normal(size=(20, 6))
    assert (
        np.ptp(target.log_density(z) - stats.multivariate_normal(cov=covariance).logpdf(z)) < 1e-9
    )
    precision = np.linalg.inv(covariance)
    sweep = np.linalg.solve(np.tril(precision), -np.triu(precision, 1))
    assert target.second_eigenvalue == pytest.approx(np.abs(np.linalg.eigvals(sweep)).max())


def replays(trace):
    """Whether each update drew from the conditional given the newest other coordinates."""
    for states, uniforms in zip(trace.states, trace.uniforms, strict=True):
        z = states[0].tolist()
        for after, sweep in zip(states[1:], uniforms, strict=True):
            for axis, u in enumerate(sweep):
                z[axis] = trace.target.conditional(axis, z).draw(u)
            if z != after.tolist():
                return False
    return True


@each_target
def test_replay_passes_gibbs_and_catches_stale_coordinates(target):
    assert replays(sc.gibbs_sample(target, sweeps=50, rng=1))
    assert not replays(sc.gibbs_sample(target, sweeps=50, update="at-once", rng=1))


def joint_fit(target, update):
    """Chi-square p-value on a 5×5 table, from 120,000 sweeps thinned to near independence."""
    z = sc.gibbs_sample(target, sweeps=30_000, update=update, rng=2).samples[:, 20::12]
    joint = joint_on_grid(target)
    cuts = np.searchsorted(joint.sum(axis=1).cumsum(), [0.2, 0.4, 0.6, 0.8])
    shares = np.add.reduceat(np.add.reduceat(joint, [0, *cuts], axis=0), [0, *cuts], axis=1)
    edges = [-np.inf, *(GRID[cuts] - 0.01), np.inf]
    counts = np.histogram2d(*z.reshape(-1, 2).T, bins=[edges, edges])[0]
    expected = shares * counts.sum()
    common = expected > 10
    return stats.chi2.sf(((counts - expected) ** 2 / expected)[common].sum(), common.sum() - 1)


@each_target
def test_the_joint_fits_unless_updates_are_simultaneous(target):
    assert joint_fit(target, "in-turn") > 1e-4
    assert joint_fit(target, "block") > 1e-4
    assert joint_fit(target, "at-once") < 1e-12


@each_target
def test_known_moments(target):
    trace = sc.gibbs_sample(target, sweeps=10_000, rng=3)
    for f, exact in [(first, target.mean), (product, target.cross_moment)]:
        estimate = trace.estimate(f, burn_in=50)
        assert abs(estimate.value - exact) < 4 * estimate.error


def test_correlation_099_is_worth_one_draw_in_a_hundred():
    trace = sc.gibbs_sample(sc.CorrelatedGaussian(0.99), sweeps=50_000, rng=4)
    estimate = trace.estimate(first, burn_in=500)
    lag_one_error = np.sqrt((1 - 0.9801**2) / 200_000)
    lag_one = sc.autocorrelation(first(trace.samples), 1)[1]
    assert lag_one == pytest.approx(0.9801, abs=4 * lag_one_error)
    assert trace.target.second_eigenvalue == pytest.approx(0.9801)
    assert estimate.ess / 198_000 == pytest.approx(0.01005, rel=0.2)
    assert estimate.error / estimate.naive_error == pytest.approx(10, rel=0.1)


def test_simultaneous_updates_keep_the_marginals_and_lose_the_correlation():
    trace = sc.gibbs_sample(sc.CorrelatedGaussian(0.8), sweeps=20_000, update="at-once", rng=5)
    assert stats.kstest(trace.samples[:, 20::20, 0].ravel(), "norm").pvalue > 1e-4
    wrong = sc.chain_estimate(product(trace.samples[:, 20:]))
    assert abs(wrong.value) < 4 * wrong.error
    assert trace.estimate(product).withheld == BROKEN


@pytest.mark.parametrize("target", [TARGETS[0], *TARGETS[2:]], ids=lambda t: type(t).__name__)
@pytest.mark.slow
def test_intervals_cover_from_the_moment_they_are_stated(target):
    sweeps = int(sc.gibbs_sample(target, sweeps=1, chains=1).sweeps_needed) + 1
    traces = [sc.gibbs_sample(target, sweeps=3 * sweeps, chains=1, rng=seed) for seed in range(400)]
    assert (
        traces[0]
        .until(sweeps - 1)
        .estimate(first)
        .withheld.startswith("the run is too short (it needs about")
    )
    for f, exact in [(first, target.mean), (product, target.cross_moment)]:
        runs = [trace.running(f, checks=[sweeps]) for trace in traces]
        stated = [run[np.isfinite(run.error).argmax()] for run in runs if not run.doubt]
        assert len(stated) > 360
        assert 0.91 < np.mean([abs(e.value - exact) < 1.96 * e.error for e in stated]) < 0.985
        if f is first:
            assert np.mean([abs(e.value - exact) < 1.96 * e.naive_error for e in stated]) < 0.8


def test_a_chain_stuck_in_one_mode_gets_no_error_bar_though_it_looks_healthy():
    alone = sc.gibbs_sample(sc.TwoModes(5), sweeps=2000, chains=1, rng=6).estimate(first)
    assert alone.ess > 1000 and alone.value < -4
    assert alone.withheld and np.isnan(alone.error)
    four = sc.gibbs_sample(sc.TwoModes(5), sweeps=2000, rng=6).estimate(first)
    assert (
        four.withheld == "the chains disagree with each other, so they may not have converged"
        and four.rhat > 2
    )


def test_a_longer_run_extends_a_shorter_one():
    short = sc.gibbs_sample(sc.Banana(), sweeps=20, chains=1, rng=7)
    long = sc.gibbs_sample(sc.Banana(), sweeps=50, chains=4, rng=7)
    assert np.array_equal(short.states[0], long.until(20).states[0])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"sweeps": 0}, "number of sweeps"),
        ({"sweeps": 2.5}, "whole number"),
        ({"sweeps": 10**7}, "limit"),
        ({"chains": 0}, "number of chains"),
        ({"update": "both"}, "in-turn"),
        ({"start": [0, np.nan]}, "finite"),
        ({"start": [0, 0, 0]}, "2 coordinates"),
        ({"start": "here"}, "numbers"),
        ({"start": [1e300, 0]}, "between"),
    ],
)
def test_bad_arguments_are_named(arguments, cause):
    with pytest.raises(sc.InputError, match=cause):
        sc.gibbs_sample(sc.Banana(), **{"sweeps": 10, **arguments})


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda trace: sc.CorrelatedGaussian(1), "correlation"),
        (lambda trace: sc.CorrelatedGaussian(np.nan), "correlation"),
        (lambda trace: sc.CorrelatedGaussian(0.5, 1), "dimensions"),
        (lambda trace: sc.TwoModes(-1), "offset"),
        (lambda trace: trace.estimate(first, burn_in=10), "burn-in"),
        (lambda trace: trace.estimate(np.square), "one number per point"),
        (lambda trace: sc.gibbs_sample(trace.target, sweeps=5, update="block"), "two coordinates"),
    ],
)
def test_other_bad_input_is_named(call, cause):
    with pytest.raises(sc.InputError, match=cause):
        call(sc.gibbs_sample(sc.CorrelatedGaussian(0.5, 3), sweeps=10))


def test_a_far_start_gets_no_error_bar_until_it_is_burnt_in():
    trace = sc.gibbs_sample(sc.CorrelatedGaussian(0.9), sweeps=2000, start=[12, 12], rng=8)
    assert (
        trace.estimate(product).withheld
        == "the burn-in is too short, so the starting point still affects the estimate"
    )
    assert not trace.estimate(product, burn_in=20).withheld


def test_one_chain_of_several_is_the_run_that_it_would_be_alone():
    four, one = (sc.gibbs_sample(sc.Banana(), sweeps=30, chains=n, rng=2) for n in (4, 1))
    assert np.array_equal(four.chain(0).states, one.states)
    assert np.array_equal(four.chain(3).uniforms[0], four.uniforms[3])
    with pytest.raises(sc.InputError, match="from 0 to 3"):
        four.chain(4)
