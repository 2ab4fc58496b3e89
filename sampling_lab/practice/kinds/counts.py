"""Exercises on darts, guarantees and counting."""

import math

import numpy as np
from numpy.random import Generator

import sampling_core as sc
from sampling_core.counting.product import RatioProduct
from sampling_core.estimates import counted_share
from sampling_lab.kit.decisions import joined, rows, said
from sampling_lab.practice.exercise import Exercise, kind, lesson_run, numbered, one_of
from sampling_lab.scene import Task


@kind("dart-area", "monte-carlo", "An area from darts")
def dart_area(rng: Generator) -> Task:
    side, darts = int(rng.integers(2, 7)), one_of(rng, [200, 400, 500, 1000])
    hits = darts * int(rng.integers(3, 18)) // 20
    share = float(counted_share(hits, darts).value)
    return Task(
        "What is the estimate of the shape's area?",
        share * side**2,
        setting=f"A shape lies in a square of side {side}. Of {darts} darts thrown evenly at the "
        f"square, {hits} hit the shape.",
        mistakes=[
            (share, "That is the share of the square. Multiply by the square's area."),
            (share * side, "You multiplied by the side, not by the area."),
            (hits / (darts - hits) * side**2, "You divided by the misses, not by all the darts."),
        ],
        hint="The share of darts that hit estimates the share of the square that the shape covers.",
        solution=f"{hits}/{darts} × {side}² = {said(share * side**2)}.",
    )


@kind("chernoff", "guarantees", "Chernoff's m")
def chernoff(rng: Generator) -> Exercise:
    epsilon, delta = one_of(rng, [0.05, 0.1, 0.2, 0.5]), one_of(rng, [0.01, 0.05, 0.1])
    mu = one_of(rng, [0.1, 0.2, 0.25, 0.5])
    runs, watch = lesson_run(rng, "guarantees", {"epsilon": epsilon, "delta": delta, "mu": mu})
    m = runs.guarantee.chernoff_samples
    task = Task(
        "What is the least m for which the bound promises that?",
        m,
        setting=f"We estimate μ = {mu} by the share of hits in m samples. By Chernoff's bound, the "
        "chance of missing it by εμ or more is at most 2 exp(−m μ ε²/3). We want that to be at "
        f"most δ = {delta}, for ε = {epsilon}.",
        mistakes=[
            (m * epsilon, "You did not square ε."),
            (m * mu, "You left out μ: the error is relative."),
            (
                m * math.log(1 / delta) / math.log(2 / delta),
                "You left out the 2, for the two tails.",
            ),
            (m / math.log(10), "The logarithm must be the natural one."),
        ],
        is_least=True,
        hint="Set the bound equal to δ, take logarithms, and round up.",
        solution=f"m ≥ 3 ln(2/δ) / (ε² μ) = 3 × {said(math.log(2 / delta))} / ({said(epsilon**2)} "
        f"× {mu}), so m = {m}.",
    )
    return Exercise(task, watch)


@kind("karp-luby", "guarantees", "Counting a formula's solutions")
def karp_luby(rng: Generator) -> Task | None:
    variables = int(rng.integers(5, 8))
    clauses = [sorted(rng.choice(4, rng.integers(2, 4), replace=False) + 1) for _ in range(3)]
    if len(set(map(tuple, clauses))) < 3:
        return None
    formula = sc.Dnf(variables, clauses)
    estimate, total = sc.karp_luby(formula, n=20, rng=rng).estimate, sum(formula.clause_sizes)
    hits = round(20 * estimate / total)
    text = " or ".join(f"({' and '.join(f'x{v}' for v in clause)})" for clause in clauses)
    return Task(
        "What is the estimate of the number of solutions?",
        float(estimate),
        setting=f"A formula in {variables} variables is {text}. Karp and Luby's method draws 20 "
        f"pairs of a clause and an assignment that satisfies it. In {hits} of them, no earlier "
        "clause is satisfied.",
        mistakes=[
            (hits / 20 * 2**variables, "The draws come from the pairs, not from all assignments."),
            (total, "That counts a solution once for each clause that it satisfies."),
        ],
        hint="Count the pairs: a clause that fixes c of n variables has 2ⁿ⁻ᶜ assignments.",
        solution=f"There are {joined(formula.clause_sizes, ' + ')} = {total} pairs. Each solution "
        f"is "
        f"first in one of them, so the estimate is {total} × {hits}/20 = {said(estimate)}.",
    ) if hits else None  # fmt: skip


@kind("product-of-ratios", "counting", "A product of ratios")
def product_of_ratios(rng: Generator) -> Task:
    vertices, kept = int(rng.integers(5, 9)), rng.choice([70, 75, 80, 85, 90], 3)
    estimate = RatioProduct(2**vertices, kept / 100, np.zeros(3), "").estimate
    return Task(
        "What is the estimate of the number of independent sets?",
        estimate,
        setting=f"A graph has {vertices} vertices and 3 edges, which we add one at a time. Before "
        "each, we draw 100 independent sets, and count those that stay independent with it.",
        tables=[rows(["edge", *numbered(3)], **{"sets that stay": kept})],
        mistakes=[
            (estimate / 2**vertices, "That is the share of all subsets. Multiply by their number."),
            (2**vertices * kept.mean() / 100, "You averaged the ratios. They multiply."),
            (estimate / 2**vertices * vertices**2, "With no edges there are 2ⁿ sets, not n²."),
        ],
        hint="With no edges, every subset is independent. Each edge multiplies the count by a "
        "ratio.",
        solution=f"{2**vertices} × {joined(kept / 100, ' × ')} = {said(estimate)}.",
    )
