"""Samplers that make one pass through the network, parents first (Bishop, section 11.1.4)."""

import numpy as np

from sampling_core.logs import log
from sampling_core.networks.evidence import Evidence, observe, parents_of
from sampling_core.networks.limits import blank_samples
from sampling_core.networks.model import Network, Node
from sampling_core.networks.samples import NetworkSamples
from sampling_core.randomness import streams
from sampling_core.type_aliases import Floats, Ints, Progress, Seed, unwatched


def ancestral_sample(
    net: Network,
    evidence: Evidence | None = None,
    *,
    n: int,
    rng: Seed = None,
    progress: Progress = unwatched,
) -> NetworkSamples:
    """Draw n samples of every variable, and reject those that contradict the evidence."""
    observed, states = observe(net, evidence), blank_samples(net, n)
    for_u = streams(rng, len(net))
    kept = np.ones(states.shape[1], dtype=bool)

    for v, node in enumerate(net.nodes):  # parents come first
        row = table_row(net, v, states)  # 1. the parents pick a row
        states[v] = landing(node, row, for_u[v].random(len(kept)))  # 2. see where u lands on it
        if v in observed:
            kept &= states[v] == observed[v]  # 3. reject the sample if the evidence differs
        progress((v + 1) / len(net))

    log_weights = np.where(kept, 0, -np.inf)
    return NetworkSamples(net, dict(evidence or {}), states, log_weights, for_u, clamped=False)


def likelihood_weighting(
    net: Network,
    evidence: Evidence | None = None,
    *,
    n: int,
    rng: Seed = None,
    progress: Progress = unwatched,
) -> NetworkSamples:
    """Draw n samples with the evidence clamped, each weighted by P(evidence | its parents)."""
    observed, states = observe(net, evidence), blank_samples(net, n)
    for_u = streams(rng, len(net))
    log_weights = np.zeros(states.shape[1])

    for v, node in enumerate(net.nodes):  # parents come first
        row = table_row(net, v, states)  # 1. the parents pick a row
        if v in observed:
            states[v] = observed[v]  # 2. seen: clamp it, and multiply the weight by its chance
            log_weights += log(node.rows[:, observed[v]]).take(row)
        else:
            states[v] = landing(node, row, for_u[v].random(len(log_weights)))  # 3. else draw it
        progress((v + 1) / len(net))

    return NetworkSamples(net, dict(evidence or {}), states, log_weights, for_u, clamped=True)


def landing(node: Node, row: Ints, u: Floats) -> Ints:
    """A row cuts the range 0 to 1 into a piece for each state. On which piece does u land?"""
    ends = node.rows.cumsum(axis=1)
    cuts = ends[:, :-1] / ends[:, -1:]  # so rounding leaves no sliver for an impossible last state
    state = np.zeros(len(u), dtype=node.state_type)
    for cut in cuts.T:
        state += u >= cut.take(row)  # count the cuts that u has passed
    return state


def table_row(net: Network, variable: int, states: Ints) -> Ints:
    """The row of a variable's table that its parents pick in each sample. A root has one row."""
    # The narrowest integers that can number the rows are also the fastest.
    kind = np.promote_types(np.min_scalar_type(len(net.nodes[variable].rows)), states.dtype)
    row = np.zeros(1, dtype=kind)
    for parent in parents_of(net, variable):
        row = row * len(net.nodes[parent].states) + states[parent]
    return row.astype(np.intp)
