"""The chance that a standard Gaussian passes a threshold: by counting hits, and by weighing."""

from dataclasses import dataclass

from sampling_core.checks import check_number, check_size, whole_number
from sampling_core.densities.importance import ImportanceTrace, importance_sample
from sampling_core.densities.inputs import MAX_DRAWS, Distribution
from sampling_core.densities.targets import TARGETS
from sampling_core.randomness import streams
from sampling_core.type_aliases import Bools, Seed


@dataclass(frozen=True)
class RareEventRuns:
    threshold: float
    hits: Bools
    """(runs, n): which of the draws from p itself fell in the event."""
    weighted: list[ImportanceTrace]
    """As many runs from the proposal. Their f is 1 in the event, and 0 outside it."""


def rare_event_runs(
    threshold: float, proposal: Distribution, *, n: int, runs: int = 1, rng: Seed = None
) -> RareEventRuns:
    """Estimate P(z > threshold) for a standard Gaussian p, in several runs of n samples.

    Each run is made twice: by sampling from p itself, and by importance sampling from `proposal`.
    """
    check_number(threshold, "The threshold", 0, 10)
    n, runs = whole_number(n, "n", 1, MAX_DRAWS), whole_number(runs, "runs", 1, MAX_DRAWS)
    check_size(runs * n)
    p, event = TARGETS["gaussian"], f"z > {float(threshold)}"
    for_p, for_q = streams(rng, 2)

    hits = for_p.standard_normal((runs, n)) > threshold  # Samples from p need no weights.
    weighted = importance_sample(p, proposal, runs * n, f=event, rng=for_q)

    return RareEventRuns(float(threshold), hits, weighted.split(runs))
