"""Exercises on darts, guarantees and counting."""

import math

import numpy as np
from numpy.random import Generator

import sampling_core as sc
from sampling_core.counting.product import RatioProduct
from sampling_core.estimates import counted_share
from sampling_lab.kit.decisions import joined, rows, said
from sampling_lab.practice.exercise import Draft, kind, lesson_run, numbered, one_of
from sampling_lab.scene import Task


@kind("dart-area", "monte-carlo", "Estimating an area")
def dart_area(rng: Generator) -> Draft:
    side, darts = int(rng.integers(2, 7)), one_of(rng, [200, 400, 500, 1000])
    hits = darts * int(rng.integers(3, 18)) // 20
    share = float(counted_share(hits, darts).value)
    task = Task(
        "What is the Monte Carlo estimate of the area of the shape?",
        share * side**2,
        setting=f"A shape lies inside a square of side {side}. We sample {darts} points uniformly "
        f"from the square, and {hits} of the points are inside the shape.",
        mistakes=[
            (
                share,
                "That is the fraction of the points that are inside the shape. Multiply it by the "
                "area of the square.",
            ),
            (share * side, "You multiplied by the side of the square. Multiply by its area."),
            (
                hits / (darts - hits) * side**2,
                "You divided by the number of points outside the shape. Divide by the total number "
                "of points.",
            ),
        ],
        hint="If a quarter of the points were inside the shape, we would estimate that the shape "
        "fills a quarter of the square. What fraction of the points are inside the shape here?",
        solution=f"A fraction {hits}/{darts} of the points are inside the shape. The square has "
        f"area {side}². So we estimate the area of the shape as {hits}/{darts} × {side}² = "
        f"{said(share * side**2)}.",
    )
    return Draft(task, [side, darts, hits])


@kind("chernoff", "guarantees", "Sample size from the Chernoff bound")
def chernoff(rng: Generator) -> Draft:
    epsilon, delta = one_of(rng, [0.05, 0.1, 0.2, 0.5]), one_of(rng, [0.01, 0.05, 0.1])
    mu = one_of(rng, [0.1, 0.2, 0.25, 0.5])
    runs, watch = lesson_run(rng, "guarantees", {"epsilon": epsilon, "delta": delta, "mu": mu})
    m, unrounded = runs.guarantee.chernoff_samples, 3 * math.log(2 / delta) / (epsilon**2 * mu)
    task = Task(
        "What is the smallest number of samples m that makes the bound at most δ?",
        m,
        setting=f"An event has probability μ = {mu}. To estimate μ, we take m independent samples "
        "and find the fraction in which the event occurs. We say that the estimate fails if it "
        f"differs from μ by εμ or more, where ε = {epsilon}. The Chernoff bound says that the "
        "probability of failure is at most 2 exp(−m μ ε²/3). We want this bound to be at most δ = "
        f"{delta}.",
        mistakes=[
            (m * epsilon, "You did not square ε."),
            (m * mu, "You left out μ, which is in the exponent of the bound."),
            (
                m * math.log(1 / delta) / math.log(2 / delta),
                "You left out the factor 2 in front of the exponential.",
            ),
            (m / math.log(10), "You used the logarithm to base 10. Use the natural logarithm."),
        ],
        is_least=True,
        hint="Set 2 exp(−m μ ε²/3) equal to δ, and take natural logarithms. Solve for m, and round "
        "up.",
        solution=f"The bound is at most δ when m ≥ 3 ln(2/δ) / (ε² μ) = 3 × ln({said(2 / delta)}) "
        f"/ ({said(epsilon**2)} × {mu}) = {unrounded:.1f}. Rounding up gives m = {m}.",
    )
    return Draft(task, [mu, delta, epsilon], watch)


