"""`check_samples` on Metropolis homework, right and with the classic mistakes, at any step size."""

import argparse
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any

import numpy as np
from scipy import stats

import sampling_core as sc
from sampling_core.chains.target import as_target
from sampling_core.type_aliases import Bools, Floats

TARGETS = {
    "Gaussian": as_target(stats.norm(3, 2)),
    "two modes": as_target(sc.TARGETS["two-humps"]),
    "gamma": as_target(stats.gamma(3)),
    "beta": as_target(stats.beta(3, 9)),
    "2-D Gaussian": sc.CorrelatedGaussian(0.5),
}
STEPS = (0.25, 0.5, 1, 2.5, 5, 10)
"""In standard deviations of the target."""
CHAINS = 4
Accepts = Callable[[Floats, Floats, Floats], Bools]
"""From u, and log p at the old point and at the new."""


def rightly(u: Floats, old: Floats, new: Floats) -> Bools:
    return np.log(u) < new - old


RIGHT, DROPPED, STALE = "Right", "Repeats are dropped", "The old density is never updated"
NO_HASTINGS, WITH_HASTINGS = "A log-normal proposal, no Hastings term", "Right, log-normal proposal"
REDRAWN = "Proposals outside the support are drawn again"
WAYS: dict[str, Accepts] = {
    RIGHT: rightly,
    WITH_HASTINGS: rightly,
    DROPPED: rightly,
    NO_HASTINGS: rightly,
    STALE: rightly,
    "The ratio is upside down": lambda u, old, new: rightly(u, new, old),
    "log u is compared with the ratio": lambda u, old, new: np.log(u) < np.exp(new - old),
    "u is compared with the log ratio": lambda u, old, new: u < new - old,
    "Only uphill moves are accepted": lambda u, old, new: new > old,
    "The ½ in the exponent is left out": lambda u, old, new: rightly(u, 2 * old, 2 * new),
    REDRAWN: rightly,
}
POSITIVE_ONLY = WITH_HASTINGS, NO_HASTINGS, REDRAWN


@np.errstate(all="ignore")
def homework(way: str, target: sc.Target, step: float, draws: int, seeds: range) -> list[Any]:
    """What each of several students hands in: a list of chains, from starts near the middle."""
    rng, (points, chances) = np.random.default_rng(seeds.start), target.nodes()
    mean = chances @ points
    sd, shape = np.sqrt(chances @ (points - mean) ** 2), (CHAINS * len(seeds), target.dimension)
    z = mean + sd * rng.uniform(-1, 1, shape)
    old, path, moved = target.log_p(z), [], []
    for _ in range(draws):
        noise = step * sd * rng.standard_normal(shape)
        there = z * np.exp(noise / mean) if way in (WITH_HASTINGS, NO_HASTINGS) else z + noise
        new = target.log_p(there)
        while way == REDRAWN and (is_out := new == -np.inf).any():
            there[is_out] = z[is_out] + step * sd * rng.standard_normal(z[is_out].shape)
            new[is_out] = target.log_p(there[is_out])
        hastings = np.log(there / z).sum(axis=1) if way == WITH_HASTINGS else 0
        accepted = WAYS[way](rng.random(len(z)), old, new + hastings)
        z = np.where(accepted[:, None], there, z)
        old = old if way == STALE else np.where(accepted, new, old)
        path.append(z)
        moved.append(accepted | (way != DROPPED))
    pairs = zip(np.swapaxes(path, 0, 1), np.transpose(moved), strict=True)
    chains = [chain[is_recorded] for chain, is_recorded in pairs]
    return [chains[first : first + CHAINS] for first in range(0, len(chains), CHAINS)]


def verdicts(way: str, step: float, draws: int, seeds: range, sampler: str | None) -> Counter[str]:
    names = ["gamma", "beta"] if way in POSITIVE_ONLY else list(TARGETS)
    return Counter(
        sc.check_samples(chains, TARGETS[name], sampler=sampler).verdict
        for name in names
        for chains in homework(way, TARGETS[name], step, draws, seeds)
    )


def _row(way: str, **how: Any) -> str:
    cells = []
    for step in STEPS:
        counts = verdicts(way, step, **how)
        cells.append(" / ".join(f"{counts[v] / counts.total():.0%}" for v in ("passed", "failed")))
    return f"| {way} | {' | '.join(cells).replace('%', '')} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=5000, help="in each of four chains")
    parser.add_argument("--students", type=int, default=100, help="for each target and step")
    parser.add_argument("--first-seed", type=int, default=1000)
    parser.add_argument("--sampler", default="metropolis", help='"" names no method')
    asked = parser.parse_args()
    seeds = range(asked.first_seed, asked.first_seed + asked.students)
    print(f"| % passed / failed, at step | {' | '.join(map(str, STEPS))} |")
    print("|---" + "|--:" * len(STEPS) + "|")
    row = partial(_row, draws=asked.draws, seeds=seeds, sampler=asked.sampler or None)
    with ProcessPoolExecutor(2) as pool:
        for line in pool.map(row, WAYS):
            print(line, flush=True)


if __name__ == "__main__":
    main()
