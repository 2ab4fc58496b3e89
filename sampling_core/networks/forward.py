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
    """Take n samples of all the variables, and reject those that contradict the evidence."""
    observed, states = observe(net, evidence), blank_samples(net, n)
    for_u = streams(rng, len(net))
    kept = np.ones(states.shape[1], dtype=bool)

    for v, node in enumerate(net.nodes):  # parents come first
        row = table_row(net, v, states)  # 1. the parents' states select a row of the table
        # 2. sample a state from that row, using a uniform number u
        states[v] = landing(node, row, for_u[v].random(len(kept)))
        if v in observed:
            kept &= states[v] == observed[v]  # 3. reject the sample if it contradicts the evidence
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
    """Take n samples with the evidence fixed, each weighted by P(evidence | its parents)."""
    observed, states = observe(net, evidence), blank_samples(net, n)
    for_u = streams(rng, len(net))
    log_weights = np.zeros(states.shape[1])

    for v, node in enumerate(net.nodes):  # parents come first
        row = table_row(net, v, states)  # 1. the parents' states select a row of the table
        if v in observed:
            # 2. observed: fix its state, and multiply the weight by the probability of that state
            states[v] = observed[v]
            log_weights += log(node.rows[:, observed[v]]).take(row)
        else:
            # 3. unobserved: sample its state from that row
            states[v] = landing(node, row, for_u[v].random(len(log_weights)))
        progress((v + 1) / len(net))

    return NetworkSamples(net, dict(evidence or {}), states, log_weights, for_u, clamped=True)


def landing(node: Node, row: Ints, u: Floats) -> Ints:
    """Sample a state from a row of the conditional probability table, using a uniform number u.

    The row divides the range from 0 to 1 into one interval for each state. The length of an
    interval is that state's probability. The result is the state whose interval contains u.
    """
    ends = node.rows.cumsum(axis=1)
    # normalise, so that rounding error cannot select a last state that has probability 0
    cuts = ends[:, :-1] / ends[:, -1:]
    state = np.zeros(len(u), dtype=node.state_type)
    for cut in cuts.T:
        state += u >= cut.take(row)  # count the boundaries that are at or below u
    return state


def table_row(net: Network, variable: int, states: Ints) -> Ints:
    """The row of a variable's table that its parents pick in each sample. A root has one row."""
    # The narrowest integers that can number the rows are also the fastest.
    kind = np.promote_types(np.min_scalar_type(len(net.nodes[variable].rows)), states.dtype)
    row = np.zeros(1, dtype=kind)
    for parent in parents_of(net, variable):
        row = row * len(net.nodes[parent].states) + states[parent]
    return row.astype(np.intp)
