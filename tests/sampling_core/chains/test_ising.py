import numpy as np
import pytest
from scipy import stats

import sampling_core as sc
from sampling_core.chains import ising
from sampling_core.chains.ising import CRITICAL_BETA, exact_magnetisation


def agreement(spins):
    """Σ sᵢsⱼ, computed without the sampler's table of neighbours."""
    return sum((spins * np.roll(spins, 1, axis)).sum(axis=(-2, -1)) for axis in (-2, -1))


def exact_size(beta):
    m, chances = exact_magnetisation(beta)
    return np.abs(m) @ chances


@pytest.fixture(params=["simultaneous", "one neighbour ignored"])
def broken(request, monkeypatch):
    if request.param == "simultaneous":
        monkeypatch.setattr(ising, "checkerboard", lambda size: np.arange(size * size)[None])
    else:
        ising.census()  # Cached now, so that the exact answer keeps all four.
        whole = ising.neighbours
        monkeypatch.setattr(ising, "neighbours", lambda size: whole(size)[:3])


def test_exact_values():
    found = [exact_size(beta) for beta in (0.2, 0.4, 0.6)]
    assert found == pytest.approx([0.342766, 0.764712, 0.972867], abs=1e-6)
    assert pytest.approx(0.440687, abs=1e-6) == CRITICAL_BETA
    assert sc.infinite_magnetisation(0.6) == pytest.approx(0.973609, abs=1e-6)
    assert sc.infinite_magnetisation(0.44) == 0
    assert exact_size(10) == pytest.approx(1)


def replays():
    """Redo a run one site at a time, with each conditional taken from ratios of the joint."""
    trace = sc.ising_gibbs(6, np.linspace(0.1, 0.7, 12), sweeps=12, rng=0)
    spins = trace.spins[0].astype(int)
    for beta, uniforms, after in zip(trace.beta, trace.uniforms, trace.spins[1:], strict=True):
        for site, u in zip(trace.order, uniforms, strict=True):
            weights = []
            for spin in (1, -1):
                spins.flat[site] = spin
                weights.append(np.exp(beta * agreement(spins)))
            spins.flat[site] = 1 if u < weights[0] / sum(weights) else -1
        if not np.array_equal(spins, after):
            return False
    return True


def fit(sweeps):
    """Chi-square p-value of Σ sᵢsⱼ on the 4×4 lattice against a fresh enumeration."""
    lattices = (1 - 2 * ((np.arange(2**16)[:, None] >> np.arange(16)) & 1)).reshape(-1, 4, 4)
    levels = agreement(lattices)
    shares = np.bincount((np.clip(levels, -4, 24) + 4) // 4, np.exp(0.3 * levels))
    seen = agreement(sc.ising_gibbs(4, 0.3, sweeps=sweeps, rng=1).spins[20::10].astype(int))
    counts = np.bincount((np.clip(seen, -4, 24) + 4) // 4, minlength=8)
    return stats.chisquare(counts, shares / shares.sum() * counts.sum()).pvalue


def test_replay_and_fit():
    assert replays()
    assert fit(100_000) > 1e-4


def test_broken_variants_fail_both(broken):
    assert not replays()
    assert fit(10_000) < 1e-12


@pytest.mark.parametrize("beta", [0.2, 0.4, 0.6])
def test_magnetisation_meets_enumeration(beta):
    estimate = sc.chain_estimate(
        np.abs(sc.ising_gibbs(4, beta, sweeps=20_000, rng=2).magnetisation)
    )
    assert abs(estimate.value - exact_size(beta)) < 4 * estimate.error


def test_a_large_cold_lattice_meets_onsager():
    trace = sc.ising_gibbs(64, 0.6, sweeps=1000, start="up", rng=3)
    estimate = sc.chain_estimate(trace.magnetisation[50:])
    assert abs(estimate.value - 0.973609) < 4 * estimate.error


def test_intervals_cover_from_the_moment_they_are_stated():
    needed = ising.sweeps_needed(0.4)
    runs = [sc.ising_gibbs(4, 0.4, sweeps=int(needed) + 1, rng=seed) for seed in range(300)]
    estimates = [sc.chain_estimate(np.abs(r.magnetisation), sweeps_needed=needed) for r in runs]
    hits = [abs(e.value - 0.764712) < 1.96 * e.error for e in estimates if not e.withheld]
    assert len(hits) > 270 and 0.91 < np.mean(hits) < 0.985


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"size": 5}, "even"),
        ({"size": 2}, "size"),
        ({"beta": -1}, "β"),
        ({"beta": np.nan}, "finite"),
        ({"beta": [0.1, 0.2]}, "one for each"),
        ({"sweeps": 0}, "sweeps"),
        ({"size": 1024, "sweeps": 1000}, "limit"),
        ({"start": "down"}, "random or up"),
    ],
)
def test_bad_arguments_are_named(arguments, cause):
    with pytest.raises(sc.InputError, match=cause):
        sc.ising_gibbs(**{"size": 4, "beta": 0.4, "sweeps": 10, **arguments})
