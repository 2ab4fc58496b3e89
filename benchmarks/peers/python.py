"""pyAgrum (C++ behind Python) and pgmpy."""

import logging
import warnings
from collections.abc import Callable
from pathlib import Path

import pyagrum as gum
from pgmpy.factors.discrete import State
from pgmpy.inference import VariableElimination
from pgmpy.readwrite import BIFReader
from pgmpy.sampling import BayesianModelSampling

from sampling_core.networks.evidence import Evidence

Timer = Callable[[Callable[[], object]], float]
ITERATIONS = 2_000
"""For pyAgrum's weighting, whose time is in proportion to its iterations."""


def pyagrum_seconds(path: Path, n: int, evidence: Evidence, time: Timer) -> tuple[float, float]:
    """For n forward samples, and for n weighted ones."""
    net = gum.loadBN(str(path))

    def weigh() -> None:
        engine = gum.WeightedSampling(net)
        engine.setEvidence(evidence)
        # With either of these above 0 it may stop after one iteration.
        engine.setEpsilon(0)
        engine.setMinEpsilonRate(0)
        engine.setMaxTime(3_600)
        engine.setMaxIter(ITERATIONS)
        engine.makeInference()
        assert engine.nbrIterations() == ITERATIONS, engine.messageApproximationScheme()

    forward = time(lambda: gum.BNDatabaseGenerator(net).drawSamples(n))
    return forward, time(weigh) * n / ITERATIONS


def pgmpy_seconds(path: Path, n: int, evidence: Evidence, time: Timer) -> tuple[float, float]:
    logging.disable(logging.WARNING)
    warnings.simplefilter("ignore")
    sampler = BayesianModelSampling(BIFReader(str(path)).get_model())
    seen = [State(*pair) for pair in evidence.items()]
    return (
        time(lambda: sampler.forward_sample(n, seed=0, show_progress=False)),
        time(lambda: sampler.likelihood_weighted_sample(seen, n, seed=0, show_progress=False)),
    )


def exact_seconds(path: Path, query: str, evidence: Evidence, time: Timer) -> tuple[float, float]:
    """For variable elimination in pyAgrum and in pgmpy."""
    net, model = gum.loadBN(str(path)), BIFReader(str(path)).get_model()

    def eliminate() -> None:
        engine = gum.VariableElimination(net)
        engine.setEvidence(evidence)
        engine.posterior(query)

    other = VariableElimination(model)
    return time(eliminate), time(lambda: other.query([query], evidence, show_progress=False))
