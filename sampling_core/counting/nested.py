"""The probability that a dart hits a tiny shape, through regions that close in on it."""

from dataclasses import dataclass

import numpy as np

from sampling_core.checks import check_number, whole_number
from sampling_core.counting.product import MIN_SAMPLES, Population, RatioProduct
from sampling_core.darts.shapes import SQUARE_AREA, Shape
from sampling_core.randomness import streams
from sampling_core.type_aliases import Bools, Floats, Seed

WAVES = ((2, 0.1, 0.5), (3, 0.14, 1.4), (5, 0.07, 0.2))
MAX_STAGES = 100
MAX_DARTS = 100_000
MAX_RATIO = 0.26  # above this, a turned region could poke out of the one around it
WALK_STEPS = 8


@dataclass(frozen=True)
class NestedDarts(RatioProduct):
    """The run ends early, with an estimate of 0, at a stage that no dart passes."""

    points: Floats
    """(stages, n, 2): the darts that each region tested."""
    kept: Bools
    """(stages, n)"""
    regions: list[Shape]
    """All of them, also those that the run did not reach."""
    probability: float
    """The exact fraction of the square that the last region covers."""


def nested_regions(probability: float, stages: int) -> list[Shape]:
    """Shapes that shrink by equal ratios. The last fills this share of the square [-1, 1]²."""
    stages = whole_number(stages, "The number of stages", 1, MAX_STAGES)
    check_number(probability, f"With {stages} stages, the probability", 1e-100, MAX_RATIO**stages)
    unit_area = Shape(1, WAVES).area
    return [
        Shape(
            radius=(SQUARE_AREA * probability ** (stage / stages) / unit_area) ** 0.5,
            waves=tuple((lobes, height, turn + stages - stage) for lobes, height, turn in WAVES),
        )
        for stage in range(1, stages + 1)
    ]


def nested_darts(probability: float, stages: int, *, n: int, rng: Seed = None) -> NestedDarts:
    """Estimate a tiny probability as P(E₁) · P(E₂ | E₁) · …, with n darts for each factor.

    The events E₁, E₂, … are the regions from `nested_regions`. Each lies inside the one before.
    """
    regions = nested_regions(probability, stages)
    n = whole_number(n, "The number of darts", MIN_SAMPLES, MAX_DARTS)
    walk_rng, copy_rng = streams(rng, 2)
    darts = walk_rng.uniform(-1, 1, (n, 2))
    population = Population(n, copy_rng)
    points, kept = [], []
    for region in regions:
        points.append(darts.copy())
        kept.append(region.contains(darts))
        lost, copied = population.narrow(kept[-1])
        if region is regions[-1] or not kept[-1].any():
            break
        darts[lost] = darts[copied]
        for _ in range(WALK_STEPS):  # a random walk that rejects any move out of the region
            proposed = darts + region.radius * walk_rng.uniform(-1, 1, (n, 2))
            darts = np.where(region.contains(proposed)[:, None], proposed, darts)
    product = population.product(start=1.0)
    return NestedDarts(
        **vars(product),
        points=np.array(points),
        kept=np.array(kept),
        regions=regions,
        probability=probability,
    )
