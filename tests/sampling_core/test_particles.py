"""Particle filters against the exact filters, and those against sums over every path."""

from itertools import product

import numpy as np
import pytest
from scipy import stats

import sampling_core as sc

UMBRELLA = sc.HiddenMarkovModel([0.5, 0.5], [[0.7, 0.3], [0.3, 0.7]], [[0.9, 0.1], [0.2, 0.8]])
SEEN = [0, 0, 1, 0, 0]
LOPSIDED = sc.HiddenMarkovModel(
    [0.1, 0.9, 0], [[0, 0.5, 0.5], [0.8, 0.2, 0], [0.1, 0.3, 0.6]], [[0.9, 0.1], [0.4, 0.6], [0, 1]]
)


def test_the_umbrella_world_of_russell_and_norvig():
    exact = UMBRELLA.forward(SEEN)
    rain = [0.818182, 0.883357, 0.190668, 0.730794, 0.867339]
    assert exact.filtered[:, 0] == pytest.approx(rain, abs=1e-6)
    assert exact.log_likelihood == pytest.approx(-3.372502, abs=1e-6)


def test_the_forward_algorithm_sums_over_every_path():
    ends, model = np.zeros(3), LOPSIDED
    for path in product(range(3), repeat=len(SEEN)):
        moves = model.transition[path[:-1], path[1:]].prod()
        ends[path[-1]] += model.prior[path[0]] * moves * model.emission[path, SEEN].prod()
    assert model.forward(SEEN).filtered[-1] == pytest.approx(ends / ends.sum())
    assert model.forward(SEEN).log_likelihood == pytest.approx(np.log(ends.sum()))


def test_the_kalman_filter_conditions_the_joint_gaussian():
    model, seen = sc.LinearGaussian(0.6, 1.5, 0.9, 2), np.array([1.0, -2, 0.5, 3])
    lags = np.subtract.outer(range(4), range(4))
    mixing = np.tril(0.9 ** abs(lags)) * [2, 0.6, 0.6, 0.6]
    hidden = mixing @ mixing.T
    gain = np.linalg.solve(noisy := hidden + 1.5**2 * np.eye(4), hidden[-1])
    exact = model.kalman(seen)
    assert exact.mean[-1] == pytest.approx(gain @ seen)
    assert exact.sd[-1] ** 2 == pytest.approx(hidden[-1, -1] - gain @ hidden[-1])
    assert exact.log_likelihood == pytest.approx(stats.multivariate_normal(cov=noisy).logpdf(seen))


@pytest.mark.parametrize(
    "how", [{}, {"scheme": "multinomial"}, {"threshold": 0.5}, {"threshold": 0}]
)
def test_a_filter_is_near_the_exact_one_and_its_likelihood_is_unbiased(how):
    exact = LOPSIDED.forward(SEEN)
    chance = sc.particle_filter(LOPSIDED, SEEN, n=20_000, rng=1, **how).running(lambda x: x == 1)
    assert (abs(chance.value - exact.filtered[:, 1]) < 4 * chance.error).all()
    runs = [sc.particle_filter(UMBRELLA, SEEN, n=3, rng=seed, **how) for seed in range(1500)]
    ratios = np.exp([run.log_likelihood + 3.372502 for run in runs])
    assert abs(ratios.mean() - 1) < 4 * stats.sem(ratios)


def test_each_move_and_copy_can_be_replayed():
    run, rows = sc.particle_filter(LOPSIDED, SEEN, n=50, rng=3), [LOPSIDED.prior] * 50
    for step, uniforms, seen in zip(run.steps, run.uniforms, SEEN, strict=True):
        landed = [(np.cumsum(row) <= u).sum() for row, u in zip(rows, uniforms, strict=True)]
        assert step.particles.tolist() == landed
        weights = LOPSIDED.emission[landed, seen]
        assert step.weights.shares == pytest.approx(weights / weights.sum())
        rows = LOPSIDED.transition[step.particles[step.parents]]


