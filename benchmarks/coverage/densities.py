"""Independent draws: darts, formulas, and rejection and importance sampling on densities."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from scipy import stats

import sampling_core as sc
from benchmarks.coverage.tally import Family, Problem, looks
from sampling_core.darts.shapes import BLOB, Shape
from sampling_core.estimates import Running

DRAWS = 2000
HUMPS, GAUSSIAN, FAR = (sc.TARGETS[name] for name in ("two-humps", "gaussian", "far-modes"))
SUITED = {
    "two-humps": stats.norm(0, 2),
    "gaussian": stats.norm(0, 1.5),
    "peaked": stats.norm(0, 2),
    "skewed": stats.t(3, 1, 1),
    "far-modes": stats.norm(0, 5),
    "gamma": stats.cauchy(9, 4.35),
}


def random_targets() -> Iterator[tuple[sc.Density, Any]]:
    """Three bumps of any height and width, under a proposal that may or may not suit them."""
    rng = np.random.default_rng(0)
    for _ in range(16):
        sizes = 10 ** rng.uniform([-3, -0.5], [0, 1.3], (3, 2))
        bumps = (f"{h:.4f} exp(-{s:.2f}(z{rng.uniform(-5, 5):+.2f})^2)" for h, s in sizes)
        target = sc.parse_density(" + ".join(bumps), (-8, 8))
        yield target, stats.t(rng.choice([3, 30]), target.mean, target.sd * rng.uniform(0.6, 3))


def weighing(p: sc.Density, q: Any, f: str, own: bool, ordinary: bool = False) -> Problem:
    function = sc.parse_function(f)

    def run(seed: int) -> Running:
        trace = sc.importance_sample(p, q, DRAWS, rng=seed)
        return looks(trace.running(function, self_normalised=own))

    name = f"{p.name[:24]}, {q.dist.name}{np.round(q.args, 2).tolist()}, {f}" + ", plain" * (
        not own
    )
    return Problem(name, p.expectation(function), run, ordinary)


def suited_importance() -> Iterator[Problem]:
    for (name, q), f, own in product(SUITED.items(), ("z", "z^2"), (True, False)):
        yield weighing(sc.TARGETS[name], q, f, own, ordinary=True)
    yield weighing(GAUSSIAN, stats.norm(4, 1), "z > 4", own=False, ordinary=True)
    yield weighing(GAUSSIAN, stats.expon(4, 0.25), "z > 4", own=False, ordinary=True)
    yield weighing(GAUSSIAN, stats.uniform(-10, 20), "z", own=True, ordinary=True)


def narrow_importance() -> Iterator[Problem]:
    for f, own in product(("z", "z^2"), (True, False)):
        for width in (0.75, 0.8, 0.9, 1):
            yield weighing(GAUSSIAN, stats.norm(0, width), f, own)
        for reach in (2.5, 3.5, 4.5):
            yield weighing(GAUSSIAN, stats.uniform(-reach, 2 * reach), f, own)
        for width in (0.8, 1, 1.2):
            yield weighing(HUMPS, stats.norm(0, width), f, own)


def missed_importance() -> Iterator[Problem]:
    for own in (True, False):
        for q in (stats.t(3, -5, 1), stats.cauchy(-5, 1), stats.norm(-5, 3), stats.norm(-5, 5)):
            yield weighing(FAR, q, "z", own)
        for f in ("z > 1.5", "z > 2.5", "z > 3.5", "e^z", "e^(2z)"):
            yield weighing(GAUSSIAN, stats.norm(0, 1.5), f, own)


def random_importance() -> Iterator[Problem]:
    for (p, q), f in product(random_targets(), ("z", "z^2")):
        yield weighing(p, q, f, own=True)


def rejecting(p: sc.Density, q: Any, f: str, ordinary: bool = False) -> Problem:
    function, log_k = sc.parse_function(f), sc.smallest_envelope(p, q).log_k

    def run(seed: int) -> Running:
        return looks(sc.rejection_sample(p, q, DRAWS, log_k=log_k, rng=seed).running(function))

    return Problem(f"{p.name[:24]}, {f}", p.expectation(function), run, ordinary)


def rejection() -> Iterator[Problem]:
    for name, q in SUITED.items():
        yield rejecting(sc.TARGETS[name], q, "z", ordinary=True)
    for f in ("z^2", "z > 1", "z > 2", "z > 3", "e^z"):
        yield rejecting(GAUSSIAN, stats.norm(0, 1.2), f)
    for p, _ in random_targets():
        yield rejecting(p, stats.cauchy(p.mean, p.sd), "z")


def darts() -> Iterator[Problem]:
    def throw(shape: Shape, seed: int) -> Running:
        return looks(sc.throw_darts(shape, n=DRAWS, rng=seed).area[0])

    for shape in (sc.CIRCLE, BLOB, *map(Shape, (0.2, 0.1, 0.05, 0.03))):
        yield Problem(f"area {shape.area:.3f}", shape.area, partial(throw, shape), shape.area > 0.1)


def formulas() -> Iterator[Problem]:
    def count(sampler: Any, formula: sc.Dnf, seed: int) -> Running:
        return looks(sampler(formula, n=DRAWS, rng=seed).running)

    rng = np.random.default_rng(0)
    for length, sampler in product((2, 3, 5, 8, 11), (sc.naive_dnf_count, sc.karp_luby)):
        literals = [(1 + rng.permutation(14)[:length]).tolist() for _ in range(6)]
        formula = sc.Dnf(14, literals)
        name, run = f"{sampler.__name__}, {length} literals", partial(count, sampler, formula)
        yield Problem(name, formula.exact_count(), run, ordinary=length <= 8)


def families() -> list[Family]:
    return [
        Family("Darts", darts, 2000),
        Family("Solutions of a formula", formulas, 1000),
        Family("Rejection", rejection, 400),
        Family("Importance, suited proposals", suited_importance, 400),
        Family("Importance, narrow proposals", narrow_importance, 400),
        Family("Importance, missed modes and rare events", missed_importance, 400),
        Family("Importance, random targets", random_importance, 400),
    ]