@kind("karp-luby", "guarantees", "Counting a formula's solutions")
def karp_luby(rng: Generator) -> Draft | None:
    variables = int(rng.integers(5, 8))
    clauses = [sorted(rng.choice(4, rng.integers(2, 4), replace=False) + 1) for _ in range(3)]
    if len(set(map(tuple, clauses))) < 3:
        return None
    formula = sc.Dnf(variables, clauses)
    estimate, total = sc.karp_luby(formula, n=20, rng=rng).estimate, sum(formula.clause_sizes)
    hits = round(20 * estimate / total)
    text = " or ".join(f"({' and '.join(f'x{v}' for v in clause)})" for clause in clauses)
    task = Task(
        "According to the algorithm's estimate, how many assignments satisfy the formula?",
        float(estimate),
        setting=f"An assignment sets each of the {variables} variables x1 to x{variables} to true "
        f"or false. Our formula is {text}. Each part in brackets is a clause. To satisfy a clause "
        "or a formula means to make it true. A pair consists of a clause and an assignment that "
        "satisfies this clause. The Karp–Luby algorithm samples 20 pairs uniformly. It counts a "
        "pair only if the pair's clause is the first clause in the formula that the assignment "
        f"satisfies. It counts {hits} of the 20 pairs.",
        mistakes=[
            (
                hits / 20 * 2**variables,
                "You multiplied the fraction of counted pairs by the total number of assignments. "
                "Multiply it by the total number of pairs.",
            ),
            (
                total,
                "That is the total number of pairs. An assignment that satisfies several clauses "
                "is in several pairs, so this total can be larger than the number of satisfying "
                "assignments.",
            ),
        ],
        hint="First find the total number of pairs. If a clause uses c of the n variables, the "
        "other n − c variables can have any values. So 2ⁿ⁻ᶜ assignments satisfy the clause.",
        solution=f"There are {joined(formula.clause_sizes, ' + ')} = {total} pairs. Each "
        "assignment that satisfies the formula is counted in exactly one pair: the pair with the "
        "first clause that it satisfies. So we multiply the number of pairs by the fraction of the "
        f"sampled pairs that were counted: {total} × {hits}/20 = {said(estimate)}.",
    )
    return Draft(task, [variables, text, hits]) if hits else None


@kind("product-of-ratios", "counting", "A product of ratios")
def product_of_ratios(rng: Generator) -> Draft:
    vertices, kept = int(rng.integers(5, 9)), rng.choice([70, 75, 80, 85, 90], 3)
    estimate = RatioProduct(2**vertices, kept / 100, np.zeros(3), "").estimate
    task = Task(
        "Use the table to estimate how many independent sets the graph has with all 3 edges.",
        estimate,
        setting=f"A graph has {vertices} points (vertices) and 3 lines (edges) that join them. A "
        "set of vertices is called an independent set if no edge joins two of its vertices. We "
        "start with no edges, and add the edges one at a time. Before we add each edge, we take "
        "100 uniform samples from the independent sets of the current graph. The table shows how "
        "many of these 100 sets are still independent sets after the edge is added.",
        tables=[rows(["edge", *numbered(3)], **{"sets still independent": kept})],
        mistakes=[
            (
                estimate / 2**vertices,
                "That is the fraction of all subsets that are independent sets. Multiply by the "
                "number of subsets.",
            ),
            (
                2**vertices * kept.mean() / 100,
                "You averaged the three fractions from the table. Multiply them instead.",
            ),
            (
                estimate / 2**vertices * vertices**2,
                "A graph with n vertices and no edges has 2ⁿ independent sets, not n².",
            ),
        ],
        hint="With no edges, every subset of the vertices is an independent set. After each new "
        "edge, only a fraction of the independent sets remain. Estimate each of these fractions "
        "from the table.",
        solution=f"With no edges, all {2**vertices} subsets are independent sets. For each edge, "
        f"multiply by the fraction of the sampled sets that remained: {2**vertices} × "
        f"{joined(kept / 100, ' × ')} = {said(estimate)}.",
    )
    return Draft(task, [vertices, kept])
