"""A run of every sampler, with the exact value of one question about it."""

import numpy as np
from scipy import stats

import sampling_core as sc
from sampling_core.chains.ising import exact_magnetisation

ASIA, X_RAY = sc.example_network("asia"), {"xray": "yes"}
P, Q = stats.norm(1, 1), stats.norm(0, 2.5)
PLANE = sc.CorrelatedGaussian(0.5)
WEATHER = sc.HiddenMarkovModel([0.5, 0.5], [[0.7, 0.3], [0.3, 0.7]], [[0.9, 0.1], [0.2, 0.8]])
LINEAR = sc.LinearGaussian(1, 1, 0.9)
KALMAN = LINEAR.kalman([0.5, 1, 2])
LUNG = sc.exact_posterior(ASIA, "lung", X_RAY)["yes"]
M, CHANCES = exact_magnetisation(0.2)
BELL = sc.Target(lambda z: -(z**2).sum(axis=-1) / 2, dimension=3, gradient=lambda z: -z)

RUNS = {
    "rejection": (lambda rng: sc.rejection_sample(P, Q, 5000, rng=rng), "z^2", 2),
    "importance": (lambda rng: sc.importance_sample(P, Q, 5000, rng=rng), "z^2", 2),
    "inverse": (lambda rng: sc.inverse_sample(P, 2000, rng=rng), "z^2", 2),
    "table": (lambda rng: sc.table_sample([1, 2, 1], 2000, rng=rng), "z^2", 1.5),
    "ancestral": (
        lambda rng: sc.ancestral_sample(ASIA, X_RAY, n=9000, rng=rng), "lung = yes", LUNG,
    ),
    "weighting": (
        lambda rng: sc.likelihood_weighting(ASIA, X_RAY, n=9000, rng=rng), "lung = yes", LUNG,
    ),
    "network gibbs": (
        lambda rng: sc.network_gibbs(ASIA, X_RAY, sweeps=100, rng=rng), "lung = yes", LUNG,
    ),
    "gibbs": (lambda rng: sc.gibbs_sample(PLANE, sweeps=1000, rng=rng), "x y", 0.5),
    "metropolis": (lambda rng: sc.metropolis(P, draws=3000, step=2.4, rng=rng), "z^2", 2),
    "slice": (lambda rng: sc.slice_sample(P, draws=800, rng=rng), "z^2", 2),
    "tempering": (lambda rng: sc.tempering(P, draws=2000, step=2, rng=rng), "z^2", 2),
    "langevin": (lambda rng: sc.langevin(PLANE, draws=3000, step=0.9, rng=rng), "z1 z2", 0.5),
    "hamiltonian": (
        lambda rng: sc.hamiltonian(BELL, draws=800, step=0.3, leapfrogs=5, rng=rng), "z3^2", 1,
    ),
    "nuts": (lambda rng: sc.nuts(PLANE, draws=800, rng=rng), "z_1 z₂", 0.5),
    "walk": (
        lambda rng: sc.MarkovChain([[0.9, 0.1], [0.5, 0.5]]).walk(5000, rng=rng), "6z + 1", 2,
    ),
    "ising": (lambda rng: sc.ising_gibbs(4, 0.2, sweeps=3000, rng=rng), "m^2", CHANCES @ M**2),
    "filter": (
        lambda rng: sc.particle_filter(LINEAR, [0.5, 1, 2], n=2000, rng=rng),
        "z^2", KALMAN.mean[-1] ** 2 + KALMAN.sd[-1] ** 2,
    ),
    "hidden markov": (
        lambda rng: sc.particle_filter(WEATHER, [0, 0, 1], n=2000, rng=rng),
        "z", WEATHER.forward([0, 0, 1]).filtered[-1, 1],
    ),
    "tempered": (lambda rng: sc.tempered_smc(P, Q, n=500, stages=5, rng=rng), "z^2", 2),
}  # fmt: skip


def is_near(estimate, exact):
    return np.all(abs(estimate.value - np.asarray(exact)) < 4 * estimate.error)
