"""Targets, models and data as users write them: read rightly or refused, and judged as a whole."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import sampling_core as sc
from benchmarks.coverage.kernels import last
from benchmarks.coverage.posteriors import hierarchy, regression

DATA = np.array([0.5, 2.0, 4.5])


def bell(z):
    return -(z**2).sum(axis=-1) / 2


def test_no_error_bar_while_another_coordinate_has_not_mixed():
    years = np.arange(1980.0, 2020)
    rain = 0.05 * (years - 2000) + np.random.default_rng(0).normal(size=40)
    target, exact = regression(np.column_stack([np.ones(40), years]), rain)
    slope = sc.metropolis(target, draws=4000, step=2e-4, start=[0, 0], rng=0).estimate(last)
    assert slope.ess > 500 and abs(slope.value - exact[1]) > 100 * slope.naive_error
    assert slope.withheld == "the chains disagree about the coordinate z[..., 0]"


def test_one_slow_coordinate_among_many_is_found():
    widths = np.where(np.arange(30) == 17, 300, 1)
    target = sc.Target(lambda z: bell(z / widths), 30, lambda z: -z / widths**2)
    run = sc.hamiltonian(target, draws=400, step=0.3, leapfrogs=5, rng=0)
    assert "z[..., 17]" in run.estimate(last).withheld


@pytest.mark.parametrize("noise", [3, 0.1])
def test_a_hierarchy_has_an_error_bar_only_if_its_data_rule_out_the_neck(noise):
    target, exact = hierarchy(np.array([-4, 0, 2, 6.0]), np.full(4, noise))
    step = [*[noise / 2] * 4, 1.5, 0.4]
    mean = sc.metropolis(target, draws=20_000, step=step, rng=0).estimate(last, burn_in=1000)
    assert (
        "narrow region" in mean.withheld if noise == 3 else abs(mean.value - exact) < 4 * mean.error
    )


def test_chains_that_stick_at_a_pole_state_no_error_bar():
    gamma = sc.Target(lambda z: -0.8 * np.log(z[..., 0]) - z[..., 0], 1, bounds=[(0, np.inf)])
    runs = [sc.metropolis(gamma, draws=10_000, rng=seed) for seed in range(6)]
    reasons = [run.estimate(last, burn_in=1000).withheld for run in runs]
    assert all(reasons) and "a chain was stuck at some points for a very long time" in reasons
    mean = sc.metropolis(gamma, draws=10_000, step=6, proposal="scale", rng=0).estimate(last)
    assert abs(mean.value - 0.2) < 4 * mean.error


def test_a_nan_from_overflow_is_no_fault_of_the_targets():
    funnel = sc.Target(lambda z: -(z[..., 0] ** 2) / np.exp(2 * z[..., 1]), 2)
    with np.errstate(all="ignore"):
        assert funnel.log_p(np.array([[0, -800.0], [0, 0]])).tolist() == [-np.inf, 0]


def test_data_with_masked_entries_can_be_in_the_log_density():
    y = np.ma.masked_invalid([1, 2, 3, np.nan])
    run = sc.metropolis(sc.Target(lambda z: bell(y - z), 1), draws=3000, rng=0)
    miss = run.estimate(lambda z: (z - y).mean(axis=-1), burn_in=100)
    assert abs(miss.value) < 4 * miss.error


def test_a_printed_estimate_says_what_no_grid_could_check():
    blind, seen = (sc.Target(bell, 1, bounds=box) for box in (None, [(-9, 9)]))
    unchecked = [
        sc.metropolis(blind, draws=2000, step=2, rng=0).estimate(last),
        sc.tempered_smc(blind, stats.norm(0, 2), n=300, rng=0).running_z,
        sc.particle_filter(sc.LinearGaussian(), [1, 2], n=300, rng=0).estimate().scaled(2),
        sc.chain_estimate(np.random.default_rng(0).normal(size=500)),
    ]
    checked = [
        sc.metropolis(seen, draws=2000, step=2, rng=0).estimate(last),
        sc.tempered_smc(seen, stats.norm(0, 2), n=300, rng=0).estimate(last),
    ]
    assert all("±" in str(each) and "distant mode" in str(each) for each in unchecked)
    assert all("±" in str(each) and "assumes" not in str(each) for each in checked)
    assert str(sc.Estimate(1000.12345, 0.0021)) == "1000.1235 ± 0.0021 (one standard error)."
    assert str(sc.Estimate(0.5, 0.1).withhold("too few")) == "0.5, with no standard error: too few."


@pytest.mark.parametrize(
    ("log_p", "cause"),
    [
        (lambda z: bell(z) - np.sum((DATA - z[..., :1]) ** 2), "mixes up"),
        (lambda z: -1e6 * ((z - 9) ** 2).sum(axis=-1) - np.sum(z**2) / 2e4, "mixes up"),
        (lambda z: bell(z - z.mean()), "mixes up"),
        (lambda z: bell(z) - np.linalg.norm(z), "mixes up"),
        (lambda z: bell(z) + (0 if z.min() > -0.5 else -np.inf), "mixes up"),
        (lambda z: bell(z) - np.sum((DATA - z[..., 0]) ** 2), "many points at once"),
        (lambda z: bell(np.subtract(z, 1, out=z)), "changes the array"),
    ],
)
def test_a_log_density_that_cannot_take_a_batch_is_refused(log_p, cause):
    with pytest.raises(sc.InputError, match=cause):
        sc.metropolis(sc.Target(log_p, 2), draws=10, start=[0, 0])
    with pytest.raises(sc.InputError, match=cause):
        sc.Target(log_p, 2, bounds=[(-5, 5)] * 2).expectation(last)


def test_other_functions_that_mix_points_are_refused():
    class Tracker(sc.LinearGaussian):
        def weigh(self, particles, observation):
            return -abs(particles - observation) - np.sum(particles**2)

    for call in (
        lambda: sc.nuts(sc.Target(bell, 2, lambda z: -z / np.linalg.norm(z)), draws=10, rng=0),
        lambda: sc.metropolis(sc.Target(bell, 2), draws=99, rng=0).estimate(
            lambda z: z[..., 0] / z.max()
        ),
        lambda: sc.particle_filter(Tracker(), [1, 2], n=50, rng=0),
    ):
        with pytest.raises(sc.InputError, match="mixes up"):
            call()


def test_rounding_and_randomness_are_not_taken_for_mixing():
    dice = np.random.default_rng(0)
    design = dice.normal(size=(500, 40)).astype(np.float32)
    for log_p in (
        lambda z: bell(z.astype(np.float32) @ design.T).astype(float),
        lambda z: bell(z) + dice.normal(0, 0.1, len(z)),
    ):
        for seed in range(20):
            assert sc.metropolis(sc.Target(log_p, 40), draws=2, rng=seed).draws == 2


@pytest.mark.parametrize(
    "bounds",
    [([0, 1, 2], [5, 6, 7]), ([-5, -3], [5, 25]), ((-5, -3), (5, 25)), [[0, 0], [1, 1]]],
    ids=str,
)
def test_lows_and_highs_are_not_read_as_pairs(bounds):
    with pytest.raises(sc.InputError, match=r"zip\(lows, highs\)"):
        sc.Target(bell, len(bounds[0]), bounds=bounds)


@pytest.mark.parametrize("bounds", [[(0, 1), (10, 20)], ((-5, 5), (-3, 25))], ids=str)
def test_pairs_are_read_as_pairs(bounds):
    assert np.array_equal(sc.Target(bell, 2, bounds=bounds).bounds, bounds)


def test_steps_are_for_coordinates_or_for_chains_and_never_guessed():
    flat, sizes = sc.Target(lambda z: 0 * z[..., 0], 4), np.array([1, 10, 100, 1000])
    with pytest.raises(sc.InputError, match="4 coordinates or for the 4 chains"):
        sc.metropolis(flat, draws=9, step=sizes)
    for step, chains in (sizes[None], 4), (sizes[:, None], 4), (sizes, 3):
        moves = np.diff(
            sc.metropolis(flat, draws=2000, step=step, chains=chains, rng=0).states, 1, 1
        )
        assert moves.std(axis=1) / step == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize("sampler", [sc.metropolis, sc.langevin, sc.hamiltonian, sc.tempering])
def test_a_step_for_each_coordinate_samples_the_target(sampler):
    widths = np.array([0.01, 1, 50])
    target = sc.Target(lambda z: bell(z / widths), 3, lambda z: -z / widths**2)
    step = widths * (0.2 if sampler is sc.hamiltonian else 1)
    run = sampler(target, draws=1500, chains=16, step=step, start=[0, 0, 0], rng=0)
    assert run.samples.std(axis=(0, 1)) == pytest.approx(widths, rel=0.06)


GAPPED = {
    "None": [1, None, 0],
    "NaN": np.array([1, np.nan, 0]),
    "masked": np.ma.masked_equal([1, -99, 0], -99),
    "list of masked": list(np.ma.masked_equal([1, -99, 0], -99)),
    "frame": pd.DataFrame([1, None, 0], index=[7, 8, 9]),
    "nullable": pd.Series([1, pd.NA, 0], dtype="Int64"),
}


@pytest.mark.parametrize("form", GAPPED)
def test_a_missing_observation_only_moves_the_belief(form):
    line = sc.LinearGaussian()
    weather = sc.HiddenMarkovModel([0.5, 0.5], [[0.7, 0.3], [0.3, 0.7]], [[0.9, 0.1], [0.2, 0.8]])
    means, chances = [0.5, 0.5, 1 / 7], [1 / 9, 31 / 90, 1773 / 2279]  # by hand
    assert line.kalman(GAPPED[form]).mean == pytest.approx(means)
    assert weather.forward(GAPPED[form]).filtered[:, 0] == pytest.approx(chances)
    runs = [sc.particle_filter(model, GAPPED[form], n=40_000, rng=0) for model in (line, weather)]
    assert runs[0].filtered == pytest.approx(means, abs=0.03)
    assert runs[1].filtered[:, 0] == pytest.approx(chances, abs=0.02)
    assert runs[0].log_ratios[1] == pytest.approx(0, abs=1e-9)


def test_a_model_of_ones_own_gets_a_frames_rows():
    class Plane:
        def start(self, n, rng):
            return rng.normal(size=(n, 2))

        def move(self, particles, step, rng):
            return particles

        def weigh(self, particles, observation):
            return bell(particles - observation)

    run = sc.particle_filter(Plane(), pd.DataFrame([[2, -2]] * 3), n=20_000, rng=0)
    assert run.filtered[-1] == pytest.approx([1.5, -1.5], abs=0.05)


CHAINS = np.random.default_rng(0).normal(size=(2000, 32)).cumsum(axis=0)
MASKED = np.ma.masked_equal([1.0, 9], 9)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: sc.particle_filter(sc.LinearGaussian(), {2020: 1.5}, n=9), "order of time"),
        (lambda: sc.LinearGaussian().kalman({1.5, 2.5}), "order of time"),
        (lambda: sc.LinearGaussian().kalman(pd.DataFrame([[1, 2], [3, 4]])), "one list or column"),
        (lambda: sc.chain_estimate(CHAINS), "Transpose"),
        (lambda: sc.chain_estimate(MASKED), "masked"),
        (lambda: sc.resample(MASKED), "masked"),
        (lambda: sc.Regression([1, 2], [1j, 2]), "real numbers"),
    ],
)
def test_a_container_is_not_read_as_other_numbers(call, cause):
    with pytest.raises(sc.InputError, match=cause):
        call()
