"""Exercises on inversion, rejection and importance sampling."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy import stats

import sampling_core as sc
from sampling_core.densities.rejection import RejectionTrace
from sampling_core.estimates import claimed_weighted_mean, running_ess
from sampling_core.type_aliases import Floats
from sampling_lab.kit import decisions
from sampling_lab.kit.decisions import is_clear_of_borders, joined, places, rows, said
from sampling_lab.kit.one_dimension.typed_target import typed_target
from sampling_lab.kit.typed_numbers import written
from sampling_lab.practice.exercise import GAP, Exercise, kind, lesson_run, numbered, one_of, tenths
from sampling_lab.scene import Task


class Slope(NamedTuple):
    """p(z) = a z + b from 0 to `end`, under a uniform proposal."""

    a: int
    b: int
    end: int

    @classmethod
    def new(cls, rng: Generator) -> "Slope":
        return cls(int(rng.integers(1, 5)), int(rng.integers(1, 4)), one_of(rng, [2, 4, 5]))

    @property
    def formula(self) -> str:
        return f"{self.a if self.a > 1 else ''}z + {self.b}"

    @property
    def top(self) -> int:
        return self.a * self.end + self.b

    @property
    def setting(self) -> str:
        return (
            f"The target is p(z) = {self.formula} for z from 0 to {self.end}, up to a constant, "
            f"and "
            "0 elsewhere. The proposal q is uniform on that range."
        )

    def darts(self, rng: Generator, lift: float) -> tuple[RejectionTrace, str]:
        target = {"target": "typed", "range": f"0 to {self.end}", "formula": self.formula}
        return lesson_run(
            rng, "rejection", {**target, "proposal": "uniform", "lift": lift, "draws": 100}
        )


@kind("kept-darts", "rejection", "Which darts are kept?")
def kept_darts(rng: Generator) -> Exercise | None:
    slope, lift = Slope.new(rng), one_of(rng, [1, 1.5, 2])
    trace, watch = slope.darts(rng, lift)
    z, kept = trace.z[:5].round(2), trace.kept[:5]
    v, p = np.exp(trace.log_u - trace.log_kq)[:5].round(2), slope.a * z + slope.b
    k, height = lift * slope.top * slope.end, lift * slope.top
    if not 0 < kept.sum() < 5 or (abs(v - p / height) < GAP).any():
        return None
    task = Task(
        "Which darts are kept?",
        places(kept),
        setting=f"{slope.setting} The envelope is k q, with k = {said(k)}. Each dart has a place z "
        "and a uniform number v from 0 to 1. Its height is u = v k q(z).",
        tables=[rows(["dart", *numbered(5)], z=z, v=v)],
        choices=[f"Dart {number}" for number in numbered(5)],
        several=True,
        mistakes=[
            (places(~kept), "Those are the darts above p, which are rejected."),
            (places(v <= p), "You compared v with p(z), or left out k. Use the height v k q(z)."),
            (places(v * k <= p), "You left out q(z): the envelope's height is k q(z)."),
        ],
        hint=f"q(z) is 1/{slope.end} everywhere. Keep a dart if its height is at most p(z).",
        solution=f"k q(z) = {said(height)}, so the heights are {joined(v * height)}. The target "
        f"there is {joined(p)}. Under it are darts: {joined(np.flatnonzero(kept) + 1)}.",
    )
    return Exercise(task, watch)


@kind("smallest-k", "rejection", "The smallest k")
def smallest_k(rng: Generator) -> Exercise:
    slope = Slope.new(rng)
    trace, watch = slope.darts(rng, 1)
    k, area = np.exp([trace.log_k, trace.target.log_z]).round(4)
    task = Task(
        "What is the smallest k for which k q(z) ≥ p(z) everywhere?",
        float(k),
        setting=slope.setting,
        mistakes=[
            (slope.top, "That is the top of p. But q is not 1 high: its area is 1."),
            (slope.top / slope.end, "You multiplied by q. k is the largest value of p/q."),
            (area, "That is the area under p. The envelope must cover its highest point."),
            (k / area, "That would cover p scaled to area 1. Use p as it is given."),
        ],
        hint="k is the largest value of p(z) / q(z).",
        solution=f"q(z) = 1/{slope.end}, and p is largest at z = {slope.end}, where it is "
        f"{slope.top}. So k = {slope.top} × {slope.end} = {said(k)}.",
    )
    return Exercise(task, watch)


@kind("acceptance-rate", "rejection", "The share of darts kept")
def acceptance_rate(rng: Generator) -> Exercise:
    slope, lift = Slope.new(rng), one_of(rng, [1, 1.5, 2, 3])
    trace, watch = slope.darts(rng, lift)
    k, area = lift * slope.top * slope.end, np.exp(trace.target.log_z)
    task = Task(
        "In the long run, what share of the darts is kept?",
        trace.exact_acceptance,
        setting=f"{slope.setting} The envelope is k q, with k = {said(k)}.",
        mistakes=[
            (1 / k, "It is 1/k only if p has area 1. This p does not."),
            (1 - area / k, "That is the share that is rejected."),
            (k / area, "That is the number of darts for each one kept."),
        ],
        hint="It is the area under p, divided by the area under the envelope.",
        solution=f"The area under p is Z = {slope.end} × ({slope.b} + {slope.top})/2 = "
        f"{said(area)}, "
        f"and that under k q is k. Z/k = {said(area)} / {said(k)} = {said(area / k)}.",
    )
    return Exercise(task, watch)


@kind("keep-chance", "rejection", "One dart's chance")
def keep_chance(rng: Generator) -> Task:
    slope = Slope.new(rng)
    z, k = int(rng.integers(1, 2 * slope.end)) / 2, one_of(rng, [1, 2]) * slope.top * slope.end
    p, q = float(np.exp(typed_target(slope.formula, f"0 to {slope.end}").log_p(z))), 1 / slope.end
    return replace(
        decisions.keep_chance(p, q, k, p / (k * q)),
        setting=f"{slope.setting} The envelope is k q, with k = {k}.",
        question=f"A dart lands at z = {said(z)}. What is the chance that it is kept?",
    )


@kind("importance-weight", "importance", "A draw's weight")
def importance_weight(rng: Generator) -> Task:
    power, z = int(rng.integers(2, 4)), one_of(rng, [0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9])
    is_rising = bool(rng.integers(2))
    p, q = stats.beta.pdf(z, power + 1, 1), stats.beta.pdf(z, 1 + is_rising, 2 - is_rising)
    return replace(
        decisions.importance_weight(p, q, p / q),
        setting=f"For z from 0 to 1, the target is p(z) = {power + 1}z{'²³'[power - 2]} and the "
        f"proposal is q(z) = {'2z' if is_rising else '2(1 − z)'}.",
        question=f"The proposal gives z = {z}. What is that draw's weight?",
    )


def _weights(rng: Generator, count: int) -> Floats:
    return np.asarray(rng.choice([0.1, 0.2, 0.4, 0.5, 1, 1.5, 2, 3, 4], count))


@kind("weighted-mean", "importance", "A weighted mean")
def weighted_mean(rng: Generator) -> Task:
    z, weights = rng.choice(np.arange(1.0, 10), 4, replace=False), _weights(rng, 4)
    mean = claimed_weighted_mean(z, np.log(weights)).value[-1]
    task = decisions.weighted_average(z, weights, mean, "z")
    return replace(task, setting="Importance sampling gave these draws. The area of p is unknown.")


@kind("ess", "importance", "The effective sample size")
def effective_size(rng: Generator) -> Task:
    weights = _weights(rng, 5)
    total, squares = weights.sum(), float(weights @ weights)
    return Task(
        "What is their effective sample size (ESS)?",
        float(running_ess(np.log(weights))[-1]),
        setting="Five draws have these weights.",
        tables=[rows(["draw", *numbered(5)], weight=weights)],
        mistakes=[
            (1 / squares, "1/Σw² needs weights that sum to 1. You did not normalise."),
            (total / squares, "You did not square the sum of the weights."),
            (total**2 / squares / 5, "That is the ESS as a share of the draws."),
            (5, "Uneven weights make the draws worth fewer than their number."),
        ],
        hint="ESS = (Σw)² / Σw².",
        solution=f"Σw = {said(total)} and Σw² = {said(squares)}, so the ESS is {said(total)}² / "
        f"{said(squares)} = {said(total**2 / squares)}.",
    )


@kind("resampling", "importance", "Which draws survive resampling?")
def resampling(rng: Generator) -> Task | None:
    shares = tenths(rng, 5)
    parents, pointers = sc.resample(np.log(shares), scheme="systematic", rng=rng)
    first = round(pointers[0], 2)
    if not 0 < first < 0.2 or not all(is_clear_of_borders(u, shares, GAP) for u in pointers):
        return None
    if (survives := np.isin(range(5), parents)).all():
        return None
    return Task(
        "Which draws get at least one copy?",
        places(survives),
        setting="Five weighted draws are resampled to five, by the systematic scheme. Their "
        "weights "
        f"lie in this order on a bar from 0 to 1. The first pointer is at {said(first)}.",
        tables=[rows(["draw", *numbered(5)], weight=shares)],
        choices=[f"Draw {number}" for number in numbered(5)],
        several=True,
        opposite="Which draws get no copy?",
        mistakes=[(places(shares >= 0.2), "A light draw survives too, if a pointer lands on it.")],
        hint="The pointers are 1/5 apart. Find the piece under each.",
        solution=f"The pieces end at {joined(shares.cumsum())}. The pointers are at "
        f"{joined(first + np.arange(5) / 5)}, so they copy draws {joined(parents + 1)}.",
    )


@kind("table-draw", "monte-carlo", "A draw from a table")
def table_draw(rng: Generator) -> Exercise | None:
    chances = tenths(rng, 4)
    settings = {"view": "table", "weights": written(chances), "draws": 100}
    trace, watch = lesson_run(rng, "monte-carlo", settings)
    task = decisions.landing("the outcome", "ABCD", chances, round(trace.u[0], 2), trace.samples[0])
    is_clear = is_clear_of_borders(trace.u[0], chances, GAP) and 0.01 < trace.u[0] < 0.99
    return Exercise(task.told_apart(), watch) if is_clear else None


@kind("inverse-cdf", "monte-carlo", "A draw from a curve")
def inverse_cdf(rng: Generator) -> Task:
    end, root = int(rng.integers(2, 9)), int(rng.integers(2, 10)) / 10
    z = typed_target("z", f"0 to {end}").inverse_cdf(np.array([root**2]))[0]
    return Task(
        f"The uniform number is u = {said(root**2)}. Which z does the inverse of the cumulative "
        "curve give?",
        round(float(z), 6),
        setting=f"A density is proportional to z for z from 0 to {end}, and 0 elsewhere.",
        mistakes=[
            (root**2 * end, "That would be right for a flat density."),
            (root * 2**0.5, "You did not normalise: the area must be divided by Z."),
            (root**4 / end**2, "That is F(u). Go the other way: solve F(z) = u."),
        ],
        hint="The area left of z is z²/2. Divide by the whole area, and set that equal to u.",
        solution=f"F(z) = z²/{end}². That is u at z = {end} √u = {end} × {said(root)} = {said(z)}.",
    )