def test_last_heirs_follow_the_parents():
    run = sc.particle_filter(sc.LinearGaussian(), np.zeros(12), n=8, scheme="multinomial", rng=1)
    for last in range(12):
        line = set(range(8))
        for step in reversed(range(last)):
            line = {run.steps[step].parents[i] for i in line}
            assert line == set(np.flatnonzero(run.last_heirs[step] >= last))


def test_ten_thousand_observations_do_not_underflow():
    seen = np.random.default_rng(0).integers(2, size=10_000)
    run, exact = sc.particle_filter(UMBRELLA, seen, n=500, rng=1), UMBRELLA.forward(seen)
    assert run.log_likelihood == pytest.approx(exact.log_likelihood, rel=0.005)
    assert run.filtered.shape == (10_000, 2) and abs(run.filtered - exact.filtered).mean() < 0.03
    assert len(run.steps) < 10_000


def test_any_model_that_can_start_move_and_weigh():
    class Still:
        def start(self, n, rng):
            return rng.normal(size=(n, 2))

        def move(self, particles, step, rng):
            return particles

        def weigh(self, particles, observation):
            return stats.norm.logpdf(observation, particles).sum(axis=1)

    run = sc.particle_filter(Still(), [(1, -2)] * 3, n=50_000, rng=1)
    assert run.filtered[-1] == pytest.approx([0.75, -1.5], abs=0.04)


def test_a_death_and_an_impossible_observation_are_told_apart():
    rare = sc.HiddenMarkovModel([1 - 1e-9, 1e-9], np.eye(2), [[1, 0, 0], [0.5, 0.5, 0]])
    with pytest.raises(sc.ParticlesDied, match="Every particle has weight 0 at observation 3"):
        sc.particle_filter(rare, [0, 0, 1], n=100, rng=1)
    with pytest.raises(sc.InputError, match=r"observation 2 .* is impossible"):
        sc.particle_filter(rare, [0, 2, 1], n=100, rng=1)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: sc.particle_filter(UMBRELLA, [0, 2], n=5), "columns 0 to 1"),
        (lambda: sc.particle_filter(UMBRELLA, [], n=5), "at least one"),
        (lambda: sc.particle_filter(object(), [0], n=5), "with the methods"),
        (lambda: sc.HiddenMarkovModel([1, 0], [[0.9, 0.5], [0.1, 0.5]], np.eye(2)), "transpose"),
        (lambda: sc.particle_filter(UMBRELLA, [0], n=5).estimate(len), "one finite number"),
        (lambda: sc.Corridor(10, 3), "must be a list"),
        (lambda: sc.tempered_smc(stats.norm(), stats.uniform(), n=5), "does not cover"),
    ],
)
def test_bad_input_is_named(call, words):
    with pytest.raises(sc.InputError, match=words):
        call()


def test_tempered_smc_finds_z_and_both_modes_in_five_dimensions():
    def log_p(z):
        return np.logaddexp(-((z - 3) ** 2).sum(-1) / 2, np.log(3) - ((z + 3) ** 2).sum(-1) / 2)

    run = sc.tempered_smc(sc.Target(log_p, 5), stats.norm(0, 4), n=2000, stages=15, rng=1)
    area, share = run.running_z.last, run.estimate(lambda z: z[:, 0] < 0)
    assert abs(area.value - 4 * (2 * np.pi) ** 2.5) < 4 * area.error
    assert abs(share.value - 0.75) < 4 * share.error


def test_an_area_too_small_for_a_float_is_given_as_its_log():
    faint = sc.Target(lambda z: -800 - (z**2).sum(-1) / 2, 2)
    run = sc.tempered_smc(faint, stats.norm(0, 3), n=500, rng=1)
    logs = run.running_log_z.last
    assert abs(logs.value + 800 - np.log(2 * np.pi)) < 4 * logs.error
    assert "running_log_z" in run.running_z.last.withheld
